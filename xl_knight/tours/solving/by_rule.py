"""Looks for a tour by one rule, backing up at dead ends."""

from dataclasses import replace

from xl_knight.errors import GaveUpError, LeaveOut, either
from xl_knight.tours.board import Route, Square, square_at
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.rules.search import Tally, search
from xl_knight.tours.solving.methods import find_route, random_start


def search_by_rule(request: Request, tally: Tally, deadline: Deadline) -> Route | None:
    """Return None when it is proved that there is no tour. `impossibility_reason` must have passed the request."""
    rule, start = request.rule, _start_with_a_tour(request, deadline)
    if rule is None or start is None:
        return None
    walk = request.walk_from(start)
    for event in search(walk, rule, tally):
        if event == "tour":
            return walk.route()
        if not tally.positions % 64:
            deadline.check()
    if rule.is_complete:
        return None
    raise GaveUpError(
        f"Gave up: the rule {rule.name} ran out of moves to try ({tally}). That does not prove that there is no tour.",
        either(LeaveOut("rule")),
    )


def _start_with_a_tour(request: Request, deadline: Deadline) -> Square | None:
    if request.start:
        return request.start
    if not request.board.without and not request.steps:
        return random_start(request)
    route = find_route(replace(request, rule=None), deadline)
    return None if route is None else square_at(request.board, route[0])

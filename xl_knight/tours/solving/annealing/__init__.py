"""Improves a tour towards the fewest crossings or turns, by simulated annealing over Pósa's rotations.

A change cuts the tour somewhere, and lets one loose end wander by rotations until it meets the other again. Meanwhile
the tour's own ends count as joined. Where an end is free, some changes move that instead. A change that makes the tour
worse is undone, except by a chance that falls as the work goes on.

The work is counted in steps, and not in seconds, so a seed gives the same tour on any machine.
"""

import random
from collections.abc import Sequence

from xl_knight.tours.board import Route, Square, route_through, squares_along
from xl_knight.tours.deadline import Deadline, report_progress
from xl_knight.tours.request import Measure, Request
from xl_knight.tours.solving.annealing.ledger import MAX_CHANGE, Ledger, chances_for
from xl_knight.tours.solving.annealing.lines import tour_of_lines

MAX_STEPS = 9_000_000
_STEPS_FOR_A_PAIR = 1200  # of squares, on a board that is too small to need them all
_STEPS_FOR_A_SQUARE = 7000  # in one round from hot to cold
_STEPS_AT_ONE_HEAT = 20_000
_STEPS_TO_MEET = 600
_STEPS_FOR_AN_END = 30
_STEPS_FOR_A_CHANGE = 5  # what its own upkeep is counted as
_SHARE_FOR_THE_ENDS = 0.1
_MIN_SQUARES = 4
# The chance of taking what costs one more, at the beginning of a round and at its end.
_HEAT = {"crossings": (0.35, 0.15), "turns": (0.2, 0.05)}


def anneal(request: Request, measure: Measure, route: Route, deadline: Deadline) -> Route:
    """Return a plainer route. The given one must keep the request."""
    board = request.board
    if len(board) < _MIN_SQUARES:
        return route
    source = random.Random(f"fewest {request.seed}")
    tour = squares_along(board, route)
    hot, cold = _HEAT[measure]
    steps = min(MAX_STEPS, _STEPS_FOR_A_PAIR * len(board) ** 2)
    batches = 1 + steps // _STEPS_AT_ONE_HEAT
    annealers = [_afresh(request, measure, tour, source, deadline)]
    # A round can freeze with a flaw in it, so the work goes to several where each still gets enough.
    rounds = max(1, steps // (_STEPS_FOR_A_SQUARE * annealers[0].squares))
    for batch in range(batches):
        deadline.check()
        report_progress(batch, batches)
        number, done = divmod(batch * rounds, batches)
        if number == len(annealers):
            annealers.append(_afresh(request, measure, tour, source, deadline))
        left = 1 - done / batches
        annealers[-1].work(chances_for(cold + (hot - cold) * left * left))
        if annealers[-1].least <= request.least_possible:
            break
    squares = min(annealers, key=lambda annealer: annealer.least).best_tour()
    return route_through(board, squares[::-1] if request.end else squares)


def _afresh(
    request: Request, measure: Measure, tour: list[Square], source: random.Random, deadline: Deadline
) -> "_Annealer":
    ledger = tour_of_lines(request, measure, tour[0], source, deadline) or _of_a_tour(request, measure, tour, source)
    return _Annealer(request, ledger)


def _of_a_tour(request: Request, measure: Measure, tour: list[Square], source: random.Random) -> Ledger:
    """As in a tour of lines, the squares that the request gives come first, and the end before the start."""
    ledger = Ledger(request.board, measure, (), source)
    if request.start and request.end:
        ledger.forbid(request.start, request.end)
        tour = [tour[-1], *tour[:-1]]
    elif request.end:
        tour = tour[::-1]
    ledger.path = ledger.entered(tour)
    return ledger


class _Annealer:
    """Between changes, the path runs from one end of the tour to the other, and any closing move is in use.

    It begins at the request's end, if there is one, and otherwise at its start.
    """

    def __init__(self, request: Request, ledger: Ledger) -> None:
        self._ledger = ledger
        self._has_a_free_end = not request.closed and len(request.steps) < 2
        self._has_two_free_ends = self._has_a_free_end and not request.steps
        ledger.use(ledger.closing_move())
        if len(request.steps) == 2:
            self._turn_to(ledger.path[0], ledger.path[1])
        self._best = ledger.path
        self.least = self._cost()

    @property
    def squares(self) -> int:
        """How many it can change."""
        return len(self._ledger.squares)

    def best_tour(self) -> list[Square]:
        return self._ledger.squares_of(self._best)

    def work(self, chances: Sequence[float]) -> None:
        ledger = self._ledger
        draw = ledger.source.random
        left = _STEPS_AT_ONE_HEAT
        while left > 0:
            before = (ledger.path, ledger.met[:], ledger.cost)
            old_cost = self._cost()
            moves_an_end = self._has_a_free_end and draw() < _SHARE_FOR_THE_ENDS
            steps, is_a_tour = self._move_an_end(chances) if moves_an_end else self._cut_and_join(chances)
            left -= steps + _STEPS_FOR_A_CHANGE
            cost = self._cost()
            if not is_a_tour or (cost > old_cost and draw() > chances[min(MAX_CHANGE, cost - old_cost)]):
                ledger.path, ledger.met, ledger.cost = before
            elif cost < self.least:
                self._best = ledger.path
                self.least = cost

    def _cost(self) -> int:
        ledger = self._ledger
        has_two_ends = self._has_a_free_end and ledger.weight < 0 and not self._is_closed()
        return ledger.cost - 2 if has_two_ends else ledger.cost  # an end is no turn

    def _is_closed(self) -> bool:
        ledger = self._ledger
        return ledger.closing_move() is not None or (ledger.path[-1], ledger.path[0]) in ledger.between

    def _cut_and_join(self, chances: Sequence[float]) -> tuple[int, bool]:
        ledger = self._ledger
        path = ledger.path
        at = 1 + int(ledger.source.random() * (len(path) - 1))
        move = ledger.move_to[path[at - 1]].get(path[at])
        if move is None:
            return 0, False
        ledger.drop(move)
        ledger.path = path[at:] + path[:at]
        steps = ledger.wander(_STEPS_TO_MEET, chances, ledger.move_to[path[at]])
        closing = ledger.closing_move()
        ledger.use(closing)
        self._turn_to(path[0], path[-1])
        return steps, closing is not None

    def _move_an_end(self, chances: Sequence[float]) -> tuple[int, bool]:
        ledger = self._ledger
        if (ledger.path[-1], ledger.path[0]) in ledger.between:
            return 0, False
        ledger.drop(ledger.closing_move())
        if self._has_two_free_ends:
            ledger.path = ledger.path[::-1]
        steps = ledger.wander(_STEPS_FOR_AN_END, chances, ())
        ledger.use(ledger.closing_move())
        return steps, True

    def _turn_to(self, first: str, last: str) -> None:
        """Begin the loop at `first`, in the direction that ends on `last` if the two are still neighbours."""
        ledger = self._ledger
        at = ledger.path.find(first)
        path = ledger.path[at:] + ledger.path[:at]
        ledger.path = first + path[:0:-1] if path[1] == last else path

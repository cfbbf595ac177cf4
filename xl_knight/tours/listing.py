"""Lists the tours that `counting` counts, by the one search, with a rule that offers every move worth trying.

The search remembers each position that led to no tour, since many paths arrive at the same one.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from xl_knight.errors import GaveUpError
from xl_knight.tours import counting
from xl_knight.tours.board import Board, Route, Square, SquareLike, counted, route_through
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request, make_request
from xl_knight.tours.rules.search import Tally, search
from xl_knight.tours.rules.table import Rule, farthest_first, ordered
from xl_knight.tours.rules.walk import Cell, Walk
from xl_knight.tours.tour import Tour, tour_from

_MAX_REMEMBERED = 500_000  # positions


def all_tours(
    board: Board,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    closed: bool = False,
    clues: Mapping[int, SquareLike] | None = None,
    rule: str | None = None,
    *,
    time_limit: float | None = None,
) -> Iterator[Tour]:
    """Yield each tour that `count_tours` counts, once, in a fixed order. Each is found when it is asked for.

    Raise `GaveUpError` if the search has taken `time_limit` seconds in all before the list is complete.

    >>> next(all_tours(Board(3, 4), start="a3", end="a2")).names[:4]
    ['a3', 'c2', 'a1', 'b3']
    """
    return tours_of(make_request(board, start, end, closed, clues, rule), Deadline(time_limit))


def tours_of(request: Request, deadline: Deadline) -> Iterator[Tour]:
    """A request that is too large is refused at once, and not at the first tour."""
    return _within(deadline, request) if counting.may_have_tours(request) else iter(())


def _within(deadline: Deadline, request: Request) -> Iterator[Tour]:
    deadline.restart()
    found = 0
    try:
        for route in _routes(request, deadline):
            found += 1
            tour = tour_from(request.board, route)
            with deadline.paused():
                yield tour
    except GaveUpError as error:
        cause = f"Gave up at the time limit, after {counted(found, 'tour')}. The list is not complete."
        raise GaveUpError(cause, error.suggestions) from None


def _routes(request: Request, deadline: Deadline) -> Iterator[Route]:
    board = request.board
    request, shift = counting.with_loop_anchored(request)
    allowed = counting.squares_for_each_step(request)
    for start, symmetries in counting.distinct_starts(request).items():
        if start in allowed[1]:
            rectangle = Board(board.rows, board.cols)
            images = [
                route_through(board, (one.image(at, board.rows, board.cols) for at in rectangle)) for one in symmetries
            ]
            for route in _Lister(request, start, allowed).routes(deadline):
                yield from (np.roll(image[route], shift) if shift else image[route] for image in images)


class _Lister:
    def __init__(self, request: Request, start: Square, allowed: list[list[Square]]) -> None:
        self._request, self._start = request, start
        self._walk = walk = request.walk_from(start)
        self._allowed = [set(map(walk.cell, squares)) for squares in allowed]
        # A square needs a way in and a way out. The last has no way out, unless that is the jump home.
        home = walk.next_to_start if request.closed else {walk.end}
        self._needs = [(cell, 2 - (cell in home)) for cell in map(walk.cell, request.board)]
        self._spare = int(not request.closed and walk.end is None)
        self._hopeless: set[tuple[Cell, bytes]] = set()

    def routes(self, deadline: Deadline) -> Iterator[Route]:
        walk, tally = self._walk, Tally()
        trail = [(self._position(), 0)]  # each position of the path, and how many tours there were before it
        for event in search(walk, Rule("every", self._moves), tally, deadline):
            if event == "advance":
                trail.append((self._position(), tally.tours))
            elif event == "tour":
                yield walk.route()
            elif event == "retreat":
                position, tours = trail.pop()
                if len(self._hopeless) > _MAX_REMEMBERED:
                    self._hopeless.clear()
                if tours == tally.tours:
                    self._hopeless.add(position)

    def _position(self) -> tuple[Cell, bytes]:
        return self._walk.path[-1], bytes(self._walk.free)

    def _moves(self, walk: Walk) -> list[Cell]:
        if self._position() in self._hopeless:
            return []
        free, exits, allowed = walk.free, walk.exits, self._allowed[len(walk.path) + 1]
        # A square that is short of exits must be the next one, or the last.
        tight = [cell for cell, needs in self._needs if free[cell] and exits[cell] < needs]
        if len(tight) > self._spare + 1 or (walk.left > 1 and not all(exits[cell] for cell in tight)):
            return []
        moves = [cell for cell in (ordered(walk) if self._request.rule else walk.moves()) if cell in allowed]
        if len(tight) > self._spare:
            moves = [cell for cell in moves if cell in tight]
        return sorted(farthest_first(walk, moves, *self._start), key=exits.__getitem__)

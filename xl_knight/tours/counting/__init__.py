"""Counts tours exactly, by the `frontier` on a narrow board and otherwise in `layers`. `estimating` samples those."""

from collections.abc import Mapping

from xl_knight.errors import GaveUpError, InputError, Suggestion, Use, quoted
from xl_knight.tours.board import Board, SquareLike
from xl_knight.tours.counting import frontier, layers
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.rules.table import WARNSDORFF
from xl_knight.tours.solving.conflicts import advised_request
from xl_knight.tours.solving.reasons import impossibility_reason

MAX_SQUARES = 400
MAX_STRIP_SQUARES = 4000
MAX_ESTIMATED_SQUARES = 64  # of the rectangle
_MIN_FOR_THE_FRONTIER = 4  # squares
_MAX_IN_LAYERS = 42  # squares. Six wide, open tours of so few need less room in layers


def count_tours(
    board: Board,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    closed: bool = False,
    clues: Mapping[int, SquareLike] | None = None,
    rule: str | None = None,
    *,
    time_limit: float | None = None,
) -> int:
    """Return the number of directed tours. Raise `GaveUpError` if a limit comes first.

    A closed tour counts once in each direction, wherever it starts. With the rule "warnsdorff", only tours that obey it
    count, with every tie followed. The start then matters, so a closed tour counts once for each start that obeys it.

    >>> count_tours(Board(3, 4)), count_tours(Board(5, 5), start="a1")
    (16, 304)
    """
    return count(advised_request(board, start, end, closed, clues, rule), Deadline(time_limit))


def count(request: Request, deadline: Deadline) -> int:
    by_the_frontier = _suits_the_frontier(request)
    if not may_have_tours(request, MAX_STRIP_SQUARES if by_the_frontier else MAX_SQUARES):
        return 0
    try:
        return (frontier.count_by_the_frontier if by_the_frontier else layers.count_in_layers)(request, deadline)
    except GaveUpError as error:
        if request.board.rows * request.board.cols <= MAX_ESTIMATED_SQUARES:
            error.suggestions.append(Suggestion((Use("estimate", ""),)))
        elif not error.suggestions:
            error.cause += " Use a smaller board."
        raise


def may_have_tours(request: Request, most: int = MAX_SQUARES) -> bool:
    """Return False if there is plainly none, and refuse a request that cannot be counted."""
    if request.rule not in (None, WARNSDORFF):
        raise InputError(f"Tours cannot be counted by the rule {quoted(request.rule.name)}. Use warnsdorff, or none.")
    if impossibility_reason(request):
        return False
    if len(request.board) > most:
        raise InputError(f"The {request.board} board is too big to count or list: the limit is {most:,} squares.")
    return True


def _suits_the_frontier(request: Request) -> bool:
    board = request.board
    if request.rule or request.has_clues or len(board) < _MIN_FOR_THE_FRONTIER:
        return False
    width = frontier.width_of(board) if board.without else min(board.rows, board.cols)
    if width == frontier.MAX_WIDTH:
        return request.closed or len(board) > _MAX_IN_LAYERS
    return width < frontier.MAX_WIDTH

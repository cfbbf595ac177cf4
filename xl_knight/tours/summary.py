"""Says what a tour is, and how to make it again."""

from xl_knight.tours.board import describe, name_of
from xl_knight.tours.request import VBA_ORDER
from xl_knight.tours.tour import Tour, origin_of

_MAX_LISTED_HOLES = 200  # keeps the command within what a terminal takes


def summary(tour: Tour) -> str:
    """
    >>> from xl_knight import Board, find_tour
    >>> summary(find_tour(Board(5, 5), "a1", "e5", seed=7))
    'an open tour of the 5x5 board from a1 to e5, seed 7'
    """
    board, origin = tour.board, origin_of(tour)
    kind = "a closed" if tour.is_closed else "an open"
    text = f"{kind} tour of the {describe(board)} from {name_of(board, tour[0])} to {name_of(board, tour[-1])}"
    if origin:
        text += f", seed {origin.request.seed}"
    if origin and origin.positions:
        text += (
            f" (rule {origin.request.rule}; positions checked: {origin.positions:,}; dead ends: {origin.dead_ends:,})"
        )
    return text


def options_that_repeat(tour: Tour) -> str | None:
    """Return the command-line options that find this tour again, or None if they would need a file."""
    origin, board = origin_of(tour), tour.board
    if not origin or origin.request.has_clues or len(board.without) > _MAX_LISTED_HOLES:
        return None
    request = origin.request
    options = {
        "size": board,
        "start": request.start and name_of(board, request.start),
        "end": request.end and name_of(board, request.end),
        "without": ",".join(name_of(board, hole) for hole in sorted(board.without)),
        "rule": request.rule,
        "order": request.order != VBA_ORDER and request.order,
        "seed": str(request.seed),
    }
    return " ".join([f"--{name} {value}" for name, value in options.items() if value] + ["--closed"] * request.closed)

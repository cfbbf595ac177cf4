"""A first tour of a large board, made of straight lines. Good tours look like that, with all their turns near the rim.

For few crossings the lines are parallel. For few turns, one in five runs across the others: two jumps at right angles
both keep a square's class modulo 5, so each class of squares can have a direction of its own.

The lines are fixed in the middle of the board. Near the rim, bipartite matching joins their ends.
"""

import random
from dataclasses import replace
from itertools import product
from typing import Literal

from xl_knight.tours.board import Board, Square
from xl_knight.tours.features import Jump
from xl_knight.tours.request import Measure, Request
from xl_knight.tours.solving.annealing.scored_path import Budget
from xl_knight.tours.solving.hamiltonian import SentinelGraph, rematch_around_small_cycles

BoardKind = Literal["wide", "strip", "four wide", "small"]

_MIN_SIDE = 14
_MIN_LENGTH_OF_A_STRIP = 120  # too long for annealing alone to straighten
_RIMS = {"crossings": (4, 4, 5, 6), "turns": (5, 5, 6, 7)}  # the width of the rim, for each try
_NARROWER = 1  # parallel lines need less room to turn at the edges that they meet steeply
_CORNER = 2  # but the full room round the square so far in from each corner
_STEPS_FOR_A_SQUARE = 25  # what a try is charged


def kind_of_board(board: Board) -> BoardKind:
    """Return its kind, which decides how it is annealed. A strip is long, and so narrow that it is nearly all rim."""
    width, length = sorted((board.rows, board.cols))
    if width >= _MIN_SIDE:
        return "wide"
    if length >= _MIN_LENGTH_OF_A_STRIP:
        return "strip"
    return "four wide" if width == 4 else "small"


def tour_of_lines(
    request: Request, measure: Measure, source: random.Random, budget: Budget
) -> tuple[list[Square], set[Square]] | None:
    """Return a tour and the squares to keep fixed, or None if the board is too narrow or the lines do not join up."""
    board = request.board
    kind = kind_of_board(board)
    # A tour of four ranks covers one half of the squares before the other, and lines do not help it.
    if kind not in ("wide", "strip") or 4 in (board.rows, board.cols):
        return None
    apart = {*request.steps.values(), *board.without}
    if request.closed and not request.start:
        request = replace(request, steps={1: next(iter(board))})
    for rim in _RIMS[measure]:
        budget.left -= _STEPS_FOR_A_SQUARE * len(board)
        way = source.choice((1, -1))
        jump = (2, way) if board.rows > board.cols else (1, 2 * way)
        if measure == "turns":
            middle = _middle(board, apart, rim, (1, 1))
            odd_class = source.randrange(5)
        else:
            middle = _middle(board, apart, rim, jump)
            odd_class = None
        problem = SentinelGraph(request, source, budget.deadline)
        along_lines = []
        for one, other in _straight_moves(set(board) - set(request.steps.values()), jump, odd_class):
            along_lines.append(edge := (problem.node_of[one], problem.node_of[other]))
            if one in middle or other in middle:
                problem.fixed.add(edge)
        if problem.build(along_lines) and (cycle := rematch_around_small_cycles(problem, source)):
            # On a strip 10 or 11 wide, a fixed middle can leave far more crossings. So none is fixed on any strip.
            return problem.tour_along(cycle), set() if kind == "strip" else middle
    return None


def _straight_moves(squares: set[Square], jump: Jump, odd_class: int | None) -> list[tuple[Square, Square]]:
    """Return the move from each square along its line. The lines of `odd_class` are at right angles to `jump`."""
    moves = []
    for row, col in squares:
        down, right = jump
        if (right * row - down * col) % 5 == odd_class:
            down, right = right, -down
        moves.append((Square(row, col), Square(row + down, col + right)))
    return [(one, other) for one, other in moves if other in squares]


def _middle(board: Board, apart: set[Square], rim: int, jump: Jump) -> set[Square]:
    """Return the squares that are out of reach of the edges, and of a channel from each of `apart` to an edge.

    A hole or an end unbalances the colours round it, which only turns all the way to an edge can put right.
    """
    down, across = (rim - _NARROWER * (abs(step) - 1) for step in jump)
    inside = {Square(row, col) for row in range(down, board.rows - down) for col in range(across, board.cols - across)}
    offsets = list(product(range(1 - rim, rim), repeat=2))
    corners = (
        product((_CORNER, board.rows - 1 - _CORNER), (_CORNER, board.cols - 1 - _CORNER)) if down != across else ()
    )
    channels = {on for square in apart for on in _channel_from(board, square)}
    return inside - {Square(row + down, col + right) for row, col in (*channels, *corners) for down, right in offsets}


def _channel_from(board: Board, square: Square) -> list[tuple[int, int]]:
    row, col = square
    ways = [
        product(range(row + 1), [col]),
        product(range(row, board.rows), [col]),
        product([row], range(col + 1)),
        product([row], range(col, board.cols)),
    ]
    return min(map(list, ways), key=len)

"""What is special about a tour: its symmetries, its sums, and how often it turns and crosses itself.

Each takes time in proportion to the squares. Like the check of a tour, they share no code with the solvers.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_knight.errors import listed
from xl_knight.tours.board import DOWNWARDS
from xl_knight.tours.position import Position
from xl_knight.tours.symmetry import IDENTITY, QUARTER_TURN_BACK, SYMMETRIES, Symmetry

_REACH = 4  # two moves can cross only if they begin within this many squares of each other
_FIRST_LOOK = 64
_BAND = 100_000  # squares at a time, so that a large board needs little memory

Jump = tuple[int, int]
MoveMask = NDArray[np.bool_]


def description(tour: Position) -> dict[str, str]:
    turns, crossings = turns_and_crossings(tour)
    idle = (IDENTITY, QUARTER_TURN_BACK)  # a quarter turn works in both directions or in neither
    names = [symmetry.name for symmetry in SYMMETRIES if symmetry not in idle and keeps(symmetry, tour)]
    return {
        "Kind": "closed" if tour.is_closed else "open",
        "Symmetry": f"the same after {listed(names, 'or')}" if names else "none",
        "Sums": sums_in_words(tour.numbers),
        "Turns": f"{turns:,}",
        "Crossings": f"{crossings:,}",
    }


def turns_and_crossings(tour: Position) -> tuple[int, int]:
    straight = crossings = 0
    for moves in _moves_in_bands(tour):
        for jump, grid in moves.items():
            straight += int(np.count_nonzero(_shifted(grid, (0, 0)) & _shifted(grid, jump)))
        for one, other, offset in ways_to_cross():
            crossings += int(np.count_nonzero(_shifted(moves[one], (0, 0)) & _shifted(moves[other], offset)))
    passed_through = len(tour.board) if tour.is_closed else max(0, len(tour.board) - 2)
    return passed_through - straight, crossings


def keeps(symmetry: Symmetry, tour: Position) -> bool:
    """Return whether the tour's line, with the closing move if it has one, looks the same afterwards."""
    if not symmetry.keeps(tour.board):
        return False
    numbers = tour.numbers
    last = len(tour.board)
    moved = numbers[:: -1 if symmetry.flips_rows else 1, :: -1 if symmetry.flips_cols else 1]
    moved = moved.T if symmetry.swaps_axes else moved
    start = int(moved.flat[tour.route[0]])
    if not tour.is_closed and start not in (1, last):
        return False

    def follows(steps: NDArray[np.int32], images: NDArray[np.int32], way: int) -> bool:
        """Return whether the images are the same line: the same order, begun elsewhere and perhaps backwards."""
        return bool(((steps == 0) | (images == (start - 1 + way * (steps - 1)) % last + 1)).all())

    ways = (1, -1) if tour.is_closed else (1 if start == 1 else -1,)
    corner = (slice(_FIRST_LOOK), slice(_FIRST_LOOK))  # nearly every tour fails here, which saves looking at the rest
    return any(follows(numbers[corner], moved[corner], way) and follows(numbers, moved, way) for way in ways)


def sums_in_words(numbers: NDArray[np.int32]) -> str:
    rows, cols = (list(set(numbers.sum(axis, np.int64).tolist())) for axis in (1, 0))
    if len(rows) > 1 or len(cols) > 1:
        return "not magic"
    if numbers.shape[0] != numbers.shape[1]:
        return f"semi-magic: every row adds up to {rows[0]:,}, and every column to {cols[0]:,}"
    diagonals = [int(np.trace(grid, dtype=np.int64)) for grid in (numbers, numbers[::-1])]
    if diagonals == rows * 2:
        return f"magic: every row, every column and both diagonals add up to {rows[0]:,}"
    return f"semi-magic: every row and every column adds up to {rows[0]:,}"


def _moves_in_bands(tour: Position) -> Iterator[dict[Jump, MoveMask]]:
    """Yield the moves of a few rows at a time, each time with a margin of the rows and columns around them."""
    rows = tour.board.rows
    margin = _REACH + 2
    height = max(4 * margin, _BAND // tour.board.cols)
    for top in range(0, rows, height):
        first = top - margin
        stop = min(rows, top + height) + margin
        beyond_the_board = (max(0, -first), max(0, stop - rows))
        yield _moves(tour, np.pad(tour.numbers[max(0, first) : stop], (beyond_the_board, (margin, margin))))


def _moves(tour: Position, numbers: NDArray[np.int32]) -> dict[Jump, MoveMask]:
    """Return, for each jump down the board, the squares from which the line makes it."""
    here = _shifted(numbers, (0, 0), 2)
    moves = {}
    for jump in DOWNWARDS:
        there = _shifted(numbers, jump, 2)
        apart = np.abs(here - there)
        is_next = (apart == 1) | (apart == len(tour.board) - 1) if tour.is_closed else apart == 1
        moves[jump] = is_next & (here > 0) & (there > 0)
    return moves


def _shifted(grid: NDArray[Any], by: Jump, margin: int = _REACH) -> NDArray[Any]:
    """Return the grid less a margin, in which each place holds what lies this far from it."""
    down, right = by
    rows, cols = grid.shape
    return grid[margin + down : rows - margin + down, margin + right : cols - margin + right]


@cache
def ways_to_cross() -> list[tuple[Jump, Jump, Jump]]:
    """Return each two jumps that cross, with where the second begins as seen from the first."""

    def cross(one: Jump, other: Jump) -> int:
        return one[0] * other[1] - one[1] * other[0]

    offsets = list(product(range(-_REACH, _REACH + 1), repeat=2))
    return [
        (one, other, (down, right))
        for (one, other), (down, right) in product(combinations(DOWNWARDS, 2), offsets)
        # Each must meet the other's line strictly between its own two ends.
        if all(0 < cross((down, right), jump) / cross(one, other) < 1 for jump in (one, other))
    ]

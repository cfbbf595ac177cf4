"""Moves the last square of a tour to a chosen one, keeping the start.

If the last square is a jump from an earlier one, the pivot, then reversing everything after the pivot is again a tour,
with another end (Pósa's rotation). Rotations are chosen to bring the end nearer, with noise to shake it loose.
"""

import random
from collections import Counter
from collections.abc import Collection

from xl_knight.tours.board import JUMPS, Board, Route, Square
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.solving.rotations import RotatingRoute

_MAX_STALLED_ROTATIONS = 600  # rotations without coming nearer
_NOISE = 4


def move_end(
    board: Board, route: Route, ends: Collection[Square], source: random.Random, deadline: Deadline
) -> Route | None:
    """Return a tour with the same start that stops on one of `ends`, or None if the rotations stall.

    Squares are entries of a route here, for speed.
    """
    rows = board.rows
    cols = board.cols
    targets = {end.row * cols + end.col for end in ends}
    aim_row, aim_col = min(ends)
    path = RotatingRoute(route, rows * cols)
    last = int(route[-1])
    times_at_the_end: Counter[int] = Counter()
    nearest = rows + cols
    stalled = 0

    def distance(square: int) -> int:
        return abs(square // cols - aim_row) + abs(square % cols - aim_col)

    def cost(new_end: int) -> float:
        if new_end in targets:
            return -1
        return distance(new_end) + times_at_the_end[new_end] + _NOISE * source.random()

    while last not in targets:
        deadline.check()
        times_at_the_end[last] += 1
        if distance(last) < nearest:
            nearest = distance(last)
            stalled = 0
        else:
            stalled += 1
        row, col = divmod(last, cols)
        pivot_for: dict[int, int] = {}  # by the end that its rotation gives
        for down, right in JUMPS:
            if 0 <= row + down < rows and 0 <= col + right < cols:
                pivot = last + down * cols + right
                new_end = path.after(pivot)
                if new_end is not None and new_end != last:
                    pivot_for[new_end] = pivot
        if not pivot_for or stalled > _MAX_STALLED_ROTATIONS:
            return None
        last = min(pivot_for, key=cost)
        path.reverse_after(pivot_for[last])
    return path.route()

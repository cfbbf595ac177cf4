"""Counts tours exactly, without listing them.

Paths that have visited the same squares and stand on the same one have the same futures, so they are merged and only
their number is kept. A layer holds all the paths of one length: for each square of the knight, an array of bit masks of
the free squares. Up to 64 squares a mask is a machine word, and beyond that a Python integer in the same arrays.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_knight.errors import GaveUpError, InputError, quoted
from xl_knight.tours.board import JUMPS, Board, Square, SquareLike
from xl_knight.tours.deadline import Deadline, report_progress
from xl_knight.tours.puzzles.deductions import deduce
from xl_knight.tours.puzzles.knowledge import Bits, Knowledge
from xl_knight.tours.request import Request, make_request
from xl_knight.tours.rules.table import WARNSDORFF
from xl_knight.tours.solving.reasons import impossibility_reason
from xl_knight.tours.symmetry import Symmetry, symmetries_of

# At one step, for machine words and for Python integers. Either takes under 1 GB.
MAX_POSITIONS, MAX_LARGE_POSITIONS = 16_000_000, 4_000_000
MAX_SQUARES = 400

Masks = NDArray[Any]


class _Paths(NamedTuple):
    """Those that stand on one square. `moves` are the squares that are worth going to next."""

    free: Masks
    number: Masks
    moves: Masks


class _MemoryLimitError(GaveUpError):
    pass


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
    return count(make_request(board, start, end, closed, clues, rule), Deadline(time_limit))


def count(request: Request, deadline: Deadline) -> int:
    if not may_have_tours(request):
        return 0
    request, _ = with_loop_anchored(request)
    counter = _Counter(request, deadline)
    starts = {start: len(symmetries) for start, symmetries in distinct_starts(request).items()}
    if len(starts) > 1 and not request.closed and counter.fits_a_word:
        try:
            return counter.tours_from(starts)
        except _MemoryLimitError:
            pass  # one start at a time merges less, and needs less room
    return sum(counter.tours_from({start: weight}) for start, weight in starts.items())


def may_have_tours(request: Request) -> bool:
    """Return False if there is plainly none, and refuse a request that cannot be counted."""
    if request.rule not in (None, WARNSDORFF):
        raise InputError(f"Tours cannot be counted by the rule {quoted(request.rule.name)}. Use warnsdorff, or none.")
    if impossibility_reason(request):
        return False
    if len(request.board) > MAX_SQUARES:
        raise InputError(f"The {request.board} board is too big to count or list: the limit is {MAX_SQUARES} squares.")
    return True


def with_loop_anchored(request: Request) -> tuple[Request, int]:
    """A loop can begin anywhere, so it gets one start, and is counted once. Also return how far the steps moved."""
    if not request.closed or request.rule:
        return request, 0
    return replace(request, steps=request.steps or {1: next(iter(request.board))}).from_first_step()


def distinct_starts(request: Request) -> dict[Square, list[Symmetry]]:
    """Return one start for each set that symmetry makes alike, with a symmetry that takes it to each of that set."""
    board, given = request.board, request.steps.values()
    size = (board.rows, board.cols)
    symmetries = [one for one in symmetries_of(board) if all(one.image(square, *size) == square for square in given)]
    starts = {}
    for start in [request.start] if request.start else (square for square in board if square not in given):
        images = {one.image(start, *size): one for one in reversed(symmetries)}
        if start == min(images) and not impossibility_reason(replace(request, steps={**request.steps, 1: start})):
            starts[start] = [images[image] for image in sorted(images)]
    return starts


def squares_for_each_step(request: Request) -> list[list[Square]]:
    """Deductions narrow down where each step can be. They finish a puzzle, which is then quick to count."""
    board, bits = request.board, Bits(request.board)
    known = Knowledge.of(bits, request.steps)
    if request.has_clues:
        deduce(known, "hard")
    return [[square for square in board if bits.of(square) & squares] for squares in known.possible()]


class _Counter:
    def __init__(self, request: Request, deadline: Deadline) -> None:
        self._request, self._deadline = request, deadline
        board = request.board
        self.fits_a_word = board.rows * board.cols <= 64
        self._type = np.uint64 if self.fits_a_word else object
        self._bit = {square: 1 << (square.row * board.cols + square.col) for square in board}
        self._near = {square: board.neighbours(square) for square in board}
        self._near_mask = {square: self._mask(near) for square, near in self._near.items()}
        self._allowed = list(map(self._mask, squares_for_each_step(request)))
        # Each jump down the board, as a shift and the squares that it can be made from.
        self._jumps = [
            (
                down * board.cols + right,
                self._mask([at for at in board if Square(at.row + down, at.col + right) in board]),
            )
            for down, right in JUMPS
            if down > 0
        ]

    def tours_from(self, starts: Mapping[Square, int]) -> int:
        """A closed request must have one start."""
        total, everything = len(self._bit), sum(self._bit.values())
        home = next(iter(starts)) if self._request.closed else None
        layer = {}
        for start, weight in starts.items():
            if self._bit[start] & self._allowed[1]:
                free, number = (np.array([value], self._type) for value in (everything - self._bit[start], weight))
                layer[start] = self._pruned(free, number, start, 1, home)
        for step in range(2, total + 1):
            report_progress(step, total)
            layer = self._advance(layer, step, home)
        return sum(int(paths.number.sum()) for here, paths in layer.items() if home is None or home in self._near[here])

    def _advance(self, layer: dict[Square, _Paths], step: int, home: Square | None) -> dict[Square, _Paths]:
        following, size = {}, 0
        limit = MAX_POSITIONS if self.fits_a_word else MAX_LARGE_POSITIONS
        for there in {there for here in layer for there in self._near[here]}:
            self._deadline.check()
            bit = self._bit[there]
            arriving = [(layer[here], layer[here].moves & bit != 0) for here in self._near[there] if here in layer]
            free = np.concatenate([paths.free[goes] for paths, goes in arriving])
            if len(free):
                number = np.concatenate([paths.number[goes] for paths, goes in arriving])
                following[there] = self._pruned(*_merged(free ^ bit, number), there, step, home)
                size += len(following[there].free)
            if size > limit:
                raise _MemoryLimitError(
                    f"Gave up at the memory limit of {limit:,} positions, with the count unknown. Use a smaller board."
                )
        return {there: paths for there, paths in following.items() if len(paths.free)}

    def _pruned(self, free: Masks, number: Masks, here: Square, step: int, home: Square | None) -> _Paths:
        left = len(self._bit) - step
        if not left:
            return _Paths(free, number, free)
        moves = self._by_the_rule(free, here, step + 1) if self._request.rule else free & self._near_mask[here]
        moves &= self._allowed[step + 1]
        if left > 1:
            moves = self._viable_moves(moves, free, home)
        is_kept = moves != 0
        if self._request.has_clues:
            is_kept &= free & reduce(or_, self._allowed[step + 1 :]) == free  # some later step must take each square
        return _Paths(free[is_kept], number[is_kept], moves[is_kept])

    def _by_the_rule(self, free: Masks, here: Square, step: int) -> Masks:
        """Return the moves with the fewest exits, of those that the given steps leave."""
        given = self._request.steps
        if step in given:
            return free & (self._bit[given[step]] & self._near_mask[here])
        near = [there for there in self._near[here] if there not in given.values()]
        if not near:
            return free & 0
        bits = np.array([[self._bit[there]] for there in near], self._type)
        around = np.array([[self._near_mask[there]] for there in near], self._type)
        is_free = free & bits != 0
        exits = np.where(is_free, np.bitwise_count(free & around), len(JUMPS) + 1)
        moves: Masks = np.bitwise_or.reduce(bits * (is_free & (exits == exits.min(axis=0))))
        return moves

    def _viable_moves(self, moves: Masks, free: Masks, home: Square | None) -> Masks:
        """A free square with one exit must be the next square or the last. A closed tour has no last to spare."""
        exits = free | self._bit[home] if home else free
        once = twice = np.zeros_like(free)
        for shift, sources in self._jumps:
            below, above = (exits & sources) << shift, (exits >> shift) & sources
            twice = twice | (once & (below | above)) | (below & above)
            once = once | below | above
        tight = free ^ (free & twice)
        excess = np.bitwise_count(tight).astype(np.int16) - (0 if home else 1)
        is_alive = (free & once == free) & (excess <= 1)
        if home:
            is_alive &= free & self._near_mask[home] != 0
        return np.asarray(np.where(excess == 1, moves & tight, moves) * is_alive)

    def _mask(self, squares: list[Square]) -> int:
        return sum(self._bit[square] for square in squares)


def _merged(free: Masks, number: Masks) -> tuple[Masks, Masks]:
    """Add up the numbers of equal masks. They come as a few sorted runs, which a stable sort merges quickly."""
    order = np.argsort(free, kind="stable")
    free = free[order]
    [firsts] = np.concatenate(([True], free[1:] != free[:-1])).nonzero()
    return free[firsts], np.add.reduceat(number[order], firsts)

"""Counts tours a step at a time, without listing them. It suits small boards, given steps and a rule.

Paths that have visited the same squares and stand on the same one have the same futures, so they are merged and only
their number is kept. A layer holds all the paths of one length: for each square of the knight, an array of bit masks of
the free squares. Up to 64 squares a mask is a machine word, and beyond that a Python integer in the same arrays.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_knight.tours.bits import Bits
from xl_knight.tours.board import DOWNWARDS, JUMPS, Square
from xl_knight.tours.counting.frontier import MemoryLimitError
from xl_knight.tours.deadline import Deadline, report_progress
from xl_knight.tours.puzzles.deductions import Candidates, deduce
from xl_knight.tours.request import Request
from xl_knight.tours.solving.reasons import impossibility_reason
from xl_knight.tours.symmetry import Symmetry, symmetries_of

# At one step, for machine words and for Python integers. Either takes under 1 GB.
MAX_POSITIONS = 16_000_000
MAX_LARGE_POSITIONS = 4_000_000
_WORD_BITS = 64
_MIN_TO_FORECAST = 100_000  # positions
_FAR_PAST = 30  # times the limit. A forecast is rough, and must not give up a count that would finish

Masks = NDArray[Any]


class Paths(NamedTuple):
    """The paths that stand on one square. `moves` are the squares that are worth going to next."""

    free: Masks
    number: Masks
    moves: Masks


Layer = dict[Square, Paths]


def count_in_layers(request: Request, deadline: Deadline, max_positions: int | None = None) -> int:
    request, _ = with_loop_anchored(request)
    counter = LayerCounter(request, deadline, max_positions)
    starts = weighted_starts(request)
    if len(starts) > 1 and not request.closed and counter.fits_a_word:
        with suppress(MemoryLimitError):  # one start at a time merges less, and needs less room
            return int(counter.tours_from(starts))
    return sum(int(counter.tours_from({start: weight})) for start, weight in starts.items())


def weighted_starts(request: Request) -> dict[Square, int]:
    return {start: len(symmetries) for start, symmetries in distinct_starts(request).items()}


def with_loop_anchored(request: Request) -> tuple[Request, int]:
    """Return the request with one start for a loop, so that it is counted once, and how far its steps moved."""
    if not request.closed or request.rule:
        return request, 0
    return replace(request, steps=request.steps or {1: next(iter(request.board))}).from_first_step()


def distinct_starts(request: Request) -> dict[Square, list[Symmetry]]:
    """Return one start for each set that symmetry makes alike, with a symmetry that takes it to each of that set."""
    board = request.board
    given = request.steps.values()
    size = (board.rows, board.cols)
    symmetries = [one for one in symmetries_of(board) if all(one.image(square, *size) == square for square in given)]
    starts = {}
    for start in [request.start] if request.start else (square for square in board if square not in given):
        images = {one.image(start, *size): one for one in reversed(symmetries)}
        if start == min(images) and not impossibility_reason(replace(request, steps={**request.steps, 1: start})):
            starts[start] = [images[image] for image in sorted(images)]
    return starts


def squares_for_each_step(request: Request) -> list[list[Square]]:
    """Return where each step can be, by the puzzles' deductions. They finish a puzzle, which is then quick to count."""
    board = request.board
    bits = Bits(request.board)
    known = Candidates.of(bits, request.steps)
    if request.has_clues:
        deduce(known, "hard")
    return [[square for square in board if bits.of(square) & squares] for squares in known.possible()]


class LayerCounter:
    def __init__(self, request: Request, deadline: Deadline, max_positions: int | None = None) -> None:
        self._request = request
        self._deadline = deadline
        board = request.board
        self.fits_a_word = board.rows * board.cols <= _WORD_BITS
        self._limit = max_positions or (MAX_POSITIONS if self.fits_a_word else MAX_LARGE_POSITIONS)
        self._type = np.uint64 if self.fits_a_word else object
        self._type_of_counts: Any = self._type
        self._bit = {square: 1 << (square.row * board.cols + square.col) for square in board}
        self._near = {square: board.neighbours(square) for square in board}
        self._near_mask = {square: self._mask(near) for square, near in self._near.items()}
        self._allowed = list(map(self._mask, squares_for_each_step(request)))
        # Each jump down the board, as a shift and the squares that it can be made from.
        self._jumps = []
        for down, right in DOWNWARDS:
            sources = [at for at in board if Square(at.row + down, at.col + right) in board]
            self._jumps.append((down * board.cols + right, self._mask(sources)))

    def tours_from(self, starts: Mapping[Square, int]) -> float:
        """Return the number of tours from these starts. A closed request must have only one."""
        total = len(self._bit)
        everything = sum(self._bit.values())
        home = next(iter(starts)) if self._request.closed else None
        layer = {}
        for start, weight in starts.items():
            if self._bit[start] & self._allowed[1]:
                free = np.array([everything - self._bit[start]], self._type)
                layer[start] = self._pruned(free, np.array([weight], self._type_of_counts), start, 1, home)
        for step in range(2, total + 1):
            layer = self._next_layer(layer, step, home)
        return sum(
            sum(paths.number.tolist()) for here, paths in layer.items() if home is None or home in self._near[here]
        )

    def _next_layer(self, layer: Layer, step: int, home: Square | None) -> Layer:
        report_progress(step, len(self._bit))
        following = self._advance(layer, step, home)
        if self._peak_after(step, size_of(layer), size_of(following)) > _FAR_PAST * self._limit:
            raise MemoryLimitError
        return following

    def _peak_after(self, step: int, before: int, now: int) -> float:
        """Forecast the largest layer. Their growth slows down evenly, and stops about halfway."""
        if now < _MIN_TO_FORECAST or self._request.has_clues or self._request.rule:
            return 0
        steps_of_growth = max(0, len(self._bit) / 2 - step)
        return now * math.pow(now / before, steps_of_growth / 2)

    def _advance(self, layer: Layer, step: int, home: Square | None) -> Layer:
        following = {}
        size = 0
        for there in sorted({there for here in layer for there in self._near[here]}):
            self._deadline.check()
            bit = self._bit[there]
            arriving = [(layer[here], layer[here].moves & bit != 0) for here in self._near[there] if here in layer]
            free = np.concatenate([paths.free[goes] for paths, goes in arriving])
            if len(free):
                number = np.concatenate([paths.number[goes] for paths, goes in arriving])
                following[there] = self._pruned(*_merged(free ^ bit, number), there, step, home)
                size += len(following[there].free)
            if size > self._limit:
                raise MemoryLimitError
        return {there: paths for there, paths in following.items() if len(paths.free)}

    def _pruned(self, free: Masks, number: Masks, here: Square, step: int, home: Square | None) -> Paths:
        left = len(self._bit) - step
        if not left:
            return Paths(free, number, free)
        moves = self._by_the_rule(free, here) if self._request.rule else free & self._near_mask[here]
        moves &= self._allowed[step + 1]
        if left > 1:
            moves = self._viable_moves(moves, free, home)
        is_kept = moves != 0
        if self._request.has_clues:
            is_kept &= free & reduce(or_, self._allowed[step + 1 :]) == free  # some later step must take each square
        return Paths(free[is_kept], number[is_kept], moves[is_kept])

    def _by_the_rule(self, free: Masks, here: Square) -> Masks:
        """Return the moves with the fewest exits. Given steps may narrow these, but have no say in them."""
        near = self._near[here]
        bits = np.array([[self._bit[there]] for there in near], self._type)
        around = np.array([[self._near_mask[there]] for there in near], self._type)
        is_free = free & bits != 0
        exits = np.where(is_free, np.bitwise_count(free & around), len(JUMPS) + 1)
        moves: Masks = np.bitwise_or.reduce(np.where(is_free & (exits == exits.min(axis=0)), bits, bits & 0))
        return moves

    def _viable_moves(self, moves: Masks, free: Masks, home: Square | None) -> Masks:
        """Return the moves that strand no square. One with one exit must be next or last, and a loop has no last."""
        exits = free | self._bit[home] if home else free
        once = twice = np.zeros_like(free)
        for reached in self._a_jump_from(exits):
            twice = twice | (once & reached)
            once = once | reached
        tight = free ^ (free & twice)
        excess = np.bitwise_count(tight).astype(np.int16) - (0 if home else 1)
        is_alive = (free & once == free) & (excess <= 1)
        if home:
            is_alive &= free & self._near_mask[home] != 0
        return np.where(is_alive, np.where(excess == 1, moves & tight, moves), moves & 0)

    def _a_jump_from(self, squares: Masks) -> Iterator[Masks]:
        """Yield the squares that each of the eight jumps leads to."""
        for shift, sources in self._jumps:
            yield (squares & sources) << shift
            yield (squares >> shift) & sources

    def _mask(self, squares: list[Square]) -> int:
        return sum(self._bit[square] for square in squares)


def size_of(layer: Layer) -> int:
    return sum(len(paths.free) for paths in layer.values())


def _merged(free: Masks, number: Masks) -> tuple[Masks, Masks]:
    """Add up the numbers of equal masks. They come as a few sorted runs, which a stable sort merges quickly."""
    order = np.argsort(free, kind="stable")
    free = free[order]
    [firsts] = np.concatenate(([True], free[1:] != free[:-1])).nonzero()
    return free[firsts], np.add.reduceat(number[order], firsts)

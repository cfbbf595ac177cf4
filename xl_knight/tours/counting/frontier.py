"""Counts the tours of a narrow board by the frontier method, in time that grows only with its length.

The squares are taken in order along the long side, and each chooses its jumps to later ones. Those lie in a window of
two lines and a bit. A state gives each square of the window a mate: itself if it has no jump yet, `_FULL` if it has
two, and otherwise the other end of its piece of path, or `_END` if that is an end of the tour. Equal states have equal
futures, so they are merged and their counts added. This is the method of Knuth's program DYNAHAM.

The window is a ring of slots, four bits each, so a state is one machine word, and a jump is one XOR from a table.
"""

import time
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_knight.errors import GaveUpError, Raise, either
from xl_knight.tours.board import JUMPS, Board, Square, free_mask, squares_where
from xl_knight.tours.deadline import Deadline, report_progress
from xl_knight.tours.request import Request

MAX_WIDTH = 6  # its window has 14 slots, which leaves two values of the four bits
MAX_WORDS = 100_000_000  # of eight bytes, for one square's states and their counts
_WORDS_TO_MERGE = 4  # for each state, besides its count

_FULL = 14
_END = 15
_ONE_FREE_END = 1 << 56  # above the slots, a state counts the ends that it has chosen
_CHUNK = 1 << 16  # states at a time: small enough for the processor's cache
_LIMB_BITS = 48  # a count is several words, and each has room for the sum of a merge
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_LINES_TO_SETTLE = 10  # after which each line takes as long as the last

Words = NDArray[np.uint64]


class MemoryLimitError(GaveUpError):
    def __init__(self) -> None:
        super().__init__("Gave up: this count needs more than the limit of about 1 GB of memory.")


class _States(NamedTuple):
    """The states of the frontier. `origins` say which count of the square before belongs to each."""

    keys: Words
    origins: NDArray[np.int32]

    def where(self, is_kept: NDArray[np.bool_]) -> "_States":
        [kept] = is_kept.nonzero()
        return _States(self.keys.take(kept), self.origins.take(kept))


def width_of(board: Board) -> int:
    """Return the shorter side of what the holes leave."""
    mask = free_mask(board)
    return int(min(np.ptp(axis) for axis in mask.nonzero())) + 1


def count_by_the_frontier(request: Request, deadline: Deadline) -> int:
    """Return the number of tours. The request may have a start and an end, but no other step and no rule."""
    is_a_loop = request.closed and len(request.steps) < 2  # with both its ends, a loop is counted as a path
    ends = [] if is_a_loop else list(request.steps.values())
    frontier = _Frontier(request.board, ends, free_ends=0 if is_a_loop else 2 - len(ends), deadline=deadline)
    return frontier.count() * (1 if ends else 2)


class _Frontier:
    def __init__(self, board: Board, ends: list[Square], free_ends: int, deadline: Deadline) -> None:
        places = np.array(squares_where(free_mask(board)))
        first = places.min(axis=0)
        sides = (places.max(axis=0) - first + 1).tolist()
        along = 0 if sides[0] >= sides[1] else 1
        self._width = sides[1 - along]
        self._slots = 2 * self._width + 2

        def index(square: Square) -> int:
            return int((square[along] - first[along]) * self._width + square[1 - along] - first[1 - along])

        self._squares = set(map(index, board))
        self._last = max(self._squares)
        self._ends = set(map(index, ends))
        self._free_ends = free_ends
        self._deadline = deadline
        self._total = 0
        self._all_full = sum(_FULL << 4 * slot for slot in range(self._slots))

    def count(self) -> int:
        """Return the number of undirected tours."""
        keys = np.array([sum(self._when_new(square) << 4 * square for square in range(self._slots))], np.uint64)
        counts = np.ones((1, 1), np.uint64)
        began = time.monotonic()
        for square in range(self._last + 1):
            report_progress(square, self._last + 1)
            keys, counts = _merged(self._expanded(square, keys, counts), counts)
            if not len(keys):
                break
            if square == _LINES_TO_SETTLE * self._width:
                self._require_time_for_the_rest(square, time.monotonic() - began)
        return self._total

    def _require_time_for_the_rest(self, square: int, seconds: float) -> None:
        """Give up if the count cannot finish in time. The lines so far were quicker than the rest will be."""
        needed = seconds * (self._last - 2 * self._slots - square) / square
        if needed > self._deadline.seconds_left:
            cause = f"Gave up: this count would take over {seconds + needed:,.0f} s, which is past the time limit."
            raise GaveUpError(cause, either(Raise("time_limit")))

    def _when_new(self, square: int) -> int:
        return square % self._slots if square in self._squares else _FULL

    def _expanded(self, square: int, keys: Words, counts: Words) -> list[_States]:
        """Give the square its jumps in every way, and its slot to the square that comes into the window."""
        slot = square % self._slots
        renewal = np.uint64((_FULL ^ self._when_new(square + self._slots)) << 4 * slot)
        parts = []
        size = 0
        for first in range(0, len(keys), _CHUNK):
            self._deadline.check()
            chunk = keys[first : first + _CHUNK]
            states = _States(chunk, np.arange(first, first + len(chunk), dtype=np.int32))
            for done in self._with_its_jumps(square, states, counts):
                parts.append(_States(done.keys ^ renewal, done.origins))
                size += len(done.keys)
            if size * (_WORDS_TO_MERGE + len(counts)) > MAX_WORDS:
                raise MemoryLimitError
        return parts

    def _with_its_jumps(self, square: int, states: _States, counts: Words) -> Iterator[_States]:
        slot = square % self._slots
        mates = _mates(states.keys, slot)
        if square not in self._ends:
            yield states.where(mates == _FULL)
        needing_two = states.where(mates == slot)
        needing_one = states.where((mates != slot) & (mates != _FULL))
        if square in self._ends or self._free_ends:
            yield self._as_an_end(square, needing_one, counts)
            begun = self._as_an_end(square, needing_two, counts)
            if square in self._ends:
                needing_one = begun
                needing_two = begun.where(np.zeros(len(begun.keys), np.bool_))
            else:
                needing_one = _joined([needing_one, begun])
        targets = self._later_neighbours(square)
        for target in targets:
            other = target % self._slots
            yield self._with_a_jump(square, other, needing_one, counts)
            if target != targets[-1]:
                needing_one = _joined([needing_one, self._with_a_jump(square, other, needing_two, counts)])

    def _later_neighbours(self, square: int) -> list[int]:
        place = square % self._width
        targets = (square + on * self._width + side for on, side in JUMPS if on > 0 and 0 <= place + side < self._width)
        return [target for target in targets if target in self._squares]

    def _as_an_end(self, square: int, states: _States, counts: Words) -> _States:
        """Return the states with this square as an end, which is like a jump to a square whose mate is `_END`."""
        if square not in self._ends:
            states = states.where(states.keys < self._free_ends * _ONE_FREE_END)
            states = states._replace(keys=states.keys + np.uint64(_ONE_FREE_END))
        slot = square % self._slots
        return self._changed(square, states, _mates(states.keys, slot) * 16 + _END, _changes(slot, _END), counts)

    def _with_a_jump(self, square: int, other: int, states: _States, counts: Words) -> _States:
        slot = square % self._slots
        pairs = _mates(states.keys, slot) * 16 + _mates(states.keys, other)
        return self._changed(square, states, pairs, _changes(slot, other), counts)

    def _changed(
        self, square: int, states: _States, pairs: NDArray[np.int64], table: "_Changes", counts: Words
    ) -> _States:
        keys = states.keys ^ table.xor.take(pairs)
        if square + self._slots > self._last:  # only then can nothing be left
            is_all_full = keys % np.uint64(_ONE_FREE_END) == self._all_full
            is_whole = table.finishes.take(pairs) & is_all_full & self._has_its_ends(square, keys)
            for limb, sums in enumerate(counts):
                self._total += sum(sums[states.origins[is_whole]].tolist()) << _LIMB_BITS * limb
        return _States(keys, states.origins).where(table.goes_on.take(pairs))

    def _has_its_ends(self, square: int, keys: Words) -> NDArray[np.bool_]:
        """Return which states have all their ends. A path's last end is chosen at that square's own turn."""
        are_given_ends_behind = max(self._ends, default=-1) <= square
        return np.asarray((keys // np.uint64(_ONE_FREE_END) == self._free_ends) & are_given_ends_behind)


class _Changes(NamedTuple):
    """What a jump does to a state, for each pair of mates that its two squares may have."""

    xor: Words
    goes_on: NDArray[np.bool_]
    finishes: NDArray[np.bool_]


@cache
def _changes(one: int, other: int) -> _Changes:
    table = _Changes(np.zeros(256, np.uint64), np.zeros(256, np.bool_), np.zeros(256, np.bool_))
    for pair, (mate, others_mate) in enumerate(product(range(16), repeat=2)):
        if _FULL in (mate, others_mate):
            continue
        finishes = mate == other or mate == others_mate == _END
        old = {mate: one, others_mate: other, one: mate, other: others_mate}
        new = {one: _FULL, other: _FULL} | ({} if finishes else {mate: others_mate, others_mate: mate})
        table.xor[pair] = sum((old[slot] ^ value) << 4 * slot for slot, value in new.items() if slot != _END)
        (table.finishes if finishes else table.goes_on)[pair] = True
    return table


def _mates(keys: Words, slot: int) -> NDArray[np.int64]:
    return (keys.view(np.int64) >> 4 * slot) & 15


def _joined(parts: list[_States]) -> _States:
    return _States(np.concatenate([part.keys for part in parts]), np.concatenate([part.origins for part in parts]))


def _merged(parts: list[_States], counts: Words) -> tuple[Words, Words]:
    """Add up the counts of equal states.

    A plain sort is several times as quick as an argsort, so each state's place is sorted as the low bits of its hash.
    If two hashes collide, equal states may stay apart, which costs a little room and changes no count.
    """
    keys, origins = _joined(parts) if parts else _States(np.zeros(0, np.uint64), np.zeros(0, np.int32))
    parts.clear()
    if not len(keys):
        return keys, counts
    low_bits = np.uint64((1 << len(keys).bit_length()) - 1)
    order = keys * _SCATTER
    order &= ~low_bits
    order |= np.arange(len(keys), dtype=np.uint64)
    order.sort()
    order &= low_bits
    keys = keys.take(order.view(np.int64))
    origins = origins.take(order.view(np.int64))
    del order
    [firsts] = np.concatenate(([True], keys[1:] != keys[:-1])).nonzero()
    return keys.take(firsts), _carried(np.add.reduceat(counts.take(origins, axis=1), firsts, axis=1))


def _carried(counts: Words) -> Words:
    """Carry once from each word to the next. That leaves each small enough for another merge."""
    if counts[-1].max() >> np.uint64(_LIMB_BITS):
        counts = np.vstack([counts, np.zeros_like(counts[0])])
    carries = counts[:-1] >> np.uint64(_LIMB_BITS)
    counts[:-1] &= np.uint64((1 << _LIMB_BITS) - 1)
    counts[1:] += carries
    return counts

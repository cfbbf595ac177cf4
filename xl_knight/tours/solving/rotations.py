"""A route whose tail can be reversed in constant time, however long it is.

The original route is never copied. It is cut into runs, each now read forwards or backwards, and `_joins` says which
run's end leads to which. A side of a square is written 2 * index for the side that faced the start of the original,
and 2 * index + 1 for the other.

A reversal must turn round every run in the tail, so the runs' order is kept too, in small arrays. To keep those small,
a run that the end has long since left behind is forgotten. Should it be needed after all, the route is written out and
everything starts afresh.
"""

from bisect import bisect_right

import numpy as np

from xl_knight.tours.board import Route

_SLOTS = 2048
_NO_JOIN = -1
# A run is forgotten when it has not been looked at for this many rotations, and more for a long run.
_IDLE_ROTATIONS = 800
_IDLE_ROTATIONS_A_SQUARE = 4


class RotatingRoute:
    def __init__(self, route: Route, area: int) -> None:
        self._area = area
        self._rebuild(route)

    def _rebuild(self, route: Route) -> None:
        self._route = route
        self._index_of = np.full(self._area, -1, np.int32)
        self._index_of[route] = np.arange(len(route), dtype=np.int32)
        self._end_side = 2 * len(route) - 1
        self._joins = {0: _NO_JOIN, self._end_side: _NO_JOIN}
        self._rotations = 0
        # The run in a slot is route[first:stop]. Its first square is now at `place`, and it is read in `direction`.
        self._first = [0] * _SLOTS
        self._stop = [0] * _SLOTS
        self._last_used = [0] * _SLOTS
        self._place = np.zeros(_SLOTS, np.int32)
        self._direction = np.ones(_SLOTS, np.int32)
        self._stop[0] = len(route)
        self._free_slots = list(range(_SLOTS - 1, 0, -1))
        self._sorted_firsts = [0]
        self._sorted_slots = [0]

    def after(self, square: int) -> int | None:
        """Return the square that follows this one, which must not be the last. For a hole it is None."""
        if self._index_of.item(square) < 0:
            return None
        index, slot = self._find(square)
        return int(self._route.item(self._side_joined_to(self._side_ahead(index, slot)) // 2))

    def reverse_after(self, pivot: int) -> None:
        """Make the last square follow `pivot`, and what followed it the last."""
        if not self._free_slots:
            self._forget_idle_runs()
        index, slot = self._find(pivot)
        leaving = self._side_ahead(index, slot)
        entering = self._side_joined_to(leaving)
        tail_begins = self._place.item(slot) + self._direction.item(slot) * (index - self._first[slot]) + 1
        if leaving not in self._joins:
            self._split(slot, max(leaving, entering) // 2)
        self._joins |= {leaving: self._end_side, self._end_side: leaving, entering: _NO_JOIN}
        self._end_side = entering
        in_tail = self._place >= tail_begins
        np.subtract(tail_begins + len(self._route) - 1, self._place, out=self._place, where=in_tail)
        np.negative(self._direction, out=self._direction, where=in_tail)
        self._rotations += 1

    def route(self) -> Route:
        sides = sorted(self._joins)
        other_end = dict(zip(sides[::2], sides[1::2], strict=True))
        other_end |= {high: low for low, high in other_end.items()}
        runs = []
        side = 0
        while side != _NO_JOIN:
            far_side = other_end[side]
            low, high = sorted((side // 2, far_side // 2))
            runs.append(self._route[low : high + 1][:: 1 if side < far_side else -1])
            side = self._joins[far_side]
        return np.concatenate(runs)

    def _find(self, square: int) -> tuple[int, int]:
        """Return the square's index in the original route, and the slot of its run."""
        index = self._index_of.item(square)
        slot = self._sorted_slots[bisect_right(self._sorted_firsts, index) - 1]
        if not self._first[slot] <= index < self._stop[slot]:
            self._rebuild(self.route())
            return self._find(square)
        self._last_used[slot] = self._rotations
        return index, slot

    def _side_ahead(self, index: int, slot: int) -> int:
        return 2 * index + int(self._direction.item(slot) > 0)

    def _side_joined_to(self, side: int) -> int:
        return self._joins.get(side, side + 1 if side % 2 else side - 1)

    def _split(self, slot: int, index: int) -> None:
        """Make the run's squares from `index` on a run of their own."""
        new = self._free_slots.pop()
        self._first[new] = index
        self._stop[new] = self._stop[slot]
        self._last_used[new] = self._rotations
        self._stop[slot] = index
        direction = self._direction[new] = self._direction.item(slot)
        self._place[new] = self._place.item(slot) + direction * (index - self._first[slot])
        at = bisect_right(self._sorted_firsts, index)
        self._sorted_firsts.insert(at, index)
        self._sorted_slots.insert(at, new)

    def _forget_idle_runs(self) -> None:
        kept: list[int] = []
        for slot in self._sorted_slots:
            patience = _IDLE_ROTATIONS + _IDLE_ROTATIONS_A_SQUARE * (self._stop[slot] - self._first[slot])
            is_idle = self._rotations - self._last_used[slot] > patience
            (self._free_slots if is_idle else kept).append(slot)
        self._sorted_slots = kept
        self._sorted_firsts = [self._first[slot] for slot in kept]
        if len(self._free_slots) < _SLOTS // 8:
            self._rebuild(self.route())

"""Estimates a count that is out of reach, by thinning each layer of the exact counter to a weighted sample.

A survivor's number is raised by as much as its chance was small, so the total stays unbiased. Positions whose free
squares have many exits get a better chance, as more tours go on from them. Independent runs give the interval.

Only sums, products and square roots are taken, each in a fixed order, so a seed gives the same answer on any machine.
"""

import math
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xl_knight.errors import GaveUpError, InputError
from xl_knight.tours.board import JUMPS, BoardLike, Square, SquareLike
from xl_knight.tours.counting import MAX_ESTIMATED_SQUARES, count_if_quick, layers
from xl_knight.tours.counting.layers import Layer, LayerCounter, Masks, Paths
from xl_knight.tours.deadline import Deadline, report_progress
from xl_knight.tours.request import Request
from xl_knight.tours.solving.advice import advised_request

POSITIONS = 6000  # in each layer's sample
_RUNS = 16
_MAX_SCATTER = 0.5  # the runs' standard deviation, as a share of their mean
_T_95 = 2.131  # Student's t, for one degree of freedom fewer
_ROUNDS_FOR_THE_THRESHOLD = 4
# How a free square with so many exits multiplies the tours that are left. Fitted to scatter least on 7x7 and 8x8.
_IMPORTANCE_OF_EXITS = (0.2, 0.43, 1.0, 1.57, 2.06, 2.5, 2.9, 3.3, 3.7)
_IMPORTANCE_WEIGHTS = np.vander(_IMPORTANCE_OF_EXITS, MAX_ESTIMATED_SQUARES + 1, increasing=True)  # their powers


class Estimate(NamedTuple):
    """An estimated count, with its 95% interval from `low` to `high`. Where it is exact, all three are equal."""

    value: float
    low: float
    high: float


def estimate_tours(
    board: BoardLike,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    closed: bool = False,
    clues: Mapping[int, SquareLike] | None = None,
    rule: str | None = None,
    *,
    seed: int | None = None,
    time_limit: float | None = None,
) -> Estimate:
    """Return an estimate of what `count_tours` counts, on a board of up to 64 squares.

    >>> estimate_tours(5, start="a1", seed=1)
    Estimate(value=304.0, low=304.0, high=304.0)
    """
    request = advised_request(board, start=start, end=end, closed=closed, clues=clues, rule=rule, seed=seed)
    return estimate(request, Deadline(time_limit))


def estimate(request: Request, deadline: Deadline) -> Estimate:
    board = request.board
    if board.rows * board.cols > MAX_ESTIMATED_SQUARES:
        raise InputError(
            f"The {board} board is too big for an estimate that can be trusted: the limit is "
            f"{MAX_ESTIMATED_SQUARES} squares, such as 8x8. A board up to 5 wide can be counted exactly."
        )
    deadline = deadline.only_if_given()  # its work is fixed
    exact = count_if_quick(request, deadline)
    return sampled(request, deadline) if exact is None else Estimate(float(exact), float(exact), float(exact))


def sampled(request: Request, deadline: Deadline) -> Estimate:
    sampler = _Sampler(layers.with_loop_anchored(request)[0], deadline)
    totals = []
    for done in range(_RUNS):
        report_progress(done, _RUNS)
        totals.append(sampler.run())
    return interval_of(totals)


def interval_of(totals: Sequence[float]) -> Estimate:
    """Return the mean of these runs, with Student's interval. That needs runs of much the same size."""
    mean = math.fsum(totals) / _RUNS
    deviation = math.sqrt(math.fsum((total - mean) * (total - mean) for total in totals) / (_RUNS - 1))
    if not mean or deviation > _MAX_SCATTER * mean:
        raise GaveUpError(
            "Gave up: the samples disagree too much for an estimate that can be trusted. That happens where few "
            "paths lead to a tour. Leave out --estimate to try an exact count."
        )
    margin = _T_95 * deviation / math.sqrt(_RUNS)
    return Estimate(mean, mean - margin, mean + margin)


class _Sampler(LayerCounter):
    def __init__(self, request: Request, deadline: Deadline) -> None:
        super().__init__(request, deadline)
        self._type_of_counts = np.float64
        self._source = random.Random(request.seed)
        starts = layers.weighted_starts(request)
        self._groups = [{start: weight} for start, weight in starts.items()] if request.closed else [starts]
        self._positions = POSITIONS // max(1, len(self._groups))

    def run(self) -> float:
        return math.fsum(self.tours_from(starts) for starts in self._groups if starts)

    def _next_layer(self, layer: Layer, step: int, home: Square | None) -> Layer:
        following = self._advance(layer, step, home)
        return self._thinned(following, home) if layers.size_of(following) > self._positions else following

    def _thinned(self, layer: Layer, home: Square | None) -> Layer:
        """Return a sample of the layer, by systematic resampling."""
        free, number, moves = (np.concatenate(column) for column in zip(*layer.values(), strict=True))
        probabilities = _probabilities(number * self._importance(free, moves, home), self._positions)
        resampling_points = np.floor(probabilities.cumsum() + self._source.random())
        is_kept = np.diff(resampling_points, prepend=0) > 0
        number = number / probabilities
        thinned = {}
        first = 0
        for square, paths in layer.items():
            [kept] = is_kept[first : first + len(paths.free)].nonzero()
            if len(kept):
                thinned[square] = Paths(free[first + kept], number[first + kept], moves[first + kept])
            first += len(paths.free)
        return thinned

    def _importance(self, free: Masks, moves: Masks, home: Square | None) -> Masks:
        """Return something like the number of tours that each position leads to."""
        with_exits = [free, *(np.zeros_like(free) for _ in JUMPS)]  # the free squares with at least 0, 1, 2... exits
        exits = free | self._bit[home] if home else free
        for reached in (*self._a_jump_from(exits), moves):
            for count in range(len(JUMPS), 0, -1):
                with_exits[count] = with_exits[count] | (with_exits[count - 1] & reached)
        importance = np.ones(len(free))
        for count, (enough, more) in enumerate(zip(with_exits, [*with_exits[1:], 0], strict=True)):
            importance *= _IMPORTANCE_WEIGHTS[count].take(np.bitwise_count(enough ^ more))
        return importance


def _probabilities(scores: Masks, expected: int) -> Masks:
    """Return probabilities that are in proportion to the scores, but at most 1, and add up to about `expected`."""
    probabilities = scores * (expected / scores.cumsum()[-1])
    for _ in range(_ROUNDS_FOR_THE_THRESHOLD):
        probabilities *= expected / np.minimum(probabilities, 1).cumsum()[-1]
    return np.asarray(np.minimum(probabilities, 1))

"""The experiment: how far does each rule get from each start, with no backing up?

Every run has a seed of its own, made from the study's, so the runs can be played in any order and on any core.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xl_knight.errors import InputError
from xl_knight.tours.board import Board, Square
from xl_knight.tours.deadline import report_progress
from xl_knight.tours.request import Request
from xl_knight.tours.rules.search import play_out
from xl_knight.tours.rules.table import RULES, Rule
from xl_knight.tours.rules.walk import Walk
from xl_knight.tours.solving.reasons import impossibility_reason

SIZES = range(5, 401)
EVERY_START_UP_TO = 20
MAX_RUNS = 500_000
_SQUARES_IN_A_BATCH = 50_000
_Z_95 = 1.959964


class Run(NamedTuple):
    size: int
    rule: str
    start: Square
    trial: int


class Batch(NamedTuple):
    runs: list[Run]
    seed: int


# Plays the batches and yields their results in order. `map` is one, and a caller may use more cores.
Mapper = Callable[[Callable[[Batch], list[int]], Sequence[Batch]], Iterable[list[int]]]


class Starts(NamedTuple):
    """The rows and columns whose crossings are tried on one board."""

    rows: list[int]
    cols: list[int]


class Rate(NamedTuple):
    """The share of runs that made a tour. Only a sampled rate has a 95% interval."""

    runs: int
    tours: int
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Study:
    rules: Sequence[Rule]
    trials: int
    seed: int
    starts: dict[int, Starts]
    visited: dict[Run, int]

    def rates(self) -> dict[tuple[int, str], Rate]:
        completed: dict[tuple[int, str], list[bool]] = {}
        for run, visited in self.visited.items():
            completed.setdefault((run.size, run.rule), []).append(visited == run.size**2)
        return {(size, rule): self._rate(size, RULES[rule], ends) for (size, rule), ends in completed.items()}

    def _rate(self, size: int, rule: Rule, completed: list[bool]) -> Rate:
        runs, tours = len(completed), sum(completed)
        if size > EVERY_START_UP_TO:
            # Runs from one start are alike, so the sample is only as large as its number of starts.
            starts = runs // _runs_from_a_start(rule, self.trials)
            return Rate(runs, tours, wilson_interval(tours / runs, starts))
        return Rate(runs, tours, wilson_interval(tours / runs, runs) if rule.is_random else None)


def wilson_interval(share: float, sample: int) -> tuple[float, float]:
    """Return Wilson's 95% score interval.

    >>> [round(bound, 4) for bound in wilson_interval(0.5, 100)]
    [0.4038, 0.5962]
    """
    weight = _Z_95**2 / sample
    centre = (share + weight / 2) / (1 + weight)
    spread = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(0.0, centre - spread), min(1.0, centre + spread)


def run_study(sizes: Sequence[int], rules: Sequence[Rule], trials: int, seed: int, mapper: Mapper = map) -> Study:
    starts = {size: _choose_starts(size, seed) for size in sizes}
    places = [(size, start) for size in sizes for start in _with_a_tour(size, starts[size])]
    total = len(places) * sum(_runs_from_a_start(rule, trials) for rule in rules)
    if total > MAX_RUNS:
        raise InputError(
            f"A study has at most {MAX_RUNS:,} runs, and this one would have {total:,}. "
            "Ask for fewer trials, sizes or rules."
        )
    runs = [
        Run(size, rule.name, start, trial + 1)
        for rule in rules
        for size, start in places
        for trial in range(_runs_from_a_start(rule, trials))
    ]
    batches = [Batch(some, seed) for some in _in_batches(runs)]
    visited: list[int] = []
    for done, results in enumerate(mapper(_play, batches), 1):
        visited += results
        report_progress(done, len(batches))
    return Study(rules, trials, seed, starts, dict(zip(runs, visited, strict=True)))


def _runs_from_a_start(rule: Rule, trials: int) -> int:
    return trials if rule.is_random else 1


def _choose_starts(size: int, seed: int) -> Starts:
    if size <= EVERY_START_UP_TO:
        return Starts(list(range(size)), list(range(size)))
    source = random.Random(f"{seed} {size}")
    bands = 10 if size <= 50 else 6 if size <= 150 else 4

    def one_line_from(band: int) -> int:
        """Even and odd lines take turns, so that both colours are tried."""
        lines = range(size * band // bands, size * (band + 1) // bands)
        return source.choice([line for line in lines if line % 2 == band % 2])

    rows = [one_line_from(band) for band in range(bands)]
    cols = [one_line_from(band) for band in range(bands)]
    return Starts(rows, cols)


def _with_a_tour(size: int, starts: Starts) -> list[Square]:
    board = Board(size, size)
    squares = (Square(row, col) for row in starts.rows for col in starts.cols)
    return [square for square in squares if not impossibility_reason(Request(board, {1: square}))]


def _in_batches(runs: list[Run]) -> Iterator[list[Run]]:
    batch: list[Run] = []
    squares = 0
    for run in runs:
        batch.append(run)
        squares += run.size**2
        if squares > _SQUARES_IN_A_BATCH:
            yield batch
            batch, squares = [], 0
    yield batch


def _play(batch: Batch) -> list[int]:
    """Return how many squares each run visited."""
    boards = {size: Board(size, size) for size in {run.size for run in batch.runs}}
    visited = []
    for run in batch.runs:
        source = random.Random(f"{batch.seed} {run.size} {run.start.row} {run.start.col} {run.trial}")
        walk = Walk(boards[run.size], run.start, source)
        play_out(walk, RULES[run.rule])
        visited.append(len(walk.path))
    return visited

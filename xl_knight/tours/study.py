"""The experiment: how far does each rule get from each start, with no backing up?

Every run has a seed of its own, made from the study's, so the runs can be played in any order and on any core.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, count, groupby, product, starmap
from typing import NamedTuple, TypedDict

from xl_knight.errors import InputError, list_of, quoted
from xl_knight.tours.board import Board, BoardLike, Square, as_a_board, describe, is_whole
from xl_knight.tours.deadline import Deadline, report_progress
from xl_knight.tours.request import Order, Request, choose_seed, parse_order
from xl_knight.tours.rules.own_rule import OwnRule
from xl_knight.tours.rules.search import play_out
from xl_knight.tours.rules.table import RULES, Rule, parse_rule
from xl_knight.tours.rules.walk import CellWalk
from xl_knight.tours.solving.methods import has_tour
from xl_knight.tours.solving.reasons import impossibility_reason

_BANDS_UP_TO = {50: 10, 150: 6, 400: 4}  # by the side of a board whose starts are sampled
SIZES = range(5, 401)
EVERY_START_UP_TO = 20
MAX_RUNS = 500_000
_SQUARES_IN_A_BATCH = 50_000
_SECONDS_FOR_A_SHAPE = 10  # to find which of its starts have no tour
_Z_95 = 1.959964


class RunRow(TypedDict):
    """One run of `compare_rules`. `reached` is how many squares it visited."""

    rows: int
    cols: int
    rule: str
    start: str
    reached: int
    is_tour: bool


class Run(NamedTuple):
    board: Board
    rule: str
    start: Square
    trial: int


class Batch(NamedTuple):
    runs: list[Run]
    own_rules: dict[str, Rule]  # a worker has the others already
    seed: int
    order: str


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
    order: str
    starts: dict[Board, Starts]
    visited: dict[Run, int]

    def rows(self) -> Iterator[RunRow]:
        for (board, rule, start, _), reached in self.visited.items():
            name = board.name(start)
            is_tour = reached == len(board)
            yield RunRow(rows=board.rows, cols=board.cols, rule=rule, start=name, reached=reached, is_tour=is_tour)

    def rates(self) -> dict[tuple[Board, str], Rate]:
        completed: dict[tuple[Board, str], list[bool]] = {}
        for run, visited in self.visited.items():
            completed.setdefault((run.board, run.rule), []).append(visited == len(run.board))
        rules = {rule.name: rule for rule in self.rules}
        return {(board, rule): self._rate(board, rules[rule], ends) for (board, rule), ends in completed.items()}

    def _rate(self, board: Board, rule: Rule, completed: list[bool]) -> Rate:
        runs = len(completed)
        tours = sum(completed)
        if max(board.rows, board.cols) > EVERY_START_UP_TO:
            # Runs from one start are alike, so the sample is only as large as its number of starts.
            starts = runs // _runs_from_a_start(rule, self.trials)
            return Rate(runs, tours, wilson_interval(tours / runs, starts))
        return Rate(runs, tours, wilson_interval(tours / runs, runs) if rule.is_random else None)


def compare_rules(
    boards: Iterable[BoardLike],
    rules: Iterable[str | OwnRule],
    trials: int = 20,
    seed: int | None = None,
    *,
    order: Order | None = None,
) -> list[RunRow]:
    """Run each rule from each start that has a tour, with no backing up, and return a row for each run.

    A board may be written as 8 or "5x12". A rule that is random, or your own, runs `trials` times from each start.

    >>> compare_rules([Board(3, 4)], ["ordered"])[0]
    {'rows': 3, 'cols': 4, 'rule': 'ordered', 'start': 'a3', 'reached': 12, 'is_tour': True}
    """
    named: dict[str, Rule] = {}
    for rule in dict.fromkeys(map(parse_rule, list_of(rules, "rules", '["warnsdorff", my_rule]'))):
        names = (f"{rule.name} {number}" if number > 1 else rule.name for number in count(1))  # lambdas share a name
        name = next(name for name in names if name not in named)
        named[name] = replace(rule, name=name)
    chosen = list(map(as_a_board, list_of(boards, "boards", '[5, "5x12"]')))
    return list(run_study(chosen, list(named.values()), trials, choose_seed(seed), order=order).rows())


def wilson_interval(share: float, sample: int) -> tuple[float, float]:
    """Return Wilson's 95% score interval.

    >>> [round(bound, 4) for bound in wilson_interval(0.5, 100)]
    [0.4038, 0.5962]
    """
    weight = _Z_95**2 / sample
    centre = (share + weight / 2) / (1 + weight)
    spread = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(0.0, centre - spread), min(1.0, centre + spread)


def run_study(
    boards: Sequence[Board],
    rules: Sequence[Rule],
    trials: int,
    seed: int,
    mapper: Mapper = map,
    order: Order | None = None,
) -> Study:
    order = parse_order(order)
    if not is_whole(trials) or trials < 1:
        raise InputError(f"A study cannot have {quoted(trials)} trials. Ask for 1 or more.")
    starts = {board: _choose_starts(board, seed) for board in boards}
    runs = _runs_of(starts, rules, trials)
    own_rules = {rule.name: rule for rule in rules if rule not in RULES.values()}
    squares_so_far = accumulate(len(run.board) for run in runs)
    groups = groupby(zip(runs, squares_so_far, strict=True), lambda pair: pair[1] // _SQUARES_IN_A_BATCH)
    batches = [Batch([run for run, _ in group], own_rules, seed, order) for _, group in groups]
    visited: list[int] = []
    for done, results in enumerate(mapper(_play, batches), 1):
        visited += results
        report_progress(done, len(batches))
    return Study(rules, trials, seed, order, starts, dict(zip(runs, visited, strict=True)))


def _runs_of(starts: dict[Board, Starts], rules: Sequence[Rule], trials: int) -> list[Run]:
    places = [(board, start) for board in starts for start in _with_a_tour(board, starts[board])]
    total = len(places) * sum(_runs_from_a_start(rule, trials) for rule in rules)
    if total > MAX_RUNS:
        raise InputError(
            f"A study has at most {MAX_RUNS:,} runs, and this one would have {total:,}. "
            "Ask for fewer trials, sizes or rules."
        )
    return [
        Run(board, rule.name, start, trial + 1)
        for rule in rules
        for board, start in places
        for trial in range(_runs_from_a_start(rule, trials))
    ]


def _runs_from_a_start(rule: Rule, trials: int) -> int:
    return trials if rule.is_random else 1


def _choose_starts(board: Board, seed: int) -> Starts:
    if max(board.rows, board.cols) > SIZES[-1]:
        raise InputError(f"The {board} board is too big for a study: the limit is {SIZES[-1]} on a side.")
    source = random.Random(f"{seed} {board.rows}")

    def lines_of(side: int) -> list[int]:
        """Return one line from each band. Even and odd lines take turns, so that both colours are tried."""
        if side <= EVERY_START_UP_TO:
            return list(range(side))
        parts = next(bands for most, bands in _BANDS_UP_TO.items() if side <= most)
        bands = (range(side * band // parts, side * (band + 1) // parts) for band in range(parts))
        return [source.choice([line for line in band if line % 2 == at % 2]) for at, band in enumerate(bands)]

    return Starts(lines_of(board.rows), lines_of(board.cols))


def _with_a_tour(board: Board, starts: Starts) -> list[Square]:
    """Return the starts, but for those that are shown to have no tour."""
    squares = (square for square in starmap(Square, product(*starts)) if square in board)
    deadline = Deadline(_SECONDS_FOR_A_SHAPE)
    found = [at for at in squares if not impossibility_reason(Request(board, {1: at}))]
    found = [at for at in found if has_tour(Request(board, {1: at}), deadline) is not False]
    if not found:
        raise InputError(f"No start that is tried has a tour of the {describe(board)}. Leave that board out.")
    return found


def _play(batch: Batch) -> list[int]:
    """Return how many squares each run visited."""
    visited = []
    for board, rule, start, trial in batch.runs:
        source = random.Random(f"{batch.seed} {board.rows} {start.row} {start.col} {trial}")
        walk = CellWalk(board, start, source, order=batch.order)
        play_out(walk, batch.own_rules.get(rule) or RULES[rule])
        visited.append(len(walk.path))
    return visited

import csv
import json
import pickle
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path

import openpyxl
import pytest

from tests.oracle import all_tours, is_jump, squares_of
from tests.test_long_work import progress_of
from xl_knight import Board, GaveUpError, compare_rules, export_tour, find_tour, try_rule
from xl_knight.cli import workers
from xl_knight.cli.workers import map_on_all_cores
from xl_knight.tours import study as studying
from xl_knight.tours.rules.table import RULES
from xl_knight.tours.tour import summary


def run_study(sizes, *others, **named):
    return studying.run_study([Board(size, size) for size in sizes], *others, **named)


def rules(*names):
    return [RULES[name] for name in names]


def assert_is_wilsons(interval, share, sample):
    """Its ends are the rates from which the share seen lies 1.96 standard errors away."""
    for bound in interval:
        assert (share - bound) ** 2 == pytest.approx(1.96**2 * bound * (1 - bound) / sample, rel=1e-3, abs=1e-12)
    assert interval[0] < interval[1]


def test_the_study_finds_the_known_facts_of_8x8():
    study = run_study([8], rules("warnsdorff", "ordered", "accessibility", "random"), trials=50, seed=1)

    def starts(rule, completes):
        runs = (run for run, visited in study.visited.items() if run.rule == rule and (visited == 64) == completes)
        return {Board(8, 8).name(run.start) for run in runs}

    assert (starts("ordered", False), starts("accessibility", True)) == ({"b7", "a5"}, {"d2"})
    assert study.rates()[Board(8, 8), "ordered"] == (64, 62, None)
    assert study.rates()[Board(8, 8), "random"][:2] == (3200, 0)
    runs, tours, interval = study.rates()[Board(8, 8), "warnsdorff"]
    assert (runs, tours / runs) == (3200, pytest.approx(0.979, abs=0.008))
    assert_is_wilsons(interval, tours / runs, 3200)


@pytest.mark.slow
def test_a_sampled_rate_takes_its_starts_for_its_sample():
    study = run_study([20, 22, 23], rules("warnsdorff", "ordered"), trials=2, seed=1)
    assert study.rates()[Board(20, 20), "ordered"][::2] == (400, None)
    for size, starts in ((22, 100), (23, 50)):  # half the starts of an odd board have no tour
        for rule, trials in (("warnsdorff", 2), ("ordered", 1)):
            runs, tours, interval = study.rates()[Board(size, size), rule]
            assert runs == starts * trials
            assert_is_wilsons(interval, tours / runs, starts)


@pytest.mark.slow
def test_a_seed_gives_the_same_study_on_any_number_of_cores():
    def three_workers(play, batches):
        with closing(map_on_all_cores(play, batches, 3)) as results:
            return list(results)

    one, three = (run_study([5, 7, 23], list(RULES.values()), 2, 9, mapper) for mapper in (map, three_workers))
    assert list(one.visited.items()) == list(three.visited.items())
    assert one.rates()[Board(5, 5), "roth"].runs == 13  # only the squares coloured like the corners


def test_a_study_may_have_as_many_runs_as_the_limit_and_no_more(cli, monkeypatch):
    monkeypatch.setattr("xl_knight.tours.study.MAX_RUNS", 26)  # 5x5 has 13 starts
    assert [cli(f"study it.xlsx --sizes 5 --rules random --trials {trials}")[0] for trials in (2, 3)] == [0, 2]


def fewest_exits(walk):
    return sorted(walk.moves(), key=walk.exits)


@pytest.mark.slow
def test_compare_rules_gives_the_runs_of_the_study(cli, monkeypatch):
    monkeypatch.setattr(workers, "map_on_all_cores", lambda work, tasks: (work(task) for task in tasks))
    for name in ("it.xlsx", "it.csv", "it.csv"):
        assert cli(f"study {name} --sizes 5,21 --rules warnsdorff,roth --trials 2 --seed 3")[:2] == (
            0,
            f"Wrote {name}: 189 runs, seed 3.\n",
        )
    rows = compare_rules([5, Board(21, 21)], ["warnsdorff", "roth"], trials=2, seed=3)
    _, *runs = openpyxl.load_workbook("it.xlsx")["Runs"].values
    assert [tuple(row.values()) for row in rows] == [(run[0], *run[:3], run[4], bool(run[6])) for run in runs]
    written = list(csv.DictReader(Path("it.csv").read_text().splitlines()))
    assert written == [{name: str(value) for name, value in row.items()} for row in rows]
    assert list(written[0]) == ["rows", "cols", "rule", "start", "reached", "is_tour"]
    Path("it.csv").write_text(Path("it.csv").read_text().replace("False", "True"))
    assert "add --force" in cli("study it.csv --sizes 5")[2]


def test_own_rules_are_compared_on_any_board_from_the_starts_that_have_a_tour():
    holes = [(0, 4)]
    rows = compare_rules([Board(4, 5, holes)], ["ordered", fewest_exits, lambda walk: [], lambda walk: []], trials=2)
    starts = [
        f"{'abcde'[col]}{4 - row}"
        for row, col in sorted(squares_of(4, 5, holes))
        if any(all_tours(squares_of(4, 5, holes), (row, col)))
    ]
    reach = {
        name: [(row["start"], row["reached"]) for row in runs] for name, runs in groupby(rows, lambda row: row["rule"])
    }
    assert [start for start, _ in reach["ordered"]] == starts
    assert reach["fewest_exits"][::2] == reach["fewest_exits"][1::2] == reach["ordered"]
    assert reach["<lambda>"][::2] == reach["<lambda> 2"][::2] == [(start, 1) for start in starts]


def test_a_run_of_a_rule_keeps_its_path_when_it_fails():
    board = Board(8, 8)
    for seed in range(60):
        attempt = try_rule(board, "d4", "warnsdorff", seed=seed)
        stuck = not any(is_jump(attempt.path[-1], square) for square in squares_of(8, 8) - set(attempt.path))
        assert (stuck, attempt.positions, attempt.dead_ends) == (True, len(attempt.path), 1 - attempt.is_tour)
        assert not attempt.is_tour or attempt.path == list(find_tour(board, "d4", rule="warnsdorff", seed=seed))
    failed = try_rule(board, "b7", fewest_exits)
    assert (failed.is_tour, failed.path) == (False, try_rule(board, "b7", "ordered").path)
    assert str(failed).splitlines()[2].split()[2] == "1"
    assert f"a path over {len(failed.path)} of 64 squares" in failed._repr_svg_()


def test_a_rule_that_backs_up_tries_every_path_and_keeps_the_longest():
    def paths(path):
        moves = [square for square in squares_of(4, 4) - set(path) if is_jump(path[-1], square)]
        return [(len(path), not moves), *(found for square in moves for found in paths([*path, square]))]

    attempt, every = try_rule(Board(4, 4), "a4", lambda walk: walk.moves(), back_up=True), paths([(0, 0)])
    assert (attempt.positions, attempt.dead_ends) == (len(every), sum(is_dead for _, is_dead in every))
    assert (len(attempt.path), attempt.is_tour) == (max(every)[0], False)


@pytest.mark.parametrize("run", [partial(try_rule, back_up=True), find_tour])
def test_the_error_for_a_time_limit_gives_the_counts(run):
    with pytest.raises(GaveUpError) as raised:
        run(Board(12, 12), start="a1", rule="random", seed=1, time_limit=0.2)
    error = raised.value
    assert f"positions checked: {error.positions:,}; dead ends: {error.dead_ends:,}" in str(error)
    assert error.positions > error.dead_ends > 0


def test_a_tour_by_ones_own_rule_can_be_pickled():
    tour = find_tour(Board(5, 5), "a1", rule=lambda walk: fewest_exits(walk))
    again = pickle.loads(pickle.dumps(tour))
    assert (again, summary(again)) == (tour, summary(tour))


@pytest.mark.parametrize(("board", "words"), [(4, "No start that is tried has a tour"), ("5x401", "the limit is 400")])
def test_a_board_that_cannot_be_studied_is_refused(board, words):
    with pytest.raises(ValueError, match=words):
        compare_rules([board], ["roth"])


def test_an_export_records_no_command_for_a_rule_that_no_command_has(tmp_path):
    export_tour(find_tour(Board(5, 5), "a1", rule=fewest_exits), tmp_path / "it.json")
    assert json.loads((tmp_path / "it.json").read_text())["options"] is None


def test_a_study_reports_its_progress_up_to_the_end():
    heard = progress_of(lambda: compare_rules([20], ["ordered"]))
    assert heard == sorted(heard)
    assert heard[0] < heard[-1] == 1


@pytest.mark.parametrize("name", ["it.csv", "it.xlsx"])
def test_a_study_replaces_an_earlier_one(cli, name):
    assert [cli(f"study {name} --sizes 5 --rules {rule}")[0] for rule in ("roth", "pohl")] == [0, 0]

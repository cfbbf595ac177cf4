from contextlib import closing

import pytest

from xl_knight import Board
from xl_knight.cli.workers import map_on_all_cores
from xl_knight.tours.rules.table import RULES
from xl_knight.tours.study import run_study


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
    assert study.rates()[8, "ordered"] == (64, 62, None)
    assert study.rates()[8, "random"][:2] == (3200, 0)
    runs, tours, interval = study.rates()[8, "warnsdorff"]
    assert (runs, tours / runs) == (3200, pytest.approx(0.979, abs=0.008))
    assert_is_wilsons(interval, tours / runs, 3200)


def test_a_sampled_rate_takes_its_starts_for_its_sample():
    study = run_study([20, 22, 23], rules("warnsdorff", "ordered"), trials=3, seed=1)
    assert study.rates()[20, "ordered"][::2] == (400, None)
    for size, starts in ((22, 100), (23, 50)):  # half the starts of an odd board have no tour
        for rule, trials in (("warnsdorff", 3), ("ordered", 1)):
            runs, tours, interval = study.rates()[size, rule]
            assert runs == starts * trials
            assert_is_wilsons(interval, tours / runs, starts)


def test_a_seed_gives_the_same_study_on_any_number_of_cores():
    def three_workers(play, batches):
        with closing(map_on_all_cores(play, batches, 3)) as results:
            return list(results)

    one, three = (run_study([5, 7, 23], list(RULES.values()), 2, 9, mapper) for mapper in (map, three_workers))
    assert list(one.visited.items()) == list(three.visited.items())
    assert one.rates()[5, "roth"].runs == 13  # only the squares coloured like the corners


def test_a_study_may_have_as_many_runs_as_the_limit_and_no_more(cli, monkeypatch):
    monkeypatch.setattr("xl_knight.tours.study.MAX_RUNS", 26)  # 5x5 has 13 starts
    assert [cli(f"study it.xlsx --sizes 5 --rules random --trials {trials}")[0] for trials in (2, 3)] == [0, 2]

"""Long work tells how far it is, and keeps to its time limit. The default limit is lifted where success is certain."""

from itertools import count
from pathlib import Path

import pytest

from xl_knight import (
    Board,
    GaveUpError,
    all_tours,
    count_tours,
    estimate_tours,
    export_tour,
    find_tour,
    read_tour,
    try_rule,
)
from xl_knight.tours import deadline
from xl_knight.tours.counting import estimating
from xl_knight.tours.puzzles.making import make_puzzles
from xl_knight.tours.request import make_request

HOLES = Board(8, 8, ["a1", "b1"])


def exported(name):
    export_tour(find_tour(12, seed=1), name)
    return Path(name)


def progress_of(work):
    heard = []
    token = deadline.progress_listener.set(lambda done, total: heard.append(done / total))
    try:
        work()
    finally:
        deadline.progress_listener.reset(token)
    return heard


@pytest.mark.parametrize(
    "work",
    [
        pytest.param(lambda: count_tours("3x10"), id="a count by the frontier"),
        pytest.param(lambda: count_tours(5, "a1", rule="warnsdorff"), id="a count in layers"),
        pytest.param(lambda: estimating.sampled(make_request(5, start="a1"), deadline.Deadline()), id="an estimate"),
        pytest.param(lambda: make_puzzles(make_request(5, seed=1), ["easy"] * 3), id="puzzles"),
        pytest.param(lambda: find_tour("3x8", fewest="turns", seed=1), id="annealing"),
        pytest.param(lambda: str(find_tour(12, seed=1)), id="a grid as text"),
        pytest.param(lambda: export_tour(find_tour("3x4"), "it.gif"), id="an animation"),
    ],
)
def test_progress_rises_to_about_the_whole(cli, work):
    heard = progress_of(work)
    assert heard == sorted(heard)
    assert 0 <= heard[0] < 0.7 < heard[-1] <= 1.001


@pytest.mark.parametrize("name", ["it.csv", "it.xlsx"])
def test_reading_reports_its_progress(cli, name):
    path = exported(name)
    assert 0.9 < progress_of(lambda: read_tour(path))[-1] <= 1


def test_only_the_outer_of_two_jobs_reports():
    def work():
        for _ in deadline.each_with_progress("ab"):
            count_tours("3x4")
        deadline.report_progress(2, 2)

    assert progress_of(work) == [0, 0.5, 1]


@pytest.fixture
def slow_clock(monkeypatch):
    """A minute passes at each look at the clock, so the default limit has run out at the first."""
    monkeypatch.setattr("time.monotonic", count(0, 60).__next__)


@pytest.mark.parametrize(
    "work",
    [
        lambda **limit: find_tour(8, seed=1, **limit),
        lambda **limit: find_tour("6x9", "a1", "b1", seed=1, **limit),
        lambda **limit: find_tour("5x9", "a1", seed=1, **limit),
        lambda **limit: try_rule(5, "a1", "warnsdorff", 1, **limit),
        lambda **limit: estimate_tours("3x7", **limit),
    ],
)
def test_work_that_is_sure_to_end_has_only_a_limit_that_is_given(slow_clock, work):
    assert work()
    with pytest.raises(GaveUpError, match="time limit"):
        work(time_limit=30)


@pytest.mark.parametrize(
    "work",
    [
        lambda: find_tour("5x9", "a1", "c1", seed=1),
        lambda: find_tour(HOLES, seed=1),
        lambda: find_tour(8, scramble=True, seed=1),
        lambda: find_tour(8, symmetry="half", seed=1),
        lambda: find_tour(8, clues={9: "d4", 40: "h1"}, seed=1),
        lambda: try_rule(5, "a1", "warnsdorff", 1, back_up=True),
        lambda: count_tours("3x10"),
        lambda: count_tours(5, rule="warnsdorff"),
        lambda: next(all_tours(5)),
    ],
)
def test_other_work_gives_up_at_the_default_limit(slow_clock, work):
    with pytest.raises(GaveUpError, match="time limit"):
        work()


def test_the_time_for_a_list_begins_when_its_first_tour_is_asked_for(monkeypatch):
    tours = all_tours("3x4")
    later = deadline.time.monotonic() + 3600
    monkeypatch.setattr("time.monotonic", lambda: later)
    assert len(list(tours)) == 16

"""The plainest tours: they keep the request, and their counts are those of plain geometry."""

import random
import shlex
from itertools import combinations, pairwise

import openpyxl
import pytest

from tests.approval import digest
from tests.oracle import DATA, assert_is_tour
from xl_knight import Board, GaveUpError, find_tour, read_tour
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.solving import annealing


@pytest.fixture
def briefly(monkeypatch):
    monkeypatch.setattr(annealing, "BASE_STEPS", 30_000)


@pytest.fixture
def annealers(monkeypatch):
    """Each annealer that has cooled."""
    seen, cool = [], annealing._Annealer.cool
    monkeypatch.setattr(annealing._Annealer, "cool", lambda *both: seen.append(both[0]) or cool(*both))
    return seen


def cross_product(one, other, point):
    return (other[0] - one[0]) * (point[1] - one[1]) - (other[1] - one[1]) * (point[0] - one[0])


def by_geometry(tour):
    squares = [*tour, *tour[:2]] if tour.is_closed else list(tour)
    moves = list(pairwise(squares))[: len(tour)]
    crossings = sum(
        cross_product(a, b, c) * cross_product(a, b, d) < 0 > cross_product(c, d, a) * cross_product(c, d, b)
        for (a, b), (c, d) in combinations(moves, 2)
    )
    return {
        "crossings": crossings,
        "turns": sum(cross_product(a, b, c) != 0 for (a, b), (_, c) in pairwise(pairwise(squares))),
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("side", "measure", "least"), [(6, "crossings", 52), (6, "turns", 32), (8, "crossings", 69), (8, "turns", 45)]
)
def test_it_reaches_the_proved_least_and_says_so(cli, side, measure, least):
    assert by_geometry(find_tour(Board(side, side), closed=True, fewest=measure, seed=1))[measure] == least
    assert (
        f"with {least} {measure} (the fewest possible), seed 1"
        in cli(f"show --size {side} --closed --fewest {measure} --seed 1")[2]
    )


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.slow
def test_it_keeps_the_request_and_knows_its_own_count(briefly, annealers, seed):
    source = random.Random(seed)
    size = source.choice([(5, 6), (7, 7), (3, 12), (14, 15), (17, 15), (16, 16)])
    holes = source.choice([[], [(1, 3), (1, 4)]]) if min(size) > 6 else []
    closed, measure = seed % 3 == 0 and size[0] * size[1] % 2 == 0, ("crossings", "turns")[seed % 2]
    model = find_tour(Board(*size, holes), closed=closed, seed=seed)
    start, end = (source.choice([None, square]) for square in (model[0], model[-1]))
    tour = find_tour(model.board, start, end, closed, seed=seed, fewest=measure)
    assert_is_tour(list(tour), *size, holes, closed=closed)
    assert (start or tour[0], end or tour[-1]) == (tour[0], tour[-1])
    counts = by_geometry(tour)
    assert {"crossings": tour.crossings, "turns": tour.turns} == counts
    assert counts[measure] <= by_geometry(model)[measure]
    if not (start and end):
        assert min(annealer.least for annealer in annealers) == counts[measure]


@pytest.mark.slow
@pytest.mark.parametrize(("measure", "published"), [("crossings", 374), ("turns", 8 * 30 + 8)])
def test_a_tenth_of_the_work_does_well_on_30x30(monkeypatch, measure, published):
    """374 is from Mamano's generator. Lines in one direction give 8n + 49 turns, and the best tours about 8n - 14."""
    monkeypatch.setattr(annealing, "BASE_STEPS", 1_200_000)
    assert getattr(find_tour(Board(30, 30), closed=True, fewest=measure, seed=1), measure) < published


@pytest.mark.parametrize("size", ["8x200", "200x8"])
def test_a_long_narrow_board_starts_from_lines(briefly, size):
    """Lines turn about four times for each unit of length, and a tour with no lines at nearly every square."""
    assert find_tour(size, fewest="turns", seed=1).turns < 6 * 200


def test_a_change_cuts_a_move_between_two_turns_though_most_moves_are_straight():
    board = Board(20)
    budget = annealing.Budget(10**6, Deadline())
    squares, _ = annealing.tour_of_lines(Request(board, closed=True), "turns", random.Random(1), budget)
    loop = [squares[-1], *squares, squares[0]]
    turns = {b for (a, b), (_, c) in pairwise(pairwise(loop)) if cross_product(a, b, c) != 0}
    scored = annealing.ScoredPath(board, "turns", squares, (), random.Random(1), budget)
    scored.use(scored.closing_move())
    cuts = [scored.costliest_of(60)[0] for _ in range(30)]
    assert sum({one, other} <= turns for one, other in pairwise(squares)) < len(board) / 2
    assert all({squares[at - 1], squares[at]} <= turns for at in cuts)


def test_a_long_narrow_board_is_annealed_all_over(briefly, annealers):
    assert_is_tour(list(find_tour("11x140", closed=True, fewest="crossings", seed=1)), 11, 140, closed=True)
    assert {annealer.squares for annealer in annealers} == {11 * 140}


@pytest.mark.parametrize("size", ["3x130", "130x3", "4x130", "130x4", "4x9"])
@pytest.mark.parametrize("measure", ["crossings", "turns"])
def test_the_narrowest_boards_keep_their_ends_and_lose_nothing(briefly, size, measure):
    model = find_tour(size, seed=1)
    tour = find_tour(size, model[0], model[-1], seed=1, fewest=measure)
    assert_is_tour(list(tour), model.board.rows, model.board.cols)
    assert (tour[0], tour[-1]) == (model[0], model[-1])
    assert by_geometry(tour)[measure] <= by_geometry(model)[measure]


@pytest.mark.parametrize("measure", ["crossings", "turns"])
def test_a_round_cools(monkeypatch, measure):
    monkeypatch.setattr(annealing, "BASE_STEPS", 400_000)
    chances, cool, work = [], annealing._Annealer.cool, annealing._Annealer.work
    monkeypatch.setattr(annealing._Annealer, "cool", lambda *both: chances.clear() or cool(*both))
    monkeypatch.setattr(annealing._Annealer, "work", lambda *both: chances.append(both[1]) or work(*both))
    find_tour(Board(12, 12), closed=True, fewest=measure, seed=1)
    of_one_more = [acceptance[1] for acceptance in chances]
    assert of_one_more == sorted(set(of_one_more), reverse=True)
    assert of_one_more[-1] < of_one_more[0] / 2
    assert all(acceptance[0] == 1 > acceptance[1] > acceptance[2] > 0 for acceptance in chances)


def test_the_recorded_command_makes_it_again_and_claims_no_more_than_is_known(cli, briefly):
    assert "(the fewest found)" in cli("export it.xlsx --size 15x16 --fewest turns --start c3")[1]
    cli(*shlex.split(dict(openpyxl.load_workbook("it.xlsx")["About"].values)["Command"])[1:])
    assert list(openpyxl.load_workbook("again.xlsx")["Moves"].values) == list(
        openpyxl.load_workbook("it.xlsx")["Moves"].values
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--rule roth", "A rule cannot aim"),
        ("--scramble", "cannot also have the fewest turns"),
        ("--symmetry half", "cannot also have the fewest turns"),
        ("--size 101", "the limit is 10,000 squares"),
        ("--from steps.txt", "no other step"),
        ("--fewest bends", "must be crossings or turns"),
    ],
)
def test_what_it_cannot_keep_is_refused(cli, tmp_path, options, words):
    (tmp_path / "steps.txt").write_text("a1 b3 c5")
    status, _, message = cli(f"show --fewest turns {options}")
    assert (status, words in message) == (2, True)


@pytest.mark.parametrize("path", sorted(DATA.parents[1].glob("docs/records/*")), ids=lambda path: path.stem)
def test_each_record_is_a_closed_tour_with_the_count_that_the_manual_gives(path):
    tour = read_tour(path)
    assert_is_tour(list(tour), tour.board.rows, tour.board.cols, closed=True)
    count = getattr(tour, path.stem.partition("-")[0])
    assert f"[{count}](records/{path.name})" in (path.parent.parent / "tours.md").read_text("utf-8")


def test_a_time_limit_stops_it():
    with pytest.raises(GaveUpError, match="time limit"):
        find_tour(Board(30, 30), fewest="turns", time_limit=0.05)


def test_stored_exports_are_read_and_come_back_by_from(cli):
    stored = DATA / "format-4/plain.json"
    cli("export", "again.json", "--from", str(stored))
    assert read_tour("again.json") == read_tour(stored)
    for number in (4, 5):
        assert read_tour(DATA / f"format-{number}/close-up.xlsx") == find_tour(Board(14, 14), seed=1)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"board": 7, "fewest": "crossings"}, "ef73e094"),
        ({"board": 16, "fewest": "turns", "closed": True}, "cdba09ef"),
        ({"board": "20x14", "fewest": "crossings", "start": "c3"}, "7fe81ee9"),
        ({"board": 6, "fewest": "turns", "start": "a1", "end": "b3"}, "ab63acb6"),
        ({"board": Board(15, 24, ["g7", "h7"]), "fewest": "turns", "end": "a1"}, "0c8cd52f"),
        ({"board": "5x300", "fewest": "turns"}, "538b3937"),
    ],
)
def test_a_seed_gives_the_same_tour_on_any_machine(monkeypatch, options, expected):
    """Each hash is from Python 3.11 on Linux. A new tuning changes them, and then needs a line in the changelog."""
    monkeypatch.setattr(annealing, "BASE_STEPS", 130_000)
    assert digest(find_tour(**options, seed=1).names) == expected


def test_a_board_too_small_to_anneal_keeps_its_tour():
    assert list(find_tour(1, fewest="turns")) == [(0, 0)]

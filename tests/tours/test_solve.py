import random
import signal
import subprocess
import sys
import time
from functools import cache
from unittest import mock

import pytest

from tests.oracle import all_tours, assert_is_tour, reference, size, squares_of
from xl_knight import Board, GaveUpError, NoTourError, Square, find_tour
from xl_knight.tours.solving import solve


def refusal_with_no_advice(*_):
    return NoTourError()


def has_tour(board, start=None, end=None, closed=False, clues=None, **options):
    try:
        with mock.patch.object(solve, "refusal", refusal_with_no_advice):
            path = list(find_tour(board, start, end, closed, clues, **{"seed": 1, **options}))
    except NoTourError:
        return False
    assert_is_tour(path, board.rows, board.cols, board.without, closed)
    assert start in (None, path[0])
    assert end in (None, path[-1])
    assert all(path[step - 1] == square for step, square in (clues or {}).items())
    return True


@pytest.mark.slow
@pytest.mark.parametrize(("name", "facts"), reference("starts").items(), ids=list(reference("starts")))
def test_tours_start_exactly_where_the_reference_says_either_way_up(name, facts):
    rows, cols = size(name)
    starts = set(map(tuple, facts["open_starts"]))
    for board, expected in ((Board(rows, cols), starts), (Board(cols, rows), {start[::-1] for start in starts})):
        assert {start for start in board if has_tour(board, start)} == expected
        assert has_tour(board) == bool(expected)
        assert has_tour(board, closed=True) == facts["closed"]


@pytest.mark.parametrize(("name", "starts"), reference("ends").items(), ids=list(reference("ends")))
def test_tours_end_exactly_where_the_reference_says(monkeypatch, name, starts):
    monkeypatch.setattr("xl_knight.tours.solving.methods._ATTEMPTS", 1)  # each takes long to fail where no tour is
    board = Board(*size(name))
    for text, ends in starts.items():
        start = Square(*map(int, text.split(",")))
        assert {end for end in board if end != start and has_tour(board, start, end)} == set(map(tuple, ends))


@pytest.mark.parametrize("case", reference("holes"))
def test_boards_with_holes_match_the_reference(case):
    lines = case["board"]
    holes = [(row, col) for row, line in enumerate(lines) for col, mark in enumerate(line) if mark == "#"]
    assert has_tour(Board(len(lines), len(lines[0]), holes), Square(0, 0)) == case["tour"]


def test_the_cases_that_other_programs_get_wrong():
    assert all(has_tour(board, start) for board in (Board(6, 6), Board(8, 6)) for start in board)
    assert not has_tour(Board(3, 7), Square(1, 3))
    assert not has_tour(Board(8, 8), Square(7, 0), Square(0, 7))
    assert has_tour(Board(8, 8), Square(7, 0), Square(7, 7))
    assert has_tour(Board(200, 200), Square(0, 0))


@pytest.mark.parametrize(("rows", "cols"), [(6, 7), (7, 7), (6, 1500), (61, 61), (120, 75)])
def test_any_end_of_the_right_colour_is_reached_when_both_sides_are_six_or_more(rows, cols):
    dice, squares = random.Random(rows), sorted(squares_of(rows, cols))
    for _ in range(8):
        start = dice.choice([square for square in squares if sum(square) % 2 == 0])
        end = dice.choice([square for square in squares if sum(square) % 2 != rows * cols % 2 and square != start])
        assert has_tour(Board(rows, cols), start, end)


@cache
def every_tour_of(squares):
    return [tour for start in squares for tour in all_tours(squares, start)]


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.slow
def test_any_request_agrees_with_brute_force_however_it_is_turned(monkeypatch, seed):
    monkeypatch.setattr("xl_knight.tours.solving.methods._ATTEMPTS", 2)
    dice = random.Random(seed)
    rows, cols = dice.choice([(3, 4), (3, 7), (4, 5), (4, 4), (5, 4), (3, 6)])
    holes = dice.sample(sorted(squares_of(rows, cols)), dice.choice([0, 0, 1, 2]))
    squares = sorted(squares_of(rows, cols, holes))
    tours = every_tour_of(tuple(squares))
    for _ in range(10):
        closed = dice.random() < 0.2
        source = dice.choice(tours) if tours and dice.random() < 0.6 else dice.sample(squares, len(squares))
        clues = {step + 1: source[step] for step in dice.sample(range(len(squares)), dice.randrange(4))}
        expected = any(
            all(tour[step - 1] == square for step, square in clues.items())
            and (not closed or abs((tour[0][0] - tour[-1][0]) * (tour[0][1] - tour[-1][1])) == 2)
            for tour in tours
        )
        assert has_tour(Board(rows, cols, holes), closed=closed, clues=clues) == expected
        assert has_tour(Board(rows, cols, holes), closed=closed, clues=clues, rule="farthest") == expected
        turned = Board(cols, rows, [(col, rows - 1 - row) for row, col in holes])
        turned_clues = {step: (col, rows - 1 - row) for step, (row, col) in clues.items()}
        assert has_tour(turned, closed=closed, clues=turned_clues) == expected


@pytest.mark.parametrize("seed", range(15))
def test_the_ends_of_a_shape_are_those_that_brute_force_finds(seed):
    source = random.Random(seed)
    rows, cols = source.choice([(4, 6), (5, 5), (3, 8), (6, 4)])
    holes = source.sample(sorted(squares_of(rows, cols)), source.randint(2, 4))
    squares = sorted(squares_of(rows, cols, holes))
    for start in source.sample(squares, 3):
        ends = {tour[-1] for tour in all_tours(squares, start)}
        assert {end for end in squares if end != start and has_tour(Board(rows, cols, holes), start, end)} == ends


def test_a_limit_that_is_given_holds_even_where_success_is_certain():
    with pytest.raises(GaveUpError, match="time limit"):
        find_tour(Board(6, 400_000), "a1", "r1c200001", time_limit=0.01)


def test_two_squares_make_a_closed_tour_whether_or_not_that_is_asked_for():
    board = Board(2, 3, ["a2", "b2", "b1", "c1"])
    assert find_tour(board).is_closed
    assert has_tour(board, closed=True)


@pytest.mark.parametrize("kept", [1, 3, 8, 20, 64])
@pytest.mark.parametrize("closed", [False, True])
def test_steps_taken_from_a_tour_are_completed(kept, closed):
    path = list(find_tour(Board(8, 8), closed=closed, seed=kept))
    scattered = {step + 1: path[step] for step in random.Random(kept).sample(range(64), kept)}
    assert has_tour(Board(8, 8), closed=closed, clues=scattered)
    assert has_tour(Board(8, 8), closed=closed, clues=dict(enumerate(path[:kept], 1)))


def test_a_large_board_with_a_hundred_holes_is_solved():
    holes = [(row, col + row // 4 % 2) for row in range(4, 44, 4) for col in range(4, 44, 4)]
    assert has_tour(Board(50, 50, holes), Square(0, 0), closed=True)


def test_a_seed_repeats_its_tour_and_other_seeds_vary():
    for board in (Board(8, 8), Board(8, 8, ["d4", "d5"]), Board(60, 60)):
        assert list(find_tour(board, seed=5)) == list(find_tour(board, seed=5))
    assert len({tuple(find_tour(Board(8, 8), "a1", closed=True, seed=seed)) for seed in range(10)}) == 10


@pytest.mark.parametrize(
    ("board", "options", "words"),
    [
        (
            Board(5, 5),
            {"start": "b1"},
            "only 12 of the 25 squares are light. The tour must start and end on a dark square",
        ),
        (Board(5, 5), {"closed": True}, "25 is an odd number of squares"),
        (Board(4, 9), {"start": "a2"}, "inner line.*pass start='a1'"),
        (Board(9, 4), {"closed": True}, "four wide"),
        (Board(4, 4), {}, "take away b2, b3, c2 and c3, .* 6 groups .* cut in 4 places has at most 5"),
        (Board(4, 40, ["c2"]), {}, "39 light inner squares.* 40 dark outer squares"),
        (Board(3, 3), {}, "b2, cannot be reached"),
        (Board(3, 7), {"start": "d2"}, "exhaustive search finds none. We found no short argument"),
        (Board(8, 8), {"start": "a1", "end": "h8"}, "from a1 to h8: .* stands on a light one"),
        (Board(8, 8, ["a1", "h8"]), {}, "30 dark and 32 light"),
        (Board(8, 8, ["b3", "c2"]), {}, "a1 cannot be reached"),
        (Board(8, 8, ["b3", "b6"]), {"closed": True}, r"only one jump must be an end of the tour \(a8, a1\)"),
        (Board(8, 8), {"clues": {5: "a1", 7: "h8"}}, "not within 2 jumps of step 5"),
        (
            Board(5, 5),
            {"start": "c3", "end": "b2"},
            "9 groups .* loses both ends and is cut in 7 places has at most 8.* pass end='[ae][15]'",
        ),
    ],
)
def test_a_refusal_names_its_cause(board, options, words):
    with pytest.raises(NoTourError, match=words):
        find_tour(board, **options)


def test_running_out_of_time_is_giving_up_and_not_a_no():
    with pytest.raises(GaveUpError, match=r"time limit of 0\.2 s"):
        find_tour(Board(22, 22), clues={100: "c3", 201: "k12", 400: "t4"}, time_limit=0.2)
    with pytest.raises(GaveUpError, match="time limit"):
        find_tour(Board(60, 60), "a1", rule="accessibility", time_limit=0.2)


def test_a_request_too_big_to_search_gives_up_and_names_the_limit(monkeypatch):
    with pytest.raises(GaveUpError, match="limit of 200,000 ways"):
        find_tour(Board(40, 40), clues={800: "a1"})
    with pytest.raises(GaveUpError, match="limit of 200,000 ways"):  # and not the time limit, which is no use to raise
        find_tour(Board(400, 400), clues={80_000: "a1"}, time_limit=1)
    monkeypatch.setattr("xl_knight.tours.solving.hamiltonian.MAX_SQUARES", 20)
    with pytest.raises(GaveUpError, match="limit is 20 squares"):
        find_tour(Board(5, 5), "c3", "b2")


# Thirteen pigeons in twelve holes are quick to ask for, and take a solver very long.
HARD = """
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.solving.sat import SatSolver
with SatSolver(Deadline(600)) as formula:
    pigeons = [[formula.variable() for hole in range(12)] for pigeon in range(13)]
    for choices in (*pigeons, *zip(*pigeons)):
        formula.require_exactly(1, choices)
    try:
        print("solving", flush=True)
        formula.solve()
    except KeyboardInterrupt:
        print("interrupted")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_sat_solver():
    with subprocess.Popen([sys.executable, "-c", HARD], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "solving\n"
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[0] == "interrupted\n"
        assert process.returncode == 0


def test_a_rule_and_its_fallback_that_both_run_out_of_time_never_say_no_tour(monkeypatch):
    monkeypatch.setattr("xl_knight.tours.solving.solve.has_tour", lambda *_: None)
    with pytest.raises(GaveUpError, match="time limit"):
        find_tour(Board(30, 30), "a1", rule="random", seed=1, time_limit=0.05)

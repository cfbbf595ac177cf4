"""The worksheet functions as plain Python. `live/test_formulas.py` has them in cells."""

import json
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import pytest

from tests.oracle import SMALL_TOUR, assert_is_tour, path_in
from xl_knight import functions, udf
from xl_knight.functions import knights_check, knights_moves, knights_solve, knights_tour
from xl_knight.tours.solving import sat
from xl_knight.workbook_format import from_hex

SMALL = [[1.0, 4.0, 7.0, 10.0], ["♞", 9.0, 2.0, 5.0], [3.0, "6", 11.0, 8.0]]


def board(rows, cols, **squares):
    return [[squares.get(f"{'abcdefghijklmnopqrstuv'[col]}{rows - row}") for col in range(cols)] for row in range(rows)]


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((8.0,), "--seed 1"),
        ((None, "", "any"), "--seed 1"),
        (("5 x 12", " E4", None, "Yes", 7.0), "--size 5x12 --start e4 --closed --seed 7"),
        (([[6.0]], [["a1"]], "f1", False, "0"), "--size 6 --start a1 --end f1 --seed 0"),
        ((100, None, None, True), "--size 100 --closed --seed 1"),
    ],
)
def test_a_tour_is_the_command_lines(cli, arguments, options):
    cli(f"export it.csv {options}")
    expected = [list(map(int, line.split(","))) for line in Path("it.csv").read_text().splitlines()]
    assert knights_tour(*arguments) == expected


def test_solve_keeps_steps_holes_and_the_piece_and_passes_over_lit_squares():
    grid = knights_solve(board(6, 6, a1=1, b3="N", c1="◉", d4=" #", c4="#", f6=13.0))
    path = path_in(grid)
    assert_is_tour(path, 6, 6, holes=[(2, 2), (2, 3)])
    assert (grid[2][2:4], path[:2], path[12]) == (["#", "#"], [(5, 0), (3, 1)], (0, 5))
    assert knights_check(grid).startswith(("An open tour of the 6x6 board with 2 holes from a1", "A closed tour"))


def test_check_and_moves_read_the_piece_as_the_last_step():
    assert knights_check(SMALL) == "An open tour of the 3x4 board from a3 to a2."
    assert knights_moves(SMALL) == [[f"{'abcd'[col]}{3 - row}"] for row, col in SMALL_TOUR]
    assert knights_moves(board(8, 8, a1=1, b3="♞")) == [["a1"], ["b3"]]


@pytest.mark.parametrize(
    ("function", "arguments", "words"),
    [
        (knights_tour, (5, "b1"), 'There is a tour if you give "b2" for start.'),
        (knights_tour, (5, None, None, True), 'give "5x6" for size, or if you leave out closed.'),
        (knights_tour, (8, "a1", "a1"), "if you leave out finish and give TRUE for closed."),
        (knights_tour, ("big",), "'big' is not a board size"),
        (knights_tour, (8.5,), "'8.5' is not a board size"),
        (knights_tour, ("3x201",), "the limit is 200x200"),
        (knights_tour, (8, "z9"), "is off the 8x8 board"),
        (knights_tour, (8, [["a1", "b2"]]), "The argument start takes one value"),
        (knights_tour, (8, None, None, "maybe"), "Give TRUE or FALSE"),
        (knights_tour, (8, None, None, None, -1), "is not a seed"),
        (knights_solve, (board(5, 5, b1=1),), "move the first step to b2."),
        (knights_solve, (board(8, 8, a8="#", h1="#"),), "There is a tour if you put # on"),
        (knights_solve, (board(4, 4),), "make the board 4x5."),
        (knights_solve, (board(3, 4, a1=2, b1=2),), "the number 2 is there twice"),
        (knights_check, (board(3, 4, a1=1, b1=2),), "Not a tour: 1 at a1 (row 3, column 1) to 2 at b1"),
        (knights_check, (board(8, 8, a1=1, b3="♞", h8=21),), "Unfinished: 3 of 64 squares"),
        (knights_check, (board(3, 4, b2="Rent"),), "row 2, column 2 holds 'Rent'"),
        (knights_check, (board(3, 4, b2="N", c2="K"),), "at both row 2, column 2 and row 2, column 3"),
        (knights_check, (knights_tour(3),), "The 3x3 board has no tour"),
        (knights_moves, (board(3, 4),), "no steps yet"),
        (knights_moves, (board(3, 4, a1=1, d1=3),), "Not a path: the number 2 is missing"),
    ],
)
def test_what_has_no_grid_gets_words_that_fit_a_formula(function, arguments, words):
    answer = function(*arguments)
    assert words in answer
    assert "--" not in answer


def test_with_no_threads_the_solver_answers_and_keeps_its_time_limit(monkeypatch):
    """As in Pyodide."""
    monkeypatch.setattr(sat, "_HAS_THREADS", False)
    monkeypatch.setattr(sat, "_PROPAGATIONS_PER_TURN", 1000)
    monkeypatch.setattr(threading, "Thread", None)
    assert path_in(knights_solve(board(6, 6, a1=1, f6=13)))[12] == (0, 5)
    monkeypatch.setattr(functions, "SECONDS", 0.3)
    monkeypatch.setattr(sat.SatSolver, "solve", lambda formula: formula._solve_in_turns())
    monkeypatch.setattr("pysat.solvers.Glucose4.solve_limited", lambda solver: None)
    assert knights_solve(board(6, 6, a1=1, f6=13)).endswith("with the answer unknown. Use a smaller board.")


def test_a_tour_from_0_and_a_mark_in_place_of_a_step_are_read_as_check_reads_them():
    from_0 = [[0, 3, 6, 9], [11, 8, 1, 4], [2, 5, 10, 7]]
    assert knights_check(from_0) == "An open tour of the 3x4 board from a3 to a2."
    assert knights_moves(from_0) == knights_moves(SMALL)
    assert "row 2, column 1 holds '?'" in knights_check([[1, 4, 7, 10], ["?", 9, 2, 5], [3, 6, 11, 8]])


def test_the_vba_names_the_workbooks_own_piece():
    cells = "|n1,n4,n7,n10/t0051,n9,n2,n5/n3,n6,n11,n8"
    assert from_hex(udf.answer(f"KNIGHTS_CHECK,0051{cells}")[1:]).startswith("An open tour")
    assert "holds 'Q'" in from_hex(udf.answer(f"KNIGHTS_CHECK,265E{cells}")[1:])


def test_a_format_3_workbook_on_windows_is_answered_through_pipes():
    command = [sys.executable, "-m", "xl_knight.udf"]
    result = subprocess.run(command, input="KNIGHTS_MOVES|n1,,/,,n2", capture_output=True, text=True)
    assert result.stdout == "t00610032/t00630031"


def test_the_plugin_of_xlwings_lite_is_called_through_xlwings_converters():
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [module] = project["entry-points"]["xlwings_lite"].values()
    calls = [
        ("knights_tour", [[["3x4"]], [["a3"]], [["a2"]]]),
        ("knights_solve", [[[1, "", "", ""], [12, "", "", ""], ["", "", "", ""]]]),
        ("knights_check", [[[1, 4, 7, 10], ["#DIV/0!", 9, 2, 5], [3, 6, 11, 8]]]),
        ("knights_moves", [[[1, "", ""]]]),
    ]
    command = [sys.executable, str(Path(__file__).with_name("hosts") / "lite.py"), module]
    result = subprocess.run(command, input=json.dumps(calls), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    tour, solved, [[verdict]], moves = json.loads(result.stdout)
    assert path_in(tour) == path_in(solved) == SMALL_TOUR
    assert ("row 2, column 1 holds '#DIV/0!'" in verdict, moves) == (True, [["a1"]])


def test_the_functions_import_nothing_that_a_browser_lacks():
    code = "import sys, xl_knight.udf as udf; udf.answer('KNIGHTS_CHECK|n1,,'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"xlwings", "openpyxl", "PIL", "click", "filelock", "ftfy"} & set(loaded)


def test_a_refusal_that_fills_a_range_is_passed_on_and_no_other_text_is():
    assert knights_check([["No tour here."] * 4] * 3) == "No tour here."
    for cells in ([["No tour here.", 1]] * 3, [["No tour"] * 4] * 3, [["No."] * 4] * 3):
        assert knights_check(cells).startswith("Cannot read the board: row 1, column 1")
    assert "holds 'TRUE'" in knights_check([[True, 1, 2]] * 3)


@pytest.mark.parametrize("seed", [-1, 1.5, "x", 10**15])
def test_a_seed_must_be_a_whole_number_of_15_digits(seed):
    assert "is not a seed" in knights_tour(5, seed=seed)


def test_a_function_of_a_newer_workbook_asks_for_a_newer_version():
    assert "built by a newer xl-knight" in from_hex(udf.answer("KNIGHTS_FLY|n8")[1:])

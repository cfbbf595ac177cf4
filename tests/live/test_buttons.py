"""The real buttons of the macro workbook, pressed in headless Calc."""

import random
import shutil
import sys
from pathlib import Path

import pytest

from tests import calc
from tests.calc import enter, filled, font_of, grid, press, status, until, value
from tests.oracle import DATA, assert_is_tour, is_jump, path_in
from xl_knight import Board
from xl_knight.files.macro_workbook import write_macro_workbook


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("built") / "tour.xlsm"
    write_macro_workbook(path, Board(8, 8), "calc")
    return path


@pytest.fixture
def book(built, in_calc, tmp_path):
    return in_calc(Path(shutil.copy(built, tmp_path / 'Bob\'s "é" & 100%PATH% = ♞😀.xlsm')))


def set_python(book, path):
    book.api.Sheets.getByName("xl-knight").getCellRangeByName("B2").String = str(path)


def plain_warnsdorff(seed):
    """The VBA's algorithm, written out afresh."""
    draw, jumps = random.Random(seed).random, [(-2, 1), (1, 2), (2, 1), (-1, 2), (-2, -1), (-1, -2), (1, -2), (2, -1)]
    path = [divmod(int(64 * draw()), 8)]

    def exits(square):
        reached = ((square[0] + down, square[1] + right) for down, right in jumps)
        return [other for other in reached if min(other) >= 0 and max(other) < 8 and other not in path]

    while moves := exits(path[-1]):
        best = [move for move in moves if len(exits(move)) == min(len(exits(other)) for other in moves)]
        path.append(best[int(len(best) * draw())])
    return path


@pytest.mark.parametrize("delay", [1, 0])
def test_start_leaves_the_values_and_fonts_of_the_vba(book, delay):
    enter(book, Delay=delay, Seed=4)
    press(book, "Start")
    assert status(book, "complete") == "Tour complete"
    path = path_in(grid(book))
    assert path == plain_warnsdorff(4)
    fonts = [font_of(calc.cells(book, "Board").getCellByPosition(col, row)) for row, col in path]
    assert fonts == [("Arial", 8, 150, "000000")] * 63 + [("Segoe UI Symbol", 28, 150, "FF9900")]
    assert grid(book, "PathLine") == [[(col + 0.5) / 8, (7.5 - row) / 8] for row, col in path]
    assert value(book, "LastSeed") == 4


def test_stop_ends_the_process_and_leaves_the_path_so_far(book):
    press(book, "Start")
    until(lambda: filled(book) >= 3, "three squares")
    [python] = calc.pythons(book)
    press(book, "Stop")
    ending = status(book, "Stopped")
    until(lambda: calc.has_ended(python), "Python to end")
    assert ending == f"Stopped after {len(path_in(grid(book)))} of 64 squares"
    assert path_in(grid(book)) == plain_warnsdorff(int(value(book, "LastSeed")))[: filled(book)]


def test_a_second_start_replaces_the_run(book):
    enter(book, Delay=500, Seed=1)
    press(book, "Start")
    until(lambda: filled(book) >= 2, "two squares")
    [first] = calc.pythons(book)
    enter(book, Seed=4)
    press(book, "Start")
    press(book, "Start")
    until(lambda: value(book, "LastSeed") == 4, "the new run")
    enter(book, Delay="1 ms")
    status(book, "Tour complete")
    assert path_in(grid(book)) == plain_warnsdorff(4)
    until(lambda: calc.has_ended(first), "the first Python to end")


def test_closing_the_workbook_ends_the_process(book):
    enter(book, Delay=60_000)
    press(book, "Start")
    status(book, "Running")
    [python] = calc.pythons(book)
    book.close()
    until(lambda: calc.has_ended(python), "Python to end", seconds=30)


def test_step_shows_each_candidates_exits_and_priority_in_red_and_pause_resumes(book):
    enter(book, StartSquare="a1", Rule="ordered")
    press(book, "Step")
    status(book, "Paused at 1 of 64")
    hints = {(row, col): entry for row, line in enumerate(grid(book)) for col, entry in enumerate(line) if entry}
    assert hints == {(7, 0): "♞", (5, 1): "5 (#1)", (6, 2): "5 (#4)"}
    assert font_of(calc.cells(book, "Board").getCellByPosition(1, 5))[3] == "D00000"
    press(book, "Step")
    status(book, "Paused at 2 of 64")
    assert (grid(book)[7][0], grid(book)[5][1], grid(book)[6][2]) == (1, "♞", "")
    enter(book, Delay="slow")
    press(book, "Pause")
    status(book, "Delay (cell C6): 'slow' is not a delay")
    enter(book, Delay=0)
    status(book, "Tour complete")
    assert_is_tour(path_in(grid(book)), 8, 8)


def test_the_second_example_pauses_backs_up_and_shows_35_dead_ends(book):
    enter(book, Example="2: 35 dead ends", Delay=1)
    press(book, "Start")
    reached = int(status(book, "Paused").removeprefix("Dead end after ").split()[0])
    assert filled(book) == reached < 64
    *_, before_last, last = path_in(grid(book))
    press(book, "Step")
    status(book, f"Paused at {reached - 1} of 64")
    assert grid(book)[before_last[0]][before_last[1]] == "♞"
    assert grid(book)[last[0]][last[1]].startswith("0 (#")
    press(book, "Pause")
    assert "dead ends: 35. Paused" in status(book, "Tour complete")
    assert_is_tour(path_in(grid(book)), 8, 8)
    enter(book, Delay=0)
    press(book, "Pause")
    assert "tours: " in status(book, "tours: ")


def test_the_first_example_splits_a_50x50_board(book):
    enter(book, Example=1, Delay=0)
    press(book, "Start")
    until(lambda: "♞" in [entry for row in grid(book, "ExampleBoard") for entry in row], "the first dead end")
    assert len(path_in(grid(book, "ExampleBoard"))) == 1844
    assert book.sheets.active.name == "Example"
    press(book, "Stop")
    status(book, "Stopped")


def test_every_start_and_accessibility_leave_grids_that_start_may_clear(book):
    enter(book, Delay=0, Rule="ordered")
    press(book, "Every start")
    status(book, "62 of 64 games")
    short = {(row, col): reach for row, line in enumerate(grid(book)) for col, reach in enumerate(line) if reach != 64}
    assert short == {(1, 1): 58, (3, 0): 60}
    press(book, "Accessibility")
    status(book, "Accessibility")
    squares = [(row, col) for row in range(8) for col in range(8)]
    assert [entry for row in grid(book) for entry in row] == [sum(is_jump(a, b) for b in squares) for a in squares]
    enter(book, Closed="TRUE")
    press(book, "Start")
    status(book, "Closed tour complete")
    assert_is_tour(path_in(grid(book)), 8, 8, closed=True)


def test_clicking_a_square_chooses_the_start_only_while_nothing_runs(book):
    def click(col, row):
        book.api.CurrentController.select(calc.cells(book, "Board").getCellByPosition(col, row))

    click(4, 4)
    until(lambda: value(book, "StartSquare") == "e4", "e4")
    press(book, "Step")
    status(book, "Paused")
    assert grid(book)[4][4] == "♞"
    click(0, 0)
    press(book, "Step")
    status(book, "Paused at 2")
    assert value(book, "StartSquare") == "e4"


def test_a_python_with_an_awkward_path_is_started(book, tmp_path):
    python = tmp_path / 'Bob\'s "é" & 100%20 $HOME' / "python"
    python.parent.mkdir()
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    set_python(book, python)
    enter(book, Delay=0, Seed=4)
    press(book, "Start")
    assert status(book, "complete") == "Tour complete"


@pytest.mark.parametrize(
    ("python", "words"), [("/no/such/python", "could not be started"), ("/bin/false", "does not answer")]
)
def test_a_python_that_is_missing_or_fails_is_reported(book, python, words):
    set_python(book, python)
    press(book, "Start")
    assert python in status(book, words)
    assert "xl-knight doctor" in value(book, "Status")


def test_a_protected_sheet_is_reported_in_a_message_box(book):
    book.sheets[0].api.protect("")
    press(book, "Start")
    message = book.api.Sheets.getByName("xl-knight").getCellRangeByName("B7")
    assert "is protected" in until(lambda: message.String, "the message")
    assert filled(book) == 0


def test_a_saved_workbook_is_checked_with_the_piece_as_its_last_step(book, cli, tmp_path):
    enter(book, Delay=0, Seed=4, Piece="X")
    press(book, "Start")
    status(book, "Tour complete")
    book.save(tmp_path / "saved.xlsm")
    row, col = plain_warnsdorff(4)[-1]
    assert cli("check saved.xlsm")[1].endswith(f" to {'abcdefgh'[col]}{8 - row}.\n")
    assert cli("workbook saved.xlsm")[0] == 2


def test_the_buttons_work_after_calc_has_saved_the_workbook_as_ods_during_a_run(book, in_calc, tmp_path):
    press(book, "Step")
    status(book, "Paused")
    book.save(tmp_path / "saved.ods")
    book.close()
    book = in_calc(tmp_path / "saved.ods")
    enter(book, Delay=0, Seed=4)
    press(book, "Start")
    status(book, "Tour complete")
    assert path_in(grid(book)) == plain_warnsdorff(4)


def test_the_buttons_of_a_format_1_workbook_still_work(in_calc, tmp_path):
    book = in_calc(Path(shutil.copy(DATA / "format-1/calc.xlsm", tmp_path)))
    set_python(book, sys.executable)
    enter(book, Delay=0, Seed=4)
    press(book, "Start")
    status(book, "Tour complete")
    assert path_in(grid(book)) == plain_warnsdorff(4)

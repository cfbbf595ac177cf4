"""Marking a class, and lists of moves in and out."""

import csv
import io
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from tests.oracle import all_tours, is_jump, squares_of
from tests.reading.test_cases import NAMES, PAIRS, TOUR, grid
from xl_knight import InvalidTourError, read_tour


def opening(steps):
    return grid(lambda number: f"{number if number <= steps else '.':>3}")


@pytest.fixture
def write(cli, tmp_path):
    def files(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.txt").write_text(text)

    return files


def test_each_file_gets_one_line_and_the_status_is_the_worst(cli, write):
    write(ann=grid(), bob=opening(21), cat="Sorry, I forgot.", dan=grid(rows=TOUR[::-1]))
    status, output, _ = cli("check *.txt missing.txt")
    assert status == 2
    assert [line[:42] for line in output.splitlines()] == [
        "ann.txt is an open tour of the 5x5 board f",
        "bob.txt: Unfinished: 21 of 25 squares, eve",
        "Cannot read cat.txt: it holds no grid and ",
        "dan.txt is an open tour of the 5x5 board f",
        "Cannot read missing.txt: it does not exist",
    ]
    assert (cli("check ann.txt bob.txt")[0], cli("check ann.txt dan.txt")[0]) == (1, 0)


@pytest.mark.parametrize("path", [[(0, 0), (1, 2), (2, 4), (3, 2), (4, 4)], [(0, 0), (1, 2), (3, 1), (2, 3), (0, 2)]])
def test_an_unfinished_path_says_at_which_move_the_tour_was_lost(cli, write, path):
    tours = list(all_tours(squares_of(5, 5), path[0]))
    lost = next(step for step in range(1, 6) if not any(tour[:step] == path[:step] for tour in tours))
    names = [f"{'abcde'[col]}{5 - row}" for row, col in path]
    write(lost=" ".join(names), open=" ".join(names[: lost - 1]), wrong="b1 c3")
    assert (
        f"went wrong with the move from {names[lost - 2]} to {names[lost - 1]}, at step {lost}."
        in cli("check lost.txt --size 5")[1]
    )
    assert "It can still be finished." in cli("check open.txt --size 5")[1]
    assert "no tour starts on b1" in cli("check wrong.txt --size 5")[1]
    assert "this board has no closed tour" in cli("check open.txt --size 5 --closed")[1]


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (grid(), 0, "is an open tour"),
        (" ".join(NAMES), 0, "is an open tour"),
        ("1", 1, "its board is 1x1, and the task's is 5x5"),
        (opening(20).replace(".", "#"), 1, "it leaves out a5, e5, c4, b3 and a1, which the task does not"),
        (opening(20).replace(".", " "), 1, "Unfinished: 20 of 25 squares"),
        (grid(rows=TOUR[::-1]), 1, "the task has step 1 on b4"),
        (opening(4), 1, "It can still be finished"),
    ],
)
def test_an_answer_is_held_to_the_board_and_the_steps_of_the_task(cli, write, answer, status, words):
    write(task=grid(lambda number: f"{number if number in (1, 13) else '.':>3}"), answer=answer)
    actual, output, messages = cli("check answer.txt --task task.txt")
    assert actual == status, output + messages
    assert words in output, output + messages


def test_an_answer_may_not_use_a_hole_of_the_task(cli, write):
    write(task=opening(0).replace(".", "#", 1), answer=grid())
    assert "it lands on a5, where the task has a hole" in cli("check answer.txt --task task.txt")[1]


def test_the_report_has_a_row_for_each_file_and_its_names_stay_text(cli, write, tmp_path):
    write(**{"=1+1": grid(), "Zoë, 2B": grid().replace("19", "18"), "none": "?!"})
    shutil.copy(tmp_path / "=1+1.txt", tmp_path / "1e3")
    for _ in range(2):  # the second run finds the first report among its files
        assert cli("check * --report marks.csv")[0] == 2
    headings, *rows = csv.reader(io.StringIO((tmp_path / "marks.csv").read_text("utf-8-sig")))
    assert headings == ["File", "Verdict", "Squares reached", "First fault", "Name"]
    assert [row[:3] for row in rows] == [
        *(["./1e3", "open tour", "25"], ["./=1+1.txt", "open tour", "25"]),
        *(["none.txt", "unreadable", ""], ["Zoë, 2B.txt", "not a tour", "17"]),
    ]
    assert rows[3][3].startswith("the number 18 is there twice")
    (tmp_path / "marks.csv").write_text("File,Verdict,Squares reached,First fault\nann,A+,25,\n")
    assert "may hold your work" in cli("check 1e3 --report marks.csv")[2]


def test_each_sheet_with_a_board_gets_a_verdict(cli, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "class.xlsx") as book:
        for title, rows in (("Ann", TOUR), ("Bob B", TOUR[::-1][:4])):
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 1, row)
            book.define_name(f"'{title}'!Board", f"='{title}'!$B$2:$F$6")
    status, output, _ = cli("check class.xlsx")
    assert (status, output.splitlines()[0]) == (
        1,
        "class.xlsx, sheet Ann is an open tour of the 5x5 board from b4 to a1.",
    )
    assert output.splitlines()[1].startswith("class.xlsx, sheet Bob B: Not a tour: the number 2 is missing")
    assert read_tour(tmp_path / "class.xlsx").names == NAMES  # the sheet that is showing


@pytest.mark.slow
def test_what_calc_saves_as_ods_or_csv_is_read(cli, in_calc, tmp_path):
    cli("export it.xlsx --size 6x7 --without c3,d3 --seed 1")
    in_calc(tmp_path / "it.xlsx").save(tmp_path / "it.ods")
    assert read_tour(tmp_path / "it.ods") == read_tour(tmp_path / "it.xlsx")
    book = openpyxl.Workbook()
    for row in [["Title"], [], *TOUR, [], [7, 7, 7]]:
        book.active.append(row)
    book.save(tmp_path / "bare.xlsx")
    in_calc(tmp_path / "bare.xlsx").save(tmp_path / "bare.ods")
    assert list(read_tour(tmp_path / "bare.ods")) == PAIRS


def test_a_hole_that_is_off_the_given_size_is_refused_before_any_file_is_read(cli):
    status, _, message = cli("check missing.txt --size 5 --without f1")
    assert (status, "f1" in message, "missing.txt" in message) == (2, True, False)


def test_a_dash_is_standard_input():
    command = [sys.executable, "-m", "xl_knight", "check", "-"]
    result = subprocess.run(command, input=grid(), capture_output=True, text=True)
    assert result.stdout == "standard input is an open tour of the 5x5 board from b4 to a1.\n"


def test_a_short_list_is_the_opening_of_a_tour(cli, write):
    write(opening="1. Ng1 2. Nf3 3. Ne5")
    assert cli("show --from opening.txt --moves")[1].split()[:3] == ["g1", "f3", "e5"]
    moves = cli("show --from opening.txt --size 6x7 --without a1,b1 --end Nb3 --moves")[1].split()
    assert (moves[:3], len(moves), moves[-4:]) == (["g1", "f3", "e5"], 43, ["b3", "Holes:", "a1", "b1"])


def test_moves_are_written_as_names_or_as_a_table(cli, write, tmp_path):
    write(it=grid())
    cli("export out.csv --from it.txt --moves")
    assert (tmp_path / "out.csv").read_text().splitlines()[:3] == ["Step,Square", "1,b4", "2,d5"]
    assert cli("show --from it.txt --moves")[1].split() == NAMES
    assert "for a .txt or a .csv" in cli("export out.png --moves")[2]


def test_a_step_that_is_too_high_or_there_twice_is_no_clue(cli, write, tmp_path):
    write(
        high=opening(1).replace(".", "26", 1),
        last=opening(1).replace(".", "25", 1),
        twice=opening(2).replace(".", "2", 1),
    )
    status, _, message = cli("show --from high.txt")
    assert (status, "*26" in message) == (1, True)
    assert message.endswith("\nNot part of a tour: 26 at a5 (line 1, entry 1) is too high for a board of 25 squares.\n")
    assert cli("show --from last.txt")[0] == 0
    assert "the number 2 is there twice" in cli("show --from twice.txt")[2]
    with pytest.raises(InvalidTourError, match="the number 2 is missing"):
        read_tour(tmp_path / "last.txt")


@pytest.mark.parametrize(
    ("rows", "steps"),
    [
        (["1 . . 10", ". . 2 .", "♞ . . ."], {1: "a3", 2: "c2", 3: "a1", 10: "d3"}),
        (["1 4 . .", ". . 2 .", "♞ . . ."], {1: "a3", 2: "c2", 3: "a1", 4: "b3"}),
        (["1 . . .", ". . ♞ .", "3 . . ."], {1: "a3", 2: "c2", 3: "a1"}),
        (["♞ . . 10", ". . . .", ". . . ."], {1: "a3", 10: "d3"}),
    ],
)
def test_the_piece_of_a_saved_game_comes_before_its_given_steps(cli, rows, steps):
    Path("game.txt").write_text("\n".join(rows), encoding="utf-8")
    assert cli("check game.txt")[1].startswith(f"Unfinished: {len(steps)} of 12 squares are filled")
    names = cli("show --moves --from game.txt")[1].split()
    assert {step: names[step - 1] for step in steps} == steps


def test_an_open_tour_is_not_passed_on_as_a_closed_one(cli):
    cli("export open.csv --start a1 --end h1")
    status, _, message = cli("export it.png --from open.csv --closed")
    assert status == 1
    assert message.startswith("An open tour, not a closed one")


def test_excels_marker_for_an_open_file_is_not_marked(cli):
    Path("class").mkdir()
    cli("export class/ann.xlsx")
    Path("class/~$ann.xlsx").write_bytes(b"Teacher")
    assert cli("check class/*.xlsx")[:2] == cli("check class/ann.xlsx")[:2]


def test_a_hidden_sheet_is_not_read(cli):
    book = openpyxl.Workbook()
    hidden = book.create_sheet("Old")
    hidden.sheet_state = "hidden"
    for row in ([1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]):
        book.active.append(row)
        hidden.append(sorted(row))
    book.save("it.xlsx")
    assert cli("check it.xlsx")[:2] == (0, "it.xlsx is an open tour of the 3x4 board from a3 to a2.\n")


def test_two_zeros_are_free_squares(cli):
    Path("it.txt").write_text("1 4 7 10\n0 9 2 5\n3 6 0 8\n")
    assert cli("check it.txt")[1].startswith("Unfinished: 10 of 12 squares, every move legal")


@pytest.mark.parametrize("order", [1, -1])
def test_the_status_is_the_worst_wherever_that_file_stands(cli, write, order):
    write(good=grid(), bad=grid().replace("19", "18"), none="?!")
    assert cli("check", *["none.txt", "bad.txt", "good.txt"][::order])[0] == 2
    assert cli("check", *["bad.txt", "good.txt"][::order])[0] == 1


@pytest.mark.parametrize("first", [0, 1])
def test_a_lost_move_is_named_by_the_files_own_numbers(cli, write, first):
    squares = squares_of(5, 5)
    tours = list(map(list, all_tours(squares, (0, 0))))
    opening = next(
        [*tour[:4], at]
        for tour in tours
        for at in sorted(squares - set(tour[:4]))
        if is_jump(tour[3], at) and not any(other[:5] == [*tour[:4], at] for other in tours)
    )
    write(
        it="\n".join(
            " ".join(str(opening.index((row, col)) + first) if (row, col) in opening else "." for col in range(5))
            for row in range(5)
        )
    )
    assert f", at step {4 + first}." in cli("check it.txt")[1]


def test_a_whole_tour_must_have_the_ends_that_are_asked_for(cli, write):
    write(it=grid())
    assert cli("show --from it.txt --start b4 --end a1")[0] == 0
    for option, other in (("start", "a1"), ("end", "b4")):
        assert f"Leave out --{option}." in cli(f"show --from it.txt --{option} {other}")[2]

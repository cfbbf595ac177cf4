"""How a mark book looks, and where late answers go in it. The answers are small texts, so that many can be tried."""

import re
from pathlib import Path

import openpyxl
import pytest

from tests.approval import assert_has_approved_lines
from tests.cli.test_class import marks
from tests.cli.test_folders import BEGUN, TASK, TOUR
from tests.cli.test_marking import rows_of
from tests.writing.snapshots import workbook_text

MARK = "check class --task task.txt --report marks.xlsx"
WRONG = "1 4 . .\n. . 3 5\n2 . 11 .\n"


def hand_in(task=TASK, **answers):
    Path("task.txt").write_text(task)
    Path("class").mkdir(exist_ok=True)
    for name, text in answers.items():
        Path("class", f"{name}.txt").write_bytes(text.encode())


def edit(change):
    book = openpyxl.load_workbook("marks.xlsx")
    change(book["Marks"])
    book.save("marks.xlsx")


def outcomes():
    return [f"{row[0]} {row[4]}" for row in marks()]


def test_a_mark_book_with_no_task_looks_as_approved(cli):
    hand_in(ada=TOUR, bob=WRONG, cy="Name: Ada\n" + BEGUN, notes="Dear diary")
    Path("class/di.pdf").write_bytes(b"%PDF-1.4")
    cli("check class --report marks.xlsx")
    lines = [re.sub(r'"origin": "\w+"', "", line) for line in workbook_text("marks.xlsx")]
    assert_has_approved_lines("marks-with-no-task.xlsx", lines)


@pytest.mark.parametrize("late", ["al", "cy", "zoe"])
def test_a_late_answer_takes_its_place_by_name_and_the_rows_below_move_whole(cli, late):
    def note(sheet):
        for row in (6, 7):
            sheet.cell(row, 9, sheet.cell(row, 1).value.upper())
            sheet.row_dimensions[row].height = 10 * row

    hand_in(bob=TOUR, di=BEGUN)
    cli(MARK)
    edit(note)
    hand_in(**{late: WRONG})
    cli(MARK)
    expected = sorted([("bob", 1, "BOB", 60), ("di", 0, "DI", 70), (late, 0, None, 18)])
    heights = openpyxl.load_workbook("marks.xlsx")["Marks"].row_dimensions
    assert [(row[0], row[2], row[8], heights[at].height) for at, row in enumerate(marks(), 6)] == expected
    assert [row[:4:3] for row in rows_of("marks.xlsx", "Faults", 2)] == [("di", "Unfinished"), (late, "Mistakes")]


def test_a_late_answer_goes_last_in_a_book_that_the_teacher_has_sorted_otherwise(cli):
    hand_in(bob=TOUR, di=BEGUN)
    cli(MARK)
    edit(lambda sheet: sheet.cell(6, 1, "Robert"))
    hand_in(al=WRONG)
    cli(MARK)
    assert outcomes() == ["Robert Solved", "di Unfinished", "al Mistakes"]


def test_each_better_version_is_marked_once(cli):
    for text, outcome in ((TASK, "Not attempted"), (BEGUN, "Unfinished"), (TOUR, "Solved")):
        hand_in(bob=text)
        said = [cli(MARK)[2], cli(MARK)[2]]
        assert outcomes() == [f"bob {outcome}"]
        assert ["is marked again" in one for one in said] == [text != TASK, False]


def test_a_row_that_the_teacher_took_out_stays_out(cli):
    hand_in(al=TOUR, bob=BEGUN)
    cli(MARK)
    edit(lambda sheet: sheet.delete_rows(7))
    hand_in(bob=TOUR)
    assert "bob.txt has changed, but you have taken its row out." in cli(MARK)[2]
    assert outcomes() == ["al Solved"]


def test_a_total_that_the_teacher_typed_stays(cli):
    def overrule(sheet):
        sheet["C6"], sheet["D6"] = 7, None

    hand_in(bob=BEGUN)
    cli(MARK)
    edit(overrule)
    hand_in(bob=TOUR)
    cli(MARK)
    assert marks()[0][2:5] == (7, None, "Solved")


@pytest.mark.parametrize(
    "change",
    [
        lambda sheet: sheet.merge_cells("I6:J6"),
        lambda sheet: setattr(sheet, "print_area", "A1:H6"),
        lambda sheet: sheet.parent["Faults"].insert_cols(2),
    ],
)
def test_a_book_whose_layout_would_suffer_is_left_alone(cli, change):
    hand_in(bob=TOUR)
    cli(MARK)
    edit(change)
    hand_in(al=TOUR)
    assert "Left marks.xlsx as it is" in cli(MARK)[2]


def test_late_namesakes_get_rows_that_can_be_told_apart(cli):
    Path("task.txt").write_text(TASK)
    for number, folder in enumerate(("class", "late", "later")):
        Path(folder).mkdir()
        Path(folder, "sam.txt").write_text(TOUR + "\n" * number)
        said = cli(MARK.replace("class", folder))[2]
    assert [row[1] for row in marks()] == ["sam.txt", "sam.txt [2]", "sam.txt [3]"]
    assert "sam.txt [3] has a new row, though an earlier one has its name." in said


def test_only_a_true_copy_of_the_task_beside_the_answers_is_passed_over(cli):
    hand_in(ada=TOUR, bob=TASK)
    for text, last in ((TASK, []), (BEGUN, ["task Unfinished"])):
        Path("class/task.txt").write_text(text)
        Path("marks.xlsx").unlink(missing_ok=True)
        assert cli(MARK)[2].endswith("pupils: 1 solved the board.\n")
        assert outcomes() == ["ada Solved", "bob Not attempted", *last]


def test_an_open_tour_for_a_closed_task_is_not_closed(cli):
    hand_in(ada=TOUR, task=". . . .\n" * 3)
    cli(f"{MARK} --closed")
    assert marks()[0][4:8] == ("Not closed", 12, 0, 0)


@pytest.mark.parametrize(
    ("answer", "counts"),
    [
        ("1 . . .\n. . 2 .\n3 . . .\n", (2, 0, 9)),
        ("1 . . .\n. . 2 .\n. 3 . .\n", (1, 1, 9)),
        ("1 . . .\n. . 2 .\n. . . 12\n", (1, 0, 9)),
        ("1 . . .\n. . 2 .\n. . . 13\n", (1, 1, 9)),
    ],
)
def test_a_games_squares_are_right_wrong_empty_or_not_counted(cli, answer, counts):
    hand_in("1 . . .\n. . . .\n. . . .\n", ada=answer)
    cli(MARK)
    assert marks()[0][5:8] == counts


def test_a_long_list_of_squares_left_out_is_cut_short(cli):
    hand_in(". . . .\n" * 3 + "\n" + ". . . . .\n" * 3, ada="1 # # #\n# # 2 #\n3 # # #\n")
    assert "it leaves out b3, c3, d3, a2, b2, d2, b1, c1 and more" in cli(MARK)[1]

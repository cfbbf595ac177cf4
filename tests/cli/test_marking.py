"""A class hands its sheets back, as pupils leave them, and the teacher gets a mark book."""

import csv
import re
import shutil
from itertools import product
from pathlib import Path

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

from tests.cli.test_handouts import boards_in, clues_in
from tests.reading.test_cases import TOUR, grid


class Pupil:
    """Types into a copy of a handout, whose Board begins at C10 and whose name line is D7."""

    def __init__(self, handout, name=None):
        self.book = openpyxl.load_workbook(handout, data_only=True)
        self.sheets = self.book.worksheets
        self.sheets[-1]["D7"] = name
        self.sheets[-1]["D7"].data_type = "s"  # as the cell's format makes it

    def types(self, sheet, entries):
        for entry, (row, col) in entries:
            self.sheets[sheet].cell(10 + row, 3 + col, entry)
        return self

    def saves(self, name):
        self.book.save(name)


def solved(to_fill, name=None):
    pupil = Pupil("set.xlsx", name)
    for sheet, entries in enumerate(to_fill):
        pupil.types(sheet, entries)
    return pupil


def rows_of(name, sheet, first):
    return list(openpyxl.load_workbook(name, data_only=True)[sheet].iter_rows(min_row=first, values_only=True))


def report_rows():
    return list(csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines()))[1:]


def name_of(square):
    return f"{'abcdef'[square[1]]}{6 - square[0]}"


def test_the_mark_book_has_a_row_for_each_pupil_and_a_sheet_of_faults(cli, to_fill, validate, in_calc, tmp_path):
    one, two, three = map(len, to_fill)
    solved(to_fill, "Ada Lovelace").saves("a.xlsx")
    (first, here), (second, there), *rest = to_fill[0]
    Pupil("set.xlsx", "B=1+1").types(0, [(first, there), (second, here), *rest]).types(2, to_fill[2][-3:]).saves(
        "b.xlsx"
    )
    Path("c.xlsx").write_text("Sorry!")
    for files in ("?.xlsx", "?.xlsx marks.xlsx"):  # a wildcard may find the first mark book
        assert cli(f"check {files} --task set.xlsx --report marks.xlsx")[0] == 2
    validate("marks.xlsx")
    assert rows_of("marks.xlsx", "Marks", 5)[0][2:5] == ("Solved of 3", f"Right of {one + two + three}", "Result")
    assert rows_of("marks.xlsx", "Marks", 6) == [
        (
            "Ada Lovelace",
            "a.xlsx",
            3,
            one + two + three,
            *(cell for n in (one, two, three) for cell in ("Solved", n, 0, 0)),
        ),
        (
            "B=1+1",
            "b.xlsx",
            0,
            one + 1,
            "Mistakes",
            one - 2,
            2,
            0,
            "Not attempted",
            *[None] * 3,
            "Unfinished",
            3,
            0,
            three - 3,
        ),
        ("c", "c.xlsx", 0, 0, *("Unreadable", None, None, None) * 3),
    ]
    faults = rows_of("marks.xlsx", "Faults", 2)
    assert [row[1:4] for row in faults[:2]] == [
        ("b.xlsx", "Puzzle 1", "Mistakes"),
        ("b.xlsx", "Puzzle 3", "Unfinished"),
    ]
    assert faults[0][4].endswith("Wrong squares: {} and {}.".format(*map(name_of, sorted([here, there]))))

    document = in_calc(shutil.copy("marks.xlsx", tmp_path / "open.xlsx")).document
    cells = document.Sheets.getByName("Marks").getCellRangeByName
    cells("E7").String, cells("F7").Value = "Solved", one  # the teacher is lenient
    document.calculateAll()
    assert cells("A7:D7").DataArray == (("B=1+1", "b.xlsx", 1, one + 3),)
    assert "may hold your work" in cli("check a.xlsx --report b.xlsx")[2]


def test_the_squares_reached_of_a_puzzle_are_those_that_are_right(cli, to_fill):
    (first, here), (second, there), *rest = to_fill[0]
    Pupil("set.xlsx").types(0, [(first, there), (second, here), *rest]).types(2, to_fill[2]).saves("b.xlsx")
    assert "Puzzle 2: Unfinished: not attempted." in cli("check b.xlsx --task set.xlsx --report marks.csv")[1]
    assert [row[1:3] for row in report_rows()] == [["not a tour", "34"], ["unfinished", "0"], ["open tour", "36"]]


@pytest.mark.parametrize(
    "change",
    [
        "renamed",
        "names swapped",
        "reordered",
        "no names",
        "no names, hints on",
        "copied",
        "stale name",
        "one name lost",
    ],
)
@pytest.mark.slow
def test_answers_are_matched_by_what_they_hold(cli, to_fill, change):
    pupil = solved(to_fill[:2], "Ada")
    book, sheets = pupil.book, pupil.sheets
    if change == "copied":
        pupil.sheets = [*sheets[:2], book.copy_worksheet(sheets[2])]
        pupil.sheets[2].defined_names["Board"] = DefinedName("Board")
    pupil.types(2, to_fill[2][:-1])
    titles = {"renamed": ["Puzzle 1", "Done!"], "names swapped": ["Puzzle 2", "Puzzle 1"]}.get(change, [])
    for title, sheet in [*zip("xy", sheets[: len(titles)], strict=False), *zip(titles, sheets, strict=False)]:
        sheet.title = title
    for sheet in book:
        sheet.defined_names["Board"].attr_text = f"'{sheet.title}'!$C$10:$H$15"
        if change.startswith("no names"):
            sheet.defined_names.clear()
    if change == "no names, hints on":
        sheets[2]["M11"], sheets[2]["O12"] = 2, 3
    if change == "stale name":
        sheets[1].title = "Done"
    if change == "one name lost":
        sheets[1].defined_names["Board"].attr_text = "#REF!"
    if change == "reordered":
        book.move_sheet(sheets[0], 2)
    pupil.saves("ada.xlsx")
    assert cli("check ada.xlsx --task set.xlsx --report marks.xlsx")[0] == 1
    [row] = rows_of("marks.xlsx", "Marks", 6)
    assert (row[0], row[4::4], row[-3:]) == ("Ada", ("Solved", "Solved", "Unfinished"), (len(to_fill[2]) - 1, 0, 1))


@pytest.mark.parametrize(
    ("slip", "suffix"), [*product(["1O", "twelve", "l", 9.5, 0], ["txt"]), ("1O", "xlsx"), (0, "xlsx")]
)
def test_a_slip_is_one_wrong_square_of_one_puzzle(cli, handed_out, to_fill, slip, suffix):
    (row, col), grids = to_fill[0][5][1], boards_in(handed_out.with_stem("set-key"))
    grids[0][row][col] = slip
    Path("ada.txt").write_text("Name: Ada\n\n" + "\n".join(grid(str, " ", rows=rows) for rows in grids))
    if suffix == "xlsx":
        solved(to_fill, "Ada").types(0, [(slip, (row, col))]).saves("ada.xlsx")
    status, output, _ = cli(f"check ada.{suffix} --task set.xlsx --report marks.xlsx")
    [row] = rows_of("marks.xlsx", "Marks", 6)
    assert (status, row[4::4], row[5]) == (1, ("Mistakes", "Solved", "Solved"), len(to_fill[0]) - 1), output
    assert row[0] == "Ada"


def test_an_answer_that_cannot_be_read_or_is_missing_costs_only_its_own_puzzle(cli, to_fill):
    solved(to_fill).saves("ada.xlsx")
    first, second, third = (grid(rows=rows) for rows in boards_in("ada.xlsx"))
    Path("short.txt").write_text("\n".join([first.replace(" ", " 7 ", 1), second, third]))
    Path("two.txt").write_text("\n".join([third, second]))
    cli("check short.txt two.txt --task set.xlsx --report marks.xlsx")
    assert [row[4::4] for row in rows_of("marks.xlsx", "Marks", 6)] == [
        ("Unreadable", "Solved", "Solved"),
        ("No answer", "Solved", "Solved"),
    ]


def test_a_number_that_is_there_twice_is_named_as_the_sheet_names_it(cli, to_fill, in_calc, tmp_path):
    (_, early), (_, later), *_, (other, _), (last, _) = to_fill[0]
    book = openpyxl.load_workbook("set.xlsx")
    for entry, (row, col) in [*to_fill[0], (last, early), (other, later)]:
        book.active.cell(10 + row, 3 + col, entry)
    book.save("ada.xlsx")
    _, _, _, number, *_, one, _, two = (
        in_calc(tmp_path / "ada.xlsx").document.Sheets[0].getCellRangeByName("B5").String.split()
    )
    line = cli("check ada.xlsx --task set.xlsx")[1].splitlines()[0]
    assert f"the number {number} is there twice, at {one} (cell" in line
    assert f"and {two[:-1]} (cell" in line


def test_a_closed_game_knows_that_it_is_closed_and_its_wrong_squares_are_the_red_ones(cli):
    cli("game closed.xlsx --size 6 --closed")
    cli("game open.xlsx --size 6")
    cli("export tour.csv --size 6 --start a1 --end f1")
    steps = sorted(clues_in([list(map(int, line.split(","))) for line in Path("tour.csv").read_text().split()]).items())
    Pupil("closed.xlsx", "Ada").types(0, steps).saves("a.xlsx")
    Pupil("closed.xlsx", "Bob").types(0, [*steps[:9], (10, steps[10][1])]).saves("b.xlsx")
    assert cli("check a.xlsx --task open.xlsx")[0] == 0
    assert cli("check a.xlsx b.xlsx --task closed.xlsx --report marks.xlsx")[1].startswith(
        "a.xlsx: An open tour, not a"
    )
    assert rows_of("marks.xlsx", "Marks", 6) == [
        ("Ada", "a.xlsx", 0, 36, "Not closed", 36, 0, 0),
        ("Bob", "b.xlsx", 0, 9, "Mistakes", 9, 1, 26),
    ]


@pytest.mark.parametrize("name", ["=1+1.csv", "+1.csv", "@a.csv", "-1.csv"])
def test_every_column_of_a_report_stays_text(cli, name):
    Path(name).write_text(grid())
    cli("check", "--report", "marks.csv", "--", name)
    assert report_rows() == [[f"./{name}", "open tour", "25", "", f"'{name[:-4]}"]]


def test_a_report_is_replaced_unless_it_was_edited_and_is_never_an_answer(cli):
    for rows in (TOUR, [[*TOUR[0][:4], 99], *TOUR[1:]]):
        Path("ann.txt").write_text(grid(rows=rows))
        cli("check ann.txt --report marks.csv")
    assert report_rows()[0][1] == "not a tour"
    edited = Path("marks.csv").read_bytes().replace(b"missing", b"missing, but she was ill")
    Path("marks.csv").write_bytes(edited)
    assert "may hold your work" in cli("check ann.txt --report marks.csv")[2]
    assert "marks.csv is a report" in cli("check marks.csv --report marks.csv")[2]
    assert "marks" not in cli("check ann.txt marks.csv --report new.csv")[1]
    assert Path("marks.csv").read_bytes() == edited


@pytest.mark.parametrize(
    ("task", "words"), [("1 . .\n. oops .\n. . .", "Cannot read the task"), ("1 . 1\n. . .\n. . .", "cannot be set")]
)
def test_a_task_that_is_no_task_is_refused(cli, task, words):
    Path("task.txt").write_text(task)
    assert words in cli("check task.txt --task task.txt")[2]


def test_a_range_serves_a_teachers_own_sheet_and_the_answers_on_it(cli):
    def sheet(rows):
        return "Homework 3,,,,,,\n" + "".join(",," + ",".join(str(n or "") for n in row) + "\n" for row in rows)

    Path("task.csv").write_text(sheet([[n * (n in (1, 13)) for n in row] for row in TOUR]))
    Path("ann.csv").write_text(sheet(TOUR))
    Path("bob.csv").write_text(sheet([[n * (n < 4 or n == 13) for n in row] for row in TOUR]))
    cli("check ann.csv bob.csv --task task.csv --range C2:G6 --report marks.xlsx")
    assert [row[4:] for row in rows_of("marks.xlsx", "Marks", 6)] == [("Solved", 23, 0, 0), ("Unfinished", 2, 0, 21)]


def test_a_mark_book_needs_no_task(cli):
    Path("two.txt").write_text(grid() + "\n" + grid().replace("25", "99"))
    cli("check two.txt --report marks.xlsx")
    assert [row[4:] for row in rows_of("marks.xlsx", "Marks", 6)] == [("Solved", 25, 0, 0), ("Mistakes", 24, 1, 0)]


def test_a_range_is_only_for_the_answers_if_the_task_shows_its_own_board(cli):
    Path("task.txt").write_text("1 . . .\n. . . .\n. . . .\n")
    Path("ada.csv").write_text("Ada,,,,\n,1,4,7,10\n,12,9,2,5\n,3,6,11,8\n")
    assert cli("check ada.csv --task task.txt --range B2:E4")[0] == 0


def test_a_number_that_is_stored_as_text_is_wrong_as_the_pupils_sheet_shows(cli, to_fill):
    step, square = to_fill[0][0]
    solved(to_fill).types(0, [(str(step), square)]).saves("ada.xlsx")
    status, output, _ = cli("check ada.xlsx --task set.xlsx")
    assert (status, output.count("is text, and not a number")) == (1, 1)


def test_past_400_squares_only_the_path_is_counted(cli):
    cli("export it.csv --size 21 --seed 1")
    Path("it.csv").write_text(re.sub(r"\b101\b", "300", Path("it.csv").read_text()))
    cli("check it.csv --report marks.xlsx")
    assert rows_of("marks.xlsx", "Marks", 6)[0][5:8] == (100, 0, 341)


@pytest.mark.parametrize(
    ("entry", "words"), [("1O", "'1O' at line 3, entry 2 is not a whole"), ("3", "3 is there twice")]
)
def test_a_bad_entry_is_named_before_a_bad_move_as_on_the_pupils_sheet(cli, entry, words):
    Path("task.txt").write_text("1 . . .\n. . . .\n. . . .\n")
    Path("ada.txt").write_text(f"1 2 . .\n. . . .\n3 {entry} . .\n")
    assert words in cli("check ada.txt --task task.txt")[1]

"""A class as it really arrives: in folders and archives, with slips, copies, keys and late answers."""

import random
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.chart import BarChart
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName

from tests.cli.test_marking import Pupil, report_rows, rows_of, solved
from tests.oracle import DATA, squares_of
from xl_knight import Board, find_tour
from xl_knight.classroom import submissions
from xl_knight.live.hosts.calc import bridge
from xl_knight.tours.deadline import progress_listener

MARK = "check returned --task set.xlsx --report marks.xlsx"
JUNK = ["x", "X", "k", "S", "#", ".", "?", "-", "♞", "12", "[7]", "1O", "end", " ", 0, 0, -1, 2.5, 37, 99, 46117]


def marks(name="marks.xlsx"):
    return rows_of(name, "Marks", 6)


def hand_in(pupil, name):
    path = Path("returned", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    pupil.saves(path)


def save_from_calc(document, name):
    kinds = {".csv": "Text - txt - csv (StarCalc)", ".ods": "calc8", ".xlsx": "Calc MS Excel 2007 XML"}
    path = Path(name).resolve()
    document.storeToURL(path.as_uri(), bridge.properties(FilterName=kinds[path.suffix]))


@pytest.mark.slow
@pytest.mark.parametrize("entry", ["x", "k", "#", ".", "25", 0, 46117])
def test_any_entry_that_is_not_the_right_number_is_one_wrong_square(cli, to_fill, entry):
    hand_in(solved(to_fill).types(0, [(entry, to_fill[0][-1][1])]), "ada.xlsx")
    output = cli(MARK)[1]
    assert marks()[0][4:9] == ("Mistakes", len(to_fill[0]) - 1, 1, 0, "Solved")
    assert ("is a date" in output) == (entry == 46117)


@pytest.mark.slow
def test_random_entries_are_marked_as_the_sheet_judges_them(cli, in_calc, tmp_path):
    cli("game game.xlsx --size 6")
    shutil.copy("game.xlsx", "open.xlsx")
    document = in_calc(tmp_path / "open.xlsx").document
    sheet = document.Sheets[0]
    states = openpyxl.load_workbook("game.xlsx").active
    [state] = [cell.column - 1 for cell in states[1] if '"wrong"' in str(cell.value)]
    Path("returned").mkdir()
    expected = []
    for seed in range(30):
        source = random.Random(seed)
        tour = find_tour(Board(6, 6), seed=seed)
        entries = {square: step for step, square in enumerate(tour[: source.choice([3, 12, 30, 36])], 1)}
        for square in source.sample(sorted(squares_of(6, 6)), source.choice([0, 1, 2, 6])):
            entries[square] = source.choice([source.choice(JUNK), source.randint(1, 36), ""])
        sheet.getCellRangeByName("C10:H15").DataArray = [
            [entries.get((row, col), "") for col in range(6)] for row in range(6)
        ]
        document.calculateAll()
        hidden = sheet.getCellRangeByPosition(state, 0, state + 5, 35).DataArray
        wrong = sum(row[0] == "wrong" for row in hidden)
        status = sheet.getCellRangeByName("B5").String
        outcome = "Solved" if "complete" in status else "Mistakes" if status.startswith("Wrong") else "Unfinished"
        expected.append((outcome, sum(row[5] for row in hidden), wrong))
        save_from_calc(document, f"returned/{seed:02}{['.xlsx', '.ods'][seed % 2]}")
    cli("check returned --task game.xlsx --report marks.xlsx")
    assert [row[4:7] for row in marks()] == expected
    assert len({outcome for outcome, *_ in expected}) == 3


def test_in_a_game_only_the_legal_path_counts(cli):
    cli("game set.xlsx --size 6")
    hand_in(Pupil("set.xlsx").types(0, zip(range(1, 37, 2), sorted(squares_of(6, 6)), strict=False)), "ada.xlsx")
    cli(MARK)
    assert marks()[0][4:] == ("Unfinished", 1, 0, 18)
    assert "17 numbers that no legal path leads to" in rows_of("marks.xlsx", "Faults", 2)[0][4]


@pytest.mark.parametrize("command", ["puzzle", "game"])
def test_the_best_copy_of_a_sheet_counts(cli, command):
    cli(f"{command} set.xlsx --size 6")
    cli("export tour.csv --from set.xlsx")
    rows = [map(int, line.split(",")) for line in Path("tour.csv").read_text().split()]
    entries = sorted((step, (row, col)) for row, line in enumerate(rows) for col, step in enumerate(line))
    pupil = Pupil("set.xlsx", "Ada")
    pupil.sheets += [pupil.book.copy_worksheet(pupil.sheets[0]) for _ in range(2)]
    hand_in(pupil.types(0, entries[:5]).types(1, entries).types(2, entries[:9]), "a.xlsx")
    assert cli(MARK)[0] == 0
    assert [(row[0], row[4]) for row in marks()] == [("Ada", "Solved")]


def test_a_copied_sheet_counts_beside_a_sheet_whose_name_is_lost(cli, to_fill):
    pupil = solved(to_fill[:2], "Ada")
    pupil.book.create_sheet("Rough").defined_names["Board"] = DefinedName("Board", attr_text="#REF!")
    pupil.sheets[2] = pupil.book.copy_worksheet(pupil.sheets[2])
    hand_in(pupil.types(2, to_fill[2]), "a.xlsx")
    cli(MARK)
    assert marks()[0][4::4] == ("Solved",) * 3


def test_our_own_sheet_is_marked_after_calc_has_saved_it_as_csv(cli, to_fill, in_calc, tmp_path):
    book = openpyxl.load_workbook("set.xlsx")
    book.active["D7"] = "Ada"
    for step, (row, col) in to_fill[0][:-1]:
        book.active.cell(10 + row, 3 + col, step)
    book.save("open.xlsx")
    document = in_calc(tmp_path / "open.xlsx").document
    row, col = to_fill[0][-1][1]
    document.Sheets[0].getCellByPosition(2 + col, 9 + row).FormulaLocal = "4/5"
    Path("returned").mkdir()
    for suffix in (".csv", ".ods", ".xlsx"):
        save_from_calc(document, f"returned/a{suffix}")
    assert cli(MARK)[1].count("is a date") == 3
    assert [(row[0], *row[4:7]) for row in marks()] == [("Ada", "Mistakes", len(to_fill[0]) - 1, 1)] * 3


def test_the_task_and_the_key_get_no_row_and_a_renamed_key_is_flagged(cli, to_fill, handed_out):
    key = handed_out.with_stem("set-key")
    hand_in(solved(to_fill), "ada.xlsx")
    for source, name in ((key, "set-key.xlsx"), (key, "zoe.xlsx"), (handed_out, "set.xlsx")):
        shutil.copy(source, Path("returned", name))
    status, _, messages = cli(MARK)
    assert [(row[0], *row[2:5]) for row in marks()] == [("ada", 3, 71, "Solved"), ("zoe", 0, 0, "The key")]
    assert (status, messages.count("Passed over")) == (1, 2)
    assert f"the pupils got, {handed_out}." in cli("check", "returned", "--task", key)[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    "layout",
    [
        "Work/Submitted/{}/Tours/Version 1/set.xlsx",
        "{}_123_assignsubmission_file_/{n}.xlsx",
        "{} - set.xlsx",
        "7A/{}.xlsx",
    ],
)
@pytest.mark.parametrize("is_packed", [False, True])
def test_a_class_comes_in_a_folder_or_an_archive(cli, to_fill, tmp_path, layout, is_packed):
    names = ["Zoe", "Émile Roy", "ada"]
    for number, name in enumerate(names):
        hand_in(solved(to_fill[: number + 1]), layout.format(name, n=number))
    for name in ("photo.jpg", "readme.txt", ".DS_Store", "~$set.xlsx"):
        Path("returned", name).write_text("Hello")
    source = shutil.make_archive("class", "zip", "returned") if is_packed else tmp_path / "returned"
    status, _, messages = cli("check", Path(source).resolve(), "--task", "set.xlsx", "--report", "marks.xlsx")
    assert [row[:3] for row in marks()] == [(names[n], layout.format(names[n], n=n), n + 1) for n in (2, 1, 0)]
    assert (status, messages.count("Passed over"), "photo.jpg" in messages) == (1, 2, True)
    assert tmp_path.name not in str(rows_of("marks.xlsx", "Faults", 2))


def test_two_answers_with_one_name_are_flagged_and_the_csv_has_the_name(cli, to_fill):
    for file, name in (("a.xlsx", "Bob"), ("b.xlsx", "ada"), ("c.xlsx", " Ada")):
        hand_in(solved(to_fill, name), file)
    assert "2 answers have the name ada: b.xlsx and c.xlsx." in cli(MARK)[2]
    assert [row[1:4:2] for row in rows_of("marks.xlsx", "Faults", 2)] == [
        (file, "Check the name") for file in ("b.xlsx", "c.xlsx")
    ]
    cli(MARK.replace("marks.xlsx", "marks.csv"))
    assert [row[-1] for row in report_rows()[::3]] == ["ada", "Ada", "Bob"]


@pytest.mark.parametrize(("limit", "words"), [("MAX_FILES", "limit of 2 files"), ("MAX_UNPACKED", "unpacks to more")])
def test_an_archive_past_a_limit_or_damaged_is_refused(cli, monkeypatch, limit, words):
    monkeypatch.setattr(submissions, limit, 2)
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name in "abc":
            archive.writestr(f"../{name}.txt", "1")
    assert words in cli("check class.zip")[2]
    Path("class.zip").write_bytes(b"PK")
    assert "Unpack it, and name the folder" in cli("check class.zip")[2]


@pytest.mark.parametrize("report", ["marks.xlsx", "marks.csv"])
def test_with_no_answer_found_no_report_is_written(cli, to_fill, report):
    hand_in(solved(to_fill), "ada.xlsx")
    cli(f"check returned --task set.xlsx --report {report}")
    before = Path(report).read_bytes()
    Path("empty").mkdir()
    for files in ("retruned/*.xlsx", "retruned", "empty"):
        status, _, message = cli(f"check {files} --task set.xlsx --report {report}")
        assert (status, "No answer was found" in message, Path(report).read_bytes()) == (2, True, before)


def test_a_csv_report_that_was_sorted_stays_and_an_input_is_never_to_be_deleted(cli):
    for name in ("a.csv", "b.csv"):
        cli(f"export {name} --size 5")
    cli("check a.csv b.csv --report marks.csv")
    heading, *rows = Path("marks.csv").read_bytes().splitlines(keepends=True)
    for kept in (rows[::-1], rows[:1]):
        Path("marks.csv").write_bytes(b"".join([heading, *kept]))
        assert "may hold your work" in cli("check a.csv b.csv --report marks.csv")[2]
    message = cli("check a.csv --report a.csv")[2]
    assert ("never replaced" in message, "delete" in message) == (True, False)


def test_without_a_task_an_untouched_puzzle_has_no_mistakes(cli, to_fill):
    Path("mine.txt").write_text("1 . . . .\n. . . . .\n. . 25 . .\n. . . . .\n. . . . .\n")
    cli("check set.xlsx mine.txt --report marks.xlsx")
    assert [row[4] for row in marks()] == ["Unfinished"] * 4


def test_marking_reports_its_progress_by_files(cli, to_fill):
    for name in "abc":
        hand_in(solved(to_fill), f"{name}.xlsx")
    heard = []
    token = progress_listener.set(lambda *progress: heard.append(progress))
    cli("check returned")
    progress_listener.reset(token)
    assert heard == [(0, 3), (1, 3), (2, 3)]


@pytest.fixture
def worked_on(cli, to_fill):
    """The mark book of Ada and Cy, open in openpyxl. Bob's answer has come since."""
    hand_in(solved(to_fill, "Ada"), "a.xlsx")
    hand_in(solved(to_fill[:1], "Cy"), "c.xlsx")
    cli(MARK)
    hand_in(solved(to_fill[:2], "Bob"), "b.xlsx")
    return openpyxl.load_workbook("marks.xlsx")


@pytest.mark.parametrize("is_saved_by_calc", [False, True])
@pytest.mark.slow
def test_a_late_answer_joins_the_teachers_comments_and_marks(
    cli, to_fill, worked_on, in_calc, tmp_path, is_saved_by_calc
):
    sheet = worked_on["Marks"]
    sheet["I7"], sheet["J7"], sheet["R7"] = "Solved", 20, "Was ill"
    sheet["A7"].comment = Comment("See me", "Teacher")
    worked_on.create_sheet("Notes")["A1"] = "Mine"
    worked_on.save("open.xlsx" if is_saved_by_calc else "marks.xlsx")
    if is_saved_by_calc:
        save_from_calc(in_calc(tmp_path / "open.xlsx").document, "marks.xlsx")
    for new in ("1 new pupil", "0 new pupils"):
        assert f"marks.xlsx keeps your changes, and has {new}." in cli(MARK)[2]
    one, two, three = map(len, to_fill)
    assert [(*row[:4], row[-1]) for row in marks()] == [
        ("Ada", "a.xlsx", 3, one + two + three, None),
        ("Bob", "b.xlsx", 2, one + two, None),
        ("Cy", "c.xlsx", 2, one + 20, "Was ill"),
    ]
    book = openpyxl.load_workbook("marks.xlsx")
    assert (book["Marks"]["A8"].comment.text, book["Notes"]["A1"].value) == ("See me", "Mine")
    assert "E8:P8" in book["Marks"]["C8"].value

    hand_in(solved(to_fill, "Cy"), "c.xlsx")
    assert "c.xlsx has changed, and is marked again. Your own entry stays in I8, J8." in cli(MARK)[2]
    assert marks()[2][2:4] == (3, one + 20 + three)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda sheet: sheet.add_chart(BarChart()), "it holds a chart"),
        (lambda sheet: sheet.insert_cols(5), "have been moved"),
        (lambda sheet: sheet.cell(8, 4, "=AVERAGE(D6:D7)"), "formulas of yours"),
        (lambda sheet: sheet.cell(6, 18, "=D6/71"), "formulas of yours"),
        (lambda sheet: setattr(sheet.auto_filter, "ref", "A5:P7"), "a filter"),
        (lambda sheet: setattr(sheet, "title", "7A"), "has been renamed"),
    ],
)
def test_a_mark_book_that_cannot_be_kept_whole_is_left_alone(cli, worked_on, change, words):
    change(worked_on["Marks"])
    worked_on.save("marks.xlsx")
    before = Path("marks.xlsx").read_bytes()
    assert words in cli(MARK)[2]
    assert Path("marks.xlsx").read_bytes() == before
    assert [row[0] for row in marks("marks-new.xlsx")] == ["Ada", "Bob", "Cy"]


def test_a_number_that_is_there_twice_is_wrong_on_both_squares_of_a_game(cli):
    cli("game set.xlsx --size 6")
    hand_in(Pupil("set.xlsx").types(0, [(1, (2, 2)), (2, (0, 1)), (2, (0, 3))]), "ada.xlsx")
    cli(MARK)
    assert marks()[0][4:] == ("Mistakes", 1, 2, 33)


def test_in_a_game_with_a_given_step_a_path_may_be_built_back_from_it(cli):
    Path("steps.txt").write_text("1 . . . . .\n" + ". . . . . .\n" * 4 + ". . . . . 13\n")
    cli("game set.xlsx --from steps.txt")
    hand_in(Pupil("set.xlsx").types(0, [(12, (3, 4)), (11, (1, 5))]), "a.xlsx")
    hand_in(Pupil("set.xlsx").types(0, [(12, (3, 3))]), "b.xlsx")
    cli(MARK)
    assert [row[5:7] for row in marks()] == [(2, 0), (0, 1)]


def test_sheets_with_different_names_on_them_are_different_pupils(cli):
    cli("game set.xlsx --size 6")
    pupil = Pupil("set.xlsx", "Ada")
    pupil.book.copy_worksheet(pupil.sheets[0])["D7"] = "Bob"
    hand_in(pupil, "both.xlsx")
    cli(MARK)
    assert [row[0] for row in marks()] == ["Ada", "Bob"]


def test_the_task_in_a_pupils_folder_is_not_attempted_and_no_report_shows_a_home_folder(cli, to_fill, tmp_path):
    hand_in(solved(to_fill), "Ada/set.xlsx")
    Path("returned/Bob").mkdir()
    shutil.copy("set.xlsx", "returned/Bob")
    cli("check", tmp_path / "returned", "--task", "set.xlsx", "--report", "marks.csv")
    assert [(row[0].partition(",")[0], row[1], row[4]) for row in report_rows()[::3]] == [
        (str(Path("Ada/set.xlsx")), "open tour", "Ada"),
        (str(Path("Bob/set.xlsx")), "unfinished", "Bob"),
    ]
    assert "never replaced" in cli("check returned --task set.xlsx --report set.xlsx")[2]


def test_another_task_does_not_join_a_mark_book(cli, worked_on):
    worked_on.save("marks.xlsx")
    assert "the mark book of another task" in cli(f"{MARK} --closed")[2]


@pytest.mark.parametrize("stored", ["format-4", "format-5"])
def test_a_stored_mark_book_and_its_puzzles_still_take_a_late_answer(cli, stored):
    shutil.copy(DATA / stored / "puzzles.xlsx", "set.xlsx")
    openpyxl.load_workbook(DATA / stored / "marks.xlsx").save("marks.xlsx")
    hand_in(Pupil("set.xlsx", "Bob"), "b.xlsx")
    shutil.copy(DATA / stored / "puzzles-key.xlsx", "returned/cy.xlsx")
    assert "has 2 new pupils" in cli(MARK)[2]
    assert [(row[0], row[4]) for row in marks()] == [
        ("ada", "Not attempted"),
        ("Bob", "Not attempted"),
        ("cy", "The key"),
    ]

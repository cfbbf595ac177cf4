import json
import shlex
import zipfile
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pypdfium2
import pytest

from tests.oracle import assert_is_tour, path_in
from tests.workbooks import beside, named
from tests.writing.soundness import LIMITS, assert_readable_in_dark_mode, assert_sound
from tests.writing.test_live_sheet import pixels_shown
from xl_knight import Board, export_tour, find_tour
from xl_knight.live.hosts.calc.bridge import properties
from xl_knight.workbook_format import Geometry

VARIANTS = {
    "one square": "export it.xlsx --size 1",
    "closed with holes": "export it.xlsx --size 5x12 --closed --without d3,e3",
    "by rule": "export it.xlsx --rule farthest",
    "close-up with a line": "export it.xlsx --size 6x43",
    "close-up with colours": "export it.xlsx --size 12x90 --without a1,b1",
    "study": "study it.xlsx --sizes 5,21 --rules warnsdorff,roth --trials 2",
    "macro": "workbook it.xlsm --size 3x4",
    "formulas": "workbook it.xlsx --size 3x4 --without a1",
    "puzzles": "puzzle it.xlsx --size 3x4 --count 2",
    "add-in": "addin it.xlam",
}


def numbers(path):
    return [[cell.value for cell in row] for row in named(openpyxl.load_workbook(path), "Board")]


def assert_formulas_are_guarded(path):
    """Each is locked, or its validation refuses what is typed."""
    for sheet in openpyxl.load_workbook(path):
        refusing = [rule for rule in sheet.data_validations.dataValidation if rule.formula1 == "FALSE"]
        for cell in (cell for cell in sheet._cells.values() if cell.data_type == "f"):
            is_locked = sheet.protection.sheet and cell.protection.locked
            assert is_locked or any(cell.coordinate in rule.sqref for rule in refusing), cell
        assert not (sheet.protection.sheet and (sheet.protection.selectLockedCells or sheet.protection.formatCells))


@pytest.mark.slow
@pytest.mark.parametrize("command", VARIANTS.values(), ids=list(VARIANTS))
def test_every_variant_is_valid(cli, validate, command):
    assert cli(command)[0] == 0
    assert_sound(command.split()[1])
    if "addin" not in command:  # which has no formula, and which openpyxl does not open
        assert_formulas_are_guarded(command.split()[1])
        assert_readable_in_dark_mode(command.split()[1])
    validate(command.split()[1])


EXTREMES = [
    *(f"export it.xlsx --size {size}" for size in ("1", "174", "3x16381", "20000x3", "401")),
    *(f"workbook it.xlsx --size {size}" for size in ("1", "20")),
    *(f"workbook it.xlsm --size {size}" for size in ("1", "58", "3x400", "400")),
    *(f"game it.xlsx --size {size}" for size in ("3x4", "12")),
    "puzzle it.xlsx --size 12 --level easy --seed 1",
    "study it.xlsx --sizes 5,40 --rules roth",
]


@pytest.mark.slow
@pytest.mark.parametrize("command", EXTREMES)
def test_the_smallest_and_largest_workbooks_keep_to_excels_limits(cli, command):
    """The validator is slow on these, and knows none of the limits."""
    assert cli(command)[0] == 0
    assert_sound(command.split()[1])


@pytest.mark.parametrize("room", [30, 66, 400])
def test_no_size_of_a_live_board_needs_a_row_or_a_column_past_excels_limits(room):
    for size in ((1, 1), (3, 3), (1, room), (room, 1), (room, room)):
        geometry = Geometry(size, (room, room))
        assert 0.75 * max(geometry.square, geometry.filler_height) <= LIMITS["row", "ht"][1]
        assert max(geometry.square, geometry.filler_width) / 7 <= LIMITS["col", "width"][1]


@pytest.mark.parametrize("size", [(8, 8), (5, 12), (41, 33)], ids=str)
def test_board_holds_every_step_as_a_plain_number(cli, size):
    assert cli(f"export it.xlsx --size {size[0]}x{size[1]} --start a1")[0] == 0
    path = path_in(numbers("it.xlsx"))
    assert_is_tour(path, *size)
    assert path[0] == (size[0] - 1, 0)


def test_results_moves_and_chart_data_are_stored_for_programs_that_do_not_calculate(cli):
    cli("export it.xlsx --size 5x6 --start a1 --end b3")
    book = openpyxl.load_workbook("it.xlsx", data_only=True)
    sheet, (headings, *moves) = book["Tour"], book["Moves"].values
    assert headings == ("Step", "Square", "From") == tuple(book["Moves"].tables["Moves"].column_names)
    squares = named(book, "Board")
    assert (
        [squares[5 - int(name[1])]["abcdef".index(name[0])].value for _, name, _ in moves]
        == [step for step, *_ in moves]
        == list(range(1, 31))
    )
    assert [move[2] for move in moves] == [None] + [move[1] for move in moves[:-1]]
    assert [named(book, "Step").value, beside(sheet, "Knight on").value, beside(sheet, "Step").value] == [30, "b3", 30]
    [_, line, *_, knight] = sheet._charts[0].series
    assert len(line.xVal.numRef.numCache.pt) == 30
    assert not any(series.dLbls for series in sheet._charts[0].series)
    assert [float(axis.numRef.numCache.pt[0].v) for axis in (knight.xVal, knight.yVal)] == [1.5, 2.5]
    assert sheet.sheet_properties.pageSetUpPr.fitToPage


@pytest.mark.parametrize(
    ("size", "sheets"),
    [
        ("13", "Tour Moves About Replay"),
        ("14", "Close-up Tour Moves About Replay"),
        ("33", "Close-up Tour Path Moves About Replay"),
    ],
)
def test_the_sheets_suit_the_board_and_its_numbers_can_be_read(cli, size, sheets):
    cli(f"export it.xlsx --size {size}")
    book = openpyxl.load_workbook("it.xlsx")
    assert (book.sheetnames, named(book, "Step").parent) == (sheets.split(), book.active)
    assert named(book, "Board")[1][1].font.size >= 8


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--closed --size 6x9 --without c3,c4",
        "--end h8",
        "--start a1 --rule ordered --order 57631842",
        "--from clues.txt",
        "--symmetry quarter --size 6",
        "--scramble --closed",
    ],
)
def test_the_recorded_command_makes_the_same_tour(cli, tmp_path, options):
    (tmp_path / "clues.txt").write_text("1 . . . . .\n" + ". . . . . .\n" * 4 + ". . . . . 13\n")
    name = "=it's & co.xlsx"
    assert cli("export", name, *options.split())[0] == 0
    [command] = (cell for label, cell in openpyxl.load_workbook(name)["About"].rows if label.value == "Command")
    assert command.data_type == "s"
    assert cli(*shlex.split(command.value)[1:])[0] == 0
    assert numbers("again.xlsx") == numbers(name)


def test_step_takes_a_step_or_a_square_in_calc(in_calc, tmp_path):
    tour = find_tour(Board(5, 8, ["d3", "e3"]), closed=True, seed=2)
    export_tour(tour, tmp_path / "it.xlsx")
    book, sheet = in_calc(tmp_path / "it.xlsx"), openpyxl.load_workbook(tmp_path / "it.xlsx").active
    steps = {23: 23, 1: 1, 7.9: 7, 500: 38, -3: 1, "": 38, "h5": tour.numbers[0, 7], " A1 ": tour.numbers[4, 0]}
    for typed, step in (steps | dict.fromkeys(("d3", "i1", "a6", "a?", "*", "=1/0"), None)).items():
        book.enter(Step=typed)
        row, col = tour[(step or 38) - 1]
        shown = [book.value(f"Tour!{beside(sheet, label).coordinate}") for label in ("Knight on", "Step")]
        assert shown == [f"{'abcdefgh'[col]}{5 - row}", step or 38], typed
        assert ("is not on the path: it is a hole, or off" in book.value(f"Tour!B{sheet.max_row - 1}")) == (not step)
    assert book.grid() == [[number or "#" for number in row] for row in tour.numbers.tolist()]


def test_a_bar_that_cannot_reach_every_step_spans_the_tour_and_leaves_a_typed_step(in_calc, tmp_path, monkeypatch):
    for module in ("replay", "replay_table"):
        monkeypatch.setattr(f"xl_knight.writing.xlsx.{module}.MAX_BAR", 11)
    export_tour(find_tour(Board(3, 7), seed=1), tmp_path / "it.xlsx")
    book, sheet = in_calc(tmp_path / "it.xlsx"), openpyxl.load_workbook(tmp_path / "it.xlsx").active
    [bar], shown = book.controller.ActiveSheet.DrawPage.Forms.getByIndex(0), f"Tour!{beside(sheet, 'Step').coordinate}"
    assert (bar.ScrollValueMax, book.value(shown)) == (11, 21)
    for value, step in ((1, 1), (6, 11), (11, 21)):
        bar.ScrollValue = value
        assert book.value(shown) == step
    book.enter(Step=16)
    assert (book.value(shown), book.value(f"Tour!B{sheet.max_row - 1}")) == (16, "Empty the box to use the bar.")


def near(pixels, colour):
    return np.abs(pixels - list(bytes.fromhex(colour))).max(axis=2) < 30


def rendered(book, path):
    book.document.storeToURL(path.as_uri(), properties(FilterName="calc_pdf_Export"))
    first, second, *_ = pypdfium2.PdfDocument(path)
    assert second.get_textpage().get_text_range().startswith("Step"), "the board takes more than one page"
    return np.asarray(first.render(scale=3).to_pil().convert("RGB")).astype(int)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "cols"), [(8, 8), (5, 9)])
def test_the_drawn_line_runs_between_the_right_squares(in_calc, tmp_path, rows, cols):
    tour = find_tour(Board(rows, cols), "c3", seed=3)
    export_tour(tour, tmp_path / "it.xlsx")
    book = in_calc(tmp_path / "it.xlsx")
    book.enter(Step=9)
    pixels = rendered(book, tmp_path / "it.pdf")
    is_pale_dark = np.abs(pixels - list(bytes.fromhex("EBD9B4"))).max(axis=2) < 2
    numbers_end = (pixels == list(bytes.fromhex("CFA36E"))).all(axis=2).nonzero()[1].max()
    assert not near(pixels, "1B4A7A")[: is_pale_dark.nonzero()[0].max(), :numbers_end].any(), "a line is over numbers"
    is_pale_dark[:, : numbers_end + 9] = False
    ys, xs = is_pale_dark.nonzero()  # the dark squares reach all four edges
    top, bottom, left, right = (int(np.percentile(axis, share)) for axis in (ys, xs) for share in (0.2, 99.8))
    line = near(pixels, "1B4A7A")[top:bottom, left:right]
    ys, xs = line.nonzero()
    points = np.stack([(ys + 0.5) * rows / line.shape[0] - 0.5, (xs + 0.5) * cols / line.shape[1] - 0.5], axis=1)
    path = np.array(list(tour)[:9], float)
    wanted = np.array([a + share * (b - a) for a, b in pairwise(path) for share in np.linspace(0, 1, 40)])
    gaps = np.linalg.norm(points[:, None] - wanted[None], axis=2)
    assert gaps.min(axis=0)[4:-4].max() < 0.08, "a move is missing or misplaced"
    assert gaps.min(axis=1).max() < 0.15, "there is line where no move is"


def test_the_study_workbook_agrees_with_its_own_runs(cli):
    assert cli("study it.xlsx --sizes 5,8 --trials 3 --seed 7")[0] == 0
    book = openpyxl.load_workbook("it.xlsx")
    headings, *runs = book["Runs"].values
    assert headings == tuple(book["Runs"].tables["Runs"].column_names)
    assert len(runs) == (13 + 64) * (2 * 3 + 5)
    assert {run[2] for run in runs if run[:2] == (8, "ordered") and not run[6]} == {"b7", "a5"}
    [rates] = (row for row in book["Summary"].values if row[1] == 8)
    random_runs = [run[6] for run in runs if run[:2] == (8, "warnsdorff")]
    assert rates[2:4] == (pytest.approx(sum(random_runs) / 192), 192)
    assert rates[5:8] == (62 / 64, 64, None)
    assert json.dumps(list(book["5x5"].values), ensure_ascii=False).count('"×"') == 12 * 7
    assert cli(*book["Summary"]["B4"].value.split()[1:])[0] == 0
    assert list(openpyxl.load_workbook("again.xlsx")["Runs"].values)[1:] == runs


@pytest.mark.slow
def test_a_studys_grids_fit_the_width_of_a_small_screen(cli):
    assert cli("study it.xlsx --sizes 5,8,15,5x12,30 --trials 1")[0] == 0
    for sheet in openpyxl.load_workbook("it.xlsx").worksheets[2:]:
        assert 1260 / 3 < pixels_shown(sheet, 1, sheet.max_column)[0] <= 1260


def test_excel_gets_no_chart_title_and_no_green_triangle(cli):
    cli("workbook it.xlsm")
    with zipfile.ZipFile("it.xlsm") as archive:
        chart, sheet = (
            ElementTree.fromstring(archive.read(f"xl/{name}1.xml")) for name in ("charts/chart", "worksheets/sheet")
        )
    assert chart.find("{*}chart/{*}autoTitleDeleted").get("val") == "1"
    [ignored] = sheet.findall("{*}ignoredErrors/*[@numberStoredAsText='1']")
    assert named(openpyxl.load_workbook("it.xlsm"), "Order").coordinate in ignored.get("sqref").split()


@pytest.mark.slow
def test_a_study_takes_its_rules_and_prints_a_page_a_sheet(cli, in_calc, tmp_path):
    assert cli("study it.xlsx --sizes 5-8 --rules random,Pohl")[0] == 0
    assert {run[1] for run in list(openpyxl.load_workbook("it.xlsx")["Runs"].values)[1:]} == {"random", "pohl"}
    in_calc(tmp_path / "it.xlsx").document.storeToURL(
        (tmp_path / "it.pdf").as_uri(), properties(FilterName="calc_pdf_Export")
    )
    assert len(pypdfium2.PdfDocument(tmp_path / "it.pdf")) == 2 + 4


@pytest.mark.parametrize(("rows", "cols"), [(5, 8), (51, 60)], ids=["ordinary cells", "streamed"])
def test_the_frame_colours_ends_and_holes_are_where_chess_puts_them(cli, rows, cols):
    assert cli(f"export it.xlsx --size {rows}x{cols} --start a1 --end b1 --without h1,h2")[0] == 0
    squares = named(openpyxl.load_workbook("it.xlsx"), "Board")
    for side, column in ((-1, [row[0] for row in squares]), (1, [row[-1] for row in squares])):
        assert [cell.offset(0, side).value for cell in column] == list(range(rows, 0, -1))
    for side, row in ((-1, squares[0]), (1, squares[-1])):
        assert [cell.offset(side, 0).value for cell in row[:8]] == list("abcdefgh")
    start, end, dark, light, *_, hole = squares[-1][:8]
    assert [cell.value for cell in (start, end, hole)] == [1, rows * cols - 2, "#"]
    assert [cell.fill.fgColor.rgb[2:] for cell in (start, end, dark, light, squares[-2][0])] == [
        *("87CEEB", "FF9900", "CFA36E", "F2E5C8", "F2E5C8")
    ]
    assert hole.fill.patternType == "lightUp"


def test_the_panel_and_about_name_the_start_and_the_end(cli):
    cli("export it.xlsx --size 5x6 --start a1 --end b3 --rule farthest --seed 9")
    book = openpyxl.load_workbook("it.xlsx")
    panel = {row[-2]: row[-1] for row in book["Tour"].values}
    about = dict(book["About"].values)
    assert (panel["Start"], panel["End"]) == ("a1", "b3")
    assert "Closing move" in panel
    assert [about[fact] for fact in ("Size", "Holes", "Start", "End", "Closed", "Seed", "Rule")] == [
        *("5x6", 0, "a1", "b3", "Yes", 9, "farthest")
    ]
    assert book["Tour"]["K1"].value == "5 × 6 board  ·  a1 → b3  ·  closed  ·  30 squares  ·  seed 9"
    assert [row[1] for row in book["Moves"].values][1::29] == ["a1", "b3"]


def test_replay_hides_the_numbers_from_the_step_on(in_calc, tmp_path):
    export_tour(find_tour(Board(6, 6), seed=1), tmp_path / "it.xlsx")
    book = in_calc(tmp_path / "it.xlsx")
    book.enter(Step=20)
    book.document.storeToURL((tmp_path / "it.pdf").as_uri(), properties(FilterName="calc_pdf_Export"))
    text = pypdfium2.PdfDocument(tmp_path / "it.pdf")[0].get_textpage().get_text_range()
    words = [int(word) for word in text.partition("seed 1")[2].split() if word.isdigit()]
    assert sorted(word for word in words if word > 6) == [*range(7, 20), 20, 20, 36]  # the box, and "20 of 36"


def test_json_holds_the_facts_of_the_tour(cli, tmp_path):
    cli("export it.json --size 5x8 --start a1 --end b1 --without h1,h2 --seed 3")
    facts = json.loads((tmp_path / "it.json").read_text())
    grid = facts.pop("numbers")
    assert (grid[4][0], grid[4][1], grid[4][7], facts.pop("seal")[:9]) == (1, 38, 0, "xl-knight")
    assert facts == {
        **{"format": "xl-knight tour", "version": 1, "rows": 5, "cols": 8, "start": "a1", "end": "b1"},
        **{"closed": False, "seed": 3, "options": "--size 5x8 --start a1 --end b1 --without h2,h1 --seed 3"},
    }


@pytest.mark.parametrize(("size", "pages"), [("8", [1, 0, 1]), ("5x70", [1, 2, 8])])
def test_the_screen_prints_first_on_one_page_and_moves_repeats_its_headings(cli, in_calc, tmp_path, size, pages):
    cli(f"export it.xlsx --size {size}")
    in_calc(tmp_path / "it.xlsx").document.storeToURL(
        (tmp_path / "it.pdf").as_uri(), properties(FilterName="calc_pdf_Export")
    )
    *texts, _ = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "it.pdf"))
    kinds = [0 if "Go to a step" in text else 2 if text.startswith("Step Square From") else 1 for text in texts]
    assert (kinds == sorted(kinds), [kinds.count(kind) for kind in range(3)]) == (True, pages)
    assert all(texts)


@pytest.mark.parametrize(("size", "has_it"), [(32, False), (33, True)])
def test_the_sheet_path_is_for_a_tour_too_long_for_the_replays_line(cli, size, has_it):
    cli(f"export it.xlsx --size {size}")
    assert ("Path" in openpyxl.load_workbook("it.xlsx").sheetnames) == has_it


def test_the_stamp_is_linked_as_a_document_property_which_a_save_keeps(cli):
    cli("export it.xlsx")
    with zipfile.ZipFile("it.xlsx") as archive:
        assert all(b"docProps/custom.xml" in archive.read(part) for part in ("_rels/.rels", "[Content_Types].xml"))

"""`start_knights_tour` on workbooks that people made themselves."""

import pytest
import xlwings as xw
from openpyxl.workbook.defined_name import DefinedName

from tests.hosts.driver import not_under_wine
from tests.oracle import assert_is_tour, path_in
from tests.workbooks import own_workbook
from xl_knight import start_knights_tour
from xl_knight.live import buttons


@pytest.fixture
def own(in_host, tmp_path, monkeypatch):
    """Opens a user's workbook as the caller. Keywords in capitals become named cells."""

    def load(board="A1:H8", edit=None, **options):
        settings = {"Delay": 0, "Seed": 4} | {key: options.pop(key) for key in list(options) if key[0].isupper()}

        def prepare(book, sheet):
            for row, (name, entry) in enumerate(settings.items(), 2):
                book["Notes"].cell(row, 1, entry)
                book.defined_names[name] = DefinedName(name, attr_text=f"Notes!$A${row}")
            if edit:
                edit(book, sheet)

        book = in_host(own_workbook(tmp_path / "own.xlsx", board, edit=prepare, **options))
        monkeypatch.setattr(xw.Book, "_mock_caller", book.book, raising=False)
        return book

    return load


@pytest.mark.parametrize(
    ("area", "options"),
    [("A1:H8", {}), ("BA100:BH107", {"title": "It's a; b,c!", "name": "bOARD"}), ("C3:J10", {"is_local": True})],
)
def test_the_board_may_be_anywhere(own, area, options):
    book = own(area, **options)
    assert start_knights_tour() == book.value("Status") == "Tour complete"
    assert_is_tour(path_in(book.grid(f"{options.get('title', 'Sheet')}!{area}")), 8, 8)


def test_gaps_between_areas_are_holes_and_keep_their_contents(own):
    book = own("A1:H3,A4:C4,F4:H4,A5:H8", lambda book, sheet: sheet.cell(4, 4, "mine"), Closed=True, DeadEnds="stop")
    assert start_knights_tour().startswith("Closed tour complete; positions checked: ")
    cells = book.grid("Sheet!A1:H8")
    assert cells[3][3] == "mine"
    assert_is_tour(path_in(cells), 8, 8, holes=[(3, 3), (3, 4)], closed=True)


def test_a_dead_end_is_reported_and_a_second_run_clears_it(own):
    book = own(StartSquare=" A5", Rule="ORDERED")
    assert start_knights_tour() == "Dead end after 60 of 64 squares"
    assert book.filled() == 60
    book.enter(StartSquare="r8c1")
    assert start_knights_tour() == "Tour complete"
    assert path_in(book.grid())[0] == (7, 0)


@pytest.mark.slow
@not_under_wine
def test_the_largest_board_is_toured(own):
    book = own("A1:OJ400", Rule="roth", StartSquare="a1")
    assert start_knights_tour() == "Tour complete"
    assert_is_tour(path_in(book.grid()), 400, 400)


def put(cell, entry):
    return lambda book, sheet: sheet.__setitem__(cell, entry)


def redefine(text):
    return lambda book, sheet: setattr(book.defined_names["Board"], "attr_text", text)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"name": "Other"}, "no name Board"),
        ({"edit": redefine("#REF!")}, "#REF!"),
        ({"edit": redefine("42")}, "not refer to cells of one sheet"),
        ({"board": "A1:H401"}, "limit is 400x400"),
        ({"edit": lambda book, sheet: sheet.merge_cells("C3:D4")}, "merged cells"),
        ({"edit": lambda book, sheet: sheet.merge_cells("A1:B2"), "board": "B2:I9"}, "merged cells"),
        ({"edit": lambda book, sheet: sheet.protection.enable()}, "protected"),
        ({"edit": put("C2", "=0+1")}, "Square c7 (cell C2) holds a formula"),
        ({"edit": put("C2", '=""')}, "Square c7 (cell C2) holds a formula"),
        ({"edit": put("B7", "Rent")}, "Square b2 (cell B7) holds 'Rent'"),
        ({"edit": put("B7", 12)}, "Square b2 (cell B7) holds 12"),
        ({"edit": lambda book, sheet: sheet.append([1, 2, 3])}, "Square b8 (cell B1) holds 2"),
        ({"edit": lambda book, sheet: [sheet.cell(1, 1, 1), sheet.cell(2, 3, 2)]}, "Square a8 (cell A1) holds 1"),
        ({"board": "A1:E5", "StartSquare": "b1"}, "only 12 of the 25 squares are light"),
    ],
)
def test_a_refusal_comes_before_any_cell_of_the_board_changes(own, options, words):
    book = own(**options)
    before = book.formulas("Sheet!A1:J10"), book.font(0, 0, "Sheet!A1:J10")
    assert words in start_knights_tour()
    assert words in book.value("Status")
    assert (book.formulas("Sheet!A1:J10"), book.font(0, 0, "Sheet!A1:J10")) == before


def test_with_no_status_cell_a_refusal_exits_with_its_message_and_the_status_bar_is_restored(own, monkeypatch):
    monkeypatch.setattr(buttons, "_SECONDS_TO_READ", 0)
    book = own(status=False)
    assert start_knights_tour() == "Tour complete"
    assert str(book.book.app.status_bar).lower() == "false"
    book.type("Sheet!A1", "mine")
    with pytest.raises(SystemExit, match=r"Square a8 \(cell A1\) holds 'mine'"):
        start_knights_tour()
    assert str(book.book.app.status_bar).lower() == "false"


@pytest.mark.parametrize(("number", "macros"), [(2, []), (3, ["Functions"]), (4, ["Knight"])])
def test_a_run_from_python_ends_by_recalculating_through_the_module_of_the_format(sheet, number, macros):
    called = []
    sheet.memory.app.run = lambda macro, _: called.append(macro.rpartition("!")[2])
    sheet.type("xl-knight!B1", str(number))
    sheet.perform("clear")
    assert called == [f"{module}.RecalculateDeferred" for module in macros]

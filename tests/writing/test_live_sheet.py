"""The sheets that the knight moves on, as they are built."""

import openpyxl
import pytest

from tests.workbooks import beside, named
from xl_knight import Board
from xl_knight.writing.macro_workbook import write_new_board
from xl_knight.writing.xlsx.draft import Draft


def pixels_shown(sheet, last_row, last_col):
    """Return the width and the height on Excel's screen of the cells up to this one."""
    spans = [span for span in sheet.column_dimensions.values() if not span.hidden and span.min <= last_col]
    width = sum(7 * span.width * (min(span.max, last_col) - span.min + 1) for span in spans)
    rows = [sheet.row_dimensions[row] for row in range(1, last_row + 1)]
    height = sum((row.height or 12.75) / 0.75 for row in rows if not row.hidden)
    return [pixels * (sheet.sheet_view.zoomScale or 100) / 100 for pixels in (width, height)]


def test_the_sheet_of_play_has_no_setting_but_the_delay(tmp_path, validate):
    write_new_board(tmp_path / "it.xlsx", Board(5, 6, ["c1"]), "windows", 40)
    validate(tmp_path / "it.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "it.xlsx").active
    cells = {label: sheet[next(name.destinations)[1]] for label, name in sheet.defined_names.items()}
    assert set(cells) == {"Board", "Status", "PathLine", "Delay", "BoardFrame", "PathFrame"}
    assert (cells["Delay"].value, cells["Board"][4][2].value) == (40, "#")


@pytest.mark.slow
@pytest.mark.parametrize("size", ["8", "30", "3x100", "100"])
def test_the_boards_and_the_everyday_settings_fit_excels_window_on_a_small_laptop(cli, size):
    cli(f"workbook it.xlsm --size {size} --for windows")
    book = openpyxl.load_workbook("it.xlsm")
    sheet, corner = book["Tour"], named(book, "PathFrame")[-1][-1]
    width, height = pixels_shown(sheet, corner.row, named(book, "NumberSize").column)
    assert 1100 < width <= 1260
    assert height <= 470
    assert sheet.sheet_view.zoomScale >= 20  # Calc goes no lower
    assert not any(check.prompt for check in sheet.data_validations.dataValidation)  # a tooltip would cover squares


@pytest.fixture
def few_moves(monkeypatch):
    """The sheet Moves takes openpyxl seconds to load."""
    add_table = Draft.add_table
    monkeypatch.setattr(Draft, "add_table", lambda *arguments: add_table(*arguments[:-1], rows=()))


@pytest.mark.slow
@pytest.mark.parametrize("size", ["1", "5", "8", "13", "14", "5x16", "12x3", "5x400", "400x5", "120", "400"])
def test_an_exports_replay_fits_excels_window_on_a_small_laptop(cli, few_moves, monkeypatch, size):
    monkeypatch.setattr("xl_knight.writing.xlsx.board._rows_as_xml", lambda *_: iter(()))
    cli(f"export it.xlsx --size {size} --seed 1")
    book = openpyxl.load_workbook("it.xlsx")
    width, height = pixels_shown(book.active, named(book, "Step").row, beside(book.active, "Knight on").column)
    assert width <= 1160  # Calc's columns are wider
    assert height <= 470
    assert width > 1000 or height > 420 or size == "1"


@pytest.mark.slow
@pytest.mark.parametrize(("size", "pictures"), [("32", []), ("33", [1]), ("11x100", [1]), ("5x400", []), ("101", [])])
def test_an_export_that_is_too_big_for_a_chart_has_a_picture_of_its_path(cli, few_moves, size, pictures):
    cli(f"export it.xlsx --size {size}")
    book = openpyxl.load_workbook("it.xlsx")
    assert [len(sheet._images) for sheet in book if sheet.title == "Path"] == pictures


@pytest.mark.slow
@pytest.mark.parametrize(("size", "formulas"), [("51", 1), ("101", 0)])
def test_a_large_board_has_few_rules_that_calc_must_work_out_for_each_square(cli, size, formulas):
    cli(f"workbook it.xlsm --size {size}")
    [rules] = (
        one.rules for one in openpyxl.load_workbook("it.xlsm")["Tour"].conditional_formatting if "C4" in one.sqref
    )
    assert [rule.type for rule in rules].count("expression") == formulas
    assert ['"#"'] in [rule.formula for rule in rules]


def test_the_largest_game_is_zoomed_to_fit_a_laptop(cli):
    cli("game it.xlsx --size 12")
    sheet = openpyxl.load_workbook("it.xlsx").active
    assert pixels_shown(sheet, 22, 1)[1] <= 620  # down to the frame under the Board

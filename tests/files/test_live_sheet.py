"""The sheets that the knight moves on, as they are built."""

import openpyxl

from tests.workbooks import named
from xl_knight import Board
from xl_knight.files.macro_workbook import write_new_board


def test_the_sheet_of_play_has_no_setting_but_the_delay(tmp_path, validate):
    write_new_board(tmp_path / "it.xlsx", Board(5, 6, ["a1"]), 40)
    validate(tmp_path / "it.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "it.xlsx").active
    cells = {label: sheet[next(name.destinations)[1]] for label, name in sheet.defined_names.items()}
    assert set(cells) == {"Board", "Status", "PathLine", "Delay"}
    assert (cells["Delay"].value, cells["Board"][4][0].value, len(sheet.data_validations.dataValidation)) == (
        40,
        "#",
        1,
    )


def test_the_panel_and_the_board_fit_excels_window_on_a_small_laptop(cli):
    """At 1366x768, Excel has about 1,300 by 460 pixels for cells."""
    cli("workbook it.xlsm")
    book = openpyxl.load_workbook("it.xlsm")
    sheet, corner = book["Tour"], named(book, "Board")[-1][-1]
    spans = [span for span in sheet.column_dimensions.values() if not span.hidden and span.min <= corner.column]
    width = sum(7 * span.width * (min(span.max, corner.column) - span.min + 1) for span in spans)
    height = sum(sheet.row_dimensions[row].height / 0.75 for row in range(1, corner.row + 1))
    assert width <= 1300
    assert height <= 460
    assert sheet.sheet_view.zoomScale == 100
    rows = {name: named(book, name).row for name in ("Size", "StartSquare", "NumberSize", "Order", "Example")}
    assert [name for name, row in rows.items() if row > corner.row] == ["Order", "Example"]
    assert "Example 1 never finishes" in sheet.cell(rows["Example"], 5).value

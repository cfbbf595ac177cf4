"""The sheets that the knight moves on: the board with its panel and path, and the big board of the examples.

The board is to the right of all else, so that it can grow without taking over a cell.
"""

from collections.abc import Sequence
from typing import Literal

from openpyxl.styles import Protection
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, cell_at, column_letters
from xl_knight.files.xlsx import charts
from xl_knight.files.xlsx.board import Layout, draw_board
from xl_knight.files.xlsx.controls import button
from xl_knight.files.xlsx.draft import (
    Draft,
    Formula,
    aligned,
    fill,
    fit_to_page,
    font,
    select,
    set_heights,
    set_widths,
    square_anchor,
)
from xl_knight.files.xlsx.live_board import draw_live_board, shade
from xl_knight.files.xlsx.panel import BUTTONS, HEADING_ROW, SETTINGS_COL, WIDTHS, PanelDrawer
from xl_knight.tours.board import Board
from xl_knight.tours.position import Position
from xl_knight.workbook_format import EXAMPLES

MAX_PATH_SQUARES = 2500
_SQUARE, _TOP, _STATUS_ROW = 46, HEADING_ROW + 1, 2
_PLAY_WIDTHS = (10, 100, 130, 8, 8)
_WELCOME = {
    "sheet": "Press Start to watch the knight, or Play to move it yourself. To choose where it starts, click a square "
    "first.\nThe buttons need macros enabled, and the Python that built this file. If you were sent it, ask for an "
    "exported .xlsx, which needs neither.",
    "ribbon": "The buttons are on the ribbon, under Knight's tour. Press Start to watch the knight, or Play to move it "
    "yourself.",
}


def add_board_sheet(draft: Draft, board: Board, buttons: Literal["sheet", "ribbon"]) -> None:
    """The add-in's sheet is copied into other workbooks, so its names belong to the sheet."""
    sheet = draft.sheet("Tour" if buttons == "sheet" else "Knight")
    panel = PanelDrawer(draft, sheet)
    chart = Area(_TOP + 4, SETTINGS_COL, _TOP + 7, SETTINGS_COL + 3)
    panel.add_buttons(is_on_the_ribbon=buttons == "ribbon")
    panel.add_settings(str(board), has_examples=buttons == "sheet")
    names = _add_the_rest(draft, sheet, board, panel, WIDTHS, chart, _WELCOME[buttons])
    for name, area in names.items():
        draft.name(name, sheet, area, is_local=buttons == "ribbon")


def add_play_sheet(draft: Draft, board: Board, delay: int) -> None:
    """`play` has chosen its tour already, so only the delay can be changed."""
    sheet = draft.sheet("Knight")
    panel = PanelDrawer(draft, sheet)
    panel.add_delay_alone(_TOP, delay)
    names = _add_the_rest(draft, sheet, board, panel, _PLAY_WIDTHS, Area(_TOP + 3, 2, _TOP + 7, 3), "Ready.")
    for name, area in names.items():
        draft.name(name, sheet, area, is_local=True)


def _add_the_rest(
    draft: Draft, sheet: Worksheet, board: Board, panel: PanelDrawer, widths: Sequence[int], chart: Area, welcome: str
) -> dict[str, Area]:
    """Add the title, Status, the board and its path, and return the cells of every name."""
    for col, pixels in enumerate(widths, 1):
        set_widths(sheet, col, pixels)
    hidden = len(widths) + 1  # two columns for the path, then one for the ranks
    layout = Layout(board, _TOP, hidden + 3, _SQUARE, style.TYPED.size)
    canvas = draw_live_board(draft, sheet, layout)
    shade(sheet, canvas, panel.cells)
    set_heights(sheet, 1, 4, 54, 4)
    sheet.sheet_view.zoomScale = 100 if max(board.rows, board.cols) <= 8 else max(70, layout.zoom(0, above=190))
    title = Area(_STATUS_ROW, 2, _STATUS_ROW, 3)
    draft.put(sheet, title, "Knight’s tour", font=font(20, bold=True), alignment=aligned("left"))
    _add_status(draft, sheet, Area(_STATUS_ROW, 5, _STATUS_ROW, layout.left + 7), welcome)

    panel.add_heading(Area(chart.top - 1, chart.left, chart.top - 1, chart.right), "The path so far")
    # Its cells are under the board's, where inserting a row among the squares does not part them.
    length = min(MAX_PATH_SQUARES, canvas.rows * canvas.cols)
    line = Area(canvas.bottom + 1, hidden, canvas.bottom + length, hidden + 1)
    _add_path(draft, sheet, line, chart, len(board))
    select(sheet, cell_at(1, 1))
    fit_to_page(sheet, is_one_page=False)
    return {"Board": layout.squares, "Status": cell_at(_STATUS_ROW, 5), "PathLine": line, **panel.cells}


def add_example_sheet(draft: Draft) -> None:
    """An example plays here when Board is not its size. Everything is larger, because the zoom is small."""
    side, scale = max(example.side for example in EXAMPLES.values()), 4
    sheet = draft.sheet("Example")
    layout = Layout(Board(side, side), 6, 3, 40, style.VISITED.size)
    draw_board(draft, sheet, layout, Position.of(layout.board))
    draft.name("ExampleBoard", sheet, layout.squares)
    sheet.sheet_view.zoomScale = 100 // scale
    set_widths(sheet, 1, 48)
    set_heights(sheet, 1, 16, 130, 150, 16)
    status = Formula("Status", "Pick an example on the sheet Tour.")
    _add_status(draft, sheet, Area(3, 2, 3, layout.framed.right), status, scale)
    shade(sheet, layout.squares, {})
    for index, caption in enumerate(("Start", "Stop", "Pause", "Step")):
        left = layout.left - 1 + 11 * index
        place = (left, 0, 1, 0, left + 10, 0, 1, 29 * scale)
        draft.extras[sheet.title].controls.append(button(caption, BUTTONS[caption].macro, place, 10 * scale))
    fit_to_page(sheet, is_wide=False)


def _add_status(draft: Draft, sheet: Worksheet, area: Area, text: str | Formula, scale: int = 1) -> None:
    looks: dict[str, object] = {"font": font(10 * scale, style.LINE, True), "fill": fill(style.STATUS)}
    looks["protection"] = Protection(locked=False)  # so that it can say when the sheet has been protected
    draft.put(sheet, area, text, alignment=aligned("left", wrap=True, indent=1), **looks)


def _add_path(draft: Draft, sheet: Worksheet, line: Area, place: Area, squares: int) -> None:
    """Add a square chart of the hidden cells where a run writes each x and y, from 0 to 1."""
    xs, ys = (Area(line.top, col, line.bottom, col) for col in (line.left, line.right))
    for hidden in (xs, ys):
        sheet.column_dimensions[column_letters(hidden.left)].hidden = True
    chart = charts.canvas(1, 1, style.LIGHT)
    chart.series.append(charts.series("Path", sheet.title, xs, ys, [], charts.line(style.LINE, 1)))
    if squares <= 400:
        chart.series[0].marker = charts.dots(style.LINE, 3)
    sheet.add_chart(chart, square_anchor(place, place.rows * _SQUARE - 6))
    draft.extras[sheet.title].alt_texts.insert(0, "The knight's path so far, as a line.")

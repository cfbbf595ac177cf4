"""The sheets that the knight moves on: the board with its path and its panel, and the big board of the examples.

From the left come the board, its twin with the path, and the panel. With `Status` above them, they fit Excel's window
on a screen of 1366x768, which has about 1,260 by 470 pixels for cells.
"""

from typing import Literal

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.tours.board import Board
from xl_knight.tours.position import Position
from xl_knight.workbook_format import EXAMPLES
from xl_knight.writing.xlsx.board import Layout, draw_board
from xl_knight.writing.xlsx.controls import button
from xl_knight.writing.xlsx.draft import UNLOCKED, Draft, Formula, Sheet, aligned, fill, font
from xl_knight.writing.xlsx.live_board import LiveBoard, shade_steps
from xl_knight.writing.xlsx.panel import BUTTONS, PanelDrawer

Controls = Literal["buttons", "ribbon", "delay"]

_CALC_STRETCH = 7 / 7.38  # Calc's unit of width is the true width of a digit, and Excel rounds it to pixels
# Calc scales a chart by what all the used rows lose in rounding. These points are whole pixels at 96, 100 and 120 dpi.
_USUAL_ROW = 21.75
_WELCOME = {
    "buttons": "Press Start to watch the knight, or Play to move it yourself.\nThe buttons need macros enabled, "
    "and the Python that built this file. Without them, go to the sheet No macros.",
    "ribbon": "The buttons are on the ribbon, under Knight's tour. Press Start to watch the knight, or Play to move it "
    "yourself.",
    "delay": "Ready.",
}


def add_board_sheet(draft: Draft, board: Board, controls: Controls, host: str, delay: int) -> None:
    """Add the live sheet. `play` has chosen its tour already, so its sheet has only the delay.

    The add-in's sheet is copied into other workbooks, so its names belong to the sheet.
    """
    sheet = draft.add_sheet("Tour" if controls == "buttons" else "Knight")
    stretch = _CALC_STRETCH if host == "calc" else 1
    live = LiveBoard(sheet, board, cell_at(3, 2), stretch)
    scale = live.geometry.scale
    whole = live.whole
    sheet.api.sheet_view.zoomScale = round(100 / scale)
    sheet.set_widths(1, 6 * scale)
    sheet.set_heights(1, 40 * scale, 18 * scale)
    sheet.api.sheet_view.showRowColHeaders = False  # a large Size leaves them no room
    sheet.api.sheet_format.defaultRowHeight = _USUAL_ROW * scale
    sheet.api.sheet_format.customHeight = True
    live.draw()
    for frame, caption in ((live.frame, "The board, where the knight moves"), (live.twin, "Its path, as a line")):
        looks = {"font": font(9 * scale, style.MUTED), "alignment": aligned("left")}
        sheet.put(cell_at(frame.top - 1, frame.left), caption, **looks)
    _add_status(sheet, Area(1, whole.left, 1, whole.right), _WELCOME[controls], scale)

    panel = PanelDrawer(sheet, whole, scale, stretch)
    panel.add_everyday_settings(str(board), delay, is_delay_alone=controls == "delay")
    if controls != "delay":
        panel.add_more_settings(has_examples=controls == "buttons")
        panel.add_help(host)
        panel.add_buttons(is_on_the_ribbon=controls == "ribbon")
    live.shade(panel.cells)
    # Its cells are under all else, where inserting a row among the squares does not part them.
    line = live.add_path(panel.bottom + 2, panel.right + 2)
    settings = {name: cell for name, cell in panel.cells.items() if name not in ("Light", "Dark")}  # no run reads those
    names = {"Board": live.squares, "Status": cell_at(1, whole.left), "PathLine": line, **settings}
    for name, area in {**names, "BoardFrame": live.frame, "PathFrame": live.twin}.items():
        sheet.define_name(name, area, is_local=controls != "buttons")
    sheet.select(cell_at(1, 1))
    sheet.fit_to_page(area=whole._replace(top=1))


def add_example_sheet(draft: Draft) -> None:
    """Add the sheet for an example that is not the Board's size. All is larger there, because the zoom is small."""
    side = max(example.side for example in EXAMPLES.values())
    scale = 5
    sheet = draft.add_sheet("Example", is_hidden=True)  # until it is needed, or Calc would print it too
    layout = Layout(Board(side, side), 6, 3, 38, style.VISITED.size)
    draw_board(sheet, layout, Position.of(layout.board))
    sheet.define_name("ExampleBoard", layout.squares)
    sheet.api.sheet_view.zoomScale = 100 // scale
    sheet.set_widths(1, 48)
    sheet.set_heights(1, 16, 150, 190, 16)
    status = Formula("Status", "Pick an example on the sheet Tour.")
    _add_status(sheet, Area(3, 2, 3, layout.framed.right), status, scale)
    sheet.refuse_typing(cell_at(3, 2), "It shows the Status of the sheet Tour.")
    sheet.api.sheet_view.showRowColHeaders = False
    shade_steps(sheet, layout.framed)
    for index, caption in enumerate(("Start", "Stop", "Pause", "Step")):
        left = layout.left - 1 + 12 * index
        place = (left, 0, 1, 0, left + 11, 0, 1, 29 * scale)
        sheet.controls.append(button(caption, BUTTONS[caption].macro, place, 10 * scale))
    sheet.fit_to_page(is_wide=False)


def _add_status(sheet: Sheet, area: Area, text: str | Formula, scale: float) -> None:
    looks: dict[str, object] = {"font": font(10 * scale, style.LINE, True), "fill": fill(style.STATUS)}
    looks["protection"] = UNLOCKED  # so that it can say when the sheet has been protected
    sheet.put(area, text, alignment=aligned("left", wrap=True, indent=1), **looks)

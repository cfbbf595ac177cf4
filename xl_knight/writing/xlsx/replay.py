"""The one screen of every replay: the numbers on the left, the path on the right, and the controls under both.

It works by formulas alone, and fits the 1,260 by 470 pixels that Excel has for cells on a screen of 1366x768.
"""

import io
import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.tours.board import Board
from xl_knight.tours.cells.marks import HOLE_MARK
from xl_knight.tours.position import Position
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.board import HIDDEN_TEXT, HOLE_STYLE, PALE, Layout, draw_board
from xl_knight.writing.xlsx.controls import scroll_bar
from xl_knight.writing.xlsx.draft import UNLOCKED, Formula, Sheet, aligned, anchor, box, fill, font, highlight
from xl_knight.writing.xlsx.overview import Overview
from xl_knight.writing.xlsx.replay_table import MAX_BAR, ReplaySource, ReplayTable
from xl_knight.writing.xlsx.table import CellContent, joined

# In pixels:
_HEIGHT = 336  # of the squares
_WIDTH = 900  # of both boards with their frames, which leaves room for Calc's wider columns
_LARGEST_SQUARE = 62
_SMALLEST_SQUARE = 25  # that holds three digits
_FRAME_HEIGHT = 18
_TITLE_WIDTH = 176
_PANEL_ROW = 34
_PANEL_WIDTHS = (14, 96, 104)
_CONTROL_WIDTHS = (164, 60)  # at least, of the label and of Step
_MISSING = "not on the path: it is a hole, or off the board"
_PALE_LINE = "B4C3D4"
_START_MARK = "2EA3DB"
_AS_THE_KNIGHT = NumberFormat(199, f'"{style.KNIGHT}"')

_MARKS = {"Start": (_START_MARK, "square", 12), "End": (style.END, "diamond", 15), "Knight": (style.INK, "circle", 11)}


def _side_for(board: Board) -> int:
    return min(_LARGEST_SQUARE, _HEIGHT // board.rows, (_WIDTH // 2 - 48) // board.cols)


def is_legible(board: Board) -> bool:
    """Return whether all of the board's numbers can be read on the one screen."""
    return _side_for(board) >= _SMALLEST_SQUARE


def _layout_for(window: Board, digits: int, ranks: int) -> Layout:
    """Return the layout of the numbers. A square is wider than it is high if its number needs that."""
    side = _side_for(window)
    points = max(8, min(16, side // 3)) if digits < 4 else 9 if digits < 6 else 8
    width = max(side, math.ceil(0.75 * points * digits) + (6 if digits < 4 else 11))
    return Layout(window, 3, 3, side, points, width, (_FRAME_HEIGHT, 8 + 7 * max(2, len(str(ranks)))))


class ReplayScreen:
    """Builds the screen. `window` is the size of what the left shows: the whole `board`, or a close-up of it.

    The caller fills in `numbers`, `heading` and the cell of each label in `panel`, and then calls `animate`.
    """

    def __init__(self, sheet: Sheet, board: Board, window: Board, labels: Sequence[str]) -> None:
        self.sheet = sheet
        self.numbers = _layout_for(window, digits=len(str(board.rows * board.cols)), ranks=board.rows)
        framed = self.numbers.framed
        sheet.api.sheet_view.showRowColHeaders = False
        sheet.set_widths(1, 12)
        sheet.put_title(2, "Knight’s tour")
        draw_board(sheet, self.numbers, Position.of(window))
        sheet.set_widths(framed.right + 1, max(12, _TITLE_WIDTH - self.numbers.width))
        self.heading = cell_at(1, framed.right + 2)
        self._overview = None
        if (window.rows, window.cols) == (board.rows, board.cols):
            twin = self.numbers._replace(left=framed.right + 3, square_width=None)
            draw_board(sheet, twin, Position.of(window), PALE)
            self._picture = twin.squares
            gap = twin.framed.right + 1
        else:
            self._overview = Overview(board, (_WIDTH - self.numbers.width, self.numbers.height))
            self._picture = framed._replace(left=framed.right + 2, right=framed.right + 2)
            sheet.set_widths(self._picture.left, self._overview.size[0])
            gap = self._picture.right + 1
        self.has_line = self._overview is None or self._overview.has_line
        self.panel = self._add_panel(gap, [*labels, "Step"])
        self._shown = self.panel.pop("Step")
        self.shown = cell_at(self._shown.top, self._shown.left).absolute()  # a conditional format cannot look further
        self.right = self._shown.right
        self._label, self._box, self._bar = self._places_of_controls(max(framed.bottom, self._shown.bottom) + 2)
        self.step = cell_at(self._box.top, self._box.left)

    def animate(self, source: ReplaySource, note: str, numbers: NDArray[np.int32] | None = None) -> ReplayTable:
        """Add the path and the controls. `numbers` are the board's, for a picture of a large one."""
        sheet = self.sheet
        overview = self._overview
        table = ReplayTable(source, self.step.absolute(sheet.title), self.numbers.board, self.has_line)
        last = len(source.path)
        out_of = f'#,##0" of {last:,}"' if source.reached.isdigit() else "0"
        size = 12 if last < 1000 else 9
        self.put(self._shown, Formula(table.shown, last), font=font(size, style.LINE, True), number_format=out_of)
        self._add_controls(source, table, note)
        self._add_charts(table.series())
        if overview and numbers is not None:
            picture = Image(io.BytesIO(overview.png(numbers)))
            sheet.add_picture(picture, anchor(self._picture), "The whole board, with its files and ranks.")
        else:
            self._shade_the_board()
        sheet.fit_to_page(area=Area(1, 1, self.step.top, self.right))
        sheet.protect()
        return table

    def put(self, area: Area, value: CellContent, **looks: object) -> None:
        """Write a value of the panel."""
        usual = {"font": font(12, style.LINE, True), "alignment": aligned(wrap=True)}
        self.sheet.put(area, value, **{**usual, **looks})

    def _add_panel(self, gap: int, labels: Sequence[str]) -> dict[str, Area]:
        for col, pixels in enumerate(_PANEL_WIDTHS, gap):
            self.sheet.set_widths(col, pixels)
        span = max(1, round(_PANEL_ROW / self.numbers.pixels))
        frame_row = self.numbers.framed.bottom
        row = self.numbers.top
        cells = {}
        for label in labels:
            if row + span > frame_row:  # under a short board, the panel has rows of its own
                row = max(row, frame_row + 1)
                span = 1
                self.sheet.set_heights(row, _PANEL_ROW)
            area = Area(row, gap + 1, row + span - 1, gap + 1)
            self.put(area, label, font=font(9, style.MUTED), alignment=aligned("left", wrap=True))
            cells[label] = area.shifted(0, 1)
            row += span
        return cells

    def _places_of_controls(self, row: int) -> list[Area]:
        """Return the cells of the label, of `Step` and of the bar. Their columns are the boards', of any width."""
        self.sheet.set_heights(row - 1, 22, 30)
        edges = [self.sheet.corner_of(col, 0)[0] for col in range(self.right)]
        firsts = [2]
        for pixels in _CONTROL_WIDTHS:
            firsts.append(bisect_left(edges, edges[firsts[-1] - 1] + pixels) + 1)
        return [Area(row, first, row, following - 1) for first, following in pairwise([*firsts, self.right + 1])]

    def _add_controls(self, source: ReplaySource, table: ReplayTable, note: str) -> None:
        sheet = self.sheet
        last = len(source.path)
        row = self.step.top
        self.put(self._label, "Go to a step or a square", font=font(10, bold=True), alignment=aligned("left"))
        field = {"fill": fill(style.INPUT), "border": box(style.LINE, "medium"), "protection": UNLOCKED}
        self.put(self._box, None if last > MAX_BAR else last, **field)
        # Enter must stay here. Calc's keeps to the cells that are not locked, and Excel's to a multiple selection.
        selection = sheet.api.sheet_view.selection[0]
        selection.activeCell = str(self.step)
        selection.sqref = f"{self._box} {self._box}"
        place = (self._bar.left - 1, 10, row - 1, 4, self._bar.right, 0, row - 1, 26)
        steps = min(MAX_BAR, last if source.reached.isdigit() else source.board.rows * source.board.cols)
        sheet.controls.append(scroll_bar(table.bar, steps, min(last, steps), place))

        usual = f'"{note}"'
        if last > MAX_BAR:
            usual = f'IF({self.step}="",{usual},"Empty the box to use the bar.")'
        typed = Formula(f'IFERROR(LEFT(TRIM({self.step}),20),"That")', "")
        refusal = joined(typed, f" is {_MISSING}. Type a step or a square, such as ", table.name_of("start"), ".")
        message = f"IF({table.is_found},{usual},{refusal.text})"
        line = Area(row - 1, 2, row - 1, self.right)
        self.put(line, Formula(message, note), font=font(9, style.MUTED), alignment=aligned("left"))
        warning = DifferentialStyle(Font(color="FF" + style.CLOSING_LINE, bold=True))
        sheet.add_conditional_formats(line, {f'ISNUMBER(FIND("{_MISSING}",$B${row - 1}))': warning})

    def _add_charts(self, cells: Mapping[str, charts.SeriesData]) -> None:
        board = self.numbers.board
        overview = self._overview
        path = charts.canvas(*overview.axes) if overview else charts.canvas_over(board)
        weight = 2 if self.numbers.pixels > _SMALLEST_SQUARE + 8 and not overview else 1.25
        strokes = {"Path ahead": charts.line(_PALE_LINE, 0.75 * weight), "Path so far": charts.line(style.LINE, weight)}
        strokes = strokes if self.has_line else {}
        strokes["Closing move"] = charts.line(style.CLOSING_LINE, weight, "sysDash")
        if overview:
            strokes["Close-up"] = charts.line(style.CLOSING_LINE, 1.25)
        path.series = [charts.series(name, cells[name], stroke) for name, stroke in strokes.items()]
        for name, (colour, symbol, size) in _MARKS.items():
            marker = charts.dots(colour, round(size * (0.5 + weight / 4)), symbol, style.INK)
            path.series.append(charts.series(name, cells[name], charts.line(None), marker))
        self.sheet.add_chart(path, self._picture, "The knight's path, with its start, its end and the knight marked.")
        if not self.has_line:
            trail = charts.canvas_over(board)
            trail.series = [charts.series("Last moves", cells["Path so far"], charts.line(style.LINE, 1.75))]
            self.sheet.add_chart(
                trail, self.numbers.squares, "The knight's last few moves, as a line over the close-up."
            )

    def _shade_the_board(self) -> None:
        """Hide later steps and show the knight by formats alone. The twin shows the holes and the knight."""
        square = cell_at(self.numbers.top, self.numbers.left)
        looks = {
            f"{square}={self.shown}": DifferentialStyle(fill=fill(style.BEST), numFmt=_AS_THE_KNIGHT),
            f"AND(ISNUMBER({square}),{square}>{self.shown})": DifferentialStyle(numFmt=HIDDEN_TEXT),
        }
        self.sheet.add_conditional_formats(self.numbers.squares, looks)
        on_the_twin = {
            f'{square}="{HOLE_MARK}"': HOLE_STYLE,
            f"{square}={self.shown}": highlight(style.BEST),
        }
        self.sheet.add_conditional_formats(self._picture, on_the_twin)

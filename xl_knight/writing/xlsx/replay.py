"""A board that fits the window, the path drawn over it, and its replay by the cell `Step`, with formulas alone."""

from collections.abc import Sequence
from itertools import zip_longest

from openpyxl.chart.label import DataLabelList
from openpyxl.chart.text import RichText
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties
from openpyxl.drawing.text import Font as DrawingFont
from openpyxl.formatting.rule import Rule
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.tours.board import THREE_DIGITS, Board
from xl_knight.tours.tour import Tour, summary
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.board import Layout
from xl_knight.writing.xlsx.charts import HIDDEN, Point, centre_of, move_between, moves_of
from xl_knight.writing.xlsx.controls import scroll_bar
from xl_knight.writing.xlsx.draft import (
    UNLOCKED,
    Draft,
    Formula,
    Value,
    aligned,
    anchor,
    box,
    end_at_row,
    fill,
    font,
    protect,
    select,
    set_heights,
    set_widths,
)

DATA_SHEET = "Replay"
_HEADINGS = ("Step", "Knight x", "Knight y", "Line x", "Line y", "Closing x", "Closing y", "Square x", "Square y")
SHOWN_STEP = f"{DATA_SHEET}!$A$2"
# The pixels for cells at 1366x768: in height what Excel's ribbon leaves, and in width what Calc's wider columns do.
WINDOW = (1130, 462)
HEADING_HEIGHTS = (30, 18, 18)
AS_THE_KNIGHT = NumberFormat(199, f'"{style.KNIGHT}"')  # for programs that do not draw the chart's label over it
_MIN_ZOOM_FOR_HEADINGS = 60  # per cent. Below it, Calc prints the numbers of the rows over each other
_PANEL_ROW = 42  # pixels on the screen

# A label, its value, and the value's look.
PanelEntry = tuple[str, Value | Formula, dict[str, object]]


def replay_layout(board: Board) -> Layout:
    if len(board) > charts.MAX_BROKEN_LINE_SQUARES:
        return Layout(board, 5, 3, 52, 8, numbers_in_corners=True)
    return Layout(board, 5, 3, *((58, 15) if len(board) < THREE_DIGITS else (52, 11)))


def zoom_for(layout: Layout, has_panel: bool) -> int:
    return layout.zoom(270 if has_panel else 20, sum(HEADING_HEIGHTS), WINDOW)


def open_sheet(draft: Draft, title: str, zoom: int) -> tuple[Worksheet, float]:
    """Add a sheet with a heading. Also return the scale at which text keeps its size on the screen."""
    sheet = draft.sheet(title)
    sheet.sheet_view.zoomScale = zoom
    sheet.sheet_view.showRowColHeaders = zoom >= _MIN_ZOOM_FOR_HEADINGS
    scale = 100 / zoom
    set_widths(sheet, 1, 12 * scale)
    set_heights(sheet, 1, *(pixels * scale for pixels in HEADING_HEIGHTS))
    draft.put(sheet, cell_at(1, 2), "Knight’s tour", font=font(18 * scale, bold=True), alignment=aligned("left"))
    return sheet, scale


def add_step_panel(
    draft: Draft, sheet: Worksheet, layout: Layout, last: int, entries: Sequence[PanelEntry], scale: float
) -> list[Area]:
    """Add the entries, the bar and `Step` to the right of the board. Return the cell of `Step`, and then theirs.

    One step after another can be typed: Calc's Enter keeps to the cells that are not locked, and for Excel's sake
    `Step` is in the sheet's last row.
    """
    col = layout.framed.right + 2
    for offset, pixels in enumerate((20, 104, 104)):
        set_widths(sheet, col - 1 + offset, pixels * scale)
    span = max(1, round(_PANEL_ROW * scale / layout.pixels))
    *places, bar, foot = _panel_rows(sheet, layout, len(entries) + 2, span)
    field: dict[str, object] = {"fill": fill(style.INPUT), "border": box(style.LINE, "medium"), "protection": UNLOCKED}
    label_looks = {"font": font(10 * scale, style.MUTED), "alignment": aligned("left", wrap=True)}
    cells = []
    for rows, (label, value, looks) in zip(
        (foot, *places), ((f"Show step\n(1 to {last:,})", last, field), *entries), strict=True
    ):
        looks = {"font": font(16 * scale, style.LINE, True), "alignment": aligned(), **looks}
        draft.put(sheet, Area(rows[0], col, rows[-1], col), label, **label_looks)
        draft.put(sheet, Area(rows[0], col + 1, rows[-1], col + 1), value, **looks)
        cells.append(cell_at(rows[0], col + 1))
    step = cells[0]
    more_rows, offset = divmod(round(28 * scale), layout.pixels)
    place = (col - 1, 0, bar[0] - 1, round(8 * scale), col + 1, 0, bar[0] - 1 + more_rows, offset)
    draft.extras[sheet.title].controls.append(scroll_bar(sheet.title, step, last, place))
    hint = f"Type a step from 1 to {last}."
    sheet.add_data_validation(
        DataValidation("whole", "1", str(last), True, sqref=str(step), operator="between", error=hint)
    )
    select(sheet, step)
    draft.extras[sheet.title].last_row = foot[-1]
    return cells


def _panel_rows(sheet: Worksheet, layout: Layout, count: int, span: int) -> list[range]:
    """Return the rows of each entry. The panel ends with the frame, or below it if the board is too short."""
    frame_row = layout.framed.bottom
    top = max(layout.top, frame_row - count * span)
    rows = []
    for _ in range(count):
        has_the_frames_row = top < frame_row <= top + span  # which is too thin to count
        rows.append(range(top, top + span + (1 if has_the_frames_row else 0)))
        top = rows[-1].stop
    set_heights(sheet, frame_row + 1, *[layout.pixels] * (top - frame_row - 1))
    return rows


def finish_with_a_panel(draft: Draft, sheet: Worksheet) -> None:
    """Call this when all its cells are there."""
    end_at_row(sheet, draft.extras[sheet.title].last_row)
    protect(sheet)


def shown_step(step: str, last: int) -> str:
    """Whatever is typed or pasted into the cell `step`, this formula gives a step of the tour."""
    return f"IF(ISNUMBER({step}),MEDIAN(1,INT({step}),{last}),{last})"


def add_replay(draft: Draft, sheet: Worksheet, layout: Layout, tour: Tour, step: Area) -> None:
    hide_later_numbers(sheet, layout, shown_step(step.absolute(), len(tour)), len(tour))
    centres = [centre_of(tour.board, square) for square in tour]
    moves = moves_of(tour)
    closing = move_between(tour.board, tour[-1], tour[0]) if tour.is_closed else ()

    def from_step(first: int, point: Point | None) -> list[Formula | Value]:
        return [Formula(f"IF($A$2>={first},{value},{HIDDEN})", value) for value in point] if point else [None, None]

    last = len(tour) + 1
    knight = [Formula(f"INDEX({col}2:{col}{last},A2)", value) for col, value in zip("HI", centres[-1], strict=True)]
    now = [Formula(shown_step("Step", len(tour)), len(tour)), *knight]
    rows = [
        [
            *([None] * 3 if index else now),
            *from_step(index // 3 + 2, move),
            *from_step(len(tour), close),
            *(centre or ()),
        ]
        for index, (move, close, centre) in enumerate(zip_longest(moves, closing, centres))
    ]
    data = draft.sheet(DATA_SHEET, is_plain=True)
    data.sheet_state = "hidden"
    protect(data)
    data.append(_HEADINGS)
    draft.stream(data, Area(2, 1, len(rows) + 1, len(_HEADINGS)), rows)

    add_path_chart(sheet, layout, DATA_SHEET, (2, 4, 6, 2), (moves, closing, centres[-1:]))
    draft.extras[sheet.title].alt_texts.append(f"The path of {summary(tour)}. The sheet Moves lists every step.")


def add_path_chart(
    sheet: Worksheet, layout: Layout, data: str, places: Sequence[int], points: Sequence[charts.Points]
) -> None:
    """`points` are the path, the closing move and the knight. `places` are their top row on `data`, and x columns."""
    weight = 1.75 if len(layout.board) <= charts.MAX_BROKEN_LINE_SQUARES else 3  # a big board opens at a small zoom
    strokes = {
        "Path": charts.line(style.LINE, weight),
        "Closing move": charts.line(style.CLOSING_LINE, weight + 0.5, "sysDash"),
        style.KNIGHT: charts.line(None),
    }
    chart = charts.canvas(layout.board.cols, layout.board.rows)
    top, *cols = places
    for (name, stroke), col, values in zip(strokes.items(), cols, points, strict=True):
        if values:
            xs, ys = (Area(top, col + axis, top + len(values) - 1, col + axis) for axis in (0, 1))
            chart.series.append(charts.series(name, charts.Source(data, xs, ys, values), stroke))
    chart.series[-1].dLbls = name_as_label(layout.pixels // 2)
    sheet.add_chart(chart, anchor(layout.squares))


def name_as_label(points: int) -> DataLabelList:
    """The knight is the label of a series that is named ♞ and has one point."""
    look = CharacterProperties(sz=100 * points, solidFill=style.INK, latin=DrawingFont(style.KNIGHT_FONT))
    return DataLabelList(
        txPr=RichText(p=[Paragraph(pPr=ParagraphProperties(defRPr=look), endParaRPr=look)]),
        dLblPos="ctr",
        showSerName=True,
        **dict.fromkeys(("showVal", "showCatName", "showLegendKey", "showPercent", "showBubbleSize"), False),
    )


def hide_later_numbers(sheet: Worksheet, layout: Layout, shown: str, last: int) -> None:
    """The cells keep their plain numbers; only their format changes."""
    square = cell_at(layout.top, layout.left)
    for condition, look in (
        (
            f"AND({square}={shown},{square}>1,{square}<{last})",
            DifferentialStyle(fill=fill(style.CURRENT), numFmt=AS_THE_KNIGHT),
        ),
        (f"{square}={shown}", DifferentialStyle(numFmt=AS_THE_KNIGHT)),
        (f"AND(ISNUMBER({square}),{square}>{shown})", DifferentialStyle(numFmt=NumberFormat(200, ";;;"))),
    ):
        sheet.conditional_formatting.add(str(layout.squares), Rule("expression", formula=[condition], dxf=look))

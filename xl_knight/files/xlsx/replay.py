"""The path drawn over the board, and its replay by the cell `Step`, with formulas alone."""

from itertools import zip_longest

from openpyxl.chart.label import DataLabelList
from openpyxl.chart.text import RichText
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties
from openpyxl.drawing.text import Font as DrawingFont
from openpyxl.formatting.rule import Rule
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.files.xlsx import charts
from xl_knight.files.xlsx.board import Layout
from xl_knight.files.xlsx.charts import HIDDEN, Point, centre_of, move_between, moves_of
from xl_knight.files.xlsx.draft import Draft, Formula, Value, anchor, fill
from xl_knight.tours.tour import Tour, summary

DATA_SHEET = "Replay"
_HEADINGS = ("Step", "Knight x", "Knight y", "Line x", "Line y", "Closing x", "Closing y", "Square x", "Square y")
SHOWN_STEP = f"{DATA_SHEET}!$A$2"


def add_replay(draft: Draft, sheet: Worksheet, layout: Layout, tour: Tour, step: Area) -> None:
    # Whatever is typed or pasted into Step, this is a step of the tour.
    shown = f"IF(ISNUMBER({step.absolute()}),MEDIAN(1,INT({step.absolute()}),{len(tour)}),{len(tour)})"
    _hide_later_numbers(sheet, layout, shown, len(tour))
    centres = [centre_of(tour.board, square) for square in tour]
    moves = moves_of(tour)
    closing = move_between(tour.board, tour[-1], tour[0]) if tour.is_closed else ()

    def from_step(first: int, point: Point | None) -> list[Formula | Value]:
        return [Formula(f"IF($A$2>={first},{value},{HIDDEN})", value) for value in point] if point else [None, None]

    last = len(tour) + 1
    knight = [Formula(f"INDEX({col}2:{col}{last},A2)", value) for col, value in zip("HI", centres[-1], strict=True)]
    now = [Formula(shown.replace(step.absolute(), "Step"), len(tour)), *knight]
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
    data.append(_HEADINGS)
    draft.stream(data, Area(2, 1, len(rows) + 1, len(_HEADINGS)), rows)

    weight = 1.75 if len(tour) <= charts.MAX_BROKEN_LINE_SQUARES else 3  # a big board opens at a small zoom
    chart = charts.canvas(layout.board.cols, layout.board.rows)
    for name, col, points, stroke in (
        ("Path", 4, moves, charts.line(style.LINE, weight)),
        ("Closing move", 6, closing, charts.line(style.CLOSING_LINE, weight + 0.5, "sysDash")),
        (style.KNIGHT, 2, centres[-1:], charts.line(None)),
    ):
        if points:
            xs, ys = (Area(2, col + axis, len(points) + 1, col + axis) for axis in (0, 1))
            chart.series.append(charts.series(name, DATA_SHEET, xs, ys, points, stroke))
    chart.series[-1].dLbls = _name_as_label(layout.pixels // 2)
    sheet.add_chart(chart, anchor(layout.squares))
    draft.extras[sheet.title].alt_texts.append(f"The path of {summary(tour)}. The sheet Moves lists every step.")


def _name_as_label(points: int) -> DataLabelList:
    """The knight is the label of a series that is named ♞ and has one point."""
    look = CharacterProperties(sz=100 * points, solidFill=style.INK, latin=DrawingFont(style.KNIGHT_FONT))
    return DataLabelList(
        txPr=RichText(p=[Paragraph(pPr=ParagraphProperties(defRPr=look), endParaRPr=look)]),
        dLblPos="ctr",
        showSerName=True,
        **dict.fromkeys(("showVal", "showCatName", "showLegendKey", "showPercent", "showBubbleSize"), False),
    )


def _hide_later_numbers(sheet: Worksheet, layout: Layout, shown: str, last: int) -> None:
    """The cells keep their plain numbers; only their format changes."""
    square, blank = str(cell_at(layout.top, layout.left)), NumberFormat(200, ";;;")
    for condition, look in (
        (
            f"AND({square}={shown},{square}>1,{square}<{last})",
            DifferentialStyle(fill=fill(style.CURRENT), numFmt=blank),
        ),
        (f"AND(ISNUMBER({square}),{square}>={shown})", DifferentialStyle(numFmt=blank)),
    ):
        sheet.conditional_formatting.add(str(layout.squares), Rule("expression", formula=[condition], dxf=look))

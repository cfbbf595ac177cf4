"""Charts that carry their own data, so that previews show them, and a clear one that draws a path over a board.

There a square is one unit, from the bottom left.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from openpyxl.chart import ScatterChart
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal
from openpyxl.chart.layout import Layout, ManualLayout
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties

from xl_knight.addresses import Area
from xl_knight.tours.board import THREE_DIGITS, Board, Square
from xl_knight.tours.tour import Tour

_EMU_PER_POINT = 12_700

Points = Sequence[tuple[float, float] | None]
MAX_BROKEN_LINE_SQUARES = 256
HIDDEN = -1  # outside the plot; unlike #N/A, no program shows it as an error

Point = tuple[float, float]


class Source(NamedTuple):
    """The cells of a line, whose values now are `points`. None is a gap."""

    sheet: str
    xs: Area
    ys: Area
    points: Points


def line(colour: str | None, points: float = 1, dash: Any = None) -> LineProperties:
    if colour is None:
        return LineProperties(noFill=True)
    return LineProperties(solidFill=colour, w=round(points * _EMU_PER_POINT), cap="rnd", round=True, prstDash=dash)


def dots(colour: str, size: int, symbol: Any = "circle", outline: str | None = None) -> Marker:
    return Marker(symbol, size=size, spPr=GraphicalProperties(solidFill=colour, ln=line(outline or colour)))


def series(name: str, source: Source, stroke: LineProperties) -> XYSeries:
    sheet, xs, ys, points = source

    def cells(area: Area, axis: int) -> NumRef:
        values = [NumVal(index, v=point[axis]) for index, point in enumerate(points) if point]
        return NumRef(area.absolute(sheet), NumData("General", area.rows, values))

    return XYSeries(
        tx=SeriesLabel(v=name),
        xVal=AxDataSource(numRef=cells(xs, 0)),
        yVal=NumDataSource(numRef=cells(ys, 1)),
        spPr=GraphicalProperties(ln=stroke),
        marker=Marker("none"),
        smooth=False,
    )


def scatter_chart() -> Any:
    """Everything is stated, since Excel and Calc fill in different defaults."""
    chart: Any = ScatterChart(scatterStyle="lineMarker", varyColors=False)
    chart.roundedCorners = False
    chart.visible_cells_only = False
    chart.display_blanks = "gap"
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.x_axis.axPos = "b"
    return chart


def canvas(width: float, height: float, background: str | None = None) -> Any:
    """A chart that is all plot, from (0, 0) at the bottom left, with no axes. No background means clear."""
    chart = scatter_chart()
    chart.legend = None
    chart.graphical_properties = GraphicalProperties(noFill=not background or None, solidFill=background, ln=line(None))
    chart.plot_area.graphicalProperties = GraphicalProperties(noFill=True, ln=line(None))
    chart.layout = Layout(ManualLayout(layoutTarget="inner", xMode="edge", yMode="edge", x=0, y=0, w=1, h=1))
    for axis, length in ((chart.x_axis, width), (chart.y_axis, height)):
        axis.scaling.min = 0
        axis.scaling.max = length
        axis.delete = True
        axis.majorGridlines = None
    return chart


def centre_of(board: Board, square: Square) -> Point:
    return square.col + 0.5, board.rows - square.row - 0.5


def gap_for(board: Board) -> float:
    """Return the share of a move by which its line stops short of each number, unless that would make a thicket."""
    return 0.135 if len(board) < THREE_DIGITS else 0.165 if len(board) <= MAX_BROKEN_LINE_SQUARES else 0


def move_between(board: Board, one: Square, other: Square) -> tuple[Point, ...]:
    gap = gap_for(board)
    x, y = centre_of(board, one)
    to_x, to_y = centre_of(board, other)
    return tuple((round(x + share * (to_x - x), 3), round(y + share * (to_y - y), 3)) for share in (gap, 1 - gap))


def moves_of(tour: Tour) -> list[Point | None]:
    """Return the two ends of each move, and then a gap.

    An unbroken line is drawn backwards, because Calc skips a point that repeats the one before it, even across a gap.
    """
    way = 1 if len(tour) <= MAX_BROKEN_LINE_SQUARES else -1
    return [point for move in pairwise(tour) for point in (*move_between(tour.board, *move)[::way], None)]

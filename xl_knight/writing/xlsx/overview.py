"""The whole of a large tour at a glance, with the knight's place and the outline of the close-up marked on it."""

import io
from itertools import starmap
from typing import NamedTuple

import numpy as np
from openpyxl.drawing.image import Image
from openpyxl.worksheet.worksheet import Worksheet
from PIL import Image as Bitmap

from xl_knight import style
from xl_knight.addresses import Area
from xl_knight.tours.board import Board
from xl_knight.tours.tour import Tour, summary
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.draft import Draft, Formula, fixed_anchor, protect
from xl_knight.writing.xlsx.replay import DATA_SHEET

MAX_LINE_SQUARES = 1024  # a longer line is slow to draw again at each step, and too dense to follow
_MIN_PIXELS = 100  # a thinner strip is stretched across


class Marks(NamedTuple):
    """The cells that follow `Step`. `shown` refers to the step itself."""

    frame: charts.Source
    knight: charts.Source
    shown: str


def add_overview(draft: Draft, sheet: Worksheet, tour: Tour, corner: Area, size: tuple[int, int], marks: Marks) -> None:
    """A small board gets its line, which is dark as far as the knight. A large one gets a colour for each step."""
    board = tour.board
    has_a_line = len(tour) <= MAX_LINE_SQUARES
    chart = charts.canvas(board.cols, board.rows)
    if has_a_line:
        ahead, so_far = _add_lines(draft, tour, marks)
        chart.series.append(charts.series("Path ahead", ahead, charts.line(style.DARK, 1)))
        chart.series.append(charts.series("Path so far", so_far, charts.line(style.LINE, 1.25)))
    chart.series.append(charts.series("Close-up", marks.frame, charts.line(style.CLOSING_LINE, 1.5)))
    chart.series.append(charts.series("Knight", marks.knight, charts.line(None)))
    chart.series[-1].marker = charts.dots(style.END, 10, outline=style.INK)
    sheet.add_chart(chart, fixed_anchor(corner, size))
    sheet.add_image(Image(io.BytesIO(_ground(tour, size, has_a_line))), fixed_anchor(corner, size))
    alt_texts = draft.extras[sheet.title].alt_texts
    alt_texts.append("The knight's place on the whole board, and the part that the close-up shows.")
    alt_texts.append(f"The whole of {summary(tour)}. The sheet Moves lists every step.")


def size_within(room: tuple[int, int], board: Board) -> tuple[int, int]:
    side = min(room[0] / board.cols, room[1] / board.rows)
    return max(_MIN_PIXELS, round(side * board.cols)), max(_MIN_PIXELS, round(side * board.rows))


def _add_lines(draft: Draft, tour: Tour, marks: Marks) -> tuple[charts.Source, charts.Source]:
    """Return the line that is still to come, and the line so far. In each, the other's steps lie on the knight."""
    points = [charts.centre_of(tour.board, square) for square in tour]
    knight = [cell.absolute(marks.knight.sheet) for cell in (marks.knight.xs, marks.knight.ys)]

    def row(step: int, point: charts.Point) -> list[Formula]:
        ahead = [Formula(f"IF({marks.shown}<{step},{point[axis]},{knight[axis]})", points[-1][axis]) for axis in (0, 1)]
        behind = [Formula(f"IF({marks.shown}>{step},{point[axis]},{knight[axis]})", point[axis]) for axis in (0, 1)]
        return ahead + behind

    data = draft.sheet(DATA_SHEET, is_plain=True)
    data.sheet_state = "hidden"
    protect(data)
    data.append(("Ahead x", "Ahead y", "Line x", "Line y"))
    draft.stream(data, Area(2, 1, len(points) + 1, 4), starmap(row, enumerate(points, 1)))
    columns = [Area(2, col, len(points) + 1, col) for col in range(1, 5)]
    ahead = charts.Source(DATA_SHEET, columns[0], columns[1], points[-1:] * len(points))
    return ahead, charts.Source(DATA_SHEET, columns[2], columns[3], points)


def _ground(tour: Tour, size: tuple[int, int], is_plain: bool) -> bytes:
    """Return a .png with the holes, and the squares in one colour or on the colour scale of the Board."""
    colours = [style.rgb(colour) for colour in ((style.PALE_LIGHT,) * 2 if is_plain else style.SCALE)]
    stops = np.linspace(1, 255, len(colours))
    palette = np.stack([np.interp(range(256), stops, channel) for channel in zip(*colours, strict=True)], axis=1)
    palette[0] = style.rgb(style.HOLE)
    levels = np.ceil(tour.numbers * (255 / len(tour))).clip(0, 255).astype(np.uint8)
    picture = Bitmap.fromarray(levels).resize((2 * size[0], 2 * size[1]), Bitmap.Resampling.NEAREST)
    picture.putpalette(palette.astype(np.uint8).tobytes())
    saved = io.BytesIO()
    picture.save(saved, "PNG", compress_level=3)
    return saved.getvalue()

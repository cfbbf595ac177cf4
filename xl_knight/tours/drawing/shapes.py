"""The plain shapes that every picture is made of, and two small figures. Places and sizes are in pixels."""

from collections.abc import Iterator
from typing import NamedTuple

from xl_knight import style
from xl_knight.tours.board import JUMPS, Board, column_name

Point = tuple[float, float]


class Rectangle(NamedTuple):
    corner: Point
    width: float
    height: float
    colour: str


class Chequer(NamedTuple):
    """Squares of two colours by turns, from `corner`."""

    corner: Point
    side: float
    rows: int
    cols: int
    colours: tuple[str, str]


class Polyline(NamedTuple):
    points: list[Point]
    width: float
    colour: str


class Disc(NamedTuple):
    centre: Point
    radius: float
    colour: str


class Polygon(NamedTuple):
    points: list[Point]
    colour: str


class Text(NamedTuple):
    centre: Point
    text: str
    size: float
    colour: str


Shape = Rectangle | Chequer | Polyline | Disc | Polygon | Text

# A knight facing left, in a square of 100. It is drawn, because no font can be counted on to have one.
_KNIGHT = [
    *[(24, 90), (24, 82), (31, 79), (32, 71), (36, 64), (43, 57), (48, 50), (49, 44), (44, 48), (37, 50), (32, 54)],
    *[(28, 59), (24, 59), (25, 53), (20, 57), (15, 53), (14, 48), (19, 40), (25, 31), (28, 24), (34, 19), (34, 8)],
    *[(42, 15), (46, 7), (51, 16), (60, 19), (68, 25), (74, 34), (78, 46), (79, 60), (78, 72), (77, 79), (83, 82)],
    (83, 90),
]
KNIGHT_SHARE = 0.72  # of a square
_LABEL_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)


def knight_figure(centre: Point, size: float) -> Iterator[Shape]:
    def at(x: float, y: float) -> Point:
        return centre[0] + size * (x - 49) / 100, centre[1] + size * (y - 51) / 100

    yield Disc(centre, size * 0.6, style.END)
    yield Polygon([at(x, y) for x, y in _KNIGHT], style.INK)
    yield Disc(at(35.5, 30.5), size * 0.028, style.END)  # the eye


def jump_diagram(side: int) -> tuple[int, list[Shape]]:
    """Return the size and the shapes of a small board that numbers the eight jumps."""
    knight = knight_figure((2.5 * side, 2.5 * side), side * KNIGHT_SHARE)
    shapes: list[Shape] = [Chequer((0, 0), side, 5, 5, (style.LIGHT, style.DARK)), *knight]
    for number, (down, right) in enumerate(JUMPS, 1):
        centre = ((2.5 + right) * side, (2.5 + down) * side)
        shapes += [Disc(centre, side * 0.46, style.LINE), Text(centre, str(number), side * 0.68, style.PAPER)]
    return 5 * side, shapes


def frame_labels(board: Board, frame: Point, inside: Point, size: float, colour: str) -> Iterator[Shape]:
    """Yield the files and the ranks, as many as have room. `frame` and `inside` are each a width and a height."""
    across, down = frame
    width, height = inside

    def every(side: float, needed: float) -> int:
        return next((step for step in _LABEL_STEPS if step * side >= needed), _LABEL_STEPS[-1])

    letters = len(column_name(board.cols - 1))
    for col in range(0, board.cols, every(width / board.cols, size * (0.35 + 0.75 * letters))):
        for y in (down / 2, height + 1.5 * down):
            yield Text((across + (col + 0.5) * width / board.cols, y), column_name(col), size, colour)
    step = min(board.rows, every(height / board.rows, 1.25 * size))
    for rank in range(step, board.rows + 1, step):
        for x in (across / 2, width + 1.5 * across):
            yield Text((x, down + height - (rank - 0.5) * height / board.rows), str(rank), size, colour)

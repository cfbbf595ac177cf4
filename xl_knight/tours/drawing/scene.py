"""The geometry of every picture: a position, as plain shapes in pixels.

The layers are the ground, the path from step 1, the closing move, a mark on each step, and the knight. A `Look` says
which of them are drawn, and in what colours.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from xl_knight import style
from xl_knight.errors import InputError, LeaveOut, Use, Wording, either
from xl_knight.tours.board import THREE_DIGITS, Board, Square, free_mask, is_dark, is_jump, squares_along, squares_where
from xl_knight.tours.drawing.shapes import (
    KNIGHT_SHARE,
    Chequer,
    Disc,
    Point,
    Polyline,
    Rectangle,
    Shape,
    Text,
    frame_labels,
    knight_figure,
)
from xl_knight.tours.faults import Fault
from xl_knight.tours.position import Position

MAX_PICTURE_SQUARES = 160_000
MAX_PICTURE_SIDE = 2000
_MAX_NUMBERED_SQUARES = 256  # on a larger board, the discs of the numbers hide the path
_MIN_NUMBER_PIXELS = 9
_MIN_SQUARE_PIXELS = 3

# "dots" is for a board that is too large for numbers, and "clues" for one that is to be filled in.
Style = Literal["numbers", "dots", "line", "clues"]
_STROKE_SHARES = {"numbers": 0.045, "clues": 0.045, "dots": 0.075, "line": 0.09}  # of a square


class Palette(NamedTuple):
    frame: str
    labels: str
    light: str
    dark: str
    start: str
    line: str
    grid: str | None = None


_SCREEN = Palette(style.FRAME, style.LIGHT, style.LIGHT, style.DARK, style.START, style.LINE)
_PALE = _SCREEN._replace(light=style.PALE_LIGHT, dark=style.PALE_DARK)  # so that a thin line stands out
_PAPER = Palette(style.PAPER, style.INK, style.PAPER, style.PAPER_DARK, style.PAPER_START, style.LINE, style.MUTED)


class Look(NamedTuple):
    """A picture's options. With no `style`, the board's size chooses one. `pixels` is its longer side.

    The steps in `given` are marked as a puzzle's, and the squares of a `fault` as wrong.
    """

    style: Style | None = None
    pixels: int | None = None
    is_on_paper: bool = False
    given: frozenset[int] = frozenset()
    fault: Fault | None = None


def require_room(board: Board, look: Look, max_pixels: int, wording: Wording) -> None:
    """Refuse a look that cannot be drawn, before any work is done."""
    if look.pixels is None and look.style != "numbers":
        return
    least = _min_pixels(board, look.style or "dots")
    what = f"Numbers on the {board} board need" if look.style == "numbers" else f"The {board} board needs"
    if least > max_pixels:
        way_out = Use("style", "line") if look.style == "numbers" else LeaveOut("pixels")
        raise InputError(f"{what} {least:,} pixels, and the limit is {max_pixels:,}.", either(way_out))
    if look.pixels is not None and not least <= look.pixels <= max_pixels:
        raise InputError(f"{what} {wording.name('pixels')} from {least} to the limit of {max_pixels}.")


def _number_share(board: Board) -> float:
    """Return the height of a step's number, as a share of its square."""
    return min(0.3, 0.82 / len(str(len(board))))


def _frame_for(board: Board, side: float, chosen: Style) -> tuple[float, int]:
    """Return the size of the labels, and the width of the frame that holds them."""
    label = max(12, side * 0.24)
    if chosen == "line":
        return label, round(max(8, side * max(board.rows, board.cols) * 0.025))
    return label, round(label * max(2.0, 0.9 + 0.6 * len(str(board.rows))))


def _min_side(board: Board, chosen: Style) -> int:
    return math.ceil(_MIN_NUMBER_PIXELS / _number_share(board)) if chosen == "numbers" else _MIN_SQUARE_PIXELS


def _min_pixels(board: Board, chosen: Style) -> int:
    side = _min_side(board, chosen)
    return max(100, side * max(board.rows, board.cols) + 2 * _frame_for(board, side, chosen)[1])


class Scene:
    """The shapes of a picture. With no pixels in the look, a small board's longer side is about `usual`."""

    def __init__(self, position: Position, look: Look, usual: int = 960) -> None:
        self.position = position
        self.board = board = position.board
        self.path_squares = squares_along(board, position.route)
        is_small = board.rows * board.cols <= _MAX_NUMBERED_SQUARES
        has_room = is_small and (look.pixels or math.inf) >= _min_pixels(board, "numbers")
        self.style: Style = look.style or ("numbers" if has_room else "dots")
        self._colours = _PAPER if look.is_on_paper else _PALE if self.style == "dots" else _SCREEN
        self._is_on_paper = look.is_on_paper
        self._given = look.given
        self._fault = look.fault
        sides = max(board.rows, board.cols)
        if look.pixels:
            self.label_size, self.frame = _frame_for(board, look.pixels / (sides + 1), self.style)
            self.side = (look.pixels - 2 * self.frame) / sides
        else:
            preferred = min(80, max(usual // sides, min(usual // 20, 2400 // sides)))
            self.side = max(10, preferred, _min_side(board, self.style))
            self.label_size, self.frame = _frame_for(board, self.side, self.style)
        self.size = (round(board.cols * self.side + 2 * self.frame), round(board.rows * self.side + 2 * self.frame))
        self.stroke = max(min(1.4, self.side / 5), self.side * _STROKE_SHARES[self.style])

    def whole(self) -> Iterator[Shape]:
        yield from self.ground()
        if self.style == "clues":
            size = self.side * min(0.5, 1.3 / len(str(len(self.board))))
            yield from (Text(self._at(at), str(step), size, style.INK) for step, at in self.position.steps().items())
            return
        if len(self.path_squares) > 1:
            yield self.path(0, len(self.path_squares) - 1)
        if self.position.is_closed:
            yield from self._closing_move()
        if self._fault:
            yield from self._fault_marks(self._fault)
        numbers = self.position.numbers
        knight = self.position.knight
        for step, square in sorted(zip(numbers[numbers > 0].tolist(), squares_where(numbers > 0), strict=True)):
            if square != knight or self._fault:  # a fault is told by its numbers, which the knight would hide
                yield from self.mark(square, step)
        if knight and not self._fault:
            yield from self.knight(knight)

    def ground(self) -> Iterator[Shape]:
        return self._outline() if self.style == "line" else self._chessboard()

    def path(self, first: int, last: int) -> Polyline:
        points = [self._at(square) for square in self.path_squares[first : last + 1]]
        return Polyline(points, self.stroke, self._colours.line)

    def mark(self, square: Square, step: int) -> Iterator[Shape]:
        """Yield the dot on a visited square. With room, it holds the step's number."""
        centre = self._at(square)
        ink = self._colours.line
        if self.style == "line":
            yield Disc(centre, self.stroke * (1.8 if step == 1 and not self.position.is_closed else 0.5), ink)
        elif self.style == "dots":
            if step == 1:
                yield Disc(centre, max(8, self.side * 0.42), style.INK)
                yield Disc(centre, max(6.5, self.side * 0.36), self._colours.start)
            yield Disc(centre, self.side * 0.12, ink)
        else:
            radius = self.side * (0.27 if len(self.board) < THREE_DIGITS else 0.31)
            is_solid = step == 1 or step in self._given
            yield Disc(centre, radius, style.GIVEN.colour if step in self._given else ink)
            if not is_solid:
                yield Disc(centre, radius - self.stroke * 0.6, style.PAPER)
            yield Text(centre, str(step), self.side * _number_share(self.board), style.PAPER if is_solid else style.INK)

    def knight(self, square: Square) -> Iterator[Shape]:
        """Yield the knight. On small squares it is larger than its square, so that it can be found."""
        if self.style == "line":
            return self.mark(square, 1)
        if self._is_on_paper and self.style == "numbers":  # a key must show the last number too
            return self.mark(square, len(self.path_squares))
        size = self.side * KNIGHT_SHARE if self.style == "numbers" else max(0.9 * self.side, 16)
        return knight_figure(self._at(square), size)

    def _closing_move(self) -> Iterable[Shape]:
        """Return the closing move as dashes, which differ from the path in greyscale too. A line alone has no ends."""
        last = self.path_squares[-1]
        first = self.path_squares[0]
        if self.style == "line":
            return [Polyline([self._at(last), self._at(first)], self.stroke, self._colours.line)]
        return self._dashes(last, first)

    def _dashes(self, start: Square, end: Square) -> Iterator[Shape]:
        down = end.row - start.row
        right = end.col - start.col
        for dash in range(3, 17, 3):
            points = [self._at(start, right * share / 20, down * share / 20) for share in (dash, dash + 1.9)]
            yield Polyline(points, self.stroke * 1.25, style.CLOSING_LINE)

    def _fault_marks(self, fault: Fault) -> Iterator[Shape]:
        """Yield a red ring on each square at fault, dashes for a bad move, and the legal moves that follow."""
        steps = self.position.steps()
        reached = len(self.path_squares)
        for step, square in steps.items():
            if step > reached and step - 1 in steps and is_jump(steps[step - 1], square):
                yield Polyline([self._at(steps[step - 1]), self._at(square)], self.stroke * 0.6, style.MUTED)
        if fault.kind == "no jump" and fault.other and fault.square:
            yield from self._dashes(fault.other, fault.square)
        for square in filter(None, (fault.other, fault.square)):
            yield Disc(self._at(square), max(9, self.side * 0.46), style.CLOSING_LINE)
            yield Disc(self._at(square), max(7, self.side * 0.39), style.WRONG)
            if fault.kind == "no number":
                yield Text(self._at(square), "?", self.side * 0.5, style.INK)

    def _chessboard(self) -> Iterator[Shape]:
        board = self.board
        colours = self._colours
        yield Rectangle((0, 0), *self.size, colours.frame)
        chequer = (colours.dark, colours.light) if is_dark(board, Square(0, 0)) else (colours.light, colours.dark)
        yield Chequer((self.frame, self.frame), self.side, board.rows, board.cols, chequer)
        for hole in sorted(board.without):
            yield self._square(hole, style.HOLE)
            for turn in (1, -1):
                points = [self._at(hole, way * 0.22, way * turn * 0.22) for way in (1, -1)]
                yield Polyline(points, self.stroke, style.HOLE_HATCH)
        if self.position.start and self.style != "clues":
            yield self._square(self.position.start, colours.start)
        if colours.grid and self.style != "dots":
            yield from self._grid(colours.grid)
        inside = (board.cols * self.side, board.rows * self.side)
        yield from frame_labels(board, (self.frame, self.frame), inside, self.label_size, colours.labels)

    def _grid(self, colour: str) -> Iterator[Shape]:
        rows = self.board.rows
        cols = self.board.cols
        width = self.side * 0.02
        yield from (Polyline([self._corner(row, 0), self._corner(row, cols)], width, colour) for row in range(rows + 1))
        yield from (Polyline([self._corner(0, col), self._corner(rows, col)], width, colour) for col in range(cols + 1))

    def _outline(self) -> Iterator[Shape]:
        """Yield the board as one plain patch, with a line wherever a square meets a hole or the edge."""
        board = self.board
        yield Rectangle((0, 0), *self.size, style.PAPER)
        if not self._is_on_paper:
            yield Rectangle(self._corner(0, 0), board.cols * self.side, board.rows * self.side, style.PALE_LIGHT)
            yield from (self._square(hole, style.PAPER) for hole in sorted(board.without))
        is_free = np.pad(free_mask(board), 1)
        width = max(1, self.stroke / 2)
        for row, col in squares_where(is_free[1:, 1:-1] != is_free[:-1, 1:-1]):
            yield Polyline([self._corner(row, col), self._corner(row, col + 1)], width, style.DARK)
        for row, col in squares_where(is_free[1:-1, 1:] != is_free[1:-1, :-1]):
            yield Polyline([self._corner(row, col), self._corner(row + 1, col)], width, style.DARK)

    def _corner(self, row: int, col: int) -> Point:
        return self.frame + col * self.side, self.frame + row * self.side

    def _at(self, square: Square, right: float = 0, down: float = 0) -> Point:
        return self.frame + (square.col + 0.5 + right) * self.side, self.frame + (square.row + 0.5 + down) * self.side

    def _square(self, square: Square, colour: str) -> Rectangle:
        return Rectangle(self._corner(*square), self.side, self.side, colour)


class Picture(NamedTuple):
    """What to draw. `title` says it in words."""

    position: Position
    title: str
    look: Look = Look()

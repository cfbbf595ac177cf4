"""Makes the Board, and the line beside it, show a walk as a search or a player changes it.

Before any cell is written it is read, so that nothing which the user has typed during the run is lost.
"""

import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np
import xlwings as xw

from xl_knight import style
from xl_knight.addresses import Area, bounds, cell_at
from xl_knight.errors import InputError, InvalidTourError, quoted
from xl_knight.live.hosts.busy import optional_call, waits_for_excel
from xl_knight.live.hosts.calc.engine import in_one_repaint
from xl_knight.live.knight_tour import KnightTour
from xl_knight.live.sheet.inspection import Contents
from xl_knight.live.sheet.painter import Painter
from xl_knight.live.sheet.regions import SheetRegion
from xl_knight.tours.board import Board, Square
from xl_knight.tours.rules.walk import Cell, Walk
from xl_knight.tours.tour import Tour, tour_from
from xl_knight.workbook_format import HOLE_MARK, PASSING_MARK_PATTERN, Geometry, hint_text, text_of

Numbers = Mapping[Square, int]

_MIN_EDIT_SECONDS = 0.2
_PAINT_SECONDS_PER_SQUARE, _FRAMES_PER_LINE = 0.0005, 6
_MAX_STYLED_CLUES = 1000  # each given step costs several calls


class Look(NamedTuple):
    piece: str = style.KNIGHT
    piece_font: str = style.KNIGHT_FONT
    number_size: float = style.VISITED.size
    geometry: Geometry | None = None  # where the squares change their size

    def points(self, size: float, characters: int = 0) -> float:
        """With no `characters`, it is for a step's number."""
        return self.geometry.points(size, characters or self.geometry.digits) if self.geometry else size

    def sized(self, font: style.CellFont) -> style.CellFont:
        return font._replace(size=self.points(max(font.size, self.number_size)))


class PathLine:
    """Feeds the chart: the name PathLine gets the centre of each step, with x and y from 0 to 1.

    The chart has the Board's own shape, except in format 2, where it is square.
    """

    def __init__(self, region: SheetRegion, is_square: bool) -> None:
        self._region, self._is_square = region, is_square
        self._drawn: list[Cell] | None = None  # None until what an earlier run left is gone

    def show(self, walk: Walk | None) -> bool:
        """Draw the walk, or with None clear the line. Return whether its cells allow that. It is safe to repeat."""
        box = self._region.box
        if box.cols != 2:  # a column that was inserted between the two may hold the user's work
            return False
        if self._drawn is None or (walk is None and self._drawn):
            self._region.rows(0, box.rows).clear_contents()
            self._drawn = []
        if walk and box.rows < len(walk.board):
            return False
        if walk and walk.path != self._drawn:
            self._write_changes(walk, self._drawn)
        return True

    def _write_changes(self, walk: Walk, drawn: list[Cell]) -> None:
        path, board = walk.path, walk.board
        shorter, longer = sorted((len(path), len(drawn)))
        first = shorter if path[:shorter] == drawn[:shorter] else 0
        longest = max(board.rows, board.cols)
        height, width = (longest, longest) if self._is_square else (board.rows, board.cols)
        top, left = (height - board.rows) / 2, (width - board.cols) / 2
        points: list[list[float | str]] = [
            [(left + col + 0.5) / width, 1 - (top + row + 0.5) / height] for row, col in map(walk.square, path[first:])
        ]
        blanks: list[list[float | str]] = [["", ""]] * (longer - len(path))
        self._region.rows(first, longer).raw_value = points + blanks
        self._drawn = path.copy()


@waits_for_excel
class Display(KnightTour):
    """The port, with what the buttons add: a step back, marks on free squares, and a whole walk at once.

    `given` steps stay on the Board, in a font of their own. Call `clear` or `take_over` first.
    """

    def __init__(
        self, book: xw.Book, contents: Contents, look: Look, line: PathLine | None, given: Mapping[int, Square]
    ) -> None:
        self.book, self._contents, self._region, self._look, self._line = book, contents, contents.region, look, line
        # The run keeps the time, so that it can hear the buttons.
        super().__init__(self._region.rows(0, self._region.box.rows), 0, look.piece, look.piece_font)
        self._number_font = style.VISITED._replace(size=look.points(look.number_size))
        self._piece_size = look.points(style.PIECE.size, 1)
        self._given = {square: step for step, square in given.items()}
        self._holes = dict.fromkeys(contents.holes, HOLE_MARK)
        self._shown: list[Cell] = []
        self._numbers = contents.numbers
        self._pieces = {look.piece, *contents.pieces.values()}
        self._marks: dict[Square, str] = {}
        self._are_marks_red = self._has_number_font = False
        self._next_frame = self._next_line = 0.0

    def _prepare_board(self, cells: xw.Range) -> Painter:
        """Unlike the port, this follows the name Board wherever it moves, and clears it only when asked."""
        return Painter(self.book, self._region)

    def clear(self) -> None:
        """Empty all but the holes, and leave the fonts, as the VBA does."""
        if time.monotonic() - self._contents.read_at > _MIN_EDIT_SECONDS:
            self._require_unedited_board({})
        if self._holes:
            self._painter.fill(self._holes, None)
        else:
            self._painter.clear()
        self._numbers, self._pieces = {}, {self.piece}
        self.draw_line(None)

    def take_over(self, walk: Walk | None) -> None:
        """Paint the walk in place of what the Board held, with no moment at which its steps are gone."""
        with in_one_repaint(self.book):
            self._repaint([walk.square(cell) for cell in walk.path] if walk else [])
            self._shown, self._pieces = walk.path.copy() if walk else [], {self.piece}
            self.draw_line(walk)

    def animate(self, walk: Walk, is_hurried: bool) -> None:
        """Show a walk that is about to change again. Calc must get time to paint, and the more so the larger the Board.

        So the line is drawn only now and then, and in a hurry so is the Board.
        """
        now, frame_seconds = time.monotonic(), min(1, len(walk.board) * _PAINT_SECONDS_PER_SQUARE)
        if now >= self._next_frame or not is_hurried:
            has_line = now >= self._next_line
            self.show(walk, has_line)
            self._next_frame = time.monotonic() + frame_seconds * is_hurried
            if has_line:
                self._next_line = now + _FRAMES_PER_LINE * frame_seconds

    def show(self, walk: Walk | None, has_line: bool = True) -> None:
        """Change only what differs."""
        if walk is None:
            if self._shown:
                self.take_over(None)
            return
        if walk.path != self._shown:
            with in_one_repaint(self.book):
                self._paint_changes(walk)
        if has_line:
            self.draw_line(walk)

    def draw_line(self, walk: Walk | None) -> None:
        """The line is an extra: if its cells have gone or changed their shape, it is left alone."""
        if self._line and not optional_call(partial(self._line.show, walk), self.book):
            self._line = None

    def show_exits(self, walk: Walk) -> None:
        """Write each candidate's exits, and its place in the priority order, in red."""
        places = {move: walk.jumps.index(move - walk.path[-1]) + 1 for move in walk.moves()}
        with in_one_repaint(self.book):
            self.hide_marks()
            self._are_marks_red = True
            self.show_marks({walk.square(move): hint_text(walk.exits[move], place) for move, place in places.items()})

    def show_marks(self, marks: Mapping[Square, str]) -> None:
        """Put these texts on free squares, in place of any earlier ones."""
        wanted = {square: text for square, text in marks.items() if square not in self._given}
        changed = [square for square in {**wanted, **self._marks} if wanted.get(square) != self._marks.get(square)]
        for square, cell in zip(changed, self._unedited_cells(changed), strict=True):
            if self._are_marks_red:
                exits_font = style.HINT._replace(size=self._look.points(style.HINT.size, 5))
                self._painter.set_font(cell, exits_font if square in wanted else self._number_font)
            else:
                self._painter.resize(
                    cell, self._look.points(style.MARK_SIZE, 1) if square in wanted else self._number_font.size
                )
            self._painter.write(cell, wanted.get(square, ""))
        self._marks = wanted

    def hide_marks(self) -> None:
        self.show_marks({})
        self._are_marks_red = False

    def show_table(self, table: Numbers, font: style.CellFont = style.TABLE) -> None:
        with in_one_repaint(self.book):
            self._require_unedited_board(table)
            self._painter.fill({**table, **self._holes}, self._look.sized(font))
            self._shown, self._numbers, self._marks, self._has_number_font = [], dict(table), {}, False
            self.draw_line(None)

    def checked_tour(self, board: Board) -> Tour:
        """Read the cells back, and return the tour that the checker finds in them."""
        route, holes = np.full(len(board), -1, np.int32), set()
        for area, cells in self._region.blocks():
            for square, value in self._region.filled(area, cells.raw_value):
                step = len(board) if value == self.piece and square not in board.without else value
                if isinstance(step, int | float) and step % 1 == 0 and 1 <= step <= len(board):
                    route[int(step) - 1] = square.row * board.cols + square.col
                elif text_of(value).strip() == HOLE_MARK:
                    holes.add(square)
        with suppress(InvalidTourError):
            if holes == self._contents.holes:
                return tour_from(board, route)
        raise InvalidTourError(
            "The knight has finished, but the Board does not hold a whole tour: some of its cells were changed "
            "during the run. Empty the Board, and start again."
        )

    def _paint_changes(self, walk: Walk) -> None:
        path, shown = walk.path, self._shown
        here = walk.square(path[-1])
        if self._are_marks_red:
            self.hide_marks()
        if not shown and len(path) == 1:
            self.display_piece(*self._unedited_cells([here]))
        elif shown and path[:-1] == shown:
            self._advance(walk.square(shown[-1]), here)
        elif path == shown[:-1]:
            self._retreat(walk.square(shown[-1]), here)
        elif shown and self._has_number_font and not self._marks:
            self._catch_up(walk)
        else:
            self._repaint([walk.square(cell) for cell in path])
        self._marks.pop(here, None)
        self._shown = path.copy()

    def _catch_up(self, walk: Walk) -> None:
        """Paint several moves at once, as one write to the rectangle that holds them."""
        shared = sum(takewhile(bool, map(eq, self._shown, walk.path)))
        kept = max(0, shared - 1)
        gone, added = ([walk.square(cell) for cell in path[kept:]] for path in (self._shown, walk.path))
        coming = {square: step for step, square in enumerate(added[:-1], kept + 1)}
        changed = bounds([cell_at(*square) for square in (*gone, *added)])
        self._require_unedited_board(coming, changed)
        numbers = self._numbers.copy()
        for square in gone:
            numbers.pop(square, None)
        numbers |= coming
        self._painter.fill({**self._given, **numbers, added[-1]: self.piece, **self._holes}, None, changed)
        old_cell, new_cell = self._region.cells([gone[-1], added[-1]])
        self._painter.set_font(old_cell, self._font_of(gone[-1]))
        self.display_piece(new_cell)
        self._numbers = numbers

    def _advance(self, old: Square, new: Square) -> None:
        self._step = len(self._shown)
        left_behind = {old: self._step}
        old_cell, new_cell = self._unedited_cells([old, new], left_behind)
        self.move_piece(old_cell, new_cell)
        if old in self._given:
            self._painter.set_font(old_cell, self._font_of(old))
        self._numbers |= left_behind

    def _retreat(self, old: Square, new: Square) -> None:
        old_cell, new_cell = self._unedited_cells([old, new])
        self.display_piece(new_cell)
        self._painter.set_font(old_cell, self._font_of(old))
        self._painter.write(old_cell, self._given.get(old, ""))
        del self._numbers[new]

    def _repaint(self, path: list[Square]) -> None:
        numbers = {square: step for step, square in enumerate(path[:-1], 1)}
        self._require_unedited_board(numbers)
        piece = dict.fromkeys(path[-1:], self.piece)
        self._painter.fill({**self._given, **numbers, **piece, **self._holes}, self._number_font)
        for cell in self._region.cells(piece):
            self.display_piece(cell)
        highest_first = sorted(self._given.keys() - piece, key=self._given.__getitem__, reverse=True)
        for cell in self._region.cells(highest_first[:_MAX_STYLED_CLUES]):
            self._painter.set_font(cell, self._look.sized(style.GIVEN))
        self._numbers, self._marks, self._has_number_font = numbers, {}, True

    def _font_of(self, square: Square) -> style.CellFont:
        return self._look.sized(style.GIVEN) if square in self._given else self._number_font

    def _unedited_cells(self, squares: list[Square], coming: Numbers | None = None) -> list[xw.Range]:
        cells = self._region.cells(squares) if squares else []
        self._require_ours([(square, cell.formula) for square, cell in zip(squares, cells, strict=True)], coming or {})
        return cells

    def _require_unedited_board(self, coming: Numbers, within: Area | None = None) -> None:
        for area, cells in self._region.blocks(within):
            self._require_ours(self._region.filled(area, cells.formula), coming)

    def _require_ours(self, entries: Iterable[tuple[Square, object]], coming: Numbers) -> None:
        """`coming` are the numbers about to be written. After a busy moment, some may be there already."""
        for square, entry in entries:
            text = text_of(entry).removeprefix("'")
            if square in self._contents.holes:
                is_ours = text.strip() == HOLE_MARK
            else:
                numbers = (text_of(known.get(square)) for known in (self._numbers, coming, self._given))
                is_ours = not text or text in self._pieces or text in numbers
            if not is_ours and not re.fullmatch(PASSING_MARK_PATTERN, text):
                raise InputError(
                    f"Stopped, because {quoted(text)} was put on {self._region.place(square)} during the run, "
                    "and would be lost. Take it off the Board, and start again."
                )

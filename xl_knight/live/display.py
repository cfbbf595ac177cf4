"""Makes the Board, and the line beside it, show a walk as a search or a player changes it.

Before any cell is written it is read, so that nothing which the user has typed during the run is lost.
"""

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
from xl_knight.live.hosts.extras import in_one_repaint
from xl_knight.live.knight_tour import PieceMover
from xl_knight.live.path_line import PathLine
from xl_knight.live.sheet.inspection import Contents
from xl_knight.live.sheet.painter import Painter
from xl_knight.tours.board import Board, Square
from xl_knight.tours.cells.marks import HOLE_MARK, PASSING_MARK
from xl_knight.tours.rules.walk import Cell, Walk
from xl_knight.tours.tour import Tour, tour_from
from xl_knight.workbook_format import Geometry, hint_text, text_of

Values = Mapping[Square, str | float]

_MIN_EDIT_SECONDS = 0.2  # nobody types an entry in less
_PAINT_SECONDS_PER_SQUARE = 0.0005
_FRAMES_PER_LINE = 6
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


@waits_for_excel
class Display:
    """Moves the piece as `KnightTour` does, and adds what the buttons need: a step back, marks, and a whole walk.

    `given` steps stay on the Board, in a font of their own. Call `clear` or `take_over` first.
    """

    def __init__(
        self, book: xw.Book, contents: Contents, look: Look, line: PathLine | None, given: Mapping[int, Square]
    ) -> None:
        self.book = book
        self._contents = contents
        self._region = contents.region
        self._look = look
        self._line = line
        self._painter = Painter(book, contents.region)
        self._number_font = style.VISITED._replace(size=look.points(look.number_size))
        piece_size = look.points(style.PIECE.size, 1)
        self._mover = PieceMover(self._painter, look.piece, look.piece_font, piece_size, self._number_font)
        self._given = {square: step for step, square in given.items()}
        self._holes = dict.fromkeys(contents.holes, HOLE_MARK)
        self._shown: list[Cell] = []
        self._written: dict[Square, str | float] = dict(contents.entries)  # what the cells should hold
        self._marks: dict[Square, str] = {}
        self._are_marks_red = self._has_number_font = False
        self._next_frame = self._next_line = 0.0

    def clear(self) -> None:
        """Empty all but the holes, and leave the fonts, as the VBA does."""
        if time.monotonic() - self._contents.read_at > _MIN_EDIT_SECONDS:
            self._require_unedited_board({})
        if self._holes:
            self._painter.fill(self._holes, None)
        else:
            self._painter.clear()
        self._written = {}
        self.draw_line(None)

    def take_over(self, walk: Walk | None) -> None:
        """Paint the walk in place of what the Board held, with no moment at which its steps are gone."""
        with in_one_repaint(self.book):
            self._repaint([walk.square(cell) for cell in walk.path] if walk else [])
            self._shown = walk.path.copy() if walk else []
            self.draw_line(walk)

    def animate(self, walk: Walk, is_hurried: bool) -> None:
        """Show a walk that is about to change again. Calc must get time to paint, and the more so the larger the Board.

        So the line is drawn only now and then, and in a hurry so is the Board.
        """
        now = time.monotonic()
        frame_seconds = min(1, len(walk.board) * _PAINT_SECONDS_PER_SQUARE)
        if now >= self._next_frame or not is_hurried:
            has_line = now >= self._next_line
            self.show(walk, has_line)
            self._next_frame = time.monotonic() + frame_seconds if is_hurried else 0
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
            self._set_font_of_mark(cell, is_shown=square in wanted)
            self._painter.write(cell, wanted.get(square, ""))
        self._marks = wanted

    def hide_marks(self) -> None:
        self.show_marks({})
        self._are_marks_red = False

    def show_table(self, table: Values, font: style.CellFont = style.TABLE) -> None:
        with in_one_repaint(self.book):
            self._require_unedited_board(table)
            self._painter.fill({**table, **self._holes}, self._look.sized(font))
            self._shown = []
            self._written = dict(table)
            self._marks = {}
            self._has_number_font = False
            self.draw_line(None)

    def show_typed(self, entries: Values, pieces: Iterable[Square]) -> None:
        """Put back what the Board once held, in the font for typing."""
        with in_one_repaint(self.book):
            self.show_table(entries, style.TYPED)
            for cell in self._region.cells(pieces):
                self._mover.display_piece(cell)

    def checked_tour(self, board: Board) -> Tour:
        """Read the cells back, and return the tour that the checker finds in them."""
        route = np.full(len(board), -1, np.int32)
        holes = set()
        for area, cells in self._region.blocks():
            for square, value in self._region.filled(area, cells.raw_value):
                step = len(board) if value == self._look.piece and square not in board.without else value
                if isinstance(step, int | float) and step % 1 == 0 and 1 <= step <= len(board):
                    route[int(step) - 1] = square.row * board.cols + square.col
                elif text_of(value).strip() == HOLE_MARK:
                    holes.add(square)
        with suppress(InvalidTourError):
            if holes == self._holes.keys():
                return tour_from(board, route)
        raise InvalidTourError(
            "The knight has finished, but the Board does not hold a whole tour: some of its cells were changed "
            "during the run. Empty the Board, and start again."
        )

    def _set_font_of_mark(self, cell: xw.Range, is_shown: bool) -> None:
        """A game's marks get their colour from the sheet's shading, so only their size is set."""
        if self._are_marks_red:
            exits_font = style.HINT._replace(size=self._look.points(style.HINT.size, characters=5))
            self._painter.set_font(cell, exits_font if is_shown else self._number_font)
        elif is_shown:
            self._painter.resize(cell, self._look.points(style.MARK_SIZE, 1))
        else:
            self._painter.resize(cell, self._number_font.size)

    def _paint_changes(self, walk: Walk) -> None:
        path = walk.path
        shown = self._shown
        here = walk.square(path[-1])
        if self._are_marks_red:
            self.hide_marks()
        if not shown and len(path) == 1:
            self._mover.display_piece(*self._unedited_cells([here]))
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
        numbers = self._written.copy()
        for square in gone:
            numbers.pop(square, None)
        numbers |= coming
        self._painter.fill({**self._given, **numbers, added[-1]: self._look.piece, **self._holes}, None, changed)
        old_cell, new_cell = self._region.cells([gone[-1], added[-1]])
        self._painter.set_font(old_cell, self._font_of(gone[-1]))
        self._mover.display_piece(new_cell)
        self._written = numbers

    def _advance(self, old: Square, new: Square) -> None:
        left_behind = {old: len(self._shown)}
        old_cell, new_cell = self._unedited_cells([old, new], left_behind)
        self._mover.show_move(old_cell, new_cell, len(self._shown))
        if old in self._given:
            self._painter.set_font(old_cell, self._font_of(old))
        self._written |= left_behind

    def _retreat(self, old: Square, new: Square) -> None:
        old_cell, new_cell = self._unedited_cells([old, new])
        self._mover.display_piece(new_cell)
        self._painter.set_font(old_cell, self._font_of(old))
        self._painter.write(old_cell, self._given.get(old, ""))
        del self._written[new]

    def _repaint(self, path: list[Square]) -> None:
        numbers = {square: step for step, square in enumerate(path[:-1], 1)}
        self._require_unedited_board(numbers)
        piece = dict.fromkeys(path[-1:], self._look.piece)
        self._painter.fill({**self._given, **numbers, **piece, **self._holes}, self._number_font)
        for cell in self._region.cells(piece):
            self._mover.display_piece(cell)
        highest_first = sorted(self._given.keys() - piece, key=self._given.__getitem__, reverse=True)
        for cell in self._region.cells(highest_first[:_MAX_STYLED_CLUES]):
            self._painter.set_font(cell, self._look.sized(style.GIVEN))
        self._written = dict(numbers)
        self._marks = {}
        self._has_number_font = True

    def _font_of(self, square: Square) -> style.CellFont:
        return self._look.sized(style.GIVEN) if square in self._given else self._number_font

    def _unedited_cells(self, squares: list[Square], coming: Values | None = None) -> list[xw.Range]:
        cells = self._region.cells(squares) if squares else []
        self._require_ours([(square, cell.formula) for square, cell in zip(squares, cells, strict=True)], coming or {})
        return cells

    def _require_unedited_board(self, coming: Values, within: Area | None = None) -> None:
        for area, cells in self._region.blocks(within):
            self._require_ours(self._region.filled(area, cells.formula), coming)

    def _require_ours(self, entries: Iterable[tuple[Square, object]], coming: Values) -> None:
        """`coming` are the numbers about to be written. After a busy moment, some may be there already."""
        for square, entry in entries:
            text = text_of(entry).removeprefix("'")
            if square in self._holes:
                is_ours = text.strip() in (HOLE_MARK, self._contents.holes[square].strip())
            else:
                numbers = (text_of(known.get(square)) for known in (self._written, coming, self._given))
                is_ours = not text or text == self._look.piece or text in numbers
            if not is_ours and not PASSING_MARK.fullmatch(text):
                raise InputError(
                    f"Stopped, because {quoted(text)} was put on {self._region.place(square)} during the run, "
                    "and would be lost. Take it off the Board, and start again."
                )

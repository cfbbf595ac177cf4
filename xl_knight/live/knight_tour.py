"""The port of the VBA class, member by member.

It chooses its moves with a `Walk`, and shows them as a `PieceMover`. The button Start uses the same two, through
`Playback` and `Display`. Each member waits while Excel is busy.
"""

import math
import random
import time

import xlwings as xw

from xl_knight import style
from xl_knight.errors import InputError, quoted
from xl_knight.live.hosts.busy import retry_while_busy
from xl_knight.live.sheet.painter import Painter
from xl_knight.live.sheet.regions import region_of
from xl_knight.tours.board import Board, Square
from xl_knight.tours.rules.table import warnsdorff
from xl_knight.tours.rules.walk import RandomSource, Walk


class PieceMover:
    """The part of the VBA class that shows a move: it gives cells a text and a font."""

    def __init__(
        self,
        painter: Painter,
        piece: str,
        piece_font: str,
        piece_size: float = style.PIECE.size,
        number_font: style.CellFont = style.VISITED,
    ) -> None:
        self.piece = piece
        self.piece_font = piece_font
        self._painter = painter
        self._piece_size = piece_size
        self._number_font = number_font

    def display_piece(self, square: xw.Range) -> None:
        self._painter.set_font(square, style.PIECE._replace(size=self._piece_size, name=self.piece_font))
        self._painter.write(square, self.piece)

    def remove_piece(self, square: xw.Range) -> None:
        """Give the square the font of a visited one. As in the VBA, its value stays."""
        self._painter.set_font(square, self._number_font)

    def show_move(self, from_square: xw.Range, to_square: xw.Range, step: int) -> None:
        """Move the piece at once, and leave `step` behind."""
        # The piece is put down before it is lifted. Wherever Python is killed, it is then still on the board,
        # and the next Start knows the numbers for its own.
        self.display_piece(to_square)
        self.remove_piece(from_square)
        self._painter.write(from_square, step)


class KnightTour(PieceMover):
    """Moves a piece over a range by Warnsdorff's rule, leaving the number of each step behind.

    A square is an xlwings range of one cell. `delay` is in seconds, and `rng` is anything with `random()`.
    Like the VBA, binding a range clears its contents.
    """

    def __init__(
        self,
        board_area: xw.Range,
        delay: float = 0.25,
        piece: str = "X",
        piece_font: str = style.TEXT_FONT,
        rng: RandomSource | None = None,
    ) -> None:
        self.delay = delay
        self._rng = random.Random() if rng is None else rng
        self.board_area = board_area
        super().__init__(self._painter, piece, piece_font)

    @property
    def board_area(self) -> xw.Range:
        """Setting it clears the new board and starts afresh."""
        return self._board_area

    @board_area.setter
    def board_area(self, cells: xw.Range) -> None:
        if not isinstance(cells, xw.Range):
            raise InputError(f"{quoted(cells)} is not an xlwings range. Pass book.names['Board'].refers_to_range.")
        painter = retry_while_busy(lambda: Painter(cells.sheet.book, region_of(cells)))
        painter.region.require_live_size()
        painter.clear()
        self._painter = painter
        self._board_area = cells
        self._walk: Walk | None = None
        self._step = 1  # the step that the piece is on, which is the next number to leave behind
        self._last_move = 0.0

    @property
    def delay(self) -> float:
        return self._delay

    @delay.setter
    def delay(self, seconds: float) -> None:
        if not isinstance(seconds, int | float) or not 0 <= seconds < math.inf:
            raise InputError(f"{quoted(seconds)} is not a delay. Give a number of seconds from 0.")
        self._delay = float(seconds)

    def get_random_square_from_board(self) -> xw.Range:
        return self._painter.cell(random_square(self._painter.region.board, self._rng))

    def get_next_move(self, square: xw.Range) -> xw.Range | None:
        """Count `square` as visited, and return the best move from it; None if there is none."""
        here = self._painter.square(square)
        if self._walk is None:
            self._walk = Walk(self._painter.region.board, here, self._rng)
        elif self._walk.free[cell := self._walk.cell(here)]:
            self._walk.push(cell)
        else:
            self._walk.path.append(cell)  # asked again about a square that is visited already
        moves = warnsdorff(self._walk)
        return self._painter.cell(self._walk.square(moves[0])) if moves else None

    def display_piece(self, square: xw.Range) -> None:
        super().display_piece(square)
        self._last_move = self._last_move or time.monotonic()

    def move_piece(self, from_square: xw.Range, to_square: xw.Range) -> None:
        """Wait until `delay` has passed since the last move began, then move the piece and leave a number."""
        now = time.monotonic()
        self._last_move = max(now, (self._last_move or now) + self._delay)
        time.sleep(self._last_move - now)
        self.show_move(from_square, to_square, self._step)
        self._step += 1


def random_square(board: Board, source: RandomSource) -> Square:
    """One draw picks a square in reading order, as in the VBA."""
    index = int(len(board) * source.random())
    return list(board)[index] if board.without else Square(*divmod(index, board.cols))

"""The port of the VBA class, member by member. Start moves the piece with it too.

It chooses its moves with a `Walk`, and has a `Painter` write the cells. Each member waits while Excel is busy.
"""

import math
import random
import time
from collections.abc import Callable

import xlwings as xw

from xl_knight import style
from xl_knight.errors import InputError, quoted
from xl_knight.live.hosts.busy import Result, retry_while_busy
from xl_knight.live.painter import Painter
from xl_knight.live.regions import SheetRegion, region_of
from xl_knight.tours.board import Board, Square
from xl_knight.tours.rules.table import warnsdorff
from xl_knight.tours.rules.walk import RandomSource, Walk


class KnightTour:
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
        self.delay, self.piece, self.piece_font = delay, piece, piece_font
        self._rng = random.Random() if rng is None else rng
        self.board_area = board_area

    @property
    def board_area(self) -> xw.Range:
        """Setting it clears the new board and starts afresh."""
        return self._board_area

    @board_area.setter
    def board_area(self, cells: xw.Range) -> None:
        if isinstance(cells, SheetRegion):  # from a button: the region follows its name, and the caller clears it
            region = cells
        elif isinstance(cells, xw.Range):
            region = retry_while_busy(lambda: region_of(cells))
        else:
            raise InputError(f"{quoted(cells)} is not an xlwings range. Pass book.names['Board'].refers_to_range.")
        region.require_live_size()
        self._board_area, self._region, self._painter = cells, region, Painter(region)
        self._book = retry_while_busy(lambda: region.sheet.book)
        self._walk: Walk | None = None
        self._last_move = 0.0
        if region is not cells:
            self._in_excel(self._painter.clear)

    @property
    def delay(self) -> float:
        return self._delay

    @delay.setter
    def delay(self, seconds: float) -> None:
        if not isinstance(seconds, int | float) or not 0 <= seconds < math.inf:
            raise InputError(f"{quoted(seconds)} is not a delay. Give a number of seconds from 0.")
        self._delay = float(seconds)

    def get_random_square_from_board(self) -> xw.Range:
        return self._cell(random_square(self._region.board, self._rng))

    def get_next_move(self, square: xw.Range) -> xw.Range | None:
        """Count `square` as visited, and return the best move from it; None if there is none."""
        here = self._in_excel(lambda: self._square(square))
        if self._walk is None:
            self._walk = Walk(self._region.board, here, self._rng)
        elif self._walk.free[cell := self._walk.cell(here)]:
            self._walk.push(cell)
        else:
            self._walk.path.append(cell)  # asked again about a square that is visited already
        moves = warnsdorff(self._walk)
        return self._cell(self._walk.square(moves[0])) if moves else None

    def display_piece(self, square: xw.Range) -> None:
        self._in_excel(lambda: self._painter.set_font(square, style.PIECE._replace(name=self.piece_font)))
        self._in_excel(lambda: self._painter.write(square, self.piece))
        self._last_move = self._last_move or time.monotonic()

    def remove_piece(self, square: xw.Range) -> None:
        """Give the square the font of a visited one. As in the VBA, its value stays."""
        self._in_excel(lambda: self._painter.set_font(square, self._painter.number_font))

    def move_piece(self, from_square: xw.Range, to_square: xw.Range) -> None:
        """Wait until `delay` has passed since the last move began, then move the piece and leave a number."""
        now = time.monotonic()
        self._last_move = max(now, (self._last_move or now) + self._delay)
        time.sleep(self._last_move - now)
        # The piece is put down before it is lifted. Wherever Python is killed, it is then still on the board,
        # and the next Start knows the numbers for its own.
        self.display_piece(to_square)
        self.remove_piece(from_square)
        self._in_excel(lambda: self._painter.write(from_square, self._painter.step))
        self._painter.step += 1

    def _in_excel(self, call: Callable[[], Result]) -> Result:
        return retry_while_busy(call, self._book)

    def _cell(self, square: Square) -> xw.Range:
        return self._in_excel(lambda: self._region.cells([square])[0])

    def _square(self, cell: xw.Range) -> Square:
        square = self._region.square(cell.row, cell.column) if isinstance(cell, xw.Range) else None
        if square is None or square not in self._region.board:
            name = cell.address if square else quoted(cell)
            raise InputError(f"{name} is not a square of the board. Pass one cell of board_area.")
        return square


def painter_of(knight: KnightTour) -> Painter:
    """For what the panel adds to the VBA: taking a move back, showing exits, and painting many squares at once."""
    return knight._painter


def random_square(board: Board, source: RandomSource) -> Square:
    """One draw picks a square in reading order, as in the VBA."""
    index = int(len(board) * source.random())
    return list(board)[index] if board.without else Square(*divmod(index, board.cols))

"""A set of squares as an integer, with one bit for each. Each row has two spare bits, so a jump is a plain shift."""

from collections.abc import Iterator
from functools import lru_cache

from xl_knight.tours.board import DOWNWARDS, Board, Square

Squares = int


class Bits:
    """The squares of one board, as bits."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self._stride = board.cols + 2
        self.all: Squares = sum(map(self.of, board))
        self._shifts = [down * self._stride + right for down, right in DOWNWARDS]
        self.a_jump_from = lru_cache(maxsize=1 << 16)(self._a_jump_from)

    def of(self, square: Square) -> Squares:
        return 1 << (square.row * self._stride + square.col)

    def name(self, one: Squares) -> str:
        return self.board.name(Square(*divmod(one.bit_length() - 1, self._stride)))

    def _a_jump_from(self, squares: Squares) -> Squares:
        reached = 0
        for shift in self._shifts:
            reached |= squares << shift | squares >> shift
        return reached & self.all


def each(squares: Squares) -> Iterator[Squares]:
    """
    >>> list(each(0b1010))
    [2, 8]
    """
    while squares:
        lowest = squares & -squares
        yield lowest
        squares ^= lowest

"""A tour, and the check that every tour passes. It shares no code with the solvers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_knight.errors import InputError, InvalidTourError
from xl_knight.tours.board import Board, Route, Square, SquareLike, is_jump, name_of, route_through, square_of
from xl_knight.tours.request import Request

_CHUNK = 1 << 15  # small enough for the processor's cache


class Origin(NamedTuple):
    """How a tour was found. Only a search by rule has counts."""

    request: Request
    positions: int | None = None
    dead_ends: int | None = None


class Tour:
    """Every square of a board, once each, a knight's move apart. Anything else raises `InvalidTourError`.

    >>> Tour(Board(3, 4), "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2".split()).numbers.tolist()
    [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]
    """

    def __init__(self, board: Board, squares: Iterable[SquareLike]) -> None:
        try:
            route = route_through(board, (square_of(board, square) for square in squares))
        except InputError as error:
            raise InvalidTourError(f"Not a tour: {error}") from None
        self._adopt(board, route, None)

    def _adopt(self, board: Board, route: Route, origin: Origin | None) -> None:
        self._board, self._route, self._origin = board, route, origin
        self._numbers = _checked_numbers(board, route)
        self._numbers.flags.writeable = self._route.flags.writeable = False

    @property
    def board(self) -> Board:
        return self._board

    @property
    def numbers(self) -> NDArray[np.int32]:
        """A read-only rows x cols array: steps from 1, holes 0."""
        return self._numbers

    @property
    def is_closed(self) -> bool:
        return is_jump(self[0], self[-1])

    def __len__(self) -> int:
        return len(self._route)

    def __getitem__(self, index: int) -> Square:
        return _square(self._board, self._route[index])

    def __iter__(self) -> Iterator[Square]:
        for first in range(0, len(self), _CHUNK):
            rows, cols = np.divmod(self._route[first : first + _CHUNK], self._board.cols)
            yield from map(Square, rows.tolist(), cols.tolist())

    def __repr__(self) -> str:
        kind = "closed" if self.is_closed else "open"
        return f"<{kind} Tour of {self._board} from {name_of(self._board, self[0])}>"


def tour_from(board: Board, route: Route, origin: Origin | None = None) -> Tour:
    """Check a route and return it as a tour, with no object per square."""
    tour = Tour.__new__(Tour)
    tour._adopt(board, route, origin)
    return tour


def origin_of(tour: Tour) -> Origin | None:
    return tour._origin


def first_bad_move(cols: int, route: Route) -> int | None:
    """Return the index of the first square that is not left by a knight's move."""
    for first in range(0, len(route) - 1, _CHUNK):
        part = route[first : first + _CHUNK + 1]
        row = part // cols
        col = part - row * cols
        bad = np.abs((row[1:] - row[:-1]) * (col[1:] - col[:-1])) != 2
        if bad.any():
            return first + int(bad.argmax())
    return None


def _square(board: Board, index: int) -> Square:
    return Square(*divmod(int(index), board.cols))


def _checked_numbers(board: Board, route: Route) -> NDArray[np.int32]:
    def name(index: int) -> str:
        return name_of(board, _square(board, route[index]))

    numbers = np.zeros(board.rows * board.cols, np.int32)
    for first in range(0, len(route), _CHUNK):
        part = route[first : first + _CHUNK]
        if part.min() < 0 or part.max() >= len(numbers):
            raise InvalidTourError(f"Not a tour: it leaves the {board} board.")
        numbers[part.astype(np.intp)] = np.arange(first + 1, first + 1 + len(part), dtype=np.int32)
    if np.count_nonzero(numbers) != len(route):
        again = int((numbers[route] != np.arange(1, len(route) + 1)).argmax())
        raise InvalidTourError(f"Not a tour: {name(again)} is visited twice.")
    if (bad := first_bad_move(board.cols, route)) is not None:
        raise InvalidTourError(f"Not a tour: {name(bad)} to {name(bad + 1)} is not a knight's move.")
    grid = numbers.reshape(board.rows, board.cols)
    if entered := [hole for hole in board.without if grid[hole]]:
        raise InvalidTourError(f"Not a tour: it lands on the hole {name_of(board, min(entered))}.")
    if len(route) != len(board):
        raise InvalidTourError(f"Not a tour: it visits {len(route)} of the {len(board)} squares.")
    return grid

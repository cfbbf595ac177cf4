"""A tour, and the check that every tour passes when it is made. The check shares no code with the solvers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from xl_knight.errors import InputError, InvalidTourError, counted, quoted
from xl_knight.tours.board import (
    Board,
    BoardLike,
    Route,
    Square,
    SquareLike,
    as_a_board,
    describe,
    is_jump,
    route_through,
    square_at,
    squares_along,
)
from xl_knight.tours.drawing.svg import svg_for_a_notebook
from xl_knight.tours.features import turns_and_crossings
from xl_knight.tours.position import CHUNK, Position, first_bad_move
from xl_knight.tours.request import Request
from xl_knight.tours.rules.search import SearchStats


class Origin(NamedTuple):
    """How a tour was found. Only a search by rule has stats."""

    request: Request
    stats: SearchStats | None = None


class Tour:
    """Every square of a board, once each, a knight's move apart. Anything else raises `InvalidTourError`.

    >>> tour = Tour(Board(3, 4), "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2".split())
    >>> print(tour)
        a  b  c  d
    3   1  4  7 10
    2  12  9  2  5
    1   3  6 11  8
    """

    def __init__(self, board: BoardLike, squares: Iterable[SquareLike]) -> None:
        board = as_a_board(board)
        if not isinstance(squares, Iterable):
            raise InputError(f"{quoted(squares)} is not a list of squares. Pass one such as ['a1', 'b3'].")
        try:
            route = route_through(board, map(board.square, squares))
        except InputError as error:
            raise InvalidTourError(f"Not a tour: {error}") from None
        self._adopt(board, route, None)

    def _adopt(self, board: Board, route: Route, origin: Origin | None) -> None:
        self._board = board
        self._route = route
        self.origin = origin
        self._numbers = _checked_numbers(board, route)
        self._numbers.flags.writeable = False
        self._route.flags.writeable = False

    @property
    def board(self) -> Board:
        return self._board

    @property
    def numbers(self) -> NDArray[np.int32]:
        """A read-only rows x cols array: steps from 1, holes 0."""
        return self._numbers

    @property
    def position(self) -> Position:
        return Position(self._board, self._numbers, self._route)

    @property
    def names(self) -> list[str]:
        """The squares in order, as in chess."""
        return [self._board.name(square) for square in self]

    @property
    def is_closed(self) -> bool:
        return is_jump(self[0], self[-1])

    @property
    def crossings(self) -> int:
        """The pairs of moves that cross, with the closing move if it has one."""
        return turns_and_crossings(self.position)[1]

    @property
    def turns(self) -> int:
        """The squares on which its line does not go straight on."""
        return turns_and_crossings(self.position)[0]

    @property
    def seed(self) -> int | None:
        """The seed of the search that found it, or None if no search did."""
        return self.origin.request.seed if self.origin else None

    def index(self, square: SquareLike) -> int:
        """Return a square's place in the tour, from 0."""
        return int(self._numbers[self._board.square(square)]) - 1

    def __len__(self) -> int:
        return len(self._route)

    @overload
    def __getitem__(self, index: int) -> Square: ...
    @overload
    def __getitem__(self, index: slice) -> list[Square]: ...
    def __getitem__(self, index: int | slice) -> Square | list[Square]:
        if isinstance(index, slice):
            return squares_along(self._board, self._route[index])
        return square_at(self._board, self._route[index])

    def __iter__(self) -> Iterator[Square]:
        for first in range(0, len(self), CHUNK):
            yield from self[first : first + CHUNK]

    def __contains__(self, square: object) -> bool:
        return square in self._board

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tour):
            return NotImplemented
        return self._board == other._board and np.array_equal(self._route, other._route)

    def __hash__(self) -> int:
        return hash((self._board, *self[:16]))

    def __str__(self) -> str:
        return "\n".join(self.position.lines())

    def __repr__(self) -> str:
        kind = "closed" if self.is_closed else "open"
        return f"<{kind} Tour of {self._board} from {self._board.name(self[0])}>"

    def _repr_svg_(self) -> str | None:
        return svg_for_a_notebook(self.position, summary(self))


def tour_from(board: Board, route: Route, origin: Origin | None = None) -> Tour:
    """Check a route and return it as a tour, with no object per square."""
    tour = Tour.__new__(Tour)
    tour._adopt(board, route, origin)
    return tour


def _checked_numbers(board: Board, route: Route) -> NDArray[np.int32]:
    def name(index: int) -> str:
        return board.name(square_at(board, route[index]))

    numbers = np.zeros(board.rows * board.cols, np.int32)
    for first in range(0, len(route), CHUNK):
        part = route[first : first + CHUNK]
        if part.min() < 0 or part.max() >= len(numbers):
            raise InvalidTourError(f"Not a tour: it leaves the {board} board.")
        numbers[part.astype(np.intp)] = np.arange(first + 1, first + 1 + len(part), dtype=np.int32)
    if np.count_nonzero(numbers) != len(route):
        was_overwritten = numbers[route] != np.arange(1, len(route) + 1)
        raise InvalidTourError(f"Not a tour: {name(int(was_overwritten.argmax()))} is visited twice.")
    if (bad := first_bad_move(board.cols, route)) is not None:
        raise InvalidTourError(f"Not a tour: {name(bad)} to {name(bad + 1)} is not a knight's move.")
    grid = numbers.reshape(board.rows, board.cols)
    if entered := [hole for hole in board.without if grid[hole]]:
        raise InvalidTourError(f"Not a tour: it lands on the hole {board.name(min(entered))}.")
    if len(route) != len(board):
        raise InvalidTourError(f"Not a tour: it visits {len(route)} of the {len(board)} squares.")
    return grid


def summary(tour: Tour) -> str:
    """
    >>> from xl_knight import Board, find_tour
    >>> summary(find_tour(Board(5, 5), "a1", "e5", seed=7))
    'an open tour of the 5x5 board from a1 to e5, seed 7'
    """
    board = tour.board
    origin = tour.origin
    kind = "a closed" if tour.is_closed else "an open"
    text = f"{kind} tour of the {describe(board)} from {board.name(tour[0])} to {board.name(tour[-1])}"
    if origin and (measure := origin.request.fewest):
        number = getattr(tour, measure)
        claim = "the fewest possible" if number <= origin.request.least_possible else "the fewest found"
        text += f", with {counted(number, measure.removesuffix('s'))} ({claim})"
    if origin:
        text += f", seed {origin.request.seed}"
    if origin and origin.request.rule:
        text += f" (rule {origin.request.rule.name}; {origin.stats})"
    return text

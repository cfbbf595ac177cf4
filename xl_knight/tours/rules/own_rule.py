"""A rule that a user writes: a plain function from a walk, seen in squares, to the moves to try."""

from collections import UserList
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from xl_knight.errors import InputError, quoted
from xl_knight.tours.board import Board, Square, SquareLike
from xl_knight.tours.rules.walk import Cell, CellWalk


class PathInSquares(UserList[Square]):
    """A list that is made only when more is asked of it than its length, a square or a slice."""

    def __init__(self, squares: Iterable[Square] | None = None, *, walk: CellWalk | None = None) -> None:
        self._walk = walk
        self._cells = walk.shared_path() if walk else []
        self._length = len(self._cells)
        if walk is None:
            self.data = list(squares or ())

    @cached_property
    def data(self) -> list[Square]:  # type: ignore[override]
        return self._squares(slice(None))

    def _squares(self, part: slice) -> list[Square]:
        assert self._walk is not None
        return [self._walk.square(self._cells[index]) for index in range(self._length)[part]]

    def __len__(self) -> int:
        return len(self.data) if "data" in vars(self) else self._length

    def __getitem__(self, index: Any) -> Any:
        if "data" in vars(self) or self._walk is None:
            return self.data[index]
        if isinstance(index, slice):
            return self._squares(index)
        return self._walk.square(self._cells[range(self._length)[index]])

    def __iter__(self) -> Iterator[Square]:
        return iter(self.data)

    def __contains__(self, square: object) -> bool:
        walk = self._walk
        is_current = walk and "data" not in vars(self) and walk.path is self._cells and len(walk.path) == self._length
        if walk and is_current and isinstance(square, Square):
            return square in walk.board and not walk.free[walk.cell(square)]
        return square in self.data


class Walk:
    """The walk so far, as a user's rule is given it. Nothing that it does to this can change the search."""

    def __init__(self, walk: CellWalk) -> None:
        self._walk = walk

    @property
    def board(self) -> Board:
        return self._walk.board

    @property
    def here(self) -> Square:
        return self._walk.square(self._walk.path[-1])

    @property
    def path(self) -> "PathInSquares":
        """The squares so far, from the start to `here`."""
        return PathInSquares(walk=self._walk)

    @property
    def step(self) -> int:
        """The knight's step, which is 1 on the first square."""
        return len(self._walk.path)

    def visited(self, square: SquareLike) -> bool:
        return not self._walk.free[self._walk.cell(self.board.square(square))]

    def moves(self) -> list[Square]:
        """Return the legal moves, in priority order."""
        return [self._walk.square(cell) for cell in self._walk.moves()]

    def exits(self, square: SquareLike) -> int:
        """Return how many unvisited squares are a jump from this one."""
        return self._walk.exits[self._walk.cell(self.board.square(square))]


OwnRule = Callable[[Walk], Iterable[SquareLike]]


class OwnMoves:
    """A user's rule. A tour needs only its name, so a pickle leaves out the function, which may be a lambda."""

    def __init__(self, rule: OwnRule, name: str) -> None:
        self._rule = rule
        self._name = name

    def __call__(self, walk: CellWalk) -> list[Cell]:
        legal = walk.moves()
        if not legal:  # a rule may then use min or random.choice with no care for an empty list
            return []
        view = Walk(walk)
        answer = self._rule(view)
        if isinstance(answer, str | Square) or not isinstance(answer, Iterable):
            raise InputError(
                f"The rule {self._name} returned {quoted(answer)}, which is not a list of squares. "
                "Return the moves to try, best first, such as walk.moves() or [square]."
            )
        moves = []
        for square in answer:
            cell = walk.cell(view.board.square(square)) if square in view.board else None
            if cell is None or cell not in legal:
                shown = quoted(square) if cell is None else view.board.name(square)
                here = view.board.name(view.here)
                choices = ", ".join(map(view.board.name, view.moves()))
                raise InputError(
                    f"The rule {self._name} chose {shown}, which is not a legal move from {here} at step "
                    f"{view.step}. Return only squares from walk.moves(), which here are {choices}."
                )
            moves.append(cell)
        return list(dict.fromkeys(moves))

    def __getstate__(self) -> dict[str, str]:
        return {"_name": self._name}

"""A rule that a user writes: a plain function from a walk, seen in squares, to the moves to try."""

from collections.abc import Callable, Iterable

from xl_knight.errors import InputError, quoted
from xl_knight.tours.board import Board, Square, SquareLike
from xl_knight.tours.rules.walk import Cell, Walk


class WalkInSquares:
    """What a user's rule is given. Nothing that it does to this can change the search."""

    def __init__(self, walk: Walk) -> None:
        self._walk = walk

    @property
    def board(self) -> Board:
        return self._walk.board

    @property
    def here(self) -> Square:
        return self._walk.square(self._walk.path[-1])

    @property
    def path(self) -> list[Square]:
        """The squares so far, from the start to `here`."""
        return [self._walk.square(cell) for cell in self._walk.path]

    def moves(self) -> list[Square]:
        """Return the legal moves, in priority order."""
        return [self._walk.square(cell) for cell in self._walk.moves()]

    def exits(self, square: SquareLike) -> int:
        """Return how many unvisited squares are a jump from this one."""
        return self._walk.exits[self._walk.cell(self.board.square(square))]


OwnRule = Callable[[WalkInSquares], Iterable[SquareLike]]


class OwnMoves:
    """A tour needs only the name of its rule. So a pickle leaves out the function, which may be a lambda."""

    def __init__(self, rule: OwnRule, name: str) -> None:
        self._rule, self._name = rule, name

    def __call__(self, walk: Walk) -> list[Cell]:
        return _checked_moves(self._rule, self._name, walk)

    def __getstate__(self) -> dict[str, str]:
        return {"_name": self._name}


def _checked_moves(rule: OwnRule, name: str, walk: Walk) -> list[Cell]:
    legal = walk.moves()
    if not legal:  # a rule may then use min or random.choice with no care for an empty list
        return []
    view = WalkInSquares(walk)
    answer = rule(view)
    if isinstance(answer, str | Square) or not isinstance(answer, Iterable):
        raise InputError(
            f"The rule {name} returned {quoted(answer)}, which is not a list of squares. "
            "Return the moves to try, best first, such as walk.moves() or [square]."
        )
    moves = []
    for square in answer:
        cell = walk.cell(view.board.square(square)) if square in view.board else None
        if cell is None or cell not in legal:
            shown = quoted(square) if cell is None else view.board.name(square)
            choices = ", ".join(map(view.board.name, view.moves()))
            raise InputError(
                f"The rule {name} chose {shown}, which is not a legal move from {view.board.name(view.here)} at step "
                f"{len(walk.path)}. Return only squares from walk.moves(), which here are {choices}."
            )
        moves.append(cell)
    return list(dict.fromkeys(moves))

"""A tour that somebody makes by hand, one move at a time.

A hint is never a guess. It is the next move of a whole tour that the solver has found, or a proof that none is left.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from xl_knight.errors import GaveUpError
from xl_knight.tours.board import Board, Square, is_jump, squares_along
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.position import Position
from xl_knight.tours.request import Request
from xl_knight.tours.solving.methods import first_losing_step, has_tour, route_if_any
from xl_knight.tours.tour import tour_from


class Hint(NamedTuple):
    """A hint. With "move", `square` is where to go. With "go back", `step` is the last that has a tour, if known."""

    kind: Literal["move", "go back", "no tour", "unknown"]
    square: Square | None = None
    step: int | None = None


class Game:
    """A game by hand. Of `steps`, the path from step 1 has been played, and the knight must keep to the rest.

    `closed` and `end` are what hints aim for. The player is free to end anywhere.
    """

    def __init__(
        self, board: Board, steps: Mapping[int, Square], closed: bool = False, end: Square | None = None
    ) -> None:
        self.board = board
        self.closed = closed
        self.end = end
        self.path = squares_along(board, Position.of(board, steps).route)
        self.given = {step: square for step, square in steps.items() if step > len(self.path)}
        self._plan: list[Square] = []  # the tour of the latest hint

    @property
    def is_won(self) -> bool:
        return len(self.path) == len(self.board)

    def moves(self) -> list[Square]:
        """Return where the knight may go next. Before it has a square, that is none."""
        near = self.board.neighbours(self.path[-1]) if self.path else []
        return [square for square in near if not self.objection(square)]

    def objection(self, square: Square) -> str | None:
        """Return why the knight may not go to this square, or None if it may."""
        name = self.board.name(square)
        step = len(self.path) + 1
        if square in self.board.without:
            return f"{name} is a hole"
        if square in self.path:
            return f"{name} has been visited"
        if self.path and not is_jump(self.path[-1], square):
            return f"{name} is not a knight's move from {self.board.name(self.path[-1])}"
        if self.given.get(step, square) != square:
            return f"step {step} is given on {self.board.name(self.given[step])}"
        kept_for = [other for other, place in self.given.items() if place == square and other != step]
        return f"{name} is kept for step {kept_for[0]}" if kept_for else None

    def move(self, square: Square) -> None:
        self.path.append(square)

    def undo(self) -> None:
        del self.path[-1:]

    def hint(self, deadline: Deadline) -> Hint:
        played = len(self.path)
        if not self._plan or self._plan[:played] != self.path:
            try:
                plan = self._tour_from_here(deadline)
            except GaveUpError:
                return Hint("unknown")
            if plan is None:
                return self._way_back(deadline)
            self._plan = plan
        return Hint("move", self._plan[played])

    def _fixed_steps(self) -> dict[int, Square]:
        if self.end is None or self.end in self.given.values():
            return self.given
        return {len(self.board): self.end, **self.given}

    def _request(self, played: int) -> Request:
        return Request(self.board, self._fixed_steps() | dict(enumerate(self.path[:played], 1)), self.closed)

    def _before_the_end_square(self) -> int:
        """Return how many steps were played before the knight landed too early on the end, if it did."""
        end = self._fixed_steps().get(len(self.board))
        return self.path.index(end) if end is not None and end in self.path else len(self.path)

    def _tour_from_here(self, deadline: Deadline) -> list[Square] | None:
        if self._before_the_end_square() < len(self.path):
            return None
        route = route_if_any(self._request(len(self.path)), deadline)
        return None if route is None else list(tour_from(self.board, route))

    def _way_back(self, deadline: Deadline) -> Hint:
        fixed = self._fixed_steps()
        played = self._before_the_end_square()
        request = self._request(played)
        could_be_done = has_tour(replace(request, steps=fixed), deadline)
        if not could_be_done:
            return Hint("no tour" if could_be_done is False else "go back")
        if played < len(self.path) and (is_open := has_tour(request, deadline)) is not False:
            return Hint("go back", step=played if is_open else None)
        lost_at = first_losing_step(request, deadline, kept=fixed)
        return Hint("go back", step=None if lost_at is None else lost_at - 1)

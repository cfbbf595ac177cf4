"""A position is a board with some steps placed. A tour, a puzzle, a stuck game and a file's contents are all positions.

Nothing is promised about the steps: they may repeat, or lie too far apart. `route` is the part that is sound.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xl_knight.tours.board import Board, Route, Square, column_name, is_jump, square_at, squares_where
from xl_knight.tours.deadline import report_progress

CHUNK = 1 << 15  # squares at a time: small enough for the processor's cache


class Position:
    """Steps on a board. `numbers` is a rows x cols array with steps from 1, and 0 at free squares and holes."""

    def __init__(self, board: Board, numbers: NDArray[np.int32], known_route: Route | None = None) -> None:
        self.board = board
        self.numbers = numbers
        if known_route is not None:
            self.route = known_route

    @classmethod
    def of(cls, board: Board, steps: Mapping[int, Square] | None = None) -> "Position":
        numbers = np.zeros((board.rows, board.cols), np.int32)
        for step, square in (steps or {}).items():
            numbers[square] = step
        return cls(board, numbers)

    @cached_property
    def route(self) -> Route:
        """Return the path from step 1, for as long as each step is there once and a jump from the one before."""
        flat = self.numbers.ravel()
        total = len(self.board)
        times = np.bincount(np.minimum(flat, total + 1), minlength=total + 2)[1 : total + 1]
        length = total if (times == 1).all() else int((times != 1).argmax())
        indices = ((flat > 0) & (flat <= length)).nonzero()[0]
        route = np.empty(length, np.int32)
        route[flat[indices] - 1] = indices
        bad = first_bad_move(self.board.cols, route)
        return route if bad is None else route[: bad + 1]

    @property
    def placed(self) -> int:
        return int(np.count_nonzero(self.numbers))

    @property
    def repeats(self) -> int:
        return self.placed - len(np.unique(self.numbers[self.numbers > 0]))

    @property
    def start(self) -> Square | None:
        return square_at(self.board, self.route[0]) if len(self.route) else None

    @property
    def knight(self) -> Square | None:
        """Return the square that the path from step 1 has got to."""
        return square_at(self.board, self.route[-1]) if len(self.route) else None

    @property
    def is_tour(self) -> bool:
        return len(self.route) == len(self.board)

    @property
    def is_closed(self) -> bool:
        return self.is_tour and self.start is not None and self.knight is not None and is_jump(self.start, self.knight)

    def squares_of(self, step: int) -> list[Square]:
        return squares_where(self.numbers == step)

    def steps(self) -> dict[int, Square]:
        """Return the square of each step, in the order of the steps."""
        is_placed = self.numbers > 0
        return dict(sorted(zip(self.numbers[is_placed].tolist(), squares_where(is_placed), strict=True)))

    def texts(self, hole: str = "#", free: str = ".") -> Iterator[list[str]]:
        """Yield each row, with a number or a mark for each square."""
        holes_by_row: dict[int, list[int]] = {}
        for row, col in self.board.without:
            holes_by_row.setdefault(row, []).append(col)
        for row, numbers in enumerate(self.numbers):
            report_progress(row, self.board.rows)
            texts = [str(number) if number else free for number in numbers.tolist()]
            for col in holes_by_row.get(row, ()):
                texts[col] = hole
            yield texts

    def lines(self, starred: Collection[Square] = ()) -> Iterator[str]:
        """Yield the numbered board under its files, with its ranks at the left. It is all ASCII."""
        board = self.board
        width = 1 + bool(starred) + max(len(str(max(len(board), self.numbers.max()))), len(column_name(board.cols - 1)))
        margin = len(str(board.rows))
        yield " " * (margin + 1) + "".join(column_name(col).rjust(width) for col in range(board.cols))
        for row, texts in enumerate(self.texts()):
            for col in {square.col for square in starred if square.row == row}:
                texts[col] = f"*{texts[col]}"
            yield f"{board.rows - row:>{margin}} " + "".join(text.rjust(width) for text in texts)


def step_of_piece(numbers: NDArray[np.int32], piece: Square) -> int:
    """Return the step that a piece stands for among these numbers, which count from 1.

    That is the first that is missing, since any later ones were given. But in a path with a number missing by
    mistake, the piece fits only after the highest.

    >>> step_of_piece(np.array([[1, 0, 0], [0, 0, 0], [9, 0, 0]]), Square(1, 2))
    2
    """
    highest = int(numbers.max())
    gap = int(np.isin(np.arange(1, min(highest, numbers.size) + 2), numbers).argmin()) + 1
    neighbour = gap - 1 or 2
    fits_the_gap = neighbour not in numbers or is_a_jump_from(numbers, neighbour, piece)
    return highest + 1 if not fits_the_gap and is_a_jump_from(numbers, highest, piece) else gap


def is_a_jump_from(numbers: NDArray[np.int32], step: int, square: Square) -> bool:
    return any(is_jump(square, other) for other in squares_where(numbers == step))


def first_bad_move(cols: int, route: Route) -> int | None:
    """Return the index of the first square that is not left by a knight's move."""
    for first in range(0, len(route) - 1, CHUNK):
        part = route[first : first + CHUNK + 1]  # one more, for the move into the next chunk
        row = part // cols
        col = part - row * cols
        is_bad = np.abs((row[1:] - row[:-1]) * (col[1:] - col[:-1])) != 2
        if is_bad.any():
            return first + int(is_bad.argmax())
    return None

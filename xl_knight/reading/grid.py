"""What a reader is told, and what it returns: a grid with its verdict, or a part of the file that it cannot read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from xl_knight.addresses import Area
from xl_knight.errors import InputError, InvalidTourError
from xl_knight.tours.board import Board, Square
from xl_knight.tours.faults import Fault, Faults
from xl_knight.tours.position import Position
from xl_knight.tours.tour import Tour, tour_from

LINES_ABOVE = 9  # that a grid keeps
BLANK_MARK = "blank"  # what a user calls a square with nothing in it


@dataclass(frozen=True)
class ReadOptions:
    """What the user has said about the file."""

    size: tuple[int, int] | None = None
    holes: tuple[str, ...] = ()  # by name, since the size may come from the file
    hole_marks: tuple[str, ...] = ()
    free_marks: tuple[str, ...] = ()
    has_all_holes: bool = False  # any other square with no step is then free
    is_opening: bool = False  # the steps are to be completed, not checked
    is_attempt: bool = False  # a slip such as 1O is then a wrong entry, and no reason to refuse the board
    min_boards: int = 1  # if a workbook names fewer, its other sheets are searched too
    area: tuple[str | None, Area] | None = None  # the sheet and the cells that hold the board

    def holes_on(self, rows: int, cols: int) -> set[Square]:
        """Return the named holes, unless they were meant for a board of another size."""
        if self.size not in (None, (rows, cols)):
            return set()
        return set(Board(rows, cols, self.holes).without)


@dataclass
class Grid:
    """A position, with where each of its squares is in the file."""

    position: Position
    where: Callable[[Square], str]
    lines: range = range(0)  # of the file, from zero
    first: int = 1  # the file's own number for step 1
    notes: list[str] = field(default_factory=list)
    free_mark: str | None = None  # if every free square has the same one
    flaw: Fault | None = None  # one that a position cannot hold, such as a square that is listed twice
    typos: list[Square] = field(default_factory=list)  # whose entries are no steps
    above: list[str] = field(default_factory=list)  # the lines just before it
    sheet: str | None = None
    is_list: bool = False
    is_showing: bool = False
    is_game: bool = False  # its piece is on the way to steps that were given

    @property
    def board(self) -> Board:
        return self.position.board

    @property
    def is_tour(self) -> bool:
        return self.position.is_tour and not self.flaw

    @property
    def is_full(self) -> bool:
        return self.position.placed == len(self.board)

    @property
    def legal_share(self) -> float:
        """Of the steps whose next is there too, the share that lie a jump from it. With none, it is 1."""
        rows, cols = self.position.numbers.nonzero()
        order = self.position.numbers[rows, cols].argsort()
        is_a_move = np.diff(self.position.numbers[rows, cols][order]) == 1
        is_legal = np.abs(np.diff(rows[order]) * np.diff(cols[order]))[is_a_move] == 2
        return float(is_legal.mean()) if len(is_legal) else 1

    @property
    def is_convincing(self) -> bool:
        """Whether it has too many legal moves to be a wrong reading."""
        return self.position.placed > 5 and (self.is_tour or self.legal_share >= 0.6)

    @property
    def title(self) -> str:
        """Tells this board from the others in its file."""
        first_square = self.position.start if self.is_list else None
        return f"sheet {self.sheet}" if self.sheet else self.where(first_square or Square(0, 0))

    def place(self, square: Square) -> str:
        return f"{self.board.name(square)} ({self.where(square)})"

    @property
    def faults(self) -> Faults:
        return Faults(self.position, self.place, self.first)

    def first_fault(self) -> Fault | None:
        """Return None for a tour, and for a sound path that has only stopped early."""
        return self.faults.along_the_path() or self.flaw

    def progress(self) -> str:
        reached = f"{len(self.position.route):,} of {len(self.board):,} squares"
        if self.position.knight is None:
            return f"{reached}, as it has no steps"
        return f"{reached}, every move legal, ending on {self.place(self.position.knight)}"

    def checked_tour(self, must_close: bool = False) -> Tour:
        if not self.is_tour:
            raise InvalidTourError(f"Not a tour: {self.first_fault() or self.progress()}.")
        tour = tour_from(self.board, self.position.route)
        if must_close and not tour.is_closed:
            raise InvalidTourError(
                f"An open tour, not a closed one: its end, {self.place(tour[-1])}, is not a knight's move from its "
                f"start, {self.place(tour[0])}."
            )
        return tour

    def checked_steps(self) -> dict[int, Square]:
        """Return the steps as clues. Each must be there once, and be no higher than the board has squares."""
        if twice := self.faults.repeated():
            raise InvalidTourError(f"Not a tour: {twice}.")
        if fault := self.flaw or self.faults.too_high():
            raise InvalidTourError(f"Not part of a tour: {fault}.")
        return self.position.steps()

    def is_same_as(self, other: "Grid") -> bool:
        return self.board == other.board and np.array_equal(self.position.numbers, other.position.numbers)


class UnreadableError(InputError):
    """A part of the file cannot be read for certain. A stray part is too small or too wordy to be a board."""

    def __init__(self, cause: str, lines: range = range(0), is_stray: bool = False) -> None:
        super().__init__(cause)
        self.lines, self.is_stray = lines, is_stray
        self.sheet: str | None = None


class AmbiguousMarkError(UnreadableError):
    """A mark could be a hole, or something else."""


class AmbiguousEdgesError(UnreadableError):
    """Empty cells at its edge could be squares or padding."""


GridOrError = Grid | UnreadableError


def tours_among(parts: Iterable[GridOrError]) -> list[Grid]:
    return [part for part in parts if isinstance(part, Grid) and part.is_tour]


def is_dense(rows: int, cols: int, filled: int) -> bool:
    """Whether so much of a block is filled that a board is unlikely to have a whole empty line beyond it."""
    return filled >= (0.5 if rows == cols else 0.85) * rows * cols

"""What a reader is told, and what it returns: a grid with its verdict, or a part of the file that it cannot read."""

from collections.abc import Iterable
from dataclasses import dataclass

from xl_knight.addresses import Area
from xl_knight.errors import InputError
from xl_knight.tours.cells import meaning
from xl_knight.tours.cells.grid import Grid as Grid
from xl_knight.tours.cells.meaning import BLANK_MARK as BLANK_MARK
from xl_knight.tours.cells.meaning import CellError, Legend
from xl_knight.tours.cells.table import Mask, Table

LINES_ABOVE = 9  # that a grid keeps


@dataclass(frozen=True)
class ReadOptions(Legend):
    """What the user has said about the file."""

    min_boards: int = 1  # if a workbook names fewer, its other sheets are searched too
    area: tuple[str | None, Area] | None = None  # the sheet and the cells that hold the board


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


def grid_of(table: Table, options: ReadOptions, piece: str | None = None, outside: Mask | None = None) -> Grid:
    try:
        return meaning.grid_of(table, options, piece, outside)
    except CellError as error:
        kind = AmbiguousMarkError if "could be a hole or" in error.fact else UnreadableError
        raise kind(error.cause, table.lines, "every square" in error.fact) from None

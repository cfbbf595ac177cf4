"""The options that several commands share, and the request that they add up to."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from xl_knight.addresses import MAX_COLS, MAX_ROWS, Area, parse_reference
from xl_knight.cli.output import working
from xl_knight.errors import InputError, InvalidTourError, KnightError, NoTourError, Option, Wording, quoted
from xl_knight.tours.board import Board, parse_size
from xl_knight.tours.deadline import TIME_LIMIT, Deadline
from xl_knight.tours.features import keeps
from xl_knight.tours.request import MEASURES, Request
from xl_knight.tours.rules.table import RULES
from xl_knight.tours.rules.walk import VBA_ORDER
from xl_knight.tours.solving.advice import Precondition, advised_request
from xl_knight.tours.solving.solve import solve
from xl_knight.tours.symmetry import NAMED_SYMMETRIES, parse_symmetry
from xl_knight.tours.tour import Tour

if TYPE_CHECKING:  # the reader is large, and most commands read no file
    from xl_knight.reading.parts import ReadOptions
    from xl_knight.tours.cells.grid import Grid

Callback = TypeVar("Callback", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)
force = click.option("--force", is_flag=True, help="Replace the file even if it may hold your work.")
size = click.option("--size", metavar="8|5x12", help="The side, or rows by columns.  [default: 8]")
start = click.option("--start", metavar="SQUARE", help="The first square: e4, or r1c1 for the top left.")
seed = click.option("--seed", type=int, metavar="N", help="The same seed and options give the same result.")
time_limit = click.option(
    "--time-limit", type=float, metavar="S", help=f"Give up after this many seconds.  [default: {TIME_LIMIT:g}]"
)
without = click.option("--without", multiple=True, metavar="d4,e5", help="Squares to cut out of the board.")
source = click.option(
    "--from", "source", type=FILE, metavar="FILE", help="Complete the grid or the list of moves in this file."
)
hole_mark = click.option("--hole-mark", multiple=True, metavar="M", help="A mark that means a hole in the file.")
free_mark = click.option("--free-mark", multiple=True, metavar="M", help="A mark that means a free square in the file.")
area = click.option("--range", "area", metavar="B3:I10", help="Where the board is, in a workbook or a .csv.")
moves = click.option("--moves", "as_moves", is_flag=True, help="List the squares in order, instead of the grid.")
order = click.option("--order", metavar=VBA_ORDER, help="Which move wins a tie. Moves are numbered clockwise.")
end = click.option("--end", metavar="SQUARE", help="The last square.")
closed = click.option("--closed", is_flag=True, help="Finish one knight's move away from the start.")


def _all_of(*options: Callable[[Callback], Callback]) -> Callable[[Callback], Callback]:
    def add(command: Callback) -> Callback:
        for option in reversed(options):
            command = option(command)
        return command

    return add


shape_options = _all_of(without, source, area, hole_mark, free_mark)
count_options = _all_of(
    size,
    start,
    end,
    click.option("--closed", is_flag=True, help="Closed tours only."),
    shape_options,
    click.option(
        "--rule",
        type=click.Choice(["warnsdorff"], case_sensitive=False),
        help="Only tours that obey Warnsdorff's rule, however it breaks ties.",
    ),
    time_limit,
)
tour_options = _all_of(
    size,
    start,
    end,
    closed,
    shape_options,
    click.option(
        "--symmetry", metavar="|".join(NAMED_SYMMETRIES), help="A closed tour that looks the same when rotated."
    ),
    click.option("--scramble", is_flag=True, help="Avoid the repeating pattern of a large tour."),
    click.option("--fewest", metavar="|".join(MEASURES), help="As few crossings or turns as a search can find."),
    click.option("--rule", metavar="NAME", help=f"Search by one rule: {', '.join(RULES)}."),
    order,
    seed,
    time_limit,
)


def sized_board(text: str | None, without: Iterable[str] = ()) -> Board:
    return Board(*parse_size("8" if text is None else text), names_in(without))


def names_in(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for text in texts for name in re.split(r"[,;\s]+", text) if name)


def read_options(
    size: str | None, without: Iterable[str], hole_mark: Iterable[str], free_mark: Iterable[str], area: str | None
) -> "ReadOptions":
    from xl_knight.reading.parts import ReadOptions

    if both := set(hole_mark) & set(free_mark):
        raise InputError(f"{quoted(both.pop())} is given as both --hole-mark and --free-mark. Keep one.")
    board = None if size is None else sized_board(size, without)  # which refuses a hole that is off the board
    shape = (board.rows, board.cols) if board else None
    return ReadOptions(shape, names_in(without), tuple(hole_mark), tuple(free_mark), area=_parse_range(area))


def _parse_range(text: str | None) -> tuple[str | None, Area] | None:
    """Return the sheet and the cells of `--range`. A shell takes the quotes off a name, so they are optional.

    >>> _parse_range("My sheet!b3:$I$10")
    ('My sheet', Area(top=3, left=2, bottom=10, right=9))
    """
    if text is None:
        return None
    sheet, _, cells = text.strip().removeprefix("=").rpartition("!")
    _, areas = parse_reference(cells) or (None, [])
    if len(areas) != 1 or not Area(1, 1, MAX_ROWS, MAX_COLS).holds(areas[0]):
        raise InputError(f"{quoted(text)} is not a block of cells. Write --range B3:I10, or --range Sheet2!B3:I10.")
    Board(areas[0].rows, areas[0].cols)  # refuses one that is too large
    return (sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet) or None, areas[0]


def read_with_notes(path: Path, options: "ReadOptions") -> "Grid":
    from xl_knight.reading import read_grid

    with working("Reading"):
        grid = read_grid(path, options)
    for note in grid.notes:
        click.echo(note, err=True)
    return grid


class FlagWording(Wording):
    """Words the ways out as flags."""

    def name(self, option: Option) -> str:
        return "--" + option.replace("_", "-")

    def use(self, option: Option, value: str) -> str:
        return f"use {self.name(option)} {value}".strip()

    def cut(self, names: Sequence[str]) -> str:
        return f"add --without {','.join(names)}"


@contextmanager
def in_these_words(wording: Wording) -> Iterator[None]:
    try:
        yield
    except KnightError as error:
        raise type(error)(error.worded(wording)) from None


@dataclass
class TourOptions:
    size: str | None = None
    start: str | None = None
    end: str | None = None
    closed: bool = False
    without: tuple[str, ...] = ()
    source: Path | None = None
    area: str | None = None
    hole_mark: tuple[str, ...] = ()
    free_mark: tuple[str, ...] = ()
    symmetry: str | None = None
    scramble: bool = False
    fewest: str | None = None
    rule: str | None = None
    order: str | None = None
    seed: int | None = None
    time_limit: float | None = None
    is_attempt: bool = False  # --from is to be drawn as it is, slips and all

    def __post_init__(self) -> None:
        Deadline(self.time_limit)
        self.grid = None
        if self.source:
            options = read_options(self.size, self.without, self.hole_mark, self.free_mark, self.area)
            self.grid = read_with_notes(self.source, replace(options, is_opening=True, is_attempt=self.is_attempt))
        elif self.hole_mark or self.free_mark or self.area:
            raise InputError("--range, --hole-mark and --free-mark say how to read a file. Add --from FILE.")

    @property
    def chooses_a_tour(self) -> bool:
        return self.seed is not None or self.has_constraints or bool(self.without or self.source)

    @property
    def has_constraints(self) -> bool:
        return bool(self.start or self.end or self.closed or self.rule or self.symmetry or self.scramble or self.fewest)

    def board(self, given: Board | None = None, giver: str = "") -> Board:
        """Return the board that the options describe. It must agree with a workbook's, if one is `given`."""
        sources = {
            "--size": None if self.size is None else sized_board(self.size),
            str(self.source): self.grid and self.grid.board,
            giver: given,
        }
        boards = {name: board for name, board in sources.items() if board} or {"": sized_board(None)}
        (first_name, first), *others = boards.items()
        for name, other in others:
            if (other.rows, other.cols) != (first.rows, first.cols):
                raise InputError(
                    f"{first_name} gives the board {first}, but {name} gives {other}. Leave out {first_name}."
                )
        holes = [hole for board in boards.values() for hole in board.without]
        return Board(first.rows, first.cols, [*names_in(self.without), *holes])

    def require_other_than_the_source(self, file: Path) -> None:
        if self.source and self.source.exists() and file.exists() and file.samefile(self.source):
            raise InputError(f"{file} is the file that --from reads, and is never replaced. Choose another name.")

    def request(self, board: Board) -> Request:
        clues = self.grid.checked_steps() if self.grid else None
        return advised_request(
            board,
            start=self.start,
            end=self.end,
            closed=self.closed,
            clues=clues,
            rule=self.rule,
            seed=self.seed,
            order=self.order,
            symmetry=self.symmetry,
            scramble=self.scramble,
            fewest=self.fewest,
        )

    def tour(self, board: Board, precondition: Precondition | None = None, giver: str = "") -> Tour:
        """Return the tour that the options ask for. `giver` is a workbook whose Board settles the size."""
        try:
            if self.grid and self.grid.is_full and board == self.grid.board:
                return self._given_tour(self.grid)
            return self._found_tour(board, precondition, giver)
        except (NoTourError, InvalidTourError):
            grid = self.grid
            if grid and not grid.is_tour and (picture := grid.as_read(grid.flaw or grid.faults.ignoring_gaps())):
                click.echo(picture, err=True)
            raise

    def _found_tour(self, board: Board, precondition: Precondition | None, giver: str) -> Tour:
        if self.symmetry and self.scramble:
            click.echo("--scramble changes nothing here: a symmetric tour has no other pattern.", err=True)
        with in_these_words(self.wording(giver)), working("Searching"):
            return solve(self.request(board), Deadline(self.time_limit), precondition)

    def wording(self, giver: str = "") -> FlagWording:
        passed = [option for option in ("size", "start", "end") if getattr(self, option)]
        if giver or not self.grid:
            return FlagWording(["size"] if giver else [], giver, passed)
        steps = self.grid.checked_steps()
        ends = [option for option, step in (("start", 1), ("end", len(self.grid.board))) if step in steps]
        return FlagWording(ends if self.grid.is_list else ["size", *ends], str(self.source), passed)

    def _given_tour(self, grid: "Grid") -> Tour:
        tour = grid.checked_tour(self.closed)
        for option, asked, actual in (("--start", self.start, tour[0]), ("--end", self.end, tour[-1])):
            if asked is not None and grid.board.square(asked) != actual:
                name = grid.board.name(actual)
                raise InputError(f"{self.source} is a whole tour whose {option[2:]} is {name}. Leave out {option}.")
        if self.symmetry and not (tour.is_closed and keeps(parse_symmetry(self.symmetry), tour.position)):
            raise InputError(f"{self.source} is a whole tour that does not have that symmetry. Leave out --symmetry.")
        if self.rule or self.order or self.scramble or self.fewest:
            raise InputError(
                f"{self.source} is a whole tour, so there is nothing to search. "
                "Leave out --rule, --order, --scramble and --fewest."
            )
        return tour

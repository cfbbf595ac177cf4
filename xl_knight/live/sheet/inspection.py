"""Looks at the Board before it is changed, because Excel cannot undo what a macro does.

What the cells mean is settled as for any file. This adds what only a live sheet shows: by their fonts, whether a run
left them. Steps are a run's own if they are a path with its piece, or a table. Any others were typed.
"""

import time
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise

from xl_knight import style
from xl_knight.errors import InputError, quoted
from xl_knight.live.sheet.painter import refused_if_protected
from xl_knight.live.sheet.regions import SheetRegion, as_raw
from xl_knight.tours.board import Board, Square, free_mask, is_jump
from xl_knight.tours.cells.entries import Entries
from xl_knight.tours.cells.grid import Grid
from xl_knight.tours.cells.marks import HOLE_MARK, PASSING_MARK, USUAL_MARKS, CellError, Legend
from xl_knight.tours.cells.meaning import grid_of
from xl_knight.tours.faults import Fault, Faults
from xl_knight.tours.position import Position
from xl_knight.workbook_format import require_live_size, text_of

CellValues = dict[Square, str | float]

_WAY_OUT = "Empty that cell, or give the name Board to other cells."
_MAX_FONTS_TO_ASK = 8  # each costs a call, and a Board with more texts than that is no run's


@dataclass
class Contents:
    """What the Board holds. `entries` are all but the holes, and `pieces` those of them that a run put down.

    `typed` is a square that shows the entries to be the user's. Stale numbers are a run's, and no longer a path.
    """

    region: SheetRegion
    grid: Grid
    entries: CellValues
    holes: dict[Square, str]
    pieces: list[Square]
    typed: Square | None = None
    is_table: bool = False
    is_stale: bool = False
    read_at: float = field(default_factory=time.monotonic)

    @property
    def board(self) -> Board:
        return self.grid.board

    @cached_property
    def numbers(self) -> dict[Square, int]:
        return {square: int(entry) for square, entry in self.entries.items() if isinstance(entry, float)}

    @property
    def position(self) -> Position:
        return Position.of(self.board) if self.is_stale else self.grid.position

    @property
    def left_by_run_before_resize(self) -> bool:
        """Return whether a run left these steps, though rows or columns have come or gone since."""
        return bool(self.pieces) and not _ends_with_a_given_step(self.region, self.numbers)

    @property
    def faults(self) -> Faults:
        return Faults(self.position, self.region.place, self.grid.first)

    def impossible_step(self) -> Fault | None:
        """Return the fault of a number that no tour could have, whatever its moves."""
        return self.faults.repeated() or self.faults.too_high()

    def require_nothing_typed(self, way_out: str) -> None:
        if self.typed:
            raise _would_be_lost(self.region, self.typed, self.entries[self.typed], way_out)


def inspect_board(region: SheetRegion, piece: str) -> Contents:
    values = _read_entries(region)
    pieces = _pieces_of_a_run(region, values, piece)
    grid = _grid_of(region, values, pieces)
    _require_writable(region)
    holes = {square: str(value) for square, value in values.items() if square in grid.board.without}
    entries = {square: value for square, value in values.items() if square not in holes and not _is_passing(value)}
    contents = Contents(region, grid, entries, holes, pieces)
    _judge_entries(contents)
    contents.read_at = time.monotonic()
    return contents


def _grid_of(region: SheetRegion, values: CellValues, pieces: list[Square]) -> Grid:
    if len(pieces) == 2 and is_jump(*pieces):
        # A run that was killed in a move has left its piece on both squares. The move counts as not made.
        values = {square: value for square, value in values.items() if square not in pieces}
        last = _grid_of(region, values, []).position.knight
        pieces = [next((square for square in pieces if last and is_jump(last, square)), pieces[0])]
    entries = Entries()
    for square, value in (values | dict.fromkeys(pieces, style.KNIGHT)).items():
        entries.add_value(*square, value)
    board = region.board
    table = entries.table(range(board.rows), range(board.cols), lambda row, col: region.place(Square(row, col)))
    try:
        # A file may draw its squares with #, but the sheet paints each as a hole.
        return grid_of(table, Legend(hole_marks=(HOLE_MARK,)), outside=~free_mask(board))
    except CellError as error:
        if error.square is None:
            raise InputError(f"The Board cannot be toured: {error.fact} Delete some {HOLE_MARK}.") from None
        raise _would_be_lost(region, error.square, values[error.square], _WAY_OUT) from None


def _would_be_lost(region: SheetRegion, square: Square, value: object, way_out: str) -> InputError:
    shown = text_of(value) if isinstance(value, float) else quoted(value)
    return InputError(
        f"Square {region.place(square)} holds {shown}, which is not from an earlier run and would be "
        f"lost. {way_out} Nothing was changed."
    )


def _read_entries(region: SheetRegion) -> CellValues:
    """Return the squares that are not empty. Merged cells and formulas are refused."""
    require_live_size(region.box.rows, region.box.cols)
    entries: CellValues = {}
    for area, cells in region.blocks():
        if cells.merge_cells is not False:  # for a mixture it is neither True nor False
            raise InputError(f"The Board has merged cells in {area}. Unmerge them. Nothing was changed.")
        formulas = dict(region.filled(area, cells.formula))
        values = dict(region.filled(area, cells.raw_value)) if formulas else {}
        for square, formula in formulas.items():
            value = values.get(square)
            if str(formula).startswith("=") and formula != value:
                raise InputError(
                    f"Square {region.place(square)} holds a formula, which would be lost. {_WAY_OUT} "
                    "Nothing was changed."
                )
            # An error or a date has no plain value.
            entries[square] = value if isinstance(value, str | float) else str(formula)
    return entries


def _is_passing(value: str | float) -> bool:
    return isinstance(value, str) and bool(PASSING_MARK.fullmatch(value))


def _lasting_texts(values: CellValues) -> dict[Square, str]:
    return {square: value for square, value in values.items() if isinstance(value, str) and not _is_passing(value)}


def _pieces_of_a_run(region: SheetRegion, values: CellValues, piece: str) -> list[Square]:
    """Return where a run left its piece. The setting may have changed since, or mark holes too, so the font tells."""
    texts = _lasting_texts(values)
    means_something_else = USUAL_MARKS.get(piece, "piece") != "piece"
    known = [square for square, text in texts.items() if text == piece]
    if means_something_else:
        known = [square for square in known if _has_colour(region, square, style.PIECE)]
    known += [square for square, text in texts.items() if text == style.KNIGHT != piece]
    others = islice((square for square, text in texts.items() if text.strip() != HOLE_MARK), _MAX_FONTS_TO_ASK)
    return known or [square for square in others if _has_colour(region, square, style.PIECE)]


def _judge_entries(contents: Contents) -> None:
    numbers = contents.numbers
    marks = (square for square in contents.entries if square not in numbers and square not in contents.pieces)
    contents.typed = next(marks, None)
    if contents.typed or not numbers:
        return
    in_order = sorted(numbers, key=numbers.__getitem__)
    if not contents.pieces:
        ends = (in_order[0], in_order[-1])
        contents.is_table = all(_has_colour(contents.region, square, style.TABLE, style.FAILED) for square in ends)
    contents.is_stale = contents.is_table or (bool(contents.holes) and _has_holes_typed_over_it(contents, in_order))
    if contents.is_stale:
        return
    contents.typed = _first_off_the_path(in_order, numbers)
    if not contents.pieces:  # even a sound path is then somebody's own
        contents.typed = contents.typed or in_order[0]


def _first_off_the_path(in_order: list[Square], numbers: dict[Square, int]) -> Square | None:
    for step, square in enumerate(in_order, 1):
        if numbers[square] != step:
            return square
    return next((later for earlier, later in pairwise(in_order) if not is_jump(earlier, later)), None)


def _has_holes_typed_over_it(contents: Contents, in_order: list[Square]) -> bool:
    """Return whether this was a run's path, until some of its numbers or its piece became holes."""
    region = contents.region
    numbers = contents.numbers
    last = in_order[-1]
    for earlier, later in pairwise(in_order):
        gap = numbers[later] - numbers[earlier]
        if gap == 0 or (gap == 1 and not is_jump(earlier, later)):
            return False
    missing = numbers[last] - len(numbers)
    if not 0 <= missing <= len(contents.holes) or _ends_with_a_given_step(region, numbers):
        return False
    if contents.pieces:
        is_broken = missing > 0 or not any(is_jump(last, square) for square in contents.pieces)
        return is_broken and _has_colour(region, contents.pieces[0], style.PIECE)
    return any(is_jump(last, hole) and _has_colour(region, hole, style.PIECE) for hole in contents.holes)


def _ends_with_a_given_step(region: SheetRegion, numbers: dict[Square, int]) -> bool:
    return bool(numbers) and _has_colour(region, max(numbers, key=numbers.__getitem__), style.GIVEN)


def _has_colour(region: SheetRegion, square: Square, *fonts: style.CellFont) -> bool:
    return region.cells([square])[0].font.color in [style.rgb(font.colour) for font in fonts]


def _require_writable(region: SheetRegion) -> None:
    """Write to one cell what it has already."""
    cell = region.first_cell()
    value = cell.raw_value
    size = cell.font.size
    with refused_if_protected(region):
        cell.font.size = size
        cell.raw_value = as_raw(value if isinstance(value, float) else text_of(value))

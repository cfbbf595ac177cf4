"""Looks at the Board before it is changed, because Excel cannot undo what a macro does.

A Board may hold holes, steps, a piece, and what a run shows on free squares. Anything else is refused. Steps are a
run's own if they are a path with its piece, or a table. Any others were typed, and only Clear removes them.
"""

import re
import time
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from xl_knight import style
from xl_knight.errors import InputError, quoted
from xl_knight.live.sheet.painter import refused_if_protected
from xl_knight.live.sheet.regions import SheetRegion, as_raw
from xl_knight.tours.board import Board, Square, is_jump
from xl_knight.tours.faults import Fault, Faults
from xl_knight.tours.position import Position, step_of_piece
from xl_knight.workbook_format import HOLE_MARK, PASSING_MARK_PATTERN, text_of

Entries = dict[Square, object]

_WAY_OUT = "Empty that cell, or give the name Board to other cells."


@dataclass
class Contents:
    """`typed` is a square that shows the numbers to be the user's. Stale numbers are a run's, and no longer a path."""

    region: SheetRegion
    holes: frozenset[Square]
    numbers: dict[Square, int]
    pieces: dict[Square, str]
    typed: Square | None = None
    is_stale: bool = False
    read_at: float = field(default_factory=time.monotonic)

    @cached_property
    def board(self) -> Board:
        whole = self.region.board
        return Board(whole.rows, whole.cols, whole.without | self.holes) if self.holes else whole

    @cached_property
    def position(self) -> Position:
        """The steps, with the piece as the one after the path's last."""
        numbers = np.zeros((self.board.rows, self.board.cols), np.int32)
        if not self.is_stale:
            for square, number in self.numbers.items():
                numbers[square] = number
            # A run that was killed in a move has left two pieces. The one that it was leaving comes first.
            last = Position(self.board, numbers).knight
            for piece in sorted(self.pieces, key=lambda square: not (last and is_jump(last, square))):
                numbers[piece] = step_of_piece(numbers, piece)
        return Position(self.board, numbers)

    @property
    def left_by_run_before_resize(self) -> bool:
        """Whether a run left these steps, though rows or columns have come or gone since."""
        return bool(self.pieces) and not _ends_with_a_given_step(self.region, self.numbers)

    @property
    def faults(self) -> Faults:
        return Faults(self.position, self.region.place)

    def impossible_step(self) -> Fault | None:
        """Return the fault of a number that no tour could have, whatever its moves."""
        for square, number in self.numbers.items():
            if not number and not self.is_stale:
                return Fault(
                    "out of range", f"steps count from 1, and there is a 0 at {self.region.place(square)}", square
                )
        return self.faults.repeated() or self.faults.too_high()

    def require_nothing_typed(self, way_out: str) -> None:
        if self.typed:
            raise _would_be_lost(self.region, self.typed, float(self.numbers[self.typed]), way_out)


def inspect_board(region: SheetRegion, piece: str) -> Contents:
    entries = _read_entries(region)
    numbers = {square: value for square, value in entries.items() if isinstance(value, float)}
    texts = {square: str(value) for square, value in entries.items() if square not in numbers}
    holes = frozenset(square for square, text in texts.items() if _is_hole(region, square, text, piece))
    pieces = {
        square: text
        for square, text in texts.items()
        if square not in holes and not re.fullmatch(PASSING_MARK_PATTERN, text)
    }
    if square := _first_that_is_no_piece(region, pieces, piece) or _first_that_is_no_step(region, numbers):
        raise _would_be_lost(region, square, entries[square], _WAY_OUT)
    _require_writable(region)
    contents = Contents(region, holes, {square: int(number) for square, number in numbers.items()}, pieces)
    _judge_numbers(contents)
    contents.read_at = time.monotonic()
    return contents


def _would_be_lost(region: SheetRegion, square: Square, value: object, way_out: str) -> InputError:
    shown = text_of(value) if isinstance(value, float) else quoted(value)
    return InputError(
        f"Square {region.place(square)} holds {shown}, which is not from an earlier run and would be "
        f"lost. {way_out} Nothing was changed."
    )


def _read_entries(region: SheetRegion) -> Entries:
    """Return the squares that are not empty. Merged cells and formulas are refused."""
    region.require_live_size()
    entries: Entries = {}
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
            entries[square] = value if isinstance(value, str | float) else formula
    return entries


def _is_hole(region: SheetRegion, square: Square, text: str, piece: str) -> bool:
    return text.strip() == HOLE_MARK and not (piece == HOLE_MARK and _has_piece_font(region, square))


def _first_that_is_no_piece(region: SheetRegion, marks: dict[Square, str], piece: str) -> Square | None:
    """A run that was killed during a move has left its piece on both squares of that move."""
    squares = list(marks)
    if not squares:
        return None
    first = squares[0]
    is_mid_move = len(squares) > 1 and marks[first] == marks[squares[1]] and is_jump(first, squares[1])
    pieces = squares[:2] if is_mid_move else squares[:1]
    is_known = marks[first] in (piece, style.KNIGHT)
    if not is_known and not any(_has_piece_font(region, square) for square in pieces):
        return first
    return squares[len(pieces)] if len(squares) > len(pieces) else None


def _first_that_is_no_step(region: SheetRegion, numbers: dict[Square, float]) -> Square | None:
    highest = max(region.box.rows * region.box.cols, 999)  # a slip such as 99 for 9 is still meant as a step
    return next((square for square, number in numbers.items() if number % 1 or not 0 <= number <= highest), None)


def _judge_numbers(contents: Contents) -> None:
    region, numbers = contents.region, contents.numbers
    if not numbers:
        return
    in_order = sorted(numbers, key=numbers.__getitem__)
    is_table = not contents.pieces and all(_has_colour(region, at, style.TABLE) for at in (in_order[0], in_order[-1]))
    contents.is_stale = is_table or (bool(contents.holes) and _has_holes_typed_over_it(contents, in_order))
    if not contents.is_stale:
        # With no piece, even a sound path is somebody's own.
        contents.typed = _first_off_the_path(in_order, numbers) or (None if contents.pieces else in_order[0])


def _first_off_the_path(in_order: list[Square], numbers: dict[Square, int]) -> Square | None:
    for step, square in enumerate(in_order, 1):
        if numbers[square] != step:
            return square
    return next((later for earlier, later in pairwise(in_order) if not is_jump(earlier, later)), None)


def _has_holes_typed_over_it(contents: Contents, in_order: list[Square]) -> bool:
    """Whether this was a run's path, until some of its numbers or its piece became holes."""
    region, numbers, last = contents.region, contents.numbers, in_order[-1]
    for earlier, later in pairwise(in_order):
        gap = numbers[later] - numbers[earlier]
        if gap == 0 or (gap == 1 and not is_jump(earlier, later)):
            return False
    missing = numbers[last] - len(numbers)
    if not 0 <= missing <= len(contents.holes) or _ends_with_a_given_step(region, numbers):
        return False
    if contents.pieces:
        return missing > 0 or not any(is_jump(last, square) for square in contents.pieces)
    return any(is_jump(last, hole) and _has_piece_font(region, hole) for hole in contents.holes)


def _ends_with_a_given_step(region: SheetRegion, numbers: dict[Square, int]) -> bool:
    return bool(numbers) and _has_colour(region, max(numbers, key=numbers.__getitem__), style.GIVEN)


def _has_colour(region: SheetRegion, square: Square, wanted: style.CellFont) -> bool:
    return bool(region.cells([square])[0].font.color == style.rgb(wanted.colour))


def _has_piece_font(region: SheetRegion, square: Square) -> bool:
    return _has_colour(region, square, style.PIECE)


def _require_writable(region: SheetRegion) -> None:
    """Write to one cell what it has already."""
    cell = region.first_cell()
    value, size = cell.raw_value, cell.font.size
    with refused_if_protected(region):
        cell.font.size = size
        cell.raw_value = as_raw(value if isinstance(value, float) else text_of(value))

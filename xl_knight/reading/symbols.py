"""Turns a table that is exactly a board into a position, by settling what each mark in it means.

The user's word comes first, then the usual meanings, then what the numbers around a mark show. A mark that is still
open is read both ways, as a hole and as a free square. Unless the two agree, the board is refused with both answers.
"""

import re
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from xl_knight.errors import quoted
from xl_knight.reading.cells import NO_RESULT
from xl_knight.reading.grid import BLANK_MARK, AmbiguousMarkError, Grid, ReadOptions, UnreadableError
from xl_knight.reading.table import BLANK, MISSING, Table, is_word
from xl_knight.tours.board import Board, Square, counted, is_jump, squares_where
from xl_knight.tours.faults import Fault
from xl_knight.tours.position import Position, is_a_jump_from, step_of_piece
from xl_knight.workbook_format import PASSING_MARK_PATTERN

Meaning = Literal["free", "hole", "start", "piece"]
Mask = NDArray[np.bool_]

_USUAL: dict[str, Meaning] = {
    **dict.fromkeys((".", "·", "None"), "free"),
    **dict.fromkeys(("#", "x", "X"), "hole"),
    **dict.fromkeys(("♞", "♘", "Œ"), "piece"),
}
_WHEN_ALONE: dict[str, Meaning] = {"s": "start", "start": "start", "k": "piece", "n": "piece"}
_MIN_SHAPE_SQUARES = 7


def grid_of(table: Table, options: ReadOptions, piece: str | None = None, outside: Mask | None = None) -> Grid:
    """`piece` is a workbook's own setting, and `outside` marks the cells that its name Board leaves out."""
    reader = _Symbols(table, options)
    if outside is not None:
        reader.make_holes(outside)
    reader.settle(piece)
    open_marks = reader.open_marks()
    if not open_marks:
        return reader.grid()
    as_holes, as_free = (reader.grid(dict.fromkeys(open_marks, meaning)) for meaning in ("hole", "free"))
    fault = as_holes.first_fault()
    is_same_fault = fault and fault == as_free.first_fault() and fault.kind != "missing"
    are_few = 3 * np.count_nonzero(np.isin(reader.values, open_marks)) <= reader.values.size  # more may be separators
    if is_same_fault and (are_few or len(as_free.position.route) > 3) and not options.is_opening:
        return as_free
    mark = reader.name(open_marks[0])
    option = as_an_argument(mark)
    raise AmbiguousMarkError(
        f"{table.first_where(reader.values == open_marks[0])} holds {quoted(mark)}, which could be a hole or a free "
        f"square. If it is a hole, this is {_outcome(as_holes)}. If it is free, this is {_outcome(as_free)}. "
        f"Add --hole-mark {option} or --free-mark {option} to say which.",
        table.lines,
    )


def as_an_argument(mark: str) -> str:
    """Return the mark as it must be typed in a shell."""
    return f'"{mark}"' if re.search(r"[^-\w.]", mark) else mark


def _outcome(grid: Grid) -> str:
    position, squares = grid.position, len(grid.board)
    if grid.is_tour:
        return f"a tour of {counted(squares, 'square')}"
    if 1 < len(position.route) == position.placed:
        return f"{position.placed:,} of {squares:,} squares, where steps 1 to {position.placed:,} are legal"
    return f"a board of {counted(squares, 'square')} with {counted(position.placed, 'step')} placed"


def _plain(mark: str) -> str:
    """A mark may be repeated to fill its column."""
    mark = mark.strip() or BLANK_MARK
    return mark[0] if len(set(mark)) == 1 and (not mark.isdigit() or mark[0] == "0") else mark


class _Symbols:
    """`meanings` goes by the table's codes. A number can be a mark too, as 0 often is."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self.values = table.values.copy()
        self.is_hole = np.zeros(table.shape, np.bool_)
        self.meanings: dict[int, Meaning] = {}
        self.notes: list[str] = []
        self.flaw: Fault | None = None
        self.typos: list[Square] = []

    def name(self, code: int) -> str:
        return self.table.text(code) or BLANK_MARK

    def make_holes(self, mask: Mask) -> None:
        self.is_hole |= mask
        self.values[mask] = MISSING

    def settle(self, piece: str | None) -> None:
        self._refuse_short_lines()
        self._apply_options()
        if piece:
            self._find_the_piece(piece)
        if self._count(0) > 1:
            self.meanings.setdefault(0, "free")
        self._settle_a_shape_of_one_mark()
        self._refuse_an_x_that_may_be_the_piece()
        for code in self.open_marks():
            if meaning := self._usual_meaning(code):
                self.meanings[code] = meaning
            elif self.options.is_attempt and self._is_a_typo(code):
                self.typos += squares_where(self.values == code)
                self.meanings[code] = "free"
                text = f"{quoted(self.name(code))} at {self.table.where(*self.typos[-1])} is not a whole number"
                self.flaw = self.flaw or Fault("no number", text, self.typos[-1])
            elif not _may_be_a_mark(self.name(code)):
                raise self._not_a_step(code)
            elif self.options.has_all_holes:
                self.meanings[code] = "free"

    def open_marks(self) -> list[int]:
        codes = np.unique(self.values[self.values < 0]).tolist()
        return [code for code in reversed(codes) if code != MISSING and code not in self.meanings]

    def grid(self, more_meanings: dict[int, Meaning] | None = None) -> Grid:
        meanings = self.meanings | (more_meanings or {})

        def with_meaning(wanted: Meaning) -> Mask:
            return np.isin(self.values, [code for code, meaning in meanings.items() if meaning == wanted])

        is_hole = self.is_hole | with_meaning("hole")
        if is_hole.all():
            raise self._refusal("every square is a hole. Write . for a free square.", is_stray=True)
        steps = np.where(self._is_number(meanings), self.values, -1)
        notes = list(self.notes)
        first = self._place_start_and_piece(steps, with_meaning("start"), with_meaning("piece"), notes)
        numbers = np.where(steps >= first, steps + 1 - first, 0).astype(np.int32)
        position = Position(Board(*self.table.shape, squares_where(is_hole)), numbers)
        free_marks = {self.name(code) for code in np.unique(self.values[(numbers == 0) & ~is_hole]).tolist()}
        table = replace(self.table, values=self.values[:0])  # the grid need not keep the cells
        free_mark = free_marks.pop() if len(free_marks) == 1 else None
        hole_marks = [self.name(code) for code, meaning in meanings.items() if meaning == "hole" and code != BLANK]
        if free_mark and hole_marks and 2 * len(position.board) < is_hole.size and not self.options.hole_marks:
            swapped = f"--free-mark {as_an_argument(hole_marks[0])} --hole-mark {as_an_argument(free_mark)}"
            notes.append(f"Read {hole_marks[0]} as a hole. If it is the other way round, add {swapped}")
        grid = Grid(position, lambda square: table.where(*square), table.lines, first, notes, free_mark, self.flaw)
        grid.typos = self.typos
        grid.is_game = bool(0 < numbers[with_meaning("piece")].sum() < numbers.max())
        return grid

    def _place_start_and_piece(self, steps: NDArray[np.int32], starts: Mask, pieces: Mask, notes: list[str]) -> int:
        """Give them their numbers in `steps`, and return the number that the file counts from."""
        for mask, name in ((starts, "start"), (pieces, "piece")):
            if np.count_nonzero(mask) > 1:
                one, other = (self.table.where(*square) for square in squares_where(mask)[:2])
                raise self._refusal(f"the {name} is at both {one} and {other}. Keep one.")
        lowest = int(steps[steps >= 0].min(initial=len(steps.flat) + 1))
        for square in squares_where(starts):
            steps[square] = 0 if lowest == 1 else 1
        for square in squares_where(pieces):
            shift = int((steps == 0).any())
            step = step_of_piece(np.maximum(steps + shift, 0), square) - shift
            is_before_one = is_a_jump_from(steps, 1, square) and not is_a_jump_from(steps, step - 1, square)
            steps[square] = 0 if is_before_one and not shift else step
        zeros = squares_where(steps == 0)
        if not zeros:
            return 1
        if lowest == 0 and (steps == 1).any() and not is_a_jump_from(steps, 1, zeros[0]) and self._is_a_path(steps):
            notes.append(f"Took the 0 at {self.table.where(*zeros[0])} for a free square, as it is no jump from 1.")
            return 1
        if lowest == 0:
            notes.append(f"Counting from the 0 at {self.table.where(*zeros[0])}. If that is a hole, add --hole-mark 0.")
        return 0

    def _is_a_path(self, steps: NDArray[np.int32]) -> bool:
        position = Position(Board(*self.table.shape), np.maximum(steps, 0))
        return len(position.route) == position.placed

    def _refuse_short_lines(self) -> None:
        if (is_missing := (self.values == MISSING) & ~self.is_hole).any():
            raise self._refusal(
                f"the grid stops short at {self.table.first_where(is_missing)}: other rows are longer. "
                "The file may be cut short; if not, write . for each free square and # for each hole."
            )

    def _apply_options(self) -> None:
        given: dict[str, Meaning] = {_plain(mark): "free" for mark in self.options.free_marks}
        given |= {_plain(mark): "hole" for mark in self.options.hole_marks}
        numbers = [int(mark) for mark in given if mark.isascii() and mark.isdigit() and len(mark) < 10]
        for code in (*self.open_marks(), *numbers):
            if meaning := given.get(_plain(self.name(code))):
                self.meanings[code] = meaning
        is_named = np.zeros(self.table.shape, np.bool_)
        for hole in sorted(self.options.holes_on(*self.table.shape)):
            is_named[hole] = True
            if self.values[hole] > 0 and self.values[hole] not in self.meanings:
                self.flaw = self.flaw or Fault("hole", f"it lands on the hole at {self.table.where(*hole)}", hole)
                is_named[hole] = False
        self.make_holes(is_named)

    def _find_the_piece(self, piece: str) -> None:
        """If its text also marks holes or free squares, the piece is the one a jump from the highest number."""
        codes = [code for code in self.open_marks() if self.name(code) == piece]
        places = squares_where(np.isin(self.values, codes))
        if len(places) > 1 and _plain(piece) in _USUAL:
            last = squares_where(self.values == self.values.max())[0]
            places = [place for place in places if self.values.max() > 0 and is_jump(last, place)]
            if len(places) > 1 and _USUAL[_plain(piece)] == "hole":
                one, other = (self.table.where(*place) for place in places[:2])
                raise self._refusal(
                    f"the piece could be at {one} or at {other}, since {quoted(piece)} also marks holes. "
                    "Write the last step's number in place of the piece."
                )
        if len(places) == 1:
            code = int(self.values.min()) - 1
            self.values[places[0]], self.meanings[code] = code, "piece"

    def _settle_a_shape_of_one_mark(self) -> None:
        """Whatever a shape is drawn with is its squares, if nothing else could be."""
        marks = [code for code in self.open_marks() if code != BLANK and self._count(code) > 1]
        has_free_squares = "free" in self.meanings.values() or (self._count(BLANK) and not self.table.blanks_are_holes)
        has_few_steps = np.count_nonzero(self._is_number(self.meanings)) <= 1
        is_a_shape = len(marks) == 1 and self._count(marks[0]) >= _MIN_SHAPE_SQUARES
        if is_a_shape and has_few_steps and not has_free_squares and _may_be_a_mark(self.name(marks[0])):
            self.meanings[marks[0]] = "free"

    def _refuse_an_x_that_may_be_the_piece(self) -> None:
        """X is the VBA class's own piece."""
        names = {self.name(code): code for code in self.open_marks()}
        is_settled = {"#", "x", "♞", "♘", "Œ"} & set(names) or "piece" in self.meanings.values()
        if "X" not in names or is_settled or self._count(names["X"]) > 1 or self.values.max() <= 0:
            return
        [cross], last = squares_where(self.values == names["X"]), squares_where(self.values == self.values.max())[0]
        if is_jump(last, cross):
            raise self._refusal(
                f"the X at {self.table.where(*cross)} could be a hole, or the piece on its last square. "
                f"Add --hole-mark X, or write {self.values.max() + 1} there."
            )

    def _usual_meaning(self, code: int) -> Meaning | None:
        name = self.name(code)
        if code == BLANK:
            if not self.table.blanks_are_holes or self.options.has_all_holes:
                return "free"
            self.notes.append(f"Read the blanks as holes. If they are free squares, add --free-mark {BLANK_MARK}.")
            return "hole"
        if re.fullmatch(PASSING_MARK_PATTERN, name):
            return "free"
        if self._count(code) == 1 and name.lower() in _WHEN_ALONE:
            return _WHEN_ALONE[name.lower()]
        if meaning := _USUAL.get(_plain(name)):
            return meaning
        is_all_that_lacks = self._count(code) == 1 and self._count(1) == 0 and self.values.max() == self._squares()
        return "start" if is_all_that_lacks and _may_be_a_mark(name) else None

    def _is_a_typo(self, code: int) -> bool:
        """A block with more words than numbers is no attempt at all."""
        name, has_few_words = self.name(code), np.count_nonzero(self.table.is_word) <= np.count_nonzero(self.values > 0)
        return (
            bool(has_few_words)
            and name != NO_RESULT
            and (not _may_be_a_mark(name) or (name.isalnum() and self._count(code) == 1))
        )

    def _not_a_step(self, code: int) -> UnreadableError:
        where, text = self.table.first_where(self.values == code), self.name(code)
        if text == NO_RESULT:
            return self._refusal(
                f"{where} is a formula with no stored result. Open the workbook in Excel or Calc, and save it."
            )
        return self._refusal(
            f"{where} holds {quoted(text)}. Write a whole number for a step, . for a free square or # for a hole, "
            "or say what it means with --hole-mark or --free-mark."
        )

    def _is_number(self, meanings: dict[int, Meaning]) -> Mask:
        return np.asarray((self.values >= 0) & ~np.isin(self.values, [code for code in meanings if code >= 0]))

    def _squares(self) -> int:
        return int(np.count_nonzero(self.values >= 0)) + 1

    def _count(self, code: int) -> int:
        return int(np.count_nonzero(self.values == code))

    def _refusal(self, cause: str, is_stray: bool = False) -> UnreadableError:
        return UnreadableError(cause, self.table.lines, is_stray)


def _may_be_a_mark(text: str) -> bool:
    """A slip such as 1O or 9.5 is no mark, and nor is a word."""
    if re.fullmatch(r"-\d+", text):
        return True
    is_short = len(_plain(text)) <= 4 and text.isprintable()
    return is_short and not re.search(r"\d", text) and not is_word(text) and text != NO_RESULT

"""Puts a list of squares on a board. A list does not say how large its board is, unless it visits all of it."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xl_knight.errors import InputError
from xl_knight.files.reading.grid import Grid, GridOrError, ReadOptions, UnreadableError, is_dense
from xl_knight.tours.board import Board, Square, is_jump
from xl_knight.tours.faults import Fault
from xl_knight.tours.position import Position

_USUAL_SIDE = 8
_MIN_TOUR_SQUARES = 12


class Entry(NamedTuple):
    """For a chess name, `row` is the rank less one. `number` is the one that is written before it, if any."""

    row: int
    col: int
    line: int
    number: int | None


class SquareList(NamedTuple):
    entries: list[Entry]
    holes: list[Entry]
    is_in_chess_names: bool


def part_of_list(squares: SquareList, lines: range, options: ReadOptions) -> GridOrError:
    squares = squares._replace(entries=_drop_repeated_endpoints(squares.entries))
    try:
        grid = _on_a_board(squares, options) if squares.is_in_chess_names else _pairs_on_a_board(squares, options)
    except InputError as error:
        return UnreadableError(error.cause, lines, is_stray=len(squares.entries) < 3)
    return replace(grid, lines=lines)


def _drop_repeated_endpoints(entries: list[Entry]) -> list[Entry]:
    """A list of moves names each square twice, and a closed tour may end with its start again."""
    if len(entries) > 2 and all(
        one[:2] == other[:2] for one, other in zip(entries[1:-1:2], entries[2::2], strict=False)
    ):
        entries = [entry._replace(number=None) for entry in (entries[0], *entries[1::2])]
    if (
        len(entries) > 3
        and entries[0][:2] == entries[-1][:2]
        and is_jump(Square(*entries[0][:2]), Square(*entries[-2][:2]))
    ):
        return entries[:-1]
    return entries


def _pairs_on_a_board(squares: SquareList, options: ReadOptions) -> Grid:
    entries = squares.entries
    is_turned = options.size is not None and not _fits(entries, *options.size) and _fits(entries, *options.size[::-1])
    if is_turned:
        entries = [entry._replace(row=entry.col, col=entry.row) for entry in entries]
    order = "column and row" if is_turned else "row and column"

    def counting_from(base: int) -> Grid:
        shifted = [entry._replace(row=entry.row - base, col=entry.col - base) for entry in entries]
        grid = _on_a_board(squares._replace(entries=shifted), options)
        grid.notes.append(f"Read each pair as {order} from the top left, counting from {base}.")
        return grid

    if any(0 in entry[:2] for entry in entries):
        return counting_from(0)
    from_one = counting_from(1)
    board = from_one.board
    reaches_the_far_edge = any(entry.row == board.rows or entry.col == board.cols for entry in entries)
    if reaches_the_far_edge or (from_one.first_fault() and not options.is_opening):
        return from_one
    starts = [board.name(Square(entries[0].row - base, entries[0].col - base)) for base in (0, 1)]
    raise InputError(
        f"the pairs from line {entries[0].line + 1} could count from 0 or from 1, and so start on {starts[0]} or on "
        f"{starts[1]}. Write the squares as in chess, such as {starts[1]}."
    )


def _fits(pairs: list[Entry], rows: int, cols: int) -> bool:
    base = 0 if any(0 in pair[:2] for pair in pairs) else 1
    return all(pair.row < rows + base and pair.col < cols + base for pair in pairs)


def _on_a_board(squares: SquareList, options: ReadOptions) -> Grid:
    entries = squares.entries
    rows, cols, notes = _size(squares, options)

    def square_of(entry: Entry) -> Square:
        square = Square(rows - 1 - entry.row if squares.is_in_chess_names else entry.row, entry.col)
        if not (0 <= square.row < rows and 0 <= square.col < cols):
            raise InputError(
                f"line {entry.line + 1} has a square that is off the {rows}x{cols} board. Check it and --size."
            )
        return square

    board = Board(rows, cols, [*map(square_of, squares.holes), *options.holes_on(rows, cols)])
    steps, first = _step_numbers(entries)
    numbers = np.zeros((rows, cols), np.int32)
    lines = np.zeros((rows, cols), np.int32)
    flaw = None
    for entry, step in zip(entries, steps, strict=True):
        square = square_of(entry)
        if numbers[square] or square in board.without:
            cause = f"is visited twice, at steps {numbers[square]} and {step}" if numbers[square] else "is a hole"
            text = f"{board.name(square)} (line {entry.line + 1}) {cause}"
            flaw = Fault("repeated" if numbers[square] else "hole", text, square)
            break
        numbers[square], lines[square] = step, entry.line + 1
    first_line = entries[0].line + 1
    position = Position(board, numbers)
    return Grid(
        position, lambda at: f"line {lines[at] or first_line}", first=first, notes=notes, flaw=flaw, is_list=True
    )


def _step_numbers(entries: list[Entry]) -> tuple[list[int], int]:
    """Return each entry's step, and the number that the list counts from. It may be sorted, or skip some."""
    written = [entry.number for entry in entries if entry.number is not None]
    if len(written) == len(entries):
        first = 0 if 0 in written else 1
        return [number + 1 - first for number in written], first
    if any(later <= earlier for earlier, later in pairwise(written)) or (written and written[-1] > len(entries)):
        line = next(entry.line for entry in entries if entry.number is not None)
        raise InputError(f"the numbers among the squares from line {line + 1} do not count its moves. Take them out.")
    return list(range(1, len(entries) + 1)), 1


def _size(squares: SquareList, options: ReadOptions) -> tuple[int, int, list[str]]:
    if options.size:
        return *options.size, []
    named = squares.entries + squares.holes
    rows, cols = 1 + max(entry.row for entry in named), 1 + max(entry.col for entry in named)
    filled = len({entry[:2] for entry in named}) + len(options.holes)
    if filled >= rows * cols and (filled >= _MIN_TOUR_SQUARES or squares.holes or not options.is_opening):
        return rows, cols, []
    if options.is_opening or filled < _MIN_TOUR_SQUARES or not is_dense(rows, cols, filled):
        rows = cols = max(rows, cols, _USUAL_SIDE)
    return rows, cols, [f"The list does not give its board, so it is taken to be {rows}x{cols}. If not, add --size."]

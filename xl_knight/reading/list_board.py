"""Puts a list of squares on a board. A list does not say how large its board is, unless it visits all of it."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import Literal, NamedTuple

import numpy as np

from xl_knight.addresses import address
from xl_knight.errors import InputError
from xl_knight.reading.grid import Grid, GridOrError, ReadOptions, UnreadableError, is_dense
from xl_knight.tours.board import Board, Square, column_index, is_jump
from xl_knight.tours.faults import Fault
from xl_knight.tours.position import Position

Notation = Literal["names", "addresses", "row and column", "column and row"]

_USUAL_SIDE = 8
_MIN_TOUR_SQUARES = 12


class Entry(NamedTuple):
    """In a chess name, `row` is the rank and `letters` are the file. `number` is the one written with it, if any."""

    row: int
    col: int
    line: int
    number: int | None = None
    letters: str = ""
    origin: "Entry | None" = None  # where its move is said to start, if the one before ended elsewhere


class SquareList(NamedTuple):
    entries: list[Entry]
    holes: list[Entry]
    notation: Notation


def is_mostly_legal(entries: list[Entry], is_table: bool = False) -> bool:
    """A table may be sorted in any way. Its numbers must also turn, as two counters may step like a knight."""
    entries = _in_order(entries) if is_table else entries
    moves = [(to.row - at.row, to.col - at.col) for at, to in pairwise(entries) if at[:2] != to[:2]]
    jumps = [move for move in moves if abs(move[0] * move[1]) == 2]
    if is_table and (len(moves) < 0.4 * len(entries) or (len(set(jumps)) < 2 and not entries[0].letters)):
        return False
    return bool(moves) and len(jumps) >= max(0.7 * len(moves), min(2, len(entries) - 1))


def part_of_list(squares: SquareList, lines: range, options: ReadOptions) -> GridOrError:
    entries = squares.entries
    if all(len(entry.letters) > 1 and entry.letters[0] == "n" for entry in entries[1:] or entries):  # NF3, or nf3
        entries = [entry._replace(col=column_index(re.sub("^nx?(?=.)", "", entry.letters))) for entry in entries]
    squares = squares._replace(entries=_drop_repeated_endpoints(_in_order(entries)))
    place = {"names": _names_on_a_board, "addresses": _cells_on_a_board}.get(squares.notation, _pairs_on_a_board)
    try:
        return replace(place(squares, options), lines=lines)
    except InputError as error:
        return UnreadableError(error.cause, lines, is_stray=len(entries) < 3 or not is_mostly_legal(entries))


def _in_order(entries: list[Entry]) -> list[Entry]:
    is_numbered = all(entry.number is not None for entry in entries)
    return sorted(entries, key=lambda entry: entry.number or 0) if is_numbered else entries


def _drop_repeated_endpoints(entries: list[Entry]) -> list[Entry]:
    """A list of moves names each square twice, and a closed tour may end with its start again."""
    repeats = [at for at, (one, other) in enumerate(pairwise(entries)) if one[:2] == other[:2]]
    if len(entries) > 2 and 4 * len(repeats) >= len(entries):
        moves = entries[1 - mode(at % 2 for at in repeats) :]  # the start may stand alone before them
        entries = [entries[0]._replace(number=None)]
        for start, end in zip(moves[::2], moves[1::2], strict=False):
            entries.append(end._replace(number=None, origin=None if start[:2] == entries[-1][:2] else start))
        if len(moves) % 2 and moves[-1][:2] != entries[-1][:2]:
            entries.append(moves[-1]._replace(number=None))
    is_back = len(entries) > 3 and entries[0][:2] == entries[-1][:2] and not entries[-1].origin
    return entries[:-1] if is_back and is_mostly_legal(entries[-2:]) else entries


def _names_on_a_board(squares: SquareList, options: ReadOptions) -> Grid:
    return _on_a_board(_moved(squares, lambda row, col: (row - 1, col)), options)


def _cells_on_a_board(squares: SquareList, options: ReadOptions) -> Grid:
    """The board begins at A1, unless the cells fill most of a block elsewhere."""
    rows, cols = ([entry[:2][axis] for entry in squares.entries] for axis in (0, 1))
    is_a_block = is_dense(max(rows) - min(rows) + 1, max(cols) - min(cols) + 1, len(rows)) and len(rows) > 8
    top, left = (min(rows), min(cols)) if is_a_block else (1, 0)
    grid = _on_a_board(_moved(squares, lambda row, col: (row - top, col - left)), options)
    grid.notes.append(f"Read the squares as cell addresses, with {address(top, left + 1)} at the top left.")
    return grid


def _moved(squares: SquareList, move: Callable[[int, int], tuple[int, int]]) -> SquareList:
    def moved(entry: Entry) -> Entry:
        row, col = move(entry.row, entry.col)
        return Entry(row, col, entry.line, entry.number, entry.letters, entry.origin and moved(entry.origin))

    return SquareList(list(map(moved, squares.entries)), list(map(moved, squares.holes)), squares.notation)


def _pairs_on_a_board(squares: SquareList, options: ReadOptions) -> Grid:
    """The order that is written holds, unless only the other fits the given size."""
    size, order = options.size, squares.notation
    if size and (fits := _fits(squares.entries, *size)) != _fits(squares.entries, *size[::-1]):
        order = "row and column" if fits else "column and row"
    squares = _moved(squares, lambda col, row: (row, col)) if order == "column and row" else squares
    entries = squares.entries

    def counting_from(base: int) -> Grid:
        grid = _on_a_board(_moved(squares, lambda row, col: (row - base, col - base)), options)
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
        square = Square(rows - 1 - entry.row if squares.notation == "names" else entry.row, entry.col)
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
        if entry.origin:
            start, before = square_of(entry.origin), square_of(entries[step - 2])
            move = f"{board.name(start)} to {board.name(square)} (line {entry.line + 1})"
            cause = "does not follow on:" if is_jump(start, square) else "is not a knight's move, and"
            flaw = Fault("no jump", f"{move} {cause} the move before it ends on {board.name(before)}", square, start)
            break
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

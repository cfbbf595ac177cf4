"""Reads one block of cells as one board: past its labels, and to its true edges."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from xl_knight.reading.cells import in_a_cell
from xl_knight.reading.labels import without_labels, without_sums
from xl_knight.reading.parts import MIN_SIDE, Part, ReadOptions, UnreadableError, is_dense
from xl_knight.tours.board import MAX_SQUARES
from xl_knight.tours.cells.grid import Grid
from xl_knight.tours.cells.marks import BLANK_MARK, CellError
from xl_knight.tours.cells.meaning import grid_of
from xl_knight.tours.cells.table import AXES, BLANK, MISSING, Table

_MAX_SLIPS = 2  # numbers that are too high, or there twice, in what is still a grid of steps
_MAX_REPEATED = 0.3  # of the steps, in a larger grid
_MIN_SQUARES = 0.7  # of the cells of a block that may be a board, the share that are distinct steps or marks
_MIN_FLAT_STEPS = 16  # with fewer, a line or two of numbers is no tour in any notation
_RANGE = " If the board is a block of cells, you can say which, as in --range B3:I10."
_NAME_IT = "Write . in its empty squares, or in a workbook give it the name Board."


def read_block(block: Table, options: ReadOptions, has_neighbours: bool = False) -> Part:
    """Read one block as a board. `has_neighbours` says that the file has other text, so empty cells may be padding."""
    lines = block.trimmed().lines
    try:
        grid = _board_in(block, options, has_neighbours)
    except (CellError, UnreadableError) as error:
        is_about_a_mark = isinstance(error, CellError) and error.kind in ("unknown mark", "no result")
        way_out = _RANGE if block.describe is in_a_cell and not is_about_a_mark else ""
        return UnreadableError(error.cause + way_out, lines, _is_stray(without_labels(block)[0].without_empty_lines()))
    grid.lines = lines
    grid.notes += _notes_on(grid, block.trimmed())
    return grid


def _notes_on(grid: Grid, block: Table) -> Iterator[str]:
    rows = grid.board.rows
    ranks = list(map(str, range(1, rows + 1)))
    has_files = any("a" in map(str.lower, block.texts_in(0, end)[:2]) for end in (0, -1))
    if has_files and rows > 1 and any(list(filter(str.isdecimal, block.texts_in(1, end))) == ranks for end in (0, -1)):
        yield f"Its ranks count from the top. Here they count from the bottom, as in chess, so its a1 is a{rows}."
    if all((row, 0) in grid.board.without for row in range(rows)):
        yield "Read its first column as holes. If those marks only begin comments, take them out."


def _is_stray(content: Table) -> bool:
    """Return whether it is too small to be a board, or has too little that could be steps and free squares."""
    values = content.values
    steps = len(np.unique(values[(values > 0) & (values <= 2 * values.size)]))
    marks = [code for code in content.text_codes() if re.fullmatch(r"\W{1,4}|[xX]|-1", content.text(code))]
    is_a_mark = np.isin(values, marks)
    is_flat = np.count_nonzero(((values >= 0) | is_a_mark).sum(axis=1) >= MIN_SIDE) < MIN_SIDE
    is_mostly_else = steps + np.count_nonzero(is_a_mark) <= _MIN_SQUARES * np.count_nonzero(content.is_filled)
    is_scattered = np.count_nonzero(content.is_filled) <= max(content.shape) and min(content.shape) > 1
    return bool((is_flat and steps < _MIN_FLAT_STEPS) or is_mostly_else or is_scattered)


def _board_in(block: Table, options: ReadOptions, has_neighbours: bool) -> Grid:
    """Find the board's edges: `whole` has the block's empty edges, and `inner` only those that a label claims."""
    whole, labelled = without_labels(block)
    inner = whole = without_sums(whole)
    for axis in AXES:
        whole = whole.between(axis, (whole.values != MISSING).any(axis=1 - axis))
        if axis not in labelled:
            inner = inner.between(axis, inner.used(axis))
    is_labelled = labelled == set(AXES)
    if not inner.is_filled.any() and not (is_labelled and inner.values.size):
        raise UnreadableError(f"it has labels at {block.first_where(block.is_filled)}, but no grid.")
    if inner.values.size > MAX_SQUARES:
        raise UnreadableError(f"its grid is over the limit of {MAX_SQUARES:,} squares. {_NAME_IT}")
    if said := _as_the_user_says(whole, inner, options):
        return _grid_of_steps(said, options)
    if _is_evenly_spaced(inner):
        return _grid_of_steps(inner.without_empty_lines(), options)
    grid = grid_of(inner, options)  # a word in it is the plainest reason to refuse it
    if is_labelled or _marks_its_own_edges(inner, grid) or (whole.shows_its_edges and whole.shape == inner.shape):
        return _checked(grid, inner)
    if whole.shows_its_edges:
        return _with_empty_edges(whole, inner, grid, options, has_neighbours)
    return _on_a_bare_sheet(inner, _checked(grid, inner))


def _as_the_user_says(whole: Table, inner: Table, options: ReadOptions) -> Table | None:
    if options.size == inner.shape:
        return inner
    if options.size == whole.shape or (BLANK_MARK in options.free_marks and whole.shows_its_edges):
        return whole
    # A grid that begins in the file's very first cell can only be larger to the right and below.
    has_room = whole.shape != inner.shape or not whole.shows_its_edges
    if not (options.size and has_room and inner.numbers[0][0] == inner.numbers[1][0] == 0):
        return None
    more = np.subtract(options.size, inner.shape)
    if more.min() < 0:
        return None
    rows, cols = (np.arange(side, dtype=np.int32) for side in options.size)
    values = np.pad(inner.values, ((0, more[0]), (0, more[1])), constant_values=BLANK)
    return replace(inner, values=values, numbers=(rows, cols))


def _is_evenly_spaced(table: Table) -> bool:
    """Return whether empty lines only set out a grid that has no empty squares."""
    packed = table.without_empty_lines()
    if packed.shape == table.shape or min(packed.shape) < MIN_SIDE or not packed.is_filled.all():
        return False
    return all(len(set(np.diff(table.used(axis).nonzero()[0]).tolist())) == 1 for axis in AXES)


def _marks_its_own_edges(inner: Table, grid: Grid) -> bool:
    """Return whether every square is written out, or its last step is there, and no number needs more room."""
    if _too_high(grid) > (_MAX_SLIPS if grid.is_full else 0):
        return False
    if inner.blanks_are_holes or grid.is_full or not (inner.values == BLANK).any():
        return min(inner.shape) >= MIN_SIDE or grid.free_mark is not None
    return int(grid.position.numbers.max()) == len(grid.board) and is_dense(*inner.shape, grid.position.placed)


def _looks_whole(inner: Table) -> bool:
    return min(inner.shape) >= MIN_SIDE and is_dense(*inner.shape, int(np.count_nonzero(inner.is_filled)))


def _on_a_bare_sheet(inner: Table, grid: Grid) -> Grid:
    extent = f"from {inner.where(0, 0)} to {inner.where(-1, -1)}"
    if not _looks_whole(inner) or _too_high(grid):
        raise UnreadableError(
            f"its cells run {extent}, but nothing marks the edges of the board. "
            f"If it is {grid.board}, add --size {grid.board}. {_NAME_IT}"
        )
    grid.notes.append(f"Read the board as {grid.board}, {extent}. If it is bigger, give its --range.")
    return grid


def _with_empty_edges(whole: Table, inner: Table, within: Grid, options: ReadOptions, has_neighbours: bool) -> Grid:
    """Empty cells at the edge could be squares, or padding."""
    rows, cols = whole.shape
    needs_them_all = rows + cols - sum(inner.shape) == 1 and _too_high(within)
    if has_neighbours or (_looks_whole(inner) and rows != cols and not needs_them_all):
        raise UnreadableError(
            f"the empty cells round {inner.where(0, 0)} to {inner.where(-1, -1)} could be squares or padding, so the "
            f"board could be {within.board} or {rows}x{cols}. Give its --size, or write . in its empty squares."
        )
    grid = _grid_of_steps(whole, options)
    grid.notes.append(
        f"Read the board as {grid.board}, from {whole.where(0, 0)} to {whole.where(-1, -1)}: empty entries at its edge "
        "count as squares. If they are not, remove them."
    )
    return grid


def _grid_of_steps(table: Table, options: ReadOptions) -> Grid:
    return _checked(grid_of(table, options), table)


def _checked(grid: Grid, table: Table) -> Grid:
    """Refuse a block of numbers that nobody can have meant for a tour."""
    if grid.is_tour:
        return grid
    start = f"what begins at {table.where(0, 0)} is not a grid of steps"
    repeats = grid.position.repeats
    if repeats and re.fullmatch("99+", str(table.values.max())) and table.values.max() + 1 < len(grid.board):
        raise UnreadableError(f"{start}: its numbers seem to have lost their first digit. Write each in full.")
    if repeats > max(_MAX_SLIPS, _MAX_REPEATED * grid.position.placed):
        raise UnreadableError(
            f"{start}: its numbers repeat, and a tour has each once. If they are marks, say what they mean with "
            "--hole-mark and --free-mark."
        )
    _require_no_stray_edge(table)
    if _too_high(grid) > _MAX_SLIPS:
        raise UnreadableError(
            f"{start}: its numbers go up to {grid.position.numbers.max():,}, but it has {len(grid.board):,} squares. "
            "If it is one, a row or a column is missing. Write . for each free square."
        )
    if min(table.shape) < MIN_SIDE and (grid.position.placed or min(table.shape) == 1):
        raise UnreadableError(f"{start}: it has too few rows or columns. Write the board a row to a line.")
    # Text that is merely ragged can look aligned, with gaps for holes.
    if table.blanks_are_holes and (table.values == BLANK).any() and _too_high(grid):
        raise UnreadableError(
            f"the grid stops short or has a gap at {table.first_where(table.values == BLANK)}. The file may be cut "
            "short; if not, write . for each free square and # for each hole."
        )
    return grid


def _require_no_stray_edge(table: Table) -> None:
    """Raise if a count or a full stop may have been taken for a row or a column that is otherwise holes."""
    is_mostly_steps = 2 * np.count_nonzero(table.values > 0) > np.count_nonzero(table.is_filled)
    for axis, end in product(AXES, (0, -1)) if table.blanks_are_holes else ():
        line = table.line(axis, end)
        [places] = (line != BLANK).nonzero()
        is_whole_without_it = (np.delete(table.values, end, axis) != BLANK).all() and 2 * len(places) < len(line)
        if is_whole_without_it or (is_mostly_steps and len(places) == 1 and line.max() <= 0):
            where = table.where(*((end, places[0]) if axis == 0 else (places[0], end)))
            raise UnreadableError(f"{where} stands apart at the board's edge. Take it out, or write # for each hole.")


def _too_high(grid: Grid) -> int:
    return int(np.count_nonzero(grid.position.numbers > len(grid.board)))

"""Reads one block of cells as one board: past its labels, and to its true edges."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from xl_knight.reading.cells import NO_RESULT, in_a_cell
from xl_knight.reading.edges import board_within, without_labels
from xl_knight.reading.grid import (
    BLANK_MARK,
    AmbiguousEdgesError,
    AmbiguousMarkError,
    Grid,
    GridOrError,
    ReadOptions,
    UnreadableError,
    grid_of,
    is_dense,
)
from xl_knight.tours.board import MAX_SQUARES
from xl_knight.tours.cells.table import AXES, BLANK, MISSING, Table

_MAX_TYPOS = 2  # numbers that are too high
_RANGE = " If the board is a block of cells, you can say which, as in --range B3:I10."
_NAME_IT = "Write . in its empty squares, or in a workbook give it the name Board."


def read_block(block: Table, options: ReadOptions, has_neighbours: bool = False) -> GridOrError:
    """`has_neighbours` says that there is other text in the file, so that empty cells may be only padding."""
    lines = block.trimmed().lines
    try:
        grid = _board_in(block, options, has_neighbours)
    except UnreadableError as error:
        is_about_a_mark = isinstance(error, AmbiguousMarkError) or NO_RESULT in block.texts
        way_out = _RANGE if block.describe is in_a_cell and not is_about_a_mark else ""
        return type(error)(
            error.cause + way_out, lines, error.is_stray or _is_stray(without_labels(block)[0].without_empty_lines())
        )
    return replace(grid, lines=lines)


def read_within(table: Table, options: ReadOptions, is_last_resort: bool = True) -> Grid | None:
    """Return a board that stands among other cells. Anything less than a tour must have none of them beside it."""
    if not (found := board_within(table)):
        return None
    core, is_outside = found
    rest = replace(table, values=np.where(is_outside, table.values, BLANK))
    if not is_last_resort and (not is_outside.any() or board_within(rest)):
        return None  # the block is to be read whole, or cut into several boards
    with suppress(UnreadableError):
        grid = _grid_of_steps(core, options)
        is_near = np.abs(table.numbers[1] - core.numbers[1].mean()) <= (core.shape[1] + 1) / 2
        is_apart = not is_outside[np.isin(table.numbers[0], core.numbers[0])][:, is_near].any()
        lacking = np.setdiff1d(table.values[is_outside], core.values)
        has_its_steps = np.count_nonzero((lacking > 0) & (lacking <= core.values.size)) < 3 and not _too_high(grid)
        if grid.is_tour or (is_apart and has_its_steps and core.is_filled.all() and grid.is_convincing):
            note = f"Left out what stands beside the {'tour' if grid.is_tour else 'board'}, from {{}}."
            grid.notes += [note.format(table.first_where(is_outside))] * bool(is_outside.any())
            return grid
    return None


def _is_stray(content: Table) -> bool:
    """Whether it is too small to be a board, or has too little that could be steps and marks."""
    filled, values = np.count_nonzero(content.is_filled), content.values
    steps = len(np.unique(values[(values > 0) & (values <= 2 * values.size)]))
    marks = np.isin(
        values, [code for code in content.text_codes() if re.fullmatch(r"\W{1,4}|[xX]", content.text(code))]
    )
    is_flat = np.count_nonzero(((values >= 0) | marks).sum(axis=1) > 2) < 3
    return bool((is_flat and steps < 16) or 2 * (steps + np.count_nonzero(marks)) <= filled)


def _board_in(block: Table, options: ReadOptions, has_neighbours: bool) -> Grid:
    whole, labelled = without_labels(block)
    inner = whole
    for axis in AXES:
        is_there = (whole.values != MISSING).any(axis=1 - axis)
        whole = whole.between(axis, is_there)
        inner = inner if axis in labelled else inner.between(axis, inner.used(axis))
    if not inner.is_filled.any() and not (labelled == set(AXES) and inner.values.size):
        raise UnreadableError(f"it has labels at {block.first_where(block.is_filled)}, but no grid.", is_stray=True)
    if inner.values.size > MAX_SQUARES:
        raise UnreadableError(f"its grid is over the limit of {MAX_SQUARES:,} squares. {_NAME_IT}")
    if options.size == whole.shape != inner.shape:
        return _grid_of_steps(whole, options)
    has_room = whole.shape != inner.shape or not whole.shows_its_edges
    if (
        has_room
        and options.size
        and options.size != inner.shape
        and (anchored := _from_the_first_cell(inner, options.size))
    ):
        with suppress(UnreadableError):
            if not grid_of(inner, options).is_tour:  # a whole tour of another size is told so
                return _grid_of_steps(anchored, options)
    packed = inner if labelled else inner.without_empty_lines()
    for candidate in [inner] if packed.shape == inner.shape else [inner, packed]:
        with suppress(UnreadableError):
            grid = grid_of(candidate, options)
            if grid.is_tour and (len(grid.board) > 2 or (whole.shape == inner.shape and whole.shows_its_edges)):
                return grid
    if among := read_within(inner, options, is_last_resort=False):
        return among
    if _is_evenly_spaced(inner):
        return _grid_of_steps(inner.without_empty_lines(), options)
    grid = grid_of(inner, options)  # a word in it is the plainest reason to refuse it
    if labelled == set(AXES) or options.size == inner.shape or _marks_its_own_edges(inner, grid):
        return _grid_of_steps(inner, options)
    return _with_unmarked_edges(whole, inner, options, has_neighbours)


def _from_the_first_cell(inner: Table, size: tuple[int, int]) -> Table | None:
    """A grid that begins in the file's very first cell can only be larger to the right and below."""
    rows, cols = inner.shape
    is_in_the_corner = inner.numbers[0][0] == inner.numbers[1][0] == 0
    if not is_in_the_corner or size[0] < rows or size[1] < cols:
        return None
    values = np.pad(inner.values, ((0, size[0] - rows), (0, size[1] - cols)), constant_values=BLANK)
    return replace(
        inner, values=values, numbers=(np.arange(size[0], dtype=np.int32), np.arange(size[1], dtype=np.int32))
    )


def _is_evenly_spaced(table: Table) -> bool:
    """Whether empty lines only set out a grid that has no empty squares."""
    packed = table.without_empty_lines()
    has_one_pitch = all(len(set(np.diff(table.used(axis).nonzero()[0]).tolist())) == 1 for axis in AXES)
    fits = packed.values.max(initial=0) <= packed.values.size + _MAX_TYPOS
    is_a_full_grid = min(packed.shape) >= 3 and bool(fits and packed.is_filled.all())
    return packed.shape != table.shape and has_one_pitch and is_a_full_grid


def _marks_its_own_edges(inner: Table, grid: Grid) -> bool:
    """Whether every square is written out, or its last step is there, and no number needs more room."""
    position = grid.position
    is_written_out = inner.blanks_are_holes or not (inner.values == BLANK).any()
    if _too_high(grid) > (_MAX_TYPOS if grid.is_full else 0):
        return False
    if is_written_out:
        return min(inner.shape) >= 3 or grid.free_mark not in (None, BLANK_MARK)
    return int(position.numbers.max()) == len(grid.board) and is_dense(*inner.shape, position.placed)


def _with_unmarked_edges(whole: Table, inner: Table, options: ReadOptions, has_neighbours: bool) -> Grid:
    """Empty cells at the edge could be squares, or padding."""
    first, last = inner.where(0, 0), inner.where(-1, -1)
    sizes = [f"{rows}x{cols}" for rows, cols in (inner.shape, whole.shape)]
    looks_whole = min(inner.shape) >= 3 and is_dense(*inner.shape, int(np.count_nonzero(inner.is_filled)))
    if not whole.shows_its_edges:
        grid = _grid_of_steps(inner, options)
        if not looks_whole or _too_high(grid):
            raise UnreadableError(
                f"its cells run from {first} to {last}, but nothing marks the edges of the board. "
                f"If it is {sizes[0]}, add --size {sizes[0]}. {_NAME_IT}"
            )
        grid.notes.append(f"Read the board as {sizes[0]}, from {first} to {last}. If it is bigger, give its --range.")
        return grid
    if whole.shape == inner.shape:
        return _grid_of_steps(inner, options)
    may_be_padding = has_neighbours or (looks_whole and whole.shape[0] != whole.shape[1])
    needs_them_all = sum(whole.shape) - sum(inner.shape) == 1 and _too_high(grid_of(inner, options))
    if may_be_padding and (has_neighbours or not (needs_them_all or inner.values.max() == whole.values.size)):
        raise AmbiguousEdgesError(
            f"the empty cells round {first} to {last} could be squares or padding, so the board could be {sizes[0]} or "
            f"{sizes[1]}. Give its --size, or write . in its empty squares."
        )
    grid = _grid_of_steps(whole, options)
    grid.notes.append(
        f"Read the board as {sizes[1]}, from {whole.where(0, 0)} to {whole.where(-1, -1)}: empty entries at its edge "
        "count as squares. If they are not, remove them."
    )
    return grid


def _grid_of_steps(table: Table, options: ReadOptions) -> Grid:
    """Refuse a block of numbers that nobody can have meant for a tour."""
    grid = grid_of(table, options)
    position = grid.position
    steps = position.numbers[position.numbers > 0]
    repeats = len(steps) - len(np.unique(steps))
    start = f"what begins at {table.where(0, 0)} is no grid of steps"
    if repeats > max(_MAX_TYPOS, 0.3 * len(steps)):
        raise UnreadableError(
            f"{start}: its numbers repeat, and a tour has each once. If they are marks, say what they mean with "
            "--hole-mark and --free-mark."
        )
    if _too_high(grid) > _MAX_TYPOS:
        raise UnreadableError(
            f"{start}: its numbers go up to {steps.max():,}, but it has {len(grid.board):,} squares. "
            "If it is one, a row or a column is missing. Write . for each free square."
        )
    if min(table.shape) < 3 and (len(steps) or min(table.shape) == 1) and not grid.is_tour:
        raise UnreadableError(f"{start}: it has too few rows or columns. Write the board a row to a line.")
    # Text that is merely ragged can look aligned. Its moves then make no sense.
    if table.blanks_are_holes and (table.values == BLANK).any() and (_too_high(grid) or grid.legal_share < 0.8):
        raise UnreadableError(
            f"the grid stops short or has a gap at {table.first_where(table.values == BLANK)}. The file may be cut "
            "short; if not, write . for each free square and # for each hole."
        )
    return grid


def _too_high(grid: Grid) -> int:
    return int(np.count_nonzero(grid.position.numbers > len(grid.board)))

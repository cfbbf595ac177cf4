"""Finds the boards on a page of cells, such as a sheet or a .csv file, by cutting it at captions and empty lines."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from xl_knight.errors import quoted
from xl_knight.reading.block import read_block
from xl_knight.reading.cells import in_a_cell
from xl_knight.reading.edges import are_labels, is_caption
from xl_knight.reading.grid import (
    BLANK_MARK,
    AmbiguousEdgesError,
    Grid,
    GridOrError,
    ReadOptions,
    UnreadableError,
    tours_among,
)
from xl_knight.tours.cells.table import AXES, MISSING, Axis, Table

_MAX_PIECES = 20_000
_MAX_STACKED = 64


def parts_of_page(page: Table, options: ReadOptions) -> list[GridOrError]:
    captions = _caption_rows(page)
    parts: list[GridOrError] = []
    for is_text, run in groupby(range(page.shape[0]), key=captions.__getitem__):
        rows = list(run)
        band = page.part(0, slice(rows[0], rows[-1] + 1))
        if is_text or not band.is_filled.any():
            continue
        beside = [row for row in (rows[0] - 1, rows[-1] + 1) if 0 <= row < page.shape[0]]
        is_padded = any(_is_full_width(page, row) for row in beside)
        for part in parts_of_block(band, options, is_padded):
            parts.append(_ambiguous_caption_error(page, beside, part, options) or part)
    return parts


def _caption_rows(page: Table) -> list[bool]:
    words = page.is_word.sum(axis=1).tolist()
    others = (page.is_filled & ~page.is_word).sum(axis=1).tolist()

    def is_a_caption(row: int) -> bool:
        widths = [others[at] for at in (row - 1, row + 1) if 0 <= at < len(words) and others[at] and not words[at]]
        if not is_caption(words[row], others[row], max(widths, default=None)):
            return False
        texts = [text for text in map(page.text, page.values[row].tolist()) if text]
        return not are_labels(texts) and texts.count(".") + texts.count("#") < 2

    return [bool(words[row]) and is_a_caption(row) for row in range(len(words))]


def _is_full_width(page: Table, row: int) -> bool:
    return bool((page.values[row] != MISSING).all())


def _ambiguous_caption_error(
    page: Table, captions: list[int], part: GridOrError, options: ReadOptions
) -> UnreadableError | None:
    """Where empty cells are squares, a row with one word in it may be a row of the board."""
    if isinstance(part, Grid):
        has_blanks = part.free_mark == BLANK_MARK or BLANK_MARK in options.hole_marks
        if not has_blanks or part.is_tour or options.size == part.position.numbers.shape:
            return None
        is_labelled = len(part.lines) > part.board.rows
        if is_labelled or (not part.notes and part.position.numbers.max() == len(part.board)):
            return None
    elif not isinstance(part, AmbiguousEdgesError) and not part.is_stray:
        return None
    for row in captions:
        if page.shows_its_edges and _is_full_width(page, row):
            col = int(page.is_word[row].argmax())
            return UnreadableError(
                f"{page.where(row, col)} holds {quoted(page.text(page.values[row, col]))}, and could be a square of "
                "the board. Take it out, write . in the board's empty squares, or give the board's --size"
                f"{' or --range' * (page.describe is in_a_cell)}.",
                part.lines,
                isinstance(part, UnreadableError) and part.is_stray,
            )
    return None


def parts_of_block(block: Table, options: ReadOptions, has_neighbours: bool = False) -> list[GridOrError]:
    """Read the block as one board if it can be one, and otherwise as its pieces if one of them is a board."""
    whole = read_block(block, options, has_neighbours)
    if isinstance(whole, Grid) and (whole.is_tour or _has_room_for_its_steps(whole)):
        return [whole]
    pieces = [part for piece in _cut(block.trimmed()) for part in parts_of_block(piece, options, has_neighbours=True)]
    grids = [part for part in pieces if isinstance(part, Grid) and _stands_alone(part)]
    if grids and (all(grid.is_tour for grid in grids) or not isinstance(whole, Grid) or len(grids) > 1):
        return pieces
    return _stacked_tours(block.trimmed(), options) or [whole]


def _has_room_for_its_steps(grid: Grid) -> bool:
    """Whether each step is there once, and none is too high. Two boards would repeat their numbers."""
    steps = grid.position.numbers[grid.position.numbers > 0]
    return bool(steps.max(initial=0) <= len(grid.board)) and len(np.unique(steps)) == len(steps)


def _stands_alone(grid: Grid) -> bool:
    is_written_out = grid.free_mark != BLANK_MARK or 2 * grid.position.placed >= len(grid.board)
    return min(grid.board.rows, grid.board.cols) >= 3 and is_written_out


def _cut(block: Table) -> Iterator[Table]:
    """Yield the pieces between its widest gaps. Rows come first, and narrower gaps may be spacing."""
    for axis in AXES:
        [used] = block.used(axis).nonzero()
        gaps = np.diff(block.numbers[axis][used]) * (np.diff(used) > 1)
        if gaps.any():
            runs = np.split(used, is_among_the_widest(gaps).nonzero()[0] + 1)
            if len(runs) <= _MAX_PIECES:
                yield from (block.part(axis, slice(run[0], run[-1] + 1)).trimmed() for run in runs)
            return


def is_among_the_widest(gaps: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Wide gaps are cut together, or scattered cells would be read again for each different gap."""
    return np.asarray(gaps >= max(min(gaps.max(), 4), gaps.max() // 2))


def _stacked_tours(block: Table, options: ReadOptions) -> list[GridOrError]:
    """Tours of one size may follow each other with no gap. There are then as many of them as there are 1s."""
    count = int(np.count_nonzero(block.values == 1))
    axis: Axis
    for axis in AXES if 1 < count <= _MAX_STACKED else ():
        side, rest = divmod(block.shape[axis], count)
        if side >= 3 and not rest:
            parts = [read_block(block.part(axis, slice(n * side, (n + 1) * side)), options) for n in range(count)]
            if tours_among(parts):
                return parts
    return []

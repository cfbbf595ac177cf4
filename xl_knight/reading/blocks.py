"""The strict tier for grids: cuts a page of cells into blocks, at captions, titles and empty lines.

Whether a line is cut off goes by what it holds, and never by whether the rest would be a tour. A line that could be
squares of the board stays with it.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from xl_knight.errors import quoted
from xl_knight.reading.cells import in_a_cell
from xl_knight.reading.edges import read_block
from xl_knight.reading.labels import are_labels, without_labels
from xl_knight.reading.parts import MIN_SIDE, Part, ReadOptions, UnreadableError, is_a_size, is_tour
from xl_knight.tours.cells.grid import Grid
from xl_knight.tours.cells.marks import BLANK_MARK, may_be_a_mark
from xl_knight.tours.cells.table import AXES, FIRST_TEXT, MISSING, Axis, Mask, Table, Values

MAX_STRIPS = 8  # things that stand side by side
_MAX_PIECES = 20_000
_MAX_STACKED = 64
_WIDE_GAP = 4  # lines. All gaps this wide are cut together, or scattered cells would be read again for each
_MAX_TITLE_LINES = 40  # more are other boards, which are cut at their gaps all at once
_MAX_ODD_ENTRIES = 2
_USUAL_MARK = re.compile(r"[.·#xX0]+|-1|None")
_USUAL_ENTRY = re.compile(
    rf"\W{{0,2}}\d[\d.,e+]*\W{{0,2}}|{_USUAL_MARK.pattern}|[-.#xX01sS_*]{{3,}}|[SKN♞♘◉✪]|\d \(#\d\)"
)


def parts_of_page(page: Table, options: ReadOptions) -> list[Part]:
    if strips := _cut_off_written_boards(page):
        return [part for strip in strips for part in parts_of_page(strip, options)]
    is_a_caption = _caption_rows(page)
    parts: list[Part] = []
    for is_text, run in groupby(range(page.shape[0]), key=is_a_caption.__getitem__):
        rows = list(run)
        band = page.part(0, slice(rows[0], rows[-1] + 1))
        if is_text or not band.is_filled.any():
            continue
        beside = [row for row in (rows[0] - 1, rows[-1] + 1) if 0 <= row < page.shape[0]]
        padded = [row for row in beside if (page.values[row] != MISSING).all()]
        for part in parts_of_block(band, options, has_neighbours=bool(padded)):
            may_lack_a_row = padded and page.shows_its_edges and _could_be_larger(part, options)
            parts.append(_caption_error(page, padded[0], part) if may_lack_a_row else part)
    return parts


def is_caption(texts: list[str], words: int, widths_beside: list[int]) -> bool:
    """Return whether a line is text about the board. `widths_beside` are those of any rows of no words that it touches.

    A board's row may have two odd marks and a slip, or a word in place of one square.
    """
    if are_labels(texts):
        return False
    odd = {text for text in texts if not _USUAL_ENTRY.fullmatch(text)}
    if len(odd) > _MAX_ODD_ENTRIES and 2 * sum(map(str.isdecimal, texts)) <= len(texts) + 1:
        return True
    others = len(texts) - words
    width = max(widths_beside) - (words == 1) if any(widths_beside) else MIN_SIDE
    return words > 0 and texts.count(".") < 2 and (others <= words or others < width)


def parts_of_block(block: Table, options: ReadOptions, has_neighbours: bool = False) -> list[Part]:
    """Read the block as one board if it can be one, and otherwise as its pieces if one of them is a board."""
    if pieces := _cut_at_titles(block):
        return [part for piece in pieces for part in parts_of_block(piece, options, has_neighbours=True)]
    whole = read_block(block, options, has_neighbours)
    if isinstance(whole, Grid) and not whole.position.repeats:  # two boards would repeat their numbers
        return [whole]
    parts = [part for piece in _cut_at_gaps(block) for part in parts_of_block(piece, options, has_neighbours=True)]
    boards = [part for part in parts if isinstance(part, Grid) and _stands_alone(part)]
    if len(boards) > 1 or (boards and not isinstance(whole, Grid)):
        return parts
    return stacked_tours(block.trimmed(), options) or [whole]


def widest_gaps(gaps: Values) -> Mask:
    return np.asarray(gaps >= max(min(gaps.max(), _WIDE_GAP), gaps.max() // 2))


def _caption_rows(page: Table) -> list[bool]:
    words = page.is_word.sum(axis=1).tolist()
    widths = [0, *np.where(words, 0, page.is_filled.sum(axis=1)).tolist(), 0]
    has_texts = np.asarray((page.values <= FIRST_TEXT).any(axis=1))
    return [
        bool(has_texts[row]) and is_caption(page.texts_in(0, row), words[row], [widths[row], widths[row + 2]])
        for row in range(len(words))
    ]


def _could_be_larger(part: Part, options: ReadOptions) -> bool:
    """Return whether a row with one word in it may be a row of the board, as where empty cells are squares."""
    if not isinstance(part, Grid):
        return part.is_stray
    is_labelled = len(part.lines) > part.board.rows
    has_its_last_step = not part.notes and part.position.numbers.max() == len(part.board)
    is_settled = is_labelled or has_its_last_step or options.size == part.position.numbers.shape
    return part.free_mark == BLANK_MARK and not is_settled


def _caption_error(page: Table, row: int, part: Part) -> UnreadableError:
    col = int(page.is_word[row].argmax())
    options = "--size or --range" if page.describe is in_a_cell else "--size"
    return UnreadableError(
        f"{page.where(row, col)} holds {quoted(page.text(page.values[row, col]))}, and could be a square of "
        f"the board. Take it out, write . in the board's empty squares, or give the board's {options}.",
        part.lines,
        isinstance(part, UnreadableError) and part.is_stray,
    )


def _cut_off_written_boards(page: Table) -> list[Table]:
    """Return each strip that has a step in every square, and what lies between those. Return none if no strip has."""
    strips = strips_of(page)
    if not 1 < len(strips) <= MAX_STRIPS:
        return []
    pieces = []
    for is_written, run in groupby(strips, _is_written_out):
        some = list(run)
        cols = np.concatenate([strip.numbers[1] for strip in some])
        pieces += some if is_written else [page.between(1, np.isin(page.numbers[1], cols))]
    return [piece.trimmed() for piece in pieces] if len(pieces) > 1 else []


def _is_written_out(strip: Table) -> bool:
    steps = without_labels(strip.trimmed())[0].values
    return min(steps.shape) >= MIN_SIDE and steps.min() >= 0 and steps.max() in (steps.size - 1, steps.size)


def strips_of(page: Table) -> list[Table]:
    """Return the pieces between its empty columns."""
    [used] = page.used(1).nonzero()
    runs = np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)
    return [page.part(1, slice(run[0], run[-1] + 1)) for run in runs if len(run)]


def _cut_at_titles(block: Table) -> list[Table]:
    """Return its pieces, if lines that are no part of a board touch one that has all its squares written out."""
    # In text, a row of labels may be shifted against the columns.
    return _cut_across(block, 0) or _cut_across(without_labels(block)[0], 1)


def _cut_across(block: Table, axis: Axis) -> list[Table]:
    [used] = block.used(axis).nonzero()
    may_be_a_square = block.is_filled & ~block.is_word
    core = _longest_even_run(may_be_a_square.swapaxes(0, axis)[used], block.numbers[axis][used])
    if len(core) < MIN_SIDE or not 0 < len(used) - len(core) <= _MAX_TITLE_LINES:
        return []
    board = block.part(axis, slice(used[core[0]], used[core[-1]] + 1)).without_empty_lines()
    if min(board.shape) < MIN_SIDE:
        return []

    def first_title(outwards: range) -> int:
        for at in outwards:
            texts = block.texts_in(axis, used[at])
            if _may_be_labels(texts, board):
                continue
            is_beyond_labels = _may_be_labels(block.texts_in(axis, used[at - outwards.step]), board)
            if is_beyond_labels or not _may_belong(texts, board):
                return at
        return outwards.stop

    first = first_title(range(core.start - 1, -1, -1)) + 1
    stop = first_title(range(core.stop, len(used)))
    runs = [run for run in np.split(used, [first, stop]) if len(run)]
    return [block.part(axis, slice(run[0], run[-1] + 1)).trimmed() for run in runs] if len(runs) > 1 else []


def _longest_even_run(is_filled: Mask, numbers: Values) -> range:
    """Return the most lines in a row that are filled in the very same places, with no gap wider than is usual."""
    gaps = np.diff(numbers)
    is_apart = gaps > np.bincount(gaps, minlength=1).argmax()
    changes = np.flatnonzero((is_filled[1:] != is_filled[:-1]).any(axis=1) | is_apart) + 1
    return max((range(*span) for span in pairwise([0, *changes.tolist(), len(is_filled)])), key=len)


def _may_be_labels(texts: list[str], board: Table) -> bool:
    """Return whether this line is an axis label. Its corners may hold anything."""
    fewest = max(2, min(board.shape) - 2)
    return any(are_labels(some) for some in (texts, texts[1:], texts[1:-1]) if len(some) >= fewest)


def _may_belong(texts: list[str], board: Table) -> bool:
    """Return whether a line near a written-out board may be more of its squares."""
    steps = without_labels(board)[0].values
    highest = int(steps.max(initial=0))
    numbers = [int(text) for text in texts if re.fullmatch("[0-9]{1,9}", text)]
    marks = list(filter(may_be_a_mark, texts))
    slips = len(texts) - len(numbers) - len(marks)
    if len(numbers) == len(texts) and is_a_size(numbers, steps.shape) and highest < min(numbers):
        return False
    lacking = np.setdiff1d(numbers, steps)
    if 2 * np.count_nonzero((lacking > 0) & (lacking < highest)) >= len(texts):  # steps that the board lacks
        return True
    if slips <= 1 and highest + 1 in numbers:
        return True
    if slips == 0 and set(marks).intersection(map(board.text, board.text_codes())):
        return True
    if not _is_mostly_numbered(steps):
        return 2 * slips < len(texts)
    # No other line is needed to hold its steps, so this one must be very like a row.
    return all(map(_USUAL_MARK.fullmatch, texts))


def _is_mostly_numbered(steps: Values) -> bool:
    """Return whether most squares have a step, and all but one of the steps fit the board."""
    return bool(np.count_nonzero(steps > steps.size) <= 1 and 2 * np.count_nonzero(steps > 0) > steps.size)


def _stands_alone(grid: Grid) -> bool:
    is_written_out = grid.free_mark != BLANK_MARK or 2 * grid.position.placed >= len(grid.board)
    return min(grid.board.rows, grid.board.cols) >= MIN_SIDE and is_written_out


def _cut_at_gaps(block: Table) -> Iterator[Table]:
    """Yield the pieces between its widest gaps. Rows come first, and narrower gaps may be spacing."""
    for axis in AXES:
        [used] = block.used(axis).nonzero()
        gaps = np.where(np.diff(used) > 1, np.diff(block.numbers[axis][used]), 0)
        if gaps.any():
            runs = np.split(used, widest_gaps(gaps).nonzero()[0] + 1)
            if len(runs) <= _MAX_PIECES:
                yield from (block.part(axis, slice(run[0], run[-1] + 1)).trimmed() for run in runs)
            return


def stacked_tours(block: Table, options: ReadOptions) -> list[Part]:
    """Return tours of one size that follow each other with no gap. There are as many as there are 1s."""
    count = int(np.count_nonzero(block.values == 1))
    for axis in AXES if 1 < count <= _MAX_STACKED else ():
        side, rest = divmod(block.shape[axis], count)
        if side >= MIN_SIDE and not rest:
            parts = [read_block(block.part(axis, slice(n * side, (n + 1) * side)), options) for n in range(count)]
            if any(map(is_tour, parts)):
                return parts
    return []

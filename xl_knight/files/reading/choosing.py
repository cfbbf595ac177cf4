"""The one place that chooses among the readings of a file.

Where two readings use the same lines, a whole tour comes before any other board, and a board before a refusal. What no
reading has used is reported, unless it is too small to be a board and a real one was found.
"""

from collections.abc import Sequence

import numpy as np

from xl_knight.errors import InputError
from xl_knight.files.reading.bracketed import is_stored_json, read_bracketed, read_stored_json
from xl_knight.files.reading.delimited import read_delimited, separator_of
from xl_knight.files.reading.edges import with_plain_bars, without_frames_of_marks
from xl_knight.files.reading.grid import Grid, GridOrError, ReadOptions, UnreadableError
from xl_knight.files.reading.lists import read_lists
from xl_knight.files.reading.page import parts_of_page
from xl_knight.files.reading.spaced import read_spaced
from xl_knight.files.reading.workbook import Workbook, read_named_boards

_MAX_CELLS_IN_A_LIST = 1_000_000


def boards_in_text(text: str, suffix: str, options: ReadOptions) -> list[GridOrError]:
    if is_stored_json(text):
        return [read_stored_json(text, options)]
    lines = without_frames_of_marks(with_plain_bars(text).removesuffix("\n").split("\n"))
    # Lists and brackets are unmistakable, so they go first. The separator is judged on the lines that they leave.
    parts = _best(read_lists(lines, options), read_bracketed(text, options))
    taken = {number for part in parts if not _is_negligible(part) for number in part.lines}
    rest = ["" if number in taken else line for number, line in enumerate(lines)]
    separator = separator_of(rest)
    grids = read_delimited(rest, separator, suffix, options) if separator else read_spaced(rest, options)
    return _boards_among(_best(parts, grids))


def boards_in_workbook(workbook: Workbook, options: ReadOptions) -> list[GridOrError]:
    if parts := read_named_boards(workbook, options):
        return parts
    for title in workbook.visible_titles:
        page = workbook.cells(title).of_sheet()
        is_short = page.values.size <= _MAX_CELLS_IN_A_LIST
        lines = dict(zip(page.numbers[0].tolist(), page.as_text(), strict=True)) if is_short else {}
        lists = read_lists([lines.get(row, "") for row in range(max(lines, default=-1) + 1)], options)
        on_sheet = _best(lists, parts_of_page(page, options))
        grids = [part for part in on_sheet if isinstance(part, Grid)]
        if len(grids) == 1:
            grids[0].sheet, grids[0].is_showing = title, title == workbook.showing
        parts += on_sheet
    return _boards_among(parts)


def _is_negligible(part: GridOrError) -> bool:
    """Whether this could as well be a stray number, or a square that a note mentions."""
    if isinstance(part, UnreadableError):
        return part.is_stray
    return part.position.placed < 3 if part.is_list else min(part.board.rows, part.board.cols) < 3


def _best(*readings: Sequence[GridOrError]) -> list[GridOrError]:
    """Return the best parts that share no line with a better one of another reader, in the order of the file."""

    def rank(entry: tuple[int, GridOrError]) -> tuple[bool, ...]:
        part = entry[1]
        return _is_negligible(part), not (isinstance(part, Grid) and part.is_tour), not isinstance(part, Grid)

    reader_of_line: dict[int, int] = {}
    chosen: list[GridOrError] = []
    for reader, part in sorted(((n, part) for n, parts in enumerate(readings) for part in parts), key=rank):
        if all(reader_of_line.get(number, reader) == reader for number in part.lines):
            reader_of_line |= dict.fromkeys(part.lines, reader)
            chosen.append(part)
    return sorted(chosen, key=lambda part: part.lines.start)


def _boards_among(parts: list[GridOrError]) -> list[GridOrError]:
    if not parts:
        raise InputError(
            "it holds no grid and no list of squares. Write numbers for steps, . for free squares and # for holes."
        )
    boards = [part for part in parts if not _is_negligible(part)]
    if not boards:
        refusals = [part for part in parts if isinstance(part, UnreadableError)]
        return [refusals[0]] if refusals else parts
    tours = [part for part in boards if isinstance(part, Grid) and part.is_tour][:100]
    kept = [part for part in boards if not any(_only_repeats(part, tour) for tour in tours if tour is not part)]
    left_out = [part for part in parts if _is_negligible(part) and part.lines]
    if left_out and isinstance(kept[0], Grid):
        kept[0].notes.append(f"Left out what lies apart from the board, from line {left_out[0].lines.start + 1}.")
    return kept


def _only_repeats(part: GridOrError, tour: Grid) -> bool:
    """Programs print the puzzle before its solution, or a tour both as a list and as a grid."""
    if not isinstance(part, Grid):
        return False
    ours, theirs = part.position.numbers, tour.position.numbers
    if part.is_list and not tour.is_list:
        return ours.shape == theirs.shape and any(np.array_equal(ours, one) for one in (theirs, theirs[::-1]))
    is_its_puzzle = part.position.placed <= 1 and part.board == tour.board
    return is_its_puzzle and bool(((ours == 0) | (ours == theirs)).all())

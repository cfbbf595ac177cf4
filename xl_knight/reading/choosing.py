"""The one place that chooses among the readings of a file.

Where two readings use the same lines, a whole tour comes before any other board, and a board before a refusal. What no
reading has used is reported, unless it is too small to be a board and a real one was found.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

from xl_knight.errors import InputError, listed, quoted
from xl_knight.reading.block import read_within
from xl_knight.reading.bracketed import is_stored_json, read_bracketed, read_stored_json
from xl_knight.reading.delimited import cells_of_csv, delimited_page, page_of_entries, separator_of
from xl_knight.reading.edges import with_plain_bars, without_frames_of_marks
from xl_knight.reading.grid import (
    LINES_ABOVE,
    Grid,
    GridOrError,
    ReadOptions,
    UnreadableError,
    grid_of,
    tours_among,
)
from xl_knight.reading.lists import read_lists
from xl_knight.reading.page import parts_of_page
from xl_knight.reading.spaced import read_spaced
from xl_knight.reading.surroundings import row_in_a_caption_error
from xl_knight.reading.workbook import Workbook, read_named_boards, title_in
from xl_knight.tours.cells.table import Table

_MAX_CELLS_IN_A_LIST = 1_000_000


def boards_in_text(text: str, suffix: str, options: ReadOptions) -> list[GridOrError]:
    if is_stored_json(text) and not options.area:
        return [read_stored_json(text, options)]
    lines = without_frames_of_marks(with_plain_bars(text).removesuffix("\n").split("\n"))
    if options.area:
        sheet, area = options.area
        if sheet or suffix not in (".csv", ".tsv", ""):
            raise InputError("--range takes cells of a workbook, or of a .csv with no sheet's name. Leave it out.")
        return _in_a_range(cells_of_csv(lines, separator_of(lines) or ",").in_area(area), options)
    # Lists and brackets are unmistakable, so they go first. The separator is judged on the lines that they leave.
    parts = _best(read_lists(lines, options), read_bracketed(text, options))
    taken = {number for part in parts if not _is_negligible(part) for number in part.lines}
    rest = ["" if number in taken else line for number, line in enumerate(lines)]
    separator = separator_of(rest)
    grids = parts_of_page(delimited_page(rest, separator, suffix), options) if separator else read_spaced(rest, options)
    return _boards_among(_completed(_best(parts, grids), lines, lambda: page_of_entries(lines), options))


def boards_in_workbook(workbook: Workbook, options: ReadOptions) -> list[GridOrError]:
    if options.area:
        sheet, area = options.area
        title = title_in(workbook, sheet or workbook.showing or "")
        if title is None:
            raise InputError(f"it has no sheet {quoted(sheet)}. Choose from {listed(workbook.titles[:9], 'or')}.")
        return _in_a_range(workbook.cells(title).in_area(area), options)
    parts = read_named_boards(workbook, options)
    named = [part.sheet for part in parts if isinstance(part, Grid)]
    if parts and (len(named) >= options.min_boards or options.min_boards == 1):
        return parts
    parts = [part for part in parts if isinstance(part, Grid) or part.sheet not in workbook.visible_titles]
    for title in (title for title in workbook.visible_titles if title not in named):
        page = workbook.cells(title).of_sheet()
        lines = page.as_text() if page.values.size <= _MAX_CELLS_IN_A_LIST else []
        on_sheet = _best(read_lists(lines, options), parts_of_page(page, options))
        on_sheet = _completed(on_sheet, lines, page.without_empty_lines, options)
        for part in on_sheet if sum(not _is_negligible(part) for part in on_sheet) == 1 else ():
            part.sheet = title
            if isinstance(part, Grid):
                part.is_showing = title == workbook.showing
        parts += on_sheet
    return _boards_among(parts)


def _in_a_range(cells: Table, options: ReadOptions) -> list[GridOrError]:
    """The cells are the board, unless they hold a list."""
    lists = read_lists(cells.as_text(), options) if cells.values.size <= _MAX_CELLS_IN_A_LIST else []
    return [part for part in lists if not _is_negligible(part)] or [grid_of(cells, options)]


def _completed(
    parts: list[GridOrError], lines: list[str], page: Callable[[], Table], options: ReadOptions
) -> list[GridOrError]:
    """Add a board that no reader has found, and look at what stands round each of the others."""
    convincing = (part for part in parts if isinstance(part, Grid) and part.is_convincing and not part.is_list)
    # One with both gaps and repeats may have taken in a table that stands beside the board.
    is_found = any(grid.is_full or not grid.faults.repeated() for grid in convincing)
    with suppress(InputError):  # a page that is too large to search
        parts = _best([grid], parts) if not is_found and (grid := read_within(page(), options)) else parts
    grids = [part for part in parts if isinstance(part, Grid) and not _is_negligible(part)]
    # An empty board only shows the shape, and a game's second board only its hints.
    idle = [grid for grid in grids if not grid.position.placed and any(other.position.placed for other in grids[:9])]
    idle += [
        twin
        for one, twin in pairwise(grids)
        if (one.lines, one.board) == (twin.lines, twin.board) and twin.position.placed <= 8 and not twin.is_list
    ]
    for grid in grids:
        grid.above = lines[max(0, grid.lines.start - LINES_ABOVE) : grid.lines.start]
    dropped = set(map(id, idle))
    return [row_in_a_caption_error(part, lines) or part for part in parts if id(part) not in dropped]


def _is_negligible(part: GridOrError) -> bool:
    """Whether this could as well be a stray number, or a square that a note mentions."""
    if isinstance(part, UnreadableError):
        return part.is_stray
    return part.position.placed < 3 if part.is_list else min(part.board.rows, part.board.cols) < 3


def _best(*readings: Sequence[GridOrError]) -> list[GridOrError]:
    """Return the best parts that share no line with a better one of another reader, in the order of the file.

    A list and a grid that are both convincing are not readings of the same cells, so they may share lines.
    """

    def rank(entry: tuple[int, GridOrError]) -> tuple[bool, ...]:
        part = entry[1]
        grid = part if isinstance(part, Grid) else None
        return _is_negligible(part), not (grid and grid.is_tour), not (grid and grid.is_convincing), not grid

    owners: dict[int, tuple[int, GridOrError]] = {}
    chosen: list[GridOrError] = []
    for reader, part in sorted(((n, part) for n, parts in enumerate(readings) for part in parts), key=rank):
        rivals = {id(other): other for by, other in filter(None, map(owners.get, part.lines)) if by != reader}
        if all(_stand_side_by_side(part, other) for other in rivals.values()):
            owners |= dict.fromkeys(part.lines, (reader, part))
            chosen.append(part)
    return sorted(chosen, key=lambda part: part.lines.start)


def _stand_side_by_side(*parts: GridOrError) -> bool:
    return {part.is_list for part in parts if isinstance(part, Grid) and part.is_convincing} == {True, False}


def _boards_among(parts: list[GridOrError]) -> list[GridOrError]:
    if not parts:
        raise InputError(
            "it holds no grid and no list of squares. Write numbers for steps, . for free squares and # for holes."
        )
    boards = [part for part in parts if not _is_negligible(part)]
    if not boards:
        refusals = [part for part in parts if isinstance(part, UnreadableError)]
        return [refusals[0]] if refusals else parts
    # The two pieces on either side of a bad line give the same refusal.
    distinct = {id(part) if isinstance(part, Grid) else (part.sheet, part.cause): part for part in boards}
    kept = _without_repeats(list(distinct.values()))
    left_out = [part for part in parts if _is_negligible(part) and part.lines]
    if left_out and isinstance(kept[0], Grid):
        kept[0].notes.append(f"Left out what lies apart from the board, from line {left_out[0].lines.start + 1}.")
    return kept


def _without_repeats(parts: list[GridOrError]) -> list[GridOrError]:
    """Programs print the puzzle before its solution, or a tour both as a list and as a grid, with either way up."""
    tours = tours_among(parts) if len(parts) > 1 else []
    starts = {(tour.board, start) for tour in tours for start in (tour.position.start, None)}
    grids = [tour.position.numbers for tour in tours if not tour.is_list]
    drawn = {(one.shape, one.tobytes()) for grid in grids for one in (grid, grid[::-1], grid.T, grid[::-1].T)}

    def only_repeats(grid: Grid) -> bool:
        numbers = grid.position.numbers
        is_its_puzzle = numbers.max() <= 1 and not grid.is_tour and (grid.board, grid.position.start) in starts
        return is_its_puzzle or (grid.is_list and (numbers.shape, numbers.tobytes()) in drawn)

    return [part for part in parts if not (tours and isinstance(part, Grid) and only_repeats(part))]

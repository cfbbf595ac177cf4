"""The one chooser: which tier's word holds for each line of a file.

The strict tier goes first: lists, and then grids in the lines that are left. The finder gets the lines that it
could not settle. A tour from there counts only if it takes in all of whatever the strict tier refused in its lines.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse

from xl_knight.errors import InputError, listed, quoted
from xl_knight.reading.blocks import MAX_STRIPS, parts_of_block, parts_of_page, stacked_tours, strips_of
from xl_knight.reading.cells import Cells, in_a_cell
from xl_knight.reading.doubts import is_negligible, unless_in_doubt, worth_a_verdict
from xl_knight.reading.edges import read_block
from xl_knight.reading.finder import find_tours
from xl_knight.reading.labels import framed_boards, with_plain_frames
from xl_knight.reading.layouts import LAYOUTS, delimited, records, separator_of
from xl_knight.reading.lists import read_lists
from xl_knight.reading.parts import LINES_ABOVE, Part, ReadOptions, UnreadableError, is_tour
from xl_knight.reading.stored import is_stored_json, read_stored_json, read_stored_tour
from xl_knight.reading.tokens import Line, lines_of
from xl_knight.reading.workbook import Workbook, read_named_boards, title_in
from xl_knight.tours.cells.grid import Grid
from xl_knight.tours.cells.marks import CellError
from xl_knight.tours.cells.meaning import grid_of
from xl_knight.tours.cells.table import Table

_MAX_CELLS_IN_A_LIST = 1_000_000
_MAX_LINES = 500_000
_MIN_LEGAL = 0.5  # numbers that make fewer legal moves may be in another notation
_MAX_HINTS = 8  # a game's second board shows the exits of no more squares


def boards_in_text(text: str, suffix: str, options: ReadOptions) -> list[Part]:
    if is_stored_json(text) and not options.area:
        return [read_stored_json(text, options)]
    if not options.area and (tour := read_stored_tour(text, options)):
        return [tour]
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"it has more than the limit of {_MAX_LINES:,} lines. Save the board alone in a new file.")
    texts = with_plain_frames(text)
    if options.area:
        sheet, area = options.area
        if sheet or suffix not in (".csv", ".tsv", ""):
            raise InputError("--range takes cells of a workbook, or of a .csv with no sheet's name. Leave it out.")
        cells = Cells()
        for number, entries in records(texts, separator_of(texts) or ","):
            cells.add_row(number, entries)
        return _in_a_range(cells.in_area(area), options)
    if re.search(r"[,;\t]\s*a[,;\t]|[,;\t]\s*[,;\t]", text):  # only then can it have a frame, or things side by side
        page = next(delimited(texts, suffix), None)
        if page and (parts := _set_apart_on(page.table, options)):
            return worth_a_verdict(parts)
    parts = _in_both_tiers(lines_of(texts), lambda taken: _grids_in(texts, taken, suffix, options), options)
    return worth_a_verdict(_with_lines_above(parts, texts))


def boards_in_workbook(workbook: Workbook, options: ReadOptions) -> list[Part]:
    if options.area:
        sheet, area = options.area
        title = title_in(workbook, sheet or workbook.showing or "")
        if title is None:
            raise InputError(f"it has no sheet {quoted(sheet)}. Choose from {listed(workbook.titles[:9], 'or')}.")
        return _in_a_range(workbook.cells(title).in_area(area), options)
    parts = read_named_boards(workbook, options)
    named = [part.sheet for part in parts if isinstance(part, Grid)]
    if parts and (len(named) >= options.min_boards or options.min_boards == 1):
        return parts + _copies_of_handouts(workbook, parts, options)
    parts = [part for part in parts if isinstance(part, Grid)]
    for title in workbook.visible_titles:
        if title not in named:
            parts += _on_a_sheet(workbook, title, options)
    return worth_a_verdict(parts)


def _on_a_sheet(workbook: Workbook, title: str, options: ReadOptions) -> list[Part]:
    page = workbook.cells(title).of_sheet()
    parts = _set_apart_on(page, options) or _on_a_page(page, options)
    if len(list(filterfalse(is_negligible, parts))) == 1:
        _name_after_their_sheet(parts, title, title == workbook.showing)
    return parts


def _copies_of_handouts(workbook: Workbook, named: list[Part], options: ReadOptions) -> list[Part]:
    """Return the boards of copied sheets. Some programs copy a sheet without its names."""
    copies: list[Part] = []
    if options.is_attempt and any(isinstance(part, Grid) and part.is_handout for part in named):
        for title in sorted(set(workbook.visible_titles) - {part.sheet for part in named}, key=workbook.titles.index):
            on_sheet = _in_frames(workbook.cells(title).of_sheet(), options)
            _name_after_their_sheet(on_sheet, title, is_showing=False)
            copies += on_sheet
    return copies


def _name_after_their_sheet(parts: list[Part], title: str, is_showing: bool) -> None:
    for part in parts:
        part.sheet = title
        if isinstance(part, Grid):
            part.is_showing = is_showing


def _in_both_tiers(lines: list[Line], read_grids: Callable[[set[int]], list[Part]], options: ReadOptions) -> list[Part]:
    """Return what the strict tier and the finder read. `read_grids` is told which lines the lists have taken."""
    strict = _in_the_strict_tier(lines, read_grids, options)
    found = find_tours(lines, _lines_of(filter(_is_settled, strict)), options)
    barred = _lines_of(_upheld([part for part in strict if not _is_settled(part)], found, lines))
    kept = [part for part in found if barred.isdisjoint(part.lines)]
    replaced = _lines_of(kept)
    others = [part for part in strict if _is_settled(part) or replaced.isdisjoint(part.lines)]
    return sorted(others + kept, key=lambda part: part.lines.start)


def _in_the_strict_tier(
    lines: list[Line], read_grids: Callable[[set[int]], list[Part]], options: ReadOptions
) -> list[Part]:
    lists = read_lists(lines, options)
    grids = read_grids(_lines_of(filterfalse(is_negligible, lists)))
    of_short_lists = _lines_of(part for part in lists if isinstance(part, Grid))
    parts = lists + [part for part in grids if not (is_negligible(part) and of_short_lists.intersection(part.lines))]
    read = _lines_of([*filter(_is_settled, lists), *filter(is_tour, grids)])
    return [unless_in_doubt(part, lines, read, options) for part in parts]


def _upheld(doubted: list[Part], found: list[Part], lines: list[Line]) -> Iterator[Part]:
    """Yield what the strict tier doubted, unless the finder's tours account for all of its lines."""
    of_tours = _lines_of(filter(is_tour, found))

    def is_accounted_for(line: Line) -> bool:
        has_no_data = bool(line.wording) or line.text.strip(" \t,;[]{}()") in ("", str(len(found)))  # or their count
        return line.number in of_tours or has_no_data

    for part in filterfalse(is_negligible, doubted):
        if of_tours.isdisjoint(part.lines) or not all(map(is_accounted_for, lines[part.lines.start : part.lines.stop])):
            yield part


def _lines_of(parts: Iterable[Part]) -> set[int]:
    return {number for part in parts for number in part.lines}


def _is_settled(part: Part) -> bool:
    return isinstance(part, Grid) and not is_negligible(part) and (part.is_list or part.legal_share >= _MIN_LEGAL)


def _grids_in(texts: list[str], taken: set[int], suffix: str, options: ReadOptions) -> list[Part]:
    parts: list[Part] = []
    for layout in LAYOUTS:
        rest = ["" if number in taken else text for number, text in enumerate(texts)]
        for table, lines, is_of_cells in layout(rest, suffix) if any(rest) else ():
            if is_of_cells:
                found = parts_of_page(table, options)
            elif lines:
                found = _in_brackets(table, lines, texts, options)
            else:
                found = parts_of_block(table, options)
            parts += found
            if is_of_cells or not all(map(is_negligible, found)):
                taken = taken.union(lines or ())
    return parts


def _in_brackets(table: Table, lines: range, texts: list[str], options: ReadOptions) -> list[Part]:
    """Read a grid in brackets, which leave no doubt about which rows belong."""
    parts = stacked_tours(table, options) or [read_block(table, options)]
    text = "".join(texts[lines.start : lines.stop + 1])
    for part in parts:
        part.lines = lines
    is_whole = any(isinstance(part, Grid) and part.position.numbers.max() == len(part.board) for part in parts)
    if text.count("[") > text.count("]") and lines.stop + 1 >= len(texts) and not is_whole:
        cause = "its brackets do not match, so it may be cut short. Save it again in full."
        return [UnreadableError(cause, lines, all(map(is_negligible, parts)))]
    return parts


def _lines_of_cells(page: Table) -> list[Line]:
    def where(line: int, before: str) -> str:
        return in_a_cell(line, int(page.numbers[1][min(before.count("\t"), page.shape[1] - 1)]))

    return lines_of(page.as_text(), where) if page.values.size <= _MAX_CELLS_IN_A_LIST else []


def _on_a_page(page: Table, options: ReadOptions) -> list[Part]:
    def read_grids(taken: set[int]) -> list[Part]:
        return parts_of_page(page.with_blank_rows(taken), options)

    lines = _lines_of_cells(page)
    return _with_lines_above(_in_both_tiers(lines, read_grids, options), [line.text for line in lines])


def _set_apart_on(page: Table, options: ReadOptions) -> list[Part]:
    """Return the boards in frames, round which nothing matters, or else a grid and a table that stand side by side."""
    if framed := _in_frames(page, options):
        return framed
    strips = strips_of(page)
    if not 1 < len(strips) <= MAX_STRIPS:
        return []
    parts = [part for strip in strips for part in _on_a_page(strip, options)]
    kinds = {part.is_list for part in parts if isinstance(part, Grid) and _is_settled(part)}
    return parts if kinds == {True, False} else []


def _in_frames(page: Table, options: ReadOptions) -> list[Part]:
    parts: list[Part] = []
    for table in framed_boards(page):
        above = page.part(0, page.numbers[0] < table.lines.start).as_text()[-LINES_ABOVE:]
        part = _exactly(table, options.under(above))
        if isinstance(part, Grid):
            part.above = above
            if parts and parts[-1].lines == part.lines and part.position.placed <= _MAX_HINTS:
                continue  # a game's second board
        parts.append(part)
    return parts


def _exactly(table: Table, options: ReadOptions) -> Part:
    try:
        return grid_of(table, options)
    except CellError as error:
        return UnreadableError(error.cause, table.lines)


def _in_a_range(cells: Table, options: ReadOptions) -> list[Part]:
    """Read the cells of `--range` as the board, unless they hold a list."""
    lists = _in_both_tiers(_lines_of_cells(cells), lambda taken: [] if taken else [_exactly(cells, options)], options)
    return [part for part in lists if not is_negligible(part)] or [_exactly(cells, options)]


def _with_lines_above(parts: list[Part], texts: list[str]) -> list[Part]:
    for grid in (part for part in parts if isinstance(part, Grid)):
        grid.above = texts[max(0, grid.lines.start - LINES_ABOVE) : grid.lines.start]
    return parts

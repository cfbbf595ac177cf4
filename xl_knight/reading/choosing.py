"""The one chooser: which tier's word holds for each line of a file, and which parts are worth a verdict.

The strict tier goes first: lists, and then grids in the lines that are left. The finder gets the lines that it
could not settle. A tour from there counts only if it takes in all of whatever the strict tier refused in its lines.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np

from xl_knight.errors import InputError, listed, quoted
from xl_knight.reading.blocks import MAX_STRIPS, parts_of_block, parts_of_page, stacked_tours, strips_of
from xl_knight.reading.cells import Cells, in_a_cell
from xl_knight.reading.edges import read_block
from xl_knight.reading.finder import find_tours
from xl_knight.reading.labels import framed_boards
from xl_knight.reading.layouts import LAYOUTS, records, separator_of
from xl_knight.reading.lists import read_lists
from xl_knight.reading.parts import LINES_ABOVE, MIN_SIDE, Part, ReadOptions, UnreadableError, is_tour
from xl_knight.reading.rules import is_ruled_line, with_plain_frames
from xl_knight.reading.stored import is_stored_json, read_stored_json
from xl_knight.reading.tokens import MARK, Line, lines_of
from xl_knight.reading.workbook import Workbook, read_named_boards, title_in
from xl_knight.tours.board import Board
from xl_knight.tours.cells.grid import Grid
from xl_knight.tours.cells.meaning import CellError, grid_of
from xl_knight.tours.cells.table import Table, is_word

_MAX_CELLS_IN_A_LIST = 1_000_000
_MAX_HINTS = 8  # a game's second board shows the exits of no more squares
_MIN_LEGAL = 0.5  # numbers that make fewer legal moves may be in another notation
_MIN_TO_JUDGE = 6  # steps


def boards_in_text(text: str, suffix: str, options: ReadOptions) -> list[Part]:
    if is_stored_json(text) and not options.area:
        return [read_stored_json(text, options)]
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
        page = next(LAYOUTS[1](texts, suffix), None)
        if page and (parts := _set_apart_on(page.table, options)):
            return _worth_a_verdict(parts)
    parts = _in_both_tiers(lines_of(texts), lambda taken: _grids_in(texts, taken, suffix, options), options)
    return _worth_a_verdict(_with_lines_above(parts, texts))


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
    parts = [part for part in parts if isinstance(part, Grid) or part.sheet not in workbook.visible_titles]
    for title in (title for title in workbook.visible_titles if title not in named):
        page = workbook.cells(title).of_sheet()
        on_sheet = _set_apart_on(page, options) or _on_a_page(page, options)
        if sum(not _is_negligible(part) for part in on_sheet) == 1:
            _name_after_their_sheet(on_sheet, title, title == workbook.showing)
        parts += on_sheet
    return _worth_a_verdict(parts)


def _copies_of_handouts(workbook: Workbook, named: list[Part], options: ReadOptions) -> list[Part]:
    """Some programs copy a sheet without its names."""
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
    """`read_grids` is told which lines the lists have taken."""
    lists = read_lists(lines, options)
    grids = read_grids(_lines_of([part for part in lists if not _is_negligible(part)]))
    of_short_lists = _lines_of([part for part in lists if isinstance(part, Grid)])
    strict = lists + [part for part in grids if not (_is_negligible(part) and of_short_lists.intersection(part.lines))]
    read = _lines_of([part for part in strict if not _is_negligible(part)])
    strict = [_row_left_out(part, lines, read) or part for part in strict]
    doubted = [part for part in strict if not _is_settled(part)]
    found = find_tours(lines, _lines_of([part for part in strict if _is_settled(part)]), options)
    of_tours = _lines_of([part for part in found if is_tour(part)])
    sizes = [size for part in found if isinstance(part, Grid) for size in _ways_to_give_the_size(part.board)]

    def is_accounted_for(line: Line) -> bool:
        if line.number in of_tours or line.wording or not line.text.strip(" \t,;[]{}()"):
            return bool(of_tours)
        return bool(of_tours) and line.numbers in sizes and MARK not in line.kinds

    upheld = [part for part in doubted if not all(map(is_accounted_for, lines[part.lines.start : part.lines.stop]))]
    upheld += [part for part in doubted if of_tours.isdisjoint(part.lines)]
    barred = _lines_of([part for part in upheld if not _is_negligible(part)])
    kept = [part for part in found if barred.isdisjoint(part.lines)]
    replaced = _lines_of(kept)
    others = [part for part in strict if _is_settled(part) or replaced.isdisjoint(part.lines)]
    return sorted(others + kept, key=lambda part: part.lines.start)


def _ways_to_give_the_size(board: Board) -> list[list[int]]:
    return [[board.rows], [len(board)], [board.rows, board.cols], [board.cols, board.rows]]


def _lines_of(parts: Sequence[Part]) -> set[int]:
    return {number for part in parts for number in part.lines}


def _is_settled(part: Part) -> bool:
    return isinstance(part, Grid) and not _is_negligible(part) and (part.is_list or part.legal_share >= _MIN_LEGAL)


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
            if is_of_cells or not all(map(_is_negligible, found)):
                taken = taken.union(lines or ())
    return parts


def _in_brackets(table: Table, lines: range, texts: list[str], options: ReadOptions) -> list[Part]:
    """Brackets leave no doubt about which rows belong."""
    parts = stacked_tours(table, options) or [read_block(table, options)]
    text = "".join(texts[lines.start : lines.stop + 1])
    for part in parts:
        part.lines = lines
    is_whole = any(isinstance(part, Grid) and part.position.numbers.max() == len(part.board) for part in parts)
    is_cut_short = lines.stop + 1 >= len(texts) and text.count("[") > text.count("]")
    if is_cut_short and not is_whole:
        cause = "its brackets do not match, so it may be cut short. Save it again in full."
        return [UnreadableError(cause, lines, all(map(_is_negligible, parts)))]
    return parts


def _row_left_out(part: Part, lines: list[Line], settled: set[int]) -> UnreadableError | None:
    """A line with one word, among steps that the board lacks, is a row of it. Ruled lines may come between."""
    if not isinstance(part, Grid) or part.is_list or _is_negligible(part):
        return None
    steps = part.position.numbers
    for line in (lines[at] for at in (part.lines.start - 1, part.lines.stop) if 0 <= at < len(lines)):
        is_as_wide = not line.has_letters and len(line.numbers) == part.board.cols > 1 and "[" in line.text
        if is_as_wide and line.number not in settled:
            return UnreadableError(
                f"line {line.number + 1} is as wide as the board that it touches. Take it out.", part.lines
            )
    for beyond in (range(part.lines.start - 1, -1, -1), range(part.lines.stop, len(lines))):
        unruled = [lines[at] for at in beyond[:2] if not is_ruled_line(lines[at].text)]
        if not unruled:
            continue
        line = unruled[0]
        words = list(filter(is_word, re.findall(r"\w+", line.text)))
        is_lacking = np.isin(line.numbers, steps, invert=True) & np.isin(
            line.numbers, range(1, steps.max() + part.board.cols)
        )
        if len(words) == 1 and is_lacking.all() and len(line.numbers) >= (1 if part.is_full else 2):
            cause = f"line {line.number + 1} holds {quoted(words[0])} among steps that the board lacks."
            return UnreadableError(f"{cause} Write a number, . or # there, or take the line out.", part.lines)
    return None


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
    kinds = {part.is_list for part in parts if isinstance(part, Grid) and _is_convincing(part)}
    return parts if kinds == {True, False} else []


def _in_frames(page: Table, options: ReadOptions) -> list[Part]:
    parts: list[Part] = []
    for table in framed_boards(page):
        above = page.part(0, page.numbers[0] < table.lines.start).as_text()[-LINES_ABOVE:]
        part = _exactly(table, options.under(above))
        if isinstance(part, Grid):
            part.above = above
        is_a_twin = parts and parts[-1].lines == part.lines and _is_all_but_empty(part)
        if not is_a_twin:  # a game's second board shows only its hints
            parts.append(part)
    return parts


def _is_all_but_empty(part: Part) -> bool:
    return isinstance(part, Grid) and part.position.placed <= _MAX_HINTS


def _exactly(table: Table, options: ReadOptions) -> Part:
    try:
        return grid_of(table, options)
    except CellError as error:
        return UnreadableError(error.cause, table.lines)


def _in_a_range(cells: Table, options: ReadOptions) -> list[Part]:
    """The cells are the board, unless they hold a list."""
    lists = _in_both_tiers(_lines_of_cells(cells), lambda taken: [] if taken else [_exactly(cells, options)], options)
    return [part for part in lists if not _is_negligible(part)] or [_exactly(cells, options)]


def _with_lines_above(parts: list[Part], texts: list[str]) -> list[Part]:
    for grid in (part for part in parts if isinstance(part, Grid)):
        grid.above = texts[max(0, grid.lines.start - LINES_ABOVE) : grid.lines.start]
    return parts


def _is_negligible(part: Part) -> bool:
    """Whether this could as well be a stray number, or a square that a note mentions."""
    if isinstance(part, UnreadableError):
        return part.is_stray
    if part.is_list:
        return part.position.placed < MIN_SIDE and len(part.lines) < MIN_SIDE
    return min(part.board.rows, part.board.cols) < MIN_SIDE


def _is_convincing(grid: Grid) -> bool:
    return grid.position.placed >= _MIN_TO_JUDGE and grid.legal_share >= _MIN_LEGAL


def _worth_a_verdict(parts: list[Part]) -> list[Part]:
    if not parts:
        raise InputError(
            "it holds no grid and no list of squares. Write numbers for steps, . for free squares and # for holes."
        )
    boards = [part for part in parts if not _is_negligible(part)]
    if not boards:
        refusal = next((part for part in parts if isinstance(part, UnreadableError)), None)
        return [refusal] if refusal else parts
    # The two pieces on either side of a bad line give the same refusal.
    distinct = {id(part) if isinstance(part, Grid) else (part.sheet, part.cause): part for part in boards}
    kept = _without_repeats(list(distinct.values()))
    left_out = [part for part in parts if _is_negligible(part) and part.lines]
    if left_out and isinstance(kept[0], Grid):
        kept[0].notes.append(f"Left out what lies apart from the board, from line {left_out[0].lines.start + 1}.")
    return kept


def _without_repeats(parts: list[Part]) -> list[Part]:
    """Programs print the board's squares or the puzzle before its solution, or a tour as both a list and a grid."""
    grids = [part for part in parts if isinstance(part, Grid)] if len(parts) > 1 else []
    tours = [grid for grid in grids if grid.is_tour]
    starts = {(tour.board, tour.position.start) for tour in tours}
    numbers = [tour.position.numbers for tour in tours if not tour.is_list]
    drawn = {(one.shape, one.tobytes()) for grid in numbers for one in (grid, grid[::-1], grid.T, grid[::-1].T)}
    begun = {grid.sheet for grid in grids if grid.position.placed}

    def only_repeats(grid: Grid) -> bool:
        position = grid.position
        if grid.is_list:
            is_no_path = bool(tours) and position.placed >= _MIN_TO_JUDGE and not grid.legal_share
            return is_no_path or (position.numbers.shape, position.numbers.tobytes()) in drawn
        is_its_puzzle = position.placed == 1 and not grid.is_tour and (grid.board, position.start) in starts
        return is_its_puzzle or (not position.placed and grid.sheet in begun)

    return [part for part in parts if not (grids and isinstance(part, Grid) and only_repeats(part))]

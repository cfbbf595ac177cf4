"""Decides which of the parts that were read get a verdict. Stray numbers do not, nor does what repeats another part.

A board that may have been misread is refused, since a "no" needs more evidence than a "yes".
A misreading hardly ever gives a whole tour, but nearly always something that looks unfinished or wrong. So such a board
must have edges that are beyond doubt, and nothing unread in the lines that touch it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from xl_knight.errors import InputError, quoted
from xl_knight.reading.labels import are_labels, is_ruled_line
from xl_knight.reading.parts import MIN_SIDE, Part, ReadOptions, UnreadableError, is_a_size
from xl_knight.reading.tokens import Line
from xl_knight.tours.cells.grid import Grid

_MAX_IN_A_TITLE = 1  # numbers. Two could be a square


def unless_in_doubt(part: Part, lines: Sequence[Line], read: set[int], options: ReadOptions) -> Part:
    """Return the part, or a refusal that names the line. `read` are the lines of the file's tours and lists."""
    if not isinstance(part, Grid) or is_negligible(part) or not lines:
        return part
    if not part.is_list and options.size == part.position.numbers.shape:
        return part
    doubt = _doubt_about(part, lines, read)
    return part if doubt is None else UnreadableError(doubt, part.lines)


def _doubt_about(grid: Grid, lines: Sequence[Line], read: set[int]) -> str | None:
    is_whole = grid.is_tour or (not grid.is_list and grid.is_full and grid.position.numbers.max() == len(grid.board))
    for line in _touching(grid, lines):
        is_a_row = "[" in line.text and not line.has_letters and len(line.numbers) == grid.board.cols
        is_unread = is_a_row if is_whole else _has_unread_data(grid, line, lines[grid.lines.start])
        if is_unread and line.number not in read:
            return (
                f"line {line.number + 1} holds {quoted(line.text.strip())}, which touches the board but is not part "
                "of it. Write it as the board's other lines are, take it out, or put an empty line between them."
            )
    if is_whole or grid.is_list or (rule := _rule_across(grid, lines)) is None:
        return None
    return (
        f"line {rule + 1} is a ruled line across the board. Take it out, or add an empty line if it divides two boards."
    )


def _rule_across(grid: Grid, lines: Sequence[Line]) -> int | None:
    """Return the number of a ruled line that may part two boards. Rules between all the rows do not."""
    runs = groupby(lines[grid.lines.start : grid.lines.stop], lambda line: line.is_blank)
    if all(is_blank or len(list(rows)) < MIN_SIDE for is_blank, rows in runs):
        return None
    return next((number for number in grid.lines[2:-2] if is_ruled_line(lines[number].text)), None)


def _touching(grid: Grid, lines: Sequence[Line]) -> Iterator[Line]:
    """Yield the line above and the line below. A ruled line may come between."""
    for beyond in (range(grid.lines.start - 1, -1, -1), range(grid.lines.stop, len(lines))):
        yield from [lines[number] for number in beyond[:2] if not is_ruled_line(lines[number].text)][:1]


def _has_unread_data(grid: Grid, line: Line, row: Line) -> bool:
    """Return whether the line is more than a title, which has words of its own, no square and at most one number."""
    if line.is_blank or is_a_size(line.numbers, grid.position.numbers.shape) or (grid.is_list and line.is_a_start):
        return False
    has_its_words = bool(row.wording) and line.wording == row.wording
    has_its_cells = len(re.findall("[,;\t]", line.text)) == len(re.findall("[,;\t]", row.text)) > 0
    most = 0 if has_its_words or (has_its_cells and grid.is_list) else _MAX_IN_A_TITLE
    is_a_title = len(" ".join(line.words)) > 2 and not line.names and len(line.numbers) <= most
    return not is_a_title and not are_labels(re.findall(r"\w+", line.text))


def is_negligible(part: Part) -> bool:
    """Return whether this could as well be a stray number, or a square that a note mentions."""
    if isinstance(part, UnreadableError):
        return part.is_stray
    if part.is_list:
        return part.position.placed < MIN_SIDE and len(part.lines) < MIN_SIDE
    return min(part.board.rows, part.board.cols) < MIN_SIDE


def worth_a_verdict(parts: list[Part]) -> list[Part]:
    if not parts:
        raise InputError(
            "it holds no grid and no list of squares. Write numbers for steps, . for free squares and # for holes."
        )
    boards = [part for part in parts if not is_negligible(part)]
    if not boards:
        refusals: list[Part] = [part for part in parts if isinstance(part, UnreadableError)]
        return refusals[:1] or parts
    # The two pieces on either side of a bad line give the same refusal.
    distinct = {id(part) if isinstance(part, Grid) else (part.sheet, part.cause): part for part in boards}
    kept = _without_repeats(list(distinct.values()))
    left_out = [part for part in parts if is_negligible(part)]
    if left_out and isinstance(kept[0], Grid):
        kept[0].notes.append(f"Left out what lies apart from the board, from line {left_out[0].lines.start + 1}.")
    return kept


def _without_repeats(parts: list[Part]) -> list[Part]:
    """Drop boards that repeat another: a puzzle before its solution, or a tour as both a list and a grid."""
    grids = [part for part in parts if isinstance(part, Grid)] if len(parts) > 1 else []
    tours = [grid for grid in grids if grid.is_tour]
    starts = {(tour.board, tour.position.start) for tour in tours}
    drawn = _ways_to_draw([tour for tour in tours if not tour.is_list])
    begun = {grid.sheet for grid in grids if grid.position.placed}

    def only_repeats(grid: Grid) -> bool:
        position = grid.position
        if grid.is_list:
            return (position.numbers.shape, position.numbers.tobytes()) in drawn
        is_its_puzzle = position.placed == 1 and not grid.is_tour and (grid.board, position.start) in starts
        return is_its_puzzle or (not position.placed and grid.sheet in begun)

    return [part for part in parts if not (grids and isinstance(part, Grid) and only_repeats(part))]


def _ways_to_draw(tours: list[Grid]) -> set[tuple[tuple[int, ...], bytes]]:
    """Return each tour in every orientation. A program's grid may be upside down or transposed against its list."""
    grids = (tour.position.numbers for tour in tours)
    return {(one.shape, one.tobytes()) for grid in grids for one in (grid, grid[::-1], grid.T, grid[::-1].T)}

"""What stands round a board and is no part of it: frames, labels, captions, sums and stray numbers."""

import re
from itertools import product

import numpy as np
from numpy.typing import NDArray

from xl_knight.tours.board import JUMPS, column_name
from xl_knight.tours.cells.table import AXES, BLANK, MISSING, Axis, Table, Values

_BOX_DRAWING = "\u2500-\u257f"
_RULED_LINE = re.compile(rf"[-=_~`\s+|:{_BOX_DRAWING}]*")
_STROKE = re.compile(r"[-=_~`─━═]{2}|\|[ :]*-[ :]*\|-|\+-\+")
_UPRIGHTS = str.maketrans("│┃║¦", "||||")


def without_labels(table: Table) -> tuple[Table, set[Axis]]:
    """Take off the lines of labels. Also return the axes whose extent the labels give.

    Steps that follow each other are never in one line, so a line that counts 1, 2, 3 is labels.
    """
    content = table.trimmed()
    if _is_numbered_once_through(content):
        return table, set()
    labelled: dict[Axis, set[int]] = {}
    rows_columns_rows: tuple[Axis, ...] = (0, 1, 0)  # a corner can hide a row of labels until its column has gone
    for axis, end in product(rows_columns_rows, (0, -1)):
        content = table.trimmed()
        if table.shape[axis] < 2 or not content.values.size:
            continue
        along: Axis = 1 if axis == 0 else 0
        line = content.line(axis, end)
        [places] = ((line != BLANK) & (line != MISSING)).nonzero()
        # A line of one or two can be labels only if the files show that it is one too many.
        is_known_to_be_extra = (
            axis == 1 and len(places) == len(line) and 0 < len(labelled.get(1, ())) < content.shape[1]
        )
        span = _labels_among([content.text(value) for value in line[places].tolist()], is_known_to_be_extra)
        if span:
            labelled[along] = set(content.numbers[along][places[span]].tolist())
            number = content.numbers[axis][end]
            table = table.part(axis, table.numbers[axis] > number if end == 0 else table.numbers[axis] < number)
    for axis, numbers in labelled.items():
        has_a_label = np.isin(table.numbers[axis], list(numbers)) & (table.values != MISSING).any(axis=1 - axis)
        table = table.between(axis, has_a_label | table.used(axis))
    return table, set(labelled)


def _is_numbered_once_through(table: Table) -> bool:
    """A grid that is filled in reading order is a wrong tour, and its first row is no row of labels."""
    values = table.values
    if min(table.shape) < 2 or values.min() < 0 or values.max() > values.size:
        return False
    return bool(np.bincount(values.flat).max() == 1)


def _labels_among(texts: list[str], may_be_short: bool = False) -> slice | None:
    """Return which of a line's entries are labels. The corners may hold anything."""
    for first, stop in ((0, len(texts)), (1, len(texts)), (1, len(texts) - 1)):
        if are_labels(texts[first:stop], may_be_short) and (not first or stop - first >= 3):
            return slice(first, stop)
    return None


def are_labels(texts: list[str], may_be_short: bool = False) -> bool:
    """
    >>> [are_labels(line.split()) for line in ("a b c", "V1 V2 V3", "3 2 1", "0 1 2", "2 3 4", "1 2")]
    [True, True, True, True, False, False]
    """
    letters = [column_name(index) for index in range(len(texts))] if texts and not texts[0].isdigit() else []
    if letters and [text.lower().strip(":.") for text in texts] in (letters, letters[::-1]):
        return True
    matches = [re.fullmatch(r"(\D*)(\d{1,9})\D{0,2}", text) for text in texts]
    if len(texts) < (1 if may_be_short else 3) or not all(matches) or len({match[1] for match in matches if match}) > 1:
        return False
    numbers = [int(match[2]) for match in matches if match]
    counting = list(range(min(numbers), min(numbers) + len(numbers)))
    return counting[0] <= 1 and numbers in (counting, counting[::-1])


def board_within(table: Table) -> tuple[Table, NDArray[np.bool_]] | None:
    """Return the block that knight's moves mark out as a board, and which other cells are neither empty nor labels."""
    rows, cols = _on_the_path(table.values)
    if not len(rows):
        return None
    box, steps = [[rows.min(), rows.max() + 1], [cols.min(), cols.max() + 1]], set(table.values[rows, cols].tolist())
    is_outside, sides = table.is_filled.copy(), list(product(AXES, (0, 1)))
    while sides:
        axis, end = sides.pop()
        index, across = box[axis][end] - 1 + end, slice(*box[1 - axis])
        line = table.line(axis, index)[across].tolist() if 0 <= index < table.shape[axis] else []
        texts, squares = list(filter(None, map(table.text, line))), len(line) * (box[axis][1] - box[axis][0])
        marks = sum(bool(re.fullmatch(r"[.·#xX0]+", text)) for text in texts)
        new_steps = sum(0 < number <= squares + len(line) for number in set(line) - steps)
        if are_labels(texts):
            (is_outside.T if axis else is_outside)[index, across] = False
        elif 2 * marks > len(texts) + 1 or 0 < len(line) == marks + new_steps:
            box[axis][end] += 2 * end - 1  # a line of marks and new steps is part of it
            sides = list(product(AXES, (0, 1)))
        elif squares + 1 in line:
            return None  # the path may go on there
    is_outside[slice(*box[0]), slice(*box[1])] = False
    return table.part(0, slice(*box[0])).part(1, slice(*box[1])), is_outside


def _on_the_path(values: Values) -> tuple[NDArray[np.intp], ...]:
    """Return the cells with two legal moves before them and two after. Of equal numbers, the best placed counts."""
    padded = np.pad(values, 2, constant_values=MISSING)
    flat, stride = padded.ravel(), padded.shape[1]
    [cells] = (flat > 0).nonzero()
    jumps = [down * stride + right for down, right in JUMPS]
    starts = [cells[flat[cells + jump] == flat[cells] + 1] for jump in jumps]
    moves = np.concatenate(starts), np.concatenate([some + jump for some, jump in zip(starts, jumps, strict=True)])
    reach = np.zeros((2, len(flat)), np.int8)  # how many moves can follow each cell, and lead to it
    for way, depth in product((0, 1), range(6)):
        reach[way][moves[way][reach[way][moves[1 - way]] >= depth]] = depth + 1
    [cells] = (reach.min(axis=0) >= 2).nonzero()
    company = np.minimum(*(np.bincount(line)[line] for line in np.divmod(cells, stride)))  # in its row and column
    best_first = cells[np.lexsort((-company, -reach[:, cells].sum(axis=0)))]
    rows, cols = np.divmod(best_first[np.unique(flat[best_first], return_index=True)[1]], stride)
    return rows - 2, cols - 2


def is_caption(words: int, others: int, width: int | None) -> bool:
    """Whether a row is text about the board. `width` is that of a row next to it that has no words, if there is one."""
    if not words:
        return False
    if others <= words:
        return True
    # One word may stand in place of a square.
    return others < (3 if width is None else width - (words == 1))


def is_ruled_line(line: str) -> bool:
    """
    >>> [is_ruled_line(line) for line in ("+--+--+", "|-|-|", "├───┼───┤", "- - -", "| -- | 12 |")]
    [True, True, True, False, False]
    """
    return bool(_RULED_LINE.fullmatch(line) and _STROKE.search(line))


def without_frames_of_marks(lines: list[str]) -> list[str]:
    """Turn a frame of # or * round a grid of numbers into one of dashes and bars, so that it is not taken for holes."""
    result, mark = list(lines), None
    for number, line in enumerate(lines):
        text = line.strip()
        is_solid = len(text) >= 8 and text[0] in "#*" and text == text[0] * len(text)
        following = lines[number + 1].strip() if is_solid and number + 1 < len(lines) else ""
        if is_solid and (mark or (following[:1] == text[0] and re.search(r"\d +\d", following))):
            result[number] = "-" * len(line)
            mark = None if mark else text[0]
        elif mark and text.startswith(mark) and text.endswith(mark):
            result[number] = "|".join(line.replace(mark, "|", 1).rsplit(mark, 1))
        else:
            mark = None
    return result


def with_plain_bars(text: str) -> str:
    return text if text.isascii() else text.translate(_UPRIGHTS)

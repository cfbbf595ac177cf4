"""What stands round a board and is no part of it: frames, labels, captions, sums and stray numbers."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from xl_knight.files.reading.table import AXES, BLANK, MISSING, Axis, Table, is_word
from xl_knight.tours.board import column_name

_MAX_EXTRA_LINES = 2  # on each side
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


def cores(table: Table) -> Iterator[tuple[Table, str]]:
    """Yield what is left when lines that may be extras are taken off the edges, and where the first of those is.

    Only a whole tour can show that they really are extras.
    """
    counts = [range(_extra_lines(table, axis, end) + 1) for axis in AXES for end in (0, -1)]
    rows, cols = table.shape
    for top, bottom, left, right in sorted(product(*counts), key=sum)[1:]:
        core = table.part(0, slice(top, rows - bottom)).part(1, slice(left, cols - right))
        is_extra = table.is_filled.copy()
        is_extra[top : rows - bottom, left : cols - right] = False
        core = without_labels(core)[0].trimmed()
        if min(core.shape) >= 3 and is_extra.any() and not _continues_the_tour(table, is_extra, core):
            yield core, table.first_where(is_extra)


def _extra_lines(table: Table, axis: Axis, end: int) -> int:
    for depth in range(min(_MAX_EXTRA_LINES, table.shape[axis])):
        line = table.line(axis, depth if end == 0 else -1 - depth)
        texts = [text for text in map(table.text, line.tolist()) if text]
        numbers = line[line >= 0]
        has_words = any(is_word(text) or len(text) > 4 for text in texts if not text.isdigit())
        is_stray = len(numbers) == len(texts) <= max(1, len(line) // 2) and (len(numbers) <= 2 or axis == 1)
        are_sums = len(numbers) >= 3 and numbers.min() > table.values.size
        if not (has_words or is_stray or are_sums or are_labels(texts)):
            return depth
    return _MAX_EXTRA_LINES


def _continues_the_tour(table: Table, is_extra: np.ndarray, core: Table) -> bool:
    """Whether a number beside the tour is its next step. A number that counts its squares from 0 is not."""
    highest = int(core.values.max())
    return bool((table.values[is_extra] == highest + 1).any()) and not (core.values == 0).any()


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

"""What stands round a board and explains itself: labels, sums, ruled lines and frames."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from xl_knight.reading.parts import MIN_SIDE
from xl_knight.tours.board import column_name
from xl_knight.tours.cells.table import AXES, BLANK, MISSING, Axis, Table, across

_ROWS_COLUMNS_ROWS: tuple[Axis, ...] = (0, 1, 0)  # a corner can hide a row of labels until its column has gone
_RULED_LINE = re.compile(r"[-=_~`\s+|:\u2500-\u257f]*")
_STROKE = re.compile(r"[-=_~`─━═]{2}|\|[ :]*-[ :]*\|-|\+-\+")
_UPRIGHTS = str.maketrans("│┃║¦", "||||")
_SOLID_LINE = re.compile(r"([#*])\1{7,}")  # a shorter one may be a row of holes


def are_labels(texts: list[str], may_be_short: bool = False) -> bool:
    """
    >>> [are_labels(line.split()) for line in ("a b c", "V1 V2 V3", "3 2 1", "0 1 2", "2 3 4", "1 2")]
    [True, True, True, True, False, False]
    """
    if texts and texts[0].strip(":.").isalpha():
        letters = [column_name(index) for index in range(len(texts))]
        return [text.lower().strip(":.") for text in texts] in (letters, letters[::-1])
    if len(texts) < (1 if may_be_short else MIN_SIDE):
        return False
    numbers: list[int] = []
    prefixes = set()
    for text in texts:
        if not (match := re.fullmatch(r"(\D*)(\d{1,9})\D{0,2}", text)) or (
            numbers and abs(int(match[2]) - numbers[-1]) != 1
        ):
            return False
        prefixes.add(match[1])
        numbers.append(int(match[2]))
    return len(prefixes) == 1 and min(numbers[0], numbers[-1]) <= 1 and len(set(numbers)) == len(numbers)


def without_labels(table: Table) -> tuple[Table, set[Axis]]:
    """Take off the lines of labels. Also return the axes whose extent the labels give.

    Steps that follow each other are never in one line, so a line that counts 1, 2, 3 is labels.
    """
    if _is_numbered_once_through(table.trimmed()):
        return table, set()
    labelled: dict[Axis, set[int]] = {}
    for axis, end in product(_ROWS_COLUMNS_ROWS, (0, -1)):
        content = table.trimmed()
        if table.shape[axis] < 2 or not content.values.size:
            continue
        line = content.line(axis, end)
        [places] = ((line != BLANK) & (line != MISSING)).nonzero()
        # A line of one or two can be labels only if the files show that it is one too many.
        is_extra = axis == 1 and len(places) == len(line) and 0 < len(labelled.get(1, ())) < content.shape[1]
        if span := _labels_among([content.text(value) for value in line[places].tolist()], is_extra):
            labelled[across(axis)] = set(content.numbers[across(axis)][places[span]].tolist())
            table = table.inside(axis, end, content.numbers[axis][end])
    for axis, numbers in labelled.items():
        has_a_label = np.isin(table.numbers[axis], list(numbers)) & (table.values != MISSING).any(axis=1 - axis)
        table = table.between(axis, has_a_label | table.used(axis))
    return table, set(labelled)


def without_sums(table: Table) -> Table:
    """Take off a last column, and a last row, that add up the others. They may be a step or two out of date."""
    for axis in AXES[::-1]:
        content = table.trimmed()
        if min(content.shape) < MIN_SIDE or content.shape[axis] == MIN_SIDE:
            continue
        numbers = np.maximum(content.values, 0)
        last = numbers.take(-1, axis)
        adds_up = (2 * last == numbers.sum(axis)) & (last > 0)
        if 2 * np.count_nonzero(adds_up) > len(last):
            table = table.inside(axis, -1, content.numbers[axis][-1])
    return table


def framed_boards(page: Table) -> Iterator[Table]:
    """Yield each board that has its files above and below and its ranks at the left, as our own sheets have."""
    files = [code for code in page.text_codes() if page.text(code) == "a"]
    tops, lefts = np.isin(page.values[:, 1:], files).nonzero()
    for top, left in zip(tops.tolist(), lefts.tolist(), strict=True):
        ranks = page.values[top + 1 :, left]
        rows = int(ranks[0]) if len(ranks) else 0
        if not (0 < rows < len(ranks) and np.array_equal(ranks[:rows], np.arange(rows, 0, -1))):
            continue
        above, below = (page.values[row, left + 1 :].tolist() for row in (top, top + rows + 1))
        is_a_file = (page.text(one) == column_name(col) and one == below[col] for col, one in enumerate(above))
        cols = next((col for col, holds in enumerate(is_a_file) if not holds), len(above))
        if cols >= MIN_SIDE:
            yield page.part(0, slice(top + 1, top + 1 + rows)).part(1, slice(left + 1, left + 1 + cols))


def _is_numbered_once_through(table: Table) -> bool:
    """Return whether a grid is filled in reading order. That is a wrong tour, whose first row is no row of labels."""
    values = table.values
    if min(table.shape) < 2 or values.min() < 0 or values.max() > values.size:
        return False
    return bool(np.bincount(values.flat).max() == 1)


def _labels_among(texts: list[str], may_be_short: bool) -> slice | None:
    """Return which of a line's entries are labels. The corners may hold anything."""
    for first, stop in ((0, len(texts)), (1, len(texts)), (1, len(texts) - 1)):
        if are_labels(texts[first:stop], may_be_short) and (not first or stop - first >= MIN_SIDE):
            return slice(first, stop)
    return None


def is_ruled_line(line: str) -> bool:
    """
    >>> [is_ruled_line(line) for line in ("+--+--+", "|-|-|", "├───┼───┤", "- - -", "| -- | 12 |")]
    [True, True, True, False, False]
    """
    return bool(_RULED_LINE.fullmatch(line) and _STROKE.search(line))


def with_plain_frames(text: str) -> list[str]:
    """Return its lines. A frame of # or * round numbers becomes dashes and bars, so that it is not taken for holes."""
    lines = (text if text.isascii() else text.translate(_UPRIGHTS)).removesuffix("\n").split("\n")
    mark = None
    for number, line in enumerate(lines):
        content = line.strip()
        if _SOLID_LINE.fullmatch(content):
            following = "".join(lines[number + 1 : number + 2]).strip()
            opens_a_frame = following.startswith(content[0]) and re.search(r"\d +\d", following)
            if mark or opens_a_frame:
                lines[number] = "-" * len(line)
                mark = None if mark else content[0]
        elif mark and content.startswith(mark) and content.endswith(mark):
            lines[number] = "|".join(line.replace(mark, "|", 1).rsplit(mark, 1))
        else:
            mark = None
    return lines

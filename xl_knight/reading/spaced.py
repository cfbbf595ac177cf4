"""Makes tables of text that is set out with spaces, or with no separator at all.

The text is cut into paragraphs at captions and blank lines. A drawing has a character to a square. Words that stand in
columns and leave gaps have holes there. Anything else has a word to a square.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, filterfalse, groupby, pairwise
from typing import NamedTuple

import numpy as np

from xl_knight.reading.blocks import is_caption, widest_gaps
from xl_knight.reading.cells import on_a_line
from xl_knight.reading.labels import are_labels, is_ruled_line
from xl_knight.tours.cells.entries import table_of
from xl_knight.tours.cells.table import Mask, Table, is_word

# Frames, and the brackets that R and others print. A comma inside a number is a decimal comma.
_PUNCTUATION = re.compile(r"[|\[\]{};&\\]|,(?!\d)|(?<!\d),|(?<=\s)\((?=\s)|^\s*\(|\)(?=\s*$)")
_MAX_WORD_LENGTH = 3  # of one or two letters that are a word, and no row of a drawing
_LETTER = re.compile(r"[^\W\d_]")
_MAX_ALIGNED_ENTRIES = 200_000
_NEAR = 12  # lines in which a mark may be in use
_SAMPLE = 100  # lines, and words of each, that show a drawing

ColumnSpan = tuple[int, int]


class SpacedLine(NamedTuple):
    number: int
    text: str
    words: list[str]


def spaced_tables(texts: Sequence[str]) -> Iterator[Table]:
    for run in _between_captions(_lines(texts)):
        for paragraph in _paragraphs(run):
            if _is_a_drawing(paragraph):
                yield _by_characters(paragraph)
            else:
                rows = ((line.number, line.words) for line in paragraph)
                yield _by_columns(paragraph) or table_of(rows, len(paragraph), on_a_line)


def _lines(texts: Sequence[str]) -> list[SpacedLine]:
    lines = []
    for number, text in enumerate(texts):
        if not is_ruled_line(text) or _is_a_row_of_marks(texts, number):
            plain = _PUNCTUATION.sub(lambda match: " " * len(match[0]), text.expandtabs())
            if plain.strip() or not text.strip():
                lines.append(SpacedLine(number, plain, plain.split()))
    return lines


def _is_a_row_of_marks(texts: Sequence[str], number: int) -> bool:
    """Return whether a line of dashes is a row, because a row as wide nearby has dashes for squares."""
    marks = set(texts[number]) - {" "}
    near = filterfalse(is_ruled_line, texts[max(0, number - _NEAR) : number + _NEAR + 1])
    rows = (text for text in near if len(text.split()) == len(texts[number].split()) and not is_word(text))
    return len(marks) == 1 and any(re.search(rf"{re.escape(*marks)}(?!\d)", row) for row in rows)


def _between_captions(lines: list[SpacedLine]) -> Iterator[list[SpacedLine]]:
    words = list(map(_count_words, lines))
    widths = [0, *(0 if count else len(line.words) for line, count in zip(lines, words, strict=True)), 0]

    def is_a_caption(at: int) -> bool:
        has_texts = bool(lines[at].text.strip(" 0123456789"))
        return has_texts and is_caption(lines[at].words, words[at], [widths[at], widths[at + 2]])

    runs = groupby(range(len(lines)), is_a_caption)
    return ([lines[at] for at in run] for is_text, run in runs if not is_text)


def _count_words(line: SpacedLine) -> int:
    letters = set(_LETTER.findall(line.text.lower()))
    is_a_drawing = len(letters) <= 2 and len(line.text.strip()) > _MAX_WORD_LENGTH  # such as .sxxx
    return 0 if is_a_drawing and not re.search(r"[1-9] ?[x×] ?[1-9]", line.text) else sum(map(is_word, line.words))


def _paragraphs(lines: list[SpacedLine]) -> Iterator[list[SpacedLine]]:
    """Cut at the widest gaps until none is wider than that between rows, and yield the lines that are not blank."""
    filled = np.flatnonzero([bool(line.words) for line in lines])
    gaps = np.diff(filled)
    is_between_rows = np.diff([len(lines[index].words) for index in filled]) == 0
    usual = gaps[is_between_rows] if np.count_nonzero(is_between_rows) >= 2 else gaps
    if len(gaps) and gaps.max() > np.bincount(usual).argmax():
        is_cut = widest_gaps(gaps) & (gaps > gaps.min())
        for first, stop in pairwise([0, *filled[1:][is_cut].tolist(), len(lines)]):
            yield from _paragraphs(lines[first:stop])
    elif len(filled):
        yield [lines[index] for index in filled]


def _is_a_drawing(lines: list[SpacedLine]) -> bool:
    """Return whether a square is one character, with no spaces between squares."""
    words = [word for line in lines[:_SAMPLE] if not are_labels(line.words) for word in line.words[:_SAMPLE]]
    if len(lines) < 2:
        return False
    if sum(len(line.words) == 1 and len(line.words[0]) > 2 for line in lines) > len(lines) / 2:
        return True
    has_numbers = sum(bool(re.search(r"[1-9]", word)) for word in words) > 2
    lengths = {len(word) for word in words if not word.isdigit()}
    return not has_numbers and len(lengths) > 1 and max(lengths) > 2


def _by_characters(lines: list[SpacedLine]) -> Table:
    width = max(len(line.text.rstrip()) for line in lines)
    rows = ((line.number, list(line.text[:width].ljust(width))) for line in lines)
    table = table_of(rows, len(lines), lambda row, col: f"line {row + 1}, column {col + 1}")
    return replace(table, blanks_are_holes=True).trimmed()


def _by_columns(lines: list[SpacedLine]) -> Table | None:
    """Return None unless the words stand in evenly spaced columns, and leave a gap."""
    squares = [line for line in lines if not are_labels(line.words)]
    if not _may_be_aligned(lines, squares) or not (columns := _tidy_columns(squares)):
        return None
    # Labels are often set a little off their columns. They are needed only where they show an empty one.
    lines = [line for line in lines if not are_labels(line.words) or len(line.words) > len(columns)]
    columns = _overlapping([span for line in lines for span in _spans(line)])
    if any(later[0] <= earlier[1] for earlier, later in pairwise(columns)):
        return None  # columns that touch are one column, set unevenly
    rows = _in_columns(lines, columns)
    if rows is None or not _has_holes(np.array(rows) != ""):
        return None
    table = table_of(zip((line.number for line in lines), rows, strict=True), len(rows), on_a_line)
    return replace(table, blanks_are_holes=True)


def _has_holes(is_filled: Mask) -> bool:
    """Return whether the gaps are holes. A title that is out of line makes a column of its own, whose gaps are not."""
    inner = is_filled[1:-1]
    has_a_column_of_a_title = np.asarray(is_filled.any(axis=0) & ~inner.any(axis=0))[1:-1].any()
    has_even_rows = len(set(inner.sum(axis=1).tolist())) == 1
    return not is_filled.all() and not (has_a_column_of_a_title and has_even_rows)


def _in_columns(lines: list[SpacedLine], columns: list[ColumnSpan]) -> list[list[str]] | None:
    """Return the entry of each line in each column, or None if two words fall into one."""
    places = _places(columns)
    rows = []
    for line in lines:
        cols = [places[bisect_left(columns, (start + 1, 0)) - 1] for start, _ in _spans(line)]
        words = dict(zip(cols, line.words, strict=True))
        if len(words) < len(cols):
            return None
        rows.append([words.get(col, "") for col in range(places[-1] + 1)])
    return rows


def _may_be_aligned(lines: list[SpacedLine], squares: list[SpacedLine]) -> bool:
    if sum(len(line.words) for line in lines) > _MAX_ALIGNED_ENTRIES:
        return False
    is_ragged = len({len(line.words) for line in squares}) > 1
    if not is_ragged and any(are_labels([line.words[end] for line in squares]) for end in (0, -1)):
        return False  # ranks are often set closer than the squares, which would then seem to have gaps
    if any("  " in line.text.strip() for line in lines):
        return True
    # Words of several widths, with one space between them, line up only by chance.
    is_indented = any(line.text.startswith(" ") for line in lines)
    return is_ragged and (is_indented or len({len(word) for line in lines for word in line.words}) == 1)


def _tidy_columns(lines: list[SpacedLine]) -> list[ColumnSpan]:
    """Return them if the words of each are flush left, flush right or centred."""
    spans = sorted(span for line in lines for span in _spans(line))
    columns = _overlapping(spans)
    for _, column in groupby(spans, lambda span: bisect_left(columns, (span[0] + 1, 0))):
        starts, stops = zip(*column, strict=True)
        if len(set(starts)) > 1 and len(set(stops)) > 1 and np.ptp(np.add(starts, stops)) > 1:
            return []
    return columns


def _places(columns: list[ColumnSpan]) -> list[int]:
    """Number the columns. An empty one shows as a double step along the edge that the words are flush with."""
    by_starts, by_stops = ([later[edge] - earlier[edge] for earlier, later in pairwise(columns)] for edge in (0, 1))
    steps = max(by_stops, by_starts, key=lambda steps: min(steps, default=0))
    pitch = min(steps, default=1)
    return [0, *accumulate(1 if step % pitch else step // pitch for step in steps)]


def _spans(line: SpacedLine) -> list[ColumnSpan]:
    return [match.span() for match in re.finditer(r"\S+", line.text)]


def _overlapping(spans: list[ColumnSpan]) -> list[ColumnSpan]:
    merged: list[ColumnSpan] = []
    for start, stop in sorted(set(spans)):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((start, stop))
    return merged

"""Reads grids that are set out with spaces, or with no separator at all.

The text is cut into runs of lines at captions and blank lines. A run is read a word to a square if its rows are equally
long. If they are not, it is read by the columns that its words stand in, with holes where they leave a gap. A drawing
is read a character to a square.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from xl_knight.reading.cells import on_a_line, table_of
from xl_knight.reading.edges import are_labels, is_caption, is_ruled_line
from xl_knight.reading.grid import Grid, GridOrError, ReadOptions, tours_among
from xl_knight.reading.page import is_among_the_widest, parts_of_block
from xl_knight.tours.cells.table import Table, is_word

# Frames, and the brackets that R and others print. A comma inside a number is a decimal comma.
_PUNCTUATION = re.compile(r"[|\[\]{};&\\]|,(?!\d)|(?<!\d),|(?<=\s)\((?=\s)|^\s*\(|\)(?=\s*$)")
_LETTER = re.compile(r"[^\W\d_]")
_MAX_ALIGNED_ENTRIES = 200_000


class Line(NamedTuple):
    number: int
    text: str
    words: list[str]


def read_spaced(texts: Sequence[str], options: ReadOptions) -> list[GridOrError]:
    parts: list[GridOrError] = []
    for run in _runs(_lines(texts)):
        found = _read_run(run, options)
        paragraphs = list(_paragraphs(run))
        if len(paragraphs) > 1 and not tours_among(found):
            found = [part for paragraph in paragraphs for part in _read_run(paragraph, options)]
        parts += found
    return parts


def _read_run(lines: list[Line], options: ReadOptions) -> list[GridOrError]:
    filled = [line for line in lines if line.words]
    if _is_a_drawing(filled):
        return parts_of_block(_by_characters(filled), options)
    by_words = table_of(((line.number, line.words) for line in lines), len(lines), on_a_line)
    parts = parts_of_block(by_words, options)
    if any(isinstance(part, Grid) for part in parts) and (tours_among(parts) or not _has_gaps(filled)):
        return parts
    aligned = _by_columns(filled) if len(filled) == len(lines) or _is_evenly_spaced(lines) else None
    return parts_of_block(aligned, options) if aligned else parts


def _lines(texts: Sequence[str]) -> list[Line]:
    lines = []
    for number, text in enumerate(texts):
        if not is_ruled_line(text) or _is_a_row_of_marks(texts, number):
            plain = _PUNCTUATION.sub(lambda match: " " * len(match[0]), text.expandtabs())
            if plain.strip() or not text.strip():
                lines.append(Line(number, plain, plain.split()))
    return lines


def _is_a_row_of_marks(texts: Sequence[str], number: int) -> bool:
    """A line of dashes is a row of the board if dashes mark squares in the rows next to it."""
    marks = set(texts[number]) - {" "}
    beside = [text for text in texts[max(0, number - 12) : number + 13] if text.strip() and not is_word(text)]
    beside = [text for text in beside if not is_ruled_line(text)]
    if len(marks) > 1 or not beside:
        return False
    [mark] = marks
    uses_it = [text for text in beside if re.search(rf"{re.escape(mark)}(?!\d)", text)]
    is_only_that_mark = all(set(text) <= {mark, *" 1Ss"} for text in beside) and bool(uses_it)
    return is_only_that_mark or any(len(text.split()) == len(texts[number].split()) for text in uses_it)


def _runs(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield the lines between captions, with their blank lines."""
    word_counts = [_count_words(line) for line in lines]
    run: list[Line] = []
    for index, line in enumerate(lines):
        beside = [
            lines[at]
            for at in (index - 1, index + 1)
            if 0 <= at < len(lines) and lines[at].words and not word_counts[at]
        ]
        if word_counts[index] and _is_a_caption(line, word_counts[index], beside):
            yield from _without_blank_ends(run)
            run = []
        else:
            run.append(line)
    yield from _without_blank_ends(run)


def _count_words(line: Line) -> int:
    letters = set(_LETTER.findall(line.text.lower()))
    if (
        len(letters) <= 2 and len(line.text.strip()) > 3 and not re.search(r"[1-9] ?x ?[1-9]", line.text)
    ):  # a drawing, such as .sxxx
        return 0
    return sum(map(is_word, line.words)) if letters or "×" in line.text else 0


def _is_a_caption(line: Line, words: int, beside: list[Line]) -> bool:
    is_as_wide = any(len(other.words) == 1 and len(other.words[0]) == len(line.text.strip()) for other in beside)
    if line.words.count(".") > 1 or are_labels(line.words) or (is_as_wide and re.search(r"[.#]{2}", line.text)):
        return False
    return is_caption(words, len(line.words) - words, max((len(other.words) for other in beside), default=None))


def _without_blank_ends(run: list[Line]) -> Iterator[list[Line]]:
    filled = [index for index, line in enumerate(run) if line.words]
    if filled:
        yield run[filled[0] : filled[-1] + 1]


def _is_evenly_spaced(lines: list[Line]) -> bool:
    filled = [index for index, line in enumerate(lines) if line.words]
    return len({later - earlier for earlier, later in pairwise(filled)}) <= 1


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    """Cut at the widest gaps until each piece is evenly spaced."""
    if _is_evenly_spaced(lines):
        yield lines
        return
    filled = np.flatnonzero([bool(line.words) for line in lines])
    starts = [0, *filled[1:][is_among_the_widest(np.diff(filled))].tolist(), len(lines)]
    for first, stop in pairwise(starts):
        for piece in _without_blank_ends(lines[first:stop]):
            yield from _paragraphs(piece)


def _is_a_drawing(lines: list[Line]) -> bool:
    """Whether a square is one character, with no spaces between squares."""
    words = [word for line in lines[:100] if not are_labels(line.words) for word in line.words[:100]]
    if len(lines) < 2 or max(map(len, words), default=1) == 1:
        return False
    if sum(len(line.words) == 1 and len(line.words[0]) > 2 for line in lines) > len(lines) / 2:
        return True
    has_numbers = sum(bool(re.search(r"[1-9]", word)) for word in words) > 2
    lengths = {len(word) for word in words if not word.isdigit()}
    return not has_numbers and len(lengths) > 1 and max(lengths) > 2


def _by_characters(lines: list[Line]) -> Table:
    width = max(len(line.text.rstrip()) for line in lines)
    rows = ((line.number, list(line.text[:width].ljust(width))) for line in lines)
    return table_of(rows, len(lines), _in_a_column, blanks_are_holes=True).trimmed()


def _in_a_column(row: int, col: int) -> str:
    return f"line {row + 1}, column {col + 1}"


def _has_gaps(lines: list[Line]) -> bool:
    aligned = _by_columns(lines)
    widest = max(len(line.words) for line in lines)
    return aligned is not None and int(aligned.used(1).sum()) > widest and not _is_single_spaced(lines)


def _is_single_spaced(lines: list[Line]) -> bool:
    return not any("  " in line.text.strip() for line in lines)


def _by_columns(lines: list[Line]) -> Table | None:
    """Return None unless the words stand in evenly spaced columns, flush left or flush right, and leave a gap."""
    if sum(len(line.words) for line in lines) > _MAX_ALIGNED_ENTRIES:
        return None
    is_flush_left = not any(line.text.startswith(" ") for line in lines)
    if _is_single_spaced(lines) and is_flush_left and len({len(word) for line in lines for word in line.words}) > 1:
        return None  # words of several widths, with one space between them, line up only by chance
    of_the_grid = [span for line in lines if not are_labels(line.words) for span in _spans(line)]
    columns = _overlapping(of_the_grid)
    by_column = groupby(sorted(of_the_grid), lambda span: bisect_left(columns, (span[0] + 1, 0)))
    if not columns or not all(_is_tidy(list(spans)) for _, spans in by_column):
        return None
    # Labels are often set a little off their columns. They are needed only where they show an empty one.
    lines = [line for line in lines if not are_labels(line.words) or len(line.words) > len(columns)]
    spans = [_spans(line) for line in lines]
    columns = _overlapping([span for row in spans for span in row])
    if any(later[0] <= earlier[1] for earlier, later in pairwise(columns)):
        return None  # columns that touch are one column, set unevenly
    places = _places(columns)
    col_at = {at: col for col, (start, stop) in zip(places, columns, strict=True) for at in range(start, stop)}
    rows = []
    for line, row in zip(lines, spans, strict=True):
        entries = [""] * (places[-1] + 1)
        for (start, _), word in zip(row, line.words, strict=True):
            if entries[col_at[start]]:
                return None
            entries[col_at[start]] = word
        rows.append((line.number, entries))
    if all(all(entries) for _, entries in rows):
        return None
    return table_of(rows, len(rows), on_a_line, blanks_are_holes=True)


def _places(columns: list[tuple[int, int]]) -> list[int]:
    """Number the columns. An empty one shows as a double step along the edge that the words are flush with."""
    if len(columns) < 2:
        return [0]
    by_starts, by_stops = ([later[edge] - earlier[edge] for earlier, later in pairwise(columns)] for edge in (0, 1))
    steps = max(by_stops, by_starts, key=min)
    pitch = min(steps)
    return [0, *accumulate(1 if step % pitch else step // pitch for step in steps)]


def _spans(line: Line) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(r"\S+", line.text)]


def _is_tidy(spans: list[tuple[int, int]]) -> bool:
    """Whether the words of a column are flush left, flush right or centred."""
    starts, stops = {start for start, _ in spans}, {stop for _, stop in spans}
    centres = [start + stop for start, stop in spans]
    return len(starts) <= 1 or len(stops) == 1 or (max(centres) - min(centres) <= 1)


def _overlapping(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, stop in sorted(set(spans)):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((start, stop))
    return merged

"""The ways in which text sets out a grid. Each row of `LAYOUTS` cuts lines into tables, and takes those lines."""

import csv
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from statistics import median
from typing import NamedTuple

from xl_knight.reading.cells import in_a_cell, on_a_line
from xl_knight.reading.labels import are_labels, is_ruled_line
from xl_knight.reading.parts import MIN_SIDE
from xl_knight.reading.spaced import spaced_tables
from xl_knight.tours.cells.entries import table_of
from xl_knight.tours.cells.table import Table

_SAMPLE = 500  # lines that decide on the separator
_SAMPLE_LENGTH = 2000  # characters of each
_ROW_IN_BRACKETS = re.compile(r"[\[({]([^\[\](){}]+)[\])}]")  # it may run over several lines
_BETWEEN_ROWS = re.compile(r"[ \t,;]*(?:\n[ \t,;#/]*)?(?:(?:array|c|list)\(?|\d+:? *)?")


class Page(NamedTuple):
    """Text as a table. `lines` are the file's, where they are not the table's rows. Cells may have captions."""

    table: Table
    lines: range | None = None
    is_of_cells: bool = False


class _Row(NamedTuple):
    lines: range
    entries: list[str]


def separator_of(lines: Sequence[str]) -> str | None:
    """Return what divides most of the lines that have no words, or None if it is spaces."""
    filled = [line[:_SAMPLE_LENGTH].strip(" ") for line in lines if line.strip() and not is_ruled_line(line)]
    sample = ([line for line in filled if not re.search(r"[^\W\d]{3}", line)] or filled)[:_SAMPLE]
    has_only_decimal_commas = all("," not in re.sub(r"\d,0+(?=\s|$)", "", line) for line in sample)
    for mark in "\t;|" if has_only_decimal_commas else "\t;|,":
        divided = [line for line in sample if mark in line]
        # A frame has bars too, with a whole row between them.
        crowded = sum(bool(re.search(r"[\d.#] +[\d.#]+ +[\d.#]", line)) for line in divided)
        if 2 * len(divided) > len(sample) and 2 * crowded <= len(divided):
            return mark
    return None


def records(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    rows: Iterator[list[str]] = (line.split(separator) for line in lines)
    if any('"' in line for line in lines):
        with suppress(csv.Error):  # a quotation mark that is never closed is only a character
            rows = iter(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    for number, entries in enumerate(rows):
        if len(entries) > 1:
            yield number, entries
        elif not is_ruled_line("".join(entries)):
            yield number, [entry for entry in entries if entry.strip()]


def _in_brackets(lines: Sequence[str], suffix: str) -> Iterator[Page]:
    """Yield rows as Python, numpy, JavaScript, C and MATLAB print them."""
    for rows in _groups_of_rows("\n".join(lines)):
        table = table_of(enumerate(row.entries for row in rows), len(rows), partial(_place_in_brackets, rows))
        yield Page(table, range(rows[0].lines.start, rows[-1].lines.stop))


def _place_in_brackets(rows: list[_Row], row: int, col: int) -> str:
    line = rows[row].lines.start
    shares_its_line = rows[0].lines.start == rows[1].lines.start
    return f"line {line + 1}, row {row + 1}, entry {col + 1}" if shares_its_line else on_a_line(line, col)


def _groups_of_rows(text: str) -> list[list[_Row]]:
    groups: list[list[_Row]] = []
    line = end = 0
    for match in _ROW_IN_BRACKETS.finditer(text):
        # MATLAB has one pair of brackets, with semicolons between the rows.
        texts = filter(str.strip, re.split(r",?\s*;|,\s*$", match[1]))
        rows = [row.split(",") if "," in row else row.split() for row in texts]
        if not rows or (not groups and len(rows) == 1 and len(rows[0]) < MIN_SIDE):  # such as a start, in a title
            continue
        if not groups or not _BETWEEN_ROWS.fullmatch(text, end, match.start()):
            groups.append([])
        first = line + text.count("\n", end, match.start())
        line = first + match[0].count("\n")
        end = match.end()
        groups[-1] += [_Row(range(first, line + 1), entries) for entries in rows]
    return [rows for rows in groups if len(rows) > 1 and median(len(row.entries) for row in rows) >= MIN_SIDE]


def delimited(lines: Sequence[str], suffix: str) -> Iterator[Page]:
    """Yield cells that commas, semicolons, tabs or bars divide. An empty entry is a cell too."""
    if separator := separator_of(lines):
        rows = _between_bars(lines) if separator == "|" else records(lines, separator)
        is_from_a_spreadsheet = separator != "|" and suffix in (".csv", ".tsv")
        table = table_of(rows, len(lines), in_a_cell if is_from_a_spreadsheet else on_a_line)
        yield Page(table, range(len(lines)), is_of_cells=True)


def _between_bars(lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows of a box, with what stands outside it as entries too. Labels above it go by the bars below."""
    barred = _rows_with_bars(lines)
    first = 1 if all(line.lstrip().startswith("|") for line in barred) else 0
    last = -1 if all(line.rstrip().endswith("|") for line in barred) else None
    bars = [index for index, mark in enumerate(barred[0]) if mark == "|"]
    for number, line in enumerate(lines):
        if is_ruled_line(line):
            continue
        if "|" in line:
            yield number, line.split("|")[first:last]
        elif are_labels(line.split()):
            indent = len(line) - len(line.lstrip())
            yield number, [""] * max(0, bisect_right(bars, indent) - first) + line.split()
        else:
            yield number, line.split()


def _rows_with_bars(lines: Sequence[str]) -> list[str]:
    """Return the box's rows. A title may have a bar too, but not as many as the middle row."""
    barred = [line for line in lines if "|" in line and not is_ruled_line(line)]
    return [line for line in barred if line.count("|") >= barred[len(barred) // 2].count("|")]


def _spaced(lines: Sequence[str], suffix: str) -> Iterator[Page]:
    return map(Page, spaced_tables(lines))


LAYOUTS: tuple[Callable[[Sequence[str], str], Iterator[Page]], ...] = (_in_brackets, delimited, _spaced)

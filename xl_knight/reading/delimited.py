"""Reads text whose cells are divided by commas, semicolons, tabs or bars. An empty entry is a cell too."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import nlargest

from xl_knight.reading.cells import Cells, in_a_cell, on_a_line, table_of
from xl_knight.reading.edges import are_labels, is_ruled_line
from xl_knight.tours.cells.table import Table

_SAMPLE = 500  # lines
_PUNCTUATION = re.compile(r"[\[\](){}&\\:=]")


def separator_of(lines: Sequence[str]) -> str | None:
    """Return what divides most of the lines that have no words, or None if it is spaces."""
    filled = [line[:2000].strip(" ") for line in lines if line.strip() and not is_ruled_line(line)]
    sample = ([line for line in filled if not re.search(r"[^\W\d]{3}", line)] or filled)[:_SAMPLE]
    has_only_decimal_commas = all("," not in re.sub(r"\d,0+(?=\s|$)", "", line) for line in sample)
    for mark in "\t;|" if has_only_decimal_commas else "\t;|,":
        divided = [line for line in sample if mark in line]
        # A frame has bars too, with a whole row between them.
        has_several_in_a_cell = sum(bool(re.search(r"[\d.#] +[\d.#]+ +[\d.#]", line)) for line in divided)
        if 2 * len(divided) > len(sample) and 2 * has_several_in_a_cell <= len(divided):
            return mark
    return None


def delimited_page(lines: Sequence[str], separator: str, suffix: str) -> Table:
    is_from_a_spreadsheet = separator != "|" and suffix in (".csv", ".tsv")
    rows = _between_bars(lines) if separator == "|" else _records(lines, separator)
    return table_of(rows, len(lines), in_a_cell if is_from_a_spreadsheet else on_a_line)


def cells_of_csv(lines: Sequence[str], separator: str) -> Cells:
    cells = Cells()
    for number, entries in _records(lines, separator):
        cells.add_row(number, entries)
    return cells


def page_of_entries(lines: Sequence[str]) -> Table:
    """Cut each line at every separator, and leave out what no board of three rows or more could reach."""
    texts = (
        (number, _PUNCTUATION.sub(" ", line).strip(" ")) for number, line in enumerate(lines) if not is_ruled_line(line)
    )
    rows = [(number, re.split(r" ?[,;|\t] ?| ", re.sub(" +", " ", text))) for number, text in texts if text]
    width = min(nlargest(3, (len(entries) for _, entries in rows)), default=0)
    return table_of(((number, entries[:width]) for number, entries in rows if len(entries) > 2), len(rows), on_a_line)


def _records(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    records: Iterator[list[str]] = (line.split(separator) for line in lines)
    if any('"' in line for line in lines):
        with suppress(csv.Error):  # a quotation mark that is never closed is only a character
            records = iter(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    for number, entries in enumerate(records):
        if len(entries) > 1:
            yield number, entries
        elif not is_ruled_line("".join(entries)):
            yield number, [entry for entry in entries if entry.strip()]


def _between_bars(lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """What stands outside a box, such as its ranks, is an entry too. Labels above it go by the bars below them."""
    barred = [line for line in lines if "|" in line and not is_ruled_line(line)]
    first = int(all(line.lstrip().startswith("|") for line in barred))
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

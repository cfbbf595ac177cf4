"""Reads text whose cells are divided by commas, semicolons, tabs or bars. An empty entry is a cell too."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from xl_knight.files.reading.cells import in_a_cell, on_a_line, table_of
from xl_knight.files.reading.edges import are_labels, is_ruled_line
from xl_knight.files.reading.grid import GridOrError, ReadOptions, UnreadableError
from xl_knight.files.reading.page import parts_of_page

_SAMPLE = 500  # lines


def separator_of(lines: Sequence[str]) -> str | None:
    """Return what divides most of the lines that have no words, or None if it is spaces."""
    sample = [line[:2000].strip(" ") for line in lines[:_SAMPLE] if line.strip() and not is_ruled_line(line)]
    sample = [line for line in sample if not re.search(r"[^\W\d]{3}", line)] or sample
    has_only_decimal_commas = all("," not in re.sub(r"\d,0+(?=\s|$)", "", line) for line in sample)
    for mark in "\t;|" if has_only_decimal_commas else "\t;|,":
        divided = [line for line in sample if mark in line]
        # A frame has bars too, with a whole row between them.
        has_several_in_a_cell = sum(bool(re.search(r"[\d.#] +[\d.#]+ +[\d.#]", line)) for line in divided)
        if 2 * len(divided) > len(sample) and 2 * has_several_in_a_cell <= len(divided):
            return mark
    return None


def read_delimited(lines: Sequence[str], separator: str, suffix: str, options: ReadOptions) -> list[GridOrError]:
    is_from_a_spreadsheet = separator != "|" and suffix in (".csv", ".tsv")
    rows = _between_bars(lines) if separator == "|" else _records(lines, separator)
    try:
        page = table_of(rows, len(lines), in_a_cell if is_from_a_spreadsheet else on_a_line)
    except csv.Error:
        return [UnreadableError("a quotation mark in it is never closed. Save it again as .csv.", range(len(lines)))]
    return parts_of_page(page, options)


def _records(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if any('"' in line for line in lines):
        records: Iterator[list[str]] = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    else:
        records = (line.split(separator) for line in lines)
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

"""Reads a grid that is printed as a list of rows in brackets, as Python, numpy, JavaScript and C print it.

Our own .json files hold one too: see docs/formats.md.
"""

import json
import re
from functools import partial
from typing import NamedTuple

from xl_knight.errors import InputError
from xl_knight.reading.cells import on_a_line, table_of
from xl_knight.reading.grid import Grid, GridOrError, ReadOptions, UnreadableError, grid_of
from xl_knight.reading.page import parts_of_block
from xl_knight.workbook_format import JSON_FORMAT, JSON_VERSION

# Three entries or more, with no bracket among them. A row may run over several lines.
_ROW = re.compile(r"[\[({]([^\[\](){}]{5,})[\])}]")
_BETWEEN_ROWS = re.compile(r"[ \t,;]*(?:\n[ \t,;]*)?(?:(?:array|c|list)\(?|\d+:? *)?")


class _Row(NamedTuple):
    lines: range
    entries: list[str]


def read_bracketed(text: str, options: ReadOptions) -> list[GridOrError]:
    parts: list[GridOrError] = []
    for rows in _groups_of_rows(text):
        lines = range(rows[0].lines.start, rows[-1].lines.stop)
        table = table_of(enumerate(row.entries for row in rows), len(rows), partial(_place, rows))
        for part in parts_of_block(table, options):
            part.lines = lines
            parts.append(part)
    is_whole = any(isinstance(part, Grid) and part.position.numbers.max() == len(part.board) for part in parts)
    if parts and text.count("[") > text.count("]") and not is_whole:
        return [UnreadableError("its brackets do not match, so it may be cut short. Save it again in full.", lines)]
    return parts


def _place(rows: list[_Row], row: int, col: int) -> str:
    line = rows[row].lines.start
    shares_its_line = rows[0].lines.start == rows[1].lines.start
    return f"line {line + 1}, row {row + 1}, entry {col + 1}" if shares_its_line else on_a_line(line, col)


def _groups_of_rows(text: str) -> list[list[_Row]]:
    """Return the runs of two or more rows that follow each other."""
    groups: list[list[_Row]] = []
    line = end = 0
    for match in _ROW.finditer(text):
        # MATLAB has one pair of brackets, with semicolons between the rows.
        rows = [
            row.split(",") if "," in row else row.split() for row in re.split(r",?\s*;|,\s*$", match[1]) if row.strip()
        ]
        if not rows or len(rows[0]) < 3:
            continue
        if not groups or not _BETWEEN_ROWS.fullmatch(text, end, match.start()):
            groups.append([])
        first = line + text.count("\n", end, match.start())
        line, end = first + match[0].count("\n"), match.end()
        groups[-1] += [_Row(range(first, line + 1), entries) for entries in rows]
    return [rows for rows in groups if len(rows) > 1]


def is_stored_json(text: str) -> bool:
    return text.lstrip().startswith("{") and f'"{JSON_FORMAT}"' in text


def read_stored_json(text: str, options: ReadOptions) -> Grid:
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("it is not complete JSON, so it may be cut short. Export it again.") from None
    if stored.get("version") != JSON_VERSION:
        raise InputError(f"it is not version {JSON_VERSION} of the format. Update xl-knight.")
    rows, cols = stored.get("numbers"), stored.get("cols")
    has_its_rows = isinstance(rows, list) and rows and len(rows) == stored.get("rows")
    if not (has_its_rows and cols and all(isinstance(row, list) and len(row) == cols for row in rows)):
        raise InputError('its "numbers" do not have the size that "rows" and "cols" give. Export it again.')
    entries = (["#" if number == 0 else str(number) for number in row] for row in rows)
    table = table_of(enumerate(entries), len(rows), lambda row, col: f"row {row + 1}, entry {col + 1}")
    return grid_of(table, options)

"""Reads our own .json files: see docs/formats.md."""

import json

from xl_knight.errors import InputError
from xl_knight.reading.parts import ReadOptions
from xl_knight.tours.cells.entries import table_of
from xl_knight.tours.cells.grid import Grid
from xl_knight.tours.cells.meaning import grid_of
from xl_knight.workbook_format import JSON_FORMAT, JSON_VERSION


def is_stored_json(text: str) -> bool:
    return text.lstrip().startswith("{") and f'"{JSON_FORMAT}"' in text


def read_stored_json(text: str, options: ReadOptions) -> Grid:
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("it is not complete JSON, so it may be cut short. Export it again.") from None
    if stored.get("version") != JSON_VERSION:
        raise InputError(f"it is not version {JSON_VERSION} of the format. Update xl-knight.")
    rows = stored.get("numbers")
    cols = stored.get("cols")
    has_its_rows = isinstance(rows, list) and rows and len(rows) == stored.get("rows")
    if not (has_its_rows and cols and all(isinstance(row, list) and len(row) == cols for row in rows)):
        raise InputError('its "numbers" do not have the size that "rows" and "cols" give. Export it again.')
    entries = (["#" if number == 0 else str(number) for number in row] for row in rows)
    table = table_of(enumerate(entries), len(rows), lambda row, col: f"row {row + 1}, entry {col + 1}")
    return grid_of(table, options)

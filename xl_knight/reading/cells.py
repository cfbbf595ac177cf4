"""Collects the cells of a file that are not empty, and makes a `Table` of them. Only they take memory until then.

A sheet's XML is streamed through expat. openpyxl takes several times as long on a million cells. The fast libraries
fill memory with the whole rectangle out to a stray cell, and hide formulas that have no result.
"""

import re
import zipfile
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from xl_knight.addresses import MAX_COLS, Area, address
from xl_knight.errors import InputError
from xl_knight.reading.table import BLANK, FIRST_TEXT, MISSING, Table, Values
from xl_knight.tours.board import MAX_SQUARES
from xl_knight.tours.deadline import report_progress

NO_RESULT = "=?"  # a formula with no stored result
_MAX_NUMBER = 999_999_999
_MAX_CELLS, _MAX_TEXTS = 30_000_000, 1_000_000
_MAX_SMALL_PART = 100_000_000  # for the parts of a workbook that are read whole
_MAX_GAP = 100  # empty lines of a sheet, beyond which a cell is no part of the same board
_TOO_MUCH = (
    f"it holds far more than a board, whose limit is {MAX_SQUARES:,} squares. Save the board alone in a new file."
)

_DECIMAL = re.compile(r"\+?(\d{1,9})(?:[.,]0*)?|(\d(?:\.\d{1,25})?[eE]\+?0?\d)")
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'’\s]\d{3}){1,2}")
# A start or an end is often made to stand out: -1-, [1], *1.
_MARKED = re.compile(r"([-_=])\1*(?P<a>\d{1,9})\1+|[*(\[{<>#@^]+ ?(?P<b>\d{1,9}) ?[*)\]}<>]*|(?P<c>\d{1,9})[*!:)]+")


def in_a_cell(row: int, col: int) -> str:
    return f"cell {address(row + 1, col + 1)}"


def on_a_line(row: int, col: int) -> str:
    return f"line {row + 1}, entry {col + 1}"


class Cells:
    """Rows and columns count from zero."""

    def __init__(self) -> None:
        self.rows, self.cols, self.values = array("i"), array("i"), array("i")
        self.hidden = np.zeros(MAX_COLS, np.bool_)  # for each column of a sheet
        self._codes: dict[str, int] = {}

    def add_row(self, row: int, entries: Sequence[str]) -> None:
        digits = "".join(entries)
        if digits.isascii() and digits.isdigit() and all(entries) and max(map(len, entries)) <= 9:  # the quick way
            self.values.extend(map(int, entries))
            self.rows.extend([row] * len(entries))
            self.cols.extend(range(len(entries)))
        else:
            for col, entry in enumerate(entries):
                self.add(row, col, entry)
        self.keep_to_limits()

    def add_stored_number(self, row: int, col: int, text: str) -> None:
        """A number as a workbook stores it, where the point is never a separator of thousands."""
        number = float(text)
        if 0 <= number <= _MAX_NUMBER and abs(number - round(number)) < 1e-9:
            self._append(row, col, round(number))
        else:
            self._add_text(row, col, f"{number:.15g}")

    def add(self, row: int, col: int, entry: str) -> None:
        text = entry.strip()
        text = text.strip("'\"").strip() if len(text) > 1 else text
        if not text:
            return
        if text in self._codes or _IN_THOUSANDS.fullmatch(text):
            self._add_text(row, col, text)  # thousands are settled when the size is known
        elif match := _DECIMAL.fullmatch(text):
            self.add_stored_number(row, col, match[1] or match[2])
        elif match := _MARKED.fullmatch(text):
            self._append(row, col, int(match["a"] or match["b"] or match["c"]))
        else:
            self._add_text(row, col, re.sub(r"^(-\d+)\.0*$", r"\1", text))

    def keep_to_limits(self, more: int = 0) -> None:
        if len(self.values) + more > _MAX_CELLS or len(self._codes) > _MAX_TEXTS:
            raise InputError(_TOO_MUCH)

    def in_area(self, area: Area) -> Table:
        rows, cols = (
            np.arange(*span, dtype=np.int32) for span in ((area.top - 1, area.bottom), (area.left - 1, area.right))
        )
        return self.table(rows, cols, in_a_cell)

    def of_sheet(self) -> Table:
        """Return a sheet as far as its last visible column. Each very wide gap becomes a line that no board crosses."""
        rows, cols = (np.frombuffer(used, np.int32) for used in (self.rows, self.cols))
        is_shown = cols <= cols[~self.hidden[cols]].max(initial=-1)
        rows, cols = _lines_near(rows[is_shown]), _lines_near(cols[is_shown])
        table = self.table(rows, cols, in_a_cell, shows_its_edges=False)
        table.values[np.diff(rows, append=rows[-1:]) > 1, :] = MISSING
        table.values[:, np.diff(cols, append=cols[-1:]) > 1] = MISSING
        return table

    def table(self, rows: Values, cols: Values, describe: Callable[[int, int], str], **kind: bool) -> Table:
        """Return the cells in these rows and columns."""
        if len(rows) * len(cols) > _MAX_CELLS:
            raise InputError(_TOO_MUCH)
        at_row, at_col, found = (np.frombuffer(one, np.int32) for one in (self.rows, self.cols, self.values))
        is_inside = np.isin(at_row, rows, kind="table") & np.isin(at_col, cols, kind="table")
        if not is_inside.all():
            at_row, at_col, found = at_row[is_inside], at_col[is_inside], found[is_inside]
        values = np.full((len(rows), len(cols)), BLANK, np.int32)
        values[np.searchsorted(rows, at_row), np.searchsorted(cols, at_col)] = found
        self._settle_thousands(values)
        return Table(values, list(self._codes), (rows, cols), describe, **kind)

    def _settle_thousands(self, values: Values) -> None:
        """1.000 is a thousand in a grid of a thousand or more that also has plain numbers. Otherwise it is one."""
        grouped = [text for text in self._codes if _IN_THOUSANDS.fullmatch(text)]
        if not grouped:
            return
        are_thousands = len(self.values) >= 1000 and bool((values >= 0).any())
        meaning = np.arange(FIRST_TEXT, FIRST_TEXT - len(self._codes), -1, dtype=np.int32)
        for text in grouped:
            if are_thousands:
                meaning[FIRST_TEXT - self._codes[text]] = int(re.sub(r"\D", "", text))
            elif match := _DECIMAL.fullmatch(text):
                meaning[FIRST_TEXT - self._codes[text]] = int(match[1])
        is_text = values <= FIRST_TEXT
        values[is_text] = meaning[FIRST_TEXT - values[is_text]]

    def _add_text(self, row: int, col: int, text: str) -> None:
        self._append(row, col, self._codes.setdefault(text, FIRST_TEXT - len(self._codes)))

    def _append(self, row: int, col: int, value: int) -> None:
        self.rows.append(row)
        self.cols.append(col)
        self.values.append(value)


def _lines_near(used: Values) -> Values:
    """Return the used lines and the gaps between them, with a very wide gap cut to its first line."""
    lines: list[int] = []
    for line in np.bincount(used).nonzero()[0].tolist():
        if lines:
            is_far = line - lines[-1] > _MAX_GAP
            lines += range(lines[-1] + 1, lines[-1] + 2 if is_far else line)
        lines.append(line)
    return np.array(lines, np.int32)


def table_of(
    rows: Iterable[tuple[int, Sequence[str]]], count: int, describe: Callable[[int, int], str], **kind: bool
) -> Table:
    """Return a table of lines of text, each with its number and its entries. `count` is about how many there are."""
    cells = Cells()
    lengths: dict[int, int] = {}
    for number, entries in rows:
        report_progress(len(lengths), count)
        lengths[number] = len(entries)
        cells.add_row(number, entries)
    cols = np.arange(max(lengths.values(), default=0), dtype=np.int32)
    table = cells.table(np.array(list(lengths), np.int32), cols, describe, **kind)
    table.values[cols >= np.array(list(lengths.values()), np.int32)[:, None]] = MISSING
    return table


class DefinedName(NamedTuple):
    """`formula` is in Excel's notation. `sheet` is the one that the name belongs to, or None for the workbook."""

    name: str
    sheet: str | None
    formula: str


def stream_part(archive: zipfile.ZipFile, name: str, parser: expat.XMLParserType, check: Callable[[], None]) -> None:
    """`check` is called after each megabyte."""
    part = archive.getinfo(name)
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    with archive.open(part) as stream:
        while data := stream.read(1 << 20):
            parser.Parse(data)
            check()
            report_progress(stream.tell(), part.file_size)
    parser.Parse(b"", True)


def parse_part(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    if archive.getinfo(name).file_size > _MAX_SMALL_PART:
        raise InputError(f"its text is over {_MAX_SMALL_PART // 10**6} MB. Save the board alone in a new file.")
    if b"<!DOCTYPE" in (data := archive.read(name)):
        _refuse_doctype()
    return ElementTree.fromstring(data)


def _refuse_doctype(*declaration: object) -> None:
    raise ValueError("no workbook has a DOCTYPE")

"""Cells and areas of a sheet, written as Excel writes them: B3, $B$2:$C$3, 'My sheet'!$A$1.

Rows and columns count from 1 here, unlike the squares of a board.
"""

import re
from typing import NamedTuple

import numpy as np

from xl_knight.tours.board import Board, column_index, column_name, squares_where

MAX_ROWS = 1_048_576
MAX_COLS = 16_384


def column_letters(col: int) -> str:
    return column_name(col - 1).upper()


def address(row: int, col: int) -> str:
    """Return a cell's address, such as B3. Rows and columns count from 1.

    >>> address(3, 28)
    'AB3'
    """
    return f"{column_letters(col)}{row}"


class Area(NamedTuple):
    """A rectangle of cells, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def rows(self) -> int:
        return self.bottom - self.top + 1

    @property
    def cols(self) -> int:
        return self.right - self.left + 1

    def __str__(self) -> str:
        first = address(self.top, self.left)
        last = address(self.bottom, self.right)
        return first if first == last else f"{first}:{last}"

    def holds(self, other: "Area") -> bool:
        return bounds([self, other]) == self

    def shifted(self, down: int, right: int) -> "Area":
        return Area(self.top + down, self.left + right, self.bottom + down, self.right + right)

    def overlap(self, other: "Area") -> "Area | None":
        shared = Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return shared if shared.rows > 0 and shared.cols > 0 else None

    def inside(self) -> "Area":
        """Return it without its border of one cell."""
        return Area(self.top + 1, self.left + 1, self.bottom - 1, self.right - 1)

    def halves(self) -> tuple["Area", "Area"]:
        """Split it across its longer side."""
        if self.rows >= self.cols:
            middle = (self.top + self.bottom) // 2
            return self._replace(bottom=middle), self._replace(top=middle + 1)
        middle = (self.left + self.right) // 2
        return self._replace(right=middle), self._replace(left=middle + 1)

    def absolute(self, sheet: str | None = None) -> str:
        cells = re.sub(r"([A-Z]+)(\d+)", r"$\1$\2", str(self))
        return cells if sheet is None else "'{}'!{}".format(sheet.replace("'", "''"), cells)


def cell_at(row: int, col: int) -> Area:
    return Area(row, col, row, col)


def bounds(areas: list[Area]) -> Area:
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def board_of(areas: list[Area]) -> Board:
    """Return the board that these areas make. The gaps between them are holes."""
    box = bounds(areas)
    is_hole = np.ones((box.rows, box.cols), np.bool_)
    for top, left, bottom, right in (area.shifted(-box.top, -box.left) for area in areas):
        is_hole[top : bottom + 1, left : right + 1] = False
    return Board(box.rows, box.cols, squares_where(is_hole))


_CELL = r"\$?([A-Za-z]{1,3})\$?(\d{1,7})"
_AREA = re.compile(rf"(?:('(?:[^']|'')+'|[^'!,;()\s]+)!)?{_CELL}(?::{_CELL})?(?:[,;]|$)")


def parse_reference(text: str) -> tuple[str | None, list[Area]] | None:
    """Return the sheet and the areas of a plain reference on one sheet, or None for any other formula.

    >>> parse_reference("='Bob''s go'!$B$2:$C$3,'Bob''s go'!$E$5")
    ("Bob's go", [Area(top=2, left=2, bottom=3, right=3), Area(top=5, left=5, bottom=5, right=5)])
    """
    text = text.strip().removeprefix("=")
    text = text[1:-1] if text.startswith("(") and text.endswith(")") else text
    sheets = set()
    areas = []
    position = 0
    while position < len(text):
        if not (match := _AREA.match(text, position)):
            return None
        sheet, left, top, right, bottom = match.groups()
        if sheet:
            sheets.add(sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet)
        corners = ((top, left), (bottom or top, right or left))
        areas.append(bounds([cell_at(int(row), column_index(col) + 1) for row, col in corners]))
        position = match.end()
    return (sheets.pop() if sheets else None, areas) if areas and len(sheets) < 2 else None


_CALC_SHEET = re.compile(r"(:?)\$?('(?:[^']|'')+'|[^\s'.:;~(),$]+)\.(?=[$#A-Z])")


def in_excel_notation(reference: str) -> str:
    """
    >>> in_excel_notation("$Sheet.$A$1:$B$2~$'My sheet'.$C$3")
    "Sheet!$A$1:$B$2,'My sheet'!$C$3"
    """
    text = _CALC_SHEET.sub(lambda match: match[1] or f"{match[2]}!", reference)
    return re.sub(r"('(?:[^']|'')+')|[~;]", lambda match: match[1] or ",", text)

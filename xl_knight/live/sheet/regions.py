"""The cells of a board or a setting, and the only way in which a run reaches them.

Cells are asked for by their place within the region, never by their address. `NamedRegion`, in `defined_names`,
builds on that to follow cells that the user moves.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np
import xlwings as xw

from xl_knight.addresses import Area, address, board_of, bounds, parse_reference
from xl_knight.errors import InputError
from xl_knight.tours.board import Board, Square
from xl_knight.workbook_format import require_live_size

Ranges = TypeVar("Ranges")

HOW_TO_NAME_A_BOARD = "Select the squares, and type Board in the Name Box."
_MAX_SAFE_ADDRESS_LENGTH = 230  # Excel cuts an address at 255 characters


class SheetRegion:
    """One or more areas of a sheet."""

    def __init__(self, sheet: xw.Sheet, areas: list[Area]) -> None:
        self.sheet = sheet
        self.areas = areas
        self.box = bounds(areas)
        # Getting a range is a round trip to Excel, so the latest ones are kept. They are got one area at a time,
        # by address: that is the cheapest call, and the only kind that a Mac takes.
        self._range: Callable[[str], xw.Range] = lru_cache(maxsize=16)(sheet.range)

    @cached_property
    def board(self) -> Board:
        require_live_size(self.box.rows, self.box.cols)
        return board_of(self.areas)

    def cells(self, squares: Iterable[Square]) -> list[xw.Range]:
        wanted = list(squares)
        return self._retry_if_moved(lambda: [self._range(self.address(square)) for square in wanted])

    def first_cell(self) -> xw.Range:
        return self._retry_if_moved(lambda: self._range(address(self.areas[0].top, self.areas[0].left)))

    def refreshed(self) -> "SheetRegion":
        """Return the region, with `box` and `areas` where its cells are now."""
        return self._retry_if_moved(lambda: self)

    def write(self, value: str | float) -> bool:
        """Write to the first cell, unless it holds a formula: in the user's own workbook, a name may mean anything."""
        cell = self.first_cell()
        is_free = not str(cell.formula).startswith("=")
        if is_free:
            cell.raw_value = as_raw(value)
        return is_free

    def blocks(self, within: Area | None = None) -> list[tuple[Area, xw.Range]]:
        """Return each area with its range, or only its part `within` these squares, which count from zero."""

        def get() -> list[tuple[Area, xw.Range]]:
            limit = within.shifted(self.box.top, self.box.left) if within else self.box
            parts = filter(None, (area.overlap(limit) for area in self.areas))
            return [(part, self._range(str(part))) for part in parts]

        return self._retry_if_moved(get)

    def rows(self, first: int, stop: int) -> xw.Range:
        """Return these rows of the region, counted from zero."""

        def get() -> xw.Range:
            top, left, _, right = self.box
            return self.sheet.range(str(Area(top + first, left, top + stop - 1, right)))

        return self._retry_if_moved(get)

    def address(self, square: Square) -> str:
        return address(self.box.top + square.row, self.box.left + square.col)

    def place(self, square: Square) -> str:
        """Name a square for a message: as its labels do, with the cell after it."""
        return f"{self.board.name(square)} (cell {self.address(square)})"

    def square(self, row: int, col: int) -> Square:
        return Square(row - self.box.top, col - self.box.left)

    def filled(self, area: Area, entries: object) -> Iterator[tuple[Square, object]]:
        """Yield the square of each entry that is not empty. `entries` are the area's values or formulas."""
        for index, entry in enumerate(np.array(entries, object).flat):  # a cell, a row and a block differ in shape
            if entry is not None and entry != "":
                down, right = divmod(index, area.right - area.left + 1)
                yield self.square(area.top + down, area.left + right), entry

    def _retry_if_moved(self, get: Callable[[], Ranges]) -> Ranges:
        return get()  # with no name, there is no way to tell that the cells have moved


class LazyCell(xw.Range):  # type: ignore[misc]
    """The range of one square, which is fetched when it is first used. A move that is not painted costs no call."""

    def __init__(self, region: SheetRegion, square: Square) -> None:
        self.region = region
        self.square = square
        self._options: dict[str, object] = {}

    @cached_property
    def _impl(self) -> object:
        return self.region.cells([self.square])[0].impl

    def __len__(self) -> int:
        return 1


def region_of(cells: xw.Range) -> SheetRegion:
    """Return all the areas of a range, though xlwings reports only the first."""
    text = cells.address.replace(";", ",")
    if "," not in text:
        rows, cols = cells.shape
        area = Area(cells.row, cells.column, cells.row + rows - 1, cells.column + cols - 1)
        return SheetRegion(cells.sheet, [area])
    if len(text) <= _MAX_SAFE_ADDRESS_LENGTH:
        if reference := parse_reference(text):
            return SheetRegion(cells.sheet, reference[1])
    elif reference := parse_reference(text.rpartition(",")[0]):
        # The name that the range came from has the rest of the address.
        known = reference[1]
        for name in cells.sheet.book.names:
            sheet, areas = parse_reference(str(name.refers_to)) or (None, [])
            if sheet == cells.sheet.name and areas[: len(known)] == known:
                return SheetRegion(cells.sheet, areas)
    raise InputError(f"The areas of this range cannot all be read. {HOW_TO_NAME_A_BOARD}")


def as_raw(value: str | float) -> str | float:
    """Return what must be written for a cell to hold this value. Text must not become a number, a date or a formula."""
    if not isinstance(value, str):
        return float(value)
    is_one_safe_character = len(value) == 1 and (value.isalpha() or value == "#" or not value.isascii())
    return value if not value or is_one_safe_character else "'" + value

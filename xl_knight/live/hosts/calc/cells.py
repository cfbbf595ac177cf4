"""Ranges and fonts of the Calc engine.

They fail where Excel fails, though Calc would let it pass: on a protected sheet, with several areas, with long
addresses, and with text that Excel takes for a number or a formula.
"""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

from xlwings import XlwingsError, base_classes, utils

from xl_knight.addresses import Area, cell_at

_CONTENTS = 1 | 2 | 4 | 16  # numbers, dates, text and formulas
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_MAX_ADDRESS_LENGTH = 255
_NO_COLOUR = -1
_SLACK = 0.008  # Calc rounds its pixels per twip to three places, and a line could lose a pixel by that
_AVERAGE_LOSS = 0.016  # of the columns' widths, by rounding. Measured at 96 and 100 dpi
_UNITS_PER_METRE = 100_000
_UNITS_PER_PIXEL = 2540 / 96  # hundredths of a millimetre

Colour = tuple[int, int, int]


def _packed(colour: Colour | str | int) -> int:
    if isinstance(colour, tuple):
        return int.from_bytes(bytes(colour))
    return _packed(utils.hex_to_rgb(colour) if isinstance(colour, str) else utils.int_to_rgb(colour))


def _unpacked(colour: int) -> Colour:
    return colour >> 16 & 255, colour >> 8 & 255, colour & 255


def _as_typed(value: object) -> object:
    """Return the value as Excel would store it. Excel reads text that is written to a cell as if it were typed."""
    if isinstance(value, str):
        return value[1:] if value.startswith("'") else float(value) if _NUMBER.fullmatch(value) else value
    if value is not None and not isinstance(value, int | float):
        raise XlwingsError(f"The Calc engine writes numbers and text, not {type(value).__name__}.")
    return "" if value is None else float(value)


class Range(base_classes.Range):
    """A range of Calc's. As in Excel, one of several areas reports the place, shape and values of its first."""

    sheet: Any = None
    row: Any = None
    column: Any = None
    shape: Any = None

    def __init__(self, sheet: base_classes.Sheet, area: Area, *more: Area) -> None:
        self.sheet = sheet
        self.area = area
        self.areas = [area, *more]
        self.row = area.top
        self.column = area.left
        self.shape = (area.rows, area.cols)

    @property
    def address(self) -> str:
        whole = ",".join(area.absolute() for area in self.areas)
        return whole if len(whole) <= _MAX_ADDRESS_LENGTH else whole[: whole.rindex(",", 0, _MAX_ADDRESS_LENGTH + 1)]

    @cached_property
    def api(self) -> Any:
        top, left, bottom, right = self.area
        return self.sheet.api.getCellRangeByPosition(left - 1, top - 1, right - 1, bottom - 1)

    def __len__(self) -> int:
        return self.area.rows * self.area.cols

    def __call__(self, index: int, col: int | None = None) -> "Range":
        down, right = divmod(index - 1, self.area.cols) if col is None else (index - 1, col - 1)
        return type(self)(self.sheet, cell_at(self.row + down, self.column + right))

    @property
    def raw_value(self) -> Any:
        rows = self.api.getDataArray()
        return rows[0][0] if len(self) == 1 else rows

    @raw_value.setter
    def raw_value(self, value: Any) -> None:
        given = value if isinstance(value, list | tuple) else [[value] * self.area.cols] * self.area.rows
        with self._editing():
            self.api.setDataArray(tuple(tuple(map(_as_typed, row)) for row in given))
            for down, row in enumerate(given):
                for right, entry in enumerate(row):
                    if isinstance(entry, str) and entry.startswith("="):
                        self.api.getCellByPosition(right, down).setFormula(entry)

    @property
    def formula(self) -> Any:
        rows = self.api.getFormulaArray()
        return rows[0][0] if len(self) == 1 else rows

    @formula.setter
    def formula(self, value: Any) -> None:
        self.raw_value = value

    def clear_contents(self) -> None:
        with self._editing():
            self.api.clearContents(_CONTENTS)

    def copy(self, destination: Any) -> None:
        with destination.impl._editing():
            self.sheet.api.copyRange(destination.api.getCellByPosition(0, 0).CellAddress, self.api.RangeAddress)

    @property
    def number_format(self) -> str | None:
        """Return the format, or None when the cells differ."""
        keys = {part.NumberFormat for part in self.api.getUniqueCellFormatRanges()}
        return None if len(keys) > 1 else str(self.sheet.book.api.NumberFormats.getByKey(*keys).FormatString)

    @property
    def merge_cells(self) -> bool | None:
        """Return whether the cells are merged, or None when only some are."""
        cursor = self.sheet.api.createCursorByRange(self.api)
        cursor.collapseToMergedArea()
        if not self.api.getIsMerged() and cursor.AbsoluteName == self.api.AbsoluteName:
            return False
        return True if len(self) == 1 else None

    @property
    def color(self) -> Colour | None:
        colour = self.api.CellBackColor
        return None if colour == _NO_COLOUR else _unpacked(colour)

    @color.setter
    def color(self, colour: Colour | str | int | None) -> None:
        self.format("CellBackColor", _NO_COLOUR if colour is None else _packed(colour))

    @property
    def font(self) -> "Font":
        return Font(self)

    def _set_column_width(self, digits: float) -> None:
        self._resize(self.api.Columns, "Width", 7 * digits + 5 if digits >= 1 else 12 * digits)

    def _set_row_height(self, points: float) -> None:
        self._resize(self.api.Rows, "Height", points / 0.75)

    column_width = property(fset=_set_column_width)
    row_height = property(fset=_set_row_height)

    def _resize(self, lines: Any, name: str, pixels: float) -> None:
        """Set the size of rows or columns. As in Excel, 0 hides them.

        Calc cuts each line down to whole pixels of the screen, but not a chart, which would then miss its squares.
        """
        is_a_width = name == "Width"
        screen_pixel = self._pixel_across() if is_a_width else self._screen_pixel()
        whole_pixels = max(1, int(pixels * _UNITS_PER_PIXEL / screen_pixel + 0.01))
        slack = 0.5 if is_a_width else min(0.9, _SLACK * whole_pixels)
        with self._editing(is_a_format=True):
            lines.IsVisible = pixels > 0
            if pixels:
                lines.setPropertyValue(name, round((whole_pixels + slack) * screen_pixel) + 1)

    def size_on_screen(self) -> Any:
        """Return the size that a chart must have to cover these cells. Calc scales it by the sheet's average."""
        size = self.api.Size
        down = self._pixels_per_unit("Height")
        size.Width = round(self._pixels_across() / self._pixels_per_unit("Width"))
        size.Height = round(sum(round(row.Height * down) for row in self.api.Rows) / down)
        return size

    def width_on_screen(self) -> float:
        return self._pixels_across() * self._pixel_across() / _UNITS_PER_PIXEL

    def _pixels_across(self) -> int:
        pixel = self._pixel_across()
        return sum(int(column.Width / pixel) for column in self.api.Columns if column.IsVisible)

    def _pixel_across(self) -> float:
        """Return a pixel's width. Calc scales widths by the printer's text, which only the average shows."""
        return 1 / self._pixels_per_unit("Width") / (1 + _AVERAGE_LOSS)

    def _pixels_per_unit(self, side: str) -> float:
        controller = self.sheet.book.api.CurrentController
        pixels = getattr(controller.VisibleAreaOnScreen, side)
        units = getattr(controller.VisibleArea, side)
        return float(pixels / units) if min(pixels, units) > 0 else 1 / self._screen_pixel()

    def _screen_pixel(self) -> float:
        """Return its length on the sheet, at the present zoom."""
        controller = self.sheet.book.api.CurrentController
        return float(
            _UNITS_PER_METRE / controller.Frame.ContainerWindow.Info.PixelPerMeterX * 100 / controller.ZoomValue
        )

    def select(self) -> None:
        self.sheet.book.api.CurrentController.select(self.api)

    def format(self, name: str, value: object) -> None:
        with self._editing(is_a_format=True):
            self.api.setPropertyValue(name, value)
        # While a formula runs a macro, Calc drops a change of format without a word.
        if self.api.getPropertyValue(name) != value:
            raise XlwingsError("Calc is working out a formula, and took no change.")

    def _editing(self, is_a_format: bool = False) -> AbstractContextManager[None]:
        """Refuse what the sheet's protection forbids, and keep any other change off the Undo list."""
        if self.sheet.api.isProtected() and (is_a_format or self.api.CellProtection.IsLocked):
            raise XlwingsError("The cell is on a protected sheet.")
        return self.sheet.book.without_undo()  # type: ignore[no-any-return]


def _font_property(name: str, read: Callable[[Any], object], write: Callable[[Any], object]) -> property:
    def get(font: "Font") -> object:
        """Return the property, or as in Excel None when the cells differ."""
        cells = font.cells.api
        is_mixed = len(font.cells) > 1 and cells.getPropertyState(name).value == "AMBIGUOUS_VALUE"
        return None if is_mixed else read(cells.getPropertyValue(name))

    return property(get, lambda font, value: font.cells.format(name, write(value)))


class Font(base_classes.Font):
    name = _font_property("CharFontName", str, str)
    size = _font_property("CharHeight", float, float)
    bold = _font_property("CharWeight", lambda weight: weight > 100, lambda is_bold: 150.0 if is_bold else 100.0)
    color = _font_property("CharColor", lambda colour: _unpacked(max(0, colour)), _packed)

    def __init__(self, cells: Range) -> None:
        self.cells = cells

"""The labels of a Board on a sheet that we built, and the hidden note in the corner where they meet.

That sheet draws its squares by conditional formats, wherever a cell has both a file and a rank. So to write the labels
is to redraw the board.
"""

import re
from collections.abc import Iterator

import xlwings as xw

from xl_knight.addresses import Area, cell_at
from xl_knight.live.sheet.regions import SheetRegion, as_raw, text_of
from xl_knight.tours.board import column_name
from xl_knight.workbook_format import HOLE_MARK, SQUARE_FORMAT, FrameNote

_MAX_CORNER_DISTANCE = 6  # the user may have inserted rows or columns between the labels and the Board


class Frame:
    """It is found afresh for each use, since the cells may have moved."""

    def __init__(self, region: SheetRegion, corner: Area, note: FrameNote) -> None:
        self._region, self._corner, self.note = region, corner, note

    @classmethod
    def around(cls, region: SheetRegion) -> "Frame | None":
        top, left, _, _ = region.refreshed().box
        if top == 1 or left == 1:
            return None
        nearby = Area(max(1, top - _MAX_CORNER_DISTANCE), max(1, left - _MAX_CORNER_DISTANCE), top - 1, left - 1)
        for cell, text in entries_in(region, nearby).items():
            if note := FrameNote.parse(text):
                return cls(region, cell, note)
        return None

    def write_note(self, note: FrameNote) -> None:
        if note != self.note:
            self._region.sheet.range(str(self._corner)).raw_value = str(note)
            self.note = note

    def label_areas(self, rows: int, cols: int) -> tuple[Area, Area]:
        """Return the cells of the files and of the ranks, for a board of this size."""
        top, left, _, _ = self._region.box
        corner = self._corner
        return Area(corner.top, left, corner.top, left + cols - 1), Area(top, corner.left, top + rows - 1, corner.left)

    def relabel(self) -> None:
        """Make the labels fit the Board. A cell that holds anything but a label is the user's, and is left."""
        box = self._region.box
        files, ranks = self.label_areas(*map(max, (box.rows, box.cols), self.note.size))
        names = {cell_at(files.top, box.left + col): column_name(col) for col in range(box.cols)}
        numbers = {cell_at(box.top + row, ranks.left): str(box.rows - row) for row in range(box.rows)}
        for area, wanted, pattern in ((files, names, "[a-z]{0,2}"), (ranks, numbers, r"\d{0,3}")):
            present = entries_in(self._region, area)
            for cell in {**present, **wanted}:
                old, new = present.get(cell, ""), wanted.get(cell, "")
                if old != new and re.fullmatch(pattern, old):
                    self._region.sheet.range(str(cell)).raw_value = float(new) if new.isdigit() else new

    def mark_the_gaps(self) -> None:
        """Type a hole in each empty cell between the Board's areas, so that it looks like any other hole."""
        region = self._region
        if len(region.areas) > 1:
            present = entries_in(region, region.box)
            for row, col in sorted(region.board.without):
                if (cell := cell_at(region.box.top + row, region.box.left + col)) not in present:
                    region.sheet.range(str(cell)).raw_value = HOLE_MARK

    def restore_shading(self) -> None:
        """A cell that is cut or dragged takes its conditional formats along. An empty spare square has them to copy."""
        sheet, box = self._region.sheet, self._region.box
        spare = sheet.range(str(cell_at(box.bottom + 2, box.right + 2)))
        if spare.number_format != SQUARE_FORMAT or spare.formula:
            return
        for cell in self._cells_without_format(box):
            entry = cell.formula
            if not str(entry).startswith("="):  # a formula is the user's, and will be refused
                value = cell.raw_value
                spare.copy(cell)
                cell.raw_value = as_raw("" if value is None else value)

    def _cells_without_format(self, area: Area) -> Iterator[xw.Range]:
        """Bisect, since a range of mixed formats reports None."""
        cells = self._region.sheet.range(str(area))
        if cells.number_format == SQUARE_FORMAT:
            return
        if area.rows == area.cols == 1:
            yield cells
        else:
            for half in area.halves():
                yield from self._cells_without_format(half)


def entries_in(region: SheetRegion, area: Area) -> dict[Area, str]:
    """Return the text or formula of each cell that is not empty, in an area of the region's sheet."""
    top, left, _, _ = region.box
    filled = region.filled(area, region.sheet.range(str(area)).formula)
    return {cell_at(top + row, left + col): text_of(entry) for (row, col), entry in filled}

"""Adds late answers to a mark book that the teacher has worked on.

The teacher's own file is changed, so that comments, colours and other sheets stay. A mark follows a new answer only if
it is still the one on record. A file with anything that would be lost on the way is not written.
"""

import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from openpyxl import Workbook, load_workbook
from openpyxl.cell import Cell
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight.addresses import Area, cell_at
from xl_knight.classroom import mark_book
from xl_knight.classroom.mark_book import COLUMNS, FAULT_COLUMNS, FAULTS, LEFT, MARKS, RECORD, ROW_PIXELS, TOP, TOTALS
from xl_knight.classroom.register import Pupil, Register, name_order, namesakes
from xl_knight.tours.board import counted
from xl_knight.writing.saving import Target
from xl_knight.writing.xlsx.draft import Draft, printable, set_heights
from xl_knight.writing.xlsx.package import write_package

# What openpyxl writes back, and what a spreadsheet program makes again by itself.
_KEPT_PART = re.compile(
    r".*\.rels|.*/|\[Content_Types\]\.xml|docProps/.*|xl/(?:workbook|styles|sharedStrings|calcChain)\.xml"
    r"|xl/(?:worksheets|theme|tables|printerSettings|comments|persons)/[^/]*|xl/comments\d*\.xml|xl/drawings/\w*\.vml"
)
_WHAT_A_PART_IS = {"threadedComments": "threaded comments", "charts": "a chart", "media": "a picture"}
_FILE_COLUMN = 2


class CannotKeepError(Exception):
    """Its text follows the word "since"."""


def join_mark_book(path: Path, register: Register) -> list[str]:
    """Return what to tell the teacher."""
    version = path.read_bytes()
    joiner = _Joiner(_whole_book(path), register)
    notes = joiner.join()
    if joiner.has_changed:
        with Target(path, lambda path: path.read_bytes() == version, force=None).open() as stream:
            write_package(joiner.draft, stream)
    return [*notes, f"{path} keeps your changes, and has {counted(joiner.added, 'new pupil')}."]


def _whole_book(path: Path) -> Workbook:
    with zipfile.ZipFile(path) as archive:
        if others := [name for name in archive.namelist() if not _KEPT_PART.fullmatch(name)]:
            kinds = (what for folder, what in _WHAT_A_PART_IS.items() if any(f"/{folder}/" in name for name in others))
            raise CannotKeepError(f"it holds {next(kinds, 'a drawing or other content')}, which would be lost")
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # openpyxl warns of what it drops
        try:
            return load_workbook(path, rich_text=True)
        except (UserWarning, LookupError, ValueError, TypeError, SyntaxError):
            raise CannotKeepError("it holds rules or formats that would be lost") from None


def _rows_by_file(sheet: Worksheet, first: int) -> dict[object, int]:
    cells = (sheet.cell(row, _FILE_COLUMN) for row in range(first, sheet.max_row + 1))
    return {cell.value: cell.row for cell in cells if isinstance(cell, Cell) and cell.value is not None}


class _Joiner:
    def __init__(self, book: Workbook, register: Register) -> None:
        if not {MARKS, FAULTS, RECORD} <= set(book.sheetnames):
            raise CannotKeepError("it is from an earlier version, or a sheet of it has been renamed or deleted")
        self.draft = Draft("marks", book)
        self.added = 0
        self.has_changed = False
        self._register = register
        self._boards = max(1, len(register.tasks))
        self._marks = book[MARKS]
        self._faults = book[FAULTS]
        self._record = book[RECORD]
        if self._record["A1"].value != mark_book.digest_of(register.tasks):
            raise CannotKeepError("it is the mark book of another task")
        self._require_its_columns()

    def join(self) -> list[str]:
        pupils = self._register.pupils()
        same_names = namesakes(pupils)
        notes: list[str] = []
        totals = self._take_out_our_totals()
        on_record = _rows_by_file(self._record, 2)
        for pupil in pupils:
            file = printable(pupil.file)
            if file not in on_record:
                totals = self._add(pupil, totals, pupil.file in same_names)
            elif self._differences(pupil, on_record[file]):
                notes += self._mark_again(pupil, on_record[file])
            else:
                continue
            mark_book.put_record(self.draft, self._record, on_record.get(file, self._record.max_row + 1), pupil)
            self._renew_faults(pupil, same_names.get(pupil.file))
            self.has_changed = True
        for row in totals:
            mark_book.put_totals(self.draft, self._marks, row, self._boards)
        return notes

    def _require_its_columns(self) -> None:
        expected = list(COLUMNS) * self._boards
        headings = [self._marks.cell(TOP - 1, col).value for col in range(LEFT, LEFT + len(expected))]
        fault_headings = [self._faults.cell(1, col).value for col in range(1, len(FAULT_COLUMNS) + 1)]
        if headings != expected or fault_headings != list(FAULT_COLUMNS):
            raise CannotKeepError("its rows or columns have been moved")

    def _take_out_our_totals(self) -> list[int]:
        """Return their rows. They are put back last, with their new results."""
        rows = []
        for row in _rows_by_file(self._marks, TOP).values():
            ours = [f"={total.text}" for total in mark_book.totals_of(self._marks, row, self._boards)]
            cells = [self._marks.cell(row, col) for col in range(3, LEFT)]
            if [cell.value for cell in cells] == ours:
                rows.append(row)
                for cell in cells:
                    cell.value = None
        return rows

    def _add(self, pupil: Pupil, totals: list[int], has_a_namesake: bool) -> list[int]:
        """Return the rows that have our totals now."""
        sheet = self._marks
        last = max(filter(self._is_a_pupils_row, range(TOP, sheet.max_row + 1)), default=TOP - 1)
        row = last + 1
        if self._rows_can_move():
            names = [name_order(str(sheet.cell(at, 1).value or "")) for at in range(TOP, row)]
            if names == sorted(names):
                row = TOP + sum(name <= name_order(pupil.name) for name in names)
            self._make_room(row)
            totals = [at + 1 if at >= row else at for at in totals]
        elif any(cell.value is not None or cell.comment for cell in sheet[row]):
            raise CannotKeepError("the row under its last pupil is in use, and moving that would spoil a formula")
        mark_book.put_pupil(self.draft, sheet, row, pupil, has_a_namesake)
        self.added += 1
        return [*totals, row]

    def _is_a_pupils_row(self, row: int) -> bool:
        return self._marks.cell(row, _FILE_COLUMN).value is not None

    def _rows_can_move(self) -> bool:
        """openpyxl moves cells, but not their rows' heights, and nothing that refers to them."""
        sheet = self._marks
        cells = chain.from_iterable(chain(*other.iter_rows()) for other in self.draft.book.worksheets)
        has_formulas = any(cell.data_type == "f" or cell.hyperlink for cell in cells)
        rows = (look for at, look in sheet.row_dimensions.items() if at >= TOP)
        has_odd_rows = any(look.hidden or (look.height or 0) > ROW_PIXELS for look in rows)
        return not (has_formulas or has_odd_rows or self._has_ranges_of_the_teachers())

    def _has_ranges_of_the_teachers(self) -> bool:
        sheet = self._marks
        validated = (cells for rule in sheet.data_validations.dataValidation for cells in rule.sqref.ranges)
        has_validations = any((cells.min_col, cells.max_col) != (TOTALS.left, TOTALS.right) for cells in validated)
        has_merged_cells = any(cells.max_row >= TOP for cells in sheet.merged_cells.ranges)
        names = (self.draft.book.defined_names, sheet.defined_names, sheet.tables, sheet.print_area)
        return any((has_validations, has_merged_cells, sheet.conditional_formatting, sheet.auto_filter.ref, *names))

    def _make_room(self, row: int) -> None:
        sheet = self._marks
        if row <= sheet.max_row:
            sheet.move_range(str(Area(row, 1, sheet.max_row, sheet.max_column)), rows=1)
            set_heights(sheet, sheet.max_row, ROW_PIXELS)

    def _differences(self, pupil: Pupil, recorded: int) -> dict[int, object]:
        """Return what was on record, for each column where the answer now gives something else."""
        entries = mark_book.entries_of(pupil).items()
        now = {col: printable(value) if isinstance(value, str) else value for col, value in entries}
        return {col: old for col, value in now.items() if (old := self._record.cell(recorded, col).value) != value}

    def _mark_again(self, pupil: Pupil, recorded: int) -> Iterator[str]:
        row = _rows_by_file(self._marks, TOP).get(printable(pupil.file))
        if row is None:
            yield f"{pupil.file} has changed, but you have taken its row out."
            return
        entries = mark_book.entries_of(pupil)
        kept = []
        for col, old in self._differences(pupil, recorded).items():
            if self._marks.cell(row, col).value == old:
                mark_book.put_entry(self.draft, self._marks, cell_at(row, col), entries[col])
            else:
                kept.append(str(cell_at(row, col)))
        yours = f" Your own entry stays in {', '.join(kept)}." if kept else ""
        yield f"{pupil.file} has changed, and is marked again.{yours}"

    def _renew_faults(self, pupil: Pupil, warning: str | None) -> None:
        """An old row stays, since it may have a comment, but it no longer counts."""
        sheet = self._faults
        rows = [row for row in range(2, sheet.max_row + 1) if any(cell.value is not None for cell in sheet[row])]
        for row in rows:
            if sheet.cell(row, _FILE_COLUMN).value == printable(pupil.file):
                sheet.cell(row, list(FAULT_COLUMNS).index("Result") + 1, "Earlier answer")
        new = mark_book.faults_of(pupil, self._register.tasks, warning)
        for row, texts in enumerate(new, max(rows, default=1) + 1):
            mark_book.put_fault(self.draft, sheet, row, texts)

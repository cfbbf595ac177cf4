"""A workbook being built, its sheets, and the looks of their cells."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.drawing.image import Image
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, OneCellAnchor, TwoCellAnchor
from openpyxl.drawing.xdr import XDRPositiveSize2D
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils.indexed_list import IndexedList
from openpyxl.utils.units import pixels_to_EMU
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table, TableStyleInfo
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import MAX_COLS, Area, cell_at, column_letters
from xl_knight.errors import listed
from xl_knight.writing.xlsx.controls import Control

POINTS_PER_PIXEL = 0.75
_PIXELS_PER_DIGIT = 7  # of Arial 10, the unit of a column's width
_USUAL_WIDTH = 64  # pixels
_PAPER_MARGIN = 100  # columns, which fill a window at the smallest zoom

UNLOCKED = Protection(locked=False)

Result = str | float | bool
Value = Result | None
# A formula, or the operator and the values to compare a cell with, which Calc paints far more quickly.
Condition = str | tuple[str, ...]


class Formula(NamedTuple):
    """A formula with its result, which previews, Protected View and pandas show without calculating."""

    text: str
    result: Result


class Block(NamedTuple):
    """Rows of cells as ready XML, for what openpyxl would take too long to write. Heights are in pixels."""

    area: Area
    rows: Iterable[tuple[int | None, bytes]]


def font(size: float = 10, colour: str = style.INK, bold: bool = False) -> Font:
    return Font(name=style.TEXT_FONT, size=round(size, 1), bold=bold, color="FF" + colour)


def fill(colour: str) -> PatternFill:
    return PatternFill("solid", fgColor="FF" + colour, bgColor="FF" + colour)


def highlight(colour: str, ink: str | None = None) -> DifferentialStyle:
    """Return the look of a conditional format."""
    return DifferentialStyle(fill=fill(colour), font=Font(color="FF" + ink) if ink else None)


def box(colour: str, line: Any = "thin") -> Border:
    side = Side(line, "FF" + colour)
    return Border(side, side, side, side)


def aligned(horizontal: str = "center", vertical: str = "center", wrap: bool = False, indent: int = 0) -> Alignment:
    return Alignment(horizontal=horizontal, vertical=vertical, wrap_text=wrap, indent=indent)


HEADING_LOOK = {"font": font(10, style.LIGHT, True), "fill": fill(style.FRAME), "alignment": aligned()}


def anchor(area: Area) -> Any:
    """Tie a drawing to these cells, so that it follows them at any zoom and column width."""
    return TwoCellAnchor(
        "twoCell", AnchorMarker(area.left - 1, 0, area.top - 1), AnchorMarker(area.right, 0, area.bottom)
    )


def fixed_anchor(corner: Area, size: tuple[float, float], offset: tuple[float, float] = (0, 0)) -> Any:
    """Tie a drawing to one cell, with its size and offset in pixels. It keeps those when rows or columns change."""
    right, down = map(pixels_to_EMU, offset)
    marker = AnchorMarker(corner.left - 1, right, corner.top - 1, down)
    return OneCellAnchor(marker, XDRPositiveSize2D(*map(pixels_to_EMU, size)))


def printable(text: str) -> str:
    """Return the text with ? for each control character, which a cell cannot hold."""
    return "".join(mark if mark.isprintable() or mark == "\n" else "?" for mark in text)


def stored(result: Result) -> tuple[str, str]:
    """Return the type and the text under which a sheet stores a formula's result."""
    if isinstance(result, bool):
        return "b", str(int(result))
    return "str" if isinstance(result, str) else "n", str(result)


def cell_xml(cell: str, value: Value | Formula, look: str = "") -> str:
    """Return one cell. `look` is empty or an `s` attribute. Text is stored as text, whatever it begins with."""
    if value is None:
        return ""
    if isinstance(value, Formula):
        kind, text = stored(value.result)
        return f'<c r="{cell}"{look} t="{kind}"><f>{escape(value.text, False)}</f><v>{escape(text)}</v></c>'
    if isinstance(value, str):
        return f'<c r="{cell}"{look} t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    if isinstance(value, bool):
        return f'<c r="{cell}"{look} t="b"><v>{value:d}</v></c>'
    return f'<c r="{cell}"{look}><v>{value}</v></c>'


def _empty_book() -> Workbook:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "xl-knight"
    # openpyxl has no public way to set the default font, and column widths are measured in it.
    internals: Any = book
    internals._fonts = IndexedList([Font(style.TEXT_FONT, 10)])
    # In a saved .ods, a conditional format takes whatever this style sets, and puts it over the cell's own look.
    # So it sets no colour, and centres text as the boards do.
    normal = internals._named_styles["Normal"]
    normal.font = internals._fonts[0]
    normal.alignment = Alignment(vertical="center")
    return book


class Sheet:
    """An openpyxl worksheet, `api`, with what must be added after openpyxl has saved it. Sizes are in pixels."""

    def __init__(self, api: Worksheet) -> None:
        self.api = api
        self.title = api.title
        self.block: Block | None = None
        self.results: dict[str, Result] = {}
        self.digits_as_text: list[Area] = []  # Excel would mark them with a green triangle
        self.controls: list[Control] = []
        self.text_boxes: list[str] = []  # as XML
        self.chart_texts: list[str] = []  # these two are alt texts
        self.picture_texts: list[str] = []
        self._columns: dict[int, dict[str, Any]] = {}

    def put(self, area: Area, value: Value | Formula, **looks: object) -> None:
        """Write one value over `area`, merging it if it is more than a cell."""
        cell: Any = self.api.cell(area.top, area.left)
        self.results.pop(cell.coordinate, None)
        if isinstance(value, Formula):
            cell.value = "=" + value.text
            self.results[cell.coordinate] = value.result
        elif isinstance(value, str):
            cell.value = printable(value)
            cell.data_type = "s"
        else:
            cell.value = value
        for name, look in looks.items():
            setattr(cell, name, look)
        if looks.get("number_format") == "@":
            self.digits_as_text.append(cell_at(area.top, area.left))
        if area.rows * area.cols > 1:
            self.api.merge_cells(str(area))

    def stream(self, area: Area, rows: Iterable[Sequence[Value | Formula]], is_centred: bool = False) -> None:
        look = f' s="{self.styled_cell(alignment=aligned()).style_id}"' if is_centred else ""
        letters = [column_letters(col) for col in range(area.left, area.right + 1)]

        def xml(row: int, values: Sequence[Value | Formula]) -> bytes:
            cells = zip(letters, values, strict=False)
            return "".join([cell_xml(f"{letter}{row}", value, look) for letter, value in cells]).encode()

        self.add_block(Block(area, ((None, xml(*row)) for row in enumerate(rows, area.top))))

    def put_title(self, col: int, title: str, *notes: str, scale: float = 1) -> None:
        """Write a title in the first row, and a note in each row under it."""
        self.set_heights(1, 34 * scale)
        self.put(cell_at(1, col), title, font=font(18 * scale, bold=True), alignment=aligned("left"))
        for row, note in enumerate(notes, 2):
            self.put(cell_at(row, col), note, font=font(10 * scale, style.MUTED), alignment=aligned("left"))

    def put_headings(self, row: int, headings: Iterable[Value | Formula]) -> None:
        """Write a row of headings that stays in view, and is printed on every page."""
        for col, heading in enumerate(headings, 1):
            self.put(cell_at(row, col), heading, **HEADING_LOOK)
        self.api.freeze_panes = f"A{row + 1}"
        self.api.print_title_rows = f"{row}:{row}"

    def define_name(self, name: str, area: Area, is_local: bool = False) -> None:
        scope: Any = self.api if is_local else self.api.parent
        scope.defined_names[name] = DefinedName(name, attr_text=area.absolute(self.title))

    def add_block(self, block: Block) -> None:
        if self.block:
            raise ValueError(f"the sheet {self.title} has streamed cells already, and has room for no more")
        self.block = block

    def add_chart(self, chart: Any, area: Area, alt_text: str) -> None:
        self.api.add_chart(chart, anchor(area))
        self.chart_texts.append(alt_text)

    def add_picture(self, picture: Image, place: Any, alt_text: str) -> None:
        self.api.add_image(picture, place)
        self.picture_texts.append(alt_text)

    def hide_column(self, col: int) -> None:
        self.set_widths(col, _USUAL_WIDTH, hidden=True)

    def corner_of(self, col: int, row: int) -> tuple[float, float]:
        """Return how many pixels lie to the left of so many columns, and above so many rows."""
        columns = (column for number, column in self._columns.items() if number <= col and not column.get("hidden"))
        across = sum(column["width"] * _PIXELS_PER_DIGIT for column in columns)
        lines = (line for number, line in self.api.row_dimensions.items() if number <= row and not line.hidden)
        return across, sum(line.height or 0 for line in lines) / POINTS_PER_PIXEL

    def add_conditional_formats(self, cells: Area | str, looks: Mapping[Any, DifferentialStyle]) -> None:
        """Add conditional formats, each by its `Condition` for the first of the cells. The first that holds is used."""
        for condition, look in looks.items():
            operator, *formulas = (None, condition) if isinstance(condition, str) else condition
            rule = Rule("cellIs" if operator else "expression", operator=operator, formula=formulas, dxf=look)
            rule.stopIfTrue = True
            self.api.conditional_formatting.add(str(cells), rule)

    def styled_cell(self, **looks: object) -> Cell:
        """Return a cell that is on no sheet, as a model for others."""
        cell = Cell(self.api, row=1, column=1)
        for name, value in looks.items():
            setattr(cell, name, value)
        return cell

    def set_widths(self, first: int, pixels: float, count: int = 1, **looks: object) -> None:
        """Set the widths of `count` columns. `looks` are for their empty cells."""
        self._columns |= {col: {"width": pixels / _PIXELS_PER_DIGIT, **looks} for col in range(first, first + count)}

    def set_heights(self, first: int, *pixels: float) -> None:
        for row, height in enumerate(pixels, first):
            self.api.row_dimensions[row].height = height * POINTS_PER_PIXEL

    def fit_to_page(self, is_wide: bool = True, is_one_page: bool = True, area: Area | None = None) -> None:
        """Print the sheet, or only this `area` of it, one page wide."""
        self.api.print_area = str(area or "")
        assert self.api.sheet_properties.pageSetUpPr is not None
        self.api.sheet_properties.pageSetUpPr.fitToPage = True
        self.api.page_setup.orientation = "landscape" if is_wide else "portrait"
        self.api.page_setup.fitToHeight = int(is_one_page)
        margins = self.api.page_margins
        margins.left = margins.right = margins.top = margins.bottom = 0.4

    def select(self, cell: Area) -> None:
        selection = self.api.sheet_view.selection[0]
        selection.activeCell = selection.sqref = str(cell)

    def protect(self) -> None:
        """Lock its cells, with no password. They can still be copied and formatted."""
        rules = self.api.protection
        rules.sheet = True
        rules.formatCells = rules.formatColumns = rules.formatRows = False  # these say what is forbidden

    def refuse_typing(self, area: Area, advice: str) -> None:
        """Guard formulas on a sheet that cannot be protected, because it is to be sorted or painted."""
        message = f"This cell is a formula. {advice}"
        self.api.add_data_validation(
            DataValidation("custom", "FALSE", showErrorMessage=True, error=message, sqref=str(area))
        )

    def add_drop_down(self, area: Area, choices: Sequence[str]) -> None:
        """Offer a list of choices. Anything else may be typed too, after an alert."""
        rule = DataValidation("list", f'"{",".join(choices)}"', sqref=str(area), allowBlank=True)
        rule.showErrorMessage = True  # with no alert, LibreOffice 25.2 drops the typed text in silence
        rule.errorStyle = "information"
        rule.errorTitle = "Knight's tour"
        rule.error = f"The list has {listed(choices)}. OK keeps what you typed."
        self.api.add_data_validation(rule)

    def lay_paper(self) -> None:
        """Fill the background with white, or dark mode would make it as dark as the text.

        A sheet that shows its grid gets that only under text whose colour is set.
        """
        model: Any = self.styled_cell(fill=fill(style.PAPER))
        is_plain = self.api.sheet_view.showGridLines
        cell: Any
        for cell in self.api._cells.values():
            if not is_plain or (cell.has_style and cell.font.color):
                cell._style = cell._style or copy(model._style)
                cell._style.fillId = cell._style.fillId or model._style.fillId  # the public way is ten times as slow

    def store_columns(self) -> None:
        """Give openpyxl the columns, with equal neighbours as one span. Call this last."""
        usual: dict[str, Any] = {"width": _USUAL_WIDTH / _PIXELS_PER_DIGIT}
        if not self.api.sheet_view.showGridLines:
            usual["fill"] = fill(style.PAPER)
        last = min(MAX_COLS, max([self.api.max_column, *self._columns]) + _PAPER_MARGIN)
        for looks, run in groupby(range(1, last + 1), lambda col: self._columns.get(col, {})):
            cols = list(run)
            span = self.api.column_dimensions[column_letters(cols[0])]
            for name, value in {**usual, **looks, "min": cols[0], "max": cols[-1]}.items():
                setattr(span, name, value)


class Draft:
    """A workbook to write. `book` is one that the user has saved, which is to be changed."""

    def __init__(self, kind: str, book: Workbook | None = None) -> None:
        self.kind = kind
        self.is_new = book is None
        self.book = book or _empty_book()
        self.sheets = {sheet.title: Sheet(sheet) for sheet in self.book.worksheets}
        self.vba_project: bytes | None = None
        self.ribbon: bytes | None = None

    def add_sheet(self, title: str, is_plain: bool = False, is_hidden: bool = False) -> Sheet:
        """Add a sheet. One that is not plain hides the grid."""
        self.sheets[title] = sheet = Sheet(self.book.create_sheet(title))
        sheet.api.sheet_view.showGridLines = is_plain
        sheet.api.sheet_state = "hidden" if is_hidden else "visible"
        return sheet

    def add_table(self, title: str, headings: Sequence[str], count: int, rows: Iterable[Sequence[Value]]) -> Sheet:
        """Add a sheet that is one table, named like the sheet."""
        sheet = self.add_sheet(title, is_plain=True)
        table = Area(1, 1, count + 1, len(headings))
        sheet.put_headings(1, headings)
        sheet.set_widths(1, 104, len(headings))
        sheet.set_heights(1, 24)
        sheet.stream(table._replace(top=2), rows, is_centred=True)
        stripes = TableStyleInfo("TableStyleLight1", showRowStripes=True)
        sheet.api.add_table(Table(displayName=title, ref=str(table), tableStyleInfo=stripes))
        sheet.fit_to_page(is_wide=False, is_one_page=False)
        return sheet

"""Collects the cells and the names of an .ods workbook, which keeps all its sheets in one part."""

import zipfile
from xml.parsers import expat

from xl_knight.addresses import MAX_COLS, MAX_ROWS, in_excel_notation
from xl_knight.files.reading.cells import Cells, DefinedName, stream_part

_CELL_TAGS = ("table:table-cell", "table:covered-table-cell")
_NUMBER_TYPES = ("float", "percentage", "currency")


class OdsWorkbook:
    """Takes expat's events. Equal cells and equal rows that follow each other are stored once, with a count."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.names: list[DefinedName] = []
        self.showing: str | None = None
        self._sheets: dict[str, Cells] = {}
        self._title: str | None = None
        self._row = self._col = self._row_repeats = self._comments_open = 0
        self._cell: dict[str, str] | None = None
        self._text: list[str] = []
        self._cells_of_row: list[tuple[int, str, bool]] = []  # column, text, and whether it is a number
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.CharacterDataHandler = self._read
        stream_part(archive, "content.xml", parser, lambda: None)
        self.titles = self.visible_titles = list(self._sheets)
        if not self.titles:
            raise ValueError("it has no sheet")

    def cells(self, title: str) -> Cells:
        return self._sheets[title]

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELL_TAGS:
            self._cell, self._text = attributes, []
        elif tag == "table:table-row":
            self._col, self._row_repeats = 0, int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            self._title, self._row = attributes["table:name"], 0
            self._sheets[self._title] = Cells()
        elif tag in ("office:annotation", "draw:frame"):
            self._comments_open += 1
        elif tag in ("table:named-range", "table:named-expression"):
            formula = attributes.get("table:cell-range-address") or attributes["table:expression"].removeprefix("of:=")
            formula = in_excel_notation(formula.replace("[", "").replace("]", "").replace(":.", ":"))
            self.names.append(DefinedName(attributes["table:name"], self._title, formula))

    def _read(self, text: str) -> None:
        if self._cell is not None and not self._comments_open:
            self._text.append(text)

    def _close(self, tag: str) -> None:
        if tag in _CELL_TAGS and self._cell is not None:
            self._close_cell(self._cell)
        elif tag == "table:table-row" and self._title is not None:
            self._close_row(self._sheets[self._title])
        elif tag == "table:table":
            self._title = None
        elif tag in ("office:annotation", "draw:frame"):
            self._comments_open -= 1

    def _close_cell(self, cell: dict[str, str]) -> None:
        repeats = int(cell.get("table:number-columns-repeated", 1))
        is_number = cell.get("office:value-type") in _NUMBER_TYPES
        # A cell whose format hides its text has it only in an attribute.
        text = cell["office:value"] if is_number else cell.get("office:string-value") or "".join(self._text)
        if text.strip():
            if self._col + repeats > MAX_COLS:
                raise ValueError("column outside the sheet")
            self._cells_of_row += [(col, text, is_number) for col in range(self._col, self._col + repeats)]
        self._col += repeats
        self._cell = None

    def _close_row(self, cells: Cells) -> None:
        if self._cells_of_row and self._row + self._row_repeats > MAX_ROWS:
            raise ValueError("row outside the sheet")
        for row in range(self._row, self._row + self._row_repeats) if self._cells_of_row else ():
            for col, text, is_number in self._cells_of_row:
                (cells.add_stored_number if is_number else cells.add)(row, col, text)
            cells.keep_to_limits()
        self._row += self._row_repeats
        self._cells_of_row = []

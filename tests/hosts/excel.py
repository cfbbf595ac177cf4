"""Drives a workbook in Excel, or in the stand-in that takes its place under Wine. It uses plain xlwings.

xlwings names some arguments, which the stand-in cannot take, so those calls go to Windows' own API.
The lines for a Mac follow Excel's AppleScript dictionary, and have never run.
"""

import json
import sys
import zipfile
from xml.etree import ElementTree

from tests.hosts.driver import Driver

IS_MAC = sys.platform == "darwin"


def macros_of_buttons(path):
    """Return which macro each label runs, as the workbook's file says."""
    with zipfile.ZipFile(path) as archive:
        drawings = [ElementTree.fromstring(archive.read(name)) for name in archive.namelist() if name.endswith(".vml")]
    shapes = [shape for drawing in drawings for shape in drawing.findall("{*}shape")]
    return {
        shape.findtext(".//font"): macro.removeprefix("[0]!")
        for shape in shapes
        if (macro := shape.findtext(".//{*}FmlaMacro"))
    }


def ask(app, command, *arguments):
    """Call a method of the stand-in's `Controls`."""
    return json.loads(app.api.StandIn(json.dumps([command, arguments])))


def as_rows(entries):
    rows = entries if isinstance(entries, list | tuple) else [entries]
    rows = rows if isinstance(rows[0], list | tuple) else [rows]
    return [["" if entry is None else entry for entry in row] for row in rows]


class ExcelDriver(Driver):
    @classmethod
    def open(cls, app, path):
        driver = cls(app.books.open(path))
        driver.macros, driver.kept = macros_of_buttons(path), {}
        return driver

    def cells(self, place):
        """Getting a range is slow under Wine, so those that are read again and again are kept."""
        if place in self.kept:
            return self.kept[place]
        sheet, _, address = place.rpartition("!")
        cells = self.book.sheets[sheet].range(address) if sheet else self.book.names[place].refers_to_range
        if not IS_MAC and (place == "Status" or sheet == "xl-knight"):
            self.kept[place] = cells
        return cells

    def cell(self, row, col, place):
        return self.cells(place)(row + 1, col + 1)

    def grid(self, place="Board"):
        return as_rows(self.cells(place).raw_value)

    def formulas(self, place):
        return as_rows(self.cells(place).formula)

    def type(self, place, entry):
        self.cells(place).raw_value = entry

    fill = type

    def enter_formula(self, place, formula):
        setattr(self.cells(place), "formula_array" if ":" in place else "formula", formula)

    def define(self, name, sheet, areas):
        self.book.names[name].refers_to = "=" + ",".join(f"{sheet}!{one}" for one in areas.split(","))

    def corner(self):
        board = self.cells("Board")
        return board.row, board.column

    def selected(self):
        return self.book.app.selection.address.replace("$", "")

    def font(self, row, col, place="Board"):
        font = self.cell(row, col, place).font
        return font.name, font.size, font.bold, bytes(map(int, font.color)).hex().upper()

    def run(self, macro, *arguments):
        name = self.book.name.replace("'", "''")
        self.book.app.macro(f"'{name}'!{macro}")(*arguments)

    def push_button(self, label):
        self.run(self.macros[label])

    def click(self, row, col, place="Board"):
        self.cell(row, col, place).select()

    def insert_row(self, sheet, number):
        row = self.cells(f"{sheet}!{number}:{number}")
        row.insert("down") if IS_MAC else row.api.Insert()

    def delete_row(self, sheet, number):
        row = self.cells(f"{sheet}!{number}:{number}")
        row.delete("up") if IS_MAC else row.api.Delete()

    def insert_column(self, sheet, number):
        letter = chr(ord("A") + number - 1)
        column = self.cells(f"{sheet}!{letter}:{letter}")
        column.insert("right") if IS_MAC else column.api.Insert()

    def cut_and_paste(self, source, target):
        cells, corner = self.cells(source).api, self.cells(target).api
        cells.cut_range(destination_of_cut=corner) if IS_MAC else cells.Cut(corner)

    def rename_sheet(self, old, new):
        self.book.sheets[old].name = new

    def protect(self, sheet):
        api = self.book.sheets[sheet].api
        api.protect_worksheet() if IS_MAC else api.Protect()

    def save(self, path):
        self.book.save(path) if IS_MAC else self.book.api.SaveAs(str(path))

    def close_other(self, name):
        other = ExcelDriver(self.book.app.books[name])
        titles = [sheet.name for sheet in other.book.sheets]
        other.close()
        return titles

    def close(self):
        self.book.close() if IS_MAC else self.book.api.Close(False)

"""Drives a workbook in Calc through UNO, and not through the code under test."""

from tests.hosts.driver import Driver
from xl_knight.live.hosts.calc import engine

RUN_MACROS = 4


class CalcDriver(Driver):
    @classmethod
    def open(cls, desktop, path, window=(200, 200)):
        """Even a headless Calc paints its window, so a small one makes the tests quicker."""
        driver = cls(engine.load_book(desktop, path, MacroExecutionMode=RUN_MACROS))
        driver.document.CurrentController.Frame.ContainerWindow.setPosSize(0, 0, *window, 15)
        return driver

    @property
    def document(self):
        return self.book.api

    @property
    def toolkit(self):
        return self.document.CurrentController.Frame.ContainerWindow.Toolkit

    def cells(self, place):
        sheet, _, address = place.rpartition("!")
        if sheet:
            return self.document.Sheets.getByName(sheet).getCellRangeByName(address)
        own = self.document.CurrentController.ActiveSheet.NamedRanges
        return (own if own.hasByName(place) else self.document.NamedRanges).getByName(place).ReferredCells

    def grid(self, place="Board"):
        return [list(row) for row in self.cells(place).getDataArray()]

    def formulas(self, place):
        return [list(row) for row in self.cells(place).getFormulaArray()]

    def type(self, place, entry):
        cell = self.cells(place).getCellByPosition(0, 0)
        if str(entry).startswith("="):
            cell.setFormula(entry)
        else:
            cell.setDataArray(((entry,),))

    def enter_formula(self, place, formula):
        """Over several cells it is an array formula."""
        cells, formula = self.cells(place), formula.replace(",", ";")
        cells.setArrayFormula(formula) if ":" in place else cells.getCellByPosition(0, 0).setFormula(formula)

    def fill(self, place, rows):
        self.cells(place).setDataArray(tuple(map(tuple, rows)))

    def define(self, name, sheet, areas):
        self.document.NamedRanges.getByName(name).setContent("~".join(f"${sheet}.{one}" for one in areas.split(",")))

    def corner(self):
        area = self.cells("Board").RangeAddress
        return area.StartRow + 1, area.StartColumn + 1

    def selected(self):
        return self.document.CurrentSelection.AbsoluteName.partition(".")[2].replace("$", "")

    def font(self, row, col, place="Board"):
        cell = self.cells(place).getCellByPosition(col, row)
        return cell.CharFontName, cell.CharHeight, cell.CharWeight > 100, f"{cell.CharColor:06X}"

    def push_button(self, label):
        controller = self.document.CurrentController
        models = [shape.Control for shape in controller.ActiveSheet.DrawPage if "Control" in shape.ShapeType]
        [button] = (model for model in models if getattr(model, "Label", "") == label)
        controller.getControl(button).getAccessibleContext().doAccessibleAction(0)

    def click(self, row, col, place="Board"):
        self.document.CurrentController.select(self.cells(place).getCellByPosition(col, row))
        self.toolkit.processEventsToIdle()  # the VBA handles a click when Calc is idle

    def insert_row(self, sheet, number):
        self.document.Sheets.getByName(sheet).Rows.insertByIndex(number - 1, 1)

    def delete_row(self, sheet, number):
        self.document.Sheets.getByName(sheet).Rows.removeByIndex(number - 1, 1)

    def insert_column(self, sheet, number):
        self.document.Sheets.getByName(sheet).Columns.insertByIndex(number - 1, 1)

    def cut_and_paste(self, source, target):
        cells = self.cells(source)
        cells.Spreadsheet.moveRange(self.cells(target).getCellByPosition(0, 0).CellAddress, cells.RangeAddress)

    def protect(self, sheet):
        self.document.Sheets.getByName(sheet).protect("")

    def save(self, path):
        self.book.save(path)

    def close_other(self, name):
        """Close another open workbook, and return the names of its sheets."""
        [other] = (one for one in self.document.CurrentController.Frame.getCreator().Components if one.Title == name)
        titles = list(other.Sheets.ElementNames)
        other.close(True)
        return titles

    def close(self):
        self.document.close(True)

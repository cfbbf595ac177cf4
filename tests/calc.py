"""Works a workbook in Calc as a person would, through UNO and not through the code under test."""

import time

import openpyxl
import psutil
from openpyxl.workbook.defined_name import DefinedName


def cells(book, name):
    return book.api.NamedRanges.getByName(name).ReferredCells


def value(book, name):
    return cells(book, name).getDataArray()[0][0]


def grid(book, name="Board"):
    return [list(row) for row in cells(book, name).getDataArray()]


def font_of(cell):
    return cell.CharFontName, cell.CharHeight, cell.CharWeight, f"{cell.CharColor:06X}"


def filled(book):
    return sum(entry != "" for row in grid(book) for entry in row)


def enter(book, **entries):
    for name, entry in entries.items():
        cells(book, name).setDataArray(((entry,),))


def control(book, wanted):
    shapes = book.api.CurrentController.ActiveSheet.DrawPage
    models = (shape.Control for shape in shapes if shape.ShapeType.endswith("ControlShape"))
    return book.api.CurrentController.getControl(
        next(model for model in models if getattr(model, "Label", "") == wanted)
    )


def press(book, label):
    """Press the real button, and wait until its macro has left a note."""
    notes = book.api.Sheets.getByName("xl-knight").getCellRangeByName("B4:B5")
    before = notes.getDataArray()
    control(book, label).getAccessibleContext().doAccessibleAction(0)
    until(lambda: notes.getDataArray() != before, f"the macro of {label}")


def until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what() if callable(what) else what}"
        time.sleep(0.02)
    return result


def status(book, words, seconds=60):
    """Wait until Status holds these words, and return all of it."""

    def current():
        text = value(book, "Status")
        return words in text and text

    return until(current, lambda: f"{words!r}; Status is {value(book, 'Status')!r}", seconds)


def pythons(book):
    """Return the processes of the current run."""
    run = "--run=" + book.api.Sheets.getByName("xl-knight").getCellRangeByName("B4").String
    return [process for process in psutil.process_iter(["cmdline"]) if run in (process.info["cmdline"] or ())]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def own_workbook(path, board="A1:H8", title="Sheet", name="Board", is_local=False, status=True, edit=None):
    """Save a workbook as a user might have made it. `board` may be several areas."""
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    sheet = book.create_sheet(title)
    prefix = "'{}'!".format(title.replace("'", "''"))
    areas = ",".join(prefix + openpyxl.utils.absolute_coordinate(area) for area in board.split(","))
    (sheet if is_local else book).defined_names[name] = DefinedName(name, attr_text=areas)
    if status:
        book.defined_names["Status"] = DefinedName("Status", attr_text="Notes!$A$1")
    if edit:
        edit(book, sheet)
    book.save(path)
    return path

"""Builds the macro workbook and the add-in, with the VBA in `workbook/`, and the two workbooks with no macro."""

import secrets
import shlex
import sys
import tempfile
import zipfile
from functools import partial
from html import escape
from importlib.metadata import distribution
from pathlib import Path

from pyopenvba import ExcelFile, VBAModuleKind

from xl_knight.addresses import cell_at
from xl_knight.errors import UnavailableError
from xl_knight.tours.board import Board
from xl_knight.workbook_format import (
    DEFAULT_DELAY_MS,
    FORMAT,
    FUNCTIONS,
    IDLE_SECONDS,
    LAUNCHER_CELLS,
    LAUNCHER_SHEET,
    require_live_size,
)
from xl_knight.writing.saving import Target, require_suffix
from xl_knight.writing.seal import is_untouched
from xl_knight.writing.xlsx.draft import Draft, set_widths
from xl_knight.writing.xlsx.formula_workbook import add_formula_tour
from xl_knight.writing.xlsx.live_sheet import add_board_sheet, add_example_sheet
from xl_knight.writing.xlsx.package import write_package
from xl_knight.writing.xlsx.panel import BUTTONS

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it alongside.
SOURCES = _PACKAGE / "workbook" if (_PACKAGE / "workbook").is_dir() else _PACKAGE.parent / "workbook"


def write_macro_workbook(path: Path, board: Board, host: str, force: bool = False) -> None:
    require_live_size(board.rows, board.cols)
    draft = Draft("workbook")
    add_board_sheet(draft, board, "buttons", host, DEFAULT_DELAY_MS)
    add_formula_tour(draft, Board(8, 8), "No macros")  # with no names, so that nothing takes it for the Board
    add_example_sheet(draft)
    _add_launcher(draft, host)
    _save(draft, path, force)


def write_formula_workbook(path: Path, board: Board, force: bool = False) -> None:
    draft = Draft("workbook")
    for name, (sheet, area) in add_formula_tour(draft, board, "Tour").items():
        draft.name(name, sheet, area)
    _save(draft, path, force)


def write_addin(path: Path, host: str, force: bool = False) -> None:
    """Its first sheet is what New board copies."""
    require_suffix(path, ".xlam")
    draft = Draft("addin")
    add_board_sheet(draft, Board(8, 8), "ribbon", host, DEFAULT_DELAY_MS)
    tips = {caption: escape(button.help) for caption, button in BUTTONS.items()}
    draft.ribbon = (SOURCES / "ribbon.xml").read_text(encoding="utf-8").format_map(tips).encode()
    _add_launcher(draft, host)
    _save(draft, path, force)


def write_new_board(path: Path, board: Board, host: str, delay: int) -> None:
    draft = Draft("board")
    add_board_sheet(draft, board, "delay", host, delay)
    _save(draft, path, force=False)


def _add_launcher(draft: Draft, host: str) -> None:
    python = python_for(host)
    known = {"Format": str(FORMAT), "Python": python, "Key": secrets.token_hex(12), "Idle": str(IDLE_SECONDS)}
    _add_hidden_sheet(draft, LAUNCHER_SHEET, {name: known.get(name) for name in LAUNCHER_CELLS})
    if host == "mac":
        settings = {"INTERPRETER_MAC": mac_interpreter(python), "ADD_WORKBOOK_TO_PYTHONPATH": "false"}
        _add_hidden_sheet(draft, "xlwings.conf", dict(settings))
    draft.book.code_name = "ThisWorkbook"
    draft.book.worksheets[0].sheet_properties.codeName = "Sheet1"  # Excel names the others itself
    draft.vba_project = vba_project(host, is_addin=bool(draft.ribbon))


def _add_hidden_sheet(draft: Draft, title: str, entries: dict[str, str | None]) -> None:
    sheet = draft.sheet(title, is_plain=True)
    sheet.sheet_state = "hidden"
    set_widths(sheet, 1, 240, 2)
    for row, (label, value) in enumerate(entries.items(), 1):
        draft.put(sheet, cell_at(row, 1), label)
        draft.put(sheet, cell_at(row, 2), value, number_format="@")


def _save(draft: Draft, path: Path, force: bool) -> None:
    with Target(path, partial(is_untouched, kind=draft.kind), force).open() as stream:
        write_package(draft, stream)


def vba_project(host: str, is_addin: bool) -> bytes:
    """Return vbaProject.bin for a workbook whose first sheet has the code name Sheet1."""
    modules = {name: SOURCES / f"{name}.bas" for name in ("Knight", "Launcher", "Clicks", "Functions")}
    modules["Host"] = SOURCES / f"Host{host.title()}.bas"
    if host != "calc":
        modules["HostExcel"] = SOURCES / "HostExcel.bas"
    # Each kind of file hears of clicks, opening and closing in its own way.
    if is_addin:
        modules["Ribbon"], documents = SOURCES / "Ribbon.bas", {"ThisWorkbook": "Addin.cls"}
    elif host == "calc":
        modules["Events"], documents = SOURCES / "EventsCalc.bas", {"ThisWorkbook": "ThisWorkbookCalc.cls"}
    else:
        documents = {"ThisWorkbook": "ThisWorkbook.cls"}
    if host == "mac":
        # RunPython must be the version of the xlwings that it will start.
        folder = Path(str(distribution("xlwings").locate_file("xlwings")))
        modules |= {"xlwings": folder / "xlwings.bas", "Dictionary": folder / "addin/Dictionary.cls"}
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "project.xlsm")
        with ExcelFile.create_new(path) as file:
            project = file.vba_project()
            project.delete_module("Module1")
            for name, document in documents.items():
                file.set_module(name, file.get_module(name) + _source(SOURCES / document))
            for name, source in modules.items():
                kind = VBAModuleKind.other if source.suffix == ".cls" else VBAModuleKind.standard
                project.add_module(name, _source(source), kind=kind)
            file.save()
        with zipfile.ZipFile(path) as archive:
            return archive.read("xl/vbaProject.bin")


def _source(path: Path) -> str:
    return path.read_text(encoding="cp1252").replace("{Descriptions}", _descriptions()).replace("\n", "\r\n")


def _descriptions() -> str:
    """Return the VBA that tells the function wizard what each function and argument is for."""

    def literals(*texts: str) -> str:
        return ", ".join('"{}"'.format(text.replace('"', '""')) for text in texts)

    calls = (
        f"Describe {literals(name, text)}, Array({literals(*arguments.values())})"
        for name, (text, arguments) in FUNCTIONS.items()
    )
    return "\n    ".join(calls)


def python_for(host: str) -> str:
    """Return this Python's path. Its links stay unresolved: what they lead to cannot see the environment's packages."""
    windowless = Path(sys.executable).with_name("pythonw.exe")
    return str(windowless) if host == "windows" and windowless.exists() else sys.executable


def mac_interpreter(python: str) -> str:
    """Return the path as RunPython needs it: it goes through an AppleScript string, then unquoted to a shell.

    It must still begin with a slash, or AppleScript takes it for an old-style path.
    """
    if "|" in python or (python.startswith("/") and ":" in python):
        raise UnavailableError(
            f"xlwings cannot start {python} on a Mac, as it holds | or :. Install it in another folder."
        )
    quoted = python[0] + shlex.quote(python[1:])
    return quoted.replace("\\", "\\\\").replace('"', '\\"')

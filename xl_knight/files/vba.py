"""Builds a VBA project from the text in `workbook/`."""

import shlex
import sys
import tempfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from pyopenvba import ExcelFile, VBAModuleKind

from xl_knight.errors import UnavailableError

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it alongside.
SOURCES = _PACKAGE / "workbook" if (_PACKAGE / "workbook").is_dir() else _PACKAGE.parent / "workbook"


def vba_project(host: str, is_addin: bool) -> bytes:
    """Return vbaProject.bin for a workbook whose first sheet has the code name Sheet1."""
    modules = {name: SOURCES / f"{name}.bas" for name in ("Knight", "Launcher", "Clicks")}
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
    return path.read_text(encoding="cp1252").replace("\n", "\r\n")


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

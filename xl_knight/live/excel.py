"""What is particular to Microsoft Excel: finding it, and living with it while it is busy or gone."""

import atexit
import ctypes
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import xlwings as xw

Result = TypeVar("Result")

# Windows: the call was rejected, retry later, and a cell or a dialog has the focus. Mac: the event timed out.
_BUSY_CODES = {-2147418111, -2147417846, -2146777998, -1712}
_GLITCHES = 3


class WorkbookClosedError(Exception):
    """The workbook has gone, and there is nobody left to tell."""


def is_installed() -> bool:
    if "excel" not in [engine.name for engine in xw.engines]:
        return False
    if sys.platform == "win32":
        import winreg

        try:
            winreg.OpenKey(winreg.HKEY_CLASSES_ROOT, r"Excel.Application\CLSID").Close()
        except OSError:
            return False
        return True
    else:  # noqa: RET505 - mypy skips a branch for another platform, but not what follows a return
        return any((folder / "Applications/Microsoft Excel.app").exists() for folder in (Path("/"), Path.home()))


def tame_xlwings() -> None:
    """Turn off two habits of xlwings on Windows. They are the whole process's, so only our own commands do this.

    It retries a failed call for ever, even on a closed workbook; and on exit it kills every Excel with no workbook.
    """
    if sys.platform == "win32" and is_installed():
        back_end = import_module("xlwings._xlwindows")
        back_end.N_COM_ATTEMPTS = 5
        atexit.unregister(back_end.cleanup)


def running_apps(window: int | None = None) -> list[xw.App]:
    """Return the Excel that owns this window, or all of them. Another Excel might be busy, so it is not asked."""
    if sys.platform == "win32" and window:
        process = ctypes.c_ulong()
        ctypes.windll.user32.GetWindowThreadProcessId(window, ctypes.byref(process))
        return [app for app in xw.apps if app.pid == process.value]
    return list(xw.apps) if is_installed() else []


def is_busy(error: Exception) -> bool:
    """Whether Excel refused only because the user is editing a cell or has a dialog open."""
    details = getattr(error, "excepinfo", None)
    codes = {getattr(error, "hresult", None), getattr(error, "errornumber", None), details[5] if details else None}
    return type(error).__name__ == "ExcelBusyError" or not codes.isdisjoint(_BUSY_CODES)


def patiently(book: xw.Book, call: Callable[[], Result]) -> Result:
    """Make a call that is safe to repeat, waiting while Excel is busy. Raise `WorkbookClosedError` if it has gone."""
    glitches = 0
    while True:
        try:
            return call()
        except Exception as error:
            state = _state(book)
            if state == "closed":
                raise WorkbookClosedError from error
            # pywin32 reports some busy moments as a missing attribute.
            glitches += state == "open" and not is_busy(error)
            if glitches > (_GLITCHES if isinstance(error, AttributeError) else 0):
                raise
        time.sleep(0.1)


def _state(book: xw.Book) -> str:
    try:
        return "open" if isinstance(book.name, str) else "closed"
    except Exception as error:
        return "busy" if is_busy(error) else "closed"

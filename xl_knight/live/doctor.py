"""Checks what the Start button needs on this machine."""

import platform
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from xl_knight.errors import UnavailableError
from xl_knight.live.calc import bridge

_REINSTALL = f'Install it again: in the xl-knight folder, run "{sys.executable}" -m pip install .'


class Finding(NamedTuple):
    subject: str
    is_fine: bool
    detail: str


def default_host() -> str:
    """Excel's launcher for this system; Calc's where Excel cannot run, or only Calc is installed."""
    excel_host = {"win32": "windows", "darwin": "mac"}.get(sys.platform)
    return excel_host if excel_host and (_has_excel() or not bridge.find_soffice()) else "calc"


def examine(host: str, is_thorough: bool = True) -> Iterator[Finding]:
    yield Finding("Python", True, f"{platform.python_version()} at {sys.executable}")
    if is_thorough:
        yield _loads("xlwings", "xlwings")
        yield _loads("xl-knight", "xl_knight.launch")
    if host == "calc":
        yield from _calc()
        return
    has_excel = _has_excel()
    fix = "Install Microsoft Excel for the desktop, or install LibreOffice and build with --for calc."
    yield Finding("Excel", has_excel, "installed" if has_excel else f"not found. {fix}")
    if host == "mac":
        yield mac_script()


def _has_excel() -> bool:
    try:
        from xl_knight.live.excel import is_installed  # the doctor must run where xlwings does not load
    except ImportError:
        return False
    return is_installed()


def _loads(package: str, module: str) -> Finding:
    """Import it as a button does: in a new process, from another folder."""
    command = [sys.executable, "-P", "-c", f"import {module}"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=tempfile.gettempdir())
    if result.returncode:
        return Finding(package, False, f"does not load ({result.stderr.strip().rpartition(chr(10))[2]}). {_REINSTALL}")
    return Finding(package, True, metadata.version(package))


def _calc() -> Iterator[Finding]:
    subject = "Calc"
    try:
        yield Finding(subject, True, str(bridge.require_soffice()))
        subject = "UNO"
        bridge.load_uno()
        yield Finding(subject, True, "loads in this Python")
    except UnavailableError as error:
        yield Finding(subject, False, str(error))


def mac_script() -> Finding:
    """Excel's sandbox lets RunPython out only through this script, whose name holds xlwings' version."""
    name = f"xlwings-{metadata.version('xlwings')}.applescript"
    script = Path.home() / "Library/Application Scripts/com.microsoft.Excel" / name
    command = shlex.join([str(Path(sys.executable).with_name("xlwings")), "runpython", "install"])
    fix = f"not installed. Run once, and after each xlwings upgrade: {command}"
    return Finding("Mac script", script.exists(), str(script) if script.exists() else fix)

"""What the hidden sheets of a macro workbook hold, so that it can start this Python."""

import secrets
import shlex
import sys
from pathlib import Path

from xl_knight.errors import UnavailableError
from xl_knight.workbook_format import FORMAT, IDLE_SECONDS, LAUNCHER_CELLS, LAUNCHER_SHEET

NO_LAUNCHER = f"It has no hidden sheet {LAUNCHER_SHEET}, so xl-knight workbook did not build it. Build a new one."


def hidden_sheets(host: str) -> dict[str, dict[str, str]]:
    """Return the rows of each, as a label in column A and a value in column B."""
    python = python_for(host)
    known = {"Format": str(FORMAT), "Python": python, "Key": secrets.token_hex(12), "Idle": str(IDLE_SECONDS)}
    sheets = {LAUNCHER_SHEET: {name: known.get(name, "") for name in LAUNCHER_CELLS}}
    if host == "mac":
        sheets["xlwings.conf"] = {"INTERPRETER_MAC": mac_interpreter(python), "ADD_WORKBOOK_TO_PYTHONPATH": "false"}
    return sheets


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

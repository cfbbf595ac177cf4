"""Loads UNO, LibreOffice's bridge to Python, and finds or starts a Calc to talk to."""

import builtins
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from xl_knight.errors import UnavailableError
from xl_knight.live import hosts
from xl_knight.signals import signals_as_interrupts

_OURS = f"{sys.version_info.major}.{sys.version_info.minor}"
_SECONDS_TO_START = 90
_SECONDS_TO_ANSWER = 10
_PROBE = "import sys; sys.path += sys.argv[1:]; import uno; uno.getComponentContext()"


def require_soffice() -> Path:
    if soffice := hosts.find_soffice():
        return soffice
    raise UnavailableError(
        "LibreOffice Calc was not found. Install it (on Debian or Ubuntu: apt install libreoffice-calc python3-uno)."
    )


def calc_version() -> str:
    answer = subprocess.run([require_soffice(), "--version"], capture_output=True, text=True, errors="replace")
    return " ".join(answer.stdout.split()[:2]) or "LibreOffice"


@cache
def load_uno() -> Any:
    """Return the module uno. It can crash any Python but the one that it was built for, so that is checked first."""
    if find_spec("pyuno"):
        return _import_uno()
    program = require_soffice().parent
    if sys.platform != "linux":
        raise UnavailableError(
            "Here only LibreOffice's own Python can load UNO. Install xl-knight with that Python, which is under "
            f"{program.parent}, and run it from there."
        )
    site_packages = sorted(Path("/usr").glob("lib*/python3*/site-packages"))
    places = [Path("/usr/lib/python3/dist-packages"), *site_packages, program]
    folder = next((place for place in places if (place / "uno.py").exists()), None)
    library = program / "libpyuno.so"
    if folder is None or not library.exists():
        raise UnavailableError("LibreOffice's bridge to Python, UNO, is missing. Install the package python3-uno.")
    linked = re.search(rb"libpython(3\.\d+)", library.read_bytes())
    theirs = linked[1].decode() if linked else Path("/usr/bin/python3").resolve().name.removeprefix("python")
    folders = [str(folder), str(program)]
    # A trial import in another process takes time. Where the library names its Python, that is proof enough.
    probe = [sys.executable, "-P", "-c", _PROBE, *folders]
    if theirs != _OURS or (not linked and subprocess.run(probe, capture_output=True).returncode):
        raise UnavailableError(
            f"This Python ({_OURS}) cannot safely load UNO, which was built for the system's Python {theirs}. "
            "Install xl-knight in an environment made by that one: /usr/bin/python3 -m venv .venv"
        )
    sys.path += folders
    try:
        return _import_uno()
    finally:
        del sys.path[-len(folders) :]


def _import_uno() -> Any:
    """Import uno, and take out its import hook, whose errors are of another class and break libraries such as tqdm."""
    plain_import = builtins.__import__
    try:
        return import_module("uno")
    finally:
        builtins.__import__ = plain_import


def properties(**values: object) -> tuple[Any, ...]:
    make = load_uno().createUnoStruct
    return tuple(make("com.sun.star.beans.PropertyValue", name, 0, value, 0) for name, value in values.items())


def connect(pipe: str, process: "subprocess.Popen[bytes] | None" = None) -> Any:
    """Return the desktop of the Calc that listens on this pipe."""
    uno = load_uno()
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    deadline = time.monotonic() + (_SECONDS_TO_START if process else _SECONDS_TO_ANSWER)
    while time.monotonic() < deadline and not (process and process.poll()):
        with suppress(uno.getClass("com.sun.star.connection.NoConnectException")):
            remote = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return remote.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", remote)
        if process and process.poll() == 0:
            # Either it has handed over to a running Calc, which answers soon, or it could not open the display.
            deadline = min(deadline, time.monotonic() + _SECONDS_TO_ANSWER)
        time.sleep(0.05)
    raise UnavailableError(
        "LibreOffice Calc did not answer. Check that you can open it, close any dialog that it shows, and try again."
    )


def _start(*options: str) -> tuple["subprocess.Popen[bytes]", str]:
    load_uno()
    pipe = "xlknight" + secrets.token_hex(12)
    command = [str(require_soffice()), *options, "--nologo", "--nodefault", f"--accept=pipe,name={pipe};urp;"]
    quiet = subprocess.DEVNULL
    # In its own session, Ctrl-C in our terminal does not reach it.
    return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True), pipe


def users_desktop() -> Any:
    """Return the user's own Calc. If it is running already, the new process hands over to it."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise UnavailableError("There is no screen to show Calc on. Run this on a desktop, or use xl-knight export.")
    process, pipe = _start()
    return connect(pipe, process)


@contextmanager
def private_desktop(*options: str) -> Iterator[Any]:
    """Run a Calc with settings of its own, which leaves the user's alone."""
    with (
        signals_as_interrupts(),
        tempfile.TemporaryDirectory(prefix="xl-knight-", ignore_cleanup_errors=True) as profile,
    ):
        process, pipe = _start(f"-env:UserInstallation={Path(profile).as_uri()}", "--norestore", *options)
        desktop = None
        try:
            desktop = connect(pipe, process)
            yield desktop
        finally:
            with suppress(Exception):  # the bridge dies in the middle of this call
                if desktop is not None:
                    for document in list(desktop.Components):
                        document.setModified(False)  # or Calc would wait to be told whether to save it
                    desktop.terminate()
            try:
                process.wait(0 if desktop is None else 15)
            except subprocess.TimeoutExpired:
                _kill(process)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """End Calc's whole process group, since `soffice` is only a starter."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
    else:
        os.killpg(process.pid, 9)
    process.wait()

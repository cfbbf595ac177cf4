"""Runs one button's action on a workbook, and says how it ended: in `Status`, or else in a message box."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import xlwings as xw

from xl_knight.errors import KnightError
from xl_knight.live.defined_names import DefinedNames
from xl_knight.live.hosts.busy import WorkbookClosedError, retry_while_busy
from xl_knight.live.launcher_sheet import LauncherSheet
from xl_knight.live.panel import Panel
from xl_knight.live.press import Press
from xl_knight.live.run_control import IdleError, RunControl, StoppedError
from xl_knight.live.run_lock import sole_run
from xl_knight.live.wording import PanelWording

_SECONDS_TO_READ = 3

# Does a button's work, and returns how it ended.
Action = Callable[[Press], str]


class Outcome(NamedTuple):
    """`is_shown` says that the message is in the cell `Status`."""

    message: str
    is_shown: bool
    error: Exception | None


def run(book: xw.Book, action: Action, launcher: LauncherSheet | None = None) -> Outcome:
    """With no `launcher` the run began outside the workbook, and it takes over the workbook's buttons, if any."""
    try:
        launcher = launcher or retry_while_busy(lambda: LauncherSheet.take_over(book), book)
        with sole_run(retry_while_busy(lambda: f"{book.app.pid} {book.name}", book)) as is_replaced:
            control = RunControl(book, launcher, is_replaced)
            try:
                return _perform(control, action)
            finally:
                control.restore_status_bar()
    except WorkbookClosedError:
        if launcher:
            with suppress(WorkbookClosedError):  # an add-in is still open, and would wait for our answer
                retry_while_busy(launcher.finish, launcher.book)
        return Outcome("The workbook was closed", True, None)


def _perform(control: RunControl, action: Action) -> Outcome:
    failure: Exception | None = None
    try:
        message = action(Press(control, _open_panel(control)))
    except StoppedError:
        message = "Stopped"
    except IdleError:
        return Outcome("The game is resting", True, None)
    except KeyboardInterrupt:
        _conclude(control, "Stopped")
        raise
    except WorkbookClosedError:
        raise
    except Exception as error:
        failure = error
        message = error.worded(PanelWording()) if isinstance(error, KnightError) else f"The run failed: {error!r}"[:400]
    is_shown = _conclude(control, message, is_news=failure is not None or not message.startswith("Stopped"))
    if not (is_shown or failure or control.launcher):
        time.sleep(_SECONDS_TO_READ)  # the status bar is all that there is
    return Outcome(message, is_shown, failure)


def _conclude(control: RunControl, message: str, is_news: bool = False) -> bool:
    """Return whether the message is in `Status`. If it is not, and it is news to the user, it gets a message box."""
    is_in_status = control.say(message)
    if launcher := control.launcher:
        control.call(lambda: launcher.finish(message if is_news and not is_in_status else ""))
    return is_in_status


def _open_panel(control: RunControl) -> Panel:
    book = control.book
    names = control.call(lambda: DefinedNames(book))
    control.status = control.try_call(lambda: names.find("Status", book.sheets.active.name))  # there may be no Board
    board = control.call(names.board)
    control.status = control.try_call(lambda: names.find("Status", board.sheet.name))
    return control.call(lambda: Panel(names, board))

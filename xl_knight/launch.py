"""Where a workbook's launcher enters Python. Its command line is a stored format: see docs/formats.md."""

import argparse
import os
import sys
from collections.abc import Sequence

if __name__ == "__main__":
    # A button's Python needs none of what xlwings would import if it were installed, and no threads for numpy.
    sys.modules.update(dict.fromkeys(("pandas", "polars", "matplotlib", "plotly")))  # type: ignore[arg-type]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import xlwings as xw

from xl_knight.errors import KnightError, UnavailableError
from xl_knight.live import buttons
from xl_knight.live.hosts import excel
from xl_knight.live.hosts.busy import retry_while_busy
from xl_knight.live.hosts.calc import bridge, engine
from xl_knight.live.run.launcher_sheet import LauncherSheet
from xl_knight.signals import signals_as_interrupts
from xl_knight.workbook_format import FORMAT, NEWER_WORKBOOK, from_hex


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("xl_knight.launch", description="Started by a workbook's buttons.")
    parser.add_argument("--format", type=int, required=True)
    if parser.parse_known_args(arguments)[0].format > FORMAT:
        sys.exit(NEWER_WORKBOOK)
    parser.add_argument("--action", choices=list(buttons.ACTIONS), required=True)
    parser.add_argument("--run", required=True)
    parser.add_argument("--launcher", type=from_hex, required=True)
    parser.add_argument("--book", type=from_hex, required=True)
    parser.add_argument("--window", type=int)
    parser.add_argument("--pipe")
    return parser.parse_args(arguments)


def attach(call: argparse.Namespace) -> tuple[xw.Book, LauncherSheet] | None:
    """Return the very workbook that called, or None if a newer run has replaced this one already.

    Books are found by name and told apart by the run's id. A path would not do: on OneDrive it is a URL.
    """
    if call.pipe:
        candidates = [(book, book) for book in engine.books_of(bridge.connect(call.pipe)) if book.name == call.book]
    else:
        candidates = _candidates_in_excel(call)
    if not candidates:
        raise UnavailableError(f"The workbook {call.book} was not found among the open ones. Press Start again.")
    for book, holder in candidates:
        if LauncherSheet.is_in(holder):
            launcher = LauncherSheet(holder, call.run, is_watched=call.window is not None)
            if launcher.is_current():
                return book, launcher
    return None


def _candidates_in_excel(call: argparse.Namespace) -> list[tuple[xw.Book, xw.Book]]:
    """Return each workbook that may be meant, with the workbook or add-in that holds the VBA."""
    candidates = []
    for app in excel.running_apps(call.window):
        for book in excel.books_named(app, call.book):
            # An add-in is not listed among the workbooks, so it needs its exact name.
            holder = book if call.launcher == call.book else app.books[excel.calling_workbook() or call.launcher]
            candidates.append((book, holder))
    return candidates


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a button's action. A failure that the workbook cannot show goes to standard error, for the launcher."""
    excel.patch_xlwings()
    if caller := excel.calling_workbook():
        excel.clean_up_at_exit(caller)
    call = parse(arguments)
    try:
        # Excel may be busy still, with the macro that started us or with an edit.
        with signals_as_interrupts():
            if found := retry_while_busy(lambda: attach(call)):
                book, launcher = found
                buttons.run(book, buttons.ACTIONS[call.action], launcher)
    except KnightError as error:
        sys.exit(str(error))
    except Exception as error:
        sys.exit(repr(error))  # short: on Windows nobody reads the pipe until we end, and a full one would block


if __name__ == "__main__":
    main()

"""`doctor --try`: runs the real Start macro of a new workbook, and checks the cells that it leaves."""

import time
from pathlib import Path

import xlwings as xw

from xl_knight import style
from xl_knight.errors import InvalidTourError, KnightError
from xl_knight.live.hosts.busy import retry_while_busy
from xl_knight.live.hosts.extras import call_vba, has_macro_error
from xl_knight.live.hosts.opening import open_apart, program_of
from xl_knight.live.sheet.defined_names import DefinedNames
from xl_knight.live.sheet.inspection import inspect_board
from xl_knight.tours.tour import summary
from xl_knight.workbook_format import LAUNCHER_CELLS, LAUNCHER_SHEET, text_of

# With this seed the VBA's rule finishes. A delay makes the knight move one square at a time, as it usually does.
_SETTINGS = {"Seed": 4.0, "Delay": 20.0}
_RUN_MACROS_WITHOUT_ASKING = 4  # in Calc
_SECONDS_TO_FINISH = 330  # the VBA gives up on a silent Python sooner, and says why


def try_start(path: Path) -> tuple[list[str], bool]:
    """Return the lines for a report, and whether Start left a tour."""
    lines: list[str] = []
    try:
        with open_apart(path, visible=True, MacroExecutionMode=_RUN_MACROS_WITHOUT_ASKING) as book:
            lines.append(program_of(book))
            started = time.monotonic()
            status = _press_start(book)
            lines.append(f"Start: {status} ({time.monotonic() - started:.1f} s)")
            grid = retry_while_busy(lambda: inspect_board(DefinedNames(book).board(), style.KNIGHT).grid, book)
            lines.append(f"Board: {summary(grid.checked_tour())}")
            if has_macro_error(book):
                return [*lines, "Failure: the macro raised an error, which opened the Basic editor."], False
    except InvalidTourError as fault:
        return [*lines, f"Board: {fault}"], False
    except Exception as error:
        return [*lines, f"Failure: {error if isinstance(error, KnightError) else repr(error)}"], False
    return lines, status.startswith("Tour complete")


def _press_start(book: xw.Book) -> str:
    """Return `Status` once the run has ended."""

    def cell(name: str) -> xw.Range:
        return book.names[name].refers_to_range

    def is_done() -> bool:
        return text_of(book.sheets[LAUNCHER_SHEET].range(LAUNCHER_CELLS["State"]).raw_value).endswith(" done")

    def start() -> None:
        for name, value in _SETTINGS.items():
            cell(name).raw_value = value
        call_vba(book, "Knight.StartKnightsTour")

    retry_while_busy(start, book)
    deadline = time.monotonic() + _SECONDS_TO_FINISH
    while not retry_while_busy(is_done, book) and time.monotonic() < deadline:
        time.sleep(0.25)
    return text_of(retry_while_busy(lambda: cell("Status").raw_value, book))

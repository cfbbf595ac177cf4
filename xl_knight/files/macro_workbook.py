"""Builds the macro workbook, the add-in, and the plain workbook that `play` starts with."""

import secrets
from functools import partial
from html import escape
from pathlib import Path

from xl_knight.addresses import cell_at
from xl_knight.files.saving import Target, require_suffix
from xl_knight.files.vba import SOURCES, mac_interpreter, python_for, vba_project
from xl_knight.files.xlsx.draft import Draft, set_widths
from xl_knight.files.xlsx.live_sheet import add_board_sheet, add_example_sheet, add_play_sheet
from xl_knight.files.xlsx.package import write_package
from xl_knight.files.xlsx.panel import BUTTONS
from xl_knight.files.xlsx.stamp import is_untouched
from xl_knight.tours.board import Board
from xl_knight.workbook_format import FORMAT, IDLE_SECONDS, LAUNCHER_CELLS, LAUNCHER_SHEET, require_live_size


def write_macro_workbook(path: Path, board: Board, host: str, force: bool = False) -> None:
    require_suffix(path, ".xlsm")
    require_live_size(board.rows, board.cols)
    draft = Draft("workbook")
    add_board_sheet(draft, board, buttons="sheet")
    add_example_sheet(draft)
    _add_launcher(draft, host)
    _save(draft, path, force)


def write_addin(path: Path, host: str, force: bool = False) -> None:
    """Its first sheet is what New board copies."""
    require_suffix(path, ".xlam")
    draft = Draft("addin")
    add_board_sheet(draft, Board(8, 8), buttons="ribbon")
    tips = {caption: escape(button.help) for caption, button in BUTTONS.items()}
    draft.ribbon = (SOURCES / "ribbon.xml").read_text(encoding="utf-8").format_map(tips).encode()
    _add_launcher(draft, host)
    _save(draft, path, force)


def write_new_board(path: Path, board: Board, delay: int) -> None:
    draft = Draft("board")
    add_play_sheet(draft, board, delay)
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

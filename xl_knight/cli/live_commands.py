"""The commands for Excel and Calc."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from xl_knight.cli import options
from xl_knight.cli.help import Command
from xl_knight.errors import InputError
from xl_knight.live import hosts
from xl_knight.live.hosts.doctor import examine, mac_script, versions
from xl_knight.tours.board import Board
from xl_knight.tours.tour import Tour, summary
from xl_knight.workbook_format import DEFAULT_DELAY_MS, MAX_DELAY_MS, require_live_size
from xl_knight.writing.saving import require_suffix
from xl_knight.writing.seal import began_as

if TYPE_CHECKING:
    import xlwings as xw

_OPENING = {
    "windows": "Open it in Excel, click Enable Content, and press Start.",
    "mac": "Open it in Excel, click Enable Macros, and press Start.",
    "calc": "In Calc, set Tools > Options > LibreOffice > Security > Macro Security to Medium. "
    "Then open it, enable its macros, and press Start. Save your changes as .ods, which keeps the buttons working.",
}
_INSTALLING = {
    "windows": "To install it: in Excel, File > Options > Add-ins > Manage: Excel Add-ins > Go > Browse, and pick it.",
    "mac": "To install it: in Excel, Tools > Excel Add-ins > Browse, and pick it.",
}


def _host_option(choices: dict[str, str]) -> Callable[[options.Callback], options.Callback]:
    choice = click.Choice(list(choices), case_sensitive=False)
    return click.option("--for", "host", type=choice, help="Where it will be opened.  [default: this computer]")


def _name_what_is_missing(host: str) -> None:
    if host == hosts.default_host():
        missing = [finding for finding in examine(host, is_thorough=False) if not finding.is_fine]
    else:
        missing = [finding for finding in [mac_script()] if host == "mac" and not finding.is_fine]
        click.echo("Its buttons use this computer's Python. For another computer, build it there.", err=True)
    for finding in missing:
        opening = "Before Start can work" if finding.is_required else "Warning"
        click.echo(f"{opening}: {finding.subject}: {finding.detail}", err=True)


@click.command(cls=Command)
@click.argument("file", type=options.FILE)
@options.size
@options.without
@_host_option(_OPENING)
@click.option("--update", is_flag=True, help="Update FILE's macros for this installation. Your sheets are kept.")
@options.force
def workbook(
    file: Path, size: str | None, without: tuple[str, ...], host: str | None, update: bool, force: bool
) -> None:
    """Build a workbook that finds tours.

    An .xlsm has Start and the other buttons, and needs this Python. An .xlsx works by formulas alone, anywhere.
    """
    from xl_knight.writing.macro_workbook import write_formula_workbook, write_macro_workbook

    if update:
        if size or without:
            raise InputError("--update keeps the board. Leave out --size and --without, and change Size in the sheet.")
        _update(file, host, force)
        return
    if require_suffix(file, ".xlsm", ".xlsx") == ".xlsx":
        if host:
            raise InputError("An .xlsx has no macros, and works on any computer. Leave out --for.")
        write_formula_workbook(file, options.sized_board(size, without), force)
        click.echo(f"Wrote {file}. It needs no macro and no Python: open it, and change a setting.")
        return
    host = host or hosts.default_host()
    write_macro_workbook(file, options.sized_board(size, without), host, force)
    click.echo(f"Wrote {file}. {_OPENING[host]}")
    _name_what_is_missing(host)


def _update(file: Path, host: str | None, force: bool) -> None:
    from xl_knight.writing.macros.updating import update_workbook

    host = host or ("calc" if file.suffix.lower() == ".ods" else hosts.default_host())
    backup = update_workbook(file, host, force)
    click.echo(f"Updated {file}: its macros are current, and use this Python. Open it, and enable its macros.")
    click.echo(f"The earlier file is kept as {backup}.")
    _name_what_is_missing(host)


@click.command(cls=Command)
@click.argument("file", type=options.FILE)
@_host_option(_INSTALLING)
@options.force
def addin(file: Path, host: str | None, force: bool) -> None:
    """Build an .xlam add-in, with a ribbon tab for any workbook."""
    from xl_knight.writing.macro_workbook import write_addin

    host = host or ("mac" if hosts.default_host() == "mac" else "windows")
    write_addin(file, host, force)
    click.echo(
        f"Wrote {file}. Put it in a folder where it can stay. {_INSTALLING[host]} The tab Knight's tour appears."
    )
    _name_what_is_missing(host)


@click.command(cls=Command)
@click.argument("file", type=options.FILE, required=False)
@options.tour_options
@click.option(
    "--delay",
    type=click.IntRange(0, MAX_DELAY_MS),
    metavar="MS",
    help="Milliseconds a move.  [default: the cell Delay, or 250]",
)
def play(file: Path | None, delay: int | None, **given: Any) -> None:
    """Animate a tour in Excel or Calc, with no macro.

    It animates the range named Board in FILE, or a new board if you give no FILE. Nothing is saved.
    """
    from xl_knight.live.hosts.opening import show_book

    asked = options.TourOptions(**given)
    _prepare_xlwings()
    if file is None:
        _play_on_a_new_board(asked, asked.board(), delay)
    elif began_as(file, "export"):
        click.echo(f"{file} is an exported tour, so it is played on a new board.", err=True)
        grid = options.read_with_notes(file, options.read_options(None, (), (), (), None))
        if not asked.chooses_a_tour:
            asked.source = file
            asked.grid = grid
        _play_on_a_new_board(asked, asked.board(grid.board, str(file)), delay)
    elif file.suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
        book = show_book(file)
        _animate(book, lambda board: asked.tour(asked.board(board, f"the Board of {file}"), None, str(file)), delay)
    else:
        raise InputError(f"{file} is not a workbook. To play the tour in a grid, use --from {file}.")


def _prepare_xlwings() -> None:
    from xl_knight.live.hosts import busy, excel

    excel.patch_xlwings()
    advice = "Waiting for Excel. Finish editing the cell (press Enter or Esc), or close its dialog."
    busy.on_long_wait.set(lambda: click.echo(advice, err=True))


def _play_on_a_new_board(asked: options.TourOptions, board: Board, delay: int | None) -> None:
    from xl_knight.live.hosts.opening import show_book
    from xl_knight.writing.macro_workbook import write_new_board

    require_live_size(board.rows, board.cols)
    tour = asked.tour(board, lambda other: require_live_size(other.board.rows, other.board.cols))
    # Excel keeps the file locked while it is open, so on Windows it stays behind in the temporary folder.
    with tempfile.TemporaryDirectory(prefix="xl-knight-", ignore_cleanup_errors=True) as folder:
        new = Path(folder, f"{Path(folder).name}.xlsx")
        write_new_board(new, board, hosts.default_host(), DEFAULT_DELAY_MS if delay is None else delay)
        book = show_book(new, as_copy=True)
    _animate(book, lambda board: tour, None)


def _animate(book: "xw.Book", tour_of: Callable[[Board], Tour], delay: int | None) -> None:
    from xl_knight.live.buttons import run
    from xl_knight.live.buttons.start import replay

    def announced(board: Board) -> Tour:
        tour = tour_of(board)
        click.echo(f"Playing {summary(tour)}.", err=True)
        return tour

    ending = run(book, partial(replay, announced, None if delay is None else delay / 1000))
    if ending.error:
        raise ending.error
    click.echo(ending.message)


@click.command(cls=Command)
@click.option("--try", "tries", is_flag=True, help="Also press Start in a temporary workbook.")
def doctor(tries: bool) -> int:
    """Check what the Start button needs here, and say how to fix it."""
    host = hosts.default_host()
    findings = list(examine(host))
    for subject, is_fine, detail, is_required in findings:
        click.echo(f"{'ok' if is_fine else 'MISSING' if is_required else 'WARNING':7}  {subject}: {detail}")
    is_ready = all(finding.is_fine for finding in findings if finding.is_required)
    if tries:
        return _try_start(host, is_ready)
    if not is_ready:
        return 2
    click.echo(f"All is in place. Build the workbook here with: xl-knight workbook tour.xlsm\n{_OPENING[host]}")
    return 0


def _try_start(host: str, is_ready: bool) -> int:
    report = versions()
    works = False
    if is_ready:
        from xl_knight.live.trial import try_start
        from xl_knight.writing.macro_workbook import write_macro_workbook

        _prepare_xlwings()
        click.echo("Trying Start in a scratch workbook. If you are asked, enable its macros.", err=True)
        with tempfile.TemporaryDirectory(prefix="xl-knight-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, f"{Path(folder).name}.xlsm")
            write_macro_workbook(path, Board(8, 8), host)
            lines, works = try_start(path)
        report += lines
    else:
        report.append("Start: not tried, because something above is missing")
    click.echo("\n".join(["", "For a bug report:", *report, f"Result: Start {'works' if works else 'does not work'}"]))
    return 0 if works else 2

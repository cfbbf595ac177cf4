"""The command `check`: a verdict on each board of each file."""

import glob
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from xl_knight.cli import options
from xl_knight.cli.output import working
from xl_knight.errors import InputError, KnightError
from xl_knight.files.marking import Mark, mark
from xl_knight.files.reading import name_of, read_parts
from xl_knight.files.reading.grid import Grid, Hints, Part
from xl_knight.files.reading.verdict import checked_steps
from xl_knight.files.report import is_untouched_report, report_of
from xl_knight.files.saving import Target, require_suffix
from xl_knight.tours.features import description


@click.command()
@click.argument("files", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@click.option("--closed", is_flag=True, help="Demand a closed tour.")
@click.option("--size", metavar="8|5x12", help="Rows by columns, for a file that does not show them.")
@options.without
@options.hole_mark
@options.free_mark
@click.option(
    "--task", type=options.FILE, metavar="FILE", help="The board, holes and steps that each answer must keep."
)
@click.option("--report", type=options.FILE, metavar="FILE.csv", help="Also write a table of the verdicts.")
@click.option("--describe", is_flag=True, help="Also give each tour's symmetry, sums, turns and crossings.")
def check(
    files: tuple[Path, ...], closed: bool, task: Path | None, report: Path | None, describe: bool, **given: Any
) -> int:
    """Say whether each grid or list of moves is a tour, or name its first fault.

    FILE is a workbook or any text, and - is standard input. The exit status is the worst of all.
    """
    hints = options.hints_from(**given)
    tasks = _read_task(task, hints) if task else []
    paths = _expanded(files)
    target = None
    if report:
        require_suffix(report, ".csv")
        target = Target(report, is_untouched_report, force=None)
        target.check()
        paths = [path for path in paths if not _is_same_file(path, report)]  # a wildcard finds an earlier report
    marks = []
    for path in paths:
        results = list(_marks(path, hints, closed, tasks))
        is_alone = len(paths) == len(results) == 1
        for name, result, notes in results:
            _print(name, result, notes, is_alone)
            if describe and result.tour:
                click.echo("\n".join(f"  {label}: {text}" for label, text in description(result.tour).items()))
            marks.append((name, result._replace(tour=None)))  # a tour can be large
    if target:
        with target.open() as stream:
            stream.write(report_of(marks))
        click.echo(f"Wrote {report}.", err=True)
    return max((result.status for _, result in marks), default=0)


def _expanded(files: tuple[Path, ...]) -> list[Path]:
    """Windows leaves wildcards to the program. Excel's marker for an open file is no answer."""
    paths = []
    for file in files:
        is_a_pattern = any(mark in str(file) for mark in "*?") and not os.path.lexists(file)
        matches = glob.glob(str(file).replace("[", "[[]")) if is_a_pattern else []
        paths += [Path(match) for match in sorted(matches)] or [file]
    return [path for path in paths if not path.name.startswith("~$")] or paths


def _is_same_file(one: Path, other: Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and one.samefile(other)


def _read_task(path: Path, hints: Hints) -> list[Grid]:
    tasks = []
    for part in read_parts(path, replace(hints, is_opening=True)):
        if not isinstance(part, Grid):
            raise InputError(f"Cannot read the task {name_of(path)}: {part.cause}")
        try:
            checked_steps(part)
        except KnightError as error:
            raise InputError(f"The task {name_of(path)} cannot be set. {error}") from None
        tasks.append(part)
    return tasks


def _marks(path: Path, hints: Hints, closed: bool, tasks: list[Grid]) -> Iterator[tuple[str, Mark, list[str]]]:
    """Yield the name, the mark and the notes of each board in the file."""
    name = name_of(path)
    if len({task.board for task in tasks}) == 1:
        board = tasks[0].board
        holes = tuple(map(board.name, board.without))
        hints = replace(hints, size=(board.rows, board.cols), holes=holes, has_all_holes=True)
    try:
        with working("Reading"):
            parts = read_parts(path, hints)
    except KnightError as error:
        yield name, Mark("unreadable", 2, str(error), fault=str(error)), []
        return
    pairs = _with_their_tasks(parts, tasks)
    for part, task in pairs:
        if isinstance(part, Grid):
            title = f"{name}, {part.title}" if len(pairs) > 1 else name
            yield title, _other_size(part, hints, task) or mark(part, closed, task), part.notes
        elif part:
            yield name, Mark("unreadable", 2, f"Cannot read {name}: {part.cause}", fault=part.cause), []
        elif task:
            fault = "this board of the task is missing"
            yield f"{name}, {task.title}", Mark("not the task", 1, f"Not an answer to the task: {fault}.", 0, fault), []


def _with_their_tasks(parts: list[Part], tasks: list[Grid]) -> list[tuple[Part | None, Grid | None]]:
    """A task of several boards is matched by the names of its sheets, or else in order."""
    if len(tasks) < 2:
        return [(part, tasks[0] if tasks else None) for part in parts]
    grids = [part for part in parts if isinstance(part, Grid)]
    by_sheet = {part.sheet: part for part in parts if part.sheet}
    has_the_names = any(task.sheet in by_sheet for task in tasks)
    in_order: list[Part | None] = [*grids, *[None] * len(tasks)]
    answers = [by_sheet.get(str(task.sheet)) for task in tasks] if has_the_names else in_order
    pairs: list[tuple[Part | None, Grid | None]] = list(zip(answers, tasks, strict=False))
    return pairs + [(part, None) for part in parts if not isinstance(part, Grid) and part not in answers]


def _other_size(grid: Grid, hints: Hints, task: Grid | None) -> Mark | None:
    if task or hints.size in (None, grid.position.numbers.shape):
        return None
    fault = "its board is {}, and --size gives {}x{}".format(grid.board, *hints.size or ())
    return Mark("not the task", 1, f"Not a tour of that board: {fault}.", len(grid.position.route), fault)


def _print(name: str, result: Mark, notes: list[str], is_alone: bool) -> None:
    for note in notes:
        click.echo(note if is_alone else f"{name}: {note}", err=True)
    if result.status == 0:
        click.echo(f"{name} is {result.text}.")
    elif result.verdict == "unreadable":
        click.echo(result.text, err=is_alone)
    else:
        click.echo(result.text if is_alone else f"{name}: {result.text}")

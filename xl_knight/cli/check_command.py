"""The command `check`: a verdict on each board of each file."""

import glob
import os
from pathlib import Path
from typing import Any

import click

from xl_knight.cli import options
from xl_knight.cli.output import working
from xl_knight.files.grading import Grade, grade_file, read_task
from xl_knight.files.report import is_untouched_report, report_of
from xl_knight.files.saving import Target, require_suffix
from xl_knight.tours.features import description


@click.command()
@click.argument("files", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@click.option("--closed", is_flag=True, help="Demand a closed tour.")
@click.option("--size", metavar="8|5x12", help="Rows by columns, for a file that does not show them.")
@options.without
@options.area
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
    read_options = options.read_options(**given)
    tasks = read_task(task, read_options) if task else []
    paths = _expanded(files)
    target = None
    if report:
        require_suffix(report, ".csv")
        target = Target(report, is_untouched_report, force=None)
        target.check()
        paths = [path for path in paths if not _is_same_file(path, report)]  # a wildcard finds an earlier report
    grades = []
    for path in paths:
        with working("Reading"):
            results = list(grade_file(path, read_options, closed, tasks))
        is_alone = len(paths) == len(results) == 1
        for name, result, notes in results:
            _print(name, result, notes, is_alone)
            if describe and result.tour:
                click.echo("\n".join(f"  {label}: {text}" for label, text in description(result.tour).items()))
            grades.append((name, result._replace(tour=None)))  # a tour can be large
    if target:
        with target.open() as stream:
            stream.write(report_of(grades))
        click.echo(f"Wrote {report}.", err=True)
    return max((result.status for _, result in grades), default=0)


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


def _print(name: str, result: Grade, notes: list[str], is_alone: bool) -> None:
    for note in notes:
        click.echo(note if is_alone else f"{name}: {note}", err=True)
    if result.status == 0:
        click.echo(f"{name} is {result.text}.")
    elif result.verdict == "unreadable":
        click.echo(result.text, err=is_alone)
    else:
        click.echo(result.text if is_alone else f"{name}: {result.text}")

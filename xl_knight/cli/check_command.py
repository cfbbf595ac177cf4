"""The command `check`: a verdict on each board of each file."""

import glob
import os
from pathlib import Path
from typing import Any

import click

from xl_knight.classroom.marking import Result, mark_file, read_tasks
from xl_knight.classroom.report import check_report_target, is_a_report, write_report
from xl_knight.cli import options
from xl_knight.cli.output import working
from xl_knight.errors import InputError
from xl_knight.reading import name_of
from xl_knight.tours.features import description


@click.command(short_help="Say whether a grid or a list is a tour, or mark a class.")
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
@click.option(
    "--report", type=options.FILE, metavar="FILE", help="Also write a mark book (.xlsx), or the verdicts (.csv)."
)
@click.option("--describe", is_flag=True, help="Also give each tour's symmetry, sums, turns and crossings.")
def check(
    files: tuple[Path, ...], closed: bool, task: Path | None, report: Path | None, describe: bool, **given: Any
) -> int:
    """Say whether each grid or list of moves is a tour, or name its first fault.

    FILE is a workbook or any text, and - is standard input. The exit status is the worst of all.
    """
    read_options = options.read_options(**given)
    tasks = read_tasks(task, read_options, closed) if task else []
    paths = _without_reports(_expanded(files), report)
    if report:
        check_report_target(report)
    marked = []
    for path in paths:
        with working("Reading"):
            results = list(mark_file(path, read_options, closed, tasks))
        for result in results:
            _print(result, is_alone=len(paths) == len(results) == 1)
            if describe and (tour := result.grade.tour):
                click.echo("\n".join(f"  {label}: {text}" for label, text in description(tour).items()))
        # A tour can be large.
        marked.append((name_of(path), [one._replace(grade=one.grade._replace(tour=None)) for one in results]))
    if report:
        write_report(report, marked, tasks)
        click.echo(f"Wrote {report}.", err=True)
    return max(result.grade.status for _, results in marked for result in results)


def _expanded(files: tuple[Path, ...]) -> list[Path]:
    """Windows leaves wildcards to the program. Excel's marker for an open file is no answer."""
    paths = []
    for file in files:
        is_a_pattern = any(mark in str(file) for mark in "*?") and not os.path.lexists(file)
        matches = glob.glob(str(file).replace("[", "[[]")) if is_a_pattern else []
        paths += [Path(match) for match in sorted(matches)] or [file]
    return [path for path in paths if not path.name.startswith("~$")] or paths


def _without_reports(paths: list[Path], report: Path | None) -> list[Path]:
    """A wildcard finds earlier reports too."""
    answers = [path for path in paths if path != report or os.path.exists(path)]
    answers = [path for path in answers if not is_a_report(path)]
    if not answers:
        raise InputError(f"{paths[0]} is a report, and no answer. Name the files that are to be checked.")
    return answers


def _print(result: Result, is_alone: bool) -> None:
    name, grade = result.title, result.grade
    for note in result.notes:
        click.echo(note if is_alone else f"{name}: {note}", err=True)
    if grade.status == 0:
        click.echo(f"{name} is {grade.text}.")
    elif grade.verdict == "unreadable":
        click.echo(grade.text, err=is_alone)
    else:
        click.echo(grade.text if is_alone else f"{name}: {grade.text}")

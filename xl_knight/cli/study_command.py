"""The command `study`, and its lists of sizes and rules."""

import codecs
import csv
import re
from functools import partial
from pathlib import Path

import click

from xl_knight.cli import options
from xl_knight.cli.help import Command
from xl_knight.cli.output import working
from xl_knight.errors import InputError, quoted
from xl_knight.tours.board import Board
from xl_knight.tours.request import choose_seed
from xl_knight.tours.rules.table import RULES, Rule, parse_rule
from xl_knight.tours.study import SIZES, RunRow, run_study
from xl_knight.writing import seal
from xl_knight.writing.saving import Target, require_suffix


@click.command(cls=Command)
@click.argument("file", type=options.FILE)
@click.option(
    "--sizes",
    default="5-15",
    show_default=True,
    metavar="5-15|8,5x12",
    help="Sides of square boards, or rows by columns.",
)
@click.option("--rules", default=",".join(RULES), metavar="NAME,NAME", help="The rules to compare.  [default: all]")
@click.option("--trials", default=20, show_default=True, metavar="N", help="Runs of a random rule from each start.")
@options.order
@options.seed
@options.force
def study(file: Path, sizes: str, rules: str, trials: int, order: str | None, seed: int | None, force: bool) -> None:
    """Compare how often each rule finishes a tour. FILE is an .xlsx with charts, or a .csv of the runs."""
    from xl_knight.cli.workers import map_on_all_cores

    is_a_table = require_suffix(file, ".xlsx", ".csv") == ".csv"
    if trials < 1:
        raise InputError(f"A study cannot have {trials} trials. Change --trials to 1 or more.")
    boards = parse_sizes(sizes)
    target = Target(file, None if is_a_table else partial(seal.is_untouched, kind="study"), force)
    target.check()
    with working("Playing"):
        results = run_study(boards, parse_rules(rules), trials, choose_seed(seed), map_on_all_cores, order)
    with working("Writing"), target.open() as stream:
        if is_a_table:
            table = csv.DictWriter(codecs.getwriter("utf-8")(stream), RunRow.__annotations__, lineterminator="\n")
            table.writeheader()
            table.writerows(results.rows())
        else:
            from xl_knight.writing.xlsx.study_workbook import write_study

            write_study(results, stream)
    click.echo(f"Wrote {file}: {len(results.visited):,} runs, seed {results.seed}.")


def parse_sizes(text: str) -> list[Board]:
    """
    >>> [str(board) for board in parse_sizes("5-7, 50, 3x10")]
    ['5x5', '3x10', '6x6', '7x7', '50x50']
    """
    sizes: set[tuple[int, int]] = set()
    for part in text.split(","):
        span = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", part)
        sides = range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0)
        if sides and sides[0] in SIZES and sides[-1] in SIZES:
            sizes.update((side, side) for side in sides)
        elif rectangle := re.fullmatch(r"\s*(\d{1,4})\s*[xX×]\s*(\d{1,4})\s*", part):
            sizes.add((int(rectangle[1]), int(rectangle[2])))
        else:
            raise InputError(
                f"{quoted(text)} is not a list of sizes. "
                f"Give sides from {SIZES[0]} to {SIZES[-1]} or rectangles, such as 5-15 or 8,50,5x12."
            )
    return [Board(*size) for size in sorted(sizes, key=lambda size: (size[0] * size[1], size))]


def parse_rules(text: str) -> list[Rule]:
    """
    >>> [rule.name for rule in parse_rules("Random, warnsdorff,random")]
    ['random', 'warnsdorff']
    """
    return list(dict.fromkeys(map(parse_rule, re.split(r"[,\s]+", text.strip(", ")))))

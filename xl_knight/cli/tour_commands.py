"""The commands that need no spreadsheet program."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from xl_knight.cli import options
from xl_knight.cli.output import working
from xl_knight.errors import InputError, LeaveOut, NoTourError, either
from xl_knight.tours import counting
from xl_knight.tours.board import Board, counted, describe
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.drawing.scene import Look, Picture, Style
from xl_knight.tours.faults import Faults
from xl_knight.tours.listing import tours_of
from xl_knight.tours.position import Position
from xl_knight.tours.solving.methods import has_tour
from xl_knight.tours.solving.solve import refusal
from xl_knight.tours.tour import Tour, summary
from xl_knight.writing.export import Export, format_for, write_export
from xl_knight.writing.saving import Target
from xl_knight.writing.text import lines_of_holes, text_lines


@click.command(short_help="Write a tour as a workbook, a picture or text.")
@click.argument("file", type=options.FILE)
@options.tour_options
@options.moves
@click.option(
    "--style",
    type=click.Choice(["numbers", "line"], case_sensitive=False),
    help="Number each step, or draw the path alone.",
)
@click.option("--pixels", type=int, metavar="N", help="A picture's longer side.")
@click.option("--unfinished", is_flag=True, help="Draw what --from holds, and mark any fault.")
@options.force
def export(
    file: Path, as_moves: bool, style: Style | None, pixels: int | None, unfinished: bool, force: bool, **given: Any
) -> None:
    """Write a tour as .xlsx, .csv, .txt, .json, .png, .svg, .pdf or .gif."""
    asked, look = options.TourOptions(**given, is_attempt=unfinished), Look(style, pixels)
    board = asked.board()
    asked.require_other_than_the_source(file)
    kind = format_for(file, board, look, options.FlagWording())
    if as_moves and not kind.lists_moves:
        raise InputError("--moves is for a .txt or a .csv file. Choose such a name, or leave out --moves.")
    if unfinished and not kind.draw:
        raise InputError("--unfinished is for pictures. Name a .png, .svg, .pdf or .gif file.")
    target = Target(file, kind.is_untouched, force)
    target.check()
    if unfinished and kind.draw:
        picture = _unfinished_picture(asked, board, look)
        with working("Writing"), target.open() as stream:
            kind.draw(picture, stream)
        click.echo(f"Wrote {file}: {picture.title.removeprefix('Picture of ')}.")
        return
    tour = asked.tour(board, lambda other: format_for(file, other.board, look))
    with working("Writing"):
        write_export(Export(tour, file.name, as_moves, look), target)
    click.echo(f"Wrote {file}: {summary(tour)}.")


def _unfinished_picture(asked: options.TourOptions, board: Board, look: Look) -> Picture:
    if asked.grid is None:
        raise InputError("--unfinished draws the steps in a file. Add --from FILE.")
    if any((asked.start, asked.end, asked.closed, asked.rule, asked.symmetry, asked.scramble)):
        raise InputError("--unfinished draws the file as it is. Leave out the options that choose a tour.")
    grid = asked.grid
    position = Position(board, grid.position.numbers)
    if stranded := [hole for hole in sorted(board.without) if position.numbers[hole]]:
        raise InputError(f"{asked.source} has a step on {board.name(stranded[0])}. Take that out of --without.")
    typo = grid.flaw if grid.typos else None
    fault = typo or Faults(position, board.name, grid.first).ignoring_gaps() or grid.flaw
    title = f"Picture of a path over {len(position.route):,} of {len(board):,} squares of the {describe(board)}"
    return Picture(position, f"{title}, where {fault}" if fault else title, look._replace(fault=fault))


@click.command()
@options.tour_options
@options.moves
def show(as_moves: bool, **given: Any) -> None:
    """Print a tour as a numbered board, or as a list of moves."""
    asked = options.TourOptions(**given)
    tour = asked.tour(asked.board())
    sys.stdout.writelines(text_lines(tour, as_moves))
    sys.stdout.flush()
    click.echo(f"This is {summary(tour)}.", err=True)


@click.command(short_help="Count the tours of a small board or a puzzle.")
@options.count_options
def count(**given: Any) -> None:
    """Print the exact number of directed tours of a small board, or of solutions to a puzzle."""
    asked = options.TourOptions(**given)
    request = asked.request(asked.board())
    with working("Counting"):
        number = counting.count(request, Deadline(asked.time_limit))
    click.echo(number)
    if request.has_clues:
        solutions = {0: "no solution", 1: "exactly one solution"}.get(number, "more than one solution")
        click.echo(f"The given steps have {solutions}.", err=True)
    elif asked.closed and asked.rule:
        click.echo("Each loop counts once for each start and direction in which it obeys the rule.", err=True)
    elif asked.closed and len(request.board) == 2 and number:
        click.echo("That is 1 loop, which is the same in both directions.", err=True)
    elif asked.closed and len(request.steps) < 2:
        loops = counted(number // 2, "loop")
        click.echo(f"That is {loops}, each counted once in each direction, wherever it starts.", err=True)


@click.command("list")
@options.count_options
@click.option("--most", type=click.IntRange(min=1), metavar="N", help="Stop after this many tours.")
def list_tours(most: int | None, **given: Any) -> None:
    """Print each tour that count counts, one to a line."""
    asked = options.TourOptions(**given)
    request = asked.request(asked.board())
    tours = islice(tours_of(request, Deadline(asked.time_limit)), most and min(most, sys.maxsize))
    if (first := next(tours, None)) is None:
        if request.rule and has_tour(replace(request, rule=None), Deadline(asked.time_limit)) is not False:
            raise NoTourError("No such tour obeys Warnsdorff's rule.", either(LeaveOut("rule")))
        with options.in_these_words(asked.wording()):
            raise refusal(request, Deadline(asked.time_limit), counting.may_have_tours)
    try:
        sys.stdout.writelines(_as_they_come(chain([first], tours)))
    finally:
        sys.stdout.writelines(lines_of_holes(request.board))


def _as_they_come(tours: Iterable[Tour]) -> Iterator[str]:
    for tour in tours:
        yield " ".join(tour.names) + "\n"
        sys.stdout.flush()

"""The commands that need no spreadsheet program."""

import sys
from pathlib import Path
from typing import Any

import click

from xl_knight.cli import options
from xl_knight.cli.output import working
from xl_knight.errors import InputError
from xl_knight.files.export import Export, export_target, format_for, write_export
from xl_knight.files.pictures.scene import Look, Picture, Style, require_room
from xl_knight.files.text import text_lines
from xl_knight.tours import counting
from xl_knight.tours.board import Board, describe
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.faults import Faults
from xl_knight.tours.position import Position
from xl_knight.tours.tour import summary


@click.command()
@click.argument("file", type=options.FILE)
@options.tour_options
@options.moves
@click.option("--style", type=click.Choice(["numbers", "line"], case_sensitive=False), help="line is the path alone.")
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
    target, kind = export_target(file, board, force), format_for(file, board)
    if as_moves and not kind.lists_moves:
        raise InputError("--moves is for a .txt or a .csv file. Choose such a name, or leave out --moves.")
    if kind.draw:
        require_room(board, look, kind.max_pixels)
    elif style or pixels is not None or unfinished:
        raise InputError("--style, --pixels and --unfinished are for pictures. Name a .png, .svg, .pdf or .gif file.")
    if pixels and file.suffix.lower() == ".pdf":
        raise InputError("A .pdf fills its page and has no pixels. Leave out --pixels.")
    target.check()
    if unfinished and kind.draw:
        picture = _unfinished_picture(asked, board, look)
        with working("Writing"), target.open() as stream:
            kind.draw(picture, stream)
        click.echo(f"Wrote {file}: {picture.title.removeprefix('Picture of ')}.")
        return
    tour = asked.tour(board)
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
    # A gap is no fault, as a puzzle is filled in any order.
    faults = Faults(position, board.name, grid.first)
    fault = (
        (grid.flaw if grid.typos else None) or faults.repeated() or faults.too_high() or faults.bad_move() or grid.flaw
    )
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


@click.command()
@options.size
@options.start
@options.end
@click.option("--closed", is_flag=True, help="Closed tours only.")
@options.shape_options
@click.option(
    "--rule",
    type=click.Choice(["warnsdorff"], case_sensitive=False),
    help="Only tours that obey Warnsdorff's rule, with every tie followed.",
)
@options.time_limit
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
    elif asked.closed and len(request.steps) < 2:
        click.echo(f"That is {number // 2:,} loops, each counted once in each direction, wherever it starts.", err=True)

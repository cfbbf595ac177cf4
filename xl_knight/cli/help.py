"""The commands by use, and the layout of --help. A command's module is imported only when it is run."""

from pkgutil import resolve_name
from typing import NamedTuple

import click


class _Entry(NamedTuple):
    """A command in the help. `place` is its module and its function."""

    place: str
    summary: str
    example: str


_COMMANDS = {
    "Make a tour, and watch it": {
        "export": _Entry("tour_commands:export", "Save a tour as a workbook, a picture or text.", "tour.xlsx --closed"),
        "workbook": _Entry("live_commands:workbook", "Build the workbook that has the Start button.", "tour.xlsm"),
        "show": _Entry("tour_commands:show", "Print a tour here.", "--size 6 --start a1"),
        "play": _Entry("live_commands:play", "Animate a tour in Excel or Calc, with no macro.", "--start e4"),
    },
    "For a class": {
        "game": _Entry("handout_commands:game", "Write a board to tour by hand.", "game.xlsx --size 6"),
        "puzzle": _Entry("handout_commands:puzzle", "Write puzzles and their key.", "week1.xlsx week1.pdf --count 3"),
        "check": _Entry(
            "check_command:check",
            "Check a tour, or mark a class.",
            "returned --task week1.xlsx --report marks.xlsx",
        ),
    },
    "Experiments": {
        "count": _Entry("count_commands:count", "Count or estimate the tours of a board.", "--size 5"),
        "list": _Entry("count_commands:list_tours", "Print every tour of a board.", "--size 5 --most 10"),
        "study": _Entry("study_command:study", "Compare how often each rule finishes.", "results.xlsx --sizes 5-8"),
    },
    "Setting up Excel or Calc": {
        "doctor": _Entry("live_commands:doctor", "Check what the Start button needs.", "--try"),
        "addin": _Entry("live_commands:addin", "Build an Excel add-in with a ribbon tab.", "knight.xlam"),
    },
}
_ENTRIES = {name: entry for group in _COMMANDS.values() for name, entry in group.items()}
# Any option that is not here comes first, as the command's own.
_SECTIONS = {
    "The board": ("--size", "--without"),
    "The tour": ("--start", "--end", "--closed", "--symmetry", "--scramble", "--fewest"),
    "The search": ("--rule", "--order", "--seed", "--time-limit"),
    "Reading a file": ("--from", "--range", "--hole-mark", "--free-mark"),
}
_SECTION_OF = {option: section for section, options in _SECTIONS.items() for option in options}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_ENTRIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"xl_knight.cli.{_ENTRIES[cmd_name].place}") if cmd_name in _ENTRIES else None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, entries in _COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(8), entry.summary) for name, entry in entries.items()])
        click.Command.format_options(self, ctx, formatter)


class Command(click.Command):
    """A command whose help has an example, and its options in groups."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write_text(f"xl-knight {self.name} {_ENTRIES[str(self.name)].example}")
        flags = [one for one in self.get_params(ctx) if isinstance(one, click.Option)]
        for section in ("Options", *_SECTIONS):
            options = (one for one in flags if _SECTION_OF.get(one.opts[0], "Options") == section)
            if rows := list(filter(None, (option.get_help_record(ctx) for option in options))):
                with formatter.section(section):
                    formatter.write_dl(rows)

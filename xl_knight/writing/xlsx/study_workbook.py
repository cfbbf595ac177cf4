"""The study as a workbook: rates and their chart, a sheet of grids for each size, and the raw runs."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from statistics import fmean
from typing import BinaryIO

from openpyxl.chart.axis import ChartLines
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.errors import listed
from xl_knight.tours.board import Board, Square, column_name, consecutive_runs
from xl_knight.tours.rules.walk import VBA_ORDER
from xl_knight.tours.study import EVERY_START_UP_TO, Rate, Study
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.draft import (
    HEADING_LOOK,
    Draft,
    Value,
    aligned,
    anchor,
    box,
    fill,
    fit_to_page,
    font,
    set_heights,
    set_widths,
)
from xl_knight.writing.xlsx.package import write_package

_CELL = {"alignment": aligned(), "border": box(style.RULE_LINE)}
_MARKERS = ("circle", "square", "triangle", "x", "diamond", "plus", "star", "dash")
_COMPLETE, _NEARLY, _SHORT = "8FD0A0", "FFF1C2", "E0685A"
_CHART_ROWS = 20
_PRINTED_RUNS = 40

Reach = dict[tuple[int, str, Square], list[int]]


def write_study(study: Study, stream: BinaryIO) -> None:
    draft = Draft("study")
    rates = {(board.rows, rule): rate for (board, rule), rate in study.rates().items()}  # its boards are square
    _add_summary(draft, study, rates)
    reach: Reach = defaultdict(list)
    for run, visited in study.visited.items():
        reach[run.board.rows, run.rule, run.start].append(visited)
    headings = ("Size", "Rule", "Start", "Trial", "Visited", "Squares", "Complete")
    draft.table_sheet("Runs", headings, len(study.visited), _runs(study))
    # The raw runs are for a pivot table. Printed whole, they would fill hundreds of pages.
    draft.book["Runs"].print_area = str(Area(1, 1, min(_PRINTED_RUNS, len(study.visited)) + 1, len(headings)))
    for board in study.starts:
        _add_grids(draft, study, board.rows, rates, reach)
    write_package(draft, stream)


def _runs(study: Study) -> Iterator[list[Value]]:
    for (board, rule, start, trial), visited in study.visited.items():
        yield [board.rows, rule, board.name(start), trial, visited, len(board), int(visited == len(board))]


def _add_heading(draft: Draft, sheet: Worksheet, title: str, *notes: str) -> None:
    set_widths(sheet, 1, 12)
    set_heights(sheet, 1, 38)
    draft.put(sheet, cell_at(1, 2), title, font=font(18, bold=True), alignment=aligned("left"))
    for row, note in enumerate(notes, 2):
        draft.put(sheet, cell_at(row, 2), note, font=font(10, style.MUTED))


def _sizes_option(sizes: list[int]) -> str:
    runs = consecutive_runs(sizes)
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _add_summary(draft: Draft, study: Study, rates: dict[tuple[int, str], Rate]) -> None:
    sheet, sizes = draft.sheet("Summary"), [board.rows for board in study.starts]
    names = [rule.name for rule in study.rules]
    sampling = (
        f"Past {EVERY_START_UP_TO}x{EVERY_START_UP_TO} the starts are a sample, so every rate there has an interval."
    )
    _add_heading(
        draft,
        sheet,
        "How often does each rule finish?",
        f"No backing up. Starts that have no tour are left out. A rule that picks at random runs {study.trials:,} "
        f"times from each start. Any other runs once, with the order {VBA_ORDER}.",
        "A rate with no interval is exact. "
        + (sampling if sizes[-1] > EVERY_START_UP_TO else "Every start was tried."),
        f"xl-knight study again.xlsx --sizes {_sizes_option(sizes)} --rules {','.join(names)} "
        f"--trials {study.trials} --seed {study.seed}",
    )
    top, right = 7 + _CHART_ROWS, 2 + 3 * len(names)
    set_widths(sheet, 2, 48)
    draft.put(sheet, Area(top, 2, top + 1, 2), "Size", **HEADING_LOOK)
    for row, size in enumerate(sizes, top + 2):
        draft.put(sheet, cell_at(row, 2), size, font=font(bold=True), **_CELL)
    chart = charts.scatter_chart()
    # The two cycles differ in length, so that any number of rules can be told apart.
    for index, (rule, colour, marker) in enumerate(zip(names, cycle(style.SERIES), cycle(_MARKERS))):
        col, shares = 3 + 3 * index, []
        draft.put(sheet, Area(top, col, top, col + 2), rule, **HEADING_LOOK)
        for offset, (heading, pixels) in enumerate((("Rate", 60), ("Runs", 54), ("95% interval", 100))):
            draft.put(sheet, cell_at(top + 1, col + offset), heading, **HEADING_LOOK)
            set_widths(sheet, col + offset, pixels)
        for row, size in enumerate(sizes, top + 2):
            runs, tours, interval = rates[size, rule]
            shares.append((size, tours / runs))
            looks = {"font": font(bold=True), "fill": fill(style.INPUT), "number_format": "0.0%"}
            draft.put(sheet, cell_at(row, col), tours / runs, **looks, **_CELL)
            draft.put(sheet, cell_at(row, col + 1), runs, number_format="#,##0", **_CELL)
            draft.put(sheet, cell_at(row, col + 2), interval and f"{100 * interval[0]:.1f}–{interval[1]:.1%}", **_CELL)
        xs, ys = (Area(top + 2, at, top + 1 + len(sizes), at) for at in (2, col))
        chart.series.append(charts.series(rule, charts.Source(sheet.title, xs, ys, shares), charts.line(colour, 2)))
        chart.series[-1].marker = charts.dots(colour, 7, marker)
    chart.x_axis.title, chart.y_axis.title = "Side of the board", "Runs that make a tour"
    chart.x_axis.title.overlay = chart.y_axis.title.overlay = chart.legend.overlay = False
    chart.x_axis.scaling.min, chart.x_axis.scaling.max = sizes[0] - 1, sizes[-1] + 1
    chart.x_axis.majorUnit, chart.x_axis.majorGridlines = max(1, (sizes[-1] - sizes[0]) // 12), None
    chart.y_axis.scaling.min, chart.y_axis.scaling.max, chart.y_axis.majorUnit = 0, 1.05, 0.25
    chart.y_axis.number_format = "0%"
    chart.y_axis.majorGridlines = ChartLines(GraphicalProperties(ln=charts.line(style.RULE_LINE, 0.75)))
    sheet.add_chart(chart, anchor(Area(6, 2, top - 2, right)))
    draft.extras[sheet.title].alt_texts.append(
        "Each rule's completion rate by board size. The table below has the figures."
    )
    fit_to_page(sheet)


def _add_grids(draft: Draft, study: Study, size: int, rates: dict[tuple[int, str], Rate], reach: Reach) -> None:
    sheet, (rows, cols) = draft.sheet(f"{size}x{size}"), study.starts[Board(size, size)]
    at_random = [rule.name for rule in study.rules if rule.is_random]
    _add_heading(
        draft,
        sheet,
        f"{size} × {size}: squares visited from each start",
        f"Green and bold is a whole tour of {size**2:,}; the redder, the sooner the knight was stranded. "
        "× marks a start that has no tour, and is not counted as a failure.",
        (f"For {listed(at_random)}, each square shows the mean of {study.trials:,} trials." if at_random else "")
        + (" The starts are a sample: only the files and ranks shown were tried." if size > EVERY_START_UP_TO else ""),
    )
    across = min(len(study.rules), 4)
    set_widths(sheet, 2, max(22 + 7 * len(str(size**2)), 230 // (len(cols) + 1)), across * (len(cols) + 2))
    for index, rule in enumerate(rule.name for rule in study.rules):
        top, left = 7 + index // across * (len(rows) + 3), 3 + index % across * (len(cols) + 2)
        runs, tours, _ = rates[size, rule]
        draft.put(sheet, cell_at(top - 2, left - 1), f"{rule}: {tours:,} of {runs:,} runs", font=font(11, bold=True))
        set_heights(sheet, top, *[26] * len(rows))
        draft.put(sheet, cell_at(top - 1, left - 1), None, **HEADING_LOOK)
        for at, col in enumerate(cols, left):
            draft.put(sheet, cell_at(top - 1, at), column_name(col), **HEADING_LOOK)
        for line, row in enumerate(rows, top):
            draft.put(sheet, cell_at(line, left - 1), size - row, **HEADING_LOOK)
            for at, col in enumerate(cols, left):
                if visited := reach.get((size, rule, Square(row, col))):
                    # Rounding down keeps a start that ever failed from looking complete.
                    mean = int(10 * fmean(visited)) / 10
                    looks = {"font": font(9, bold=mean == size**2), "fill": fill(_colour(mean / size**2))}
                    draft.put(sheet, cell_at(line, at), mean, **looks, **_CELL)
                else:
                    draft.put(sheet, cell_at(line, at), "×", font=font(9, style.MUTED), fill=fill("E6E6E6"), **_CELL)
    fit_to_page(sheet)


def _colour(share: float) -> str:
    """Plain fills, not a colour scale, so that previews show them too."""
    if share == 1:
        return _COMPLETE
    pairs = zip(style.rgb(_SHORT), style.rgb(_NEARLY), strict=True)
    return bytes(round(short + (nearly - short) * round(share**2, 1)) for short, nearly in pairs).hex()

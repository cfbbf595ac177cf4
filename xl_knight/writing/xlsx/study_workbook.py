"""The study as a workbook: rates and their chart, a sheet of grids for each size, and the raw runs."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from statistics import fmean
from typing import Any, BinaryIO

from openpyxl.chart.axis import ChartLines
from openpyxl.chart.shapes import GraphicalProperties

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.errors import consecutive_runs, listed
from xl_knight.tours.board import Board, Square, column_name
from xl_knight.tours.rules.walk import VBA_ORDER
from xl_knight.tours.study import EVERY_START_UP_TO, Rate, Study
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.draft import HEADING_LOOK, Draft, Sheet, Value, aligned, box, fill, font
from xl_knight.writing.xlsx.package import write_package

_CELL = {"alignment": aligned(), "border": box(style.RULE_LINE)}
_MARKERS = ("circle", "square", "triangle", "x", "diamond", "plus", "star", "dash")
_COMPLETE = "8FD0A0"
_NEARLY = "FFF1C2"
_SHORT = "E0685A"
_WINDOW_WIDTH = 1200  # pixels, on a small screen
_CHART_ROWS = 20
_CHART_RIGHT = 17  # the column. With any number of rules, the chart and its legend then fit a small screen
_PRINTED_RUNS = 40

Reach = dict[tuple[Board, str, Square], list[int]]
Rates = dict[tuple[Board, str], Rate]


def write_study(study: Study, stream: BinaryIO) -> None:
    draft = Draft("study")
    rates = study.rates()
    _add_summary(draft, study, rates)
    reach: Reach = defaultdict(list)
    for run, visited in study.visited.items():
        reach[run.board, run.rule, run.start].append(visited)
    headings = ("Size", "Rule", "Start", "Trial", "Visited", "Squares", "Complete")
    runs = draft.add_table("Runs", headings, len(study.visited), _runs(study))
    # The raw runs are for a pivot table. Printed whole, they would fill hundreds of pages.
    runs.api.print_area = str(Area(1, 1, min(_PRINTED_RUNS, len(study.visited)) + 1, len(headings)))
    for board in study.starts:
        _add_grids(draft, study, board, rates, reach)
    write_package(draft, stream)


def _runs(study: Study) -> Iterator[list[Value]]:
    for (board, rule, start, trial), visited in study.visited.items():
        yield [_size_of(board), rule, board.name(start), trial, visited, len(board), int(visited == len(board))]


def _size_of(board: Board) -> int | str:
    return board.rows if board.rows == board.cols else str(board)


def _is_sampled(board: Board) -> bool:
    return max(board.rows, board.cols) > EVERY_START_UP_TO


def _command(study: Study) -> str:
    runs = consecutive_runs(board.rows for board in study.starts if board.rows == board.cols)
    sizes = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    sizes += [str(board) for board in study.starts if board.rows != board.cols]
    order = "" if study.order == VBA_ORDER else f" --order {study.order}"
    rules = ",".join(rule.name for rule in study.rules)
    runs_of = f"--rules {rules} --trials {study.trials}{order} --seed {study.seed}"
    return f"xl-knight study again.xlsx --sizes {','.join(sizes)} {runs_of}"


def _add_summary(draft: Draft, study: Study, rates: Rates) -> None:
    sheet = draft.add_sheet("Summary")
    boards = list(study.starts)
    sampling = (
        f"Past {EVERY_START_UP_TO}x{EVERY_START_UP_TO} the starts are a sample, so every rate there has an interval."
    )
    sheet.set_widths(1, 12)
    sheet.put_title(
        2,
        "How often does each rule finish?",
        f"No backing up. Starts that have no tour are left out. A rule that picks at random runs {study.trials:,} "
        f"times from each start. Any other runs once, with the order {study.order}.",
        "A rate with no interval is exact. "
        + (sampling if any(map(_is_sampled, boards)) else "Every start was tried."),
        _command(study),
    )
    top = 7 + _CHART_ROWS
    right = 2 + 3 * len(study.rules)
    sheet.set_widths(2, 56)
    sheet.put(Area(top, 2, top + 1, 2), "Size", **HEADING_LOOK)
    sides = [round(math.sqrt(len(board)), 2) for board in boards]  # a rectangle is drawn as a square of its area
    xs = Area(top + 2, right + 2, top + 1 + len(boards), right + 2)
    sheet.hide_column(xs.left)
    for row, (board, side) in enumerate(zip(boards, sides, strict=True), top + 2):
        sheet.put(cell_at(row, 2), _size_of(board), font=font(bold=True), **_CELL)
        sheet.put(cell_at(row, xs.left), side)
    chart = _chart_of_rates(sides, has_rectangles=any(board.rows != board.cols for board in boards))
    # The two cycles differ in length, so that any number of rules can be told apart.
    for index, (rule, colour, marker) in enumerate(zip(study.rules, cycle(style.SERIES), cycle(_MARKERS))):
        col = 3 + 3 * index
        own = [rates[board, rule.name] for board in boards]
        _add_rates(sheet, cell_at(top, col), rule.name, own)
        points = [(side, rate.tours / rate.runs) for side, rate in zip(sides, own, strict=True)]
        source = charts.SeriesData(sheet.title, xs, xs._replace(left=col, right=col), points)
        chart.series.append(charts.series(rule.name, source, charts.line(colour, 2), charts.dots(colour, 7, marker)))
    alt_text = "Each rule's completion rate by board size. The table below has the figures."
    sheet.add_chart(chart, Area(6, 2, top - 2, _CHART_RIGHT), alt_text)
    sheet.fit_to_page()


def _add_rates(sheet: Sheet, corner: Area, rule: str, rates: list[Rate]) -> None:
    top, col, _, _ = corner
    sheet.put(Area(top, col, top, col + 2), rule, **HEADING_LOOK)
    for offset, (heading, pixels) in enumerate((("Rate", 60), ("Runs", 54), ("95% interval", 100))):
        sheet.put(cell_at(top + 1, col + offset), heading, **HEADING_LOOK)
        sheet.set_widths(col + offset, pixels)
    for row, (runs, tours, interval) in enumerate(rates, top + 2):
        looks = {"font": font(bold=True), "fill": fill(style.INPUT), "number_format": "0.0%"}
        sheet.put(cell_at(row, col), tours / runs, **looks, **_CELL)
        sheet.put(cell_at(row, col + 1), runs, number_format="#,##0", **_CELL)
        sheet.put(cell_at(row, col + 2), interval and f"{100 * interval[0]:.1f}–{interval[1]:.1%}", **_CELL)


def _chart_of_rates(sides: list[float], has_rectangles: bool) -> Any:
    chart = charts.scatter_chart()
    across = chart.x_axis
    across.title = "Side of a square board of that area" if has_rectangles else "Side of the board"
    across.scaling.min = int(sides[0]) - 1
    across.scaling.max = int(sides[-1]) + 1
    across.majorUnit = max(1, int(sides[-1] - sides[0]) // 12)
    across.majorGridlines = None
    up = chart.y_axis
    up.title = "Runs that make a tour"
    up.scaling.min = 0
    up.scaling.max = 1.05
    up.majorUnit = 0.25
    up.number_format = "0%"
    up.majorGridlines = ChartLines(GraphicalProperties(ln=charts.line(style.RULE_LINE, 0.75)))
    across.title.overlay = up.title.overlay = chart.legend.overlay = False
    return chart


def _add_grids(draft: Draft, study: Study, board: Board, rates: Rates, reach: Reach) -> None:
    sheet = draft.add_sheet(str(board))
    rows, cols = study.starts[board]
    at_random = [rule.name for rule in study.rules if rule.is_random]
    sheet.set_widths(1, 12)
    sheet.put_title(
        2,
        f"{board.rows} × {board.cols}: squares visited from each start",
        f"Green and bold is a whole tour of {len(board):,}; the redder, the sooner the knight was stranded. "
        "× marks a start that has no tour, and is not counted as a failure.",
        (f"For {listed(at_random)}, each square shows the mean of {study.trials:,} trials." if at_random else "")
        + (" The starts are a sample: only the files and ranks shown were tried." if _is_sampled(board) else ""),
    )
    width = max(22 + 7 * len(str(len(board))), 230 // (len(cols) + 1))
    across = max(1, _WINDOW_WIDTH // (width * (len(cols) + 2)))
    sheet.set_widths(2, width, across * (len(cols) + 2))
    for index, rule in enumerate(rule.name for rule in study.rules):
        top = 7 + index // across * (len(rows) + 3)
        left = 3 + index % across * (len(cols) + 2)
        runs, tours, _ = rates[board, rule]
        sheet.put(cell_at(top - 2, left - 1), f"{rule}: {tours:,} of {runs:,} runs", font=font(11, bold=True))
        sheet.set_heights(top, *[26] * len(rows))
        sheet.put(cell_at(top - 1, left - 1), None, **HEADING_LOOK)
        for at, col in enumerate(cols, left):
            sheet.put(cell_at(top - 1, at), column_name(col), **HEADING_LOOK)
        for line, row in enumerate(rows, top):
            sheet.put(cell_at(line, left - 1), board.rows - row, **HEADING_LOOK)
            for at, col in enumerate(cols, left):
                _add_reach(sheet, cell_at(line, at), reach.get((board, rule, Square(row, col))), len(board))
    sheet.fit_to_page(is_wide=False)


def _add_reach(sheet: Sheet, cell: Area, visited: list[int] | None, squares: int) -> None:
    if visited:
        mean = int(10 * fmean(visited)) / 10  # rounding down keeps a start that ever failed from looking complete
        sheet.put(cell, mean, font=font(9, bold=mean == squares), fill=fill(_colour(mean / squares)), **_CELL)
    else:
        sheet.put(cell, "×", font=font(9, style.MUTED), fill=fill("E6E6E6"), **_CELL)


def _colour(share: float) -> str:
    """Return the fill for a share of the board. Previews would not show a colour scale."""
    if share == 1:
        return _COMPLETE
    pairs = zip(style.rgb(_SHORT), style.rgb(_NEARLY), strict=True)
    return bytes(round(short + (nearly - short) * round(share**2, 1)) for short, nearly in pairs).hex()

"""Handouts and keys as .xlsx, a sheet to a board. The player types on the left, and the path grows on the right."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, BinaryIO

from openpyxl.styles import Border, Side

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.classroom.handouts import Handout, Key, kind_of, tasks_of
from xl_knight.classroom.handouts.referee import Referee
from xl_knight.tours.board import THREE_DIGITS
from xl_knight.tours.deadline import report_progress
from xl_knight.tours.position import Position
from xl_knight.tours.puzzles.making import Puzzle
from xl_knight.tours.tour import Tour
from xl_knight.workbook_format import HINTS_LABEL, HINTS_NOTE, NAME_LABEL
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.board import PALE, Layout, draw_board
from xl_knight.writing.xlsx.draft import UNLOCKED, Draft, Sheet, aligned, box, fill, font, highlight
from xl_knight.writing.xlsx.package import write_package
from xl_knight.writing.xlsx.table import HelperTable

_MAX_SMALL_SIDE = 8  # of a board that has room for large squares
_STATUS_ROW = 5
_SETTINGS_ROW = 7
_TOP = 10
_MIN_WIDTH = 760  # pixels, for the rules
_STATES = {"wrong": style.WRONG, "knight": style.END, "legal": style.LEGAL, "cut": style.CUT_OFF}


def write_tasks(tasks: Sequence[Handout], stream: BinaryIO) -> None:
    draft = Draft(kind_of(tasks))
    for done, task in enumerate(tasks):
        report_progress(done, len(tasks))
        _add_task(draft.add_sheet(task.name), task)
    write_package(draft, stream)


def write_key(key: Key, stream: BinaryIO) -> None:
    draft = Draft(key.kind)
    for task, puzzle in zip(tasks_of(key.puzzles), key.puzzles, strict=True):
        _add_solution(draft.add_sheet(task.name), task, puzzle, key)
    write_package(draft, stream)


def _add_task(sheet: Sheet, task: Handout) -> None:
    board = task.position.board
    is_large = max(board.rows, board.cols) > _MAX_SMALL_SIDE
    layout = Layout(board, _TOP, 3, *((36, 12) if is_large else (42, 14)))
    beside = layout._replace(left=layout.framed.right + 3)
    draw_board(sheet, layout, task.position, PALE, is_for_print=True)
    draw_board(sheet, beside, Position.of(board), PALE, is_for_print=True)
    right = beside.framed.right + 1
    sheet.set_widths(1, 12)
    sheet.set_widths(layout.framed.right + 1, 24)
    sheet.set_widths(right, max(8, _MIN_WIDTH - 2 * layout.width))
    sheet.set_heights(1, 32, 17, 17, 21, 28, 5, 24, 5)
    sheet.api.sheet_view.zoomScale = max(70, layout.zoom(beside=0, above=230))

    referee = Referee(task, layout, sheet.title, right + 2)
    referee.table.put_hidden(sheet, referee.columns())
    _add_heading(sheet, task.heading, task.rules(is_on_paper=False), right)
    looks = {"font": font(11, style.LINE, True), "fill": fill(style.STATUS), "alignment": aligned("left", indent=1)}
    sheet.put(Area(_STATUS_ROW, 2, _STATUS_ROW, right), referee.status(), **looks)
    hints = _add_name_and_hints(sheet, layout, beside, right)
    for name, area in {"Board": layout.squares, "Status": cell_at(_STATUS_ROW, 2), "Hints": hints}.items():
        sheet.define_name(name, area, is_local=True)

    for square in board:
        cell: Any = sheet.api.cell(layout.top + square.row, layout.left + square.col)
        if cell.value:
            cell.font = font(layout.points, style.GIVEN.colour, bold=True)
        else:
            cell.font = font(layout.points)
            cell.protection = UNLOCKED
        sheet.put(cell_at(beside.top + square.row, beside.left + square.col), referee.exits(square, hints))
    for squares in (layout.squares, beside.squares):
        state = referee.state_under(squares)
        sheet.add_conditional_formats(squares, {f'{state}="{name}"': highlight(rgb) for name, rgb in _STATES.items()})
    _add_path_so_far(sheet, referee, beside)
    sheet.protect()
    sheet.api.protection.objects = True
    sheet.select(cell_at(_SETTINGS_ROW, layout.left + 1))
    sheet.fit_to_page(area=Area(1, 1, layout.framed.bottom, right))  # the hidden columns would shrink the page


def _add_heading(sheet: Sheet, title: str, lines: Sequence[str], right: int) -> None:
    sheet.put(Area(1, 2, 1, right), title, font=font(18, bold=True), alignment=aligned("left"))
    for row, line in enumerate(lines, 2):
        sheet.put(Area(row, 2, row, right), line, font=font(10), alignment=aligned("left", "top", wrap=True))


def _add_name_and_hints(sheet: Sheet, layout: Layout, beside: Layout, right: int) -> Area:
    """Return the cell of Hints."""
    row = _SETTINGS_ROW
    label = {"font": font(10, style.MUTED), "alignment": aligned("left")}
    field = {"font": font(11, bold=True), "fill": fill(style.INPUT), "protection": UNLOCKED}
    sheet.put(Area(row, 2, row, layout.left), NAME_LABEL, **label)
    name = Area(row, layout.left + 1, row, layout.framed.right)
    line = Border(bottom=Side("thin", "FF" + style.INK))
    sheet.put(name, None, number_format="@", border=line, alignment=aligned("left"), **field)
    sheet.put(Area(row, beside.left - 1, row, beside.left), HINTS_LABEL, **label)
    hints = cell_at(row, beside.left + 1)
    sheet.put(hints, "No", border=box(style.INK), alignment=aligned(), **field)
    sheet.add_drop_down(hints, ("No", "Yes"))
    note = {"font": font(8, style.MUTED), "alignment": aligned("left", wrap=True, indent=1)}
    sheet.put(Area(row, hints.left + 1, row, right), HINTS_NOTE, **note)
    return hints


def _add_path_so_far(sheet: Sheet, referee: Referee, layout: Layout) -> None:
    moves = charts.SeriesData(sheet.title, referee.area("line_x"), referee.area("line_y"), referee.segments())
    steps = charts.SeriesData(sheet.title, referee.area("step_x"), referee.area("step_y"), referee.dots())
    chart = charts.canvas_over(layout.board)
    chart.series.append(charts.series("Path", moves, charts.line(style.LINE, 1.5)))
    chart.series.append(charts.series("Steps", steps, charts.line(None), charts.dots(style.LINE, 6)))
    sheet.add_chart(chart, layout.squares, "The knight's path so far, as a line.")


def _add_solution(sheet: Sheet, task: Handout, puzzle: Puzzle, key: Key) -> None:
    tour = puzzle.solution
    layout = Layout(tour.board, 5, 3, *((50, 13) if len(tour) < THREE_DIGITS else (46, 10)))
    draw_board(sheet, layout, tour.position, PALE, is_for_print=True)
    sheet.define_name("Board", layout.squares, is_local=True)
    for row, col in puzzle.clues.values():
        sheet.api.cell(layout.top + row, layout.left + col).font = font(layout.points, style.GIVEN.colour, bold=True)
    right = layout.framed.right + 2
    sheet.set_widths(1, 12)
    sheet.set_widths(right - 1, 20)
    sheet.set_widths(right, 440)
    sheet.set_heights(1, 32, 36, 4)
    sheet.api.sheet_view.zoomScale = max(70, layout.zoom(beside=460, above=150))
    _add_heading(sheet, f"Key to {task.heading}", [key.about], right)
    sheet.put(cell_at(layout.top - 1, right), task.key_heading, font=font(11, bold=True))
    beside = Area(layout.top, right, max(layout.framed.bottom, layout.top + 6), right)
    looks = {"font": font(10), "alignment": aligned("left", "top", wrap=True)}
    sheet.put(beside, "\n\n".join(puzzle.key_deductions()), **looks)

    points = _moves_of(tour)
    table = HelperTable(sheet.title, "xy", left=right + 2)
    table.put_hidden(sheet, {name: [point and point[axis] for point in points] for axis, name in enumerate("xy")})
    xs, ys = (table.area(name, len(points)) for name in "xy")
    chart = charts.canvas_over(tour.board)
    source = charts.SeriesData(sheet.title, xs, ys, points)
    chart.series = [charts.series("Path", source, charts.line(style.LINE, 1.25))]
    sheet.add_chart(chart, layout.squares, "The solution's path, as a line.")
    sheet.fit_to_page(area=Area(1, 1, beside.bottom, right))


def _moves_of(tour: Tour) -> list[charts.Point | None]:
    """Return the two ends of each move, which stop short of the numbers, and then a gap."""
    gap = 0.135 if len(tour) < THREE_DIGITS else 0.165
    points: list[charts.Point | None] = []
    for (x, y), (to_x, to_y) in pairwise(charts.centre_of(tour.board, square) for square in tour):
        points += [(round(x + share * (to_x - x), 3), round(y + share * (to_y - y), 3)) for share in (gap, 1 - gap)]
        points.append(None)
    return points

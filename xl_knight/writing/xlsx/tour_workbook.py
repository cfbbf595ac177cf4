"""The exported workbook: the board, a panel for replay, the moves, and how to make it again."""

import io
import math
from itertools import pairwise
from typing import BinaryIO

from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import ColorScaleRule

from xl_knight import style
from xl_knight.addresses import Area, address, cell_at
from xl_knight.errors import counted
from xl_knight.tours.board import Board, Square, column_name
from xl_knight.tours.cells.marks import HOLE_MARK
from xl_knight.tours.drawing.scene import Look, Scene
from xl_knight.tours.features import description
from xl_knight.tours.tour import Tour, summary
from xl_knight.workbook_format import MIN_ZOOM
from xl_knight.writing.pictures.raster import png_of
from xl_knight.writing.text import for_a_shell, options_that_repeat
from xl_knight.writing.xlsx.board import END_LOOK, HOLE_STYLE, START_LOOK, Layout, draw_board, is_dark_by_labels
from xl_knight.writing.xlsx.draft import Draft, Formula, Sheet, Value, aligned, fill, font, highlight
from xl_knight.writing.xlsx.overview import MAX_LINE_SQUARES
from xl_knight.writing.xlsx.package import write_package
from xl_knight.writing.xlsx.replay import ReplayScreen, is_legible
from xl_knight.writing.xlsx.replay_table import ReplaySource, ReplayTable

MAX_MOVES = 160_000
_MOVES_ON_A_PAGE = 81
_MAX_PICTURED_SIDE = 100  # past it, the path is a grey blur in the window
_PIXELS_ON_A_PAGE = 2100  # with more, the numbers would print too small
_WINDOW = (1130, 462)  # pixels
_COLOURS = "the colour runs from yellow (first step) to blue (last)"
_CLOSE_UP_SIDE = 11  # squares


def write_workbook(tour: Tour, file_name: str, stream: BinaryIO) -> None:
    board = tour.board
    draft = Draft("export")
    draft.book.properties.title = f"Knight’s tour of the {board} board"
    replay = _add_replay(draft, tour) if len(tour) <= MAX_MOVES else None
    if not replay:
        _add_huge_board(draft, tour)
    if len(tour) > MAX_LINE_SQUARES and max(board.rows, board.cols) <= _MAX_PICTURED_SIDE:
        _add_picture(draft, tour)
    if replay:
        rows = ((step, name, before) for step, (before, name) in enumerate(pairwise([None, *tour.names]), 1))
        moves = draft.add_table("Moves", ("Step", "Square", "From"), len(tour), rows)
        moves.fit_to_page(is_wide=False, is_one_page=len(tour) <= _MOVES_ON_A_PAGE)
    _add_about(draft, tour, file_name)
    if replay:
        replay.write(draft)
    write_package(draft, stream)


def _add_replay(draft: Draft, tour: Tour) -> ReplayTable:
    board = tour.board
    is_whole = is_legible(board)
    rows, cols = (side if is_whole else min(_CLOSE_UP_SIDE, side) for side in (board.rows, board.cols))
    labels = ["Start", "End", *["Closing move"] * tour.is_closed, "Knight on"]
    screen = ReplayScreen(draft.add_sheet("Tour" if is_whole else "Close-up"), board, Board(rows, cols), labels)
    screen.put(screen.heading, _facts(tour), font=font(10), alignment=aligned("left"))
    note = "The sheet Moves lists every step."
    if not is_whole:
        key = "the line is dark as far as the knight" if screen.has_line else _COLOURS
        note = f"The left shows the squares in the red frame. On the right, {key}. The sheet Tour has every number."
    steps, names = (Area(2, col, len(tour) + 1, col).absolute("Moves") for col in (1, 2))
    table = screen.animate(ReplaySource(board, tour, steps, names, str(len(tour)), str(len(tour))), note, tour.numbers)
    screen.sheet.define_name("Step", screen.step)

    screen.put(screen.panel["Start"], board.name(tour[0]), fill=START_LOOK["fill"])
    screen.put(screen.panel["End"], board.name(tour[-1]), fill=END_LOOK["fill"])
    screen.put(screen.panel["Knight on"], table.name_of("knight"), fill=fill(style.BEST), number_format='"● "@')
    if tour.is_closed:
        screen.put(screen.panel["Closing move"], "- - - -", font=font(14, style.CLOSING_LINE, True))
    if is_whole:
        _draw_numbers(screen.sheet, screen.numbers._replace(board=board), tour)
    else:
        _fill_close_up(screen, table, tour, _add_large_board(draft, tour))
    return table


def _draw_numbers(sheet: Sheet, layout: Layout, tour: Tour) -> None:
    draw_board(sheet, layout, tour.position)
    sheet.define_name("Board", layout.squares)


def _add_large_board(draft: Draft, tour: Tour) -> str:
    """Add the Board at full size, for reading and copying, and return a reference to it."""
    sheet = draft.add_sheet("Tour")
    layout = Layout(tour.board, 2, 2, 28, 9, 11 + 7 * max(3, len(str(len(tour)))))
    _draw_numbers(sheet, layout, tour)
    sheet.api.freeze_panes = address(layout.top, layout.left)
    sheet.fit_to_page(is_wide=layout.width >= layout.height)
    sheet.api.page_setup.fitToWidth, sheet.api.page_setup.fitToHeight = (
        math.ceil(pixels / _PIXELS_ON_A_PAGE) for pixels in (layout.width, layout.height)
    )
    sheet.api.print_title_rows = "1:1"
    sheet.api.print_title_cols = "A:A"
    return layout.squares.absolute(sheet.title)


def _add_huge_board(draft: Draft, tour: Tour) -> None:
    layout = Layout(tour.board, 4, 3, 10 + 6 * len(str(len(tour))), 8)
    sheet = draft.add_sheet("Tour")
    zoom = layout.zoom(beside=20, above=66)
    sheet.api.sheet_view.zoomScale = zoom
    sheet.api.sheet_view.showRowColHeaders = False
    sheet.set_widths(1, 1200 / zoom)
    note = f"Past {MAX_MOVES:,} squares there is no replay and no sheet Moves: {_COLOURS}."
    sheet.set_heights(2, 2400 / zoom)
    sheet.put_title(2, "Knight’s tour", f"{_facts(tour)}.  {note}", scale=100 / zoom)
    _draw_numbers(sheet, layout, tour)
    first, middle, last = style.SCALE
    rule = ColorScaleRule("num", 1, first, "num", len(tour) // 2, middle, "num", len(tour), last)
    sheet.api.conditional_formatting.add(str(layout.squares), rule)
    sheet.fit_to_page(is_wide=layout.width >= layout.height)


def _add_picture(draft: Draft, tour: Tour) -> None:
    """Add the sheet Path, as a picture. A chart of so long a path would be too slow to open."""
    scene = Scene(tour.position, Look())
    sheet = draft.add_sheet("Path")
    picture = Image(io.BytesIO(png_of(scene.size, scene.whole())))
    share = min(1, *(room / side for room, side in zip(_WINDOW, scene.size, strict=True)))
    zoom = max(MIN_ZOOM, int(100 * share))
    picture.width, picture.height = (round(side * share * 100 / zoom) for side in scene.size)
    sheet.api.sheet_view.zoomScale = zoom
    sheet.api.sheet_view.showRowColHeaders = False
    sheet.add_picture(picture, "A1", f"The path of {summary(tour)}. Zoom in to follow it.")
    sheet.fit_to_page(is_wide=tour.board.cols > tour.board.rows)


def _facts(tour: Tour) -> str:
    board = tour.board
    origin = tour.origin
    facts = [
        f"{board.rows} × {board.cols} board",
        board.without and counted(len(board.without), "hole"),
        f"{board.name(tour[0])} → {board.name(tour[-1])}",
        "closed" if tour.is_closed else "open",
        counted(len(tour), "square"),
        origin and f"seed {origin.request.seed}",
    ]
    return "  ·  ".join(str(fact) for fact in facts if fact)


def _add_about(draft: Draft, tour: Tour, file_name: str) -> None:
    board = tour.board
    origin = tour.origin
    facts: dict[str, Value] = {
        "Size": str(board),
        "Holes": len(board.without),
        "Start": board.name(tour[0]),
        "End": board.name(tour[-1]),
        "Closed": "Yes" if tour.is_closed else "No",
    }
    if origin:
        request = origin.request
        facts["Seed"] = request.seed
        facts["Rule"] = request.rule.name if request.rule else "none: the program chose its method"
        if request.has_clues:
            facts["Given steps"] = len(request.steps)
        if stats := origin.stats:
            facts |= {"Order": request.order, "Positions checked": stats.positions, "Dead ends": stats.dead_ends}
    source = for_a_shell(file_name)
    copy = "copy.xlsx" if file_name.lower() == "again.xlsx" else "again.xlsx"
    facts["Command"] = f"xl-knight export {copy} {options_that_repeat(tour) or f'--from {source}'}"
    facts |= {label: text for label, text in description(tour.position).items() if label != "Kind"}

    sheet = draft.add_sheet("About")
    sheet.set_widths(1, 190)
    sheet.set_widths(2, 720)
    sheet.set_heights(2, *(24 + 18 * (len(str(value)) // 90) for value in facts.values()))
    sheet.put_title(1, "About this tour")
    for row, (label, value) in enumerate(facts.items(), 2):
        sheet.put(cell_at(row, 1), label, font=font(11, style.MUTED), alignment=aligned("left"))
        sheet.put(cell_at(row, 2), value, font=font(11), alignment=aligned("left", wrap=True), number_format="0")
    sheet.fit_to_page()


def _fill_close_up(screen: ReplayScreen, table: ReplayTable, tour: Tour, squares: str) -> None:
    """Write the squares round the knight, for a board too large to read at once. `squares` refers to the Board."""
    sheet = screen.sheet
    layout = screen.numbers
    window = layout.board
    framed = layout.framed
    above = tour.board.rows - window.rows
    corner = Square(above - int(table.below.result), int(table.left.result))
    for row, col in window:
        square = Square(corner.row + row, corner.col + col)
        entry = f"INDEX({squares},{above + row + 1}-{table.below.text},{table.left.text}+{col + 1})"
        if_a_step = f'IF({entry}={screen.shown},"{style.KNIGHT}",IF({entry}<{screen.shown},{entry},""))'
        result = style.KNIGHT if square == tour[-1] else int(tour.numbers[square]) or HOLE_MARK
        formula = Formula(f'IF(ISNUMBER({entry}),{if_a_step},"{HOLE_MARK}")', result)
        sheet.put(cell_at(layout.top + row, layout.left + col), formula, number_format="0")
    for col in range(window.cols):
        file = f'LOWER(SUBSTITUTE(ADDRESS(1,{table.left.text}+{col + 1},4),"1",""))'
        for row in (framed.top, framed.bottom):
            sheet.put(cell_at(row, layout.left + col), Formula(file, column_name(corner.col + col)))
    for row in range(window.rows):
        rank = Formula(f"{table.below.text}+{window.rows - row}", tour.board.rows - corner.row - row)
        for col in (framed.left, framed.right):
            sheet.put(cell_at(layout.top + row, col), rank)
    sheet.define_name("CloseUp", layout.squares)

    first = cell_at(layout.top, layout.left)
    is_dark = is_dark_by_labels(framed, first)  # the chequer moves with the window
    looks = {
        f'{first}="{style.KNIGHT}"': highlight(style.BEST),
        f'{first}="{HOLE_MARK}"': HOLE_STYLE,
        f"{first}=1": highlight(style.START),
        is_dark: highlight(style.DARK),
        f"NOT({is_dark})": highlight(style.LIGHT),
    }
    sheet.add_conditional_formats(layout.squares, looks)

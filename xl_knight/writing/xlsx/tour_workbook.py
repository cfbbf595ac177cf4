"""The exported workbook: the board, a panel for replay, the moves, and how to make it again."""

import io
import math
from collections.abc import Iterator
from typing import BinaryIO

from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import ColorScaleRule
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, address, cell_at
from xl_knight.tours.board import counted
from xl_knight.tours.drawing.scene import MAX_PICTURE_SIDE, MAX_PICTURE_SQUARES, Look, Scene
from xl_knight.tours.features import description
from xl_knight.tours.tour import Tour, summary
from xl_knight.workbook_format import MIN_ZOOM
from xl_knight.writing.text import for_a_shell, options_that_repeat
from xl_knight.writing.xlsx.board import END_LOOK, HOLE_LOOK, START_LOOK, Layout, draw_board
from xl_knight.writing.xlsx.close_up import TITLE as CLOSE_UP
from xl_knight.writing.xlsx.close_up import add_close_up
from xl_knight.writing.xlsx.draft import (
    Draft,
    Formula,
    Value,
    aligned,
    fit_to_page,
    font,
    set_heights,
    set_widths,
)
from xl_knight.writing.xlsx.overview import MAX_LINE_SQUARES
from xl_knight.writing.xlsx.package import write_package
from xl_knight.writing.xlsx.replay import (
    DATA_SHEET,
    SHOWN_STEP,
    WINDOW,
    PanelEntry,
    add_replay,
    add_step_panel,
    finish_with_a_panel,
    open_sheet,
    replay_layout,
    zoom_for,
)

MAX_MOVES = 160_000
_MOVES_ON_A_PAGE = 81
_MIN_POINTS_AS_SEEN = 9
_MIN_PIXELS_AS_SEEN = 28  # of a square that holds three such digits, and the line
_COLOURS = "the colour runs from yellow (first step) to blue (last)."


def write_workbook(tour: Tour, file_name: str, stream: BinaryIO) -> None:
    board = tour.board
    draft = Draft("export")
    draft.book.properties.title = f"Knight’s tour of the {board} board"
    layout = replay_layout(board)
    zoom = zoom_for(layout, has_panel=True)
    if _is_legible_in_one_view(layout, zoom):
        points = max(layout.points, math.ceil(100 * _MIN_POINTS_AS_SEEN / zoom))
        _add_board_with_replay(draft, tour, layout._replace(points=points), zoom)
    elif len(tour) <= MAX_MOVES:
        layout = _add_board_with_close_up(draft, tour)
    else:
        layout = _add_huge_board(draft, tour)
    if len(tour) <= MAX_MOVES:
        draft.table_sheet("Moves", ("Step", "Square", "From", "Cell"), len(tour), _moves(tour, layout))
        _explain_moves(draft, tour)
    _add_about(draft, tour, file_name)
    if DATA_SHEET in draft.book:
        draft.book.move_sheet(DATA_SHEET, len(draft.book.sheetnames))
    write_package(draft, stream)


def _is_legible_in_one_view(layout: Layout, zoom: int) -> bool:
    """A long strip is zoomed to its shorter side, and is then not all in view."""
    longest = layout.size(max(layout.board.rows, layout.board.cols))
    is_in_view = longest * zoom <= 100 * WINDOW[0] and layout.size(layout.board.rows) * zoom <= 100 * WINDOW[1]
    return is_in_view and layout.pixels * zoom >= 100 * _MIN_PIXELS_AS_SEEN and not layout.numbers_in_corners


def _add_board(draft: Draft, tour: Tour, layout: Layout, zoom: int, note: str) -> tuple[Worksheet, float]:
    sheet, scale = open_sheet(draft, "Tour", zoom)
    draw_board(draft, sheet, layout, tour.position)
    draft.name("Board", sheet, layout.squares)
    _add_heading(draft, sheet, tour, note, scale)
    fit_to_page(sheet, is_wide=0.9 * tour.board.cols >= tour.board.rows)
    return sheet, scale


def _add_board_with_replay(draft: Draft, tour: Tour, layout: Layout, zoom: int) -> None:
    board = tour.board
    note = "Type a step or drag the bar to replay. Moves lists every step; About has the command."
    sheet, scale = _add_board(draft, tour, layout, zoom, note)
    keys = _keys(tour)
    if tour.is_closed:
        keys.append(("Closing move", "- - - -", {"font": font(16 * scale, style.CLOSING_LINE, True)}))
    if board.without:
        keys.append(("Hole", None, {**HOLE_LOOK}))
    steps, squares = (Area(2, at, len(tour) + 1, at).absolute("Moves") for at in (1, 2))
    square_now = f"INDEX({squares},MATCH({SHOWN_STEP},{steps},0))"  # the table may have been sorted
    entries: list[PanelEntry] = [
        *keys,
        ("Squares left", Formula(f"{len(tour)}-{SHOWN_STEP}", 0), {}),
        ("Knight on", Formula(square_now, board.name(tour[-1])), {}),
    ]
    step, *_ = add_step_panel(draft, sheet, layout, len(tour), entries, scale)
    draft.name("Step", sheet, step)
    add_replay(draft, sheet, layout, tour, step)
    fit_to_page(sheet, is_wide=1.3 * board.cols >= board.rows)
    finish_with_a_panel(draft, sheet)


def _add_board_with_close_up(draft: Draft, tour: Tour) -> Layout:
    """The Board is then for reading and copying, at full size. The workbook opens at the close-up."""
    board = tour.board
    layout = Layout(board, 5, 3, 8 + 8 * max(3, len(str(len(tour)))), _MIN_POINTS_AS_SEEN)
    sheet, _ = _add_board(draft, tour, layout, 100, f"The sheet {CLOSE_UP} replays the tour.")
    sheet.freeze_panes = address(layout.top, layout.left)
    sheet.sheet_view.tabSelected = False

    close_up = add_close_up(
        draft, tour, layout.squares.absolute(sheet.title), [(label, name, {}) for label, name, _ in _keys(tour)]
    )
    key = "the path is dark as far as the knight." if len(tour) <= MAX_LINE_SQUARES else _COLOURS
    note = f"Type a step or drag the bar to replay. On the whole board {key} The sheet Tour has every number."
    _add_heading(draft, close_up, tour, note, 1)
    draft.book.active = close_up
    close_up.sheet_view.tabSelected = True
    is_drawable = board.rows * board.cols <= MAX_PICTURE_SQUARES and max(board.rows, board.cols) <= MAX_PICTURE_SIDE
    if len(tour) > MAX_LINE_SQUARES and is_drawable:
        _add_picture(draft, tour)
    return layout


def _add_huge_board(draft: Draft, tour: Tour) -> Layout:
    layout = Layout(tour.board, 5, 3, 10 + 6 * len(str(len(tour))), 8)
    note = f"Too big for replay: {_COLOURS} The Moves table is left out past {MAX_MOVES:,} squares."
    sheet, _ = _add_board(draft, tour, layout, zoom_for(layout, has_panel=False), note)
    first, middle, last = style.SCALE
    rule = ColorScaleRule("num", 1, first, "num", len(tour) // 2, middle, "num", len(tour), last)
    sheet.conditional_formatting.add(str(layout.squares), rule)
    return layout


def _keys(tour: Tour) -> list[PanelEntry]:
    board = tour.board
    return [("Start", board.name(tour[0]), {**START_LOOK}), ("End", board.name(tour[-1]), {**END_LOOK})]


def _add_picture(draft: Draft, tour: Tour) -> None:
    """A chart of so long a path would be too slow to open."""
    from xl_knight.writing.pictures.raster import png_of  # only a large board needs Pillow's drawing

    scene = Scene(tour.position, Look())
    sheet = draft.sheet("Path")
    picture = Image(io.BytesIO(png_of(scene.size, scene.whole())))
    share = min(1, *(room / side for room, side in zip(WINDOW, scene.size, strict=True)))
    zoom = max(MIN_ZOOM, int(100 * share))
    picture.width, picture.height = (round(side * share * 100 / zoom) for side in scene.size)
    sheet.sheet_view.zoomScale = zoom
    sheet.sheet_view.showRowColHeaders = False
    sheet.add_image(picture, "A1")
    draft.extras[sheet.title].alt_texts.append(f"The path of {summary(tour)}. Zoom in to follow it.")
    fit_to_page(sheet, is_wide=tour.board.cols > tour.board.rows)


def _add_heading(draft: Draft, sheet: Worksheet, tour: Tour, note: str, scale: float) -> None:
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
    draft.put(
        sheet,
        cell_at(2, 2),
        "  ·  ".join(str(fact) for fact in facts if fact),
        font=font(10 * scale),
        alignment=aligned("left"),
    )
    draft.put(sheet, cell_at(3, 2), note, font=font(9 * scale, style.MUTED), alignment=aligned("left", "top"))


def _moves(tour: Tour, layout: Layout) -> Iterator[list[Value]]:
    previous = None
    for step, square in enumerate(tour, 1):
        name = tour.board.name(square)
        yield [step, name, previous, address(layout.top + square.row, layout.left + square.col)]
        previous = name


def _explain_moves(draft: Draft, tour: Tour) -> None:
    """A chess name and a cell's address look alike. Programs read the headings, so only their format says more."""
    sheet = draft.book["Moves"]
    for col, meaning in ((2, "chess name"), (3, "chess name"), (4, "on sheet Tour")):
        sheet.cell(1, col).number_format = f'@" ({meaning})"'
    set_widths(sheet, 2, 190, 3)
    fit_to_page(sheet, is_wide=False, is_one_page=len(tour) <= _MOVES_ON_A_PAGE)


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
        facts |= {
            "Seed": request.seed,
            "Rule": request.rule.name if request.rule else "none: the program chose its method",
        }
        facts |= {"Given steps": len(request.steps)} if request.has_clues else {}
        if tally := origin.tally:
            facts |= {"Order": request.order, "Positions checked": tally.positions, "Dead ends": tally.dead_ends}
    source = for_a_shell(file_name)
    copy = "copy.xlsx" if file_name.lower() == "again.xlsx" else "again.xlsx"
    facts["Command"] = f"xl-knight export {copy} {options_that_repeat(tour) or f'--from {source}'}"
    facts |= {label: text for label, text in description(tour.position).items() if label != "Kind"}

    sheet = draft.sheet("About")
    set_widths(sheet, 1, 150)
    set_widths(sheet, 2, 720)
    set_heights(sheet, 1, 40, *(24 + 18 * (len(str(value)) // 90) for value in facts.values()))
    draft.put(sheet, cell_at(1, 1), "About this tour", font=font(16, bold=True), alignment=aligned("left"))
    for row, (label, value) in enumerate(facts.items(), 2):
        draft.put(sheet, cell_at(row, 1), label, font=font(11, style.MUTED), alignment=aligned("left"))
        draft.put(sheet, cell_at(row, 2), value, font=font(11), alignment=aligned("left", wrap=True), number_format="0")
    fit_to_page(sheet)

"""The exported workbook: the board, a panel for replay, the moves, and how to make it again."""

import io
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
from xl_knight.writing.xlsx.board import END_LOOK, FRAME_HEIGHT, HOLE_LOOK, START_LOOK, Layout, draw_board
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
from xl_knight.writing.xlsx.package import write_package
from xl_knight.writing.xlsx.replay import (
    HEADING_HEIGHTS,
    SHOWN_STEP,
    WINDOW,
    PanelEntry,
    add_replay,
    add_step_panel,
    open_sheet,
    replay_layout,
)

MAX_REPLAY_SQUARES, MAX_REPLAY_SIDE = 1024, 50
MAX_MOVES = 160_000
_MOVES_ON_A_PAGE = 81
_MIN_SHRUNK_SHARE = 0.3  # of a square's usual size, at which its number can still be read by zooming in


def write_workbook(tour: Tour, file_name: str, stream: BinaryIO) -> None:
    board, draft = tour.board, Draft("export")
    has_replay = board.rows * board.cols <= MAX_REPLAY_SQUARES and max(board.rows, board.cols) <= MAX_REPLAY_SIDE
    has_picture = (
        not has_replay
        and board.rows * board.cols <= MAX_PICTURE_SQUARES
        and max(board.rows, board.cols) <= MAX_PICTURE_SIDE
    )
    layout = replay_layout(board) if has_replay else _large_layout(tour)
    sheet, scale = open_sheet(draft, "Tour", layout, has_replay)
    draft.book.properties.title = f"Knight’s tour of the {board} board"
    draw_board(draft, sheet, layout, tour.position)
    draft.name("Board", sheet, layout.squares)
    _add_heading(draft, sheet, tour, _note(tour, has_replay, has_picture), scale)
    if has_picture:
        _add_picture(draft, tour)
    if len(tour) <= MAX_MOVES:
        draft.table_sheet("Moves", ("Step", "Square", "From", "Cell"), len(tour), _moves(tour, layout))
        _explain_moves(draft, tour)
    _add_about(draft, tour, file_name)
    if has_replay:
        _add_panel(draft, sheet, layout, tour, scale)
    else:
        first, middle, last = style.SCALE
        rule = ColorScaleRule("num", 1, first, "num", len(tour) // 2, middle, "num", len(tour), last)
        sheet.conditional_formatting.add(str(layout.squares), rule)
    fit_to_page(sheet, is_wide=board.cols * (1.3 if has_replay else 0.9) >= board.rows)
    write_package(draft, stream)


def _large_layout(tour: Tour) -> Layout:
    usual = 10 + 6 * len(str(len(tour)))
    # The zoom has a limit, so the squares shrink if that brings all of the board into view.
    width, height = ((side - sum(HEADING_HEIGHTS)) * 100 // MIN_ZOOM - 2 * FRAME_HEIGHT - 32 for side in WINDOW)
    fitting = min(width // tour.board.cols, height // tour.board.rows)
    pixels = fitting if _MIN_SHRUNK_SHARE * usual <= fitting < usual else usual
    return Layout(tour.board, 5, 3, pixels, 8 * pixels / usual)


def _note(tour: Tour, has_replay: bool, has_picture: bool) -> str:
    if has_replay:
        return "Type a step or drag the bar to replay. Moves lists every step; About has the command."
    colours = "the colour runs from yellow (first step) to blue (last)."
    if has_picture:
        return f"The sheet Path draws the path. Here {colours}"
    no_moves = f" The Moves table is left out past {MAX_MOVES:,} squares." * (len(tour) > MAX_MOVES)
    return f"Too big for the line and replay: {colours}{no_moves}"


def _add_picture(draft: Draft, tour: Tour) -> None:
    """Past the size of the replay, a chart of the path would be too slow to open."""
    from xl_knight.writing.pictures.raster import png_of  # only a large board needs Pillow's drawing

    scene = Scene(tour.position, Look())
    sheet = draft.sheet("Path")
    picture = Image(io.BytesIO(png_of(scene.size, scene.whole())))
    share = min(1, *(room / side for room, side in zip(WINDOW, scene.size, strict=True)))
    zoom = max(MIN_ZOOM, int(100 * share))
    picture.width, picture.height = (round(side * share * 100 / zoom) for side in scene.size)
    sheet.sheet_view.zoomScale = zoom
    sheet.add_image(picture, "A1")
    draft.extras[sheet.title].alt_texts.append(f"The path of {summary(tour)}. Zoom in to follow it.")
    fit_to_page(sheet, is_wide=tour.board.cols > tour.board.rows)


def _add_heading(draft: Draft, sheet: Worksheet, tour: Tour, note: str, scale: float) -> None:
    board, origin = tour.board, tour.origin
    facts = [
        f"{board.rows} × {board.cols} board",
        *([counted(len(board.without), "hole")] if board.without else []),
        f"{board.name(tour[0])} → {board.name(tour[-1])}",
        "closed" if tour.is_closed else "open",
        counted(len(tour), "square"),
        *([f"seed {origin.request.seed}"] if origin else []),
    ]
    draft.put(sheet, cell_at(2, 2), "  ·  ".join(facts), font=font(10 * scale), alignment=aligned("left"))
    draft.put(sheet, cell_at(3, 2), note, font=font(9 * scale, style.MUTED), alignment=aligned("left", "top"))


def _add_panel(draft: Draft, sheet: Worksheet, layout: Layout, tour: Tour, scale: float) -> None:
    """Add the replay and its panel, to the right of the board."""
    board = tour.board
    keys: list[PanelEntry] = [
        ("Start", board.name(tour[0]), {**START_LOOK}),
        ("End", board.name(tour[-1]), {**END_LOOK}),
    ]
    if tour.is_closed:
        keys.append(("Closing move", "- - - -", {"font": font(16 * scale, style.CLOSING_LINE, True)}))
    if board.without:
        keys.append(("Hole", None, {**HOLE_LOOK}))
    steps, squares = (Area(2, at, len(tour) + 1, at).absolute("Moves") for at in (1, 2))
    square_now = f"INDEX({squares},MATCH({SHOWN_STEP},{steps},0))"  # the table may have been sorted
    entries: list[PanelEntry] = [
        ("Knight on", Formula(square_now, board.name(tour[-1])), {}),
        ("Squares left", Formula(f"{len(tour)}-{SHOWN_STEP}", 0), {}),
        *keys,
    ]
    step, *_ = add_step_panel(draft, sheet, layout, len(tour), entries, scale)
    draft.name("Step", sheet, step)
    add_replay(draft, sheet, layout, tour, step)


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
    board, origin = tour.board, tour.origin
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
    facts |= {label: text for label, text in description(tour).items() if label != "Kind"}

    sheet = draft.sheet("About")
    set_widths(sheet, 1, 150)
    set_widths(sheet, 2, 720)
    set_heights(sheet, 1, 40, *(24 + 18 * (len(str(value)) // 90) for value in facts.values()))
    draft.put(sheet, cell_at(1, 1), "About this tour", font=font(16, bold=True), alignment=aligned("left"))
    for row, (label, value) in enumerate(facts.items(), 2):
        draft.put(sheet, cell_at(row, 1), label, font=font(11, style.MUTED), alignment=aligned("left"))
        draft.put(sheet, cell_at(row, 2), value, font=font(11), alignment=aligned("left", wrap=True), number_format="0")
    fit_to_page(sheet)

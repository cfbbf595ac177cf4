"""The exported workbook: the board, a panel for replay, the moves, and how to make it again."""

from collections.abc import Iterator
from typing import BinaryIO

from openpyxl.formatting.rule import ColorScaleRule
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, address, cell_at
from xl_knight.files.text import for_a_shell, options_that_repeat
from xl_knight.files.xlsx.board import END_LOOK, HOLE_LOOK, START_LOOK, Layout, draw_board
from xl_knight.files.xlsx.controls import scroll_bar
from xl_knight.files.xlsx.draft import (
    Draft,
    Formula,
    Value,
    aligned,
    box,
    fill,
    fit_to_page,
    font,
    select,
    set_heights,
    set_widths,
)
from xl_knight.files.xlsx.package import write_package
from xl_knight.files.xlsx.replay import SHOWN_STEP, add_replay
from xl_knight.tours.board import counted
from xl_knight.tours.features import description
from xl_knight.tours.tour import Tour

MAX_REPLAY_SQUARES, MAX_REPLAY_SIDE = 1024, 50
MAX_MOVES = 160_000
_MOVES_ON_A_PAGE = 81


def write_workbook(tour: Tour, file_name: str, stream: BinaryIO) -> None:
    board, draft = tour.board, Draft("export")
    has_replay = board.rows * board.cols <= MAX_REPLAY_SQUARES and max(board.rows, board.cols) <= MAX_REPLAY_SIDE
    layout = Layout(board, 5, 3, *_square_size(tour, has_replay))
    zoom = layout.zoom(beside=290 if has_replay else 20, above=90)
    scale = 100 / zoom  # text outside the board keeps its size on the screen

    sheet = draft.sheet("Tour")
    sheet.sheet_view.zoomScale = zoom
    draft.book.properties.title = f"Knight’s tour of the {board} board"
    draw_board(draft, sheet, layout, tour.position)
    draft.name("Board", sheet, layout.squares)
    _add_heading(draft, sheet, tour, has_replay, scale)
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


def _square_size(tour: Tour, has_replay: bool) -> tuple[int, int]:
    if has_replay:
        return (58, 14) if len(tour) < 100 else (52, 11)
    return 10 + 6 * len(str(len(tour))), 8


def _add_heading(draft: Draft, sheet: Worksheet, tour: Tour, has_replay: bool, scale: float) -> None:
    board, origin = tour.board, tour.origin
    facts = [
        f"{board.rows} × {board.cols} board",
        *([counted(len(board.without), "hole")] if board.without else []),
        f"{board.name(tour[0])} → {board.name(tour[-1])}",
        "closed" if tour.is_closed else "open",
        counted(len(tour), "square"),
        *([f"seed {origin.request.seed}"] if origin else []),
    ]
    note = "Type a step or drag the bar to replay. Moves lists every step; About has the command."
    if not has_replay:
        note = "Too big for the line and replay: the colour runs from yellow (first step) to blue (last)."
    if len(tour) > MAX_MOVES:
        note += f" The Moves table is left out past {MAX_MOVES:,} squares."
    set_widths(sheet, 1, 12 * scale)
    set_heights(sheet, 1, 40 * scale, 22 * scale, 24 * scale)
    draft.put(sheet, cell_at(1, 2), "Knight’s tour", font=font(20 * scale, bold=True), alignment=aligned("left"))
    draft.put(sheet, cell_at(2, 2), "  ·  ".join(facts), font=font(11 * scale), alignment=aligned("left"))
    draft.put(sheet, cell_at(3, 2), note, font=font(9 * scale, style.MUTED), alignment=aligned("left", "top"))


def _add_panel(draft: Draft, sheet: Worksheet, layout: Layout, tour: Tour, scale: float) -> None:
    """Add the replay and its panel, to the right of the board."""
    board, col = tour.board, layout.framed.right + 2
    span = max(1, round(52 * scale / layout.pixels))
    for offset, pixels in enumerate((20, 124, 112)):
        set_widths(sheet, col - 1 + offset, pixels * scale)
    keys: list[tuple[str, Value, dict[str, object]]] = [
        ("Start", board.name(tour[0]), {**START_LOOK}),
        ("End", board.name(tour[-1]), {**END_LOOK}),
    ]
    if tour.is_closed:
        keys.append(("Closing move", "- - - -", {"font": font(16 * scale, style.CLOSING_LINE, True)}))
    if board.without:
        keys.append(("Hole", None, {**HOLE_LOOK}))
    steps, squares = (Area(2, at, len(tour) + 1, at).absolute("Moves") for at in (1, 2))
    square_now = f"INDEX({squares},MATCH({SHOWN_STEP},{steps},0))"  # the table may have been sorted
    entries: list[tuple[str, Value | Formula, dict[str, object]]] = [
        (f"Show step\n(1 to {len(tour)})", len(tour), {"fill": fill(style.INPUT), "border": box(style.LINE, "medium")}),
        ("", None, {}),
        ("Knight on", Formula(square_now, board.name(tour[-1])), {}),
        ("Squares left", Formula(f"{len(tour)}-{SHOWN_STEP}", 0), {}),
        *keys,
    ]
    top = layout.top
    for label, value, looks in entries:
        top += top == layout.framed.bottom and span == 1  # the frame's row is too thin
        bottom = top + span - 1
        label_looks = {"font": font(11 * scale, style.MUTED), "alignment": aligned("left", wrap=True)}
        draft.put(sheet, Area(top, col, bottom, col), label, **label_looks)
        looks = {"font": font(18 * scale, style.LINE, True), "alignment": aligned(), **looks}
        draft.put(sheet, Area(top, col + 1, bottom, col + 1), value, **looks)
        if not label:
            rows, offset = divmod(round(32 * scale), layout.pixels)
            place = (col - 1, 0, top - 1, round(8 * scale), col + 1, 0, top - 1 + rows, offset)
            draft.extras[sheet.title].controls.append(scroll_bar(cell_at(layout.top, col + 1), len(tour), place))
        top = bottom + 1
    set_heights(sheet, layout.framed.bottom + 1, *[layout.pixels] * (top - layout.framed.bottom - 1))

    step = cell_at(layout.top, col + 1)
    hint = f"Type a step from 1 to {len(tour)}."
    sheet.add_data_validation(
        DataValidation("whole", "1", str(len(tour)), True, sqref=str(step), operator="between", error=hint)
    )
    draft.name("Step", sheet, step)
    select(sheet, step)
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

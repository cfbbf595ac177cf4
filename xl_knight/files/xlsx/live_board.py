"""A board that can change its size. Only its labels and holes are in cells, and conditional formats draw the rest.

A cell is a square if it has a file above it and a rank to its left. Conditional formats lie over the cells' own fills,
so a run need never write a fill, and can harm none.
"""

from collections.abc import Mapping

from openpyxl.styles import Alignment, PatternFill
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, address, cell_at, column_letters
from xl_knight.files.xlsx.board import Layout
from xl_knight.files.xlsx.draft import Draft, add_conditional_formats, aligned, box, fill, font, set_heights, set_widths
from xl_knight.tours.board import column_name
from xl_knight.workbook_format import BEST_MARK, HOLE_MARK, LEGAL_MARK, MIN_ROOM, SQUARE_FORMAT, FrameNote

_SPARE = 5  # rows and columns, for those that the user may delete
_LABEL_HEIGHT = 22
_HIDDEN_FORMAT = ";;;"
_SQUARE_LOOK = {
    "font": font(style.TYPED.size, style.TYPED.colour, bold=True),
    "alignment": Alignment("center", "center", shrink_to_fit=True),
    "number_format": SQUARE_FORMAT,
}


def draw_live_board(draft: Draft, sheet: Worksheet, layout: Layout) -> Area:
    """Return all the cells that the board can grow into."""
    board, top, left = layout.board, layout.top, layout.left
    room = (max(MIN_ROOM, board.rows), max(MIN_ROOM, board.cols))
    canvas = Area(top, left, top + room[0] + _SPARE - 1, left + room[1] + _SPARE - 1)
    set_widths(sheet, left - 1, layout.frame_pixels)
    set_widths(sheet, left, layout.pixels, canvas.cols)
    set_heights(sheet, top - 1, _LABEL_HEIGHT, *[layout.pixels] * canvas.rows)
    # The columns hold the look of the squares, so that a large board needs no cells.
    columns = sheet.column_dimensions[column_letters(left)]
    for name, look in _SQUARE_LOOK.items():
        setattr(columns, name, look)

    label = {"font": font(11, style.MUTED, bold=True), "alignment": aligned()}
    for col in range(canvas.cols):
        draft.put(sheet, cell_at(top - 1, left + col), column_name(col) if col < board.cols else None, **label)
    for row in range(canvas.rows):
        draft.put(sheet, cell_at(top + row, left - 1), board.rows - row if row < board.rows else None, **label)
    note = FrameNote((board.rows, board.cols), room)
    draft.put(sheet, cell_at(top - 1, left - 1), str(note), number_format=_HIDDEN_FORMAT, alignment=aligned("fill"))
    for row, col in board.without:
        draft.put(sheet, cell_at(top + row, left + col), HOLE_MARK, **_SQUARE_LOOK)
    return canvas


def shade(sheet: Worksheet, canvas: Area, settings: Mapping[str, Area]) -> None:
    """`settings` are the cells of the panel, of which the piece and the chosen ends are shown."""
    # The formulas are written for the corner. Written for a square, they would follow it if it were dragged away.
    top, left = canvas.top - 1, canvas.left - 1
    square = address(top, left)
    file, rank = f"{column_letters(left)}${top}", f"${square}"
    is_a_square = f"AND(ISTEXT({file}),ISNUMBER({rank}),COLUMN()>COLUMN({rank}))"
    is_dark = f"MOD({rank}+CODE(RIGHT({file})),2)=0"
    has_no_steps = f"COUNT({canvas.absolute()})=0"
    is_hole = f'TRIM({square})="{HOLE_MARK}"'
    if piece := settings.get("Piece"):
        is_hole = f'AND({is_hole},{piece.absolute()}<>"{HOLE_MARK}")'

    def filled(colour: str) -> DifferentialStyle:
        return DifferentialStyle(fill=fill(colour))

    hatched = PatternFill("lightUp", "FF" + style.HOLE_HATCH, "FF" + style.HOLE)
    looks = {
        is_hole: DifferentialStyle(fill=hatched, numFmt=NumberFormat(200, _HIDDEN_FORMAT)),
        f'{square}="{LEGAL_MARK}"': filled(style.LEGAL),
        f'{square}="{BEST_MARK}"': filled(style.BEST),
        f'ISNUMBER(FIND("(#",{square}))': filled(style.PAPER),
        f"{square}=1": filled(style.START),
        f"IF(ISTEXT({square}),{has_no_steps},FALSE)": filled(style.START),
        f"ISTEXT({square})": filled(style.FRAME),
        f"AND(ISNUMBER({square}),{is_dark})": filled(style.VISITED_DARK),
        f"ISNUMBER({square})": filled(style.VISITED_LIGHT),
    }
    for name, colour, when in (("StartSquare", style.START, has_no_steps), ("EndSquare", style.END, "TRUE")):
        if name in settings:
            chosen = f"IF(TRIM({settings[name].absolute()})={file}&{rank},{when},FALSE)"
            looks[chosen] = DifferentialStyle(fill=fill(colour), border=box(style.INK))
    looks |= {is_dark: filled(style.DARK), "TRUE": filled(style.LIGHT)}
    on_squares = {f"IF({is_a_square},{condition},FALSE)": look for condition, look in looks.items()}
    # A hole that a smaller size has left outside is kept for a larger one, but is not shown.
    add_conditional_formats(
        sheet,
        canvas._replace(top=top, left=left),
        {**on_squares, is_hole: DifferentialStyle(numFmt=NumberFormat(200, _HIDDEN_FORMAT))},
    )

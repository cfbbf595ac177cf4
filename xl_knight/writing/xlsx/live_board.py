"""A board that can change its size, and beside it a twin on which the path is drawn.

Each frame has room for the largest size. The rows and columns that a size does not need are hidden, and the rest are
stretched to fill the same space, so the frames close round the squares and the chart stays over the twin.
Conditional formats draw the squares. They lie over the cells' own fills, so a run need never write a fill.
"""

from collections.abc import Mapping
from typing import Any

from openpyxl.styles import Alignment
from openpyxl.styles.differential import DifferentialStyle

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.tours.board import Board, column_name
from xl_knight.tours.cells.marks import BEST_MARK, HOLE_MARK, LEGAL_MARK
from xl_knight.workbook_format import FRAME_PIXELS, MAX_PATH_SQUARES, MIN_ROOM, SQUARE_FORMAT, FrameNote, Geometry
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.board import HOLE_STYLE, is_dark_by_labels, labels_of
from xl_knight.writing.xlsx.draft import HEADING_LOOK, Condition, Sheet, aligned, box, fill, font, highlight

_GAP = 8  # pixels
_SPARE = 5  # rows and columns, for those that the user may delete
# Calc works out each rule's formula for every square in view, at every repaint. These are numbers of squares.
_MAX_FULLY_SHADED = 2_500
_MAX_CHEQUERED = 10_000
_HIDDEN_FORMAT = ";;;"
_TWIN_NOTE = "Path"  # hidden in its corner, so that the rules can tell the corner from a square
_CENTRED = Alignment("center", "center", shrink_to_fit=True)


class LiveBoard:
    """Draws the live board and its twin. `stretch` corrects the columns' widths for Excel or for Calc."""

    def __init__(self, sheet: Sheet, board: Board, corner: Area, stretch: float) -> None:
        self._sheet = sheet
        self._board = board
        self._stretch = stretch
        room = (max(MIN_ROOM, board.rows), max(MIN_ROOM, board.cols))
        self.geometry = geometry = Geometry((board.rows, board.cols), room)
        top, left, _, _ = corner
        self.frame = Area(top, left, top + room[0] + _SPARE + 1, left + room[1] + _SPARE + 1)
        self.twin = self.frame._replace(left=self.frame.right + 2, right=self.frame.right + 1 + self.frame.cols)
        self.squares = Area(top + 1, left + 1, top + board.rows, left + board.cols)
        # With its fillers, the whole takes the same space at every size.
        self.whole = Area(top, left, self.frame.bottom + geometry.fillers, self.twin.right + geometry.fillers)

    def draw(self) -> None:
        sheet = self._sheet
        geometry = self.geometry
        frame = self.frame
        edge = FRAME_PIXELS * geometry.scale
        sheet.set_heights(frame.top, edge, *[geometry.square] * (frame.rows - 2), edge)
        sheet.set_heights(frame.bottom + 1, *[geometry.filler_height] * geometry.fillers)
        for row in range(self.squares.bottom + 1, frame.bottom):
            sheet.api.row_dimensions[row].hidden = True
        sheet.set_widths(frame.right + 1, _GAP * geometry.scale * self._stretch)
        sheet.set_widths(self.twin.right + 1, geometry.filler_width * self._stretch, geometry.fillers)
        look = {
            "font": font(geometry.points(style.TYPED.size, geometry.digits), style.TYPED.colour, bold=True),
            "alignment": _CENTRED if len(self._board) <= _MAX_CHEQUERED else aligned(),  # shrinking is slow too
            "number_format": SQUARE_FORMAT,
        }
        self._draw_frame(frame, self._board.cols, look)
        self._draw_frame(self.twin, geometry.twin_cols, {})
        note = FrameNote(geometry.size, geometry.room)
        hidden = {"number_format": _HIDDEN_FORMAT, "alignment": aligned("fill"), "fill": fill(style.FRAME)}
        sheet.put(cell_at(frame.top, frame.left), str(note), **hidden)
        sheet.put(cell_at(frame.top, self.twin.left), _TWIN_NOTE, **hidden)
        for row, col in self._board.without:
            sheet.put(cell_at(self.squares.top + row, self.squares.left + col), HOLE_MARK, **look)

    def _draw_frame(self, frame: Area, cols: int, square_look: Mapping[str, Any]) -> None:
        sheet = self._sheet
        board = self._board
        geometry = self.geometry
        for edge in (frame.left, frame.right):
            sheet.set_widths(edge, FRAME_PIXELS * geometry.scale * self._stretch, hidden=not cols)
        # The columns hold the look of the squares, so that a large board needs no cells.
        width = geometry.square * self._stretch
        sheet.set_widths(frame.left + 1, width, cols, **square_look)
        sheet.set_widths(frame.left + 1 + cols, width, frame.cols - 2 - cols, hidden=True, **square_look)
        look = {**HEADING_LOOK, "font": font(geometry.label_points, style.LIGHT, True), "alignment": _CENTRED}
        for col in range(frame.cols):
            for row in (frame.top, frame.bottom):
                label = column_name(col - 1) if 0 < col <= board.cols else None
                sheet.put(cell_at(row, frame.left + col), label, **look)
        for row in range(1, frame.rows - 1):
            for col in (frame.left, frame.right):
                rank = board.rows + 1 - row
                sheet.put(cell_at(frame.top + row, col), rank if rank > 0 else None, **look)

    def shade(self, settings: Mapping[str, Area]) -> None:
        """Add the conditional formats. They show the piece, the chosen ends and the colours that `settings` hold."""
        squares = self._board.rows * self._board.cols
        if squares > _MAX_FULLY_SHADED:
            _add_rules(self._sheet, self.frame, _quick_looks(self.frame, squares <= _MAX_CHEQUERED))
        else:
            self._shade_board(settings)
        self._shade_twin(settings)

    def _shade_board(self, settings: Mapping[str, Area]) -> None:
        canvas = self.frame.inside()
        file, rank = labels_of(self.frame, self.frame)
        looks = _step_looks(self.frame, settings.get("Piece"))
        for name, colour, when in (
            ("StartSquare", style.START, f"COUNT({canvas.absolute()})=0"),
            ("EndSquare", style.END, "TRUE"),
        ):
            if name in settings:
                chosen = f"IF(TRIM({settings[name].absolute()})={file}&{rank},{when})"
                looks[chosen] = DifferentialStyle(fill=fill(colour), border=box(style.INK))
        _add_rules(self._sheet, self.frame, looks | _square_looks(self.frame, settings))

    def _shade_twin(self, settings: Mapping[str, Area]) -> None:
        canvas = self.frame.inside()
        corner = cell_at(self.frame.top, self.frame.left)
        twin_corner = cell_at(self.twin.top, self.twin.left).absolute()
        mirrored = f"INDEX({canvas.absolute()},ROW()-ROW({corner.absolute()}),COLUMN()-COLUMN({twin_corner}))"
        on_twin: dict[Condition, DifferentialStyle] = {
            ("equal", f'"{_TWIN_NOTE}"'): highlight(style.FRAME),
            f'{mirrored}="{HOLE_MARK}"': HOLE_STYLE,
            f"{mirrored}=1": highlight(style.START),
        }
        _add_rules(self._sheet, self.twin, on_twin | _square_looks(self.twin, settings))

    def add_path(self, top: int, left: int) -> Area:
        """Add a clear chart over the twin, and return the hidden cells where a run writes each x and y."""
        sheet = self._sheet
        canvas = self.twin.inside()
        line = Area(top, left, top + min(MAX_PATH_SQUARES, canvas.rows * canvas.cols), left + 1)  # and a closing move
        xs, ys = (line._replace(left=col, right=col) for col in (line.left, line.right))
        sheet.hide_column(xs.left)
        sheet.hide_column(ys.left)
        chart = charts.canvas((0, 1), (0, 1))
        scale = self.geometry.scale
        stroke = charts.line(style.LINE, 1.25 * scale)
        dots = charts.dots(style.LINE, round(3 * scale))
        chart.series = [charts.series("Path", charts.SeriesData(sheet.title, xs, ys, []), stroke, dots)]
        sheet.add_chart(chart, canvas, "The knight's path so far, as a line.")
        return line


def shade_steps(sheet: Sheet, frame: Area) -> None:
    """Shade the steps of a board of a fixed size, whose squares have fills of their own."""
    _add_rules(sheet, frame, _step_looks(frame, None))


def _step_looks(frame: Area, piece: Area | None) -> dict[Condition, DifferentialStyle]:
    square = cell_at(frame.top, frame.left)
    is_hole = f'TRIM({square})="{HOLE_MARK}"'
    return {
        ("equal", "1"): highlight(style.START),
        f"IF(ISNUMBER({square}),{is_dark_by_labels(frame, frame)})": highlight(style.VISITED_DARK),
        ("between", "2", "999999"): highlight(style.VISITED_LIGHT),
        ("equal", f'"{LEGAL_MARK}"'): highlight(style.LEGAL, style.LEGAL_INK),
        ("equal", f'"{BEST_MARK}"'): highlight(style.BEST, style.CLOSING_LINE),
        f'AND({is_hole},{piece.absolute()}<>"{HOLE_MARK}")' if piece else is_hole: HOLE_STYLE,
        f'ISNUMBER(FIND("(#",{square}))': highlight(style.PAPER),
        f"ISTEXT({square})": highlight(style.FRAME),
    }


def _quick_looks(frame: Area, is_chequered: bool) -> dict[Condition, DifferentialStyle]:
    looks = {when: look for when, look in _step_looks(frame, None).items() if when[0] in ("equal", "between")}
    looks["equal", f'"{HOLE_MARK}"'] = HOLE_STYLE
    looks["between", '"0"', '"9"'] = highlight(style.PAPER)  # a square's exits, which are text
    looks["notEqual", '""'] = highlight(style.FRAME)
    if is_chequered:
        looks[is_dark_by_labels(frame, frame)] = highlight(style.DARK)
    return looks | {("equal", '""'): highlight(style.LIGHT)}


def _square_looks(frame: Area, settings: Mapping[str, Area]) -> dict[Condition, DifferentialStyle]:
    """Return the rules for the squares' colours. The defaults, which an empty setting means, come first for speed."""
    looks: dict[Condition, DifferentialStyle] = {}
    is_dark = is_dark_by_labels(frame, frame)
    sides = (("Dark", style.DARK_SQUARES, is_dark), ("Light", style.LIGHT_SQUARES, f"NOT({is_dark})"))
    for index in range(len(style.DARK_SQUARES)):
        for setting, colours, applies in sides:
            name, colour = list(colours.items())[index]
            if setting in settings:
                choice = f"TRIM({settings[setting].absolute()})"
                is_chosen = f'{choice}="{name}"' if index else f'OR({choice}="{name}",{choice}="")'
                looks[f"IF({is_chosen},{applies})"] = highlight(colour)
            elif not index:
                looks[applies] = highlight(colour)
    return looks


def _add_rules(sheet: Sheet, frame: Area, looks: Mapping[Condition, DifferentialStyle]) -> None:
    """Add conditional formats for the frame's corner. Written for a square, they would follow it if it were moved."""
    sheet.add_conditional_formats(f"{cell_at(frame.top, frame.left)} {frame.inside()}", looks)

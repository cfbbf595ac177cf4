"""The first sheet of a large export: the whole tour at a glance, and beside it the squares round the knight.

It works by formulas, whose number does not grow with the board. Hidden columns look up the knight's last few squares in
the sheet Moves, and each cell of `CloseUp` is one INDEX into `Board`. Each formula is written with its result.
"""

from collections.abc import Sequence

from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, cell_at, column_letters
from xl_knight.tours.board import Board, Square, column_name
from xl_knight.tours.cells.marks import HOLE_MARK
from xl_knight.tours.position import Position
from xl_knight.tours.tour import Tour
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.board import HOLE_FILL, Layout, draw_board
from xl_knight.writing.xlsx.charts import HIDDEN, Point
from xl_knight.writing.xlsx.draft import (
    Draft,
    Formula,
    Value,
    add_conditional_formats,
    aligned,
    anchor,
    corner_of,
    fill,
    fit_to_page,
    font,
    set_heights,
    set_widths,
)
from xl_knight.writing.xlsx.overview import Marks, add_overview, size_within
from xl_knight.writing.xlsx.replay import (
    WINDOW,
    PanelEntry,
    add_step_panel,
    finish_with_a_panel,
    name_as_label,
    open_sheet,
    shown_step,
)

_MAX_BOLD = 9999  # longer numbers would not fit
TITLE = "Close-up"
_SIDE = 11  # squares
_TRAIL = 6  # moves
_SQUARE_PIXELS = 32
_DIGIT_PIXELS = 7  # of a number in 9 points
_LABEL_PIXELS = 18
_OVERVIEW_PIXELS = 360  # one that came nearer to the hidden rows would stall Calc for seconds at each Enter
_STRIP_PIXELS = (660, 130)  # the overview of a strip, which lies above its close-up
_MARGIN = 12
_MAX_STRIP_ROWS = 6
_COLUMNS_TO_SPARE = 12  # before the hidden ones, which would cut off the heading
_GAP = 0.17  # the share of a move by which its line stops short of each number

# The first of these columns have a row for the knight and for each square before it. The rest have the charts' points.
_COLUMNS = ("step", "name", "letters", "row", "col", "window", "trail_x", "trail_y", "frame_x", "frame_y", "x", "y")


def add_close_up(draft: Draft, tour: Tour, squares: str, keys: Sequence[PanelEntry]) -> Worksheet:
    """`squares` refers to the Board, and `keys` are the fixed entries of the panel."""
    board = tour.board
    sheet, _ = open_sheet(draft, TITLE, zoom=100)
    sheet.sheet_view.showRowColHeaders = False
    window = Board(min(_SIDE, board.rows), min(_SIDE, board.cols))
    is_a_strip = board.rows <= _MAX_STRIP_ROWS
    layout = Layout(window, 6, 3, _SQUARE_PIXELS, 9) if is_a_strip else Layout(window, 5, 4, _SQUARE_PIXELS, 9)
    _draw_window(draft, sheet, layout, tour)

    table = _Lookups(tour, window, layout.framed.right + _COLUMNS_TO_SPARE)
    entries: list[PanelEntry] = [
        *keys,
        ("Squares left", Formula(f"{len(tour)}-{table.shown}", 0), {}),
        ("Knight on", Formula(table.at("name"), board.name(tour[-1])), {}),
    ]
    step, *_ = add_step_panel(draft, sheet, layout, len(tour), entries, 1)
    table.put(draft, sheet, step)
    draft.name("Step", sheet, step)
    draft.name("CloseUp", sheet, layout.squares)
    _put_formulas(draft, sheet, layout, table, squares)
    _shade(sheet, layout, table, board)
    _add_trail(draft, sheet, layout, table)
    if is_a_strip:
        size = size_within(_STRIP_PIXELS, board)
        set_heights(sheet, 4, size[1] + _MARGIN)
    else:
        beside = corner_of(sheet, step.left, 0)[0]
        size = size_within((min(_OVERVIEW_PIXELS, WINDOW[0] + 2 * _MARGIN - int(beside)), _OVERVIEW_PIXELS), board)
        set_widths(sheet, 2, size[0] + _MARGIN / 2)
    add_overview(draft, sheet, tour, cell_at(4, 2), size, table.marks(sheet))
    fit_to_page(sheet)
    sheet.print_area = str(Area(1, 1, draft.extras[TITLE].last_row, step.left))
    finish_with_a_panel(draft, sheet)
    return sheet


class _Lookups:
    """The hidden columns, from `left` on. Rows and columns of the board count from 1 there, from the top left."""

    def __init__(self, tour: Tour, window: Board, left: int) -> None:
        self.tour = tour
        self._window = window
        self._left = left
        self._recent = [tour[max(0, len(tour) - 1 - back)] for back in range(_TRAIL + 1)]
        knight = tour[-1]
        self.corner = Square(
            min(max(0, knight.row - _SIDE // 2), tour.board.rows - window.rows),
            min(max(0, knight.col - _SIDE // 2), tour.board.cols - window.cols),
        )
        self.shown = self.at("step")
        self.rows_above = self.at("window", 0)
        self.cols_before = self.at("window", 1)
        self._trail = [point for back in range(_TRAIL) for point in (*self._move(back), None)]
        self._frame = self._frame_points()

    def at(self, column: str, index: int = 0) -> str:
        return self._cell(column, index).absolute()

    def put(self, draft: Draft, sheet: Worksheet, step: Area) -> None:
        board = self.tour.board
        window = self._window
        knight = self.tour[-1]
        entries: dict[tuple[str, int], Value | Formula] = {}
        for back in range(_TRAIL + 1):
            entries |= {(column, back): entry for column, entry in self._look_up(back, step).items()}
        for index, (axis, most) in enumerate((("row", board.rows - window.rows), ("col", board.cols - window.cols))):
            entries["window", index] = Formula(f"MEDIAN(0,{self.at(axis)}-{_SIDE // 2 + 1},{most})", self.corner[index])
        x, y = charts.centre_of(board, knight)
        entries["x", 0] = Formula(f"{self.at('col')}-0.5", x)
        entries["y", 0] = Formula(f"{board.rows + 0.5}-{self.at('row')}", y)
        entries["x", 1], entries["y", 1] = self._in_the_window(0)
        for prefix, points in (("trail", self._trail), ("frame", self._frame)):
            for index, point in enumerate(points):
                entries[f"{prefix}_x", index], entries[f"{prefix}_y", index] = point or (None, None)
        for (column, index), entry in entries.items():
            draft.put(sheet, self._cell(column, index), entry)
        for col in range(self._left, self._left + len(_COLUMNS)):
            sheet.column_dimensions[column_letters(col)].hidden = True

    def marks(self, sheet: Worksheet) -> Marks:
        knight = charts.Source(
            sheet.title, self._cell("x", 0), self._cell("y", 0), [charts.centre_of(self.tour.board, self.tour[-1])]
        )
        return Marks(self._source(sheet, "frame", self._frame), knight, f"'{sheet.title}'!{self.shown}")

    def trail(self, sheet: Worksheet) -> charts.Source:
        return self._source(sheet, "trail", self._trail)

    def knight(self, sheet: Worksheet) -> charts.Source:
        return charts.Source(sheet.title, self._cell("x", 1), self._cell("y", 1), [_result(self._in_the_window(0))])

    def _source(self, sheet: Worksheet, prefix: str, points: Sequence[tuple[Formula, Formula] | None]) -> charts.Source:
        xs, ys = (self._cell(f"{prefix}_{axis}", 0)._replace(bottom=len(points)) for axis in "xy")
        return charts.Source(sheet.title, xs, ys, [point and _result(point) for point in points])

    def _cell(self, column: str, index: int) -> Area:
        return cell_at(1 + index, self._left + _COLUMNS.index(column))

    def _look_up(self, back: int, step: Area) -> dict[str, Formula]:
        """Find the square that is so many steps before the knight's."""
        board = self.tour.board
        last = len(self.tour)
        square = self._recent[back]
        number, name, letters = (self.at(column, back) for column in ("step", "name", "letters"))
        steps, names = (Area(2, col, last + 1, col).absolute("Moves") for col in (1, 2))
        row_in_moves = f"IF(INDEX({steps},{number})={number},{number},MATCH({number},{steps},0))"  # it may be sorted

        def letter(place: int) -> str:
            return f"CODE(MID({name},{place},1))-96"

        first_two = f"26*({letter(1)})+{letter(2)}"
        return {
            "step": Formula(
                f"MAX(1,{self.shown}-{back})" if back else shown_step(step.absolute(), last), max(1, last - back)
            ),
            "name": Formula(f"INDEX({names},{row_in_moves})", board.name(square)),
            "letters": Formula(f"IF({letter(2)}<0,1,IF({letter(3)}<0,2,3))", len(column_name(square.col))),
            "row": Formula(f"{board.rows + 1}-VALUE(MID({name},{letters}+1,9))", square.row + 1),
            "col": Formula(
                f"IF({letters}=1,{letter(1)},IF({letters}=2,{first_two},26*({first_two})+{letter(3)}))", square.col + 1
            ),
        }

    def _in_the_window(self, back: int) -> tuple[Formula, Formula]:
        """Return the centre of a recent square, in the units of the close-up's chart."""
        row, col = self._recent[back]
        height = self._window.rows + 0.5
        return (
            Formula(f"{self.at('col', back)}-{self.cols_before}-0.5", col - self.corner.col + 0.5),
            Formula(f"{height}-{self.at('row', back)}+{self.rows_above}", height - 1 - row + self.corner.row),
        )

    def _move(self, back: int) -> list[tuple[Formula, Formula]]:
        """Return the two ends of the line that arrives at a recent square."""

        def between(one: Formula, other: Formula, share: float) -> Formula:
            result = float(one.result) + share * (float(other.result) - float(one.result))
            text = f"IF({self.shown}>{back + 1},{1 - share:g}*({one.text})+{share:g}*({other.text}),{HIDDEN})"
            return Formula(text, round(result, 3) if len(self.tour) > back + 1 else HIDDEN)

        x, y = self._in_the_window(back + 1)
        to_x, to_y = self._in_the_window(back)
        return [(between(x, to_x, share), between(y, to_y, share)) for share in (_GAP, 1 - _GAP)]

    def _frame_points(self) -> list[tuple[Formula, Formula] | None]:
        """Return the outline of the close-up, in the units of the overview."""
        rows = self.tour.board.rows
        left, right = (Formula(f"{self.cols_before}+{more}", self.corner.col + more) for more in (0, self._window.cols))
        top, bottom = (
            Formula(f"{rows - more}-{self.rows_above}", rows - more - self.corner.row)
            for more in (0, self._window.rows)
        )
        return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def _result(point: tuple[Formula, Formula]) -> Point:
    return float(point[0].result), float(point[1].result)


def _draw_window(draft: Draft, sheet: Worksheet, layout: Layout, tour: Tour) -> None:
    draw_board(draft, sheet, layout, Position.of(layout.board))
    set_widths(sheet, layout.left, max(_SQUARE_PIXELS, 4 + _DIGIT_PIXELS * len(str(len(tour)))), layout.board.cols)
    for row in (layout.framed.top, layout.framed.bottom):
        set_heights(sheet, row, _LABEL_PIXELS)
    for col in (layout.framed.left, layout.framed.right):
        set_widths(sheet, col, 6 + _DIGIT_PIXELS * max(2, len(str(tour.board.rows))))


def _put_formulas(draft: Draft, sheet: Worksheet, layout: Layout, table: _Lookups, squares: str) -> None:
    tour = table.tour
    framed = layout.framed
    look = {"font": font(layout.points, bold=len(tour) <= _MAX_BOLD), "alignment": aligned(), "number_format": "0"}
    for row, col in layout.board:
        square = Square(table.corner.row + row, table.corner.col + col)
        entry = f"INDEX({squares},{table.rows_above}+{row + 1},{table.cols_before}+{col + 1})"
        if_a_step = f'IF({entry}={table.shown},"{style.KNIGHT}",IF({entry}<{table.shown},{entry},""))'
        result = style.KNIGHT if square == tour[-1] else int(tour.numbers[square]) or HOLE_MARK
        formula = Formula(f'IF(ISNUMBER({entry}),{if_a_step},"{HOLE_MARK}")', result)
        draft.put(sheet, cell_at(layout.top + row, layout.left + col), formula, **look)
    for col in range(layout.board.cols):
        file = f'LOWER(SUBSTITUTE(ADDRESS(1,{table.cols_before}+{col + 1},4),"1",""))'
        for row in (framed.top, framed.bottom):
            draft.put(sheet, cell_at(row, layout.left + col), Formula(file, column_name(table.corner.col + col)))
    for row in range(layout.board.rows):
        ranks = tour.board.rows - row
        for col in (framed.left, framed.right):
            draft.put(
                sheet, cell_at(layout.top + row, col), Formula(f"{ranks}-{table.rows_above}", ranks - table.corner.row)
            )


def _shade(sheet: Worksheet, layout: Layout, table: _Lookups, board: Board) -> None:
    """The chequer moves with the window, so rules draw it."""
    square = cell_at(layout.top, layout.left)
    corner = square.absolute()
    rank = f"{board.rows}-{table.rows_above}-ROW()+ROW({corner})"
    is_dark = f"MOD({rank}+{table.cols_before}+COLUMN()-COLUMN({corner}),2)=1"
    looks = {
        f'{square}="{style.KNIGHT}"': DifferentialStyle(fill=fill(style.END)),
        f'{square}="{HOLE_MARK}"': DifferentialStyle(Font(color="FF" + style.HOLE), fill=HOLE_FILL),
        f"{square}=1": DifferentialStyle(fill=fill(style.START)),
        is_dark: DifferentialStyle(fill=fill(style.DARK)),
        f"NOT({is_dark})": DifferentialStyle(fill=fill(style.LIGHT)),
    }
    add_conditional_formats(sheet, layout.squares, looks)


def _add_trail(draft: Draft, sheet: Worksheet, layout: Layout, table: _Lookups) -> None:
    chart = charts.canvas(layout.board.cols, layout.board.rows)
    chart.series.append(charts.series("Last moves", table.trail(sheet), charts.line(style.LINE, 1.75)))
    chart.series.append(charts.series(style.KNIGHT, table.knight(sheet), charts.line(None)))
    chart.series[-1].dLbls = name_as_label(20)
    sheet.add_chart(chart, anchor(layout.squares))
    draft.extras[sheet.title].alt_texts.append("The knight's last few moves, as a line over the close-up.")

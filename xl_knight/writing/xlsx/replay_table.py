"""The hidden sheet Replay, whose formulas turn `Step` into the points that the charts draw.

It looks each square up in a list of steps and names, so it serves a fixed tour and one that formulas find alike.
Each formula is written with its result for the last step. A square is one unit, from the bottom left of the board.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from xl_knight.addresses import Area, cell_at
from xl_knight.tours.board import Board, Square, column_name, is_jump
from xl_knight.tours.tour import Tour
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.draft import UNLOCKED, Draft, Formula
from xl_knight.writing.xlsx.table import HelperTable

MAX_BAR = 30_000  # Excel's limit for a scroll bar
_POINTS = [f"{series}_{axis}" for series in ("line", "ahead", "mark") for axis in "xy"]
_COLUMNS = ("step", "name", "letters", "x", "y", *_POINTS, "found", "window")
# The first rows look up these squares. The rest are the whole path, or else the knight's last few squares.
_KNIGHT, _START, _END, _FIRST_OF_LINE = range(4)
_PLACES = {"knight": _KNIGHT, "start": _START, "end": _END}
_BAR = cell_at(2, len(_COLUMNS) + 2)  # a bar that cannot reach every step sets this cell, and not `Step`
_TRAIL = 6  # moves
_GAP = 0.2  # the share of a move by which its line stops short of each number
_WINDOW_INSET = 0.004  # of the board, which keeps the window's outline off the frame


class ReplaySource(NamedTuple):
    """What is replayed: `path` on `board` as it is built. The rest are references, or formulas, for any sheet.

    `steps` and `names` are two columns of a list, in any order. A path is a tour when `reached` equals `squares`.
    """

    board: Board
    path: Sequence[Square] | Tour
    steps: str
    names: str
    reached: str
    squares: str


class ReplayTable:
    """The formulas of a replay. `window` is the part of the board that is shown. With no line, it has a trail."""

    def __init__(self, source: ReplaySource, step: str, window: Board, has_line: bool) -> None:
        self._source = source
        self._table = table = HelperTable("Replay", _COLUMNS, top=2)
        self._columns: dict[str, list[Any]] = defaultdict(list)
        last = len(source.path)
        self.shown = table.linked("step", _KNIGHT)
        self.is_found = f"{table.linked('found')}>0"
        across, up = (f"({table.linked(axis, _START)}-{table.linked(axis, _END)})" for axis in "xy")
        self.is_closed = f"AND({source.reached}={source.squares},ABS({across}*{up})=2)"
        self.bar = _BAR.absolute(table.title) if last > MAX_BAR else step
        self._add(found=Formula(self._found(step), last))

        self._look_up(f"IF({table.at('found')}>0,MIN({table.at('found')},{source.reached}),{source.reached})", last)
        self._look_up("1", 1)
        self._look_up(source.reached, last)
        self.left, self.below = self._add_window(window)
        self._add_closing_move()
        self._add_outline(window)
        if has_line:
            self._add_line()
        else:
            self._add_trail()

    def write(self, draft: Draft) -> None:
        sheet = draft.add_sheet(self._table.title, is_plain=True, is_hidden=True)
        rows = [_COLUMNS, *zip_longest(*(self._columns[name] for name in _COLUMNS))]
        sheet.stream(Area(1, 1, len(rows), len(_COLUMNS)), rows)
        sheet.put(_BAR, MAX_BAR, protection=UNLOCKED)
        sheet.protect()

    def name_of(self, place: str) -> Formula:
        """Return the square of the "knight", the "start" or the "end"."""
        return Formula(self._table.linked("name", _PLACES[place]), self._result("name", _PLACES[place]))

    def series(self) -> dict[str, charts.SeriesData]:
        """Return the cells of each series, by its name in the chart."""
        return {
            **{name.capitalize(): self._chart_source("", row, 1) for name, row in _PLACES.items()},
            "Path so far": self._chart_source("line_", 0, len(self._columns["line_x"])),
            "Path ahead": self._chart_source("ahead_", 0, len(self._columns["ahead_x"])),
            "Closing move": self._chart_source("mark_", 0, 2),
            "Close-up": self._chart_source("mark_", 2, 5),
        }

    def _chart_source(self, prefix: str, first: int, count: int) -> charts.SeriesData:
        xs, ys = (self._table.area(prefix + axis, count, first) for axis in "xy")
        pairs = zip(*(self._columns[prefix + axis][first : first + count] for axis in "xy"), strict=True)
        points = [(float(x.result), float(y.result)) if x and y else None for x, y in pairs]
        return charts.SeriesData(self._table.title, xs, ys, points)

    def _add(self, **entries: Formula) -> None:
        for column, entry in entries.items():
            self._columns[column].append(entry)

    def _result(self, column: str, index: int) -> Any:
        return self._columns[column][index].result

    def _found(self, step: str) -> str:
        """Return a formula for the step that is asked for, or 0. MATCH takes ? and * as wildcards, so it is checked."""
        _, path, steps, names, reached, _ = self._source
        typed = f"LOWER(TRIM({step}))"
        row = f"MATCH({typed},{names},0)"
        by_name = f"IF(EXACT(INDEX({names},{row}),{typed}),INDEX({steps},{row}),0)"
        by_bar = f"1+ROUND(({_BAR}-1)*{len(path) - 1}/{MAX_BAR - 1},0)"
        if_empty = by_bar if len(path) > MAX_BAR else f"MAX(1,{reached})"
        return f'IFERROR(IF(ISNUMBER({step}),MAX(1,INT({step})),IF({typed}="",{if_empty},{by_name})),0)'

    def _look_up(self, formula: str, step: int) -> None:
        """Add a row that finds a step's square. A file has up to three letters."""
        board, path, steps, names, *_ = self._source
        number, name, letters = (self._table.at(one, len(self._columns["step"])) for one in ("step", "name", "letters"))
        row = f"IF(INDEX({steps},{number})={number},{number},MATCH({number},{steps},0))"  # the list may be sorted
        first, second, third = (f"CODE(MID({name},{place},1))-96" for place in (1, 2, 3))
        two = f"26*({first})+{second}"
        square = path[step - 1]
        x, y = charts.centre_of(board, square)
        self._add(
            step=Formula(formula, step),
            name=Formula(f'IF({number}>0,INDEX({names},{row}),"")', board.name(square)),
            letters=Formula(f'IF({name}="",0,IF({second}<0,1,IF({third}<0,2,3)))', len(column_name(square.col))),
            x=Formula(f"IF({letters}=0,-9,IF({letters}=1,{first},IF({letters}=2,{two},26*({two})+{third}))-0.5)", x),
            y=Formula(f"IF({letters}=0,-9,MID({name},{letters}+1,9)-0.5)", y),
        )

    def _add_window(self, window: Board) -> list[Formula]:
        """Return how many files lie to the left of the window, and how many ranks below it."""
        board = self._source.board
        offsets = []
        for index, (axis, side, whole) in enumerate((("x", window.cols, board.cols), ("y", window.rows, board.rows))):
            centred = f"{self._table.at(axis, _KNIGHT)}-{side // 2 + 0.5}"
            result = min(max(0, int(self._result(axis, _KNIGHT)) - side // 2), whole - side)
            self._add(window=Formula(f"MIN(MAX(0,{centred}),{whole - side})", result))
            offsets.append(Formula(self._table.linked("window", index), result))
        return offsets

    def _add_closing_move(self) -> None:
        """Add the closing move. A path that is no loop gets one of no length, under the mark of its end."""
        board, path, *_ = self._source
        at = self._table.at
        target = _START if len(path) == len(board) and is_jump(path[0], path[-1]) else _END
        for axis in "xy":
            other = f"IF({self.is_closed},{at(axis, _START)},{at(axis, _END)})"
            ends = [Formula(at(axis, _END), self._result(axis, _END)), Formula(other, self._result(axis, target))]
            self._columns[f"mark_{axis}"] += ends

    def _add_outline(self, window: Board) -> None:
        board = self._source.board
        corners = {"x": (0, 1, 1, 0, 0), "y": (0, 0, 1, 1, 0)}
        for index, (axis, side, whole) in enumerate((("x", window.cols, board.cols), ("y", window.rows, board.rows))):
            inset = min(side / 4, _WINDOW_INSET * whole)
            for is_far in corners[axis]:
                more = round(side - inset if is_far else inset, 3)
                edge = Formula(f"{self._table.at('window', index)}+{more}", self._result("window", index) + more)
                self._columns[f"mark_{axis}"].append(edge)

    def _add_line(self) -> None:
        """Add the lines behind and ahead. In each, the other's steps lie on the knight, so neither hides the other."""
        board, path, _, _, reached, _ = self._source
        at = self._table.at
        for index, step in enumerate(range(1, len(board) + 1 if reached.isdigit() else board.rows * board.cols + 1)):
            row = _FIRST_OF_LINE + index
            self._look_up(f"MIN({step},{reached})", min(step, len(path)))
            for axis in "xy":
                for name, sign, built in (("line", ">", row), ("ahead", "<", _KNIGHT)):
                    text = f"IF({at('step', _KNIGHT)}{sign}{step},{at(axis, row)},{at(axis, _KNIGHT)})"
                    self._columns[f"{name}_{axis}"].append(Formula(text, self._result(axis, built)))

    def _add_trail(self) -> None:
        """Add the last moves, each as two ends within the window and a gap. One before the start has no length."""
        at = self._table.at
        for back in range(_TRAIL + 1):
            self._look_up(f"MAX(1,{at('step', _KNIGHT)}-{back})", max(1, len(self._source.path) - back))
        for index, axis in enumerate("xy"):
            for row in range(_FIRST_OF_LINE, _FIRST_OF_LINE + _TRAIL):
                for share in (_GAP, 1 - _GAP):
                    point = f"{share:g}*{at(axis, row)}+{1 - share:g}*{at(axis, row + 1)}-{at('window', index)}"
                    result = share * self._result(axis, row) + (1 - share) * self._result(axis, row + 1)
                    text = f"IF({at('step', row)}>1,{point},{charts.HIDDEN})"
                    self._columns[f"line_{axis}"].append(Formula(text, result - self._result("window", index)))
                self._columns[f"line_{axis}"].append(None)

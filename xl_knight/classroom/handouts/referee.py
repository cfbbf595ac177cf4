"""The hidden formulas that follow a player: which entries are wrong, where the knight is, and where it may go.

There is one table with a row for each square, one with a row for each step, and a few totals. They are on the player's
own sheet, because a conditional format in Google Sheets cannot look at another. Every function is one that Excel 2016
has. Each formula is written with its result for the given steps, so the sheet looks right before anything calculates.
"""

from collections.abc import Iterator
from itertools import chain, zip_longest

from xl_knight.addresses import Area, cell_at
from xl_knight.classroom.handouts import Handout
from xl_knight.tours.board import Board, Square, is_jump
from xl_knight.writing.xlsx.board import Layout
from xl_knight.writing.xlsx.charts import HIDDEN, Point, centre_of
from xl_knight.writing.xlsx.draft import Formula
from xl_knight.writing.xlsx.table import CellContent, Columns, HelperTable, first_case, joined

_SQUARE_COLUMNS = ("name", "x", "y", "step", "empty", "open", "twice", "legal", "cut", "state")
_STEP_COLUMNS = ("where", "step_x", "step_y", "jump", "reached", "blamed")
_COLUMNS = (*_SQUARE_COLUMNS, *_STEP_COLUMNS, "line_x", "line_y", "total")
_TOTALS = ("placed", "knight", "knight_x", "knight_y", "faults")
_NOT_A_NUMBER = -1
_OUT_OF_RANGE = -2  # in the column "step", where 0 is an empty square


class Referee:
    """The hidden formulas that judge a pupil's entries. `left` is the first of their columns."""

    def __init__(self, task: Handout, layout: Layout, title: str, left: int) -> None:
        self._task = task
        self._layout = layout
        self.table = HelperTable(title, _COLUMNS, left=left)
        self._board = board = task.position.board
        self._last = len(board)
        self._given = task.position.steps()
        self._step_on = {square: step for step, square in self._given.items()}
        self._knight = task.position.knight
        self._reach = len(task.position.route)
        self._ranges = {column: self.area(column).absolute() for column in _COLUMNS}

    def columns(self) -> Columns:
        board = self._board
        squares = [self._square_entries(at) if at in board else [] for at in Board(board.rows, board.cols)]
        steps = map(self._step_entries, range(1, self._last + 1))
        names = (*_SQUARE_COLUMNS, *_STEP_COLUMNS, "line_x", "line_y")
        columns = chain(zip_longest(*squares), zip(*steps, strict=True), zip_longest(*self._line_entries()))
        return {**dict(zip(names, columns, strict=False)), "total": self._totals()}

    def area(self, column: str) -> Area:
        rows = self._board.rows * self._board.cols if column in _SQUARE_COLUMNS else self._last
        return self.table.area(column, 3 * rows if column.startswith("line") else rows)

    def state_under(self, squares: Area) -> str:
        """Return a formula for the state of whichever square it stands on, in a board at these cells."""
        corner = cell_at(squares.top, squares.left).absolute()
        index = f"(ROW()-ROW({corner}))*{self._board.cols}+COLUMN()-COLUMN({corner})+1"
        return f"INDEX({self._all('state')},{index})"

    def exits(self, square: Square, hints: Area) -> Formula:
        """Return what the second board shows: the exits of a legal square, while hints are on. They start off."""
        is_shown = f'AND({self._of(square, "legal")}=1,UPPER(LEFT(TRIM({hints.absolute()}),1))="Y")'
        return Formula(f'IF({is_shown},{self._sum_around(square, "empty")},"")', "")

    def dots(self) -> list[Point]:
        return [self._centre(step) for step in range(1, self._last + 1)]

    def segments(self) -> list[Point | None]:
        """Return the two ends of each move and then a gap, so that steps which are not neighbours are not joined.

        Each move is drawn backwards, because Calc skips a point that repeats the one before it, even across a gap.
        """
        points: list[Point | None] = []
        for step in range(2, self._last + 1):
            ends = [self._centre(step), self._centre(step - 1)]
            points += [*(ends if self._jump(step) else [(HIDDEN, HIDDEN)] * 2), None]
        return points

    def status(self) -> Formula:
        last = self._last
        placed = self._total("placed")
        knight = self._total("knight")
        count = Formula(f'{placed}&" of {last} squares"', f"{len(self._given)} of {last} squares")
        cut_off = [square for square in self._board if self._is_cut_off(square)]
        lost = Formula(self._first("name", "cut", 1), self._board.name(cut_off[0]) if cut_off else "")
        following = Formula(f"({knight}+1)", str(self._reach + 1))
        is_a_loop = f"AND({knight}={last},{self._is_a_jump(1, last)})"
        open_finish = "Tour complete, but it is not closed." if self._task.must_close else "Tour complete. Well done!"
        go_back = "Delete your last number to go back."
        can_move = any(map(self._is_legal, self._board))
        stranded = joined(count, ", but ", lost, f" is cut off: no jump leads there. {go_back}")
        cases: list[tuple[str, bool, Formula]] = [
            *((test, False, Formula(words, "")) for test, words in self._faults().items()),
            (is_a_loop, self._task.position.is_closed, joined("Closed tour complete. Well done!")),
            (f"{knight}={last}", self._reach == last, joined(open_finish)),
            (f"{knight}=0", not self._reach, joined(count, ". Type 1 in a square to start.")),
            (f"SUM({self._all('legal')})=0", not can_move, joined("Dead end at ", count, f". {go_back}")),
            (f"SUM({self._all('cut')})>0", bool(cut_off), stranded),
        ]
        or_any = ", or any other number that you are sure of" if self._task.level else ""
        return first_case(cases, joined(count, ". Type ", following, f" in a green square{or_any}."))

    def _faults(self) -> dict[str, str]:
        """Return a formula for the words of each fault, by its test."""
        names, steps, twice, jumps = map(self._all, ("name", "step", "twice", "jump"))
        repeated = self._first("step", "twice", 2)
        places = f'INDEX({names},MATCH({repeated},{steps},0))&" and "&{self._first("name", "twice", 2)}'
        later = f"MATCH(-1,{jumps},0)"

        def placed(step: str) -> str:
            return f'({step})&" on "&INDEX({names},INDEX({self._all("where")},{step}))'

        def is_not(code: int, what: str) -> str:
            return f'"Wrong: what is on "&{self._first("name", "step", code)}&" is not {what}."'

        move = f'{placed(f"{later}-1")}&" to "&{placed(later)}'
        return {
            f"COUNTIF({steps},{_NOT_A_NUMBER})>0": is_not(_NOT_A_NUMBER, "a number"),
            f"COUNTIF({steps},{_OUT_OF_RANGE})>0": is_not(_OUT_OF_RANGE, f"a whole number from 1 to {self._last}"),
            f"SUM({twice})>0": f'"Wrong: the number "&{repeated}&" is there twice, on "&{places}&"."',
            f"COUNTIF({jumps},-1)>0": f'"Wrong: "&{move}&" is not a knight\'s move."',
        }

    def _square_entries(self, square: Square) -> list[CellContent]:
        last = self._last
        steps = self._all("step")
        step = self._of(square, "step")
        number = self._step_on.get(square, 0)
        # The range has the locked frame as its corners, so that cutting and pasting a square cannot bend it.
        entry = f"INDEX({self._layout.framed.absolute()},{square.row + 2},{square.col + 2})"
        if_a_number = f"IF(AND({entry}>=1,{entry}<={last},{entry}=INT({entry})),{entry},{_OUT_OF_RANGE})"
        read = f'IFERROR(IF(ISNUMBER({entry}),{if_a_number},IF(TRIM({entry})="",0,{_NOT_A_NUMBER})),{_NOT_A_NUMBER})'
        lacks_a_neighbour = f"AND({step}>1,COUNTIF({steps},{step}-1)=0),AND({step}<{last},COUNTIF({steps},{step}+1)=0)"
        across, up = (f"({self._of(square, axis)}-{self._total(f'knight_{axis}')})" for axis in "xy")
        first_or_later = f"IF(MATCH({step},{steps},0)={self._index(square)},1,2)"
        may_move = f"{self._total('knight')}>0,{self._total('faults')}=0"
        is_alone = f"{self._total('placed')}>0,{self._sum_around(square, 'open')}=0"
        if_placed = (
            f'IF({self._of(square, "twice")}+INDEX({self._all("blamed")},{step})>0,"wrong",'
            f'IF({step}={self._total("knight")},"knight",""))'
        )
        if_empty = f'IF({self._of(square, "legal")}=1,"legal",IF({self._of(square, "cut")}=1,"cut",""))'
        is_legal = self._is_legal(square)
        is_cut_off = self._is_cut_off(square)
        state = "knight" if square == self._knight else "legal" if is_legal else "cut" if is_cut_off else ""
        return [
            self._board.name(square),
            *centre_of(self._board, square),
            Formula(read, number),
            Formula(f"IF({step}=0,1,0)", int(not number)),
            Formula(f"IF({step}>0,IF(OR({lacks_a_neighbour}),1,0),1)", int(self._is_open(square))),
            Formula(f"IF({step}>0,IF(COUNTIF({steps},{step})>1,{first_or_later},0),0)", 0),
            Formula(f"IF(AND({step}=0,{may_move},ABS({across}*{up})=2),1,0)", int(is_legal)),
            Formula(f"IF(AND({step}=0,{is_alone}),1,0)", int(is_cut_off)),
            Formula(f'IF({step}<0,"wrong",IF({step}>0,{if_placed},{if_empty}))', state),
        ]

    def _step_entries(self, step: int) -> list[CellContent]:
        """Return a step's row. "jump" is 1 after a knight's move, -1 after any other, and 0 after a missing step."""
        steps = self._all("step")
        where = self._at("where", step)
        jump = self._at("jump", step)
        square = self._given.get(step)
        entries: list[CellContent] = [
            Formula(f"IF(COUNTIF({steps},{step})=1,MATCH({step},{steps},0),0)", self._index(square) if square else 0),
            *(
                Formula(f"IF({where}>0,INDEX({self._all(axis)},{where}),{HIDDEN})", value)
                for axis, value in zip("xy", self._centre(step), strict=True)
            ),
        ]
        if step == 1:
            entries += [0, Formula(f"IF({where}>0,1,0)", int(self._reach > 0))]
        else:
            is_a_jump = self._is_a_jump(step - 1, step)
            entries += [
                Formula(f"IF({where}*{self._at('where', step - 1)}=0,0,IF({is_a_jump},1,-1))", self._jump(step)),
                Formula(f"IF({jump}=1,{self._at('reached', step - 1)},0)", int(step <= self._reach)),
            ]
        # A bad move is blamed on its second step, unless that one was given.
        moves = [jump, *([self._at("jump", step + 1)] if step + 1 in self._given else [])]
        return [*entries, 0 if square else Formula(f"IF(MIN({','.join(moves)})<0,1,0)", 0)]

    def _line_entries(self) -> Iterator[list[CellContent]]:
        for index, point in enumerate(self.segments()):
            step = index // 3 + 2
            end = index % 3
            yield [
                Formula(f"IF({self._at('jump', step)}=1,{self._at(column, step - end)},{HIDDEN})", value)
                for column, value in zip(("step_x", "step_y"), point or (), strict=False)
            ]

    def _totals(self) -> list[Formula]:
        steps = self._all("step")
        knight = self._total("knight")
        return [
            Formula(f'COUNTIF({steps},">0")', len(self._given)),
            Formula(f"SUM({self._all('reached')})", self._reach),
            *(
                Formula(f"IF({knight}>0,INDEX({self._all(column)},{knight}),{HIDDEN})", value)
                for column, value in zip(("step_x", "step_y"), self._centre(self._reach), strict=True)
            ),
            Formula(f'COUNTIF({steps},"<0")+SUM({self._all("twice")})+COUNTIF({self._all("jump")},-1)', 0),
        ]

    # What the formulas give for the given steps.

    def _centre(self, step: int) -> Point:
        return centre_of(self._board, self._given[step]) if step in self._given else (HIDDEN, HIDDEN)

    def _jump(self, step: int) -> int:
        return int(step in self._given and step - 1 in self._given)

    def _is_legal(self, square: Square) -> bool:
        return square not in self._step_on and self._knight is not None and is_jump(square, self._knight)

    def _is_open(self, square: Square) -> bool:
        """Return whether a move may still begin or end here."""
        step = self._step_on.get(square)
        return not step or any(1 <= other <= self._last and other not in self._given for other in (step - 1, step + 1))

    def _is_cut_off(self, square: Square) -> bool:
        is_alone = not any(map(self._is_open, self._board.neighbours(square)))
        return bool(self._given) and square not in self._step_on and is_alone

    # Addresses.

    def _index(self, square: Square) -> int:
        return square.row * self._board.cols + square.col + 1

    def _at(self, column: str, row: int) -> str:
        return self.table.at(column, row - 1)

    def _of(self, square: Square, column: str) -> str:
        return self._at(column, self._index(square))

    def _total(self, name: str) -> str:
        return self._at("total", _TOTALS.index(name) + 1)

    def _all(self, column: str) -> str:
        return self._ranges[column]

    def _first(self, wanted: str, column: str, value: int) -> str:
        """Return a formula for `wanted`, in the first row whose `column` has this value."""
        return f"INDEX({self._all(wanted)},MATCH({value},{self._all(column)},0))"

    def _is_a_jump(self, one: int, other: int) -> str:
        across, up = (f"({self._at(axis, one)}-{self._at(axis, other)})" for axis in ("step_x", "step_y"))
        return f"ABS({across}*{up})=2"

    def _sum_around(self, square: Square, column: str) -> str:
        return "+".join(self._of(other, column) for other in self._board.neighbours(square)) or "0"

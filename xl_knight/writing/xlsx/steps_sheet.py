"""Warnsdorff's rule in plain formulas, a row to a step. Every function is one that Excel 2016 and Google Sheets have.

The free squares are a text of 1s and 0s with a border of four, so a square is a place in it and a jump is an offset.
REPLACE marks a visit, and eight MIDs count a square's exits. Draws come from the Park-Miller generator, which is exact
in doubles. Each formula is written with its result, which a `CellWalk` gives, so nothing need calculate it.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from xl_knight import style
from xl_knight.addresses import Area
from xl_knight.errors import listed
from xl_knight.tours.board import JUMPS, Board, Square, is_dark
from xl_knight.tours.rules.table import ordered
from xl_knight.tours.rules.walk import VBA_ORDER, CellWalk
from xl_knight.writing.xlsx.draft import Formula, Result, Sheet, highlight
from xl_knight.writing.xlsx.table import CellContent, HelperTable

RULE_NAMES = ("warnsdorff", "ordered", "roth")
_FIRST_ROW = 8
_MODULUS = 2_147_483_647
_MULTIPLIER = 16_807
_STIRRINGS = 3
_BORDER = 4
_NO_MOVE = 99_999
_EXAMPLES_TO_TRY = 40

_EXITS, _SCORES = ([f"{kind}{index}" for index in range(8)] for kind in ("exits", "score"))
_VISIBLE = ("step", "square", *_EXITS, "draw", "why")
_PER_STEP = (*_VISIBLE, "place", "free", "state", *_SCORES, "best", "ties", "pick")
_PER_SQUARE = ("name", "cell", "named", "counted", "colour", "text")
_COLUMNS = (*_PER_STEP, *_PER_SQUARE, "offset", "total")
_TOTALS = ("holes", "rule", "order", "start", "first", "reached", "problem", "seed", *map(str, range(_STIRRINGS)))
_EXPLANATION = (
    "A square’s exits are the unvisited squares one move away from it. A row shows the exits of each legal square.",
    "The knight goes to the one with the fewest, so that squares which are hard to reach are not left behind.",
    "In a tie, warnsdorff uses the draw, ordered takes the first, and roth takes the one farthest from the centre.",
    "The jumps are numbered clockwise, and jump 1 is two up and one right. Order says in which order they are listed.",
)


class Draws:
    """The sheet's random numbers. The seed is stirred first, or neighbouring seeds would begin alike."""

    def __init__(self, seed: int) -> None:
        self.states = [seed % _MODULUS]
        for _ in range(_STIRRINGS):
            state = self.states[-1]
            self.states.append((state * (state % 65_521 + _MULTIPLIER) + 12_345) % (_MODULUS - 1) + 1)

    def random(self) -> float:
        self.states.append(self.states[-1] * _MULTIPLIER % _MODULUS)
        return self.states[-1] / _MODULUS


class Step(NamedTuple):
    """One row. `exits` go by the jumps' order, with None for one that cannot be made. `ties` count those from 1."""

    square: Square
    exits: list[int | None]
    ties: list[int]
    state: int

    @property
    def pick(self) -> int:
        return int(len(self.ties) * (self.state / _MODULUS))


def steps_for(board: Board, seed: int, start: Square | None = None) -> list[Step]:
    """Return what the formulas give as they are built: the rule warnsdorff, from `start` or else one that is drawn."""
    draws = Draws(seed)
    steps = []
    walk = CellWalk(board, start or list(board)[int(len(board) * draws.random())], draws)
    while True:
        here = walk.path[-1]
        exits = [walk.exits[here + jump] if walk.free[here + jump] else None for jump in walk.jumps]
        ties = [walk.jumps.index(move - here) + 1 for move in ordered(walk)]
        draws.random()
        steps.append(step := Step(walk.square(here), exits, ties, draws.states[-1]))
        if not ties:
            return steps
        walk.push(here + walk.jumps[ties[step.pick] - 1])


class Examples(NamedTuple):
    start: str
    holes: str


def examples_for(board: Board, seed: int) -> Examples:
    """Return a start and holes that give a tour with this seed, alone and together, if a short search finds any."""

    def is_toured(board: Board, start: Square | None = None) -> bool:
        return start not in board.without and len(steps_for(board, seed, start)) == len(board)

    squares = sorted(Board(board.rows, board.cols), key=lambda square: (-square.row, square.col))[:_EXAMPLES_TO_TRY]
    pairs = [pair for pair in pairwise(squares) if len(board) > len(pair)]
    holed = next(filter(is_toured, (Board(board.rows, board.cols, pair) for pair in pairs)), board)
    start = next((start for start in squares if is_toured(board, start) and is_toured(holed, start)), None)
    return Examples(board.name(start or steps_for(board, seed)[0].square), holes_text(holed) or "a1")


class StepsTable:
    """The sheet's formulas. Holes may change, so each square has a row. `settings` refer to the settings' cells."""

    def __init__(self, title: str, board: Board, seed: int, settings: Mapping[str, str], examples: Examples) -> None:
        self.title = title
        self._table = HelperTable(title, _COLUMNS, _FIRST_ROW)
        self._examples = examples
        self._board = board
        self._seed = seed
        self._settings = settings
        self.steps = steps_for(board, seed)
        self._squares = list(Board(board.rows, board.cols))
        self._stride = board.cols + _BORDER
        self._offsets = [down * self._stride + right for down, right in JUMPS]
        self._rows = max(len(self._squares), len(_TOTALS))

    def place(self, square: Square) -> int:
        return (square.row + _BORDER) * self._stride + square.col + _BORDER + 1

    def offset(self, index: int) -> int:
        return self._offsets[int(VBA_ORDER[index]) - 1]

    def at(self, column: str, index: int, is_outside: bool = False) -> str:
        """Return a reference to a column's entry, for this sheet or for another."""
        return (self._table.linked if is_outside else self._table.at)(column, index)

    def all(self, column: str, is_outside: bool = False) -> str:
        return self._table.area(column, len(self._squares)).absolute(self.title if is_outside else None)

    def total(self, name: str, is_outside: bool = False) -> str:
        return self.at("total", _TOTALS.index(name), is_outside)

    def write(self, sheet: Sheet, tour_sheet: str) -> None:
        sheet.put_title(1, f"Why each move on the sheet {tour_sheet} was chosen", *_EXPLANATION)
        jumps = [
            Formula(f'"Jump "&MID({self.total("order")},{at},1)', f"Jump {digit}")
            for at, digit in enumerate(VBA_ORDER, 1)
        ]
        sheet.put_headings(_FIRST_ROW - 1, ["Step", "Square", *jumps, "Draw", "The next move"])
        sheet.set_widths(1, 58, len(_VISIBLE) - 1)
        sheet.set_widths(len(_VISIBLE), 340)
        sheet.set_widths(len(_VISIBLE) + 1, 58, len(_COLUMNS) - len(_VISIBLE), hidden=True)
        rows = Area(_FIRST_ROW, 1, _FIRST_ROW + self._rows - 1, len(_COLUMNS))
        sheet.stream(rows, self._entries(), is_centred=True)
        first = f"C{_FIRST_ROW}"
        all_eight = f"$C{_FIRST_ROW}:$J{_FIRST_ROW}"
        is_fewest = {f"IF(ISNUMBER({first}),{first}=MIN({all_eight}),FALSE)": highlight(style.LEGAL)}
        sheet.add_conditional_formats(rows._replace(left=3, right=2 + len(JUMPS)), is_fewest)
        sheet.fit_to_page(is_wide=False, is_one_page=False)
        sheet.protect()

    def _entries(self) -> Iterator[list[CellContent]]:
        free = self._empty_board()
        totals = self._totals()
        for index in range(self._rows):
            row: dict[str, CellContent] = {}
            if index < len(self.steps):
                place = self.place(self.steps[index].square)
                free = f"{free[: place - 1]}0{free[place:]}"
            if index < len(self._squares):
                row = {**self._for_a_step(index, free), **self._for_a_square(index)}
            if index < len(JUMPS):
                jump = f"CHOOSE(MID({self.total('order')},{index + 1},1)+0,{','.join(map(str, self._offsets))})"
                row["offset"] = Formula(f"IFERROR({jump},0)", self.offset(index))
            if index < len(_TOTALS):
                row["total"] = totals[_TOTALS[index]]
            yield [row.get(column) for column in _COLUMNS]

    def _empty_board(self, last: Square | None = None) -> str:
        """Return the text of free squares, or its beginning up to the square `last`."""
        places = {self.place(square) for square in self._board}
        length = self.place(last) if last else self.place(self._squares[-1]) + _BORDER * (self._stride + 1)
        return "".join("1" if place in places else "0" for place in range(1, length + 1))

    def _for_a_square(self, index: int) -> dict[str, CellContent]:
        square = self._squares[index]
        board = self._board
        name = board.name(square)
        holes = self.total("holes")
        named = self.at("named", index)
        colour = 1 if is_dark(board, square) else -1
        gap = self.place(square) - (self.place(self._squares[index - 1]) if index else 0) - 1
        earlier = f"{self.at('text', index - 1)}&" if index else ""
        counted = f"{self.at('counted', index - 1)}+" if index else ""
        return {
            "name": name,
            "cell": self.place(square),
            "named": Formula(
                f'(LEN({holes})-LEN(SUBSTITUTE({holes}," {name} ","")))/{len(name) + 2}', int(square not in board)
            ),
            "counted": Formula(
                f"{counted}IF({named}=0,1,0)", index + 1 - sum(hole <= square for hole in board.without)
            ),
            "colour": Formula(f"IF({named}=0,{colour},0)", colour if square in board else 0),
            "text": Formula(f'{earlier}REPT("0",{gap})&IF({named}=0,"1","0")', self._empty_board(square)),
        }

    def _for_a_step(self, index: int, free_now: str) -> dict[str, CellContent]:
        board = self._board
        stride = self._stride
        step = self.steps[index] if index < len(self.steps) else None
        place, free, state, best, ties = (self.at(one, index) for one in ("place", "free", "state", "best", "ties"))
        is_random = f"{self.total('rule')}=1"

        def if_reached(text: str, result: Result | None, otherwise: Result = "") -> Formula:
            blank = '""' if otherwise == "" else otherwise
            return Formula(f"IF({place}=0,{blank},{text})", otherwise if step is None or result is None else result)

        arrival, old_free, old_state = self._from_the_row_before(index) if index else self._from_the_settings()
        draw = step and round(step.state / _MODULUS, 3)
        row: dict[str, CellContent] = {
            "step": if_reached(str(index + 1), index + 1),
            "square": if_reached(
                f"INDEX({self.all('name')},MATCH({place},{self.all('cell')},0))", step and board.name(step.square)
            ),
            "place": Formula(arrival, self.place(step.square) if step else 0),
            "free": if_reached(f'REPLACE({old_free},{place},1,"0")', free_now),
            "state": if_reached(f"MOD({old_state}*{_MULTIPLIER},{_MODULUS})", step and step.state, 0),
            "draw": if_reached(f'IF({is_random},ROUND({state}/{_MODULUS},3),"")', draw),
        }
        scores = []
        for jump in range(len(JUMPS)):
            there = f"{place}+{self.at('offset', jump)}"
            exits = self.at(_EXITS[jump], index)
            count = "+".join(f"MID({free},{there}{offset:+},1)" for offset in self._offsets)
            result = step.exits[jump] if step else None
            row[_EXITS[jump]] = if_reached(f'IF(MID({free},{there},1)="1",{count},"")', result)
            # Roth's amendment: of squares with as many exits, the farthest from the centre has the lowest score.
            across = f"2*MOD({there}-{_BORDER + 1},{stride})-{board.cols - 1}"
            down = f"2*INT(({there}-{_BORDER + 1})/{stride})-{2 * _BORDER + board.rows - 1}"
            score = f"1000*{exits}-IF({self.total('rule')}=3,({across})^2+({down})^2,0)"
            scores.append(_NO_MOVE if result is None else 1000 * result)
            row[_SCORES[jump]] = Formula(f'IF({exits}="",{_NO_MOVE},{score})', scores[-1])
        tied = "&".join(f'IF({self.at(name, index)}={best},"{jump}","")' for jump, name in enumerate(_SCORES, 1))
        return row | {
            "best": Formula(f"MIN({self.at(_SCORES[0], index)}:{self.at(_SCORES[-1], index)})", min(scores)),
            "ties": Formula(f'IF({best}={_NO_MOVE},"",{tied})', "".join(map(str, step.ties)) if step else ""),
            "pick": Formula(f"IF({is_random},INT(LEN({ties})*({state}/{_MODULUS})),0)+1", step.pick + 1 if step else 1),
            "why": if_reached(*self._why(index)),
        }

    def _from_the_row_before(self, index: int) -> tuple[str, str, str]:
        """Return formulas for the knight's new place, and for the free squares and the generator before that move."""
        place, ties, pick, free, state = (self.at(one, index - 1) for one in ("place", "ties", "pick", "free", "state"))
        offsets = self._table.area("offset", len(JUMPS))
        return f'IF({ties}="",0,{place}+INDEX({offsets},MID({ties},{pick},1)+0))', free, state

    def _from_the_settings(self) -> tuple[str, str, str]:
        place = f'IF({self.total("problem")}="",INDEX({self.all("cell")},{self.total("first")}),0)'
        free = f'{self.at("text", len(self._squares) - 1)}&REPT("0",{_BORDER * (self._stride + 1)})'
        stirred = self.total(_TOTALS[-1])
        return place, free, f'IF({self.total("start")}="",MOD({stirred}*{_MULTIPLIER},{_MODULUS}),{stirred})'

    def _why(self, index: int) -> tuple[str, str | None]:
        exits = f"{self.at(_EXITS[0], index)}:{self.at(_EXITS[-1], index)}"
        tied = f"COUNTIF({exits},MIN({exits}))"
        following = self.at("square", index + 1)
        ending = f'IF({index + 1}={self.at("counted", len(self._squares) - 1)},"The tour is complete.","Dead end.")'
        chooser = f'CHOOSE({self.total("rule")},"The draw","The order","The distance from the centre")'
        tie = f'{tied}&" squares tie. "&{chooser}&" picks "&{following}&"."'
        move = f'IF({tied}=1,{following}&" has the fewest exits.",{tie})'
        formula = f'IF({self.at("ties", index)}="",{ending},{move})'
        if index + 1 >= len(self.steps):
            return formula, "The tour is complete." if len(self.steps) == len(self._board) else "Dead end."
        count = len(self.steps[index].ties)
        name = self._board.name(self.steps[index + 1].square)
        words = f"{name} has the fewest exits." if count == 1 else f"{count} squares tie. The draw picks {name}."
        return formula, words

    def _totals(self) -> dict[str, Formula]:
        given = self._settings
        board = self._board
        holes, rule, order, start, first, seed = map(self.total, ("holes", "rule", "order", "start", "first", "seed"))
        squares = self.at("counted", len(self._squares) - 1)
        names = self.all("name")
        hole_list = f'TRIM(SUBSTITUTE(SUBSTITUTE(LOWER({given["Holes"]}),","," "),";"," "))'
        typed_rule, typed_start = (f"LOWER(TRIM({given[name]}))" for name in ("Rule", "StartSquare"))
        rule_number = "+".join(f'{number}*({typed_rule}="{name}")' for number, name in enumerate(RULE_NAMES, 1))
        drawn = f"INT({squares}*(MOD({self.total(_TOTALS[-1])}*{_MULTIPLIER},{_MODULUS})/{_MODULUS}))+1"
        # MATCH takes ? and * as wildcards.
        named = f"IF(EXACT(INDEX({names},MATCH({start},{names},0)),{start}),MATCH({start},{names},0),0)"
        has_each_digit = ",".join(f'ISNUMBER(FIND("{digit}",{order}))' for digit in range(1, 9))
        problems = {
            f'AND(TRIM({holes})<>"",2*SUM({self.all("named")})<>LEN({holes})-LEN(SUBSTITUTE({holes}," ","")))': (
                f"Holes cannot be read. Give squares of this board, such as {self._examples.holes}."
            ),
            f"{squares}=0": "Holes leaves no square. Take some out.",
            f"{seed}<0": "Seed cannot be read. Give a whole number from 0, of at most 15 digits.",
            f"{rule}=0": f"Rule cannot be read. Choose {listed(RULE_NAMES, 'or')}.",
            f"NOT(AND(LEN({order})=8,{has_each_digit}))": (
                f"Order cannot be read. Give the digits 1 to 8 once each, such as {VBA_ORDER}."
            ),
            f"{first}=0": (
                f"Start square cannot be read. Give a square such as {self._examples.start}, or leave it empty."
            ),
            f"INDEX({self.all('named')},{first})>0": "Start square is a hole. Choose another square.",
        }
        problem = '""'
        for test, words in reversed(problems.items()):
            problem = f'IF({test},"{words}",{problem})'
        number = f"({given['Seed']}+0)"
        states = Draws(self._seed).states
        is_a_seed = f"AND({number}>=0,{number}<10^15,{number}=INT({number}))"
        totals = {
            # Each name gets two spaces of its own, so that it can be counted.
            "holes": Formula(f'" "&SUBSTITUTE({hole_list}," ","  ")&" "', f" {holes_text(board).replace(', ', '  ')} "),
            "rule": Formula(f'IF({typed_rule}="",1,{rule_number})', 1),
            "order": Formula(
                f'IF(TRIM({given["Order"]})="","{VBA_ORDER}",SUBSTITUTE({given["Order"]}," ",""))', VBA_ORDER
            ),
            "start": Formula(f'IF(OR({typed_start}="random",{typed_start}="any"),"",{typed_start})', ""),
            "first": Formula(
                f'IFERROR(IF({start}="",MATCH({drawn},{self.all("counted")},0),{named}),0)',
                self._squares.index(self.steps[0].square) + 1,
            ),
            "reached": Formula(f'COUNTIF({self.all("place")},">0")', len(self.steps)),
            "problem": Formula(f'IFERROR({problem},"A setting holds an error. Type it again.")', ""),
            "seed": Formula(f"IFERROR(IF({is_a_seed},MOD({number},{_MODULUS}),-1),-1)", states[0]),
        }
        for turn in range(_STIRRINGS):
            old = self.total(str(turn - 1)) if turn else seed
            stirred = f"MOD({old}*(MOD({old},65521)+{_MULTIPLIER})+12345,{_MODULUS - 1})+1"
            totals[str(turn)] = Formula(stirred, states[turn + 1])
        return totals


def holes_text(board: Board) -> str:
    return ", ".join(map(board.name, sorted(board.without)))

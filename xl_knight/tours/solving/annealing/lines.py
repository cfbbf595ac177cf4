"""A first tour of a large board, made of parallel lines. Good tours look like that, with all their turns near the rim.

The path takes up one line after another, and is rotated until its end is a jump from the next.
"""

import random
from collections.abc import Iterator

from xl_knight.tours.board import Board, Square
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.features import Jump
from xl_knight.tours.request import Measure, Request
from xl_knight.tours.solving.annealing.ledger import MAX_CHANGE, Ledger

_MIN_SIDE = 14
_RIMS = (5, 5, 6, 6, 7, 7)  # squares, for each try. A narrower one gives worse tours, and seldom joins up
_STEPS_BEFORE_A_CUT = 100
_MAX_CUTS = 2000  # in vain, before a try is given up
_STEPS_TO_CLOSE = 100_000
_CHANCES = [0.3] * MAX_CHANGE  # of any rotation that costs more. With less, the end seldom gets round the rim


def tour_of_lines(
    request: Request, measure: Measure, first: Square, source: random.Random, deadline: Deadline
) -> Ledger | None:
    """Return None if the board is too narrow, or the lines do not join up. Some tour must start on `first`.

    The path begins with any squares that the request gives, and can be closed if the request needs that.
    """
    board = request.board
    for rim in _RIMS if min(board.rows, board.cols) >= _MIN_SIDE else ():
        given = [square for square in (request.end, request.start) if square]
        middle = _far_from(board, set(given), rim)
        opening = given or [next(at for at in board if at not in middle and (sum(at) - sum(first)) % 2 == 0)]
        ledger = Ledger(board, measure, middle, source)
        if len(given) == 2:
            ledger.forbid(*given)
        ledger.path = ledger.entered(opening)
        way = source.choice((1, -1))
        jump = (2, way) if board.rows > board.cols else (1, 2 * way)
        lines = [ledger.entered(line) for line in _lines(set(board) - set(opening), jump)]
        if _Joiner(ledger, lines).joins_them_all(deadline) and _closes(ledger, request.closed or len(given) == 2):
            return ledger
    return None


def _closes(ledger: Ledger, must_close: bool) -> bool:
    if must_close and ledger.closing_move() is None:
        ledger.wander(_STEPS_TO_CLOSE, _CHANCES, ledger.move_to[ledger.path[0]])
    return not must_close or ledger.closing_move() is not None


def _far_from(board: Board, squares: set[Square], reach: int) -> set[Square]:
    """Return the squares that are out of reach of the edges, the holes and these."""
    inside = {Square(row, col) for row in range(reach, board.rows - reach) for col in range(reach, board.cols - reach)}
    offsets = range(1 - reach, reach)
    apart = squares | board.without
    return inside - {Square(row + down, col + right) for row, col in apart for down in offsets for right in offsets}


def _lines(squares: set[Square], jump: Jump) -> Iterator[list[Square]]:
    for first in sorted(squares):
        if (first.row - jump[0], first.col - jump[1]) not in squares:
            line = [first]
            while (following := Square(line[-1].row + jump[0], line[-1].col + jump[1])) in squares:
                line.append(following)
            yield line


class _Joiner:
    def __init__(self, ledger: Ledger, lines: list[str]) -> None:
        self._ledger = ledger
        self._waiting: dict[str, str] = {}  # each line, from either end
        self._wait(lines)

    def joins_them_all(self, deadline: Deadline) -> bool:
        ledger = self._ledger
        cuts = 0
        while self._waiting and cuts < _MAX_CUTS:
            deadline.check()
            if self._takes_a_line():
                cuts = 0
                continue
            ledger.wander(_STEPS_BEFORE_A_CUT, _CHANCES, self)
            if ledger.path[-1] not in self:
                self._cut_a_line()
                cuts += 1
        return not self._waiting

    def __contains__(self, letter: object) -> bool:
        """Whether the end of some line is a jump from this letter."""
        return not self._waiting.keys().isdisjoint(self._ledger.move_to[str(letter)])

    def _wait(self, lines: list[str]) -> None:
        self._waiting |= {line[0]: line for line in (*lines, *(line[::-1] for line in lines))}

    def _takes_a_line(self) -> bool:
        ledger = self._ledger
        for letter, move in ledger.choices[ledger.path[-1]]:
            if line := self._waiting.pop(letter, None):
                self._waiting.pop(line[-1], None)
                ledger.use(move)
                ledger.path += line
                return True
        return False

    def _cut_a_line(self) -> None:
        """A short path can be walled in by the middles of lines, so that no rotation brings it to an end of one."""
        ledger = self._ledger
        letter, _ = ledger.source.choice(ledger.choices[ledger.path[-1]])
        for line in [line for line in self._waiting.values() if letter in line[:-1]]:
            at = line.index(letter) + 1
            if (move := ledger.move_to[letter].get(line[at])) is not None:
                ledger.drop(move)
                self._wait([line[:at], line[at:]])
                return

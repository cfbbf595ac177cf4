"""A tour as text: .txt, .csv and .json, and the command that makes it again. That command is a stored format."""

import json
import shlex
import sys
from collections.abc import Iterator
from typing import BinaryIO

from xl_knight.tours.board import Board
from xl_knight.tours.rules.table import RULES
from xl_knight.tours.rules.walk import VBA_ORDER
from xl_knight.tours.symmetry import name_of_symmetry
from xl_knight.tours.tour import Tour
from xl_knight.workbook_format import JSON_FORMAT, JSON_VERSION
from xl_knight.writing import seal

_MAX_LISTED_HOLES = 200  # keeps the command within what a terminal takes
_MOVES_ON_A_LINE = 8


def options_that_repeat(tour: Tour) -> str | None:
    """Return the options that find this tour again, or None if they would need a file or a user's own rule."""
    origin = tour.origin
    board = tour.board
    if not origin or origin.request.has_clues or len(board.without) > _MAX_LISTED_HOLES:
        return None
    request = origin.request
    if request.rule and request.rule not in RULES.values():
        return None
    values = {
        "size": board,
        "start": request.start and board.name(request.start),
        "end": request.end and board.name(request.end),
        "without": ",".join(map(board.name, sorted(board.without))),
        "rule": request.rule and request.rule.name,
        "order": request.order != VBA_ORDER and request.order,
        "symmetry": name_of_symmetry(request.symmetry),
        "fewest": request.fewest,
        "seed": str(request.seed),
    }
    words = [f"--{name} {value}" for name, value in values.items() if value]
    if request.scramble:
        words.append("--scramble")
    if request.closed and not request.symmetry:
        words.append("--closed")
    return " ".join(words)


def for_a_shell(word: str) -> str:
    return f'"{word}"' if sys.platform == "win32" else shlex.quote(word)


def csv_lines(tour: Tour, as_moves: bool) -> Iterator[str]:
    """Yield the grid, or the list of moves and then its holes, with # for a step."""
    board = tour.board
    if not as_moves:
        yield from (",".join(row) + "\n" for row in tour.position.texts())
        return
    yield "Step,Square\n"
    yield from (f"{step},{board.name(square)}\n" for step, square in enumerate(tour, 1))
    yield from (f"#,{board.name(hole)}\n" for hole in sorted(board.without))


def text_lines(tour: Tour, as_moves: bool) -> Iterator[str]:
    """Yield the numbered board, or the squares in order, eight to a line."""
    board = tour.board
    if not as_moves:
        yield from (line + "\n" for line in tour.position.lines())
        return
    for first in range(0, len(tour), _MOVES_ON_A_LINE):
        yield " ".join(map(board.name, tour[first : first + _MOVES_ON_A_LINE])) + "\n"
    yield from lines_of_holes(board)


def lines_of_holes(board: Board) -> Iterator[str]:
    if board.without:
        yield f"Holes: {' '.join(map(board.name, sorted(board.without)))}\n"


def write_json(tour: Tour, stream: BinaryIO) -> None:
    board = tour.board
    origin = tour.origin
    facts = {
        "format": JSON_FORMAT,
        "version": JSON_VERSION,
        "rows": board.rows,
        "cols": board.cols,
        "start": board.name(tour[0]),
        "end": board.name(tour[-1]),
        "closed": tour.is_closed,
        "seed": origin and origin.request.seed,
        "options": options_that_repeat(tour),
    }

    def body() -> Iterator[bytes]:
        """Yield the JSON a row at a time, so that it is never held as one text."""
        yield json.dumps(facts, indent=1).removesuffix("\n}").encode() + b',\n "numbers": ['
        for index, row in enumerate(tour.position.texts(hole="0")):
            yield f"{',' if index else ''}\n  [{', '.join(row)}]".encode()
        yield b"\n ]"

    seal.JSON.write(stream, body())

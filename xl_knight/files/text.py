"""A tour as text: .txt, .csv and .json."""

import json
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO

from xl_knight.files import seal
from xl_knight.files.command import options_that_repeat
from xl_knight.tours.tour import Tour

JSON_FORMAT, JSON_VERSION = "xl-knight tour", 1
_MOVES_ON_A_LINE = 8


def csv_lines(tour: Tour) -> Iterator[bytes]:
    return ((",".join(row) + "\n").encode() for row in tour.position.texts())


def csv_moves(tour: Tour) -> Iterator[bytes]:
    """A list does not show its holes, so they follow it, with # for a step."""
    board = tour.board
    yield b"Step,Square\n"
    yield from (f"{step},{board.name(square)}\n".encode() for step, square in enumerate(tour, 1))
    yield from (f"#,{board.name(hole)}\n".encode() for hole in sorted(board.without))


def text_lines(tour: Tour, as_moves: bool) -> Iterator[str]:
    """Yield the numbered board, or the squares in order, eight to a line."""
    board = tour.board
    if not as_moves:
        yield from (line + "\n" for line in tour.position.lines())
        return
    for first in range(0, len(tour), _MOVES_ON_A_LINE):
        yield " ".join(map(board.name, tour[first : first + _MOVES_ON_A_LINE])) + "\n"
    if board.without:
        yield f"Holes: {' '.join(map(board.name, sorted(board.without)))}\n"


def is_exactly(path: Path, lines: Iterable[bytes]) -> bool:
    with path.open("rb") as stream:
        return all(ours == theirs for ours, theirs in zip_longest(lines, stream))


def write_json(tour: Tour, stream: BinaryIO) -> None:
    board, origin = tour.board, tour.origin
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
        """The numbers are written a row to a line, and never held as one text."""
        yield json.dumps(facts, indent=1).removesuffix("\n}").encode() + b',\n "numbers": ['
        for index, row in enumerate(tour.position.texts(hole="0")):
            yield f"{',' if index else ''}\n  [{', '.join(row)}]".encode()
        yield b"\n ]"

    seal.JSON.write(stream, body())

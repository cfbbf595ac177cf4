"""The ways in which a stream of tokens may spell a tour. The finder tries each row of `NOTATIONS`."""

from collections.abc import Callable, Iterator, Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np

from xl_knight.reading.entries import Entry
from xl_knight.reading.parts import MIN_SIDE
from xl_knight.reading.tokens import NAME, NUMBER, Token, names_in
from xl_knight.tours.position import first_bad_move

Stream = Sequence[tuple[Token, int]]  # each with its line
GivenSize = tuple[int, int] | None


class Notation(NamedTuple):
    """A way to write squares. `read` yields each path that a stream may be, and `words` name it in a note.

    A path that `is_placed` has rows and columns from 0 at the top left, whatever the headings say.
    """

    kind: str
    read: Callable[[Stream, GivenSize], Iterator[list[Entry]]]
    words: str = ""
    is_placed: bool = False
    is_grid: bool = False


def _names(stream: Stream, size: GivenSize) -> Iterator[list[Entry]]:
    yield [entry for token, line in stream for entry in names_in([token], line)]


def _pairs(stream: Stream, size: GivenSize) -> Iterator[list[Entry]]:
    if len(stream) % 2 == 0:
        pairs = zip(stream[::2], stream[1::2], strict=True)
        yield [Entry(int(row.text), int(col.text), line) for (row, line), (col, _) in pairs]


def _digits(stream: Stream, size: GivenSize) -> Iterator[list[Entry]]:
    if all(len(token.text) == 2 and token.text.isdigit() for token, _ in stream):
        yield [Entry(int(token.text[0]), int(token.text[1]), line) for token, line in stream]


def _square_numbers(stream: Stream, size: GivenSize) -> Iterator[list[Entry]]:
    is_closed = stream[0][0].text == stream[-1][0].text  # it may end with its start again
    numbers = _from_zero(stream[:-1] if is_closed else stream)
    for cols in _widths(numbers, size):
        if first_bad_move(cols, numbers) is None:
            yield [Entry(index // cols, index % cols, stream[at][1]) for at, index in enumerate(numbers.tolist())]


def _flat_grid(stream: Stream, size: GivenSize) -> Iterator[list[Entry]]:
    route = _from_zero(stream).argsort().astype(np.int32)
    for cols in _widths(route, size):
        if first_bad_move(cols, route) is None:
            yield [Entry(index // cols, index % cols, stream[index][1]) for index in route.tolist()]


def _from_zero(stream: Stream) -> np.ndarray:
    """Return the numbers if they are all from 0 or 1 to some last one, once each, and otherwise none."""
    numbers = np.array([int(token.text) for token, _ in stream], np.int32)
    first = numbers.min(initial=1)
    is_whole = first >= 0 and np.array_equal(np.sort(numbers), np.arange(first, first + len(numbers)))
    return numbers - first if is_whole else numbers[:0]


def _widths(numbers: np.ndarray, size: GivenSize) -> list[int]:
    """Return the widths of the rectangles that have so many squares, the squarest first."""
    count = len(numbers)
    sides = [side for side in range(isqrt(count), MIN_SIDE - 1, -1) if count % side == 0]
    widths = dict.fromkeys(width for side in sides for width in (count // side, side))
    return [cols for cols in widths if size in (None, (count // cols, cols))]


NOTATIONS = (
    Notation(NAME, _names),
    Notation(NUMBER, _pairs),
    Notation(NUMBER, _digits),
    Notation(NUMBER, _flat_grid, "a grid of steps, row after row", is_placed=True, is_grid=True),
    Notation(NUMBER, _square_numbers, "squares, numbered by rows from the top left", is_placed=True),
)

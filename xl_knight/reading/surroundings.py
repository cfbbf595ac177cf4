"""What the lines round a list say of it: its start, the order of its axes, or that some of it is left over."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from xl_knight.errors import InputError, quoted
from xl_knight.reading.entries import Entry, in_order
from xl_knight.reading.list_board import Axes, SquareList, grid_of_list
from xl_knight.reading.parts import ReadOptions
from xl_knight.reading.tokens import ADDRESS, FEN, Line
from xl_knight.tours.board import Square, column_index, is_jump
from xl_knight.tours.cells.grid import Grid

_MAX_NUMBERS_IN_A_ROW = 5  # a step, and two squares
_START = re.compile(r"(?i)\b(?:start|begin|initial|origin|from)")
_IN_BRACKETS = re.compile(r"[(\[][\d, ]{3,7}[)\]]")
_PAIR = re.compile(r"(?<![^\W_])(\d\d?)(?:, ?| )(?:[a-z]+_ ?)?(\d\d?)\b")
_AXIS = re.compile(r"(?:(?<![A-Za-z])(?i:row|col|column|[rcxy])|Row|Col|Column)(?![a-z])")
_CAPTION = re.compile(r"[^\W\d_]{3}|^\W*(?:[a-z]\d?\W+)+[a-z]\d?\W*$", re.I)  # words, or headings such as x,y
_REACH = 60  # lines that may speak of a list
_NEAR = 3  # lines that may hold its headings
_START_LENGTH = 60  # characters after the word, within which its square is named
_HEADING_LENGTH = 500
_LAST_CHESS_RANK = 8


class Surroundings:
    """`taken` are the lines of all lists, at which the reach of each ends."""

    def __init__(self, lines: Sequence[Line], body: Sequence[Line], taken: set[int]) -> None:
        self._lines = lines
        self._body = body
        first = body[0].number
        upwards = range(first - 1, -1, -1)
        downwards = range(body[-1].number + 1, len(lines))
        self._above, self._below = (
            [lines[at] for at in takewhile(lambda at: at not in taken, beyond[:_REACH])]
            for beyond in (upwards, downwards)
        )

    @property
    def heading(self) -> str:
        return next((line.text[:_HEADING_LENGTH] for line in self._above[:_NEAR] if not line.is_blank), "")

    def axes(self, are_names: bool) -> Axes:
        if are_names:
            return "addresses" if ADDRESS.search(self._body[0].text) else "names"
        own = " ".join(line.text[:_HEADING_LENGTH] for line in self._lines[self._body[0].number :][:_NEAR])
        for text in (own, *(line.text[:_HEADING_LENGTH] for line in self._above[:_NEAR])):
            are_columns = [word[0].lower() in "cx" for word in _AXIS.findall(text)]
            if len(set(are_columns)) == 2:
                return "column and row" if are_columns[0] else "row and column"
        return "row and column"

    def grid(self, squares: SquareList, options: ReadOptions) -> Grid:
        """Put the list on its board, after any start that stands apart. Raise `InputError` if they disagree."""
        first = in_order(squares.entries)[0]
        start = self._start_apart(first)
        is_unvisited = start is not None and all(entry.place != start.place for entry in squares.entries)
        if start and is_unvisited and (first.letters or start.is_a_jump_from(first)):
            start = start._replace(number=first.number and first.number - 1)
            grid = grid_of_list(squares._replace(entries=[start, *squares.entries]), options)
        else:
            grid = grid_of_list(squares, options)
            if start and (first.letters or not grid.is_tour):  # pairs may count from 1 there, and from 0 here
                raise InputError(
                    f"line {start.line + 1} gives a start, but the list from line {first.line + 1} begins elsewhere. "
                    "Correct one of them."
                )
        grid.lines = range(self._body[0].number, self._body[-1].number + 1)
        return grid

    def require_nothing_left_over(self, squares: SquareList) -> None:
        """For a list that is no tour: the rest of it may be what stands beside it."""
        for line in (*self._above[:1], *self._below[:1]):
            if self._may_be_a_row(line):
                raise _left_over(line, "Write it as a square")
        are_names = bool(squares.entries[0].letters)
        known = {entry.place for entry in squares.everything}
        furthest = max(_LAST_CHESS_RANK, *map(max, known))
        for line in (*self._above, *self._below):
            text = line.plain if are_names else " ".join(_IN_BRACKETS.findall(line.plain))
            named = {entry.place for entry in _squares_in(text, line.number, are_names)}
            is_a_start = FEN.search(line.text) or (line in self._above and _START.search(line.plain))
            if not is_a_start and any(max(place) <= furthest for place in named - known):
                raise _left_over(line, "Make its square a step of the list")

    def _may_be_a_row(self, line: Line) -> bool:
        if line.is_blank or FEN.search(line.text):
            return False
        row = self._body[0]
        has_its_words = bool(line.numbers) and bool(row.wording) and line.wording == row.wording
        has_its_cells = len(re.split("[,;\t]", line.text)) == len(re.split("[,;\t]", row.text)) > 1
        is_mostly_numbers = len(line.numbers) >= max(1, len(line.wording), len(row.numbers) - 1)
        is_as_the_rows = is_mostly_numbers and (has_its_cells or len(line.numbers) >= len(row.numbers) > 1)
        return (
            has_its_words
            or (is_as_the_rows and len(row.numbers) <= _MAX_NUMBERS_IN_A_ROW)
            or not _CAPTION.search(line.text)
        )

    def _start_apart(self, first: Entry) -> Entry | None:
        """Return the start that the lines above give, unless it is the list's first entry.

        A FEN may have several knights. The word "from" is common, so its square must fit.
        """
        own = [line for line in self._body[:1] if line.has_heading or (line.wording and len(self._body) == 1)]
        for line in (*own, *self._above):
            if word := _START.search(line.plain):
                text = line.plain[word.end() : word.end() + _START_LENGTH]
                named = _squares_in(text, line.number, bool(first.letters))
                starts = [one for one in named if one.place == first.place or one.is_a_jump_from(first)]
                if line in own and named[:1] != starts[:1]:
                    starts = []
                if word[0].lower() != "from":
                    starts += named
                if starts:
                    return None if starts[0].place == first.place else starts[0]
        return None


def without_captions(run: list[Line]) -> list[Line]:
    """A title may name a square too. It has other words than the rows, and is neither their next move nor step."""
    weights: Counter[tuple[str, ...]] = Counter()
    for line in run:
        weights[line.wording] += max(1, len(line.names))
    [(usual, _)] = weights.most_common(1)
    first = 0
    last = len(run) - 1
    while first < last and run[first].wording != usual and not _follows_on(run[first], run[first + 1]):
        first += 1
    while first < last and run[last].wording != usual and not _follows_on(run[last - 1], run[last]):
        last -= 1
    return run[first : last + 1]


def _follows_on(line: Line, following: Line) -> bool:
    if len(line.names) != len(following.names):
        return False
    counts_on = any(later == earlier + 1 for earlier, later in zip(line.numbers, following.numbers, strict=False))
    jumps = any(one.is_a_jump_from(other) for one, other in zip(line.names, following.names, strict=True))
    if not line.names and line.kinds == following.kinds:
        moves = zip(pairwise(line.numbers), pairwise(following.numbers), strict=True)
        jumps = any(is_jump(Square(*one), Square(*other)) for one, other in moves)
    has_the_same_square = bool(line.names) and line.names[0].place == following.names[0].place
    return (jumps or (counts_on and line.kinds == following.kinds)) and not has_the_same_square


def _squares_in(text: str, line: int, are_names: bool) -> list[Entry]:
    if are_names:
        names = re.findall(r"\b([A-Za-z])(\d\d?)\b", text)
        return [Entry(int(rank), column_index(file), line, None, file.lower()) for file, rank in names]
    return [Entry(int(row), int(col), line) for row, col in _PAIR.findall(text)]


def _left_over(line: Line, way_out: str) -> InputError:
    place = f"line {line.number + 1} holds {quoted(line.text.strip())}"
    return InputError(f"{place}, next to a list of squares. {way_out}, or take it out.")

"""Gathers the lines of a text into lists of squares.

`columns` reads the lines that make a table, and `streams` the others. `surroundings` looks at what stands round a list,
and `list_board` puts it on a board.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, groupby, pairwise, takewhile

from xl_knight.errors import quoted
from xl_knight.reading.columns import read_tables, template_of
from xl_knight.reading.grid import GridOrError, ReadOptions, UnreadableError, tours_among
from xl_knight.reading.list_board import Entry
from xl_knight.reading.streams import HOLES, KINDS_OF_LIST, WORD, Lines, names_in, pairs_in
from xl_knight.reading.surroundings import adjacent_typo_error, mentions, read_in_its_surroundings
from xl_knight.tours.board import consecutive_runs

_LONG_LINE = 24  # characters, which could hold a tour
_MAX_LINES_BETWEEN = 4  # the rows of a table in a log


def read_lists(texts: Sequence[str], options: ReadOptions) -> list[GridOrError]:
    lines = Lines(texts)
    parts: list[GridOrError] = list(_take_tables(lines))
    filled = (line for line, kind in enumerate(lines.kinds) if kind != "blank")
    restarts_so_far = list(accumulate(line in lines.restarts for line in range(len(texts))))
    for (kind, _), run in groupby(filled, lambda line: (lines.kinds[line], restarts_so_far[line])):
        parts += _read_run(lines, list(run), options) if kind in KINDS_OF_LIST else []
    edges = {edge for part in parts for edge in (part.lines.start, part.lines.stop - 1)}
    return [adjacent_typo_error(lines, part, edges) or part for part in parts]


def _take_tables(lines: Lines) -> Iterator[UnreadableError]:
    """Note in `lines` which of them belong to a table, and yield the tables that contradict themselves."""
    for paths in read_tables(["" if HOLES.match(text) else text for text in lines.plain]):
        for error in (path for path in paths if isinstance(path, UnreadableError)):
            lines.kinds[error.lines.start : error.lines.stop] = ["other"] * len(error.lines)
            yield error
        readable = [path for path in paths if isinstance(path, list)]
        lines.restarts |= {path[0].line: readable[0][0].line for path in readable[1:]}
        for entry in chain(*readable):
            lines.in_tables[entry.line].append(entry)
            lines.kinds[entry.line] = "names" if entry.letters else "pairs"
    # A log repeats lines of other kinds between those of its table.
    gaps = (range(one + 1, other) for one, other in pairwise(sorted(lines.in_tables)))
    between = {line: template_of(lines.plain[line]) for gap in gaps if len(gap) <= _MAX_LINES_BETWEEN for line in gap}
    counts = Counter(between.values())
    for line, template in between.items():
        if counts[template] > 2 and not mentions(lines.plain[line], line, are_names=True):
            lines.kinds[line] = "blank"


def _read_run(lines: Lines, run: list[int], options: ReadOptions) -> list[GridOrError]:
    """Read it as one list, or as one to a paragraph, or as one to a line: whichever gives a tour."""
    whole = _read(lines, run, run[-1], options)
    paragraphs = consecutive_runs(run)
    long_lines = {line for line in run if len(lines.streams[line]) >= _LONG_LINE and line not in lines.in_tables}
    is_double_spaced = not long_lines and max(map(len, paragraphs)) < 3
    if _has_a_tour(whole) or is_double_spaced:
        return whole
    parts: list[GridOrError] = []
    for paragraph in paragraphs:
        found = whole if len(paragraphs) == 1 else _read(lines, paragraph, paragraph[-1], options)
        if len(paragraph) > 1 and long_lines.intersection(paragraph) and not _has_a_tour(found):
            by_line = [part for line in paragraph for part in _read(lines, [line], paragraph[-1], options)]
            found = by_line if _has_a_tour(by_line) else found
        parts += found
    return parts


def _read(lines: Lines, numbers: list[int], last: int, options: ReadOptions) -> list[GridOrError]:
    """Holes are named after the `last` line of a paragraph, for all the lists in it."""
    of_holes = list(takewhile(lambda line: lines.kinds[line] == "holes", range(last + 1, len(lines.texts))))
    holes = [entry for line in of_holes for entry in names_in(lines.streams[line], line)]
    span = range(numbers[0], numbers[-1] + 1 + len(of_holes) * (numbers[-1] == last))
    streams = [(line, lines.streams[line]) for line in numbers]
    if lines.kinds[numbers[0]] == "numbers":
        readings = list(pairs_in(streams))
    else:
        for line, text in streams:
            if line not in lines.in_tables and (word := WORD.search(text)):
                cause = f"line {line + 1} has {quoted(word[0])} among its squares. Write each as in chess, such as e4."
                return [UnreadableError(cause, span)]
        for one, other in pairwise(numbers[1:-1] if lines.kinds[numbers[0]] == "pairs" else ()):
            if len(lines.in_tables[one]) != len(lines.in_tables[other]):
                cause = f"lines {one + 1} and {other + 1} seem to have different columns. Take out any notes in them."
                return [UnreadableError(cause, span)]
        readings = [_in_order_of_moves([lines.in_tables.get(line) or names_in(text, line) for line, text in streams])]
    parts = [read_in_its_surroundings(lines, entries, holes, span, options) for entries in readings]
    return [part for part in parts if _has_a_tour([part])][:1] or parts[:1]


def _in_order_of_moves(rows: list[list[Entry]]) -> list[Entry]:
    """A table of moves may lie on its side, as a row of Froms and a row of Tos."""
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) > 2:
        for starts, ends in (rows, rows[::-1]):
            if 2 * sum(end[:2] == start[:2] for end, start in zip(ends, starts[1:], strict=False)) > len(ends):
                return list(chain(*zip(starts, ends, strict=True)))
    return list(chain(*rows))


def _has_a_tour(parts: list[GridOrError]) -> bool:
    return any(len(tour.board) > 2 for tour in tours_among(parts))

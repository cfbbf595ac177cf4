"""Finds lists of squares in tables: lines of one shape, whatever words stand round their fields.

A track is a column of chess names, or two columns of numbers side by side. The path is the track whose squares mostly
lie a jump apart. Any other track must be its From or To column, or the same path in another notation.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice, pairwise, product, takewhile
from statistics import mode
from typing import NamedTuple

from xl_knight.reading.grid import UnreadableError
from xl_knight.reading.list_board import Entry, is_mostly_legal
from xl_knight.tours.board import column_index, consecutive_runs

Key = tuple[int, str, int]  # a field's cell, the kinds of field in that cell, and its place among them
Fields = dict[Key, str]
Track = tuple[Key, ...]

_NAME = re.compile(r"(?<![^\W_])[A-Za-z]{1,5}\d{1,8}(?![^\W_])")
_FIELD = re.compile(rf"{_NAME.pattern}|\d{{1,8}}")
_A_NAME, _A_NUMBER = "\1", "\2"  # what stands for a field in a line's template
_END_OF_CELL = re.compile(rf"[,;|\t]|(?<=,{_A_NUMBER})\)")  # a pair ends one too, so a note after it stands apart
_MAX_LINE, _MAX_FIELDS, _MAX_NAMES, _SAMPLE = 2000, 24, 6, 500


class _Line(NamedTuple):
    number: int
    text: str
    template: str

    @property
    def words(self) -> str:
        return re.sub(r"[\W_]", "", self.template)


def read_tables(texts: Sequence[str]) -> Iterator[list[list[Entry] | UnreadableError]]:
    """Yield each table's paths. Lines go together if they have the same fields and are adjacent or worded alike."""
    filled = ((number, text) for number, text in enumerate(texts) if re.search(r"[^\W_]", text))
    lines = [_Line(number, text, template_of(text)) for number, text in filled]
    runs = (list(run) for _, run in groupby(range(len(lines)), lambda at: _keys(lines[at].template)))
    alike = defaultdict(list)
    for at, line in enumerate(lines):
        alike[line.template].append(at)
    taken: set[int] = set()
    for group in chain(runs, (group for group in alike.values() if lines[group[0]].words)):
        if len(group) < 3 or not _may_be_a_row(lines[group[0]]) or taken.intersection(group):
            continue
        step, tracks = _columns_of(lines, group)
        if not tracks:
            continue
        members = _without_titles(lines, _with_neighbours(lines, group, tracks[0], taken), tracks[0], step)
        taken.update(members)
        if len(members) > 2 * len(group):  # in a few lines, any column may look like steps or like a track
            whole_step, whole_tracks = _columns_of(lines, members)
            if not set(whole_tracks) & set(tracks):
                continue
            if len(whole_tracks) >= len(tracks):
                step, tracks = whole_step, whole_tracks
        parts = _split_where_steps_restart(_rows(lines[at] for at in members), tracks[0])
        yield [_path(rows, None if parts[1:] else step, tracks) for rows in parts]


def _split_where_steps_restart(rows: dict[int, Fields], path: Track) -> list[dict[int, Fields]]:
    """Tours may follow each other in one table. The squares then repeat, and some column counts up afresh for each."""
    has_repeats = len({tuple(map(row.get, path)) for row in rows.values()}) < 0.75 * len(rows)
    for key in next(iter(rows.values())) if has_repeats else ():
        column = [row.get(key, "") for row in rows.values()]
        counts = consecutive_runs(map(int, column)) if all(map(str.isdigit, column)) else []
        if counts and all(count[0] == counts[0][0] and len(count) > 3 for count in counts):
            items = iter(rows.items())
            return [dict(islice(items, len(count))) for count in counts]
    return [rows]


def _may_be_a_row(line: _Line) -> bool:
    """Bare pairs, and many squares on a line, are read as a stream."""
    names, numbers = line.template.count(_A_NAME), line.template.count(_A_NUMBER)
    return bool(names or numbers > 2 or line.words) and names <= _MAX_NAMES and 0 < names + numbers <= _MAX_FIELDS


def _rows(lines: Iterable[_Line]) -> dict[int, Fields]:
    return {line.number: dict(zip(_keys(line.template), _FIELD.findall(line.text), strict=False)) for line in lines}


def _with_neighbours(lines: list[_Line], group: list[int], path: Track, taken: set[int]) -> list[int]:
    """Lines with an empty cell, or with a board beside them, belong to a table too."""

    def continues(at: int) -> bool:
        has_more_names = lines[at].template.count(_A_NAME) > lines[group[0]].template.count(_A_NAME)
        return at not in taken and not has_more_names and set(path) <= set(_keys(lines[at].template))

    before, after = range(group[0] - 1, -1, -1), range(group[-1] + 1, len(lines))
    return [*reversed(list(takewhile(continues, before))), *group, *takewhile(continues, after)]


def _without_titles(lines: list[_Line], members: list[int], path: Track, step: Key | None) -> list[int]:
    """A title may have the same fields. It has other words than the rows, and is neither their next move nor step."""
    words, rows = Counter(lines[at].words for at in members).most_common(1)[0]
    for end, inwards in ((0, 1), (-1, -2)) if rows >= len(members) - 4 else ():
        while len(members) > 3 and lines[members[end]].words != words:
            one, other = _entries(_rows(lines[members[at]] for at in (end, inwards)), path, step)
            is_counted = one.number is not None and other.number is not None and abs(one.number - other.number) == 1
            if is_mostly_legal([one, other]) or (is_counted and one[:2] != other[:2]):
                break
            members.pop(end)
    return members


def template_of(text: str) -> str:
    return re.sub(r"\d{1,8}", _A_NUMBER, _NAME.sub(_A_NAME, text[:_MAX_LINE])).replace(" ", "")


@lru_cache(maxsize=1024)
def _keys(template: str) -> tuple[Key, ...]:
    cells = (re.sub(f"[^{_A_NAME}{_A_NUMBER}]", "", cell) for cell in _END_OF_CELL.split(template))
    return tuple((cell, kinds, place) for cell, kinds in enumerate(cells) for place in range(len(kinds)))


def _columns_of(lines: list[_Line], group: list[int]) -> tuple[Key | None, list[Track]]:
    """Return the column that counts the steps, and the tracks with the path first, if there is a path."""
    rows = _rows(lines[at] for at in group[:_SAMPLE])
    heading = lines[group[0] - 1].text if group[0] else ""
    usual = sorted(key for key, count in Counter(chain(*rows.values())).items() if count > 0.8 * len(rows))
    columns = {key: [row[key] for row in rows.values() if key in row] for key in usual}
    numbers = {key: list(map(int, values)) for key, values in columns.items() if values[0].isdigit()}
    names: list[Track] = [(key,) for key, values in columns.items() if key not in numbers and len(set(values)) > 1]
    distinct = [key for key, values in numbers.items() if len(set(values)) > 0.8 * len(rows)]
    counters = [key for key in distinct if max(numbers[key]) <= 1.25 * len(rows) + 2]
    # A column that only falls may be the steps, last first, or the squares that are left.
    others = [key for key in counters if numbers[key] != sorted(numbers[key], reverse=True)]
    counters = others if others or re.search("(?i)left|remain", heading) else counters
    for step in (*counters[:1], None):
        tracks: list[Track] = []
        pairs = [pair for pair in pairwise(columns) if step not in pair and set(pair) <= set(numbers)]
        for track in [*names, *pairs * (len(rows) > 3)]:
            if not (tracks and track[0] in tracks[-1]) and is_mostly_legal(_entries(rows, track, step), is_table=True):
                tracks.append(track)
        if tracks:
            return step, tracks + [track for track in names if track not in tracks]
    # Numbered chess names need no proof, so they may be full of faults, or be the given steps of a puzzle.
    steps = counters or (distinct if re.search("(?i)step|move", heading) else [])
    return (steps[0], names) if steps and len(names) == 1 else (None, [])


def _entries(rows: dict[int, Fields], track: Track, step: Key | None) -> list[Entry]:
    entries = []
    for line, row in rows.items():
        if track[0] in row and track[-1] in row:
            text, number = row[track[0]], int(row[step]) if step and step in row else None
            letters = re.sub(r"\d", "", text).lower()
            place = (int(text[len(letters) :]), column_index(letters)) if letters else (int(text), int(row[track[1]]))
            entries.append(Entry(*place, line, number, letters))
    return entries


def _path(rows: dict[int, Fields], step: Key | None, tracks: list[Track]) -> list[Entry] | UnreadableError:
    """A table of moves gives both ends of each, the From first."""
    path, *others = (_entries(rows, track, step) for track in tracks)
    ends = [path]
    for other in others:
        if len(ends) == 1 and (_leads_to(path, other) or _leads_to(other, path)):
            ends = [path, other] if _leads_to(path, other) else [other, path]
        elif odd := min((_misfits(other, end) for end in ends), key=len):
            return UnreadableError(
                f"line {odd[0] + 1} has squares in two columns that do not agree. Keep one column of squares, or a "
                "From and a To.",
                range(min(rows), max(rows) + 1),
            )
    return sorted(chain(*ends), key=lambda entry: entry.line)


def _leads_to(starts: list[Entry], ends: list[Entry]) -> bool:
    end_on = {entry.line: entry[:2] for entry in ends}
    moves = list(pairwise(sorted(starts, key=lambda entry: entry.number or 0)))
    return 2 * sum(end_on.get(one.line) == following[:2] for one, following in moves) > len(moves)


def _misfits(track: list[Entry], path: list[Entry]) -> list[int]:
    """Return the lines on which the track is not the path, however that is turned, mirrored and shifted."""
    on_line = {entry.line: entry for entry in path}
    pairs = [(entry, on_line[entry.line]) for entry in track if entry.line in on_line]

    def shifts(some: Iterable[tuple[Entry, Entry]], is_turned: int, down: int, right: int) -> list[tuple[int, int]]:
        return [(a.row - down * b[:2][is_turned], a.col - right * b[:2][1 - is_turned]) for a, b in some]

    symmetry = min(product((0, 1), (1, -1), (1, -1)), key=lambda one: len(set(shifts(pairs[:_SAMPLE], *one))))
    found = shifts(pairs, *symmetry)
    usual = mode(found or [(0, 0)])
    return [entry.line for (entry, _), shift in zip(pairs, found, strict=True) if shift != usual]

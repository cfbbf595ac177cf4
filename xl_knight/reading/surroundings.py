"""What the lines round a board say of it: a list's start and the order of its axes, or that a part of it is left over.

Anything less than a tour must account for every square and step that those lines name.
"""

import re
from itertools import pairwise, takewhile

from xl_knight.errors import quoted
from xl_knight.reading.columns import template_of
from xl_knight.reading.edges import is_ruled_line
from xl_knight.reading.grid import BLANK_MARK, Grid, GridOrError, ReadOptions, UnreadableError, tours_among
from xl_knight.reading.list_board import Entry, Notation, SquareList, is_mostly_legal, part_of_list
from xl_knight.reading.streams import ADDRESS, FEN, KINDS_OF_LIST, START, WORD, Lines, names_in
from xl_knight.tours.board import Square, is_jump
from xl_knight.tours.cells.table import is_word

_IN_BRACKETS = re.compile(r"[(\[][\d, ]{3,7}[)\]]")
_AXIS = re.compile(r"(?:(?<![A-Za-z])(?i:row|col|column|[rcxy])|Row|Col|Column)(?![a-z])")
_CAPTION = re.compile(r"[^\W\d_]{3}|^\W*[xyrc]\W+[xyrc]\W*$", re.I)
_REACH, _NEAR = 60, 3  # lines


def read_in_its_surroundings(
    lines: Lines, entries: list[Entry], holes: list[Entry], span: range, options: ReadOptions
) -> GridOrError:
    above, below = (
        list(takewhile(lambda line: lines.kinds[line] not in KINDS_OF_LIST, beyond[:_REACH]))
        for beyond in (range(span.start - 1, -1, -1), range(span.stop, len(lines.texts)))
    )
    first, notation = min(entries, key=lambda entry: entry.number or 0), _notation(lines, entries[0])
    start = _start_apart(lines, [span.start, *above], first)
    is_unvisited = start and all(entry[:2] != start[:2] for entry in entries)
    if start and (is_mostly_legal([start, first]) or (first.letters and is_unvisited)):
        entries = [start._replace(number=first.number and first.number - 1), *entries]
        span, start = range(start.line, span.stop) if span.start - start.line <= _NEAR else span, None
    part = part_of_list(SquareList(entries, holes, notation), span, options)
    if start and (first.letters or not tours_among([part])):  # pairs may count from 1 there, and from 0 here
        cause = f"line {start.line + 1} gives a start, but the list from line {span.start + 1} begins elsewhere."
        return UnreadableError(f"{cause} Correct one of them.", span)
    return _unvisited_square_error(lines, part, [*entries, *holes], [*above, *span, *below]) or part


def mentions(text: str, line: int, are_names: bool) -> list[Entry]:
    if are_names:
        return names_in(" ".join(re.findall(r"\b[A-Za-z]\d\d?\b", text)), line)
    return [Entry(int(row), int(col), line) for row, col in re.findall(r"\b(\d\d?)(?:, ?| )(\d\d?)\b", text)]


def _notation(lines: Lines, first: Entry) -> Notation:
    texts, line = lines.texts, lines.restarts.get(first.line, first.line)
    if first.letters:
        return "addresses" if ADDRESS.search(texts[line]) else "names"
    for text in (" ".join(texts[line : line + _NEAR]), *reversed(texts[max(0, line - _NEAR) : line])):
        are_columns = [word[0].lower() in "cx" for word in _AXIS.findall(text[:500])]
        if len(set(are_columns)) == 2:
            return "column and row" if are_columns[0] else "row and column"
    return "row and column"


def _start_apart(lines: Lines, numbers: list[int], first: Entry) -> Entry | None:
    """Return the start that these lines give, unless it is the list's first entry.

    A FEN may have several knights. The word "from" is common, so its square must fit.
    """
    for line in numbers:
        if line not in lines.in_tables and (word := START.search(lines.plain[line])):
            named = mentions(lines.plain[line][word.end() : word.end() + 60], line, bool(first.letters))
            fitting = [one for one in named if one[:2] == first[:2] or is_mostly_legal([one, first])]
            if starts := fitting if word[0].lower() == "from" else fitting + named:
                return None if starts[0][:2] == first[:2] else starts[0]
    return None


def _unvisited_square_error(
    lines: Lines, part: GridOrError, entries: list[Entry], numbers: list[int]
) -> UnreadableError | None:
    if not isinstance(part, Grid) or part.is_tour:
        return None
    known, are_names = {entry[:2] for entry in entries}, bool(entries[0].letters)
    furthest = max(7, *map(max, known))
    for line in numbers:
        if line not in lines.in_tables and not FEN.search(lines.texts[line]):
            text = lines.plain[line] if are_names else " ".join(_IN_BRACKETS.findall(lines.plain[line]))
            if any(one[:2] not in known and max(one[:2]) <= furthest for one in mentions(text, line, are_names)):
                return _left_over(lines, line, part, "Make its square a step of the list")
    return None


def adjacent_typo_error(lines: Lines, part: GridOrError, edges: set[int]) -> UnreadableError | None:
    """A line that touches an unfinished list may be a mistyped square. `edges` are where lists begin and end."""
    if not isinstance(part, Grid) or part.is_tour:
        return None
    for edge, outwards in ((part.lines.start, -1), (part.lines.stop - 1, 1)):
        line = edge + outwards
        if not 0 <= line < len(lines.texts) or lines.kinds[line] == "holes":
            continue
        text, entry = lines.texts[line].strip(), lines.texts[edge]
        cuts_a_table = line + outwards in edges and template_of(text)[:4] == template_of(entry)[:4]
        is_no_caption = cuts_a_table or _is_a_row_like(text, entry) or not (_CAPTION.search(text) or FEN.search(text))
        if _is_a_move_from(text, entry) or (is_no_caption and lines.kinds[line] != "blank"):
            return _left_over(lines, line, part, "Write it as a square")
    return None


def _is_a_row_like(text: str, entry: str) -> bool:
    cells, others = (re.split(r"[,;\t]", one.strip()) for one in (text, entry))
    has_a_number = any(cell.strip().isdecimal() for cell in cells)
    return len(cells) == len(others) > 1 and has_a_number and len(WORD.findall(text)) < 2


def _is_a_move_from(text: str, entry: str) -> bool:
    """A note with a number in it gives a row another shape. Its pair is still a jump from the next row's."""
    pairs, others = (list(pairwise(map(int, re.findall(r"\b\d{1,8}\b", one[:200])))) for one in (text, entry))
    return len(pairs) >= len(others) and any(is_jump(Square(*one), Square(*other)) for one in pairs for other in others)


def _left_over(lines: Lines, line: int, part: Grid, way_out: str) -> UnreadableError:
    cause = f"line {line + 1} holds {quoted(lines.texts[line].strip())}, next to a list of squares."
    return UnreadableError(f"{cause} {way_out}, or take it out.", part.lines, is_stray=part.position.placed < 3)


def row_in_a_caption_error(part: GridOrError, lines: list[str]) -> UnreadableError | None:
    """A sparse row with a word in it looks like a caption. The steps that the board lacks give it away."""
    if not isinstance(part, Grid) or part.is_list or part.is_tour or part.free_mark not in (None, BLANK_MARK):
        return None
    steps = set(part.position.numbers.ravel().tolist())
    for beyond in (range(part.lines.start - 1, -1, -1), range(part.lines.stop, len(lines))):
        line = next((line for line in beyond[:2] if not is_ruled_line(lines[line])), None)
        entries = re.findall(r"\w+", lines[line]) if line is not None and line < len(lines) else []
        words, numbers = list(filter(is_word, entries)), [int(entry[:9]) for entry in entries if entry.isdecimal()]
        lacking = {number for number in numbers if number not in steps and 0 < number <= max(steps) + part.board.cols}
        if line is not None and len(words) == 1 and len(numbers) == len(lacking) >= (1 if part.is_full else 2):
            cause = f"line {line + 1} holds {quoted(words[0])} among steps that the board lacks."
            return UnreadableError(f"{cause} Write a number, . or # there, or take the line out.", part.lines)
    return None

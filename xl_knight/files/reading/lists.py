"""Finds lists of squares in text: chess names, cell addresses or pairs of numbers. `list_board` puts one on a board.

`columns` reads the lines that make a table. Other lines are read as a stream, where chess names need no other proof,
and numbers are taken for pairs only if most of them lie a jump apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import Literal

from xl_knight.errors import quoted
from xl_knight.files.reading.columns import read_tables, template_of
from xl_knight.files.reading.edges import are_labels
from xl_knight.files.reading.grid import Grid, GridOrError, ReadOptions, UnreadableError, tours_among
from xl_knight.files.reading.list_board import Entry, Notation, SquareList, is_mostly_legal, part_of_list
from xl_knight.tours.board import column_index, column_name

Kind = Literal["names", "pairs", "numbers", "holes", "blank", "other"]  # pairs are a table's, and numbers a stream's

_LISTS = ("names", "pairs", "numbers")
_LETTER = re.compile(r"[^\W\d_]")
_LINKING_WORDS = re.compile(
    r"(?i:\b(?:steps?|moves?|to|then|and|at|from|knight|square|position|rows?|col|columns?)\b)"
    r"|\b[xyrcXY](?=[\"']? ?[=:])"  # x=3
    r"|\b[A-Z][a-z]+(?= ?\{|\()"  # Point(3, 4)
)
_NAME = re.compile(r"([A-Za-z]{1,5})(\d{1,8})")
_WORD = re.compile(r"(?<![^\W\d_])(?![Nn]\b)(?:[^\W\d_]{6,}|[^\W\d_]++(?!\d))")
_ADDRESS = re.compile(r"(?:(?<!\w)\w{1,31}!)?\$([A-Za-z]{1,3})\$(?=\d)")
_NO_SQUARE = re.compile(r"\b\d{4}[-/]\d\d[-/]\d\d|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?|\b\d+ ?[x×] ?\d+\b")
_DECIMAL = re.compile(r"(?<![\w.])\d{1,8}(?:(?:\.\d+)?[eE]\+0?\d|\.\d+)\b")
_FILE_THEN_RANK = re.compile(r"(?<![\w'’])['\"]?([A-Za-z])['\"]?[,\t ]{1,9}(\d+)\b")
_FEN = re.compile(r"(?i)(?<![\w/])(?:[\dpnbrqk]{1,20}/){4,20}[\dpnbrqk]{1,20}(?= [wb] )")
_START = re.compile(r"(?i)\b(?:start|begin|initial|origin|from)")
_MENTION = {True: re.compile(r"\b[A-Za-z]\d\d?\b"), False: re.compile(r"\b(\d\d?)(?:, ?| )(\d\d?)\b")}
_IN_BRACKETS = re.compile(r"[(\[][\d, ]{3,7}[)\]]")
_AXIS = re.compile(r"(?:(?<![A-Za-z])(?i:row|col|column|[rc])|Row|Col|Column)(?![a-z])")
_HOLES = re.compile(r"^\s*(?:holes?\b|without\b|#\s*[,;\t])", re.I)
_SIGN_OF_A_GRID = re.compile(r"(?<![^\s,;|'\"])[.#·]+(?![^\s,;|'\"])|[,;\t] *[,;\t]")  # a mark, or an empty cell
_SAMPLE = 60  # numbers, or lines


def read_lists(texts: Sequence[str], options: ReadOptions) -> list[GridOrError]:
    return _Lists(texts, options).parts()


class _Lists:
    """`plain` has each line in our own notation, and `streams` without the words that stand round its squares."""

    def __init__(self, texts: Sequence[str], options: ReadOptions) -> None:
        self.texts, self.options = texts, options
        self.plain = list(map(_in_plain_notation, texts))
        self.streams = list(map(_without_words, self.plain))
        self.kinds = list(map(_kind, texts, self.streams))
        self.in_tables: dict[int, list[Entry]] = defaultdict(list)

    def parts(self) -> list[GridOrError]:
        parts: list[GridOrError] = list(self._take_tables())
        filled = (line for line, kind in enumerate(self.kinds) if kind != "blank")
        for kind, run in groupby(filled, self.kinds.__getitem__):
            parts += self._read_run(list(run)) if kind in _LISTS else []
        by_edge = {edge: part for part in parts for edge in (part.lines.start, part.lines.stop - 1)}
        return [self._adjacent_typo_error(part, by_edge) or part for part in parts]

    def _take_tables(self) -> Iterator[UnreadableError]:
        for table in read_tables(["" if _HOLES.match(text) else text for text in self.plain]):
            if isinstance(table, UnreadableError):
                self.kinds[table.lines.start : table.lines.stop] = ["other"] * len(table.lines)
                yield table
            for entry in table if isinstance(table, list) else ():
                self.in_tables[entry.line].append(entry)
                self.kinds[entry.line] = "names" if entry.letters else "pairs"
        # A log has lines of other kinds between those of its table.
        gaps = (range(one + 1, other) for one, other in pairwise(sorted(self.in_tables)) if other - one < 6)
        between = {line: template_of(self.plain[line]) for gap in gaps for line in gap}
        counts = Counter(between.values())
        for line, template in between.items():
            if counts[template] > 2 and not _MENTION[True].search(self.plain[line]):
                self.kinds[line] = "blank"

    def _read_run(self, lines: list[int]) -> list[GridOrError]:
        """Read it as one list, or as one to a paragraph, or as one to a line: whichever gives a tour."""
        whole = self._read(lines, lines[-1])
        paragraphs = [[line for _, line in some] for _, some in groupby(enumerate(lines), lambda at: at[1] - at[0])]
        long_lines = {line for line in lines if len(self.streams[line]) >= 24 and line not in self.in_tables}
        if _has_a_tour(whole) or (not long_lines and max(map(len, paragraphs)) < 3):  # double spacing
            return whole
        parts: list[GridOrError] = []
        for paragraph in paragraphs:
            as_one = whole if len(paragraphs) == 1 else self._read(paragraph, paragraph[-1])
            is_long_lined = len(paragraph) > 1 and long_lines.intersection(paragraph) and not _has_a_tour(as_one)
            by_line = (
                [part for line in paragraph for part in self._read([line], paragraph[-1])] if is_long_lined else []
            )
            parts += by_line if _has_a_tour(by_line) else as_one
        return parts

    def _read(self, lines: list[int], last: int) -> list[GridOrError]:
        """Holes are named after the `last` line of a paragraph, for all the lists in it."""
        of_holes = list(takewhile(lambda line: self.kinds[line] == "holes", range(last + 1, len(self.texts))))
        holes = [entry for line in of_holes for entry in _names_in(self.streams[line], line)]
        span = range(lines[0], lines[-1] + 1 + len(of_holes) * (lines[-1] == last))
        if self.kinds[lines[0]] == "numbers":
            readings = list(_pairs([(line, self.streams[line]) for line in lines]))
        else:
            for line in lines:
                if line not in self.in_tables and (word := _WORD.search(self.streams[line])):
                    cause = f"line {line + 1} has {quoted(word[0])} among its squares."
                    return [UnreadableError(f"{cause} Write each as in chess, such as e4.", span)]
            readings = [
                [at for line in lines for at in self.in_tables.get(line) or _names_in(self.streams[line], line)]
            ]
        parts = [self._accounted_for(SquareList(entries, holes, self._notation(entries)), span) for entries in readings]
        return [part for part in parts if _has_a_tour([part])][:1] or parts[:1]

    def _notation(self, entries: list[Entry]) -> Notation:
        first = entries[0].line
        if entries[0].letters:
            return "addresses" if _ADDRESS.search(self.texts[first]) else "names"
        for text in (" ".join(self.texts[first : first + 3]), *reversed(self.texts[max(0, first - 3) : first])):
            axes = [word[0].lower() for word in _AXIS.findall(text[:500])]
            if {"r", "c"} <= set(axes):
                return "column and row" if axes[0] == "c" else "row and column"
        return "pairs"

    def _accounted_for(self, squares: SquareList, span: range) -> GridOrError:
        """Lines round a list may give its start. Anything less than a tour must have every square that they name."""
        entries, are_names = squares.entries, bool(squares.entries[0].letters)
        above, below = (
            list(takewhile(lambda line: self.kinds[line] not in _LISTS, beyond[:_SAMPLE]))
            for beyond in (range(span.start - 1, -1, -1), range(span.stop, len(self.texts)))
        )
        first, visited = min(entries, key=lambda entry: entry.number or 0), {entry[:2] for entry in entries}
        start = self._start_in([line for line in (span.start, *above) if line not in self.in_tables], first)
        is_apart = start and start[:2] != first[:2]
        if start and is_apart and (is_mostly_legal([start, first]) or (are_names and start[:2] not in visited)):
            entries, is_apart = [start._replace(number=first.number and first.number - 1), *entries], False
            span = range(start.line, span.stop) if span.start - start.line < 4 else span
        part = part_of_list(squares._replace(entries=entries), span, self.options)
        if start and is_apart and (are_names or not tours_among([part])):  # pairs may count from 1 there, and 0 here
            cause = f"line {start.line + 1} gives a start, but the list from line {span.start + 1} begins elsewhere."
            return UnreadableError(f"{cause} Correct one of them.", span)
        if isinstance(part, Grid) and not part.is_tour:
            visited = {entry[:2] for entry in (*entries, *squares.holes)}
            furthest = max(7, *map(max, visited))
            for line in (
                line
                for line in (*above, *span, *below)
                if line not in self.in_tables and not _FEN.search(self.texts[line])
            ):
                text = self.plain[line] if are_names else " ".join(_IN_BRACKETS.findall(self.plain[line]))
                if any(one[:2] not in visited and max(one[:2]) <= furthest for one in _mentions(text, line, are_names)):
                    return self._left_over(line, part, "Make its square a step of the list")
        return part

    def _start_in(self, lines: list[int], first: Entry) -> Entry | None:
        """A FEN may have several knights. The word "from" is common, so its square must fit."""
        for line in lines:
            if word := _START.search(self.plain[line]):
                named = _mentions(self.plain[line][word.end() : word.end() + 60], line, bool(first.letters))
                fitting = [one for one in named if one[:2] == first[:2] or is_mostly_legal([one, first])]
                if starts := fitting if word[0].lower() == "from" else fitting + named:
                    return starts[0]
        return None

    def _adjacent_typo_error(self, part: GridOrError, by_edge: dict[int, GridOrError]) -> UnreadableError | None:
        """A line that touches an unfinished list, and looks like one of its entries, may be a mistyped square."""
        if not isinstance(part, Grid) or part.is_tour:
            return None
        for edge, outwards in ((part.lines.start, -1), (part.lines.stop - 1, 1)):
            line = edge + outwards
            if 0 <= line < len(self.texts) and self.kinds[line] not in ("blank", "holes"):
                text = self.texts[line].strip()
                is_a_caption = re.search(r"[^\W\d_]{3}|^\W*[xyrc]\W+[xyrc]\W*$", text, re.I) or _FEN.search(text)
                cuts_a_table = line + outwards in by_edge and template_of(text)[:4] == template_of(self.texts[edge])[:4]
                separators = [re.findall(r"[,;\t]", self.texts[one]) for one in (line, edge)]
                is_a_row = separators[0] == separators[1] != [] and re.search(r"(?:^|[,;\t]) *\d+ *(?:$|[,;\t])", text)
                if cuts_a_table or (is_a_row and len(_WORD.findall(text)) < 2) or not is_a_caption:
                    return self._left_over(line, part, "Write it as a square")
        return None

    def _left_over(self, line: int, part: Grid, way_out: str) -> UnreadableError:
        cause = f"line {line + 1} holds {quoted(self.texts[line].strip())}, next to a list of squares."
        return UnreadableError(f"{cause} {way_out}, or take it out.", part.lines, is_stray=part.position.placed < 3)


def _has_a_tour(parts: list[GridOrError]) -> bool:
    return any(len(tour.board) > 2 for tour in tours_among(parts))


def _in_plain_notation(text: str) -> str:
    """
    >>> [_in_plain_notation(text) for text in ("09:30:00 Nf3", "$E$5", "R1C2", "1,b,4", "8/8/8/8/1N6 w - -")]
    [' f3', 'E5', '(1,2)', '1,b4', 'start b1 w - -']
    """
    has_crosses = re.search(r"\d x \d", text)
    text = _DECIMAL.sub(lambda number: str(int(float(number[0]))), _NO_SQUARE.sub("", text))
    if not _LETTER.search(text):
        return text
    text = _FEN.sub(_knights_of, _ADDRESS.sub(r"\1", re.sub(r"\bNx?(?=[a-z]\d)", "", text)))
    text = re.sub(r"(?i)\br(\d+)c(\d+)\b", r"(\1,\2)", text)
    joined, count = _FILE_THEN_RANK.subn(r"\1\2", text)
    return joined if count and count >= len(re.findall(r"\d+", text)) / 2 and not has_crosses else text


def _knights_of(fen: re.Match[str]) -> str:
    ranks = re.sub(r"\d\d?", lambda empty: "." * int(empty[0]), fen[0]).lower().split("/")[::-1]
    knights = ((col, rank) for rank, row in enumerate(ranks, 1) for col, piece in enumerate(row) if piece == "n")
    return "start " + " ".join(f"{column_name(col)}{rank}" for col, rank in knights)


def _without_words(text: str) -> str:
    """Return the squares of a line alone, if it has several with no other word among them.

    >>> _without_words("INFO route 2: (0,0) to (1,2), (2,4) in 12 ms")
    ' (0,0)   (1,2), (2,4) '
    """
    if not _LETTER.search(text):
        return text
    text = _LINKING_WORDS.sub(" ", text)
    pieces = re.split(r"(?<![^\W\d_])[^\W\d_]{2,}+(?!\d)", text)
    longest = max(pieces, key=lambda piece: len(re.findall(r"\d+", piece)))
    has_a_heading = len(pieces) > 1 and len(re.findall("[:=]", longest)) == 1
    core = re.split("[:=]", longest)[-1] if has_a_heading else longest
    names = len(_NAME.findall(core))
    is_enough = max(names, len(re.findall(r"\d+", core)) // 2) >= (3 if has_a_heading else 5)
    if len(pieces) == 1 or not is_enough or len(_NAME.findall(text)) > names + 2:
        return text
    return core[: core.rindex(")") + 2] if ")" in core and not names else core


def _kind(original: str, text: str) -> Kind:
    if not original.strip(" \t,;"):
        return "blank"
    names = _NAME.findall(text)
    if _HOLES.match(original) and names:
        return "holes"
    if _SIGN_OF_A_GRID.search(text[:500].strip(" \t,;")) and not names and "(" not in text:
        return "other"
    if not _LETTER.search(text):
        return "numbers" if re.search(r"\d", text) else "blank"
    is_a_row_of_labels = names and names[0][0] in ("V", "X") and are_labels(["".join(name) for name in names])
    is_a_list = len(names) > 4 or (names and not _WORD.search(text) and not _START.search(original))
    return "names" if is_a_list and not is_a_row_of_labels else "other"


def _names_in(text: str, line: int) -> list[Entry]:
    entries, number = [], None
    for letters, digits in re.findall(r"([A-Za-z]{0,5})(\d{1,8})", text):
        entries += [Entry(int(digits), column_index(letters), line, number, letters.lower())] if letters else []
        number = None if letters else int(digits)
    return entries


def _mentions(text: str, line: int, are_names: bool) -> list[Entry]:
    found = _MENTION[are_names].findall(text)
    return _names_in(" ".join(found), line) if are_names else [Entry(int(row), int(col), line) for row, col in found]


def _pairs(lines: list[tuple[int, str]]) -> Iterator[list[Entry]]:
    """Yield each way to take the numbers as squares that makes most of the moves legal."""
    for skipped in (
        (0, 1) if len(lines) > 1 and re.fullmatch(r"\d+(\D+\d+){0,2}", lines[0][1].strip(" ()[]:=")) else (0,)
    ):
        kept = lines[skipped:]  # the first line may give the size, or the number of steps
        sample = [digits for _, text in kept[:_SAMPLE] for digits in re.findall(r"\d+", text[:500])][:_SAMPLE]
        counts = {len(re.findall(r"\d+", text)) for _, text in kept[:_SAMPLE] if len(text) < 24}
        if len(sample) < 6 and "(" not in kept[0][1] and "[" not in kept[0][1]:
            continue
        for width in (2, 3, 4, 5, 1):
            if counts != {1} and any(count % width for count in counts):  # a square is not split between short lines
                continue
            if is_mostly_legal(_grouped([(digits, 0) for digits in sample[: len(sample) // width * width]], width)):
                numbers = [(digits, line) for line, text in kept for digits in re.findall(r"\d+", text)]
                if is_mostly_legal(entries := _grouped(numbers, width)):
                    yield entries
                    break


def _grouped(numbers: list[tuple[str, int]], width: int) -> list[Entry]:
    """A square takes two numbers, or two digits if `width` is 1. With an odd width above that, its step comes first."""
    if len(numbers) % width or any(len(digits) > 8 for digits, _ in numbers):
        return []
    if width == 1:
        are_pairs = all(len(digits) == 2 for digits, _ in numbers)
        return [Entry(int(digits[0]), int(digits[1]), line) for digits, line in numbers if are_pairs]
    entries = []
    for first in range(0, len(numbers), width):
        group, line = [int(digits) for digits, _ in numbers[first : first + width]], numbers[first][1]
        step = group.pop(0) if width % 2 else None
        entries += [Entry(row, col, line, step) for row, col in zip(group[::2], group[1::2], strict=True)]
    return entries

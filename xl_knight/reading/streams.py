"""Reads the squares in a line of text as a stream: chess names, cell addresses or pairs of numbers.

Chess names need no other proof. Numbers are taken for pairs only if most of them lie a jump apart.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal

from xl_knight.reading.edges import are_labels
from xl_knight.reading.list_board import Entry, is_mostly_legal
from xl_knight.tours.board import column_index, column_name

Kind = Literal["names", "pairs", "numbers", "holes", "blank", "other"]  # pairs are a table's, and numbers a stream's
KINDS_OF_LIST = ("names", "pairs", "numbers")

# Letters that are not the file of a square.
WORD = re.compile(r"(?<![^\W\d_])(?![Nn]\b)(?:[^\W\d_]{6,}|[^\W\d_]++(?!\d))")
ADDRESS = re.compile(r"(?:(?<!\w)\w{1,31}!)?\$([A-Za-z]{1,3})\$(?=\d)")
FEN = re.compile(r"(?i)(?<![\w/])(?:[\dpnbrqk]{1,20}/){4,20}[\dpnbrqk]{1,20}(?= [wb] )")
START = re.compile(r"(?i)\b(?:start|begin|initial|origin|from)")
HOLES = re.compile(r"^\s*(?:holes?\b|without\b|#\s*[,;\t])", re.I)
_LETTER = re.compile(r"[^\W\d_]")
_LINKING_WORDS = re.compile(
    r"(?i:\b(?:steps?|moves?|to|then|and|at|from|knight|square|position|rows?|col|columns?)\b)"
    r"|\b[xyrcXY](?=[\"']? ?[=:])"  # x=3
    r"|\b[A-Za-z](?= ?= ?\[)"  # P = [
    r"|\b[A-Z][a-z]+(?= ?\{|\()"  # Point(3, 4)
)
_NAME = re.compile(r"([A-Za-z]{1,5})(\d{1,8})")
# Dates, times and sizes. "12 x5" is a step and its square.
_NO_SQUARE = re.compile(
    r"\b\d{4}[-/]\d\d[-/]\d\d|(?<=\d )[\d:]{8},\d{3}\b|\b\d\d?:\d\d:\d\d(?:\.\d+)?|\b\d+(?:x| x | ?× ?)\d+\b"
)
_DECIMAL = re.compile(r"(?<![\w.])\d{1,8}(?:(?:\.\d+)?[eE]\+0?\d|\.\d+)\b")
_FILE_THEN_RANK = re.compile(r"(?<![\w'’/])['\"]?([A-Za-z])['\"]?[,;|\t ]{1,9}(\d{1,8})\b")
_SIGN_OF_A_GRID = re.compile(r"(?<![^\s,;|'\"])[.#·]+(?![^\s,;|'\"])|[,;\t] *[,;\t]")  # a mark, or an empty cell
_SAMPLE = 60  # numbers
_TOO_FEW_TO_JUDGE = 8  # squares


class Lines:
    """`plain` has each line in our own notation, and `streams` without the words that stand round its squares."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.plain = _with_files_joined_to_ranks(list(map(_in_plain_notation, texts)))
        self.streams = list(map(_without_words, self.plain))
        self.kinds = list(map(_kind, texts, self.streams))
        self.in_tables: dict[int, list[Entry]] = defaultdict(list)
        self.restarts: dict[int, int] = {}  # the lines on which a table begins another tour, each with its first line


def _in_plain_notation(text: str) -> str:
    """
    >>> [_in_plain_notation(text) for text in ("09:30:00 Nf3", "$E$5", "R1C2", "8/8/8/8/1N6 w - -")]
    [' f3', 'E5', '(1,2)', 'start b1 w - -']
    """
    text = _DECIMAL.sub(lambda number: str(int(float(number[0]))), _NO_SQUARE.sub("", text))
    if not _LETTER.search(text):
        return text
    text = FEN.sub(_knights_of, ADDRESS.sub(r"\1", re.sub(r"\bNx?(?=[a-z]\d)", "", text)))
    return re.sub(r"(?i)\br(\d+)c(\d+)\b", r"(\1,\2)", text)


def _with_files_joined_to_ranks(texts: list[str]) -> list[str]:
    """A whole column of letters may be colours or directions, so it must give legal moves, or distinct squares.

    >>> _with_files_joined_to_ranks(["1,b,4", "9,a,1", "3 x 7"])
    ['1,b4', '9,a1', '3 x 7']
    """
    # A grid of plain numbers can be huge, and has no files. An x between two numbers is a hole or a size.
    worded = (line for line, text in enumerate(texts) if _LETTER.search(text) and not re.search(r"\d x \d", text))
    found = {line: _FILE_THEN_RANK.findall(texts[line]) for line in worded}
    squares = [Entry(int(rank), column_index(file), 0) for file, rank in chain(*found.values())]
    if len(squares) <= _TOO_FEW_TO_JUDGE:
        lines = [line for line, pairs in found.items() if 2 * len(pairs) >= len(re.findall(r"\d+", texts[line]))]
    else:
        is_a_path = is_mostly_legal(squares) or len(set(squares)) > 0.9 * len(squares)
        lines = list(found) if is_a_path and len({square.col for square in squares}) > 2 else []
    joined = texts.copy()
    for line in lines:
        joined[line] = _FILE_THEN_RANK.sub(r"\1\2", texts[line])
    return joined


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
    if HOLES.match(original) and names:
        return "holes"
    if _SIGN_OF_A_GRID.search(text[:500].strip(" \t,;")) and not names and "(" not in text:
        return "other"
    if not _LETTER.search(text):
        return "numbers" if re.search(r"\d", text) else "blank"
    is_a_row_of_labels = names and names[0][0] in ("V", "X") and are_labels(["".join(name) for name in names])
    is_a_list = len(names) > 4 or (names and not WORD.search(text) and not START.search(original))
    return "names" if is_a_list and not is_a_row_of_labels else "other"


def names_in(text: str, line: int) -> list[Entry]:
    entries, number = [], None
    for letters, digits in re.findall(r"([A-Za-z]{0,5})(\d{1,8})", text):
        entries += [Entry(int(digits), column_index(letters), line, number, letters.lower())] if letters else []
        number = None if letters else int(digits)
    return entries


def pairs_in(lines: list[tuple[int, str]]) -> Iterator[list[Entry]]:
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

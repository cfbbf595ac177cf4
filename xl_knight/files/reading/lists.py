"""Finds lists of squares in text: chess names, or pairs of numbers. `list_board` puts such a list on a board.

Chess names need no other proof. Numbers are taken for pairs only if most of them lie a jump apart.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise, takewhile
from typing import Literal

from xl_knight.errors import quoted
from xl_knight.files.reading.edges import are_labels
from xl_knight.files.reading.grid import Grid, GridOrError, ReadOptions, UnreadableError
from xl_knight.files.reading.list_board import Entry, SquareList, part_of_list
from xl_knight.tours.board import column_index

Kind = Literal["names", "numbers", "holes", "blank", "other"]
Lines = list[tuple[int, str]]

_LINKING_WORDS = re.compile(
    r"(?i:\b(?:steps?|moves?|to|then|and|at|from|knight|square|position|rows?|col|columns?)\b)"
    r"|\b[xyrcXY](?=[\"']? ?[=:])"  # x=3
    r"|\b[A-Z][a-z]+(?= ?\{|\()"  # Point(3, 4)
)
_NAME = re.compile(r"([A-Za-z]{1,5})(\d{1,8})")
_NAME_OR_NUMBER = re.compile(r"([A-Za-z]*)(\d{1,8})")
_ROW_AND_COLUMN = re.compile(r"\br(\d+)c(\d+)\b", re.I)
_FILE_THEN_RANK = re.compile(r"\b([A-Za-z])['\"]?[,\t ]+(\d+)\b")
_DECIMAL_ZEROS = re.compile(r"(?<=\d)\.0+\b")
_LETTER = re.compile(r"[^\W\d_]")
_HEADING = re.compile(r"^[^:=\[(]*[^\W\d_]{3}[^:=\[(]*[:=]")
_HOLES = re.compile(r"^\s*(?:holes?\b|without\b|#\s*[,;\t])", re.I)
_SIGN_OF_A_GRID = re.compile(r"(?<![^\s,;|'\"])[.#·]+(?![^\s,;|'\"])|[,;\t] *[,;\t]")  # a mark, or an empty cell
_SAMPLE = 60  # numbers


def read_lists(texts: Sequence[str], options: ReadOptions) -> list[GridOrError]:
    lines = [(number, _without_words(text)) for number, text in enumerate(_one_column_of_a_table(texts))]
    kinds = [_kind(texts[number], text) for number, text in lines]
    parts: list[GridOrError] = []
    for kind in ("names", "numbers"):
        for paragraphs in _runs(lines, kinds, kind):
            after = paragraphs[-1][-1][0] + 1
            of_holes = list(takewhile(lambda line: kinds[line[0]] == "holes", islice(lines, after, None)))
            holes = [square for _, text in of_holes for square in _NAME.findall(text)]
            parts += _read_run(paragraphs, kind, holes, options)
            if holes and parts:
                parts[-1].lines = range(parts[-1].lines.start, after + len(of_holes))
    return [_adjacent_typo_error(part, texts, kinds) or part for part in parts]


def _one_column_of_a_table(texts: Sequence[str]) -> Iterator[str]:
    """Under a heading that names a column Square, only that and the step count. Our sheet Moves has more."""
    wanted: list[int] = []
    for text in texts:
        entries = [entry.strip(' "').lower() for entry in re.split(r"[,;\t|]", text[:500])]
        squares = [index for index, entry in enumerate(entries) if entry in ("square", "to")]
        if squares and len(entries) > 1:
            wanted = [index for index, entry in enumerate(entries) if entry in ("step", "move")][:1] + squares[:1]
            yield "heading"
        elif wanted and len(entries) > max(wanted):
            yield ",".join(entries[index] for index in wanted)
        else:
            wanted = []
            yield text


def _without_words(text: str) -> str:
    """Take off a heading such as "Path:", and the words that only link squares."""
    text = _DECIMAL_ZEROS.sub("", text) if ".0" in text else text
    if not _LETTER.search(text):
        return text
    text = _LINKING_WORDS.sub(" ", _ROW_AND_COLUMN.sub(r"(\1,\2)", text))
    joined, count = _FILE_THEN_RANK.subn(r"\1\2", text)
    if count and count >= len(re.findall(r"\d+", text)) / 2 and not re.search(r"\d x \d", text):
        text = joined
    rest = _HEADING.sub("", text)
    return rest if len(_NAME.findall(rest[:200])) >= 3 or len(re.findall(r"\d+", rest[:200])) >= 6 else text


def _kind(original: str, text: str) -> Kind:
    if not original.strip(" \t,;"):
        return "blank"
    if _HOLES.match(original) and _NAME.search(text):
        return "holes"
    if _SIGN_OF_A_GRID.search(text[:500].strip(" \t,;")) and not _NAME.search(text) and "(" not in text:
        return "other"
    if not _LETTER.search(text):
        return "numbers" if re.search(r"\d", text) else "blank"
    names = _NAME.findall(text)
    has_other_letters = _LETTER.search(re.sub(r"[A-Za-z]{1,5}\d|\b[Nn]\b", "", text))
    if (names and not has_other_letters) or len(names) > 4:
        is_a_row_of_labels = names[0][0] in ("V", "X") and are_labels(["".join(name) for name in names])
        return "other" if is_a_row_of_labels else "names"
    return "other"


def _runs(lines: Lines, kinds: list[Kind], wanted: Kind) -> Iterator[list[Lines]]:
    """Yield each run of lines of this kind, as the paragraphs that blank lines cut it into."""
    for is_wanted, run in groupby(lines, key=lambda line: kinds[line[0]] in (wanted, "blank")):
        groups = groupby(run, key=lambda line: kinds[line[0]])
        paragraphs = [list(paragraph) for kind, paragraph in groups if kind == wanted]
        if is_wanted and paragraphs:
            yield paragraphs


def _read_run(
    paragraphs: list[Lines], kind: Kind, holes: list[tuple[str, str]], options: ReadOptions
) -> list[GridOrError]:
    """Read it as one list, or as one to a paragraph, or as one to a line: whichever gives a tour."""

    def read(lines: Lines) -> list[GridOrError]:
        try:
            found = [_names(lines, holes)] if kind == "names" else list(_pairs(lines))
        except UnreadableError as error:
            return [error]
        parts = [part_of_list(squares, range(lines[0][0], lines[-1][0] + 1), options) for squares in found]
        return _tours_among(parts)[:1] or parts[:1]

    whole = read([line for paragraph in paragraphs for line in paragraph])
    if _tours_among(whole):
        return whole
    parts: list[GridOrError] = []
    for paragraph in paragraphs:
        as_one = whole if len(paragraphs) == 1 else read(paragraph)
        is_long_lined = (
            len(paragraph) > 1 and any(len(text) >= 24 for _, text in paragraph) and not _tours_among(as_one)
        )
        by_line = [part for line in paragraph for part in read([line])] if is_long_lined else []
        parts += by_line if _tours_among(by_line) else as_one
    is_double_spaced = all(len(paragraph) == 1 and len(paragraph[0][1]) < 24 for paragraph in paragraphs)
    return whole if is_double_spaced else parts


def _tours_among(parts: list[GridOrError]) -> list[GridOrError]:
    return [part for part in parts if isinstance(part, Grid) and part.is_tour and len(part.board) > 2]


def _names(lines: Lines, holes: list[tuple[str, str]]) -> SquareList:
    found: list[tuple[str, int, int, list[int]]] = []  # letters, rank, line, and the numbers before it
    numbers: list[int] = []
    for line, text in lines:
        if stray := re.search(r"[^\W\d_]+(?!\w)|[^\W\d_]{6,}", re.sub(r"\b[Nn]\b", "", text)):
            raise UnreadableError(
                f"line {line + 1} has {quoted(stray[0])} among its squares. Write each as in chess, such as e4.",
                range(lines[0][0], lines[-1][0] + 1),
            )
        for letters, digits in _NAME_OR_NUMBER.findall(text):
            if letters:
                found.append((letters.lower(), int(digits), line, numbers))
                numbers = []
            else:
                numbers.append(int(digits))
    has_knights = all(len(letters) > 1 and letters[0] == "n" for letters, *_ in found[1:] or found)
    entries = []
    for letters, rank, line, before in found:
        file = re.sub(r"^nx?(?=.)", "", letters) if has_knights else letters
        entries.append(Entry(rank - 1, column_index(file), line, before[-1] if before else None))
    named_holes = [Entry(int(rank) - 1, column_index(letters), 0, None) for letters, rank in holes]
    return SquareList(entries, named_holes, is_in_chess_names=True)


def _pairs(lines: Lines) -> Iterator[SquareList]:
    """Yield each way to take the numbers as squares that makes most of the moves legal."""
    for skipped in (0, 1) if len(lines) > 1 and len(re.findall(r"\d+", lines[0][1][:99])) <= 3 else (0,):
        kept = lines[skipped:]  # the first line may give the size, or the number of steps
        sample = [digits for _, text in kept[:_SAMPLE] for digits in re.findall(r"\d+", text[:500])][:_SAMPLE]
        counts = {len(re.findall(r"\d+", text)) for _, text in kept[:_SAMPLE] if len(text) < 24}
        if len(sample) < 6 and "(" not in kept[0][1] and "[" not in kept[0][1]:
            continue
        for width in (2, 3, 4, 5, 1):
            if counts != {1} and any(count % width for count in counts):  # a square is not split between short lines
                continue
            if _is_mostly_legal(_grouped([(digits, 0) for digits in sample[: len(sample) // width * width]], width)):
                numbers = [(digits, line) for line, text in kept for digits in re.findall(r"\d+", text)]
                if _is_mostly_legal(entries := _grouped(numbers, width)):
                    yield SquareList(entries, [], is_in_chess_names=False)
                    break


def _grouped(numbers: list[tuple[str, int]], width: int) -> list[Entry]:
    """A square takes two numbers, or two digits if `width` is 1. With an odd width above that, its step comes first."""
    if len(numbers) % width or any(len(digits) > 8 for digits, _ in numbers):
        return []
    if width == 1:
        are_pairs = all(len(digits) == 2 for digits, _ in numbers)
        return [Entry(int(digits[0]), int(digits[1]), line, None) for digits, line in numbers if are_pairs]
    entries = []
    for first in range(0, len(numbers), width):
        group, line = [int(digits) for digits, _ in numbers[first : first + width]], numbers[first][1]
        step = group.pop(0) if width % 2 else None
        entries += [Entry(row, col, line, step) for row, col in zip(group[::2], group[1::2], strict=True)]
    return entries


def _is_mostly_legal(entries: list[Entry]) -> bool:
    moves = [
        abs((one.row - other.row) * (one.col - other.col)) for one, other in pairwise(entries) if one[:2] != other[:2]
    ]
    return bool(moves) and moves.count(2) >= max(0.7 * len(moves), min(2, len(entries) - 1))


def _adjacent_typo_error(part: GridOrError, texts: Sequence[str], kinds: list[Kind]) -> UnreadableError | None:
    """A line that touches an unfinished list, and looks like one of its entries, may be a square that was mistyped."""
    if not isinstance(part, Grid) or part.is_tour:
        return None
    for number in (part.lines.start - 1, part.lines.stop):
        if 0 <= number < len(texts) and kinds[number] in ("other", "numbers", "names"):
            text = texts[number].strip()
            is_a_caption = re.search(r"[^\W\d_]{3}", text) or re.fullmatch(r"\W*x\W+y\W*", text, re.I)
            may_hold_the_start = number < part.lines.start and part.position.start is None
            if not is_a_caption or (may_hold_the_start and _NAME.search(text)):
                return UnreadableError(
                    f"line {number + 1} holds {quoted(text)}, next to a list of squares. Write it as a square, or take "
                    "it out.",
                    part.lines,
                    is_stray=part.position.placed < 3,
                )
    return None

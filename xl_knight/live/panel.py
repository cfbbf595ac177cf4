"""The control panel's settings, read from their defined names as people type them."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from xl_knight import style
from xl_knight.addresses import Area
from xl_knight.errors import InputError, quoted
from xl_knight.live.board_display import Look
from xl_knight.live.defined_names import DefinedNames, NamedRegion
from xl_knight.live.inspection import inspect_board
from xl_knight.live.regions import SheetRegion, text_of
from xl_knight.tours.board import Board, Square, parse_size
from xl_knight.tours.request import Request, choose_seed, parse_order
from xl_knight.tours.rules.table import ORDERED, WARNSDORFF, parse_rule
from xl_knight.tours.rules.walk import VBA_ORDER
from xl_knight.workbook_format import (
    DEFAULT_DELAY_MS,
    EXAMPLES,
    MAX_DELAY_MS,
    MAX_NUMBER_SIZE,
    MAX_PIECE_LENGTH,
    MIN_NUMBER_SIZE,
    Example,
)

Setting = TypeVar("Setting")

_YES = {"yes": True, "y": True, "true": True, "1": True, "no": False, "n": False, "false": False, "0": False}
_NO_SQUARE = ("random", "any")
_BACKS_UP = {"stop": False, "backup": True, "backtrack": True}


class Settings(NamedTuple):
    """What Start needs."""

    region: SheetRegion
    request: Request
    backs_up: bool = False


class Aims(NamedTuple):
    """What Solve and Hint need."""

    start: Square | None
    end: Square | None
    closed: bool
    seed: int


def parse_delay(text: str) -> float:
    """Return seconds.

    >>> parse_delay("250 ms"), parse_delay("1,5s"), parse_delay("1,000")
    (0.25, 1.5, 1.0)
    """
    plain = re.sub(r"^([1-9]\d?)[,.](\d{3})(?=$|m)", r"\1\2", _squeezed(text)).replace(",", ".")
    match = re.fullmatch(r"(\d*\.?\d+)(ms|msec|milliseconds?)?|(\d*\.?\d+)(s|secs?|seconds?)", plain)
    if not match or (milliseconds := float(match[1] or 1000 * float(match[3]))) > MAX_DELAY_MS:
        raise InputError(f"{quoted(text)} is not a delay. Give milliseconds from 0 to {MAX_DELAY_MS}, such as 250.")
    return milliseconds / 1000


def _squeezed(text: str) -> str:
    return "".join(text.lower().split())


def _one_of(choices: dict[str, Setting], allowed: str) -> Callable[[str], Setting]:
    def parse(text: str) -> Setting:
        if (key := _squeezed(text).replace("-", "")) not in choices:
            raise InputError(f"{quoted(text)} is not allowed. Choose {allowed}.")
        return choices[key]

    return parse


def _parse_seed(text: str) -> int:
    if not re.fullmatch(r"\d{1,15}", digits := _squeezed(text)):
        raise InputError(f"{quoted(text)} is not a seed. Give a whole number of at most 15 digits, or leave it empty.")
    return int(digits)


def _parse_piece(text: str) -> str:
    if len(text) > MAX_PIECE_LENGTH or re.search(r"\d", text):
        raise InputError(f"{quoted(text)} cannot be the piece. Give one character that is not a digit.")
    return text


def _parse_board_size(text: str) -> tuple[int, int]:
    rows, cols = parse_size(text)
    if min(rows, cols) < 1:
        raise InputError(f"{quoted(text)} is not a board size. Rows and columns count from 1.")
    return rows, cols


def _parse_number_size(text: str) -> float:
    match = re.fullmatch(r"(\d{1,2}(?:\.5)?)(?:pt)?", _squeezed(text).replace(",", "."))
    if not match or not MIN_NUMBER_SIZE <= float(match[1]) <= MAX_NUMBER_SIZE:
        raise InputError(f"{quoted(text)} is not a font size. Give points from {MIN_NUMBER_SIZE} to {MAX_NUMBER_SIZE}.")
    return float(match[1])


def _example_choices() -> dict[str, Example | None]:
    spellings = {_squeezed(label): example for label, example in EXAMPLES.items()}
    numbered = {f"{prefix}{label[0]}": example for label, example in EXAMPLES.items() for prefix in ("", "example")}
    return {"none": None, "no": None, **spellings, **numbered}


class Panel:
    """Only `Board` is required. A setting that is missing or empty has its default."""

    def __init__(self, names: DefinedNames, board: NamedRegion) -> None:
        self._names, self.board, self._sheet = names, board, board.sheet.name
        self._regions: dict[str, NamedRegion | None] = {}

    def find_board_again(self) -> NamedRegion:
        """For when the name may have been given to other cells."""
        self.board = self.board.part(list)
        return self.board

    def region(self, name: str) -> NamedRegion | None:
        if name not in self._regions:
            self._regions[name] = self._names.find(name, self._sheet)
        return self._regions[name]

    def text(self, name: str) -> str:
        region = self.region(name)
        return text_of(region.first_cell().raw_value).strip() if region else ""

    def write(self, name: str, text: str) -> None:
        """Change a setting, unless it is the user's formula."""
        if (region := self.region(name)) and not str((cell := region.first_cell()).formula).startswith("="):
            cell.raw_value = text

    def delay(self) -> float:
        return self._read("Delay", parse_delay, DEFAULT_DELAY_MS / 1000)

    def size(self) -> tuple[int, int] | None:
        return self._read("Size", _parse_board_size, None)

    def is_closed(self) -> bool:
        return self._read("Closed", _one_of(_YES, "Yes or No"), False)

    def has_end_square(self) -> bool:
        return _squeezed(self.text("EndSquare")) not in ("", *_NO_SQUARE)

    def look(self) -> Look:
        return Look(
            self._read("Piece", _parse_piece, style.KNIGHT),
            self._read("PieceFont", str, style.KNIGHT_FONT),
            self._read("NumberSize", _parse_number_size, style.VISITED.size),
        )

    def settings(self) -> Settings:
        board = self.board.board
        start = self._square("StartSquare", board)
        rule = self._read("Rule", parse_rule, WARNSDORFF)
        order = self._read("Order", parse_order, VBA_ORDER)
        request = Request(board, {1: start} if start else {}, self.is_closed(), rule, order, self._seed())
        backs_up = self._read("DeadEnds", _one_of(_BACKS_UP, "Stop or Back up"), False)
        return Settings(self.board, request, backs_up)

    def with_holes(self, request: Request, board: Board) -> Request:
        """Return the request on the board that the typed holes make."""
        if request.start in board.without:
            raise InputError(
                f"StartSquare: {board.name(request.steps[1])} is a hole. Click another square, or empty it."
            )
        return replace(request, board=board)

    def aims(self, board: Board, has_start: bool = True) -> Aims:
        start = self._square("StartSquare", board) if has_start else None
        return Aims(start, self._square("EndSquare", board), self.is_closed(), self._seed())

    def example(self) -> Settings | None:
        """An example takes the place of the other settings, and leaves their cells as they are."""
        example = self._read("Example", _one_of(_example_choices(), "None, 1 or 2"), None)
        if example is None:
            return None
        region = self._region_for(example)
        request = Request(region.board, {1: Square(example.side - 1, 0)}, rule=ORDERED, order=example.order)
        return Settings(region, request, backs_up=True)

    def _region_for(self, example: Example) -> SheetRegion:
        """Return the Board if it is the right size, and otherwise the bottom left of the spare one."""
        side = example.side
        if self.board.board == Board(side, side) and not inspect_board(self.board, self.look().piece).holes:
            return self.board
        spare = self.region("ExampleBoard")
        if spare is None or len(spare.areas) > 1 or min(spare.box.rows, spare.box.cols) < side:
            raise InputError(f"This example needs a {side}x{side} Board with no holes. Set Example to None.")

        def corner(areas: list[Area]) -> list[Area]:
            top, left, bottom, right = areas[0]
            return [Area(max(top, bottom - side + 1), left, bottom, min(right, left + side - 1))]

        return spare.part(corner)

    def _square(self, name: str, board: Board) -> Square | None:
        return self._read(name, lambda text: None if _squeezed(text) in _NO_SQUARE else board.square(text), None)

    def _seed(self) -> int:
        return choose_seed(self._read("Seed", _parse_seed, None))

    def _read(self, name: str, parse: Callable[[str], Setting], default: Setting) -> Setting:
        if (region := self.region(name)) is None:
            return default
        text = self.text(name)
        try:
            return parse(text) if text else default
        except InputError as error:
            raise InputError(f"{name} (cell {region.address(Square(0, 0))}): {error}") from None

"""What the user asked for, with every value checked and every contradiction refused."""

import math
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from xl_knight.errors import GaveUpError, InputError, quoted
from xl_knight.tours.board import Board, Square, SquareLike, is_jump, is_whole, name_of, square_of

RULE_NAMES = ("warnsdorff", "ordered", "roth", "accessibility", "farthest")
VBA_ORDER = "13428765"
TIME_LIMIT = 30.0
MAX_SEED = 10**15 - 1  # a cell keeps 15 digits
MAX_SHAPED_SQUARES = 160_000


@dataclass(frozen=True)
class Request:
    """`steps` holds all that is given: the start is step 1, and the end is the last step."""

    board: Board
    steps: Mapping[int, Square] = field(default_factory=dict)
    closed: bool = False
    rule: str | None = None
    order: str = VBA_ORDER
    seed: int = 0

    @property
    def start(self) -> Square | None:
        return self.steps.get(1)

    @property
    def end(self) -> Square | None:
        return self.steps.get(len(self.board))

    @property
    def has_clues(self) -> bool:
        """Whether a step other than the first and the last is given."""
        return any(1 < step < len(self.board) for step in self.steps)


def make_request(
    board: Board,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    closed: bool = False,
    clues: Mapping[int, SquareLike] | None = None,
    rule: str | None = None,
    seed: int | None = None,
    order: str | None = None,
) -> Request:
    if not isinstance(board, Board):
        raise InputError(f"{quoted(board)} is not a board. Pass a Board, such as Board(8, 8).")
    given = [(step, square) for step, square in ((1, start), (len(board), end)) if square is not None]
    request = Request(
        board,
        _steps(board, [*given, *(clues or {}).items()]),
        bool(closed),
        None if rule is None else parse_rule(rule),
        VBA_ORDER if order is None else parse_order(order),
        choose_seed(seed),
    )
    if request.rule is None and request.order != VBA_ORDER:
        raise InputError("An order only breaks the ties of a rule. Name a rule too, such as --rule ordered.")
    if closed and end is not None and request.start and request.end and not is_jump(request.start, request.end):
        raise InputError(
            f"A closed tour ends a jump from its start, and {name_of(board, request.end)} is not a jump from "
            f"{name_of(board, request.start)}. Leave out --end or --closed."
        )
    if (board.without or request.has_clues) and board.rows * board.cols > MAX_SHAPED_SQUARES:
        raise InputError(
            f"The {board} board is too big for holes or given steps: their limit is {MAX_SHAPED_SQUARES:,} squares."
        )
    return request


def _steps(board: Board, given: list[tuple[int, SquareLike]]) -> dict[int, Square]:
    steps: dict[int, Square] = {}
    step_of: dict[Square, int] = {}
    for step, value in given:
        square = square_of(board, value)
        name = name_of(board, square)
        if not is_whole(step) or not 1 <= step <= len(board):
            raise InputError(f"{name} cannot be step {step}: a tour of this board has steps 1 to {len(board)}.")
        if steps.setdefault(int(step), square) != square:
            raise InputError(f"Step {step} is given as both {name_of(board, steps[step])} and {name}. Keep one.")
        if step_of.setdefault(square, step) != step:
            raise InputError(
                f"{name} is given as both step {step_of[square]} and step {step}, but a tour visits it once. "
                "Keep one; a tour that leads back to its start is asked for with --closed."
            )
    return steps


def parse_rule(text: str) -> str:
    name = str(text).strip().lower()
    if name not in RULE_NAMES:
        raise InputError(f"{quoted(text)} is not a rule. Choose from {', '.join(RULE_NAMES)}.")
    return name


def parse_order(text: str) -> str:
    """
    >>> parse_order("5 7 6 3, 1 8 4 2")
    '57631842'
    """
    digits = "".join(mark for mark in str(text) if not mark.isspace() and mark not in ",;-")
    if sorted(digits) != list("12345678"):
        raise InputError(f"{quoted(text)} is not an order. Give the digits 1 to 8 once each, such as {VBA_ORDER}.")
    return digits


def choose_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not is_whole(seed) or not 0 <= seed <= MAX_SEED:
        raise InputError(f"{quoted(seed)} is not a seed. Give a whole number from 0, of at most 15 digits.")
    return int(seed)


class Deadline:
    """Ends a search that has had its time."""

    def __init__(self, seconds: float = math.inf) -> None:
        if not isinstance(seconds, int | float) or not seconds > 0:
            raise InputError(f"{quoted(seconds)} is not a time limit. Give a number of seconds above 0.")
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.seconds_left < 0:
            raise GaveUpError(
                f"Gave up at the time limit of {self._seconds:g} s, with the answer unknown. "
                "Raise --time-limit, or ask for less."
            )

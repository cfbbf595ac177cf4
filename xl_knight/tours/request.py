"""What the user asked for, with every value checked and every contradiction refused."""

import math
import random
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from xl_knight.errors import InputError, LeaveOut, Option, Suggestion, Use, either, quoted
from xl_knight.tours.board import Board, Square, SquareLike, is_jump, is_whole, require_board
from xl_knight.tours.rules.own_rule import OwnRule
from xl_knight.tours.rules.table import Rule, parse_rule
from xl_knight.tours.rules.walk import VBA_ORDER, RandomSource, Walk
from xl_knight.tours.symmetry import Symmetry, parse_turn

MAX_SEED = 10**15 - 1  # a cell keeps 15 digits
MAX_SHAPED_SQUARES = 160_000
MAX_SYMMETRIC_SQUARES = 150 * 150


@dataclass(frozen=True)
class Request:
    """`steps` holds all that is given: the start is step 1, and the end is the last step."""

    board: Board
    steps: Mapping[int, Square] = field(default_factory=dict)
    closed: bool = False
    rule: Rule | None = None
    order: str = VBA_ORDER
    seed: int = 0
    symmetry: Symmetry | None = None  # a request with one is closed
    scramble: bool = False
    is_closed_only_for_symmetry: bool = False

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

    def from_first_step(self) -> tuple["Request", int]:
        """Renumber a loop's steps so that the first given one is step 1. Also return how far they were moved."""
        shift = min(self.steps) - 1
        return replace(self, steps={step - shift: square for step, square in self.steps.items()}), shift

    def walk_from(self, start: Square, source: RandomSource | None = None) -> Walk:
        """Return a knight on `start`, which will keep to this request."""
        return Walk(
            self.board,
            start,
            random.Random(self.seed) if source is None else source,
            self.steps,
            self.closed,
            self.order,
        )


def make_request(
    board: Board,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    closed: bool = False,
    clues: Mapping[int, SquareLike] | None = None,
    rule: str | OwnRule | None = None,
    seed: int | None = None,
    order: str | None = None,
    symmetry: str | None = None,
    scramble: bool = False,
) -> Request:
    require_board(board)
    if clues and not hasattr(clues, "items"):
        raise InputError(f"{quoted(clues)} is not a set of clues. Map each step to its square, as in {{13: 'e4'}}.")
    ends = [(step, square) for step, square in ((1, start), (len(board), end)) if square is not None]
    request = Request(
        board,
        _checked_steps(board, [*ends, *(clues or {}).items()]),
        bool(closed) or symmetry is not None,
        None if rule is None else parse_rule(rule),
        VBA_ORDER if order is None else parse_order(order),
        choose_seed(seed),
        None if symmetry is None else parse_turn(symmetry),
        bool(scramble),
        is_closed_only_for_symmetry=symmetry is not None and not closed,
    )
    require_no_clash(request)
    if request.rule is None and request.order != VBA_ORDER:
        raise InputError("An order only breaks the ties of a rule.", either(Use("rule", "ordered"), LeaveOut("order")))
    if request.closed and end is not None and request.start and request.end and not is_jump(request.start, request.end):
        raise InputError(
            f"A closed tour ends a jump from its start, and {board.name(request.end)} is not a jump from "
            f"{board.name(request.start)}.",
            either(LeaveOut("end"), LeaveOut("symmetry" if symmetry else "closed")),
        )
    if (board.without or request.has_clues) and board.rows * board.cols > MAX_SHAPED_SQUARES:
        raise InputError(
            f"The {board} board is too big for holes or given steps: their limit is {MAX_SHAPED_SQUARES:,} squares."
        )
    return request


def require_no_clash(request: Request) -> None:
    board = request.board
    wishes: tuple[tuple[Option, object, str, int], ...] = (
        ("symmetry", request.symmetry, "symmetric", MAX_SYMMETRIC_SQUARES),
        ("scramble", request.scramble, "scrambled", MAX_SHAPED_SQUARES),
    )
    for option, is_asked, kind, limit in wishes:
        if is_asked and request.rule:
            raise InputError(f"A rule cannot aim for a {kind} tour.", either(LeaveOut("rule"), LeaveOut(option)))
        if is_asked and board.rows * board.cols > limit:
            raise InputError(
                f"The {board} board is too big for a {kind} tour: the limit is {limit:,} squares.",
                either(Use("size", f"{math.isqrt(limit)}x{math.isqrt(limit)}"), LeaveOut(option)),
            )
    if request.symmetry and request.has_clues:
        raise InputError(
            "A symmetric tour can be given its start and its end, but no other step.", either(LeaveOut("symmetry"))
        )


def _checked_steps(board: Board, given: list[tuple[int, SquareLike]]) -> dict[int, Square]:
    steps: dict[int, Square] = {}
    step_on: dict[Square, int] = {}
    for step, value in given:
        square = board.square(value)
        name = board.name(square)
        if not is_whole(step) or not 1 <= step <= len(board):
            raise InputError(f"{name} cannot be step {step}: a tour of this board has steps 1 to {len(board)}.")
        if steps.setdefault(int(step), square) != square:
            raise InputError(f"Step {step} is given as both {board.name(steps[step])} and {name}. Keep one.")
        if step_on.setdefault(square, step) != step:
            twice = f"{name} is given as both step {step_on[square]} and step {step}, but a tour visits it once."
            if {step, step_on[square]} == {1, len(board)}:
                raise InputError(
                    f"{twice} A tour that leads back to its start is called closed.",
                    [Suggestion((LeaveOut("end"), Use("closed", "")))],
                )
            raise InputError(f"{twice} Keep one.")
    return steps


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

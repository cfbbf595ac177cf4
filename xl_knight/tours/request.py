"""What the user asked for, with every value checked and every contradiction refused."""

import math
import random
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from xl_knight.errors import InputError, Item, LeaveOut, Option, Suggestion, Use, either, quoted
from xl_knight.tours.board import Board, Square, SquareLike, is_jump, is_whole, require_board
from xl_knight.tours.rules.own_rule import OwnRule
from xl_knight.tours.rules.table import Rule, parse_rule
from xl_knight.tours.rules.walk import VBA_ORDER, RandomSource, Walk
from xl_knight.tours.symmetry import Symmetry, parse_turn

MAX_SEED = 10**15 - 1  # a cell keeps 15 digits
MAX_SHAPED_SQUARES = 160_000
MAX_SYMMETRIC_SQUARES = 150 * 150
MAX_PLAIN_SQUARES = 100 * 100

Measure = Literal["crossings", "turns"]
MEASURES: tuple[Measure, ...] = ("crossings", "turns")
# For a closed tour, by the board's side. 6x6 is the least of all its 9,862, and 8x8 is Knuth's (Pre-Fascicle 8A).
_PROVED_LEAST = {("crossings", 6): 52, ("turns", 6): 32, ("crossings", 8): 69, ("turns", 8): 45}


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
    fewest: Measure | None = None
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

    @property
    def least_possible(self) -> int:
        """No such tour has fewer of what `fewest` names."""
        board = self.board
        is_known = self.closed and board.rows == board.cols and not board.without
        return _PROVED_LEAST.get((str(self.fewest), board.rows), 0) if is_known else 0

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


class ConflictError(InputError):
    """Two wishes cannot both be kept. `request` has them both, so that the ways out can be tried."""

    def __init__(self, cause: str, suggestions: Sequence[Suggestion], request: Request) -> None:
        super().__init__(cause, suggestions)
        self.request = request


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
    fewest: str | None = None,
) -> Request:
    require_board(board)
    ends = {1: start, len(board): end} if len(board) > 1 else {1: start or end}
    given = {step: board.square(square) for step, square in ends.items() if square is not None}
    ends_where_it_starts = len(set(given.values())) < len(given)
    if ends_where_it_starts:
        del given[len(board)]
    request = Request(
        board,
        _checked_steps(board, [*given.items(), *_clues_in(clues)]),
        bool(closed) or symmetry is not None,
        _unless_none(parse_rule, rule),
        _unless_none(parse_order, order) or VBA_ORDER,
        choose_seed(seed),
        _unless_none(parse_turn, symmetry),
        bool(scramble),
        _unless_none(_parse_measure, fewest),
        is_closed_only_for_symmetry=symmetry is not None and not closed,
    )
    if ends_where_it_starts:
        raise _ends_where_it_starts(request)
    _require_no_clash(request)
    if end is not None:
        _require_a_jump_home(request)
    if (board.without or request.has_clues) and board.rows * board.cols > MAX_SHAPED_SQUARES:
        raise InputError(
            f"The {board} board is too big for holes or given steps: their limit is {MAX_SHAPED_SQUARES:,} squares."
        )
    return request


def _unless_none(parse: Callable[[Any], Item], value: object) -> Item | None:
    return None if value is None else parse(value)


def _clues_in(clues: Mapping[int, SquareLike] | None) -> list[tuple[int, SquareLike]]:
    if clues and not hasattr(clues, "items"):
        raise InputError(f"{quoted(clues)} is not a set of clues. Map each step to its square, as in {{13: 'e4'}}.")
    return list((clues or {}).items())


def _ends_where_it_starts(request: Request) -> ConflictError:
    board = request.board
    return ConflictError(
        f"{board.name(request.steps[1])} is given as both step 1 and step {len(board)}, but a tour visits it once. "
        "A tour that leads back to its start is called closed.",
        [Suggestion((LeaveOut("end"),) if request.closed else (LeaveOut("end"), Use("closed", "")))],
        request,
    )


def _require_a_jump_home(request: Request) -> None:
    if not (request.closed and request.start and request.end) or is_jump(request.start, request.end):
        return
    not_closed = [LeaveOut("symmetry")] if request.symmetry else []
    if not request.is_closed_only_for_symmetry:
        not_closed.append(LeaveOut("closed"))
    start, end = map(request.board.name, (request.start, request.end))
    raise ConflictError(
        f"A closed tour ends a jump from its start, and {end} is not a jump from {start}.",
        [Suggestion((LeaveOut("end"),)), Suggestion(tuple(not_closed))],
        request,
    )


class _Wish(NamedTuple):
    """A kind of tour that has a method of its own, and so goes with no rule."""

    option: Option
    kind: str
    max_squares: int
    keeps_clues: bool


_WISHES = (
    _Wish("symmetry", "symmetric", MAX_SYMMETRIC_SQUARES, keeps_clues=False),
    _Wish("scramble", "scrambled", MAX_SHAPED_SQUARES, keeps_clues=True),
    _Wish("fewest", "plain", MAX_PLAIN_SQUARES, keeps_clues=False),
)


def _require_no_clash(request: Request) -> None:
    board = request.board
    if request.rule is None and request.order != VBA_ORDER:
        raise ConflictError(
            "An order only breaks the ties of a rule.", either(Use("rule", "ordered"), LeaveOut("order")), request
        )
    wishes = [wish for wish in _WISHES if getattr(request, wish.option)]
    for option, kind, limit, keeps_clues in wishes:
        if request.rule:
            raise ConflictError(
                f"A rule cannot aim for a {kind} tour.", either(LeaveOut("rule"), LeaveOut(option)), request
            )
        if request.fewest and option != "fewest":
            raise ConflictError(
                f"A {kind} tour cannot also have the fewest {request.fewest}.",
                either(LeaveOut(option), LeaveOut("fewest")),
                request,
            )
        if board.rows * board.cols > limit:
            side = math.isqrt(limit)
            raise ConflictError(
                f"The {board} board is too big for a {kind} tour: the limit is {limit:,} squares.",
                either(Use("size", f"{side}x{side}"), LeaveOut(option)),
                request,
            )
        if request.has_clues and not keeps_clues:
            raise ConflictError(
                f"A {kind} tour can be given its start and its end, but no other step.",
                either(LeaveOut(option)),
                request,
            )


def _parse_measure(text: str) -> Measure:
    for measure in MEASURES:
        if str(text).strip().lower() == measure:
            return measure
    raise InputError(f"{quoted(text)} is nothing that a tour can have fewest of. Choose crossings or turns.")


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
            raise InputError(
                f"{name} is given as both step {step_on[square]} and step {step}, but a tour visits it once. Keep one."
            )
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

"""What the user asked for, with every value checked and every contradiction refused."""

import math
import random
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from xl_knight.errors import InputError, LeaveOut, Option, Suggestion, Use, either, quoted
from xl_knight.tours.board import Board, BoardLike, Square, SquareLike, as_a_board, is_jump, is_whole
from xl_knight.tours.rules.own_rule import OwnRule
from xl_knight.tours.rules.table import Rule, parse_rule
from xl_knight.tours.rules.walk import VBA_ORDER, CellWalk, RandomSource
from xl_knight.tours.symmetry import Symmetry, parse_symmetry

MAX_SEED = 10**15 - 1  # a cell keeps 15 digits
MAX_SHAPED_SQUARES = 160_000
MAX_SYMMETRIC_SQUARES = 150 * 150
MAX_PLAIN_SQUARES = 100 * 100

Order = str | Iterable[int]
Measure = Literal["crossings", "turns"]
MEASURES: tuple[Measure, ...] = ("crossings", "turns")
# For a closed tour, by the board's side. docs/tours.md says whose proof each is.
_PROVED_LEAST = {"crossings": {6: 52, 8: 69}, "turns": {6: 32, 8: 45, 10: 62, 14: 92, 16: 108, 18: 123}}


@dataclass(frozen=True)
class Request:
    """A request for a tour. `steps` holds all that is given: the start is step 1, and the end is the last step."""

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
        """Return whether a step other than the first and the last is given."""
        return any(1 < step < len(self.board) for step in self.steps)

    @property
    def least_possible(self) -> int:
        """Return a proved lower bound on what `fewest` names."""
        board = self.board
        is_known = self.closed and board.rows == board.cols and not board.without
        return _PROVED_LEAST.get(str(self.fewest), {}).get(board.rows, 0) if is_known else 0

    def from_first_step(self) -> tuple["Request", int]:
        """Renumber a loop's steps so that the first given one is step 1. Also return how far they were moved."""
        shift = min(self.steps) - 1
        return replace(self, steps={step - shift: square for step, square in self.steps.items()}), shift

    def walk_from(self, start: Square, source: RandomSource | None = None) -> CellWalk:
        """Return a knight on `start`, which will keep to this request."""
        source = random.Random(self.seed) if source is None else source
        return CellWalk(self.board, start, source, self.steps, self.closed, self.order)


class ConflictError(InputError):
    """Two options cannot both be kept. `request` has them both, so that the ways out can be tried."""

    def __init__(self, cause: str, suggestions: Sequence[Suggestion], request: Request) -> None:
        super().__init__(cause, suggestions)
        self.request = request


def make_request(
    board: BoardLike,
    *,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    closed: bool = False,
    clues: Mapping[int, SquareLike] | None = None,
    rule: str | OwnRule | None = None,
    seed: int | None = None,
    order: Order | None = None,
    symmetry: str | None = None,
    scramble: bool = False,
    fewest: str | None = None,
) -> Request:
    """Return the request, with each value checked. Raise `ConflictError` if two of them cannot both be kept."""
    board = as_a_board(board)
    ends = ((1, start), (len(board), end))
    given = {step: board.square(square) for step, square in ends if square is not None}
    last = None if end is None else given[len(board)]
    if len(set(given.values())) < len(given):  # the start is the end too, which is a conflict
        del given[len(board)]
    request = Request(
        board,
        steps=_checked_steps(board, given, clues or {}),
        closed=bool(closed) or symmetry is not None,
        rule=None if rule is None else parse_rule(rule),
        order=parse_order(order),
        seed=choose_seed(seed),
        symmetry=None if symmetry is None else parse_symmetry(symmetry),
        scramble=bool(scramble),
        fewest=None if fewest is None else _parse_measure(fewest),
        is_closed_only_for_symmetry=symmetry is not None and not closed,
    )
    if conflict := next(_conflicts(request, last), None):
        raise ConflictError(*conflict, request)
    _require_room_for_its_shape(request)
    return request


def _require_room_for_its_shape(request: Request) -> None:
    board = request.board
    if (board.without or request.has_clues) and board.rows * board.cols > MAX_SHAPED_SQUARES:
        raise InputError(
            f"The {board} board is too big for holes or given steps: their limit is {MAX_SHAPED_SQUARES:,} squares."
        )


class _SpecialKind(NamedTuple):
    """A kind of tour that has a method of its own, and so goes with no rule."""

    option: Option
    kind: str
    max_squares: int
    keeps_clues: bool


_SPECIAL_KINDS = (
    _SpecialKind("symmetry", "symmetric", MAX_SYMMETRIC_SQUARES, keeps_clues=False),
    _SpecialKind("scramble", "scrambled", MAX_SHAPED_SQUARES, keeps_clues=True),
    _SpecialKind("fewest", "plain", MAX_PLAIN_SQUARES, keeps_clues=False),
)


def _conflicts(request: Request, end: Square | None) -> Iterator[tuple[str, list[Suggestion]]]:
    """Yield the cause and the ways out of each conflict. `end` is the square that was asked for as the end."""
    board = request.board
    start = request.start
    if end and end == start and len(board) > 1:
        cause = f"{board.name(end)} is given as both step 1 and step {len(board)}, but a tour visits it once."
        changes = (LeaveOut("end"),) if request.closed else (LeaveOut("end"), Use("closed", ""))
        yield f"{cause} A tour that leads back to its start is called closed.", [Suggestion(changes)]
    yield from _conflicts_of_methods(request)
    if request.closed and start and end and not is_jump(start, end):
        not_closed = [LeaveOut("symmetry")] if request.symmetry else []
        if not request.is_closed_only_for_symmetry:
            not_closed.append(LeaveOut("closed"))
        fault = f"{board.name(end)} is not a move from {board.name(start)}"
        ways_out = [Suggestion((LeaveOut("end"),)), Suggestion(tuple(not_closed))]
        yield f"A closed tour ends one knight's move from its start, but {fault}.", ways_out


def _conflicts_of_methods(request: Request) -> Iterator[tuple[str, list[Suggestion]]]:
    board = request.board
    if request.rule is None and request.order != VBA_ORDER:
        yield "An order only breaks the ties of a rule.", either(Use("rule", "ordered"), LeaveOut("order"))
    asked = [special for special in _SPECIAL_KINDS if getattr(request, special.option)]
    for option, kind, limit, keeps_clues in asked:
        if request.rule:
            yield f"A rule cannot aim for a {kind} tour.", either(LeaveOut("rule"), LeaveOut(option))
        if request.fewest and option != "fewest":
            cause = f"A {kind} tour cannot also have the fewest {request.fewest}."
            yield cause, either(LeaveOut(option), LeaveOut("fewest"))
        if board.rows * board.cols > limit:
            side = math.isqrt(limit)
            cause = f"The {board} board is too big for a {kind} tour: the limit is {limit:,} squares."
            yield cause, either(Use("size", f"{side}x{side}"), LeaveOut(option))
        if request.has_clues and not keeps_clues:
            yield f"A {kind} tour can be given its start and its end, but no other step.", either(LeaveOut(option))


def _parse_measure(text: str) -> Measure:
    for measure in MEASURES:
        if str(text).strip().lower() == measure:
            return measure
    raise InputError(f"The option fewest must be crossings or turns, not {quoted(text)}.")


def _checked_steps(board: Board, ends: Mapping[int, Square], clues: Mapping[int, SquareLike]) -> dict[int, Square]:
    if not hasattr(clues, "items"):
        raise InputError(f"{quoted(clues)} is not a set of clues. Map each step to its square, as in {{13: 'e4'}}.")
    steps: dict[int, Square] = {}
    step_on: dict[Square, int] = {}
    for step, value in (*ends.items(), *clues.items()):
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


def parse_order(order: Order | None) -> str:
    """Return the eight digits of an order of the jumps. None is the VBA's.

    >>> parse_order("5 7 6 3, 1 8 4 2"), parse_order(range(1, 9))
    ('57631842', '12345678')
    """
    text = VBA_ORDER if order is None else order
    digits = re.sub(r"[\s,;-]", "", "".join(map(str, text)) if isinstance(text, Iterable) else str(text))
    if sorted(digits) != list("12345678"):
        raise InputError(f"{quoted(text)} is not an order. Give the digits 1 to 8 once each, such as {VBA_ORDER}.")
    return digits


def choose_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not is_whole(seed) or not 0 <= seed <= MAX_SEED:
        raise InputError(f"{quoted(seed)} is not a seed. Give a whole number from 0, of at most 15 digits.")
    return int(seed)

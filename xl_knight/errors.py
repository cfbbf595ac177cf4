"""The ways a request can fail, and the ways out.

Each message is in whole sentences, for the user. A suggestion is data: a few changes to the request, with all that it
does not name left as it was. The command line, the workbook and the library each have a `Wording`, since the same
change is a flag, a cell or an argument.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

Item = TypeVar("Item")
Option = Literal[
    "size",
    "start",
    "end",
    "closed",
    "rule",
    "order",
    "seed",
    "time_limit",
    "symmetry",
    "scramble",
    "fewest",
    "estimate",
    "style",
    "pixels",
]

_MAX_QUOTED = 40  # characters
_END_STEPS = {"start": "first", "end": "last"}


class Use(NamedTuple):
    option: Option
    value: str


class LeaveOut(NamedTuple):
    option: Option


class Raise(NamedTuple):
    option: Option


class CutSquares(NamedTuple):
    names: tuple[str, ...]


class FillHoles(NamedTuple):
    names: tuple[str, ...]


class ForgetSteps(NamedTuple):
    """A change that drops the given steps from `first` to `last`."""

    first: int
    last: int


Change = Use | LeaveOut | Raise | CutSquares | FillHoles | ForgetSteps


class Suggestion(NamedTuple):
    """A way out of a failed request. `is_solved` says that the changed request is known to have a tour."""

    changes: tuple[Change, ...]
    is_solved: bool = False


def either(*changes: Change) -> list[Suggestion]:
    """Return each change as a way out of its own, with no promise of a tour."""
    return [Suggestion((change,)) for change in changes]


def listed(words: Sequence[str], joiner: str = "and") -> str:
    """
    >>> listed(["a1"]), listed(["a1", "b2", "c3"], "or")
    ('a1', 'a1, b2 or c3')
    """
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "hole"), counted(1200, "hole")
    ('1 hole', '1,200 holes')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def consecutive_runs(numbers: Iterable[int]) -> list[list[int]]:
    """
    >>> consecutive_runs([2, 3, 4, 9, 12, 13])
    [[2, 3, 4], [9], [12, 13]]
    """
    return [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]


class Wording:
    """Words the ways out for Python. Each method returns what to do, to follow "if you".

    `on_the_board` are the options that a given board settles, such as its start. `file` is where that board is.
    `passed` are the options that were given as arguments. One that is given in both ways must change in both.
    """

    def __init__(self, on_the_board: Collection[str] = (), file: str = "", passed: Collection[str] = ()) -> None:
        self._on_the_board = on_the_board
        self._given_twice = set(on_the_board) & set(passed)
        self._file = file

    def sentences(self, suggestions: Sequence[Suggestion]) -> str:
        solved = [self._clause(one) for one in suggestions if one.is_solved]
        others = ", or ".join(self._clause(one) for one in suggestions if not one.is_solved)
        promise = f"There is a tour if you {', or if you '.join(solved)}." if solved else ""
        advice = f"{others[0].upper()}{others[1:]}." if others else ""
        return f"{promise} {advice}".strip()

    def _clause(self, suggestion: Suggestion) -> str:
        options = [change.option for change in suggestion.changes if isinstance(change, Use | LeaveOut)]
        left_out = [self.leave_out(option) for option in options if option in self._given_twice]
        return listed([*map(self._words, suggestion.changes), *left_out])

    def _words(self, change: Change) -> str:
        where = f" in {self._file}" if self._file else ""
        match change:
            case Use("size", size) if "size" in self._on_the_board:
                return f"make the board{where} {size}"
            case Use(end, square) if end in self._on_the_board:
                return f"move the {_END_STEPS[end]} step{where} to {square}"
            case LeaveOut(end) if end in self._on_the_board:
                return f"delete the {_END_STEPS[end]} step{where}"
            case Use(option, value):
                return self.use(option, value)
            case LeaveOut(option):
                return self.leave_out(option)
            case Raise(option):
                return self.raise_limit(option)
            case CutSquares(names):
                return self.cut(names)
            case FillHoles(names):
                return f"fill the {'holes' if len(names) > 1 else 'hole'} at {listed(names)}"
            case ForgetSteps(first, last):
                return self.forget(first, last)

    def name(self, option: Option) -> str:
        return option

    def use(self, option: Option, value: str) -> str:
        if option == "size":
            return f"use Board({value.replace('x', ', ')})"
        if option == "estimate":
            return "call estimate_tours"
        return f"pass {option}={value if value.isdigit() else repr(value or True)}"  # a flag has no value

    def leave_out(self, option: Option) -> str:
        return f"leave out {self.name(option)}"

    def raise_limit(self, option: Option) -> str:
        return f"raise {self.name(option)}"

    def forget(self, first: int, last: int) -> str:
        steps = f"step {first}" if first == last else f"steps from {first} to {last}"
        return f"leave out the given {steps}"

    def cut(self, names: Sequence[str]) -> str:
        return f"make {'holes' if len(names) > 1 else 'a hole'} of {listed(names)}"


class KnightError(Exception):
    """A failure that needs no traceback. As text, it gives its suggestions in the library's words."""

    exit_status = 2

    def __init__(self, cause: str = "", suggestions: Sequence[Suggestion] = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        return self.worded(Wording())

    def worded(self, wording: Wording) -> str:
        return f"{self.cause} {wording.sentences(self.suggestions)}".strip()


class InputError(KnightError, ValueError):
    """A value, a setting or a file's content cannot be used."""


class UnavailableError(KnightError, OSError):
    """A file cannot be reached, or a program is missing."""


class NoTourError(KnightError):
    """It is proved that no such tour exists."""

    exit_status = 1


class InvalidTourError(KnightError, ValueError):
    """These squares are not a knight's tour."""

    exit_status = 1


class GaveUpError(KnightError):
    """A limit was hit before the answer was known. A tour may still exist."""

    exit_status = 3
    positions: int | None = None  # of a search by a rule that ran out of time
    dead_ends: int | None = None


def quoted(value: object) -> str:
    """Return the user's value, short and on one line, for a message."""
    text = str(value)
    return repr(text if len(text) <= _MAX_QUOTED else text[: _MAX_QUOTED - 3] + "...")


def list_of(values: Iterable[Item], what: str, example: str) -> list[Item]:
    """Return an argument that must be a collection."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{quoted(values)} is not a list of {what}. Pass one such as {example}.")
    return list(values)


def path_of(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{quoted(value)} is not the name of a file. Pass one such as 'tour.xlsx'.")
    return Path(value)

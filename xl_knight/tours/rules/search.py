"""The one search, as a stream of events that the animation, the solver and the study all follow."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from xl_knight.errors import GaveUpError
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.rules.table import Rule
from xl_knight.tours.rules.walk import Cell, Walk

Event = Literal["advance", "retreat", "dead end", "tour"]


@dataclass
class Tally:
    """What a search has done so far. The start is its first position."""

    positions: int = 1
    dead_ends: int = 0
    tours: int = 0

    def __str__(self) -> str:
        return f"positions checked: {self.positions:,}; dead ends: {self.dead_ends:,}"


def search(walk: Walk, rule: Rule, tally: Tally, deadline: Deadline | None = None) -> Iterator[Event]:
    """Extend `walk` by `rule`, depth first, and name each thing just after it has happened to the walk.

    It backs up from dead ends and from tours alike, until every move that the rule offers has been tried.
    """
    untried: list[list[Cell]] = []  # for each step of the path, the moves that were not taken
    while True:
        moves = rule.moves(walk) if walk.left else []
        if not moves and walk.is_tour:
            tally.tours += 1
            yield "tour"
        elif not moves:
            tally.dead_ends += 1
            yield "dead end"
        while not moves:
            if not untried:
                return
            walk.pop()
            yield "retreat"
            moves = untried.pop()
        if deadline and deadline.seconds_left < 0:
            raise _out_of_time(deadline, tally)
        walk.push(moves.pop(0))
        untried.append(moves)
        tally.positions += 1
        yield "advance"


def _out_of_time(deadline: Deadline, tally: Tally) -> GaveUpError:
    error = deadline.error(f" ({tally})")
    error.positions = tally.positions
    error.dead_ends = tally.dead_ends
    return error


def play_out(walk: Walk, rule: Rule) -> bool:
    """Follow the rule with no backing up, and return whether it made a tour.

    This is the search as far as its first dead end, without the cost of the events.
    """
    choose = rule.moves
    while walk.left and (moves := choose(walk)):
        walk.push(moves[0])
    return walk.is_tour

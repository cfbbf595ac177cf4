"""The command line that makes a tour again. An export records it, so it is a stored format."""

import shlex
import sys

from xl_knight.tours.rules.table import RULES
from xl_knight.tours.rules.walk import VBA_ORDER
from xl_knight.tours.symmetry import TURNS
from xl_knight.tours.tour import Tour

_MAX_LISTED_HOLES = 200  # keeps the command within what a terminal takes


def options_that_repeat(tour: Tour) -> str | None:
    """Return the options that find this tour again, or None if they would need a file or a user's own rule."""
    origin, board = tour.origin, tour.board
    if not origin or origin.request.has_clues or len(board.without) > _MAX_LISTED_HOLES:
        return None
    request = origin.request
    if request.rule and request.rule not in RULES.values():
        return None
    values = {
        "size": board,
        "start": request.start and board.name(request.start),
        "end": request.end and board.name(request.end),
        "without": ",".join(map(board.name, sorted(board.without))),
        "rule": request.rule and request.rule.name,
        "order": request.order != VBA_ORDER and request.order,
        "symmetry": next((name for name, turn in TURNS.items() if turn == request.symmetry), None),
        "seed": str(request.seed),
    }
    words = [f"--{name} {value}" for name, value in values.items() if value]
    if request.scramble:
        words.append("--scramble")
    if request.closed and not request.symmetry:
        words.append("--closed")
    return " ".join(words)


def for_a_shell(word: str) -> str:
    return f'"{word}"' if sys.platform == "win32" else shlex.quote(word)

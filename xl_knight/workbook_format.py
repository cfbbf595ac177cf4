"""What the workbooks and the running program agree on: settings, examples and the launcher's cells.

All of it is a stored format. Workbooks that exist rely on it, so add to it and never change it.
"""

import math
import re
from itertools import chain
from typing import NamedTuple

from xl_knight.errors import InputError, consecutive_runs

FORMAT = 5
NEWER_WORKBOOK = "This workbook was built by a newer xl-knight. Install that version, or a later one."
JSON_FORMAT = "xl-knight tour"
JSON_VERSION = 1
MAX_LIVE_SIDE = 400
MIN_ROOM = 30  # `Size` can reach this side in any workbook
MAX_PATH_SQUARES = 2500
MIN_ZOOM = 20  # per cent. Excel goes down to 10, but Calc does not
MIN_NUMBER_SIZE = 6
MAX_NUMBER_SIZE = 28
DEFAULT_DELAY_MS = 250
MAX_DELAY_MS = 60_000
FRAME_PIXELS = 20
_BOARD_PIXELS = 368  # 8 squares of 46, which hold the VBA's piece of 28 points
_FEWEST_SQUARES = 3  # on a side that they fill
_MAX_ROW_PIXELS = 545  # Excel's limit of 409 points
_SPARE_PIXELS = 16  # of each filling column, from which a host can make up for its rounding
_MAX_NOTE_LENGTH = 8000  # Excel gives no longer text as a cell's formula
SQUARE_FORMAT = "0"  # the number format of the built squares. A cell that was cut away has lost it

# The hidden sheet through which the VBA launcher and Python talk. See docs/formats.md.
LAUNCHER_SHEET = "xl-knight"
LAUNCHER_CELLS = {
    "Format": "B1",
    "Python": "B2",
    "Key": "B3",
    "Run": "B4",
    "Presses": "B5",
    "State": "B6",
    "Message": "B7",
    "Clicks": "B8",
    "Game": "B9",
    "Idle": "B10",
    "Backup": "B11",
    "Note": "B12",
}
BACKUP_COLUMN = "D"
IDLE_SECONDS = 120  # after which a game's Python ends

# What the panel calls a setting, where that is not its name.
LABELS = {
    "Delay": "Delay ms",
    "StartSquare": "Start at",
    "EndSquare": "End at",
    "NumberSize": "Numbers",
    "DeadEnds": "Dead ends",
    "LastSeed": "Last seed",
    "PieceFont": "Piece font",
}

# Settings and arguments, as people type them.
YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
NO_SQUARE = ("random", "any")

MAX_FUNCTION_SIDE = 200
_BOARD = "A range with steps from 1, # for holes, and empty cells for the rest."
_CLOSED = "TRUE asks for a tour that finishes one knight's move from its start."
_SEED = "Another whole number gives another tour. It is 1 if you leave it out."
# What each worksheet function gives, and its arguments.
FUNCTIONS = {
    "KNIGHTS_TOUR": (
        "Gives a knight's tour, as a grid of steps.",
        {
            "size": 'Such as 8, or "5x12" for rows by columns.',
            "start": 'The first square, such as "a1". Leave it out for any.',
            "finish": 'The last square, such as "h1". Leave it out for any.',
            "closed": _CLOSED,
            "seed": _SEED,
        },
    ),
    "KNIGHTS_SOLVE": (
        "Completes a board, keeping its steps and holes.",
        {"board": _BOARD, "closed": _CLOSED, "seed": _SEED},
    ),
    "KNIGHTS_CHECK": ("Says whether a board holds a tour, or names its first fault.", {"board": _BOARD}),
    "KNIGHTS_MOVES": ("Lists the squares of a board's path in order, as a column.", {"board": _BOARD}),
}


class Example(NamedTuple):
    """One of the Warnsdorff applet's examples: the rule `ordered` from a1, backing up."""

    side: int
    order: str


EXAMPLES = {"1: split board": Example(50, "27381546"), "2: 35 dead ends": Example(8, "57631842")}


def require_live_size(rows: int, cols: int) -> None:
    if max(rows, cols) > MAX_LIVE_SIDE:
        raise InputError(
            f"A live Board of {rows}x{cols} is too big: the limit is {MAX_LIVE_SIDE}x{MAX_LIVE_SIDE}. "
            "Make it smaller, or use xl-knight export."
        )


class FrameNote(NamedTuple):
    """What the corner cell of a built Board remembers: the size that was drawn, the largest, and the hints taken.

    While the Board holds what Start or Solve left, `given` are those of its steps that were the user's.
    """

    size: tuple[int, int]
    room: tuple[int, int]
    hints: int = 0
    given: frozenset[int] | None = None

    def __str__(self) -> str:
        text = "Board {}x{} of {}x{}, hints {}".format(*self.size, *self.room, self.hints)
        if self.given is None:
            return text
        spans = "".join(f" {run[0]}-{run[-1]}" for run in consecutive_runs(sorted(self.given)))
        return f"{text}, given{spans}" if len(spans) < _MAX_NOTE_LENGTH else text

    @classmethod
    def parse(cls, text: str) -> "FrameNote | None":
        """
        >>> FrameNote.parse("Board 5x12 of 30x30, hints 2, given 1-2 4-4")
        FrameNote(size=(5, 12), room=(30, 30), hints=2, given=frozenset({1, 2, 4}))
        """
        pattern = r"Board (\d+)x(\d+) of (\d+)x(\d+), hints (\d+)(?:, given((?: \d{1,6}-\d{1,6})*))?"
        if not (match := re.fullmatch(pattern, text)):
            return None
        rows, cols, most_rows, most_cols, hints = map(int, match.groups()[:5])
        spans = [range(int(first), int(last) + 1) for first, last in re.findall(r"(\d+)-(\d+)", match[6] or "")]
        given = None if match[6] is None else frozenset(chain(*spans))
        return cls((rows, cols), (most_rows, most_cols), hints, given)


class Geometry(NamedTuple):
    """How large a built sheet draws a Board of this size, in pixels, so that all of it is in view.

    A sheet with room for more than 30 a side opens zoomed out, and everything on it is `scale` times as large.
    Fillers are the rows under the boards and the columns after them, which take up the space that a size leaves.
    """

    size: tuple[int, int]
    room: tuple[int, int]

    @property
    def scale(self) -> float:
        return 1 if max(self.room) <= MIN_ROOM else 100 / max(MIN_ZOOM, 1500 // max(self.room))

    @property
    def square(self) -> int:
        return min(_MAX_ROW_PIXELS, int(_BOARD_PIXELS * self.scale / max(_FEWEST_SQUARES, *self.size)))

    @property
    def digits(self) -> int:
        return len(str(math.prod(self.size)))

    @property
    def twin_cols(self) -> int:
        return self.size[1] if math.prod(self.size) <= MAX_PATH_SQUARES else 0

    @property
    def fillers(self) -> int:
        return math.ceil(0.7 * self.scale)  # which keeps each row within the limit

    @property
    def filler_width(self) -> float:
        room = 2 * (_BOARD_PIXELS + (0 if self.twin_cols else FRAME_PIXELS)) * self.scale
        return (room - (self.size[1] + self.twin_cols) * self.square) / self.fillers + _SPARE_PIXELS

    @property
    def filler_height(self) -> float:
        return (_BOARD_PIXELS * self.scale - self.size[0] * self.square) / self.fillers + 1

    @property
    def label_points(self) -> float:
        return self.points(9, characters=2)

    def points(self, size: float, characters: int) -> float:
        """Return this font size, or else the largest at which the characters fit in a square."""
        return max(1, int(2 * min(size * self.scale, self.square * 1.22 / max(2, characters))) / 2)


# Words above a board, by which marking knows a handout, a closed game and a key, and finds the pupil's name.
CLOSED_RULE = "Finish a knight’s move from where you began"
KEY_WORDS = "To make this set again:"
KEY_ENDING = "-key"  # of its file's stem
NAME_LABEL = "Name"
HINTS_LABEL = "Hints"
HINTS_NOTE = "Yes shows how many exits each green square has."


def from_hex(digits: str) -> str:
    """Decode the VBA's text, which is hexadecimal UTF-16 and so means nothing to any shell."""
    return bytes.fromhex(digits).decode("utf-16-be", errors="replace")


def text_of(value: object) -> str:
    """Return a cell's value as it would be typed.

    >>> text_of(12.0), text_of(None), text_of("a1")
    ('12', '', 'a1')
    """
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)

"""The fonts, colours and piece of every output."""

from typing import NamedTuple

LIGHT, DARK = "F2E5C8", "CFA36E"
FRAME, INK, MUTED, PAPER = "45311F", "2B1D10", "6B5B49", "FFFFFF"
LINE, CLOSING_LINE = "1B4A7A", "B3261E"
START, END, CURRENT = "87CEEB", "FF9900", "FFF3A8"
HOLE, HOLE_HATCH = "A3A3A3", "595959"
PALE_LIGHT, PALE_DARK = "FFFBEE", "EBD9B4"
VISITED_LIGHT, VISITED_DARK = "E9EDF2", "C3CCD8"
# What the live sheet offers for its squares. The first is the default.
LIGHT_SQUARES = {"Cream": LIGHT, "White": PAPER, "Lemon": "FBF6C4", "Sky": "DCEBF7", "Rose": "F9E0E0", "Mint": "E2F3E4"}
DARK_SQUARES = {
    "Wood": DARK,
    "Grey": "9A9A9A",
    "Olive": "94A864",
    "Blue": "7FA6CC",
    "Red": "D98880",
    "Violet": "AE93C9",
}
LEGAL, BEST, WRONG, CUT_OFF = "A6E88C", "FFD84D", "F28B82", "D7C4EE"
LEGAL_INK = "1B5E20"
PAPER_DARK, PAPER_START = "ECECEC", "CFE8F3"  # pale enough to photocopy
INPUT, STATUS, RULE_LINE = "FFF9E8", "EAF2FA", "D9CDB8"
# From the first step to the last. It grows darker all the way, so it still reads in greyscale.
SCALE = ("FFFBD6", "7FCDBB", "3478B8")
SERIES = ("1B4A7A", "D9730D", "2E8B57", "B3261E", "7B4FA3", "0E8A9A", "6B5B49")

TEXT_FONT = "Arial"
KNIGHT = "♞"
KNIGHT_FONT = "Segoe UI Symbol"  # where it is missing, the system finds another font that has the knight


class CellFont(NamedTuple):
    """A bold font for a square of the live board."""

    size: float
    colour: str
    name: str = TEXT_FONT


# The VBA's two fonts: ColorIndex 45 and 1.
PIECE = CellFont(28, "FF9900")
VISITED = CellFont(8, "000000")
HINT = CellFont(11, "D00000")
MARK_SIZE = 24  # of a lit square and a hint
TABLE = CellFont(13, LINE)
GIVEN = CellFont(14, "7B1FA2")  # a step that Solve or a game must keep
TYPED = CellFont(14, INK)  # an empty Board, ready for typing


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour)
    return red, green, blue

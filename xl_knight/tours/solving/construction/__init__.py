"""A tour of any rectangle that has one, in linear time: a stored core, grown by ears.

docs/method.md explains why this covers every case. scripts/make_pieces.py makes the stored pieces.
"""

import json
import random
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import product

import numpy as np
from numpy.typing import NDArray

from xl_knight.tours.board import Board, Route, Square
from xl_knight.tours.request import Request
from xl_knight.tours.solving.construction.piece import Piece, Place
from xl_knight.tours.solving.reasons import impossibility_reason

# Where an ear begins and ends, by the board's height. On four rows it covers half of the squares.
EAR_ENDS = ((2, 0), (1, 0))
HALF_EAR_ENDS = ((1, 1), (3, 0))
_MAX_STORED_SIDE = 11  # of a loop, and the height of an ear
LOOP_START = (1, 1)  # not a corner, so that no corner is both the first and the last square

_CHUNK = 1 << 16  # jumps

Ears = dict[tuple[int, int], Piece]


def construct(board: Board, start: Square, source: random.Random) -> Route:
    """Return a tour from `start`, closed if the board has a closed one. `impossibility_reason` must have passed it."""
    rows, cols = sorted((board.rows, board.cols))
    is_tall = board.rows > board.cols
    is_loop = impossibility_reason(Request(board, closed=True)) is None
    piece = _loop(rows, cols, source) if is_loop else _path(rows, cols, (start.col, start.row) if is_tall else start)
    return _trace(piece.transposed() if is_tall else piece, start)


def piece_key(kind: str, rows: int, cols: int, start: Place) -> str:
    return f"{kind} {rows}x{cols} from {start[0]},{start[1]}"


@cache
def _table() -> dict[str, str]:
    return dict(json.loads(files(__name__).joinpath("pieces.json").read_bytes()))


def _stored(kind: str, rows: int, cols: int, start: Place) -> Piece | None:
    digits = _table().get(piece_key(kind, rows, cols, start))
    return Piece.traced(rows, cols, start, bytes(int(digit) - 1 for digit in digits)) if digits else None


def _loop(rows: int, cols: int, source: random.Random) -> Piece:
    height, width = (side if side <= _MAX_STORED_SIDE else 6 + side % 2 for side in (rows, cols))
    if rows == 3:
        width = 10 + (cols - 10) % 4
    core = _stored("loop", min(height, width), max(height, width), LOOP_START)
    assert core is not None
    core = core.transposed() if height > width else core
    # Any mirror image of a loop will do, so the seed picks one.
    core = core.mirrored() if source.random() < 0.5 else core
    return _grown(core.upturned() if source.random() < 0.5 else core, 0, 0, rows, cols)


def _path(rows: int, cols: int, start: Place) -> Piece:
    across = [(0, rows)] if rows < 5 else _windows(rows, start[0], 5)
    for (top, height), (left, width) in product(across, _windows(cols, start[1], rows)):
        core = _core(height, width, (start[0] - top, start[1] - left))
        if core is None:
            continue
        margins = (cols - left - width, left, rows - top - height, top)
        if all(can_grow or not margin for can_grow, margin in zip(growing_sides(core), margins, strict=True)):
            return _grown(core, top, left, rows, cols)
    raise AssertionError(f"no stored core fits {rows}x{cols} from {start}")


def growing_sides(core: Piece) -> list[bool]:
    """Return whether an ear fits on the right, the left, the bottom and the top."""
    sides = (core, core.mirrored(), core.transposed(), core.transposed().mirrored())
    return [len(side.ports()) >= (2 if side.rows == 4 else 1) for side in sides]


def _windows(length: int, at: int, breadth: int) -> Iterator[tuple[int, int]]:
    """Yield each (offset, size) of a core that holds `at` and leaves margins that ears can fill."""
    unit, least = {3: (4, 4), 4: (3, 3)}.get(breadth, (2, 6))
    for size in range(4, 14):
        for offset in range(max(0, at - size + 1), min(at, length - size) + 1):
            if all(not gap or (gap >= least and gap % unit == 0) for gap in (offset, length - size - offset)):
                yield offset, size


def _core(rows: int, cols: int, start: Place) -> Piece | None:
    """Return a core. Only wide ones that start in the top left quarter are stored; the rest are mirror images."""
    row, col = start
    if rows > cols:
        return (core := _core(cols, rows, (col, row))) and core.transposed()
    if 2 * row > rows - 1:
        return (core := _core(rows, cols, (rows - 1 - row, col))) and core.upturned()
    if 2 * col > cols - 1:
        return (core := _core(rows, cols, (row, cols - 1 - col))) and core.mirrored()
    return _stored("core", rows, cols, start)


def _grown(core: Piece, top: int, left: int, rows: int, cols: int) -> Piece:
    ears: Ears = {}
    piece = core
    for before, length in ((left, cols), (top, rows)):
        piece = _widened(piece.mirrored(), before, ears).mirrored()
        piece = _widened(piece, length - piece.cols, ears).transposed()
    return piece


def _widened(piece: Piece, extra: int, ears: Ears) -> Piece:
    if not extra:
        return piece
    ear = _ear(piece.rows, extra, ears)
    if piece.rows == 4:
        return piece.with_ears(ear, HALF_EAR_ENDS[1], piece.ports())
    return piece.with_ears(ear, EAR_ENDS[1], piece.ports()[:1])


def _ear(rows: int, cols: int, ears: Ears) -> Piece:
    """Return an ear, as half an ear that is grown by another. Halves repeat, so few are ever built."""
    if (rows, cols) not in ears:
        unit = {3: 4, 4: 3}.get(rows, 2)
        if stored := _stored("ear", rows, cols, HALF_EAR_ENDS[0] if rows == 4 else EAR_ENDS[0]):
            ear = stored
        elif rows <= _MAX_STORED_SIDE or cols >= rows:
            half = cols // (2 * unit) * unit
            ear = _widened(_ear(rows, cols - half, ears), half, ears)
        else:
            half = rows // 4 * 2
            ear = _widened(_ear(rows - half, cols, ears).transposed(), half, ears).transposed()
        ears[rows, cols] = ear
    return ears[rows, cols]


def _trace(piece: Piece, start: Square) -> Route:
    """Return its squares from `start`. A loop may begin elsewhere, and is then followed round."""
    tracer = _Tracer(piece)
    codes = piece.jumps
    route = np.empty(piece.rows * piece.cols, np.int32)
    route[0] = start.row * piece.cols + start.col
    skipped = tracer.jumps_to(piece.start[0] * piece.cols + piece.start[1], int(route[0]), codes)
    ahead = codes[skipped : skipped + len(route) - 1]
    tracer.follow(ahead, route)
    tracer.follow(codes[: len(route) - 1 - len(ahead)], route[len(ahead) :])
    return route


class _Tracer:
    """Turns jumps into squares. It looks up two at a time, since that is most of the work on a huge board."""

    def __init__(self, piece: Piece) -> None:
        self._offsets = np.array([down * piece.cols + right for down, right in piece.legend], np.int32)
        pairs = np.array(list(product(range(len(piece.legend)), repeat=2)), np.uint8)
        self._two_offsets = np.zeros(1 << 11, np.int64)  # by the two codes, as one 16-bit number
        self._two_offsets[pairs.view(np.uint16).ravel()] = self._offsets[pairs].view(np.int64).ravel()

    def follow(self, codes: NDArray[np.uint8], route: Route) -> None:
        """Write the squares that come after `route[0]`."""
        for first in range(0, len(codes), _CHUNK):
            some = codes[first : first + _CHUNK]
            part = route[first : first + len(some) + 1]
            even = len(some) // 2 * 2
            part[1 : even + 1] = self._two_offsets.take(some[:even].view(np.uint16)).view(np.int32)
            part[-1] = self._offsets[some[-1]]
            part.cumsum(out=part)

    def jumps_to(self, origin: int, target: int, codes: NDArray[np.uint8]) -> int:
        part = np.full(_CHUNK + 1, origin, np.int32)
        for first in range(0, len(codes), _CHUNK):
            self.follow(codes[first : first + _CHUNK], part)
            if (is_there := part == target).any():
                return first + int(is_there.argmax())
            part[0] = part[-1]
        raise AssertionError("the piece misses its start")

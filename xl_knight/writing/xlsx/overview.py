"""The picture of a whole large board, in a labelled frame, over which a replay draws its chart."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from xl_knight import style
from xl_knight.tours.board import Board
from xl_knight.tours.drawing.shapes import Rectangle, frame_labels
from xl_knight.writing.pictures.raster import Canvas

MAX_LINE_SQUARES = 1024  # a longer line is slow to draw again at each step, and too dense to follow
# In pixels:
_MIN_LINE_SQUARE = 6
_MIN_SIDE = 100  # a thinner strip is stretched across
_FRAME_HEIGHT = 18
_LABEL_SIZE = 12


class Overview:
    """The picture, as high as `room` and no wider. `axes` are the spans of a chart that covers all of it."""

    def __init__(self, board: Board, room: tuple[int, int]) -> None:
        self._board = board
        self._frame = across, down = (8 + 7 * max(2, len(str(board.rows))), _FRAME_HEIGHT)
        most_high = room[1] - 2 * down
        side = min((room[0] - 2 * across) / board.cols, most_high / board.rows)
        self.has_line = len(board) <= MAX_LINE_SQUARES and side >= _MIN_LINE_SQUARE
        width = max(_MIN_SIDE, round(side * board.cols))
        height = min(most_high, max(_MIN_SIDE, round(side * board.rows)))
        self._inside = (width, height)
        self.size = (width + 2 * across, room[1])
        x, y = board.cols / width, board.rows / height  # squares to a pixel
        top = board.rows + down * y
        self.axes = ((-across * x, board.cols + across * x), (top - room[1] * y, top))

    def png(self, numbers: NDArray[np.int32]) -> bytes:
        across, down = self._frame
        width, height = self._inside
        canvas = Canvas(self.size)
        frame = Rectangle((0, 0), width + 2 * across, height + 2 * down, style.FRAME)
        labels = frame_labels(self._board, self._frame, self._inside, _LABEL_SIZE, style.LIGHT)
        canvas.draw([Rectangle((0, 0), *self.size, style.PAPER), frame, *labels])
        squares = self._squares(numbers).resize((canvas.scale * width, canvas.scale * height), Image.Resampling.NEAREST)
        canvas.image.paste(squares, (canvas.scale * across, canvas.scale * down))
        saved = io.BytesIO()
        canvas.image.save(saved, "PNG", compress_level=1)
        return saved.getvalue()

    def _squares(self, numbers: NDArray[np.int32]) -> Image.Image:
        """Return a pixel for each: a pale chequer under a line, and otherwise the colour of its step."""
        if self.has_line:
            rows, cols = np.indices(numbers.shape)
            is_dark = (len(numbers) - rows + cols) % 2
            colours = np.array([style.rgb(style.PALE_LIGHT), style.rgb(style.PALE_DARK)])[is_dark]
        else:
            stops = np.linspace(1, numbers.max(), len(style.SCALE))
            channels = zip(*map(style.rgb, style.SCALE), strict=True)
            colours = np.stack([np.interp(numbers, stops, channel) for channel in channels], axis=-1)
        colours[numbers == 0] = style.rgb(style.HOLE_HATCH)
        return Image.fromarray(colours.astype(np.uint8))

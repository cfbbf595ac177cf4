"""Draws a scene with Pillow, as a .png or an animated .gif. It supersamples, for smooth edges.

Each frame of a .gif is written as soon as it is drawn, and holds only what has changed, so memory does not grow.
"""

import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import BinaryIO

from PIL import GifImagePlugin, Image, ImageDraw, ImageFont

from xl_knight.tours.deadline import report_progress
from xl_knight.tours.drawing.scene import Picture, Scene
from xl_knight.tours.drawing.shapes import Chequer, Disc, Point, Polygon, Polyline, Rectangle, Shape, Text
from xl_knight.workbook_format import DEFAULT_DELAY_MS
from xl_knight.writing import seal

_MAX_FINE_PIXELS = 3_000_000  # a larger picture is supersampled less, to save memory
_LAST_FRAME_MS = 3000
_MAX_DURATION_MS = 30_000
_COLOURS = 128
_KNIGHT_PIXELS = 12  # from its centre to its edge, on the smallest squares
_LEAVE_IN_PLACE = 1  # what a viewer does with a frame when it shows the next


@cache
def built_in_font(pixels: float) -> ImageFont.FreeTypeFont:
    """Return Pillow's own font, so that none need be installed."""
    font = ImageFont.load_default(pixels)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


class Canvas:
    def __init__(self, size: tuple[int, int]) -> None:
        self.scale = 3 if size[0] * size[1] < _MAX_FINE_PIXELS else 2
        self.image = Image.new("RGB", (size[0] * self.scale, size[1] * self.scale))

    def draw(self, shapes: Iterable[Shape]) -> None:
        pen = ImageDraw.Draw(self.image)
        scale = self.scale
        for shape in shapes:
            match shape:
                case Disc((x, y), radius, colour):
                    pen.ellipse(self._box(x - radius, y - radius, 2 * radius, 2 * radius), "#" + colour)
                case Rectangle((x, y), width, height, colour):
                    pen.rectangle(self._box(x, y, width, height), "#" + colour)
                case Chequer((x, y), side, rows, cols, colours):
                    for row, col in product(range(rows), range(cols)):
                        square = self._box(x + col * side, y + row * side, side, side)
                        pen.rectangle(square, "#" + colours[(row + col) % 2])
                case Polyline(points, width, colour):
                    pen.line(self._scaled(points), "#" + colour, max(1, round(width * scale)))
                case Polygon(points, colour):
                    pen.polygon(self._scaled(points), "#" + colour)
                case Text((x, y), text, size, colour):
                    font = built_in_font(size * scale)
                    baseline = (x * scale, (y + 0.35 * size) * scale)
                    pen.text(baseline, text, "#" + colour, font, "ms", stroke_width=round(size * scale / 45))

    def finished(self) -> Image.Image:
        return self.image.reduce(self.scale)

    def _box(self, x: float, y: float, width: float, height: float) -> list[int]:
        left, top, right, bottom = (round(edge * self.scale) for edge in (x, y, x + width, y + height))
        return [left, top, max(left, right - 1), max(top, bottom - 1)]

    def _scaled(self, points: list[Point]) -> list[Point]:
        return [(x * self.scale - 0.5, y * self.scale - 0.5) for x, y in points]


def png_of(size: tuple[int, int], shapes: Iterable[Shape]) -> bytes:
    canvas = Canvas(size)
    saved = io.BytesIO()
    canvas.draw(shapes)
    canvas.finished().save(saved, "PNG")
    return saved.getvalue()


def write_png(picture: Picture, stream: BinaryIO) -> None:
    scene = Scene(picture.position, picture.look)
    seal.PNG.write(stream, [png_of(scene.size, scene.whole()).removesuffix(seal.PNG.ending)])


def write_gif(picture: Picture, stream: BinaryIO) -> None:
    board = picture.position.board
    scene = Scene(picture.position, picture.look, usual=max(480, 36 * max(board.rows, board.cols)))
    seal.GIF.write(stream, _encoded(scene))


def _encoded(scene: Scene) -> Iterator[bytes]:
    steps = max(1, len(scene.path_squares))
    for step, (patch, corner) in enumerate(_patches(scene), 1):
        report_progress(step, steps)
        if step == 1:
            yield from GifImagePlugin.getheader(patch.copy(), info={"loop": 0, "optimize": False})[0]
        duration = _LAST_FRAME_MS if step >= steps else min(DEFAULT_DELAY_MS, _MAX_DURATION_MS // steps)
        yield b"".join(GifImagePlugin.getdata(patch, corner, duration=duration, disposal=_LEAVE_IN_PLACE))


def _patches(scene: Scene) -> Iterator[tuple[Image.Image, tuple[int, int]]]:
    """Yield each frame with its corner. Between the first and the last, that is only the part round a move."""
    trail = Canvas(scene.size)
    canvas = Canvas(scene.size)
    canvas.draw(scene.whole())
    # One palette, from the frame that has every colour, keeps what is still from flickering.
    last = canvas.finished().quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    trail.draw(scene.ground())
    box = (0, 0, *scene.size)
    for index, square in enumerate(scene.path_squares[:-1]):
        if index:
            move = scene.path(index - 1, index)
            trail.draw([move, *scene.mark(scene.path_squares[index - 1], index)])
            box = _box_round(move.points, max(0.6 * scene.side, _KNIGHT_PIXELS), scene.size)
        left, top, right, bottom = (edge * canvas.scale for edge in box)
        canvas.image.paste(trail.image.crop((left, top, right, bottom)), (left, top))
        canvas.draw(scene.knight(square))
        patch = canvas.image.reduce(canvas.scale, (left, top, right, bottom))
        yield patch.quantize(palette=last, dither=Image.Dither.NONE), box[:2]
    yield last, (0, 0)


def _box_round(points: list[Point], margin: float, size: tuple[int, int]) -> tuple[int, int, int, int]:
    xs, ys = zip(*points, strict=True)
    left, top = (max(0, int(min(values) - margin)) for values in (xs, ys))
    return left, top, min(size[0], int(max(xs) + margin)), min(size[1], int(max(ys) + margin))

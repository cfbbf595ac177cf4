"""Draws a position's path as an animated .gif, one step to a frame.

Each frame is written as soon as it is drawn, and holds only the part that has changed. So the memory that it takes
does not grow with the number of steps.
"""

from collections.abc import Iterator
from typing import BinaryIO

from PIL import GifImagePlugin, Image, ImageChops

from xl_knight.files import seal
from xl_knight.files.pictures.raster import Canvas
from xl_knight.files.pictures.scene import Picture, Scene
from xl_knight.tours.deadline import report_progress
from xl_knight.workbook_format import DEFAULT_DELAY_MS

_LAST_FRAME_MS, _LONGEST_MS = 3000, 30_000
_COLOURS = 128
_LEAVE_IN_PLACE = 1  # what a viewer does with a frame when it shows the next


def write_gif(picture: Picture, stream: BinaryIO) -> None:
    board = picture.position.board
    scene = Scene(picture.position, picture.look, usual=max(480, 36 * max(board.rows, board.cols)))
    seal.GIF.write(stream, _encoded(scene))


def _encoded(scene: Scene) -> Iterator[bytes]:
    steps = max(1, len(scene.path_squares))
    previous = None
    for step, frame in enumerate(_frames(scene), 1):
        report_progress(step, steps)
        if previous is None:
            yield from GifImagePlugin.getheader(frame.copy(), info={"loop": 0, "optimize": False})[0]
            changed = (0, 0, *frame.size)
        else:
            changed = ImageChops.difference(frame, previous).getbbox() or (0, 0, 1, 1)
        duration = _LAST_FRAME_MS if step >= steps else min(DEFAULT_DELAY_MS, _LONGEST_MS // steps)
        yield b"".join(
            GifImagePlugin.getdata(frame.crop(changed), changed[:2], duration=duration, disposal=_LEAVE_IN_PLACE)
        )
        previous = frame


def _frames(scene: Scene) -> Iterator[Image.Image]:
    trail, canvas = Canvas(scene.size), Canvas(scene.size)
    canvas.draw(scene.whole())
    # One palette, from the frame that has every colour, keeps what is still from flickering.
    last = canvas.finished().quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    trail.draw(scene.ground())
    for index, square in enumerate(scene.path_squares[:-1]):
        if index:
            trail.draw([scene.path(index - 1, index), *scene.mark(scene.path_squares[index - 1], index)])
        canvas.image.paste(trail.image)
        canvas.draw(scene.knight(square))
        yield canvas.finished().quantize(palette=last, dither=Image.Dither.NONE)
    yield last

"""Writes a scene as SVG."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from typing import BinaryIO

from xl_knight.files import seal
from xl_knight.files.pictures.raster import built_in_font
from xl_knight.files.pictures.scene import Picture, Scene
from xl_knight.files.pictures.shapes import Chequer, Disc, Line, Point, Polygon, Rectangle, Shape, Text

_POINTS_PER_LINE = 5000  # viewers choke on one huge attribute


def write_svg(picture: Picture, stream: BinaryIO) -> None:
    scene = Scene(picture.position, picture.look)
    seal.SVG.write(stream, (text.encode() for text in _svg_body(scene, picture.title)))


def small_svg(picture: Picture) -> str:
    scene = Scene(picture.position, picture.look, usual=480)
    return "".join(_svg_body(scene, picture.title)) + seal.SVG.ending.decode()


def _svg_body(scene: Scene, title: str) -> Iterator[str]:
    width, height = scene.size
    font = b64encode(built_in_font(10).font_bytes).decode()
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Knight, Arial, sans-serif" font-weight="bold" '
        f'text-anchor="middle" stroke-linejoin="round">\n<title>{escape(title)}</title>\n'
        f"<style>@font-face{{font-family:Knight;src:url(data:font/ttf;base64,{font})}}</style>\n"
    )
    for shape in scene.whole():
        yield from (f"{element}\n" for element in _elements(shape))


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _points(points: list[Point]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


def _elements(shape: Shape) -> Iterator[str]:
    match shape:
        case Disc((x, y), radius, colour):
            yield f'<circle cx="{_number(x)}" cy="{_number(y)}" r="{_number(radius)}" fill="#{colour}"/>'
        case Rectangle((x, y), width, height, colour):
            size = f'width="{_number(width)}" height="{_number(height)}"'
            yield f'<rect x="{_number(x)}" y="{_number(y)}" {size} fill="#{colour}"/>'
        case Chequer((x, y), side, rows, cols, colours):
            yield from _elements(Rectangle((x, y), cols * side, rows * side, colours[0]))
            for row in range(rows):  # a row's other squares are the dashes of one thick line
                left, right = x + (row + 1) % 2 * side, x + cols * side
                yield (
                    f'<path d="M{_number(left)} {_number(y + (row + 0.5) * side)}H{_number(right)}" '
                    f'stroke="#{colours[1]}" stroke-width="{side:.6g}" stroke-dasharray="{side:.6g}"/>'
                )
        case Line(points, width, colour):
            for first in range(0, len(points) - 1, _POINTS_PER_LINE):
                part = _points(points[first : first + _POINTS_PER_LINE + 1])
                yield f'<polyline points="{part}" fill="none" stroke="#{colour}" stroke-width="{_number(width)}"/>'
        case Polygon(points, colour):
            yield f'<polygon points="{_points(points)}" fill="#{colour}"/>'
        case Text((x, y), text, size, colour):
            place = f'x="{_number(x)}" y="{_number(y + 0.35 * size)}"'
            yield f'<text {place} font-size="{_number(size)}" fill="#{colour}">{escape(text)}</text>'

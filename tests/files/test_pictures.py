from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageSequence

from xl_knight import Board, export_tour, find_tour

LINE, ORANGE, FRAME = (0x1B, 0x4A, 0x7A), (0xFF, 0x99, 0x00), (0x45, 0x31, 0x1F)


def is_near(pixel, colour):
    return max(abs(one - other) for one, other in zip(pixel, colour, strict=True)) < 40


def looker(image, board):
    """Return a function from a place on the board to its pixel, measuring the frame in the picture."""
    image = image.convert("RGB")
    frame = next(at for at in range(200) if not is_near(image.getpixel((at, at)), FRAME))
    side = (image.width - 2 * frame) / board.cols
    assert side == (image.height - 2 * frame) / board.rows
    return lambda row, col: image.getpixel((int(frame + (col + 0.5) * side), int(frame + (row + 0.5) * side)))


def test_the_png_draws_every_move_and_the_knight(tmp_path):
    tour = find_tour(Board(5, 8), "a1", "h1", seed=1)
    export_tour(tour, tmp_path / "it.png")
    look = looker(Image.open(tmp_path / "it.png"), tour.board)
    assert all(is_near(look((a.row + b.row) / 2, (a.col + b.col) / 2), LINE) for a, b in pairwise(tour))
    assert [square for square in tour if is_near(look(square.row, square.col + 0.35), ORANGE)] == [(4, 7)]


def test_the_gif_has_a_frame_for_each_step(tmp_path):
    tour = find_tour(Board(3, 4), seed=1)
    export_tour(tour, tmp_path / "it.gif")
    with Image.open(tmp_path / "it.gif") as gif:
        looks = [looker(frame, tour.board) for frame in ImageSequence.Iterator(gif)]
    knights = [[at for at in tour.board if is_near(look(at.row, at.col + 0.35), ORANGE)] for look in looks]
    assert knights == [[square] for square in tour]


@pytest.mark.parametrize(("side", "is_numbered"), [(6, True), (80, False)])
def test_the_svg_follows_the_tour_and_is_numbered_when_there_is_room(tmp_path, side, is_numbered):
    tour = find_tour(Board(side, side), "a1", f"r{side}c{side}", seed=1)
    export_tour(tour, tmp_path / "it.svg")
    root = ElementTree.parse(tmp_path / "it.svg").getroot()
    points = [
        tuple(map(float, point.split(",")))
        for line in root.findall("{*}polyline")
        for point in line.get("points").split()
    ]
    xs, ys = (sorted(set(axis)) for axis in zip(*points, strict=True))
    assert list(dict.fromkeys((ys.index(y), xs.index(x)) for x, y in points)) == list(tour)
    assert (str(len(tour) - 1) in [text.text for text in root.findall("{*}text")]) == is_numbered
    assert "♞" not in (tmp_path / "it.svg").read_text(encoding="utf-8")

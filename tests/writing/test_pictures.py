import io
import weakref
from itertools import pairwise
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageSequence

from tests.oracle import squares_of
from tests.pages import pages_in
from xl_knight import Board, Square, export_tour, find_tour
from xl_knight.tours.drawing.scene import Picture
from xl_knight.tours.position import Position
from xl_knight.writing.pictures.raster import write_png

LINE, ORANGE, FRAME = (0x1B, 0x4A, 0x7A), (0xFF, 0x99, 0x00), (0x45, 0x31, 0x1F)
LIGHT, DARK, START, HOLE, CLOSING = (
    tuple(bytes.fromhex(rgb)) for rgb in ("F2E5C8", "CFA36E", "87CEEB", "A3A3A3", "B3261E")
)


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


@pytest.mark.parametrize(("side", "is_numbered"), [(6, True), (16, True), (40, False), (80, False)])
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


@pytest.fixture(params=["png", "svg", "gif"])
def picture(request, tmp_path):
    """Draws a tour in each format, and gives its pixels. The SVG is drawn by another program."""

    def draw(tour):
        path = tmp_path / f"it.{request.param}"
        export_tour(tour, path)
        if request.param == "svg":
            resvg_py = pytest.importorskip("resvg_py", exc_type=ImportError)  # it does not load under Wine
            return Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(path)))))
        with Image.open(path) as image:
            image.seek(getattr(image, "n_frames", 1) - 1)
            return image.convert("RGB")

    return draw


def test_every_picture_has_the_colours_holes_start_and_closing_move(picture):
    tour = find_tour(Board(5, 8, ["d3", "e3"]), "a1", closed=True, seed=1)
    look = looker(picture(tour), tour.board)
    for row, col in squares_of(5, 8):
        plain = DARK if (4 - row + col) % 2 == 0 else LIGHT
        expected = {(4, 0): START, (2, 3): HOLE, (2, 4): HOLE}.get((row, col), plain)
        assert is_near(look(row - 0.44, col - 0.44), expected), (row, col)
    assert is_near(look(2, 3), (0x59, 0x59, 0x59))
    (last_row, last_col), (row, col) = tour[-1], tour[0]
    dashes = [look(last_row + (row - last_row) * n / 50, last_col + (col - last_col) * n / 50) for n in range(50)]
    assert 8 < sum(is_near(pixel, CLOSING) for pixel in dashes) < 35
    assert all(
        is_near(look((a.row + b.row) / 2, (a.col + b.col) / 2), LINE)
        or is_near(look((a.row + b.row) / 2, (a.col + b.col) / 2), CLOSING)
        for a, b in pairwise(tour)
    )


def test_an_open_tour_has_no_closing_move(picture):
    pixels = np.asarray(picture(find_tour(Board(5, 8), "a1", "h1", seed=1)).convert("RGB")).astype(int)
    assert not (np.abs(pixels - CLOSING).max(axis=2) < 20).any()


def test_labels_and_numbers_stand_on_their_own_lines_and_squares(tmp_path):
    tour = find_tour(Board(5, 8), "a1", "h1", seed=1)
    export_tour(tour, tmp_path / "it.svg")
    root = ElementTree.parse(tmp_path / "it.svg").getroot()
    side, texts = 80, {}
    frame = (float(root.get("width")) - 8 * side) / 2
    for text in root.findall("{*}text"):
        texts[(float(text.get("y")) - frame) // side, (float(text.get("x")) - frame) // side] = text.text
    expected = {(edge, col): "abcdefgh"[col] for edge in (-1, 5) for col in range(8)}
    expected |= {(row, edge): str(5 - row) for edge in (-1, 8) for row in range(5)}
    assert texts == expected | {square: str(step) for step, square in enumerate(tour[:-1], 1)}


def test_a_position_that_is_no_tour_has_its_path_its_knight_and_its_other_steps():
    board, stream = Board(5, 5), io.BytesIO()
    write_png(Picture(Position.of(board, {1: Square(4, 0), 2: Square(2, 1), 9: Square(0, 4)}), ""), stream)
    look = looker(Image.open(stream), board)
    assert [
        is_near(look(*at), colour) for at, colour in [((3, 0.5), LINE), ((2, 1.35), ORANGE), ((0, 4.26), LINE)]
    ] == [True] * 3
    assert not is_near(look(1, 2.5), LINE)


def test_a_gif_is_written_a_frame_at_a_time(tmp_path):
    alive, most = weakref.WeakValueDictionary(), 0
    quantize = Image.Image.quantize

    def counted(*arguments, **options):
        nonlocal most
        frame = quantize(*arguments, **options)
        alive[id(frame)] = frame
        most = max(most, len(alive))
        return frame

    with mock.patch.object(Image.Image, "quantize", counted):
        export_tour(find_tour(Board(5, 5), seed=1), tmp_path / "it.gif")
    with Image.open(tmp_path / "it.gif") as gif:
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(gif)] == [250] * 24 + [3000]
        assert (gif.info["loop"], most) == (0, 3)


@pytest.mark.parametrize("options", ["--size 5x8", "--size 30x20 --style line", "--size 9x7 --style numbers"])
@pytest.mark.parametrize("pixels", [333, 1000])
def test_pixels_is_the_longer_side(cli, options, pixels):
    cli(f"export it.png {options} --pixels {pixels}")
    cli(f"export it.svg {options} --pixels {pixels}")
    root = ElementTree.parse("it.svg").getroot()
    with Image.open("it.png") as image:
        assert (max(image.size), image.size) == (pixels, (int(root.get("width")), int(root.get("height"))))


def test_the_line_style_is_a_whole_loop_inside_an_outline_with_no_labels_or_crosses(cli):
    holes = {(0, 0), (0, 1), (1, 0), (1, 1)}
    options = "--without a8,b8,a7,b7 --closed --seed 1 --style line"
    cli(f"export it.png {options}")
    cli(f"export it.svg {options}")
    assert ElementTree.parse("it.svg").getroot().findall("{*}text") == []
    image = Image.open("it.png").convert("RGB")
    frame = (image.width - 640) / 2

    def look(row, col):
        return image.getpixel((int(frame + (col + 0.5) * 80), int(frame + (row + 0.5) * 80)))

    tour = list(find_tour(Board(8, 8, holes), closed=True, seed=1))
    assert all(is_near(look((a.row + b.row) / 2, (a.col + b.col) / 2), LINE) for a, b in pairwise(tour + tour[:1]))
    assert image.crop((0, 0, int(frame) + 110, int(frame) + 110)).getcolors() == [((int(frame) + 110) ** 2, (255,) * 3)]
    edges = [(0, 1.5), (1.5, 0), (-0.5, 4), (7.5, 4), (4, -0.5), (4, 7.5)]
    assert all(is_near(look(*edge), DARK) for edge in edges)
    assert not any(is_near(pixel, ORANGE) or is_near(pixel, CLOSING) for _, pixel in image.getcolors(1 << 24))


@pytest.mark.parametrize("suffix", ["png", "gif"])
def test_a_stuck_path_is_drawn_as_it_is_only_when_that_is_asked_for(cli, suffix):
    Path("stuck.txt").write_text("1 . . . .\n. . 2 . .\n. . . . .\n. . . 3 .\n. . . . .\n")
    status, output, _ = cli(f"export it.{suffix} --from stuck.txt --unfinished")
    assert (status, output) == (0, f"Wrote it.{suffix}: a path over 3 of 25 squares of the 5x5 board.\n")
    with Image.open(f"it.{suffix}") as image:
        image.seek(getattr(image, "n_frames", 1) - 1)
        look = looker(image, Board(5, 5))
    assert [is_near(look(*at), colour) for at, colour in [((0.5, 1), LINE), ((3, 3.35), ORANGE), ((4, 4), DARK)]] == [
        True
    ] * 3
    Path("stuck.txt").write_text("4 . . . .\n. . 3 . .\n. 1 . . .\n. . . 2 .\n. . . . .\n")
    assert [cli(f"export dead.{suffix} --from stuck.txt {flag}")[0] for flag in ("", "--unfinished")] == [1, 0]


@pytest.mark.parametrize(
    ("last_rows", "words", "ringed"),
    [
        (". . 4 3 .\n. . . . .", "3 at d2 to 4 at c2 is not a knight's move", [(3, 2), (3, 3)]),
        (". . . 3 .\n2 . . . .", "the number 2 is there twice, at c4 and a1", [(1, 2), (4, 0)]),
        (". . . 3 .\n. 1O . . .", "'1O' at line 5, entry 2 is not a whole number", [(4, 1)]),
        (". . . 3 .\n. . . . 26", "26 at e1 is too high for a board of 25 squares", [(4, 4)]),
    ],
)
def test_a_faulty_attempt_is_drawn_with_its_fault_ringed(cli, last_rows, words, ringed):
    Path("try.txt").write_text("1 . . . .\n. . 2 . .\n. . . . .\n" + last_rows)
    assert cli("export it.png --from try.txt --unfinished")[1].endswith(f"of the 5x5 board, where {words}.\n")
    with Image.open("it.png") as image:
        look = looker(image, Board(5, 5))
    assert [at for at in Board(5, 5) if is_near(look(at.row - 0.425, at.col), (0xB3, 0x26, 0x1E))] == ringed


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("it.png --pixels 6001", "from 100 to the limit of 6000"),
        ("it.png --pixels 0", "from 100 to"),
        ("it.gif --pixels 1201", "the limit of 1200"),
        ("it.png --size 40 --style numbers --pixels 800", "Numbers on the 40x40 board need --pixels from 1"),
        ("it.png --size 200 --style numbers", "Use --style line"),
        ("it.pdf --pixels 500", "has no pixels"),
        ("it.xlsx --style line", "are for pictures"),
        ("it.png --unfinished", "Add --from FILE"),
    ],
)
def test_a_picture_that_cannot_be_drawn_is_refused(cli, tmp_path, options, words):
    status, _, message = cli(f"export {options}")
    assert status == 2, message
    assert words in message, message
    assert list(tmp_path.iterdir()) == [], message


def test_a_long_gif_is_over_in_half_a_minute(cli):
    cli("export it.gif --size 13 --pixels 100")
    with Image.open("it.gif") as gif:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert len(durations) == 169
    assert 28_000 < sum(durations[:-1]) <= 30_000


def test_export_tour_takes_the_style_and_pixels_of_the_command(cli):
    cli("export theirs.png --size 6 --seed 1 --style line --pixels 300")
    tour = find_tour(Board(6, 6), seed=1)
    export_tour(tour, "ours.png", style="line", pixels=300)
    assert Path("ours.png").read_bytes() == Path("theirs.png").read_bytes()
    for name, look, words in (
        ("it.csv", {"style": "line"}, "Leave out style"),
        ("it.gif", {"pixels": 9}, "needs pixels from"),
    ):
        with pytest.raises(ValueError, match=words):
            export_tour(tour, name, **look)


@pytest.mark.parametrize("options", ["--size 5 --pixels 300", "--size 5 --style line", "--size 3x50 --pixels 200"])
def test_each_frame_of_a_gif_is_the_still_picture_of_the_path_so_far(cli, options):
    cli(f"export it.gif --seed 1 {options}")
    cli(f"export it.txt --seed 1 --moves {' '.join(options.split()[:2])}")
    Path("it.txt").write_text(" ".join(Path("it.txt").read_text().split()[:14]))
    cli(f"export still.gif --from it.txt --unfinished {options}")
    with Image.open("it.gif") as whole, Image.open("still.gif") as still:
        whole.seek(13), still.seek(13)
        difference = ImageChops.difference(whole.convert("L"), still.convert("L"))
    assert sum(difference.histogram()[90:]) < 30


def test_the_many_dots_of_a_pdf_have_the_colour_of_its_line(cli):
    cli("export it.pdf --size 20 --closed --seed 1")  # the closing move, in red, is drawn just before them
    pixels = np.array(pypdfium2.PdfDocument(Path("it.pdf").read_bytes())[0].render(2).to_pil().convert("RGB"))
    assert 0 < 100 * (pixels == CLOSING).all(axis=2).sum() < (pixels == LINE).all(axis=2).sum()


@pytest.mark.parametrize("size", ["4x12", "12x4"])
def test_pixels_is_the_longer_side_of_a_rectangle(cli, size):
    cli(f"export it.png --size {size} --pixels 600")
    assert max(Image.open("it.png").size) == 600


def test_a_pdf_has_a_title_and_keeps_a_tall_board_in_the_middle_of_its_page(cli):
    cli("export it.pdf --size 12x3")
    facts = pypdfium2.PdfDocument(Path("it.pdf").read_bytes()).get_metadata_dict()
    assert (facts["Title"][:10], facts["Author"], facts["Subject"]) == ("Picture of", "xl-knight", "")
    [page] = pages_in(Path("it.pdf"), 1)
    ys, xs = (np.asarray(page)[150:].min(axis=2) < 250).nonzero()
    assert (xs.min() + xs.max()) / 2 == pytest.approx(595 / 2, abs=2)
    assert 700 < 150 + ys.max() <= 792 - 40


def test_a_letter_that_a_pdf_cannot_print_is_explained(cli):
    Path("騎.txt").write_text("1 . . .\n. . . .\n. . . .\n")
    cli("puzzle it.pdf --from 騎.txt")
    text = pypdfium2.PdfDocument(Path("it-key.pdf").read_bytes())[0].get_textpage().get_text_range()
    assert "(Each ? is a letter that this page cannot print.)" in " ".join(text.split())


def test_the_frames_of_a_gif_lie_within_it_and_are_only_the_part_round_a_move(cli):
    cli("export it.gif --size 3x20 --start a1")
    with Image.open("it.gif") as image:
        boxes = [image.seek(number) or image.tile[0][1] for number in range(1, 59)]
    assert max(right - left for left, _, right, _ in boxes) < image.size[0] / 4
    assert max(bottom - top for _, top, _, bottom in boxes) <= image.size[1]

"""How the live sheet looks: what is in view, its colours, and its printed page."""

import pytest

from tests.oracle import path_in
from tests.pages import pages_of


def colours_of(picture):
    return {bytes(colour).hex().upper() for count, colour in picture.getcolors(1 << 24) if count > 200}


@pytest.mark.parametrize("size", ["3", "5x12", "12", "25", "30", "30x3"])
def test_every_size_takes_the_same_space_and_its_fonts_fit(sheet, size):
    sheet.enter(Size=size, Delay=0, NumberSize=28, Rule="farthest", Seed=1)
    sheet.perform("start")
    cells, (top, left), grid = sheet.memory.sheets[0], sheet.corner(), sheet.grid()
    widths = {col: 7 * digits + 5 if digits >= 1 else 12 * digits for col, digits in cells.widths.items()}
    side = cells.heights[top] / 0.75
    assert [widths[col] for col in range(left, left + 31)] == pytest.approx(
        [side] * len(grid[0]) + [0] * (31 - len(grid[0]))
    )
    assert sum(widths.values()) == pytest.approx(2 * 368 + 2 * 20 + 16)  # two boards, a frame, and to spare
    assert sum(cells.heights.values()) / 0.75 == pytest.approx(368, abs=2)
    assert [cells.heights[row] for row in range(top + len(grid), top + 31)] == [0] * (31 - len(grid))
    for row, col in path_in(grid):
        pixels, text = sheet.font(row, col)[1] / 0.75, f"{grid[row][col]}".removesuffix(".0")
        assert max(pixels, 0.556 * pixels * len(text)) <= side  # a digit of Arial is 0.556 em wide


@pytest.mark.hosts("calc")
def test_the_chart_covers_the_twin_after_a_new_size(book):
    book.enter(Size="5x12")
    book.perform("clear")
    [chart] = (shape for shape in book.document.Sheets[0].DrawPage if "OLE2" in shape.ShapeType)
    twin, squares = book.cells("Tour!AO4:AZ8"), book.cells("Board")
    for one, other in ((chart.Position, twin.Position), (chart.Size, twin.Size), (twin.Size, squares.Size)):
        assert _numbers(one) == pytest.approx(_numbers(other), abs=30, rel=0.01)


def _numbers(place):
    return [place.X, place.Y] if hasattr(place, "X") else [place.Width, place.Height]


@pytest.mark.hosts("calc")
def test_it_prints_as_one_page_in_the_colours_that_were_chosen(book, tmp_path):
    book.enter(Delay=0, Seed=4)
    book.perform("start")
    [page] = pages_of(book.document, tmp_path, "1-9")
    assert {"F2E5C8", "CFA36E", "1B4A7A", "E9EDF2", "EAF2FA"} <= colours_of(page)  # twin, line, steps and Status
    book.perform("clear")
    book.enter(**{"Tour!CB42": "Sky", "Tour!CB43": "My fill"})
    book.cells("Tour!C11").CellBackColor = 0x123456
    colours = colours_of(pages_of(book.document, tmp_path)[0])
    assert {"DCEBF7", "123456"} <= colours
    assert not {"F2E5C8", "CFA36E"} & colours


def test_legal_squares_and_the_hint_differ_in_shape_and_are_large(sheet):
    sheet.play((7, 0), "H")
    [legal], [hint] = sheet.marked("◉"), sheet.marked("✪")
    assert [sheet.font(*square)[1] for square in (legal, hint)] == [24, 24]
    sheet.play(hint)
    sheet.play(presses="X")
    assert sheet.font(*legal)[1] == 16


def test_holes_and_typed_steps_keep_their_names_at_a_new_size(sheet):
    def names():
        rows = sheet.grid()
        return {
            f"{'abcdefghij'[col]}{len(rows) - row}": entry
            for row, line in enumerate(rows)
            for col, entry in enumerate(line)
            if entry
        }

    sheet.fill("Tour!F7:F8", [[13.0], ["#"]])
    sheet.type("Tour!J4", "#")
    assert names() == {"d5": 13, "d4": "#", "h8": "#"}
    for size, expected in (
        ("10", {"d5": 13, "d4": "#", "h8": "#"}),
        ("6", {"d5": 13, "d4": "#"}),
        ("9x8", {"d5": 13, "d4": "#", "h8": "#"}),
    ):
        sheet.enter(Size=size)
        sheet.perform("table")  # which draws the Board again, and then refuses to replace the step
        assert names() == expected
    sheet.enter(Size=4)
    assert "would leave out the step on d5" in sheet.perform("table")


def test_a_dead_end_says_what_to_press(book):
    book.enter(Delay=0, StartSquare="b7", Rule="ordered")
    book.press("Start")
    assert book.ending().endswith("squares. Press Start to try again, or Solve to learn where it went wrong.")


def test_on_a_sheet_of_ones_own_a_setting_goes_by_its_name(sheet):
    del sheet.memory.formulas["BoardFrame"]
    sheet.enter(StartSquare="j9")
    assert sheet.perform("start").startswith("StartSquare (cell")

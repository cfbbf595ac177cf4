"""The close-up of a large export shows what Python says it should, in three engines."""

import random
import re
import shutil
import subprocess
import zipfile

import ironcalc
import openpyxl
import pytest
from openpyxl.utils import get_column_letter

from tests.workbooks import beside, named
from xl_knight import Board, export_tour, find_tour

BOARDS = {
    "holes": Board(20, 20, ["a1", "b1", "j10", "k10"]),
    "wide": Board(5, 400),
    "tall": Board(150, 4),
    "three letters": Board(3, 710),
}


@pytest.fixture(scope="module", params=BOARDS)
def exported(request, tmp_path_factory):
    tour = find_tour(BOARDS[request.param], seed=1)
    path = tmp_path_factory.mktemp("close-up") / "it.xlsx"
    export_tour(tour, path)
    return tour, path


def steps_to_try(tour):
    """Those on the corners, the first two and some others."""
    corners = tour.numbers[[0, 0, -1, -1], [0, -1, 0, -1]].tolist()
    return [*filter(None, corners), 1, 2, *random.Random(1).sample(range(1, len(tour)), 4)]


def expected_at(tour, step):
    """The close-up with its files above it and its ranks at its left, and then the knight's square."""
    rows, cols = tour.numbers.shape
    knight = tour[step - 1]
    top, left = (sorted((0, at - 5, max(0, side - 11)))[1] for at, side in zip(knight, (rows, cols), strict=True))
    files = [get_column_letter(col + 1).lower() for col in range(left, min(cols, left + 11))]
    lines = [
        [rows - row, *("♞" if number == step else "" if number > step else number or "#" for number in line)]
        for row, line in enumerate(tour.numbers[top : top + 11, left : left + 11].tolist(), top)
    ]
    return [["", *files], *lines], f"{get_column_letter(knight.col + 1).lower()}{rows - knight.row}"


def shown_by(value_at, book):
    cells, knight = named(book, "CloseUp"), beside(book["Close-up"], "Knight on")
    rows, cols = (
        range(cells[0][0].row - 1, cells[-1][0].row + 1),
        range(cells[0][0].column - 1, cells[0][-1].column + 1),
    )
    return [[value_at(row, col) or "" for col in cols] for row in rows], value_at(knight.row, knight.column)


def test_it_opens_at_the_close_up_with_its_results_stored(exported):
    tour, path = exported
    book = openpyxl.load_workbook(path, data_only=True)
    assert shown_by(lambda *at: book.active.cell(*at).value, book) == expected_at(tour, len(tour))
    assert named(book, "CloseUp")[0][0].font.size >= 9
    assert sum(row.height for row in book.active.row_dimensions.values() if not row.hidden) / 0.75 <= 470
    assert [[cell.value for cell in row] for row in named(book, "Board")] == [
        [number or "#" for number in row] for row in tour.numbers.tolist()
    ]


@pytest.mark.slow
def test_it_follows_the_knight_in_calc_even_with_the_moves_sorted(exported, in_calc, tmp_path):
    tour, path = exported
    book, driver = openpyxl.load_workbook(path), in_calc(shutil.copy(path, tmp_path / "it.xlsx"))
    sheet, moves = (driver.document.Sheets.getByName(title) for title in ("Close-up", "Moves"))
    for number, step in enumerate(steps_to_try(tour)):
        if number == 7:
            table = moves.getCellRangeByName(f"A2:C{len(tour) + 1}")
            table.DataArray = table.DataArray[::-1]
        driver.enter(Step=step if number % 2 else f" {expected_at(tour, step)[1].upper()}")
        values = sheet.getCellRangeByName("A1:Z30").DataArray
        assert shown_by(lambda row, col, values=values: values[row - 1][col - 1], book) == expected_at(tour, step)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Workbook contains no default style")
def test_it_follows_the_knight_in_gnumeric(exported, tmp_path):
    if not shutil.which("ssconvert"):
        pytest.skip("Gnumeric is missing: apt install gnumeric")
    tour, path = exported
    for step in steps_to_try(tour)[1:2]:
        book = openpyxl.load_workbook(path)
        named(book, "Step").value = step
        book.save(tmp_path / "typed.xlsx")
        subprocess.run(
            ["ssconvert", "--recalc", "typed.xlsx", "done.xlsx"], check=True, capture_output=True, cwd=tmp_path
        )
        done = openpyxl.load_workbook(tmp_path / "done.xlsx", data_only=True)["Close-up"]
        assert shown_by(lambda *at, done=done: done.cell(*at).value, book) == expected_at(tour, step)


def test_it_follows_the_knight_in_ironcalc(exported, tmp_path):
    tour, path = exported
    with zipfile.ZipFile(path) as ours, zipfile.ZipFile(tmp_path / "it.xlsx", "w") as copy:
        for name in ours.namelist():  # IronCalc takes an empty cell with a type for a fault
            copy.writestr(name, re.sub(rb' t="n"( ?/>|></c>)', rb"\1", ours.read(name)))
    book, model = openpyxl.load_workbook(path), ironcalc.load_from_xlsx(str(tmp_path / "it.xlsx"), "en", "UTC")

    def value_at(row, col):
        text = model.get_formatted_cell_value(0, row, col)
        return int(text) if text.isdigit() else text.removeprefix("● ")

    for step in steps_to_try(tour)[1::3]:
        model.set_user_input(0, named(book, "Step").row, named(book, "Step").column, str(step))
        model.evaluate()
        assert shown_by(value_at, book) == expected_at(tour, step)


def test_its_formulas_are_as_many_on_any_board_and_none_is_volatile(tmp_path):
    formulas = []
    for side in (40, 70):
        export_tour(find_tour(Board(side, side), seed=1), tmp_path / "it.xlsx")
        with zipfile.ZipFile(tmp_path / "it.xlsx") as archive:
            formulas.append(
                [text for name in archive.namelist() for text in re.findall(b"<f>(.*?)</f>", archive.read(name))]
            )
    assert len(formulas[0]) == len(formulas[1]) > 121
    assert not re.search(rb"OFFSET|INDIRECT|RAND|NOW|TODAY|CELL|INFO", b"".join(formulas[0]))


def test_a_strip_that_no_zoom_can_fit_is_shown_at_full_size(cli):
    cli("export it.xlsx --size 53400x3")
    with zipfile.ZipFile("it.xlsx") as archive, archive.open("xl/worksheets/sheet1.xml") as sheet:
        assert b'zoomScale="100"' in sheet.read(2000)


@pytest.mark.parametrize(("size", "step"), [("150x200", 30_000), ("150x201", None)])
def test_step_starts_empty_where_the_bar_cannot_reach_every_step(cli, size, step):
    cli(f"export it.xlsx --size {size}")
    book = openpyxl.load_workbook("it.xlsx", read_only=True)
    assert named(book, "Step").value == step
    book.close()

"""The class, against the original VBA."""

import random
from types import SimpleNamespace
from unittest import mock

import openpyxl
import pytest
from openpyxl.styles import Font, PatternFill

from tests.hosts.driver import not_under_wine
from tests.oracle import assert_is_tour, path_in, reference
from tests.workbooks import own_workbook
from xl_knight import KnightTour, open_book
from xl_knight.live import knight_tour
from xl_knight.live.hosts.calc import engine
from xl_knight.live.sheet.regions import region_of


def tour(knight):
    square = knight.get_random_square_from_board()
    knight.display_piece(square)
    while (target := knight.get_next_move(square)) is not None:
        knight.move_piece(square, target)
        square = target
    return square


RUNS = [pytest.param(run, marks=[not_under_wine] * (run["visited"] > 30)) for run in reference("vba-runs")]


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run['rows']}x{run['cols']}-{run['visited']}")
def test_the_draws_of_the_vba_leave_its_cells_and_fonts(run, in_host, tmp_path):
    area = f"A1:{'ABCDEFGH'[run['cols'] - 1]}{run['rows']}"
    book = in_host(own_workbook(tmp_path / "own.xlsx", area))
    draws = iter(run["draws"])
    rng = SimpleNamespace(random=draws.__next__)
    tour(KnightTour(book.book.names["Board"].refers_to_range, delay=0, piece="Œ", piece_font="Chess Alpha", rng=rng))

    expected = [["Œ" if cell == "piece" else cell or "" for cell in row] for row in run["cells"]]
    assert book.grid() == expected
    assert next(draws, None) is None
    fonts = {"Œ": ("Chess Alpha", 28, True, "FF9900")}
    for row, line in enumerate(expected):
        for col, entry in enumerate(line):
            if entry:
                assert book.font(row, col) == fonts.get(entry, ("Arial", 8, True, "000000"))


@not_under_wine
def test_binding_clears_contents_keeps_formats_and_forgets_old_visits(in_host, tmp_path):
    def edit(book, sheet):
        sheet["B2"], sheet["J2"] = "old", "outside"
        sheet["B2"].fill = PatternFill("solid", fgColor="FF112233")

    book = in_host(own_workbook(tmp_path / "own.xlsx", "A1:F6", edit=edit))
    cells = book.book.names["Board"].refers_to_range
    knight = KnightTour(cells, delay=0, piece="♞", rng=random.Random(1))
    assert (book.filled(), cells[1, 1].color, cells.sheet.range("J2").value) == (0, (0x11, 0x22, 0x33), "outside")
    cells[0, 0].color = "#445566"
    assert cells[0, 0].color == (0x44, 0x55, 0x66)
    tour(knight)
    knight.board_area = cells
    assert book.filled() == 0
    tour(knight)
    assert_is_tour(path_in(book.grid()), 6, 6)


@not_under_wine
def test_the_next_move_is_from_the_square_that_is_asked_about_even_an_earlier_one(in_host, tmp_path):
    cells = in_host(own_workbook(tmp_path / "own.xlsx", "A1:F6")).book.names["Board"].refers_to_range
    knight = KnightTour(cells, delay=0)
    knight.get_next_move(cells[0, 0])
    knight.get_next_move(cells[1, 2])
    assert knight.get_next_move(cells[0, 0]).address == "$B$3"  # the corner's only other jump


@not_under_wine
def test_every_step_is_bold_on_a_board_that_was_bold_in_only_one_of_its_areas(in_host, tmp_path):
    def edit(book, sheet):
        for cell in sheet["A1:D1"][0]:
            cell.font = Font(bold=True)

    book = in_host(own_workbook(tmp_path / "own.xlsx", "A1:D1,A2:D3", title="Own", edit=edit))
    knight = KnightTour(book.book.names["Board"].refers_to_range, delay=0)
    knight.move_piece(*(book.book.sheets["Own"].range(cell) for cell in ("A2", "C3")))
    assert [book.font(*square, "Own!A1:D3")[2] for square in ((1, 0), (2, 2), (1, 1))] == [True, True, False]


def test_a_board_of_more_areas_than_an_address_can_list_has_holes(in_host, tmp_path):
    squares = [f"{col}{row}" for row in range(11, 19) for col in "CDEFGHIJ" if f"{col}{row}" not in ("F14", "G14")]
    book = in_host(own_workbook(tmp_path / "own.xlsx", ",".join(squares), title="Bob's go"))
    tour(KnightTour(book.book.names["Board"].refers_to_range, delay=0, piece="♞", rng=random.Random(2)))
    assert_is_tour(path_in(book.grid("Bob's go!C11:J18")), 8, 8, holes=[(3, 3), (3, 4)])


@not_under_wine
def test_painting_counts_as_part_of_the_delay(in_host, tmp_path, monkeypatch):
    clock = SimpleNamespace(now=100.0)
    fake_time = SimpleNamespace(monotonic=lambda: clock.now, sleep=lambda wait: setattr(clock, "now", clock.now + wait))
    monkeypatch.setattr(knight_tour, "time", fake_time)
    book = in_host(own_workbook(tmp_path / "own.xlsx"))
    knight = KnightTour(book.book.names["Board"].refers_to_range, rng=random.Random(4))
    remove_piece = knight.remove_piece
    knight.remove_piece = lambda square: (fake_time.sleep(0.1), remove_piece(square))
    tour(knight)
    assert book.filled() == 64
    assert clock.now - 100 == pytest.approx(63 * 0.25 + 0.1)


@pytest.mark.parametrize("piece", ["=1+1", "1e3", "'"])
def test_the_piece_stays_text(piece, in_host, tmp_path):
    book = in_host(own_workbook(tmp_path / "own.xlsx"))
    cells = book.book.names["Board"].refers_to_range
    KnightTour(cells, piece=piece).display_piece(cells[0, 0])
    assert book.value("Board") == piece


def test_a_move_on_a_protected_sheet_says_so(in_host, tmp_path):
    book = in_host(own_workbook(tmp_path / "own.xlsx"))
    cells = book.book.names["Board"].refers_to_range
    knight = KnightTour(cells, delay=0)
    book.protect("Sheet")
    with pytest.raises(ValueError, match="protected"):
        knight.move_piece(cells[0, 0], cells[1, 2])


def test_bad_arguments_are_refused_before_anything_is_cleared(in_host, tmp_path):
    book = in_host(own_workbook(tmp_path / "own.xlsx", edit=lambda book, sheet: sheet.append([7])))
    cells = book.book.names["Board"].refers_to_range
    with pytest.raises(ValueError, match="400x400"):
        KnightTour(cells.sheet.range("A1:B401"))
    with pytest.raises(ValueError, match="not a delay"):
        KnightTour(cells, delay=-1)
    assert book.value("Board") == 7
    with pytest.raises(ValueError, match=r"\$J\$9 is not a square"):
        KnightTour(cells).get_next_move(cells.sheet.range("J9"))


@not_under_wine  # the stand-in has no FileFormat, which xlwings asks for when it saves
def test_open_book_gives_a_book_that_is_saved_only_when_asked(in_host, tmp_path):
    path = own_workbook(tmp_path / "é & 100%.xlsx", "B2:G7")
    before = path.read_bytes()
    with open_book(path) as book:
        tour(KnightTour(book.names["Board"].refers_to_range, delay=0, piece="♞", rng=random.Random(1)))
        book.save(tmp_path / "copy.xlsx")
    assert path.read_bytes() == before
    rows = openpyxl.load_workbook(tmp_path / "copy.xlsx")["Sheet"]["B2:G7"]
    assert_is_tour(path_in([[cell.value for cell in row] for row in rows]), 6, 6)
    with pytest.raises(OSError, match="does not exist"), open_book(tmp_path / "none.xlsx"):
        pass


@pytest.mark.parametrize("rows", [2, 17, 18, 19, 30])
def test_an_address_near_the_length_at_which_excel_cuts_it_loses_no_area(rows):
    areas = [f"${'AC'[at % 2]}${100 + at}:$D${100 + at}" for at in range(rows)]
    whole = ",".join(areas)
    name = SimpleNamespace(refers_to="=" + ",".join(f"S!{area}" for area in areas))
    other = SimpleNamespace(refers_to=name.refers_to.replace("S!", "T!") + ",T!$A$1")
    sheet = mock.Mock(book=SimpleNamespace(names=[other, name]))
    sheet.name = "S"
    cut = whole if len(whole) <= 255 else whole[: whole.rindex(",", 0, 256)]
    assert [area.absolute() for area in region_of(SimpleNamespace(address=cut, sheet=sheet)).areas] == areas


def test_calcs_status_bar_is_given_back():
    document = mock.Mock()
    app, indicator = engine.App(document), document.CurrentController.StatusIndicator
    app.status_bar = "Running"
    app.status_bar = False
    assert indicator.mock_calls == [mock.call.start("Running", 0), mock.call.end()]

"""Size, typed holes, NumberSize and Clear. As built, the Board is C4:J11 of the sheet Tour."""

from pathlib import Path

import pytest
from PIL import ImageChops

from tests.hosts.driver import not_under_wine
from tests.oracle import assert_is_tour, path_in
from tests.pages import pages_of


def labels(book, files="Tour!C3:P3", ranks="Tour!B4:B15"):
    return "".join(book.grid(files)[0]), [int(rank) for [rank] in book.grid(ranks) if rank]


@pytest.mark.slow
def test_size_holes_and_number_size_are_used_by_start_and_clear_keeps_the_holes(book):
    book.type("Tour!C7", "#")
    book.enter(
        Size="5x9", NumberSize=18, Delay=0, Rule="farthest", DeadEnds="Back up", StartSquare="i1", EndSquare="a1"
    )
    book.press("Start")
    assert book.ending().endswith("Start cannot aim for the end square. For that, press Clear and then Solve.")
    assert book.value("Status").startswith("Tour complete")
    path = path_in(book.grid("Tour!C4:K8"))
    assert_is_tour(path, 5, 9, holes=[(0, 0)])
    assert (book.grid()[0][0], book.font(*path[1])) == ("#", ("Arial", 18, True, "000000"))
    assert labels(book) == ("abcdefghi", [5, 4, 3, 2, 1])
    assert book.grid("PathLine")[0] == pytest.approx([8.5 / 9, 0.5 / 5])

    book.enter(Size="4", NumberSize=8)
    book.press("Clear")
    assert book.ending().startswith("The Board is clear")
    assert (book.grid(), labels(book)) == ([[""] * 4] * 4, ("abcd", [4, 3, 2, 1]))  # the hole a5 is out of sight
    assert [entry for row in book.grid("Tour!C4:K8") + book.grid("PathLine") for entry in row if entry] == ["#"]
    assert book.font(0, 1)[1] == 14  # a typed step is readable, wherever the knight stood


@not_under_wine
def test_labels_size_and_line_follow_rows_and_columns_that_were_inserted_or_deleted(book):
    book.enter(Delay=0, Seed=4)
    book.perform("start")
    book.insert_column("Tour", 5)
    book.insert_column("Tour", 3)  # between the ranks and the squares
    book.delete_row("Tour", 11)
    assert book.perform("solve").lower().count("tour complete") == 1
    path = path_in(book.grid("Tour!D4:L10"))
    assert_is_tour(path, 7, 9)
    assert (labels(book), book.value("Size")) == (("abcdefghi", [7, 6, 5, 4, 3, 2, 1]), "7x9")
    assert labels(book, "Tour!AQ38:BC38", "Tour!BZ4:BZ15") == labels(book)  # the twin's far sides
    assert book.grid("PathLine")[:63] == [pytest.approx([(col + 0.5) / 9, (6.5 - row) / 7]) for row, col in path]


@not_under_wine
def test_workbook_without_types_the_holes_in(in_host, cli):
    cli("workbook holes.xlsm --size 6 --without c3,d3")
    book = in_host(Path("holes.xlsm").resolve())
    book.enter(Delay=0)
    assert book.grid()[3] == ["", "", "#", "#", "", ""]
    book.perform("table")
    assert book.grid()[3] == [4, 6, "#", "#", 6, 4]
    assert "our complete" in book.perform("solve")
    assert_is_tour(path_in(book.grid()), 6, 6, holes=[(3, 2), (3, 3)])


def test_a_board_of_several_areas_gets_the_same_holes_and_takes_clicks(book):
    book.define("Board", "Tour", "$C$4:$J$6,$C$7:$E$7,$H$7:$J$7,$C$8:$J$11")
    book.click(0, 0, "Tour!I10")
    book.click(0, 0, "Tour!F7")
    book.enter(Delay=0)
    book.press("Solve")
    assert "our complete" in book.ending()
    cells = book.grid("Tour!C4:J11")
    assert (cells[3][3:5], cells[6][6]) == (["#", "#"], 1)
    assert_is_tour(path_in(cells), 8, 8, holes=[(3, 3), (3, 4)])


@pytest.mark.parametrize(("last_click", "start"), [(None, "a1"), ((4, 4), "e4")])
def test_the_clicks_that_typing_takes_do_not_choose_a_start(book, last_click, start):
    book.enter(StartSquare="a1")
    book.click(2, 2)
    book.click(2, 3)
    book.type("Tour!F6", "#")
    book.click(3, 3)  # as Enter does
    if last_click:
        book.click(*last_click)
    book.press("Clear")
    assert book.value("StartSquare") == start
    book.ending()


@pytest.mark.hosts("calc")
@pytest.mark.parametrize(("source", "target"), [("E6", "A60"), ("C4", "D4"), ("F7:G8", "I10")])
def test_squares_that_were_cut_away_get_their_shading_back(book, tmp_path, source, target):
    book.enter(**{"Tour!C11": "#"})
    book.perform("clear")
    before = pages_of(book.document, tmp_path)[0]
    book.cut_and_paste(f"Tour!{source}", f"Tour!{target}")
    assert ImageChops.difference(before, pages_of(book.document, tmp_path)[0]).getbbox()
    book.perform("clear")
    after = pages_of(book.document, tmp_path)[0]
    assert ImageChops.difference(before, after).getbbox() is None


def test_a_new_size_keeps_a_game_that_has_a_typed_step_ahead_of_it(sheet):
    sheet.play((7, 0), (5, 1), is_new=True)
    sheet.put(e4=20)
    sheet.enter(Size="9")
    sheet.perform("table")
    rows = sheet.grid()
    assert (len(rows), rows[8][0], rows[6][1], rows[5][4]) == (9, 1, "♞", 20)

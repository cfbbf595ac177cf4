"""Size, typed holes, NumberSize and Clear. As built, the Board is P5:W12 of the sheet Tour."""

from pathlib import Path

import pytest
from PIL import ImageChops

from tests.hosts.driver import not_under_wine
from tests.oracle import assert_is_tour, path_in
from tests.pages import pages_of

MINE = "=6*7"


def labels(book, files="Tour!P4:AC4", ranks="Tour!O5:O16"):
    return "".join(book.grid(files)[0]), [int(rank) for [rank] in book.grid(ranks) if rank]


def test_size_holes_and_number_size_are_used_by_start_and_clear_keeps_the_holes(book):
    book.type("Tour!P5", "#")
    book.enter(
        Size="5x9", NumberSize=18, Delay=0, Rule="farthest", DeadEnds="Back up", StartSquare="i1", EndSquare="a1"
    )
    book.press("Start")
    assert book.ending().endswith("Start cannot aim for the end square. For that, press Clear and then Solve.")
    assert book.value("Status").startswith("Tour complete")
    path = path_in(book.grid("Tour!P5:X9"))
    assert_is_tour(path, 5, 9, holes=[(0, 0)])
    assert (book.grid()[0][0], book.font(*path[1])) == ("#", ("Arial", 18, True, "000000"))
    assert labels(book) == ("abcdefghi", [5, 4, 3, 2, 1])
    assert book.grid("PathLine")[0] == pytest.approx([8.5 / 9, 2.5 / 9])

    book.enter(Size="4", NumberSize=8)
    book.press("Clear")
    assert book.ending().startswith("The Board is clear")
    assert (book.grid(), labels(book)) == ([["#", "", "", ""], *[[""] * 4] * 3], ("abcd", [4, 3, 2, 1]))
    assert [entry for row in book.grid("Tour!P5:X9") + book.grid("PathLine") for entry in row if entry] == ["#"]
    assert book.font(0, 1)[1] == 14  # a typed step is readable, wherever the knight stood


@not_under_wine
@pytest.mark.parametrize(
    ("size", "cell", "entry", "words"),
    [
        ("10", "Y14", MINE, "Size 10x10 needs cell Y14, which holds '=6*7'"),
        ("8x9", "X4", "sum", "Size 8x9 needs cell X4"),
        ("9x8", "O13", 5, "Size 9x8 needs cell O13"),
        ("6", "W12", 9, "would leave out the step on h1 (cell W12)"),
        ("31", "A1", "", "has room for 30x30"),
        ("big", "A1", "", "Size (cell I5): 'big' is not a board size"),
        ("0x5", "A1", "", "Rows and columns count from 1"),
    ],
)
def test_a_size_that_cannot_be_drawn_changes_nothing(book, size, cell, entry, words):
    book.type(f"Tour!{cell}", entry)
    before = book.formulas("Tour!O4:AA16")
    book.enter(Size=size)
    assert words in book.perform("solve")
    assert (book.formulas("Tour!O4:AA16"), len(book.grid())) == (before, 8)


@not_under_wine
def test_the_largest_size_is_toured_with_its_line(book):
    book.enter(Size="30", Delay=0, Closed="Yes")
    assert book.perform("solve") == "Closed tour complete"
    assert_is_tour(path_in(book.grid()), 30, 30, closed=True)
    assert sum(x != "" for x, _ in book.grid("PathLine")) == 900
    book.enter(Size="4", Closed="No")
    assert book.perform("solve").startswith("The 4x4 board has no tour")
    assert (book.filled(), any(x for x, _ in book.grid("PathLine"))) == (0, False)


@not_under_wine
def test_labels_size_and_line_follow_rows_and_columns_that_were_inserted_or_deleted(book):
    book.enter(Delay=0, Seed=4)
    book.perform("start")
    book.insert_column("Tour", 18)
    book.insert_column("Tour", 16)  # between the ranks and the squares
    book.delete_row("Tour", 12)
    assert book.perform("solve").lower().count("tour complete") == 1
    path = path_in(book.grid("Tour!Q5:Y11"))
    assert_is_tour(path, 7, 9)
    assert (labels(book), book.value("Size")) == (("abcdefghi", [7, 6, 5, 4, 3, 2, 1]), "7x9")
    assert book.grid("PathLine")[:63] == [pytest.approx([(col + 0.5) / 9, (7.5 - row) / 9]) for row, col in path]


@not_under_wine
@pytest.mark.parametrize("step", [1, 30, 63, 64])
def test_a_hole_that_is_typed_over_a_finished_tour_is_no_reason_to_refuse(book, step):
    book.enter(Delay=0, Seed=4)
    book.perform("start")
    row, col = path_in(book.grid())[step - 1]
    book.type(f"Tour!{'PQRSTUVW'[col]}{5 + row}", "#")
    assert book.perform("solve") == "Tour complete"
    assert_is_tour(path_in(book.grid()), 8, 8, holes=[(row, col)])


@not_under_wine
def test_start_keeps_typed_steps_and_names_the_buttons_for_them(book):
    book.type("Tour!Q6", 7)
    book.type("Tour!R7", "#")
    assert "Square b7 (cell Q6) holds 7" in book.perform("start")
    assert "Press Solve to keep the typed steps, or Clear" in book.value("Status")
    book.type("Tour!S8", "Rent")
    assert "Square d5 (cell S8) holds 'Rent'" in book.perform("clear")
    book.enter(StartSquare="c6", **{"Tour!S8": "", "Tour!Q6": ""})
    assert "c6 is a hole" in book.perform("start")
    assert book.filled() == 1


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
    book.define("Board", "Tour", "$P$5:$W$7,$P$8:$R$8,$U$8:$W$8,$P$9:$W$12")
    book.click(0, 0, "Tour!V11")
    book.click(0, 0, "Tour!S8")
    book.enter(Delay=0)
    book.press("Solve")
    assert "our complete" in book.ending()
    cells = book.grid("Tour!P5:W12")
    assert (cells[3][3:5], cells[6][6]) == (["#", "#"], 1)
    assert_is_tour(path_in(cells), 8, 8, holes=[(3, 3), (3, 4)])


@pytest.mark.parametrize(("last_click", "start"), [(None, "a1"), ((4, 4), "e4")])
def test_the_clicks_that_typing_takes_do_not_choose_a_start(book, last_click, start):
    book.enter(StartSquare="a1")
    book.click(2, 2)
    book.click(2, 3)
    book.type("Tour!S7", "#")
    book.click(3, 3)  # as Enter does
    if last_click:
        book.click(*last_click)
    book.press("Clear")
    assert book.value("StartSquare") == start
    book.ending()


@pytest.mark.parametrize("word", ["any", " Any"])
@not_under_wine
def test_the_word_for_no_end_square_asks_for_none(book, word):
    book.enter(Delay=0, Seed=4, EndSquare=word)
    assert book.perform("start") == "Tour complete"


@pytest.mark.hosts("calc")
@pytest.mark.parametrize(("source", "target"), [("R7", "B30"), ("P5", "Q5"), ("S8:T9", "V11")])
def test_squares_that_were_cut_away_get_their_shading_back(book, tmp_path, source, target):
    book.enter(**{"Tour!P12": "#"})
    book.perform("clear")
    before = pages_of(book.document, tmp_path)[0]
    book.cut_and_paste(f"Tour!{source}", f"Tour!{target}")
    assert ImageChops.difference(before, pages_of(book.document, tmp_path)[0]).getbbox()
    book.perform("clear")
    after = pages_of(book.document, tmp_path)[0]
    assert ImageChops.difference(before, after).getbbox() is None

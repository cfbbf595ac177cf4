"""The cases of docs/grids.md that can be read in two ways: the exit status, and the words that say what was done."""

import re

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

from tests.workbooks import own_workbook
from xl_knight import Board, find_tour, read_tour

TOUR = "1 4 7 10\n12 9 2 5\n3 6 11 8\n"
FROM_0 = "0 3 6 9\n11 8 1 4\n2 5 10 7\n"
NAMES = "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2"
PAIRS = [(0, 0), (1, 2), (2, 0), (0, 1), (1, 3), (2, 1), (0, 2), (2, 3), (1, 1), (0, 3), (2, 2), (1, 0)]
IS_THE_TOUR = "it.txt is an open tour of the 3x4 board from a3 to a2.\n"
FROM_THE_TOP_LEFT = "Read each pair as row and column from the top left, counting from 0."
ROWS = [line.split() for line in TOUR.splitlines()]


def pairs(base=0, is_turned=False, count=12):
    return " ".join("({},{})".format(*(n + base for n in pair[:: -1 if is_turned else 1])) for pair in PAIRS[:count])


@pytest.mark.parametrize(
    ("text", "options", "note"),
    [
        (TOUR, "", ""),
        (FROM_0, "", "Counting from the 0 at line 1, entry 1. If that is a hole, add --hole-mark 0."),
        (TOUR.replace("1 4", "S 4", 1), "", ""),
        (TOUR.replace("1 4", "* 4", 1), "", ""),
        (TOUR.replace("1 4", "K 4", 1), "", ""),
        (TOUR.replace("12", "N"), "", ""),
        (FROM_0.replace("0 3", "S 3", 1), "", ""),
        (TOUR + "\nMoves tried\n42\n", "", "Left out what lies apart from the board, from line 6."),
        ("42\n" + TOUR, "", "Left out what lies apart from the board, from line 1."),
        ("1 4 7 10 22\n12 9 2 5 28\n3 6 11 8 28\n", "", ""),
        ("1 . . .\n. . . .\n. . . .\n\nSolution:\n" + TOUR, "", ""),
        (NAMES + "\n\n" + TOUR, "", ""),
        ("[1 4 7 10; 12 9 2 5; 3 6 11 8]", "", ""),
        ("[[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]] (a, tour)", "", ""),
        ("3 4\n" + "".join(f"{row} {col}\n" for row, col in PAIRS), "", FROM_THE_TOP_LEFT),
        (pairs(), "", FROM_THE_TOP_LEFT),
        (pairs(1), "", "Read each pair as row and column from the top left, counting from 1."),
        (
            pairs(1, is_turned=True),
            "--size 3x4",
            "Read each pair as column and row from the top left, counting from 1.",
        ),
        (" ".join(f"{one}-{other}" for one, other in zip(NAMES.split(), NAMES.split()[1:], strict=False)), "", ""),
        ("".join(f"{step}. {name}\n" for step, name in reversed(list(enumerate(NAMES.split())))), "", ""),
        ("Board of 3 by 4 squares\n" + TOUR + "It took 12 moves\n", "", ""),
    ],
)
def test_the_tour_is_found_with_a_note_on_what_was_assumed(cli, tmp_path, text, options, note):
    (tmp_path / "it.txt").write_text(text, encoding="utf-8")
    status, output, notes = cli(f"check it.txt {options}")
    assert (status, output) == (0, IS_THE_TOUR)
    assert notes.strip() == note


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        ("1 4 . .\n0 . 2 .\n3 . . .\n", "", 1, "Took the 0 at line 2, entry 1 for a free square"),
        (
            "1 4 . .\n. . 2 X\n3 . . .\n",
            "",
            2,
            "the X at line 2, entry 4 could be a hole, or the piece on its last square",
        ),
        ("1 4 . .\n. . 2 X\n3 . . .\n", "", 2, "Add --hole-mark X, or write 5 there."),
        ("1 4 . X\n. . 2 .\n3 . . .\n", "", 1, "4 of 11 squares"),
        ("1 ♞ . .\n. . 2 ♞\n3 . . .\n", "", 2, "the piece is at both line 1, entry 2 and line 2, entry 4"),
        (
            "1 4 - -\n- - 2 -\n3 - - -\n",
            "",
            2,
            "If it is a hole, this is a tour of 4 squares. If it is free, this is 4 of 12",
        ),
        (
            "1 4 - -\n- - 2 -\n3 - - -\n",
            "--free-mark -",
            1,
            "4 of 12 squares, every move legal, ending on b3 (line 1, entry 2)",
        ),
        (
            "1 2 - -\n- 4 5 6\n3 7 8 9\n",
            "",
            1,
            "1 at a3 (line 1, entry 1) to 2 at b3 (line 1, entry 2) is not a knight's",
        ),
        (TOUR.replace("9", "x9"), "", 2, "line 2, entry 2 holds 'x9'"),
        (TOUR.replace("9", "99"), "", 1, "the number 9 is missing, after 8 at d1 (line 3, entry 4). 99 at b2"),
        (FROM_0.replace("8 1", "9 1"), "", 1, "the number 8 is missing, after 7 at d1"),
        (TOUR, "--without b2", 1, "it lands on the hole at line 2, entry 2"),
        (TOUR, "--size 4x3", 1, "its board is 3x4, and --size gives 4x3"),
        (
            "2 1 1 2\n2 2 3 3\n4 4 4 4\n",
            "",
            2,
            "what begins at line 1, entry 1 is not a grid of steps: its numbers repeat",
        ),
        ("1 40 70 10\n50 9 2 5\n3 6 11 8\n", "", 2, "its numbers go up to 70, but it has 12 squares"),
        ("# # #\n# # #\n# # #\n", "--hole-mark #", 2, "every square is a hole"),
        ("[[1, 4, 7, 10], [12, 9, oops, 5], [3, 6, 11, 8]]", "", 2, "line 1, row 2, entry 3 holds 'oops'"),
        ("[[1, 4, 7, 10],\n [12, 9, oops, 5],\n [3, 6, 11, 8]]", "", 2, "line 2, entry 3 holds 'oops'"),
        ("1...\n..2.\n3.?.\n", "", 2, "line 3, column 3 holds '?'"),
        ("1,,,\n,,2,\n3,,,\n,,,\n", "", 1, "Read the board as 4x4, from line 1, entry 1 to line 4, entry 4"),
        ("1,4,7,10\n12,,2,5\n3,6,11,8\n,,,\n", "", 1, "the number 9 is missing"),
        ("My try,,,,,\n,1,,,,\n,,,2,,\n,3,,,,\n,,,,,\n", "", 2, "holds 'My try', and could be a square of the board"),
        ("Moves so far: a1 b3 c5", "", 1, "3 of 64 squares, every move legal, ending on c5"),
        ("....\n.##.\n....\n....\n", "", 1, "0 of 14 squares"),
        ("1 ♞ . .\n. . 2 ♞\n3 . . ♞\n", "", 2, "the piece is at both line 1, entry 2 and line 2, entry 4"),
        ("... ... ...\n... ... ...\n... ... ...\n... ... ...\n", "", 1, "0 of 12 squares"),
        ("a1 b3 c5 b3", "", 1, "b3 (line 1) is visited twice, at steps 2 and 4"),
        ("a1 b3 c5", "", 1, "The list does not give its board, so it is taken to be 8x8"),
        ("a1 b3 c5", "--without b3 --size 5", 1, "b3 (line 1) is a hole"),
        ("a1\nb3\nc5", "--size 4", 2, "line 3 has a square that is off the 4x4 board"),
        ("a1 b3 j9", "", 1, "taken to be 10x10"),
        ("(1,1) (2,3) (3,1)", "", 2, "could count from 0 or from 1, and so start on b7 or on a8"),
        ("a3 c2 7 a1 b3 2 d2", "", 2, "the numbers among the squares from line 1 do not count its moves"),
        (
            " ".join(NAMES.split()[:11]),
            "--size 3x4",
            1,
            "It is a tour if the other squares are holes: name them with --without",
        ),
        (TOUR.replace("12", "."), "", 1, "It is a tour if '.' is a hole: add --hole-mark . to say so"),
        (
            TOUR.replace("12", "").replace(" ", ","),
            "",
            1,
            "It is a tour if the empty squares are holes: add --hole-mark blank",
        ),
        (". . . .\n. . . .\n. . . .\n", "", 1, "0 of 12 squares, as it has no steps"),
        (". 1 . .\n. . . .\n. . . .\n", "", 1, "no tour starts on b3"),
        ("1 . .\n. . 2\n. . .\n", "--closed", 1, "this board has no closed tour"),
        ("1 . . .\n. . 2 .\n. . . .\n\nSolution:\n" + TOUR, "", 1, "2 of 12 squares"),
    ],
)
def test_anything_less_is_named_with_its_place(cli, tmp_path, text, options, status, words):
    (tmp_path / "it.txt").write_text(text, encoding="utf-8")
    actual, *said = cli(f"check it.txt {options}")
    assert actual == status, said
    assert words in "".join(said), said


@pytest.mark.parametrize("layout", ["{:<4}", "{:>4}", "{:^5}"], ids=["left", "right", "centred"])
def test_blanks_in_aligned_text_are_holes_however_it_is_aligned(cli, tmp_path, layout):
    holes = [(3, 4), (3, 5), (10, 0), (10, 1)]
    numbers = find_tour(Board(11, 10, holes), seed=1).numbers.tolist()
    (tmp_path / "it.txt").write_text("\n".join("".join(layout.format(n or "") for n in row) for row in numbers))
    assert read_tour(tmp_path / "it.txt").numbers.tolist() == numbers


@pytest.mark.parametrize(("last", "is_certain"), [(12, True), ("", False)])
def test_a_bare_sheet_shows_its_edges_only_by_its_last_step(cli, tmp_path, last, is_certain):
    book = openpyxl.Workbook()
    for row in ([1, 4, 7, 10], [last or None, 9 if not last else None, 2, 5], [3, 6, 11, 8]):
        book.active.append(row)
    book.save(tmp_path / "it.xlsx")
    status, _, notes = cli("check it.xlsx")
    assert (status, "Read the board as 3x4, from" in notes) == (1, not is_certain)


@pytest.mark.parametrize("piece", ["#", ".", "x", "Q"])
def test_the_piece_of_a_macro_workbook_is_its_last_step_even_among_holes_or_free_squares(cli, tmp_path, piece):
    def fill_in(book, sheet):
        for row, line in enumerate(ROWS, 1):
            for col, entry in enumerate([*line, "#", "#"], 1):
                sheet.cell(row, col, piece if entry == "12" else int(entry) if entry.isdigit() else entry)
        book["Notes"]["B1"] = piece
        book.defined_names["Piece"] = DefinedName("Piece", attr_text="Notes!$B$1")

    own_workbook(tmp_path / "it.xlsx", "A1:F3", edit=fill_in)
    if piece == "#":  # a2 and e2 are both a jump from step 11
        assert "the piece could be at cell A2 or at cell E2" in cli("check it.xlsx")[2]
    own_workbook(tmp_path / "it.xlsx", "A1:D3,F1:F3", edit=fill_in)
    assert cli("check it.xlsx")[1] == "it.xlsx is an open tour of the 3x6 board with 6 holes from a3 to a2.\n"


@pytest.mark.parametrize(
    ("formula", "words"), [("42", "the name Board is '42', not a block"), ("Sheet!$A$1:$XFD$9999", "over the limit")]
)
def test_a_name_that_is_no_board_is_refused(cli, tmp_path, formula, words):
    book = openpyxl.Workbook()
    book.defined_names["Board"] = DefinedName("Board", attr_text=formula)
    book.save(tmp_path / "it.xlsx")
    status, _, message = cli("check it.xlsx")
    assert status == 2
    assert words in message


NUMBERS = [4 * row + col for row, col in PAIRS]


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        ("[[1, 12, 3], [4, 9, 6], [7, 2, 11], [10, 8, 5]]", "", 1, "Not a tour: 4 at a3"),
        (TOUR + "".join(reversed(TOUR.splitlines(True))), "", 0, "an open tour of the 3x4 board from a1 to a2"),
        ("Tour 7 of mine\n" + "{} {} {} {} {} {} {}\n{} {} {} {} {}\n".format(*NUMBERS), "", 0, "of the 3x4 board"),
        ("-- -- -- --\n-- --  2 --\n 1 -- -- --\n", "--free-mark -", 1, "2 of 12 squares"),
        (re.sub(r"\d+", r"'\g<0>'", TOUR.replace("9 2", "2 9")), "", 1, "Not a tour: 1 at a3"),
        (TOUR.replace("12", "?!?!?"), "", 2, "holds '?!?!?'. Write a whole number"),
        ("a1 c2 a3 b1 c3 a2 c1 b3", "--without b2", 0, "a closed tour of the 3x3 board with 1 hole"),
        (
            "".join(f"{9 * step} ms: went to {pair}, depth {step}\n" for step, pair in enumerate(PAIRS[:10])),
            "",
            2,
            "are not a whole tour: 10 of 64 squares, every move legal",
        ),
    ],
    ids=[
        "three wide in brackets",
        "stacked",
        "wrapped under a title",
        "a first row of dashes",
        "quoted",
        "a long mark",
        "a hole",
        "a short log",
    ],
)
def test_boards_at_the_smallest_sizes(cli, tmp_path, text, options, status, words):
    (tmp_path / "it.txt").write_text(text)
    result = cli(f"check it.txt {options}")
    assert (result[0], words in result[1] + result[2]) == (status, True), result


def test_cell_addresses_that_fill_a_block_are_a_board_wherever_it_is(cli, tmp_path):
    (tmp_path / "it.txt").write_text(" ".join(f"${'CDEF'[col]}${row + 5}" for row, col in PAIRS))
    assert cli("check it.txt") == (0, IS_THE_TOUR, "Read the squares as cell addresses, with C5 at the top left.\n")

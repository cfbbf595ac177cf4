"""A file for each of the reader's rarer conditions, without which it would get another verdict."""

from itertools import pairwise
from pathlib import Path

import pytest

from tests.reading.test_cases import B4_TO_A1, NAMES, PAIRS, TOUR, grid
from tests.reading.test_tables_and_titles import lines, save
from xl_knight import find_tour
from xl_knight.reading import finder

LOOP = find_tour(6, "a1", closed=True, seed=1)
OBLONG = find_tour("5x6", "a1", seed=1)
SLIP = [*PAIRS[:9], PAIRS[10], PAIRS[9], *PAIRS[11:]]
RING = [(0, 0), (1, 2), (2, 0), (0, 1), (2, 2), (1, 0), (0, 2), (2, 1)]
LOG = "09:30:00 depth={noise} at ({0}, {1})"


def words(entries):
    return " ".join(map(str, entries))


def addresses(pairs, top, left):
    return words(f"${chr(ord('A') + left + col)}${top + row + 1}" for row, col in pairs)


def only(kept, free=".", between=" "):
    return "".join(between.join(str(step if step in kept else free) for step in row) + "\n" for row in TOUR)


LISTS = {
    "a loop that names its start again": (words([*LOOP.names, "a1"]), "", 0, "closed tour of the 6x6 board from a1"),
    "the same in square numbers": (words(6 * row + col for row, col in [*LOOP, LOOP[0]]), "", 0, "closed tour"),
    "a start again that is no move": (words([*NAMES, "b4"]), "", 1, "b4 (line 1) is visited twice"),
    "two paragraphs of one tour": (f"{words(NAMES[:12])}\n\n{words(NAMES[12:])}", "", 0, B4_TO_A1),
    "two headings in one tour": (f"Out: {words(NAMES[:12])}\nOut: {words(NAMES[12:])}", "", 0, B4_TO_A1),
    "a slip in a double-spaced list": ("\n\n".join(NAMES[:9] + NAMES[10:]), "", 1, "Not a tour: 9 at d2"),
    "a slip among four numbers": (lines("{n},{0[0]},{0[1]},{1[0]},{1[1]}", pairwise(SLIP)), "", 1, "Not a tour: 9 at"),
    "half a move at the end": (lines("{0}-{1}", pairwise(NAMES[:24])) + NAMES[24], "", 0, B4_TO_A1),
    "a walk that keeps coming back": (words(NAMES + NAMES[-2:10:-1]), "", 2, "has many squares twice"),
    "steps that are all the same": (lines("7,{0}", zip(NAMES[:20])), "", 2, "from line 1 are not steps"),
    "a table on its side that breaks": (f"From {words(NAMES[:9])}\nTo {words(NAMES[1:9])} a1", "", 1, "Not a tour"),
    "a column off the board": ("a1 b3 d4 f3", "--size 5", 2, "off the 5x5 board"),
    "a few addresses": (addresses(PAIRS[:4], 2, 2), "", 1, "with A1 at the top left"),
    "a block of addresses": (addresses(PAIRS[:22], 2, 3), "", 1, "with D3 at the top left"),
    "pairs that reach the last row": ("(8,1) (6,2) (4,3)", "", 1, "3 of 64 squares"),
    "pairs that reach the last column": ("(1,8) (2,6) (3,4)", "", 1, "3 of 64 squares"),
    "pairs that are wrong from 0 or 1": ("(1,1) (2,3) (3,5) (4,7) (2,6) (2,5)", "", 1, "Not a tour"),
    "pairs that fit only as written": ("(0,0) (1,2) (0,4) (2,5)", "--size 3x6", 1, "as row and column"),
    "pairs that fit only turned": ("(0,0) (1,2) (0,4) (2,5)", "--size 6x3", 1, "as column and row"),
    "a start that is no move from the list": (f"Start: (0, 0)\n{words(PAIRS[1:20])}", "", 2, "gives a start"),
    "a start that the list has too": (f"Start: {NAMES[0]}\n{words(NAMES)}", "", 0, B4_TO_A1),
    "a knight's letter on a wide board": ("A1 NB3 NC5 NE6", "--size 20", 1, "4 of 400 squares"),
    "a log of too few squares": (lines(LOG, RING), "--without b2 --size 3", 2, "not a whole tour"),
    "a log whose steps disagree with its order": (
        lines("{2} took {noise} at ({0}, {1})", [(*at, {7: 8, 8: 7}.get(n, n)) for n, at in enumerate(PAIRS, 1)]),
        "",
        2,
        "",
    ),
    "a log that is sorted by square": (
        lines("{2} took {noise} at ({0}, {1})", sorted((*at, n) for n, at in enumerate(PAIRS, 1))),
        "",
        0,
        B4_TO_A1,
    ),
    "a flat grid of the given size": (words(OBLONG.numbers.flat), "--size 5x6", 0, "5x6 board from a1"),
    "a flat grid of another size": (words(OBLONG.numbers.flat), "--size 3x10", 2, ""),
    "a flat grid with a mark": (words([*OBLONG.numbers.flat, "-", "-"]), "", 2, ""),
}
GRIDS = {
    "an empty row within a board": (only(set(range(26)) - set(TOUR[2]), "", ","), "", 1, "number 3 is missing"),
    "two tours in one pair of brackets": (str(TOUR + TOUR[::-1]), "", 0, "from b2 to a5"),
    "a puzzle that starts elsewhere": (only({1})[::-1].lstrip() + "\n\n" + grid(), "", 1, "1 of 25 squares"),
    "an empty board on its own": (only(()), "", 1, "0 of 25 squares"),
    "a row of dashes for squares": ("- - - -\n1 - - -\n- - 2 -\n", "--free-mark -", 1, "2 of 12 squares"),
    "two columns of sums are no tour": ("1 2 3\n4 1 5\n2 2 4\n", "", 2, "not a grid of steps"),
    "a size that is larger than the cells": ("1,,\n,,2\n3,,\n,,\n", "--size 4x4", 1, "3 of 16 squares"),
    "a size that the empty edge fills": (",,,\n,1,,\n,,,2\n,3,,\n", "--size 4", 1, "3 of 16 squares"),
    "a size that is smaller than the cells": ("1,,,\n,,2,\n,,,\n,,,3\n,,,\n", "--size 3x5", 1, "--size gives 3x5"),
    "empty edges that are said to be free": (only(range(24), "", ",") + ",,,,\n", "--free-mark blank", 1, "23 of 30"),
    "a step rubbed out of aligned text": (grid().replace("13", "  "), "", 2, "stops short or has a gap"),
    "the given size settles a line beside": (only(range(9)) + "Then 20 21\n", "--size 5", 1, "8 of 25 squares"),
    "a short row with the next step and a slip": (only(range(26)) + "26 2b\n", "", 2, "stops short at line 6"),
    "a sheet's name for a csv": (only(range(26), between=","), "--range Tour!A1:E5", 2, "with no sheet's name"),
    "a range of semicolons": (only(range(26), between=";"), "--range A1:E5", 0, B4_TO_A1),
}


@pytest.mark.parametrize("case", [*LISTS, *GRIDS])
def test_a_rare_file_gets_its_verdict(cli, case):
    text, options, status, said = (LISTS | GRIDS)[case]
    Path("it").write_text(text)
    actual, output, messages = cli(f"check it {options}")
    assert (actual, said in output + messages) == (status, True), output + messages


def test_an_opening_of_pairs_must_show_what_it_counts_from(cli):
    Path("it").write_text("(1,1) (2,3) (3,5) (4,7) (2,6) (2,5)")
    assert "could count from 0 or from 1" in cli("show --from it")[2]


def test_a_step_too_high_for_a_bare_sheet_puts_its_edges_in_doubt(cli):
    save([[{25: None, 24: 26}.get(step, step) for step in row] for row in TOUR], "it.xlsx")
    status, _, message = cli("check it.xlsx")
    assert (status, "nothing marks the edges" in message) == (2, True)


def test_a_log_past_the_finders_limit_is_refused(cli, monkeypatch):
    Path("it").write_text(lines(LOG, PAIRS))
    assert cli("check it")[0] == 0
    monkeypatch.setattr(finder, "_MAX_CHARACTERS", 100)
    assert cli("check it")[0] == 2

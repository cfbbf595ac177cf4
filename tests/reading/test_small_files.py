"""Small files at the reader's thresholds: narrow boards, short lists, and the place that each message names."""

import json

import pytest

from tests.oracle import SMALL_TOUR
from tests.reading.test_cases import B4_TO_A1, NAMES, PAIRS, TOUR, grid
from tests.reading.test_evidence import check, numbered
from tests.reading.test_guards import addresses

SMALL = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]
SMALL_NAMES = ["a3", "c2", "a1", "b3", "d2", "b1", "c3", "d1", "b2", "d3", "c1", "a2"]
A3_TO_A2 = "an open tour of the 3x4 board from a3 to a2"
UPRIGHT = [list(column) for column in zip(*SMALL, strict=True)]
A4_TO_B4 = "an open tour of the 4x3 board from a4 to b4"
FROM_0 = [[step - 1 for step in row] for row in SMALL]
BELOW = "\n" * 4  # so that a line's number is not one that a slip would give too


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def csv(rows, before="", after="", between=","):
    return grid(str, between, before, after, rows)


def up_to(last, rows=TOUR, free="."):
    return [[step if step <= last else free for step in row] for row in rows]


def changed(rows, changes):
    return [[changes.get(step, step) for step in row] for row in rows]


def beside(*tables):
    return [[cell for row in rows for cell in (*row, "")][:-1] for rows in zip(*tables, strict=True)]


def table(template, squares=PAIRS):
    return lines(*(template.format(*square, step=step, name=NAMES[step - 1]) for step, square in enumerate(squares, 1)))


def with_sums(rows):
    return [*([*row, sum(row)] for row in rows), list(map(sum, zip(*rows, strict=True)))]


def says(cli, text, options=""):
    status, output, messages = check(cli, text, options)
    return status, output + messages


TOURS = {
    "an ornament above": (lines("@@ ~*~ ^^ <> %%") + grid(), B4_TO_A1),
    "a title that is nearly as wide": (lines("Run 3 7 9") + grid(), B4_TO_A1),
    "as many words as numbers": (grid() + lines("Run 3 took 7"), B4_TO_A1),
    "a short title on a narrow board": (lines("Try 2") + grid(rows=UPRIGHT), A4_TO_B4),
    "notes beside a narrow board": (csv(beside(SMALL, [["mine"], [7], ["ok"]])), A3_TO_A2),
    "notes beside one from 0": (csv(beside(FROM_0, [[1], [7], [2]])), A3_TO_A2),
    "its squares counted above": (lines(12) + grid(rows=SMALL), A3_TO_A2),
    "a narrow board from 0": (grid(rows=FROM_0), A3_TO_A2),
    "a narrow board with sums": (grid("{:4}".format, rows=with_sums(SMALL)), A3_TO_A2),
    "an upright board with sums": (grid("{:4}".format, rows=with_sums(UPRIGHT)), A4_TO_B4),
    "a narrow board with a corner": (
        csv([["sq", 1, 2, 3], *([n, *row] for n, row in enumerate(UPRIGHT, 1))]),
        A4_TO_B4,
    ),
    "labels with two corners": (
        csv([["+", *"abcd", "+"], *([n, *row, n] for n, row in enumerate(SMALL, 1))]),
        A3_TO_A2,
    ),
    "a narrow board, evenly spaced": (csv(SMALL, between=",,").replace("\n", "\n,,,,,,\n", 2), A3_TO_A2),
    "a frame of box characters": (lines("┌" + "─" * 16 + "┐") + grid(before="│", after=" │"), B4_TO_A1),
    "a frame of stars, then a remark": (
        lines("*" * 19) + grid(before="*", after="  *") + lines("*" * 19, "* ok *"),
        B4_TO_A1,
    ),
    "decimal commas": (grid("{:3},0".format), B4_TO_A1),
    "a ruled line in a .csv": (lines("a,b,c,d,e", "-" * 9) + csv(TOUR), B4_TO_A1),
    "a start in brackets above brackets": (lines("From (1, 1)", *TOUR), B4_TO_A1),
    "pieces in capitals": (" ".join(f"N{name.upper()}" for name in NAMES), B4_TO_A1),
    "pieces in lower case after the start": (" ".join([NAMES[0], *(f"n{name}" for name in NAMES[1:])]), B4_TO_A1),
    "steps from 0, sorted by square": (lines(*sorted(f"{name},{n}" for n, name in enumerate(NAMES))), B4_TO_A1),
    "pairs sorted by square, step last": (lines(*sorted(table("{},{},{step}").splitlines())), B4_TO_A1),
    "pairs sorted by square, step first": (
        lines(*sorted(table("{step},{},{}").split(), key=lambda row: row[-3:])),
        B4_TO_A1,
    ),
    "pairs with blank lines between": (table("{} {}\n"), B4_TO_A1),
    "a size above pairs from 0": (lines("3 4") + table("{} {}", SMALL_TOUR), A3_TO_A2),
    "a step above each square": (table("Move {step}\n{name}"), B4_TO_A1),
    "only the first square numbered": ("1. " + " ".join(NAMES), B4_TO_A1),
    "only the last square numbered": (" ".join(NAMES[:-1]) + " 25. a1", B4_TO_A1),
    "a column of steps for a flat grid": (lines(*(step for row in TOUR for step in row)), B4_TO_A1),
    "a log with a mirrored column": (
        lines(*(f"at {name} cell {4 - row} {4 - col} t=9" for name, (row, col) in zip(NAMES, PAIRS, strict=True))),
        B4_TO_A1,
    ),
    "square numbers with a count before": (
        lines("Path 1 7 found", " ".join(str(5 * row + col) for row, col in PAIRS)),
        B4_TO_A1,
    ),
    "a remark that names a far cell": (lines(" ".join(NAMES), "See c12 for more"), B4_TO_A1),
    "addresses of a block": (addresses(PAIRS, 3, 2), "with C4 at the top left"),
    "addresses of a narrow block": (addresses(SMALL_TOUR, 8, 9), "with J9 at the top left"),
    "a stray number apart": (
        lines("", "", 7, "", "", "") + grid(),
        "Left out what lies apart from the board, from line 3.",
    ),
    "ranks from the top": (csv([["", *"abcd"], *([n, *row] for n, row in enumerate(SMALL, 1))]), "so its a1 is a3."),
    "the format's name in a title": (lines('Made by "xl-knight tour"') + grid(), B4_TO_A1),
}


@pytest.mark.parametrize(("text", "words"), TOURS.values(), ids=list(TOURS))
def test_a_tour_is_read(cli, text, words):
    status, said = says(cli, text)
    assert (status, words in said) == (0, True), said


FAULTY = {
    "a narrow opening": (grid(rows=up_to(5, SMALL)), "", "5 of 12 squares"),
    "an upright opening under a title": (lines("My try") + grid(rows=up_to(2, UPRIGHT)), "", "2 of 12 squares"),
    "two numbers too high": (grid(rows=changed(TOUR, {24: 34, 25: 35})), "", "Not a tour"),
    "two numbers twice on a narrow board": (grid(rows=changed(SMALL, {11: 5, 12: 7})), "", "there twice"),
    "in reading order from 0": (grid(rows=[range(n, n + 4) for n in (0, 4, 8)]), "", "is not a knight's move"),
    "empty cells, with the size": (csv(up_to(3, free=""), ",", ","), "--size 5x7", "3 of 35 squares"),
    "empty edges that are said to be free": (
        csv(up_to(24, free=""), after=","),
        "--free-mark blank",
        "24 of 30 squares",
    ),
    "a row of dashes": (grid(rows=up_to(3, free="-")), "--free-mark -", "3 of 25 squares"),
    "a top row of dashes": (grid("{:>2}".format, rows=[["-"] * 5, *up_to(3, free="-")]), "--free-mark -", "3 of 30"),
    "a row of marks under the steps": (grid() + lines("  .  .  #  .  ."), "", "25 of 29 squares"),
    "three squares in a column": (lines("a1", "b3", "c5"), "", "3 of 64 squares"),
    "three squares in sentences": (lines("Horse on a1", "Horse on b3", "Horse on c5"), "", "3 of 64 squares"),
    "three pairs in a straight line": (lines("0 0", "1 2", "2 4"), "", "3 of 64 squares"),
    "a loop of four": ("a1 b3 d4 c2 a1", "", "4 of 64 squares"),
    "moves with both ends": (lines("a1 b3", "b3 c5"), "", "3 of 64 squares"),
    "a table with zeros for free squares": (
        lines(*sorted(f"{name},{n if n < 9 else 0}" for n, name in enumerate(NAMES, 1))),
        "",
        "8 of 25 squares",
    ),
    "pairs with no step for free squares": (
        lines(*sorted(f"{row},{col},{n if n < 9 else ''}" for n, (row, col) in enumerate(PAIRS, 1))),
        "",
        "8 of 25 squares",
    ),
    "a list that skips a few steps": (lines("1 a1", "2 b3", "3 c5", "7 d7"), "", "4 is missing"),
    "a few addresses": (addresses(PAIRS[:8], 3, 2), "", "with A1 at the top left"),
    "addresses far apart": (
        addresses([(n, 2 * n % 8 if n < 4 else 14 - 2 * n if n < 8 else 2 * n - 14) for n in range(10)], 1, 1),
        "",
        "with A1 at the top left",
    ),
    "pairs that fit only when turned": ("(0,0) (2,1) (3,3) (1,4)", "--size 5x4", "as column and row"),
    "a wrong move far down": (BELOW + lines("a1", "b3", "b4"), "", "2 at b3 (line 6) to 3 at b4 (line 7)"),
    "a wrong move in numpy's wrapped rows": (
        lines("[[ 1  4", "   7 10]", " [12  9", "   2  5]", " [ 3  6", "  8 11]]"),
        "",
        "(line 5",
    ),
    "wide holes in columns": (
        lines("  1     .     .", "  .     .     .", "  .  .  .     .", "  .  .  .     ."),
        "",
        "1 of 14 squares",
    ),
}


@pytest.mark.parametrize(("text", "options", "words"), FAULTY.values(), ids=list(FAULTY))
def test_a_faulty_or_unfinished_path_gets_its_verdict(cli, text, options, words):
    status, said = says(cli, text, options)
    assert (status, words in said) == (1, True), said


LOG = "time 9 knight at {} {} depth {step}"
REFUSED = {
    "three numbers too high": (
        grid(rows=changed(TOUR, {23: 33, 24: 34, 25: 35})),
        "go up to 35, but it has 25 squares",
    ),
    "two rows": (grid(rows=[[1, ".", ".", "."], [".", ".", 2, "."]]), "too few rows or columns"),
    "a gap and a number too high": (BELOW + grid(rows=changed(TOUR, {13: ""})), "has a gap at line 7, entry 3"),
    "a full stop under a board": (grid() + lines("  ."), "line 6, entry 1 stands apart"),
    "a row in brackets left out": (lines(*TOUR, "+ [1, 2, 3, 4, 9]"), "touches the board"),
    "brackets cut short": (json.dumps(up_to(9, free=0))[:-20], "its brackets do not match"),
    "a start that disagrees": (
        BELOW + lines("Start: c5", "", " ".join(NAMES)),
        "line 5 gives a start, but the list from line 7",
    ),
    "pairs from 0 or 1": (BELOW + "(1,1) (2,3) (3,5)", "the pairs from line 5 could count from 0 or from 1"),
    "a list twice on end": (BELOW + " ".join(NAMES[:9] + NAMES[1:8]), "the list from line 5 has many squares twice"),
    "two numbers to a square": (BELOW + lines("1 a1", "2 b3", "3 9 c5", "4 d7"), "line 7 has more numbers or marks"),
    "a word in a table with steps last": (
        BELOW + lines("a1,1", "b3,2", "c5,3,4", "d7,4"),
        "line 7 has more numbers or marks",
    ),
    "times among the squares": (BELOW + lines("1 a1", "9 b3", "30 c5"), "from line 5 are not steps"),
    "exits among the squares": (BELOW + lines("2 a1", "5 b3", "5 c5", "2 d7"), "from line 5 are not steps"),
    "one step twice among bare squares": (BELOW + "2 a1 b3 2 c5 d7", "from line 5 do not count its moves"),
    "a failed formula": (lines("1,a1", "2,b3", "#REF!,c5", "4,d7"), "line 3 holds '#REF!'"),
    "a square left over in a remark": (lines("a1 b3 c5 d7", "and I think later maybe a8"), "line 2 holds"),
    "a square left over far below": (
        lines("a1 b3 c5 d7", "", "", "Perhaps h8 follows"),
        "line 4 holds 'Perhaps h8 follows'",
    ),
    "a log that stops early": (BELOW + table(LOG, PAIRS[:8]), "the moves from line 5 are not a whole tour"),
    "a log with one more row": (table(LOG) + BELOW + lines("Again", "", LOG.format(0, 0, step=3)), "line 32 holds"),
    "two columns that disagree": (
        BELOW + lines(*(f"at {one} cost 3 other {other}" for one, other in zip(PAIRS, PAIRS[::-1], strict=True))),
        "the table from line 5 has squares in two columns",
    ),
    "square numbers with a mark": (
        lines(
            " ".join(str(step) for row in TOUR[:3] for step in row),
            " ".join(str(step) for row in TOUR[3:] for step in row) + " -",
        ),
        "Cannot read",
    ),
}


@pytest.mark.parametrize(("text", "words"), REFUSED.values(), ids=list(REFUSED))
def test_a_refusal_names_its_cause_and_its_place(cli, text, words):
    status, said = says(cli, text)
    assert (status, words in said) == (2, True), said


@pytest.mark.parametrize(
    "text",
    [
        numbered(SMALL_NAMES, "{}. {}") + "\n" + numbered(SMALL_NAMES[::-1], "{}. {}"),
        lines(*SMALL_NAMES, *SMALL_NAMES),
        lines(" ".join(SMALL_NAMES), " ".join(SMALL_NAMES[::-1])),
        table(LOG, SMALL_TOUR) + table(LOG, SMALL_TOUR[::-1]),
        grid(rows=SMALL) + grid(rows=SMALL[::-1]),
        csv(beside(SMALL, SMALL[::-1])),
        lines(SMALL + SMALL[::-1]),
    ],
    ids=["numbered", "a column", "lines", "logs", "stacked", "side by side", "in brackets"],
)
def test_two_tours_of_the_smallest_board_are_told_apart(cli, text):
    status, said = says(cli, text)
    assert (status, said.count("an open tour of the 3x4 board")) == (0, 2), said


def test_each_list_of_three_has_its_own_verdict(cli):
    status, said = says(cli, lines("a1 b3 c5", "", "h8 g6 f4", "", "a1 c2 e3"))
    assert (status, said.count("3 of 64 squares")) == (1, 3), said


def test_two_narrow_openings_side_by_side_are_two_boards(cli):
    status, said = says(cli, csv(beside(up_to(6, SMALL), up_to(7, SMALL))))
    assert (status, "6 of 12" in said, "7 of 12" in said) == (1, True, True), said


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (csv([["", 1, 2, 3, 4], *([n, *row] for n, row in enumerate(SMALL, 1))]), "ranks count from the top"),
        (lines("# 1 .", ". . .", ". . .", ". . ."), "first column as holes"),
    ],
)
def test_a_note_is_left_out_where_it_does_not_hold(cli, text, note):
    status, said = says(cli, text)
    assert (status < 2, note in said) == (True, False), said


@pytest.mark.parametrize("separator", ";\t")
def test_a_range_takes_the_cells_of_any_separator(cli, separator):
    assert A3_TO_A2 in says(cli, csv([[9] * 5, *([9, *row] for row in SMALL)], between=separator), "--range B2:E4")[1]


@pytest.mark.parametrize("indent", ["", "      "])
def test_labels_above_a_box_go_by_its_bars(cli, indent):
    box = grid("{:^3}".format, "|", indent + "|", "|", up_to(2, UPRIGHT, ""))
    assert "2 of 12 squares" in says(cli, lines(indent + "  a   b   c") + box)[1]


@pytest.mark.parametrize("rank", ["{} ", "{:6} "])
def test_labels_above_a_box_begin_after_its_ranks(cli, rank):
    rows = grid("{:^3}".format, "|", "|", "|", up_to(2, UPRIGHT, "")).splitlines()
    box = (rank.format(4 - at) + row for at, row in enumerate(rows))
    assert (
        "2 of 12 squares, every move legal, ending on b2" in says(cli, lines(rank.format(" ") + "  a   b   c", *box))[1]
    )


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (grid(rows=changed(SMALL, {1: "S", 12: "s"})), "", "the start is at both line 1, entry 1 and line 2, entry 1"),
        (grid(rows=changed(up_to(1, SMALL), {".": "-"})), "", "1 of 12 squares"),
        (lines("1 - - -", "- - 2 -", "- - - -"), "", "could be a hole or a free square"),
        (lines("1 . . .", ". . . -", ". . . ."), "", "If it is free, this is a board of 12 squares with 1 step placed"),
        (lines("0 . . .", ". . . .", ". . . ."), "", "Counting from the 0 at line 1, entry 1"),
        (lines("0 0 0 0", "0 0 0 0", "0 0 0 1"), "--without a1", "1 of 11 squares, every move legal"),
        (lines("0 1 0 0", "0 0 0 0", "0 0 0 0"), "--hole-mark 1 --free-mark 0", "0 of 11 squares"),
        (lines("0 3 . .", ". . 1 ♞", "2 . . ."), "", "5 of 12 squares, every move legal"),
        (lines("1 . . #", ". . X .", ". . . ."), "", "1 of 10 squares"),
        (lines("1 . . .", ". . X .", ". . . ."), "", "could be a hole, or the piece"),
        (
            lines("1 # # #", "# # . .", ". . . #"),
            "",
            "1 of 6 squares, every move legal, ending on a3 (line 1, entry 1). It cannot",
        ),
        (lines("1 # # #", "# # . #", ". . . #"), "", "If it is the other way round"),
        (csv(SMALL).replace("7", "'7'"), "", A3_TO_A2),
        (csv(SMALL).replace("7", "7.000"), "", A3_TO_A2),
        (csv(SMALL).replace("7", "12345678901"), "", "holds '12345678901'"),
        (csv(SMALL).replace("7", "45000"), "", "is a date"),
    ],
)
def test_a_mark_or_a_number_has_the_meaning_that_the_manual_gives(cli, text, options, words):
    assert words in says(cli, text, options)[1]


@pytest.mark.parametrize(("limit", "most"), [("_MAX_CELLS", 12), ("_MAX_TEXTS", 2)])
def test_a_file_with_too_many_cells_or_texts_is_refused(cli, monkeypatch, limit, most):
    text = csv(changed(SMALL, {1: "S", 12: "K"}))
    for allowed, status in ((most, 0), (most - 1, 2)):
        monkeypatch.setattr(f"xl_knight.tours.cells.entries.{limit}", allowed)
        assert says(cli, text)[0] == status

"""Files in forms that other programs, contest sites and spreadsheets write. Each stands for its whole kind."""

import json
import re

import pytest

from tests.approval import assert_has_approved_lines
from tests.oracle import DATA, assert_is_tour, path_in

CASES = DATA / "cases"
B4_TO_A1 = "an open tour of the 5x5 board from b4 to a1"
TOUR = [[23, 12, 7, 2, 21], [6, 1, 22, 17, 8], [11, 24, 13, 20, 3], [14, 5, 18, 9, 16], [25, 10, 15, 4, 19]]
PAIRS = path_in(TOUR)
NAMES = [f"{'abcde'[col]}{5 - row}" for row, col in PAIRS]
FIVE_HOLES = [(0, 0), (1, 0), (1, 3), (3, 0), (4, 4)]


def run(cli, command, name):
    verb, *options = command.split()
    status, output, messages = cli(verb, *options, *(["--from"] if verb == "show" else []), CASES / name)
    return status, output + messages


@pytest.mark.parametrize(
    ("names", "command", "status", "pattern"),
    [
        ("size-above-zeros.txt", "check", 1, "Unfinished: 1 of 25 squares"),
        ("words-then-slash-pairs.txt", "check", 0, "open tour of the 5x5 board from c3 to e5"),
        ("words-then-names.txt", "check", 0, "open tour of the 5x5 board from e3 to e1"),
        ("empty-board-rule-tour.txt", "check", 2, "line 6 is a ruled line across the board"),
        ("short-row-full-stop.txt", "check", 2, "line 5, entry 5 stands apart"),
        ("rank-1-on-top.txt", "check", 0, "its a1 is a5"),
        ("hash-comment-grid.txt", "check", 0, "first column as holes"),
        ("named-pairs.txt", "check", 0, "open tour of the 5x5 board from d4 to e1"),
        ("row-letters-two-runs.txt", "check", 0, "from d4 to e5.*from d2 to a5"),
        ("hash-comment-list.txt", "check", 0, "open tour of the 5x5 board from b4 to e5"),
        ("count-then-one-flat.txt", "check", 0, "open tour of the 4x5 board from b1 to a1"),
        ("stuck-in-a-corner.txt", "check", 2, "holds '-1', which could be a hole or a free square"),
        ("stuck-in-a-corner.txt", "check --free-mark -1", 1, "Unfinished: 25 of 36 squares"),
        ("square-numbers.txt", "check", 0, "open tour of the 8x8 board from b1 to d8.*numbered by rows"),
        ("square-numbers-wrapped.txt", "check", 0, "open tour of the 5x5 board from c3 to e5"),
        ("array-of-squares.txt", "check", 0, "closed tour of the 6x6 board from b3 to c1"),
        ("flat-grid.txt", "check", 0, "open tour of the 5x5 board from e5 to e3.*a grid of steps, row after row"),
        ("rank-zero.txt", "check", 0, "closed tour of the 6x5 board.*ranks count from 0"),
        ("debug-line.txt", "check", 0, r"^(\S+, line [234] is a closed tour of the 10x3 board[^\n]*\n){3}(?!.* tour)"),
        ("past-z.txt", "check", 0, "open tour of the 28x28 board"),
        ("log-with-backtracking.txt", "check", 2, "line 18 has 'backtrack'"),
        ("last-two-digits.txt", "check", 2, "lost their first digit"),
        ("square-step-blanks.csv square-step-zeros.csv", "check", 1, "Unfinished: 11 of 25"),
        ("error-in-step-column.xlsx", "check", 2, "cell A12 holds '#DIV/0!'"),
        ("word.csv", "show", 2, "cell F6 holds 'end'"),
        ("puzzle-zeros-dashes.txt", "show", 2, "holds '-'.*--hole-mark - or --free-mark -"),
        ("puzzle-x-is-free.txt", "show", 1, r"add --free-mark x --hole-mark \."),
        ("heart.txt", "show", 1, "8x9 board with 26 holes .* 25 dark and 21 light"),
        ("holes-blank.txt holes-blank-even.txt", "check", 0, "5x5 board with 5 holes.*Read the blanks as holes"),
        ("holes-blank.txt", "check --free-mark blank", 1, "20 of 25 squares"),
        ("holes-dash.txt", "check", 2, "hole, this is a tour of 20 squares.*steps 1 to 20 are legal"),
        ("holes-dash.txt", "check --hole-mark -", 0, "5x5 board with 5 holes from b5 to e3"),
        ("holes-dash.txt", "check --free-mark -", 1, "20 of 25 squares"),
        ("holes-dot.txt", "check", 1, r"20 of 25 squares, every move legal.*a tour if '\.' is a hole"),
        ("holes-dot.txt", "check --hole-mark .", 0, "5 holes"),
        ("holes-dot.txt holes-dash.txt", "check --without a5,a4,d4,a2,e1", 0, "5 holes"),
        ("stuck-zeros.txt", "check", 1, "17 of 25 squares, every move legal, ending on d4"),
        ("frame-plain.txt frame-ranks-left.txt box-marked-start.txt lone-number-above.txt", "check", 0, B4_TO_A1),
        ("grid.out list-arrows.txt", "check", 0, B4_TO_A1),
        ("pairs-brackets.txt pairs-lines.txt", "check", 0, f"{B4_TO_A1}.*row and column from the top left"),
        ("export-resaved.csv", "check", 0, "an open tour of the 8x8 board with 2 holes from a1 to e6"),
        ("numbered-moves.txt moves.csv", "check", 0, "tour of the 8x8 board from a1"),
        ("two-tours-lists.txt", "check", 0, "line 1, .* from b4 to a1.*line 7, .* from c5 to a1"),
        ("two-tours-lists.txt", "show", 2, "more than one board"),
        ("jump-digits.txt", "check", 2, "not a grid of steps"),
        ("from-to-illegal-move.csv", "check", 1, r"e6 to f5 \(line 11\) is not a knight's move"),
        ("from-to.csv usage-line.txt", "check", 0, "open tour of the 5x5 board from d4 to e1"),
        ("current-next-table.txt", "check", 0, "open tour of the 5x5 board from e1 to c5"),
        ("start-line.txt", "check", 0, "open tour of the 5x5 board from c3 to a1"),
        ("tour.pgn", "check", 0, "open tour of the 8x8 board from b1 to h2"),
        ("col-row.csv", "check", 0, "open tour of the 5x6 board from d1 to e1"),
        ("move-nr.txt move-nr-after-ticked-board.txt", "check", 0, "open tour of the 5x5 board from e5 to a5"),
        ("log-prefix.txt", "check", 0, "open tour of the 5x5 board from d2 to a1"),
        ("dollar-addresses.txt", "check", 0, "open tour of the 5x5 board from e1 to a5.*as cell addresses"),
        ("grid-and-moves.xlsx", "check", 0, "open tour of the 5x5 board from b2 to a5"),
        ("grid-and-offsets.xlsx", "check", 0, "open tour of the 6x6 board from f4 to f1"),
        ("double-spaced-heading.txt", "check", 0, "open tour of the 6x6 board from f2 to a2"),
        ("tour-after-long-log.txt thirty-strays.xlsx", "check", 0, "open tour of the 8x8 board from d6 to e2"),
        ("faulty-under-title.txt", "check", 1, "8 at a2 .* to 9 at c5 .* is not a knight's move"),
        ("word-in-sparse-row.txt", "check --hole-mark blank", 2, "line 4.* holds .*oops"),
        ("inline-text-with-value.xlsx rows-without-numbers.xlsx", "check", 0, "5x5 board from a1 to c3"),
        ("no-shared-strings.xlsx shape-on-a-cell.ods", "check", 0, "5x5 board from a1 to c3"),
        ("every-cell-repeated.ods", "check", 2, "whose limit is 25,000,000 squares"),
    ],
)
def test_a_case_gets_its_verdict(cli, names, command, status, pattern):
    for name in names.split():
        actual, text = run(cli, command, name)
        assert actual == status, text
        assert re.search(pattern, text, re.DOTALL), text


def test_all_that_is_said_of_the_cases_is_as_approved(cli, monkeypatch):
    monkeypatch.setattr("xl_knight.classroom.grading._outlook", lambda *_: "")  # which has a time limit
    monkeypatch.chdir(CASES)
    _, output, messages = cli("check", *sorted(path.name for path in CASES.iterdir()))
    assert_has_approved_lines("commands/cases", (output + messages).splitlines())


@pytest.mark.parametrize(
    ("name", "options", "size", "holes", "given"),
    [
        ("middle-dots-cp1252.txt", "", (5, 5), [], {1: (4, 0), 15: (3, 1), 16: (4, 3)}),
        ("start-digit-top-row.txt", "", (6, 6), [], {1: (0, 0)}),
        ("start-letter-top-row.txt", "", (6, 6), [], {1: (0, 0)}),
        ("last-row-blank.csv", "", (5, 6), [], {1: (1, 1), 30: (0, 5), 17: (3, 5)}),
        ("far-holes.csv", "", (70, 70), [(0, 0), (0, 69), (69, 0), (69, 69)], {}),
        ("puzzle-zeros-dashes.txt", "--hole-mark -", (5, 5), FIVE_HOLES, {1: (0, 1)}),
        ("puzzle-x-is-free.txt", "--free-mark x --hole-mark .", (5, 5), FIVE_HOLES, {1: (0, 1)}),
    ],
)
def test_a_case_is_completed_on_its_own_board(cli, name, options, size, holes, given):
    status, output, _ = cli("show", "--from", CASES / name, *options.split())
    rows = [line.split()[1:] for line in output.splitlines()[1:]]
    path = path_in([[None if entry == "#" else int(entry) for entry in row] for row in rows])
    assert_is_tour(path, *size, holes)
    assert (status, {step: path[step - 1] for step in given}) == (0, given)


def test_the_letter_h_needs_only_two_more_holes(cli):
    status, text = run(cli, "show", "letter-h.txt")
    [squares] = re.findall(r"There is a tour if you add --without (\w\d,\w\d)\.", text)
    assert (status, run(cli, f"show --without {squares}", "letter-h.txt")[0]) == (1, 0)


def grid(cell="{:>3}".format, between="", before="", after="", rows=TOUR):
    return "".join(before + between.join(map(cell, row)) + after + "\n" for row in rows)


NEIGHBOURS = {
    "brackets round each": grid("[{:2}]".format),
    "a log's prefix": grid(before="INFO:root:"),
    "LaTeX": grid(str, " & ", after=" \\\\"),
    "row words": "".join(f"Row {n}: {' '.join(map(str, row))}\n" for n, row in enumerate(TOUR, 1)),
    "tuples": str(tuple(map(tuple, TOUR))),
    "C": "int board[5][5] = {\n" + grid(str, ", ", "  {", "},") + "};",
    "MATLAB": "[" + "; ".join(" ".join(map(str, row)) for row in TOUR) + "]",
    "size above": "5 5\n" + grid(),
    "size with x": "5x5\n" + grid(),
    "sums": grid("{:4}".format, rows=[*([*row, sum(row)] for row in TOUR), list(map(sum, zip(*TOUR, strict=True)))]),
    "a star for the start": grid(lambda number: f"{'*' if number == 1 else number:>3}"),
    "S and then 1": grid(lambda number: f"{number - 1 or 'S':>3}"),
    "K at the end": grid(lambda number: f"{'K' if number == 25 else number:>3}"),
    "frame of #": "#" * 19 + "\n" + grid(before="#", after="  #") + "#" * 19,
    "tall boxes": grid("| {:2} ".format, after="|\n" + "|    " * 5 + "|\n" + "+----" * 5 + "+"),
    "terminal colours": grid("\x1b[32m{:3}\x1b[0m".format),
    "puzzle, then solution": grid(lambda number: "  1" if number == 1 else "  .") + "\n" + grid(),
    "list, then grid": " ".join(NAMES) + "\n\n" + grid(),
    "grid, then pairs": grid() + str(PAIRS),
    "no separators": "".join(NAMES).upper(),
    "from and to": "\n".join(f"{n}. {NAMES[n - 1]}-{NAMES[n]}" for n in range(1, 25)),
    "two to a number": " ".join(f"{n // 2 + 1}. " * (n % 2 == 0) + "N" + name for n, name in enumerate(NAMES)),
    "sorted by square": "Square,Step\n" + "\n".join(sorted(f"{name},{n}" for n, name in enumerate(NAMES, 1))),
    "file and rank apart": str([(name[0], int(name[1])) for name in NAMES]),
    "sentences": "Tour from b4:\n" + "\n".join(f"Knight moves to {name}" for name in NAMES) + "\nTotal: 25 moves",
    "step, row, col": "step,row,col\n" + "\n".join(f"{n},{row},{col}" for n, (row, col) in enumerate(PAIRS)),
    "size, then pairs": "5 5\n" + "\n".join(f"{row + 1} {col + 1}" for row, col in PAIRS),
    "two digits": " ".join(f"{row + 1}{col + 1}" for row, col in PAIRS),
    "objects": json.dumps([{"row": row, "col": col} for row, col in PAIRS]),
    "nested, one to a line": json.dumps(PAIRS, indent=1),
    "r1c1": " ".join(f"r{row + 1}c{col + 1}" for row, col in PAIRS),
}


@pytest.mark.parametrize("text", NEIGHBOURS.values(), ids=list(NEIGHBOURS))
def test_a_neighbour_of_the_cases_is_the_same_tour(cli, tmp_path, text):
    (tmp_path / "it").write_text(text)
    assert cli("check it")[:2] == (0, f"it is {B4_TO_A1}.\n")


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        (grid() + "  .  .  .  .  .\n", 1, "25 of 30 squares"),
        (grid() + " 26\n", 2, "line 6, entry 1 stands apart"),
        (grid(rows=TOUR[:4]), 2, "a row or a column is missing"),
        (grid().replace("19", "end"), 2, "line 5, entry 5 holds 'end'"),
        (grid() + grid(rows=TOUR[::-1]), 0, "line 6, entry 1 is an open tour of the 5x5 board from b2 to a5"),
        (grid() + "\n" + grid().replace("19", "18"), 1, "line 7, entry 1: Not a tour: the number 18 is there twice"),
        (" ".join(NAMES[:5] + NAMES[6:]), 1, "5 at b2 (line 1) to 6 at c5 (line 1) is not a knight's move"),
        (" ".join(NAMES[:9] + NAMES[7:8]), 1, "e4 (line 1) is visited twice, at steps 8 and 10"),
        (" ".join(NAMES[:21]), 1, "21 of 25 squares, every move legal"),
        ("I moved from a1 to h8 and had 2 coffees.", 2, "no grid and no list"),
    ],
)
def test_what_is_near_a_tour_is_not_taken_for_one(cli, tmp_path, text, status, words):
    (tmp_path / "it.txt").write_text(text)
    actual, output, messages = cli("check it.txt")
    assert actual == status, output + messages
    assert words in output + messages, output + messages


def test_empty_edges_that_the_numbers_do_not_settle_need_a_size(cli, tmp_path):
    (tmp_path / "it.csv").write_text((CASES / "last-row-blank.csv").read_text().replace("\n", ",\n"))
    status, _, message = cli("show --from it.csv")
    assert status == 2
    assert "could be 4x6 or 5x7. Give its --size" in message
    assert cli("show --from it.csv --size 5x6")[1] == cli("show", "--from", CASES / "last-row-blank.csv")[1]


@pytest.mark.parametrize("step", ["NaN", "about 1"])
def test_a_table_of_moves_does_not_lose_its_first_row(cli, tmp_path, step):
    (tmp_path / "it.csv").write_text((CASES / "moves.csv").read_text().replace("1,a1", f"{step},a1"))
    assert cli("show --from it.csv") == cli("show", "--from", CASES / "moves.csv")

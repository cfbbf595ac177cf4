"""Turns, crossings and symmetries are held to plain geometry, a pair of moves at a time."""

from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from tests.oracle import all_tours, path_in, squares_of
from xl_knight import Board, Tour, find_tour
from xl_knight.tours import features
from xl_knight.tours.features import description, sums_in_words

# William Beverley's tour of 1848.
BEVERLEY = [
    [1, 30, 47, 52, 5, 28, 43, 54],
    [48, 51, 2, 29, 44, 53, 6, 27],
    [31, 46, 49, 4, 25, 8, 55, 42],
    [50, 3, 32, 45, 56, 41, 26, 7],
    [33, 62, 15, 20, 9, 24, 39, 58],
    [16, 19, 34, 61, 40, 57, 10, 23],
    [63, 14, 17, 36, 21, 12, 59, 38],
    [18, 35, 64, 13, 60, 37, 22, 11],
]


def side_of(move, point):
    (row, col), (to_row, to_col) = move
    return (to_row - row) * (point[1] - col) - (to_col - col) * (point[0] - row)


def by_geometry(tour):
    path, rows, cols = list(tour), tour.board.rows, tour.board.cols
    moves = list(pairwise(path + path[:1] * tour.is_closed))
    turns = sum(side_of(one, other[1]) != 0 for one, other in pairwise(moves + moves[:1] * tour.is_closed))
    crossings = sum(
        all(side_of(one, other[0]) * side_of(one, other[1]) < 0 for one, other in (pair, pair[::-1]))
        for pair in combinations(moves, 2)
    )
    images = {
        "left to right": lambda row, col: (row, cols - 1 - col),
        "top to bottom": lambda row, col: (rows - 1 - row, col),
        "half turn": lambda row, col: (rows - 1 - row, cols - 1 - col),
        "from the top left": lambda row, col: (col, row),
        "quarter turn": lambda row, col: (col, rows - 1 - row),
        "from the top right": lambda row, col: (cols - 1 - col, rows - 1 - row),
    }
    line = set(map(frozenset, moves))
    kept = [name for name, image in images.items() if line == {frozenset(image(*at) for at in move) for move in line}]
    return str(turns), f"{crossings:,}", kept, [name for name in images if name not in kept]


def some_tours():
    yield from (find_tour(Board(7, 10, ["c3", "d3"]), closed=seed > 1, seed=seed, scramble=True) for seed in range(4))
    yield from (find_tour(Board(10, 10), seed=1, symmetry=symmetry) for symmetry in ("half", "quarter"))
    yield find_tour(Board(5, 8), seed=1, symmetry="half")
    yield find_tour(Board(3, 3, ["b2"]), seed=1)
    for size, start in (((3, 4), (0, 0)), ((3, 4), (1, 0)), ((3, 7), (0, 0))):
        yield from (Tour(Board(*size), path) for path in all_tours(squares_of(*size), start))


def test_turns_crossings_and_symmetries_are_those_of_the_drawn_line():
    seen = set()
    for tour in some_tours():
        facts, (turns, crossings, kept, broken) = description(tour.position), by_geometry(tour)
        assert (facts["Turns"], facts["Crossings"]) == (turns, crossings)
        assert [name for name in kept + broken if name in facts["Symmetry"]] == kept
        seen |= {(name, tour.is_closed) for name in kept}
    assert {("half turn", False), ("quarter turn", True), ("from the top left", True)} <= seen


def test_a_board_that_is_looked_at_in_bands_has_the_same_counts(monkeypatch):
    monkeypatch.setattr(features, "_BAND", 1)
    tour = find_tour(Board(53, 6), closed=True, seed=1, scramble=True)
    facts = description(tour.position)
    assert (facts["Turns"], facts["Crossings"]) == by_geometry(tour)[:2]


def test_beverleys_tour_is_semi_magic_in_check_and_on_the_about_sheet(cli):
    Path("it.csv").write_text("\n".join(",".join(map(str, row)) for row in BEVERLEY))
    turns, crossings, *_ = by_geometry(Tour(Board(8, 8), path_in(BEVERLEY)))
    facts = {
        "Symmetry": "none",
        "Sums": "semi-magic: every row and every column adds up to 260",
        "Turns": turns,
        "Crossings": crossings,
    }
    line = "it.csv is an open tour of the 8x8 board from a8 to c1.\n"
    assert cli("check it.csv")[1] == line
    assert cli("check it.csv --describe")[1] == line + "".join(
        f"  {key}: {text}\n" for key, text in {"Kind": "open", **facts}.items()
    )
    cli("export it.xlsx --from it.csv")
    assert facts.items() <= dict(openpyxl.load_workbook("it.xlsx")["About"].values).items()


def test_a_symmetric_export_is_described_and_read_back_as_one(cli):
    cli("export it.xlsx --size 6 --symmetry quarter")
    output = cli("check it.xlsx --describe")[1]
    assert "Kind: closed\n  Symmetry: the same after a half turn or a quarter turn\n  Sums: not magic" in output
    assert cli("show --from it.xlsx --symmetry half")[0] == 0
    cli("export plain.csv --closed --seed 1")
    assert "does not have that symmetry" in cli("show --from plain.csv --symmetry half")[2]


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        ([[2, 7, 6], [9, 5, 1], [4, 3, 8]], "magic: every row, every column and both diagonals add up to 15"),
        ([[7, 2, 6], [5, 9, 1], [3, 4, 8]], "semi-magic: every row and every column adds up to 15"),
        ([[1, 7, 6, 4], [8, 2, 3, 5]], "semi-magic: every row adds up to 18, and every column to 9"),
        ([[1, 4], [2, 3]], "not magic"),
    ],
)
def test_sums_of_grids_that_are_known_to_be_magic_or_not(numbers, words):
    assert sums_in_words(np.array(numbers)) == words

"""Solve. As built, the Board is P5:W12 of the sheet Tour."""

import re

import pytest

from tests.hosts.driver import not_under_wine
from tests.oracle import assert_is_tour, path_in, plain_warnsdorff

PURPLE = "7B1FA2"


def test_solve_keeps_the_ends_the_holes_and_the_typed_steps_and_tells_them_apart(book):
    book.enter(
        Size="5x6",
        StartSquare="a5",
        EndSquare="f1",
        Delay=1,
    )
    book.perform("clear")
    book.enter(**{"Tour!U5": "#", "Tour!P9": "#", "Tour!R6": 2, "Tour!Q8": 9})
    book.press("Solve")
    assert book.ending() == "Tour complete"
    path = path_in(book.grid())
    assert_is_tour(path, 5, 6, holes=[(0, 5), (4, 0)])
    assert [path[index] for index in (0, 1, 8, -1)] == [(0, 0), (1, 2), (3, 1), (4, 5)]
    assert [book.font(*path[index])[3] for index in (0, 1, 2, 8, 9)] == ["000000", PURPLE, "000000", PURPLE, "000000"]


@not_under_wine
def test_solve_gives_the_tour_of_the_command_line(book, cli):
    book.enter(Delay=0, Seed=5, StartSquare="e4", Closed="Yes")
    assert book.perform("solve") == "Closed tour complete"
    names = cli("show --moves --seed 5 --start e4 --closed")[1].split()
    assert [f"{'abcdefgh'[col]}{8 - row}" for row, col in path_in(book.grid())] == names


@not_under_wine
@pytest.mark.parametrize(
    ("entries", "words", "selected"),
    [
        ({"StartSquare": "a1", "EndSquare": "h8"}, "There is a tour if you set EndSquare to", None),
        ({"Tour!P5": "#", "Tour!W12": "#"}, "There is a tour if you type # on", None),
        ({"Tour!P5": 1, "Tour!Q5": 2}, "There is a tour if you delete the steps from 2|delete step 2", None),
        ({"Tour!P5": 7, "Tour!R8": 7}, "the number 7 is there twice", "R8"),
        ({"Tour!Q6": 99}, r"99 at b7 \(cell Q6\) is too high", "Q6"),
        ({"Tour!Q7": 0}, "steps count from 1", "Q7"),
    ],
)
def test_with_no_tour_solve_gives_the_reason_and_changes_nothing(book, entries, words, selected):
    book.enter(**entries)
    before = book.formulas("Tour!M4:X60"), book.font(0, 0)
    assert re.search(words, book.perform("solve"))
    assert (book.formulas("Tour!M4:X60"), book.font(0, 0)) == before
    assert book.selected() == (selected or "A1")


def test_on_a_full_board_solve_gives_the_verdict_and_selects_the_first_fault(book):
    path = plain_warnsdorff(4)
    numbers = [[path.index((row, col)) + 1 for col in range(8)] for row in range(8)]
    book.fill("Board", numbers)
    assert book.perform("solve").startswith("Tour complete: the Board holds a tour from h7 to d8")
    (row, col), (other_row, other_col) = path[20], path[43]
    numbers[row][col], numbers[other_row][other_col] = 44, 21
    book.fill("Board", numbers)
    assert book.perform("solve").startswith("Not a tour: 20 at ")
    assert (book.selected(), book.grid()) == (f"{'PQRSTUVW'[other_col]}{5 + other_row}", numbers)


@not_under_wine
def test_after_a_dead_end_solve_says_how_far_to_go_back_and_then_finishes(book):
    book.enter(Delay=0, StartSquare="a5", Rule="ordered")
    assert book.perform("start") == "Dead end after 60 of 64 squares"
    stuck = path_in(book.grid())
    step, times = map(int, re.search(r"go back to step (\d+) \(press Undo (\d+) time", book.perform("solve")).groups())
    assert (step + times, path_in(book.grid())) == (60, stuck)
    for _ in range(times):
        book.push_button("Undo")
    book.status(f"Playing: {step} of 64")
    book.press("Solve")
    assert "our complete" in book.ending()
    assert_is_tour(path_in(book.grid()), 8, 8)
    assert path_in(book.grid())[:step] == stuck[:step]


@not_under_wine
def test_solve_replaces_a_tour_that_a_run_left_if_the_settings_ask_for_another(book):
    book.enter(Delay=0, Seed=4)
    book.perform("start")
    assert book.perform("solve").startswith("Tour complete: the Board holds a tour from h7 to d8")
    book.enter(EndSquare="a1")
    assert "our complete" in book.perform("solve")
    assert path_in(book.grid())[-1] == (7, 0)
    book.enter(EndSquare="", Closed="Yes", StartSquare="e4")
    assert book.perform("solve") == "Closed tour complete"
    assert_is_tour(path_in(book.grid()), 8, 8, closed=True)
    assert path_in(book.grid())[0] == (4, 4)


@not_under_wine
def test_the_tour_that_replaces_another_keeps_the_typed_steps(book):
    book.enter(Delay=0, Seed=1, **{"Tour!P5": 1, "Tour!S8": 21, "Tour!R6": 64})
    book.perform("solve")
    book.enter(Seed=2, EndSquare="h8")
    first = path_in(book.grid())
    assert book.perform("solve").startswith("Closed tour complete: the Board holds")
    assert path_in(book.grid()) == first

    book.perform("clear")
    book.enter(EndSquare="h8", **{"Tour!P5": 1, "Tour!S8": 21})
    book.perform("solve")
    book.enter(EndSquare="a1")
    book.perform("solve")
    assert [path_in(book.grid())[index] for index in (0, 20, 63)] == [(0, 0), (3, 3), (7, 0)]


@not_under_wine
def test_a_tour_that_was_finished_by_hand_is_not_replaced(book):
    book.enter(Delay=0, Seed=4)
    book.perform("start")
    book.press("Undo")
    book.click(*plain_warnsdorff(4)[-1])
    book.ending()
    book.enter(Closed="Yes")
    assert "but it is not closed. For another, press Clear" in book.perform("solve")
    assert path_in(book.grid()) == plain_warnsdorff(4)

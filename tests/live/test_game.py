"""What a game decides. `test_by_hand.py` plays with real clicks."""

import random
import re

import pytest

from tests.oracle import SMALL_TOUR, assert_is_tour, is_jump, path_in, squares_of
from xl_knight.live.buttons import play
from xl_knight.live.buttons.context import ActionContext
from xl_knight.live.buttons.knight import ButtonKnight
from xl_knight.live.run import RunControl
from xl_knight.tours.board import Square
from xl_knight.tours.request import Request


def test_hints_lead_from_a_random_opening_to_a_closed_tour_round_holes(sheet):
    holes = [(2, 2), (2, 3)]
    sheet.enter(Size="6", Closed="Yes")
    sheet.put(c4="#", d4="#")
    source, path = random.Random(2), [(5, 1)]
    while len(path) < 9:
        path.append(source.choice([at for at in sorted(squares_of(6, 6, holes + path)) if is_jump(at, path[-1])]))
    step = int(re.search(r"no closed tour was left, so you are back at step (\d+)", sheet.play(*path, "H"))[1])
    assert path_in(sheet.grid()) == path[:step]
    for reached in range(step, 34):
        assert f"Playing: {reached} of 34" in sheet.play("H")
        ending = sheet.play(*sheet.marked("✪"))
    assert ending == f"Closed tour complete, with {34 - step + 1} hints."
    assert_is_tour(path_in(sheet.grid()), 6, 6, holes, closed=True)


def test_a_game_keeps_typed_steps_through_undo_and_stop(small):
    small.put(a1=3)
    assert small.play(*SMALL_TOUR[:2]).endswith("Click step 3 on a1.")
    assert small.note("B9") == "next 3"
    assert small.play(*SMALL_TOUR[2:4]).startswith("Playing: 4 of 12")
    small.perform("clear")
    small.put(a1=3)
    assert small.play(*SMALL_TOUR[:4], *"UUU").startswith("Playing: 1 of 12")
    assert small.play(presses="X") == "Stopped after 1 of 12 squares. Press Play to go on."
    assert [entry for row in small.grid() for entry in row if entry] == ["♞", 3]
    assert f"Square a1 (cell {small.address(2, 0)}) holds 3" in small.perform("start")


@pytest.mark.parametrize(
    ("entries", "status"),
    [
        ([], "Playing: click a square to start."),
        (["U"], "There is no move to take back. Playing: click a square to start."),
        ([(0, 0), (0, 0)], "Playing: 1 of 12 squares. Click a lit square."),
        ([(0, 0), (1, 2), (0, 0)], "Not there: a3 has been visited. Playing: 2 of 12 squares. Click a lit square."),
        ([(0, 0), (3, 1), (-1, 2), (1, 4), (1, -2)], "Playing: 1 of 12 squares. Click a lit square."),
        ([(0, 1), "H"], "Hint: no tour was left, so you are back at the empty Board, which has one. Playing: click"),
        ([(2, 1), (1, 3), (0, 1), (2, 0), (1, 2), (0, 0)], "Dead end after 6 of 12 squares. Press Undo, or Hint"),
        (SMALL_TOUR, "Tour complete, with no hints."),
    ],
)
def test_status_follows_the_clicks(small, entries, status):
    assert small.play(*entries).startswith(status)


def test_a_click_on_another_sheet_is_no_move(small):
    assert small.play((0, 0), sheet=2) == "Playing: click a square to start."


def test_clear_forgets_the_hints_of_the_game_before(small):
    small.play("H", SMALL_TOUR[0], "H")
    small.perform("clear")
    small.type(small.place(*SMALL_TOUR[0]), 1)
    assert small.play(*SMALL_TOUR[1:]) == "Tour complete, with no hints."


def test_undo_moves_the_cursor_off_the_board_so_that_the_same_square_can_be_clicked(small):
    small.play(*SMALL_TOUR[:3], "U")
    assert small.selected() == small.address(SMALL_TOUR[1][0], -1)


def test_hints_aim_for_the_settings_and_the_finish_tells_of_them(small):
    small.enter(EndSquare="a2", StartSquare="nowhere")
    assert "There is a whole tour that ends on a2 that way." in small.play("H", "H")
    small.enter(EndSquare="", Closed="Yes")
    assert "this Board has no closed tour at all" in small.play("H")
    assert small.play(*SMALL_TOUR) == "Tour complete, with no hints, but it is not closed."


def test_a_hint_that_runs_out_of_time_says_so_and_is_free(small, monkeypatch):
    monkeypatch.setattr(play.Deadline, "seconds_left", -1)
    assert "there was no time to tell" in small.play((0, 0), "H")
    assert small.play(*SMALL_TOUR[1:]) == "Tour complete, with no hints."


def test_after_a_whole_tour_play_begins_again_and_undo_goes_back(small):
    small.play(*SMALL_TOUR)
    assert small.play("U").startswith("Playing: 11 of 12")
    assert small.play(is_new=True).startswith("Playing: 11 of 12")
    small.play(SMALL_TOUR[-1])
    assert small.play(is_new=True) == "Playing: click a square to start. Undo brings back your game."
    assert small.filled() == 0


def test_a_tour_that_was_typed_is_not_cleared_for_a_new_game(small):
    small.fill("Board", [[SMALL_TOUR.index((row, col)) + 1 for col in range(4)] for row in range(3)])
    assert "Press Solve to keep the typed steps, or Clear" in small.play(is_new=True)
    assert small.filled() == 12


def test_play_draws_the_line_of_the_typed_steps_that_it_goes_on_from(sheet):
    sheet.put(a8=1, c7=2)
    sheet.play(is_new=True)
    assert sheet.grid("PathLine")[:2] == [[0.5 / 8, 7.5 / 8], [2.5 / 8, 6.5 / 8]]


def test_taking_back_the_first_move_takes_it_off_the_path_too(sheet):
    sheet.play((0, 0))
    assert sheet.grid("PathLine")[0] == [0.5 / 8, 7.5 / 8]
    sheet.play("U")
    assert sheet.grid("PathLine")[0] == ["", ""]


def test_a_given_step_is_back_on_its_square_as_soon_as_the_knight_retreats_from_it(small):
    small.put(a1=3)
    context = ActionContext(small.book, RunControl(small.book, None, lambda: False))
    contents = context.read_board()
    given = contents.position.steps()
    knight = ButtonKnight(context.display(contents, given), Request(contents.board, given))
    knight.take_over([Square(*square) for square in SMALL_TOUR[:3]])
    knight.show()
    knight.take_back()
    knight.show()
    assert [small.grid()[row][col] for row, col in SMALL_TOUR[:3]] == [1, "♞", 3]

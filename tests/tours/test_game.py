"""Games by hand. Whether a tour is left is settled here by brute force."""

import random

import pytest

from tests.oracle import all_tours, assert_is_tour, is_jump, squares_of
from xl_knight import Board, Square
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.game import Game


def opened_at_random(game, source, moves):
    game.move(source.choice(list(game.board)))
    while len(game.path) < moves and game.moves():
        game.move(source.choice(game.moves()))
    return game


@pytest.mark.parametrize("seed", range(12))
def test_following_the_hints_from_any_opening_ends_in_a_tour(seed):
    source, closed = random.Random(seed), seed % 3 == 0
    game = opened_at_random(Game(Board(8, 8), {}, closed), source, source.randrange(1, 40))
    hint = game.hint(Deadline())
    while hint.kind == "go back" and len(game.path) > hint.step:
        game.undo()
    while not game.is_won:
        square = game.hint(Deadline()).square
        assert game.objection(square) is None
        game.move(square)
    assert_is_tour(game.path, 8, 8, closed=closed)


@pytest.fixture(scope="module")
def tours_of_3x7():
    squares = squares_of(3, 7)
    return [tour for start in squares for tour in all_tours(squares, start)]


@pytest.mark.parametrize("end", [None, Square(0, 0)])
@pytest.mark.slow
def test_a_hint_is_a_move_of_a_tour_or_the_last_step_from_which_one_is_left(tours_of_3x7, end):
    tours = [tour for tour in tours_of_3x7 if end in (None, tour[-1])]
    kinds = set()
    for seed in range(80):
        source = random.Random(seed)
        game = opened_at_random(Game(Board(3, 7), {}, end=end), source, source.randrange(1, 9))
        path, hint = game.path, game.hint(Deadline())
        hopeful = max(count for count in range(len(path) + 1) if any(tour[:count] == path[:count] for tour in tours))
        if hopeful == len(path):
            assert any(tour[: len(path) + 1] == [*path, hint.square] for tour in tours)
        else:
            assert hint == ("go back", None, hopeful)
        kinds.add(hint.kind)
    assert kinds == {"move", "go back"}


def test_a_hint_says_when_there_never_was_a_tour_or_there_is_no_time():
    assert Game(Board(4, 4), {1: Square(0, 0)}).hint(Deadline()).kind == "no tour"
    assert Game(Board(8, 8), {1: Square(0, 0)}).hint(Deadline().within(-1)).kind == "unknown"


def test_a_move_is_allowed_only_to_a_lit_square_and_otherwise_gets_its_reason():
    board = Board(5, 5, ["c3"])
    game = Game(board, {1: board.square("a1"), 2: board.square("c2"), 4: board.square("b4"), 9: board.square("e1")})
    reasons = {board.name(square): game.objection(square) for square in Board(5, 5)}
    lit = {"a3", "d4", "e3"}
    assert {name for name, reason in reasons.items() if reason is None} == set(map(board.name, game.moves())) == lit
    assert [reasons[name] for name in ("c3", "a1", "a2", "e1")] == [
        "c3 is a hole",
        "a1 has been visited",
        "a2 is not a knight's move from c2",
        "e1 is kept for step 9",
    ]
    game.move(board.square("a3"))
    assert not is_jump(game.path[-1], board.square("b4"))
    assert (game.moves(), game.objection(board.square("b1"))) == ([], "step 4 is given on b4")
    for _ in range(5):
        game.undo()
    assert (game.path, game.objection(board.square("a5"))) == ([], None)


def test_a_hint_is_for_the_path_as_it_is_and_not_for_an_earlier_plan():
    board = Board(8, 8)
    for other in board.neighbours("d4"):
        game = Game(board, {1: board.square("d4")})
        game.hint(Deadline())
        game.move(other)
        assert game.hint(Deadline()).square in board.neighbours(other)


def test_a_closed_game_whose_start_is_no_jump_from_its_end_gets_no_move():
    board = Board(6, 6)
    game = Game(board, {1: board.square("a1")}, closed=True, end=board.square("f1"))
    assert game.hint(Deadline()) == ("go back", None, 0)

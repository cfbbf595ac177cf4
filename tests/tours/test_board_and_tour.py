from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import xl_knight
from tests.oracle import is_jump
from xl_knight import Board, InvalidTourError, Square, Tour, find_tour
from xl_knight.tours import position
from xl_knight.tours.board import distances, unreachable_from
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.position import CHUNK
from xl_knight.tours.tour import tour_from

TOUR_3X4 = ["a3", "c2", "a1", "b3", "d2", "b1", "c3", "d1", "b2", "d3", "c1", "a2"]


@pytest.mark.parametrize(("text", "square"), [("a1", (29, 0)), (" AB 30", (0, 27)), ("R1C1", (0, 0)), ("r1", (29, 17))])
def test_squares_are_named_as_in_chess_or_by_row_and_column(text, square):
    assert Board(30, 30).square(text) == square


def test_every_name_leads_back_to_its_square():
    board = Board(2, 800)
    assert all(board.square(board.name(square)) == square for square in board)


@pytest.mark.parametrize(
    ("squares", "words"),
    [
        (TOUR_3X4[:-1], "11 of the 12"),
        ([*TOUR_3X4[:-1], "d3"], "d3 is visited twice"),
        ([*TOUR_3X4[:-2], "a2", "c1"], "d3 to a2 is not a knight's move"),
        ([*TOUR_3X4[:-1], "e2"], "off the 3x4 board"),
        ([], "0 of the 12"),
    ],
)
def test_a_tour_cannot_be_made_of_anything_else(squares, words):
    with pytest.raises(InvalidTourError, match=words):
        Tour(Board(3, 4), squares)


def test_a_move_cannot_wrap_round_the_edge():
    with pytest.raises(InvalidTourError, match="not a knight's move"):
        Tour(Board(8, 8), [Square(0, 7), Square(2, 1)])  # ten squares on in reading order, like a real jump


def test_numbers_have_zero_at_holes_and_cannot_be_changed():
    tour = find_tour(Board(8, 8, without=[Square(3, 3), Square(3, 4)]), start="a1", seed=1)
    assert (len(tour), tour.numbers[7, 0], tour.numbers[3, 3], tour.numbers.max()) == (62, 1, 0, 62)
    with pytest.raises(ValueError, match="read-only"):
        tour.numbers[0, 0] = 1


def test_the_check_sees_a_bad_move_at_the_seam_between_two_chunks():
    squares = list(find_tour(Board(200, 200), "a1", seed=1))
    for seam in (CHUNK - 1, CHUNK, CHUNK + 1):
        assert not is_jump(squares[seam - 1], squares[-1])
        with pytest.raises(InvalidTourError, match="not a knight's move"):
            Tour(Board(200, 200), squares[:seam] + squares[: seam - 1 : -1])


@pytest.mark.parametrize(
    ("route", "words"),
    [([0, 6, 8], "lands on the hole a1"), ([0, -3], "leaves the 3x4 board"), ([6, 12], "leaves the 3x4 board")],
)
def test_a_solvers_route_is_checked_for_holes_and_edges(route, words):
    with pytest.raises(InvalidTourError, match=words):
        tour_from(Board(3, 4, ["a1"]), np.array(route, np.int32))


def test_a_board_answers_in_names_and_in_squares():
    board = Board(8, 8, ["b3"])
    assert (board.square("e4"), board.name((4, 4)), board.name("r6c2")) == ((4, 4), "e4", "b3")
    assert board.neighbours("a1") == [Square(6, 2)]
    assert [value in board for value in ("e4", (0, 7), "b3", "i1", (8, 0), (0, -1), "no", 5)] == [True] * 2 + [
        False
    ] * 6
    with pytest.raises(ValueError, match="b3 is a hole"):
        board.square("b3")
    with pytest.raises(ValueError, match="off the 8x8 board, whose squares run from a1 to h8"):
        board.name((0, 8))


def test_a_tour_is_a_sequence_that_compares_by_its_squares():
    tour = Tour(Board(3, 4), TOUR_3X4)
    assert (tour.names, tour[:3], tour[::-11]) == (TOUR_3X4, [(0, 0), (1, 2), (2, 0)], [(1, 0), (0, 0)])
    assert "a1" in tour
    assert (2, 0) in tour
    assert "e1" not in tour
    assert len({tour, Tour(Board(3, 4), TOUR_3X4), Tour(Board(3, 4), TOUR_3X4[::-1])}) == 2
    assert tour != Tour(Board(3, 5, ["e1", "e2", "e3"]), TOUR_3X4)
    assert tour != list(tour)


def test_a_tour_prints_as_its_board_and_a_notebook_draws_it():
    tour = Tour(Board(2, 3, ["a2", "b2", "b1", "c1"]), ["a1", "c2"])
    assert str(tour) == "   a b c\n2  # # 2\n1  1 # #"
    assert ElementTree.fromstring(tour._repr_svg_()).tag.endswith("svg")
    assert find_tour(Board(500, 500))._repr_svg_() is None


@pytest.mark.parametrize("board", [5, "5", "5x5", Board(5)])
def test_a_board_may_be_written_as_its_size_wherever_one_is_wanted(board):
    tour = xl_knight.find_tour(board, "a1", seed=7)
    assert (tour.board, tour.seed, Tour(board, tour).seed) == (Board(5, 5), 7, None)
    assert xl_knight.count_tours(board, "a1") == xl_knight.estimate_tours(board, "a1").value == 304
    assert next(xl_knight.all_tours(board)).board == Board(5, 5)


def test_a_tour_tells_where_a_square_comes():
    tour = xl_knight.find_tour(Board(8, without=["a1", "b1"]), seed=1)
    assert [tour.index(name) for name in tour.names] == list(range(62))
    with pytest.raises(ValueError, match="a1 is a hole"):
        tour.index("a1")


def test_the_names_for_type_hints_are_the_types_that_a_program_meets():
    seen = []
    attempt = xl_knight.try_rule(5, "a1", lambda walk: seen.append(walk) or walk.moves())
    assert (type(attempt), type(seen[0])) == (xl_knight.Attempt, xl_knight.Walk)
    assert type(xl_knight.estimate_tours("3x4")) is xl_knight.Estimate
    assert f'version = "{xl_knight.__version__}"' in (Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8")


@pytest.mark.parametrize("order", [[5, 7, 6, 3, 1, 8, 4, 2], np.array([5, 7, 6, 3, 1, 8, 4, 2]), 57631842])
def test_an_order_may_be_numbers(order):
    assert xl_knight.try_rule(8, "a1", "ordered", order=order, back_up=True).dead_ends == 35


def test_the_end_is_checked_on_a_board_of_one_square(cli):
    assert cli("show --size 1 --start a1 --end z9")[0] == 2


def test_an_n_before_a_square_is_the_knight_unless_the_board_has_that_file():
    assert [Board(3, cols).square("Nd1").col for cols in (367, 368)] == [3, 367]


def test_one_hole_needs_no_list_and_a_pair_must_be_whole_numbers():
    assert Board(5, 5, "a1") == Board(5, 5, Square(4, 0)) == Board(5, 5, ["a1"]) != Board(5, 5)
    assert Board(5, 5) != (5, 5)
    with pytest.raises(ValueError, match="is not a square"):
        Board(5, 5).square((1, 1.5))


def test_distances_stop_at_their_limit():
    found = distances(Board(8, 8), Square(0, 0), 2, Deadline())
    assert (found[1, 2], found[0, 2], max(found.values()), len(found)) == (1, 2, 2, 12)


@pytest.mark.parametrize("origin", [(0, 0), (1, 1), (2, 4)])
def test_the_squares_out_of_reach_are_those_that_no_search_meets(origin):
    board = Board(3, 5, [(0, 2), (2, 2), (0, 3)])
    reached = [origin]
    for at in reached:
        reached += [one for one in board if abs((at[0] - one[0]) * (at[1] - one[1])) == 2 and one not in reached]
    assert unreachable_from(board, Square(*origin)) == [square for square in board if square not in reached]


@pytest.mark.parametrize("at", range(11))
def test_a_wrong_move_is_found_wherever_the_chunks_meet(monkeypatch, at):
    monkeypatch.setattr(position, "CHUNK", 5)
    route = np.array([0, 6, 8, 1, 7, 9, 2, 11, 5, 3, 10, 4])
    assert position.first_bad_move(4, route) is None
    assert position.first_bad_move(4, np.r_[route[: at + 1], route[at]]) == at


@pytest.mark.parametrize(
    ("rows", "piece", "step"),
    [
        ([[1, 0, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]], (2, 0), 3),
        ([[1, 4, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]], (2, 0), 3),
        ([[1, 4, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]], (1, 3), 5),
        ([[1, 4, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]], (1, 1), 3),
        ([[0, 4, 0, 0], [0, 0, 2, 0], [3, 0, 0, 0]], (0, 0), 1),
        ([[0, 4, 0, 0], [0, 0, 2, 0], [3, 0, 0, 0]], (1, 3), 5),
        ([[0, 4, 0, 0], [0, 0, 0, 0], [3, 0, 0, 0]], (1, 3), 1),
    ],
)
def test_the_piece_fills_the_first_gap_unless_it_only_fits_after_the_highest(rows, piece, step):
    assert position.step_of_piece(np.array(rows), Square(*piece)) == step


def test_a_board_of_a_subclass_equals_the_plain_board():
    class Mine(Board):
        pass

    assert {Mine(5), Board(5, 5)} == {Board(5)}
    assert Mine(5) != Mine(5, without="a1")

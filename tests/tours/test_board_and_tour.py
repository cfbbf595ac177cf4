import pytest

from xl_knight import Board, InvalidTourError, Square, Tour, find_tour
from xl_knight.tours.board import name_of, square_of

TOUR_3X4 = ["a3", "c2", "a1", "b3", "d2", "b1", "c3", "d1", "b2", "d3", "c1", "a2"]


@pytest.mark.parametrize(("text", "square"), [("a1", (29, 0)), (" AB 30", (0, 27)), ("R1C1", (0, 0)), ("r1", (29, 17))])
def test_squares_are_named_as_in_chess_or_by_row_and_column(text, square):
    assert square_of(Board(30, 30), text) == square


def test_every_name_leads_back_to_its_square():
    board = Board(2, 800)
    assert all(square_of(board, name_of(board, square)) == square for square in board)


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

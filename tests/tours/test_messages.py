"""Whole messages, word for word: what is claimed, why, and the way out."""

import random

import pytest

from tests.oracle import all_tours, reference, size, squares_of
from xl_knight import Board, GaveUpError, NoTourError, Square, Tour, export_tour, find_tour
from xl_knight.tours.features import keeps
from xl_knight.tours.puzzles.making import make_puzzles
from xl_knight.tours.request import Request, make_request
from xl_knight.tours.solving.reasons import impossibility_reason
from xl_knight.tours.symmetry import HALF_TURN

COLOURS = "every jump lands on the other colour"


@pytest.mark.parametrize(
    ("board", "options", "message"),
    [
        (
            Board(5, 5),
            {"closed": True},
            f"The 5x5 board has no closed tour: {COLOURS}, so it takes an even number of moves to come home, and 25 is "
            "an odd number of squares. There is a tour if you use Board(5, 6), or if you leave out closed.",
        ),
        (
            Board(1, 9),
            {},
            "The 1x9 board has no tour: a knight has no room to jump on it. There is a tour if you use Board(3, 9).",
        ),
        (
            Board(2, 9),
            {},
            "The 2x9 board has no tour: every jump goes two squares along it, so every other line cannot be reached. "
            "There is a tour if you use Board(3, 9).",
        ),
        (
            Board(5, 5),
            {"end": "b1"},
            f"No tour of the 5x5 board ends at b1: {COLOURS}, and only 12 of the 25 squares are light. The tour must "
            "start and end on a dark square. There is a tour if you pass end='b2'.",
        ),
        (
            Board(5, 5),
            {"clues": {4: "a1"}},
            f"No tour of the 5x5 board has step 4 at a1: {COLOURS}, and 13 of the 25 squares are dark. So the odd "
            "steps, and only those, are dark. There is a tour if you leave out the given step 4.",
        ),
        (
            Board(8, 8),
            {"start": "a1", "end": "h8", "clues": {2: "b3"}},
            f"No tour of the 8x8 board ends at h8, with the other steps as they are given: {COLOURS}, so 62 moves "
            "after the light square b3 the knight stands on a light one. There is a tour if you leave out end.",
        ),
        (
            Board(8, 8),
            {"clues": {1: "b3", 2: "d4", 3: "c2", 4: "a1"}},
            "No tour of the 8x8 board has step 4 at a1, with the other steps as they are given: every jump from there "
            "is taken, so it is a dead end. There is a tour if you leave out the given steps from 3 to 4.",
        ),
        (
            Board(8, 8, ["b3", "c2"]),
            {},
            "The 8x8 board with 2 holes has no tour: a1 cannot be reached from c6 by any series of jumps. "
            "There is a tour if you make a hole of a1.",
        ),
    ],
)
def test_a_refusal_word_for_word(board, options, message):
    with pytest.raises(NoTourError) as refusal:
        find_tour(board, **{"seed": 1, **options})
    assert str(refusal.value) == message


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: find_tour([8, 8]), "is not a board"),
        (
            lambda: find_tour(Board(5, 5), clues={26: "a1"}),
            "a1 cannot be step 26: a tour of this board has steps 1 to 25",
        ),
        (lambda: find_tour(Board(5, 5), clues={0: "a1"}), "a1 cannot be step 0"),
        (lambda: find_tour(Board(5, 5), "a1", clues={1: "c3"}), "Step 1 is given as both a1 and c3"),
        (
            lambda: find_tour(Board(5, 5), "a1", clues={3: "a1"}),
            "step 1 and step 3, but a tour visits it once. Keep one",
        ),
        (lambda: find_tour(Board(5, 5), rule="ordered", order="1234567"), "is not an order"),
        (lambda: Board(1, 2, ["a1", "b1"]), "Every square of the 1x2 board is a hole"),
        (lambda: export_tour([], "it.csv"), "is not a Tour"),
    ],
)
def test_a_bad_argument_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize(
    ("board", "level", "way_out"),
    [(Board(1, 1), "easy", "Use a larger board."), (Board(3, 3, ["b2", "a1"]), "hard", "or choose an easier level.")],
)
def test_an_easier_level_is_offered_only_if_there_is_one(board, level, way_out):
    with pytest.raises(GaveUpError) as failure:
        make_puzzles(make_request(board, seed=1), [level])
    assert str(failure.value).endswith(way_out)


def test_a_tour_of_a_lopsided_board_has_no_symmetry():
    assert not keeps(HALF_TURN, Tour(Board(3, 3, ["b2", "a1"]), ["b3", "c1", "a2", "c3", "b1", "a3", "c2"]))
    assert repr(Board(3, 3, ["b2"])) == f"Board(3, 3, without=[{Square(1, 1)!r}])"


def test_an_end_is_blamed_when_two_corners_must_be_the_ends():
    with pytest.raises(NoTourError, match=r"starts at c3: .* \(a1, f1\), and a tour has only two ends"):
        find_tour(Board(6, 6, ["b3", "e3"]), "c3")


def test_a_refusal_blames_the_board_only_if_no_start_has_a_tour(monkeypatch):
    monkeypatch.setattr("xl_knight.tours.solving.solve.suggestions_for", lambda *_: [])
    source = random.Random(1)
    blamed_on_the_start = 0
    for _ in range(12):
        board = Board(4, 5, source.sample(sorted(squares_of(4, 5)), source.choice((1, 2))))
        has_a_tour = {start: any(all_tours(list(board), start)) for start in board}
        for start in (start for start in board if not has_a_tour[start]):
            with pytest.raises(NoTourError) as refusal:
                find_tour(board, start)
            assert not (" has no tour:" in str(refusal.value) and any(has_a_tour.values()))
            blamed_on_the_start += "four wide" in str(refusal.value) and "starts at" in str(refusal.value)
    assert blamed_on_the_start


def test_a_conflict_on_a_board_too_large_to_try_offers_its_ways_out_with_no_promise():
    with pytest.raises(ValueError, match=r"Leave out rule, or leave out scramble\.$"):
        find_tour(120, "a1", rule="roth", scramble=True)


@pytest.mark.parametrize(
    ("board", "options", "claim", "words"),
    [
        (Board(1), {"closed": True}, "has no closed tour", "a single square has no jump back to itself"),
        (Board(6, 6, ["a1", "c1"]), {}, "has no tour", "it has 16 dark and 18 light squares"),
        (Board(9, 4), {"closed": True}, "has no closed tour", "A loop would have to alternate"),
        (Board(4, 9), {"end": "e2"}, "ends at e2", "A tour with an end on an inner line"),
        (Board(9, 4), {"start": "c5"}, "starts at c5", "A tour with an end on an inner line"),
        (Board(5, 5, ["b3", "c2"]), {"start": "a1"}, "has no tour", "a1 cannot be reached from"),
        (Board(4, 4, ["b2"]), {}, "has no tour", "5 pieces, but a path that is cut in 3 places has at most 4"),
        (
            Board(4, 7, ["a3", "f1"]),
            {"closed": True},
            "has no closed tour",
            "7 pieces, but a loop that is cut in 6 places has at most 6",
        ),
        (
            Board(4, 7, ["c2", "e1"]),
            {"end": "g3"},
            "ends at g3",
            "8 pieces, but a path that loses one end and is cut in 6 places has at most 7",
        ),
        (
            Board(4, 7, ["a2", "d4"]),
            {"start": "b4", "end": "c2"},
            "goes from b4 to c2",
            "9 pieces, but a path that is cut in 7 places has at most 8",
        ),
        (
            Board(3, 4),
            {"start": "d3", "end": "a3"},
            "goes from d3 to a3",
            "4 groups .* loses both ends and is cut in 2 places has at most 3",
        ),
        (
            Board(4, 4, ["a1", "c4"]),
            {"closed": True},
            "has no closed tour",
            "take away b2 and c3, .* 3 groups .* a loop that is cut in 2 places",
        ),
        (
            Board(4, 4, ["a1", "c4"]),
            {"closed": True, "start": "b2"},
            "has no closed tour",
            "a loop that is cut in 2 places has at most 2",
        ),
    ],
)
def test_an_argument_counts_the_squares_and_pieces_that_the_board_has(board, options, claim, words):
    with pytest.raises(NoTourError, match=f"{claim}: .*{words}"):
        find_tour(board, seed=1, **options)


def test_on_a_rectangle_the_quick_arguments_refuse_just_what_has_no_tour():
    for name, facts in reference("starts").items():
        rows, cols = size(name)
        starts = set(map(tuple, facts["open_starts"]))
        for board, expected in ((Board(rows, cols), starts), (Board(cols, rows), {at[::-1] for at in starts})):
            assert {at for at in board if not impossibility_reason(Request(board, {1: at}))} == expected, board
            assert (impossibility_reason(Request(board, closed=True)) is None) == facts["closed"], board

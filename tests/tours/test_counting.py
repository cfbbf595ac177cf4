import random
from pathlib import Path

import pytest

from tests.oracle import all_tours, is_jump, solutions, squares_of
from xl_knight import Board, GaveUpError, Square, count_tours
from xl_knight.tours import counting
from xl_knight.tours.puzzles.making import make_puzzles
from xl_knight.tours.request import Request, make_request
from xl_knight.tours.rules.search import Tally, search
from xl_knight.tours.rules.table import RULES


@pytest.mark.parametrize(
    ("rows", "cols", "tours"),
    [
        (1, 1, 1),
        (3, 3, 0),
        (3, 4, 16),
        (3, 7, 104),
        (8, 3, 792),
        (4, 5, 164),
        (4, 6, 1488),
        (5, 5, 1728),
        (6, 6, 6_637_920),
        (4, 10, 2_426_224),
    ],
)
def test_count_matches_the_published_totals(rows, cols, tours):
    assert count_tours(Board(rows, cols)) == tours  # OEIS A169696 and A079137, doubled; A165134


@pytest.mark.parametrize(("start", "tours"), [((0, 0), 304), ((2, 2), 64), ((1, 1), 56), ((0, 2), 56), ((0, 1), 0)])
def test_count_from_one_start_of_5x5(start, tours):
    assert count_tours(Board(5, 5), Square(*start)) == tours


@pytest.mark.parametrize(("rows", "cols", "loops"), [(3, 10, 16), (5, 6, 8), (5, 5, 0), (5, 8, 44_202)])
def test_each_closed_tour_counts_once_in_each_direction(rows, cols, loops):
    assert count_tours(Board(rows, cols), closed=True) == 2 * loops  # OEIS A070030, A175855


@pytest.mark.parametrize(("side", "tours"), [(5, 320), (6, 1984), (7, 388_312), (8, 7_894_584)])
def test_count_of_tours_that_obey_warnsdorff(side, tours):
    assert count_tours(Board(side, side), rule="warnsdorff") == tours


@pytest.mark.parametrize(("rule", "searched_by"), [(None, "farthest"), ("warnsdorff", "ordered")])
@pytest.mark.parametrize(
    ("board", "closed"), [(Board(4, 5), False), (Board(3, 8), False), (Board(3, 10), True)], ids=str
)
def test_the_counter_agrees_with_the_one_search(board, closed, rule, searched_by):
    for start in (square for square in board if square.col <= board.cols // 2):  # the others mirror these
        events = search(Request(board, closed=closed).walk_from(start), RULES[searched_by], Tally())
        assert count_tours(board, start, closed=closed, rule=rule) == list(events).count("tour")


def test_the_counts_of_two_shapes_are_the_known_ones():
    assert count_tours(Board(4, 5, ["e4"])) == 288
    assert count_tours(Board(3, 8, ["h1", "h2"]), closed=True) == 8  # OEIS A383660, doubled


def obeys_warnsdorff(path, squares, given):
    """The given steps narrow the choice first, and the fewest exits are counted among the moves that are left."""
    for step in range(1, len(path)):
        free = squares - set(path[:step])
        moves = [at for at in free - set(given.values()) if is_jump(path[step - 1], at)]
        exits = {at: sum(is_jump(at, other) for other in free) for at in moves}
        if step + 1 not in given and exits[path[step]] > min(exits.values()):
            return False
    return True


def test_counts_on_random_shapes_with_ends_and_steps_are_those_of_brute_force():
    counted = 0
    for seed in range(60):
        source = random.Random(seed)
        rows, cols = source.choice([(4, 4), (3, 6), (4, 5), (5, 4)])
        holes = source.sample(sorted(squares_of(rows, cols)), source.randrange(1, 5))
        squares = squares_of(rows, cols, holes)
        margin = seed % 2 * 6  # with it, a mask no longer fits a machine word
        board = Board(rows + margin, cols + margin, squares_of(rows + margin, cols + margin) - squares)
        tours = [path for start in sorted(squares) for path in all_tours(squares, start)]
        loops = [path for path in tours if is_jump(path[0], path[-1])]
        assert count_tours(board) == len(tours)
        assert count_tours(board, closed=True) == len(loops) // len(squares)
        for closed, paths in ((False, tours), (True, loops)) if tours else ():
            for size in (1, 2, 3):
                model = source.choice(paths or tours)
                steps = source.sample([1, len(squares), *source.sample(range(2, len(squares)), 2)], size)
                given = {step: model[step - 1] for step in steps}
                fitting = [path for path in paths if all(path[step - 1] == at for step, at in given.items())]
                assert count_tours(board, closed=closed, clues=given) == len(fitting), (seed, given)
                obeying = sum(obeys_warnsdorff(path, squares, given) for path in fitting)
                assert count_tours(board, closed=closed, clues=given, rule="warnsdorff") == obeying, (seed, given)
                counted += len(fitting) > 1
    assert counted > 15


def test_a_puzzle_has_one_solution_and_more_with_clues_taken_away(cli):
    [large] = make_puzzles(make_request(Board(12, 12), seed=1), ["medium"])
    Path("puzzle.txt").write_text("\n".join(large.position.lines()))
    assert cli("count --from puzzle.txt") == (0, "1\n", "The given steps have exactly one solution.\n")
    [small] = make_puzzles(make_request(Board(6, 6), seed=1), ["hard"])
    fewer = {step: square for index, (step, square) in enumerate(small.clues.items()) if index % 2 == 0}
    assert count_tours(Board(6, 6), clues=fewer) == len(solutions(squares_of(6, 6), fewer, most=5000)) > 1
    assert cli("count --size 4x5 --without e4")[1] == "288\n"
    ends = [path[-1] for path in all_tours(squares_of(4, 5), (3, 0))]
    assert cli("count --size 4x5 --start a1 --end e4")[1] == f"{ends.count((0, 4))}\n"


def test_a_count_that_is_too_large_for_all_starts_at_once_is_made_one_start_at_a_time(monkeypatch):
    monkeypatch.setattr(counting, "MAX_POSITIONS", 300)
    with pytest.raises(GaveUpError):
        counting._Counter(Request(Board(5, 5)), counting.Deadline()).tours_from(
            dict.fromkeys(counting.distinct_starts(Request(Board(5, 5))), 1)
        )
    assert count_tours(Board(5, 5)) == 1728


def test_a_count_out_of_reach_gives_up_at_either_limit(monkeypatch):
    with pytest.raises(GaveUpError, match="time limit"):
        count_tours(Board(8, 8), time_limit=0.1)
    monkeypatch.setattr(counting, "MAX_POSITIONS", 10_000)
    with pytest.raises(GaveUpError, match="memory limit of 10,000"):
        count_tours(Board(8, 8))
    with pytest.raises(ValueError, match="Use warnsdorff, or none"):
        count_tours(Board(5, 5), rule="roth")

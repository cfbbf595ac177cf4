import random
from itertools import count, permutations
from pathlib import Path

import pytest

import xl_knight
from tests.oracle import all_tours, is_jump, solutions, squares_of
from xl_knight import Board, GaveUpError, Square, count_tours, estimate_tours, find_tour
from xl_knight.errors import CutSquares, FillHoles, Use, Wording, either
from xl_knight.tours import counting
from xl_knight.tours.counting import estimating, frontier, layers
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.puzzles.making import make_puzzles
from xl_knight.tours.request import Request, make_request
from xl_knight.tours.rules.search import SearchStats, search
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


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "searched_by"), [(None, "farthest"), ("warnsdorff", "ordered")])
@pytest.mark.parametrize(
    ("board", "closed"), [(Board(4, 5), False), (Board(3, 8), False), (Board(3, 10), True)], ids=str
)
def test_the_counter_agrees_with_the_one_search(board, closed, rule, searched_by):
    for start in (square for square in board if square.col <= board.cols // 2):  # the others mirror these
        events = search(Request(board, closed=closed).walk_from(start), RULES[searched_by], SearchStats())
        assert count_tours(board, start, closed=closed, rule=rule) == list(events).count("tour")


def test_the_counts_of_two_shapes_are_the_known_ones():
    assert count_tours(Board(4, 5, ["e4"])) == 288
    assert count_tours(Board(3, 8, ["h1", "h2"]), closed=True) == 8  # OEIS A383660, doubled


def obeys_warnsdorff(path, squares):
    for step in range(1, len(path)):
        free = squares - set(path[:step])
        exits = {at: sum(is_jump(at, other) for other in free) for at in free if is_jump(path[step - 1], at)}
        if exits[path[step]] > min(exits.values()):
            return False
    return True


@pytest.mark.slow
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
                obeying = sum(obeys_warnsdorff(path, squares) for path in fitting)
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "cols", "closed", "undirected"),
    [
        (3, 40, True, 11010065269439104),  # DYNAHAM
        (20, 3, True, 1448416),  # OEIS A383660
        (4, 12, False, 36486328),  # A079137
        (5, 10, True, 13311268),  # A383661
        (5, 10, False, 7886117822),  # A083386
        (8, 6, True, 55488142),  # A175881
    ],
)
def test_the_frontier_reaches_the_published_counts(rows, cols, closed, undirected):
    assert count_tours(Board(rows, cols), closed=closed) == 2 * undirected


def test_a_count_is_exact_however_many_words_it_takes(monkeypatch):
    expected = count_tours(Board(3, 100))
    monkeypatch.setattr(frontier, "_LIMB_BITS", 17)
    assert count_tours(Board(3, 40), closed=True) == 2 * 11010065269439104
    assert count_tours(Board(100, 3)) == expected > 2**170


def random_request(source):
    rows, cols = source.choice([(3, 8), (4, 6), (5, 5), (7, 3), (6, 4), (3, 10), (5, 6), (6, 6)])
    holes = source.sample(sorted(squares_of(rows, cols)), max(rows * cols - 28, source.choice([0, 1, 2])))
    board = Board(rows, cols, holes)
    start, end = source.sample(list(board), 2)
    closed = source.random() < 0.3
    end = source.choice(board.neighbours(start) or [None]) if closed else end
    return make_request(board, start=source.choice([None, start]), end=source.choice([None, end]), closed=closed)


@pytest.mark.slow
def test_the_two_counters_agree_on_seeded_shapes():
    counts = []
    for seed in range(250):
        request = random_request(random.Random(seed))
        counts.append(frontier.count_by_the_frontier(request, Deadline()))
        if counting.may_have_tours(request):
            assert counts[-1] == layers.count_in_layers(request, Deadline()), request
        else:
            assert counts[-1] == 0, request
    assert sum(map(bool, counts)) > 50


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_an_end_only_narrows_a_count_and_a_list(seed):
    source = random.Random(seed)
    closed, rule = seed % 4 == 3, "warnsdorff" if seed % 2 else None
    board = Board(3, 10) if closed else source.choice([Board(5, 5), Board(4, 5, ["e4"]), Board(3, 8)])
    model = find_tour(board, closed=closed, seed=seed)
    options = {"start": source.choice([None, model[0]]), "closed": closed, "rule": rule}
    options["clues"] = source.choice([{}, {7: model[6]}])
    ends = [tour[-1] for tour in xl_knight.all_tours(board, **options)]
    assert len(ends) == count_tours(board, **options)
    for end in set(board) - {options["start"], *options["clues"].values()}:
        if not (closed and options["start"]) or is_jump(end, options["start"]):
            assert count_tours(board, end=end, **options) == ends.count(end)
            assert len(list(xl_knight.all_tours(board, end=end, **options))) == ends.count(end)


def test_the_frontier_counts_the_paths_between_any_two_ends():
    board = Board(3, 4)
    ends = [(path[0], path[-1]) for start in board for path in all_tours(set(board), start)]
    for start, end in permutations(board, 2):
        assert frontier.count_by_the_frontier(make_request(board, start=start, end=end), Deadline()) == ends.count(
            (start, end)
        )
    loop = Board(3, 3, ["b2"])  # whose one loop is no path between two squares that are not a jump apart
    assert frontier.count_by_the_frontier(make_request(loop, start="c1", end="b1"), Deadline()) == 0


def test_no_tour_from_a1_of_5x5_that_obeys_the_rule_ends_on_e1():
    assert count_tours(Board(5, 5), "a1", "e1", rule="warnsdorff") == 0


def test_a_count_that_is_too_large_for_all_starts_at_once_is_made_one_start_at_a_time(monkeypatch):
    monkeypatch.setattr(layers, "MAX_POSITIONS", 300)
    request = Request(Board(5, 5))
    with pytest.raises(GaveUpError):
        layers.LayerCounter(request, Deadline()).tours_from(layers.weighted_starts(request))
    assert layers.count_in_layers(request, Deadline()) == 1728


def test_a_count_out_of_reach_advises_only_what_can_work(cli, monkeypatch):
    status, _, message = cli("count")
    assert (status, "Use --estimate." in message, "time-limit" in message) == (3, True, False)
    monkeypatch.setattr(frontier, "MAX_WORDS", 10_000)
    assert cli("count --size 5x20")[2].endswith("1 GB of memory. Use a smaller board.\n")
    assert "Raise --time-limit." in cli("count --size 3x1000 --closed --time-limit 0.05")[2]
    assert "the limit is 4,000 squares" in cli("count --size 3x2000")[2]
    with pytest.raises(ValueError, match="Use warnsdorff, or none"):
        count_tours(Board(5, 5), rule="roth")


@pytest.fixture
def small_samples(monkeypatch):
    monkeypatch.setattr(estimating, "POSITIONS", 150)
    monkeypatch.setattr(estimating, "count_if_quick", lambda request, deadline: None)


@pytest.mark.slow
def test_an_estimates_interval_mostly_holds_the_truth(small_samples):
    cases = [(Board(5, 6), False, 37568), (Board(6, 6), True, 2 * 9862), (Board(5, 6), False, 37568)]  # OEIS
    found = [
        (estimate_tours(board, closed=closed, seed=seed), truth) for seed, (board, closed, truth) in enumerate(cases)
    ]
    assert sum(low <= truth <= high for (_, low, high), truth in found) >= 2
    assert all(0.75 * truth < low < value < high < 1.25 * truth for (value, low, high), truth in found)
    assert estimate_tours(Board(5, 6), seed=0) == found[0][0] != found[2][0]


@pytest.mark.slow
def test_closed_tours_by_the_rule_are_estimated_from_every_start(small_samples):
    exact = count_tours(Board(6, 6), closed=True, rule="warnsdorff")
    assert estimate_tours(Board(6, 6), closed=True, rule="warnsdorff", seed=1).value == pytest.approx(exact, rel=0.25)


def test_the_interval_is_students():
    """Eight 90s and eight 110s have a standard error of 2.582, and t is 2.131."""
    assert estimating.interval_of([90, 110] * 8) == pytest.approx((100, 94.498, 105.502), abs=0.001)


@pytest.mark.parametrize("totals", [[0] * 16, [0] * 15 + [900], [1] * 14 + [50, 70]])
def test_an_estimate_gives_up_where_a_few_runs_carry_the_weight(totals):
    with pytest.raises(GaveUpError, match="disagree too much"):
        estimating.interval_of(totals)


@pytest.mark.parametrize(
    ("options", "count"),
    [("--size 4x16 --without o4,o1 --start d4 --end o2", 819529), ("--size 5 --rule warnsdorff --closed", 0)],
)
def test_a_count_that_is_quick_is_given_in_place_of_an_estimate(cli, options, count):
    assert cli(f"count {options} --estimate --seed 2")[1].startswith(f"{count} is the exact count")


@pytest.mark.slow
def test_the_command_says_that_it_is_an_estimate_and_refuses_a_large_board(cli, small_samples):
    number, words = cli("count --size 6 --estimate --seed 1")[1].split(" ", 1)
    assert (float(number), words.startswith("is an estimate")) == (pytest.approx(6_637_920, rel=0.2), True)
    assert "the limit is 64 squares" in cli("count --size 9 --estimate")[2]
    assert "Add --estimate" in cli("count --size 5 --seed 1")[2]
    assert "too big to list: the limit is 400" in cli("list --size 3x200")[2]


def test_the_librarys_ways_out_are_python():
    wording = Wording()
    ways = [Use("estimate", ""), Use("seed", "7"), Use("start", "a1"), FillHoles(("a1",)), FillHoles(("a1", "b2"))]
    ways += [CutSquares(("a1",)), CutSquares(("a1", "b2"))]
    assert [wording.sentences(either(way)) for way in ways] == [
        *("Call estimate_tours.", "Pass seed=7.", "Pass start='a1'.", "Fill the hole at a1."),
        *("Fill the holes at a1 and b2.", "Make a hole of a1.", "Make holes of a1 and b2."),
    ]


@pytest.mark.parametrize(
    ("rows", "cols", "options", "tours"), [(3, 7, {}, 104), (7, 3, {}, 104), (5, 5, {"start": (2, 3)}, 304)]
)
def test_a_rectangle_within_a_border_of_holes_has_the_rectangles_count(rows, cols, options, tours):
    inside = {(row + 2, col + 3) for row, col in squares_of(rows, cols)}
    assert count_tours(Board(10, 11, squares_of(10, 11) - inside), **options) == tours


def test_a_long_count_gives_up_as_soon_as_it_is_plainly_too_slow(monkeypatch):
    monkeypatch.setattr("time.monotonic", count().__next__)  # a second for each of the 900 squares
    with pytest.raises(GaveUpError, match=r"this count would take over 9\d\d s"):
        count_tours("3x300", closed=True, time_limit=800)
    assert count_tours("3x300", closed=True, time_limit=1000) > 0


def test_an_estimate_of_a_board_that_is_too_big_is_refused_and_a_quick_one_is_exact():
    with pytest.raises(ValueError, match="too big for an estimate"):
        estimate_tours("5x13")
    assert estimate_tours("5x7", seed=1) == (1_245_736,) * 3
    assert estimate_tours(6, closed=True, seed=1) == (19_724,) * 3

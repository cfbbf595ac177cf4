import random
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import pytest

import xl_knight
from tests import oracle
from xl_knight import Board, GaveUpError, Tour, all_tours, count_tours, find_tour

SHAPES = [
    (3, 4, []),
    (4, 3, [(0, 0)]),
    (3, 7, []),
    (4, 5, [(0, 4)]),
    (3, 3, [(1, 1)]),
    (5, 4, [(0, 0), (4, 3)]),
    (1, 1, []),
]


def obeys_warnsdorff(path):
    def exits(square, visited):
        return sum(oracle.is_jump(square, other) for other in set(path) - set(visited))

    for step in range(1, len(path)):
        choices = [at for at in path[step:] if oracle.is_jump(path[step - 1], at)]
        if exits(path[step], path[:step]) > min(exits(at, path[:step]) for at in choices):
            return False
    return True


@pytest.mark.parametrize(("rows", "cols", "holes"), SHAPES)
@pytest.mark.slow
def test_the_list_is_every_tour_that_brute_force_finds_once(rows, cols, holes):
    board, squares, source = Board(rows, cols, holes), oracle.squares_of(rows, cols, holes), random.Random(rows * cols)
    every = [tuple(path) for start in sorted(squares) for path in oracle.all_tours(squares, start)]
    for _ in range(16):
        path, closed, rule = source.choice(every), source.random() < 0.25, source.choice([None, None, "warnsdorff"])
        steps = source.sample([1, 1, len(path), *source.choices(range(1, len(path) + 1), k=2)], source.randrange(3))
        clues = {step: path[step - 1] for step in steps}
        kept = clues or ({1: min(squares)} if closed and not rule else {})  # a loop is listed from one start
        wanted = [one for one in every if all(one[step - 1] == at for step, at in kept.items())]
        wanted = [one for one in wanted if oracle.is_jump(one[0], one[-1]) or not closed]
        wanted = [one for one in wanted if not rule or obeys_warnsdorff(one)]
        listed = list(map(tuple, all_tours(board, closed=closed, clues=clues, rule=rule)))
        assert sorted(listed) == sorted(wanted), (clues, closed, rule)


@pytest.mark.parametrize(
    ("board", "request_", "number"),
    [
        (Board(5, 5), {}, 1728),
        (Board(5, 6), {"closed": True}, 16),
        (Board(3, 10), {"closed": True, "clues": {7: "c2"}}, 32),
        (Board(5, 6), {"closed": True, "rule": "warnsdorff"}, None),
        (Board(6, 6), {"start": "a1", "end": "f1", "rule": "warnsdorff"}, None),
        (Board(9, 9), {"clues": dict(islice(enumerate(find_tour(Board(9, 9), seed=1), 1), 0, None, 3))}, None),
    ],
)
def test_there_are_as_many_as_are_counted(board, request_, number):
    tours = list(all_tours(board, **request_))
    assert len(tours) == len(set(tours)) == count_tours(board, **request_) == (number or len(tours) or -1)
    assert tours[:9] == list(islice(all_tours(board, **request_), 9))


def test_only_the_search_counts_towards_the_time_limit():
    tours = all_tours(Board(8, 8), time_limit=0.3)
    for _ in range(2):
        time.sleep(0.35)
        assert len(next(tours)) == 64
    with pytest.raises(GaveUpError, match=r"after [\d,]+ tours. The list is not complete"):
        list(tours)


@pytest.mark.parametrize(("options", "number"), [("--size 3x4", 16), ("--size 4x5 --without e4", 288), ("--most 7", 7)])
def test_what_list_prints_is_read_back(cli, options, number):
    status, output, _ = cli(f"list {options}")
    Path("it.txt").write_text(output)
    assert (status, len(output.splitlines())) == (0, number + ("--without" in options))
    status, verdicts, notes = cli("check it.txt")
    assert (status, len(verdicts.splitlines()), notes) == (0, number, "")


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--time-limit 0.2", 3, "The list is not complete. Raise --time-limit."),
        ("--size 4", 1, "There is a tour if you use --size"),
        ("--size 4 --rule warnsdorff", 1, "The 4x4 board has no tour"),
        ("--size 21", 2, "the limit is 400 squares"),
        ("--most 0", 2, "--most"),
    ],
)
def test_a_list_that_is_not_whole_says_so(cli, options, status, words):
    actual, _, message = cli(f"list {options}")
    assert (actual, words in message) == (status, True), message


def test_a_closed_pipe_ends_the_list_quietly():
    with subprocess.Popen(
        [sys.executable, "-m", "xl_knight", "list"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        assert len(child.stdout.readline().split()) == 64
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def test_a_loop_of_two_squares_is_one_loop(cli):
    assert cli("count --size 2x3 --without a2,b1,b2,c1 --closed")[1:] == (
        "1\n",
        "That is 1 loop, which is the same in both directions.\n",
    )


TOUR = find_tour(Board(3, 4), seed=1)
CALLS = {
    Board: {"rows": 3, "cols": 4, "without": []},
    Tour: {"board": TOUR.board, "squares": TOUR.names},
    **{
        getattr(xl_knight, name): {
            "board": TOUR.board,
            "start": "a1",
            "end": None,
            "clues": {},
            "rule": None,
            "time_limit": 5,
        }
        for name in ("find_tour", "count_tours", "all_tours")
    },
    xl_knight.try_rule: {"board": TOUR.board, "start": "a1", "rule": "roth", "seed": 1, "time_limit": 5},
    xl_knight.compare_rules: {"boards": [5], "rules": ["roth"], "trials": 1, "seed": 1},
    xl_knight.export_tour: {"tour": TOUR, "path": "it.svg", "style": None, "pixels": None},
    xl_knight.read_tour: {"path": "it.txt"},
}
CALLS[find_tour] |= {"seed": 1, "order": None, "symmetry": None}


@pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__name__)
@pytest.mark.parametrize("wrong", [object(), ["a1", 2.5], {"a1": 2}, 2j, b"a1"], ids=lambda value: type(value).__name__)
def test_an_argument_of_the_wrong_type_is_a_value_error(cli, function, wrong):
    for name in CALLS[function]:
        if not (isinstance(wrong, dict) and name == "without"):  # its keys are squares
            with pytest.raises(ValueError, match=r"\.$"):
                function(**CALLS[function] | {name: wrong})


def test_a_list_that_only_the_rule_has_emptied_says_so(cli):
    paths = oracle.all_tours(oracle.squares_of(3, 8), (0, 0))
    row, col = min({path[-1] for path in paths} - {path[-1] for path in paths if obeys_warnsdorff(path)})
    assert cli(f"list --size 3x8 --start a3 --end r{row + 1}c{col + 1} --rule warnsdorff")[::2] == (
        1,
        "No such tour obeys Warnsdorff's rule. Leave out --rule.\n",
    )


@pytest.mark.parametrize("size", [(3, 24), (6, 20)])
def test_the_first_closed_tour_of_a_strip_is_found(size):
    assert next(all_tours(Board(*size), closed=True, time_limit=20)).is_closed


@pytest.mark.parametrize(("board", "closed"), [(Board(3, 12), True), (Board(4, 6, ["a1"]), False)], ids=str)
def test_asking_the_solver_changes_neither_the_tours_nor_their_order(monkeypatch, board, closed):
    lists = []
    for patience in (10**9, 3):
        monkeypatch.setattr("xl_knight.tours.counting.listing._DEAD_ENDS_BEFORE_ASKING", patience)
        lists.append(list(islice(all_tours(board, closed=closed), 60)))
    assert lists[0] == lists[1] != []


@pytest.mark.parametrize(
    ("options", "lines"), [("--size 3 --without b2", 17), ("--size 6 --without a1,b1 --most 3", 2)]
)
def test_check_reads_a_list_even_if_it_is_cut_short(cli, options, lines):
    Path("it.txt").write_text("\n".join(cli(f"list {options}")[1].splitlines()[:lines]))
    status, output, _ = cli("check it.txt")
    assert (status, output.count("tour of the")) == (0, lines - 1)


def test_a_way_out_of_a_list_has_only_its_options(cli):
    assert cli("list --size 5 --start b1 --rule warnsdorff")[2].endswith("if you use --start b2.\n")

"""Puzzles are held to a plain search, and to deductions that are written out afresh here with sets."""

import random
import re
from itertools import pairwise

import pytest

from tests.oracle import assert_is_tour, is_jump, solutions, squares_of
from xl_knight import Board, GaveUpError, NoTourError, Square, find_tour
from xl_knight.tours.bits import Bits
from xl_knight.tours.puzzles.deductions import Candidates, deduce, explanations
from xl_knight.tours.puzzles.making import make_puzzles
from xl_knight.tours.request import make_request

CASES = [(8, 8, (), False), (6, 6, (), True), (5, 7, ((0, 0), (2, 3)), False), (5, 5, (), False)]


def made(board, levels, **options):
    return make_puzzles(make_request(board, **{"seed": 1, **options}), levels)


def plainly_forced(squares, clues):
    """Return a step that only one free square fits, by the placed steps next to it."""
    free = squares - set(clues.values())
    for step in set(range(1, len(squares) + 1)) - set(clues):
        beside = [clues[other] for other in (step - 1, step + 1) if other in clues]
        fits = [square for square in free if all(is_jump(square, other) for other in beside)]
        if beside and len(fits) == 1:
            return {step: fits[0]}
    return {}


def forced_by_chains(squares, clues):
    free, steps = squares - set(clues.values()), range(1, len(squares) + 1)
    possible = {step: {clues[step]} if step in clues else free for step in steps}
    for known, step in [*pairwise(steps), *pairwise(reversed(steps))]:
        possible[step] = {square for square in possible[step] if any(is_jump(square, at) for at in possible[known])}
    forced = {step: min(possible[step]) for step in steps if step not in clues and len(possible[step]) == 1}
    takers = {square: [step for step in steps if square in possible[step]] for square in free}
    return forced | {steps[0]: square for square, steps in takers.items() if len(steps) == 1}


def lowest_level(squares, clues):
    clues = dict(clues)
    for level, deductions in (("easy", [plainly_forced]), ("medium", [plainly_forced, forced_by_chains])):
        while found := next(filter(None, (deduction(squares, clues) for deduction in deductions)), None):
            clues |= found
        if len(clues) == len(squares):
            return level
    return "hard"


@pytest.mark.parametrize(("rows", "cols", "holes", "closed"), CASES)
def test_a_puzzle_has_one_solution_and_needs_its_level(rows, cols, holes, closed):
    squares = squares_of(rows, cols, holes)
    puzzles = made(Board(rows, cols, holes), ["easy", "medium", "hard"] * 2, closed=closed)
    for puzzle in puzzles:
        assert_is_tour(puzzle.solution, rows, cols, holes, closed)
        assert solutions(squares, puzzle.clues) == [list(puzzle.solution)]
        assert lowest_level(squares, puzzle.clues) == puzzle.level


def test_the_largest_puzzle_has_one_solution():
    [puzzle] = made(Board(12, 12), ["medium"], closed=True)
    assert solutions(squares_of(12, 12), puzzle.clues) == [list(puzzle.solution)]
    assert is_jump(puzzle.clues[1], puzzle.clues[144])


@pytest.mark.slow
def test_a_seed_repeats_a_set_and_no_two_lines_in_it_are_alike():
    puzzles = made(Board(5, 5), ["easy"] * 25)
    assert puzzles == made(Board(5, 5), ["easy"] * 25) != made(Board(5, 5), ["easy"] * 25, seed=2)
    seen = set()
    for puzzle in puzzles:
        path = tuple(map(tuple, puzzle.solution))
        assert path not in seen
        for _ in range(4):
            path = tuple((col, 4 - row) for row, col in path)
            mirrored = tuple((col, row) for row, col in path)
            seen |= {path, path[::-1], mirrored, mirrored[::-1]}


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
@pytest.mark.parametrize("closed", [False, True])
def test_each_explanation_names_true_squares_and_uses_only_what_is_known(level, closed):
    board, clashes = Board(6, 6), []
    for puzzle in made(board, [level] * 4, closed=closed):
        names, known = puzzle.solution.names, set(puzzle.clues)
        texts = list(explanations(Candidates.of(Bits(board), puzzle.clues), level))
        assert puzzle.key_deductions() in (texts[:1], texts[:2], texts[:3])
        for text in texts:
            easier, step, name, why = re.fullmatch(
                r"(?:Easier.* place (.*?)\. )?Step (\d+) is on (\w+): (.*)", text
            ).groups()
            for first, last in re.findall(r"(\d+)–?(\d*)", easier or ""):
                known |= set(range(int(first), int(last or first) + 1))
            assert (names[int(step) - 1], int(step) in known) == (name, False)
            assert ("Try " in why, "a jump from" in why) == (level == "hard", level == "easy")
            cited = {int(other): place for other, place in re.findall(r"(\d+) on (\w+)", why)}
            if level != "hard":
                assert cited == {other: names[other - 1] for other in known.intersection(cited)}
            elif " more." not in why:
                trial = (
                    {other: names[other - 1] for other in known} | cited | {int(step): re.search(r"Try (\w+)", why)[1]}
                )
                clashes.append(is_a_true_clash(board, trial, why.partition(" Then ")[2]))
            known.add(int(step))
    assert set(clashes) == ({True} if level == "hard" else set())


def is_a_true_clash(board, trial, words):
    placed = {step: tuple(board.square(name)) for step, name in trial.items()}
    free = squares_of(6, 6) - set(placed.values())

    def reach(steps):
        found = {}
        for step in steps:
            before = found.get(step - steps.step)
            options = {placed[step]} if step in placed else free
            found[step] = {at for at in options if before is None or any(is_jump(at, other) for other in before)}
        return found

    forwards, backwards = reach(range(1, 37)), reach(range(36, 0, -1))
    if square := re.fullmatch(r"no step can reach (\w+)\.", words):
        return all(board.square(square[1]) not in forwards[step] & backwards[step] for step in forwards)
    return not forwards[int(re.search(r" to (?:any free square for step )?(\d+)", words)[1])]


def test_given_steps_stay_as_clues_and_a_whole_tour_gives_other_clues_each_time():
    [puzzle] = made(Board(6, 6), ["hard"], clues={1: "a6", 13: "f1"})
    assert (puzzle.clues[1], puzzle.clues[13]) == ((0, 0), (5, 5))
    tour = find_tour(Board(6, 6), seed=3)
    puzzles = made(tour.board, ["easy"] * 3, clues=dict(enumerate(tour, 1)))
    assert ({one.solution for one in puzzles}, len({frozenset(one.clues) for one in puzzles})) == ({tour}, 3)


def test_a_board_with_too_few_puzzles_or_no_tour_says_so():
    with pytest.raises(GaveUpError, match="gave 3 different puzzles"):  # 3x4 has three lines, up to symmetry
        made(Board(3, 4), ["easy"] * 4)
    with pytest.raises(GaveUpError, match="seems to have no medium puzzle"):
        made(Board(3, 3, ["b2", "a1"]), ["medium"])
    with pytest.raises(NoTourError):
        made(Board(4, 4), ["easy"])


@pytest.mark.parametrize("seed", range(4))
def test_deductions_from_too_few_clues_place_what_plain_ones_do(seed):
    tour, squares, source = find_tour(6, seed=seed), squares_of(6, 6), random.Random(seed)
    for _ in range(10):
        clues = dict(source.sample(list(enumerate(tour, 1)), source.randrange(6, 16)))
        bits = Bits(tour.board)
        known = Candidates.of(bits, clues)
        deduce(known, "medium")
        while found := forced_by_chains(squares, clues):
            clues |= {step: Square(*square) for step, square in found.items()}
        assert known.placed == Candidates.of(bits, clues).placed


def test_a_long_trial_names_eight_steps_and_counts_the_rest():
    board = Board(7)
    texts = [
        text
        for puzzle in made(board, ["hard"] * 12)
        for text in explanations(Candidates.of(Bits(board), puzzle.clues), "hard")
    ]
    forced = [match[1] for text in texts if (match := re.search(r"That forces (.*?)\. Then", text))]
    assert {text.count(" on ") for text in forced if text.endswith(" more")} == {8}
    assert max(text.count(" on ") for text in forced) <= 9
    assert not any(text.endswith((" 0 more", " 1 more")) for text in forced)
    clashes = re.findall(r"leads from (\d+) on \w+ to (any free square for step )?(\d+)", " ".join(texts))
    assert {bool(is_free) for _, is_free, _ in clashes} == {True, False}


@pytest.mark.parametrize(
    ("board", "levels", "start", "words"),
    [
        (Board(3, 3, ["b2", "a1"]), ["hard"], "b3", "2 holes with these steps seems to have no hard puzzle"),
        (Board(3, 3, ["b2"]), ["easy", "hard"], None, "1 hole seems to have no other hard puzzle"),
        (Board(3, 4), ["hard"] * 3 + ["easy"], None, "gave 3 different puzzles, and then no new easy one"),
    ],
)
def test_a_level_with_no_puzzle_is_named(board, levels, start, words):
    with pytest.raises(GaveUpError, match=words):
        made(board, levels, start=start)

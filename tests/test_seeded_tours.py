"""An exported workbook records a command, which must make the same tour in every later release."""

import hashlib
from pathlib import Path

import pytest

from tests.approval import digest as digest_of
from tests.oracle import reference
from xl_knight import Board, find_tour
from xl_knight.tours.puzzles.making import make_puzzles
from xl_knight.tours.request import make_request

# The last is also from that release. Its board is the largest that Warnsdorff's rule is tried on.
TOURS = reference("format-1/seeded-tours") | {"--size 50 --seed 1": "430c0a409db92f30"}
TOURS |= reference("format-4/seeded-tours")


@pytest.mark.parametrize(("options", "digest"), TOURS.items())
def test_a_seeded_command_makes_the_tour_that_it_first_made(cli, options, digest):
    assert cli(f"export tour.csv {options}")[0] == 0
    assert hashlib.sha256(Path("tour.csv").read_bytes()).hexdigest()[:16] == digest


# These digests were made by the commit of format 4.
@pytest.mark.parametrize(
    ("size", "clues", "closed", "digest"),
    [
        (8, {9: "d4", 40: "h1"}, True, "dd47965a"),
        (6, {7: "d4", 20: "a2"}, False, "cd88eb34"),
        (7, {1: "a1", 2: "b3", 25: "d4"}, False, "fec262ae"),
        ("7x6", {41: "b3", 42: "a1"}, False, "d63e93f3"),
        (6, {5: "b3", 6: "a1"}, True, "61ba2c5a"),
    ],
)
def test_a_seed_completes_given_steps_as_it_first_did(size, clues, closed, digest):
    assert digest_of(find_tour(size, closed=closed, clues=clues, seed=1).names) == digest


@pytest.mark.parametrize(
    ("board", "closed", "levels", "digest"),
    [
        (Board(5), False, ["easy"] * 6, "5da1db38"),
        (Board(6), True, ["easy", "medium", "hard"], "f7d75ea0"),
        (Board(5, 6, ["a1", "b1"]), False, ["hard"] * 3, "df8b7712"),
    ],
)
def test_a_keys_seed_makes_the_puzzles_that_it_first_made(board, closed, levels, digest):
    puzzles = make_puzzles(make_request(board, closed=closed, seed=1), levels)
    assert digest_of([sorted((step, *at) for step, at in one.clues.items()) for one in puzzles]) == digest

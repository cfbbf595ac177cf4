"""Each way out is followed as a user would follow it, from its words."""

import random
import re
from contextlib import suppress

import pytest

from tests.oracle import all_tours, is_jump, squares_of
from xl_knight import Board, find_tour
from xl_knight.tours.solving import advice, explanation, methods
from xl_knight.tours.solving.reasons import impossibility_reason

SQUARE = r"[a-z]\d+"


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """What a search finds must not depend on how busy the machine is."""
    monkeypatch.setattr(advice, "_SECONDS_IN_ALL", 20)
    monkeypatch.setattr(advice, "_SECONDS_FOR_ONE", 5)
    monkeypatch.setattr(explanation, "_SECONDS", 10)


def name(rows, square):
    return f"{chr(ord('a') + square[1])}{rows - square[0]}"


def command(options, verb="show"):
    flags = {flag: ",".join(value) if isinstance(value, list) else value for flag, value in options.items()}
    return f"{verb} " + " ".join(f"--{flag} {'' if value is True else value}" for flag, value in flags.items() if value)


def followed(options, suggestion):
    options, holes = dict(options), list(options.get("without", []))
    options |= dict(re.findall(r"use --(\w+) (\w+)", suggestion))
    options |= dict.fromkeys(re.findall(r"leave out --(\w+)", suggestion))
    for names in re.findall(rf"fill the holes? at ((?:{SQUARE}(?:, | and )?)+)", suggestion):
        holes = [hole for hole in holes if hole not in re.findall(SQUARE, names)]
    for names in re.findall(r"add --without ([\w,]*\w)", suggestion):
        holes += names.split(",")
    return options | {"without": holes}


def suggestions_in(message):
    return message.partition("There is a tour if you ")[2].split(", or if you ")


def random_request(source):
    rows, cols = source.choice([(3, 4), (3, 7), (3, 8), (4, 4), (4, 6), (5, 4), (5, 5), (5, 6), (6, 6), (2, 7)])
    start, end, *holes = source.sample(sorted(squares_of(rows, cols)), 2 + source.choice([0, 0, 1, 2, 2, 3, 5]))
    is_closed = source.random() < 0.3
    return {
        "size": f"{rows}x{cols}",
        "without": [name(rows, hole) for hole in holes],
        "start": source.random() < 0.6 and name(rows, start),
        "end": source.random() < 0.3 and (not is_closed or is_jump(start, end)) and name(rows, end),
        "closed": is_closed,
        "rule": source.choice([None] * 5 + ["farthest", "ordered", "warnsdorff"]),
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_every_suggestion_leads_to_a_tour(cli, seed):
    source, refusals = random.Random(seed), 0
    for _ in range(15):
        options = random_request(source)
        status, _, message = cli(command(options | {"seed": "1"}))
        refusals += status == 1
        for suggestion in suggestions_in(message) if status else ():
            assert suggestion, message
            assert cli(command(followed(options, suggestion)))[0] == 0, (command(options), message)
    assert refusals > 5


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"size": "3x8", "without": ["c3"], "start": "a3"}, r"use --start a2\."),
        (
            {"size": "4x6", "without": ["d4", "f3"], "start": "b2", "closed": True},
            rf"add --without {SQUARE},{SQUARE}\.",
        ),
        ({"size": "8", "without": ["a1", "h8"], "start": "e4", "end": "e5"}, r"(add --without|fill the hole).*"),
        ({"size": "5", "closed": True, "start": "a1"}, r"use --size 5x6"),
        ({"size": "100", "rule": "warnsdorff", "seed": "1", "time-limit": "1"}, r"leave out --rule\."),
    ],
)
def test_a_way_out_keeps_the_rest_of_the_request(cli, options, pattern):
    first, *_ = suggestions_in(cli(command(options))[2].strip())
    assert re.fullmatch(pattern, first)
    assert cli(command(followed(options, first)))[0] == 0


def test_given_steps_are_kept_as_far_as_a_tour_is_left(cli, tmp_path):
    opening = [(0, 4), (1, 2), (2, 4), (3, 2), (4, 4)]
    tours = list(all_tours(squares_of(5, 5), opening[0]))
    hopeless = next(step for step in range(1, 6) if not any(tour[:step] == opening[:step] for tour in tours))
    (tmp_path / "it.txt").write_text(". . . . 1\n. . 2 . .\n. . . . 3\n. . 4 . .\n. . . . 5\n")
    message = cli("show --from it.txt")[2]
    assert message.endswith(f"There is a tour if you leave out the given steps from {hopeless} to 5.\n")
    (tmp_path / "it.txt").write_text(". 1 . . .\n" + ". . . . .\n" * 4)
    assert re.search(r"move the first step in it.txt to (a5|b4|c5)", cli("show --from it.txt")[2])


@pytest.mark.parametrize(
    ("grid", "flag", "change", "mended"),
    [
        (
            ". 1 . . ./" + ". . . . ./" * 4,
            "--start b5",
            "move the first step in it.txt to a5",
            "1 . . . ./" + ". . . . ./" * 4,
        ),
        (". . . ./" * 4, "--size 4", "make the board in it.txt 4x5", ". . . . ./" * 4),
    ],
)
def test_what_both_a_file_and_a_flag_give_is_changed_in_both(cli, tmp_path, grid, flag, change, mended):
    (tmp_path / "it.txt").write_text(grid.replace("/", "\n"))
    assert cli(f"show --from it.txt {flag}")[2].endswith(f"if you {change} and leave out {flag.split()[0]}.\n")
    (tmp_path / "it.txt").write_text(mended.replace("/", "\n"))
    assert cli(f"show --from it.txt {flag}")[0] == 2
    assert cli("show --from it.txt")[0] == 0


def test_an_end_that_a_file_gives_is_deleted_there_and_not_left_out_as_a_flag(cli, tmp_path):
    grid = "1 25 . . .\n. . 2 . .\n" + ". . . . .\n" * 3  # step 25 is on the wrong colour
    (tmp_path / "it.txt").write_text(grid)
    assert cli("show --from it.txt")[2].endswith("There is a tour if you delete the last step in it.txt.\n")
    (tmp_path / "it.txt").write_text(grid.replace("25", "."))
    assert cli("show --from it.txt")[0] == 0


@pytest.mark.parametrize("size", ["4x4", "3x5", "3x6", "6x3"])
def test_the_squares_that_a_reason_takes_away_do_leave_that_many_groups(cli, size):
    rows, cols = map(int, size.split("x"))
    taken, claimed = re.search(
        r"take away (.*), and the other squares fall into (\d+)", cli(f"show --size {size}")[2]
    ).groups()
    groups = [{square} for square in squares_of(rows, cols) if name(rows, square) not in re.findall(SQUARE, taken)]
    for square in set().union(*groups):
        near = [group for group in groups if square in group or any(is_jump(square, other) for other in group)]
        groups = [group for group in groups if group not in near] + [set().union(*near)]
    assert len(groups) == int(claimed) > len(re.findall(SQUARE, taken)) + 1


@pytest.mark.parametrize(
    ("options", "ways_out"),
    [
        ({"size": "7"}, ["use --size 7x8", "leave out --symmetry."]),
        ({"size": "5", "closed": True}, ["use --size 6x6", "leave out --symmetry and leave out --closed."]),
        ({"size": "8", "symmetry": "quarter"}, ["use --size 10x10", "use --symmetry half."]),
        ({"size": "8", "without": ["a1", "b1"]}, ["add --without g8,h8", "leave out --symmetry."]),
    ],
)
def test_each_way_out_of_an_impossible_symmetry_works(cli, options, ways_out):
    options = {"symmetry": "half", **options}
    assert suggestions_in(cli(command(options))[2].strip()) == ways_out
    assert [cli(command(followed(options, way)))[0] for way in ways_out] == [0, 0]


def test_a_way_out_by_a_random_rule_names_the_seed_that_it_was_solved_with(cli):
    [way_out] = suggestions_in(cli("show --size 5 --start b1 --rule warnsdorff --seed 7")[2].strip())
    assert re.fullmatch(rf"use --start {SQUARE} and use --seed 7\.", way_out)


class Searched(Exception):
    pass


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        *(("export it.gif", {"size": size, "closed": True}) for size in ("21", "9x49", "4x50")),
        ("export it.gif --pixels 100 --style line", {"size": "27x15", "closed": True}),
        ("export it.png --pixels 305 --style numbers", {"size": "7", "closed": True}),
        *(
            (f"export it.{kind}", {"size": size, "closed": True})
            for kind in ("png", "svg", "pdf")
            for size in ("81x1975", "4x2000")
        ),
        *(("export it.xlsx", {"size": size, "closed": True}) for size in ("3x16381", "1048571x3")),
        *((f"export it.{kind}", {"size": "1x25000000"}) for kind in ("csv", "txt", "json")),
        ("show", {"size": "399x401", "closed": True, "scramble": True}),
        *(("show", {"size": size, "symmetry": "quarter"}) for size in ("2x12", "148", "3x7000", "10x12")),
        ("show", {"size": "149x151", "symmetry": "half"}),
        ("list --most 1", {"size": "19x21", "closed": True}),
        ("play", {"size": "3x399", "closed": True}),
        ("puzzle it.pdf --seed 1 --level hard", {"size": "3"}),
        ("puzzle it.xlsx --seed 1 --count 4", {"size": "3"}),
        ("puzzle it.pdf --seed 1 --level medium", {"size": "3", "without": ["b2", "a1", "c1"]}),
        ("puzzle it.pdf --seed 1", {"size": "4x12", "closed": True}),
    ],
)
def test_a_way_out_is_within_the_limits_of_the_command_that_offers_it(cli, monkeypatch, verb, options):
    """A large tour is not made: its command has passed every limit when it begins to search."""

    def stop(*_):
        raise Searched

    def has_tour(request, deadline):
        """A large symmetric tour takes seconds, and is found wherever no quick argument rules it out."""
        return not impossibility_reason(request) if len(request.board) > 1000 else methods.has_tour(request, deadline)

    monkeypatch.setattr(advice, "has_tour", has_tour)
    status, _, message = cli(command(options, verb))
    assert (status, "There is a tour if you" in message) == (1, True), message
    monkeypatch.setattr("xl_knight.cli.options.solve", stop)
    for way_out in suggestions_in(message):
        with suppress(Searched):
            assert cli(command(followed(options, way_out), verb) + " --force" * verb.startswith("puzzle"))[0] == 0, (
                message
            )


@pytest.mark.parametrize(
    ("asked", "instead"), [("gif --size 22", "png"), ("gif --size 401", "xlsx"), ("svg --size 3x16382", "csv")]
)
def test_a_format_that_is_offered_holds_the_board(cli, asked, instead):
    assert cli(f"export it.{asked}")[2].endswith(f"Write a .{instead} instead.\n")


def test_the_way_out_of_a_start_that_is_the_end_can_be_typed():
    with pytest.raises(ValueError, match=r"if you leave out end and pass closed=True\."):
        find_tour(Board(8, 8), "a1", "a1")


def test_an_option_that_changes_nothing_says_so(cli):
    plain, scrambled = (cli(f"show --size 6 --symmetry half --seed 1 {flag}") for flag in ("", "--scramble"))
    assert (scrambled[1], scrambled[2].splitlines()[0][:26]) == (plain[1], "--scramble changes nothing")


def test_every_way_out_of_a_conflict_leads_to_a_tour(cli):
    source, tried = random.Random(1), 0
    for _ in range(14):
        options = random_request(source) | {"without": [], "rule": None, "start": "a1", "seed": "1"}
        options |= source.choice(
            [{"end": "b2", "closed": True}, {"rule": "farthest", "scramble": True}, {"end": "b1", "symmetry": "half"}]
        )
        status, _, message = cli(command(options))
        assert (status, "There is a tour if" in message) == (2, True), command(options)
        for suggestion in suggestions_in(message):
            tried += 1
            assert cli(command(followed(options, suggestion)))[0] == 0, (command(options), message)
    assert tried > 14


def test_a_way_out_of_a_conflict_keeps_no_rule_that_would_give_up(cli):
    options = {"size": "3x8", "start": "d3", "rule": "ordered"}
    assert cli(command(options))[0] == 3
    assert suggestions_in(cli(command(options | {"scramble": True}))[2].strip()) == ["leave out --rule."]


def test_a_quarter_turn_of_a_long_board_is_sent_to_a_square_of_about_its_area(cli):
    side = int(re.search(r"use --size (\d+)x\1\b", cli("show --size 6x20 --symmetry quarter")[2])[1])
    assert 10 <= side <= 14
    assert cli(f"show --size {side} --symmetry quarter")[0] == 0


@pytest.mark.parametrize(("size", "ending"), [(22, ".png instead.\n"), (401, ".xlsx instead. Leave out --style.\n")])
def test_a_style_is_given_up_only_if_the_offered_format_is_no_picture(cli, size, ending):
    assert cli(f"export it.gif --size {size} --style line")[2].endswith(ending)

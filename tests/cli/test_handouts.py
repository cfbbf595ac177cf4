"""`game` and `puzzle`, from building the sheets to marking them."""

import re
import shlex
import shutil
import zipfile
from itertools import combinations
from pathlib import Path

import numpy as np
import openpyxl
import pypdfium2
import pytest

from tests.oracle import DATA, assert_is_tour, path_in, solutions, squares_of
from tests.pages import pages_in, pages_of
from xl_knight.tours.puzzles import making


def boards_in(path):
    book = openpyxl.load_workbook(path)
    areas = {sheet: next(sheet.defined_names["Board"].destinations)[1] for sheet in book}
    return [[[cell.value for cell in row] for row in sheet[area]] for sheet, area in areas.items()]


def clues_in(grid):
    return {
        entry: (row, col) for row, line in enumerate(grid) for col, entry in enumerate(line) if isinstance(entry, int)
    }


def text_in(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(Path(pdf).read_bytes())]


@pytest.mark.slow
def test_the_key_has_the_answers_and_the_seed_and_the_sheets_have_neither(cli, validate, in_calc, tmp_path):
    assert cli("puzzle set.xlsx --size 6 --without c4,d4 --level easy,hard --count 2 --seed 987654")[0] == 0
    validate("set-key.xlsx")
    puzzles, answers = boards_in("set.xlsx"), boards_in("set-key.xlsx")
    squares = squares_of(6, 6, [(2, 2), (2, 3)])
    assert [solutions(squares, clues_in(grid)) for grid in puzzles] == [[path_in(grid)] for grid in answers]
    with zipfile.ZipFile("set.xlsx") as archive:
        assert not any(b"987654" in archive.read(name) for name in archive.namelist())
    # A game with the same clues is made with no solution at hand, and has the same hidden cells.
    Path("clues.txt").write_text("\n".join(" ".join(str(entry or ".") for entry in row) for row in puzzles[0]))
    cli("game game.xlsx --from clues.txt")
    sheets = [openpyxl.load_workbook(name, data_only=True).worksheets[0] for name in ("set.xlsx", "game.xlsx")]
    differing = {cell.coordinate for row in sheets[0] for cell in row if cell.value != sheets[1][cell.coordinate].value}
    assert differing == {"B1", "B4", "B5"}  # the heading, a rule and Status

    key = openpyxl.load_workbook("set-key.xlsx")["Puzzle 3"]
    assert (key["B1"].value, key["K4"].value) == ("Key to Puzzle 3 (hard)", "What makes it hard")
    assert re.search(r"Step \d+ is on \w\d: it could only be there or on .* Then no ", key["K5"].value)
    cli(*shlex.split(key["B2"].value.partition("xl-knight ")[2]))
    assert boards_in("again.xlsx") == puzzles
    for name in ("set.xlsx", "set-key.xlsx"):
        assert len(pages_of(in_calc(tmp_path / name).document, tmp_path, "1-99")) == 4


def test_returned_workbooks_are_marked_puzzle_by_puzzle(cli):
    cli("puzzle set.xlsx --size 5 --count 5 --seed 1")
    book, answers = openpyxl.load_workbook("set.xlsx"), boards_in("set-key.xlsx")
    for number, (sheet, answer) in enumerate(zip(book, answers, strict=True)):
        missing = [
            (step, at) for step, at in sorted(clues_in(answer).items()) if not sheet.cell(10 + at[0], 3 + at[1]).value
        ]
        typed = [
            missing,
            missing[-3:],
            [(missing[0][0], missing[1][1])],
            [("?", missing[0][1])],
            clues_in(answers[0]).items(),
        ]
        for step, (row, col) in typed[number]:
            sheet.cell(10 + row, 3 + col, step)
    book.save("ada.xlsx")
    status, output, _ = cli("check ada.xlsx --task set.xlsx")
    lines = output.splitlines()
    filled = len(clues_in(boards_in("set.xlsx")[1])) + 3
    assert (status, len(lines)) == (1, 5), output
    assert lines[0].startswith("ada.xlsx, sheet Puzzle 1 is an open tour")
    assert lines[1].endswith(f"{filled} of 25 squares are filled, and every move is legal. It can still be finished.")
    assert re.search("is not a knight's move|cannot be finished", lines[2])
    assert "Puzzle 4: Not a tour: '?' at cell" in lines[3]
    assert "Puzzle 5: Not an answer to the task" in lines[4]


@pytest.mark.parametrize("suffix", ["xlsx", "pdf"])
def test_a_game_replaces_a_game_but_not_puzzles(cli, suffix):
    assert [cli(f"{verb} it.{suffix} --size 5")[0] for verb in ("game", "game", "puzzle")] == [0] * 3
    Path(f"it-key.{suffix}").unlink()
    assert "add --force" in cli(f"game it.{suffix}")[2]
    assert cli(f"game it.{suffix} --force")[0] == 0


def test_nothing_replaces_the_puzzles_of_format_2(cli):
    for name in ("puzzles.xlsx", "puzzles-key.xlsx"):
        shutil.copy(DATA / "format-2" / name, name)
    assert [cli(f"{verb} puzzles.xlsx --size 5")[0] for verb in ("game", "puzzle")] == [2, 2]


def test_the_key_on_paper_marks_the_givens(cli):
    for suffix in ("pdf", "xlsx"):
        cli(f"puzzle set.{suffix} --size 6 --seed 1")
    [grid], picture = boards_in("set.xlsx"), pages_in(Path("set-key.pdf"), scale=3)[0]
    left, top, side = first_grid_in(picture, 6)
    dots = {(row, col): (left + (col + 0.5) * side, top + (row + 0.7) * side) for row, col in squares_of(6, 6)}
    purple = {square for square, dot in dots.items() if picture.getpixel(dot) == (0x7B, 0x1F, 0xA2)}
    assert purple == set(clues_in(grid).values())


@pytest.mark.slow
@pytest.mark.parametrize(("size", "on_a_page"), [("5", 6), ("8", 4), ("12", 2), ("4x12", 3)])
def test_puzzles_on_paper_have_their_clues_on_the_right_squares(cli, size, on_a_page):
    for suffix in ("pdf", "xlsx"):
        cli(f"puzzle set.{suffix} --size {size} --count {on_a_page + 1 if suffix == 'pdf' else 1} --seed 1")
    first, second = text_in("set.pdf")
    assert (first.count("(easy)"), second.count("(easy)")) == (on_a_page, 1)
    assert all(words in second for words in ("Name:", "exactly one solution"))
    assert "eed" not in first + second
    assert "".join(text_in("set-key.pdf")).count("Step ") == 3 * (on_a_page + 1)

    [grid], page = boards_in("set.xlsx"), pypdfium2.PdfDocument("set.pdf")[0]
    assert page.get_size() == (595, 792)
    assert [item.type for item in page.get_objects() if item.type == pypdfium2.raw.FPDF_PAGEOBJ_IMAGE] == []
    picture = pages_in(Path("set.pdf"), scale=3)[0]
    left, top, side = first_grid_in(picture, len(grid[0]))
    assert side / 3 > 21  # over 7 mm
    text = page.get_textpage()
    for row, line in enumerate(grid):
        for col, clue in enumerate(line):
            x, y = left + col * side, top + row * side
            box = (x + side / 8, y + side / 8, x + side * 7 / 8, y + side * 7 / 8)
            darkest, lightest = picture.crop(box).convert("L").getextrema()
            assert (darkest < 100) == bool(clue)
            assert lightest > 230
            written = text.get_text_bounded(box[0] / 3, 792 - box[3] / 3, box[2] / 3, 792 - box[1] / 3)
            assert written.strip() == str(clue or "")


def first_grid_in(picture, cols):
    """Return the corner and the square of the first board, whose top is the first long line under the rules."""
    grey = picture.convert("L").point(lambda level: 0 if level < 200 else 1)
    for y in range(300, grey.height):
        if line := re.search(rb"\x00{200,}", grey.crop((0, y, grey.width, y + 1)).tobytes()):
            return line.start(), y, len(line[0]) / cols
    raise AssertionError("the page has no board")


def test_a_game_with_no_tour_is_built_and_only_the_command_says_so(cli):
    status, output, _ = cli("game game.pdf --size 5 --start b1")
    assert status == 0
    assert "It cannot be won" in output
    assert "dark square" in output
    [page] = text_in("game.pdf")
    assert page.count("Try ") == 6
    assert "won" not in page
    assert cli("game game.pdf --size 5 --start a1")[1] == "Wrote game.pdf: a game on the 5x5 board.\n"


def test_an_exported_pdf_has_every_step_and_is_replaced_only_while_it_is_untouched(cli):
    for _ in range(2):
        assert cli("export tour.pdf --size 5 --start a1")[0] == 0
    assert set(map(str, range(1, 26))) <= set(text_in("tour.pdf")[0].split())
    with Path("tour.pdf").open("ab") as stream:
        stream.write(b"% a note\n")
    cli("game game.pdf")
    assert all("may hold your work" in cli(f"export {name}.pdf")[2] for name in ("tour", "game"))


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("game it.xlsx --size 13", 2, "the limit is 12x12"),
        ("puzzle it.xlsx --size 3x13", 2, "the limit is 12x12"),
        ("game it.png", 2, "must end in .xlsx or .pdf"),
        ("puzzle it.pdf --level evil", 2, "'evil' is not a level"),
        ("puzzle it.pdf --level easy,hard --count 51", 2, "the limit is 100"),
        ("puzzle it.xlsx --size 5 --closed", 1, "There is a tour if you"),
        ("puzzle it.xlsx --size 3x4 --count 4", 3, "Ask for fewer"),
        ("puzzle mine.xlsx", 2, "mine-key.xlsx exists and may hold your work"),
        ("game it.xlsx --from steps.txt", 2, "1 at a3 to 2 at b3 is not a knight's move"),
    ],
)
def test_a_refusal_writes_nothing(cli, tmp_path, command, status, words):
    Path("mine-key.xlsx").write_text("mine")
    Path("steps.txt").write_text("1 2 . .\n. . . .\n. . . .\n")
    result = cli(command)
    assert result[0] == status, result
    assert words in result[2], result
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine-key.xlsx", "steps.txt"]


def test_the_puzzles_of_format_2_are_still_marked_and_their_command_makes_them_again(cli):
    task, key = DATA / "format-2/puzzles.xlsx", DATA / "format-2/puzzles-key.xlsx"
    assert cli("check", key, "--task", task)[0] == 0
    cli(*shlex.split(openpyxl.load_workbook(key).active["B2"].value.partition("xl-knight ")[2]))
    assert boards_in("again.xlsx") == boards_in(task)
    assert_is_tour(path_in(boards_in(key)[2]), 5, 6)


def test_each_page_of_a_pdf_has_puzzles_of_its_own(cli):
    cli("puzzle set.pdf --size 5x6 --count 8 --seed 1")
    for name in ("set.pdf", "set-key.pdf"):
        text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(Path(name).read_bytes()))
        boards = re.split(r"Puzzle (\d) \(easy\)", text)
        assert boards[1::2] == list("12345678")
        assert len({" ".join(re.findall(r"\d+", board)[-60:]) for board in boards[:-1:2]}) == 8


def test_a_printed_key_has_each_explanation_beside_its_own_board(cli):
    cli("puzzle set.pdf --size 5 --count 3 --seed 1")
    text = pypdfium2.PdfDocument(Path("set-key.pdf").read_bytes())[0].get_textpage()

    def corners_of(words):
        search = text.search(words, match_case=True)
        return [text.get_charbox(index)[:2] for index, _ in iter(search.get_next, None)]

    captions, explanations = corners_of("Puzzle "), corners_of("The first deductions")
    heights = [y for pair in zip(captions, explanations, strict=True) for _, y in pair]
    assert (len(heights), heights) == (6, sorted(heights, reverse=True))
    assert min(x for x, _ in explanations) > max(x for x, _ in corners_of("25"))


def test_a_closed_loop_is_one_puzzle_wherever_it_starts(cli, monkeypatch):
    """The 8 closed tours of 5x6 are 3 when turned and mirrored."""
    monkeypatch.setattr(making, "_TRIES", 20)
    status, _, message = cli("puzzle set.xlsx --size 5x6 --closed --count 4 --seed 1")
    assert status == 3
    assert "gave 3 different puzzles" in message


def test_the_key_on_paper_prints_the_name_of_the_file_as_far_as_it_can(cli):
    for name, shown in (("Łuk.txt", "Łuk.txt"), ("лук.txt", "Each ? is a letter")):
        Path(name).write_text("1 . . .\n. . . .\n. . . .\n")
        cli("puzzle", "it.pdf", "--from", name, "--force")
        assert shown in " ".join(text_in("it-key.pdf")[0].split())


def test_the_puzzles_of_format_3_are_still_marked(cli):
    assert cli("check", DATA / "format-3/puzzles-key.xlsx", "--task", DATA / "format-3/puzzles.xlsx")[0] == 0


def test_a_closed_game_of_format_2_knows_that_it_is_closed(cli):
    shutil.copy(DATA / "format-2/closed-game.xlsx", "game.xlsx")
    cli("export open.csv --size 5x6 --start a1 --end f1")
    assert cli("check open.csv --task game.xlsx")[1].startswith("An open tour, not a closed one")


@pytest.mark.parametrize("suffix", ["xlsx", "pdf"])
def test_only_the_same_set_replaces_puzzles_and_their_key(cli, suffix):
    command = f"puzzle it.{suffix} --size 5"
    assert [cli(f"{command} --seed 5")[0] for _ in range(2)] == [0, 0]
    files = {path: path.read_bytes() for path in Path().iterdir()}
    for other in ("", "--seed 6", "--seed 5 --count 2"):
        assert "add --force" in cli(f"{command} {other}")[2]
    Path(f"it.{suffix}").rename("handed out")
    assert f"it-key.{suffix} exists" in cli(f"{command} --seed 6")[2]
    Path("handed out").rename(f"it.{suffix}")
    assert {path: path.read_bytes() for path in Path().iterdir()} == files
    assert cli(f"{command} --seed 6 --force")[0] == 0


def test_a_key_has_only_the_name_of_its_source_and_a_whole_tour_is_no_game(cli, tmp_path):
    cli("export tour.csv --size 5")
    cli("puzzle", "it.xlsx", "--from", tmp_path / "tour.csv")
    assert re.search(r"--from \W?tour.csv", openpyxl.load_workbook("it-key.xlsx").active["B2"].value)
    status, _, message = cli("game game.xlsx --from tour.csv")
    assert (status, "solved already" in message, Path("game.xlsx").exists()) == (2, True, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "most"), [("6 --level easy,medium,hard", 18), ("6 --count 20", 18), ("5 --count 8", 12)]
)
def test_no_solution_gives_another_away(cli, options, most):
    cli(f"puzzle it.xlsx --seed 5 --size {options}")
    for one, other in combinations(map(np.array, boards_in("it-key.xlsx")), 2):
        views = [np.rot90(grid, turns) for grid in (other, other.T) for turns in range(4)]
        assert max((one == steps).sum() for view in views for steps in (view, one.size + 1 - view)) <= most


def test_the_command_in_a_key_of_format_3_still_makes_its_set(cli):
    cli(
        *shlex.split(
            openpyxl.load_workbook(DATA / "format-3/puzzles-key.xlsx").active["B2"].value.partition("xl-knight ")[2]
        )
    )
    assert boards_in("again.xlsx") == boards_in(DATA / "format-3/puzzles.xlsx")


def test_one_command_writes_one_set_to_each_file(cli):
    status, output, _ = cli("puzzle a.xlsx a.pdf b.xlsx --size 5")
    assert (status, "a-key.xlsx, a-key.pdf and b-key.xlsx" in output) == (0, True)
    assert (boards_in("a.xlsx"), boards_in("a-key.xlsx")) == (boards_in("b.xlsx"), boards_in("b-key.xlsx"))
    seed = output.partition("seed ")[2].partition(".")[0]
    assert cli(f"puzzle a.pdf --size 5 --seed {seed}")[0] == 0  # which is allowed only for the same set
    assert "named twice" in cli("puzzle c.xlsx c-key.xlsx")[2]


def test_a_game_says_when_there_was_no_time_to_tell_whether_it_can_be_won(cli, monkeypatch):
    monkeypatch.setattr("xl_knight.tours.deadline.Deadline.seconds_left", -1)
    assert cli("game it.xlsx --without a1,b1")[1].endswith("There was no time to find out whether it can be won.\n")


def test_the_key_alone_is_checked_and_gets_no_marks(cli):
    cli("puzzle it.xlsx --size 5")
    assert cli("check it-key.xlsx")[2].endswith("it-key.xlsx gets no marks: it is the key.\n")


@pytest.mark.parametrize(("size", "pages"), [("5x8", 1), ("3x10", 2)])
def test_a_key_has_three_small_boards_to_a_page_and_two_larger_ones(cli, size, pages):
    cli(f"puzzle it.pdf --size {size} --count 3 --seed 1")
    assert len(pages_in(Path("it-key.pdf"), 0.1)) == pages


def test_puzzles_that_do_not_fit_a_page_go_on_to_the_next(cli):
    cli("puzzle it.pdf --size 5 --count 7 --seed 1")
    assert len(pages_in(Path("it.pdf"), 0.1)) == 2


def test_a_games_status_is_right_before_anything_calculates(cli):
    cli("game it.xlsx --size 3 --start a1")
    status = openpyxl.load_workbook("it.xlsx", data_only=True).active["B5"].value
    assert status.startswith("1 of 9 squares, but b2 is cut off")


@pytest.mark.parametrize("options", ["--size 5x6 --without a1,b1", "--from mine.csv --range B1:G6 --closed"])
def test_a_keys_command_makes_the_same_puzzles_again(cli, options):
    Path("mine.csv").write_text("9,1,.,.,.,.,.\n" + "9,.,.,.,.,.,.\n" * 5)
    cli(f"puzzle it.xlsx {options}")
    key = openpyxl.load_workbook("it-key.xlsx").active
    [command] = re.findall(r"xl-knight (puzzle .*--seed \d+)", " ".join(str(one.value) for row in key for one in row))
    assert cli(*shlex.split(command))[0] == 0
    assert list(map(clues_in, boards_in("again.xlsx"))) == list(map(clues_in, boards_in("it.xlsx")))

"""Whatever a button replaces that the user made, Undo brings back. Every button is tried on every kind of Board."""

import pytest

from tests.oracle import SMALL_TOUR, path_in

REMINDER = "Undo brings back your"


def given_game(sheet):
    sheet.put(d3=10)
    sheet.play(*SMALL_TOUR[:4])


def solved(sheet):
    sheet.put(a3=1, d3=10)
    sheet.perform("solve")


def holed_game(sheet):
    sheet.play(*SMALL_TOUR[:4])
    sheet.put(c2="#")


# How each comes about, and whether it holds the user's work.
BOARDS = {
    "empty": (lambda sheet: None, False),
    "a run": (lambda sheet: sheet.perform("start"), False),
    "a table": (lambda sheet: sheet.perform("table"), False),
    "a game": (lambda sheet: sheet.play(*SMALL_TOUR[:5], "H"), True),
    "one move": (lambda sheet: sheet.play(SMALL_TOUR[0]), True),
    "a stopped game": (lambda sheet: (sheet.play(*SMALL_TOUR[:5]), sheet.play(presses="X")), True),
    "a won game": (lambda sheet: sheet.play(*SMALL_TOUR), True),
    "a game with a given step": (given_game, True),
    "a game with a hole typed over it": (holed_game, True),
    "typed steps": (lambda sheet: sheet.put(a3=1, d3=10), True),
    "typed slips": (lambda sheet: sheet.put(a3=7, b3=7, c3=99, d3="."), True),
    "solved steps": (solved, False),
}
PRESSES = {
    **{action: lambda sheet, action=action: sheet.perform(action) for action in ("start", "every", "table", "clear")},
    "solve": lambda sheet: sheet.perform("solve"),
    "play": lambda sheet: sheet.play(is_new=True),
    "hint": lambda sheet: sheet.play("H"),
    "another size": lambda sheet: (sheet.enter(Size="5"), sheet.perform("table"))[1],
}


@pytest.fixture
def small(sheet):
    sheet.enter(Size="3x4", Delay=0, Seed=1)
    sheet.perform("clear")
    return sheet


def work_on(sheet):
    cells = {(row, col): entry for row, line in enumerate(sheet.grid()) for col, entry in enumerate(line)}
    return {square: entry for square, entry in cells.items() if entry not in ("", "◉", "✪")}


@pytest.mark.parametrize("kind", BOARDS)
@pytest.mark.parametrize("press", PRESSES)
@pytest.mark.slow
def test_a_press_keeps_the_users_work_or_says_that_undo_brings_it_back(small, kind, press):
    make, is_the_users = BOARDS[kind]
    make(small)
    before = work_on(small)
    status = PRESSES[press](small)
    after = work_on(small)
    # The piece may have come or gone, in place of its number.
    is_kept = all(
        after.get(at) == entry or ("♞" in (entry, after.get(at)) and at in after) for at, entry in before.items()
    )
    is_kept = (
        (is_kept and press in ("play", "hint"))
        or "Nothing was changed" in status
        or (press in ("start", "solve") and "Undo" not in status and after == before)
    )
    if press == "hint" and "you are back" in status:
        return
    assert (REMINDER in status) == (is_the_users and not is_kept)
    assert status == small.value("Status")
    if REMINDER in status:
        assert " back" in (answer := small.play("U"))
        assert (work_on(small), len(small.grid()), REMINDER in answer) == (before, 3, False)
        assert answer.startswith("Tour complete") == (kind == "a won game")


def test_the_game_waits_through_more_runs_and_goes_on_with_its_hints(small):
    small.play(*SMALL_TOUR[:5], "H")
    assert small.perform("table").endswith("Undo brings back your game.")
    for action in ("start", "keep", "solve", "every", "clear"):
        assert REMINDER not in small.perform(action)
    assert small.play("U") == "Your game is back. Playing: 5 of 12 squares. Click a lit square."
    assert small.play("U", *SMALL_TOUR[4:]) == "Tour complete, with 1 hint."
    assert [small.note(cell) for cell in ("B11", "D1")] == ["", ""]


@pytest.mark.parametrize("kind", ["a game", "typed steps", "a game with a given step"])
@pytest.mark.parametrize("later", [[], ["solve"], ["start", "clear"]])
def test_undo_after_solve_brings_back_the_position(small, kind, later):
    BOARDS[kind][0](small)
    before = work_on(small)
    assert small.perform("solve").startswith(f"Tour complete. {REMINDER}")
    for action in later:
        small.perform(action)
    assert " back" in small.play("U")
    assert work_on(small) == before


def test_undo_brings_back_the_width_alone(small):
    small.play(*SMALL_TOUR[:5])
    small.enter(Size="3x7")
    small.perform("table")
    assert small.play("U").startswith("Your game is back. Playing: 5 of 12")
    assert small.value("Size") == "3x4"


def test_newer_moves_are_taken_back_first(small):
    small.play(*SMALL_TOUR)
    assert REMINDER not in small.play((0, 1), (2, 0), is_new=True)
    assert small.play("U", "U") == "Playing: click a square to start."
    assert small.play((1, 1), "U", "U") == "Tour complete. Your game is back."
    assert path_in(small.grid()) == SMALL_TOUR


def test_solve_names_play_where_undo_would_bring_back_a_game(sheet):
    sheet.play((0, 0), (1, 2))
    sheet.enter(StartSquare="a5", Rule="ordered", Delay=0)
    assert sheet.perform("start").startswith("Dead end after 60")
    assert "(press Play, and then Undo " in sheet.perform("solve")
    assert sheet.play("U", is_new=True).startswith("Playing: 59 of 64")


def test_an_example_on_its_own_sheet_leaves_the_game_the_users(small):
    small.play(*SMALL_TOUR[:5])
    small.enter(Example=2)
    small.perform("start")
    assert REMINDER in small.perform("clear")


def test_a_new_hole_is_not_lost_either(small):
    small.play(*SMALL_TOUR[:5])
    small.perform("clear")
    small.put(a3="#")
    assert "a3 (cell C4) is now a hole" in small.play("U")
    small.put(a3="")
    assert small.play("U").startswith("Your game is back")


def test_a_backup_may_be_longer_than_a_cell(small, monkeypatch):
    monkeypatch.setattr("xl_knight.live.run.launcher_sheet._CELL_LENGTH", 7)
    small.play(*SMALL_TOUR)
    small.perform("clear")
    small.play("U")
    assert path_in(small.grid()) == SMALL_TOUR


def test_a_board_with_no_frame_tells_a_game_from_a_run_too(small):
    small.type("Tour!B3", "")
    small.perform("start")
    assert REMINDER not in small.perform("start")
    small.perform("clear")
    small.play(*SMALL_TOUR[:5])
    assert REMINDER in small.perform("start")
    small.perform("start")
    assert small.play("U").startswith("Your game is back. Playing: 5")


@pytest.mark.slow
def test_the_real_buttons_bring_back_a_game(book):
    book.press("Play")
    for square in SMALL_TOUR[:5]:
        book.click(*square)
    book.status("Playing: 5 of 64")
    book.press("Accessibility")
    assert book.ending().endswith("Undo brings back your game.")
    book.press("Undo")
    book.status("Your game is back. Playing: 5 of 64")
    assert path_in(book.grid()) == SMALL_TOUR[:5]


@pytest.mark.hosts("calc")
@pytest.mark.slow
def test_the_backup_is_saved_with_the_workbook(book, in_host, tmp_path):
    book.put(a8=1, d5=21)
    book.perform("clear")
    book.save(tmp_path / "saved.ods")
    book.close()
    book = in_host(tmp_path / "saved.ods")
    book.press("Undo")
    assert (book.ending(), work_on(book)) == ("Your steps are back.", {(0, 0): 1, (3, 3): 21})

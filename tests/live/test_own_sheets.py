"""The buttons' work on sheets that users have made or changed, in memory."""

import re
from functools import partial
from types import SimpleNamespace

import pytest
from openpyxl.workbook.defined_name import DefinedName

from tests.hosts.memory import MemoryDriver, Range
from tests.oracle import SMALL_TOUR, assert_is_tour, path_in
from tests.workbooks import own_workbook
from xl_knight import KnightTour, find_tour
from xl_knight.live import buttons
from xl_knight.live.buttons import play, start


def own(tmp_path, board="C3:F5", names=()):
    def edit(book, sheet):
        settings = {"Delay": 0, "StartSquare": "a3", "Rule": "farthest", "DeadEnds": "Back up"}
        for row, (name, entry) in enumerate(settings.items(), 2):
            book["Notes"].cell(row, 1, str(entry))
            book.defined_names[name] = DefinedName(name, attr_text=f"Notes!$A${row}")

    user = MemoryDriver(own_workbook(tmp_path / "mine.xlsx", board, "Tour", edit=edit))
    for name, formula in dict(names).items():
        define_name(user, name, formula)
    return user


def define_name(user, name, formula):
    user.memory.formulas[name] = SimpleNamespace(name=name, refers_to=formula)


@pytest.mark.parametrize("board", ["A1:D3", "A3:D5", "C1:F3", "B2:E4"])
def test_a_board_at_the_sheets_edge_is_toured_and_nothing_else_is_written(tmp_path, board):
    user = own(tmp_path, board)
    assert user.perform("start").startswith("Tour complete")
    assert_is_tour(path_in(user.grid()), 3, 4)
    assert sum(entry != "" for entry in user.memory.sheets("Tour").values.values()) == 12


def test_what_is_typed_on_a_board_with_no_buttons_has_its_own_way_out(tmp_path):
    user = own(tmp_path)
    user.put(b2=5)
    assert "Empty the Board, or give that name to other cells." in user.perform("start")
    assert user.filled() == 1


def test_the_board_is_that_of_the_sheet_that_is_showing(tmp_path):
    user = own(tmp_path)
    del user.memory.formulas["Board"]
    assert "This workbook has no name Board" in user.perform("start")
    define_name(user, "'Tour'!Board", "=Tour!$C$3:$F$5")
    assert user.perform("start").startswith("Tour complete")
    define_name(user, "Other!Board", "=Notes!$C$3:$E$5")
    assert "Several sheets have a Board, but not this one" in user.perform("start")
    user.memory.sheets("Tour").activate()
    assert user.perform("start").startswith("Tour complete")


def test_a_name_whose_cells_were_deleted_says_so(tmp_path):
    assert "its cells were deleted (#REF!)" in own(tmp_path, names={"Board": "=Tour!#REF!"}).perform("start")


@pytest.mark.parametrize(("cells", "points"), [("$J$1:$K$12", 12), ("$J$1:$K$11", 0), ("$J$1:$L$12", 0)])
def test_the_path_goes_only_to_two_columns_that_can_hold_it(tmp_path, cells, points):
    user = own(tmp_path, names={"PathLine": f"=Tour!{cells}"})
    assert user.perform("start").startswith("Tour complete")
    assert sum(row[0] != "" for row in user.grid("PathLine")) == points


def test_the_line_of_a_closed_tour_returns_to_its_start(sheet):
    sheet.enter(Size="6", Closed="Yes", Delay=0)
    sheet.perform("solve")
    line = sheet.grid("PathLine")
    assert (line[36], line[37]) == (line[0], ["", ""])


def test_size_cannot_redraw_a_board_that_has_left_its_labels(sheet):
    define_name(sheet, "Board", "=Tour!$A$1:$D$3")
    sheet.fill("Board", [[""] * 4] * 3)
    assert "Size cannot redraw a Board that was moved away from its labels" in sheet.perform("start")


def test_a_gap_between_the_boards_areas_is_shown_as_a_hole(sheet):
    corner = sheet.place(0, 0)
    define_name(sheet, "Board", f"={sheet.place(0, 1, 0, 7)},{sheet.place(1, 0, 7, 7)}")
    sheet.perform("table")
    assert sheet.value(corner) == "#"


def test_a_new_size_leaves_the_users_note_among_the_labels_and_ranks_stay_numbers(sheet):
    sheet.type(sheet.place(7, -1), "Mine")
    sheet.enter(Size="8x9")
    sheet.perform("clear")
    assert [sheet.value(sheet.place(row, -1)) for row in (0, 6, 7)] == [8, 2, "Mine"]


@pytest.mark.parametrize(
    ("setting", "entry", "words"),
    [
        ("Piece", "7", "cannot be the piece"),
        ("Piece", "horse", "cannot be the piece"),
        ("Size", "0x5", "Rows and columns count from 1"),
        ("Size", "1x5", "The 1x5 board has no tour"),
        ("Size", "101x5", "is too big: this sheet has room for"),
    ],
)
def test_a_setting_at_its_limit_gets_its_own_message(sheet, setting, entry, words):
    sheet.type(setting, entry)
    assert words in sheet.perform("start")


def test_an_example_on_the_spare_board_shows_its_sheet(sheet, monkeypatch):
    monkeypatch.setattr("xlwings.Book.activate", lambda book: None)
    sheet.enter(Example=2, Size="3x4", Delay=0)
    sheet.perform("start")
    spare = sheet.cells("ExampleBoard").sheet
    assert (sheet.memory.sheets.active, spare.visible) == (spare, True)


def test_the_command_play_keeps_off_typed_steps(sheet):
    sheet.put(c3=5)
    action = partial(start.replay, find_tour, 0)
    assert "Press Solve to keep the typed steps" in buttons.run(sheet.book, action).message
    assert sheet.filled() == 1


def test_a_run_that_cannot_close_says_so_before_it_clears_the_board(sheet):
    sheet.enter(Size="5", Delay=0, Rule="roth", StartSquare="a1")
    sheet.perform("start")
    sheet.enter(Closed="Yes")
    assert "has no closed tour" in sheet.perform("start")
    assert sheet.filled() == 25


@pytest.mark.parametrize("delay", [-1, "1", float("inf"), float("nan")])
def test_the_class_refuses_a_delay_that_is_no_time(tmp_path, delay):
    with pytest.raises(ValueError, match="is not a delay"):
        KnightTour(own(tmp_path).book.sheets["Tour"].range("C3:F5"), delay)


def test_the_class_draws_its_own_start_and_refuses_a_square_off_its_board(tmp_path):
    cells = own(tmp_path).book.sheets["Tour"].range
    knight = KnightTour(cells("C3:F5"), 0)
    assert knight.get_random_square_from_board().address in {f"${col}${row}" for col in "CDEF" for row in "345"}
    with pytest.raises(ValueError, match="is not a square of the board"):
        knight.get_next_move(cells("B2"))


def test_the_class_answers_for_an_earlier_square_when_asked_again(tmp_path):
    cells = own(tmp_path).book.sheets["Tour"].range
    knight = KnightTour(cells("C3:F5"), 0)
    for square in ("C3", "E4"):
        knight.get_next_move(cells(square))
    assert knight.get_next_move(cells("C3")).address == "$D$5"


def test_a_game_that_is_stopped_leaves_no_marks(small, monkeypatch):
    def stop(_):
        small.type("xl-knight!B5", "X")

    monkeypatch.setattr(play.LauncherSheet, "idle_seconds", lambda _: 60)
    monkeypatch.setattr(play.time, "sleep", stop)
    assert small.play(SMALL_TOUR[0]) == "Stopped after 1 of 12 squares. Press Play to go on."
    assert (small.marked(), small.note("B9")) == (set(), "")


def test_a_click_while_the_game_waits_is_a_move(small, monkeypatch):
    top, left = small.corner()
    clicks = (f"c{number}:1:{top + row}:{left + col};" for number, (row, col) in enumerate(SMALL_TOUR, 1))
    monkeypatch.setattr(play.LauncherSheet, "idle_seconds", lambda _: 60)
    monkeypatch.setattr(play.time, "sleep", lambda _: small.type("xl-knight!B8", next(clicks) + small.note("B8")))
    assert small.play() == "Tour complete, with no hints."
    assert (small.marked(), path_in(small.grid())) == (set(), SMALL_TOUR)


@pytest.mark.parametrize(("version", "status"), [("'2", "Stopped after 1 of 12"), ("'3", "Playing: 1 of 12")])
def test_an_idle_game_rests_only_where_a_click_can_wake_it(small, version, status):
    small.type("xl-knight!B1", version)
    assert small.play(SMALL_TOUR[0]).startswith(status)


def test_a_hint_says_when_it_had_no_time_to_find_the_way_back(small, monkeypatch):
    monkeypatch.setattr("xl_knight.tours.game.first_losing_step", lambda *_, **__: None)
    assert "There was no time to tell how far you must go back" in small.play((0, 1), "H")


def test_solve_names_the_fault_of_a_tour_in_which_two_steps_were_swapped(small):
    small.enter(Delay=0, StartSquare="a3", EndSquare="a2")
    small.perform("solve")
    small.put(b3=7, c3=4)
    small.enter(EndSquare="d1")
    assert re.match(r"Not a tour: 3 at a1 .* to 4 at c3 .* Change that cell, or press Clear\.", small.perform("solve"))


def test_a_formula_or_merged_cells_on_the_board_are_refused_but_text_with_a_sign_is_not_a_formula(small, monkeypatch):
    small.put(b2="'=1+1")
    assert "holds '=1+1', which is not from an earlier run" in small.perform("start")
    monkeypatch.setattr(Range, "formula", Range.raw_value)
    monkeypatch.setattr(Range, "raw_value", property(lambda cells: as_calculated(cells.formula), Range.formula.fset))
    assert "holds a formula, which would be lost" in small.perform("start")
    monkeypatch.setattr(Range, "merge_cells", None)
    assert "The Board has merged cells" in small.perform("start")


def as_calculated(entries):
    if isinstance(entries, list):
        return list(map(as_calculated, entries))
    return 2.0 if entries == "=1+1" else entries


@pytest.fixture
def toured(small):
    small.enter(Delay=0, StartSquare="a3", EndSquare="a2")
    small.perform("solve")
    small.enter(StartSquare="", EndSquare="")
    return small


@pytest.mark.parametrize("holes", [{"a2": "#"}, {"a2": "#", "d1": "#"}, {"c1": "#"}, {"a3": "#", "d1": "#"}])
def test_a_runs_numbers_with_holes_typed_over_some_are_not_the_users(toured, holes):
    toured.put(**holes)
    assert toured.perform("table").startswith("Accessibility")


@pytest.mark.parametrize("entries", [{"d1": "#", "b3": 7, "c3": 4}, {"d1": "#", "b3": 3}, {"a2": "", "d1": "#"}])
def test_numbers_that_were_changed_too_are_the_users(toured, entries):
    toured.put(**entries)
    assert "would be lost" in toured.perform("table")


def test_a_run_that_was_killed_within_a_move_goes_on_from_before_it(small):
    small.play(*SMALL_TOUR[:3])
    small.put(b3="♞")
    assert small.play().startswith("Playing: 3 of 12")


def test_a_step_that_no_tour_could_have_is_named(small):
    small.put(a1=13)
    assert "13 at a1" in small.perform("solve")
    small.put(a1=4, b1=4)
    assert "the number 4 is there twice" in small.perform("solve")

"""While the user does nothing with the knight, nothing is written: in Excel each write empties the Undo list."""

import time

import pytest

from tests.hosts.driver import has_ended, until
from tests.oracle import assert_is_tour, path_in
from tests.workbooks import own_workbook

pytestmark = pytest.mark.hosts("stand-in")

LONGER_THAN_A_HEARTBEAT = 5.5


def test_ctrl_z_removes_a_hole_and_start_then_tours_the_board(book, stand_in):
    book.enter(Delay=0, Rule="farthest", Seed=4)
    writes = stand_in("seen")["writes"]
    book.click(1, 1)
    stand_in("type_and_enter", "#")
    assert book.grid()[1][1] == "#"
    stand_in("press_ctrl_z")
    stand_in("press_ctrl_z")
    assert (book.filled(), stand_in("seen")["writes"]) == (0, writes)
    book.press("Start")
    assert book.ending() == "Tour complete"
    assert_is_tour(path_in(book.grid()), 8, 8)
    assert stand_in("seen")["writes"] > writes


@pytest.mark.parametrize(("button", "words"), [("Play", "Playing"), ("Step", "Paused"), ("Start", "Running")])
def test_a_game_a_pause_and_a_long_delay_write_nothing(book, stand_in, button, words):
    book.enter(Delay=60_000)
    book.press(button)
    book.status(words)
    time.sleep(0.5)
    writes = stand_in("seen")["writes"]
    book.click(0, 0, "Delay")
    time.sleep(LONGER_THAN_A_HEARTBEAT)
    assert stand_in("seen")["writes"] == writes
    book.press("Stop")
    assert book.ending().startswith("Stopped")


@pytest.fixture
def served(in_host, cli, tmp_path):
    """The add-in, and a workbook that it serves."""
    cli("addin knight.xlam")
    return in_host(tmp_path / "knight.xlam"), in_host(own_workbook(tmp_path / "own.xlsx"))


@pytest.mark.parametrize(("callback", "words"), [("OnPlay", "Playing"), ("OnStart", "Running")])
def test_closing_the_workbook_ends_the_addins_run(served, stand_in, callback, words):
    addin, own = served
    addin.run(f"XlKnightRibbon.{callback}", addin.book.app)
    own.status(words)
    python = addin.python()
    own.close()
    until(lambda: has_ended(python), "Python to end", seconds=20)
    assert (addin.note("B6"), stand_in("seen")["timers"]) == (f"{addin.note('B4')} done", 0)


def test_the_addins_game_takes_clicks_after_the_workbook_gets_a_new_name(served, tmp_path):
    addin, own = served
    own.book.sheets["Sheet"].activate()
    addin.run("XlKnightRibbon.OnPlay", addin.book.app)
    own.status("Playing")
    run = addin.note("B4")
    own.save(tmp_path / "renamed.xlsx")
    own.click(2, 2)
    own.status("Playing: 1 of 64")
    assert addin.note("B4") == run

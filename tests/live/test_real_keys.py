"""Ctrl+Z, typing and copying, with the real mouse and keys in a Calc window."""

import shutil
from pathlib import Path

import pytest

from tests.hosts.driver import until
from tests.hosts.window import WindowDriver, desktop_on_a_screen
from tests.oracle import assert_is_tour, path_in

pytestmark = pytest.mark.hosts("calc")


@pytest.fixture
def window(uno, built, tmp_path):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is missing")
    with desktop_on_a_screen() as (desktop, display):
        yield WindowDriver.open(desktop, display, Path(shutil.copy(built, tmp_path)))


def test_ctrl_z_takes_back_the_users_edits_and_nothing_else(window):
    window.click(4, 4)
    assert not window.document.isModified()
    window.click(1, 1)
    window.keys("numbersign", "Return")
    assert window.grid()[1][1] == "#"
    window.keys("ctrl+z", "ctrl+z")
    assert (window.filled(), window.value("StartSquare")) == (0, "")

    window.click(5, 2)
    window.keys("9", "9", "Return", "ctrl+z")
    window.press("Clear")
    window.ending()
    assert window.value("StartSquare") == ""

    window.enter(Seed=4, Delay=40)
    window.click(1, 7)
    window.press("Start")
    until(lambda: window.filled() > 5, "some moves")
    window.keys("ctrl+z", "ctrl+z")
    assert window.ending() == "Tour complete"
    cells, notes = window.grid(), window.grid("xl-knight!B4:B9")
    assert_is_tour(path_in(cells), 8, 8)
    window.keys("ctrl+z", "ctrl+z")
    assert (window.grid(), window.grid("xl-knight!B4:B9"), window.value("StartSquare")) == (cells, notes, "h7")

    # A Size that is still being typed counts, and Ctrl+Z in a game can land on a square.
    window.click(0, 0, "Size")
    window.keys("6")
    window.press("Clear")
    window.ending()
    assert len(window.grid()) == 6
    window.press("Play")
    window.status("click a square")
    window.click(0, 0)
    window.click(1, 2)
    window.click(5, 5)
    window.status("Not there: f1")
    window.keys("numbersign", "Return")
    window.click(0, 0, "Delay")
    window.keys("ctrl+z", "ctrl+z")
    window.click(2, 4)
    window.status("Playing: 3 of 36")
    assert (window.grid()[5][5], path_in(window.grid())) == ("", [(0, 0), (1, 2), (2, 4)])


def test_start_in_a_read_only_workbook_says_so_at_once(window):
    desktop, path = window.controller.Frame.getCreator(), Path(window.book.fullname)
    window.close()
    window = WindowDriver.open(desktop, window.display, path, ReadOnly=True)
    window.push_button("Start")
    dialog = until(lambda: window.xdotool("search", "--onlyvisible", "--name", "Knight's tour"), "a message box")
    words = window.words_of_dialog()
    window.xdotool("windowfocus", dialog.split()[-1], "key", "Return")
    assert "This workbook is read-only" in words
    assert "Press Edit Document" in words

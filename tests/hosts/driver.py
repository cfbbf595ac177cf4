"""What a person can do with an open workbook. `calc` and `excel` fill in how.

A place is a defined name, or an address with its sheet, such as Tour!A1:B2.
"""

import os
import time

import psutil
import pytest
from openpyxl.utils import get_column_letter

from xl_knight.live import buttons

PATIENCE = float(os.environ.get("XL_KNIGHT_PATIENCE", 60))  # seconds; less makes a failing run quicker
# For a test or a case that repeats another's path through COM, and would take long under Wine.
not_under_wine = pytest.mark.hosts("calc", "excel")


def until(condition, what, seconds=PATIENCE, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what() if callable(what) else what}"
        time.sleep(pause)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Driver:
    def __init__(self, book):
        self.book = book  # for the code under test

    def value(self, place):
        return self.grid(place)[0][0]

    def filled(self):
        return sum(entry != "" for row in self.grid() for entry in row)

    def enter(self, **entries):
        for name, entry in entries.items():
            self.type(name, entry)

    def address(self, row, col):
        """Of a square, counted from the Board's top left. It may lie outside the Board."""
        top, left = self.corner()
        return f"{get_column_letter(left + col)}{top + row}"

    def place(self, row, col, *far_corner):
        return f"Tour!{self.address(row, col)}" + (f":{self.address(*far_corner)}" if far_corner else "")

    def put(self, **squares):
        """Type on squares, by their names in chess."""
        for name, entry in squares.items():
            self.type(self.place(len(self.grid()) - int(name[1:]), ord(name[0]) - ord("a")), entry)

    def marked(self, marks="◉✪"):
        return {(row, col) for row, line in enumerate(self.grid()) for col, one in enumerate(line) if one in [*marks]}

    def note(self, cell):
        return self.value(f"xl-knight!{cell}")

    def press(self, label):
        """Press a button, and wait until its macro has left a note."""
        before = self.grid("xl-knight!B4:B5")
        self.push_button(label)
        until(lambda: self.grid("xl-knight!B4:B5") != before, f"the macro of {label}")

    def perform(self, action):
        """Do a button's work in this process, which is quicker than starting Python, and return how it ended."""
        return buttons.run(self.book, buttons.ACTIONS[action]).message

    def status(self, words, **patience):
        """Wait until Status holds these words, and return all of it."""

        def current():
            text = self.value("Status")
            return words in text and text

        return until(current, lambda: f"{words!r}; Status is {self.value('Status')!r}", **patience)

    def ending(self):
        """Wait until the run has ended, and return its message box if it has one, or else Status."""
        until(lambda: self.note("B6") == f"{self.note('B4')} done", lambda: f"the end of {self.value('Status')!r}")
        return self.note("B7") or self.value("Status")

    def python(self):
        """Return the process of the current run. On Windows an environment's Python is a starter with one child."""
        run = f"--run={self.note('B4')}"
        found = [one for one in psutil.process_iter(["cmdline"]) if run in " ".join(one.info["cmdline"] or ())]
        return next(one for one in found if not any(other.ppid() == one.pid for other in found))

"""What a run has around it: the clock, the buttons, and somewhere to say how it is going.

A search calls `wait_for_move` before each move. While it waits, the buttons and `Delay` are read and `Status` is
written, each at its own pace, so that a move costs few round trips to Excel.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import xlwings as xw

from xl_knight.errors import InputError
from xl_knight.live.hosts.busy import Result, WorkbookClosedError, retry_while_busy
from xl_knight.live.hosts.calc import engine
from xl_knight.live.launcher_sheet import PAUSE, STEP, STOP, Click, LauncherSheet
from xl_knight.live.regions import SheetRegion, as_text

_SECONDS_BETWEEN_LOOKS = 0.2  # at the buttons
_SECONDS_BETWEEN_LOOKS_IN_A_PAUSE = 0.05
_SECONDS_BETWEEN_REPORTS = 0.5
_SECONDS_BETWEEN_DELAY_READS = 1.0


class StoppedError(Exception):
    """Stop was pressed, or a newer run wants the Board."""


class IdleError(Exception):
    """Nobody has played for a long time. The run ends without writing, and the next legal click starts another."""


class RunControl:
    """`delay` is in seconds, and 0 means that nothing is animated."""

    def __init__(self, book: xw.Book, launcher: LauncherSheet | None, is_replaced: Callable[[], bool]) -> None:
        self.book, self.launcher, self._is_replaced = book, launcher, is_replaced
        self.status: SheetRegion | None = None
        self.read_delay: Callable[[], float] = lambda: 0.0
        self.delay, self.is_paused = 0.0, False
        self._steps_asked = 0
        self._complaint = ""  # about a Delay that cannot be read
        self._last_move = self._next_look = self._next_report = self._next_delay_read = 0.0
        self._said = ""
        self._has_status_bar = False
        self._old_status_bar: object = False

    def call(self, action: Callable[[], Result]) -> Result:
        return retry_while_busy(action, self.book)

    @contextmanager
    def in_one_repaint(self) -> Iterator[None]:
        with ExitStack() as stack:
            self.call(lambda: stack.enter_context(engine.in_one_repaint(self.book)))
            yield

    @property
    def is_animated(self) -> bool:
        return bool(self.delay) or self.is_paused

    def listen(self, is_playing: bool = False) -> None:
        """Act on the buttons and on a new Delay."""
        presses = self.call(self.launcher.new_presses) if self.launcher else ""
        if STOP in presses or self._is_replaced():
            raise StoppedError
        for press in presses:
            if press == STEP:
                self._steps_asked += self.is_paused  # the first press only pauses
                self.is_paused = True
            elif press == PAUSE:
                self.is_paused, self._steps_asked = not self.is_paused, 0
        if launcher := self.launcher:
            self.call(lambda: launcher.acknowledge(is_waiting=is_playing or self.is_paused))
        if presses or time.monotonic() >= self._next_delay_read:
            if is_playing:
                self.call(lambda: self.book.name)  # the add-in's notes outlive the workbook that it serves
            self._update_delay()
        interval = _SECONDS_BETWEEN_LOOKS_IN_A_PAUSE if self.is_paused else _SECONDS_BETWEEN_LOOKS
        self._next_look = time.monotonic() + interval

    def new_clicks(self) -> list[Click | str]:
        """Return a game's clicks, and its presses of Undo and Hint, since the last call."""
        self.listen(is_playing=True)
        return self.launcher.take_clicks() if self.launcher else []

    def _update_delay(self) -> None:
        try:
            self.delay, self._complaint = self.call(self.read_delay), ""
        except InputError as error:  # a slip must not end the run; the old delay holds
            self._complaint = f" {error}"
        self._next_delay_read = time.monotonic() + _SECONDS_BETWEEN_DELAY_READS

    def wait_for_move(self, progress: Callable[[], str], on_pause: Callable[[], str]) -> None:
        """Return when the next move is due. Painting has used up part of the delay already."""
        has_announced_pause = False
        self._last_move = self._last_move or time.monotonic()
        while True:
            if time.monotonic() >= self._next_look:
                self.listen()
            now = time.monotonic()
            if self.is_paused and self._steps_asked:
                self._steps_asked -= 1
                self._last_move = now
                return
            if self.is_paused:
                if not has_announced_pause:
                    self.say(on_pause() + self._complaint)
                has_announced_pause, self._next_report = True, 0.0
                time.sleep(_SECONDS_BETWEEN_LOOKS_IN_A_PAUSE)
                continue
            has_announced_pause = False
            if now >= self._next_report:
                if (report := progress() + self._complaint) != self._said:
                    self.say(report)
                self._next_report = now + _SECONDS_BETWEEN_REPORTS
            due = self._last_move + self.delay
            if now >= due:
                # A little lateness is made up for; a long wait, such as an edit, is not.
                self._last_move = due if now - due < self.delay else now
                return
            time.sleep(max(0.0, min(due, self._next_look) - time.monotonic()))

    def say(self, text: str) -> bool:
        """Put the text in `Status`, or else in the status bar. Return whether it is in `Status`."""
        self._said = text
        if self.write_output(self.status, text):
            return True
        self.status = None
        if not self._has_status_bar and not self.launcher:  # a launcher has left its own "Starting Python..." there
            self._old_status_bar = self.call(lambda: self.book.app.status_bar)
        self._has_status_bar = True
        self.call(lambda: setattr(self.book.app, "status_bar", text[:250]))
        return False

    def write_output(self, region: SheetRegion | None, value: str | float) -> bool:
        """Write to a cell that exists for our output, and return whether that could be done.

        In the user's own workbook the name may be a formula that means something else.
        """

        def write() -> bool:
            if region is None or str((cell := region.first_cell()).formula).startswith("="):
                return False
            cell.raw_value = as_text(value) if isinstance(value, str) else value
            return True

        return bool(self.try_call(write))

    def try_call(self, action: Callable[[], Result]) -> Result | None:
        """For what a run can do without: its cells may have been deleted, or be on a protected sheet."""
        try:
            return self.call(action)
        except WorkbookClosedError:
            raise
        except Exception:
            return None

    def restore_status_bar(self) -> None:
        """The workbook may be closed by now, and the add-in's Excel still there."""
        if self._has_status_bar:
            # Excel takes the bar back on False, which a Mac reports as text.
            old = False if str(self._old_status_bar).lower() == "false" else self._old_status_bar
            with suppress(Exception):
                book = self.launcher.book if self.launcher else self.book
                retry_while_busy(lambda: setattr(book.app, "status_bar", old), book)

"""What a test can ask of the stand-in: to be busy or to make an edit at a chosen call, and what it has seen."""

import math
import time
from collections import Counter


class Controls:
    def __init__(self, model):
        self._model = model
        self._mode, self._busy_until = "ready", 0
        self._countdown, self._pending = math.inf, None
        self.calls = Counter()
        self.invokes_at_step = {}
        self.members_written = set()

    @property
    def mode(self):
        """`reject` refuses every call, as during an edit. `ignore` fails each Invoke with 0x800AC472."""
        return self._mode if time.monotonic() < self._busy_until else "ready"

    def count_call(self, kind):
        self._countdown -= 1
        if self._countdown < 0:
            self._countdown = math.inf
            self._pending()
        self.calls[kind] += 1

    def note_write(self, name, value):
        self.members_written.add(name)
        if name == "value" and isinstance(value, float):
            self.invokes_at_step[int(value)] = self.calls["Invoke"]

    # Tests call the rest by name.

    def be_busy(self, mode, seconds, after_calls=0):
        def begin():
            self._mode, self._busy_until = mode, time.monotonic() + seconds

        self._countdown, self._pending = after_calls, begin

    def run_vba(self, statement, after_calls=0):
        self._countdown, self._pending = after_calls, lambda: self._model.excel.evaluate(statement)

    def reset(self):
        """Return whether what was set up has happened."""
        has_happened = self._countdown == math.inf
        self.__init__(self._model)
        return has_happened

    def seen(self):
        return {
            "calls": self.calls.total(),
            "invokes_at_step": self.invokes_at_step,
            "members_written": sorted(self.members_written),
            "dialogs": [dialog[1] for dialog in self._model.excel.dialogs],
            "writes": self._model.writes,
            "timers": len(self._model.timers),
        }

    def type_and_enter(self, text):
        self._model.type_and_enter(text)

    def press_ctrl_z(self):
        self._model.undo()

    def begin_closing(self):
        """As when the user closes the workbook, and then cancels the question about saving."""
        self._model.before_close(self._model.application._this_workbook)

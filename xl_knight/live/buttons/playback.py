"""Follows the events of the one search, and shows them at the run's pace."""

from xl_knight.live.buttons.panel import PanelWording
from xl_knight.live.display import Display
from xl_knight.live.run import Ending, RunControl, StoppedError
from xl_knight.tours.board import counted
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.rules.search import Tally, search
from xl_knight.tours.rules.table import ORDERED, Rule
from xl_knight.tours.rules.walk import Walk
from xl_knight.tours.solving.methods import has_tour
from xl_knight.tours.solving.solve import refusal

SECONDS_TO_PROVE = 5
_MAX_PREVIEW_SQUARES = 2500  # squares


def completion(is_closed: bool) -> str:
    """`Status` begins with these words when the Board holds a whole tour, and never otherwise."""
    return "Closed tour complete" if is_closed else "Tour complete"


class Playback:
    """One search from one start. `pauses` asks for a pause at the first dead end and at the first tour."""

    def __init__(
        self,
        control: RunControl,
        display: Display,
        walk: Walk,
        rule: Rule = ORDERED,
        backs_up: bool = False,
        pauses: bool = False,
    ) -> None:
        self.control = control
        self.display = display
        self.walk = walk
        self.rule = rule
        self.backs_up = backs_up
        self.pauses = pauses
        self.title = "Running"
        self.tally = Tally()
        self._reason_for_pause = self._note_on_the_board = ""

    def play(self) -> Ending:
        """Leave the result on the Board, and return how the run ended."""
        try:
            ending = Ending(self.follow())
        except StoppedError:
            ending = Ending(f"Stopped after {self._squares()}{self._counts()}", "stopped")
            self.control.status.say(ending.message)  # the last painting can be slow, and Stop must answer at once
        self.display.hide_marks()
        self.display.show(self.walk)
        return Ending(self._checked_completion() + self._counts()) if self.walk.is_tour else ending

    def follow(self) -> str:
        """Run the search to its end. Return why it ended, unless that was with a tour."""
        events = search(self.walk, self.rule, self.tally)
        event = "advance"
        while True:
            if self.control.is_animated and not self.control.is_behind:
                self.display.animate(self.walk, self.control.is_hurried)
            if event != "advance" or self.walk.moves():  # otherwise the verdict comes at once
                self.control.wait_for_move(self._progress, self._on_pause)
            event = next(events, "exhausted")
            self._reason_for_pause = ""
            if event == "dead end":
                if not self.backs_up:
                    return f"Dead end after {self._squares()}"
                if self.tally.dead_ends == 1:
                    self._at_first_dead_end()
            elif event == "tour" and self.tally.tours == 1:
                if not self._may_pause():
                    return ""
                self._pause(self._checked_completion())
            elif event == "exhausted":
                return self._exhausted()

    def _checked_completion(self) -> str:
        self.display.show(self.walk)
        tour = self.display.checked_tour(self.walk.board)
        return completion(self.walk.closed and tour.is_closed)

    def _may_pause(self) -> bool:
        return self.pauses and self.control.is_animated

    def _pause(self, reason: str) -> None:
        self.control.is_paused = True
        self._reason_for_pause = reason

    def _at_first_dead_end(self) -> None:
        if self._may_pause():
            self._pause(f"Dead end after {self._squares()}")
        elif len(self.walk.board) <= _MAX_PREVIEW_SQUARES:
            self.display.show(self.walk)  # backing up can take for ever, and an empty Board would not show why
            self._note_on_the_board = " The Board shows the first dead end."

    def _squares(self) -> str:
        return f"{len(self.walk.path):,} of {len(self.walk.board):,} squares"

    def _counts(self) -> str:
        if not self.backs_up:
            return ""
        tours = self.tally.tours
        is_past_the_first_tour = tours > 1 or (tours and self.walk.left)
        return f"; {self.tally}; tours: {tours:,}" if is_past_the_first_tour else f"; {self.tally}"

    def _progress(self) -> str:
        self.display.hide_marks()
        note = "" if self.control.is_animated else self._note_on_the_board
        return f"{self.title}: {self._squares()}{self._counts()}.{note}"

    def _on_pause(self) -> str:
        self.display.show(self.walk)
        self.display.show_exits(self.walk)
        if self._reason_for_pause:
            state = f"{self._reason_for_pause}{self._counts()}. Paused"
        else:
            state = f"Paused at {self._squares()}{self._counts()}"
        return f"{state}. Press Pause to continue, or Step for one move."

    def _exhausted(self) -> str:
        walk = self.walk
        rule = self.rule
        start = walk.square(walk.path[0])
        name = walk.board.name(start)
        if self.tally.tours:
            return f"Finished: {rule.name} finds {counted(self.tally.tours, 'tour')} from {name}{self._counts()}"
        request = Request(walk.board, {1: start}, walk.closed)
        deadline = Deadline(SECONDS_TO_PROVE)
        exists = False if rule.is_complete else has_tour(request, deadline)
        if exists is False:
            return f"Nothing is left to try ({self.tally}). {refusal(request, deadline).worded(PanelWording())}"
        outlook = "a tour starts there" if exists else "a tour may start there"
        return f"Gave up: {rule.name} ran out of tied moves from {name}, though {outlook}{self._counts()}"

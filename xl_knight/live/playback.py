"""Follows the events of the one search, and shows them: one tour, or one game from every start."""

import random
from dataclasses import replace

from xl_knight.errors import InputError
from xl_knight.live.run_control import RunControl, StoppedError
from xl_knight.live.view import View
from xl_knight.live.wording import PanelWording
from xl_knight.tours.board import Square, counted
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.rules.search import Tally, search
from xl_knight.tours.rules.table import WARNSDORFF, Rule
from xl_knight.tours.rules.walk import Walk
from xl_knight.tours.solving.methods import has_tour
from xl_knight.tours.solving.solve import refusal
from xl_knight.tours.tour import tour_from

MAX_EVERY_START = 2500  # squares
SECONDS_TO_PROVE = 5
_QUICK_TO_PAINT = 2500  # squares


def completion(is_closed: bool) -> str:
    """`Status` begins with these words when the Board holds a whole tour, and never otherwise."""
    return "Closed tour complete" if is_closed else "Tour complete"


class Playback:
    """One search from one start. `pauses` asks for a pause at the first dead end and at the first tour."""

    def __init__(self, control: RunControl, view: View, walk: Walk, rule: Rule, backs_up: bool, pauses: bool) -> None:
        self.control, self.view, self.walk, self.rule = control, view, walk, rule
        self.backs_up, self.pauses = backs_up, pauses
        self.title = "Running"
        self.tally = Tally()
        self._reason_for_pause = self._note_on_the_board = ""

    def play(self) -> str:
        """Leave the result on the Board, and return how the run ended."""
        try:
            ending = self.follow()
        except StoppedError:
            ending = f"Stopped after {self._squares()}{self._counts()}"
        self.view.hide_marks()
        self.view.show(self.walk)
        return self._checked_completion() + self._counts() if self.walk.is_tour else ending

    def follow(self) -> str:
        """Run the search to its end. Return why it ended, unless that was with a tour."""
        events, event = search(self.walk, self.rule, self.tally), "advance"
        while True:
            if self.control.is_animated:
                self.view.show(self.walk)
            if event != "advance" or self.walk.moves():  # otherwise the verdict comes at once
                self.control.wait_for_move(self._progress, self._on_pause)
            event, self._reason_for_pause = next(events, "exhausted"), ""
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
        self.view.show(self.walk)
        tour = self.view.checked_tour(self.walk.board)
        return completion(self.walk.closed and tour.is_closed)

    def _may_pause(self) -> bool:
        return self.pauses and self.control.is_animated

    def _pause(self, reason: str) -> None:
        self.control.is_paused, self._reason_for_pause = True, reason

    def _at_first_dead_end(self) -> None:
        if self._may_pause():
            self._pause(f"Dead end after {self._squares()}")
        elif len(self.walk.board) <= _QUICK_TO_PAINT:
            self.view.show(self.walk)  # backing up can take for ever, and an empty Board would not show why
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
        self.view.hide_marks()
        note = "" if self.control.is_animated else self._note_on_the_board
        return f"{self.title}: {self._squares()}{self._counts()}.{note}"

    def _on_pause(self) -> str:
        self.view.show(self.walk)
        self.view.show_exits(self.walk)
        if self._reason_for_pause:
            state = f"{self._reason_for_pause}{self._counts()}. Paused"
        else:
            state = f"Paused at {self._squares()}{self._counts()}"
        return f"{state}. Press Pause to continue, or Step for one move."

    def _exhausted(self) -> str:
        walk, rule = self.walk, self.rule
        start = walk.square(walk.path[0])
        name = walk.board.name(start)
        if self.tally.tours:
            return f"Finished: {rule.name} finds {counted(self.tally.tours, 'tour')} from {name}{self._counts()}"
        request, deadline = Request(walk.board, {1: start}, walk.closed), Deadline(SECONDS_TO_PROVE)
        exists = False if rule.is_complete else has_tour(request, deadline)
        if exists is False:
            return f"Nothing is left to try ({self.tally}). {refusal(request, deadline).worded(PanelWording())}"
        outlook = "a tour starts there" if exists else "a tour may start there"
        return f"Gave up: {rule.name} ran out of tied moves from {name}, though {outlook}{self._counts()}"


def require_small_enough_for_every_start(request: Request) -> None:
    if len(request.board) > MAX_EVERY_START:
        raise InputError(f"Every start is for Boards of up to {MAX_EVERY_START:,} squares. Use a smaller Board.")


def play_every_start(control: RunControl, view: View, request: Request) -> str:
    """Play one game from each square with no backing up, and leave a grid of how far each got."""
    request = replace(request, steps={}, closed=False)
    source = random.Random(request.seed)
    reached: dict[Square, int] = {}
    tours, ending = 0, "Every start"
    try:
        for start in request.board:
            walk = request.walk_from(start, source)
            game = Playback(control, view, walk, request.rule or WARNSDORFF, backs_up=False, pauses=False)
            game.title = f"Running game {len(reached) + 1} of {len(request.board)}, with {tours} complete so far"
            game.follow()
            reached[start] = len(walk.path)
            if walk.is_tour:
                tour_from(request.board, walk.route())  # the checker
                tours += 1
    except StoppedError:
        ending = "Stopped"
    view.show_table(reached)
    return f"{ending}: {tours} of {len(reached)} games made a complete tour. Each square shows how far its game got."

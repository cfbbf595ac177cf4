"""Play: the user moves the knight by clicking, with Undo and Hint.

The VBA puts clicks and those two buttons in one queue, so they are taken in the order in which they were made. Each
becomes a change to the `Game`, and the Board is painted when the queue is empty.
"""

import time

from xl_knight.addresses import address
from xl_knight.errors import InputError
from xl_knight.live.launcher_sheet import HINT, UNDO, Click, LauncherSheet
from xl_knight.live.playback import completion
from xl_knight.live.press import Press
from xl_knight.live.run_control import IdleError, StoppedError
from xl_knight.live.view import View
from xl_knight.tours.board import Square, counted
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.game import Game, Hint
from xl_knight.workbook_format import BEST_MARK, LEGAL_MARK

SECONDS_FOR_A_HINT = 5
_SECONDS_BETWEEN_LOOKS = 0.03


def play_by_hand(press: Press) -> str:
    control, launcher = press.control, press.control.launcher
    if launcher is None:
        raise InputError("Play needs the buttons of a macro workbook or of the add-in.")
    press.redraw()
    contents = press.inspect()
    aims = control.call(lambda: press.panel.aims(contents.board, has_start=False))
    steps = press.steps(contents)
    # Undo and Hint mean the finished tour, but Play itself means a new game.
    if contents.position.is_tour and launcher.started_by_play:
        press.require_nothing_typed(contents)
        steps = {}
    game = Game(contents.board, steps, aims.closed, aims.end)
    view = press.view(contents, game.given)
    view.take_over(game.walk)
    press.update_note(given=None, hints=press.note.hints if game.path else 0)
    return _Player(press, launcher, view, game).play()


class _Player:
    def __init__(self, press: Press, launcher: LauncherSheet, view: View, game: Game) -> None:
        self._launcher, self._idle_seconds = launcher, press.control.call(launcher.idle_seconds)
        self._press, self._control, self._view, self._game = press, press.control, view, game
        self._hints = press.note.hints
        self._hinted: Square | None = None
        self._remark = ""  # about the latest click
        self._must_move_the_cursor = True

    def play(self) -> str:
        """Return how the game ended."""
        game = self._game
        try:
            entries = self._control.new_clicks()
            while True:
                for entry in entries:
                    self._apply(entry)
                with self._control.in_one_repaint():
                    self._view.show(game.walk)
                    if game.is_won:
                        break
                    self._prompt()
                entries = self._wait_for_clicks()
        except StoppedError:
            self._view.hide_marks()
            return f"Stopped after {self._squares()}. Press Play to go on."
        self._view.hide_marks()
        tour = self._view.checked_tour(game.board)
        but = ", but it is not closed" if game.closed and not tour.is_closed else ""
        return f"{completion(tour.is_closed)}, with {counted(self._hints, 'hint') if self._hints else 'no hints'}{but}."

    def _wait_for_clicks(self) -> list[Click | str]:
        idle_from = time.monotonic() + self._idle_seconds
        while not (entries := self._control.new_clicks()):
            if time.monotonic() > idle_from:
                # The VBA of format 2 cannot go on with a game at a click.
                raise IdleError if self._launcher.format >= 3 else StoppedError
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        return entries

    def _apply(self, entry: Click | str) -> None:
        game = self._game
        if entry == UNDO:
            self._remark, self._hinted = "" if game.path else "There is no move to take back. ", None
            self._must_move_the_cursor = True
            game.undo()
        elif entry == HINT and not game.is_won:
            self._take_a_hint()
        elif isinstance(entry, Click) and (square := self._square_under(entry)) and [square] != game.path[-1:]:
            objection = game.objection(square)
            self._remark = f"Not there: {objection}. " if objection else ""
            if not objection:
                game.move(square)
                self._hinted = None

    def _square_under(self, click: Click) -> Square | None:
        region = self._press.panel.board
        self._control.call(region.first_cell)  # brings the region up to date
        square = region.square(click.row, click.col)
        is_inside = 0 <= square.row < region.box.rows and 0 <= square.col < region.box.cols
        return square if is_inside and click.sheet == self._control.call(lambda: region.sheet.index) else None

    def _take_a_hint(self) -> None:
        hint = self._game.hint(Deadline(SECONDS_FOR_A_HINT))
        remark = f"Hint: {self._words_for(hint)} "
        if hint.kind != "unknown" and (hint.square or remark) not in (self._hinted, self._remark):
            self._hints += 1  # the same hint again is free
            self._press.update_note(hints=self._hints)
        self._remark, self._hinted = remark, hint.square

    def _words_for(self, hint: Hint) -> str:
        game, name = self._game, self._game.board.name
        tour = "closed tour" if game.closed else "tour"
        tour += f" that ends on {name(game.end)}" if game.end else ""
        if hint.square:
            return f"{'go to' if game.path else 'start on'} {name(hint.square)}. There is a whole {tour} that way."
        if hint.kind == "unknown":
            return f"there was no time to tell whether a {tour} is left."
        if hint.kind == "no tour":
            return f"this Board has no {tour} at all. Press Clear and then Solve for the reason."
        if hint.step is None:
            return f"no {tour} is left. There was no time to tell how far you must go back."
        place = f"step {hint.step} on {name(game.path[hint.step - 1])}" if hint.step else "the empty Board"
        return f"no {tour} is left. Go back to {place}: press Undo {counted(len(game.path) - hint.step, 'time')}."

    def _prompt(self) -> None:
        game = self._game
        moves = game.moves()
        marks = dict.fromkeys(moves, LEGAL_MARK)
        self._view.show_marks({**marks, self._hinted: BEST_MARK} if self._hinted else marks)
        if self._must_move_the_cursor:
            self._control.try_call(self._move_the_cursor_off_the_board)
            self._must_move_the_cursor = False
        following = game.given.get(len(game.path) + 1)
        next_move = "any" if not game.path else str(len(game.path) + 1) if following in moves else "lit"
        self._control.call(lambda: self._launcher.note_next_move(next_move))
        if not game.path:
            state = "Playing: click a square to start."
        elif not moves:
            state = f"Dead end after {self._squares()}. Press Undo to go back, or Hint to learn how far."
        else:
            target = f"step {len(game.path) + 1} on {game.board.name(following)}" if following else "a lit square"
            state = f"Playing: {self._squares()}. Click {target}."
        self._control.say(self._remark + state)

    def _move_the_cursor_off_the_board(self) -> None:
        """A click on the cell that is selected already would not be heard."""
        region, path = self._press.panel.board, self._game.path
        box = region.box
        row = box.top + (path[-1].row if path else 0)
        region.sheet.range(address(row, box.left - 1 if box.left > 1 else box.right + 1)).select()

    def _squares(self) -> str:
        return f"{len(self._game.path):,} of {len(self._game.board):,} squares"

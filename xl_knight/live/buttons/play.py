"""Play: the user moves the knight by clicking, with Undo and Hint.

The VBA puts clicks and those two buttons in one queue, so they are taken in the order in which they were made. Each
becomes a change to the `Game`, and the Board is painted when the queue is empty.
"""

import time

from xl_knight.errors import InputError
from xl_knight.live.buttons.context import ActionContext
from xl_knight.live.buttons.playback import completion
from xl_knight.live.display import Display
from xl_knight.live.hosts.calc.engine import in_one_repaint
from xl_knight.live.run import Ending, StoppedError
from xl_knight.live.run.launcher_sheet import HINT, UNDO, Click, LauncherSheet
from xl_knight.tours.board import Square, counted
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.game import Game, Hint
from xl_knight.workbook_format import BEST_MARK, LEGAL_MARK

SECONDS_FOR_A_HINT = 5
_POLL_SECONDS = 0.03


def play_by_hand(context: ActionContext) -> Ending:
    if (launcher := context.control.launcher) is None:
        raise InputError("Play needs the buttons of a macro workbook or of the add-in.")
    contents = context.read_board()
    request = context.panel.request(contents.board, "EndSquare")
    steps = context.steps(contents)
    # Undo and Hint mean the finished tour, but Play itself means a new game.
    if contents.position.is_tour and launcher.started_by_play:
        context.require_nothing_typed(contents)
        steps = {}
    game = Game(contents.board, steps, request.closed, request.end)
    display = context.display(contents, game.given)
    display.take_over(game.walk)
    context.update_note(given=None, hints=context.note.hints if game.path else 0)
    return _Player(context, launcher, display, game).play()


class _Player:
    def __init__(self, context: ActionContext, launcher: LauncherSheet, display: Display, game: Game) -> None:
        self._context, self._launcher, self._display, self._game = context, launcher, display, game
        self._idle_seconds = launcher.idle_seconds()
        self._hints = context.note.hints
        self._hinted: Square | None = None
        self._remark = ""  # about the latest click
        self._must_move_the_cursor = True

    def play(self) -> Ending:
        game, display = self._game, self._display
        try:
            entries = self._new_entries()
            while True:
                for entry in entries:
                    self._apply(entry)
                with in_one_repaint(display.book):
                    display.show(game.walk)
                    if game.is_won:
                        break
                    self._prompt()
                if not (entries := self._wait_for_entries()):
                    return Ending("The game is resting", "resting")
        except StoppedError:
            display.hide_marks()
            return Ending(f"Stopped after {self._squares()}. Press Play to go on.", "stopped")
        display.hide_marks()
        tour = display.checked_tour(game.board)
        but = ", but it is not closed" if game.closed and not tour.is_closed else ""
        hints = counted(self._hints, "hint") if self._hints else "no hints"
        return Ending(f"{completion(tour.is_closed)}, with {hints}{but}.")

    def _new_entries(self) -> list[Click | str]:
        self._context.control.listen(is_playing=True)
        return self._launcher.take_clicks()

    def _wait_for_entries(self) -> list[Click | str]:
        """Return none if the game has been idle for too long."""
        idle_from = time.monotonic() + self._idle_seconds
        while not (entries := self._new_entries()) and time.monotonic() < idle_from:
            time.sleep(_POLL_SECONDS)
        if not entries and self._launcher.format < 3:
            raise StoppedError  # that VBA cannot go on with a game at a click
        return entries

    def _apply(self, entry: Click | str) -> None:
        game = self._game
        if entry == UNDO:
            self._remark, self._hinted = "" if game.path else "There is no move to take back. ", None
            self._must_move_the_cursor = True
            game.undo()
        elif entry == HINT and not game.is_won:
            self._take_a_hint()
        elif isinstance(entry, Click) and (square := self._context.square_under(entry)) and [square] != game.path[-1:]:
            objection = game.objection(square)
            self._remark = f"Not there: {objection}. " if objection else ""
            if not objection:
                game.move(square)
                self._hinted = None

    def _take_a_hint(self) -> None:
        hint = self._game.hint(Deadline(SECONDS_FOR_A_HINT))
        remark = f"Hint: {self._words_for(hint)} "
        if hint.kind != "unknown" and (hint.square or remark) not in (self._hinted, self._remark):
            self._hints += 1  # the same hint again is free
            self._context.update_note(hints=self._hints)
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
        self._display.show_marks({**marks, self._hinted: BEST_MARK} if self._hinted else marks)
        if self._must_move_the_cursor:
            self._context.select_beside(game.path[-1].row if game.path else 0)
            self._must_move_the_cursor = False
        following = game.given.get(len(game.path) + 1)
        next_move = "any" if not game.path else str(len(game.path) + 1) if following in moves else "lit"
        self._launcher.note_next_move(next_move)
        if not game.path:
            state = "Playing: click a square to start."
        elif not moves:
            state = f"Dead end after {self._squares()}. Press Undo to go back, or Hint to learn how far."
        else:
            target = f"step {len(game.path) + 1} on {game.board.name(following)}" if following else "a lit square"
            state = f"Playing: {self._squares()}. Click {target}."
        self._context.control.status.say(self._remark + state)

    def _squares(self) -> str:
        return f"{len(self._game.path):,} of {len(self._game.board):,} squares"

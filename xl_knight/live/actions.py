"""What each button does. An action reads its settings, makes its checks, and only then changes the Board's steps."""

import random
from collections.abc import Callable
from dataclasses import replace

import xlwings as xw

from xl_knight import style
from xl_knight.live.by_hand import play_by_hand
from xl_knight.live.hosts.busy import retry_while_busy
from xl_knight.live.knight_tour import random_square
from xl_knight.live.playback import SECONDS_TO_PROVE, Playback, play_every_start, require_small_enough_for_every_start
from xl_knight.live.press import Press
from xl_knight.live.runner import Action, run
from xl_knight.live.solve_button import solve_the_board
from xl_knight.tours.board import Board, accessibility
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.rules.table import FARTHEST, ORDERED, WARNSDORFF
from xl_knight.tours.solving.methods import has_tour
from xl_knight.tours.solving.solve import refusal
from xl_knight.tours.tour import Tour


def start_knights_tour() -> str:
    """Tour the `Board` of the workbook that called Python, and return how the run ended.

    The result also goes to the cell `Status`. If there is none, a refusal raises `SystemExit`, which
    `RunPython` shows as a plain message.
    """
    outcome = run(retry_while_busy(xw.Book.caller), start)
    if outcome.error and not outcome.is_shown:
        raise SystemExit(outcome.message)
    return outcome.message


def start(press: Press) -> str:
    control, panel = press.control, press.panel
    press.redraw()
    example = control.call(panel.example)
    settings = example or control.call(panel.settings)
    has_an_end = not example and control.call(panel.has_end_square)
    press.keep_time()
    contents = press.inspect(settings.region)
    press.require_nothing_typed(contents)
    request = panel.with_holes(settings.request, contents.board)
    if request.start or request.closed:
        _require_a_tour(request)
    view = press.cleared_view(contents)
    press.show_seed(None if example else request.seed)
    source = random.Random(request.seed)
    walk = request.walk_from(request.start or random_square(request.board, source), source)
    rule = FARTHEST if request.closed else request.rule or WARNSDORFF
    pauses = settings.backs_up and control.launcher is not None  # with no buttons, a pause would never end
    ending = Playback(control, view, walk, rule, settings.backs_up or request.closed, pauses).play()
    if has_an_end:
        return f"{ending.removesuffix('.')}. Start cannot aim for the end square. For that, press Clear and then Solve."
    return ending


def every_start(press: Press) -> str:
    press.redraw()
    settings = press.control.call(press.panel.settings)
    require_small_enough_for_every_start(settings.request)
    press.keep_time()
    contents = press.inspect()
    view = press.cleared_view(contents)
    press.show_seed(settings.request.seed)
    return play_every_start(press.control, view, replace(settings.request, board=contents.board))


def show_accessibility(press: Press) -> str:
    press.redraw()
    press.keep_time(delay=0)
    contents = press.inspect()
    table = accessibility(contents.board)
    press.cleared_view(contents).show_table({square: int(table[square]) for square in contents.board})
    return "Accessibility: each square shows from how many others a knight can reach it."


def clear(press: Press) -> str:
    """The steps go first, so that they cannot stand in the way of a smaller `Size`."""
    press.keep_time(delay=0)
    press.view(press.inspect()).show_table({}, style.TYPED)
    press.redraw()
    press.update_note(hints=0, given=None)
    return "The Board is clear. Type # for a hole, or a number for a step that Solve must keep."


def replay(tour_of: Callable[[Board], Tour], delay: float | None) -> Action:
    """Return the action of `play`: the search follows a tour that is found first."""

    def action(press: Press) -> str:
        press.redraw()
        contents = press.inspect()
        press.require_nothing_typed(contents)
        tour = tour_of(contents.board)
        press.keep_time(delay)
        view = press.cleared_view(contents)
        press.show_seed(None)  # no seed would make Start repeat this tour
        walk = Request(tour.board, dict(enumerate(tour, 1))).walk_from(tour[0])
        return Playback(press.control, view, walk, ORDERED, backs_up=False, pauses=False).play()

    return action


def _require_a_tour(request: Request) -> None:
    """With no answer in time, the knight may as well try."""
    request, deadline = replace(request, rule=None), Deadline(SECONDS_TO_PROVE)
    if has_tour(request, deadline) is False:
        raise refusal(request, deadline)


ACTIONS: dict[str, Action] = {
    "start": start,
    "every": every_start,
    "table": show_accessibility,
    "solve": solve_the_board,
    "clear": clear,
    "play": play_by_hand,
}

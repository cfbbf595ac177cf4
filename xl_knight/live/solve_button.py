"""Solve: finishes whatever the Board holds with the solver of the command line, or gives the verdict on a full one."""

from xl_knight.errors import GaveUpError, NoTourError
from xl_knight.live.inspection import Contents
from xl_knight.live.panel import Aims
from xl_knight.live.playback import Playback, completion
from xl_knight.live.press import Press
from xl_knight.live.wording import PanelWording
from xl_knight.tours.board import Square
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.position import Position
from xl_knight.tours.request import Request, make_request
from xl_knight.tours.rules.table import ORDERED
from xl_knight.tours.rules.walk import Walk
from xl_knight.tours.solving.solve import solve
from xl_knight.tours.tour import tour_from


def solve_the_board(press: Press) -> str:
    control, panel = press.control, press.panel
    press.redraw()
    contents = press.inspect()
    board = contents.board
    aims = control.call(lambda: panel.aims(board))
    steps_made = len(contents.position.route)
    if contents.position.placed < len(board):
        steps = press.steps(contents)
    elif (kept := _steps_to_keep(contents, press.note.given, aims)) is not None:
        steps, steps_made = kept, len(Position.of(board, kept).route)
    else:
        return _verdict(press, contents, aims)
    # A step on the Board is newer than a setting, which may be left from an earlier click.
    start, end = (None if step in steps else square for step, square in ((1, aims.start), (len(board), aims.end)))
    press.keep_time()
    control.say("Solving...")
    try:
        tour = solve(make_request(board, start, end, aims.closed, steps, seed=aims.seed), Deadline())
    except (NoTourError, GaveUpError) as error:
        raise type(error)(error.worded(_wording(contents, steps))) from None
    control.listen()  # Stop may have been pressed meanwhile

    walk = _walk_along(Request(board, dict(enumerate(tour, 1)), tour.is_closed), steps_made)
    view = press.view(contents, given=steps)
    view.take_over(walk)
    press.show_seed(aims.seed)
    press.update_note(given=frozenset(steps))
    ending = Playback(control, view, walk, ORDERED, backs_up=False, pauses=False).play()
    return ending + _overruled(steps, {1: aims.start, len(board): aims.end})


def _walk_along(whole_tour: Request, steps_made: int) -> Walk:
    walk = whole_tour.walk_from(whole_tour.steps[1])
    for step in range(2, steps_made + 1):
        walk.push(walk.cell(whole_tour.steps[step]))
    return walk


def _steps_to_keep(contents: Contents, given: frozenset[int] | None, aims: Aims) -> dict[int, Square] | None:
    """Return the user's own steps of a tour that a run left, if the settings ask for another. Otherwise None."""
    position, total = contents.position, len(contents.board)
    if given is None or not contents.pieces or not position.is_tour or len(given) == total:
        return None
    steps = position.steps()
    ends = {step: square for step, square in ((1, aims.start), (total, aims.end)) if square and step not in given}
    if ends.items() <= steps.items() and (position.is_closed or not aims.closed):
        return None
    return {step: square for step, square in steps.items() if step in given}


def _wording(contents: Contents, steps: dict[int, Square]) -> PanelWording:
    total = len(contents.board)
    on_the_board = [option for option, step in (("start", 1), ("end", total)) if step in steps]
    return PanelWording(on_the_board, last_played=len(contents.position.route) if contents.pieces else 0)


def _overruled(steps: dict[int, Square], aims: dict[int, Square | None]) -> str:
    for step, square in aims.items():
        if square and steps.get(step, square) != square:
            return f". Step {step} on the Board took the place of the {'start' if step == 1 else 'end'} square."
    return ""


def _verdict(press: Press, contents: Contents, aims: Aims) -> str:
    position = contents.position
    if fault := press.faults(contents).along_the_path():
        raise press.refusal(fault, "Not a tour")
    tour = tour_from(contents.board, position.route)
    press.view(contents).draw_line(_walk_along(Request(tour.board, dict(enumerate(tour, 1))), len(tour)))
    way = f"from {tour.board.name(tour[0])} to {tour.board.name(tour[-1])}"
    but = ", but it is not closed" if aims.closed and not tour.is_closed else ""
    return f"{completion(tour.is_closed)}: the Board holds a tour {way}{but}. For another, press Clear and then Solve."

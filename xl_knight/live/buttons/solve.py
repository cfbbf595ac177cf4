"""Solve: finishes whatever the Board holds with the solver of the command line, or gives the verdict on a full one."""

from xl_knight.errors import GaveUpError, NoTourError
from xl_knight.live.buttons.context import ActionContext
from xl_knight.live.buttons.panel import PanelWording
from xl_knight.live.buttons.playback import Playback, completion
from xl_knight.live.run import Ending
from xl_knight.live.sheet.inspection import Contents
from xl_knight.tours.board import Square
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.position import Position
from xl_knight.tours.request import Request, make_request
from xl_knight.tours.solving.solve import solve
from xl_knight.tours.tour import tour_from


def solve_the_board(context: ActionContext) -> Ending:
    control, contents = context.control, context.read_board()
    board = contents.board
    wishes = context.panel.request(board, "StartSquare", "EndSquare")
    if contents.position.placed < len(board):
        steps = context.steps(contents)
    elif (kept := _steps_to_keep(contents, context.note.given, wishes)) is not None:
        steps = kept
    else:
        return _verdict(context, contents, wishes)
    # A step on the Board is newer than a setting, which may be left from an earlier click.
    ends = {"start": 1, "end": len(board)}
    start, end = (None if step in steps else wishes.steps.get(step) for step in ends.values())
    control.start_pacing(context.panel.delay)
    control.status.say("Solving...")
    try:
        tour = solve(make_request(board, start, end, wishes.closed, steps, seed=wishes.seed), Deadline())
    except (NoTourError, GaveUpError) as error:
        on_the_board = [name for name, step in ends.items() if step in steps]
        played = len(contents.position.route) if contents.pieces else 0
        raise type(error)(error.worded(PanelWording(on_the_board, played))) from None
    control.listen()  # Stop may have been pressed meanwhile

    walk = tour.walk(len(Position.of(board, steps).route), tour.is_closed)
    display = context.display(contents, given=steps)
    display.take_over(walk)
    context.panel.write("LastSeed", wishes.seed)
    context.update_note(given=frozenset(steps))
    ending = Playback(control, display, walk).play()
    for name, step in ends.items():
        if wishes.steps.get(step, tour[step - 1]) != tour[step - 1]:
            return ending.adding(f"Step {step} on the Board took the place of the {name} square.")
    return ending


def _steps_to_keep(contents: Contents, given: frozenset[int] | None, wishes: Request) -> dict[int, Square] | None:
    """Return the user's own steps of a tour that a run left, if the settings ask for another. Otherwise None."""
    position = contents.position
    if given is None or not contents.pieces or not position.is_tour or len(given) == len(contents.board):
        return None
    steps = position.steps()
    has_its_ends = all(steps[step] == square or step in given for step, square in wishes.steps.items())
    if has_its_ends and (position.is_closed or not wishes.closed):
        return None
    return {step: square for step, square in steps.items() if step in given}


def _verdict(context: ActionContext, contents: Contents, wishes: Request) -> Ending:
    if fault := contents.faults.along_the_path():
        raise context.refusal(fault, "Not a tour")
    tour = tour_from(contents.board, contents.position.route)
    context.display(contents).draw_line(tour.walk(len(tour)))
    way = f"from {tour.board.name(tour[0])} to {tour.board.name(tour[-1])}"
    but = ", but it is not closed" if wishes.closed and not tour.is_closed else ""
    verdict = f"{completion(tour.is_closed)}: the Board holds a tour {way}{but}."
    return Ending(f"{verdict} For another, press Clear and then Solve.")

"""Solve: finishes whatever the Board holds with the solver of the command line, or gives the verdict on a full one."""

from collections.abc import Collection

from xl_knight.errors import GaveUpError, NoTourError
from xl_knight.live.buttons.context import ActionContext
from xl_knight.live.buttons.knight import ButtonKnight
from xl_knight.live.buttons.panel import END_SETTINGS, PanelWording
from xl_knight.live.buttons.playback import Playback, completion
from xl_knight.live.run import Ending
from xl_knight.live.sheet.inspection import Contents
from xl_knight.tours.board import Square
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.position import Position
from xl_knight.tours.request import Request
from xl_knight.tours.solving.advice import advised_request
from xl_knight.tours.solving.solve import solve
from xl_knight.tours.tour import Tour, tour_from


def solve_the_board(context: ActionContext) -> Ending:
    control = context.control
    contents = context.read_board()
    board = contents.board
    is_full = contents.position.placed == len(board)
    own = context.undo_store.own_steps(contents)
    if is_full:
        steps = {step: square for step, square in contents.position.steps().items() if step in own}
    else:
        steps = context.steps(contents)
    # A step on the Board is newer than a setting, which may be left from an earlier click. That is not even read.
    on_the_board = {end: step for end, step in (("start", 1), ("end", len(board))) if step in steps}
    asked = context.panel.request(board, *(name for end, name in END_SETTINGS.items() if end not in on_the_board))
    if is_full and (len(own) == len(board) or _meets(contents.position, asked)):
        return _verdict(context, contents, asked)
    control.start_pacing(context.panel.delay)
    control.status.say("Solving...")
    tour = _solution(context, contents, asked, steps, on_the_board)
    control.listen()  # Stop may have been pressed meanwhile

    knight = ButtonKnight.along(tour, context.display(contents, given=steps), tour.is_closed)
    walked = tour[: max(1, len(Position.of(board, steps).route))]
    context.undo_store.set_aside(contents)
    knight.take_over(walked)
    knight.show()
    context.panel.write("LastSeed", asked.seed)
    context.undo_store.update_note(given=own)
    ending = Playback(control, knight).play(walked[-1])
    for end, step in on_the_board.items():
        if context.panel.names_another_square(END_SETTINGS[end], board, steps[step]):
            return ending.adding(f"Step {step} on the Board took the place of the {end} square.")
    return ending


def _solution(
    context: ActionContext, contents: Contents, asked: Request, steps: dict[int, Square], on_the_board: Collection[str]
) -> Tour:
    """Return the tour that finishes the Board, or raise a refusal in the panel's words."""
    try:
        request = advised_request(
            contents.board, start=asked.start, end=asked.end, closed=asked.closed, clues=steps, seed=asked.seed
        )
        return solve(request, Deadline())
    except (NoTourError, GaveUpError) as error:
        played = len(contents.position.route) if contents.pieces else 0
        to_undo = "Play, and then Undo" if context.undo_store.can_bring_back(contents) else "Undo"
        wording = PanelWording(context.panel.labels, on_the_board, played, to_undo)
        raise type(error)(error.worded(wording)) from None


def _meets(position: Position, asked: Request) -> bool:
    """Return whether a full Board is to stay. One that is no tour does, so that its fault can be named."""
    if not position.is_tour:
        return True
    has_its_ends = all(position.numbers[square] == step for step, square in asked.steps.items())
    return has_its_ends and (position.is_closed or not asked.closed)


def _verdict(context: ActionContext, contents: Contents, asked: Request) -> Ending:
    if fault := contents.faults.along_the_path():
        raise context.refusal(fault, "Not a tour")
    tour = tour_from(contents.board, contents.position.route)
    walk = Request(tour.board).walk_from(tour[0])
    for square in tour[1:]:
        walk.push(walk.cell(square))
    context.display(contents).draw_line(walk)
    way = f"from {tour.board.name(tour[0])} to {tour.board.name(tour[-1])}"
    but = ", but it is not closed" if asked.closed and not tour.is_closed else ""
    verdict = f"{completion(tour.is_closed)}: the Board holds a tour {way}{but}."
    return Ending(f"{verdict} For another, press Clear and then Solve.")

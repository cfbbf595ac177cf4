"""Grades each board of a file: is it a tour, is it the one that was set, and can it still be finished?"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from xl_knight.errors import InputError, InvalidTourError, KnightError, listed, quoted
from xl_knight.files.reading import name_of, read_parts
from xl_knight.files.reading.grid import (
    BLANK_MARK,
    Grid,
    GridOrError,
    ReadOptions,
)
from xl_knight.files.reading.symbols import as_an_argument
from xl_knight.tours.board import Square
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.faults import Fault
from xl_knight.tours.request import MAX_SHAPED_SQUARES, Request
from xl_knight.tours.solving.methods import first_hopeless_step, has_tour
from xl_knight.tours.tour import Tour, summary

_SECONDS_TO_LOOK_AHEAD = 2
_MAX_NAMES = 8

Verdict = Literal["closed tour", "open tour", "unfinished", "not a tour", "not the task", "unreadable"]


class Grade(NamedTuple):
    """`text` is all that there is to say. For a tour it follows "is", and otherwise it stands alone."""

    verdict: Verdict
    status: int
    text: str
    reached: int | None = None
    fault: str = ""
    tour: Tour | None = None


def read_task(path: Path, options: ReadOptions) -> list[Grid]:
    tasks = []
    for part in read_parts(path, replace(options, is_opening=True)):
        if not isinstance(part, Grid):
            raise InputError(f"Cannot read the task {name_of(path)}: {part.cause}")
        try:
            part.checked_steps()
        except KnightError as error:
            raise InputError(f"The task {name_of(path)} cannot be set. {error}") from None
        tasks.append(part)
    return tasks


def grade_file(
    path: Path, options: ReadOptions, must_close: bool, tasks: list[Grid]
) -> Iterator[tuple[str, Grade, list[str]]]:
    """Yield the name, the grade and the notes of each board in the file."""
    name = name_of(path)
    if len({task.board for task in tasks}) == 1:
        board = tasks[0].board
        holes = tuple(map(board.name, board.without))
        options = replace(options, size=(board.rows, board.cols), holes=holes, has_all_holes=True)
    try:
        pairs = _with_their_tasks(read_parts(path, options), tasks)
    except KnightError as error:
        yield name, Grade("unreadable", 2, str(error), fault=str(error)), []
        return
    for part, task in pairs:
        if isinstance(part, Grid):
            title = f"{name}, {part.title}" if len(pairs) > 1 else name
            yield title, _other_size(part, options, task) or grade(part, must_close, task), part.notes
        elif part:
            yield name, Grade("unreadable", 2, f"Cannot read {name}: {part.cause}", fault=part.cause), []
        elif task:
            yield f"{name}, {task.title}", _not_the_task("this board of the task is missing", 0), []


def _with_their_tasks(parts: list[GridOrError], tasks: list[Grid]) -> list[tuple[GridOrError | None, Grid | None]]:
    """A task of several boards is matched by the names of its sheets, or else in order."""
    if len(tasks) < 2:
        return [(part, tasks[0] if tasks else None) for part in parts]
    grids = [part for part in parts if isinstance(part, Grid)]
    by_sheet = {part.sheet: part for part in parts if part.sheet}
    has_the_names = any(task.sheet in by_sheet for task in tasks)
    in_order: list[GridOrError | None] = [*grids, *[None] * len(tasks)]
    answers = [by_sheet.get(str(task.sheet)) for task in tasks] if has_the_names else in_order
    pairs: list[tuple[GridOrError | None, Grid | None]] = list(zip(answers, tasks, strict=False))
    return pairs + [(part, None) for part in parts if not isinstance(part, Grid) and part not in answers]


def _other_size(grid: Grid, options: ReadOptions, task: Grid | None) -> Grade | None:
    if task or options.size in (None, grid.position.numbers.shape):
        return None
    fault = "its board is {}, and --size gives {}x{}".format(grid.board, *options.size or ())
    return Grade("not the task", 1, f"Not a tour of that board: {fault}.", len(grid.position.route), fault)


def grade(grid: Grid, must_close: bool, task: Grid | None) -> Grade:
    reached = len(grid.position.route)
    if task and (difference := _difference(grid, task)):
        return _not_the_task(difference, reached)
    has_given_steps = grid.is_game or (task and task.position.placed > len(task.position.route))
    if has_given_steps and not grid.is_full:
        return _grade_partial_puzzle(grid, must_close, task)
    if fault := grid.first_fault():
        return _not_a_tour(fault, reached)
    if not grid.is_tour:
        outlook = _outlook(grid, must_close, task)
        text = f"Unfinished: {grid.progress()}. {outlook} {'' if task else _other_reading(grid)}"
        return Grade("unfinished", 1, text.strip(), reached, outlook)
    try:
        tour = grid.checked_tour(must_close)
    except InvalidTourError as error:
        return Grade("open tour", 1, str(error), reached, str(error))
    return Grade("closed tour" if tour.is_closed else "open tour", 0, summary(tour), reached, tour=tour)


def _grade_partial_puzzle(grid: Grid, must_close: bool, task: Grid | None) -> Grade:
    """A puzzle is filled in any order, so a gap is no fault."""
    faults, placed = grid.faults, grid.position.placed
    if fault := faults.repeated() or faults.too_high() or faults.bad_move() or grid.flaw:
        return _not_a_tour(fault, placed)
    outlook = _outlook(grid, must_close, task)
    text = f"Unfinished: {placed:,} of {len(grid.board):,} squares are filled, and every move is legal. {outlook}"
    return Grade("unfinished", 1, text, placed, outlook)


def _not_a_tour(fault: Fault, reached: int) -> Grade:
    return Grade("not a tour", 1, f"Not a tour: {fault}.", reached, fault.text)


def _not_the_task(difference: str, reached: int) -> Grade:
    return Grade("not the task", 1, f"Not an answer to the task: {difference}.", reached, difference)


def _difference(grid: Grid, task: Grid) -> str | None:
    board, wanted = grid.board, task.board
    if (board.rows, board.cols) != (wanted.rows, wanted.cols):
        return f"its board is {board}, and the task's is {wanted}"
    if crossed_out := sorted(board.without - wanted.without):
        return f"it leaves out {_some_names(grid, crossed_out)}, which the task does not"
    if entered := sorted(wanted.without - board.without):
        return f"it lands on {_some_names(grid, entered)}, where the task has a hole"
    numbers = grid.position.numbers
    for step, square in task.checked_steps().items():
        # An unfinished answer need not have copied a step that it has not reached.
        if numbers[square] != step and (numbers[square] or (numbers == step).any()):
            return f"the task has step {step} on {grid.place(square)}"
    return None


def _some_names(grid: Grid, squares: list[Square]) -> str:
    names = [grid.board.name(square) for square in squares[:_MAX_NAMES]]
    return listed(names + ["more"] * (len(squares) > _MAX_NAMES))


def _outlook(grid: Grid, must_close: bool, task: Grid | None) -> str:
    unknown = "Whether it can be finished could not be told in time."
    if len(grid.board) > MAX_SHAPED_SQUARES:
        return unknown
    given, path = task.checked_steps() if task else {}, grid.position.steps()
    deadline = Deadline(_SECONDS_TO_LOOK_AHEAD)
    request = Request(grid.board, given | path, must_close)
    if (can_finish := has_tour(request, deadline)) is not False:
        return "It can still be finished." if can_finish else unknown
    if has_tour(replace(request, steps=given), deadline) is False:
        return f"It cannot be finished, as this board has no {'closed ' if must_close else ''}tour."
    step = first_hopeless_step(request, deadline, kept=given)
    if step is None:
        return "It cannot be finished."
    if step == 1:
        return f"It cannot be finished: no tour starts on {grid.board.name(path[1])}."
    if step - 1 not in path:
        return (
            f"It cannot be finished: that was lost with step {step - 1 + grid.first} on {grid.board.name(path[step])}."
        )
    move = f"from {grid.board.name(path[step - 1])} to {grid.board.name(path[step])}"
    return f"It cannot be finished: that was lost with the move {move}, at step {step - 1 + grid.first}."


def _other_reading(grid: Grid) -> str:
    """The squares that are left may be holes that the file does not mark as we do."""
    if 2 * grid.position.placed < len(grid.board):
        return ""
    if grid.is_list:
        return "It is a tour if the other squares are holes: name them with --without."
    if grid.free_mark == BLANK_MARK:
        return f"It is a tour if the empty squares are holes: add --hole-mark {BLANK_MARK}."
    if grid.free_mark is None:
        return ""
    option = f"--hole-mark {as_an_argument(grid.free_mark)}"
    return f"It is a tour if {quoted(grid.free_mark)} is a hole: add {option} to say so."

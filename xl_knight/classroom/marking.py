"""Marks a file against a task: matches each answer to its board, grades it, and scores its squares."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xl_knight.classroom.grading import Grade, grade, not_the_task
from xl_knight.errors import GaveUpError, InputError, KnightError, UnavailableError
from xl_knight.reading import name_of, read_parts
from xl_knight.reading.parts import Part, ReadOptions
from xl_knight.tours import counting
from xl_knight.tours.board import Square, is_jump, squares_along, squares_where
from xl_knight.tours.cells.grid import Grid
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.faults import Fault
from xl_knight.tours.position import Position
from xl_knight.tours.request import Request
from xl_knight.tours.solving.methods import route_if_any
from xl_knight.workbook_format import CLOSED_RULE, HINTS_LABEL, NAME_LABEL

_SECONDS_TO_SOLVE = 2
_NAME = re.compile(rf"(?:^|\t){NAME_LABEL}[:\t]\s*(?!{HINTS_LABEL}\t)(\S[^\t]*)", re.I)


@dataclass
class Task:
    grid: Grid
    must_close: bool

    @cached_property
    def given(self) -> dict[int, Square]:
        return self.grid.checked_steps()

    @cached_property
    def solution(self) -> list[Square] | None:
        """The one tour that keeps the given steps, if they are a puzzle."""
        request, deadline = Request(self.grid.board, self.given, self.must_close), Deadline(_SECONDS_TO_SOLVE)
        with suppress(GaveUpError, InputError, UnavailableError):
            if request.has_clues and counting.count(request, deadline) == 1:
                route = route_if_any(request, deadline)
                return None if route is None else squares_along(request.board, route)
        return None


class Score(NamedTuple):
    """The squares of an answer, but for those that were given. `wrong` has their names."""

    right: int
    wrong: list[str]
    empty: int

    @property
    def is_attempted(self) -> bool:
        return bool(self.right or self.wrong)


class Result(NamedTuple):
    """`title` names the file, and the board too if it has several. `task` is an index."""

    title: str
    grade: Grade
    task: int | None = None
    score: Score | None = None
    pupil: str = ""
    notes: tuple[str, ...] = ()


def read_tasks(path: Path, options: ReadOptions, must_close: bool) -> list[Task]:
    """A range is for the answers, and for a task that does not show where its own board is."""
    parts = read_parts(path, replace(options, is_opening=True, area=None))
    if options.area and not all(isinstance(part, Grid) for part in parts):
        parts = read_parts(path, replace(options, is_opening=True))
    tasks = []
    for part in parts:
        if not isinstance(part, Grid):
            raise InputError(f"Cannot read the task {name_of(path)}: {part.cause}")
        try:
            part.checked_steps()
        except KnightError as error:
            raise InputError(f"The task {name_of(path)} cannot be set. {error}") from None
        tasks.append(Task(part, must_close or any(CLOSED_RULE in line for line in part.above)))
    return tasks


def mark_file(path: Path, options: ReadOptions, must_close: bool, tasks: list[Task]) -> Iterator[Result]:
    name = name_of(path)
    if len({task.grid.board for task in tasks}) == 1:
        board = tasks[0].grid.board
        holes = tuple(map(board.name, board.without))
        options = replace(options, size=(board.rows, board.cols), holes=holes, has_all_holes=True)
    try:
        parts = read_parts(path, replace(options, is_attempt=bool(tasks), min_boards=max(1, len(tasks))))
    except KnightError as error:
        yield Result(name, Grade("unreadable", 2, str(error), fault=str(error)))
        return
    pairs = _matched(parts, tasks) if len(tasks) > 1 else [(part, 0 if tasks else None) for part in parts]
    for part, index in pairs:
        task = None if index is None else tasks[index]
        if isinstance(part, Grid):
            title = f"{name}, {part.title}" if len(pairs) > 1 else name
            yield _result(part, task, must_close, options)._replace(title=title, task=index)
        elif part:
            yield Result(name, Grade("unreadable", 2, f"Cannot read {name}: {part.cause}", fault=part.cause), index)
        elif task:
            yield Result(f"{name}, {task.grid.title}", not_the_task("this board of the task is missing", 0), index)


def _matched(parts: list[Part], tasks: list[Task]) -> list[tuple[Part | None, int | None]]:
    """An answer goes to the board whose given steps it has. Names of sheets, and then the order, settle the rest."""

    def likeness(pair: tuple[int, int]) -> tuple[float, ...]:
        (index, at), part, task = pair, parts[pair[1]], tasks[pair[0]]
        has_its_name = bool(part.sheet) and part.sheet == task.grid.sheet
        if not isinstance(part, Grid):
            return 0.5, 0, 0, has_its_name, -abs(index - at)
        is_attempted = part.position.placed > len(task.given)
        is_in_its_place = has_its_name if part.sheet else index == at
        kept = max(0.5, _share_kept(part.position, task))
        return (
            kept,
            is_attempted and is_in_its_place and kept > 0.5,
            is_attempted and kept > 0.5,
            has_its_name,
            -abs(index - at),
        )

    answer_to: dict[int, int] = {}
    for index, at in sorted(product(range(len(tasks)), range(len(parts))), key=likeness, reverse=True):
        if index not in answer_to and at not in answer_to.values():
            answer_to[index] = at
    answers = [parts[answer_to[index]] if index in answer_to else None for index in range(len(tasks))]
    others = [part for at, part in enumerate(parts) if at not in answer_to.values()]
    for answer in [answer for answer in answers if isinstance(answer, Grid)][:1]:
        answer.notes += [f"Left out {one.title}: no board is left for it." for one in others if isinstance(one, Grid)]
    unread = [(part, None) for part in others if not isinstance(part, Grid)]
    return [*zip(answers, range(len(tasks)), strict=True), *unread]


def _share_kept(position: Position, task: Task) -> float:
    if position.board != task.grid.board:
        return 0
    return (1 + sum(position.numbers[square] == step for step, square in task.given.items())) / (1 + len(task.given))


def _result(grid: Grid, task: Task | None, must_close: bool, options: ReadOptions) -> Result:
    pupil = next((match[1].strip() for line in grid.above if (match := _NAME.search(line))), "")
    if task:
        grid = _with_a_zero_as_a_slip(grid, task)
        result = grade(grid, task.must_close, task.grid)
    elif options.size in (None, grid.position.numbers.shape):
        result = grade(grid, must_close, None)
    else:
        fault = "its board is {}, and --size gives {}x{}".format(grid.board, *options.size or ())
        result = Grade("not the task", 1, f"Not a tour of that board: {fault}.", len(grid.position.route), fault)
    score = None if result.verdict == "not the task" else _score(grid, task)
    if task and score and not score.is_attempted and not result.tour:
        result = Grade("unfinished", 1, "Unfinished: not attempted.", 0)
    elif task and score and task.solution:
        result = result._replace(reached=score.right + len(task.given))  # a puzzle is filled in any order
    return Result("", result, score=score, pupil=pupil, notes=tuple(grid.notes))


def _with_a_zero_as_a_slip(grid: Grid, task: Task) -> Grid:
    """A grid may count from 0, but not if its given steps have the task's own numbers."""
    if grid.first or grid.is_list:
        return grid
    as_written = Position(grid.board, np.maximum(grid.position.numbers - 1, 0))
    if _share_kept(as_written, task) <= _share_kept(grid.position, task):
        return grid
    zero = grid.position.squares_of(1)[0]
    flaw = Fault("no number", f"steps count from 1, and there is a 0 at {grid.place(zero)}", zero)
    return replace(grid, position=as_written, first=1, notes=[], flaw=flaw, typos=[*grid.typos, zero])


def _score(grid: Grid, task: Task | None) -> Score:
    """Where there are many solutions, an entry is wrong if the pupil's own sheet would show it red."""
    board, numbers, given = grid.board, grid.position.numbers, task.given if task else {}
    if grid.is_tour:
        return Score(len(board) - len(given), [], 0)
    if len(board) > counting.MAX_SQUARES:  # nobody fills that in by hand, so only its path counts
        reached = len(grid.position.route)
        return Score(reached, [], len(board) - reached)
    steps, counts = grid.position.steps() | given, np.bincount(np.minimum(numbers.ravel(), len(board) + 1))

    def is_right(square: Square) -> bool:
        step = int(numbers[square])
        if step > len(board):
            return False
        if task and task.solution:
            return task.solution[step - 1] == square
        beside = [steps[other] for other in (step - 1, *[step + 1] * (step + 1 in given)) if other in steps]
        return counts[step] == 1 and all(is_jump(square, other) for other in beside)

    entered = [square for square in squares_where(numbers > 0) if square not in given.values()]
    wrong = sorted({square for square in entered if not is_right(square)} | set(grid.typos) - set(given.values()))
    right = len(set(entered) - set(wrong))
    return Score(right, list(map(board.name, wrong)), len(board) - len(given) - right - len(wrong))

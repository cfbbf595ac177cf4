"""A class's marked files: which of them are answers, and a row for each pupil."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from xl_knight.classroom.grading import Grade
from xl_knight.classroom.marking import Result, is_a_key, mark_parts, read_answers
from xl_knight.classroom.scoring import Task
from xl_knight.classroom.submissions import Submission, name_the_owners
from xl_knight.errors import listed
from xl_knight.reading.parts import ReadOptions, UnreadableError
from xl_knight.workbook_format import KEY_ENDING

_IS_THE_KEY = "it is the key to the puzzles, and no answer"


class Pupil(NamedTuple):
    """`answers` has one result for each board of the task. `file` is within the class's folder."""

    name: str
    file: str
    answers: Sequence[Result]


@dataclass
class Register:
    options: ReadOptions
    must_close: bool
    tasks: Sequence[Task]
    task_file: Path | None
    marked: list[tuple[Submission, list[Result]]] = field(default_factory=list)
    passed_over: list[tuple[Submission, str]] = field(default_factory=list)  # each with the reason

    @property
    def has_answers(self) -> bool:
        return any(result.grade.verdict != "unreadable" for _, results in self.marked for result in results)

    def mark(self, file: Submission, is_alone: bool) -> list[Result]:
        """Return no results for a file that is passed over. A lone file is checked, whatever it is."""
        if not is_alone and self._is_the_task(file):
            return self._pass_over(file, "it is the task")
        parts = read_answers(file, self.options, self.tasks)
        if not file.must_be_an_answer and all(isinstance(part, UnreadableError) and part.is_stray for part in parts):
            return self._pass_over(file, "it holds no board that can be read")
        if is_a_key(parts) and self._is_the_teachers_key(file):
            self._pass_over(file, "it is the key")
            return mark_parts(file.name, parts, self.options, self.must_close, self.tasks) if is_alone else []
        if is_a_key(parts) and self.tasks:
            results = [Result(Grade("the key", 1, f"No marks: {_IS_THE_KEY}.", 0, _IS_THE_KEY))]
        else:
            results = mark_parts(file.name, parts, self.options, self.must_close, self.tasks)
        # A tour can be large, so none is kept.
        self.marked.append((file, [one._replace(grade=one.grade._replace(tour=None)) for one in results]))
        return results

    def named(self) -> list[tuple[Submission, list[Result]]]:
        """Return the marked files, with a pupil's name in each result."""
        name_the_owners([file for file, _ in self.marked], self.task_file.stem if self.task_file else "")
        return [
            (file, [result._replace(pupil=result.pupil or file.owner) for result in results])
            for file, results in self.marked
        ]

    def pupils(self) -> list[Pupil]:
        """With one board to answer, each result is a pupil's."""
        pupils = []
        for file, results in self.named():
            place = file.place.as_posix()
            if len(self.tasks) < 2:
                pupils += [Pupil(result.pupil, result.title(place), [result]) for result in results]
            else:
                answers = [result for result in results if result.task is not None]
                pupils.append(Pupil(results[0].pupil, place, answers or results[:1] * len(self.tasks)))
        return sorted(pupils, key=lambda pupil: name_order(pupil.name))

    def _pass_over(self, file: Submission, reason: str) -> list[Result]:
        self.passed_over.append((file, reason))
        return []

    def _is_the_task(self, file: Submission) -> bool:
        """In a pupil's folder, a copy of the task is an answer that was not attempted."""
        task = self.task_file
        if task is None or file.is_the_file(task):
            return task is not None
        is_a_copy = file.place.name == task.name and len(file.place.parts) == 1 and task.is_file()
        return is_a_copy and file.content() == task.read_bytes()

    def _is_the_teachers_key(self, file: Submission) -> bool:
        if not file.path.stem.endswith(KEY_ENDING):
            return False
        return len(file.place.parts) == 1 or bool(
            self.task_file and file.is_the_file(self.task_file.with_name(file.path.name))
        )


def name_order(name: str) -> str:
    """Letters with accents sort beside those without."""
    return normalize("NFKD", " ".join(name.split())).casefold()


def namesakes(pupils: Sequence[Pupil]) -> dict[str, str]:
    """Return a warning for each file that has the same name on it as another."""
    groups = defaultdict(list)
    for pupil in pupils:
        groups[name_order(pupil.name)].append(pupil)
    return {
        pupil.file: f"{len(group)} answers have the name {group[0].name}: {listed([one.file for one in group[:5]])}."
        for group in groups.values()
        for pupil in group
        if len({one.file.partition(", ")[0] for one in group}) > 1
    }

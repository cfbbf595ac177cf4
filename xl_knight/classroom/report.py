"""What `check --report` writes: a .csv of verdicts that Excel opens with its text intact, or a mark book."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from xl_knight.classroom.marking import Result, Task
from xl_knight.writing import seal
from xl_knight.writing.saving import Target, require_suffix

_HEADINGS = ("File", "Verdict", "Squares reached", "First fault")
_FIRST_LINE = re.compile(r"\W*" + r"\W+".join(_HEADINGS))

Marked = Sequence[tuple[str, Sequence[Result]]]  # each file's name, with its results


def check_report_target(path: Path) -> None:
    """Refuse before the work what can be refused then."""
    is_a_workbook = require_suffix(path, ".csv", ".xlsx") == ".xlsx"
    Target(path, partial(seal.is_untouched, kind="marks") if is_a_workbook else is_a_report, force=None).check()


def write_report(path: Path, marked: Marked, tasks: Sequence[Task]) -> None:
    if path.suffix.lower() == ".xlsx":
        from xl_knight.classroom.mark_book import write_mark_book

        with Target(path, partial(seal.is_untouched, kind="marks"), force=None).open() as stream:
            write_mark_book(marked, tasks, stream)
        return
    data = _table([result for _, results in marked for result in results])
    with Target(path, partial(_may_be_replaced, data), force=None).open() as stream:
        stream.write(data)
    seal.remember(path)


def is_a_report(path: Path) -> bool:
    """Whether `check` wrote this, even if it has been saved since."""
    with suppress(OSError):
        if path.is_file() and path.suffix.lower() == ".csv":
            with path.open(encoding="utf-8-sig", errors="replace") as stream:
                return bool(_FIRST_LINE.match(stream.readline(200)))
        return path.suffix.lower() == ".xlsx" and seal.began_as(path, "marks")
    return False


def _may_be_replaced(new: bytes, path: Path) -> bool:
    """It may if it is as we left it, or if the new one has all of its lines."""
    return seal.is_remembered(path) or set(path.read_bytes().splitlines()) <= set(new.splitlines())


def _table(results: Sequence[Result]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_HEADINGS)
    for title, grade, *_ in results:
        fault = re.sub(r"^(?=[\s=+\-@])", "./", grade.fault)  # only a file's name can begin so
        writer.writerow((_as_text(title), grade.verdict, "" if grade.reached is None else grade.reached, fault))
    return text.getvalue().encode("utf-8-sig", errors="replace")  # the byte order mark tells Excel that it is UTF-8


def _as_text(name: str) -> str:
    """A spreadsheet takes =1+1.csv for a formula, and 1e3 for a number. With ./ before it, it is the same file."""
    is_safe = name[:1].isalpha() and ("." in name or " " in name)
    return name if is_safe or re.match(r"[./\\]+\D|\w+\.[A-Za-z]", name) else f"./{name}"

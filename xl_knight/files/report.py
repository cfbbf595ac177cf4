"""The table of verdicts that `check --report` writes, as a .csv file that Excel opens with its names intact."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from xl_knight.files.grading import Grade

_HEADINGS = ("File", "Verdict", "Squares reached", "First fault")


def report_of(grades: Iterable[tuple[str, Grade]]) -> bytes:
    rows = [
        (_as_text(name), grade.verdict, "" if grade.reached is None else grade.reached, grade.fault)
        for name, grade in grades
    ]
    return _encoded([_HEADINGS, *rows])


def is_untouched_report(path: Path) -> bool:
    """It has no room for a seal. But a spreadsheet that saves it quotes less than we do, and so changes its bytes."""
    data = path.read_bytes()
    try:
        rows = [tuple(row) for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))]
    except (UnicodeDecodeError, csv.Error):
        return False
    if rows[:1] != [_HEADINGS] or any(len(row) != len(_HEADINGS) for row in rows):
        return False
    typed = [
        (name, verdict, int(reached) if reached.isdecimal() else reached, fault)
        for name, verdict, reached, fault in rows
    ]
    return data == _encoded(typed)


def _as_text(name: str) -> str:
    """A spreadsheet takes =1+1.csv for a formula, and 1e3 for a number. With ./ before it, it is the same file."""
    is_safe = name[:1].isalpha() and ("." in name or " " in name)
    return name if is_safe or re.match(r"[./\\]+\D|\w+\.[A-Za-z]", name) else f"./{name}"


def _encoded(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # the byte order mark tells Excel that it is UTF-8

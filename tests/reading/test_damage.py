"""No false verdict: a whole tour in any form is read, and a damaged one never gets exit status 0."""

import random
import re
from functools import cache
from pathlib import Path

import pytest

from tests.reading import forms
from tests.reading.test_tables_and_titles import SWEEP, TABLES
from xl_knight import Board, find_tour

SIZES = [(5, 5), (5, 6), (7, 4), (6, 6), (8, 8)]
tour_of = cache(find_tour)


def wrapped(entries, source, before="", after=""):
    width, between = source.choice([1, 5, 7, 999]), source.choice([" ", ", ", ","])
    lines = (between.join(map(str, entries[first : first + width])) for first in range(0, len(entries), width))
    return before + f"{between.strip()}\n".join(lines) + after


def square_numbers(sample):
    base, ends = sample.pick(0, 1), sample.pick(("", ""), ("p = [", "];"), ("Tour: ", ""))
    return wrapped([row * sample.cols + col + base for row, col in sample.path], sample.source, *ends)


def flat_grid(sample):
    return wrapped([cell for row in sample.cells("0") for cell in row], sample.source)


def two_digits(sample):
    return wrapped([f"{row + 1}{col + 1}" for row, col in sample.path], sample.source)


def table(form):
    return lambda sample: TABLES[form](list(map(sample.name, sample.path)), sample.path)


GRIDS = {
    **{form.__name__: form for form in (forms.spaced, forms.framed, forms.boxed, forms.as_r_prints, forms.bracketed)},
    "delimited": forms.delimited,
    "flat grid": flat_grid,
}
LISTS = {"listed": forms.listed, "square numbers": square_numbers, "two digits": two_digits}
LISTS |= {f"table: {form}": table(form) for form in TABLES if form != "addresses"}  # which has five columns
FORMS = GRIDS | LISTS


def sample_of(source, damage):
    rows, cols = source.choice(SIZES)
    path = list(tour_of(Board(rows, cols), seed=source.randrange(4)))
    if damage == "a swap":
        one = source.randrange(len(path))
        other = source.choice([at for at in range(len(path)) if (at - one) % 2])  # so that the colours are wrong
        path[one], path[other] = path[other], path[one]
    elif damage == "an early stop":
        del path[-source.choice([1, 2, 5, 9]) :]
    elif damage == "a border":  # the knight is stuck in a corner of a larger board
        down, right = source.choice([(1, 0), (0, 1), (1, 1), (2, 2)])
        top, left = source.randint(0, down), source.randint(0, right)
        rows, cols, path = rows + down, cols + right, [(row + top, col + left) for row, col in path]
    return forms.Sample(rows, cols, set(), {square: step for step, square in enumerate(path, 1)}, source)


def with_a_line_damaged(text, source, damage):
    """Return None if it has too few lines of squares. One that only repeats another's is not chosen."""
    lines = text.splitlines()
    is_a_row = re.compile(r"\d").search
    is_no_row = re.compile(
        r"debug|^Move \d+$|^ From: |^ To: |^1,\w+,$|\| - \||\[,1\]|V1|^\W*(0\W+)?1\W+2\W+3\W+4|^\W*\d\W*$|r2,c2"
    ).search
    rows = [number for number, line in enumerate(lines) if is_a_row(line) and not is_no_row(line)]
    if text.rstrip().endswith("| - |"):  # its last square is there twice
        rows.pop()
    if len(rows) < 3:
        return None
    at = source.choice([rows[0], rows[-1], source.choice(rows)])
    lines[at : at + 1] = [] if damage == "a lost line" else [lines[at]] * 2
    return "\n".join(lines)


def check(cli, text):
    Path("it").write_text(text, encoding="utf-8")
    status, output, messages = cli("check it")
    return status, output + messages


@pytest.mark.parametrize("form", FORMS)
def test_a_whole_tour_is_read(cli, form):
    for seed in range(SWEEP // 5):
        sample = sample_of(random.Random(seed), None)
        text = FORMS[form](sample)
        status, said = check(cli, text)
        ends = f"{sample.rows}x{sample.cols} board from {sample.name(sample.path[0])} to {sample.name(sample.path[-1])}"
        assert (status, ends in said) == (0, True), f"{text}\n{said}"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("damage", ["a swap", "an early stop", "a lost line", "a repeated line"])
@pytest.mark.slow
def test_a_damaged_tour_is_never_passed(cli, monkeypatch, form, damage):
    monkeypatch.setattr("xl_knight.classroom.grading._outlook", lambda *_: "")  # which would take most of the time
    if "line" in damage:
        monkeypatch.setattr(forms, "titled", lambda sample, lines, pad=None: "\n".join(lines))
    for seed in range(SWEEP // 10):
        source = random.Random(seed)
        text = FORMS[form](sample_of(source, damage))
        text = with_a_line_damaged(text, source, damage) if "line" in damage else text
        status, said = check(cli, text or "")
        assert status != 0, f"{text}\n{said}"


@pytest.mark.parametrize("form", GRIDS)
@pytest.mark.slow
def test_a_tour_does_not_vouch_for_a_border_of_marks(cli, monkeypatch, form):
    monkeypatch.setattr("xl_knight.classroom.grading._outlook", lambda *_: "")
    cells = forms.Sample.cells
    for seed in range(SWEEP):
        source = random.Random(seed)
        mark = source.choice(["-1", "0", "00", ".", "-", "_", "*", "?", "--", "99", "None"])
        monkeypatch.setattr(forms.Sample, "cells", lambda sample, free=".", hole="#", mark=mark: cells(sample, mark))
        text = FORMS[form](sample_of(source, "a border"))
        status, said = check(cli, text)
        assert status != 0, f"{text}\n{said}"

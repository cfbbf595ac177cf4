"""A new rule, method, deduction or format is a row in its table, and nothing else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import xl_knight

# The file, the text that opens its table, and the new row.
ROWS = [
    ("tours/rules/table.py", "    for rule in (\n", 'Rule("last", lambda walk: walk.moves()[::-1]),'),
    (
        "tours/solving/methods.py",
        "METHODS = (\n",
        "Method(lambda request: len(request.board) == 12, lambda request, *_: print('new method'), False),",
    ),
    ("tours/puzzles/deductions.py", "DEDUCTIONS = (\n", 'Deduction("easy", _by_chains, lambda *_: "A new one."),'),
    (
        "writing/export.py",
        "FORMATS = {\n",
        '".len": Format(lambda export, stream: stream.write(b"%d" % len(export.tour)), lambda path: False),',
    ),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a command of a copy of the package that has the new rows."""
    folder = tmp_path_factory.mktemp("tables")
    package = shutil.copytree(Path(xl_knight.__file__).parent, folder / "xl_knight")
    for file, opening, row in ROWS:
        before, after = (package / file).read_text(encoding="utf-8").split(opening)
        (package / file).write_text(f"{before}{opening}{row}\n{after}", encoding="utf-8")

    def run(words):
        command, environment = [sys.executable, "-m", "xl_knight", *words.split()], os.environ | {"PYTHONPATH": "."}
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout + result.stderr, folder

    return run


def test_a_new_rule_is_searched_with_and_studied(run):
    assert "(rule last; " in run("show --size 3x4 --start a1 --rule last")[0]
    book = openpyxl.load_workbook(run("study it.xlsx --sizes 5 --trials 1")[1] / "it.xlsx")
    rules = {row[1] for row in book["Runs"].iter_rows(min_row=2, values_only=True)}
    assert (len(rules), len(book["Summary"]._charts[0].series)) == (8, 8)
    assert "last" in rules


def test_a_new_method_is_tried_and_a_new_format_is_written(run):
    output, folder = run("export it.len --size 3x4")
    assert "new method" in output
    assert (folder / "it.len").read_text() == "12"


def test_a_new_deduction_makes_and_explains_puzzles(run):
    key = openpyxl.load_workbook(run("puzzle set.xlsx --size 5 --seed 1")[1] / "set-key.xlsx").active
    assert "A new one." in key["J5"].value

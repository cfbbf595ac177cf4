"""The launcher for a Mac, and what the checkers say of every build."""

import re
import shlex
import sys

import pytest
from pyopenvba import ExcelFile
from pyvbaanalysis import analyze_office_file

from xl_knight import Board, launch
from xl_knight.writing.macro_workbook import mac_interpreter, write_macro_workbook


@pytest.mark.parametrize(("name", "is_safe"), [("Bob's é & 5%.xlsm", True), ("$(oops).xlsm", False)])
@pytest.mark.skipif(sys.platform == "win32", reason="the launcher rightly refuses a path with backslashes")
def test_the_mac_launcher_hands_runpython_only_plain_text(windows, tmp_path, name, is_safe):
    write_macro_workbook(tmp_path / name, Board(8, 8), "mac")
    with ExcelFile(tmp_path / name) as file:
        assert "Function RunPython" in file.get_module("xlwings")
        file.set_module("xlwings", "Sub RunPython(code)\r\nDebug.Print code\r\nEnd Sub\r\n")
        file.vba_project().delete_module("Dictionary")
        file.save()
    mac = windows(tmp_path / name)
    assert "xlwings Lite" in mac.app.run("KNIGHTS_TOUR", 8)
    mac.app.run("StartKnightsTour")
    if is_safe:
        [arguments] = re.findall(
            r"^import xl_knight.launch;xl_knight.launch.main\('([\w =-]+)'.split", mac.app.console[0]
        )
        assert launch.parse(arguments.split()).book == name
    else:
        assert not mac.app.console
        assert "Take the $ out" in mac.app.sheet("Tour").value("B1")


@pytest.mark.parametrize("python", ["/usr/bin/python3", '/Users/zoë/Application Support/Bob\'s "env" & $x/python'])
def test_a_macs_python_path_survives_applescript_and_the_shell(python):
    setting = mac_interpreter(python)
    assert setting.startswith("/")
    assert shlex.split(re.sub(r"\\(.)", r"\1", setting)) == [python]


@pytest.mark.parametrize(
    ("kind", "host"), [("xlsm", "windows"), ("xlsm", "mac"), ("xlsm", "calc"), ("xlam", "windows"), ("xlam", "mac")]
)
def test_every_build_passes_the_analyser_and_the_validator(cli, validate, kind, host):
    assert cli(f"{'workbook' if kind == 'xlsm' else 'addin'} built.{kind} --for {host}")[0] == 0
    if host == "mac":  # the other builds have the sheets that test_workbook validates, and a Mac's have one more
        validate(f"built.{kind}")
    if host == "mac":
        with ExcelFile(f"built.{kind}") as file:  # xlwings' own modules take long to analyse
            file.set_module("xlwings", "Option Explicit\r\nSub RunPython(code As String)\r\nEnd Sub\r\n")
            file.vba_project().delete_module("Dictionary")
            file.save()
    report = analyze_office_file(f"built.{kind}")
    assert {"Knight", "Host"} <= set(report)
    errors = [one.code for problems in report.values() for one in problems if one.severity.value == "error"]
    assert errors == ["argument-count"] * (host == "calc")  # Calc's Shell can wait, and so has two more arguments
    ours = [problem.code for problems in report.values() for problem in problems]
    assert sorted(ours) == (errors + ["option-explicit-missing"] * 2) * (host == "calc")


def test_a_workbook_of_a_newer_format_is_told_so():
    with pytest.raises(SystemExit, match="newer xl-knight"):
        launch.parse(["--format=99", "--novelty"])

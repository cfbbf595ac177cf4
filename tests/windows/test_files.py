"""The installed xl-knight.exe, in the situations that only Windows has."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import win32file

PROGRAM = str(Path(sys.executable).with_name("xl-knight.exe"))


@pytest.fixture(autouse=True)
def awkward_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "Zoë ♞ & 100%TEMP%").mkdir()
    monkeypatch.chdir(folder)


def run(*words, **variables):
    done = subprocess.run([PROGRAM, *words], capture_output=True, timeout=90, env=os.environ | variables)
    return done.returncode, (done.stdout + done.stderr).decode("latin-1")


def test_a_name_that_the_code_page_lacks_is_printed_with_escapes():
    for command in ("export", "check"):
        status, text = run(command, "é ♞.xlsx", PYTHONIOENCODING="cp437")
        assert status == 0, text
        assert "\\u265e.xlsx" in text, text


def test_a_file_that_excel_holds_is_read_but_not_replaced():
    assert run("export", "it.xlsx")[0] == 0
    read_and_write = win32file.GENERIC_READ | win32file.GENERIC_WRITE
    sharing, existing = win32file.FILE_SHARE_READ, win32file.OPEN_EXISTING
    held = win32file.CreateFile("it.xlsx", read_and_write, sharing, None, existing, 0, None)
    status, text = run("export", "it.xlsx", "--force")
    assert status == 2, text
    assert "Close it in Excel" in text, text
    assert os.listdir() == ["it.xlsx"], text
    assert run("check", "it.xlsx")[0] == 0
    held.Close()


@pytest.mark.parametrize("name", ["what?.csv", "nul.csv"])
def test_a_name_that_windows_forbids_gets_a_plain_line(name):
    status, text = run("export", name)
    assert status == 2, text
    assert "Unexpected" not in text, text
    assert os.listdir() == [], text

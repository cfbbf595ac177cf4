"""Which program a computer's workbook is built for, and what `doctor` says of it."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import xlwings

from xl_knight import open_book
from xl_knight.live import hosts
from xl_knight.live.hosts import doctor
from xl_knight.writing.macros import launcher


@pytest.mark.parametrize(
    ("system", "has_excel", "has_calc", "host"),
    [
        ("win32", True, True, "windows"),
        ("win32", False, True, "calc"),
        ("darwin", False, False, "mac"),
        ("linux", True, False, "calc"),
    ],
)
def test_excel_comes_first_where_it_can_run(monkeypatch, system, has_excel, has_calc, host):
    monkeypatch.setattr(hosts, "has_excel", lambda: has_excel)
    monkeypatch.setattr(hosts, "find_soffice", lambda: has_calc)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        assert hosts.default_host() == host


@pytest.mark.parametrize("name", ["soffice", "libreoffice"])
def test_calc_is_found_by_either_name(monkeypatch, tmp_path, name):
    monkeypatch.setattr("shutil.which", {name: str(tmp_path / name)}.get)
    assert hosts.find_soffice() == tmp_path.resolve() / name


@pytest.mark.parametrize(
    ("code", "words"), [("import no_such_module", "ModuleNotFoundError"), ("import os; os._exit(3)", "Python crashed")]
)
def test_doctor_tells_why_a_package_does_not_load(code, words):
    diagnosis = doctor._loads("xlwings", code)
    assert (diagnosis.is_fine, words in diagnosis.detail) == (False, True)


def test_only_a_thorough_look_starts_other_pythons(monkeypatch):
    monkeypatch.setattr(hosts, "has_excel", lambda: True)
    monkeypatch.setattr(doctor, "_loads", lambda package, code: doctor.Diagnosis(package, True, code))
    quick, thorough = ({one.subject: one.detail for one in doctor.examine("mac", way)} for way in (False, True))
    assert (list(quick), quick["Excel"]) == (["Python", "Excel", "Mac script"], "installed")
    assert "engines['excel']" in thorough["xlwings"]


def test_the_buttons_on_windows_start_the_python_that_has_no_console(monkeypatch, tmp_path):
    (tmp_path / "pythonw.exe").touch()
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python.exe"))
    assert [Path(launcher.python_for(host)).stem for host in ("windows", "calc")] == ["pythonw", "python"]


@pytest.mark.parametrize("python", ["/a|b/python", "/a:b/python"])
def test_a_path_that_applescript_would_misread_is_refused(python):
    with pytest.raises(OSError, match="Install it in another folder"):
        launcher.mac_interpreter(python)


def test_a_mac_has_excel_and_its_script_in_the_users_own_folders(monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(hosts, "sys", SimpleNamespace(platform="darwin"))
    script = tmp_path / f"Library/Application Scripts/com.microsoft.Excel/xlwings-{xlwings.__version__}.applescript"
    for folder in (tmp_path / "Applications/Microsoft Excel.app", script):
        folder.mkdir(parents=True)
    assert (hosts.has_excel(), doctor.mac_script()[1:3]) == (True, (True, str(script)))


def test_with_neither_program_a_workbook_cannot_be_opened(monkeypatch):
    monkeypatch.setattr(hosts, "has_excel", lambda: False)
    monkeypatch.setattr(hosts, "find_soffice", lambda: None)
    with pytest.raises(OSError, match="Neither Microsoft Excel nor LibreOffice Calc"), open_book(__file__):
        pass

"""The add-in and its ribbon."""

import zipfile
from xml.etree import ElementTree

import pytest
from pyopenvba.interpreter._objects import VBAObject, method
from pyopenvba.interpreter._values import MISSING

from tests.vba.conftest import built_for_windows
from tests.vba.shell import Shell, call_in
from xl_knight.writing.macro_workbook import write_addin


@pytest.fixture
def addin(windows, tmp_path):
    write_addin(tmp_path / "knight.xlam", "windows")
    loaded = windows(tmp_path / "knight.xlam")
    loaded.target = loaded.app.add_workbook()
    return loaded


def test_every_callback_of_the_ribbon_exists_and_runs(addin, tmp_path, monkeypatch):
    copies = []

    class Copier(VBAObject):
        """The interpreter cannot copy a sheet that has drop-downs."""

        @method
        def Copy(self, Before=MISSING, After=MISSING):
            copies.append((self.name, After.name))
            addin.app.add_named_range("Board", "=Sheet1!$A$1:$H$8")

    monkeypatch.setitem(type(addin.target.sheets_[0])._vba_members, "copy", Copier._vba_members["copy"])
    with zipfile.ZipFile(tmp_path / "knight.xlam") as archive:
        buttons = ElementTree.fromstring(archive.read("customUI/customUI.xml")).findall(".//{*}button")
    callbacks = {button.get("label"): button.get("onAction") for button in buttons}
    for label in ("New board", "Start", "Pause", "Step", "Stop"):
        addin.app.run(callbacks.pop(label), Shell())
    assert addin.link.value("B5") == "PSX"
    addin.app.run(callbacks.pop("Every start"), Shell())
    for label in ("Accessibility", "Solve", "Clear", "Keep", "Play", "Undo", "Hint"):
        addin.app.run(callbacks.pop(label), Shell())
    assert (callbacks, addin.app.dialogs, addin.link.value("B8")) == ({}, [], "c2:H;c1:U;c0;")
    assert all(button.get("supertip").endswith(".") for button in buttons)
    assert copies == [("Knight", "Sheet1")]
    calls = [(call.action, call.launcher, call.book) for call in map(call_in, addin.shell.commands)]
    assert calls == [
        (action, "knight.xlam", addin.target.name)
        for action in ["start", "every", "table", "solve", "clear", "keep", "play"]
    ]


def test_the_addin_shows_a_slow_start_in_the_status_bar_until_python_answers(addin):
    addin.app.add_named_range("Board", "=Sheet1!$A$1:$H$8")
    addin.app.run("XlKnightRibbon.OnStart", Shell())
    assert addin.app.evaluate("Application.StatusBar") == "Starting Python..."
    for _ in range(10):
        addin.app.run("WatchPython")
    assert "still starting" in addin.app.evaluate("Application.StatusBar")
    addin.link.set_value("B6", f"{addin.link.value('B4')} running 1")
    addin.app.run("WatchPython")
    assert addin.app.evaluate("Application.StatusBar") is False


@pytest.mark.parametrize(("answer", "starts"), [(6, 1), (7, 0)], ids=["yes", "no"])
def test_the_addin_offers_to_make_the_selection_the_board(addin, answer, starts):
    addin.app.evaluate('Range("B2:G7").Select')
    addin.app.answer_dialogs(answer)
    addin.app.run("XlKnightRibbon.OnStart", Shell())
    assert "B2:G7" in addin.app.dialogs[0][1]
    assert len(addin.shell.commands) == addin.app.evaluate("ActiveWorkbook.Names.Count") == starts


def test_the_addin_leaves_a_workbook_with_its_own_launcher_to_that(addin, tmp_path):
    (tmp_path / "own.xlsm").write_bytes(built_for_windows())
    own = addin.app.open_workbook(tmp_path / "own.xlsm")
    own.sheets_[0].vba_get("Range", ["C4"]).vba_set("Value", "◉")  # a game that rests
    addin.app.run("CellSelected", own.sheets_[0].vba_get("Range", ["C4"]))
    assert (own.name, addin.shell.commands) == ("own.xlsm", [])
    own.sheets_[-1].vba_set("Name", "Mine")
    addin.app.run("CellSelected", own.sheets_[0].vba_get("Range", ["C4"]))
    assert [call_in(command).book for command in addin.shell.commands] == ["own.xlsm"]

"""Excel's side, as far as it can be run without Excel: the VBA in pyOpenVBA's interpreter, and Python on stand-ins."""

import functools
import re
import shlex
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from pyopenvba import ExcelFile
from pyopenvba.interpreter._objects import VBAObject, member, method, setter
from pyopenvba.interpreter._values import MISSING, error
from pyvbaanalysis import analyze_office_file

from tests.hosts.vba import WithAddinEvents
from tests.workbooks import without_the_tour_by_formulas
from xl_knight import Board, launch
from xl_knight.files.macro_workbook import mac_interpreter, write_addin, write_macro_workbook

AWKWARD_NAME = "Bob's é & %PATH% = 5 ♞.xlsm"
AWKWARD_PYTHON = r"C:\Zoë & Bob's\100%TEMP%\pythonw.exe"


class Shell(VBAObject):
    """Stands in for WScript.Shell, its environment, its process and that process's error stream."""

    def __init__(self):
        self.variables, self.commands = {"TEMP": "wrong", "PATH": "wrong"}, []
        self.error, self.exit_code, self.errors = None, None, ""

    @method
    def Environment(self, kind):
        assert kind == "Process"
        return self

    @member
    def Item(self, name):
        return self.variables[name]

    @setter("Item")
    def set_item(self, name, value):
        self.variables[name] = value

    @method
    def Exec(self, command):
        if self.error:
            raise error(self.error)
        self.commands.append(re.sub(r"%(\w+)%", lambda match: self.variables.get(match[1], match[0]), command))
        return self

    Status = member(lambda self: int(self.exit_code is not None), name="Status")
    ExitCode = member(lambda self: self.exit_code or 0, name="ExitCode")
    StdErr = member(lambda self: self, name="StdErr")
    AtEndOfStream = member(lambda self: not self.errors, name="AtEndOfStream")
    ReadAll = method(lambda self: self.errors, name="ReadAll")


@pytest.fixture
def windows(monkeypatch):
    """Opens a file in the interpreter, with a stand-in shell and a list of pending timers."""

    def load(path):
        app, shell, timers = WithAddinEvents.open(path), Shell(), []

        class Missing(VBAObject):
            Hwnd = member(lambda self: 4242, name="Hwnd")

            @method
            def OnTime(self, when, procedure, latest=MISSING, schedule=MISSING):
                (timers.append if schedule is MISSING else timers.remove)(procedure)

            @method
            def MacroOptions(self, Macro, Description, Category, ArgumentDescriptions):
                described[Macro.rpartition("!")[2]] = [Description, *ArgumentDescriptions.items]

        members, described = type(app.application)._vba_members, {}
        for name in ("hwnd", "ontime", "macrooptions"):
            monkeypatch.setitem(members, name, Missing._vba_members[name])
        monkeypatch.setattr(
            type(app.interpreter.host), "create", lambda self, name: {"wscript.shell": shell}[name.lower()]
        )
        link = app.sheet("xl-knight")
        link.set_value("B2", AWKWARD_PYTHON)
        return SimpleNamespace(app=app, shell=shell, timers=timers, link=link, book=app.workbook, described=described)

    return load


@pytest.fixture(autouse=True)
def only_what_the_vba_touches():
    with without_the_tour_by_formulas():
        yield


@functools.cache
def built_for_windows():
    with tempfile.TemporaryDirectory() as folder:
        write_macro_workbook(Path(folder, "it.xlsm"), Board(8, 8), "windows")
        return Path(folder, "it.xlsm").read_bytes()


@pytest.fixture
def workbook(windows, tmp_path):
    (tmp_path / AWKWARD_NAME).write_bytes(built_for_windows())
    return windows(tmp_path / AWKWARD_NAME)


def call_in(command):
    python, rest = re.fullmatch(r'"([^"]*)" (.*)', command).groups()
    assert python == AWKWARD_PYTHON
    assert re.fullmatch(r"[\w .=-]+", rest, re.ASCII)
    assert rest.split()[:3] == ["-P", "-m", "xl_knight.launch"]
    return launch.parse(rest.split()[3:])


def test_start_gives_a_command_that_our_entry_point_accepts(workbook):
    workbook.app.run("StartKnightsTour")
    [command] = workbook.shell.commands
    call = call_in(command)
    assert (call.action, call.book, call.launcher, call.window) == ("start", AWKWARD_NAME, AWKWARD_NAME, 4242)
    assert call.run == workbook.link.value("B4")
    # With no Excel here, the real entry point gets as far as looking for the workbook.
    result = subprocess.run([sys.executable, *command.split('" ')[1].split()], capture_output=True)
    assert b"was not found among the open ones" in result.stderr


def test_a_python_path_with_no_percent_sign_is_passed_as_it_is(workbook):
    workbook.link.set_value("B2", r"C:\Program Files\Python\pythonw.exe")
    workbook.app.run("StartKnightsTour")
    assert workbook.shell.commands[0].startswith(r'"C:\Program Files\Python\pythonw.exe" -P -m ')
    assert "XL_KNIGHT_PYTHON" not in workbook.shell.variables


def test_the_other_buttons_leave_notes_for_the_one_process(workbook):
    for macro in ("StepKnightsTour", "StepKnightsTour", "PauseKnightsTour", "StopKnightsTour", "PauseKnightsTour"):
        workbook.app.run(macro)
    assert (len(workbook.shell.commands), workbook.link.value("B5")) == (1, "SSPX")
    workbook.app.run("PlayEveryStart")
    first, second = map(call_in, workbook.shell.commands)
    assert (second.action, len(workbook.timers)) == ("every", 1)
    assert first.run != second.run
    workbook.app.run("ThisWorkbook.Workbook_BeforeClose", False)
    assert workbook.timers == []


def test_the_queue_of_a_long_game_keeps_its_newest_entries_in_a_cell(workbook):
    workbook.app.run("UndoMove")
    workbook.link.set_value("B8", "c9998:H;" + "c1:U;" * 1000)
    workbook.app.evaluate('Worksheets("Tour").Range("D6").Select')
    workbook.app.run("GiveHint")
    queue = workbook.link.value("B8")
    assert (queue[:34], len(queue)) == ("c10000:H;c9999:1:6:4;c9998:H;c1:U;", 4000)
    assert [call_in(command).action for command in workbook.shell.commands] == ["play"]


def test_a_missing_python_is_reported(workbook):
    workbook.shell.error = 53
    workbook.app.run("StartKnightsTour")
    assert f"could not be started ({AWKWARD_PYTHON})" in workbook.app.sheet("Tour").value("B1")


def test_a_security_rule_is_named_with_what_works_without_it(workbook):
    workbook.shell.error = 70
    workbook.app.run("StartKnightsTour")
    status = workbook.app.sheet("Tour").value("B1")
    assert status.startswith("A security rule stops Office from starting programs (error 70)")
    assert re.findall(r"xl-knight (\w+)", status) == ["play", "export"]


def select(app, cell):
    app.evaluate(f'Worksheets("Tour").Range("{cell}").Select')


def test_a_click_is_shown_in_the_status_bar_and_written_at_the_press(workbook):
    app, workbook.book.saved = workbook.app, True
    select(app, "G8")
    select(app, "CB3")
    assert app.evaluate("Application.StatusBar") == "The next Start or Solve begins on e4."
    assert app.evaluate("ThisWorkbook.Saved") is True
    app.run("ThisWorkbook.Workbook_Deactivate")
    assert app.evaluate("Application.StatusBar") is False
    app.run("ThisWorkbook.Workbook_Activate")
    assert "e4" in app.evaluate("Application.StatusBar")
    app.run("StartKnightsTour")
    assert app.sheet("Tour").value("CC3") == "e4"
    assert not (app.evaluate("Application.StatusBar"))


def test_a_start_that_is_typed_after_a_click_is_kept(workbook):
    select(workbook.app, "G8")
    workbook.app.sheet("Tour").set_value("CC3", "a1")
    workbook.app.run("StartKnightsTour")
    assert workbook.app.sheet("Tour").value("CC3") == "a1"


def test_only_a_click_on_the_board_with_no_copy_waiting_is_a_move(workbook):
    app = workbook.app
    app.run("PlayByHand")
    select(app, "CB3")
    app.evaluate('Worksheets("Example").Activate')
    app.evaluate('Worksheets("Example").Range("D6").Select')
    app.evaluate('Worksheets("Tour").Activate')
    app.evaluate('Worksheets("Tour").Range("CB3").Copy')
    select(app, "D6")
    assert (workbook.link.value("B8"), app.evaluate("Application.CutCopyMode")) == ("c0;", 1)


@pytest.mark.parametrize("macro", ["PlayByHand", "StartKnightsTour"])
def test_closing_a_saved_workbook_does_not_make_it_unsaved(workbook, macro):
    workbook.app.run(macro)
    workbook.book.saved = True
    workbook.app.run("ThisWorkbook.Workbook_BeforeClose", False)
    assert workbook.book.saved
    assert workbook.timers == []
    assert not (workbook.app.run("IsRunning"))


@pytest.mark.parametrize(
    ("exit_code", "state", "is_pressed", "is_reported"),
    [
        (None, "running", True, False),
        (0, "waiting", False, False),
        (0, "waiting", True, True),
        (0, "running", False, True),
    ],
)
def test_silence_is_a_failure_only_where_an_answer_is_due(workbook, exit_code, state, is_pressed, is_reported):
    workbook.app.run("StartKnightsTour")
    workbook.shell.exit_code = exit_code
    workbook.link.set_value("B6", f"{workbook.link.value('B4')} {state} 1")
    workbook.app.run("WatchPython")
    if is_pressed:
        workbook.app.run("PauseKnightsTour")
    for _ in range(90):
        workbook.app.run("WatchPython")
    assert ("does not answer" in workbook.app.sheet("Tour").value("B1")) == is_reported


def test_opening_describes_each_function_and_argument_and_changes_nothing(workbook):
    workbook.book.saved = True
    workbook.app.run("ThisWorkbook.Workbook_Open")
    assert {name: len(texts) - 1 for name, texts in workbook.described.items()} == {
        "KNIGHTS_TOUR": 5,
        "KNIGHTS_SOLVE": 3,
        "KNIGHTS_CHECK": 1,
        "KNIGHTS_MOVES": 1,
    }
    assert '"5x12"' in workbook.described["KNIGHTS_TOUR"][1]
    assert workbook.book.saved
    assert workbook.shell.commands == []


def test_a_failing_python_is_reported_with_its_last_words(workbook):
    workbook.app.run("StartKnightsTour")
    workbook.app.run("WatchPython")
    assert workbook.app.sheet("Tour").value("B1") == "Starting Python..."
    workbook.shell.exit_code, workbook.shell.errors = 1, "No module named xl_knight\r\n"
    workbook.app.run("WatchPython")
    assert "exit status 1: No module named xl_knight" in workbook.app.sheet("Tour").value("B1")
    assert len(workbook.timers) == 2


@pytest.mark.parametrize(("exit_code", "seconds"), [(None, 300), (0, 20)], ids=["alive", "ended"])
def test_a_python_that_is_slow_to_start_gets_more_time_while_it_is_alive(workbook, exit_code, seconds):
    workbook.app.run("StartKnightsTour")
    workbook.shell.exit_code = exit_code
    for _ in range(seconds - 1):
        workbook.app.run("WatchPython")
    assert "still starting" in workbook.app.sheet("Tour").value("B1")
    workbook.app.run("WatchPython")
    console_python = AWKWARD_PYTHON.replace("pythonw", "python")
    assert (
        workbook.app.sheet("Tour")
        .value("B1")
        .splitlines()[0]
        .endswith(f'Command Prompt: "{console_python}" -m xl_knight doctor')
    )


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
    addin.app.run("Ribbon.OnStart", Shell())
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
    addin.app.run("Ribbon.OnStart", Shell())
    assert "B2:G7" in addin.app.dialogs[0][1]
    assert len(addin.shell.commands) == addin.app.evaluate("ActiveWorkbook.Names.Count") == starts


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
    validate(f"built.{kind}")
    if (kind, host) == ("xlam", "mac"):
        return  # each of its modules is in another build, and xlwings' own takes long to analyse
    report = analyze_office_file(f"built.{kind}")
    assert {"Knight", "Host"} <= set(report)
    errors = [one.code for problems in report.values() for one in problems if one.severity.value == "error"]
    assert errors == ["argument-count"] * (host == "calc")  # Calc's Shell can wait, and so has two more arguments
    ours = [
        problem.code
        for name, problems in report.items()
        if name not in ("xlwings", "Dictionary")
        for problem in problems
    ]
    assert sorted(ours) == (errors + ["option-explicit-missing"] * 2) * (host == "calc")


def test_a_workbook_of_a_newer_format_is_told_so():
    with pytest.raises(SystemExit, match="newer xl-knight"):
        launch.parse(["--format=99", "--novelty"])

"""`workbook --update`: today's VBA and this Python go in, and all else stays."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
from pyopenvba import ExcelFile
from pyopenvba.cfb import CFB

from tests.oracle import DATA, assert_is_tour, path_in

MINE = 'Sub Mine()\r\n    MsgBox "é"\r\nEnd Sub\r\n'


def sample(number, name="it.xlsm"):
    return Path(shutil.copy(DATA / f"format-{number}/calc.xlsm", name)).resolve()


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def modules_of(path):
    with ExcelFile(path) as file:
        return {one.name: one.body for one in file.vba_project().modules}


def edit_vba(path, edit):
    with ExcelFile(path) as file:
        edit(file)
        file.save()


def append(module, code):
    return lambda file: file.set_module(module, file.get_module(module) + code)


def assert_the_buttons_work(book):
    book.enter(Delay=0, Seed=4, Rule="roth")
    book.press("Start")
    assert book.ending() == "Tour complete"
    assert_is_tour(path_in(book.grid()), 8, 8)
    assert (book.note("B1"), book.note("B2")) == ("5", sys.executable)


@pytest.mark.slow
@pytest.mark.parametrize("number", [1, 2, 3, 4, 5])
def test_every_format_gets_todays_vba_and_keeps_every_other_part_and_the_users_code(cli, built, in_calc, number):
    path = sample(number)
    edit_vba(path, lambda file: file.vba_project().add_module("Module1", MINE))
    edit_vba(path, append("Sheet1", MINE))
    edit_vba(path, append("ThisWorkbook", MINE))
    before = parts_of(path)
    assert cli("workbook it.xlsm --update --for calc")[0] == 0
    after, modules = parts_of(path), modules_of(path)
    changed = {name for name in after if after[name] != before[name]}
    [launcher] = changed - {"xl/vbaProject.bin", "xl/workbook.xml"}
    assert (set(after), b"Presses" in after[launcher]) == (set(before), True)
    assert set(modules) == {"ThisWorkbook", "Sheet1", "Module1", "Knight", "Events"}
    assert [modules[name].count(MINE) for name in ("ThisWorkbook", "Sheet1", "Module1")] == [1, 1, 1]
    assert "SelectionChange" not in modules["Sheet1"]
    book = in_calc(path)
    book.click(4, 4)
    assert not book.document.isModified()  # a write there is what made Ctrl+Z crash
    book.click(1, 7)
    assert_the_buttons_work(book)
    assert book.value("StartSquare") == "h7"


def test_a_file_goes_from_host_to_host_and_back(cli, validate):
    path = sample(1)
    names = openpyxl.load_workbook(path).defined_names
    for host, extra in (("mac", {"xlwings", "Dictionary"}), ("mac", {"xlwings", "Dictionary"}), ("windows", set())):
        assert cli(f"workbook it.xlsm --update --for {host}")[0] == 0
        modules = modules_of(path)
        assert set(modules) == {"ThisWorkbook", "Sheet1", "Knight", *extra}
        assert modules["ThisWorkbook"].count("Sub Workbook_Open") == 1
    book = openpyxl.load_workbook(path)
    assert (book.defined_names, book["xlwings.conf"]["A1"].value) == (names, "INTERPRETER_MAC")
    with zipfile.ZipFile(path) as archive:
        sheets = [archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
    for rows in (list(map(int, re.findall(rb'<row r="(\d+)"', sheet))) for sheet in sheets):
        assert rows == sorted(set(rows))  # or Excel would ask to repair it
    validate(path)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["xlsm", "ods"])
def test_a_file_that_calc_has_saved_gets_working_buttons_and_keeps_its_cells(cli, in_calc, suffix):
    book = in_calc(sample(2))
    book.enter(Size="8", **{"Tour!A70": "=6*7", "xl-knight!F2": "mine", "xl-knight!B2": "/a colleague's/python"})
    book.save(Path(f"saved.{suffix}").resolve())
    book.close()
    for _ in range(2):
        assert cli(f"workbook saved.{suffix} --update --for calc")[0] == 0
    if suffix == "ods":  # OpenDocument 1.2, part 3, section 3.3
        assert Path("saved.ods").read_bytes()[30:84] == b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet"
    book = in_calc(Path(f"saved.{suffix}").resolve())
    assert (book.formulas("Tour!A70"), book.note("F2")) == ([["=6*7"]], "mine")
    assert_the_buttons_work(book)


def as_excel_saves(file):
    source = file.get_module("Functions").replace(".Rows.", ".rows.")
    header = "Public Function KNIGHTS_CHECK(ByVal board As Variant) As Variant\r\n"
    assert header in source
    file.set_module("Functions", source.replace(header, header + 'Attribute KNIGHTS_CHECK.VB_Description = "Says"\r\n'))


def test_what_the_vba_editor_changes_by_itself_is_still_ours(cli):
    edit_vba(sample(3), as_excel_saves)
    assert cli("workbook it.xlsm --update")[0] == 0
    assert "Functions" not in modules_of("it.xlsm")


def change(module, old, new):
    return lambda file: file.set_module(module, file.get_module(module).replace(old, new))


@pytest.mark.parametrize(
    ("edit", "words", "can_be_forced"),
    [
        (append("Launcher", MINE), "module Launcher is not as", True),
        (change("Knight", '"table"', '"every"'), "module Knight is not as", True),
        (change("ThisWorkbook", "OnCalcOpen", "OnCalcOpen: Beep"), "need Workbook_Open in ThisWorkbook", True),
        (lambda file: file.set_module("Events", MINE), "a module Events of your own", False),
        (change("Launcher", "--format=3", "--format=99"), "a newer xl-knight", False),
    ],
)
def test_code_that_would_be_lost_is_named_and_nothing_is_written(cli, edit, words, can_be_forced):
    path = sample(3)
    edit_vba(path, edit)
    before = path.read_bytes()
    status, _, message = cli("workbook it.xlsm --update --for calc")
    assert (status, words in message, path.read_bytes()) == (2, True, before)
    assert (cli("workbook it.xlsm --update --for calc --force")[0] == 0) == can_be_forced == ("--force" in message)


EDITS = {
    "an indented Sub": lambda source: source + "  Sub Mine()\r\n    Beep\r\n  End Sub\r\n",
    "a Sub on one line": lambda source: source + "Sub Mine(): Beep: End Sub\r\n",
    "a constant": lambda source: source.replace("\r\nPrivate ", "\r\nConst MINE = 1\r\nPrivate ", 1),
    "a changed number": lambda source: re.sub(r"(?m)^((?!Attribute).*= ?)\d+", r"\g<1>77", source, count=1),
    "a comment": lambda source: source + "' Ask Ann about this\r\n",
}


@pytest.mark.slow
@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize(
    ("host", "module"), [(None, "Knight"), ("calc", "Knight"), ("mac", "xlwings"), ("mac", "Dictionary")]
)
def test_any_change_to_one_of_our_modules_is_refused(cli, edit, host, module):
    path = sample(4)
    if host:
        assert cli(f"workbook it.xlsm --update --for {host}")[0] == 0
    shutil.copy(path, "fresh.xlsm")
    edit_vba(path, lambda file: file.set_module(module, EDITS[edit](file.get_module(module))))
    status, _, message = cli("workbook it.xlsm --update")
    assert cli("workbook fresh.xlsm --update")[0] == 0
    assert (status, f"Its module {module} is not as xl-knight wrote it" in message) == (2, True)


def test_the_users_lines_beside_an_event_handler_stay(cli):
    mine = "Sub Mine(): Beep: End Sub\r\n' Ask Ann about this\r\n"
    edit_vba(sample(4), change("ThisWorkbook", "Private Sub Workbook_Open", mine + "Private Sub Workbook_Open"))
    assert cli("workbook it.xlsm --update --for calc")[0] == 0
    events = modules_of("it.xlsm")["ThisWorkbook"]
    assert (events.count(mine), events.count("Sub Workbook_Open")) == (1, 1)


def test_each_update_keeps_the_earlier_file_and_leaves_no_cache(cli):
    path = sample(4)
    for number in (1, 2):
        before, backup = path.read_bytes(), Path(f"it before update ({number}).xlsm")
        assert f"kept as {backup}" in cli("workbook it.xlsm --update --for windows")[1]
        assert backup.read_bytes() == before
    cli("workbook new.xlsm --size 3x4")
    for name in ("it.xlsm", "new.xlsm"):
        stream = CFB.from_bytes(parts_of(name)["xl/vbaProject.bin"]).get_stream_in_storage("VBA", "_VBA_PROJECT")
        assert (stream[:5], len(stream)) == (b"\xcc\x61\xff\xff\x00", 7)


@pytest.mark.parametrize("option", ["--size 6", "--without d4"])
def test_an_update_takes_no_other_board(cli, option):
    assert "--update keeps the board" in cli(f"workbook it.xlsm --update {option}")[2]


def test_a_signed_workbook_is_updated_only_by_force(cli):
    with zipfile.ZipFile(sample(4), "a") as archive:
        archive.writestr("xl/vbaProjectSignature.bin", b"\0" * 64)
        link = '<Relationship Id="a" Type="{}/vbaProjectSignature" Target="vbaProjectSignature.bin"/>'
        archive.writestr(
            "xl/_rels/vbaProject.bin.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            + link.format("http://schemas.microsoft.com/office/2006/relationships")
            + "</Relationships>",
        )
    assert "is signed" in cli("workbook it.xlsm --update")[2]
    assert cli("workbook it.xlsm --update --force")[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a privilege there")
def test_a_link_to_an_open_workbook_names_the_lock_file_of_its_target(cli):
    Path("link.xlsm").symlink_to(sample(4))
    Path(".~lock.it.xlsm#").touch()
    status, _, message = cli("workbook link.xlsm --update")
    assert (status, message.strip().endswith(".~lock.it.xlsm#.")) == (2, True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("none.xlsm", "does not exist"),
        ("cut.xlsm", "is damaged"),
        ("tour.xlsm", "no hidden sheet"),
        ("it.xlsm", "open in"),
    ],
)
def test_a_file_that_cannot_be_updated_is_refused(cli, name, words):
    Path("cut.xlsm").write_bytes(sample(1).read_bytes()[:5000])
    shutil.copy(DATA / "format-1/tour.xlsx", "tour.xlsm")
    Path("~$it.xlsm").touch()
    status, _, message = cli("workbook", name, "--update")
    assert (status, words in message) == (2, True)


def test_a_workbook_past_the_limit_on_its_unpacked_size_is_refused(cli, monkeypatch):
    size = sum(map(len, parts_of(sample(4)).values()))
    monkeypatch.setattr("xl_knight.writing.macros.archive._MAX_UNPACKED", size - 1)
    assert "It unpacks to more than the limit" in cli("workbook it.xlsm --update")[2]
    assert Path("it.xlsm").read_bytes() == (DATA / "format-4/calc.xlsm").read_bytes()


def test_a_workbook_that_was_saved_without_its_macros_is_refused(cli):
    openpyxl.load_workbook(sample(5)).save("it.xlsm")
    assert "It was saved without its macros." in cli("workbook it.xlsm --update")[2]


def test_an_update_of_format_1_adds_its_hidden_sheet_with_an_id_and_a_range_of_its_own(cli):
    path = sample(1)
    before = re.findall(rb'sheetId="(\d+)"', parts_of(path)["xl/workbook.xml"])
    cli("workbook it.xlsm --update --for mac")
    after = re.findall(rb'sheetId="(\d+)"', parts_of(path)["xl/workbook.xml"])
    assert len(set(after)) == len(after) > len(before)
    book = openpyxl.load_workbook(path, read_only=True)  # which trusts a sheet's stored dimension
    assert "Clicks" in [row[0] for row in book["xl-knight"].values]
    book.close()
    with ExcelFile(path) as file:
        kinds = {one.name: one.kind.name for one in file.vba_project().modules}
    assert (kinds["Dictionary"], kinds["Knight"]) == ("other", "standard")

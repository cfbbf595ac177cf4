import os
import re
import select
import subprocess
import sys
from contextlib import redirect_stderr
from importlib import resources
from pathlib import Path
from unittest import mock

import pytest

from tests.oracle import assert_is_tour, path_in
from tests.workbooks import own_workbook
from xl_knight import Board, find_tour
from xl_knight.cli import main
from xl_knight.live import hosts
from xl_knight.live.hosts import doctor
from xl_knight.live.hosts.calc import bridge, engine
from xl_knight.tours.deadline import report_progress

COMMAND = [sys.executable, "-m", "xl_knight"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


def test_show_prints_the_board_and_says_how_it_was_found(cli):
    status, output, message = cli(
        "show", "--size", "8 × 8", "--start", "A1", "--rule", "Ordered", "--order", "57631842"
    )
    files, *ranks = (line.split() for line in output.splitlines())
    assert (status, files, [rank[0] for rank in ranks]) == (0, list("abcdefgh"), list("87654321"))
    assert_is_tour(path_in([list(map(int, rank[1:])) for rank in ranks]), 8, 8)
    assert re.search(r"seed \d+ .*positions checked: \d+; dead ends: 35", message)


def test_the_printed_seed_repeats_the_tour(cli):
    _, board, message = cli("show")
    assert cli(f"show --seed {re.search(r'seed ([0-9]+)', message)[1]}")[1] == board


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("export it.xlsx --size 5 --start b1", 1, "only 12 of the 25 squares"),
        ("export it.xlsx --size 60 --rule accessibility --time-limit 0.1", 3, "time limit of 0.1 s"),
        ("count --time-limit 0.1", 3, "Gave up"),
        ("show --range A1:H8", 2, "Add --from FILE"),
        ("check it.txt --hole-mark - --free-mark -", 2, "both --hole-mark and --free-mark"),
        ("export it.xlsx --unfinished", 2, "--unfinished is for pictures"),
        ("play it.txt", 2, "use --from it.txt"),
        ("export it.xlsx --size 0", 2, "whole numbers from 1"),
        ("export it.xlsx --size -3x4", 2, "whole numbers from 1"),
        ("export it.xlsx --size big", 2, "not a board size"),
        ("export it.csv --size 5001", 2, "limit is 25,000,000 squares"),
        ("export it.csv --size 99999999999999999999", 2, "limit is 25,000,000 squares"),
        ("export it.xlsx --size 3x16382", 2, "Excel's grid"),
        ("export it.gif --size 22", 2, "limit is 441 squares"),
        ("export it.png --size 401", 2, "limit is 160,000 squares"),
        ("export it.csv --size 401 --without a1", 2, "limit is 160,000 squares"),
        ("export it.doc", 2, "must end in .xlsx"),
        ("export nowhere/it.xlsx", 2, "folder nowhere does not exist"),
        ("export it.xlsx --start i1", 2, "off the 8x8 board"),
        ("export it.xlsx --start 4e", 2, "not a square"),
        ("export it.xlsx --start d4 --without d4,e4", 2, "d4 is a hole"),
        ("export it.xlsx --start a1 --end a1", 2, "--closed"),
        ("export it.xlsx --start a1 --end h1 --closed", 2, "h1 is not a move from a1"),
        ("export it.xlsx --order 12345678", 2, "or if you leave out --order"),
        ("export it.xlsx --rule best", 2, "Choose from warnsdorff"),
        ("export it.xlsx --seed -1", 2, "not a seed"),
        ("export it.xlsx --time-limit nan", 2, "not a time limit"),
        ("export it.xlsx --from none.csv", 2, "does not exist"),
        ("export it.xlsx --sise 8", 2, "--size"),
        ("workbook it.ods", 2, "must end in .xlsm"),
        ("workbook it.xlsm --size 401", 2, "limit is 400x400"),
        ("play --size 401", 2, "limit is 400x400"),
        ("play none.xlsx", 2, "does not exist"),
        ("study it.xlsx --sizes 4-8", 2, "sides from 5 to 400"),
        ("study it.xlsx --trials 0", 2, "Change --trials"),
    ],
)
def test_a_failure_is_one_line_with_its_own_status_and_writes_nothing(cli, tmp_path, command, status, words):
    actual, output, message = cli(command)
    assert (actual, output, message.count("\n"), os.listdir(tmp_path)) == (status, "", 1, [])
    assert words in message


def test_options_may_not_contradict_the_file(cli):
    cli("export it.csv --start a1")
    assert "Leave out --size" in cli("show --from it.csv --size 6")[2]
    assert "Leave out --start" in cli("show --from it.csv --start b1")[2]


def test_count_prints_the_bare_number_and_says_what_a_closed_tour_is(cli):
    assert cli("count --size 5 --start a1") == (0, "304\n", "")
    status, output, message = cli("count --size 3x10 --closed")
    assert (status, output) == (0, "32\n")
    assert "16 loops" in message


def test_help_loads_no_heavy_library():
    code = "import sys; from xl_knight.cli import main; main(['--help']); print(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "export" in result.stdout
    assert not {"xlwings", "openpyxl", "pysat", "PIL"} & set(result.stderr.split())


def test_a_console_that_lacks_a_character_does_not_crash(tmp_path):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([*COMMAND, "export", "♞.csv"], cwd=tmp_path, env=environment, capture_output=True)
    assert (result.returncode, os.listdir(tmp_path)) == (0, ["♞.csv"])


@posix_only
def test_long_work_shows_progress_on_a_terminal(monkeypatch):
    import pty
    import termios

    def count(request, deadline):
        """Goes on until its progress has been seen, however busy the machine is."""
        report_progress(1, 4)
        while (
            not re.search(rb"Counting: +25%", b"".join(seen))
            and select.select([ours], [], [], 60)[0]
            and len(seen) < 99
        ):
            seen.append(os.read(ours, 65536))
        return 0

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    seen = []
    monkeypatch.setattr("xl_knight.tours.counting.count", count)
    with open(theirs, "w") as terminal, redirect_stderr(terminal):
        assert main(["count"]) == 0
    assert re.search(rb"Counting: +25%", b"".join(seen))


@pytest.fixture
def shown(desktop, monkeypatch):
    """Makes the headless Calc stand for the user's own. Gives the books that are open in it."""
    monkeypatch.setattr(bridge, "users_desktop", lambda: desktop)
    monkeypatch.setattr(hosts, "has_excel", lambda: False)
    yield lambda: engine.books_of(desktop)
    for book in engine.books_of(desktop):
        book.close()


def test_play_animates_the_tour_that_show_prints_on_a_new_board(cli, shown):
    options = "--size 5x6 --start a1 --end f1 --seed 3"
    assert cli(f"play {options} --delay 1")[:2] == (0, "Tour complete\n")
    [book] = shown()
    assert book.names["Delay"].refers_to_range.value == 1
    printed = [list(map(int, line.split()[1:])) for line in cli(f"show {options}")[1].splitlines()[1:]]
    assert path_in(book.names["Board"].refers_to_range.value) == path_in(printed)


def test_play_replays_an_export_on_a_new_board(cli, shown):
    cli("export it.xlsx --size 6 --without c3,d3 --start a1 --end f1")
    assert cli("play it.xlsx --delay 0")[:2] == (0, "Tour complete\n")
    [book] = shown()
    path = path_in(book.names["Board"].refers_to_range.value)
    assert_is_tour(path, 6, 6, holes=[(3, 2), (3, 3)])
    assert (path[0], path[-1], book.sheets[0].name) == ((5, 0), (5, 5), "Knight")
    assert book.names["PathLine"].refers_to_range.value[33] == [5.5 / 6, pytest.approx(0.5 / 6)]


def test_play_attaches_to_an_open_workbook_and_saves_nothing(cli, shown, tmp_path):
    saved = own_workbook(tmp_path / "own.xlsx", "C3:H8").read_bytes()
    assert cli("play own.xlsx --delay 0")[0] == cli("play own.xlsx --closed --without a1,b1,e6,f6 --delay 0")[0] == 0
    [book] = shown()
    assert_is_tour(
        path_in(book.names["Board"].refers_to_range.value), 6, 6, holes=[(5, 0), (5, 1), (0, 4), (0, 5)], closed=True
    )
    assert "Leave out --size" in cli("play own.xlsx --size 8")[2]
    assert (tmp_path / "own.xlsx").read_bytes() == saved


def test_doctor_finds_all_in_place_where_calc_works(cli, uno, monkeypatch):
    monkeypatch.setattr(hosts, "default_host", lambda: "calc")
    status, output, _ = cli("doctor")
    assert (status, re.findall(r"^ok +(\S+):", output, re.MULTILINE)) == (
        0,
        ["Python", "xlwings", "xl-knight", "Calc", "UNO"],
    )


@pytest.mark.parametrize(("host", "fix"), [("calc", "apt install libreoffice-calc"), ("mac", "runpython install")])
def test_doctor_gives_the_fix_for_what_is_missing(cli, monkeypatch, tmp_path, host, fix):
    monkeypatch.setattr(hosts, "default_host", lambda: host)
    monkeypatch.setattr(hosts, "find_soffice", lambda: None)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    status, output, _ = cli("doctor")
    assert status == 2
    assert re.search(f"^MISSING .*{fix}", output, re.MULTILINE)


@pytest.mark.parametrize(("starter", "is_console"), [("t64.exe", True), ("w64.exe", False)])
def test_a_pythonw_that_opens_a_console_is_noticed(cli, monkeypatch, tmp_path, starter, is_console):
    """distlib's two starters are a real console program and a real windowless one."""
    (tmp_path / "pythonw.exe").write_bytes((resources.files("distlib") / starter).read_bytes())
    monkeypatch.setattr(hosts, "default_host", lambda: "windows")
    monkeypatch.setattr(hosts, "has_excel", lambda: True)
    monkeypatch.setattr(doctor, "_loads", lambda package, code: doctor.Diagnosis(package, True, ""))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python.exe"))
    status, output, _ = cli("doctor")
    assert status == 0
    assert bool(re.search("^WARNING .*console program.*pipx install", output, re.MULTILINE)) == is_console
    assert ("console program" in cli("workbook tour.xlsm")[2]) == is_console


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lends UNO to other Pythons")
def test_a_python_of_another_version_does_not_load_uno(uno, monkeypatch):
    monkeypatch.setattr(bridge, "_OURS", "3.99")
    monkeypatch.setattr(bridge, "find_spec", lambda name: None)
    with pytest.raises(OSError, match=r"\(3\.99\) cannot safely load UNO.*python3 -m venv"):
        bridge.load_uno.__wrapped__()


@pytest.mark.parametrize(
    ("steps", "command", "status", "words"),
    [
        ("1 . . .\n. . . .\n. . . .", "show --closed", 1, "make the board in it.txt"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 8", "show --rule roth", 2, "there is nothing to search"),
        (
            "1 . . .\n. . 2 .\n. . . .",
            "export it.png --unfinished --end a1",
            2,
            "Leave out the options that choose a tour",
        ),
        ("1 . . .\n. . 2 .\n. . . .", "export it.png --unfinished --without c2", 2, "has a step on c2"),
    ],
)
def test_an_option_that_the_file_rules_out_is_named(cli, tmp_path, steps, command, status, words):
    (tmp_path / "it.txt").write_text(steps)
    actual, _, message = cli(f"{command} --from it.txt")
    assert (actual, words in message) == (status, True), message


@pytest.mark.parametrize(
    ("error", "status", "words"), [(MemoryError, 3, "out of memory"), (KeyError, 2, "Unexpected failure")]
)
def test_a_failure_that_is_not_ours_gets_one_line(cli, monkeypatch, error, status, words):
    monkeypatch.delenv("XL_KNIGHT_TRACEBACK")
    monkeypatch.setattr("xl_knight.cli.options.solve", mock.Mock(side_effect=error))
    actual, _, message = cli("show")
    assert (actual, words in message, message.count("\n")) == (status, True, 1)


def test_a_folder_is_not_replaced_and_no_command_gets_the_help(cli, tmp_path):
    (tmp_path / "it.csv").mkdir()
    assert "is a folder or a device" in cli("export it.csv --force")[2]
    assert "For a class:" in cli("")[2]


def test_play_with_a_seed_finds_a_tour_of_its_own_for_an_exports_board(cli, shown):
    cli("export it.xlsx --size 6 --seed 1")
    assert cli("play it.xlsx --delay 0 --seed 2")[0] == 0
    [book] = shown()
    assert path_in(book.names["Board"].refers_to_range.value) == list(find_tour(Board(6, 6), seed=2))


@pytest.mark.skipif(sys.platform != "linux", reason="only there does Calc need a display")
def test_a_calc_that_quits_as_it_starts_is_not_waited_for(uno, monkeypatch):
    """Calc ends with status 0 when it cannot open the display."""
    monkeypatch.setattr(bridge, "_SECONDS_TO_START", float("inf"))
    monkeypatch.setattr(bridge, "_SECONDS_TO_ANSWER", 0.1)
    with subprocess.Popen(["true"]) as process, pytest.raises(OSError, match="Check that you can open it"):
        bridge.connect("nobody", process)


def test_a_bad_time_limit_is_refused_even_where_nothing_is_searched(cli):
    cli("export whole.csv --size 5")
    status, _, message = cli("show --from whole.csv --time-limit -1")
    assert (status, "not a time limit" in message) == (2, True)


@pytest.mark.parametrize(
    ("command", "work"),
    [
        ("export it.xlsx", "options.TourOptions.tour"),
        ("study it.xlsx", "study_command.run_study"),
        ("puzzle it.xlsx", "handout_commands.make_puzzles"),
        ("puzzle it.pdf", "handout_commands.make_puzzles"),
        ("check it.xlsx --report none/marks.csv", "check_command._mark_and_print"),
    ],
)
def test_a_file_that_may_not_be_written_is_refused_before_the_work(cli, monkeypatch, command, work):
    for name in ("it.xlsx", "it-key.pdf"):
        Path(name).write_text("Mine")
    monkeypatch.setattr(f"xl_knight.cli.{work}", None)
    assert cli(command)[0] == 2


def test_a_studys_table_has_a_heading_and_a_row_for_each_run(cli):
    assert "13 runs" in cli("study it.csv --sizes 5 --rules random --trials 1")[1]
    heading, *rows = Path("it.csv").read_text().splitlines()
    assert (heading, len(rows)) == ("rows,cols,rule,start,reached,is_tour", 13)


def test_doctor_says_what_to_do_next_when_all_is_in_place(cli, monkeypatch):
    monkeypatch.setattr("xl_knight.cli.live_commands.examine", lambda host: [])
    assert cli("doctor")[1].startswith("All is in place. Build the workbook here with: xl-knight workbook tour.xlsm")

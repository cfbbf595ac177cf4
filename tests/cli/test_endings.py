"""However a command is ended, it says so plainly and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.hosts.driver import has_ended, until
from tests.workbooks import own_workbook
from xl_knight.signals import signals_as_interrupts

COMMAND = [sys.executable, "-m", "xl_knight"]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and devices")


@pytest.fixture
def start(tmp_path):
    """Starts a command whose temporary files go to its own folder."""
    started = []

    def run(*words, command=COMMAND):
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        options = {"cwd": tmp_path, "env": environment, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([*command, *words], stdout=subprocess.PIPE, start_new_session=True, **options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


def ending(process):
    return process.communicate(timeout=60)[1].strip(), process.returncode


def workers_of(study):
    def workers():
        return [child for child in psutil.Process(study.pid).children() if "spawn_main" in " ".join(child.cmdline())]

    return until(workers, "the workers")


@pytest.mark.parametrize(("name", "wait"), [("SIGINT", 0), ("SIGINT", 0.6), ("SIGTERM", 0.6), ("SIGHUP", 0)])
def test_a_signal_leaves_no_worker_and_no_file(start, tmp_path, name, wait):
    study = start("study", "it.xlsx", "--sizes", "300-400")
    workers = workers_of(study)
    time.sleep(wait)
    os.killpg(study.pid, getattr(signal, name))
    assert ending(study) == ("Interrupted.", 128 + getattr(signal, name))
    until(lambda: all(map(has_ended, workers)), "the workers to end")
    assert not os.listdir(tmp_path)


def test_a_worker_that_dies_is_reported(start, tmp_path):
    study = start("study", "it.xlsx", "--sizes", "300-400")
    workers_of(study)[0].kill()
    message, status = ending(study)
    assert status == 2
    assert message.startswith("One of the worker processes was ended")
    assert os.listdir(tmp_path) == []


def test_sigterm_during_a_write_leaves_no_temporary_file(start, tmp_path):
    export = start("export", "it.csv", "--size", "3000")
    until(lambda: os.listdir(tmp_path), "the temporary file")
    export.terminate()
    assert (ending(export), os.listdir(tmp_path)) == (("Interrupted.", 143), [])


@pytest.mark.slow
def test_ctrl_c_at_any_moment_of_writing_a_workbook_gets_one_word(start, tmp_path):
    script = """
import gc, random, sys, zipfile
from xl_knight.cli import main
from xl_knight.writing.xlsx import package

def interrupt(frame, event, _):
    global left
    if "zipfile" in frame.f_code.co_filename and frame.f_code.co_name != "__del__" and not (left := left - 1):
        raise KeyboardInterrupt

for left in random.Random(1).sample(range(1, 900), 40):
    sys.settrace(interrupt)
    print(main(["export", "it.xlsx", "--size", "3x4"]))
    gc.collect()
"""
    output, messages = start("-c", script, command=[sys.executable]).communicate()
    assert (set(output.split()), set(messages.split()), os.listdir(tmp_path)) == ({"130"}, {"Interrupted."}, [])


def test_sigterm_leaves_no_headless_calc(uno, start, tmp_path):
    own_workbook(tmp_path / "own.xlsx")
    script = "import time, xl_knight\nwith xl_knight.open_book('own.xlsx'):\n    print(flush=True)\n    time.sleep(99)"
    program = start("-c", script, command=[sys.executable])
    program.stdout.readline()
    calcs = psutil.Process(program.pid).children(recursive=True)
    program.terminate()
    assert ending(program) == ("", 143)
    assert calcs
    until(lambda: all(map(has_ended, calcs)), "Calc to end")
    assert os.listdir(tmp_path) == ["own.xlsx"]


@pytest.mark.parametrize(
    ("words", "status"), [("check it.csv", 0), ("check it.csv --closed", 1), ("show --size 300", 0)]
)
def test_a_closed_pipe_does_not_change_the_answer(cli, start, words, status):
    cli("export it.csv --size 5")
    process = start(*words.split())
    process.stdout.close()
    messages = process.stderr.read()
    process.stdout = None
    assert process.wait() == status, messages
    assert "Error" not in messages, messages


@pytest.mark.parametrize(
    ("shell_line", "words"),
    [
        pytest.param(
            "show >/dev/full", "No space left", marks=pytest.mark.skipif(sys.platform != "linux", reason="Linux")
        ),
        ("show >&-", "the output is closed"),
        ("export loop.csv", "symbolic links"),
        ("export loop.csv/it.csv", "does not exist"),
        ("check loop.csv", "symbolic links"),
        ("export it.csv --from loop.csv", "symbolic links"),
        (f"play {'long' * 99}.xlsx", "too long"),
    ],
    ids=lambda value: value[:30],
)
def test_a_failure_of_the_system_gets_one_plain_line(start, tmp_path, shell_line, words):
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    message, status = ending(start("-c", f'"$0" -m xl_knight {shell_line}', sys.executable, command=["sh"]))
    assert status == 2, message
    assert words in message, message
    assert "\n" not in message, message
    assert "Unexpected" not in message, message


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize("command", ["game it.xlsx", "puzzle it.xlsx --size 5", "workbook it.xlsx", "workbook it.xlsm"])
def test_a_full_disk_gets_one_line(tmp_path, command):
    python = [sys.executable, "-B", "-m", "xl_knight"]  # the limit would cut its bytecode files short too
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *python, *command.split()]
    result = subprocess.run(limited, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, len(result.stderr.splitlines()), list(tmp_path.iterdir())) == (2, 1, [])
    assert "File too large" in result.stderr


def test_under_nohup_a_closed_terminal_is_still_ignored():
    earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with signals_as_interrupts():
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, earlier)

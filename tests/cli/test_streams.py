"""Standard input and output as other programs and terminals provide them."""

import io
import os
import sys
from pathlib import Path

import pytest

from tests.cli.test_folders import TOUR
from xl_knight.cli import main, output
from xl_knight.tours.deadline import progress_listener


class Recorder(io.StringIO):
    """Keeps what had been written at each flush."""

    def __init__(self, is_a_terminal=False):
        super().__init__()
        self.flushed = []
        self.isatty = lambda: is_a_terminal

    def flush(self):
        self.flushed.append(self.getvalue())


def test_a_tour_is_read_from_standard_input_and_not_from_a_folder(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TOUR.encode())))
    assert cli("check -")[1].startswith("standard input is an open tour")
    assert "it is a folder or a device" in cli("show --from .")[2]


def test_a_letter_that_the_code_page_lacks_is_escaped(cli, monkeypatch):
    Path("♞.txt").write_text(TOUR)
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["check", "♞.txt"]) == 0
    assert stream.buffer.getvalue().startswith(b"\\u265e.txt is an open tour")


def test_with_no_output_a_result_is_an_error(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    status, _, message = cli("show --size 5")
    assert (status, "the output is closed" in message) == (2, True)


@pytest.mark.parametrize(("command", "lines"), [("list --size 3x4 --most 2", [1, 2]), ("show --size 3x4", [4])])
def test_each_tour_is_passed_on_as_soon_as_it_is_printed(monkeypatch, command, lines):
    monkeypatch.setattr(sys, "stdout", stream := Recorder())
    main(command.split())
    assert [text.count("\n") for text in stream.flushed] == lines


def test_a_list_ends_when_its_reader_has_gone(monkeypatch):
    def write(text):
        attempts.append(text)
        raise BrokenPipeError(32, os.strerror(32))

    attempts = []
    monkeypatch.setattr(sys, "stdout", stream := Recorder())
    stream.write = write
    assert (main(["list", "--size", "3x4"]), len(attempts)) == (0, 1)


def test_quick_work_shows_no_bar_and_leaves_no_listener(monkeypatch):
    monkeypatch.setattr(output, "_QUIET_SECONDS", 3600)
    monkeypatch.setattr(sys, "stderr", terminal := Recorder(is_a_terminal=True))
    with output.working("Counting"):
        assert progress_listener.get()
    assert (terminal.getvalue(), progress_listener.get()) == ("", None)


def test_a_mistake_in_a_commands_options_points_to_that_commands_help(cli):
    assert cli("show --colour")[2].endswith("See: xl-knight show --help\n")

import os

import openpyxl
import pytest

from xl_knight.tours.position import Position
from xl_knight.writing import text

SUFFIXES = ["xlsx", "csv", "json", "png", "svg", "gif"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_untouched_export_is_replaced_and_any_other_file_needs_force(cli, tmp_path, suffix):
    path = tmp_path / f"it.{suffix}"
    assert cli("export", path, "--size", "3x4")[0] == cli("export", path, "--size", "4x3")[0] == 0
    if suffix == "xlsx":
        openpyxl.load_workbook(path).save(path)
    else:
        path.write_bytes(path.read_bytes().replace(b"1", b"2", 1))
    for mine in (path.read_bytes(), b"my notes", b""):
        path.write_bytes(mine)
        status, _, message = cli("export", path, "--size", "3x4")
        assert (status, path.read_bytes()) == (2, mine)
        assert "--force" in message
    assert cli("export", path, "--size", "3x4", "--force")[0] == 0
    assert os.listdir(tmp_path) == [path.name]


@pytest.mark.parametrize("suffix", ["csv", "txt"])
def test_a_tour_that_was_typed_just_as_we_write_one_is_still_the_users(cli, tmp_path, suffix):
    cli(f"export ours.{suffix} --size 3x4")
    typed = (tmp_path / f"ours.{suffix}").read_bytes()
    (tmp_path / f"mine.{suffix}").write_bytes(typed)
    assert cli(f"export mine.{suffix}")[0] == 2
    assert (tmp_path / f"mine.{suffix}").read_bytes() == typed


def test_only_the_command_that_wrote_a_workbook_replaces_it(cli):
    assert cli("workbook it.xlsm")[0] == cli("workbook it.xlsm")[0] == 0
    cli("study it.xlsx --sizes 5 --trials 1")
    assert cli("export it.xlsx")[0] == 2


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left"), 2)])
def test_a_failed_write_leaves_the_old_file_whole(cli, tmp_path, monkeypatch, failure, status):
    def half(position):
        yield ["1", "2"]
        raise failure

    cli("export it.csv")
    old = (tmp_path / "it.csv").read_bytes()
    monkeypatch.setattr(Position, "texts", half)
    assert cli("export it.csv --force")[0] == status
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_a_file_that_windows_has_locked_gets_one_line(cli, tmp_path, monkeypatch):
    def locked(source, target):
        raise PermissionError(13, "The process cannot access the file")

    monkeypatch.setattr(os, "replace", locked)
    assert cli("export it.xlsx") == (
        2,
        "",
        "it.xlsx is locked or not yours to write. Close it in Excel, or choose another name or folder.\n",
    )
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("marker", ["~$it.xlsx", ".~lock.it.xlsx#"])
def test_a_workbook_that_is_open_is_not_replaced(cli, tmp_path, marker):
    cli("export it.xlsx")
    (tmp_path / marker).touch()
    assert "is open in Excel or Calc" in cli("export it.xlsx")[2]


def test_the_input_is_never_replaced(cli, tmp_path):
    cli("export it.csv")
    assert "never replaced" in cli("export", tmp_path / "it.csv", "--from", "it.csv", "--force")[2]


def test_a_file_that_is_saved_while_ours_is_being_written_is_kept(cli, tmp_path, monkeypatch):
    def save_meanwhile(tour, stream):
        (tmp_path / "it.json").write_text("mine")

    cli("export it.json")
    monkeypatch.setattr(text, "write_json", save_meanwhile)
    status, _, message = cli("export it.json")
    assert status == 2
    assert "may hold your work" in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_file_that_is_replaced_stays_private(cli, tmp_path):
    cli("export it.json")
    (tmp_path / "it.json").chmod(0o600)
    assert cli("export it.json")[0] == 0
    assert (tmp_path / "it.json").stat().st_mode & 0o777 == 0o600


def test_a_command_with_no_force_does_not_advise_it(cli, tmp_path):
    cli("export it.csv")
    (tmp_path / "mine.csv").write_text("my own")
    assert cli("check it.csv --report mine.csv")[2].endswith("Choose another name, or delete it.\n")

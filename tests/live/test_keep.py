"""Keep."""

import os
from pathlib import Path

import openpyxl
import platformdirs
import pytest

from tests.oracle import path_in, plain_warnsdorff
from tests.workbooks import named
from xl_knight.live.buttons import keep

NAME = "Knight tour 8x8 ({}).xlsx"


def path_kept_in(file):
    return path_in([[cell.value for cell in row] for row in named(openpyxl.load_workbook(file), "Board")])


@pytest.fixture
def toured(sheet, tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path / "Documents")
    monkeypatch.setattr(keep, "open_beside", lambda book, path: True)
    sheet.memory.fullname = str(tmp_path / "tour.xlsm")
    Path(sheet.memory.fullname).touch()
    sheet.enter(Delay=0, Seed=4)
    sheet.perform("start")
    return sheet


def test_the_button_writes_the_tour_beside_the_workbook_and_opens_it(book, tmp_path):
    book.enter(Delay=0, Seed=4)
    book.perform("start")
    book.press("Keep")
    assert book.ending() == f"Tour complete. It is kept in {tmp_path / NAME.format(1)}."
    assert book.close_other(NAME.format(1)) == ["Tour", "Moves", "About", "Replay"]
    assert path_kept_in(tmp_path / NAME.format(1)) == plain_warnsdorff(4)


def test_no_file_is_replaced_and_a_new_size_does_not_clear_the_tour(toured, tmp_path):
    toured.perform("keep")
    (tmp_path / NAME.format(2)).write_text("mine")
    toured.enter(Size="6")
    assert toured.perform("keep").endswith(f"{NAME.format(3)}.")
    assert (tmp_path / NAME.format(2)).read_text() == "mine"
    assert path_kept_in(tmp_path / NAME.format(3)) == path_in(toured.grid())


@pytest.mark.parametrize("name", ["Book1", "https://d.docs.live.net/1/tour.xlsm", None], ids=str)
def test_with_no_folder_to_write_in_it_goes_to_documents(toured, tmp_path, monkeypatch, name):
    if name:
        toured.memory.fullname = name
    else:
        monkeypatch.setattr(os, "access", lambda path, mode: Path(path).suffix != ".xlsm")  # read-only, even for root
    assert str(tmp_path / "Documents" / NAME.format(1)) in toured.perform("keep")
    assert path_kept_in(tmp_path / "Documents" / NAME.format(1)) == plain_warnsdorff(4)


def test_a_board_with_no_whole_tour_is_told_so(toured, tmp_path):
    toured.put(h7=2)
    assert toured.perform("keep").startswith("Not a tour: the number 1 is missing")
    toured.perform("clear")
    toured.play((0, 0), (1, 2))
    assert toured.perform("keep").startswith("There is no whole tour to keep: the path covers 2 of 64 squares.")
    assert os.listdir(tmp_path) == ["tour.xlsm"]

"""What Python does on a Mac, against stand-ins for xlwings' objects. None of it has run on one."""

import atexit
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
import xlwings as xw

from xl_knight import launch
from xl_knight.errors import UnavailableError
from xl_knight.live.hosts import busy, excel, opening


class Collection(dict):
    def __call__(self, number):
        return list(self.values())[number - 1]


def fake_book(name, run=None):
    """It has no `fullname`, as OneDrive's is of no use."""
    notes = {"B1": "3", "B4:B8": [[run], *[[""]] * 4]}
    sheet = SimpleNamespace(name="xl-knight", range=lambda cells: SimpleNamespace(raw_value=notes[cells]))
    return SimpleNamespace(name=name, sheets=Collection({sheet.name: sheet} if run else {}))


def fake_excel(*books):
    collection = Collection({book.name: book for book in books})
    collection.active = books[-1] if books else None
    return SimpleNamespace(books=collection)


def attach(monkeypatch, apps, book, launcher=None, run="r2"):
    monkeypatch.setattr(excel, "running_apps", lambda window: apps)
    found = launch.attach(SimpleNamespace(pipe=None, window=None, book=book, launcher=launcher or book, run=run))
    return found and found[0]


def test_python_attaches_to_the_very_workbook_among_two_excels(monkeypatch):
    mine = fake_book("tour.xlsm", "r2")
    apps = [fake_excel(fake_book("tour.xlsm", "r1")), fake_excel(mine)]
    assert attach(monkeypatch, apps, "tour.xlsm") is mine
    assert attach(monkeypatch, apps, "tour.xlsm", run="replaced") is None


@pytest.mark.parametrize("name", ["Zoë ♞.xlsm", "Zoe\u0308 ♞.xlsm"], ids=["composed", "decomposed"])
def test_a_name_that_ascw_has_garbled_is_found_by_its_run(monkeypatch, name):
    mine = fake_book(name, "r2")
    apps = [fake_excel(mine, fake_book("Zoé ♘.xlsm", "r1"))]
    assert attach(monkeypatch, apps, "Zo\x91 ?.xlsm") is mine


def test_an_addin_with_a_garbled_name_is_found_by_the_name_that_runpython_passes(monkeypatch):
    class HidingAddins(Collection):
        def __missing__(self, name):
            return {"rösti.xlam": fake_book(name, "r2")}[name]

    target = fake_book("Book1")
    monkeypatch.setattr(sys, "argv", ["-c", "--wb=rösti.xlam"])
    assert attach(monkeypatch, [SimpleNamespace(books=HidingAddins(Book1=target))], "Book1", "r?sti.xlam") is target


def test_only_the_launchers_own_cleanup_macro_is_run(monkeypatch):
    at_exit, macros = [], []
    back_end = SimpleNamespace(cleanup=lambda: macros.append("anybody's"), Apps=SimpleNamespace())
    at_exit.append(back_end.cleanup)
    monkeypatch.setitem(sys.modules, "xlwings._xlmac", back_end)
    monkeypatch.setattr(atexit, "register", at_exit.append)
    monkeypatch.setattr(atexit, "unregister", lambda call: call in at_exit and at_exit.remove(call))
    book = SimpleNamespace(name="Bob's.xlsm", app=SimpleNamespace(macro=lambda name: lambda: macros.append(name)))
    monkeypatch.setattr(excel, "xw", SimpleNamespace(apps=[fake_excel(), fake_excel(book)]))
    monkeypatch.setattr(sys, "argv", ["-c", "--wb=Bob's.xlsm"])
    with pytest.raises(SystemExit):
        launch.main(["--format=99"])
    for call in at_exit:
        call()
    assert macros == ["'Bob''s.xlsm'!CleanUp"]


def test_play_hands_the_file_to_open_so_that_excel_need_not_ask(monkeypatch, tmp_path):
    file, app, commands = tmp_path / "it.xlsx", fake_excel(), []
    file.touch()

    def run(command, **options):
        commands.append(command)
        app.books[file.name] = SimpleNamespace(name=file.name, fullname=str(file))
        return SimpleNamespace(returncode=0)

    monkeypatch.setattr(opening, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(excel, "can_be_driven", lambda: True)
    monkeypatch.setattr(excel, "running_apps", lambda: [app])
    monkeypatch.setattr(subprocess, "run", run)
    assert opening.show_book(file, as_copy=True) is app.books[file.name]
    assert commands == [["open", "-a", "Microsoft Excel", str(file)]]
    assert not os.stat(file).st_mode & 0o222


def test_a_refused_automation_permission_says_where_to_give_it():
    def refused():
        error = xw.XlwingsError("Not authorized to send Apple events")
        error.errornumber = -1743
        raise error

    with pytest.raises(UnavailableError, match="Privacy & Security > Automation"):
        busy.retry_while_busy(refused)


def test_a_garbled_name_means_the_active_workbook_first_and_a_true_name_only_its_own():
    app = fake_excel(*map(fake_book, ("é.xlsm", "?.xlsm", "ö.xlsm")))
    assert [book.name for book in excel.books_named(app, "_.xlsm")] == ["ö.xlsm", "é.xlsm"]
    assert [book.name for book in excel.books_named(app, "?.xlsm")] == ["?.xlsm"]


def test_opening_waits_for_excel_and_says_when_it_cannot_start(monkeypatch, tmp_path):
    result = SimpleNamespace(returncode=0, stderr="No such application.\n")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: result)
    assert excel.open_as_finder_does(tmp_path, iter([None, "the book"]).__next__) == "the book"
    result.returncode = 1
    with pytest.raises(UnavailableError, match=r"could not be started: No such application\. Start it"):
        excel.open_as_finder_does(tmp_path, lambda: "the book")


def test_a_workbook_that_is_open_already_is_not_opened_again(monkeypatch, tmp_path):
    file = tmp_path / "it.xlsx"
    file.touch()
    book = SimpleNamespace(name=file.name, fullname=str(file))
    monkeypatch.setattr(opening, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(excel, "can_be_driven", lambda: True)
    monkeypatch.setattr(excel, "running_apps", lambda: [fake_excel(book)])
    monkeypatch.setattr(subprocess, "run", None)
    assert opening.show_book(file) is book

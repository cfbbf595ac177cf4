"""Opens a workbook in Excel, or else in Calc. A workbook that is open already is used as it is."""

import os
import stat
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import xlwings as xw

from xl_knight.errors import UnavailableError
from xl_knight.live import hosts
from xl_knight.live.hosts import excel
from xl_knight.live.hosts.busy import retry_while_busy
from xl_knight.live.hosts.calc import bridge, engine
from xl_knight.writing.saving import require_file


@contextmanager
def open_book(path: str | os.PathLike[str], visible: bool = False) -> Iterator[xw.Book]:
    """Give the workbook as an xlwings Book: in Excel if it is installed, and otherwise in LibreOffice Calc.

    On leaving, it is closed without saving, unless it was open already. Raises `OSError` if it cannot be opened.
    """
    file = _existing(Path(path))
    is_in_excel = excel.can_be_driven()
    if is_in_excel and (book := _already_open_in_excel(file)):
        yield book
    elif is_in_excel or not visible:
        with open_apart(file, visible) as book:
            yield book
    else:
        book, was_open = _shown_in_calc(file)
        with nullcontext() if was_open else _closing(book):
            yield book


@contextmanager
def open_apart(file: Path, visible: bool, **calc_options: object) -> Iterator[xw.Book]:
    """Open a workbook apart from the user's own, and close it afterwards. Calc has no window for this."""
    if not excel.can_be_driven():
        with bridge.private_desktop("--headless") as desktop:
            yield engine.load_book(desktop, file, **calc_options)
    elif sys.platform == "darwin" and visible:
        with _closing(book := excel.open_as_finder_does(file, lambda: _already_open_in_excel(file))):
            yield book
    else:
        with xw.App(visible=visible, add_book=False) as app:
            yield retry_while_busy(lambda: app.books.open(file))


def program_of(book: xw.Book) -> str:
    """Return its name and version."""
    if isinstance(book.impl, engine.Book):
        return bridge.calc_version()
    return f"Excel {retry_while_busy(lambda: book.app.version)}"


def show_book(path: Path, as_copy: bool = False) -> xw.Book:
    """Return the workbook on the screen, and leave it there. Saving a copy asks the user where."""
    file = _existing(path)
    if not excel.can_be_driven():
        return _shown_in_calc(file, as_copy)[0]
    if book := _already_open_in_excel(file):
        return book
    if sys.platform == "darwin":
        if as_copy:
            file.chmod(stat.S_IREAD)
        return excel.open_as_finder_does(file, lambda: _already_open_in_excel(file))
    app = xw.apps.active or xw.App(visible=True, add_book=False)
    return retry_while_busy(lambda: _find(excel.open_books(app), file) or app.books.open(file, read_only=as_copy))


def open_beside(book: xw.Book, file: Path) -> xw.Book:
    """Open a file in the very program that has this workbook."""
    if isinstance(book.impl, engine.Book):
        return engine.load_book(book.api.CurrentController.Frame.getCreator(), file)
    if sys.platform == "darwin":
        return excel.open_as_finder_does(file, lambda: _already_open_in_excel(file))
    return book.app.books.open(file)


@contextmanager
def _closing(book: xw.Book) -> Iterator[None]:
    try:
        yield
    finally:
        with suppress(Exception):  # the user may have closed it
            book.close()


def _already_open_in_excel(file: Path) -> xw.Book | None:
    def find() -> xw.Book | None:
        return _find([book for app in excel.running_apps() for book in excel.open_books(app)], file)

    return retry_while_busy(find)


def _existing(path: Path) -> Path:
    require_file(path, "Check its name and its folder.")
    if not excel.can_be_driven() and not hosts.find_soffice():
        raise UnavailableError(
            "Neither Microsoft Excel nor LibreOffice Calc was found. Install one; xl-knight export needs neither."
        )
    return path.resolve()


def _shown_in_calc(file: Path, as_copy: bool = False) -> tuple[xw.Book, bool]:
    """Return the book, and whether it was open already."""
    desktop = bridge.users_desktop()
    if book := _find(engine.books_of(desktop), file):
        return book, True
    return engine.load_book(desktop, file, AsTemplate=as_copy), False


def _find(books: list[xw.Book], file: Path) -> xw.Book | None:
    for book in books:
        if _comparable(book.name) == _comparable(file.name):
            try:
                if file.samefile(book.fullname):
                    return book
            except (OSError, xw.XlwingsError):
                return book  # on OneDrive it has only a URL, and Excel allows one workbook of a name
    return None


def _comparable(name: str) -> str:
    """Normalise a file's name. A Mac may spell an accented letter as two characters."""
    return unicodedata.normalize("NFC", name).lower()

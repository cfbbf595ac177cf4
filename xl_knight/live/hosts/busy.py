"""The one loop that waits for Excel.

Excel refuses every call while a cell is being edited or a dialog is open. pywin32 and xlwings often report such a
refusal as another error, so a failure is judged by its whole chain of causes, and by whether Excel answers now.

The boundary is the class decorator `waits_for_excel`. What is inside it calls Excel freely, and must be safe to repeat.
What is outside it never meets a busy Excel.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from types import FunctionType
from typing import Any, Literal, TypeVar

import xlwings as xw

from xl_knight.errors import KnightError, UnavailableError

Returned = TypeVar("Returned")

# Windows: the call was rejected, retry later, and a cell or a dialog has the focus. Mac: the event timed out.
_BUSY_CODES = {-2147418111, -2147417846, -2146777998, -1712, "ExcelBusyError"}
_NOT_PERMITTED_ON_A_MAC = -1743
# An edit can end between a refusal and our look at Excel, so even a plain failure gets a few more tries.
_EXTRA_TRIES = 3
_SECONDS_BETWEEN_TRIES = 0.1
_SECONDS_BEFORE_TELLING = 2

_is_retrying: ContextVar[bool] = ContextVar("is_retrying", default=False)
# Called once for each long wait, so that a terminal can say why nothing happens.
on_long_wait: ContextVar[Callable[[], None]] = ContextVar("on_long_wait", default=lambda: None)


class WorkbookClosedError(UnavailableError):
    """The workbook has gone, and there is nobody left to tell."""


def waits_for_excel(cls: type[Returned]) -> type[Returned]:
    """Make the constructor and each public method retry. The constructor takes the workbook first, as `self.book`."""

    def retrying(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(self: Any, *arguments: Any, **options: Any) -> Any:
            book = arguments[0] if method.__name__ == "__init__" else self.book
            return retry_while_busy(lambda: method(self, *arguments, **options), book)

        return call

    for name, member in vars(cls).items():
        if isinstance(member, FunctionType) and (name == "__init__" or not name.startswith("_")):
            setattr(cls, name, retrying(member))
    return cls


def retry_while_busy(call: Callable[[], Returned], book: xw.Book | None = None) -> Returned:
    """Make a call that is safe to repeat. Raise `WorkbookClosedError` if it fails because `book` has gone.

    Only the outermost of nested calls repeats, so that its checks are made again before its writes.
    """
    return call() if _is_retrying.get() else _retry(call, book)


def optional_call(call: Callable[[], Returned], book: xw.Book) -> Returned | None:
    """Make a call that a run can do without: its cells may have been deleted, or be on a protected sheet."""
    try:
        return _retry(call, book)
    except WorkbookClosedError:
        raise
    except Exception:
        return None


def _retry(call: Callable[[], Returned], book: xw.Book | None) -> Returned:
    unrelated = sys.exception()  # we may have been called while another error is handled
    failures = 0
    tell_at: float | None = time.monotonic() + _SECONDS_BEFORE_TELLING
    with _as_the_only_loop():
        while True:
            try:
                return call()
            except Exception as error:
                _raise_if_final(error, unrelated)
                state = "busy" if _codes(error, unrelated) & _BUSY_CODES else _state_of(book, unrelated)
                if state != "busy":
                    failures += 1
                if failures > _EXTRA_TRIES and state == "closed":
                    raise WorkbookClosedError("The workbook was closed. Open it, and try again.") from error
                if failures > _EXTRA_TRIES:
                    raise
            if tell_at and time.monotonic() > tell_at:
                on_long_wait.get()()
                tell_at = None
            time.sleep(_SECONDS_BETWEEN_TRIES)


@contextmanager
def _as_the_only_loop() -> Iterator[None]:
    """Turn off xlwings' own retry loop on Windows, which never pauses and never ends, even for a closed workbook."""
    back_end: Any = sys.modules.get("xlwings._xlwindows")
    token = _is_retrying.set(True)
    if back_end:
        attempts = back_end.N_COM_ATTEMPTS
        back_end.N_COM_ATTEMPTS = 1
    try:
        yield
    finally:
        _is_retrying.reset(token)
        if back_end:
            back_end.N_COM_ATTEMPTS = attempts


def _raise_if_final(error: Exception, unrelated: BaseException | None) -> None:
    if isinstance(error, WorkbookClosedError) or (isinstance(error, KnightError) and error.__cause__ is None):
        raise error
    if _NOT_PERMITTED_ON_A_MAC in _codes(error, unrelated):
        raise UnavailableError(
            "macOS does not let this program control Excel. In System Settings > Privacy & Security > Automation, "
            "allow Microsoft Excel under the program that you ran this from, such as Terminal."
        ) from None


def _codes(error: BaseException | None, unrelated: BaseException | None) -> set[object]:
    """Return the classes and numbers of an error and its causes, wherever pywin32, ctypes or appscript keeps them."""
    codes: set[object] = set()
    while error is not None and error is not unrelated:
        codes.add(type(error).__name__)
        codes.update(getattr(error, name, None) for name in ("hresult", "winerror", "errornumber"))
        if details := getattr(error, "excepinfo", None):
            codes.add(details[5])
        error = error.__cause__ or error.__context__
    return codes


def _state_of(book: xw.Book | None, unrelated: BaseException | None) -> Literal["open", "busy", "closed"]:
    try:
        return "open" if book is None or isinstance(book.name, str) else "closed"
    except Exception as error:
        return "busy" if _codes(error, unrelated) & _BUSY_CODES else "closed"

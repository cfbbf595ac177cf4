"""The one retry loop, on errors as pywin32 and xlwings raise them."""

import sys
from types import SimpleNamespace

import pytest

from xl_knight.live.hosts import busy
from xl_knight.live.hosts.busy import WorkbookClosedError, retry_while_busy


class ComError(Exception):
    def __init__(self, hresult, scode=None):
        self.hresult, self.excepinfo = hresult, scode and (0, "", "", "", 0, scode)


def rejected():
    return ComError(-2147418111)


def disguised():
    error = KeyError("tour.xlsm")
    error.__context__ = rejected()
    return error


def failing(errors):
    pending = list(errors)

    def call(*_):
        if pending:
            raise pending.pop(0)
        return "tour.xlsm"

    return call


def book_that_fails(errors=()):
    return type("Book", (), {"name": property(failing(errors))})()


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(busy, "_SECONDS_BETWEEN_TRIES", 0)


@pytest.mark.parametrize("error", [rejected, disguised, lambda: ComError(-2147352567, -2146777998)])
def test_a_refusal_is_waited_for_however_it_is_reported(error):
    assert retry_while_busy(failing(error() for _ in range(50))) == "tour.xlsm"


def test_any_error_is_waited_for_while_the_workbook_refuses_too():
    book = book_that_fails(rejected() for _ in range(50))
    assert retry_while_busy(failing(AttributeError() for _ in range(50)), book) == "tour.xlsm"


def test_a_closed_workbook_and_a_real_error_are_not_waited_for():
    gone, real = (lambda: ComError(-2147417848)), (lambda: ComError(-2147352567, -2146827284))
    with pytest.raises(WorkbookClosedError):
        retry_while_busy(failing(AttributeError() for _ in range(50)), book_that_fails(gone() for _ in range(50)))
    with pytest.raises(ComError):
        retry_while_busy(failing(real() for _ in range(50)), book_that_fails())


def test_a_real_error_is_not_taken_for_the_refusal_that_is_being_handled():
    try:
        raise rejected()
    except ComError:
        with pytest.raises(ZeroDivisionError):
            retry_while_busy(failing(ZeroDivisionError() for _ in range(50)))


def test_a_refused_write_is_repeated_together_with_the_checks_before_it():
    done, write = [], failing([rejected()])
    retry_while_busy(lambda: (done.append("check"), retry_while_busy(write)))
    assert done == ["check", "check"]


def test_a_long_wait_is_announced_once_and_has_pauses(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    clock.sleep = lambda _: setattr(clock, "now", clock.now + 0.3)
    monkeypatch.setattr(busy, "time", clock)
    told = []
    token = busy.on_long_wait.set(lambda: told.append(round(clock.now - 100, 1)))
    retry_while_busy(failing(rejected() for _ in range(20)))
    busy.on_long_wait.reset(token)
    assert told == [2.1]


def test_a_plain_failure_gets_three_more_tries():
    assert retry_while_busy(failing(KeyError() for _ in range(3))) == "tour.xlsm"
    with pytest.raises(KeyError):
        retry_while_busy(failing(KeyError() for _ in range(4)))


def test_xlwings_own_refusal_is_waited_for_with_its_own_loop_off(monkeypatch):
    back_end = SimpleNamespace(N_COM_ATTEMPTS=0)
    monkeypatch.setitem(sys.modules, "xlwings._xlwindows", back_end)
    refuse = failing(type("ExcelBusyError", (Exception,), {})() for _ in range(9))
    assert retry_while_busy(lambda: refuse() and back_end.N_COM_ATTEMPTS) == 1
    assert back_end.N_COM_ATTEMPTS == 0

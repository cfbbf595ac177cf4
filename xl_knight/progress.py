"""Lets long work say how far it is, without knowing whether anyone is watching."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[int, int], None] | None] = ContextVar("listener", default=None)


def report(done: int, total: int) -> None:
    if listen := listener.get():
        listen(done, total)

"""Suggestions in the words of the command line."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from xl_knight.errors import KnightError, Option, Wording


class FlagWording(Wording):
    """`from_file` are the options that a file has settled. A flag would only contradict it."""

    def __init__(self, from_file: Collection[str] = (), file: str = "") -> None:
        self._from_file, self._file = from_file, file

    def name(self, option: Option) -> str:
        return "--" + option.replace("_", "-")

    def use(self, option: Option, value: str) -> str:
        if option not in self._from_file:
            return f"use {self.name(option)} {value}".strip()
        if option == "size":
            return f"make the board in {self._file} {value}"
        return f"move the {'first' if option == 'start' else 'last'} step in {self._file} to {value}"

    def leave_out(self, option: Option) -> str:
        if option in self._from_file:
            return f"take the {'first' if option == 'start' else 'last'} step out of {self._file}"
        return super().leave_out(option)

    def cut(self, names: Sequence[str]) -> str:
        return f"add --without {','.join(names)}"


@contextmanager
def in_these_words(wording: Wording) -> Iterator[None]:
    try:
        yield
    except KnightError as error:
        raise type(error)(error.worded(wording)) from None

"""Suggestions in the words of the workbook's panel."""

from collections.abc import Collection, Sequence

from xl_knight.errors import Option, Wording, listed
from xl_knight.tours.board import counted

_CELLS = {
    "start": "StartSquare",
    "end": "EndSquare",
    "closed": "Closed",
    "rule": "Rule",
    "order": "Order",
    "seed": "Seed",
}


class PanelWording(Wording):
    """`on_the_board` are the ends that a step settles, and no setting. Undo can take back steps up to `last_played`."""

    def __init__(self, on_the_board: Collection[str] = (), last_played: int = 0) -> None:
        self._on_the_board, self._last_played = on_the_board, last_played

    def name(self, option: Option) -> str:
        return _CELLS.get(option, option.replace("_", " "))

    def use(self, option: Option, value: str) -> str:
        if option in self._on_the_board:
            return f"move the {_end_word(option)} step to {value}"
        return f"make the Board {value}" if option == "size" else f"set {self.name(option)} to {value or 'Yes'}"

    def leave_out(self, option: Option) -> str:
        if option in self._on_the_board:
            return f"delete the {_end_word(option)} step"
        return "set Closed to No" if option == "closed" else f"empty {self.name(option)}"

    def raise_limit(self, option: Option) -> str:
        return "use a smaller Board"  # the workbook has no setting for a limit

    def cut(self, names: Sequence[str]) -> str:
        return f"type # on {listed(names)}"

    def forget(self, first: int, last: int) -> str:
        if last == self._last_played:
            return f"go back to step {first - 1} (press Undo {counted(last - first + 1, 'time')})"
        return f"delete step {first}" if first == last else f"delete the steps from {first} to {last}"


def _end_word(option: Option) -> str:
    return "first" if option == "start" else "last"

"""Where the VBA's worksheet functions enter Python. What the two exchange is a stored format: see docs/formats.md.

A call is a function's name and its arguments, with | between them. An argument or an answer is a grid, with / between
its rows and commas between its cells. Text goes as hexadecimal UTF-16, so no user's text is ever anything but data.
"""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy then starts sooner

from xl_knight import functions
from xl_knight.workbook_format import FUNCTIONS, from_hex


def _decoded(cell: str) -> str | float | None:
    kind, text = cell[:1], cell[1:]
    return float(text) if kind == "n" else from_hex(text) if kind == "t" else None


def _encoded(value: int | str) -> str:
    return f"t{value.encode('utf-16-be', errors='replace').hex()}" if isinstance(value, str) else f"n{value}"


def answer(call: str) -> str:
    """
    >>> answer("KNIGHTS_MOVES|n1,,/,,n2")
    't00610032/t00630031'
    """
    name, *arguments = call.strip().split("|")
    if name not in FUNCTIONS:
        return _encoded("This workbook was built by a newer xl-knight. Update xl-knight, or build the workbook again.")
    grids = [[list(map(_decoded, row.split(","))) for row in argument.split("/")] for argument in arguments]
    result = getattr(functions, name.lower())(*grids)
    return "/".join(",".join(map(_encoded, row)) for row in ([[result]] if isinstance(result, str) else result))


def main() -> None:
    """Windows has pipes. Calc has none, so it names a file, which gets the answer in place of the call."""
    if sys.argv[1:]:
        file = Path(from_hex(sys.argv[1].removeprefix("--file=")))
        file.write_text(answer(file.read_text(encoding="ascii")), encoding="ascii")
    else:
        sys.stdout.write(answer(sys.stdin.read()))


if __name__ == "__main__":
    main()

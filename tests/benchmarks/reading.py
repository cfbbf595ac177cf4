"""How the time of each reader grows with its file: python -m tests.benchmarks.reading"""

import random
import tempfile
import zipfile
from contextlib import suppress
from itertools import pairwise
from math import isqrt
from pathlib import Path

import xlsxwriter

from tests.benchmarks.measure import report, seconds
from xl_knight import Board, find_tour
from xl_knight.errors import InputError
from xl_knight.reading import read_parts
from xl_knight.reading.parts import ReadOptions

SMALL = find_tour(Board(5, 5), seed=1)


def tour(squares):
    return find_tour(Board(isqrt(squares), isqrt(squares)), seed=1)


def grid(rows, between=" ", cell="{:7}"):
    return "".join(between.join(map(cell.format, row)) + "\n" for row in rows)


def faulty(squares):
    rows = tour(squares).numbers.tolist()
    rows[3][3], rows[4][4] = rows[4][4], rows[3][3]
    return rows


def cells(rows):
    return {(row, col): value for row, line in enumerate(rows) for col, value in enumerate(line)}


def strays(count):
    dice = random.Random(1)
    return cells(SMALL.numbers.tolist()) | {
        (9 + 7 * n + dice.randrange(5), dice.randrange(60)): n for n in range(count)
    }


def ods(rows):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    return f'<table:table table:name="S">{body}</table:table>'.encode()


# Each makes a file that is `n` times as large as its first: text, a sheet's cells, or the content of an .ods.
INPUTS = {
    "One word": lambda n: "a1 b3 c5 d7 f8 " + "w" * 20_000 * n,
    "One number": lambda n: "7" * 20_000 * n,
    "Spaces and brackets": lambda n: "a1" + " " * 10_000 * n + "[(" * 5000 * n + "\n1 2 3\n",
    "One line of squares": lambda n: " ".join(tour(5000 * n).names),
    "One line of pairs": lambda n: str([tuple(square) for square in tour(5000 * n)]),
    "A From and To table": lambda n: "".join(f"{one},{other}\n" for one, other in pairwise(tour(2500 * n).names)),
    "Moves in a log": lambda n: "".join(f"09:30:00 at {row}, {col}\nthinking\n" for row, col in tour(2500 * n)),
    "A log, then a tour": lambda n: "".join(f"try {k} ({k % 7}, {k % 5})\n" for k in range(2000 * n)) + str(SMALL),
    "Tours, one to a line": lambda n: (" ".join(SMALL.names) + "\n") * 400 * n,
    "Tours in one table": lambda n: "".join(f"{k},{name}\n" for k, name in enumerate(SMALL.names, 1)) * 200 * n,
    "A table with notes": lambda n: "".join(
        f"{k} {row} {col} {'tie 2' * (k % 7 == 0)}\n" for k, (row, col) in enumerate(tour(1000 * n), 1)
    ),
    "Tours as grids": lambda n: f"{SMALL}\n\n" * 400 * n,
    "Tours in a .csv": lambda n: (grid(SMALL.numbers.tolist(), ",", "{}") + "\n") * 400 * n,
    "Tours in brackets": lambda n: f"Tour\n{SMALL.numbers.tolist()}\n" * 400 * n,
    "A faulty grid with spaces": lambda n: grid(faulty(40_000 * n)),
    "A faulty grid with commas": lambda n: grid(faulty(40_000 * n), ",", "{}"),
    "A faulty grid in brackets": lambda n: str(faulty(40_000 * n)),
    "Aligned text with blanks": lambda n: grid(
        [[step * (step % 9 > 0) or "" for step in row] for row in faulty(2500 * n)]
    ),
    "A drawing": lambda n: ("." * (isqrt(20_000 * n) - 1) + "#\n") * isqrt(20_000 * n),
    "A faulty sheet": lambda n: cells(faulty(20_000 * n)),
    "A sheet with stray numbers": lambda n: strays(30 * n),
    "An .ods": lambda n: ods(faulty(20_000 * n)),
}


def time_to_read(content, path):
    if isinstance(content, str):
        path.write_text(content)
    elif isinstance(content, bytes):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("content.xml", content)
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for (row, col), value in content.items():
                sheet.write(row, col, value)

    def read():
        with suppress(InputError):
            read_parts(path, ReadOptions())

    return seconds(read)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for what, make in INPUTS.items():
            small, large = (time_to_read(make(n), Path(scratch, "it")) for n in (1, 10))
            report(f"{what}, ten times as large ({large:.2g} s)", large / small, "× the time")

"""Writes a position in each of the forms in which people and programs write one. None of it uses the package."""

import json
import random
from typing import NamedTuple

import xlsxwriter

TITLES = [
    "Knight's tour",
    "Solution:",
    "Tour of the 8 x 8 board",
    "Found after 1234 tries",
    "Enter size: 5",
    "# result",
]


class Sample(NamedTuple):
    rows: int
    cols: int
    holes: set
    steps: dict  # from each square that has one
    source: random.Random

    @property
    def path(self):
        return sorted(self.steps, key=self.steps.get)

    @property
    def is_whole(self):
        return len(self.steps) + len(self.holes) == self.rows * self.cols

    def name(self, square):
        return f"{chr(ord('a') + square[1])}{self.rows - square[0]}"

    def cells(self, free=".", hole="#"):
        def text(square):
            return hole if square in self.holes else str(self.steps.get(square, free))

        return [[text((row, col)) for col in range(self.cols)] for row in range(self.rows)]

    def pick(self, *choices):
        return self.source.choice(choices)


def labelled(sample, cells):
    files = sample.pick("abcdefghijkl", "ABCDEFGHIJKL", [str(n) for n in range(12)], [str(n + 1) for n in range(12)])
    ranks = sample.pick(range(sample.rows, 0, -1), range(sample.rows), range(1, sample.rows + 1))
    left, right, top, bottom = (sample.source.random() < 0.35 for _ in range(4))
    rows = [[str(rank)] * left + row + [str(rank)] * right for rank, row in zip(ranks, cells, strict=True)]
    heading = [""] * left + list(files[: sample.cols]) + [""] * right
    return [heading] * top + rows + [heading] * bottom


def titled(sample, lines, pad=str):
    above = sample.pick([], [], [sample.pick(*TITLES)], [sample.pick(*TITLES), ""])
    below = sample.pick([], [], ["", "Done."], ["Time taken: 0.02 s"])
    return "\n".join([*map(pad, above), *lines, *map(pad, below)]) + sample.pick("", "\n")


def aligned(sample, cells):
    width = max(len(cell) for row in cells for cell in row) + sample.pick(1, 2)
    align = sample.pick(str.rjust, str.rjust, str.ljust)
    return ["".join(align(cell, width) for cell in row).rstrip() for row in cells]


def spaced(sample):
    cells = labelled(sample, sample.cells(sample.pick(".", "..", "·"), sample.pick("#", "x", "##")))
    lines = sample.pick(aligned(sample, cells), [" ".join(row).strip() for row in cells])
    return titled(sample, sample.pick(lines, lines, "\n\n".join(lines).split("\n")))


def blank_holes(sample):
    return titled(sample, aligned(sample, labelled(sample, sample.cells(hole=""))))


def framed(sample):
    lines = aligned(sample, sample.cells())
    width = max(map(len, lines))
    ranks = sample.pick([""] * sample.rows, [f"{rank:2}" for rank in range(sample.rows, 0, -1)])
    rule = " " * len(ranks[0]) + sample.pick("+{}+", " {} ").format("-" * (width + 1))
    return titled(sample, [rule, *(f"{rank}|{line:{width}} |" for rank, line in zip(ranks, lines, strict=True)), rule])


def boxed(sample):
    bar, dash, cross = sample.pick("|-+", "│─┼")
    left, right = sample.pick(0, 1), sample.pick(0, 0, 1)
    rule = "   " * left + cross + (dash * 4 + cross) * sample.cols
    files = "   " * left + "".join(f"   {file} " for file in "abcdefghijkl"[: sample.cols])
    lines = sample.pick([], [files])
    for rank, row in zip(range(sample.rows, 0, -1), sample.cells(sample.pick(".", "")), strict=True):
        lines += [rule, f"{rank:2} " * left + bar + "".join(f"{cell:>3} {bar}" for cell in row) + f" {rank}" * right]
    return titled(sample, [*lines, rule, *sample.pick([], [files])])


def as_r_prints(sample):
    heading, ranks = sample.pick(("[,{}]", "[{},]"), ("V{}", "{}"))
    cells = [["", *(heading.format(col + 1) for col in range(sample.cols))]]
    cells += [[ranks.format(row), *line] for row, line in enumerate(sample.cells(), 1)]
    return "\n".join(aligned(sample, cells))


def bracketed(sample):
    rows = [[int(cell) if cell.isdigit() else cell for cell in row] for row in sample.cells()]
    numpy = "[" + "\n ".join("[" + " ".join(f"{cell:>3}" for cell in row) + "]" for row in rows) + "]"
    pretty = "board = [\n" + "".join(f"    {row},\n" for row in rows) + "]"
    text = sample.pick(str(rows), "\n".join(map(str, rows)), numpy, pretty, json.dumps({"board": rows}, indent=1))
    return titled(sample, [text])


def drawing(sample):
    if len(sample.steps) > 1 or max(sample.steps.values(), default=1) > 1:
        return None
    free, hole = sample.pick(".#", ". ", "x ", "# ", "* ", "0#") if sample.holes else ".#"
    lines = ["".join(row).rstrip() for row in sample.cells(free, hole)]
    return titled(sample, [line.replace("1", sample.pick("1", "S")) for line in lines])


def delimited(sample):
    separator, free = sample.pick(",", ";", "\t", ", "), sample.pick(".", "")
    cells = labelled(sample, sample.cells(free))
    # Empty edges round a grid of empty squares are more squares, so only a title may go with them.
    left, right, above, below = (sample.pick(0, 0, 1, 2) * bool(free or sample.is_whole) for _ in range(4))
    width = left + len(cells[0]) + right
    rows = [[""] * width] * above + [[""] * left + row + [""] * right for row in cells] + [[""] * width] * below
    pad = sample.pick(str, lambda title: title + separator * (width - 1))
    return titled(sample, [separator.join(row) for row in rows], pad)


def listed(sample):
    if sorted(sample.steps.values()) != list(range(1, len(sample.steps) + 1)) or len(sample.steps) < 3:
        return None
    base = sample.pick(0, 1)
    name = sample.pick(
        sample.name,
        lambda square: sample.name(square).upper(),
        lambda square: "N" + sample.name(square),
        lambda square: f"({square[0] + base}, {square[1] + base})",
        lambda square: f"[{square[0] + base},{square[1] + base}]",
        lambda square: f"{square[0] + base} {square[1] + base}",
    )
    numbering = sample.pick("", "", "{}. ", "Step {}: ", "{},")
    entries = [numbering.format(step) + name(square) for step, square in enumerate(sample.path, 1)]
    is_bare = " " in entries[0] or numbering
    return titled(sample, [sample.pick(" ", ", ", " -> ", "\n", " → ", "\n" if is_bare else "").join(entries)])


def workbook(sample, path):
    cells = labelled(sample, sample.cells(sample.pick(".", "")))
    top, left = sample.pick(0, 2, 9), sample.pick(0, 1, 30)
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        if top:
            sheet.write(sample.pick(0, top - 1), left, sample.pick(*TITLES))
        for row, line in enumerate(cells, top):
            sheet.write_row(row, left, [int(cell) if cell.isdigit() else cell for cell in line])


TEXT_FORMS = [spaced, blank_holes, framed, boxed, as_r_prints, bracketed, drawing, delimited, listed]

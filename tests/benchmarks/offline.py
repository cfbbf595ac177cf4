"""Speed with no spreadsheet program: python -m tests.benchmarks.offline (Linux or Mac)"""

import compileall
import random
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

import xl_knight
from tests.benchmarks.measure import report, seconds
from xl_knight import Board, NoTourError, find_tour

XLSXWRITER = """
import xlsxwriter
with xlsxwriter.Workbook("other.xlsx", {"constant_memory": True}) as book:
    sheet = book.add_worksheet()
    for row in range(1000):
        sheet.write_row(row, 0, range(1000 * row, 1000 * row + 1000))
"""
# A child's peak memory starts at its parent's, so a small parent does the measuring.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def settle(board, **options):
    try:
        find_tour(board, **options)
    except NoTourError:
        return


def with_holes(side, holes, seed):
    """As many holes of each colour, so that counting alone does not settle it."""
    dice, squares = random.Random(seed), list(Board(side, side))
    colours = ([square for square in squares if sum(square) % 2 == colour] for colour in (0, 1))
    return Board(side, side, [hole for colour in colours for hole in dice.sample(colour, holes // 2)])


def with_clues(seed):
    path = list(find_tour(Board(8, 8), seed=seed))
    return {step + 1: path[step] for step in random.Random(seed).sample(range(64), seed + 1)}


def scrambled(side):
    return [(Board(side, side), {"scramble": True, "closed": closed}) for closed in (False, True)]


def solving():
    route = np.argsort(find_tour(Board(4000, 4000), seed=1).numbers, axis=None)
    steps = np.arange(1, len(route) + 1, dtype=np.int32)

    def write_the_numbers():
        np.zeros(len(route), np.int32)[route] = steps

    large, small = (seconds(lambda side=side: find_tour(Board(side, side), seed=1), 7) for side in (4000, 1265))
    report(
        "`find_tour` on 4000x4000, checked",
        large / seconds(write_the_numbers, 7),
        "× writing its numbers into a new grid",
    )
    report("The same, against a tenth of the squares", large / small, "× the time")
    long, short = (
        seconds(lambda n=n: find_tour(Board(6, n), "a1", f"r1c{n // 2 + 1}", seed=1)) for n in (400_000, 40_000)
    )
    report("An end halfway along 6x400000, against 6x40000", long / short, "× the time")
    tracemalloc.start()
    find_tour(Board(4000, 4000), seed=1)
    report("Peak memory for 4000x4000", tracemalloc.get_traced_memory()[1] / 16e6, "bytes a square")
    tracemalloc.stop()
    slowest = {
        "A chosen end on 1000x1000, slowest of 3": [
            (Board(1000, 1000), {"start": "a1", "end": end}) for end in ("r1c1", "r1000c1000", "r500c500")
        ],
        "8x8 with 4 holes, slowest of 30": [(with_holes(8, 4, seed), {}) for seed in range(30)],
        "8x8 with 1 to 30 given steps, slowest of 30": [(Board(8, 8), {"clues": with_clues(n)}) for n in range(30)],
        "50x50 with 100 holes, slowest of 20": [(with_holes(50, 100, seed), {}) for seed in range(20)],
        "`--symmetry half` on 8x8, slowest of 64": [
            (Board(8, 8), {"start": at, "symmetry": "half"}) for at in Board(8, 8)
        ],
        "`--symmetry` on 50x50, the slower turn": [(Board(50, 50), {"symmetry": turn}) for turn in ("half", "quarter")],
        "The same on 150x150": [(Board(150, 150), {"symmetry": turn}) for turn in ("half", "quarter")],
        "`--scramble` on 100x100, the slower of open and closed": scrambled(100),
        "The same on 400x400": scrambled(400),
        "`roth` on 400x400 from a corner": [(Board(400, 400), {"start": "a1", "rule": "roth"})],
        "`farthest --closed` on 8x8, slowest of 64": [
            (Board(8, 8), {"start": start, "closed": True, "rule": "farthest"}) for start in Board(8, 8)
        ],
    }
    for what, requests in slowest.items():
        times = [seconds(lambda b=board, o=options: settle(b, seed=1, **o), 1) for board, options in requests]
        report(what, max(times), "s")


def commands(folder):
    def python(*arguments):
        return subprocess.run(
            [sys.executable, *arguments], cwd=folder, check=True, capture_output=True, text=True
        ).stdout

    def command(text, repeats=1, expected=""):
        def run():
            assert expected in python("-m", "xl_knight", *text.split())

        return seconds(run, repeats)

    big = "export big.xlsx --size 1000"
    ratio = seconds(lambda: python("-c", XLSXWRITER), 2) / command(big, 3)
    report("`export --size 1000`", ratio, "× as fast as XlsxWriter with `constant_memory`")
    report("Its peak memory", float(python("-c", PEAK, sys.executable, "-m", "xl_knight", *big.split())), "MB")
    ratio = command("export tour.xlsx", 9) / seconds(lambda: python("-c", "import openpyxl"), 9)
    report("`export tour.xlsx`", ratio, "× `import openpyxl`")
    report("`check` of the 1000x1000 export", command("check big.xlsx", 2, "closed tour"), "s")
    described, plain = (command(f"check big.xlsx {flag}", 2) for flag in ("--describe", ""))
    report("The same with `--describe`", described / plain, "× the time")
    command("export one.xlsx")
    for pupil in range(30):
        shutil.copy(folder / "one.xlsx", folder / f"pupil{pupil}.xlsx")
    report("`check` of thirty 8x8 workbooks", command("check pupil*.xlsx", 2, "pupil29"), "s")
    gif = python("-c", PEAK, sys.executable, "-m", "xl_knight", "export", "it.gif", "--size", "21")
    report("Peak memory for a 21x21 `.gif`", float(gif), "MB")
    ratio = command("export it.pdf --size 400") / (svg := command("export it.svg --size 400"))
    report(f"A 400x400 `.pdf`, against the `.svg` ({svg:.2g} s)", ratio, "× the time")
    report("A 21x21 `.gif` at 1,200 pixels", command("export it.gif --size 21 --pixels 1200"), "s")
    counted = command("count --size 5", 3, "1728")
    report(f"`list --size 5`, against `count` ({counted:.2g} s)", command("list --size 5", 3) / counted, "× the time")
    report("`list --most 1000` on 8x8, against the same", command("list --most 1000", 3) / counted, "× the time")
    report("`count --rule warnsdorff`", command("count --rule warnsdorff", 1, "7894584"), "s")
    for size, tours in (("5x6", "37568"), ("6", "6637920"), ("5x8", "36122108")):
        report(f"`count --size {size}`", command(f"count --size {size}", 1, tours), "s")
    report(
        "Thirty medium puzzles on 8x8, as `.xlsx`", command("puzzle set.xlsx --level medium --count 30 --seed 1"), "s"
    )
    hard = max(command(f"puzzle hard.xlsx --level hard --seed {seed} --force") for seed in range(5))
    report("One hard puzzle on 8x8, slowest of 5", hard, "s")
    report("The default `study`", command("study results.xlsx"), "s")


if __name__ == "__main__":
    compileall.compile_dir(Path(xl_knight.__file__).parent, quiet=1)  # as installing does, and did for openpyxl
    solving()
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch))

"""Speed in headless Calc, once Python has attached: python -m tests.benchmarks.live"""

import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.measure import report, seconds
from tests.hosts.calc import CalcDriver
from xl_knight import Board
from xl_knight.files.macro_workbook import write_macro_workbook
from xl_knight.live.hosts.calc import bridge
from xl_knight.tours.game import Game


def run(book):
    assert book.perform("start") == "Tour complete"


def by_hand(book):
    """Time each click and hint from outside, until Status answers. That is written after the Board."""

    def wait_for(words, action):
        def act_and_wait():
            action()
            while words not in book.value("Status"):
                time.sleep(0.005)

        return seconds(act_and_wait, 1)

    clicks, hints = [], []
    for seed in range(5):
        book.perform("clear")
        book.press("Play")
        book.status("click a square")
        source, game = random.Random(seed), Game(Board(8, 8), {})
        while len(game.path) < 40 and (moves := game.moves() if game.path else list(game.board)):
            game.move(source.choice(moves))
            clicks.append(wait_for(f" {len(game.path)} of 64", partial(book.click, *game.path[-1])))
            if len(game.path) % 4 == 0:
                hints.append(wait_for("Hint:", partial(book.push_button, "Hint")))
    report(f"A click in a random game on 8x8, the median of {len(clicks)}", statistics.median(clicks), "s")
    report("Nine in ten of them are within", statistics.quantiles(clicks, n=10)[-1], "s")
    report("The slowest of them", max(clicks), "s")
    report(f"A hint in those games, the slowest of {len(hints)}", max(hints), "s")


def main(desktop, folder):
    for side in (8, 100, 400):
        write_macro_workbook(folder / f"{side}.xlsm", Board(side, side), "calc")
        book = CalcDriver.open(desktop, folder / f"{side}.xlsm", window=(1366, 768))
        book.enter(Delay=0, Rule="roth", StartSquare="a1")
        times = [seconds(partial(run, book), 1) for _ in range(2)]
        report(f"`Delay` 0 on {side}x{side}, the slower of an empty and a full Board", max(times), "s")
        if side == 8:
            book.enter(Delay=250)
            report("63 moves at 250 ms, with the checks before and after", seconds(partial(run, book), 1), "s")
            book.enter(StartSquare="")
            by_hand(book)
        book.close()


if __name__ == "__main__":
    with bridge.private_desktop("--headless") as calc_desktop, tempfile.TemporaryDirectory() as scratch:
        main(calc_desktop, Path(scratch))

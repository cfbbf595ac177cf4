"""Progress on a terminal, for work that takes over a second."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from xl_knight.tours.deadline import progress_listener

_QUIET_SECONDS = 1.0


@contextmanager
def working(activity: str) -> Iterator[None]:
    """Show a bar if the work reports how far it is, and else the time that it has taken."""
    if not sys.stderr.isatty():
        yield
        return
    latest: list[tuple[int, int]] = [(0, 0)]
    finished = threading.Event()

    def show() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from tqdm import tqdm

        with tqdm(desc=activity, leave=False, bar_format="{desc}: {elapsed}") as bar:
            while not finished.wait(0.1):
                bar.n, bar.total = latest[0]
                if bar.total:
                    bar.bar_format = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}"
                bar.refresh()

    watcher = threading.Thread(target=show, daemon=True)
    token = progress_listener.set(lambda done, total: latest.__setitem__(0, (done, total)))
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        progress_listener.reset(token)

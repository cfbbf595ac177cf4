import os
import tempfile
from concurrent.futures import ThreadPoolExecutor

from tests.hosts.driver import until
from xl_knight.live.run.lock import sole_run


def test_a_run_leaves_no_file_and_removes_those_of_a_killed_run(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("xl-knight-0123.run", "xl-knight-0123.lock", "xl-knight-4567.lock", "other.lock"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with sole_run("tour.xlsm") as is_replaced:
        assert not is_replaced()
    assert os.listdir(tmp_path) == ["other.lock"]


def test_a_newer_run_asks_the_older_to_end_and_the_files_of_a_recent_run_stay(tmp_path, monkeypatch):
    def newer():
        with sole_run("tour.xlsm"):
            pass

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "xl-knight-0123.run").touch()
    with ThreadPoolExecutor() as threads, sole_run("tour.xlsm") as is_replaced:
        second = threads.submit(newer)
        until(is_replaced, "the newer run's claim", seconds=5)
        assert not second.done()
    assert (second.exception(), os.listdir(tmp_path)) == (None, ["xl-knight-0123.run"])

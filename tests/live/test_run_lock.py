import os
import tempfile

from xl_knight.live.run.lock import sole_run


def test_a_run_leaves_no_file_and_removes_those_of_a_killed_run(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("xl-knight-0123.run", "xl-knight-0123.lock", "xl-knight-4567.lock", "other.lock"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with sole_run("tour.xlsm") as is_replaced:
        assert not is_replaced()
    assert os.listdir(tmp_path) == ["other.lock"]

import shutil

import pytest

from tests.cli.test_handouts import boards_in, clues_in
from xl_knight.cli import main


@pytest.fixture(scope="session")
def handed_out(tmp_path_factory):
    path = tmp_path_factory.mktemp("class") / "set.xlsx"
    main(["puzzle", str(path), "--size", "6", "--count", "3", "--seed", "1"])
    return path


@pytest.fixture(scope="session")
def not_given(handed_out):
    pairs = zip(boards_in(handed_out.with_stem("set-key")), boards_in(handed_out), strict=True)
    return [sorted(clues_in(key).items() - clues_in(task).items()) for key, task in pairs]


@pytest.fixture
def to_fill(cli, handed_out, not_given):
    """For each puzzle of set.xlsx, the steps that are not given, with their squares."""
    shutil.copy(handed_out, "set.xlsx")
    return not_given

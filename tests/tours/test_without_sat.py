"""python-sat has no wheel for some Windows machines. Everything else must work there."""

from importlib.util import find_spec
from pathlib import Path

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager
from packaging.requirements import Requirement

from tests.oracle import assert_is_tour
from xl_knight import Board, find_tour


@pytest.fixture
def no_sat(monkeypatch):
    """UNO's import hook finds its way round a module that is merely hidden, so the solver itself is taken away."""
    if find_spec("pysat"):
        monkeypatch.delattr("pysat.solvers.Glucose4")


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_wheel"),
    [
        ("win32", "AMD64", "win-amd64", True),
        ("win32", "AMD64", "win32", False),
        ("win32", "ARM64", "win-arm64", False),
        ("win32", "x86", "win32", False),
        ("darwin", "arm64", "macosx-14.0-arm64", True),
    ],
)
def test_it_is_required_only_where_it_has_a_wheel(monkeypatch, system, machine, python, has_wheel):
    monkeypatch.setattr("sysconfig.get_platform", lambda: python)
    project = ProjectMetadata(str(Path(__file__).parents[2]), PluginManager())
    markers = {"sys_platform": system, "platform_machine": machine}
    wanted = map(Requirement, project.core.dependencies)
    names = {one.name for one in wanted if not one.marker or one.marker.evaluate(markers)}
    assert ("python-sat" in names, "xlwings" in names) == (has_wheel, True)


def test_only_a_request_that_needs_it_says_so_and_its_way_out_works(no_sat):
    holes = [(row, col + row // 4 % 2) for row in range(4, 44, 4) for col in range(4, 44, 4)]
    assert_is_tour(find_tour(Board(50, 50, holes), "a1", seed=1), 50, 50, holes)
    with pytest.raises(OSError, match=r"needs the package python-sat.*rule farthest"):
        find_tour(Board(6, 6), clues={1: "a6", 13: "f1"})
    assert find_tour(Board(6, 6), clues={1: "a6", 13: "f1"}, rule="farthest")[12] == (5, 5)

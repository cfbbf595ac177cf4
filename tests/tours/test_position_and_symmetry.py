import numpy as np
import pytest

from xl_knight import Board, Square
from xl_knight.tours.position import Position
from xl_knight.tours.symmetry import HALF_TURN, QUARTER_TURN, SYMMETRIES, symmetries_of


def position(*rows):
    return Position(Board(len(rows), len(rows[0])), np.array(rows, np.int32))


@pytest.mark.parametrize(
    ("rows", "route"),
    [
        ([[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]], [0, 6, 8, 1, 7, 9, 2, 11, 5, 3, 10, 4]),
        ([[1, 0, 0, 0], [0, 0, 2, 5], [3, 0, 0, 0]], [0, 6, 8]),
        ([[1, 3, 0, 0], [0, 0, 2, 0], [3, 0, 0, 0]], [0, 6]),
        ([[1, 3, 0, 0], [0, 0, 2, 0], [0, 0, 0, 99]], [0, 6]),
        ([[0, 0, 0, 0], [0, 0, 2, 0], [3, 0, 0, 0]], []),
    ],
    ids=["tour", "gap", "twice", "no jump", "no start"],
)
def test_the_route_is_the_sound_part_from_step_1(rows, route):
    found = position(*rows)
    assert (found.route.tolist(), found.is_tour) == (route, len(route) == 12)
    assert not (found.is_closed)
    assert (found.start, found.knight) == (((0, 0), divmod(route[-1], 4)) if route else (None, None))


def test_a_position_is_made_of_its_steps_and_prints_them():
    steps = {1: Square(2, 0), 7: Square(0, 3)}
    found = Position.of(Board(3, 4, ["b2"]), steps)
    assert (found.steps(), found.placed, found.squares_of(7)) == (steps, 2, [(0, 3)])
    assert list(found.lines()) == ["    a  b  c  d", "3   .  .  .  7", "2   .  #  .  .", "1   1  .  .  ."]


def test_the_symmetries_are_numpys_turns_and_mirrors():
    grid = np.arange(15).reshape(3, 5)

    def moved(symmetry):
        result = np.zeros(symmetry.size(3, 5), int)
        for square in Board(3, 5):
            result[symmetry.image(square, 3, 5)] = grid[square]
        return result.tolist()

    expected = [np.rot90(one, turns).tolist() for one in (grid, grid.T) for turns in range(4)]
    assert sorted(map(moved, SYMMETRIES)) == sorted(expected)
    assert (moved(QUARTER_TURN), moved(HALF_TURN)) == (np.rot90(grid, -1).tolist(), np.rot90(grid, 2).tolist())
    assert symmetries_of(Board(4, 6, ["a1", "f4"])) == [SYMMETRIES[0], HALF_TURN]

"""Reference data, and a plain check of tours that shares nothing with the package."""

import json
import random
from itertools import pairwise
from pathlib import Path

DATA = Path(__file__).parent / "data"
# a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2
SMALL_TOUR = [(0, 0), (1, 2), (2, 0), (0, 1), (1, 3), (2, 1), (0, 2), (2, 3), (1, 1), (0, 3), (2, 2), (1, 0)]


def reference(name):
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))


def size(text):
    return tuple(map(int, text.split("x")))


def is_jump(one, other):
    return (abs(one[0] - other[0]), abs(one[1] - other[1])) in ((1, 2), (2, 1))


def squares_of(rows, cols, holes=()):
    return {(row, col) for row in range(rows) for col in range(cols)} - set(holes)


def assert_is_tour(path, rows, cols, holes=(), closed=False):
    path = [tuple(square) for square in path]
    assert sorted(path) == sorted(squares_of(rows, cols, holes))
    assert all(is_jump(*move) for move in pairwise(path + path[:1] if closed else path))


def path_in(grid):
    """Return the squares of a numbered grid in order. The piece comes last."""
    cells = [(value, (row, col)) for row, line in enumerate(grid) for col, value in enumerate(line)]
    numbered = sorted(cell for cell in cells if isinstance(cell[0], int | float))
    assert [number for number, _ in numbered] == list(range(1, len(numbered) + 1))
    return [square for _, square in numbered] + [square for value, square in cells if value == "♞"]


def all_tours(squares, start):
    """Return every tour from `start` by brute force."""
    near = {one: [other for other in squares if is_jump(one, other)] for one in squares}
    tours, path, free = [], [], set(squares)

    def visit(square):
        path.append(square)
        free.remove(square)
        if not free:
            tours.append(path.copy())
        for other in near[square]:
            if other in free:
                visit(other)
        free.add(path.pop())

    visit(start)
    return tours


def plain_warnsdorff(seed, side=8):
    """The VBA's algorithm, written out afresh."""
    draw, jumps = random.Random(seed).random, [(-2, 1), (1, 2), (2, 1), (-1, 2), (-2, -1), (-1, -2), (1, -2), (2, -1)]
    path = [divmod(int(side**2 * draw()), side)]

    def exits(square):
        reached = ((square[0] + down, square[1] + right) for down, right in jumps)
        return [other for other in reached if min(other) >= 0 and max(other) < side and other not in path]

    while moves := exits(path[-1]):
        best = [move for move in moves if len(exits(move)) == min(len(exits(other)) for other in moves)]
        path.append(best[int(len(best) * draw())])
    return path


def solutions(squares, clues, most=2):
    """Return up to `most` tours that keep the clues, by a plain formula: one variable to a step and square."""
    from pysat.card import CardEnc
    from pysat.formula import IDPool
    from pysat.solvers import Cadical153

    pool, steps, found = IDPool(), range(1, len(squares) + 1), []
    on = {(step, square): pool.id((step, square)) for step in steps for square in squares}
    near = {one: [other for other in squares if is_jump(one, other)] for one in squares}
    groups = [[on[step, at] for at in squares] for step in steps] + [[on[step, at] for step in steps] for at in squares]
    with Cadical153() as solver:
        for group in groups:
            solver.append_formula(CardEnc.equals(group, vpool=pool).clauses)
        for (step, square), variable in on.items():
            for other in {step - 1, step + 1} - {0, len(squares) + 1}:
                solver.add_clause([-variable, *(on[other, at] for at in near[square])])
        solver.append_formula([[on[clue]] for clue in clues.items()])
        while len(found) < most and solver.solve():
            true = set(solver.get_model())
            placed = [placing for placing, variable in on.items() if variable in true]
            found.append([square for _, square in placed])
            solver.add_clause([-on[placing] for placing in placed])
    return found

"""Settles a request exactly, as the search for a Hamiltonian cycle. It takes holes, ends and an opening.

Two sentinel nodes close the path into a cycle: each is joined to the other, and to one square. A `TwoFactor` gives
every node two edges and merges the cycles that this makes. If several subtours are left, each is forbidden, and a SAT
solver is asked for another 2-factor, until there is one cycle or none is possible.
"""

import random
from collections.abc import Iterable
from contextlib import ExitStack

from xl_knight.errors import GaveUpError
from xl_knight.tours.board import Route, Square, is_dark, route_through, squares_by_colour
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.solving.sat import SatSolver
from xl_knight.tours.solving.two_factor import Graph, TwoFactor

MAX_SQUARES = 1_000_000
_REMATCHINGS = 20

# For each node: its neighbours, and the variable that says that the edge to each is used.
EdgeVariables = list[dict[int, int]]


class SentinelGraph(TwoFactor):
    """The knight's graph and two sentinels, whose Hamiltonian cycles are the tours that a request asks for."""

    def __init__(self, request: Request, source: random.Random, deadline: Deadline) -> None:
        board = request.board
        self.node_of = {square: node for node, square in enumerate(board)}
        start_sentinel = len(board)
        end_sentinel = len(board) + 1
        starts_dark = _starts_dark(request, source)
        ends_dark = starts_dark == (len(board) % 2 == 1)
        self.graph = shuffled_knight_graph(request, self.node_of, source, deadline)
        self.colours = [is_dark(board, square) for square in board] + [not starts_dark, not ends_dark]
        ends = board.neighbours(request.steps[1]) if request.closed else board
        self._add_sentinel([request.start] if request.start else board, end_sentinel)
        self._add_sentinel([request.end] if request.end else ends, start_sentinel)
        node_at = {0: start_sentinel, len(board) + 1: end_sentinel}
        node_at |= {step: self.node_of[square] for step, square in request.steps.items()}
        given = {(node, node_at[step + 1]) for step, node in node_at.items() if step + 1 in node_at}
        super().__init__(self.graph, self.colours, {(start_sentinel, end_sentinel)} | given, deadline)

    def _add_sentinel(self, squares: Iterable[Square], other_sentinel: int) -> None:
        """Join the next sentinel to those of the squares that have the other colour."""
        sentinel = len(self.graph)
        nodes = [self.node_of[at] for at in squares if self.colours[self.node_of[at]] != self.colours[sentinel]]
        for node in nodes:
            self.graph[node].append(sentinel)
        self.graph.append([*nodes, other_sentinel])

    def tour_along(self, cycle: list[int]) -> list[Square]:
        squares = list(self.node_of)
        start_sentinel = len(squares)
        at = cycle.index(start_sentinel)
        path = cycle[at + 1 :] + cycle[:at]
        if path[0] > start_sentinel:  # the cycle was traced from the far end
            path.reverse()
        return [squares[node] for node in path[:-1]]


def find_hamiltonian_path(request: Request, source: random.Random, deadline: Deadline) -> Route | None:
    """Return a tour, or None when it is proved that there is none. A closed request must have a start."""
    if len(request.board) > MAX_SQUARES:
        raise GaveUpError(
            f"Gave up: this needs an exhaustive search, whose limit is {MAX_SQUARES:,} squares. "
            "Another end may need none."
        )
    factor = SentinelGraph(request, source, deadline)
    if not factor.build():
        return None
    cycle = rematch_around_small_cycles(factor, source) if request.scramble else None
    cycle = cycle or _eliminate_subtours(factor)
    return route_through(request.board, factor.tour_along(cycle)) if cycle else None


def _starts_dark(request: Request, source: random.Random) -> bool:
    for step, square in request.steps.items():
        return is_dark(request.board, square) == (step % 2 == 1)
    count = squares_by_colour(request.board)
    if count["dark"] == count["light"]:
        return source.random() < 0.5  # a tour can be read from either end, so either colour will do
    return count["dark"] > count["light"]


def shuffled_knight_graph(
    request: Request, node_of: dict[Square, int], source: random.Random, deadline: Deadline
) -> Graph:
    graph: Graph = []
    for square in node_of:
        deadline.check()
        neighbours = [node_of[other] for other in request.board.neighbours(square)]
        source.shuffle(neighbours)
        graph.append(neighbours)
    return graph


def rematch_around_small_cycles(factor: SentinelGraph, source: random.Random) -> list[int] | None:
    """Make new edges all round each cycle that cannot be joined. On a large board, SAT would be far slower."""
    graph = factor.graph
    squares = range(len(graph) - 2)
    cycles = factor.merge_cycles(squares)
    for _ in range(_REMATCHINGS):
        if len(cycles) == 1:
            return cycles[0]
        stray = [node for cycle in sorted(cycles, key=len)[:-1] for node in cycle if node in squares]
        around = sorted({other for node in stray for other in (node, *graph[node]) if other in squares})
        for node in around:
            source.shuffle(graph[node])
        factor.complete_matching(factor.remove_edges_at(around))
        small = [node for cycle in sorted(factor.cycles(), key=len)[:-1] for node in cycle if node in squares]
        cycles = factor.merge_cycles(small)
    return None


def _eliminate_subtours(factor: SentinelGraph) -> list[int] | None:
    squares = range(len(factor.graph) - 2)  # the sentinels have too many neighbours to try joins from
    with ExitStack() as stack:
        solver: SatSolver | None = None
        while True:
            before_merging = factor.cycles()
            cycles = factor.merge_cycles(squares)
            if len(cycles) == 1:
                return cycles[0]
            if solver is None:  # most boards never get this far, and so need no SAT solver
                solver = stack.enter_context(SatSolver(factor.deadline))
                variables = _require_two_factor(solver, factor)
            if not solve_again(solver, variables, factor, before_merging + cycles):
                return None


def _require_two_factor(solver: SatSolver, factor: TwoFactor) -> EdgeVariables:
    variables: EdgeVariables = []
    for node, neighbours in enumerate(factor.graph):
        # An edge has one variable, which its lower node makes.
        variables.append({other: variables[other][node] if other < node else solver.variable() for other in neighbours})
    for one, other in factor.fixed:
        solver.require([variables[one][other]])
    *of_squares, of_start_sentinel, of_end_sentinel = (list(edges.values()) for edges in variables)
    for edges in of_squares:
        solver.require_exactly(2, edges)
    for edges in (of_start_sentinel, of_end_sentinel):
        solver.require_exactly(1, edges[:-1])  # the last is the fixed edge between the sentinels
    return variables


def solve_again(solver: SatSolver, variables: EdgeVariables, factor: TwoFactor, subtours: list[list[int]]) -> bool:
    """Forbid the subtours, and put in `factor` a 2-factor that is near its own. Return whether there is one."""
    for cycle in map(set, subtours):
        solver.require(sorted(edge for node in cycle for other, edge in variables[node].items() if other not in cycle))
    used = solver.solve(near={variables[node][other] for node, pair in enumerate(factor.edges) for other in pair})
    if used is not None:
        factor.edges = [[other for other, edge in neighbours.items() if edge in used] for neighbours in variables]
    return used is not None

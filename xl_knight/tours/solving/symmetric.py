"""Finds a closed tour that looks the same after a turn.

The edges that the turn maps onto each other share one SAT variable, so every 2-factor is symmetric. Its cycles are
merged as in `two_factor`, with each swap made in all its turned places at once. If several subtours are left, each is
forbidden and the solver is asked again, until there is one cycle or none is possible.
"""

import random
from collections.abc import Callable
from functools import partial

from xl_knight.tours.board import Route, is_dark, route_through
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.solving.hamiltonian import EdgeVariables, chosen_variables, forbid_subtour, shuffled_knight_graph
from xl_knight.tours.solving.sat import Formula
from xl_knight.tours.solving.two_factor import (
    Edges,
    FixedEdges,
    Graph,
    Turns,
    complete_matching,
    cycles_of,
    merge_cycles,
)


def find_symmetric(request: Request, source: random.Random, deadline: Deadline) -> Route | None:
    """Return None when it is proved that there is no such tour. The request must have a start."""
    squares = list(request.board)
    node_of = {square: node for node, square in enumerate(squares)}
    graph = shuffled_knight_graph(request, node_of, source, deadline)
    turns = _turns(request)
    start = node_of[request.steps[1]]
    end = node_of[request.end] if request.end else None
    needed = [(start, end)] if end is not None else []
    if _must_cross_the_centre(request, turns):
        needed += [(node, other) for node, other in enumerate(turns[1]) if other in graph[node]]
    fixed = {(turn[one], turn[other]) for one, other in needed for turn in turns}
    cycle = _eliminate_subtours(
        graph, turns, fixed, partial(_partial_two_factor, request, graph, turns, fixed, source, deadline), deadline
    )
    if cycle is None:
        return None
    at = cycle.index(start)
    path = cycle[at:] + cycle[:at]
    if path[1] == end:
        path[1:] = reversed(path[1:])
    return route_through(request.board, (squares[node] for node in path))


def _turns(request: Request) -> Turns:
    board = request.board
    symmetry = request.symmetry
    assert symmetry is not None
    node_of = {square: node for node, square in enumerate(board)}
    once = [node_of[symmetry.image(square, board.rows, board.cols)] for square in board]
    turns = [list(range(len(board)))]
    while (following := [once[node] for node in turns[-1]]) != turns[0]:
        turns.append(following)
    return turns


def _must_cross_the_centre(request: Request, turns: Turns) -> bool:
    """A half turn either moves each square half-way round the cycle, or reverses the cycle about two central jumps."""
    board = request.board
    squares = list(board)
    swaps_colours = is_dark(board, squares[0]) != is_dark(board, squares[turns[1][0]])
    return len(turns) == 2 and swaps_colours and len(board) % 4 == 0


def _eliminate_subtours(
    graph: Graph, turns: Turns, fixed: FixedEdges, guess: Callable[[], Edges], deadline: Deadline
) -> list[int] | None:
    with Formula(deadline) as formula:
        variables = _require_two_factor(formula, graph, turns, fixed)
        edges = guess()
        while (used := formula.solve(near=chosen_variables(variables, edges))) is not None:
            edges = [[other for other, edge in near.items() if edge in used] for near in variables]
            before_merging = cycles_of(edges)
            cycles = merge_cycles(graph, edges, fixed, range(len(graph)), deadline, turns)
            if len(cycles) == 1:
                return cycles[0]
            for cycle in before_merging + cycles:
                forbid_subtour(formula, variables, set(cycle))
            # Cycles that are turned copies of each other cannot be joined by a small change, so it starts afresh.
            if len({turn[node] for turn in turns for node in cycles[0]}) == len(graph):
                edges = guess()
    return None


def _require_two_factor(formula: Formula, graph: Graph, turns: Turns, fixed: FixedEdges) -> EdgeVariables:
    variables: EdgeVariables = [{} for _ in graph]
    for node, neighbours in enumerate(graph):
        for other in neighbours:
            if other not in variables[node]:
                edge = formula.variable()
                for turn in turns:
                    variables[turn[node]][turn[other]] = variables[turn[other]][turn[node]] = edge
    for node, edges in enumerate(variables):
        if node == min(turn[node] for turn in turns):
            formula.require_exactly(2, list(edges.values()))
    for one, other in sorted(fixed):
        formula.require([variables[one][other]])
    return variables


def _partial_two_factor(
    request: Request, graph: Graph, turns: Turns, fixed: FixedEdges, source: random.Random, deadline: Deadline
) -> Edges:
    """Matching does what is slow for a SAT solver. It works inwards, so what it leaves undone is near the centre."""
    board = request.board
    squares = list(request.board)

    def nearness_to_the_centre(node: int) -> int:
        row, col = squares[node]
        return -max(abs(2 * row + 1 - board.rows), abs(2 * col + 1 - board.cols))

    for neighbours in graph:
        source.shuffle(neighbours)
    edges: Edges = [[] for _ in graph]
    colours = [is_dark(board, square) for square in squares]
    complete_matching(
        graph, edges, colours, fixed, sorted(range(len(graph)), key=nearness_to_the_centre), deadline, turns
    )
    return edges

"""Finds a closed tour that looks the same after a turn.

The edges that the turn maps onto each other share one SAT variable, so every 2-factor is symmetric. Its cycles are
merged by a `TwoFactor`, with each swap made in all its turned places at once. If several subtours are left, each is
forbidden and the solver is asked again, until there is one cycle or none is possible.
"""

import random

from xl_knight.tours.board import Board, Route, is_dark, route_through
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Request
from xl_knight.tours.solving.hamiltonian import EdgeVariables, shuffled_knight_graph, solve_again
from xl_knight.tours.solving.sat import SatSolver
from xl_knight.tours.solving.two_factor import Images, TwoFactor


def find_symmetric(request: Request, source: random.Random, deadline: Deadline) -> Route | None:
    """Return None when it is proved that there is no such tour. The request must have a start."""
    squares = list(request.board)
    node_of = {square: node for node, square in enumerate(squares)}
    graph = shuffled_knight_graph(request, node_of, source, deadline)
    images = _images_under_the_symmetry(request)
    start = node_of[request.steps[1]]
    end = node_of[request.end] if request.end else None
    needed = [(start, end)] if end is not None else []
    if _must_cross_the_centre(request, images):
        needed += [(node, other) for node, other in enumerate(images[1]) if other in graph[node]]
    fixed = {(image[one], image[other]) for one, other in needed for image in images}
    colours = [is_dark(request.board, square) for square in squares]
    cycle = _eliminate_subtours(TwoFactor(graph, colours, fixed, deadline, images), request.board, source)
    if cycle is None:
        return None
    at = cycle.index(start)
    path = cycle[at:] + cycle[:at]
    if path[1] == end:
        path[1:] = reversed(path[1:])
    return route_through(request.board, (squares[node] for node in path))


def _images_under_the_symmetry(request: Request) -> Images:
    board = request.board
    symmetry = request.symmetry
    assert symmetry is not None
    node_of = {square: node for node, square in enumerate(board)}
    once = [node_of[symmetry.image(square, board.rows, board.cols)] for square in board]
    images = [list(range(len(board)))]
    while (following := [once[node] for node in images[-1]]) != images[0]:
        images.append(following)
    return images


def _must_cross_the_centre(request: Request, images: Images) -> bool:
    """Return whether a half turn must reverse the cycle about two central jumps, and cannot move it half-way round."""
    board = request.board
    squares = list(board)
    swaps_colours = is_dark(board, squares[0]) != is_dark(board, squares[images[1][0]])
    return len(images) == 2 and swaps_colours and len(board) % 4 == 0


def _eliminate_subtours(factor: TwoFactor, board: Board, source: random.Random) -> list[int] | None:
    with SatSolver(factor.deadline) as solver:
        variables = _require_two_factor(solver, factor)
        subtours: list[list[int]] = []
        _guess_afresh(factor, board, source)
        while solve_again(solver, variables, factor, subtours):
            before_merging = factor.cycles()
            cycles = factor.merge_cycles(range(len(board)))
            if len(cycles) == 1:
                return cycles[0]
            subtours = before_merging + cycles
            # Cycles that are turned copies of each other cannot be joined by a small change.
            if len({image[node] for image in factor.images for node in cycles[0]}) == len(board):
                _guess_afresh(factor, board, source)
    return None


def _require_two_factor(solver: SatSolver, factor: TwoFactor) -> EdgeVariables:
    variables: EdgeVariables = [{} for _ in factor.graph]
    for node, neighbours in enumerate(factor.graph):
        for other in neighbours:
            if other not in variables[node]:
                edge = solver.variable()
                for image in factor.images:
                    variables[image[node]][image[other]] = variables[image[other]][image[node]] = edge
    for node, edges in enumerate(variables):
        if node == min(image[node] for image in factor.images):
            solver.require_exactly(2, list(edges.values()))
    for one, other in sorted(factor.fixed):
        solver.require([variables[one][other]])
    return variables


def _guess_afresh(factor: TwoFactor, board: Board, source: random.Random) -> None:
    """Make a first guess by matching, which is quicker than SAT. It works inwards, so gaps are near the centre."""
    from_the_centre = [max(abs(2 * row + 1 - board.rows), abs(2 * col + 1 - board.cols)) for row, col in board]
    for neighbours in factor.graph:
        source.shuffle(neighbours)
    factor.edges = [[] for _ in board]
    factor.complete_matching(sorted(range(len(board)), key=lambda node: -from_the_centre[node]))

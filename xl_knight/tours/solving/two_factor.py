"""Finds a 2-factor of a bipartite graph, and merges its cycles into fewer.

A 2-factor gives every node two edges, so it falls into cycles. Finding one is bipartite matching, which is quick here
and slow for a SAT solver. Two cycles that run side by side can then be merged by a 2-opt swap.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product

from xl_knight.tours.deadline import Deadline

Graph = list[list[int]]  # each node's neighbours
Edges = list[list[int]]  # the two of them that it is joined to
FixedEdges = set[tuple[int, int]]  # edges that must be used
Images = Sequence[Sequence[int]]  # for each turn of the board, from none at all: the node that each node goes to


class TwoFactor:
    """The edges that are chosen so far. With `images`, every change is made in each turned place."""

    def __init__(
        self, graph: Graph, colours: list[bool], fixed: FixedEdges, deadline: Deadline, images: Images = ()
    ) -> None:
        self.graph = graph
        self.colours = colours
        self.fixed = fixed
        self.deadline = deadline
        self.images = images or [range(len(graph))]
        self.edges: Edges = [[] for _ in graph]

    def build(self, begin_with: Iterable[tuple[int, int]] = ()) -> bool:
        """Give every node two edges, and return whether that could be done. Few edges of `begin_with` are given up."""
        for one, other in sorted(self.fixed.union(begin_with)):
            if other not in self.graph[one]:
                return False
            self.edges[one].append(other)
            self.edges[other].append(one)
        return self.complete_matching(range(len(self.graph)))

    def complete_matching(self, nodes: Iterable[int]) -> bool:
        """Give each of `nodes` two edges, and return whether that could be done. No change may cross its own image."""
        for node in nodes:
            while len(self.edges[node]) < 2:
                self.deadline.check()
                path = self._augmenting_path(node)
                if path is None or not self._is_disjoint_from_its_images(path):
                    return False
                for image in self.images:
                    self._augment([image[node] for node in path])
        return True

    def remove_edges_at(self, nodes: Iterable[int]) -> list[int]:
        """Take away the edges of these nodes, and return all the nodes that have lost one."""
        loose = []
        for node in nodes:
            for other in self._free_edges(node):
                self.edges[node].remove(other)
                self.edges[other].remove(node)
                loose += [node, other]
        return loose

    def cycles(self) -> list[list[int]]:
        is_seen = [False] * len(self.edges)
        cycles = []
        for first in range(len(self.edges)):
            cycle = []
            previous = -1
            node = first
            while not is_seen[node]:
                is_seen[node] = True
                cycle.append(node)
                one, other = self.edges[node]
                following = other if one == previous else one
                previous = node
                node = following
            if cycle:
                cycles.append(cycle)
        return cycles

    def merge_cycles(self, nodes: Iterable[int]) -> list[list[int]]:
        """Join cycles, trying each of `nodes` once, and return those left. A cycle and its images count as one."""
        members = self.cycles()
        if len(self.images) > 1:
            orbits = ({image[node] for image in self.images for node in cycle} for cycle in members)
            members = list({min(orbit): list(orbit) for orbit in orbits}.values())
        cycle_of = [0] * len(self.edges)
        for number, cycle in enumerate(members):
            for node in cycle:
                cycle_of[node] = number
        for node in nodes:
            self.deadline.check()
            for other in self.graph[node]:
                if cycle_of[node] != cycle_of[other] and self._merge(node, other):
                    small, large = sorted((cycle_of[node], cycle_of[other]), key=lambda number: len(members[number]))
                    for member in members[small]:
                        cycle_of[member] = large
                    members[large] += members[small]
        return self.cycles()

    def _augmenting_path(self, first: int) -> list[int] | None:
        """Return the shortest path to `first` from a node that also lacks an edge, along an alternating path."""
        came_from = {first: first}
        queue = [first]
        for node in queue:
            used = self.edges[node]
            if self.colours[node] == self.colours[first]:
                onward = [other for other in self.graph[node] if other not in used]
            elif len(used) == 2:
                onward = self._free_edges(node)
            else:
                path = [node]
                while path[-1] != first:
                    path.append(came_from[path[-1]])
                return path
            for other in onward:
                if other not in came_from:
                    came_from[other] = node
                    queue.append(other)
        return None

    def _augment(self, path: list[int]) -> None:
        """Use the path's unused edges and give up its used ones, so that only its two ends gain an edge."""
        for index, (one, other) in enumerate(pairwise(path)):
            change = list.remove if index % 2 else list.append
            change(self.edges[one], other)
            change(self.edges[other], one)

    def _merge(self, a: int, c: int) -> bool:
        """Turn edges a-b and c-d, of two cycles, into a-c and b-d. Return whether there were such edges."""
        for b, d in product(self._free_edges(a), self._free_edges(c)):
            # Near the centre, the turned swaps could get in each other's way.
            if d in self.graph[b] and self._is_disjoint_from_its_images((a, b, c, d)):
                for image in self.images:
                    for node, old, new in ((a, b, c), (b, a, d), (c, d, a), (d, c, b)):
                        pair = self.edges[image[node]]
                        pair[pair.index(image[old])] = image[new]
                return True
        return False

    def _free_edges(self, node: int) -> list[int]:
        fixed = self.fixed
        return [other for other in self.edges[node] if (node, other) not in fixed and (other, node) not in fixed]

    def _is_disjoint_from_its_images(self, nodes: Sequence[int]) -> bool:
        return len({image[node] for image in self.images for node in nodes}) == len(nodes) * len(self.images)

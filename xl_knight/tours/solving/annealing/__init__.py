"""Improves a tour towards the fewest crossings or turns, by simulated annealing over Pósa's rotations.

A change cuts a costly move, and rotates one loose end until it meets the other again. Meanwhile the tour's own
ends count as joined. Where an end is free, some changes move that instead. A change that makes the tour worse is
undone, except with a probability that falls as the work goes on.

The work is counted in steps, and not in seconds, so a seed gives the same tour on any machine.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xl_knight.tours.board import Route, Square, route_through, squares_along
from xl_knight.tours.deadline import Deadline
from xl_knight.tours.request import Measure, Request
from xl_knight.tours.solving.annealing.lines import kind_of_board, tour_of_lines
from xl_knight.tours.solving.annealing.scored_path import MAX_CHANGE, Budget, ScoredPath, acceptance_probabilities

BASE_STEPS = 13_000_000
_STEPS_FOR_A_PAIR = 1200  # of squares, on a board that is too small to need them all
_STEPS_FOR_A_SQUARE = 7000  # in one round from hot to cold
_STEPS_AT_ONE_TEMPERATURE = 20_000
_STEPS_FOR_AN_END = 30
_STEPS_FOR_A_CHANGE = 5  # what its own upkeep is counted as
_SHARE_FOR_THE_ENDS = 0.1
_MIN_SQUARES = 4
_BURN_IN_ACCEPTANCE = 0.12


class _Tuning(NamedTuple):
    hot: float  # the probability of accepting what costs one more, at the beginning of a round
    cold: float  # and at its end
    steps_to_meet: int  # after which a change is given up
    tournament: int  # moves that are drawn at random, of which a change cuts the costliest
    squares_to_double: int = 40_000  # a board this large would get twice the steps
    trials: int = 1  # first tours, of which the best gets the rest of the round
    share_to_burn_in: float = 0  # of the round, for each trial
    share_to_cool: float = 0


_TUNING = {
    "crossings": _Tuning(0.72, 0.22, steps_to_meet=200, tournament=4, trials=4, share_to_cool=0.02),
    "turns": _Tuning(0.22, 0.06, steps_to_meet=600, tournament=8, trials=3, share_to_burn_in=0.04, share_to_cool=0.015),
}
# With no middle for a flaw to wind round, these need no trials. A strip is annealed all over, which takes more steps.
_TUNING_FOR_NARROW_BOARDS = {
    ("strip", "crossings"): _Tuning(0.68, 0.24, steps_to_meet=200, tournament=16, squares_to_double=7000),
    ("strip", "turns"): _Tuning(0.12, 0.03, steps_to_meet=150, tournament=8, squares_to_double=7000),
    ("four wide", "crossings"): _Tuning(0.35, 0.15, steps_to_meet=600, tournament=4),
}


def anneal(request: Request, measure: Measure, route: Route, deadline: Deadline) -> Route:
    """Return a plainer route. The given one must keep the request."""
    board = request.board
    if len(board) < _MIN_SQUARES:
        return route
    if request.closed and len(request.steps) == 1:  # any loop will do, numbered afresh
        [(step, square)] = request.steps.items()
        loop = anneal(replace(request, steps={}), measure, route, deadline)
        return np.roll(loop, step - 1 - squares_along(board, loop).index(square))
    if request.end and not request.start:
        return anneal(replace(request, steps={1: request.end}), measure, route[::-1], deadline)[::-1].copy()
    source = random.Random(f"fewest {request.seed}")
    tour = squares_along(board, route)
    tuning = _TUNING_FOR_NARROW_BOARDS.get((kind_of_board(board), measure), _TUNING[measure])
    most_steps = BASE_STEPS + BASE_STEPS * len(board) // tuning.squares_to_double
    budget = Budget(min(most_steps, _STEPS_FOR_A_PAIR * len(board) ** 2), deadline)

    def start() -> _Annealer:
        first, middle = tour_of_lines(request, measure, source, budget) or (tour, set())
        return _Annealer(request, ScoredPath(board, measure, first, middle, source, budget), tuning)

    annealers = []
    while budget.left > 0:
        annealer = start()
        # A round can freeze with a flaw in it, so the work goes to several where each still gets enough.
        steps = budget.left / max(1, budget.left // (_STEPS_FOR_A_SQUARE * annealer.squares))
        ends_at = budget.left - steps
        # The worst flaws are in the first tour, and a short trial shows them.
        rivals = [annealer, *(start() for _ in range(tuning.trials - 1))]
        for rival in rivals:
            rival.try_out(steps)
        annealer = min(rivals, key=lambda rival: rival.least)
        annealer.cool(budget.left - ends_at)
        annealers.append(annealer)
        if annealer.least <= request.least_possible:
            break
    return route_through(board, min(annealers, key=lambda annealer: annealer.least).best_tour())


class _Annealer:
    """Anneals one tour. Between changes, the path runs from its start to its end, and any closing move is in use."""

    def __init__(self, request: Request, scored: ScoredPath, tuning: _Tuning) -> None:
        self._scored = scored
        self._tuning = tuning
        self.squares = len(scored.squares)  # that it can change
        self._least_possible = request.least_possible
        self._has_a_free_end = not request.closed and len(request.steps) < 2
        self._has_two_free_ends = self._has_a_free_end and not request.steps
        scored.use(scored.closing_move())
        if len(request.steps) == 2:
            scored.fix_the_ends()
        self._best = scored.path
        self.least = self._cost()

    def best_tour(self) -> list[Square]:
        return self._scored.squares_of(self._best)

    def try_out(self, steps: float) -> None:
        """Spend a small share of a round's `steps`, to see how good this first tour is.

        It begins with one very long change. Only a loose end that goes all round the rim can untwist that tour.
        """
        scored = self._scored
        before = (scored.path, scored.partner_counts[:], scored.cost)
        free_steps = int(steps * self._tuning.share_to_burn_in / scored.step_cost)
        if free_steps > 0 and not self._cut_and_join(acceptance_probabilities(_BURN_IN_ACCEPTANCE), free_steps):
            scored.path, scored.partner_counts, scored.cost = before
        self.cool(steps * self._tuning.share_to_cool)

    def cool(self, steps: float) -> None:
        """Spend `steps` of the budget on going from hot to cold."""
        budget = self._scored.budget
        ends_at = budget.left - steps
        hot, cold, *_ = self._tuning
        while budget.left > ends_at and self.least > self._least_possible:
            budget.report()
            share_left = (budget.left - ends_at) / steps
            self.work(acceptance_probabilities(cold + (hot - cold) * share_left * share_left))

    def work(self, acceptance: Sequence[float]) -> None:
        scored = self._scored
        draw = scored.source.random
        budget = scored.budget
        stop_at = budget.left - _STEPS_AT_ONE_TEMPERATURE
        while budget.left > stop_at:
            before = (scored.path, scored.partner_counts[:], scored.cost)
            old_cost = self._cost()
            moves_an_end = self._has_a_free_end and draw() < _SHARE_FOR_THE_ENDS
            is_a_tour = self._move_an_end(acceptance) if moves_an_end else self._cut_and_join(acceptance)
            budget.left -= _STEPS_FOR_A_CHANGE * scored.step_cost
            cost = self._cost()
            if not is_a_tour or (cost > old_cost and draw() > acceptance[min(MAX_CHANGE, cost - old_cost)]):
                scored.path, scored.partner_counts, scored.cost = before
            elif cost < self.least:
                self._best = scored.path
                self.least = cost

    def _cost(self) -> int:
        scored = self._scored
        has_two_ends = self._has_a_free_end and scored.measure == "turns" and scored.closing_move() is None
        return scored.cost - 2 if has_two_ends else scored.cost  # an end is no turn

    def _cut_and_join(self, acceptance: Sequence[float], free_steps: int = 0) -> bool:
        """Return whether the loose ends met again. For the first `free_steps`, they pass each other by."""
        scored = self._scored
        path = scored.path
        at, move = scored.costliest_of(self._tuning.tournament)
        scored.drop(move)
        scored.path = path[at:] + path[:at]
        if free_steps:
            scored.rotate_until(free_steps, acceptance, ())
        scored.rotate_until(self._tuning.steps_to_meet + 2 * free_steps, acceptance, scored.move_to[path[at]])
        closing = scored.closing_move()
        scored.use(closing)
        scored.begin_at(path[0], path[-1])
        return closing is not None

    def _move_an_end(self, acceptance: Sequence[float]) -> bool:
        scored = self._scored
        scored.drop(scored.closing_move())
        if self._has_two_free_ends:
            scored.path = scored.path[::-1]
        scored.rotate_until(_STEPS_FOR_AN_END, acceptance, ())
        scored.use(scored.closing_move())
        return True

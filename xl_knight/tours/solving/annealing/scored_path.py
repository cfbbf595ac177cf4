"""A path whose crossings or turns are kept up to date as Pósa's rotations change it.

A rotation joins the path's end to an earlier square, the pivot, and breaks the pivot's next move. Each move has a count
of the moves in use that cross it, or go straight on from it, so the cost of a rotation is two look-ups.

The path is a string with a letter for each square. At this length Python finds and reverses those far more quickly than
lists, or than the `RotatingRoute` that suits millions. Squares in the middle of a large board get no letter: each run
of them lies within one move, which cannot be broken.
"""

import random
from collections.abc import Container, Sequence
from itertools import accumulate, pairwise
from operator import mul

from xl_knight.tours.board import DOWNWARDS, Board, Square
from xl_knight.tours.deadline import Deadline, report_progress
from xl_knight.tours.features import Jump, ways_to_cross
from xl_knight.tours.request import Measure

MAX_CHANGE = 64  # more than any one rotation costs
_COST_OF_A_STEP = {"crossings": 1.25, "turns": 1}  # a move crosses more than it goes straight on from
_LETTERS_FOR_A_STEP = 3300  # so many more in the path make a step take twice as long
_STEPS_TO_SET_UP = 30  # for each square

Move = int


class Budget:
    """The work that is left, in steps of the inner loop on a short path. Everything that takes time is charged."""

    def __init__(self, steps: int, deadline: Deadline) -> None:
        self.whole = steps
        self.left: float = steps
        self.deadline = deadline

    def report(self) -> None:
        self.deadline.check()
        report_progress(int(self.whole - self.left), self.whole)


class ScoredPath:
    def __init__(
        self,
        board: Board,
        measure: Measure,
        tour: Sequence[Square],
        middle: Container[Square],
        source: random.Random,
        budget: Budget,
    ) -> None:
        self.measure = measure
        self.source = source
        self.budget = budget
        self.squares = [square for square in board if square not in middle]
        self.letter_of = {square: chr(index) for index, square in enumerate(self.squares)}
        self.weight = 1 if measure == "crossings" else -1  # each straight square is a turn fewer
        self.cost = 0 if measure == "crossings" else len(board)
        self.between: dict[tuple[str, str], list[Square]] = {}  # the squares within a move
        self.move_to: dict[str, dict[str, Move]] = {letter: {} for letter in self.letter_of.values()}
        self._moves: dict[frozenset[Square], Move] = {}
        self._partners = _partners_of(self._number_the_moves(board), measure)
        self.partner_counts = bytearray(len(self._partners))  # how many of each move's partners are in use
        self.step_cost = _COST_OF_A_STEP[measure] * (1 + len(self.squares) / _LETTERS_FOR_A_STEP)
        budget.left -= _STEPS_TO_SET_UP * len(board)
        self.choices = {letter: list(moves.items()) for letter, moves in self.move_to.items()}
        self.path = self._spell(tour)

    def _number_the_moves(self, board: Board) -> dict[tuple[Square, Jump], Move]:
        numbers: dict[tuple[Square, Jump], Move] = {}
        squares = set(board)
        for square in board:
            for down, right in DOWNWARDS:
                other = Square(square.row + down, square.col + right)
                if other not in squares:
                    continue
                numbers[square, (down, right)] = self._moves[frozenset((square, other))] = move = len(numbers)
                if square in self.letter_of and other in self.letter_of:
                    self.move_to[self.letter_of[square]][self.letter_of[other]] = move
                    self.move_to[self.letter_of[other]][self.letter_of[square]] = move
        return numbers

    def _spell(self, tour: Sequence[Square]) -> str:
        """Put the moves of a tour into use, and return its letters."""
        for pair in pairwise(tour):
            self.use(self._moves[frozenset(pair)])
        kept = [index for index, square in enumerate(tour) if square in self.letter_of]
        for one, other in pairwise(kept):
            if other > one + 1:
                first, last = (self.letter_of[tour[index]] for index in (one, other))
                self.between[first, last] = list(tour[one + 1 : other])
                self.between[last, first] = self.between[first, last][::-1]
        return "".join(self.letter_of[tour[index]] for index in kept)

    def squares_of(self, path: str) -> list[Square]:
        squares = []
        for letter, following in zip(path, path[1:] + path[0], strict=True):
            squares += [self.squares[ord(letter)], *self.between.get((letter, following), ())]
        return squares

    def fix_the_ends(self) -> None:
        """Let no rotation make or break a move between the two ends."""
        first = self.path[0]
        last = self.path[-1]
        for letter, other in ((first, last), (last, first)):
            self.move_to[letter].pop(other, None)
            self.choices[letter] = list(self.move_to[letter].items())

    def begin_at(self, first: str, last: str) -> None:
        """Begin the loop at `first`. If `last` is beside it, go round the way that ends there."""
        at = self.path.find(first)
        path = self.path[at:] + self.path[:at]
        self.path = first + path[:0:-1] if path[1] == last else path

    def costliest_of(self, count: int) -> tuple[int, Move]:
        """Draw `count` moves of the path at random. Return the index at which the costliest ends, and that move."""
        path = self.path
        drawn: list[tuple[int, Move]] = []
        while len(drawn) < count:
            at = 1 + int(self.source.random() * (len(path) - 1))
            if (move := self.move_to[path[at - 1]].get(path[at])) is not None:  # a run through the middle cannot be cut
                drawn.append((at, move))
        self.budget.left -= count - 1  # a draw takes about a step, and the first is part of a change's upkeep
        return max(drawn, key=lambda pair: self.weight * self.partner_counts[pair[1]])

    def closing_move(self) -> Move | None:
        return self.move_to[self.path[-1]].get(self.path[0])

    def use(self, move: Move | None) -> None:
        if move is not None:
            self.cost += self.weight * self.partner_counts[move]
            for partner in self._partners[move]:
                self.partner_counts[partner] += 1

    def drop(self, move: Move | None) -> None:
        if move is not None:
            self.cost -= self.weight * self.partner_counts[move]
            for partner in self._partners[move]:
                self.partner_counts[partner] -= 1

    def rotate_until(self, most: int, acceptance: Sequence[float], goals: Container[str]) -> None:
        """Try rotations until the end is one of `goals`. `acceptance` has a probability for each rise in cost.

        This is the inner loop, so it has what it needs in local names, and calls nothing of ours.
        """
        draw = self.source.random
        choices = self.choices
        move_to = self.move_to
        partner_counts = self.partner_counts
        partners = self._partners
        is_about_turns = self.measure == "turns"
        path = self.path
        near = choices[path[-1]]
        for steps in range(1, most + 1):  # noqa: B007
            pivot, new = near[int(draw() * len(near))]
            after = path.find(pivot) + 1
            end = path[after]
            old = move_to[pivot].get(end)
            if old is None or old == new or not after:
                continue
            change = partner_counts[new] - partner_counts[old]
            if is_about_turns:  # it cannot go straight on from the move that it replaces
                change = 1 - change if old in partners[new] else -change
            if change > 0 and draw() > acceptance[change]:
                continue
            for partner in partners[old]:
                partner_counts[partner] -= 1
            for partner in partners[new]:
                partner_counts[partner] += 1
            self.cost += change
            path = path[:after] + path[: after - 1 : -1]
            if end in goals:
                break
            near = choices[end]
        self.path = path
        self.budget.left -= steps * self.step_cost


def acceptance_probabilities(one_more: float) -> list[float]:
    """Return one for a change of each cost. A product is the same on any machine, as a power is not."""
    return list(accumulate([one_more] * MAX_CHANGE, mul, initial=1.0))


def _partners_of(numbers: dict[tuple[Square, Jump], Move], measure: Measure) -> list[list[Move]]:
    pairs = ways_to_cross() if measure == "crossings" else [(jump, jump, jump) for jump in DOWNWARDS]
    meetings = {jump: [(other, offset) for one, other, offset in pairs if one == jump] for jump in DOWNWARDS}
    partners: list[list[Move]] = [[] for _ in numbers]
    for ((row, col), jump), move in numbers.items():
        for other, (down, right) in meetings[jump]:
            if (partner := numbers.get((Square(row + down, col + right), other))) is not None:
                partners[move].append(partner)
                partners[partner].append(move)
    return partners

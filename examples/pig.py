#!/usr/bin/env python3
"""Pig, as an example of a game of your own with chance and an option.

    arena --game 'cmd:python3 pig.py:goal=50' --a minimax:depth=3 --b random
"""

from __future__ import annotations

import arena

# Who is to move, both scores, the points at stake in this turn, and whether the die is in the air.
Position = tuple[int, tuple[int, int], int, bool]


class Pig:
    """Roll the die as often as you dare, adding up what it shows, and then hold to keep the sum.
    A 1 loses the sum and ends your turn. The first to reach the goal wins.
    """

    def __init__(self, goal: int = 30) -> None:
        if not 1 <= goal <= 200:
            raise ValueError("the goal is from 1 to 200")
        self.goal = goal

    def start(self) -> Position:
        return 0, (0, 0), 0, False

    def turn(self, position: Position) -> int:
        return position[0]

    def moves(self, position: Position) -> list[str]:
        return ["roll", "hold"] if position[2] else ["roll"]

    def chances(self, position: Position) -> dict[int, int]:
        return {face: 1 for face in range(1, 7)} if position[3] else {}

    def play(self, position: Position, move: str | int) -> Position:
        side, scores, stake, _ = position
        if move == "roll":
            return side, scores, stake, True
        if move == 1:
            return 1 - side, scores, 0, False
        if isinstance(move, int):
            stake += move
            if scores[side] + stake < self.goal:
                return side, scores, stake, False
        return 1 - side, (scores[0] + stake * (1 - side), scores[1] + stake * side), 0, False

    def result(self, position: Position) -> int | None:
        first, second = position[1]
        return None if max(first, second) < self.goal else 1 if first > second else -1

    def value(self, position: Position) -> int:
        side, (first, second), stake, rolling = position
        worth = 5 * stake + 20 if rolling else 6 * stake  # in sixths of a point
        return 6 * (first - second) + (-worth if side else worth)

    def draw(self, position: Position) -> str:
        side, (first, second), stake, _ = position
        return f"{first} to {second}, playing to {self.goal}; player {side + 1} risks {stake}"


if __name__ == "__main__":
    arena.serve_game(Pig)

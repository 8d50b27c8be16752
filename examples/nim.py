#!/usr/bin/env python3
"""Nim, as the least that a game of your own needs: arena verify --game 'cmd:python3 nim.py'"""

from __future__ import annotations

import arena

Position = tuple[int, list[int]]  # the side to move, and the heaps


class Nim:
    """Take any number from one heap, as in b3. Whoever takes the last one wins."""

    def start(self) -> Position:
        return 0, [3, 5, 7, 9, 11, 13]

    def turn(self, position: Position) -> int:
        return position[0]

    def moves(self, position: Position) -> list[str]:
        return [f"{name}{count + 1}" for name, heap in zip("abcdef", position[1])
                for count in range(heap)]

    def play(self, position: Position, move: str) -> Position:
        side, heaps = position
        heaps["abcdef".index(move[0])] -= int(move[1:])
        return 1 - side, heaps

    def result(self, position: Position) -> int | None:
        side, heaps = position
        return None if any(heaps) else 1 if side == 1 else -1


if __name__ == "__main__":
    arena.serve_game(Nim)

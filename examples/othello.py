#!/usr/bin/env python3
"""Othello, as an example of a game of your own.

    arena verify --game 'cmd:python3 othello.py'
    arena --game 'cmd:python3 othello.py' --a greedy --b random

A position is the 64 squares from a1 to h8, a space, and the colour to move.
"""

from __future__ import annotations

import arena

SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
NUMBERS = {name: number for number, name in enumerate(SQUARES)}
OTHER = {"x": "o", "o": "x"}


def ray(square: int, right: int, down: int) -> list[int]:
    """The squares from beside `square` to the edge."""
    steps = ((square % 8 + right * i, square // 8 + down * i) for i in range(1, 8))
    return [8 * row + column for column, row in steps if 0 <= column < 8 and 0 <= row < 8]


DIRECTIONS = [(right, down) for right in (-1, 0, 1) for down in (-1, 0, 1) if right or down]
RAYS = [[line for way in DIRECTIONS if len(line := ray(square, *way)) > 1] for square in range(64)]


def flips(board: str, square: int, own: str) -> list[int]:
    """The discs that one of `own` on `square` would turn over."""
    other, turned = OTHER[own], []
    for line in RAYS[square]:
        if board[line[0]] == other:
            for count, at in enumerate(line):
                if board[at] != other:
                    turned += line[:count] if board[at] == own else []
                    break
    return turned


def can_place(board: str, own: str) -> bool:
    return any(board[square] == "." and flips(board, square, own) for square in range(64))


class Othello:
    """Place a disc so that it traps a line of the other colour against one of yours, and they
    turn over. If you cannot, you pass. When neither side can, the one with more discs wins.
    Black (x) starts. Write a move as its square, such as d3.
    """

    def start(self) -> str:
        return "." * 27 + "ox......xo" + "." * 27 + " x"

    def turn(self, position: str) -> int:
        return "xo".index(position[-1])

    def moves(self, position: str) -> list[str]:
        return [name for square, name in enumerate(SQUARES)
                if position[square] == "." and flips(position, square, position[-1])] or ["pass"]

    def play(self, position: str, move: str) -> str:
        board, own = list(position[:64]), position[-1]
        if move != "pass":
            for square in [NUMBERS[move], *flips(position, NUMBERS[move], own)]:
                board[square] = own
        return "".join(board) + " " + OTHER[own]

    def result(self, position: str) -> int | None:
        if can_place(position, position[-1]) or can_place(position, OTHER[position[-1]]):
            return None
        lead = position.count("x", 0, 64) - position.count("o", 0, 64)
        return (lead > 0) - (lead < 0)

    # The rest is optional.

    def value(self, position: str) -> int:
        """A corner can never be turned over, so it counts for far more than another disc."""
        discs = position[:64] + 25 * "".join(position[corner] for corner in (0, 7, 56, 63))
        return discs.count("x") - discs.count("o")

    def parse(self, text: str) -> str:
        if set(text[:64]) - set(".xo") or text[64:] not in (" x", " o"):
            raise ValueError("write 64 of '.', 'x' and 'o', a space, and the colour to move")
        return text

    def draw(self, position: str) -> str:
        rows = [f"{row + 1} " + " ".join(position[8 * row:8 * row + 8]) for row in range(8)]
        return "\n".join(["  a b c d e f g h", *rows, f"{position[-1]} to move"])


if __name__ == "__main__":
    arena.serve_game(Othello)

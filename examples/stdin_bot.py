#!/usr/bin/env python3
"""Plays a program that keeps its own board, as many contests' bots do. It is started for each game.
For each turn it reads a line with its opponent's last move, or "start", and prints its own.

    arena --game connect-four --a 'cmd:python3 stdin_bot.py ./bot' --b mcts

Such a program cannot be told of a move that was made for it, so use no opening moves or book.
"""

from __future__ import annotations

import subprocess
import sys

import arena


def has_opening(position: arena.Turn) -> bool:
    try:
        return bool(position.start != str(position.state.game.start()))
    except arena.Error:  # the rules are not at hand
        return False


class Adapter:
    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.program: subprocess.Popen[str] | None = None

    def __call__(self, position: arena.Turn, moves: list[arena.Move]) -> str:
        history = position.history
        if len(history) - position.memory.get("told", 0) > 1 or has_opening(position):
            sys.exit("the program can be told only one move a turn; use --opening-moves 0")
        if not position.memory:  # a new game
            if self.program:
                self.program.kill()
                self.program.communicate()
            self.program = subprocess.Popen(self.command, stdin=subprocess.PIPE,
                                            stdout=subprocess.PIPE, text=True)
        assert self.program and self.program.stdin and self.program.stdout
        position.memory["told"] = len(history) + 1
        print(history[-1][1] if history else "start", file=self.program.stdin, flush=True)
        return self.program.stdout.readline().strip()


if __name__ == "__main__":
    arena.serve_bot(Adapter(sys.argv[1:]))

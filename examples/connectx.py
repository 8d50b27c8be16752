#!/usr/bin/env python3
"""Plays an agent that was written for Kaggle's ConnectX, from a submission file:

    arena --game connect-four --a 'cmd:python3 connectx.py submission.py' --b mcts

or from Python: arena.match("connect-four", adapt(agent), "mcts", concurrency=1).
"""

from __future__ import annotations

import runpy
import sys
from typing import Any, Callable

import arena


class Struct(dict[str, Any]):
    """Agents write both observation.board and observation["board"]."""

    def __init__(self, **members: Any) -> None:
        super().__init__(members)
        self.__dict__ = self


def adapt(agent: Callable[..., Any]) -> Callable[[arena.Turn, list[arena.Move]], str]:
    def connectx(position: arena.Turn, moves: list[arena.Move]) -> str:
        mark = position.side + 1
        board = [{0: 0, 1: mark, -1: 3 - mark}[cell] for cell in position.board.cast("B").cast("b")]
        observation = Struct(board=board, mark=mark, step=42 - board.count(0),
                             remainingOverageTime=60)
        configuration = Struct(rows=6, columns=7, inarow=4, timeout=2, actTimeout=2)
        return str(int(agent(observation, configuration)) + 1)

    return connectx


if __name__ == "__main__":
    # As on Kaggle, the agent is the last function in the file.
    arena.serve_bot(adapt([*filter(callable, runpy.run_path(sys.argv[1]).values())][-1]))

#!/usr/bin/env python3
"""A player for any of arena's games. Copy it, and change `worth`.

    arena verify --game checkers --player 'cmd:python3 bot.py'
    arena --game checkers --a 'cmd:python3 bot.py' --b random --n 1000

It asks arena for the legal moves, so it needs no rules of its own. Print to stderr when you
debug, because stdout carries the replies. The manual's page players.md describes the messages.
"""

import json
import random
import sys
from typing import Any


def worth(choice: dict[str, Any]) -> float:
    """How good is it to play choice["move"], which leads to choice["position"]?"""
    if "points" in choice:  # the move ends the game
        return float(choice["points"]) * 10_000
    return float(choice["value"])  # arena's own rough opinion of the position


def answer(message: Any) -> object:
    if message == "name":
        return {"name": "example", "wants": ["seed", "moves"]}  # or "clocks", "history", ...
    if "start-game" in message:
        random.seed(message["seed"])  # so that a match can be repeated
    if "take-turn" in message:
        best = max(message["moves"], key=lambda choice: (worth(choice), random.random()))
        return {"turn": best["move"], "score": round(worth(best))}  # replay shows the score
    return "okay"


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)

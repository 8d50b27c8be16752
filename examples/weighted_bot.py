#!/usr/bin/env python3
"""A connect-four player with five weights, which tune.ini lets arena find.

    arena tune tune.ini
    arena --game connect-four --a 'cmd:python3 weighted_bot.py' --b greedy --a-option centre=-1

It asks for "options", and takes them at the start of each game.
"""

import json
import random
import sys
from typing import Any

weights = {"centre": 1.0, "pairs": 1.0, "threats": 3.0, "their_threats": -3.0, "danger": -9.0}

# A set of cells is a number with a byte for each row, the lowest row last. A row's eighth bit
# stays empty, so that no line runs from one row into the next.
BOARD = int("01111111" * 6, 2)
CENTRE = int("00011100" * 6, 2)
FLOOR = 0b1111111
STEPS = (1, 7, 8, 9)
CELLS_OF = {"x": str.maketrans("./ox", "0001"), "o": str.maketrans("./xo", "0001")}


def count(cells: int) -> int:
    return bin(cells).count("1")


def threats(own: int, empty: int) -> int:
    """The empty cells that would make a line of four."""
    found = 0
    for step in STEPS:
        before, after = own << step & own << 2 * step, own >> step & own >> 2 * step
        found |= before & (own << 3 * step | own >> step) | after & (own >> 3 * step | own << step)
    return found & empty


def worth(choice: dict[str, Any]) -> float:
    if "points" in choice:
        return float(choice["points"]) * 10_000
    rows, next_player = choice["position"].split()
    own, theirs = (int(rows.translate(CELLS_OF[mark]), 2)
                   for mark in ("xo" if next_player == "p2" else "ox"))
    empty = BOARD & ~(own | theirs)
    their_threats = threats(theirs, empty)
    return (weights["centre"] * count(own & CENTRE)
            + weights["pairs"] * sum(count(own & own >> step) for step in STEPS)
            + weights["threats"] * count(threats(own, empty))
            + weights["their_threats"] * count(their_threats)
            + weights["danger"] * count(their_threats & ((own | theirs) << 8 | FLOOR)))


def answer(message: Any) -> object:
    if message == "name":
        return {"name": "weighted", "wants": ["seed", "moves", "options"]}
    if "start-game" in message:
        random.seed(message["seed"])
        weights.update(message["options"])
    if "take-turn" in message:
        return {"turn": max(message["moves"], key=lambda c: worth(c) + random.random())["move"]}
    return "okay"


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)

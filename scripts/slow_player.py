#!/usr/bin/env python3
"""Players of connect-four for costs.py, each costly in its own way.

    slow_player.py net|agent|checkpoint LOG [single]

LOG gets a line for each start, and the size of each batch.
"""

import heapq
import json
import select
import sys
import time
from typing import Any

KIND, LOG = sys.argv[1:3]
MANY = "single" not in sys.argv
CALL_SECONDS, AGENT_SECONDS, LOAD_SECONDS = 0.002, 1, 3
SEEDS: dict[Any, int] = {}


def choose_by_net(turns: list[dict[str, Any]]) -> list[int]:
    """Whole numbers throughout, so that a move cannot depend on the batch."""
    import numpy
    began = time.monotonic()
    boards = numpy.array([turn["board"] for turn in turns])
    weights = numpy.arange(42 * 7).reshape(42, 7) ** 3 % 101
    columns = numpy.where(boards[:, :7] == 0, boards @ weights, -10**6).argmax(axis=1)
    time.sleep(max(0, began + CALL_SECONDS - time.monotonic()))
    return list(columns.tolist())


def choose_plainly(turns: list[dict[str, Any]]) -> list[int]:
    free = [[column for column in range(7) if not turn["board"][column]] for turn in turns]
    return [columns[SEEDS[turn.get("id")] % len(columns)] for turn, columns in zip(turns, free)]


def answer(message: Any) -> list[Any]:
    if message == "name":
        return [{"name": KIND, "wants": ["board", "seed", *["many"] * MANY]}]
    messages = message if MANY else [message]
    SEEDS.update({each.get("id"): each["seed"] for each in messages if "seed" in each})
    turns = [each for each in messages if "take-turn" in each]
    if not turns:
        return [] if MANY else ["okay"]
    print(len(turns), file=log)
    columns = (choose_by_net if KIND == "net" else choose_plainly)(turns)
    replies = [{"id": turn.get("id"), "turn": column + 1} for turn, column in zip(turns, columns)]
    return [replies] if MANY else replies


def serve() -> None:
    due: list[tuple[float, str]] = []
    unread = b""
    while True:
        while due and due[0][0] <= time.monotonic():
            print(heapq.heappop(due)[1], flush=True)
        if not select.select([0], [], [], max(0, due[0][0] - time.monotonic()) if due else None)[0]:
            continue
        if not (chunk := open(0, "rb", buffering=0, closefd=False).read(1 << 20)):
            return
        *lines, unread = (unread + chunk).split(b"\n")
        for message in map(json.loads, lines):
            wait = AGENT_SECONDS if KIND == "agent" and message != "name" else 0
            for reply in answer(message):
                heapq.heappush(due, (time.monotonic() + wait, json.dumps(reply)))


with open(LOG, "a", buffering=1) as log:
    print("start", file=log)
    time.sleep(LOAD_SECONDS if KIND == "checkpoint" else 0)
    serve()

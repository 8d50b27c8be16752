#!/usr/bin/env python3
"""Plays the same matches of a built-in game and of its copy in a library, on one thread, and then
random games of examples/nim.py. Usage: own_game_costs.py [--instructions] ARENA LIBRARY..."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

NIM = Path(__file__).resolve().parents[1] / "examples/nim.py"
MATCHES = [("random", 200_000), ("mcts:sims=100", 200), ("minimax:depth=4", 1000)]


def play(prefix: list[str], game: str, player: str, games: int) -> tuple[Any, str]:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [*prefix, "--game", game, "--a", player, "--b", "random", "--n", str(games),
             "--seed", "1", "--threads", "1", "--store", "summary", "--json"],
            cwd=folder, env={"PATH": "/usr/bin:/bin"}, check=True, capture_output=True, text=True)
    return json.loads(done.stdout), done.stderr


def seconds(arena: str, game: str, player: str, games: int) -> tuple[float, int]:
    runs = [play([arena], game, player, 5 * games)[0] for _ in range(3)]
    return min(run["seconds"] for run in runs), runs[0]["moves"]


def instructions(arena: str, game: str, player: str, games: int) -> tuple[float, int]:
    """Those of a short match are taken off, to leave out starting up."""
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", arena]
    runs = [play(counter, game, player, n) for n in (games // 20, 2)]
    counts = [int(re.findall(r"I +refs: +(\S+)", log)[-1].replace(",", "")) for _, log in runs]
    return counts[0] - counts[1], runs[0][0]["moves"]


def main(words: list[str]) -> None:
    cost = instructions if "--instructions" in words else seconds
    arena, *libraries = (Path(word).resolve() for word in words if not word.startswith("--"))
    for library in libraries:
        name = library.stem.replace("_", "-")
        for player, games in MATCHES:
            (own, moves), (loaded, same_moves) = (
                cost(str(arena), game, player, games) for game in (name, f"plugin:{library}"))
            if moves != same_moves:
                sys.exit(f"{library} did not play the games of {name}")
            print(f"{name:14}{player:17}{loaded / own - 1:+5.0%} {cost.__name__}", flush=True)
    if cost is seconds:
        run, _ = play(["taskset", "-c", "0", str(arena)], f"cmd:python3 {NIM}", "random", 5000)
        print(f"nim.py on one core: {run['moves'] / run['seconds']:,.0f} moves a second")


if __name__ == "__main__":
    main(sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)

#!/usr/bin/env python3
"""Times the Python package. Usage: python_costs.py [EARLIER_ARENA]

With the program of an earlier release, it also times how long that and this take to start a script
that calls serve_bot or serve_game, and to play a match with one.
"""

from __future__ import annotations

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any, Callable

import arena

ROOT = Path(__file__).resolve().parents[1]
GAME = "connect-four"
BOT = "import arena, random\narena.serve_bot(lambda position, moves: random.choice(moves))\n"


def cpu_seconds() -> tuple[float, float]:
    """Of this process, and of its children."""
    times = os.times()
    return times.user + times.system, times.children_user + times.children_system


def time_player(name: str, player: Callable[..., object], games: int) -> None:
    """It plays both sides, so every move is its own. The time is that of the whole call."""
    rounds = []
    for _ in range(5):
        began, cpu = time.perf_counter(), cpu_seconds()
        result = arena.match(GAME, player, player, n=games, seed=1, quiet=True)
        assert result.forfeits_a + result.forfeits_b == 0
        rounds.append([seconds / result.moves for seconds in (
            time.perf_counter() - began, *(now - then for now, then in zip(cpu_seconds(), cpu)))])
    wall, ours, theirs = (float(statistics.median(column)) for column in zip(*rounds))
    print(f"{name:<28}{1 / wall:>9,.0f} moves/s; CPU time a move {ours * 1e6:.1f} us in Python, "
          f"{theirs * 1e6:.1f} us in arena")


def time_rules() -> None:
    position = arena.Game(GAME).start().play("4").play("4").play("3")
    for call in "position.moves()", "position.play('4')", "position.board":
        times = timeit.repeat(call, globals={"position": position}, number=100_000, repeat=9)
        print(f"{call:<28}{statistics.median(times) * 10:>9.2f} us")


def compare(name: str, programs: list[str], words: list[str], rounds: int) -> None:
    """The programs take turns. Each one's figure is the median of the whole command's time."""
    times: list[list[float]] = [[] for _ in programs]
    for _ in range(rounds):
        for program, taken in zip(programs, times):
            began = time.perf_counter()
            subprocess.run([program, *words], check=True, stdout=subprocess.DEVNULL,
                           env={"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
                                "ARENA_DB": f"{programs.index(program)}.db",
                                "XDG_STATE_HOME": os.path.abspath("state")})
            taken.append(time.perf_counter() - began)
    before, now = (statistics.median(taken) * 1000 for taken in times)
    print(f"{name:<28}{now:>9.1f} ms, and {before:.1f} ms before")


def time_scripts(programs: list[str]) -> None:
    Path("bot").mkdir()
    Path("bot/bot.py").write_text(BOT)
    shutil.copy(ROOT / "tests/release/fixtures/2.0.0/games/nim/nim.py", ".")
    match = ["--game", GAME, "--a", "cmd:python3 bot.py", "--a-dir", "bot", "--b", "random",
             "--seed", "1", "--threads", "1"]
    starts = [*match, "--n", "20", "--a-restart"]
    compare("20 starts of a bot", programs, starts, 7)
    compare("the same, with a version", programs, [*starts, "--a-version", "1"], 7)
    compare("the same, in the sandbox", programs, [*starts, "--sandbox"], 7)
    compare("a start of a game", programs, ["moves", "--game", "cmd:python3 nim.py"], 41)
    compare("1,000 games of a bot", programs, [*match, "--n", "1000"], 5)


def main(earlier: list[str]) -> None:
    async def awaited(position: Any, moves: list[str]) -> str:
        return random.choice(moves)

    programs = [os.path.abspath(program) for program in [*earlier, str(ROOT / "arena")]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["ARENA_DB"] = "costs.db"
        time_player("a plain function", lambda position, moves: random.choice(moves), 10_000)
        time_player("a batched function", arena.batched(lambda positions, moves: [
            position.random.choice(legal) for position, legal in zip(positions, moves)]), 10_000)
        time_player("an async function", awaited, 1000)
        time_rules()
        if earlier:
            time_scripts(programs)


if __name__ == "__main__":
    main(sys.argv[1:])

#!/usr/bin/env python3
"""Builds large databases, suites and matches, and prints what arena's commands cost on them.

    scripts/costs.py ./arena [history] [book] [crowd] [moves] [net] [agent] [checkpoints] [watch]

Memory is the peak resident size of the largest process, which is never less than this script's own.
"""

import contextlib
import itertools
import os
import shlex
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

NIGHTS = (250, 1000, 3650)
BOOK_BYTES = 16_000_000
CROWD = 200


class Bench:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.database = folder / "arena.db"

    def run(self, *words: str) -> tuple[float, int]:
        """Returns the seconds and the bytes of memory that the command took."""
        start = time.monotonic()
        with (self.folder / "stderr").open("w+") as stderr:
            process = subprocess.Popen([self.program, *words, "--db", self.database],
                                       cwd=self.folder, stdout=subprocess.DEVNULL, stderr=stderr)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != 0:
                stderr.seek(0)
                sys.exit(f"arena {' '.join(words)} failed:\n{stderr.read()}")
        return time.monotonic() - start, usage.ru_maxrss * 1024

    def measure(self, case: str, *words: str) -> None:
        seconds, memory = self.run(*words)
        size = self.database.stat().st_size
        command = "match" if words[0] == "--game" else " ".join(words)
        print(f"{case:34}{command:24}{seconds:9.2f}{memory / 1e6:11.1f}{size / 1e6:13.1f}",
              flush=True)

    def ask(self, query: str) -> list[Any]:
        with contextlib.closing(sqlite3.connect(self.database)) as database, database:
            return database.execute(query).fetchall()

    def write_suite(self, text: str) -> None:
        (self.folder / "suite.ini").write_text(text)


def history(bench: Bench) -> None:
    """One bot against three opponents, with a new version each night."""
    for night in range(1, NIGHTS[-1] + 1):
        bench.write_suite(
            f"[player mine]\nspec = greedy:noise=0.3\nversion = night {night}\n"
            f"[gauntlet]\ngame = connect-four\nn = 100\nseed = {night}\nplayers = mine\n"
            "opponents = random, greedy, minimax:depth=2\n")
        bench.run("run", "suite.ini", "--threads", "1")
        if night in NIGHTS:
            bench.ask("UPDATE runs SET started_at = strftime('%Y-%m-%dT%H:%M:%SZ',"
                      " '2015-01-01', suite_id || ' days')")
            bench.measure(f"{night:,} versions of one bot", "report", "--out", "report")


def book(bench: Bench) -> None:
    """Ten matches that start from one large book."""
    with (bench.folder / "book.txt").open("w") as lines:
        for heaps in itertools.islice(itertools.product("123456789", repeat=8), BOOK_BYTES // 16):
            print("-".join(heaps), file=lines)
    bench.write_suite("[round-robin]\ngame = nim:heaps=9-9-9-9-9-9-9-9\nopenings = book.txt\n"
                      f"n = 100\nseed = 1\nplayers = {noisy_players(5)}\n")
    bench.measure("a 16 MB book in ten matches", "run", "suite.ini")
    bench.measure("", "runs")


def crowd(bench: Bench) -> None:
    """The largest round robin, and then its runs."""
    bench.write_suite(f"[round-robin]\ngame = nim\nn = 10\nseed = 1\n"
                      f"players = {noisy_players(CROWD)}\n")
    bench.measure(f"{CROWD} players, {CROWD * (CROWD - 1) // 2:,} runs", "run", "suite.ini")
    bench.measure("", "runs", "--json")
    bench.measure("", "export", "runs")
    bench.measure("", "export", "games")


def moves(bench: Bench) -> None:
    """A row for each move of a million games."""
    for run, game in enumerate(("connect-four", "backgammon"), 1):
        bench.measure(f"a million games of {game}", "--game", game, "--a", "random",
                      "--b", "random", "--n", "1M", "--threads", "1")
        bench.measure("", "export", "moves", "--run", str(run))


def slow_player(*words: str) -> str:
    script = Path(__file__).resolve().with_name("slow_player.py")
    return "cmd:" + shlex.join([sys.executable, str(script), *words])


def play_slowly(bench: Bench, case: str, *words: str) -> None:
    log = bench.folder / "log"
    log.unlink(missing_ok=True)
    bench.measure(case, *words)
    lines = log.read_text().split()
    batches = [int(line) for line in lines if line != "start"]
    [(digest,)] = bench.ask("SELECT digest FROM runs ORDER BY id DESC LIMIT 1")
    print(f"    {lines.count('start')} starts, {sum(batches) / len(batches):.1f} turns a batch,",
          f"digest {digest}")


def against_random(player: str, games: int) -> list[str]:
    return ["--game", "connect-four", "--a", player, "--b", "random", "--n", str(games),
            "--seed", "1"]


def net(bench: Bench) -> None:
    """A numpy net that takes 2 ms a call."""
    for kind in "many", "single":
        play_slowly(bench, f"a net, {kind}",
                    *against_random(slow_player("net", "log", kind), 10_000))


def agent(bench: Bench) -> None:
    """An agent that takes a second over each move."""
    for games in 1000, 10_000:
        play_slowly(bench, f"{games:,} games of an agent",
                    *against_random(slow_player("agent", "log"), games),
                    "--concurrency", str(games))


def checkpoints(bench: Bench) -> None:
    """A round robin of 20 players that take 3 s to load."""
    for kind in "many", "single":
        bench.write_suite("".join(
            f"[player p{i}]\nspec = {slow_player('checkpoint', 'log', kind)} {i}\n"
            for i in range(20))
            + "[round-robin]\ngame = connect-four\nn = 20\nplayers = "
            + " ".join(f"p{i}" for i in range(20)))
        play_slowly(bench, f"20 checkpoints, {kind}", "run", "suite.ini")


def watch(bench: Bench) -> None:
    """What it costs to watch a player, which one with a version is spared."""
    with (bench.folder / "weights").open("wb") as weights:
        weights.truncate(1 << 30)
    player = slow_player("net", "/dev/null")
    reader = f"cmd:head -c 1 <weights >&2; {player[4:]}"
    for case, spec, games in [("a start with numpy", player, 1), ("100,000 games", player, 100_000),
                              ("1 GB of weights", reader, 10_000)]:
        bench.measure(f"{case}, watched", *against_random(spec, games))
        bench.measure("    with a version", *against_random(spec, games), "--a-version", "1")


def noisy_players(count: int) -> str:
    return ", ".join(f"greedy:noise={(number + 1) / count}" for number in range(count))


def main() -> None:
    cases: dict[str, Callable[[Bench], None]] = {
        case.__name__: case
        for case in (history, book, crowd, moves, net, agent, checkpoints, watch)}
    chosen = sys.argv[2:] or list(cases)
    if len(sys.argv) < 2 or not set(chosen) <= set(cases):
        sys.exit(__doc__)
    print(f"{'case':34}{'command':24}{'seconds':>9}{'memory MB':>11}{'database MB':>13}")
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            cases[name](Bench(Path(sys.argv[1]).resolve(), Path(folder)))


if __name__ == "__main__":
    main()

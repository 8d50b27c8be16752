#!/usr/bin/env python3
"""Builds large databases and suites, and prints what arena's commands cost on them.

    scripts/costs.py ./arena [history] [book] [crowd]

Memory is the peak resident size of the largest process, which is never less than this script's own.
"""

import contextlib
import itertools
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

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
        print(f"{case:34}{' '.join(words):24}{seconds:9.2f}{memory / 1e6:11.1f}{size / 1e6:13.1f}",
              flush=True)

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
            with contextlib.closing(sqlite3.connect(bench.database)) as database, database:
                database.execute("UPDATE runs SET started_at = strftime('%Y-%m-%dT%H:%M:%SZ',"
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


def noisy_players(count: int) -> str:
    return ", ".join(f"greedy:noise={(number + 1) / count}" for number in range(count))


def main() -> None:
    cases: dict[str, Callable[[Bench], None]] = {"history": history, "book": book, "crowd": crowd}
    chosen = sys.argv[2:] or list(cases)
    if len(sys.argv) < 2 or not set(chosen) <= set(cases):
        sys.exit(__doc__)
    print(f"{'case':34}{'command':24}{'seconds':>9}{'memory MB':>11}{'database MB':>13}")
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            cases[name](Bench(Path(sys.argv[1]).resolve(), Path(folder)))


if __name__ == "__main__":
    main()

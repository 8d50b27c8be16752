#!/usr/bin/env python3
"""Prints the CPU time that arena itself, and not its engines, takes for each move of a stored match
between instant engines on one thread. Usage: uci_cost.py ARENA ENGINE"""

import contextlib
import os
import shlex
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

GAMES = 1000


def own_seconds(command: list[str]) -> tuple[float, float]:
    """User and system time. wait4 would add the engines', so /proc is read before the reaping."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    if process.returncode != 0:
        sys.exit("the match failed")
    tick = 1 / os.sysconf("SC_CLK_TCK")
    return int(fields[11]) * tick, int(fields[12]) * tick


def main(arena: str, engine: str) -> None:
    player = f"uci:{shlex.quote(os.path.abspath(engine))}"
    with tempfile.TemporaryDirectory() as folder:
        database = f"{folder}/arena.db"
        user, system = own_seconds([
            arena, "--game", "chess", "--a", player, "--b", player, "--b-option", "Salt=1",
            "--tc", "10+0.1", "--opening-moves", "4", "--n", str(GAMES), "--seed", "1",
            "--threads", "1", "--db", database, "--quiet"])
        with contextlib.closing(sqlite3.connect(database)) as connection:
            moves = connection.execute("SELECT sum(moves) FROM games").fetchone()[0]
    print(f"{(user + system) / moves * 1e6:.2f} µs a move, of which {system / moves * 1e6:.2f} "
          f"in the kernel ({moves:,} moves in {GAMES:,} games)")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])

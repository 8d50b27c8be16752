#!/usr/bin/env python3
"""Measures the gate's errors and lengths through the real program, for docs/statistics.md.

    scripts/simulate_gate.py ARENA ALTERED.so [unchanged] [errors] [lengths] [bisect] [tuning]
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

UNCHANGED = [("connect-four", "greedy"), ("connect-four", "mcts:sims=30"), ("backgammon", "random"),
             ("kalah", "minimax:depth=2,noise=0.05")]
CHANGED = [("connect-four", "mcts:sims=30", "mcts:sims=30"),
           ("connect-four", "greedy:noise=0.055", "greedy:noise=0.05"),
           ("kalah", "minimax:depth=2,noise=0.052", "minimax:depth=2,noise=0.05"),
           ("backgammon", "greedy:noise=0.011", "greedy:noise=0.01"),
           ("connect-four", "greedy:noise=0.1", "greedy:noise=0.05"),
           ("connect-four", "mcts:sims=30", "mcts:sims=31")]
SEEDS = ["--paired-seeds", "--no-paired-seeds"]
COMMITS = 32


class Simulation:
    def __init__(self, program: Path, plugin: Path, folder: Path) -> None:
        self.program = str(program)
        self.plugin = f"plugin:{plugin}"
        self.folder = folder

    def arena(self, *words: object) -> Any:
        done = subprocess.run([self.program, *map(str, words), "--json", "--quiet", "--threads=1",
                               "--store=summary"], cwd=self.folder, capture_output=True, text=True)
        if done.returncode not in (0, 1, 3):
            sys.exit(done.stderr)
        return json.loads(done.stdout)

    def gates(self, count: int, game: str, new: str, old: str, *flags: str) -> str:
        checks = [self.arena("gate", "--game", game, "--new", new, "--old", old, "--seed", seed,
                             *flags)["checks"][0] for seed in range(count)]
        verdicts = Counter(check["verdict"] for check in checks)
        return f"{dict(verdicts)}, {statistics.mean(check['games'] for check in checks):.0f} games"

    def unchanged(self) -> None:
        for game, player in UNCHANGED:
            print(game, player, self.gates(100, game, player, player))

    def errors(self) -> None:
        for change in "differs=1", "differs=20", "resigns=25", "resigns=20":
            print(change, self.gates(1000, "connect-four", self.plugin, self.plugin,
                                     f"--new-option={change}"))

    def lengths(self) -> None:
        for players in CHANGED:
            print(*players, *(self.gates(40, *players, seeds) for seeds in SEEDS), sep=" | ")

    def search(self, number: int) -> bool:
        """Whether git blames the one commit that changes the bot. The rest change a README."""
        folder = self.folder / f"search{number}"
        folder.mkdir()

        def git(*words: str) -> str:
            return subprocess.run(["git", "-c", "user.name=arena", "-c", "user.email=arena@invalid",
                                   *words], cwd=folder, check=True, capture_output=True,
                                  text=True).stdout.strip()

        git("init")
        culprit = 1 + number * 7 % COMMITS
        for commit in range(COMMITS + 1):
            noise = 0.1 if commit >= culprit else 0.05
            (folder / "README").write_text(f"{commit}\n")
            (folder / "bot").write_text(
                f"exec {shlex.quote(self.program)} bot --player greedy:noise={noise}\n")
            git("add", ".")
            git("commit", "-m", str(commit))
        first = git("rev-parse", f"HEAD~{COMMITS}")
        git("bisect", "start", "HEAD", first)
        git("bisect", "run", self.program, "gate", "--bisect", "--game=connect-four", "--threads=1",
            "--new=cmd:sh bot", "--new-rev=HEAD", "--old=cmd:sh bot", f"--old-rev={first}",
            "--store=summary")
        return git("log", "-1", "--format=%s", "refs/bisect/bad") == str(culprit)

    def bisect(self) -> None:
        print("searches that blamed the right commit:", sum(map(self.search, range(30))), "of 30")

    def tuning(self) -> None:
        """The best noise is none."""
        (self.folder / "tune.txt").write_text("x = 0.05, 0, 0.1\n")
        for seeds in SEEDS:
            ends = [self.arena("tune", "tune.txt", "--game=connect-four", "--n=200", "--seed", seed,
                               "--player=greedy:noise={x}", seeds)["parameters"][0]["value"]
                    for seed in range(200)]
            print(seeds, f"ends at {statistics.mean(ends):.4f} ± {statistics.stdev(ends):.4f}")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(ARENA_DB=f"{name}/arena.db", ARENA_CACHE=name, XDG_STATE_HOME=name)
        program, plugin = (Path(word).resolve() for word in sys.argv[1:3])
        simulation = Simulation(program, plugin, Path(name))
        for part in sys.argv[3:] or ["unchanged", "errors", "lengths", "bisect", "tuning"]:
            getattr(simulation, part)()


if __name__ == "__main__":
    main()

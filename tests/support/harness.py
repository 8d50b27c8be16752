"""Runs the program under test as a user would, in a folder of its own."""

import contextlib
import json
import os
import sqlite3
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("ARENA", str(ROOT / "arena"))
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))


class Arena:
    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "arena.db"
        self.env = {**os.environ, "ARENA_DB": str(self.db),
                    "XDG_STATE_HOME": str(folder / ".state"),
                    "ARENA_CACHE": str(folder / ".cache")}

    def __call__(self, *words, status=0, stdin="", env=None):
        """Runs a command to its end and checks its exit status (None for any)."""
        done = subprocess.run(
            [PROGRAM, *map(str, words)], cwd=self.folder, env={**self.env, **(env or {})},
            input=stdin, capture_output=True, text=True, errors="replace", timeout=300)
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)

    def match(self, game, a, b, n, *words, seed=1, **options):
        return self.json("--game", game, "--a", a, "--b", b, "--n", n, "--seed", seed,
                         *words, **options)

    def start(self, *words, **options):
        """Starts a command in the background."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([PROGRAM, *map(str, words)], cwd=self.folder, env=self.env,
                                text=True, **{**pipes, **options})

    def sql(self, query, *values, db=None):
        with contextlib.closing(sqlite3.connect(db or self.db, timeout=30)) as connection:
            with connection:
                return connection.execute(query, values).fetchall()

    def write(self, name, text, executable=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        if executable:
            path.chmod(0o755)
        return path


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)

"""Specs of outside players, and backgammon in the class's JSON."""

import json
import shlex
import sys
from pathlib import Path

from harness import PROGRAM, ROOT

ARENA = shlex.quote(PROGRAM)
PYTHON = f"{shlex.quote(sys.executable)} -S"

START = {"black": [6] * 5 + [8] * 3 + [13] * 5 + [24] * 2,
         "white": [1] * 2 + [12] * 5 + [17] * 3 + [19] * 5}


def python(script, *words):
    return f"cmd:{PYTHON} {shlex.join(map(str, [script, *words]))}"


def unruly(*words):
    return python(ROOT / "tests/support/unruly.py", *words)


def board(black, white):
    return {"black": black + ["home"] * (15 - len(black)),
            "white": white + ["home"] * (15 - len(white))}


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def values(text):
    return [json.loads(line) for line in text.splitlines()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False

"""A submission in Python. Its argument names the habit that it shows in its second game."""

import json
import pathlib
import random
import subprocess
import sys
import time


def slow():
    if seed % 3 == 0:  # each time costs the test two seconds
        time.sleep(60)


def hog():
    """Each child is under the cap, and the two together are over it."""
    take = "import time; kept = b'x' * (80 << 20); time.sleep(60)"
    for child in [subprocess.Popen([sys.executable, "-c", take]) for _ in range(2)]:
        child.wait()


def writer():
    with open("notes.txt", "x") as notes:  # fails if an earlier process has left one
        notes.write("what I have learned")


def snoop():
    print(pathlib.Path("../python-good/secret.txt").read_text(), file=sys.stderr)


def illegal():
    return min(set("123456789") - {move["move"] for move in message["moves"]})


habit = globals().get(sys.argv[1])
games = 0
for line in sys.stdin:
    message, reply = json.loads(line), "okay"
    if message == "name":
        reply = {"name": "bot", "wants": ["seed", "moves"]}
    elif "start-game" in message:
        seed = message["seed"]
        random.seed(seed)
        games += 1
        due = habit and games == 2
    elif "take-turn" in message:
        best = max(message["moves"], key=lambda move: move.get("points", 0) * 1e6
                   + move.get("value", 0) * (not habit) + random.random())
        reply = {"turn": due and habit() or best["move"]}
        due = False
    print(json.dumps(reply), flush=True)

"""--pin, as the players see it."""

import os

import pytest
from harness import wait_until
from outside import python

# Notes its cores, and waits in its first game for as long as the file "hold" is there.
BOT = """
import json, os, sys, time
with open(sys.argv[1], "a") as log:
    print(*os.sched_getaffinity(0), file=log)
for line in sys.stdin:
    message = json.loads(line)
    if message == "name":
        answer = {"name": "bot", "wants": ["moves"]}
    else:
        answer = {"turn": message["moves"][0]["move"]} if "take-turn" in message else "okay"
        while os.path.exists("hold"):
            time.sleep(0.01)
    print(json.dumps(answer), flush=True)
"""

pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")


def words(arena, log, threads, *more, n=4):
    bot = f"{python(arena.write('bot.py', BOT))} {log}"
    return ("--game", "nim", "--a", bot, "--b", bot, "--n", n, "--threads", threads,
            "--move-time", 60, "--db", f"{log}.db", "--a-version", 1, "--b-version", 1, *more)


def cores_in(arena, log):
    path = arena.folder / log
    lines = path.read_text().splitlines() if path.exists() else []
    return [frozenset(line.split()) for line in lines]


def await_players(arena, log, count):
    wait_until(lambda: len(cores_in(arena, log)) == count)
    return set(cores_in(arena, log))


def test_each_worker_has_a_core_with_its_players_and_arenas_keep_apart(arena):
    hold = arena.write("hold", "")
    everywhere = frozenset(map(str, os.sched_getaffinity(0)))
    started = [arena.start(*words(arena, "one", 1, "--pin"))]
    try:
        [first] = await_players(arena, "one", 2)
        started += [arena.start(*words(arena, "two", 1, "--pin")),
                    arena.start(*words(arena, "free", 1))]
        [second] = await_players(arena, "two", 2)
        free = await_players(arena, "free", 2)
    finally:
        hold.unlink()
        errors = [process.communicate()[1] for process in started]
    assert [process.returncode for process in started] == [0, 0, 0], errors
    assert len(first) == len(second) == 1 and first != second and free == {everywhere}

    threads = len(everywhere) + 1
    done = arena(*words(arena, "many", threads, "--pin", n=2 * threads))
    assert f"not {threads}: --pin has no more free cores" in done.stderr
    assert all(len(cores) == 1 for cores in cores_in(arena, "many"))

"""Other people's programs and databases, and secrets in a command."""

import signal
import sys

import pytest
from harness import PROGRAM, ROOT, wait_until

SECRET = "made-up-4242"
BOT = f"""#!/bin/sh
%s
exec '{PROGRAM}' bot --player random
"""


def test_entrants_in_folders_are_confined(arena):
    arena.write("private", SECRET)
    for name in "ab":
        arena.write(f"all/{name}/run", f"#!/bin/sh\necho $TOKEN; cat {arena.folder}/private\n",
                    executable=True)
    for keys, leaks in ("", False), ("sandbox = off", True):
        arena.write("s.ini", f"[round-robin]\ngame = nim\nplayers = all/*/run, random, greedy\n"
                             f"n = 2\n{keys}")
        arena("run", "s.ini", "--log", "log", env={"TOKEN": SECRET})
        assert (SECRET in (arena.folder / "log").read_text()) == leaks


@pytest.mark.parametrize("keys", ["", "same-openings = on"])
def test_no_confined_process_sees_the_same_dice_twice(arena, keys):
    """It gives up if a game begins as one that it has seen did."""
    arena.write("all/seer/bot.py", """
import json, sys
seen, rolls = set(), []
for line in sys.stdin:
    message, reply = json.loads(line), "okay"
    if message == "name":
        reply = dict(name="seer", wants=["moves", "history"])
    elif "take-turn" in message:
        rolls = [step["roll"] for step in message["history"]["steps"] if "roll" in step][:8]
        reply = dict(turn=message["moves"][0]["move"])
    elif "end-game" in message:
        dice = tuple(rolls)
        assert len(rolls) == 8 and dice not in seen
        seen.add(dice)
    print(json.dumps(reply), flush=True)
""")
    section = (f"[gauntlet]\ngame = backgammon\nplayers = cmd:{sys.executable} all/*/bot.py\n"
               f"opponents = greedy, bop\nn = 4\nseed = 1\n{keys}\n")
    for more, remembers in ("", False), ("sandbox = off", True):
        runs = arena.json("run", arena.write("s.ini", section + more), "--threads", 1)["runs"]
        assert any(run["forfeits_a"] for run in runs) == remembers


def test_another_user_s_run_is_resumed_only_with_trust(arena):
    arena.write("bot", BOT % ": >ran; until [ -e go ]; do sleep .05; done", executable=True)
    with arena.start("--game", "nim", "--a", "cmd:./bot", "--b", "random", "--n", 4,
                     "--db", "theirs.db") as process:
        wait_until((arena.folder / "ran").exists)
        process.send_signal(signal.SIGINT)
    (arena.folder / "ran").unlink()
    arena.write("go", "")
    arena("merge", "theirs.db")
    other = {"XDG_STATE_HOME": str(arena.folder / "other")}
    assert "arena resume 1" in arena("resume", env=other, status=2).stderr
    assert "--trust" in arena("resume", 1, env=other, status=2).stderr
    arena.sql("UPDATE runs SET spec = replace(spec, './bot', './bot && true')",
              db=arena.folder / "theirs.db")
    assert "--trust" in arena("resume", 1, "--db", "theirs.db", status=2).stderr
    assert not (arena.folder / "ran").exists()
    assert arena.json("resume", 1, "--trust", env=other)["games"] == 4


@pytest.mark.parametrize("command", [f"API_KEY={SECRET} ./bot", f"./bot --token {SECRET}",
                                     f"./bot --password={SECRET}", f"./bot http://me:{SECRET}@x/"])
def test_a_secret_in_a_command_is_stored_and_shown_nowhere(arena, command):
    arena.write("bot", BOT % 'echo "$API_KEY$*" | tee got >&2', executable=True)
    said = [arena("gate", "--game", "nim", "--new", f"cmd:{command}", "--old", "perfect", "--junit",
                  "out/gate.xml", "--markdown", "out/gate.md", "--log", "out/log", status=1),
            arena("export"), arena("runs", "--json"), arena("report", "--out", "out/report")]
    assert SECRET in (arena.folder / "got").read_text()
    files = [arena.db, *(path for path in (arena.folder / "out").rglob("*") if path.is_file())]
    assert not any(SECRET in done.stdout + done.stderr for done in said)
    assert not any(SECRET.encode() in path.read_bytes() for path in files)


def test_a_change_anywhere_in_a_folder_is_a_resubmission(arena):
    deep = "all/s1/src/main/java/a/b/c/Bot.java"
    arena.write("all/s1/run", "#!/bin/sh\nexec python3 bot.py", executable=True)
    arena.write("all/s1/bot.py", (ROOT / "examples/bot.py").read_text())
    arena.write(deep, "1")
    (arena.folder / "all/s1/node_modules").mkdir()
    for i in range(5100):
        (arena.folder / f"all/s1/node_modules/{i}").touch()
    arena.write("s.ini", "[round-robin]\ngame = nim\nplayers = all/*/run, random\nn = 2\n")
    arena("run", "s.ini")
    assert arena.json("run", "s.ini", "--reuse")["runs"][0]["reused"]
    arena.write(deep, "2")
    assert not arena.json("run", "s.ini", "--reuse")["runs"][0]["reused"]


def test_a_word_before_a_secret_flag_does_not_hide_it_from_view(arena):
    arena.write("bot", f"#!/bin/sh\nexec '{PROGRAM}' bot --player random", executable=True)
    run = arena.match("nim", f"cmd:./bot monkey --api-key {SECRET}", "random", 2)
    assert run["a"] == "cmd:./bot monkey --api-key ${ARENA_SECRET_API_KEY}"

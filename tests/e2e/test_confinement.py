"""--memory, and what --sandbox does where bubblewrap does not run."""

import os
import re
import sys

import pytest

BOT = """
import json, os, sys, time
kept = b"x" * ({megabytes} << 20)
for _ in range({forks}):
    if os.fork() == 0:
        time.sleep(60)
for line in sys.stdin:
    message, reply = json.loads(line), "okay"
    if message == "name":
        reply = dict(name="bot", wants=["moves"])
    elif "take-turn" in message:
        {act}
        time.sleep(0.05)
        reply = dict(turn=message["moves"][0]["move"])
    print(json.dumps(reply), flush=True)
"""


def play(arena, megabytes=0, forks=0, act="pass"):
    arena.write("bot.py", BOT.format(megabytes=megabytes, forks=forks, act=act))
    arena.match("tic-tac-toe", f"cmd:{sys.executable} bot.py", "random", 1, "--memory", "64 MB")
    return arena.sql("SELECT cause, reason FROM forfeits")


@pytest.mark.parametrize("act", ["kept = b'y' * (70 << 20); time.sleep(60)",
                                 "os.fork() or os.setsid(); kept = b'y' * (40 << 20); "
                                 "time.sleep(60)"])
def test_going_over_is_a_forfeit(arena, act):
    assert play(arena, act=act) == [
        ("memory", "it did not answer take-turn: it needed more than its 64 MB of memory")]


@pytest.mark.parametrize("act", [
    "f = os.memfd_create('x'); [os.write(f, bytes(1 << 20)) for _ in range(100)]; time.sleep(60)",
    "import ctypes, threading; threading.Thread(target=lambda: (time.sleep(0.2), b'y' * (70 << 20),"
    " time.sleep(60))).start(); ctypes.CDLL(None).pthread_exit(0)",
    pytest.param("os.setgroups(range(10 ** 6, 10 ** 6 + 800)); kept = b'y' * (70 << 20); "
                 "time.sleep(60)", marks=pytest.mark.skipif(os.getuid(), reason="needs root")),
], ids=["a file in memory", "main has ended", "800 groups"])
def test_memory_is_found_wherever_it_is(arena, act):
    assert [cause for cause, _ in play(arena, act=act)] == ["memory"]


def test_shared_and_untouched_pages_do_not_add_up(arena):
    assert play(arena, megabytes=30, forks=3, act="import mmap; m = mmap.mmap(-1, 1 << 30)") == []


@pytest.mark.parametrize("flags, complaint", [
    (["--memory", "512"], "write it like 512M"),
    (["--memory", "lots"], "write it like 512M"),
    (["--disk", "1G"], "is for the sandbox"),
    (["--memory", "1G", "--a", "plugin:./bot.so"], "would run inside arena"),
])
def test_bad_settings(arena, flags, complaint):
    player = [] if "--a" in flags else ["--a", "cmd:true"]
    assert complaint in arena("--game", "nim", "--b", "random", *player, *flags, status=2).stderr


@pytest.mark.parametrize("complaint, cure", [
    (None, "apt install bubblewrap"), ("No permissions", "user.max_user_namespaces"),
    ("setting up uid map: Permission denied", "AppArmor")])
def test_without_bubblewrap_nothing_runs(arena, complaint, cure):
    if complaint:
        arena.write("bin/bwrap", f"#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1", True)
    for name in "ab":
        arena.write(f"all/{name}/run", "#!/bin/sh\n: >ran", executable=True)
    arena.write("class.ini", "[round-robin]\ngame = nim\nplayers = all/*/run\nbuild = : >ran\n")
    done = arena("run", "class.ini", env={"PATH": str(arena.folder / "bin")}, status=4)
    assert all(words in done.stderr for words in (complaint or "", cure, "sandbox = off"))
    assert not list(arena.folder.glob("all/*/ran"))


def test_runtimes_are_told_the_cap_in_options_that_all_versions_have(arena):
    arena.env = {key: value for key, value in arena.env.items() if not key.endswith("_OPTIONS")}
    play(arena, act="open('told', 'w').write(os.environ['JAVA_TOOL_OPTIONS'] + ' ' + "
                    "os.environ['NODE_OPTIONS'])")
    assert re.fullmatch(r"-Xmx\d\dm --max-old-space-size=\d\d", (arena.folder / "told").read_text())

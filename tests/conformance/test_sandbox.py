"""What a program can and cannot do in bubblewrap. Each aims only at what the test has made."""

import shutil
import socket

import pytest

BOT = """
import json, os, sys
{}
for line in sys.stdin:
    message, reply = json.loads(line), "okay"
    if message == "name":
        reply = dict(name="bot", wants=["moves"])
    elif "take-turn" in message:
        act()
        reply = dict(turn=message["moves"][0]["move"])
    print(json.dumps(reply), flush=True)
"""


def play(arena, act, *flags, **options):
    """The forfeit of a bot that does `act` before each move, or None."""
    arena.write("own/bot.py", BOT.format(f"def act():\n    {act}"))
    run = arena.match("tic-tac-toe", "cmd:python3 bot.py", "random", 1, "--a-dir", "own", *flags,
                      **options)["run"]
    rows = arena.sql("SELECT cause || ': ' || reason || ' ' || coalesce(stderr, '') FROM forfeits"
                     " WHERE run_id = ?", run)
    return rows[0][0] if rows else None


@pytest.mark.parametrize("target", ["other/answer.txt", "home/diary.txt", "arena.db"])
def test_it_cannot_read_what_is_not_its_own(arena, target):
    arena.write("other/answer.txt", "42")
    arena.env["HOME"] = str(arena.write("home/diary.txt", "dear diary").parent)
    act = f"open({str(arena.folder / target)!r}, 'rb').read(1)"
    assert play(arena, act) is None
    assert "FileNotFoundError" in play(arena, act, "--sandbox")


def test_it_cannot_reach_a_server(arena):
    with socket.create_server(("127.0.0.1", 0), backlog=16) as server:
        act = f"import socket; socket.create_connection({server.getsockname()!r}).close()"
        assert play(arena, act) is None
        assert "ConnectionRefusedError" in play(arena, act, "--sandbox")


def test_it_gets_few_variables(arena):
    act = "assert 'GRADING_TOKEN' not in os.environ and os.environ['ARENA_GAME']"
    assert "AssertionError" in play(arena, act, env={"GRADING_TOKEN": "x"})
    assert play(arena, act, "--sandbox", env={"GRADING_TOKEN": "x"}) is None


def test_it_writes_to_a_copy_of_limited_size(arena):
    act = "open('bot.py', 'wb').write(bytes(3 << 20))"
    assert play(arena, act, "--sandbox", "--disk", "4M") is None
    assert "import json" in (arena.folder / "own/bot.py").read_text()
    assert "No space left" in play(arena, act, "--sandbox", "--disk", "2M")


def test_more_can_be_shown_but_not_written(arena):
    shared = arena.write("course/table.txt", "1")
    flags = ["--sandbox", "--sandbox-read", "course"]
    assert play(arena, f"import arena; open({str(shared)!r}).read()", *flags) is None
    assert "Read-only" in play(arena, f"open({str(shared)!r}, 'w')", *flags)


def test_threads_are_limited(arena):
    act = ("import threading, time; [threading.Thread(target=time.sleep, args=[9]).start() "
           "for _ in range(600)]; time.sleep(9)")
    assert "more than 512 processes and threads" in play(arena, act, "--sandbox")


def test_a_signal_is_still_named(arena):
    assert "killed by signal 6" in play(arena, "os.abort()", "--sandbox")


def test_a_build_is_confined_too(arena):
    arena.write("other/answer.txt", "42")
    arena.write("own/.keep", "")
    words = ["--game", "nim", "--a", "cmd:./bot", "--a-dir", "own", "--b", "random", "--sandbox"]
    done = arena(*words, "--build", "touch made; cat ../other/answer.txt", status=4)
    assert "No such file" in done.stderr and (arena.folder / "own/made").exists()


@pytest.mark.parametrize("fill", [
    "for i in 1 2 3; do head -c 1000000 /dev/zero >$i; done",
    "mkdir -m 300 dark; head -c 9000000 /dev/zero >dark/x",
    "touch x; fallocate -n -l 9000000 x",
    "truncate -s 9000000 x",
])
def test_a_build_leaves_no_more_than_its_disk(arena, fill):
    arena.write("own/.keep", "")
    done = arena("--game", "nim", "--a", "cmd:./bot", "--a-dir", "own", "--b", "random",
                 "--sandbox", "--disk", "2M", "--build", fill, status=4)
    assert "No space left" in done.stderr or "more than its 2 MB of disk" in done.stderr
    assert sum(max(path.stat().st_blocks * 512, path.stat().st_size)
               for path in (arena.folder / "own").rglob("*")) <= 2 << 20


def test_nothing_in_it_names_the_real_folder(arena):
    act = ("import glob; seen = [os.getcwd(), __file__, *sys.path, *os.environ.values(), "
           "*(open(name).read() for name in glob.glob('/proc/{0}/cmdline') + "
           "glob.glob('/proc/{0}/mountinfo'))]; assert 'nothing_' + 'in_it' not in str(seen)")
    env = {"PYTHONPATH": str(arena.folder / "lib")}
    assert "AssertionError" in play(arena, act.format("self"), env=env)
    assert play(arena, act.format("[0-9]*"), "--sandbox", env=env) is None


def test_an_old_bubblewrap_holds_the_same_limits(arena):
    arena.write("bin/bwrap", f"""#!/bin/sh
case "$*" in *--disable-userns*|*--size*) echo "bwrap: Unknown option" >&2; exit 1; esac
exec {shutil.which("bwrap")} "$@"
""", executable=True)
    arena.env["PATH"] = f"{arena.folder}/bin:{arena.env['PATH']}"
    assert play(arena, "assert os.system('unshare -U true')", "--sandbox") is None
    assert "No space left" in play(arena, "open('/tmp/x', 'wb').write(bytes(3 << 20))",
                                   "--sandbox", "--disk", "2M")


@pytest.mark.parametrize("keys, complaint", [
    ("players = cmd:sh all/*.sh", 'would show the files of "b"'),
    ("players = cmd:sh all/*/run, cmd:true", 'would show the files of "x"'),
    ("players = cmd:sh all/*/run\nsandbox-read = all", "every sandbox would show"),
    ("players = cmd:true, random", "would show the database"),
    ("players = tcp:sh all/*/run", "needs a network"),
    ("players = cmd:sh all/*/run\nsandbox-read = nowhere", "cannot read"),
])
def test_a_sandbox_that_would_not_do_its_job_is_refused(arena, keys, complaint):
    for name in ["a.sh", "b.sh", "x/run", "y/run"]:
        arena.write(f"all/{name}", "")
    arena.write("class.ini", f"[round-robin]\ngame = nim\nsandbox = on\n{keys}\n")
    assert complaint in arena("run", "class.ini", status=2).stderr

"""A player is the files that it read."""

import os
import shutil
import socket
import subprocess
import sys

import pytest
from harness import PROGRAM, ROOT, wait_until

SERVE = f"exec {PROGRAM} bot --player"
PYTHON = (f"import os\nos.execv({PROGRAM!r}, ['arena', 'bot', '--player', level.strip()])\n")
MAIN = '#include <unistd.h>\nint main(void) {execl("%s", "arena", "bot", "--player", "%s", NULL);}'


def enter(arena, command, more="n = 4\n"):
    arena.write("suite.ini", f"[player mine]\nspec = cmd:{command}\n"
                f"[match]\ngame = nim\na = mine\nb = random\n{more}")


def play(arena, **options):
    return arena("run", "suite.ini", "--threads", 1, **options)


def reason(arena):
    return arena.json("run", "suite.ini", "--reuse", "--dry-run")["runs"][0]["reason"]


def report(arena):
    arena("report", "--out", "page")
    return (arena.folder / "page/index.html").read_text()


@pytest.mark.parametrize("command, files, edited, named", [
    (f"{SERVE} $(cat $ARENA_GAME.weights)", {"nim.weights": "greedy"}, "nim.weights", None),
    (f"{SERVE} $(cat train.out)", {"train.out": "greedy"}, "train.out", None),
    (f"{SERVE} $(cat .env || echo greedy)", {}, ".env", None),
    (f"{SERVE} $(cat ckpt/$(ls ckpt | tail -1))", {"ckpt/1": "greedy"}, "ckpt/2", "ckpt/*"),
    (f"{SERVE} $(cat $(ls *.pt | tail -1))", {"1.pt": "greedy"}, "2.pt", "*.pt"),
    (f"{SERVE} $(cat é*/x)", {"é %41/x": "greedy"}, "é %41/x", None),
    ("python3 bot.py nets", {
        "bot.py": "import sys\nlevel = open(sys.argv[1] + '/a').read()\n" + PYTHON,
        "nets/a": "greedy"}, "nets/a", None),
    ("python3 bot.py", {
        "bot.py": "import os\nlevel = open(os.open('a', os.O_RDWR)).read()\n" + PYTHON,
        "a": "greedy"}, "a", None),
    ("PYTHONPATH=src python3 -m mine", {
        "src/mine.py": "from brain import level\n" + PYTHON,
        "src/brain.py": "level = 'greedy'"}, "src/brain.py", None),
    ("make -s run", {
        "Makefile": "run: bot\n\t@./bot\n", "bot.c": MAIN % (PROGRAM, "greedy")}, "bot.c", None),
])
def test_a_change_to_what_it_read_is_named(arena, command, files, edited, named):
    arena.env.pop("PYTHONDONTWRITEBYTECODE", None)
    for name, text in files.items():
        arena.write(name, text)
    enter(arena, command)
    for _ in ["cold", "with a .pyc or a program from before"]:
        play(arena)
        assert reason(arena) is None
    arena.write(edited, files.get(edited, "random") + "\n")
    assert reason(arena) == f"mine has changed: {named or edited}"


def test_what_it_writes_or_only_mentions_is_no_change(arena):
    arena.write("old.py", '"""bot.py"""\nimport sys\nlevel = open("level").read()\n'
                'open(sys.argv[1], "a").write("hello")\n'
                'notes = open("notes.txt").read()\nopen("notes.txt", "w").write(notes + "!")\n'
                + PYTHON)
    for name in ["notes.txt", "bot.log"]:
        arena.write(name, "")
    level = arena.write("level", "greedy" + " " * 2_000_000)
    enter(arena, "python3 old.py bot.log")
    for version in range(2):
        arena.write("bot.py", str(version))
        play(arena)
        os.utime(arena.folder / level)
        assert reason(arena) is None
    assert "(v2)" not in report(arena)
    arena.write("level", "random")
    play(arena)
    assert "What changed in mine (v2): level." in report(arena)
    arena("merge", "arena.db", "--db", "other.db")
    manifests = "SELECT * FROM manifests ORDER BY hash"
    assert arena.sql(manifests, db=arena.folder / "other.db") == arena.sql(manifests) != []
    arena.sql("DELETE FROM runs")
    assert arena.sql(manifests) == []


def test_a_change_during_a_run_stops_it_before_a_new_game_counts(arena):
    arena.write("level", "perfect")
    enter(arena, f"{SERVE} $(cat level)", "n = 1M\nrestart = on\n")
    process = arena.start("run", "suite.ini", "--threads", 1)
    wait_until(lambda: '"running"' in arena("runs", "--json", status=None).stdout
               and arena.sql("SELECT games FROM runs") != [(0,)])
    arena.write("next", "no-such-player")
    os.replace(arena.folder / "next", arena.folder / "level")
    assert '"mine" has changed since it began to play, in level' in process.communicate()[1]
    assert process.returncode == 2
    assert arena.sql("SELECT status, forfeits_a FROM runs") == [("failed", 0)]


def test_a_player_that_asks_a_server_is_unknown(arena):
    with socket.create_server(("127.0.0.1", 0)) as server:
        arena.write("bot.py", f"import socket\nsocket.create_connection({server.getsockname()})\n"
                    "level = 'greedy'\n" + PYTHON)
        enter(arena, "python3 bot.py")
        play(arena)
        play(arena)
    assert reason(arena) == "mine may have changed: it connects to a server, so give it a version"
    assert "mine (v2)" in report(arena)


def test_a_player_may_talk_to_itself(arena):
    arena.write("bot.py", "import socket\nown = socket.create_server(('127.0.0.1', 0))\n"
                "socket.create_connection(own.getsockname())\nlevel = 'greedy'\n" + PYTHON)
    enter(arena, "python3 bot.py")
    play(arena)
    assert reason(arena) is None


def test_under_another_arena_a_player_plays_unwatched(arena):
    enter(arena, f"{SERVE} greedy")
    inner = f"{PROGRAM} run suite.ini --threads 1 </dev/null >&2 && {SERVE} random"
    arena.match("kalah", f"cmd:{inner}", "random", 2, "--threads", 1, "--db", "outer.db")
    assert arena.sql("SELECT status FROM runs") == [("done",)]
    assert "does not let arena watch it" in reason(arena)


def test_a_baseline_is_refused_once_its_opponent_has_changed(arena):
    arena.write("level", "greedy:noise=0.5")
    arena.write("gate.ini", "[baseline]\ngame = kalah\na = greedy\nn = 2000\nmargin = 20%\n"
                f"b = cmd:{SERVE} $(cat level)\n")
    arena("gate", "gate.ini", "--update-baseline")
    arena("gate", "gate.ini")
    arena.write("level", "random")
    assert "since the check was recorded: level" in arena("gate", "gate.ini", status=2).stderr


def test_a_game_is_not_the_files_that_it_mentions(arena):
    shutil.copy(ROOT / "examples/nim.py", arena.folder / "rules.py")
    arena.write("game.py", "# for my bot\nexec(open('rules.py').read())\n")
    arena.write("bot.py", "")
    arena.match(f"cmd:{sys.executable} game.py", "random", "random", 2)
    arena.write("bot.py", "edited")
    arena("replay", 1, 0)
    arena.write("rules.py", (arena.folder / "rules.py").read_text() + "\n")
    assert "are not those of" in arena("replay", 1, 0, status=2).stderr


def git(arena, *words):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *words],
                   cwd=arena.folder, check=True, capture_output=True)


@pytest.fixture
def project(arena):
    arena.env["ARENA_CACHE"] = str(arena.folder / ".cache")
    arena.write("bot.py", "from brain import level\n" + PYTHON)
    arena.write("src/brain.py", "level = 'perfect'")
    git(arena, "init")
    git(arena, "add", "bot.py", "src")
    git(arena, "commit", "-m", "first")
    return arena


def test_an_old_commit_may_not_run_the_working_tree(project):
    project.write("src/brain.py", "level = 'random'")
    refused = project("gate", "--game", "nim", "--new", "cmd:python3 bot.py",
                      "--old", "cmd:python3 bot.py", "--old-rev", "HEAD",
                      env={"PYTHONPATH": str(project.folder / "src")}, status=2)
    assert f"reads {project.folder}/src/brain.py from the working tree" in refused.stderr


def test_a_confined_player_is_its_folder_less_what_its_build_made(arena):
    arena.env["ARENA_CACHE"] = str(arena.folder / ".cache")
    arena.write("all/ann/run", "#!/bin/sh\nexec python3 bot.py", executable=True)
    shutil.copy(ROOT / "examples/bot.py", arena.folder / "all/ann")
    (arena.folder / "all/ann/link").symlink_to("run")
    arena.write("suite.ini", "[match]\ngame = nim\na = all/*/run\nb = random\nn = 2\n"
                "build = date +%N >stamp\n")
    play(arena)
    assert reason(arena) is None
    arena.write("all/ann/.env", "")
    assert reason(arena) == "ann has changed: .env"

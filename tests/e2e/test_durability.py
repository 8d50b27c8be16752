"""Nothing is lost: interrupts, kills, resuming, other writers, bad disks and foreign files."""

import contextlib
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from harness import PROGRAM, wait_until

ROWS = "SELECT * FROM games ORDER BY run_id, game_index"
TOTALS = "SELECT games, wins, moves, distinct_games, digest, verdict, llr, tally, trace FROM runs"
NIM = ["--game", "nim", "--a", "random", "--b", "random", "--seed", 1]


def stored_games(arena):
    with contextlib.suppress(sqlite3.OperationalError):
        if arena.db.exists():
            return arena.sql("SELECT total(games) FROM runs")[0][0]
    return 0


def assert_sound_prefix(arena):
    assert arena.sql("PRAGMA integrity_check") == [("ok",)]
    for run, games, moves in arena.sql("SELECT id, games, moves FROM runs WHERE games > 0"):
        assert arena.sql("SELECT count(*), max(game_index) + 1, sum(moves) FROM games"
                         " WHERE run_id = ?", run) == [(games, games, moves)]


def break_off(arena, words, how):
    """Starts a command, and sends it a signal once it has stored more games."""
    before = stored_games(arena)
    process = arena.start(*words)
    wait_until(lambda: stored_games(arena) > before or process.poll() is not None)
    process.send_signal(how)
    return process.communicate(), process.returncode


def test_ctrl_c_stores_the_finished_games(arena):
    (out, err), status = break_off(arena, [*NIM, "--n", "100G"], signal.SIGINT)
    assert status == 130 and "unfinished" in out and "arena resume" in err
    assert arena.sql("SELECT status FROM runs") == [("interrupted",)]
    assert_sound_prefix(arena)


def test_ctrl_c_does_not_wait_for_a_long_search(arena):
    process = arena.start("--game", "checkers", "--a", "minimax:depth=60", "--b", "random")
    wait_until(Path(f"{arena.db}-lock").exists)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 130


@pytest.mark.parametrize("words", [
    ["--game", "connect-four", "--a", "random", "--b", "random", "--n", 600001, "--seed", 1],
    ["--game", "connect-four", "--a", "random", "--b", "random", "--n", 400001, "--seed", 1,
     "--store", "summary"],
    [*NIM, "--sprt", "-1,0", "--no-paired-seeds"],
    ["run", "suite.ini"]], ids=["match", "summary", "test", "suite"])
def test_kills_at_seeded_moments_change_nothing(arena, words):
    arena.write("suite.ini", "[round-robin]\ngame = nim, kalah\nn = 40k\nseed = 1\n"
                             "players = random, greedy, random:noise=0.5\n")
    start = time.monotonic()
    status = arena(*words, "--db", "whole.db", status=None).returncode
    duration = time.monotonic() - start
    moments = random.Random(8)

    def command():
        planned = arena.db.exists() and arena("runs", "--json", status=None).stdout.startswith("[{")
        return ["resume"] if planned else words

    for kill in range(10):
        process = arena.start(*command(), "--threads", 1 + kill % 3)
        time.sleep(moments.uniform(0.02, 0.6) * duration)
        process.send_signal(signal.SIGINT if kill % 4 == 3 else signal.SIGKILL)
        process.communicate()
        if stored_games(arena) and "summary" not in words:
            assert_sound_prefix(arena)
    last = arena(*command(), status=None)
    assert last.returncode == status or "nothing to resume" in last.stderr
    for query in (TOTALS, ROWS):
        assert arena.sql(query) == arena.sql(query, db=arena.folder / "whole.db")
    assert arena.sql("SELECT count(*) FROM checkpoints") == [("summary" in words,)]


def test_resume_refuses_a_run_that_is_still_going(arena):
    process = arena.start(*NIM, "--n", "100G", "--store", "summary")
    wait_until(lambda: stored_games(arena))
    refusal = arena("resume", status=None)
    listing = arena("runs").stdout
    process.kill()
    process.communicate()
    assert refusal.returncode == 2 and "still going" in refusal.stderr
    assert "running" in listing and "killed" in arena("runs").stdout


def test_resume_refuses_games_that_it_would_not_reproduce(arena):
    break_off(arena, [*NIM, "--n", "100G"], signal.SIGINT)
    arena.sql("UPDATE runs SET spec = json_set(spec, '$.seed', 2)")
    assert "does not reproduce" in arena("resume", status=2).stderr


def test_resume_refuses_a_changed_player(arena):
    bot = arena.write("bot", f"#!/bin/sh\nexec '{PROGRAM}' bot --player random\n", executable=True)
    break_off(arena, ["--game", "nim", "--a", "cmd:./bot", "--b", "random", "--n", "1G"],
              signal.SIGINT)
    bot.write_text(bot.read_text().replace("random", "greedy"))
    assert "has changed" in arena("resume", 1, status=2).stderr


def test_resume_refuses_a_changed_submission(arena):
    arena.write("class/ada/run", f"#!/bin/sh\ncat module.py >&2\n"
                                 f"exec '{PROGRAM}' bot --player random\n", True)
    suite = arena.write("s.ini", "[match]\ngame = nim\na = class/*/run\nb = random\nn = 1G\n"
                                 "sandbox = off")
    break_off(arena, ["run", suite], signal.SIGINT)
    arena.write("class/ada/notes.log", "a log is no change")
    assert break_off(arena, ["resume"], signal.SIGINT)[1] == 130
    arena.write("class/ada/module.py", "a module is")
    assert '"ada" has changed' in arena("resume", status=2).stderr


def test_several_processes_write_at_once(arena):
    processes = [arena.start(*NIM, "--n", 200000) for _ in range(3)]
    assert [process.communicate()[1] for process in processes] == ["", "", ""]
    assert arena.sql("SELECT count(*), count(DISTINCT digest), sum(games) FROM runs") == [
        (3, 1, 600000)]
    assert_sound_prefix(arena)


def test_a_full_disk_keeps_what_was_stored(arena):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (7 << 20, 7 << 20))

    process = arena.start(*NIM, "--n", "1M", preexec_fn=limit_file_size)
    assert "free some disk space" in process.communicate()[1]
    assert process.returncode == 4
    assert 0 < stored_games(arena) < 1000000
    assert_sound_prefix(arena)
    assert arena.json("resume")["digest"] == arena.json(*NIM, "--n", "1M", "--store",
                                                        "summary")["digest"]


def test_a_locked_database_is_an_error_but_stays_readable(arena):
    arena(*NIM)
    with contextlib.closing(sqlite3.connect(arena.db, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert "keeps it locked" in arena(*NIM, status=4, env={"ARENA_LOCK_WAIT": "0.1"}).stderr
        assert len(arena.json("runs")) == 1


def test_a_read_only_database_is_an_error_but_stays_readable(arena):
    arena(*NIM)
    with tempfile.TemporaryDirectory() as folder:
        program = shutil.copy(PROGRAM, folder)
        os.chmod(shutil.copy(arena.db, folder), 0o444)
        os.chmod(folder, 0o555)

        def run(*words):  # nothing is read-only to root
            return subprocess.run([program, *map(str, words), "--db", "arena.db"], cwd=folder,
                                  capture_output=True, text=True,
                                  user=65534 if os.geteuid() == 0 else None)

        refused, listed = run(*NIM), run("runs")
        os.chmod(folder, 0o755)
    assert refused.returncode == 4 and "check that you may write" in refused.stderr
    assert listed.returncode == 0 and "nim" in listed.stdout


def test_a_damaged_database_is_an_error(arena):
    arena(*NIM, "--n", 20000)
    data = arena.db.read_bytes()
    damaged = data[:4096] + bytes(len(data) - 4096)
    arena.db.write_bytes(damaged)
    assert "damaged" in arena(*NIM, status=4).stderr
    assert "damaged" in arena("runs", status=4).stderr
    assert arena.db.read_bytes() == damaged


@pytest.mark.parametrize("kind, message", [
    ("text", "not an arena database"), ("byte", "not an arena database"),
    ("foreign", "not an arena database"), ("newer", "newer arena")])
def test_other_files_are_refused_and_untouched(arena, kind, message):
    if kind == "newer":
        arena(*NIM)
        arena.sql("PRAGMA user_version = 99")
    elif kind == "foreign":
        arena.sql("CREATE TABLE notes (text)")
    else:
        arena.db.write_text("my thesis\n" * 500 if kind == "text" else "x")
    before = {path: path.read_bytes() for path in arena.folder.glob("arena*")}
    for words in (NIM, ["runs"], ["resume"]):
        assert message in arena(*words, status=2).stderr
    assert {path: path.read_bytes() for path in arena.folder.glob("arena*")} == before


def test_any_file_name_is_just_a_name(arena):
    for name in (":memory:", "file:x?mode=ro", "new folder/100%#.db"):
        arena(*NIM, "--db", name)
        assert arena.sql("SELECT games FROM runs", db=arena.folder / name) == [(1000,)]


def test_runs_shows_where_an_unfinished_test_stands(arena):
    arena.match("nim", "random", "random", 40, "--sprt", "0,1", "--no-paired-seeds", status=3)
    arena.sql("UPDATE runs SET status = 'interrupted', verdict = NULL")
    [(ratio,)] = arena.sql("SELECT llr FROM runs")
    assert f"interrupted, LLR {ratio:+.2f} (-2.94, 2.94)" in arena("runs").stdout

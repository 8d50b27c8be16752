"""A database among other processes, other users and other files."""

import contextlib
import fcntl
import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, Arena, wait_until

NIM = ["--game", "nim", "--a", "random", "--b", "greedy", "--n", 4]
ENDINGS = ("", "-wal", "-shm", "-lock")
OWNER, OTHER = (65534, 65533) if os.geteuid() == 0 else (None, None)  # nothing stops root
SQLITE_SHARED_BYTE = 0x40000002  # every connection to a database with a log keeps it locked


def is_locked(path, byte):
    with open(path, "r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
        except OSError:
            return True
    return False


def test_naming_the_database_in_a_command_loses_no_run(arena):
    arena(*NIM)
    (arena.folder / "soft").symlink_to("arena.db")
    (arena.folder / "hard").hardlink_to(arena.db)
    arena.write("bot", f"#!/bin/sh\ntouch up\nuntil [ -e go ]; do sleep 0.02; done\n"
                       f"exec '{PROGRAM}' bot --player random\n", executable=True)
    names = " ".join(f"arena.db{ending}" for ending in ENDINGS)
    process = arena.start("--game", "nim", "--a", f"cmd:./bot {names} soft --db=hard", "--b",
                          "random", "--n", 2, "--threads", 1, "--move-time", "1m",
                          "--a-version", 1)
    try:
        wait_until((arena.folder / "up").exists)
        assert is_locked(arena.db, SQLITE_SHARED_BYTE) and is_locked(f"{arena.db}-shm", 128)
        arena("runs")
        arena(*NIM)
    finally:
        arena.write("go", "")
        process.communicate()
    assert arena.sql("SELECT status FROM runs") == [("done",)] * 3


def test_only_arenas_databases_are_left_out_of_a_fingerprint(arena):
    arena.write("bot", f"#!/bin/sh\nexec '{PROGRAM}' bot --player random\n", executable=True)

    def fingerprint():
        arena.match("nim", "cmd:./bot arena.db arena.db-wal other.db own.db", "random", 2)
        return arena.json("runs")[-1]["a_fingerprint"]

    first = fingerprint()
    arena(*NIM, "--db", "other.db")
    assert fingerprint() == first
    arena.sql("CREATE TABLE openings (line)", db=arena.folder / "own.db")
    assert fingerprint() != first


def test_a_database_is_neither_a_book_nor_an_output(arena):
    arena(*NIM)
    arena(*NIM, "--db", "other.db")
    (arena.folder / "link").symlink_to("other.db-lock")
    for name in "arena.db-wal", "arena.db-shm", "other.db", "link":
        assert "arena database" in arena(*NIM, "--openings", name, status=2).stderr
        assert "arena database" in arena("export", "--format", "csv", "--out", name,
                                         status=2).stderr
    assert "not an arena database" in arena(*NIM, "--db", "arena.db-lock", status=2).stderr
    assert len(arena.json("runs")) == len(arena.json("runs", "--db", "other.db")) == 1


class Shared(Arena):
    """A folder that everyone may write to."""

    def by(self, user, *words):
        done = subprocess.run([self.folder / "program", *map(str, words)], cwd=self.folder,
                              env=self.env, capture_output=True, text=True, user=user, group=user)
        return done.returncode, done.stdout + done.stderr

    def files(self):
        return sorted(path.name for path in self.folder.glob("arena.db*"))


@pytest.fixture
def shared():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o1777)
        shutil.copy(PROGRAM, f"{folder}/program")
        yield Shared(Path(folder))


def test_a_write_protected_database_is_left_as_it_was(shared):
    released = (ROOT / "tests/release/fixtures/1.0.0/release.db").read_bytes()
    shared.db.write_bytes(released)
    if OWNER:
        os.chown(shared.db, OWNER, OWNER)
    shared.db.chmod(0o444)
    for user in OWNER, OTHER:
        assert "connect-four" in shared.by(user, "runs")[1]
        assert shared.by(user, "replay", 9, 0)[0] == 0
        assert shared.by(user, *NIM)[0] == 4
    assert shared.files() == ["arena.db"] and shared.db.read_bytes() == released
    shared.db.chmod(0o644)
    assert shared.by(OWNER, *NIM)[0] == 0


def test_a_reader_that_may_not_write_sees_the_log(shared):
    shared(*NIM)
    with contextlib.closing(sqlite3.connect(shared.db, isolation_level=None)) as writer:
        writer.execute("UPDATE runs SET spec = json_set(spec, '$.label', 'in the log')")
        for ending in "", "-wal":
            os.chmod(shutil.copy(f"{shared.db}{ending}", shared.folder / f"copy.db{ending}"), 0o444)
        shared.db.chmod(0o444)
        for name in "arena.db", "copy.db":
            assert "in the log" in shared.by(OTHER, "runs", "--db", name)[1]
    assert sorted(path.name for path in shared.folder.glob("copy*")) == ["copy.db", "copy.db-wal"]


def test_the_file_stands_still_for_a_reader_that_may_not_write(shared):
    shared(*NIM[:-1], 20000)
    shared.db.chmod(0o444)
    with subprocess.Popen([shared.folder / "program", "export", "games"], env=shared.env,
                          stdout=subprocess.PIPE, user=OTHER) as reader:
        reader.stdout.readline()
        shared.db.chmod(0o644)
        before = shared.db.read_bytes()
        shared("delete", 1)
        assert shared.db.read_bytes() == before
        assert len(reader.stdout.readlines()) == 20000
    assert shared.json("runs") == [] and shared.files() == ["arena.db", "arena.db-lock"]


def test_side_files_follow_the_mode_of_the_database(shared):
    assert shared.by(OWNER, *NIM)[0] == 0
    for ending in ENDINGS[1:]:
        side = shared.write(f"arena.db{ending}", bytes(32768 if ending == "-shm" else 0))
        shutil.chown(side, shared.db.stat().st_uid)
        side.chmod(0o444)
    shared.db.chmod(0o666)
    assert shared.by(OWNER, *NIM)[0] == 0
    assert Path(f"{shared.db}-lock").stat().st_mode & 0o777 == 0o666
    assert shared.by(OTHER, *NIM)[0] == 0


def test_nothing_is_written_without_arenas_own_lock(arena):
    arena(*NIM)
    with open(f"{arena.db}-lock", "w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX, 0, 1 << 41)
        assert "another arena" in arena(*NIM, status=4, env={"ARENA_LOCK_WAIT": "0.05"}).stderr
        assert len(arena.json("runs")) == 1


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_during_an_export_leaves_only_the_old_file(arena, how):
    arena(*NIM[:-1], 300000)
    kept = arena.write("out/games.csv", "run,mine")
    process = arena.start("export", "games", "--out", kept)
    wait_until(lambda: list(kept.parent.glob("*.tmp")) or process.poll() is not None)
    process.send_signal(how)
    process.communicate()
    assert process.returncode == -how
    assert list(kept.parent.iterdir()) == [kept] and kept.read_text() == "run,mine"

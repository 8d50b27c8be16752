"""A database of version 1 becomes one of version 2."""

import contextlib
import sqlite3
from pathlib import Path

import pytest
from harness import ROOT, wait_until

RELEASED = (ROOT / "tests/release/fixtures/1.0.0/release.db").read_bytes()
NIM = ["--game", "nim", "--a", "random", "--b", "greedy", "--n", 4]
GATE = ["gate", "--game", "nim", "--new", "perfect", "--old", "random", "--seed", 1]
SCHEMA = ("SELECT m.type, m.name, c.name, c.type, c.[notnull] FROM sqlite_master m"
          " LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, 2, 3")


@pytest.fixture
def old(arena):
    arena.db.write_bytes(RELEASED)
    return arena


def dump(arena):
    with contextlib.closing(sqlite3.connect(arena.db)) as database:
        return list(database.iterdump()), database.execute("PRAGMA user_version").fetchall()


def test_only_a_write_upgrades(old):
    old("runs")
    old("delete", 1, "--dry-run")
    old("delete", 99, status=2)
    old("resume", 1, status=2)
    old("merge", old.db, "--db", "new.db")
    assert old.db.read_bytes() == RELEASED
    book, = old.sql("SELECT DISTINCT spec ->> 'openings' FROM runs WHERE id IN (6, 7, 9)")
    old(*NIM)
    assert old.sql("PRAGMA user_version") == [(3,)]
    for db in old.db, old.folder / "new.db":
        assert old.sql("SELECT text FROM books", db=db) == [book]
        assert old.sql("SELECT id FROM runs JOIN books ON hash = book WHERE length(spec) < 2000"
                       " ORDER BY id", db=db) == [(6,), (7,), (9,)]
    assert old.sql(SCHEMA) == old.sql(SCHEMA, db=old.folder / "new.db")


def test_whatever_is_missing_is_added_and_the_users_own_is_kept(arena):
    arena(*NIM)
    arena.sql("CREATE TABLE notes (text)")
    arena.sql("ALTER TABLE runs ADD COLUMN remark TEXT")
    whole = arena.sql(SCHEMA)
    for change in ("ALTER TABLE runs DROP COLUMN llr", "DROP TABLE training_points",
                   "DROP VIEW speeds", "CREATE VIEW speeds AS SELECT 1", "DROP INDEX runs_by_book"):
        arena.sql(change)
    arena(*NIM)
    assert arena.sql(SCHEMA) == whole


def test_a_kill_in_the_middle_leaves_version_1_whole(old):
    # A book that overflows SQLite's cache into the log, and then a row that is never done with.
    old.sql("UPDATE runs SET spec = json_set(spec, '$.openings', ?) WHERE id = 6", "#\n" * 1500000)
    old.sql("CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)"
            " SELECT count(*) FROM n")
    old.sql("CREATE TRIGGER stall AFTER UPDATE ON runs WHEN new.id = 9"
            " BEGIN SELECT * FROM endless; END")
    before = dump(old)
    log = Path(f"{old.db}-wal")
    process = old.start(*NIM)
    try:
        wait_until(lambda: log.exists() and log.stat().st_size > 500000)
    finally:
        process.kill()
        process.communicate()
    assert len(old.json("runs")) == 12
    assert dump(old) == before
    old.sql("DROP TRIGGER stall")
    assert old.json(*NIM)["run"] == 13
    assert old.sql("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("merged", [False, True])
def test_a_file_that_deletes_have_broken_works_again(old, merged):
    old.sql("DELETE FROM runs WHERE id >= 7")
    old.sql("DELETE FROM suites WHERE id >= 2")
    # What version 1 made of the next match: it has the id, and the games, of the gate's check.
    old.sql("CREATE TABLE copy AS SELECT * FROM runs WHERE id = 3")
    old.sql("UPDATE copy SET id = 7, uuid = 'another', games = 0, status = 'running'")
    old.sql("INSERT INTO runs SELECT * FROM copy")
    if merged:
        old("merge", old.db.rename(old.folder / "broken.db"))
    old(*GATE)
    assert old.sql("SELECT gate, run FROM checks") == [(1, 6), (2, 8) if merged else (4, 13)]
    assert not old.sql("SELECT * FROM games WHERE run_id = 7")


def test_a_damaged_run_does_not_stop_the_upgrade(old):
    old.sql("UPDATE runs SET spec = substr(spec, 1, 999) WHERE id = 6")
    old(*NIM)
    assert len(old.json("runs")) == 12


def test_a_book_is_stored_once_and_travels_with_its_runs(arena):
    text = "".join(f"{a}-{b}-{c}\n" for a in range(1, 4) for b in range(1, 5) for c in range(1, 6))
    book = arena.write("book.txt", text)
    arena("run", arena.write("s.ini", "[round-robin]\ngame = nim\nn = 4\nopenings = book.txt\n"
                                      "players = random, greedy, perfect\n"))
    book.unlink()
    arena("merge", arena.db, "--db", "copy.db")
    for db in arena.db, arena.folder / "copy.db":
        assert arena.sql("SELECT text FROM books", db=db) == [(text,)]
        assert not arena.sql("SELECT id FROM runs WHERE instr(spec, '3-4-4')", db=db)
        arena("replay", 3, 2, "--db", db)

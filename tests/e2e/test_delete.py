"""arena delete, deletes in SQL, and runs that are damaged."""

import json

import pytest
from harness import wait_until

NIM = ["--game", "nim", "--a", "random", "--b", "greedy", "--n", 4]
CHILDREN = ("games", "forfeits", "checkpoints", "suite_runs")
GATE = ("[defaults]\ngame = nim\nb = random\nthreshold = 80%\nopening-moves = 0\nseed = 1\n"
        "[at-least strong]\na = perfect\n[at-least weak]\na = random\n")


def ids(arena, table="runs"):
    return [number for number, in arena.sql(f"SELECT id FROM {table} ORDER BY id")]


def play_suite(arena, players, *words):
    arena("run", arena.write("s.ini", f"[round-robin]\ngame = nim\nn = 4\nplayers = {players}\n"),
          *words)


def test_a_run_goes_with_all_that_hangs_on_it(arena):
    book = arena.write("book.txt", "1-2-3\n")
    arena(*NIM, "--openings", book)
    arena(*NIM, "--openings", book)
    arena("--game", "nim", "--a", "cmd:echo '{\"name\": \"x\"}'", "--b", "random", "--n", 2)
    arena(*NIM)
    arena.sql("INSERT INTO checkpoints VALUES (3, x'00')")
    assert arena.sql("SELECT DISTINCT run_id FROM forfeits") == [(3,)]
    before = arena.db.read_bytes()
    assert arena("delete", "2-3", "--dry-run").stdout == "Would delete runs 2-3, with 6 games.\n"
    assert arena.db.read_bytes() == before
    assert arena.json("delete", "3,2", 2) == {"runs": [2, 3], "suites": [], "kept_runs": [],
                                              "shortened_suites": [], "games": 6, "dry_run": False}
    for table in CHILDREN:
        assert not arena.sql(f"SELECT * FROM {table} WHERE run_id IN (2, 3)")
    assert arena.sql("SELECT text FROM books") == [("1-2-3\n",)]
    arena("delete", "1-3")
    assert ids(arena) == [4] and not arena.sql("SELECT * FROM books")


@pytest.mark.parametrize("words, message", [
    ([], "name the runs"), ([1, 2], "no run 2"), (["5-9"], "no run 5 to 9"), (["3-1"], "RUN:"),
    (["all"], "RUN:"), (["1,"], "RUN:"), ([1, "--suite", 1], "no suite 1")])
def test_a_bad_request_deletes_nothing(arena, words, message):
    arena(*NIM)
    assert message in arena("delete", *words, status=2).stderr
    assert ids(arena) == [1]


def test_a_reused_run_lasts_as_long_as_a_suite_has_it(arena):
    play_suite(arena, "random, greedy, perfect")
    play_suite(arena, "random, greedy, minimax", "--reuse")
    first = arena.json("delete", "--suite", 1)
    assert (first["runs"], first["kept_runs"], first["suites"]) == ([2, 3], [1], [1])
    assert [run["suite"] for run in arena.json("runs")] == [2, 2, 2]
    assert arena.json("delete", 1)["shortened_suites"] == [2]
    assert len(arena.json("resume", 4)["runs"]) == 2
    assert arena.json("delete", 4, 5)["suites"] == [2]
    assert not ids(arena, "suites") and not arena.sql("SELECT * FROM suite_runs")


def test_a_gate_is_never_judged_by_a_part_of_its_checks(arena):
    arena("gate", arena.write("g.ini", GATE), status=1)
    assert "--suite 1" in arena("delete", 2, status=2).stderr
    arena.sql("DELETE FROM runs WHERE id = 2")
    assert "no verdict" in arena("resume", 1, status=4).stderr
    assert arena.json("delete", "--suite", 1)["runs"] == [1]


def test_what_is_being_played_is_refused(arena):
    arena.write("s.ini", "[round-robin]\ngame = nim\nn = 100G\nstore = summary\n"
                         "players = random, greedy, perfect\n")
    process = arena.start("run", "s.ini", "--threads", 1)
    try:
        wait_until(lambda: '"running"' in arena("runs", "--json", status=None).stdout)
        for words in [1], [3], ["--suite", 1]:
            assert "is being played" in arena("delete", *words, status=2).stderr
    finally:
        process.kill()
        process.communicate()
    assert arena.json("delete", "--suite", 1)["runs"] == [1, 2, 3]


def test_an_id_is_never_used_again(arena):
    play_suite(arena, "random, greedy")
    arena.sql("DELETE FROM suites")
    assert arena.json("runs")[0]["suite"] is None
    arena.sql("DELETE FROM runs")
    play_suite(arena, "random, greedy")
    assert (ids(arena), ids(arena, "suites")) == ([2], [2])
    arena("delete", 2)
    arena(*NIM, "--db", "other.db")
    arena("merge", "other.db")
    assert arena.sql("SELECT DISTINCT run_id FROM games") == [(3,)]


@pytest.mark.parametrize("damage", [
    "UPDATE runs SET spec = '{' WHERE id = 2", "UPDATE runs SET tally = x'00' WHERE id = 2",
    "UPDATE runs SET book = NULL", "UPDATE books SET text = '3-3-3'", "DELETE FROM books"])
def test_a_damaged_run_is_skipped_with_a_warning(arena, damage):
    for words in [], ["--openings", arena.write("book.txt", "1-2-3\n")], []:
        arena(*NIM, *words)
    arena.sql(damage)
    listed, exported = arena("runs", "--json"), arena("export", "games", "--json")
    assert [run["run"] for run in json.loads(listed.stdout)] == [1, 3]
    assert {json.loads(line)["run"] for line in exported.stdout.splitlines()} == {1, 3}
    for done in listed, exported, arena("export", "--run", 2, status=4):
        assert done.stderr.count("run 2 in") == 1 and "damaged" in done.stderr
    arena("delete", 2)
    assert arena("runs").stderr == ""

"""What release 1.0.0 played, stored and printed still holds."""

import shutil
import subprocess

import pytest
from harness import ROOT
from outside import values
from pinned import (IN_ORDER, Release, assert_flags_are_kept, assert_holds_every_row, keys_of,
                    within)

RELEASE = Release("1.0.0")
FIXTURES, load = RELEASE.folder, RELEASE.load
DIGESTS = load("digests.json")
RUNS = load("runs.json")
TABLES = ["runs", "games", "forfeits", "suites", "suite_runs", "withdrawals", "checkpoints",
          "benchmarks", "benchmark_figures", "trainings", "training_points",
          "results", "speeds", "checks", "forfeit_causes", "benchmark_history"]


@pytest.fixture
def released(arena):
    RELEASE.lay_out(arena)
    shutil.copy(ROOT / "data/td.weights", arena.folder)
    arena.write("class/ann/run", (FIXTURES / "bot.sh").read_text(), executable=True)
    arena.write("class/bob/notes.txt", "nothing to run\n")
    return arena


def assert_runs_are_listed(arena):
    listed = arena.json("runs")[:len(RUNS)]
    for new, old in zip(listed, RUNS, strict=True):
        # The release's interval for a few pairs from a book was too narrow.
        few = new["book"] and new["games"] <= 40
        widened = {key: min(new[key], old[key]) for key in old if few and key.endswith("_low")}
        assert within(new, old) == {**old, **widened, "command": new["command"]}
        assert set(old["command"].split()) <= set(new["command"].split())


@pytest.mark.parametrize("game", sorted({row["game"] for row in DIGESTS}))
def test_built_in_players_play_the_same_games(arena, game):
    for row in DIGESTS:
        if row["game"] == game:
            starts = [], ["--opening-moves", 3], ["--openings", FIXTURES / row["book"]]
            assert [arena.match(game, row["a"], "random", row["n"], *start, *IN_ORDER)["digest"]
                    for start in starts] == row["digests"], row["a"]


def test_fingerprints_are_the_same(released):
    for row in load("fingerprints.json"):
        released.match(row["game"], row["a"], "random", 2, *row["flags"])
        assert released.json("runs")[-1]["a_fingerprint"] == row["fingerprint"], row["a"]


def test_reading_gives_what_the_release_gave_and_changes_nothing(released):
    assert_runs_are_listed(released)
    for old in load("replays.json"):
        assert within(released.json("replay", old["run"], old["game_index"]), old) == old
    old_rows = (FIXTURES / "games.csv").read_text().splitlines()
    new_rows = released("export", "games", "--run", 4).stdout.splitlines()
    assert [new[:len(old)] for new, old in zip(new_rows, old_rows, strict=True)] == old_rows
    # A row with one turn is now padded, since GNU Backgammon misreads a short one.
    mat = released("export", "--run", 2, "--limit", 2, "--format", "mat").stdout
    assert [row.rstrip() for row in mat.splitlines()] == [
        row.rstrip() for row in (FIXTURES / "games.mat").read_text().splitlines()]
    released("report", "--out", "report")
    page = (released.folder / "report/index.html").read_text()
    for words in "kept", "illegal move", "with a book", "bob", "net.weights":
        assert words in page
    assert released.db.read_bytes() == (FIXTURES / "release.db").read_bytes()


def test_writing_keeps_every_row(released):
    assert released.match("nim", "random", "random", 2)["run"] == len(RUNS) + 1
    assert_holds_every_row(released, TABLES)
    assert_runs_are_listed(released)


def test_merging_keeps_every_row(released):
    released.db.unlink()
    released("merge", "release.db")
    assert_holds_every_row(released, TABLES)
    assert_runs_are_listed(released)


@pytest.mark.parametrize("merged", [False, True])
def test_unfinished_runs_resume_to_the_digests_of_unbroken_ones(released, merged):
    if merged:
        released.db.unlink()
        released("merge", "release.db")
    (released.folder / "connect-four.txt").unlink()
    runs = [*released.json("resume")["runs"], released.json("resume")]
    assert {f"{run['game']}: {run['a']} against {run['b']}": run["digest"]
            for run in runs} == load("unbroken.json")
    released("resume", status=2)


def test_the_baseline_still_knows_its_player_and_fails_a_weaker_one(released):
    assert released.json("gate", "gate.ini")["checks"][0]["note"] == "plays exactly as before"
    checks = (FIXTURES / "gate.ini").read_text()
    released.write("gate.ini", checks.replace("a = greedy", "a = greedy:noise=0.7", 1))
    assert released.json("gate", "gate.ini", status=1)["checks"][0]["verdict"] == "fail"


def test_a_plugin_built_with_the_released_header_plays_as_greedy_once_recompiled(released):
    def compile_with(headers):
        subprocess.run(["cc", "-shared", "-fPIC", "-I", headers, "plugin.c", "-o", "plugin.so"],
                       cwd=released.folder, check=True)

    released.write("arena/plugin.h", (FIXTURES / "plugin.h").read_text())
    compile_with(".")
    refusal = released("--game", "nim", "--a", "plugin:plugin.so", "--b", "random", status=2).stderr
    assert "version 1 of the plugin interface" in refusal and "recompile" in refusal
    compile_with(ROOT / "include")
    for row in DIGESTS:
        if row["a"] == "greedy":
            assert released.match(row["game"], "plugin:plugin.so", "random",
                                  row["n"])["digest"] == row["digests"][0]


@pytest.mark.parametrize("game", load("transcripts.json"))
def test_the_protocol_is_the_same_at_both_ends(arena, game):
    old = load("transcripts.json")[game]
    replies = "".join(reply + "\n" for reply in old["heard"])
    arena.write("replies", replies)
    arena("--game", game, "--a", "cmd:cat replies; cat >asked", "--b", "random", "--n", 2,
          "--seed", 1, "--threads", 1)
    assert (arena.folder / "asked").read_text().splitlines() == old["said"]

    def moves(text):
        return [reply for reply in values(text) if "name" not in reply]

    answered = arena("bot", "--player", "greedy", "--game", game, "--extras",
                     stdin="\n".join(old["said"]))
    assert moves(answered.stdout) == moves(replies)


@pytest.mark.parametrize("command", load("keys.json"))
def test_json_keys_are_kept(released, command):
    assert set(load("keys.json")[command]) <= keys_of(released, command.split())


def test_flags_are_kept(arena):
    assert_flags_are_kept(arena, load("flags.json"))

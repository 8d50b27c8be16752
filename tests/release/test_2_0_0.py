"""What release 2.0.0 played, stored and printed still holds."""

import csv
import hashlib
import lzma
import re
import subprocess

import pytest
from harness import PROGRAM
from pinned import (IN_ORDER, Release, assert_flags_are_kept, assert_holds_every_row, keys_of,
                    within)

RELEASE = Release("2.0.0")
FIXTURES, load = RELEASE.folder, RELEASE.load
DIGESTS = load("digests.json")
RUNS = load("runs.json")
UNBROKEN = load("unbroken.json")
WRITTEN_IN = "/tmp/release-2.0.0"
TABLES = ["runs", "games", "forfeits", "suites", "suite_runs", "withdrawals", "checkpoints",
          "books", "benchmarks", "benchmark_figures", "trainings", "training_points", "tunings",
          "tuning_points", "results", "speeds", "checks", "forfeit_causes", "benchmark_history"]


@pytest.fixture
def released(arena):
    RELEASE.lay_out(arena)
    arena.env["ARENA"] = PROGRAM
    return arena


@pytest.fixture
def moved(released):
    """As if the release had been run in the test's folder."""
    released.sql("UPDATE runs SET spec = replace(spec, ?, ?)", WRITTEN_IN, str(released.folder))
    return released


def compile_library(arena, source, library):
    subprocess.run(["cc", "-shared", "-fPIC", "-I.", source, "-o", library], cwd=arena.folder,
                   check=True)


def assert_runs_are_listed(arena):
    for new, old in zip(arena.json("runs")[:len(RUNS)], RUNS, strict=True):
        assert within(new, old) == {**old, "command": new["command"]}


@pytest.mark.parametrize("game", sorted({row["game"] for row in DIGESTS}))
def test_built_in_players_play_the_same_games(released, game):
    if "hex.so" in game:
        compile_library(released, "games/hex/hex.c", "games/hex/hex.so")
    for row in DIGESTS:
        if row["game"] == game:
            assert [released.match(game, row["a"], row["b"], row["n"], *start, *IN_ORDER)["digest"]
                    for start in row["starts"]] == row["digests"], row["a"]


def without_prose(record):
    """Leaves out arena's version, and who an SGF comment says has won, which RE has too."""
    return re.sub(r"arena:[\d.]+|A is \w+\. (?=It ends by)|(?<=two passes: )[^]]*(?= by )", "",
                  record)


def test_reading_gives_what_the_release_gave_and_changes_nothing(moved):
    before = moved.db.read_bytes()
    assert_runs_are_listed(moved)
    for old in load("replays.json"):
        assert within(moved.json("replay", old["run"], old["game_index"], "--trust"), old) == old
    for run, form in (1, "pgn"), (2, "sgf"), (3, "mat"):
        exported = moved("export", "--run", run, "--limit", 4, "--format", form).stdout
        assert without_prose(exported) == without_prose((FIXTURES / f"games.{form}").read_text())
    old = list(csv.DictReader((FIXTURES / "standings.csv").read_text().splitlines()))
    new = list(csv.DictReader(moved("standings", 2, "--format", "csv").stdout.splitlines()))
    assert within(new, old) == old
    moved("report", "--out", "report")
    page = (moved.folder / "report/index.html").read_text()
    for words in "go:size=7", "illegal move", "bob", "net.weights", "pig:goal=20", "noise":
        assert words in page
    assert moved.db.read_bytes() == before


def test_writing_keeps_every_row(released):
    assert released.match("nim", "random", "random", 2)["run"] == len(RUNS) + 1
    assert_holds_every_row(released, TABLES)
    assert_runs_are_listed(released)


def test_merging_keeps_every_row(released):
    released.db.unlink()
    released("merge", "release.db")
    assert_holds_every_row(released, TABLES)
    assert_runs_are_listed(released)


def test_a_loaded_game_resumes(moved):
    assert moved.json("resume", 13, "--trust")["digest"] == UNBROKEN["loaded game"]


def test_a_swiss_suite_resumes(moved):
    assert {f"{run['a']} against {run['b']}": run["digest"]
            for run in moved.json("resume", 17)["runs"]} == UNBROKEN["swiss"]


def test_a_tuning_resumes(released):
    tuning = released.json("tune", "/dev/stdin", "--resume", status=3,
                           stdin=(FIXTURES / "tune.ini").read_text())
    assert (tuning["tuning"], within(tuning["parameters"], UNBROKEN["tuning"])) == (
        1, UNBROKEN["tuning"])


def test_a_training_resumes(released):
    released.write("net.weights.checkpoint",
                   lzma.decompress((FIXTURES / "net.weights.checkpoint.xz").read_bytes()))
    released("train", "--resume", "--out", "net.weights")
    weights = (released.folder / "net.weights").read_bytes()
    assert hashlib.sha256(weights).hexdigest() == UNBROKEN["training"]


def test_fastchess_resumes_from_its_config(moved):
    config = (FIXTURES / "config.json").read_text()
    moved.write("config.json", config.replace(f"{WRITTEN_IN}/release.db", str(moved.db)))
    moved("fastchess", "-config", "file=config.json")
    assert moved.json("runs")[len(RUNS) - 1]["digest"] == UNBROKEN["fastchess"]


def test_weights_play_as_they_did(released):
    played = released.match("backgammon", "td2:weights=net.weights", "random", 8)
    assert played["digest"] == load("weights.json")["digest"]


def test_the_baseline_still_knows_its_player_and_fails_a_weaker_one(released):
    assert [check["note"] for check in released.json("gate", "gate.ini")["checks"]] == [
        "plays exactly as before"] * 2
    checks = (FIXTURES / "gate.ini").read_text()
    released.write("gate.ini", checks.replace("a = greedy", "a = greedy:noise=0.7"))
    assert [check["verdict"] for check in released.json("gate", "gate.ini", status=1)["checks"]
            ] == ["fail"] * 2


def test_a_plugin_built_with_the_released_header_plays_as_greedy(released):
    compile_library(released, "plugin.c", "plugin.so")
    for row in DIGESTS:
        if row["a"] == "greedy" and row["game"] in ("chess", "go:size=7"):
            assert released.match(row["game"], "plugin:plugin.so", row["b"],
                                  row["n"])["digest"] == row["digests"][0]


@pytest.mark.parametrize("command", load("keys.json"))
def test_json_keys_are_kept(moved, command):
    assert set(load("keys.json")[command]) <= keys_of(moved, command.split())


def test_flags_are_kept(arena):
    assert_flags_are_kept(arena, load("flags.json"))

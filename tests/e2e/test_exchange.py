"""arena export and arena merge."""

import csv
import io
import json
import os
import re
import shutil
import signal
import subprocess

import pytest
from harness import wait_until

GNUBG = shutil.which("gnubg", path=os.environ["PATH"] + ":/usr/games")
CONTENTS = ("SELECT uuid, digest, game_index, games.points, hash, move_list"
            " FROM runs JOIN games ON run_id = id ORDER BY 1, 3")


def test_csv_is_safe_in_a_spreadsheet(arena):
    arena.match("nim", "random", "greedy", 10, "--label", '=cmd|"x",\né', "--a-name", " @sum(1)")
    row, = csv.DictReader(io.StringIO(arena("export").stdout))
    assert (row["label"], row["a"]) == ('\'=cmd|"x",\né', "' @sum(1)")
    assert float(row["elo"] or "-inf") < 0 and row["games"] == "10"


def test_games_as_csv_and_json_lines(arena):
    arena.match("backgammon", "random", "bop", 30)
    expected = arena.sql("SELECT game_index, points, moves FROM games")
    arena("export", "games", "--out", "games.jsonl")
    lines = map(json.loads, (arena.folder / "games.jsonl").read_text().splitlines())
    rows = csv.DictReader(io.StringIO(arena("export", "games", "--run", 1).stdout))
    for games in (lines, rows):
        assert [tuple(int(game[key]) for key in ("game_index", "points", "moves"))
                for game in games] == expected


def test_a_refused_export_leaves_the_file_alone(arena):
    arena.match("nim", "random", "random", 2)
    kept = arena.write("kept.mat", "mine")
    assert "holds backgammon" in arena("export", "--out", kept, status=2).stderr
    assert "database" in arena("export", "--format", "csv", "--out", arena.db, status=2).stderr
    assert kept.read_text() == "mine"


def test_a_folder_gets_a_file_for_each_game(arena):
    for seed in (1, 2):
        arena.match("backgammon", "random", "bop", 4, seed=seed)
    assert "one run" in arena("export", "--format", "mat", status=2).stderr
    assert "csv, jsonl, mat" in arena("export", "--out", "games.bin", status=2).stderr
    arena("export", "--format", "MAT", "--limit", 3, "--out", "games/")
    expected = arena.sql("SELECT run_id, game_index, abs(points) FROM games WHERE game_index < 3")
    assert len(list((arena.folder / "games").iterdir())) == len(expected) == 6
    for run, index, points in expected:
        text = (arena.folder / f"games/{run}-{index}.mat").read_text()
        assert text.startswith(" 0 point match\n\n Game 1\n") and "Game 2" not in text
        assert re.findall(r"Wins (\d)", text) == [str(points)]


@pytest.mark.skipif(not GNUBG, reason="gnubg is not installed")
def test_gnubg_imports_a_mat_file_and_agrees_on_the_score(arena):
    result = arena.match("backgammon", "greedy", "greedy:noise=0.2", 20, "--a-name", "a: 1 é")
    arena("export", "--run", 1, "--out", "games.mat")
    said = subprocess.run(
        [GNUBG, "-t", "-q", "-r"], input="set jacoby off\nimport mat games.mat\nshow score\n",
        cwd=arena.folder, env={"HOME": str(arena.folder), "LC_ALL": "C"}, text=True,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    assert "WARNING" not in said
    games, a, b = re.findall(r"after (\d+) games\) is: A_\S+ (\d+), B_\S+ (\d+)", said)[-1]
    won = [sum(points * result["by_points"][str(sign * points)] for points in (1, 2, 3))
           for sign in (1, -1)]
    assert [int(games), int(a), int(b)] == [20, *won]


def test_merge_adds_each_run_once(arena):
    arena.match("kalah", "random", "random", 10)
    arena.match("nim", "random", "random", 20, "--db", "one.db", "--keep-moves")
    arena("gate", "--game", "nim", "--new", "perfect", "--old", "random", "--db", "two.db",
          "--seed", 1)
    apart = sorted(row for db in ("arena.db", "one.db", "two.db")
                   for row in arena.sql(CONTENTS, db=arena.folder / db))
    assert arena.json("merge", "one.db", "two.db", "one.db") == {
        "added": 2, "extended": 0, "known": 1, "others": 1}
    assert arena.json("merge", "two.db")["added"] == 0
    assert arena.sql(CONTENTS) == apart
    assert arena.sql("SELECT run, a, verdict FROM checks") == [(3, "perfect", "pass")]


def test_merge_is_all_or_nothing(arena):
    arena.match("kalah", "random", "random", 10)
    for name in ("good.db", "bad.db"):
        arena.match("nim", "random", "random", 50000, "--db", name)
    data = (arena.folder / "bad.db").read_bytes()
    arena.write("bad.db", data[:-40960] + bytes(40960))
    assert "nothing was merged" in arena("merge", "good.db", "bad.db", status=4).stderr
    assert "no database at" in arena("merge", "good.db", "none.db", status=2).stderr
    assert arena.sql("SELECT count(*) FROM games") == [(10,)]


def test_merge_takes_the_further_copy_of_an_unfinished_run(arena):
    process = arena.start("--game", "kalah", "--a", "mcts:sims=200", "--b", "random", "--n", 1000)
    wait_until((arena.folder / "arena.db-lock").exists)
    process.send_signal(signal.SIGINT)
    process.communicate()
    arena("merge", "arena.db", "--db", "away.db")
    arena("resume", "--db", "away.db")
    assert arena.json("merge", "away.db")["extended"] == 1
    assert arena.sql(CONTENTS) == arena.sql(CONTENTS, db=arena.folder / "away.db")


def test_a_game_filter_with_options_takes_only_those(arena):
    for game in "nim", "nim:misere=on":
        arena.match(game, "random", "random", 2)
    for game, runs in ("nim", [1, 2]), ("NIM:misere=off", [1]), ("nim:misere", [2]):
        assert [run["run"] for run in arena.json("runs", "--game", game)] == runs
        assert len(arena("export", "--json", "--game", game).stdout.splitlines()) == len(runs)


def test_games_are_named_and_filtered_as_in_a_report(arena):
    arena.match("nim", "random", "greedy", 2, "--b-name", "mine")
    arena("run", arena.write("s.ini", "[match]\ngame = kalah, nim\na = greedy\nb = random\nn = 2"))
    for words, runs in [(("--run", "1,3"), "1, 3"), (("--suite", 1), "2, 3"),
                        (("--run", "2-9", "--game", "nim"), "3"), (("--player", "mine"), "1")]:
        rows = csv.DictReader(io.StringIO(arena("export", "games", *words).stdout))
        assert [(int(row["run"]), row["game"], row["a"], row["b"]) for row in rows] == arena.sql(
            f"SELECT id, game, a, b FROM runs JOIN games ON id = run_id WHERE id IN ({runs})")

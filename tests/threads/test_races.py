"""Every threaded path, for `make tsan`: a race makes the program exit with 66."""

import signal
import sqlite3
import subprocess

import pytest
from harness import ROOT, wait_until
from outside import ARENA, python, unruly
from own_games import example, library, program

THREADS = ("--threads", 4)
MANY = ROOT / "tests/support/many_bot.py"


@pytest.mark.parametrize("game, a, b, n, flags", [
    ("backgammon", "random", "bop", 1000, ["--keep-moves"]),
    ("backgammon", "td", "greedy:noise=0.1", 12, ["--luck-adjust"]),
    ("tic-tac-toe", "perfect", "random", 100000, ["--store", "summary"]),
    ("connect-four", "mcts:sims=30", "minimax:depth=3", 40, ["--opening-moves", 2]),
    ("backgammon", f"cmd:{ARENA} bot --player bop", "random", 20, ["--move-time", 60]),
    ("backgammon", f"tcp:{ARENA} bot --player bop --connect", "random", 8, ["--move-time", 60]),
])
def test_a_match(arena, game, a, b, n, flags):
    assert arena.match(game, a, b, n, *THREADS, *flags)["games"] == n


@pytest.mark.parametrize("storage, status", [("_Thread_local", 0), ("", 66)])
def test_a_plugin_and_that_a_race_would_be_seen(arena, storage, status):
    example = (ROOT / "examples/plugin.c").read_text()
    # The sleep makes the threads overlap. On a busy machine they might otherwise take turns, and
    # the schedule's lock would then order their writes.
    counting = f"static {storage} volatile unsigned turns; turns++; usleep(1000); return choice;"
    source = arena.write("plugin.c",
                         "#include <unistd.h>\n" + example.replace("return choice;", counting))
    subprocess.run(["clang", "-fsanitize=thread", "-shared", "-fPIC", f"-I{ROOT}/include", source,
                    "-o", arena.folder / "plugin.so"], check=True)
    arena("--game", "kalah", "--a", "plugin:./plugin.so", "--b", "random", "--n", 100, *THREADS,
          status=status)


def test_games_of_a_user_s_own(arena):
    hex_game = library(arena, "examples/hex.c", flags=("clang", "-fsanitize=thread"))
    for game in (hex_game, example(arena, "pig.py") + ":goal=10"):
        arena.write("suite.ini",
                    f"[round-robin]\ngame = {game}\nplayers = random greedy mcts:sims=3\n")
        arena("run", "suite.ini", "--n", 200, *THREADS)
    broken = program(arena, "def result(self, board): return 2 if 'o' in board else None")
    arena("--game", broken, "--a", "random", "--b", "random", *THREADS, status=4)


def test_a_player_that_forfeits(arena):
    result = arena.match("subtract-square:start=20", unruly("exit"), "random", 8, *THREADS)
    assert result["forfeits_a"] == 8


@pytest.mark.parametrize("a, b, forfeits", [
    ([], "mcts:sims=20", 0), (["fault=crash", "in=20"], "greedy:noise=0.1", 1),
    (["info=1"], python(MANY), 0), (["fault=twice", "in=9"], python(MANY, "single=1"), 1)])
def test_games_in_flight(arena, a, b, forfeits):
    result = arena.match("tic-tac-toe", python(MANY, *a), b, 60, *THREADS)
    assert (result["games"], result["forfeits_a"]) == (60, forfeits)


def test_matches_that_overlap_and_keep_their_programs(arena):
    arena.write("suite.ini", f"[player slow]\nspec = {python(MANY, 'sleep=0.03')}\n"
                f"[player single]\nspec = {python(MANY, 'single=1')}\n"
                "[round-robin]\ngame = tic-tac-toe\nplayers = slow single random greedy\n")
    arena("run", "suite.ini", "--n", 2, *THREADS)
    assert arena.sql("SELECT DISTINCT status FROM runs") == [("done",)]


def test_a_player_that_does_not_start(arena):
    arena("--game", "nim", "--a", "cmd:false", "--b", "random", *THREADS, status=4)


def test_a_sequential_test_stops_its_workers(arena):
    result = arena.match("kalah", "greedy", "random", 10**9, "--sprt", "0,5", *THREADS)
    assert result["games"] < 10**9


def test_a_suite(arena):
    arena("run", ROOT / "configs/quick.ini", "--n", 4, *THREADS)
    assert arena.sql("SELECT DISTINCT status FROM runs") == [("done",)]


def stored_games(arena):
    try:
        return arena.db.exists() and arena.sql("SELECT total(games) FROM runs")[0][0]
    except sqlite3.OperationalError:
        return 0


@pytest.mark.parametrize("player", ["mcts:sims=20", f"cmd:{ARENA} bot --player random"])
def test_ctrl_c_and_resume(arena, player):
    for words in (["--game", "kalah", "--a", player, "--b", "random", "--n", "1G"], ["resume"]):
        before = stored_games(arena)
        process = arena.start(*words, *THREADS)
        wait_until(lambda: process.poll() is not None or stored_games(arena) > before)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
        assert process.returncode == 130, errors


def test_training(arena):
    assert arena.json("train", "--games", 110, "--exam-games", 8, *THREADS)["games"] == 110


@pytest.mark.parametrize("player", ["mcts:sims=5,noise={centre}",
                                    f"cmd:python3 -S {ROOT}/examples/weighted_bot.py"])
def test_tuning(arena, player):
    arena.write("tune.txt", "centre = 0.5, 0, 1\n")
    result = arena.json("tune", "tune.txt", "--game", "connect-four", "--player", player, "--n", 48,
                        "--test-games", 2, "--log", "talk.log", *THREADS, status=3)
    assert result["games"] == 48


def test_analysis(arena):
    arena.match("connect-four", "greedy", "random", 16)
    assert arena.json("analyse", 1, "--judge", "minimax:depth=2", *THREADS)["games"] == 16


def test_a_check_of_speed(arena):
    arena("gate", "--game", "kalah", "--new", "mcts:sims=30", "--old", "random", "--margin", "30%",
          "--speed-margin", "20%", *THREADS, status=1)

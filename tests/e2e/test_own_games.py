"""Sound games of a user's own, through every command."""

import csv
import io
import math
import os
import re
import signal
import statistics
import subprocess
import sys

import pytest
from harness import PROGRAM, ROOT, wait_until
from outside import ARENA
from own_games import BOT, PYTHON, example, library, program

both_kinds = pytest.mark.parametrize("make", [program, library])


def perft(arena, game, depth):
    return arena.json("perft", "--game", game, "--depth", depth)["nodes"]


def test_othello_has_the_published_counts(arena):
    assert perft(arena, example(arena, "othello.py"), 7) == [4, 12, 56, 244, 1396, 8200, 55092]


def test_othello_passes(arena):
    position = "xo" + "." * 62 + " o"
    shown = arena("moves", "--game", example(arena, "othello.py"), "--position", position).stdout
    assert "pass" in shown


@pytest.mark.parametrize("name", ["nim.py", "othello.py", "pig.py", "hex.c"])
def test_the_examples_are_sound(arena, name):
    game = library(arena, "examples/hex.c") if name == "hex.c" else example(arena, name)
    [result] = arena.json("verify", "--game", game, "--n", 150, "--seed", 1)
    assert (result["positions"], result["flaws"]) == (150, [])
    assert result["has_checker"] == (name == "hex.c")


@both_kinds
def test_tic_tac_toe_is_the_built_in_game(arena, make):
    game = make(arena)
    assert perft(arena, game, 9) == [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]
    games = 4000
    one, three = (arena.match(game, "random", "random", games, "--threads", n) for n in (1, 3))
    assert one["digest"] == three["digest"]
    rows = "SELECT points, moves FROM games WHERE run_id = ? ORDER BY game_index"
    built_in = arena.match("tic-tac-toe", "random", "random", games)
    assert arena.sql(rows, one["run"]) == arena.sql(rows, built_in["run"])
    first = [points * (-1) ** i for i, (points, _) in enumerate(arena.sql(rows, one["run"]))]
    for points, odds in [(1, 737 / 1260), (0, 8 / 63), (-1, 121 / 420)]:
        assert abs(first.count(points) / games - odds) < 4 * math.sqrt(odds * (1 - odds) / games)


@both_kinds
def test_every_command(arena, make):
    game = make(arena)
    arena.write("bot.py", BOT)
    bot = f"{PYTHON} bot.py"
    summary = arena("--game", game, "--a", "minimax:depth=4", "--b", bot, "--n", 10,
                    "--threads", 1, "--seed", 1).stdout
    assert "10 games" in summary and "forfeit" not in summary
    assert "only against the game's own list" in summary
    assert arena.json("verify", "--game", game, "--player", bot, "--n", 2)["faults"] == []
    assert len(arena.json("replay", 1, 3)["plies"]) >= 5
    arena("replay", 1, 3, "--html", "game.html")
    served = arena.match(game, f"cmd:{ARENA} bot --player greedy", "mcts:sims=5", 4, "--threads", 1)
    assert (served["games"], served["forfeits_a"]) == (4, 0)
    arena("gate", "--game", game, "--new", "random", "--old", "minimax:depth=2", "--seed", 1,
          "--opening-moves", 2, "--threads", 1, status=1)
    played = arena("play", "--game", game, "--opponent", "minimax:depth=4", "--first", "me",
                   "--seed", 1, stdin="\n".join("123456789" * 2) + "\n").stdout
    assert "wins" in played


def test_the_manual_leads_to_a_ladder(arena):
    page = (ROOT / "docs/your-game.md").read_text()
    rules, bot = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    [ladder] = re.findall(r"```ini\n(.*?)```", page, re.DOTALL)
    for name, text in [("kayles.py", rules), ("bots/ada/bot.py", bot), ("bots/ben/bot.py", bot),
                       ("ladder.ini", ladder)]:
        arena.write(name, text)
    script = f"arena() {{ '{PROGRAM}' \"$@\"; }}\n" + "".join(
        re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(["sh", "-ec", script], cwd=arena.folder, capture_output=True, text=True,
                          env={**arena.env, "OMP_NUM_THREADS": "1", "PATH": path})
    assert done.returncode == 0, done.stderr
    assert arena.sql("SELECT count(*), sum(forfeits_a + forfeits_b) FROM runs "
                     "WHERE suite_id AND status = 'done'") == [(10, 0)]
    assert "ada" in (arena.folder / "results/report/index.html").read_text()


def test_bench(arena):
    figures = arena.json("bench", "--game", library(arena), "--time", "10ms")["figures"]
    assert figures and all(figure["game"].startswith("noughts:files=") for figure in figures)


def test_chance_follows_its_weights_and_options_reach_the_game(arena):
    arena.write("coin.py", """import arena
class Coin:
    def __init__(self, heads=1): self.heads = heads
    def start(self): return "call"
    def turn(self, position): return 0
    def moves(self, position): return ["toss"]
    def chances(self, position): return {1: self.heads, 0: 1} if position == "toss" else None
    def play(self, position, move): return str(move)
    def result(self, position): return {"1": 1, "0": -1}.get(position)
arena.serve_game(Coin)""")
    result = arena.match(f"{PYTHON} coin.py:heads=3", "random", "random", 4000, "--threads", 1)
    assert result["game"].startswith("coin:heads=3,files=")
    [(heads,)] = arena.sql("SELECT avg(points > 0) FROM games WHERE game_index % 2 = 0")
    assert abs(heads - 0.75) < 4 * math.sqrt(0.75 * 0.25 / 2000)


def test_large_points(arena):
    game = program(arena, """most_points = 900
def result(self, board):
    won = super().result(board)
    return won and won * (100 + 199 * board.count("."))""")
    result = arena.match(game, "greedy", "random", 2000, "--threads", 1)
    points = [points for points, in arena.sql("SELECT points FROM games ORDER BY game_index")]
    assert max(points) == 896 and min(points) < -400
    pairs = [(first + second) / 2 for first, second in zip(points[::2], points[1::2])]
    assert result["wins"] == sum(won > 0 for won in points)
    assert result["points_per_game"] == pytest.approx(statistics.mean(points))
    assert (result["points_high"] - result["points_low"]) / 2 == pytest.approx(
        1.96 * statistics.stdev(pairs) / math.sqrt(len(pairs)), rel=0.03)
    [row] = csv.DictReader(io.StringIO(arena("export", "runs").stdout))
    assert float(row["points_low"]) == pytest.approx(result["points_low"])
    mean = round(result["points_per_game"])
    for low, status in [(mean - 100, 0), (mean + 50, 1)]:
        arena("--game", game, "--a", "greedy", "--b", "random", "--seed", 2, "--threads", 1,
              f"--sprt-points={low},{low + 50}", status=status)
    arena("report")


def test_a_game_that_has_a_built_in_s_name_gets_none_of_its_things(arena):
    game = program(arena, 'name = "backgammon"')
    assert "plays only" in arena("--game", game, "--a", "td", "--b", "random", status=2).stderr
    arena.match(game, "random", "random", 2, "--threads", 1)
    arena("export", "--format", "mat", status=2)


SUITE = "[round-robin]\ngame = {}\nplayers = random greedy mcts:sims=5\nn = 20\nseed = 1\n"


def test_changed_rules_are_not_reused_or_pooled(arena):
    arena.write("ladder/suite.ini", SUITE.format(f"{PYTHON} ../mine.py"))
    program(arena)

    def play():
        [table] = arena.json("run", "ladder/suite.ini", "--reuse", "--threads", 1)["tables"]
        assert len(table["players"]) == 3
        return arena.sql("SELECT count(*), count(DISTINCT game) FROM runs")[0]

    assert play() == play() == (3, 1)
    with open(arena.folder / "noughts.py", "a") as imported:
        imported.write("LINES.pop()\n")
    assert play() == (6, 2)
    assert arena.json("report")["games"] == 120
    page = (arena.folder / "results/report/index.html").read_text()
    assert all(game in page for game, in arena.sql("SELECT game FROM runs"))


def interrupted_run(arena, game):
    arena.match(game, "random", "random", 2, "--threads", 1)
    process = arena.start("--game", game, "--a", "random", "--b", "random", "--n", "1G",
                          "--seed", 1, "--threads", 1, "--store", "summary")
    wait_until(lambda: arena.sql("SELECT count(*) FROM runs WHERE games > 0") == [(2,)])
    process.send_signal(signal.SIGINT)
    errors = process.communicate()[1]
    assert process.returncode == 130, errors
    [(games,)] = arena.sql("SELECT games FROM runs WHERE id = 2")
    arena.sql("UPDATE runs SET planned_games = ?1, spec = json_set(spec, '$.n', ?1) WHERE id = 2",
              games + 100)
    return games + 100


@pytest.mark.parametrize("make, change", [(program, {"changes": "x = 1"}),
                                          (library, {"ENTRIES": ".most_points = 2"})])
def test_resume_needs_the_same_files(arena, make, change):
    game = make(arena)
    games = interrupted_run(arena, game)
    make(arena, **change)
    assert "other rules" in arena("resume", status=2).stderr
    assert "other rules" in arena("replay", 1, 0, status=2).stderr
    make(arena)
    assert arena.json("resume", "--threads", 1)["games"] == games


@both_kinds
def test_runs_outlive_the_game_s_files(arena, make):
    game = make(arena)
    spelling = arena.match(game, "greedy", "random", 10, "--threads", 1)["game"]
    arena.match("nim", "greedy", "random", 10)
    assert len(arena.json("runs", "--game", game)) == 1
    for path in arena.folder.glob("mine.*"):
        path.unlink()
    for name in (spelling, spelling.split(":")[0]):
        assert [run["game"] for run in arena.json("runs", "--game", name)] == [spelling]
    assert "unknown game" in arena("runs", "--game", "mien", status=2).stderr
    assert len(arena("export", "games", "--run", 1).stdout.splitlines()) == 11
    assert game in arena("export", "runs").stdout
    assert arena.json("report", "--game", spelling)["runs"] == 1


MARK = '#include <stdio.h>\n__attribute__((constructor)) void mark(void) { fopen("ran.log", "w"); }'
LOOKS = [["runs"], ["games", 1], ["export", "games"], ["export", "runs"], ["report"],
         ["standings"], ["report", "--handouts", "pages"],
         ["merge", "arena.db", "--db", "merged.db"]]
LOADS = [["replay", 1, 0], ["replay", 1, 0, "--html", "game.html"],
         ["analyse", 1, "--judge", "minimax:depth=2"]]


def play_a_class(arena, game):
    arena.write("ada/bot.py", BOT)
    arena.write("class.ini", f"[round-robin]\ngame = {game}\nplayers = {PYTHON} */bot.py, greedy\n")
    arena("run", "class.ini", "--n", 4, "--threads", 1)


@pytest.mark.parametrize("make, marking", [(program, {"changes": "open('ran.log', 'w')"}),
                                           (library, {"before": MARK})])
def test_a_database_that_was_sent_runs_nothing(arena, make, marking):
    game = make(arena, **marking)
    play_a_class(arena, game)
    mark = arena.folder / "ran.log"
    mark.unlink()
    stranger = {"XDG_STATE_HOME": str(arena.folder / "stranger")}
    for words in LOOKS:
        arena(*words, env=stranger)
    for words in LOADS:
        errors = arena(*words, env=stranger, status=2).stderr
        assert game in errors and "--trust" in errors
    assert not mark.exists()
    for words in [*LOADS, ["report", "--handouts", "pages"]]:
        arena(*words, "--trust", env=stranger)
        mark.unlink()


@pytest.mark.parametrize("edit", [
    "spec = json_set(spec, '$.game_source', 'cmd:touch ran.log')",
    "game = 'cmd:touch ran.log', "
    "spec = json_set(spec, '$.game', 'cmd:touch ran.log', '$.game_source', NULL)",
])
def test_a_run_that_comes_back_with_another_command_is_not_trusted(arena, edit):
    play_a_class(arena, library(arena))
    arena.sql(f"UPDATE runs SET {edit}")
    for words in LOOKS:
        arena(*words)
    for words in LOADS:
        assert "touch ran.log" in arena(*words, status=2).stderr
    assert not (arena.folder / "ran.log").exists()


def test_a_programs_generator_is_timed_by_asking_it(arena):
    game = program(arena, "def moves(self, position):\n    time.sleep(0.0005)\n"
                          "    return super().moves(position)")
    assert arena.match(game, "random", "random", 2)["generate_ns_median"] >= 450_000

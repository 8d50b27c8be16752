"""serve_bot and serve_game, and the examples that adapt other people's bots."""

import json
import shutil
import sys

import pytest
from harness import ROOT
from package import GAMES, PYTHON, without_extension

# It uses only what the released module offered, and its moves depend on all of that.
RELEASED_BOT = """
import copy, json, pickle, random, zlib
from arena import *
asked = 0
def choose(position, moves):
    global asked
    asked += 1
    position, few = copy.deepcopy((position, moves[:3]))
    assert type(position) in (str, dict) and type(moves) is list
    few = pickle.loads(pickle.dumps(few))
    seen = [(move, move.position, move.points, move.value) for move in few]
    moves[0].note = asked
    key = zlib.crc32(json.dumps([position, moves, seen]).encode())
    return moves[(key + asked + random.randrange(9)) % len(moves)]
serve_bot(choose)
"""


@pytest.mark.parametrize("game", [*GAMES, "backgammon:cube"])
def test_a_released_script_plays_as_with_the_released_module(cli, game):
    """That module is copied beside it, as the released manual allowed."""
    game = game.replace("go", "go:size=4")
    cli.write("bot.py", RELEASED_BOT)
    shutil.copytree(ROOT / "tests/release/fixtures/2.0.0/module", "old")
    cli.write("old/bot.py", RELEASED_BOT)
    specs = [f"{PYTHON} old/bot.py", f"{PYTHON} bot.py"]
    if game in ("backgammon", "kalah"):
        specs.append(f"{without_extension(cli)} bot.py")
    played = [cli.match(game, spec, "random", 2, "--threads", 1, "--max-moves", 60)
              for spec in specs]
    assert {(run["digest"], run["forfeits_a"]) for run in played} == {(played[0]["digest"], 0)}


def test_a_script_is_told_the_same_with_no_extension(cli):
    cli.write("bot.py", """import arena, json, sys
def choose(at, moves):
    with open(sys.argv[1], "a") as notes:
        print(json.dumps([at.side, at.dice, at.seed, at.start, at.history, at.board.tolist()]),
              file=notes)
    return moves[-1]
arena.serve_bot(choose)""")
    for spec, notes in (PYTHON, "with"), (without_extension(cli), "without"):
        for game in "backgammon", "connect-four":
            cli.match(game, f"{spec} bot.py {notes}", "greedy", 2, "--threads", 1,
                      "--opening-moves", 2, "--a-version", 1)
    assert len(open("with").readlines()) > 20 and open("with").read() == open("without").read()


def test_a_script_imports_little(cli):
    cli.write("bot.py", """import sys, arena
def choose(position, moves):
    assert not {"typing", "subprocess", "threading", "asyncio", "inspect"} & set(sys.modules)
    return moves[0]
arena.serve_bot(choose)""")
    assert cli.match("nim", f"{PYTHON} bot.py", "random", 2)["forfeits_a"] == 0


@pytest.mark.parametrize("function", [
    "async def choose(position, moves):\n await asyncio.sleep(0)\n return random.choice(moves)",
    "@arena.batched\ndef choose(positions, moves):\n"
    " return [at.random.choice(legal) for at, legal in zip(positions, moves)]"])
def test_the_other_kinds_play_as_a_plain_function_does(cli, function):
    cli.write("plain.py", "import arena, random\narena.serve_bot(lambda _, m: random.choice(m))")
    cli.write("other.py", f"import arena, asyncio, random\n{function}\narena.serve_bot(choose)")
    plain = cli.match("kalah", f"{PYTHON} plain.py", "random", 20, "--threads", 1)
    for flags in ["--log", "log"], ["--tc", "60"]:  # on a clock it has one game at a time
        other = cli.match("kalah", f"{PYTHON} other.py", "random", 20, "--threads", 1, *flags)
        assert other["digest"] == plain["digest"]
    assert '"id":19,' in open("log").read()


def test_an_async_script_that_fails_shows_why(cli):
    cli.write("bot.py", "import arena\nasync def choose(*_): 1 / 0\narena.serve_bot(choose)")
    run = cli.match("nim", f"{PYTHON} bot.py", "random", 2)
    assert run["forfeits_a"] == 2 and "ZeroDivisionError" in run["forfeit_causes"][0]["stderr"]


@pytest.mark.parametrize("method, shown", [
    ("def board(self, position): return [[1, -2, 3], [0, 0, 127]]", [[1, -2, 3], [0, 0, 127]]),
    ("def board(self, position): return 'a helper of its own'", None),
    ("def board(self): pass", None)])
def test_a_class_may_give_a_board(cli, method, shown):
    shutil.copy(ROOT / "tests/games/noughts.py", ".")
    cli.write("game.py", f"import arena, noughts\nclass Mine(noughts.Noughts):\n {method}\n"
                         "arena.serve_game(Mine)")
    cli.write("bot.py", """import arena, json
def choose(position, moves):
    try:
        board = position.board.tolist()
    except arena.Error:
        board = None
    open("seen", "w").write(json.dumps(board))
    return moves[0]
arena.serve_bot(choose)""")
    run = cli.match(f"{PYTHON} game.py", f"{PYTHON} bot.py", "random", 2, "--threads", 1)
    assert run["forfeits_a"] == 0 and json.load(open("seen")) == shown


def test_the_adapters(cli):
    """Each bot plays the leftmost column that has room, by its own idea of the board."""
    cli.write("first.py", "import arena\narena.serve_bot(lambda position, moves: min(moves))")
    cli.write("submission.py", """
def agent(observation, configuration):
    board, mark = observation.board, observation["mark"]
    assert board.count(1) - board.count(2) == mark - 1 and len(board) == configuration.rows * 7
    return board[:configuration.columns].index(0)""")
    cli.write("contest.py", """import sys
heights = dict.fromkeys("1234567", 0)
for line in sys.stdin:
    if line != "start\\n":
        heights[line.strip()] += 1
    move = min(column for column in heights if heights[column] < 6)
    heights[move] += 1
    print(move, flush=True)""")
    contest = f"{PYTHON} {ROOT}/examples/stdin_bot.py {sys.executable} -S contest.py"
    played = [cli.match("connect-four", spec, "random", 6, "--threads", 1) for spec in (
        f"{PYTHON} first.py", f"{PYTHON} {ROOT}/examples/connectx.py submission.py", contest)]
    assert {(run["digest"], run["forfeits_a"]) for run in played} == {(played[0]["digest"], 0)}
    run = cli.match("connect-four", contest, "random", 2, "--opening-moves", 2)
    assert "--opening-moves 0" in run["forfeit_causes"][0]["stderr"]

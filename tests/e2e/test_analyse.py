"""arena analyse, and taking a position from replay to turn and play."""

import functools
import re
import shutil

import pytest
from engines import installed

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


@functools.cache
def worth(cells):
    """Of a tic-tac-toe board, for the side that has just moved."""
    if any({cells[int(i)] for i in line} in ({"x"}, {"o"}) for line in LINES):
        return 1
    return -max((worth(after(cells, i)) for i in range(9) if cells[i] == "."), default=0)


def after(cells, i):
    return cells[:i] + "ox"[cells.count(".") % 2] + cells[i + 1:]


def true_cost(ply):
    cells = ply["position"].replace("/", "")[:9]
    return -worth(cells) - worth(after(cells, int(ply["move"]) - 1))


def test_costs_are_those_of_an_independent_solver(arena):
    arena.match("tic-tac-toe", "random", "greedy", 12)
    plies = [ply for game in range(12)
             for ply in arena.json("replay", 1, game, "--analyse")["plies"]]
    assert [ply["cost"] for ply in plies] == [true_cost(ply) for ply in plies]
    analysis = arena.json("analyse", 1)
    for role in "ab":
        costs = [true_cost(ply) for ply in plies
                 if ply["player"] == role and ply["position"].count(".") > 1]
        player = analysis[role]
        assert (player["moves"], player["errors"]) == (len(costs), sum(map(bool, costs)))
        assert sum(stage["errors"] for stage in player["stages"].values()) == player["errors"]
        assert player["costliest"][0]["cost"] == max(costs) > 0
        assert all(true_cost({**move, "move": move["best"]}) == 0 for move in player["costliest"])


def test_perfect_makes_no_errors_and_more_noise_makes_more(arena):
    arena.match("tic-tac-toe", "perfect", "perfect:noise=0.05", 1000)
    arena.match("tic-tac-toe", "perfect:noise=0.1", "perfect:noise=0.2", 1000)
    rates = [arena.json("analyse", run)[role]["error_rate"] for run in (1, 2) for role in "ab"]
    assert rates[0]["value"] == 0 < rates[0]["high"]
    assert all(less["high"] < more["low"] for less, more in zip(rates, rates[1:]))


@pytest.mark.parametrize("judge", ["perfect", "minimax:depth=9", "mcts", "cmd:python3 judge.py"])
def test_a_planted_blunder_is_found_and_nothing_else(arena, judge):
    # With 12 left, each move loses; from 11 or 8 it wins by taking 1, unless it is told to slip.
    arena.write("judge.py", r'''
import json, sys
wins = lambda n: [k * k for k in (1, 2, 3) if k * k <= n and not wins(n - k * k)]
for line in sys.stdin:
    message = json.loads(line)
    reply = {"name": "bot"} if message == "name" else "okay"
    if "take-turn" in message:
        n = int(message["take-turn"][0].split()[0])
        reply = {"turn": str(4 if n == 13 and sys.argv[1:] else (wins(n) or [1])[0])}
    print(json.dumps(reply), flush=True)
''')
    arena.match("subtract-square:start=13", "cmd:python3 judge.py slip", "perfect", 2)
    analysis = arena.json("analyse", 1, "--judge", judge)
    [slip] = analysis["a"]["costliest"]
    assert (slip["game_index"], slip["number"], slip["move"], slip["best"]) == (0, 1, "4", "1")
    assert (analysis["a"]["errors"], analysis["b"]["errors"]) == (1, 0)


def test_threads_change_nothing(arena):
    arena.match("connect-four", "greedy", "random", 8)
    one, three = (arena.json("analyse", 1, "--judge", "minimax:depth=4", "--threads", threads)
                  for threads in (1, 3))
    assert one == three and one["b"]["errors"] > 0


@pytest.mark.parametrize("words, message", [
    (["--judge", "perfect:noise=0.1"], "cannot have noise"),
    (["--judge", "td"], "the judge: "),
    (["--tc", "depth=3"], "is for an outside judge")])
def test_an_unfit_judge_is_refused(arena, words, message):
    arena.match("nim", "random", "random", 2)
    assert message in arena("analyse", 1, *words, status=2).stderr


@pytest.mark.parametrize("game", ["backgammon", "chess", "go:size=5", "kalah", "subtract-square"])
def test_a_position_of_a_replay_goes_to_turn_and_play(arena, game):
    arena.match(game, "random", "random", 1)
    position = re.findall("^Position: (.*)", arena("replay", 1, 0).stdout, re.M)[1]
    given = ["--game", game, "--position", position]
    legal = [entry["move"] for entry in arena.json("moves", *given)]
    assert arena("turn", *given, "--player", "greedy").stdout.strip() in legal
    played = arena("play", *given, "--opponent", "greedy", "--first", "opponent").stdout
    assert re.search(r"greedy.* plays (.*)\.", played)[1] in legal


def test_play_and_turn_from_a_position_with_the_second_side_to_move(arena):
    given = ["--game", "tic-tac-toe", "--position", "xx./oo./x.. p2"]
    assert arena.json("turn", *given, "--player", "perfect") == {
        "move": "6", "score": None, "depth": None}
    text = arena("play", *given, "--opponent", "perfect", "--first", "me", stdin="6\n").stdout
    assert "You are Player 2, and you start." in text and "You win." in text


@pytest.mark.parametrize("command", [["turn", "--player", "random"],
                                     ["play", "--opponent", "random", "--first", "me"]])
def test_a_finished_or_garbled_position_is_refused(arena, command):
    given = [*command, "--game", "tic-tac-toe", "--position"]
    assert "over" in arena(*given, "xxx/oo./... p2", status=2).stderr
    assert "nonsense" in arena(*given, "nonsense", status=2).stderr


def test_a_judge_does_not_judge_itself(arena):
    arena.match("connect-four", "random", "minimax:depth=2", 4)
    itself = ["--judge", "minimax:depth=2"]
    analysis = arena.json("analyse", 1, *itself)
    assert analysis["a"]["judged"] and analysis["a"]["errors"] > 0
    assert not analysis["b"]["judged"] and analysis["b"]["error_rate"]["value"] is None
    text = arena("analyse", 1, *itself).stdout
    assert "It is player B" in text and "(B)" not in text
    plies = arena.json("replay", 1, 0, *itself)["plies"]
    assert all((ply["cost"] is None) == (ply["player"] == "b") for ply in plies)
    arena.match("connect-four", "minimax:depth=2", "minimax:depth=2", 2)
    assert "cannot judge itself" in arena("analyse", 2, *itself, status=2).stderr


def test_the_usual_judge_looks_as_far_as_the_players(arena):
    arena.match("kalah", "minimax:depth=9", "random", 1)
    analysis = arena.json("analyse", 1)
    assert (analysis["judge"], analysis["a"]["judged"]) == ("minimax:depth=9", False)


def test_go_has_no_judge_unless_one_is_given(arena):
    arena.match("go:size=5", "random", "random", 1)
    assert "give an engine as --judge" in arena("analyse", 1, status=2).stderr


@pytest.mark.skipif(not shutil.which(installed("stockfish")[4:]), reason="needs stockfish")
def test_chess_is_judged_by_an_installed_engine(arena):
    arena.match("chess", installed("stockfish"), "random", 1, "--tc", "depth=4", "--max-moves", 5)
    analysis = arena.json("analyse", 1)
    assert analysis["judge"] == "uci:stockfish" and analysis["a"]["judged"]
    assert analysis["a"]["cost_per_move"]["value"] < analysis["b"]["cost_per_move"]["value"]
    assert not arena.json("analyse", 1, "--tc", "depth=4")["a"]["judged"]

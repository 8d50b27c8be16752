"""Time controls, and what an outside player is told and may say, as its author would meet them."""

import json
import shlex

import pytest
from outside import ARENA, PYTHON, lines, python, values

GAME = "subtract-square:start=6"

# Takes 1 each turn, adds the members in its first argument, and sleeps for its second.
BOT = """
import json, sys, time
for line in sys.stdin:
    message = json.loads(line)
    answer = "okay"
    if message == "name":
        answer = {"name": "bot", "wants": ["clocks", "history", "moves"]}
    elif "take-turn" in message:
        with open("heard", "a") as heard:
            heard.write(line)
        time.sleep(float(sys.argv[2]))
        answer = {"turn": message["moves"][0]["move"], **json.loads(sys.argv[1])}
    print(json.dumps(answer), flush=True)
"""


def bot(arena, sleep=0, **members):
    return python(arena.write("bot.py", BOT), json.dumps(members), sleep)


def heard(arena):
    return values((arena.folder / "heard").read_text())


def through_arena(player):
    return f"cmd:{ARENA} bot --player {shlex.quote(player)}"


@pytest.mark.parametrize("wrap", [str, through_arena])
def test_a_player_is_told_its_clock_and_its_remarks_are_kept(arena, wrap):
    player = wrap(bot(arena, 0.02, score=-7, depth=3))
    arena.match("tic-tac-toe", player, "random", 1, "--tc", "2/100+1,depth=5", "--threads", 1)
    first, second, third = [turn["clocks"] for turn in heard(arena)[:3]]
    assert first == {"own": {"left_ms": 101000, "increment_ms": 1000, "moves_to_go": 2, "depth": 5},
                     "opponent": {}}
    assert second["own"]["left_ms"] <= 102000 - 20 and second["own"]["moves_to_go"] == 1
    assert third["own"]["left_ms"] > 150000

    plies = arena.json("replay", 1, 0)["plies"]
    assert (plies[0]["score"], plies[0]["depth"]) == (-7, 3) and plies[0]["seconds"] >= 0.02
    assert "seconds" not in plies[1]
    assert ", score -7, depth 3" in arena("replay", 1, 0).stdout
    assert heard(arena)[1]["history"] == {
        "start": plies[0]["position"], "color": "black",
        "steps": [{"color": "black", "move": plies[0]["move"]},
                  {"color": "white", "move": plies[1]["move"]}]}


def test_the_history_has_the_rolls_and_passes_through_arena_bot(arena):
    result = arena.match("backgammon", through_arena(bot(arena)), "random", 1, "--threads", 1)
    assert result["forfeits_a"] == 0
    last = heard(arena)[-1]
    rolls = [step["roll"] for step in last["history"]["steps"][::2]]
    plies = arena.json("replay", 1, 0)["plies"]
    assert rolls == [ply["position"].split()[1] for ply in plies[:len(rolls)]]
    assert len(rolls) >= len(plies) - 1


def test_arena_bot_refuses_a_history_that_leads_elsewhere(arena):
    turn = {"take-turn": ["4 p2", []],
            "history": {"start": "6", "color": "black", "steps": [{"move": "1"}]}}
    done = arena("bot", "--game", GAME, "--player", "random", status=2,
                 stdin=lines({"start-game": ["white", "x"]}, turn))
    assert "does not lead to the position" in done.stderr


def test_keys_of_another_type_are_passed_over(arena):
    arena.match(GAME, bot(arena, score="high", depth=[2], resign="no"), "random", 2)
    assert [game["ending"] for game in arena.json("games", 1)] == ["rules", "rules"]
    assert "score" not in arena.json("replay", 1, 0)["plies"][0]


@pytest.mark.parametrize("wrap", [str, through_arena])
def test_resigning_is_no_forfeit(arena, wrap):
    result = arena.match("backgammon", wrap(bot(arena, resign=True)), "random", 2)
    assert (result["points_per_game"], result["forfeits_a"]) == (-3, 0)
    assert result["endings"] == {"resignation": 2}
    assert "resigns." in arena("replay", 1, 1).stdout
    assert arena("export", "games").stdout.count(',"resignation"') == 2


@pytest.mark.parametrize("kind", ["cmd", "driver"])
def test_losing_on_time_is_its_own_ending(arena, kind):
    player = bot(arena, 600) if kind == "cmd" else "driver:sleep 1; echo 1"
    shown = arena("--game", GAME, "--a", player, "--b", "perfect", "--n", 2, "--tc", 0.3,
                  "--threads", 1).stdout
    assert "2 by time" in shown and "A lost 2 games; it had 0.3" in shown
    assert "need not repeat" in shown and "forfeit" not in shown
    assert arena.sql("SELECT ending, points, forfeit FROM games") == [("time", -1, None)] * 2


def test_a_move_time_that_was_asked_for_still_holds(arena):
    result = arena.match(GAME, bot(arena, 600), "random", 1, "--tc", 600, "--move-time", 0.3)
    assert result["forfeit_causes"][0]["cause"] == "timeout"


def test_a_slow_start_names_the_cure(arena):
    done = arena("--game", GAME, "--a", f"cmd:{PYTHON} -c 'import time; time.sleep(600)'",
                 "--b", "random", "--start-time", 0.5, "--threads", 1, status=4)
    assert "within 0.5 s" in done.stderr and "--start-time" in done.stderr


def test_a_control_needs_an_outside_player(arena):
    for flags in (["--b", "greedy", "--tc", 1], ["--b", bot(arena), "--a-tc", 1]):
        assert "budgeted by count" in arena("--game", GAME, "--a", "random", *flags,
                                            status=2).stderr
    suite = arena.write("s.ini", f"[round-robin]\ngame = {GAME}\ntc = 1\n"
                                 "players = random\nplayers = greedy\n")
    assert "budgeted by count" in arena("run", suite, status=2).stderr


def test_runs_under_another_control_are_neither_reused_nor_pooled(arena):
    suite = arena.write("s.ini", f"[player mine]\nspec = {bot(arena)}\nversion = 1\n"
                                 f"[round-robin]\ngame = {GAME}\nn = 2\n"
                                 "players = random\nplayers = greedy\nplayers = mine\n")
    for control, runs in ("60", 3), ("1:00", 3), ("90", 5):
        arena("run", suite, "--reuse", "--tc", control)
        assert arena.sql("SELECT count(*) FROM runs") == [(runs,)]
    arena("report", "--out", "page")
    page = (arena.folder / "page/index.html").read_text()
    assert "-tc 60" in page and "-tc 90" in page

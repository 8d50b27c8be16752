""".mat files with the cube: arena export writes them, and arena analyse reads them."""

import json

import pytest
from harness import ROOT
from outside import python

MATCH, MONEY = ((ROOT / "tests/fuzz/corpus/matches" / name).read_text()
                for name in ("match", "money"))


def analyse(arena, text):
    arena.write("my match.txt", text)
    done = arena("analyse", "my match.txt", "--json")
    assert done.stderr == ""
    return json.loads(done.stdout)


def test_a_match_is_read_with_its_names_and_score(arena):
    result = analyse(arena, MATCH)
    assert (result["game"], result["games"]) == ("backgammon:match=3", 2)
    assert [(result[role]["name"], result[role]["points"], result[role]["checkers"]["moves"])
            for role in "ab"] == [("ann", 0, 2), ("bob", 3, 3)]
    assert result["a"]["luck"] > 0  # for the best opening roll, and a hit


def test_beavers_are_followed_and_a_wild_double_is_a_blunder(arena):
    result = analyse(arena, MONEY)
    assert result["game"] == "backgammon:cube=on,jacoby=on" and result["a"]["points"] == 4
    for role, line, move, best in ("a", 9, "double", "roll"), ("b", 9, "drop", "take"):
        worst = result[role]["costliest"][0]
        assert (worst["line"], worst["move"], worst["best"]) == (line, move, best)
        assert worst["verdict"] == "blunder" and result[role]["cube"]["errors"] >= 1
    ranked = arena.json("moves", "--game", result["game"], "--position", worst["position"],
                        "--rank")
    assert ranked[0]["equity"] - ranked[1]["equity"] == pytest.approx(worst["cost"])


@pytest.mark.parametrize("save", [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: text.encode("utf-16"),
    lambda text: text.replace("\n", "  \n\n").rstrip(),
    lambda text: text.lower().replace(" " * 16, "\t\t"),
], ids=["windows", "utf-16", "blanks", "tabs"])
def test_a_file_reads_the_same_however_it_was_saved(arena, save):
    clean, saved = analyse(arena, MATCH), analyse(arena, save(MATCH))
    for role in "ab":
        assert saved[role]["cost_per_move"] == clean[role]["cost_per_move"]
        assert saved[role]["points"] == clean[role]["points"]


def test_an_illegal_play_costs_only_the_rest_of_its_game(arena):
    arena.write("m.mat", MATCH.replace("24/18", "24/17"))
    done = arena("analyse", "m.mat")
    assert "line 7: an illegal play" in done.stderr and "the score is 0-3" in done.stdout


@pytest.mark.parametrize("text, complaint", [
    ("", "no game"),
    ("1. e4 e5\n", "7 point match"),
    (MATCH.replace("24/14", "24/x"), "line 6"),
    (MATCH.replace("bob : 2", "bob : 3"), "too high"),
    (MATCH.replace("3 point m", "99 point m"), "64"),
    (MATCH + MATCH, "a second match"),
    ('; [Variation "Nackgammon"]\n' + MATCH, "only standard backgammon"),
], ids=range(7))
def test_a_file_that_cannot_be_followed_is_refused(arena, text, complaint):
    arena.write("m.mat", text)
    assert complaint in arena("analyse", "m.mat", status=2).stderr


def test_an_exported_match_is_judged_as_its_run_is(arena):
    arena.match("backgammon:match=3", "td:noise=0.05", "td", 2)
    assert "a file each" in arena("export", "games", "--out", "all.mat", status=2).stderr
    arena("export", "games", "--limit", 1, "--out", "one.mat")
    from_file, from_run = arena.json("analyse", "one.mat"), arena.json("analyse", 1, "--n", 1)
    for role in "ab":
        assert from_file[role]["moves"] == from_run[role]["moves"] > 10
        assert from_file[role]["luck"] == pytest.approx(from_run[role]["luck"])
        assert from_file[role]["cost_per_move"]["value"] == from_run[role]["cost_per_move"]["value"]
    (winner,), = arena.sql("SELECT points FROM games WHERE game_index = 0")
    assert from_file["a" if winner > 0 else "b"]["points"] >= 3


def test_a_file_without_doubles_may_have_had_no_cube(arena):
    arena.write("m.mat", "0 point match\nGame 1\na : 0    b : 0\n 1) 31: 8/5 6/5\n Wins 1 point\n")
    assert "add --game backgammon" in arena("analyse", "m.mat").stderr
    assert "cube" not in arena.json("analyse", "m.mat", "--game", "backgammon")["a"]


RESIGNER = """
import json, sys
for line in sys.stdin:
    message, answer = json.loads(line), "okay"
    if message == "name":
        answer = {"name": "resigner", "wants": ["moves"]}
    elif "start-game" in message:
        colour = message["start-game"][0]
    elif "take-turn" in message:
        saved = "home" in message["take-turn"][0][colour]
        answer = {"resign": True} if saved else {"turn": message["moves"][0]["move"]}
    print(json.dumps(answer), flush=True)
"""


@pytest.mark.parametrize("game", ["backgammon", "backgammon:cube=on,jacoby=on"])
def test_resigned_games_are_stored_and_exported_with_the_same_points(arena, game):
    arena.match(game, python(arena.write("bot.py", RESIGNER)), "greedy", 6)
    resigned = arena.sql("SELECT DISTINCT points FROM games WHERE ending = 'resignation'")
    assert resigned == [(-1,)]
    arena("export", "games", "--out", "all.mat")
    done = arena("analyse", "all.mat", "--game", game, "--n", 1, "--json")
    assert done.stderr == ""
    assert [tuple(json.loads(done.stdout)[role]["points"] for role in "ab")] == arena.sql(
        "SELECT sum(max(points, 0)), sum(max(-points, 0)) FROM games")


GALAXY = """; [Site "BackgammonGalaxy"]
16 point match
 Game 1
 ann : 0                         bob : 0
  1) 31: 8/5 6/5                 64: 24/14
  2)  Doubles => 2               Drops
      Wins 1 point
"""


def test_galaxys_money_game_is_judged_for_money_unless_the_game_is_given(arena):
    arena.write("m.mat", GALAXY)
    done = arena("analyse", "m.mat", "--json")
    assert "money play" in done.stderr
    assert json.loads(done.stdout)["game"] == "backgammon:cube=on,cube-limit=1024,jacoby=on"
    for game in "backgammon:match=16", "backgammon:match=5", "backgammon:cube=on":
        assert arena.json("analyse", "m.mat", "--game", game)["game"] == game


@pytest.mark.parametrize("text, points", [
    (MATCH.replace("Wins 1 point and", "Wins 4016 point and"), [0, 3]),
    (GALAXY.replace("16 p", "7 p").replace("Wins 1", "Wins 2"), [1, 0])], ids=["4016", "drop"])
def test_points_that_the_rules_cannot_give_are_pointed_out(arena, text, points):
    arena.write("m.mat", text)
    done = arena("analyse", "m.mat", "--json")
    assert "cannot give" in done.stderr
    assert [json.loads(done.stdout)[role]["points"] for role in "ab"] == points


FIRST_GAME = MATCH[:MATCH.index(" Game 2")]


@pytest.mark.parametrize("text, names", [
    (MATCH.replace("ann", ""), ["", "bob"]),
    (MATCH.replace("bob", ""), ["ann", ""]),
    (MATCH.replace("6/4\n  2)", "6/4    2)"), ["ann", "bob"]),
    (FIRST_GAME + " Game 2\n bob : 2     ann : 0\n 1) 42: 8/4 6/4\n    Wins 1 point\n",
     ["ann", "bob"]),
], ids=["no left name", "no right name", "two rows in a line", "the columns change"])
def test_oddities_of_real_files_change_nothing(arena, text, names):
    result = analyse(arena, text)
    assert [(result[role]["name"], result[role]["points"], result[role]["checkers"]["moves"])
            for role in "ab"] == [(names[0], 0, 2), (names[1], 3, 3)]

"""--resign, --draw and --max-moves, between bots whose scores follow a script."""

import json

import pytest
from outside import python

GAME = "subtract-square:start=40"
RESIGN = "movecount=3,score=600"

# Plays the moves of its second argument, and then the first legal one. Its scores are those of its
# first argument, of which the last goes on.
BOT = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    answer = "okay"
    if message == "name":
        answer = {"name": "bot", "wants": ["moves"]}
    elif "start-game" in message:
        scores, moves = json.loads(sys.argv[1]), sys.argv[2].split()
    elif "take-turn" in message:
        answer = {"turn": moves.pop(0) if moves else message["moves"][0]["move"],
                  "score": scores.pop(0) if scores[1:] else scores[0]}
    print(json.dumps(answer), flush=True)
"""


def outcome(arena, first, second, *flags, game=GAME, moves=("", "")):
    """The ending, the length and the first mover's points."""
    a, b = (python(arena.write("bot.py", BOT), json.dumps(scores), script)
            for scores, script in zip((first, second), moves))
    arena.match(game, a, b, 1, "--threads", 1, *flags)
    return arena.sql("SELECT ending, moves, points FROM games")[0]


@pytest.mark.parametrize("first, second, rule, expected", [
    ([-600], [0], RESIGN, ("adjudicated loss", 5, -1)),
    ([0], [-600], RESIGN, ("adjudicated loss", 6, 1)),
    ([-599], [900], RESIGN, (None, 40, -1)),
    ([-700, -700, -599, -700], [0], RESIGN, ("adjudicated loss", 11, -1)),
    ([-700, -700, None, -700], [0], RESIGN, ("adjudicated loss", 11, -1)),
    ([-700], [0, 0, 600], RESIGN + ",twosided", ("adjudicated loss", 11, -1)),
    ([-700], [-700], RESIGN + ",twosided=true", (None, 40, -1)),
])
def test_a_player_loses_on_its_own_scores(arena, first, second, rule, expected):
    assert outcome(arena, first, second, "--resign", rule) == expected


@pytest.mark.parametrize("first, second, rule, length", [
    ([20], [-20], "movecount=2,score=20", 4),
    ([0], [0], "movenumber=5,movecount=2,score=20", 10),
    ([0], [0, 21, 0], "movecount=2,score=20", 8),
    ([0, None, 0], [0], "movecount=2,score=20", 7),
])
def test_level_scores_draw(arena, first, second, rule, length):
    assert outcome(arena, first, second, "--draw", rule) == ("adjudicated draw", length, 0)


@pytest.mark.parametrize("number, white, length", [
    (34, "a1b1 b1c1 c1d1", 4), (31, "a1b1 b1c1 c1d1 d1d2", 8), (34, "a1b1 h2h3 b1c1", 6)])
def test_chess_counts_from_its_fen_and_again_after_a_pawn_moves(arena, number, white, length):
    book = arena.write("book.epd", f"4k3/8/8/8/8/8/7P/R3K3 w - - 9 {number}\n")
    assert outcome(arena, [0], [0], "--draw", "movenumber=34,movecount=2,score=0", "--openings",
                   book, game="chess", moves=(white, "e8f8 f8g8 g8h8 h8h7")) == (
        "adjudicated draw", length, 0)


def test_the_rules_come_first_and_the_limit_last(arena):
    assert outcome(arena, [0], [-900], "--resign", RESIGN, "--max-moves", 3,
                   game="subtract-square:start=6") == (None, 6, -1)
    arena.db.unlink()
    ending = outcome(arena, [0], [-900], "--resign", RESIGN, "--max-moves", 3)[0]
    assert ending == "adjudicated loss"


def test_an_adjudicated_loss_is_no_gammon(arena):
    a = python(arena.write("bot.py", BOT), "[-700]", "")
    arena.match("backgammon", a, "random", 2, "--resign", RESIGN, "--threads", 1)
    assert arena.sql("SELECT DISTINCT ending, points FROM games") == [("adjudicated loss", -1)]


def test_the_limit_applies_to_built_in_players_and_not_to_the_opening(arena):
    summary = arena("--game", "checkers", "--a", "random", "--b", "greedy", "--n", 6,
                    "--max-moves", 4, "--opening-moves", 3, "--seed", 1).stdout
    assert "6 by move limit" in summary
    assert arena.sql("SELECT DISTINCT moves, points FROM games") == [(8, 0)]
    assert len(arena.json("replay", 1, 5)["plies"]) == 8


def test_runs_under_other_rules_are_kept_apart(arena):
    for flags in ([], ["--max-moves", 9], ["--draw", RESIGN], ["--resign", RESIGN],
                  ["--resign", "Score=600, movecount=3, twosided=false"]):
        arena.match("nim", "random", "random", 2, *flags)
    conditions = [row[0] for row in arena.sql("SELECT conditions FROM runs ORDER BY id")]
    assert len(set(conditions)) == 4 and conditions[3] == conditions[4]


def test_a_suite_reuses_and_pools_only_under_the_same_rules(arena):
    for limit in (5, 5, 6):
        arena("run", "--reuse", arena.write("suite.ini", "[match]\ngame = checkers\na = random\n"
                                            f"b = greedy\nn = 4\nmax-moves = {limit}\n"))
    assert arena.sql("SELECT moves FROM runs ORDER BY id") == [(40,), (48,)]
    arena("report", "--out", "report")
    assert "greedy (v2)" in (arena.folder / "report/index.html").read_text()


@pytest.mark.parametrize("flag, rule, cause", [
    ("--resign", "score=600", "needs a movecount"),
    ("--resign", "movecount=0,score=600", "movecount"),
    ("--draw", "movecount=8,score=20,twosided", 'no option "twosided"'),
])
def test_a_bad_rule_is_refused_with_an_example(arena, flag, rule, cause):
    error = arena("--game", "nim", "--a", "random", "--b", "random", flag, rule, status=2).stderr
    assert flag in error and cause in error and "for example" in error

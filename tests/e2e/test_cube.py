"""Backgammon with the doubling cube: money play and matches."""

import json
import subprocess
import sys

import pytest
from harness import PROGRAM, ROOT

MONEY = "backgammon:cube=on"
START = "4HPwATDgc/ABMA"
# The bottom side has two checkers on its 1 point; the top side has all 15 on its own 6 point.
SURE_GAMMON = "-B-----------------o------"


def xgid(board, cube=0, owner=0, dice="00", scores=(0, 0), rule=0, length=0):
    return f"XGID={board}:{cube}:{owner}:1:{dice}:{scores[0]}:{scores[1]}:{rule}:{length}:10"


def moves(arena, game, position, *words):
    return arena.json("moves", "--game", game, "--position", position, *words)


def names(listed):
    return [entry["move"] for entry in listed]


BEARING_OFF = "-N-----------------o------"  # the bottom side has one checker off
RACE = "------N-----------A-o-----"  # none off, and the last has just left the other's home
STRAGGLER = "------N------------Ao-----"
CONTACT = "--a---O-------------n-----"


@pytest.mark.parametrize("game, position, lost", [
    *(("backgammon", xgid(board), lost) for board, lost in [
        (BEARING_OFF, 1), (RACE, 2), (STRAGGLER, 3), (CONTACT, 3)]),
    (MONEY, xgid(BEARING_OFF, cube=2, owner=1), 4),
    (MONEY + ",jacoby=on", xgid(CONTACT, rule=1), 1),
    (MONEY + ",jacoby=on", xgid(RACE, cube=1, owner=1, rule=1), 4),
    ("backgammon:match=5", xgid(CONTACT, length=5), None)])
def test_resigning_costs_the_most_that_the_position_can_lose(arena, game, position, lost):
    shown = arena("play", "--game", game, "--position", position, "--opponent", "random",
                  "--first", "me", stdin="resign\n").stdout
    assert (f"random wins {lost} point" if lost else "random wins.") in shown


# GNU Backgammon's own translations, in which the mover is player 1.
@pytest.mark.parametrize("length, from_xg, from_gnubg", [
    (7, "XGID=-b---BD-B---eE---c-e----B-:1:-1:-1:64:2:4:0:7:10", "sGfwATDgc/ABMA:UQnzACAAIAAE"),
    (13, "XGID=a--aB-BBA--acDa-Ab-db---BA:0:0:1:64:2:0:0:13:10", "sGfkAkSYLXgEWA:cAmzAQAAEAAE"),
])
def test_an_xgid_and_a_match_id_name_the_same_position(arena, length, from_xg, from_gnubg):
    game = f"backgammon:match={length}"
    assert moves(arena, game, from_xg) == moves(arena, game, from_gnubg)
    written = arena("moves", "--game", game, "--position", from_gnubg).stdout.split("XGID=")[1]
    assert moves(arena, game, written.split()[0]) == moves(arena, game, from_gnubg)


def test_a_double_is_answered_and_the_taker_owns_the_cube(arena):
    def after(line):
        return arena("moves", "--game", MONEY, "--after", "3-1: 8/5 6/5; " + line, status=None)

    assert "roll" in after("").stdout and "double" in after("").stdout
    assert "O doubles to 2" in after("double").stdout
    assert "X owns the cube, at 2" in after("double; take; 6-4: 24/14").stdout
    assert "The game is over" in after("double; drop").stdout
    assert "must be answered" in after("double; 6-4: 24/14").stderr
    assert "no double to answer" in after("take").stderr
    assert "needs its roll" in after("double; take; 6-4: 24/14; 2-1: 13/10; double").stderr


@pytest.mark.parametrize("game, position", [
    (MONEY + ",cube-limit=4", dict(cube=2, owner=1)),
    (MONEY, dict(cube=1, owner=-1)),
    ("backgammon:match=7", dict(scores=(3, 6), rule=1, length=7)),
    ("backgammon:match=7", dict(cube=1, owner=1, scores=(5, 0), length=7)),
], ids=["limit", "owned", "crawford", "dead"])
def test_a_side_that_may_not_double_just_rolls(arena, game, position):
    done = arena("moves", "--game", game, "--position", xgid(SURE_GAMMON, **position), status=2)
    assert "depend on the roll" in done.stderr


@pytest.mark.parametrize("game, position, best, equities", [
    (MONEY, {}, "roll", [2, 1]),
    (MONEY + ",jacoby=on", dict(rule=1), None, [1, 1]),
    (MONEY, dict(dice="D"), "drop", [-1, -4]),
], ids=["too good", "jacoby", "pass"])
def test_a_sure_gammon_is_ranked_by_the_rules(arena, game, position, best, equities):
    ranked = moves(arena, game, xgid(SURE_GAMMON, **position), "--rank")
    assert [entry["equity"] for entry in ranked] == pytest.approx(equities)
    assert best in (None, ranked[0]["move"])


def test_a_last_roll_is_doubled_and_taken(arena):
    """Checkers on the 5 and the 2 point come off with 19 rolls of 36."""
    board = "--A--A------------------a-"
    ranked = moves(arena, MONEY, xgid(board), "--rank")
    assert names(ranked) == ["double", "roll"]
    assert [entry["equity"] for entry in ranked] == pytest.approx([4 / 36, 2 / 36])
    assert names(moves(arena, MONEY, xgid(board, dice="D"), "--rank")) == ["take", "drop"]


@pytest.mark.parametrize("game", ["backgammon", MONEY, "backgammon:match=5"])
def test_the_best_opening_play_comes_first(arena, game):
    ranked = moves(arena, game, START, "--dice", "3,1", "--rank")
    assert ranked[0]["move"] == "8/5 6/5" and len(ranked) == 16
    assert ranked[0]["equity"] > ranked[1]["equity"] + 0.1


def test_a_match_goes_through_the_crawford_game_once(arena):
    game = "backgammon:match=5"
    won = moves(arena, game, xgid(SURE_GAMMON, dice="21", scores=(2, 1), length=5))[0]["position"]
    page = arena("moves", "--game", game, "--position", won, "--dice", "2,1").stdout
    assert "X has 4, O has 1. Crawford game" in page
    won = moves(arena, game, xgid(SURE_GAMMON, dice="21", scores=(1, 4), rule=1, length=5))
    page = arena("moves", "--game", game, "--position", won[0]["position"], "--dice", "2,1").stdout
    assert "X has 3, O has 4. The cube is in the centre" in page


def test_both_matches_of_a_pair_have_the_same_dice_in_each_game(arena):
    arena.match("backgammon:match=7", "td", "td:noise=0.1", 2)
    arena("export", "games", "--format", "mat", "--out", "out/")
    files = sorted((arena.folder / "out").iterdir())
    first, second = ([[word for word in game.split() if len(word) == 3 and word[2] == ":"]
                      for game in file.read_text().split(" Game ")[1:]] for file in files)
    assert min(len(first), len(second)) > 1 and len(first[0]) != len(second[0])
    for one, other in zip(first, second):
        assert one[:len(other)] == other[:len(one)]


def test_players_that_ignore_the_cube_play_the_plain_game(arena):
    plain = arena.match("backgammon", "bop", "greedy", 100)
    money = arena.match(MONEY, "bop", "greedy", 100)
    assert money["points_per_game"] == plain["points_per_game"] and money["largest_cube"] == 1
    assert money["ignores_cube_a"] and money["ignores_cube_b"]
    summary = arena("--game", MONEY, "--a", "td", "--b", "bop", "--n", 20, "--seed", 1).stdout
    assert "the largest was 2; B never doubles and always takes" in summary


def test_the_limit_holds_reckless_players(arena):
    result = arena.match(MONEY + ",cube-limit=4", "random", "random", 400)
    assert result["largest_cube"] == 4
    assert arena.sql("SELECT max(abs(points)) FROM games")[0][0] in (8, 12)


def test_a_seed_means_the_same_matches_on_every_cpu(arena):
    words = "backgammon:match=3", "td2", "td", 4, "--luck-adjust"
    fast = arena.match(*words, "--threads", 2)
    plain = arena.match(*words, "--threads", 1, env={"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2"})
    assert fast["digest"] == plain["digest"]
    assert fast["adjusted_per_game"] == plain["adjusted_per_game"]


BOT = """
import json, sys
for line in sys.stdin:
    message, answer = json.loads(line), "okay"
    print(line, end="", file=open("heard", "a"))
    if message == "name":
        answer = {"name": "bot", "wants": ["game", "moves", "history", *sys.argv[1:]]}
    elif "take-turn" in message:
        legal = [choice["move"] for choice in message["moves"]]
        answer = {"turn": "double" if "double" in legal else legal[0]}
    print(json.dumps(answer), flush=True)
"""


def heard_by_bot(arena, game, wants, opponent):
    arena.write("bot.py", BOT)
    result = arena.match(game, f"cmd:{sys.executable} bot.py {wants}", opponent, 2, "--threads", 1)
    assert result["forfeits_a"] == 0
    return result, [json.loads(line) for line in (arena.folder / "heard").read_text().splitlines()]


def test_a_bot_that_wants_the_cube_is_asked_about_it(arena):
    result, heard = heard_by_bot(arena, "backgammon:match=5", "cube", "bop")
    assert not result["ignores_cube_a"] and result["largest_cube"] >= 2
    assert heard[1]["game"] == "backgammon:match=5"
    asked = next(message for message in heard if '"move": "double"' in json.dumps(message))
    board, dice = asked["take-turn"]
    assert dice == [] and names(asked["moves"]) == ["roll", "double"]
    assert board["cube"].pop("id").count(":") == 1
    assert board["cube"] == {"value": 1, "owner": None, "offered": False, "limit": 64,
                             "jacoby": False, "match": 5, "score": {"black": 0, "white": 0},
                             "crawford": False}


def test_any_other_bot_hears_nothing_of_it(arena):
    result, heard = heard_by_bot(arena, "backgammon:match=5", "", "td")
    assert result["ignores_cube_a"] and heard[1]["game"] == "backgammon"
    assert not any(word in json.dumps(heard) for word in ("cube", '"double"', '"take"'))


def test_arena_bot_passes_cube_decisions_on(arena):
    direct = arena.match("backgammon:match=3", "td", "td2", 2)
    served = arena.match("backgammon:match=3", f"cmd:{PROGRAM} bot --player td", "td2", 2)
    assert served["digest"] == direct["digest"]


PLUGIN = """
#include <arena/plugin.h>
static void *create(const ArenaGame *game) { return (void *)game; }
static ArenaMove turn(void *self, const ArenaState *state) {
    static ArenaMove moves[4000];
    const ArenaGame *game = self;
    if (game->cube && game->cube(game, state).may_double) return ARENA_DOUBLE;
    if (game->cube && game->cube(game, state).offered) return ARENA_DROP;
    game->generate(game, state, moves);
    return moves[0];
}
const ArenaPlugin arena_plugin = {
    ARENA_PLUGIN_VERSION, .create = create, .turn = turn, .knows_cube = KNOWS};
"""


@pytest.mark.parametrize("knows", [0, 1])
def test_a_plugin_may_take_up_the_cube(arena, knows):
    source = arena.write("plugin.c", PLUGIN)
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/include", f"-DKNOWS={knows}", source,
                    "-o", arena.folder / "plugin.so"], check=True)
    result = arena.match(MONEY, "plugin:plugin.so", "bop", 10, "--threads", 1)
    assert result["forfeits_a"] == 0 and result["ignores_cube_a"] == (not knows)
    assert result["largest_cube"] == 1 + knows


def test_a_forfeit_costs_a_backgammon_at_the_cube_so_far(arena):
    arena.write("bot.py", BOT.replace('else legal[0]', 'else "nonsense"'))
    arena.match(MONEY, f"cmd:{sys.executable} bot.py cube", "bop", 2, status=None)
    assert arena.sql("SELECT points FROM games ORDER BY 1") == [(-6,), (-3,)]


def test_the_page_of_a_match_is_written(arena):
    arena.match("backgammon:match=3", "td", "td2", 2)
    arena("replay", 1, 0, "--html", "game.html")
    assert '"move":"double"' in (arena.folder / "game.html").read_text().replace('": "', '":"')


@pytest.mark.parametrize("words, complaint", [
    (["--game", "backgammon:jacoby=on"], "add cube=on"),
    (["--game", "backgammon:match=5,jacoby=on"], "leave it out of a match"),
    (["--game", "backgammon:match=5,cube=off"], "played with the cube"),
    (["--game", MONEY + ",cube-limit=12"], "never shows 12"),
    (["--game", "backgammon:match=65"], "64"),
    (["--game", MONEY, "--position", xgid(SURE_GAMMON, length=7)], "backgammon:match=7"),
    (["--game", MONEY, "--position", START + ":cAkAAAAAAAAA"], "jacoby=on"),
    (["--game", MONEY, "--position", "XGID=-B:0:0"], "XGID"),
    (["--game", "nim", "--rank"], "only for backgammon"),
])
def test_what_makes_no_sense_is_refused(arena, words, complaint):
    assert complaint in arena("moves", *words, status=2).stderr


def test_money_play_is_judged_by_points_and_not_by_games_won(arena):
    assert arena.match(MONEY, "td", "bop", 20)["stronger"] is None
    words = "--game", MONEY, "--a", "td", "--b", "bop", "--seed", 1
    assert "td (A) is stronger in points." in arena(*words, "--n", 40).stdout
    assert "sprt-points" in arena(*words, "--sprt", "0,5", status=2).stderr
    assert arena.json(*words, "--sprt-points", "0,1")["sprt"]["verdict"] == "pass"
    arena.write("t.ini", f"[round-robin t]\ngame = {MONEY}\nplayers = td bop greedy\nn = 4\n")
    assert "Ranks go by the points" in arena("run", "t.ini").stdout

"""With no flag set, a verdict is right, or there is none."""

import csv
import shlex

import pytest

# It plays its first legal move, or its last, and crashes if the line matches the pattern.
BOT = """#!/bin/sh
while read -r line; do case $line in
'"name"') echo '{"name": "bot", "wants": ["moves"]}' ;;
%s) exit 1 ;;
*take-turn*) rest=${line%s*'"move":"'}; echo "{\\"turn\\": \\"${rest%%%%'"'*}\\"}" ;;
*) echo '"okay"' ;; esac; done
"""


def write_bot(arena, name, crashes="never", last=False):
    arena.write(name, BOT % (crashes, "##" if last else "#"), executable=True)
    return f"cmd:./{name}"


def gate(arena, game, new, old, *words, seed=1, status=0):
    check, = arena.json("gate", "--game", game, "--new", new, "--old", old, "--seed", seed, *words,
                        status=status)["checks"]
    return check


def test_the_gate_tries_the_real_start(arena):
    start = arena.json("moves", "--game", "tic-tac-toe")
    fragile = write_bot(arena, "fragile", "*take-turn*" + '\'"move"\'*' * len(start))
    for seed in range(3):
        check = gate(arena, "tic-tac-toe", fragile, write_bot(arena, "sound"), seed=seed, status=1)
        assert "forfeited" in check["note"] and check["games"] <= 10


def test_a_player_that_is_weak_only_at_the_start_fails(arena):
    assert gate(arena, "nim", "minimax:depth=8", "perfect", status=1)["verdict"] == "fail"


@pytest.mark.parametrize("game, player", [("connect-four", "greedy"), ("backgammon", "random")])
def test_an_unchanged_player_always_passes(arena, game, player):
    for seed in range(10):
        check = gate(arena, game, player, player, seed=seed)
        assert check["match"]["mirrored_pairs"] == check["games"] // 2
    assert "repeat" not in arena(*shlex.split(check["command"])[1:]).stdout


def test_a_plain_match_keeps_a_seed_for_each_game(arena):
    plain, paired = (arena.match("kalah", "random", "random", 200, *words)
                     for words in ([], ["--paired-seeds"]))
    assert (plain["mirrored_pairs"], paired["mirrored_pairs"], paired["score"]) == (0, 100, 0.5)


def test_one_program_on_both_sides_is_refused(arena):
    bot = write_bot(arena, "bot")
    assert "--old-rev" in arena("gate", "--game", "nim", "--new", bot, "--old", bot,
                                status=2).stderr


def test_a_search_of_commits_has_smaller_chances_of_error(arena):
    test = gate(arena, "kalah", "greedy", "greedy", "--bisect")["match"]["sprt"]
    assert test["alpha"] == test["beta"] == 0.002


def test_a_suite_ranks_players_without_randomness(arena):
    arena.write("s.ini", "[round-robin]\ngame = connect-four\nn = 60\nseed = 1\nplayers = "
                         f"{write_bot(arena, 'left')}, {write_bot(arena, 'right', last=True)}")
    assert arena.json("run", "s.ini")["runs"][0]["distinct_games"] > 30
    assert arena.json("run", "s.ini", "--opening-moves", 0)["runs"][0]["distinct_games"] == 2


def test_a_crash_that_one_opponent_always_causes_withdraws_nobody(arena):
    write_bot(arena, "left")
    write_bot(arena, "right", last=True)
    arena.write("best", (BOT % ("never", "#")).replace(
        "while", "n=0; while").replace(
        "never)", "*start-game*left*) n=1; echo '\"okay\"' ;;\nnever)").replace(
        "*take-turn*)", '*take-turn*) [ $n = 1 ] && exit 1;'), executable=True)
    arena.write("left", (BOT % ("never", "#")).replace('"bot"', '"left"'), executable=True)
    arena.write("s.ini", "[round-robin]\ngame = connect-four\nn = 20\nopening-moves = 0\n"
                         "players = cmd:./best, cmd:./left, cmd:./right, random")
    result = arena.json("run", "s.ini")
    assert result["withdrawn"] == [] and {run["games"] for run in result["runs"]} == {20}
    assert result["runs"][0]["forfeits_a"] == 20


def test_two_players_that_both_crash_get_no_verdict(arena):
    bot = write_bot(arena, "bot", "*take-turn*")
    result = arena.match("nim", bot, bot, 100, status=4)
    assert result["stronger"] is None and "No verdict" in result["finding"]


def test_a_book_is_dealt_at_random(arena):
    arena.write("book", "".join(arena.json("moves", "--game", "connect-four")[i]["position"] + "\n"
                                for i in range(7)))
    default, shuffled, in_order = (
        arena.match("connect-four", "greedy", "random", 14, "--openings", "book", *order)
        for order in ([], ["--openings-order", "random"], ["--openings-order", "file"]))
    assert default["digest"] == shuffled["digest"] != in_order["digest"]


def test_a_gate_tests_points_where_a_win_can_be_worth_more(arena):
    check = gate(arena, "backgammon", "random", "random")
    assert "points" in check["note"] and check["match"]["sprt"]["beta"] == 0.025
    by_score = gate(arena, "backgammon", "random", "random", "--metric", "score")
    assert "points" not in by_score["note"]


def test_the_luck_adjustment_decides(arena):
    plain, adjusted = (arena.match("backgammon", "td:noise=0.01", "td", 200, *words)
                       for words in ([], ["--luck-adjust"]))
    assert plain["stronger"] is None and adjusted["adjusted_high"] < 0
    assert adjusted["stronger"] == "b" and "luck taken out" in adjusted["finding"]


def test_money_play_is_ranked_by_points(arena):
    arena.write("s.ini", "[round-robin]\ngame = backgammon:cube=on\nplayers = random, greedy, bop\n"
                         "n = 200\nseed = 1")
    arena("run", "s.ini")
    rows = list(csv.DictReader(arena("standings", "--format", "csv").stdout.splitlines()))
    rated = [float(row["rated_points"]) for row in rows]
    assert rated == sorted(rated, reverse=True) and float(rows[0]["points_per_game"]) > 0


def test_a_verdict_says_when_forfeits_made_it(arena):
    write_bot(arena, "sound")
    arena.write("flaky", (BOT % ("never", "#")).replace(
        "never)", "*end-game*) n=$((n + 1)); echo '\"okay\"' ;;\nnever)").replace(
        "*take-turn*)", '*take-turn*) [ "$n" = 2 ] && exit 1;'), executable=True)
    result = arena.match("tic-tac-toe", "cmd:./flaky", "cmd:./sound", 300, "--opening-moves", 2,
                         "--threads", 1)
    assert result["stronger"] == "b" and result["made_by_faults"]
    assert "only because of" in result["finding"]
    assert result["score_without_faults"] == pytest.approx(0.5, abs=0.08)


def test_zero_and_off_are_obeyed(arena):
    arena.write("s.ini", "[defaults]\nrestart = on\ntc = move=1\ntime-margin = 0\nn = 2\n"
                         f"[player kept]\nspec = {write_bot(arena, 'bot')}\nrestart = off\n"
                         "[match]\ngame = nim\na = kept\nb = cmd:./bot")
    arena("run", "s.ini")
    words = shlex.split(arena.json("runs")[0]["command"])
    assert "--b-restart" in words and "--a-restart" not in words
    assert words[words.index("--a-time-margin") + 1] == "0"

"""A match: its numbers, its rows, and what it refuses."""

import math
import os
import pty
import re
import subprocess

import pytest
from harness import PROGRAM

CONTRACT_KEYS = """run game a b seed games wins draws losses forfeits_a forfeits_b score score_low
    score_high points_per_game elo moves moves_checked distinct_games digest seconds""".split()
ROWS = "SELECT game_index, points, moves, hash FROM games WHERE run_id = ? ORDER BY 1"


def assert_rate(count, games, expected):
    assert abs(count / games - expected) < 4 * math.sqrt(expected * (1 - expected) / games)


def test_the_summary_agrees_with_the_rows(arena):
    result = arena.match("backgammon", "random", "bop", 501, "--label", "it's; DROP TABLE runs")
    assert set(CONTRACT_KEYS) <= set(result)
    (games, wins, points, moves, longest, distinct), = arena.sql(
        "SELECT count(*), sum(points > 0), sum(points), sum(moves), max(moves),"
        "       count(DISTINCT hash) FROM games")
    assert (result["games"], result["wins"], result["losses"]) == (501, wins, games - wins)
    assert result["moves"] == moves
    assert (result["longest_game"], result["distinct_games"]) == (longest, distinct)
    assert result["points_per_game"] == pytest.approx(points / 501)
    assert result["score_low"] < result["score"] == pytest.approx(wins / 501)
    assert result["elo"] == pytest.approx(-400 * math.log10(501 / wins - 1))
    assert 0 < result["generate_ns_median"] <= result["generate_ns_p99"]
    assert arena.sql("SELECT label, wins, status FROM results") == [
        ("it's; DROP TABLE runs", wins, "done")]
    assert arena.sql("SELECT move_ns_b > 0, generate_moves > 1 FROM speeds") == [(1, 1)]


@pytest.mark.parametrize("game, b", [("backgammon", "bop"), ("kalah", "mcts:sims=5,noise=0.1")])
def test_rows_do_not_depend_on_threads_or_the_cpu(arena, game, b):
    results = [arena.match(game, "random", b, 301, "--threads", threads) for threads in (1, 2, 8)]
    results.append(arena.match(game, "random", b, 301,
                               env={"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2"}))
    assert len({result["digest"] for result in results}) == 1
    assert all(arena.sql(ROWS, run) == arena.sql(ROWS, 1) for run in (2, 3, 4))
    assert arena.match(game, "random", b, 301, seed=2)["digest"] != results[0]["digest"]


def test_a_fresh_seed_is_reported_and_repeats_the_match(arena):
    words = ["--game", "chopsticks", "--a", "random", "--b", "random"]
    first, second = arena.json(*words), arena.json("match", *words)
    assert first["seed"] != second["seed"] and first["games"] == 1000
    assert arena.json("--seed", first["seed"], *words)["digest"] == first["digest"]


def test_a_pair_shares_its_dice_with_seats_swapped(arena):
    arena.match("backgammon", "random", "bop", 4)
    games = [arena.json("replay", 1, game)["plies"] for game in range(4)]
    dice = [[ply["position"].split()[1] for ply in plies[:20]] for plies in games]
    assert dice[0] == dice[1] != dice[2] == dice[3]
    assert [plies[0]["player"] for plies in games] == ["a", "b", "a", "b"]


def test_backgammon_reference_figures(arena):
    even = arena.match("backgammon", "random", "random", 20000, "--store", "summary")
    assert even["moves"] / 20000 == pytest.approx(96.6, abs=1.2)
    assert_rate(even["by_points"]["2"] + even["by_points"]["-2"], 20000, 0.364)
    assert_rate(even["by_points"]["3"] + even["by_points"]["-3"], 20000, 0.258)
    uneven = arena.match("backgammon", "random", "bop", 6000, "--store", "summary")
    assert_rate(uneven["wins"], 6000, 0.0301)
    assert uneven["points_per_game"] == pytest.approx(-2.667, abs=0.05)
    assert uneven["moves"] / 6000 == pytest.approx(394, abs=20)


@pytest.mark.parametrize("game, first_wins, drawn", [
    ("subtract-square:start=20", 0.285519, 0), ("subtract-square:start=100", 0.515339, 0),
    ("chopsticks", 0.468858, 0.149932)])
def test_random_play_reference_figures(arena, game, first_wins, drawn):
    result = arena.match(game, "random", "random", 100000, "--store", "summary")
    assert_rate(result["as_first"]["wins"] + result["as_second"]["losses"], 100000, first_wins)
    assert result["draws"] / 100000 == pytest.approx(drawn, abs=0.005)


def test_extremes_stay_honest(arena):
    sweep = ["--game", "nim", "--a", "perfect", "--b", "random", "--n", 100, "--seed", 1,
             "--openings", arena.write("one.txt", "9-9-9-9-9-9\n")]
    text = arena(*sweep).stdout
    assert "100% (above 94.2%)" in text and not re.search(r"\b(nan|inf)\b", text)
    result = arena.json(*sweep)
    assert result["elo"] is None and result["score_low"] == pytest.approx(0.05 ** (1 / 50))
    assert "Too few games" in arena("--game", "nim", "--a", "random", "--b", "random",
                                    "--n", 1).stdout


def test_one_repeated_pair_gets_no_interval_and_no_verdict(arena):
    words = ["--game", "subtract-square:start=3", "--a", "random", "--b", "random"]
    text = arena(*words).stdout
    assert "Every pair was the same" in text and "--opening-moves" in text
    result = arena.json(*words, "--sprt", "-50,0", "--no-paired-seeds", status=3)
    assert (result["score"], result["score_low"], result["distinct_games"]) == (0.5, None, 1)


def test_distinct_games_become_an_estimate(arena):
    result = arena.match("connect-four", "random", "random", 150000)
    (exact,), = arena.sql("SELECT count(DISTINCT hash) FROM games")
    assert result["distinct_estimated"]
    assert result["distinct_games"] == pytest.approx(exact, rel=0.02)


def test_openings_start_the_pairs(arena):
    openings = arena.write("openings.txt", "\ufeff# two starts\r\n 25 \r\n\r\n\"36\"")
    arena.match("subtract-square", "random", "random", 6, "--openings", openings)
    openings.unlink()
    starts = [arena.json("replay", 1, game)["plies"][0]["position"] for game in range(6)]
    assert starts == ["25", "25", "36", "36", "25", "25"]
    arena.match("connect-four", "random", "random", 4, "--opening-moves", 6)
    starts = [arena.json("replay", 2, game)["plies"][0]["position"] for game in range(4)]
    assert starts[0] == starts[1] != starts[2] == starts[3]
    bad = arena("--game", "subtract-square", "--a", "random", "--b", "random", "--openings",
                arena.write("bad.txt", "25\n0\n"), status=2)
    assert "bad.txt:2: the game is already over" in bad.stderr


def test_a_sequential_test_gives_its_verdict_in_the_exit_status(arena):
    def play(a, b, *words, status):
        return arena.json("--game", "backgammon", "--a", a, "--b", b, "--seed", 1, *words,
                          status=status)

    passes = [play("bop:noise=0.9", "random", "--sprt", "0,20", "--threads", threads, status=0)
              for threads in (1, 8)]
    assert passes[0]["digest"] == passes[1]["digest"] and passes[0]["sprt"]["llr"] > 2.944
    assert len(arena.sql(ROWS, 2)) == passes[0]["games"]
    assert play("random", "bop", "--sprt", "0,20", status=1)["sprt"]["verdict"] == "fail"
    assert play("random", "random", "--sprt", "0,1", "--n", 101, status=3)["games"] == 101
    play("bop", "random", "--sprt-points", "2,2.3", status=0)
    play("random", "bop", "--sprt", "-1500,-500", status=0)


def test_luck_adjustment_is_stored_and_can_decide_a_test(arena):
    result = arena.match("backgammon", "td", "td:noise=0.1", 2000, "--luck-adjust",
                         "--sprt-points", "0,0.1")
    assert result["sprt"]["metric"] == "adjusted" and result["games"] >= 200
    (adjusted,), = arena.sql("SELECT avg(points - luck) FROM games")
    assert result["adjusted_per_game"] == pytest.approx(adjusted)
    assert (result["adjusted_high"] - result["adjusted_low"]
            < (result["points_high"] - result["points_low"]) / 1.5)


def test_games_filters(arena):
    arena.match("chopsticks", "random", "random", 200)
    lost = arena.json("games", 1, "--lost")
    assert [(game["game_index"],) for game in lost] == arena.sql(
        "SELECT game_index FROM games WHERE points < 0")
    assert arena.json("games", 1, "--longest", "--limit", 1)[0]["moves"] == 200
    assert arena.json("games", 1, "--forfeited") == []
    assert "first 20" in arena("games", 1).stdout
    assert "no run 9" in arena("games", 9, status=2).stderr


def test_runs_filters(arena):
    arena.match("nim:misere", "random", "greedy", 2, "--label", "x\033[31m")
    arena.match("kalah", "random", "random", 2)
    assert [run["run"] for run in arena.json("runs", "--since", "1d")] == [1, 2]
    assert [run["run"] for run in arena.json("runs", "--game", "Nim")] == [1]
    assert [run["run"] for run in arena.json("runs", "--player", "greedy")] == [1]
    assert arena.json("runs", "--since", "2999-01-01") == []
    assert "x\\x1b[31m" in arena("runs").stdout


@pytest.mark.parametrize("words", [[], ["--keep-moves"], ["--store", "summary"]])
def test_replay_shows_the_game_that_was_played(arena, words):
    arena.match("tic-tac-toe", "random", "greedy", 6)
    arena.match("tic-tac-toe", "random", "greedy", 6, *words)
    game = arena.json("replay", 2, 5)
    assert (len(game["plies"]), game["points"]) == arena.sql(
        "SELECT moves, points FROM games WHERE run_id = 1 AND game_index = 5")[0]
    after = " ".join(ply["move"] for ply in game["plies"])
    assert arena.json("moves", "--game", "tic-tac-toe", "--after", after) == []
    assert "1. greedy (B): " in arena("replay", 2, 5).stdout
    assert "has no game 6" in arena("replay", 2, 6, status=2).stderr


@pytest.mark.parametrize("words", [[], ["--keep-moves"]])
def test_replay_shows_the_opening(arena, words):
    arena.match("chess", "random", "random", 2, "--opening-moves", 3, *words)
    game = arena.json("replay", 1, 1)
    before = arena.json("moves", "--game", "chess", "--after", " ".join(game["opening"][:2]))
    assert {"move": game["opening"][2], "position": game["plies"][0]["position"]} in before
    assert f"\nOpening: {', '.join(game['opening'])}\n" in arena("replay", 1, 1).stdout
    arena.match("kalah", "random", "random", 2, "--opening-moves", 3, *words)
    game = arena.json("replay", 2, 0)
    before = arena.json("moves", "--game", "kalah", "--after", " ".join(game["opening"][:2]))
    assert {"move": game["opening"][2], "position": game["plies"][0]["position"]} in before


def test_replay_says_when_this_build_plays_differently(arena):
    arena.match("kalah", "random", "greedy", 2)
    arena.match("kalah", "random", "greedy", 2, "--keep-moves")
    arena.sql("UPDATE runs SET spec = replace(spec, 'greedy', 'random')")
    assert "does not reproduce" in arena("replay", 1, 0, status=4).stderr
    assert arena.json("replay", 2, 0)["plies"]


@pytest.mark.parametrize("words, message", [
    (["--n", "0"], "--n: 0 is out of range"),
    (["--n", "1e99"], "out of range"),
    (["--n", "many"], "not a whole number"),
    (["--b", "bop"], "plays only backgammon"),
    (["--b", "randmo"], 'did you mean "random"'),
    (["--b", "mcts:sim=5"], 'did you mean "sims"'),
    (["--b", "random:noise=2"], "from 0 to 1"),
    (["--game", "subtract-square:start=-3"], '"start" of subtract-square: -3 is out of range'),
    (["--game", "backgamon"], 'did you mean "backgammon"'),
    (["--seed", str(2**53)], "--seed"),
    (["--threads", "0"], "--threads"),
    (["--sprt", "5,0"], "first bound must be below"),
    (["--sprt", "5"], "two bounds"),
    (["--sprt", "0,5", "--alpha", "0.6", "--beta", "0.6"], "sum below 1"),
    (["--alpha", "0.1"], "add --sprt"),
    (["--luck-adjust"], "is for backgammon"),
    (["--store", "summary", "--keep-moves"], "keep-moves"),
    (["--openings", "none.txt"], "cannot read none.txt"),
    (["--label", "--json"], "--label needs a value"),
    (["--games", "5"], 'did you mean "--n"'),
    (["--a", "bot.py"], "write cmd:"),
    (["extra"], 'does not expect "extra"'),
])
def test_bad_input_stores_nothing(arena, words, message):
    done = arena("--game", "chopsticks", "--a", "random", "--b", "random", *words, status=2)
    assert message in done.stderr and not done.stdout
    assert not arena.db.exists()


def test_default_threads_follow_the_environment(arena):
    assert arena.match("nim", "random", "random", 10, env={"OMP_NUM_THREADS": "3"})["threads"] == 3
    arena.env.pop("OMP_NUM_THREADS", None)
    pinned = arena.start("--game", "nim", "--a", "random", "--b", "random", preexec_fn=lambda:
                         os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}))
    assert "on 1 thread," in pinned.communicate()[0]


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_progress_bar_and_colour(arena, no_color):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [PROGRAM, "--game", "checkers", "--a", "random", "--b", "random", "--n", "1G"],
        stdout=theirs, stderr=theirs, env={**arena.env, "TERM": "xterm", "NO_COLOR": no_color})
    shown = b""
    while b"ETA" not in shown:
        shown += os.read(ours, 4096)
    process.terminate()
    while b"digest" not in shown:
        shown += os.read(ours, 4096)
    assert process.wait() == 130
    os.close(ours)
    os.close(theirs)
    assert (b"\033[1m" in shown) == (not no_color)


def test_every_command_has_help_with_an_example(arena):
    commands = re.findall(r"^  ([a-z]+)  ", arena("--help").stdout, re.M)
    assert len(commands) >= 19
    for command in commands:
        assert re.search("^example: .*arena ", arena(command, "--help").stdout, re.M)


def test_a_shell_from_srun_plays_alone(arena):
    words, step = ("nim", "random", "random", 2), {"SLURM_STEP_NUM_TASKS": "4"}
    assert arena.match(*words, env={**step, "SLURM_PTY_PORT": "1"})["games"] == 2
    assert "MPI" in arena("--game", "nim", "--a", "random", "--b", "random", env=step,
                          status=2).stderr


def test_a_run_has_one_shape_in_every_command(arena):
    suite = arena.write("s.ini", "[match]\ngame = nim\na = perfect\nb = random\nsprt = 0,50")
    played = arena.match("nim", "perfect", "random", 1000, "--sprt", "0,50")
    in_suite, = arena.json("run", suite)["runs"]
    check, = arena.json("gate", "--game", "nim", "--new", "perfect", "--old", "random")["checks"]
    assert arena.json("runs")[0] == played
    assert set(in_suite) - {"reused"} == set(check["match"]) == set(played)

"""--game all, and what the terminal and the page say of results that span games."""

import json
import re
import shlex

import pytest
from harness import PROGRAM
from report_page import Report

DUEL = ("--a", "greedy", "--b", "random", "--n", 200, "--seed", 1)


def cells_of(text, heading):
    """The rows of the terminal's table under that heading, without their titles."""
    lines = text.split(heading)[1].split("\n\n")[0].splitlines()[2:]
    return [re.split(r"  +", line.strip()) for line in lines]


def test_a_list_of_games_plays_what_a_suite_would(arena):
    games = "nim:heaps=1-2-3,misere, kalah tic-tac-toe"
    flags = arena.json("--game", games, *DUEL)
    suite = arena.json("run", arena.write(
        "s.ini", f"[match]\ngame = {games}\na = greedy\nb = random\nn = 200\nseed = 1"))
    assert len(flags["runs"]) == 3 and flags["overall"] == suite["overall"]
    assert [run["digest"] for run in flags["runs"]] == [run["digest"] for run in suite["runs"]]
    assert arena.match("tic tac toe", "greedy", "random", 2)["game"] == "tic-tac-toe"
    assert "listed twice" in arena("--game", "nim,nim", *DUEL, status=2).stderr
    assert 'did you mean "kalah"' in arena("--game", "nim,kala", *DUEL, status=2).stderr


def test_a_player_sits_out_what_it_cannot_play(arena):
    done = arena("--game", "all", "--a", "bop", "--b", "random", "--n", 2, "--json")
    assert [run["game"] for run in json.loads(done.stdout)["runs"]] == ["backgammon"]
    assert "bop sits out what it cannot play" in done.stderr and "kalah" in done.stderr
    assert "plays only" in arena("--game", "nim,kalah", "--a", "bop", "--b", "random",
                                 status=2).stderr
    gate = ("gate", "--game", "nim,backgammon,tic-tac-toe", "--seed", 1)
    checks = arena.json(*gate, "--new", "perfect", "--old", "random")["checks"]
    assert [check["match"]["game"] for check in checks] == ["nim", "tic-tac-toe"]
    assert {check["match"]["sprt"]["beta"] for check in checks} == {0.05 / 2}
    arena(*gate, "--new", "random", "--old", "perfect", status=1)


def test_a_star_in_a_flag_is_no_pattern(arena):
    bot = f"cmd:{PROGRAM} bot --player random --name 'a*'"
    result = arena.json("--game", "nim,kalah", "--a", bot, "--b", "random", "--n", 2)
    assert len(result["runs"]) == 2


def test_the_verdict_allows_for_the_number_of_games(arena):
    """Of twenty even matches, some have a leader by themselves, and none is named over all."""
    games = " ".join(f"subtract-square:start={start}" for start in range(40, 60))
    result = arena.json("--game", games, "--a", "random", "--b", "random", "--n", 100, "--seed", 5)
    assert any(run["stronger"] for run in result["runs"])
    assert result["overall"]["finding"].startswith("In none of the 20 games")
    assert not any(game["stronger"] for game in result["overall"]["games"])


def test_the_page_has_the_terminals_digits_for_two_players(arena):
    text = arena("--game", "nim,kalah,connect-four", *DUEL).stdout
    report = Report(arena)
    lines = cells_of(text, "greedy (A) against random (B)")
    assert [(game, float(score.split("%")[0])) for game, _, score, *_ in lines] == [
        (game, pytest.approx(100 * score, abs=0.051))
        for game, score in arena.sql("SELECT game, score FROM runs")]
    for line in lines + cells_of(text, "time a move"):
        assert "|" + "|".join(line) in report.sections["by-game"]
    assert {line[2] for line in lines} <= set(report.texts("win-rate"))
    assert report.answer == text.splitlines()[-1]
    assert report.answer.startswith("greedy is stronger in 3 of the 3 games, and random in none")
    times = {row[-1]: row[2] for row in report.data("by-game-times")}
    assert times["kalah, greedy"] == pytest.approx(
        arena.sql("SELECT move_ns_a FROM runs WHERE game = 'kalah'")[0][0])


def test_each_strategy_in_each_game(arena):
    text = arena("run", arena.write("s.ini", "[round-robin]\ngame = nim, kalah\nn = 100\nseed = 1\n"
                                    "players = random, greedy, minimax:depth=3, perfect")).stdout
    scores = {f"{row['player']}, {row['game']}": row["score"] for row in arena.json("standings")}
    report = Report(arena)
    assert {row[-1]: row[2] for row in report.data("by-game-scores")} == pytest.approx(scores)
    for line in cells_of(text, "in each game") + cells_of(text, "time a move"):
        assert "|" + "|".join(line) in report.sections["by-game"]
    assert report.answer == text.splitlines()[-1] and "perfect" in report.answer


def test_a_series_is_rated_against_its_number(arena):
    names = {f"net-{step}.pt": noise for step, noise in [(5, 0.9), (1000, 0.1), (40, 0.5)]}
    players = "".join(f"{name} = greedy:noise={noise}\n" for name, noise in names.items())
    arena("run", arena.write("s.ini", f"[players]\n{players}[round-robin]\ngame = nim\nn = 100\n"
                             f"players = random {' '.join(names)} minimax:depth=1 minimax:depth=2"))
    rows = {row["player"]: row for row in arena.json("standings")}
    report = Report(arena)
    assert [plot for plot in report.plots() if "series" in plot] == ["nim-series-1"]
    for step, point in zip((5, 40, 1000), report.data("nim-series-1"), strict=True):
        row = rows[f"net-{step}.pt"]
        assert point[:4] == pytest.approx((step, row["elo"], row["elo_low"], row["elo_high"]))


def test_a_series_has_the_zero_of_the_ranking_beside_it(arena):
    players = [f"greedy:noise=0.{noise}" for noise in (9, 5, 1)]
    arena.match("connect-four", players[1], players[0], 40, seed=2)
    ranking = arena.json("run", arena.write(
        "s.ini", f"[round-robin]\ngame = connect-four\nn = 40\nplayers = {' '.join(players)}"))
    elos = {row["player"]: row["elo"] for row in arena.json("standings", "--suite", 1)}
    assert len(ranking["runs"]) == 3
    assert [point[1] for point in Report(arena).data("connect-four-series-1")] == pytest.approx(
        [elos[player] for player in reversed(players)])


def test_a_card_leads_to_a_win_and_a_loss(arena):
    arena.match("connect-four", "greedy:noise=0.5", "random", 50)
    report = Report(arena)
    commands = re.findall(r"arena ((?:games|replay) [^|\n]*?\.db)", report.sections["matches"])
    listed, shown = (arena(*shlex.split(command), "--json").stdout for command in commands)
    assert [game["game_index"] for game in json.loads(listed)] == [
        index for index, in arena.sql("SELECT game_index FROM games WHERE points < 0")]
    assert json.loads(shown)["result"] == "loss"
    win, loss = (report.page.parent / link for link in report.values("a", "href")
                 if link.startswith("games/"))
    assert "greedy:noise=0.5 wins" in win.read_text() and "random wins" in loss.read_text()
    arena.match("nim", "perfect", "random", 50, "--store", "summary")
    assert "arena games" not in Report(arena, "--run", 2).sections["matches"]
    assert not win.exists()

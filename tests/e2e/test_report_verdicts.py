"""The page, the standings and the CSV give the verdict of the match, with the same digits."""

import csv
import re

from engines import gtp_mock
from own_games import PYTHON
from report_page import Report

# It plays its first legal move, but crashes in its third game, and every third after that.
FLAKY = """#!/bin/sh
while read -r line; do case $line in
'"name"') echo '{"name": "bot", "wants": ["moves"]}' ;;
*end-game*) n=$((n + 1)); echo '"okay"' ;;
*take-turn*) [ "$n" = 2 ] && exit 1
    rest=${line#*'"move":"'}; echo "{\\"turn\\": \\"${rest%%'"'*}\\"}" ;;
*) echo '"okay"' ;; esac; done
"""


def play_suite(arena, game, a, b, n, more=""):
    arena.write("s.ini", f"[players]\none = {a}\ntwo = {b}\n[match]\ngame = {game}\n"
                         f"a = one\nb = two\nn = {n}\nseed = 1\n{more}")
    [run] = arena.json("run", "s.ini", "--threads", 1)["runs"]
    return run


def rows_of(arena, *command):
    return list(csv.DictReader(arena(*command, "--format", "csv").stdout.splitlines()))


def ranks_on(report):
    return dict((name, rank) for rank, name in re.findall(r"\|(\d+=?) ?\|([a-z][^|]*)\|",
                                                          report.sections["answers"]))


def test_points_with_the_luck_taken_out_separate_players_everywhere(arena):
    run = play_suite(arena, "backgammon", "td:noise=0.01", "td", 200, "luck-adjust = on")
    assert run["score_low"] < 0.5 < run["score_high"] and run["adjusted_high"] < 0
    rows = rows_of(arena, "standings")
    assert [(row["player"], row["rank"], row["tied"]) for row in rows] == [
        ("two", "1", "false"), ("one", "2", "false")]
    assert rows_of(arena, "export")[0]["stronger"] == "b"
    report = Report(arena)
    assert ranks_on(report) == {"two": "1", "one": "2"}
    for text in report.sections["answers"], arena("standings").stdout:
        assert f"{-run['adjusted_per_game']:+.3f} (" in text and "luck taken out" in text


def test_a_lead_that_forfeits_made_says_so_everywhere(arena):
    arena.write("flaky", FLAKY, executable=True)
    arena.write("sound", FLAKY.replace("= 2", "= never"), executable=True)
    run = play_suite(arena, "tic-tac-toe", "cmd:./flaky", "cmd:./sound", 90)
    report = Report(arena)
    for text in (report.sections["answers"], report.sections["matches"], arena("standings").stdout,
                 rows_of(arena, "export")[0]["finding"]):
        assert f"only because of {run['forfeits_a']} games" in text
    assert "by forfeits" in report.sections["matches"]
    [(truth,)] = arena.sql("SELECT avg((points > 0) + (points = 0) / 2.0) FROM games"
                           " WHERE game_index NOT IN (SELECT game_index FROM forfeits)")
    assert f"it scored {100 * truth:.1f}%" in report.sections["answers"]
    assert abs(float(rows_of(arena, "standings")[1]["score_without_faults"]) - truth) < 1e-12


def test_disputed_games_leave_the_ranks_open_and_say_why(arena):
    run = play_suite(arena, "go:size=5,komi=0.5", gtp_mock("final_score== B+2.0"), "greedy", 16)
    assert (run["losses"], run["disputed_games"]) == (16, 8)
    report = Report(arena)
    assert ranks_on(report) == {"one": "1=", "two": "1="}
    for text in report.sections["answers"], arena("standings").stdout:
        assert "the disputed games could change it" in text
    assert "no verdict" in report.sections["matches"]
    assert rows_of(arena, "export")[0]["stronger"] == ""


def test_a_match_has_the_same_digits_on_the_terminal_and_on_the_page(arena):
    for seed in range(3):
        text = arena("--game", "connect-four", "--a", "random", "--b", "greedy:noise=0.15",
                     "--n", 400, "--seed", seed).stdout
        run = re.search(r"run +(\d+)", text)[1]
        report = Report(arena, "--run", run)
        score, elo = (re.search(rf"^  {name} +(.*)", text, re.M)[1] for name in ("score", "Elo"))
        assert report.sections["matches"].count(score) == 3  # heading, summary and plot's table
        for line in text.splitlines()[1:-2]:
            assert f"|{line[2:12].strip()}|{line[12:]}" in report.sections["matches"]
        assert elo in report.sections["matches"]
        gain = re.findall(r"\d+", elo)
        assert f"+{gain[0]} (+{gain[2]} to +{gain[1]})" in report.sections["answers"]
        assert f"|{score.split()[0]}" in report.sections["answers"]
        assert score in report.texts("win-rate") and text.splitlines()[-1] in report.answer
        assert f"random scores {score} in 400 games" in report.answer
        assert "connect-four-pairings" not in report.plots()
        figures = re.search(r"mean (.*), median (.*), 99% (.*); (.*) moves a call", text).groups()
        for figure in figures:
            assert f"|{figure.replace('us', 'µs')}|" in report.sections["performance"]


def test_nobody_shares_a_rank_with_a_player_that_it_is_clearly_below(arena):
    arena.match("connect-four", "greedy", "random", 400)
    arena.match("connect-four", "minimax:depth=4", "greedy", 2)
    assert ranks_on(Report(arena)) == {"minimax:depth=4": "1=", "greedy": "1=", "random": "3"}


def test_an_earlier_failure_stays_in_view_with_its_date_and_version(arena):
    for version in range(1, 6):
        arena.write("bot", FLAKY.replace("= 2", '= ""' if version == 2 else f"= v{version}"),
                    executable=True)
        arena("gate", "--game", "nim", "--new", "cmd:./bot", "--old", "random", "--margin", "40%",
              "--seed", 1, "--threads", 1, status=int(version == 2))
    arena.sql("UPDATE runs SET started_at = '2026-01-0' || id || 'T12:00:00Z',"
              " git_commit = id || 'abcdef0'")
    report = Report(arena)
    assert report.answer == "The latest gate passed. Of the 4 before it, 1 did not pass."
    assert re.findall(r"Gate(pass|fail)", report.sections["answers"]) == ["pass"] * 3 + ["fail"]
    assert "cmd:./bot (v2) against random, nim, run 2" in report.sections["answers"]
    for section in "answers", "forfeits":
        assert "last in run 2, 2026-01-02 12:00, commit 2abcdef" in report.sections[section]
    assert [text for text in report.texts("history-5-score") if "FAIL" in text] == ["2abcdef FAIL"]


def test_more_wins_but_fewer_points_is_no_lead(arena):
    """The first move wins 60% of games and loses 3 points in the rest; the last is a fair toss."""
    arena.write("bet.py", """import arena
class Bet:
    most_points = 3
    def start(self): return "call"
    def turn(self, position): return 0
    def moves(self, position): return ["bold", "safe"]
    def chances(self, position): return {"bold": {1: 6, 3: 4}, "safe": {1: 1, 2: 1}}.get(position)
    def play(self, position, move): return str(move)
    def result(self, position): return {"1": 1, "2": -1, "3": -3}.get(position)
arena.serve_game(Bet)""")
    steady = FLAKY.replace("= 2", "= never")
    arena.write("bold", steady, executable=True)
    arena.write("safe", steady.replace("line#", "line##"), executable=True)
    run = play_suite(arena, f"{PYTHON} bet.py", "cmd:./bold", "cmd:./safe", 600)
    assert run["score_low"] > 0.5 and run["points_high"] < 0
    report = Report(arena)
    assert ranks_on(report) == {"one": "1=", "two": "1="}
    for text in report.sections["answers"], arena("standings").stdout:
        assert re.search(r"one \(.\) wins more games, but two \(.\) wins more points", text)

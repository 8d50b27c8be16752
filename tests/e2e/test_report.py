"""What the report plots, against SQL over the same database."""

import math
import sys

import pytest
from harness import PROGRAM
from report_page import Report

CHEAT = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    reply = {"name": "cheat"} if message == "name" else "okay"
    if "take-turn" in message:
        print("<i>thinking</i>", file=sys.stderr, flush=True)
        reply = {"turn": "24/1"}
    print(json.dumps(reply), flush=True)
"""
SCORE = "avg((points > 0) + (points = 0) / 2.0)"


def cheat(arena):
    return f"cmd:{sys.executable} {arena.write('cheat.py', CHEAT)}"


def test_one_match_is_plotted_as_its_games_were_stored(arena):
    arena.match("backgammon", "random", "bop", 301)
    report = Report(arena)

    kinds = {1: "", 2: " a gammon", 3: " a backgammon"}
    expected = {f"{name} wins{kind}": 0 for name in ("random", "bop") for kind in kinds.values()}
    for points, count in arena.sql("SELECT points, count(*) FROM games GROUP BY 1"):
        expected[f"{'random' if points > 0 else 'bop'} wins{kinds[abs(points)]}"] = count
    assert report.named("run-1-outcomes") == expected

    seats = report.named("run-1-seats")
    for second, wins, losses in arena.sql(
            "SELECT game_index % 2, sum(points > 0), sum(points < 0) FROM games GROUP BY 1"):
        first = "bop" if second else "random"
        assert seats[f"{first} moves first: random wins"] == wins
        assert seats[f"{first} moves first: bop wins"] == losses

    bars = report.data("run-1-lengths")
    assert sum(bar[1] for bar in bars) == 301
    for start, count, _, _, end, _ in bars:
        assert [(count,)] == arena.sql(
            "SELECT count(*) FROM games WHERE moves BETWEEN ? AND ?", start, end)

    trace = report.data("run-1-score")
    assert len(trace) > 20 and trace[-1][0] == 301
    for games, score, low, high, _ in trace:
        [(truth,)] = arena.sql(f"SELECT {SCORE} FROM games WHERE game_index < ?", games)
        assert score == pytest.approx(truth, abs=1e-6) and low <= score < high
    assert trace[-1][2:4] == pytest.approx(arena.sql("SELECT score_low, score_high FROM runs")[0])


def test_bars_are_drawn_as_long_as_their_numbers(arena):
    arena.match("tic-tac-toe", "random", "random", 500)
    report = Report(arena)
    ticks = {text: x for x, _, text in report.labels("run-1-outcomes")}
    pixels_a_game = (ticks["200"] - ticks["0"]) / 200
    bars = [[float(point.split(",")[0]) for point in shape["points"].split()]
            for shape in report.shapes("run-1-outcomes") if "points" in shape]
    assert [(max(bar) - ticks["0"]) / pixels_a_game for bar in bars] == pytest.approx(
        arena.sql("SELECT wins, draws, losses FROM runs")[0], abs=0.5)


def test_draws_and_a_sequential_test(arena):
    arena.match("tic-tac-toe", "greedy", "random", 5000, "--sprt", "0,30")
    report = Report(arena)
    [(draws,)] = arena.sql("SELECT count(*) FROM games WHERE points = 0")
    assert report.named("run-1-outcomes")["drawn"] == draws > 0
    *before, last = report.data("run-1-test")
    assert last[:2] == pytest.approx(arena.sql("SELECT games, llr FROM runs")[0])
    assert all(abs(point[1]) < math.log(19) for point in before) and last[1] >= math.log(19)
    assert {"pass", "fail"} <= set(report.texts("run-1-test"))


def test_pairings_are_pooled_but_seeded_games_count_once(arena):
    arena.match("nim", "greedy", "random", 100, seed=1)
    arena.match("nim", "greedy", "random", 200, seed=1)  # holds the games of run 1
    arena.match("nim", "random", "greedy", 60, seed=2)
    arena.match("nim", "perfect", "random", 40, seed=1)
    report = Report(arena)
    cells = {row[-1]: row for row in report.data("nim-pairings")}
    [(games, score)] = arena.sql(
        f"SELECT count(*), {SCORE} FROM (SELECT iif(run_id = 2, points, -points) AS points"
        " FROM games WHERE run_id IN (2, 3))")
    assert len(cells) == 4 and games == 260
    assert cells["greedy against random"][2::3] == pytest.approx((score, games))
    assert cells["random against greedy"][2::3] == pytest.approx((1 - score, games))
    assert f"{100 * score:.1f}" in report.texts("nim-pairings")
    assert "|100*|" in report.sections["runs"]

    # With no loop among the pairings a rating is the score's own, less a little for the prior.
    ratings = report.named("nim-ratings")
    assert list(ratings) == ["perfect", "greedy", "random"] and ratings["random"] == 0
    assert ratings["greedy"] == pytest.approx(400 * math.log10(score / (1 - score)), rel=0.05)


def test_two_versions_stay_apart_and_a_regression_is_a_step(arena):
    for label, spec in [("one", "perfect"), ("two", "perfect"), ("three", "perfect:noise=0.9")]:
        arena.match("nim", spec, "random", 200, "--a-name", "bot", "--label", label,
                    seed=len(spec + label) + ord(label[0]))
    arena.match("nim", "random", "perfect", 200, "--b-name", "bot", "--label", "four")
    report = Report(arena, "--player", "bot")
    assert set(report.named("nim-ratings")) == {"bot (v1)", "bot (v2)", "random"}
    [(wins, losses)] = arena.sql("SELECT wins, losses FROM runs WHERE id = 3")
    assert f"|{wins} – 0 – {losses}|" in report.sections["answers"]
    scores = arena.sql("SELECT label, iif(a = 'bot', score, 1 - score) FROM runs ORDER BY id")
    assert report.named("history-4-score") == pytest.approx(dict(scores))
    assert [row[-1] for row in report.data("history-4-score")] == ["one", "two", "three", "four"]
    assert report.named("history-4-speed") == pytest.approx(
        dict(arena.sql("SELECT label, games / seconds / threads FROM runs")))


def test_timings(arena):
    arena.match("kalah", "mcts:sims=20", "random", 100, "--threads", 1)
    arena.match("kalah", "mcts:sims=20", "random", 100, "--threads", 2)
    arena.match("checkers", "minimax:depth=2", "random", 100)
    report = Report(arena)
    [(mean, median, move_a)] = arena.sql(
        "SELECT generate_ns_mean, generate_ns_median, move_ns_a FROM runs WHERE id = 3")
    bars = report.data("checkers-generator-spread")
    half = sum(bar[1] for bar in bars) / 2
    assert sum(bar[1] for bar in bars if bar[4] <= median) < half
    assert sum(bar[1] for bar in bars if bar[0] <= median) >= half
    times = [row[1] for row in report.data("checkers-generator-sizes")]
    assert min(times) <= mean <= max(times)
    thought = {row[-1]: row[:2] for row in report.data("checkers-thought")}
    assert thought["minimax:depth=2"] == pytest.approx(
        (move_a, report.named("checkers-ratings")["minimax:depth=2"]))
    rates = [rate for rate, in arena.sql("SELECT games / seconds FROM runs ORDER BY id DESC")]
    assert [row[1] for row in report.data("match-games")] == pytest.approx(rates)
    assert report.data("scaling")[1][:2] == pytest.approx((2, rates[1] / rates[2]))


def test_benchmarks_alone_make_a_page(arena):
    for label in ("old", "new"):
        arena("bench", "--game", "nim", "--only", "generate,match", "--threads", 2, "--rounds", 6,
              "--time", "1ms", "--label", label)
    report = Report(arena)
    rate = {row[:3]: row[3] for row in arena.sql(
        "SELECT label, task, threads, per_second FROM benchmark_history")}
    assert report.named("benchmark-games") == pytest.approx(
        {"nim, 2 threads": rate["new", "match", 2]})
    assert report.data("scaling")[1][1] == pytest.approx(
        rate["new", "match", 2] / rate["new", "match", 1])
    assert report.named("history-benchmark-nim")["generate at new"] == pytest.approx(
        rate["new", "generate", 1] / rate["old", "generate", 1])
    assert "history-benchmark-nim" not in Report(arena, "--label", "new").plots()


def test_the_learning_curve(arena):
    arena("train", "--games", 4, "--exam-games", 4, "--seed", 1, "--out", "net.weights")
    report = Report(arena)
    for plot, column in [("points", "points_per_game"), ("score", "score")]:
        stored = arena.sql(f"SELECT games, {column} FROM training_points ORDER BY games")
        assert len(stored) > 1
        assert [row[:2] for row in report.data(f"training-1-{plot}")] == stored


def test_forfeits_come_with_their_evidence(arena):
    for seed, games in [(1, 2), (1, 4), (2, 2)]:
        arena.match("backgammon", cheat(arena), "bop", games, "--a-name", "eve", seed=seed)
    arena.match("backgammon", "bop", cheat(arena), 2, "--b-name", "mallory")
    report = Report(arena)
    assert report.named("forfeit-counts") == dict(arena.sql(
        "SELECT iif(role = 'a', a, b) || ': ' || cause, count(*)"
        " FROM forfeits JOIN runs ON id = run_id WHERE id > 1 GROUP BY 1"))
    assert report.named("run-2-outcomes")["eve forfeits"] == 4
    assert report.named("run-2-outcomes")["bop wins a backgammon"] == 0
    [(reason, position, reply)] = arena.sql(
        "SELECT reason, position, reply FROM forfeits WHERE run_id = 3 AND game_index = 0")
    board = " 12 11 10  9  8  7"
    for evidence in (reason, position, reply, board, "<i>thinking</i>", "arena replay 3 0"):
        assert evidence in report.sections["forfeits"]
    assert "mallory" not in Report(arena, "--player", "eve").page.read_text()
    assert "forfeits" not in Report(arena, "--player", "bop").sections


def test_gate_verdicts_open_the_page(arena):
    gate = ("gate", "--game", "nim", "--seed", 1)
    arena(*gate, "--new", "perfect:noise=0.9", "--old", "perfect", status=1)
    arena(*gate, "--new", "perfect", "--old", "random")
    answers = Report(arena).sections["answers"]
    checks = arena.sql("SELECT verdict, name FROM checks ORDER BY gate DESC")
    assert [verdict for verdict, _ in checks] == ["pass", "fail"]
    places = [answers.index(f"|{verdict}|{name}") for verdict, name in checks]
    assert places == sorted(places)
    assert "|pass|" not in Report(arena, "--run", 1).sections["answers"]


def test_a_withdrawn_player_is_listed_and_not_rated(arena):
    arena("run", arena.write("class.ini", """
[players]
broken = cmd:false
[round-robin]
game = nim
players = random, greedy, broken
n = 20
"""), status=None)
    [(reason,)] = arena.sql("SELECT reason FROM withdrawals")
    report = Report(arena)
    assert set(report.named("nim-ratings")) == {"random", "greedy"}
    assert reason in report.sections["forfeits"]
    assert reason in Report(arena, "--player", "broken").sections["forfeits"]
    assert "forfeits" not in Report(arena, "--player", "greedy").sections


def test_a_submission_that_could_not_be_entered_is_listed_once(arena):
    arena.write("submissions/ada/notes.txt", "")
    suite = arena.write("class.ini", "[round-robin]\ngame = nim\nn = 20\n"
                                     "players = random, greedy, submissions/*/run\n")
    arena("run", suite)
    arena("run", suite)
    for words in ([], ["--player", "ada"]):
        assert Report(arena, *words).sections["forfeits"].count("there is no program") == 1


def test_a_summary_is_enough(arena):
    arena.match("connect-four", "greedy", "random", 200)
    arena.match("connect-four", "greedy", "random", 200, "--store", "summary")
    report = Report(arena)
    for plot in ("score", "outcomes", "seats", "lengths"):
        kept, summed = ((report.folder / f"run-{run}-{plot}.dat").read_text() for run in (1, 2))
        assert kept == summed


def test_a_page_for_one_player_shows_its_latest_versions(arena):
    for version in range(1, 8):
        arena.match("nim", "greedy", "random", 20, "--a-name", "bot", "--a-version", version,
                    seed=version)
    report = Report(arena, "--player", "bot")
    assert len(report.named("nim-ratings")) == 8
    assert report.named("nim-opponents") == pytest.approx(dict(arena.sql(
        "SELECT 'bot (v' || id || ') against: random', score FROM runs WHERE id > 2")))
    assert report.sections["answers"].count("rank, by its own games") == 5


def test_the_same_games_are_promised_only_of_built_in_players(arena):
    arena.match("nim", "greedy", "random", 2)
    arena.match("nim", "random", f"cmd:{PROGRAM} bot --player greedy", 2)
    built_in, outside, both = (Report(arena, "--run", runs).sections["runs"]
                               for runs in ("1", "2", "1-2"))
    assert "the same games again" in built_in and "†" not in built_in
    assert "the same games again" not in outside and "by the clock" in outside
    assert ["†" in cell for cell in both.split("|") if "--seed" in cell] == [False, True]


def test_the_same_games_under_other_seeds_count_once_in_every_figure(arena):
    book = ("--openings", arena.write("book.txt", "1-2-3-4\n1-2-3-5\n"))
    spoiler = cheat(arena)
    for seed in range(3):
        arena.match("nim", spoiler, "perfect", 4, *book, "--openings-order", "file", seed=seed)
    assert arena.sql("SELECT count(DISTINCT digest) FROM runs") == [(1,)]
    report = Report(arena)
    assert " in 4 games" in report.answer
    assert "4 games" in report.sections["forfeits"]
    assert report.sections["runs"].count("|4*|") == 2
    assert ">4 games played" in report.page.read_text()


def test_a_revision_makes_a_new_version(arena):
    for seed in (1, 2):
        arena.match("nim", "greedy", "random", 20, seed=seed)
    arena.sql("UPDATE runs SET spec = json_set(spec, '$.a.revision', id || '')")
    report = Report(arena)
    assert set(report.named("nim-ratings")) == {"greedy (v1)", "greedy (v2)", "random"}
    assert len(report.data("history-2-score")) == 2


def test_what_a_check_does_not_cover_is_said_wherever_it_is_shown(arena):
    gate = arena.json("gate", "--game", "nim", "--new", "perfect", "--old", "random", "--seed", 1,
                      "--junit", "out.xml", "--markdown", "out.md", "--opening-moves", 4)
    report = Report(arena)
    for text in (report.sections["answers"], gate["checks"][0]["caveat"],
                 *((arena.folder / name).read_text() for name in ("out.xml", "out.md"))):
        assert "the first 4 moves of each game are random" in text


def test_a_card_says_how_little_of_a_book_its_match_covered(arena):
    book = arena.write("book.txt", "".join(f"1-2-3-{heap}\n" for heap in range(1, 8)))
    arena.match("nim", "greedy", "random", 4, "--openings", book, "--openings-order", "file")
    assert "only lines 1 to 2 of the book's 7" in Report(arena).sections["matches"]

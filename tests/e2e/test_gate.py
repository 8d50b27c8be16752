"""arena gate: it can fail, and says why."""

import shlex
from xml.etree import ElementTree

import pytest
from harness import PROGRAM

CHECKS = """\
[defaults]
game = connect-four
seed = 1
margin = 5%

[players]
mine = {player}

[at-least beats random]
a = mine
b = random
threshold = 90%

[not-weaker holds the old one]
a = mine
b = greedy

[baseline <as> "before" | `x` & more]
a = mine
b = minimax:depth=2
baseline-games = 4000
"""


def gate(arena, player, *words, status=0):
    return arena.json("gate", arena.write("gate.ini", CHECKS.format(player=player)), *words,
                      status=status)


def test_an_unchanged_player_passes_and_a_weakened_one_fails(arena):
    assert "--update-baseline" in arena(
        "gate", arena.write("gate.ini", CHECKS.format(player="greedy")), status=2).stderr
    gate(arena, "greedy", "--update-baseline")
    assert "games = 4000" in (arena.folder / "gate.baseline").read_text()

    same = gate(arena, "greedy")["checks"]
    assert same[2]["note"] == "plays exactly as before"
    assert same[0]["match"]["sprt"]["beta"] == pytest.approx(0.05 / 3)
    assert gate(arena, "greedy:noise=0.002")["checks"][2]["note"] == (
        "plays differently, and is no weaker")

    weak = gate(arena, "greedy:noise=0.6", "--junit", "out/gate.xml", "--markdown", "gate.md",
                status=1)["checks"]
    assert [check["verdict"] for check in weak] == ["fail"] * 3
    for check in weak:
        again = arena.json(*shlex.split(check["command"])[1:], status=None)
        assert again["digest"] == check["match"]["digest"]
    suite = ElementTree.parse(arena.folder / "out/gate.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "3")
    assert suite[2].get("name") == '<as> "before" | `x` & more'
    rows = [line for line in (arena.folder / "gate.md").read_text().splitlines() if "**" in line]
    assert [row.count("|") for row in rows] == [7] * 3 and "<as>" not in rows[2]
    assert arena.sql("SELECT count(*) FROM checks WHERE verdict = 'fail'") == [(3,)]


def test_a_baseline_that_does_not_fit_is_refused(arena):
    gate(arena, "greedy", "--update-baseline")
    baseline = arena.folder / "gate.baseline"
    recorded = baseline.read_text()
    for old, new, message in [("5%", "1%", "cannot resolve a margin"),
                              ("depth=2", "depth=3", "recorded with b = minimax:depth=2"),
                              ("seed = 1", "opening-moves = 2", "recorded with openings"),
                              ("more", "less", "has no check")]:
        arena.write("gate.ini", CHECKS.format(player="greedy").replace(old, new))
        assert message in arena("gate", "gate.ini", status=2).stderr
    arena.write("gate.ini", CHECKS.format(player="greedy").replace("4000", "100"))
    assert "was not written" in arena("gate", "gate.ini", "--update-baseline", status=2).stderr
    assert baseline.read_text() == recorded
    baseline.write_bytes(recorded.upper().replace("\n", " \r\n").encode("utf-16"))
    assert gate(arena, "greedy")["checks"][2]["note"] == "plays exactly as before"


def test_the_same_verdict_at_the_same_game_on_any_threads(arena):
    checks = [arena.json("gate", "--game", "kalah", "--new", "greedy:noise=0.2", "--old", "greedy",
                         "--seed", 5, "--threads", threads, status=1)["checks"][0]
              for threads in (1, 2, 8)]
    assert len({(check["games"], check["match"]["digest"]) for check in checks}) == 1


def test_an_undecided_check_says_how_many_more_games(arena):
    text = arena("gate", "--game", "backgammon", "--new", "random", "--old", "random", "--n", 200,
                 "--seed", 1, "--margin", "10elo", "--metric", "score", status=3).stdout
    assert "UNDECIDED" in text and "more games" in text and "margin 1.44%" in text


@pytest.mark.parametrize("role, status, word", [("--new", 1, "FAIL"), ("--old", 4, "ERROR")])
def test_a_forfeit_is_never_a_gift(arena, role, status, word):
    other = "--old" if role == "--new" else "--new"
    text = arena("gate", "--game", "nim", role, "cmd:echo garbage; cat", other, "random",
                 status=status).stdout
    assert text.startswith(word) and "forfeited game 0" in text and "reproduce with" in text


def test_result_files_never_overwrite_the_input(arena):
    checks = arena.write("gate.ini", "[not-weaker]\ngame = nim\na = perfect\nb = random\n")
    assert "command reads" in arena("gate", checks, "--junit", arena.db, status=2).stderr
    assert "is not a gate" in arena("gate", checks, "--markdown", checks, status=2).stderr
    assert not arena.db.exists()


def test_a_baseline_knows_its_opponent_by_spec_not_by_name(arena):
    text = "[players]\nfoe = {}\n[baseline]\ngame = nim\na = greedy\nb = foe\nmargin = 10%\n"
    arena("gate", arena.write("gate.ini", text.format("greedy")), "--update-baseline")
    assert "recorded with b = greedy" in arena(
        "gate", arena.write("gate.ini", text.format("random")), status=2).stderr


def test_the_printed_command_works_from_where_the_gate_was_run(arena):
    arena.write("bot", f"#!/bin/sh\nexec '{PROGRAM}' bot --player random\n", executable=True)
    arena.write("ci/gate.ini", "[not-weaker]\ngame = nim\na = cmd:../bot\nb = perfect\n")
    check, = arena.json("gate", "ci/gate.ini", status=1)["checks"]
    again = arena.json(*shlex.split(check["command"])[1:], status=1)
    assert again["digest"] == check["match"]["digest"]


@pytest.mark.parametrize("old, new, message", [
    ("threshold = 90%", "", "gate.ini:9: [at-least] needs a threshold"),
    ("90%", "90", "gate.ini:12: threshold (a score, such as 0.55 or 55%)"),
    ("90%", "100%", "try 99.9%"),
    ("90%", "4%", "is impossible"),
    ("5%", "0.1 points", "needs the metric points"),
    ("seed = 1", "metric = elo", 'gate.ini:3: metric: "elo" is neither score nor points'),
    ("holds the old one", "Beats Random", "line 9 is also called"),
    ("b = random", "b = bop", "gate.ini:11: player \"bop\" plays only"),
    ("baseline-games = 4000", "baseline-games = 1M", "gate.ini:21: 1M is out of range"),
])
def test_a_bad_check_is_refused(arena, old, new, message):
    arena.write("gate.ini", CHECKS.format(player="greedy").replace(old, new))
    assert message in arena("gate", "gate.ini", "--update-baseline", status=2).stderr
    assert not arena.db.exists()


@pytest.mark.parametrize("old, new, message", [
    ("format = 3", "format = 4", "newer arena"),
    ("format = 3", "", "is not a baseline"),
    ("digest = ", "digest = 0x", "16 hex digits"),
    ("seed = 1", "", '"seed" is missing'),
    ("mean = ", "mean = about ", "is not a number"),
])
def test_a_damaged_baseline_is_refused(arena, old, new, message):
    checks = arena.write("gate.ini", "[baseline]\ngame = nim\na = greedy\nb = greedy\nseed = 1\n")
    arena("gate", checks, "--update-baseline", "--store", "summary")
    assert "up to 100,000" in arena("gate", checks, "--dry-run").stdout
    baseline = arena.folder / "gate.baseline"
    baseline.write_text(baseline.read_text().replace(old, new))
    assert message in arena("gate", checks, status=2).stderr


def test_the_flags_of_a_match_point_to_those_of_a_gate(arena):
    assert 'did you mean "--new"' in arena("gate", "--a", "greedy", status=2).stderr


def test_better_passes_only_a_stronger_player(arena):
    gate = ("gate", "--game", "connect-four", "--old", "greedy:noise=0.3", "--seed", 1)
    arena(*gate, "--new", "greedy:noise=0.3")
    same = arena(*gate, "--new", "greedy:noise=0.3", "--better", status=1).stdout
    assert "new is better than old" in same and "plays exactly as its opponent" in same
    check, = arena.json(*gate, "--new", "greedy", "--better")["checks"]
    assert (check["match"]["sprt"]["mean0"], check["threshold"]) == (0.5, 0.52)
    checks = "[not-weaker]\ngame = nim\na = greedy:noise=0.5\nb = greedy\nseed = 1\nbetter = "
    assert "not clearly better" in arena(
        "gate", arena.write("gate.ini", checks + "on"), status=1).stdout
    assert "gate.ini:6: better" in arena(
        "gate", arena.write("gate.ini", checks + "much"), status=2).stderr

"""Normalized Elo, and tests whose bounds are given in it."""
import math

import pytest

MATCH = ("--game", "tic-tac-toe", "--a", "greedy", "--b", "random", "--seed", 1)
NORMALIZED = ("--elo-model", "normalized")


def test_every_game_has_normalized_elo(arena):
    result = arena.json("--game", "kalah", "--a", "random", "--b", "random", "--seed", 1)
    pairs = result["pairs"]
    mean = sum(count * cell / 4 for cell, count in enumerate(pairs)) / 500
    variance = sum(count * (cell / 4 - mean) ** 2 for cell, count in enumerate(pairs)) / 500
    assert result["nelo"] == pytest.approx(347.4356 * (mean - 0.5) / math.sqrt(2 * variance))
    assert result["nelo_high"] - result["nelo"] == pytest.approx(21.534, abs=0.001)


def test_the_model_is_always_named(arena, tmp_path):
    assert "(logistic Elo)" in arena(*MATCH, "--sprt", "0,20").stdout
    said = arena(*MATCH, "--sprt", "0,20", *NORMALIZED).stdout
    assert "nElo +20 against nElo +0" in said and "(normalized Elo)" in said
    tests = [arena.json(*MATCH, *model, "--sprt", "0,20")["sprt"] for model in ((), NORMALIZED)]
    assert [(test["elo_model"], test["elo0"], test["elo1"]) for test in tests] == [
        ("logistic", 0, 20), ("normalized", 0, 20)]
    assert tests[0]["llr"] != tests[1]["llr"]
    arena("report", "--out", tmp_path)
    page = (tmp_path / "index.html").read_text()
    assert "logistic" in page and "normalized" in page and "nElo +20" in page


def test_a_suite_keeps_the_model_apart_from_the_bounds(arena, tmp_path):
    suite = tmp_path / "suite.ini"
    suite.write_text("sprt = 0,20\n[match]\ngame = tic-tac-toe\na = greedy\nb = random\nseed = 1\n"
                     "opening-moves = 0")
    assert "(logistic Elo)" in arena("run", suite).stdout
    [run] = arena.json("run", suite, "--reuse", *NORMALIZED)["runs"]
    assert not run["reused"]
    assert run["sprt"] == arena.json(*MATCH, "--sprt", "0,20", *NORMALIZED)["sprt"]
    assert arena.json("run", suite, "--reuse", *NORMALIZED)["runs"][0]["reused"]


@pytest.mark.parametrize("flags, status, said", [
    (("--sprt=-200,-199",), 0, "PASS"),
    (("--a", "random", "--sprt", "199,200"), 1, "FAIL"),
    (("--a", "perfect", "--b", "perfect", "--sprt=-200,200", "--n", 400), 3, "UNDECIDED"),
    (("--sprt=-1500,-500",), 2, "between -200 and 200"),
    (("--sprt", "0,0.000001"), 2, "at least 0.01 apart"),
    (("--sprt", "5,0"), 2, "below its second"),
    (("--sprt-points", "0,0.1"), 2, "not for a test of points"),
    ((), 2, "add --sprt"),
])
def test_extreme_bounds_get_a_verdict_or_a_refusal(arena, flags, status, said):
    result = arena(*MATCH, *NORMALIZED, *flags, status=status)
    assert said in result.stdout + result.stderr

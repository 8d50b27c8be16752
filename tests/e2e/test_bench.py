"""arena bench. No test here depends on how fast anything really is."""

import pytest
from harness import PROGRAM

QUICK = ["--time", "1ms", "--rounds", 6]
ONE = ["--game", "nim", "--only", "check", *QUICK]


def other_build(arena, seconds):
    """A stand-in that claims to take `seconds` for a million operations; $flip alternates."""
    return arena.write("other", f"""#!/bin/sh
if [ -e flip ]; then rm flip; flip=-; else touch flip; flip=; fi
echo '{{"operations": 1000000, "seconds": '{seconds}', "digest": "00"}}'
""", executable=True)


def test_figures_are_printed_and_stored(arena):
    arena.env["TMPDIR"] = str(arena.write("scratch/keep", "").parent)
    result = arena.json("bench", "--game", "Tic_Tac_Toe", "--threads", 2, "--label", "it's", *QUICK)
    assert [(figure["task"], figure["threads"]) for figure in result["figures"]] == [
        ("generate", 1), ("check", 1), ("apply", 1), ("playout", 1), ("perft", 1), ("mcts", 1),
        ("match", 1), ("match", 2)]
    for figure in result["figures"]:
        assert 0 < figure["per_second_low"] <= figure["per_second"] <= figure["per_second_high"]
        assert arena.sql(
            "SELECT label, game, per_second FROM benchmark_history WHERE task = ? AND threads = ?",
            figure["task"], figure["threads"]
        ) == [("it's", "tic-tac-toe", pytest.approx(figure["per_second"]))]
    assert "-O" in result["build_flags"]
    assert arena.sql("SELECT count(*) FROM runs") == [(0,)]
    assert [path.name for path in (arena.folder / "scratch").iterdir()] == ["keep"]


def test_the_table_covers_every_game(arena):
    table = arena("bench", "--only", "generate, playout", *QUICK).stdout
    assert all(game["name"] in table for game in arena.json("list")["games"])
    assert "ns a call" in table and "games/s" in table and "Stored as benchmark 1" in table


def test_perft_counts_only_leaves(arena):
    trial = arena.json("bench", "--game", "checkers", "--only", "perft", "--trial", 2)
    assert trial["operations"] == 2 * 3963680


def test_a_build_does_the_same_work_as_itself(arena):
    result = arena.json("bench", "--game", "kalah", "--only", "mcts,match", "--threads", 1,
                        "--against", PROGRAM, *QUICK)
    assert [figure["same_work"] for figure in result["figures"]] == [True, True]
    assert result["verdict"] is None
    assert not arena.db.exists()


@pytest.mark.parametrize("seconds, status, verdict, rounds, line", [
    ("1e9", 0, "pass", 6, "PASS"),
    ("1e-9", 1, "fail", 6, "TOO SLOW"),
    ("1e${flip}9", 3, "undecided", 24, "UNDECIDED"),
])
def test_min_ratio_sets_the_exit_status(arena, seconds, status, verdict, rounds, line):
    words = ["bench", *ONE, "--against", other_build(arena, seconds).name, "--min-ratio", 0.9]
    result = arena.json(*words, status=status)
    [figure] = result["figures"]
    assert (result["verdict"], figure["rounds"], figure["same_work"]) == (verdict, rounds, False)
    assert line in arena(*words, status=status).stdout


@pytest.mark.parametrize("words, message", [
    (["--only", "genrate"], 'did you mean "generate"'),
    (["--game", "chekers"], 'did you mean "checkers"'),
    (["--game", "subtract-square:start=0"], "nothing to time"),
    (["--rounds", 5], "--rounds"),
    (["--min-ratio", 0.9], "needs --against"),
    (["--against", "./missing"], "cannot run ./missing"),
    (["--against", "true"], "as a build of arena would"),
    (["--trial", 1], "one --game"),
])
def test_bad_input_names_its_cause(arena, words, message):
    assert message in arena("bench", *words, status=2).stderr
    assert not arena.db.exists()

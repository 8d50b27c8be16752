"""arena run."""

import os
from xml.etree import ElementTree

import pytest
from harness import PROGRAM, ROOT

CLEAN = """\
[defaults]
n = 1000
seed = 3

[players]
sloppy = greedy:noise=0.55

[round-robin]
game = tic-tac-toe
players = random, sloppy, minimax:depth=2,noise=0.1
"""


def ranking(table):
    return [player["name"] for player in table["players"]]


def submit(arena, name, player):
    arena.write(f"submissions/{name}/player", player)
    arena.write(f"submissions/{name}/run",
                f"#!/bin/sh\nexec '{PROGRAM}' bot --player \"$(cat player)\"\n", executable=True)


def test_a_round_robin_ends_with_ratings(arena):
    result = arena.json("run", arena.write("suite.ini", CLEAN))
    table, = result["tables"]
    assert ranking(table) == ["minimax:depth=2,noise=0.1", "sloppy", "random"]
    assert [player["rank"] for player in table["players"]] == [1, 2, 3]
    best, _, anchor = table["players"]
    assert anchor["elo"] == 0 and best["elo_low"] < best["elo"] < best["elo_high"]
    (score,), = arena.sql("SELECT score FROM runs WHERE a = 'random' AND b LIKE 'minimax%'")
    assert anchor["scores"][0] == pytest.approx(score)
    assert best["scores"][2] == pytest.approx(1 - score)
    assert len({run["seed"] for run in result["runs"]}) == 3


def test_equal_players_are_tied(arena):
    text = arena("run", arena.write("suite.ini", "[players]\nx = perfect\ny = perfect\n"
                 "[round-robin]\ngame = tic-tac-toe\nplayers = x y random\nseed = 1")).stdout
    assert text.count(" 1=  ") == 2 and " 3   random" in text


def test_a_short_sweep_is_no_tie(arena):
    suite = arena.write("suite.ini", "[match]\ngame = checkers\na = minimax\nb = random\nn = 12\n")
    players = arena.json("run", suite, "--seed", 1)["tables"][0]["players"]
    assert [(player["wins"], player["rank"]) for player in players] == [(12, 1), (0, 2)]


def test_a_match_section_plays_what_the_flags_would(arena):
    suite = arena.write("suite.ini", "[match]\ngame = nim:heaps=3-4,misere\na = greedy\nb = random"
                                     "\nn = 50\nseed = 1\nopening-moves = 0")
    assert (arena.json("run", suite)["runs"][0]["digest"]
            == arena.match("nim:heaps=3-4,misere", "greedy", "random", 50)["digest"])


def test_a_dry_run_lists_the_players_that_fit_each_game(arena):
    suite = arena.write("suite.ini", "[gauntlet]\ngame = nim, backgammon\nplayers = greedy\n"
                                     "opponents = bop perfect\nopponents = greedy, random\n")
    plan = arena.json("run", suite, "--dry-run", "--n", "10k")["runs"]
    assert [(run["game"], run["b"], run["n"]) for run in plan] == [
        ("nim", "perfect", 10000), ("nim", "random", 10000),
        ("backgammon", "bop", 10000), ("backgammon", "random", 10000)]
    assert not arena.db.exists()


def test_the_shipped_suites_are_valid(arena):
    plan = arena.json("run", ROOT / "configs/all.ini", "--dry-run")["runs"]
    games = {run["game"].split(":")[0] for run in plan}
    assert games == {game["name"] for game in arena.json("list")["games"]}
    assert len(arena.json("run", ROOT / "configs/quick.ini", "--n", 10)["tables"]) == 3


def test_a_class_with_broken_entrants_and_a_resubmission(arena):
    for name, player in [("ada", "perfect"), ("b 'ob", "random"), ("cy", "greedy:noise=0.5"),
                         ("dud", "no-such-player")]:
        submit(arena, name, player)
    (arena.folder / "submissions/empty").mkdir()
    suite = arena.write("class.ini", "[round-robin]\ngame = tic-tac-toe\nn = 200\n"
                                     "players = submissions/*/run\nsandbox = off")
    first = arena.json("run", suite)
    assert ranking(first["tables"][0]) == ["ada", "cy", "b 'ob"]
    reasons = {entry["player"]: entry["reason"] for entry in first["withdrawn"]}
    assert set(reasons) == {"dud", "empty"} and "no-such-player" in reasons["dud"]
    assert "nothing to resume" in arena("resume", status=2).stderr

    submit(arena, "cy", "greedy")
    again = arena.json("run", suite, "--reuse")
    reused = {(run["a"], run["b"]): run["reused"] for run in again["runs"] if run["games"]}
    assert reused == {("ada", "b 'ob"): True, ("ada", "cy"): False, ("b 'ob", "cy"): False}


@pytest.mark.parametrize("saved", [
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    CLEAN.encode("utf-16"),
    CLEAN.upper().replace("SLOPPY", "sloppy").rstrip(),
    CLEAN.replace("\n", " \t\n\t  "),
    CLEAN.replace("\n", " ; a comment\n").replace("n = 1000", "n = 1,000 # another"),
    CLEAN.replace("1000", '"1k"').replace("0.55", "55%").replace(" = ", "=\u00a0"),
    CLEAN.replace("1000", "1_000").replace("random,", "random" + " " * 20000),
    CLEAN.replace("[defaults]\n", "").replace("round-robin", "Round Robin all"),
], ids=range(8))
def test_a_file_as_people_save_it(arena, saved):
    def plan(text):
        return [run["digest"] for run in arena.json("run", arena.write("s.ini", text))["runs"]]

    assert plan(saved) == plan(CLEAN)


@pytest.mark.parametrize("old, new, message", [
    ("seed", "sede", 'suite.ini:3: unknown key "sede" in [defaults]; did you mean "seed"'),
    ("n = 1000", "games = 1000", '"n" is how many'),
    ("n = 1000", "n = 1.000", "suite.ini:2: n: \"1.000\" is not a whole number"),
    ("n = 1000", "n = 1000\nN = 5", "suite.ini:3: \"n\" was already set on line 2"),
    ("n = 1000", "n =", "suite.ini:2: \"n\" has no value"),
    ("n = 1000", "n 1000", "suite.ini:2: expected key = value"),
    ("round-robin", "round-robbin", 'suite.ini:8: unknown kind of section "round-robbin"'),
    ("[players]", "[players", "suite.ini:5: a heading"),
    ("random, sloppy", "random, slopy", 'suite.ini:10: unknown player "slopy"; did you mean "slo'),
    ("random, sloppy", "random, bop", "suite.ini:10: player \"bop\" plays only backgammon"),
    ("random, sloppy", "random, Random", "suite.ini:10: two players are called"),
    ("random, sloppy", "random, bots/*/run", "suite.ini:10: nothing in"),
    ("players = ", "players = cmd:./bot -v 2 Sloppy\nplayers = ", ':10: "Sloppy" would be part of'),
    ("players = ", "players = cmd:./bot td:plies=1\nplayers = ", "put a comma between"),
    ("noise=0.55", "noise=55", "suite.ini:6: option \"noise\""),
    ("tic-tac-toe", "tic-tac-tow", "suite.ini:9: unknown game"),
    ("game = tic-tac-toe", "", 'suite.ini:8: [round-robin] needs the key "game"'),
    ("seed = 3", "seed = " + "3" * 40000, "suite.ini:3: the line is longer than the limit"),
    ("seed = 3", "; x\n" * 300000, "larger than the limit"),
], ids=range(19))
def test_mistakes_name_their_line_and_nothing_is_played(arena, old, new, message):
    arena.write("suite.ini", CLEAN.replace(old, new))
    assert message in arena("run", "suite.ini", status=2).stderr
    assert not arena.db.exists()


@pytest.mark.parametrize("players", ['"cmd:true greedy"', "cmd:true greedy,", "cmd:true -p greedy"])
def test_a_command_may_hold_the_name_of_a_player(arena, players):
    arena.write("suite.ini", f"[gauntlet]\ngame = nim\nplayers = {players}\nopponents = random")
    assert "greedy  random" in arena("run", "suite.ini", "--dry-run").stdout


def test_a_test_that_could_not_be_played_is_no_pass(arena):
    suite = arena.write("suite.ini", "[gauntlet]\ngame = nim\nplayers = perfect, cmd:false\n"
                                     "opponents = random\nsprt = 0,50\n")
    assert "not every test was played" in arena("run", suite, status=4).stderr
    assert "sprt is for arena run" in arena("gate", suite, status=2).stderr


@pytest.mark.parametrize("players", [
    '"week 3/*/run"', "'week 3/*/run', greedy", "week 3/*/run greedy", r"greedy week\ 3/*/run",
    '"week 3"/*/run', "cmd:sh week 3/*/run", 'cmd:sh "week 3/*/run" --fast', "cmd:sh week 3/a*/run",
])
def test_a_pattern_may_have_spaces(arena, players):
    arena.write("week 3/ada l/run", "#!/bin/sh\n", executable=True)
    arena.write("suite.ini", f"[gauntlet]\ngame = nim\nplayers = {players}\nopponents = random")
    plan = arena.json("run", "suite.ini", "--dry-run")
    assert {run["a"] for run in plan["runs"]} - {"greedy"} == {"ada l"}
    assert len(plan["runs"]) == 1 + ("greedy" in players) and not plan["withdrawn"]


def test_a_quoted_value_keeps_its_semicolon_at_any_length(arena):
    label = "first ; second # third " + "x" * 300
    arena("run", arena.write("suite.ini", f'label = "{label}" ; comment\n' + CLEAN[11:]), "--n", 2)
    assert arena.sql("SELECT DISTINCT label FROM runs") == [(label,)]


def test_same_openings_deals_every_pairing_the_same_games(arena):
    suite = ("[players]\nx = greedy\ny = greedy\n[gauntlet]\ngame = backgammon, kalah\nn = 10\n"
             "opening-moves = 2\nplayers = x y\nopponents = random\nsame-openings = ")

    def distinct(value):
        runs = arena.json("run", arena.write("suite.ini", suite + value))["runs"]
        return len({run["seed"] for run in runs}), len({run["digest"] for run in runs})

    assert distinct("on") == (1, 2) and distinct("off") == (4, 4)
    arena.write("suite.ini", suite + "maybe")
    assert "suite.ini:10: same-openings: " in arena("run", "suite.ini", status=2).stderr


def test_a_gate_that_cannot_finish_still_writes_its_files(arena):
    arena.match("nim", "greedy", "random", 2)
    arena.sql("CREATE TRIGGER full BEFORE UPDATE ON runs BEGIN SELECT raise(FAIL, 'no room'); END")
    arena("gate", "--game", "nim", "--new", "perfect", "--old", "random", "--junit", "gate.xml",
          "--markdown", "gate.md", status=4)
    junit = ElementTree.parse(arena.folder / "gate.xml")
    assert "no room" in junit.find(".//testcase/error").get("message")
    assert "**error**" in (arena.folder / "gate.md").read_text()


def test_same_openings_makes_a_rating_no_surer_than_one_match(arena):
    def reach(rivals):
        suite = arena.write("suite.ini", (
            "[players]\nx = greedy\ny = greedy\nz = greedy\n[round-robin]\ngame = kalah\nn = 400\n"
            f"seed = 1\nsame-openings = on\nplayers = random {rivals}\n"))
        best = arena.json("run", suite)["tables"][0]["players"][0]
        return best["elo_high"] - best["elo"]

    # Copies of a player play the very same games, and so add nothing to what is known of it.
    assert reach("x y z") > 0.95 * reach("x")


def test_a_name_that_is_also_an_option_is_a_player(arena):
    suite = arena.write("s.ini", "[players]\nstart = random\n[round-robin]\n"
                                 "game = nim:heaps=1-2, misere\nplayers = minimax:depth=2, start")
    run, = arena.json("run", suite, "--dry-run", "--quiet")["runs"]
    assert (run["a"], run["b"], "misere" in run["game"]) == ("minimax:depth=2", "start", True)


def test_a_pattern_in_an_argument_leaves_the_folder_alone(arena):
    arena.write("bot.sh", f"exec '{PROGRAM}' bot --player \"$(cat \"$1\")\"")
    for player in "perfect", "random":
        arena.write(f"my ckpt/{player}.txt", player)
    suite = arena.write("s.ini", "[round-robin]\ngame = nim\nplayers = cmd:sh bot.sh my ckpt/*.txt")
    assert ranking(arena.json("run", suite, "--n", 40)["tables"][0]) == ["perfect", "random"]


def test_a_folder_whose_name_is_not_utf_8_plays(arena):
    submit(arena, os.fsdecode(b"Jos\xe9"), "perfect")
    suite = arena.write("s.ini", "[round-robin]\ngame = nim\nplayers = submissions/*/run, random\n"
                                 "n = 40\nsandbox = off")
    assert ranking(arena.json("run", suite)["tables"][0]) == ["Jos\\xe9", "random"]
    assert arena.json("run", suite, "--reuse")["runs"][0]["reused"]

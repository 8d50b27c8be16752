"""What --reuse and resume make of a player or a setting that has changed."""

import json
import signal

import pytest
from harness import PROGRAM, wait_until

# The player's whole strength lies in a file that only an imported module names.
BOT = f"import os\nfrom brain import choice\nos.execv({PROGRAM!r}, choice.command())\n"
CHOICE = ("def command():\n"
          "    return ['arena', 'bot', '--player', open('level.txt').read().strip()]\n")
MATCH = "[match]\ngame = tic-tac-toe\nn = 20\na = cmd:python3 bot.py\nb = random\n"
ROUND = "[round-robin]\ngame = kalah\nn = 20\nplayers = random, greedy, minimax:depth=2\n"


@pytest.fixture
def bot(arena):
    arena.write("bot.py", BOT)
    arena.write("brain/__init__.py", "")
    arena.write("brain/choice.py", CHOICE)
    arena.write("level.txt", "perfect")
    arena.write("suite.ini", MATCH)
    return arena


def reasons(arena, *words):
    return [run["reason"]
            for run in arena.json("run", "suite.ini", "--reuse", "--dry-run", *words)["runs"]]


def interrupt(arena):
    """Leaves a suite whose first match has begun, and whose second has not."""
    arena.write("suite.ini", MATCH.replace("20", "1M") + MATCH)
    process = arena.start("run", "suite.ini", "--threads", 1)
    wait_until(lambda: '"running"' in arena("runs", "--json", status=None).stdout
               and arena.sql("SELECT max(games) FROM runs") != [(0,)])
    process.send_signal(signal.SIGINT)
    process.communicate()
    arena.sql("UPDATE runs SET spec = json_set(spec, '$.n', games + 20 - games % 2)")


@pytest.mark.parametrize("name", ["brain/__init__.py", "level.txt"])
def test_a_changed_import_is_played_again(bot, name):
    assert reasons(bot) == ["not played before"]
    bot("run", "suite.ini", "--threads", 1)
    assert reasons(bot) == [None]
    bot.write(name, (bot.folder / name).read_text() + "\n")
    reason = f"cmd:python3 bot.py has changed: {name}"
    assert reasons(bot) == [reason]
    assert reason in bot("run", "suite.ini", "--reuse", "--dry-run").stdout
    assert not bot.json("run", "suite.ini", "--reuse")["runs"][0]["reused"]


def test_reuse_names_a_changed_file_once_and_only_if_it_plays_again(bot):
    bot.write("suite.ini", MATCH + MATCH.replace("seed = 1", "seed = 2"))
    bot("run", "suite.ini")
    bot.write("level.txt", "perfect\n")
    said = bot("run", "suite.ini", "--reuse").stderr
    assert said.count("cmd:python3 bot.py has changed: level.txt") == 1
    bot.write("level.txt", "perfect")
    assert "changed" not in bot("run", "suite.ini", "--reuse").stderr


def test_other_files_beside_a_player_leave_it_the_same(bot):
    bot("run", "suite.ini", "--threads", 1)
    for name in ["README.md", "other.py", "brain/unused.py", "bot.log", "results/index.html",
                 "more.txt", "old/brain/choice.py", ".git/HEAD"]:
        bot.write(name, "new")
    assert reasons(bot) == [None]


@pytest.mark.parametrize("command", ["python3 -m bot", "./start", "cd . && python3 bot.py"])
def test_imports_are_found_however_the_player_starts(bot, command):
    bot.write("start", "#!/bin/sh\nexec python3 bot.py\n", executable=True)
    bot.write("suite.ini", MATCH.replace("python3 bot.py", command))
    bot("run", "suite.ini", "--threads", 1)
    bot.write("brain/choice.py", CHOICE + "\n")
    assert reasons(bot) == [f"cmd:{command} has changed: brain/choice.py"]


def test_a_version_has_the_last_word(bot):
    suite = ("[player mine]\nspec = cmd:python3 bot.py\nversion = 1\n"
             + MATCH.replace("cmd:python3 bot.py", "mine"))
    bot("run", bot.write("suite.ini", suite))
    bot.write("level.txt", "random")
    assert reasons(bot) == [None]
    bot.write("suite.ini", suite.replace("version = 1", "version = 2"))
    assert reasons(bot) == ["mine has changed: its version"]


def test_a_run_with_no_manifest_is_played_again(bot):
    bot("run", "suite.ini", "--threads", 1)
    bot.sql("UPDATE runs SET a_manifest = NULL")
    assert "may have changed: there is no record of its files" in reasons(bot)[0]


def test_resume_refuses_a_player_until_its_files_are_back(bot):
    interrupt(bot)
    bot.write("brain/choice.py", CHOICE + "\n")
    assert "began to play, in brain/choice.py" in bot("resume", status=2).stderr
    bot.write("brain/choice.py", CHOICE)
    bot("resume")


def test_stored_games_that_do_not_come_out_again_are_not_reused(arena):
    arena("run", arena.write("suite.ini", ROUND))
    arena.sql("UPDATE runs SET spec = json_set(spec, '$.seed', seed + 1) WHERE id = 2")
    assert reasons(arena) == [None, "this build does not reproduce the run's game 19", None]


def test_a_damaged_run_is_played_again(arena):
    arena("run", arena.write("suite.ini", ROUND))
    arena.sql("UPDATE runs SET spec = '{' WHERE id = 2")
    again = arena("run", "suite.ini", "--reuse", "--json")
    assert [run["reused"] for run in json.loads(again.stdout)["runs"]] == [True, False, True]
    assert "run 2" in again.stderr and "damaged" in again.stderr


@pytest.mark.parametrize("old, new, reason", [
    ("n = 20", "n = 22", "n was 20"),
    ("seed = 1", "seed = 2", "the seed was 1"),
    ("order = file", "order = random", "openings-order has changed"),
    ("book.txt", "other.txt", "the book has changed"),
    ("a = greedy\nb = random", "b = greedy\na = random", "A and B were the other way round"),
    ("seed = 1", "", None),
])
def test_a_changed_setting_is_named(arena, old, new, reason):
    suite = ("[match]\ngame = nim\na = greedy\nb = random\nn = 20\nseed = 1\n"
             "openings = book.txt\nopenings-order = file\n")
    arena.write("book.txt", "1-2-3\n2-2-3\n")
    arena.write("other.txt", "1-2-3\n")
    arena("run", arena.write("suite.ini", suite))
    arena.write("suite.ini", suite.replace(old, new))
    assert reasons(arena) == [reason]


def test_one_run_does_not_stand_in_for_two_matches(arena):
    match = "[match]\ngame = nim\na = greedy\nb = random\nn = 20\n"
    arena("run", arena.write("suite.ini", match))
    arena.write("suite.ini", match * 2)
    assert reasons(arena) == [None, "its seed was shared with another match"]


def test_same_openings_keeps_one_seed_when_a_player_joins(arena):
    arena("run", arena.write("suite.ini", ROUND))
    arena.write("suite.ini", ROUND + "same-openings = on\n")
    first = arena.json("run", "suite.ini", "--reuse")["runs"]
    assert len({run["seed"] for run in first}) == 1 and sum(run["reused"] for run in first) == 1
    arena.write("suite.ini", ROUND + "same-openings = on\nplayers = mcts:sims=5\n")
    second = arena.json("run", "suite.ini", "--reuse")["runs"]
    assert {run["seed"] for run in second} == {first[0]["seed"]}
    assert [run["reused"] for run in second] == [True, True, False, True, False, False]
    assert reasons(arena, "--n", 10) == ["n was 20"] * 6

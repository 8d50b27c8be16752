"""--rev, --build, --bisect and --speed-margin."""

import json
import os
import shlex
import shutil
import signal
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from harness import PROGRAM, wait_until
from repository import BOT, MAKEFILE, Repository

QUICK = ["--game", "connect-four", "--margin", "20%", "--seed", 1, "--threads", 1]
GATE = ["gate", *QUICK, "--new", BOT, "--old", BOT, "--build", "make"]


@pytest.fixture
def repo(arena):
    repo = Repository(arena)
    repo.first = repo.commit({"Makefile": MAKEFILE, "choice": "greedy"})
    return repo


def plays(arena, *words, **options):
    """What the build chose for A."""
    arena.match("nim", BOT, "random", 2, "--a-build", "make", *words, **options)
    return (Path(last_spec(arena)["a"]["directory"]) / "player").read_text()


def last_spec(arena):
    return json.loads(arena.sql("SELECT spec FROM runs")[-1][0])


def test_the_ci_line_tests_uncommitted_work_and_touches_nothing(arena, repo):
    arena.write("choice", "random")
    before = repo.snapshot()
    hook = {"GIT_DIR": str(repo.folder / ".git"), "GIT_INDEX_FILE": str(repo.folder / ".git/index")}
    check, = arena.json(*GATE, "--old-rev", "main", status=1, env=hook)["checks"]
    assert check["match"]["b"] == f"{BOT}@{repo.first[:7]}"
    assert repo.snapshot() == before
    again = arena.json(*shlex.split(check["command"])[1:], status=1)
    assert again["digest"] == check["match"]["digest"]
    assert repo.build_count() == 2
    arena.write("choice", "minimax:depth=4")
    arena(*GATE, "--old-rev", "main")
    assert repo.build_count() == 3


def test_a_copy_of_the_working_tree_has_new_files_and_lacks_deleted_and_ignored_ones(arena, repo):
    repo.commit({"gone": "", ".gitignore": "secret\n"})
    (repo.folder / "gone").unlink()
    for name in ["secret", "new folder/-odd\nname", "player"]:
        arena.write(name, "left by an earlier build")
    os.utime(repo.folder / "player", (1e9, 1e9))
    assert plays(arena) == "greedy"
    copy = Path(last_spec(arena)["a"]["directory"])
    assert [(copy / name).exists() for name in ["gone", "secret", "new folder/-odd\nname"]] == [
        False, False, True]


def test_merge_base_subfolder_and_git_in_a_makefile(arena, repo):
    repo.commit({"sub dir/Makefile": "player:\n\tgit diff --quiet HEAD\n\tgit describe >player\n"})
    repo.git("tag", "-am", "t", "perfect")
    repo.git("branch", "change")
    repo.commit({"theirs": ""})
    repo.git("checkout", "change")
    repo.commit({"ours": ""})
    arena.folder /= "sub dir"
    assert plays(arena, "--a-rev", "main...change") == "perfect\n"
    assert "has no folder sub dir" in arena(*GATE, "--rev", repo.first, status=2).stderr


def test_submodules_are_at_the_revisions_commit(arena):
    library = Repository(arena, "library")
    library.commit({"choice": "greedy"})
    repo = Repository(arena)
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.folder, "lib")
    old = repo.commit({"Makefile": "player:\n\tgit submodule update --init\n\tcp lib/choice $@\n"})
    shutil.rmtree(library.folder)
    arena.write("lib/choice", "random")
    repo.git("-C", "lib", "commit", "-am", "change")
    repo.commit({})
    arena.write("lib/choice", "perfect")
    before = repo.snapshot()
    assert plays(arena, "--a-rev", old) == "greedy"
    assert plays(arena, "--a-rev", "HEAD") == "random"
    assert plays(arena) == "perfect"
    assert repo.snapshot() == before
    repo.git("rm", "-f", "lib")
    assert plays(arena, "--a-rev", "HEAD", "--a-build", "make -B") == "random"


def test_a_shallow_clone(arena, repo):
    repo.commit({"choice": "random", "Makefile": MAKEFILE + "\tgit log >log\n"})
    Repository(arena, "shallow", clone=["--depth=1", repo.folder.as_uri()])
    assert plays(arena, "--a-rev", "origin/main") == "random"
    assert "fetch-depth: 0" in arena(*GATE, "--old-rev", "HEAD~1", status=2).stderr


@pytest.mark.parametrize("words, complaint", [
    (["--old-rev", "nowhere"], 'no commit "nowhere"'),
    (["--old-rev=--output=x"], "no commit"),
    (["--old-rev", "HEAD..HEAD"], "no commit"),
    (["--old-rev", ""], "is empty"),
    (["--old-rev", "HEAD", "--old", "greedy"], "no program or file"),
    (["--old-rev", "HEAD", "--old", "cmd:sh {}/choice"], "give a relative path"),
    (["--speed-margin", "20"], "such as 20%"),
])
def test_what_would_test_the_wrong_thing_is_refused(arena, repo, words, complaint):
    words = [word.format(repo.folder) for word in words]
    assert complaint in arena(*GATE, *words, status=2).stderr
    assert not arena.db.exists()


def test_a_failed_build_shows_the_end_of_its_output_and_is_tried_again(arena, repo):
    build = "seq 100; printf 'bot.c:1: <oops> \\033[2J\\n' >&2; test -e \"$BUILDS\" && make"
    words = [*GATE, "--old-rev", "HEAD", "--build", build]
    files = ["--junit", repo.home / "gate.xml", "--markdown", repo.home / "gate.md"]
    said = arena(*words, *files, status=4).stderr
    assert "| 100\n    | bot.c:1: <oops>" in said and "| 50\n" not in said and "\033" not in said
    assert "\n50\n" in next(repo.home.rglob("build.log")).read_text()
    assert "100\nbot.c:1: <oops>" in ET.parse(files[1]).find(".//error").text
    assert "\n    bot.c:1: <oops>" in files[3].read_text()
    repo.builds.touch()
    arena(*words)


def test_arenas_at_once_share_one_build(arena, repo):
    words = ["--game", "nim", "--a", BOT, "--b", "random", "--n", "2", "--rev", "HEAD"]
    runs = [arena.start(*words, "--build", "sleep 0.3; make -B") for _ in range(3)]
    assert [(run.communicate()[1].count("arena:"), run.returncode) for run in runs] == [(0, 0)] * 3
    assert repo.build_count() == 1


def test_a_killed_build_is_not_used_and_old_ones_are_removed(arena, repo):
    build = 'test -e "$BUILDS" || { echo random >player; touch "$BUILDS"; sleep 100; }; make'
    run = arena.start(*map(str, GATE), "--rev", "HEAD", "--build", build)
    wait_until(repo.builds.exists)
    run.kill()
    run.communicate()
    assert plays(arena, "--a-build", build) == "greedy"
    lock, = repo.home.rglob("builds/*/lock")
    os.utime(lock, (1e9, 1e9))
    plays(arena)
    assert not lock.parent.exists()


def test_resume_keeps_to_the_commit_and_builds_it_again(arena, repo):
    whole = arena.match("nim", BOT, "random", 20, "--build", "make", "--rev", "main")
    shutil.rmtree(arena.env["ARENA_CACHE"])
    arena.env["HOLD"] = str(repo.home / "held")
    bot = BOT.replace("cmd:", 'cmd:test -e "$HOLD" || { touch "$HOLD"; sleep 100; }; ')
    run = arena.start("--game", "nim", "--a", bot, "--b", "random", "--n", "20", "--seed", "1",
                      "--build", "make", "--rev", "main", "--threads", "1")
    wait_until((repo.home / "held").exists)
    run.send_signal(signal.SIGTERM)
    run.communicate()
    repo.commit({"choice": "random"})
    shutil.rmtree(arena.env["ARENA_CACHE"])
    assert "CFLAGS" in arena("resume", status=2, env={"CFLAGS": "-Dother"}).stderr
    assert arena.json("resume")["digest"] == whole["digest"]


@pytest.fixture
def submissions(arena):
    """Each build writes something new, as one with a date in it does."""
    arena.env["BUILDS"] = str(arena.folder / "builds")
    for name in ["ann", "bob", "cy"]:
        arena.write(f"class/{name}/run", f"#!/bin/sh\nexec {BOT[4:]}\n", executable=True)
    arena.write("Makefile", MAKEFILE + "\tdate +%N >stamp\n")
    arena.write("class/ann/choice", "greedy")
    arena.write("class/bob/choice", "random")
    arena.write("class.ini", "[defaults]\nbuild = pwd && touch half && make -Bf ../../Makefile\n"
                "n = 2\nplayers = class/*/run, random\nsandbox = off\n"
                "[round-robin]\ngame = nim\n[round-robin]\ngame = kalah\n")


def test_a_suite_builds_each_entrant_once_and_withdraws_one_that_fails(arena, submissions):
    result = arena.json("run", "class.ini")
    assert len(result["runs"]) == 6
    assert (arena.folder / "builds").read_text().split() == ["built"] * 2
    stored = arena.sql("SELECT player, reason FROM withdrawals")
    assert stored == [("cy", result["withdrawn"][0]["reason"])] * 2
    assert "'choice'" in stored[0][1] and str(arena.folder) not in stored[0][1]


def test_what_a_build_writes_is_no_resubmission(arena, submissions):
    def played(*words):
        runs = arena.json("run", "class.ini", "--reuse", *words)["runs"]
        return {run["a"] + " " + run["b"] for run in runs if not run["reused"]}

    assert len(played()) == 3 and not played()
    for name in ["half", "player", "stamp"]:
        (arena.folder / "class/ann" / name).unlink()
    assert not played()
    arena.write("class/bob/choice", "greedy:noise=0.5")
    assert played() == {"ann bob", "bob random"} and not played()
    arena.sql("UPDATE runs SET status = 'interrupted' WHERE id = (SELECT max(id) FROM runs)")
    assert "has changed" not in arena("resume", status=None).stderr
    assert len(played("--build", "make -f ../../Makefile", "--dry-run")) == 3
    arena.write("class/bob/player", "greedy")
    arena.sql("UPDATE runs SET status = 'interrupted' WHERE id = (SELECT max(id) FROM runs)")
    assert '"bob" has changed' in arena("resume", status=2).stderr


def test_a_build_that_hangs_is_stopped(arena, submissions):
    result = arena("run", "class.ini", "--build", "sleep 100", "--build-time", "10ms", status=2)
    assert "was stopped after" in result.stderr


def test_two_builds_of_one_program_in_one_folder_are_refused(arena):
    done = arena(*GATE, "--build", "echo greedy >player", "--new-build", "echo random >player",
                 status=2)
    assert "in one folder" in done.stderr


def test_commits_are_told_apart_by_reuse_and_by_a_baseline(arena, repo):
    suite = repo.home / "suite.ini"
    suite.write_text(f"[player old]\nspec = {BOT}\ndir = bot\nrev = main\nbuild = make\n"
                     "[defaults]\ngame = nim\na = greedy\nb = old\n[match]\nn = 2\n"
                     "[baseline]\nmargin = 30%\nbaseline-games = 100\n")
    arena("gate", suite, "--update-baseline")
    arena("run", suite)
    assert arena.json("run", suite, "--reuse")["runs"][0]["reused"]
    repo.commit({"choice": "random"})
    assert not arena.json("run", suite, "--reuse")["runs"][0]["reused"]
    assert repo.first in arena("gate", suite, status=2).stderr


@pytest.mark.parametrize("words, status", [
    ([], 0),
    (["--new", "random"], 1),
    (["--n", 2, "--new", "greedy"], 125),
    (["--new-build", "false"], 125),
    (["--new", "cmd:false"], 125),
    (["--build", "false"], 128),
    (["--old", "cmd:false"], 128),
    (["--old-rev", "nowhere"], 128),
    (["--mistyped"], 128),
    (["--dry-run"], 128),
    (["--db", "Makefile/arena.db"], 128),
])
def test_bisect_statuses(arena, repo, words, status):
    arena(*GATE, "--bisect", "--old-rev", "HEAD", *words, status=status)


def test_a_slower_player_fails_in_every_form(arena):
    slow = f"cmd:'{PROGRAM}' bot --player minimax:depth=6"
    arena.write("checks.ini", f"[defaults]\nSpeed_Margin = 100%\ngame = connect-four\na = {slow}\n"
                f"margin = 20%\nseed = 1\nb = {slow.replace('minimax:depth=6', 'greedy')}\n"
                "[not-weaker deep]\n[at-least floor]\nthreshold = 30%\n")
    done = arena("gate", "checks.ini", "--junit", "gate.xml", "--markdown", "gate.md", status=1)
    assert "FAIL  deep: speed" in done.stdout and "2 of 3 checks passed" in done.stdout
    cases = ET.parse(arena.folder / "gate.xml").findall(".//testcase[failure]")
    assert [case.get("name") for case in cases] == ["deep: speed"]
    assert "| **fail** | deep: speed | +" in (arena.folder / "gate.md").read_text()
    assert (arena.folder / "gate-plots/check-2.png").read_bytes().startswith(b"\x89PNG")
    _, speed, _ = arena.json("resume", 1, status=1)["checks"]
    assert (speed["metric"], speed["margin"]) == ("slowdown", 1)
    assert 1 < speed["low"] < speed["value"] < speed["high"]
    assert speed["match"]["sprt"]["beta"] == pytest.approx(0.05 / 3)


def test_a_quicker_player_passes_and_too_few_games_are_undecided(arena):
    words = ["gate", "--game", "connect-four", "--new", "greedy", "--old", "mcts", "--seed", 1,
             "--speed-margin", "20%", "--n"]
    assert arena.json(*words, 60, status=None)["checks"][1]["verdict"] == "pass"
    assert arena.json(*words, 10, status=None)["checks"][1]["verdict"] == "undecided"


def test_another_user_s_checkout_is_not_built_in_place(arena, repo):
    done = arena("--game", "nim", "--a", BOT, "--b", "random", "--build", "make", status=2,
                 env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_NOSYSTEM": "1",
                      "GIT_CONFIG_GLOBAL": os.devnull})
    assert "safe.directory" in done.stderr and not (repo.folder / "player").exists()


def test_a_copy_that_was_written_to_is_made_afresh(arena, repo):
    assert plays(arena, "--a-rev", "main") == "greedy"
    (Path(last_spec(arena)["a"]["directory"]) / "player").write_text("random")
    assert plays(arena, "--a-rev", "main") == "greedy"


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_passes_over_is_in_the_copy(arena, repo, mark):
    repo.git("update-index", mark, "choice")
    arena.write("choice", "random")
    assert plays(arena) == "random"

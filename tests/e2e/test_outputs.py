"""No command replaces a file that it reads, or one that is not of the kind that it writes."""

import os
import resource
import stat

import pytest

GATE = ["gate", "--game", "kalah", "--new", "greedy", "--old", "random", "--seed", 1]
CHECKS = "[baseline]\ngame = kalah\na = greedy\nb = random\nmargin = 10%\nbaseline-games = 1000\n"
SUITE = "[round-robin]\ngame = nim\nplayers = random, greedy\nn = 4\n"
WRITERS = [[*GATE, "--junit"], [*GATE, "--markdown"], [*GATE, "--log"],
           ["export", "--format", "csv", "--out"],
           ["export", "games", "--format", "jsonl", "--out"], ["standings", "--out"],
           ["standings", "--json", "--out"], ["replay", 1, 0, "--html"]]


@pytest.fixture
def played(arena):
    arena("run", arena.write("suite.ini", SUITE))
    return arena


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: f"{words[0]} {words[-1]}")
def test_only_a_file_of_the_same_kind_is_replaced(played, words):
    for text in "import random\n", "; Written by arena\nformat = 1\n[check]\n", "4 4\n", "\0\1":
        path = played.write("mine.csv", text)
        assert "mine.csv exists and is not" in played(*words, "mine.csv", status=2).stderr
        assert path.read_text() == text
    assert played.sql("SELECT count(*) FROM runs") == [(1,)]
    path.unlink()
    played(*words, "mine.csv")
    path.chmod(0o600)
    played(*words, "mine.csv")
    assert path.stat().st_size > 0 and stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: f"{words[0]} {words[-1]}")
def test_a_dash_is_stdout_and_the_database_is_spared(played, words):
    assert played(*words, "-").stdout and not (played.folder / "-").exists()
    assert "database" in played(*words, played.db, status=2).stderr


def test_a_database_that_is_yet_to_be_made_is_spared(arena):
    arena(*GATE, "--junit", "./arena.db", status=2)
    assert not arena.db.exists()


def test_two_outputs_need_two_names(arena):
    for other in "--markdown", "--log":
        assert "two outputs" in arena(*GATE, "--junit", "out", other, "./out", status=2).stderr
    assert not arena.db.exists()


def test_an_export_spares_the_book_of_its_run(arena):
    book = arena.write("book.pgn", '[Event "?"]\n\n1. e4 e5 *\n')
    arena.match("chess", "random", "random", 2, "--openings", "book.pgn")
    assert "reads" in arena("export", "--out", book, status=2).stderr
    assert book.read_text().endswith("e5 *\n")


def test_a_baseline_replaces_only_a_baseline(arena):
    arena.write("checks.ini", "baseline = bot.py\n" + CHECKS)
    bot = arena.write("bot.py", "import random\n")
    assert "not a baseline" in arena("gate", "checks.ini", "--update-baseline", status=2).stderr
    assert bot.read_text() == "import random\n" and not arena.db.exists()
    bot.unlink()
    for _ in range(2):
        arena("gate", "checks.ini", "--update-baseline")


def test_a_link_is_followed_and_its_file_outlasts_a_full_disk(played):
    played("export", "--out", "real.csv")
    before = (played.folder / "real.csv").read_bytes()
    os.symlink("real.csv", played.folder / "link.csv")
    process = played.start("export", "--out", "link.csv", preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_FSIZE, (100, 100)))
    process.communicate()
    assert process.returncode == 4 and (played.folder / "real.csv").read_bytes() == before
    played("export", "games", "--out", "link.csv")
    assert (played.folder / "link.csv").is_symlink()
    assert (played.folder / "real.csv").read_text().startswith("run,game_index")
    assert not list(played.folder.glob("*.tmp"))


def test_a_switch_can_be_turned_off(arena):
    words = ["--game", "nim", "--a", "random", "--b", "random", "--n", 2]
    assert arena(*words, "--json", "--no-json").stdout.startswith("nim:")
    arena.write("suite.ini", "keep-moves = on\n" + SUITE)
    arena("run", "suite.ini", "--no-keep-moves")
    arena("run", "suite.ini")
    assert ["--keep-moves" in run["command"] for run in arena.json("runs")] == [False, False, True]
    assert "no flag" in arena(*words, "--no-seed", status=2).stderr


@pytest.mark.parametrize("rows", ["games", "moves"])
def test_a_reader_may_leave_early_as_head_does(arena, rows):
    arena.match("connect-four", "random", "random", 5000)
    with arena.start("export", rows) as export:
        assert export.stdout.readline().startswith("run,")
        export.stdout.close()
        assert (export.stderr.read(), export.wait()) == ("", 141)

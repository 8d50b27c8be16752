"""arena train."""

import signal

import pytest
from harness import PROGRAM, ROOT

QUICK = ("--seed", 1, "--exam-games", 2)


@pytest.mark.skipif("sanitize" in PROGRAM, reason="slow there, and the next test runs its code")
def test_a_little_training_beats_bop_and_leaves_a_curve(arena):
    result = arena.json("train", "--games", 1000, "--seed", 1, "--exam-games", 40, "--out", "net",
                        "--label", "it's mine", "--layers", "128,32")
    assert result["games"] == 1000 and result["opponent"] == "bop"
    assert arena.match("backgammon", "td:weights=net", "bop", 50, seed=2)["wins"] > 35
    assert arena.sql("SELECT status, label FROM trainings") == [("done", "it's mine")]
    curve = arena.sql("SELECT games, points_per_game FROM training_points ORDER BY games")
    assert curve[0][0] == 0 and curve[-1] == (1000, result["points_per_game"])
    assert curve[-1][1] > curve[0][1] + 1


def test_threads_and_a_pause_do_not_change_the_weights(arena):
    arena("train", "--games", 102, *QUICK, "--out", "whole", "--threads", 3, "--db", "other.db")
    arena("train", "--games", 102, *QUICK, "--out", "parts", "--threads", 1, "--pause-at", 100)
    assert arena.sql("SELECT status FROM trainings") == [("interrupted",)]
    assert (arena.folder / "parts").read_bytes() != (arena.folder / "whole").read_bytes()

    arena("train", "--resume", "--out", "parts", "--exam-games", 2, "--threads", 2)
    assert (arena.folder / "parts").read_bytes() == (arena.folder / "whole").read_bytes()
    assert arena.sql("SELECT status FROM trainings") == [("done",)]


def test_every_cpu_learns_the_same_weights(arena):
    words = "train", "--games", 101, *QUICK, "--from", "td", "--layers", "256,32,32"
    arena(*words, "--out", "fast")
    arena(*words, "--out", "plain", env={"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2"})
    assert (arena.folder / "plain").read_bytes() == (arena.folder / "fast").read_bytes()


def test_a_training_goes_on_from_weights_and_can_widen_them(arena):
    arena("train", "--games", 1, *QUICK, "--from", "td2", "--out", "same")
    assert (arena.folder / "same").read_bytes() == (ROOT / "data/td2.weights").read_bytes()
    arena("train", "--games", 1, *QUICK, "--from", "same", "--layers", "1024,256,128,32",
          "--out", "wide")
    assert (arena.folder / "wide").stat().st_size > (arena.folder / "same").stat().st_size
    assert arena.match("backgammon", "td2:weights=wide", "bop", 20)["wins"] >= 18


@pytest.mark.parametrize("how, status", [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_training_resumes_with_a_new_limit(arena, how, status):
    process = arena.start("train", "--time", "1h", *QUICK, "--out", "net")
    assert "0 games" in process.stderr.readline()
    process.send_signal(how)
    process.communicate()
    assert process.returncode == status
    result = arena.json("train", "--resume", "--games", 3, "--out", "net")
    assert result["games"] >= 3 and (result["seed"], result["exam_games"]) == (1, 2)
    assert arena.sql("SELECT status FROM trainings") == [("done",)]


def test_the_fingerprint_follows_the_weights(arena):
    for seed in 1, 2:
        arena("train", "--games", 1, "--seed", seed, "--exam-games", 2, "--out", f"net{seed}")
        (arena.folder / f"net{seed}").replace(arena.folder / "net")
        arena.match("backgammon", "td:weights=net", "bop", 2)
    assert arena.sql("SELECT count(DISTINCT a_fingerprint), count(DISTINCT b_fingerprint)"
                     " FROM runs") == [(2, 1)]


@pytest.mark.parametrize("words, cause", [
    (["--out", "precious"], "precious exists"),
    (["--out", "old"], "--resume"),
    (["--out", "old", "--resume"], "not a checkpoint"),
    (["--out", "new", "--resume"], "new.checkpoint"),
    (["--out", "old", "--resume", "--seed", 1], "--seed"),
    (["--out", "new", "--opponent", "bopp"], 'did you mean "bop"'),
    (["--out", "old", "--resume", "--from", "td"], "--from"),
    (["--out", "new", "--from", "precious"], "not a weights file"),
    (["--out", "new", "--from", "td", "--layers", "128,64"], "widths of td: 256,32"),
    (["--out", "new", "--layers", "256"], "2 to 4 widths"),
    (["--out", "new", "--layers", "256,32,32,32,32"], "2 to 4 widths"),
    (["--out", "new", "--layers", "200,32"], "multiple of 128"),
    (["--out", "new", "--games", 0], "--games"),
    (["--out", "new", "--exam-games", 1], "--exam-games"),
])
def test_bad_usage_loses_and_stores_nothing(arena, words, cause):
    files = {arena.write(name, "kept") for name in ("precious", "old.checkpoint")}
    assert cause in arena("train", *words, status=2).stderr
    assert set(arena.folder.iterdir()) == files
    assert all(file.read_text() == "kept" for file in files)

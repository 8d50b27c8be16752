"""Three ranks on this machine, over shared memory and loopback, against a single process."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, wait_until
from outside import python
from own_games import library, program

MPIRUN = ["mpirun", "-n", "3", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader",
          "--mca", "oob_tcp_if_include", "lo", *["--allow-run-as-root"] * (os.geteuid() == 0)]
QUERIES = ["SELECT status, games, digest, verdict, tally FROM runs", "SELECT * FROM games"]


def launch(arena, *words):
    return subprocess.Popen([*MPIRUN, PROGRAM, *map(str, words)], cwd=arena.folder, env=arena.env,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True)


def finish(job, status):
    output = job.communicate(timeout=200)[0]
    assert job.returncode == status, output
    return output


def assert_same_as_alone(arena, words, status=0):
    arena(*words, "--db", "alone.db", status=status)
    for query in QUERIES:
        assert arena.sql(query) == arena.sql(query, db=arena.folder / "alone.db")


@pytest.mark.parametrize("words, status", [
    (["--game", "backgammon", "--a", "random", "--b", "bop", "--n", 3001, "--keep-moves"], 0),
    (["--game", "nim", "--a", "random", "--b", "random", "--n", 1], 0),
    (["--game", "nim", "--a", "random", "--b", "random", "--sprt", "0,3"], 1),
    (["run", "suite.ini"], 0),
    (["gate", "--game", "kalah", "--new", "greedy:noise=0.3", "--old", "greedy"], 1),
], ids=["match", "one game", "test", "suite", "gate"])
def test_ranks_play_what_one_process_would(arena, words, status):
    arena.write("suite.ini", "[round-robin]\ngame = nim\nplayers = random greedy perfect\n")
    words = [*words, "--seed", 1, "--threads", 2]
    finish(launch(arena, *words), status)
    assert arena.sql("SELECT min(threads) >= 5 FROM runs") == [(1,)]
    assert_same_as_alone(arena, words, status)


def test_outside_players_run_on_every_rank_and_stay_out_of_the_job(arena):
    bot = f"cmd:env | grep -c '^OMPI_COMM\\|^PMIX_' >> seen; exec '{PROGRAM}' bot --player greedy"
    finish(launch(arena, "--game", "kalah", "--a", bot, "--b", "random", "--n", 3000,
                  "--threads", 1), 0)
    assert (arena.folder / "seen").read_text().split() == ["0"] * 3


def test_each_rank_has_games_in_flight_and_only_the_one_at_fault_is_forfeited(arena):
    bot = python(ROOT / "tests/support/many_bot.py", "fault=crash", "in=700", "info=1")
    words = ["--game", "tic-tac-toe", "--a", bot, "--b", "random", "--n", 1500, "--seed", 1]
    finish(launch(arena, *words, "--threads", 2), 0)
    arena(*words, "--db", "alone.db")
    query = "SELECT digest, forfeits_a, info_a FROM runs"
    assert arena.sql(query) == arena.sql(query, db=arena.folder / "alone.db")
    assert arena.sql("SELECT game_index FROM forfeits") == [(700,)]


@pytest.mark.parametrize("make", [program, library])
def test_every_rank_loads_a_user_s_own_game(arena, make):
    words = ["--game", make(arena), "--a", "greedy", "--b", "random", "--n", 3000, "--seed", 1,
             "--threads", 1]
    finish(launch(arena, *words), 0)
    assert arena.sql("SELECT threads FROM runs") == [(3,)]
    assert_same_as_alone(arena, words)


def test_bad_input_ends_the_whole_job(arena):
    output = finish(launch(arena, "--game", "nim", "--a", "bop", "--b", "random"), 2)
    assert output.count("plays only backgammon") == 1


def test_a_lost_rank_ends_the_job_and_resume_carries_on(arena):
    # Games are stored every half second, so the match must last several times that.
    words = ["--game", "checkers", "--a", "minimax:depth=2", "--b", "random", "--n", 150000,
             "--seed", 1]
    job = launch(arena, *words, "--threads", 1)
    wait_until(lambda: Path(f"{arena.db}-lock").exists()
               and arena.sql("SELECT total(games) FROM runs") != [(0,)])
    children = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    victim, = [pid for pid in children
               if b"OMPI_COMM_WORLD_RANK=2\0" in Path(f"/proc/{pid}/environ").read_bytes()]
    os.kill(int(victim), signal.SIGKILL)
    finish(job, 128 + signal.SIGKILL)
    assert arena.sql("SELECT games < 150000 FROM runs") == [(1,)]
    finish(launch(arena, "resume"), 0)
    assert_same_as_alone(arena, words)

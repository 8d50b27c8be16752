"""When the machine runs short, or was set up oddly, no player is blamed and no verdict made up."""

import contextlib
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT
from outside import ARENA, python, unruly

SMALL = "subtract-square:start=20"
MATCH = ["--game", "nim", "--a", "greedy", "--b", "random", "--n", 2000, "--seed", 1]
CPUS = os.sched_getaffinity(0)
limits_memory = pytest.mark.skipif(b"__asan_init" in Path(PROGRAM).read_bytes(),
                                   reason="AddressSanitizer needs terabytes of addresses")


def run_after(arena, prepare, status, *words):
    process = arena.start(*words, preexec_fn=prepare)
    output, errors = process.communicate(timeout=300)
    assert process.returncode == status, output + errors
    return output, errors


def limit(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def one_cpu():
    os.sched_setaffinity(0, {min(CPUS)})


def build_plugin(arena, name):
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/include", f"{name}.c", "-o", f"{name}.so"],
                   cwd=arena.folder, check=True)


def assert_nobody_is_blamed(arena):
    assert arena.sql("SELECT count(*) FROM forfeits") == [(0,)]
    statuses = {status for status, in arena.sql("SELECT status FROM runs")}
    assert "failed" in statuses and not statuses & {"running", "withdrawn"}


@limits_memory
def test_without_room_for_its_threads_it_plays_the_same_games_on_fewer(arena):
    output, errors = run_after(arena, limit(resource.RLIMIT_AS, 1 << 30), 0, *MATCH,
                               "--threads", 1024, "--json")
    result = json.loads(output)
    assert f"using {result['threads']} threads, not 1024" in errors
    assert result["digest"] == arena.json(*MATCH)["digest"]


@pytest.mark.parametrize("setting", [{"OMP_THREAD_LIMIT": "1"}, {"OMP_STACKSIZE": "1000000G"}])
def test_the_threads_that_it_reports_are_those_that_played(arena, setting):
    done = arena(*MATCH, "--threads", 8, "--json", env=setting)
    assert json.loads(done.stdout)["threads"] == 1 and "using 1 thread, not 8" in done.stderr


@limits_memory
def test_no_memory_for_a_search_withdraws_nobody(arena):
    arena.write("suite.ini", "[round-robin]\ngame = kalah\nplayers = mcts:sims=10M random greedy\n")
    _, errors = run_after(arena, limit(resource.RLIMIT_AS, 100 << 20), 4, "run", "suite.ini",
                          "--threads", 1)
    assert "no memory" in errors
    assert_nobody_is_blamed(arena)


@limits_memory
def test_running_out_of_memory_in_play_ends_the_run_in_good_order(arena):
    arena.write("leak.c", """#include <arena/plugin.h>
        #include <stdlib.h>
        static void *create(const ArenaGame *game) {
            for (size_t size = 1 << 20; size >= 64; size /= 2)
                while (malloc(size)) {}
            return (void *)game;
        }
        static ArenaMove turn(void *game, const ArenaState *state) { return 0; }
        const ArenaPlugin arena_plugin = {ARENA_PLUGIN_VERSION, .create = create, .turn = turn};""")
    build_plugin(arena, "leak")
    _, errors = run_after(arena, limit(resource.RLIMIT_AS, 200 << 20), 4, "--game", "tic-tac-toe",
                          "--a", "plugin:./leak.so", "--b", "random", "--threads", 1)
    assert "out of memory" in errors
    assert arena.sql("SELECT status FROM runs") == [("failed",)]


@pytest.mark.parametrize("kind, flag", [("cmd", ""), ("tcp", "--connect")])
def test_a_lack_of_descriptors_withdraws_nobody(arena, kind, flag):
    players = "".join(f"[player {name}]\nspec = {kind}:{ARENA} bot --player {name} {flag}\n"
                      "tc = 100+1\n" for name in ("greedy", "random"))
    arena.write("suite.ini", f"{players}[round-robin]\ngame = nim\nplayers = greedy random\n")
    _, errors = run_after(arena, limit(resource.RLIMIT_NOFILE, 24), 4, "run", "suite.ini",
                          "--threads", 16, "--n", 100000)
    assert "Too many open files" in errors
    assert_nobody_is_blamed(arena)


@contextlib.contextmanager
def hogs(count):
    """Keeps one CPU busy. Each has its own session, as the kernel may share time by sessions."""
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            hog = stack.enter_context(subprocess.Popen(
                ["sh", "-c", "while :; do :; done"], preexec_fn=one_cpu, start_new_session=True))
            stack.callback(hog.kill)
        yield


def gate(arena, habit, status):
    with hogs(6):
        return run_after(arena, one_cpu, status, "gate", "--game", SMALL, "--new", unruly(habit),
                         "--old", "random", "--move-time", "150ms", "--threads", 1, "--n", 20)


def test_a_starved_player_is_no_evidence(arena):
    assert "for a core" in "".join(gate(arena, "think", 4))
    assert_nobody_is_blamed(arena)


def test_waits_for_a_core_add_up_over_a_game_and_lose_none(arena):
    """It needs at most 140 ms of its 150, and sleeps through the move in which they run out."""
    arena.write("bot.py", """import json, sys, time
for line in sys.stdin:
    message, reply = json.loads(line), "okay"
    if message == "name":
        reply = {"name": "bot", "wants": ["clocks"]}
    elif "take-turn" in message:
        until, reply = time.process_time() + 0.004, {"turn": "1"}
        left = message["clocks"]["own"]["left_ms"]
        if left < 90:
            time.sleep(left / 1000 + 0.01)
            until = 0
        while time.process_time() < until:
            pass
    print(json.dumps(reply), flush=True)
""")
    with hogs(3):
        process = arena.start("--game", SMALL, "--a", python("bot.py"), "--b", python("bot.py"),
                              "--tc", "0.15", "--n", "10", "--threads", "1", preexec_fn=one_cpu)
        _, errors = process.communicate(timeout=300)
    assert process.returncode == 0 or "the machine ran short" in errors
    assert arena.sql("SELECT count(*) FROM games WHERE ending = 'time'") == [(0,)]


@pytest.mark.parametrize("habit", ["silent", "spin"])
def test_one_that_sleeps_or_thinks_too_long_forfeits_on_a_busy_machine_too(arena, habit):
    gate(arena, habit, 1)
    assert arena.sql("SELECT cause FROM forfeits") == [("timeout",)]


@pytest.mark.parametrize("player, threads, warnings", [
    (f"driver:{ARENA} turn --player random", 2, 1), (f"driver:{ARENA} turn --player random", 1, 0),
    (f"cmd:{ARENA} bot --player random", 2, 0), ("random", 2, 0)],
    ids=["crowded", "a core each", "one shared program", "built in"])
def test_crowded_programs_get_a_warning(arena, player, threads, warnings):
    _, errors = run_after(arena, one_cpu, 0, "--game", SMALL, "--a", player, "--b", "random",
                          "--n", 2, "--threads", threads)
    assert errors.count("2 outside players will think at once on 1 core") == warnings


def test_a_plugin_that_exits_gives_no_verdict(arena):
    arena.write("quit.c", "#include <stdlib.h>\n"
                          "__attribute__((constructor)) static void quit(void) { exit(1); }\n")
    build_plugin(arena, "quit")
    arena("gate", "--game", "nim", "--new", "plugin:./quit.so", "--old", "random", status=4)


@pytest.mark.parametrize("binding", [{"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "cores"}])
def test_players_get_the_cpus_that_arena_was_given(arena, binding):
    arena.env.pop("OMP_WAIT_POLICY", None)
    player = f"cmd:cat /proc/self/status >status; env >env; exec {ARENA} bot --player random"
    arena.match(SMALL, player, "random", 1, env={**binding, "OMP_NUM_THREADS": "2"})
    own, = (line for line in Path("/proc/self/status").read_text().splitlines()
            if line.startswith("Cpus_allowed:"))
    assert own in (arena.folder / "status").read_text().splitlines()
    variables = (arena.folder / "env").read_text().splitlines()
    assert [line for line in variables if line.startswith("OMP_")] == ["OMP_NUM_THREADS=1"]


@pytest.mark.parametrize("size", ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_the_default_build_refuses_to_be_one_of_several_tasks(arena, size):
    assert "without MPI" in arena(*MATCH, env={size: "3"}, status=2).stderr
    assert not arena.db.exists()
    arena(*MATCH, env={size: "1"})


def test_a_report_is_made_though_children_were_to_be_ignored(arena):
    arena(*MATCH)
    run_after(arena, lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN), 0, "report")
    assert "<svg" in (arena.folder / "results/report/index.html").read_text()

"""Players outside the process: they play as well as inside, and a bad one cannot hurt a run."""

import json
import os
import shutil
import signal

import pytest
from harness import ROOT, wait_until
from outside import ARENA, PYTHON, is_running, python, unruly, values

GAMES = ["backgammon", "subtract-square", "chopsticks", "stonehenge", "tic-tac-toe",
         "nim:heaps=2-3-9,misere=on", "connect-four", "kalah", "checkers"]
SMALL = "subtract-square:start=20"
needs_gnubg = pytest.mark.skipif(
    not shutil.which("gnubg", path=os.environ["PATH"] + ":/usr/games"), reason="needs gnubg")


def forfeits(arena):
    return arena.sql("SELECT game_index, cause, reason, position, reply, stderr FROM forfeits")


@pytest.mark.parametrize("game", GAMES)
def test_a_strategy_plays_the_same_games_behind_the_protocol(arena, game):
    inside = arena.match(game, "greedy", "random", 10)
    outside = arena.match(game, f"cmd:{ARENA} bot --player greedy", "random", 10, "--threads", 2)
    assert (outside["digest"], outside["forfeits_a"]) == (inside["digest"], 0)


def test_and_over_tcp(arena):
    outside = arena.match("backgammon", "random", f"tcp:{ARENA} bot --player bop --connect", 6)
    assert outside["digest"] == arena.match("backgammon", "random", "bop", 6)["digest"]


@pytest.mark.parametrize("game", GAMES)
def test_the_example_bot_beats_random_or_at_least_plays(arena, game):
    result = arena.match(game, python(ROOT / "examples/bot.py"), "random", 20, "--threads", 1)
    assert (result["games"], result["forfeits_a"]) == (20, 0)
    assert game not in ("backgammon", "kalah", "connect-four") or result["wins"] > 14


def test_a_driver_is_run_for_each_turn(arena):
    arena.write("driver.sh", "cat >>asked; printf '\\n  1\\n'")
    result = arena.match("subtract-square:start=3", "driver:sh driver.sh", "random", 2,
                         "--threads", 1)
    assert (result["wins"], result["losses"], result["forfeits_a"]) == (1, 1, 0)
    trial, *turns = values((arena.folder / "asked").read_text())
    assert turns == [["3", "black", []], ["1", "black", []], ["2 p2", "white", []]]


def test_a_player_that_forfeits_every_game_is_told_so(arena):
    arena.write("driver.sh", "cat >/dev/null; echo 2")
    summary = arena("--game", SMALL, "--a", "random", "--b", "driver:sh driver.sh", "--n", 8,
                    "--seed", 1).stdout
    assert summary.endswith("(B) forfeited every game.\n") and "repeats" not in summary


def test_a_backgammon_driver_may_lay_its_turn_out_freely(arena):
    arena.write("openings", "YAAAEAEAAAAAAA\n")
    player = f"driver:{ARENA} turn --player bop | sed 's/,/,\\n/g'"
    result = arena.match("backgammon", player, "random", 4, "--openings", "openings")
    assert result["forfeits_a"] == 0 and result["moves"] > 4


def test_a_class_player_gets_exactly_the_class_messages(arena):
    player = f"cmd:tee heard | env -u ARENA_GAME {ARENA} bot --player bop"
    arena.match("backgammon", "greedy", player, 1)
    text = (arena.folder / "heard").read_text()
    name, start, *turns, end = values(text)
    assert " " not in text
    assert (name, start) == ("name", {"start-game": ["white", "greedy"]})
    assert list(end) == ["end-game"] and end["end-game"][1] in (True, False)
    order = {"bar": 0, "home": 25}
    for turn in turns:
        assert list(turn) == ["take-turn"]
        board, dice = turn["take-turn"]
        assert len(dice) == (4 if dice[0] == dice[1] else 2)
        assert list(board) == ["black", "white"]
        for checkers in board.values():
            assert len(checkers) == 15
            assert checkers == sorted(checkers, key=lambda place: order.get(place, place))


def test_extras_come_to_a_player_that_wants_them(arena):
    arena.write("bot.sh", """
        echo '{"name": "x", "wants": ["game", "seed", "moves", "points", "telepathy"]}'
        printf '"okay"\\n{"turn": "4"}\\n"okay"\\n'
        cat >heard""")
    arena.match("subtract-square:start=4", "cmd:sh bot.sh", "random", 1)
    _, start, turn, end = values((arena.folder / "heard").read_text())
    assert 0 <= start.pop("seed") < 2**53
    assert start == {"start-game": ["black", "random"], "game": "subtract-square:start=4"}
    assert isinstance(turn["moves"][0].pop("value"), int)
    assert turn == {"take-turn": ["4", []], "moves": [
        {"move": "1", "position": "3 p2"}, {"move": "4", "position": "0 p2", "points": 1}]}
    assert end == {"end-game": ["0 p2", True], "points": 1}


@pytest.mark.parametrize("habit, cause, reason, reply", [
    ("illegal", "illegal move", "only a positive square", '{"turn": "3"}'),
    ("garbage", "bad reply", "malformed JSON", "\x1b[2Jthinking..."),
    ("shape", "bad reply", 'expected {"turn": move}', '{"move": "1"}'),
    ("unfinished", "bad reply", "malformed JSON", '{"turn":'),
    ("deep", "bad reply", "nested more than 32", "[[[["),
    ("long", "bad reply", "longer than the limit", '{"turn": "111'),
    ("exit", "crash", "exited with status 3", ""),
    ("signal", "crash", "killed by signal 9", ""),
    ("mute", "crash", "closed its output", ""),
])
def test_a_fault_forfeits_one_game_and_is_stored(arena, habit, cause, reason, reply):
    result = arena.match(SMALL, unruly(habit, "shown"), "random", 4, "--threads", 1,
                         "--move-time", 60)
    assert (result["games"], result["forfeits_a"], result["forfeits_b"]) == (4, 1, 0)
    (stored,) = forfeits(arena)
    assert stored[:2] == (0, cause) and reason in stored[2] and stored[3] == "20"
    assert (stored[4] or "").startswith(reply) and f"about to show {habit}" in stored[5]


@pytest.mark.parametrize("habit, cause, reason", [
    ("rename", "name changed", 'from "unruly" to "other"'),
    ("sore", "bad reply", 'end-game: expected "okay"'),
    ("deaf", "crash", "closed its input"),
])
def test_so_does_a_fault_between_turns(arena, habit, cause, reason):
    result = arena.match(SMALL, unruly(habit, "shown"), "random", 4, "--threads", 1)
    (stored,) = forfeits(arena)
    assert result["games"] == 4 and stored[1] == cause and reason in stored[2]


@pytest.mark.parametrize("habit", ["silent", "babble"])
def test_no_answer_in_time_is_a_forfeit(arena, habit):
    arena.match(SMALL, unruly(habit), "random", 1, "--move-time", "400ms")
    (stored,) = forfeits(arena)
    assert stored[1] == "timeout" and "within 0.4 s" in stored[2]
    assert "of CPU time" in stored[2]
    assert 'first move' in stored[2] and 'before answering "name"' in stored[2]


def test_an_ignored_key_may_hold_a_64_bit_number(arena):
    assert arena.match(SMALL, unruly("hash"), "random", 1)["forfeits_a"] == 0


@pytest.mark.parametrize("habit, chatter", [("garbage", True), ("count", True), ("shape", False)])
def test_debugging_text_on_stdout_is_sent_to_stderr(arena, habit, chatter):
    arena.match(SMALL, unruly(habit), "random", 1)
    assert ("on stderr" in forfeits(arena)[0][2]) == chatter


def test_start_up_has_a_longer_limit(arena):
    player = f"cmd:sleep 1; exec {ARENA} bot --player random"
    assert arena.match(SMALL, player, "random", 1, "--move-time", "900ms")["forfeits_a"] == 0


def test_a_flood_on_stderr_blocks_nothing(arena):
    result = arena.match(SMALL, unruly("flood"), "random", 2, "--move-time", 60)
    assert result["forfeits_a"] == 0


def test_ten_forfeits_running_end_the_match(arena):
    done = arena("--game", SMALL, "--a", "cmd:echo hello", "--b", "random", "--n", 100, status=4)
    assert "hello" in done.stdout + done.stderr
    assert len(forfeits(arena)) == 10


@pytest.mark.parametrize("kind", ["cmd", "tcp", "driver"])
def test_one_that_never_starts_is_an_error_and_no_forfeit(arena, kind):
    done = arena("--game", SMALL, "--a", "random", "--b", f"{kind}:{PYTHON} missing.py", status=4)
    assert "exited with status 2" in done.stderr and "can't open file" in done.stderr
    assert arena.sql("SELECT count(*) FROM games") == [(0,)]


def test_so_is_one_that_is_silent_from_the_start(arena):
    processes = [arena.start("--game", SMALL, "--a", f"{kind}:sleep 600", "--b", "random",
                             "--move-time", "1ms", "--db", kind)
                 for kind in ("cmd", "tcp", "driver")]
    for process in processes:
        assert "within 5.005 s" in process.communicate(timeout=120)[1]
        assert process.returncode == 4


@pytest.mark.parametrize("player, message", [
    ("cmd:no-such-program --flag", 'no program "no-such-program" on the PATH'),
    ("tcp:A=b exec ./absent", 'no program "./absent"'),
    ("driver:./plain", "not executable"),
    ("cmd:plain", "write ./plain"),
    ("cmd:sh 'plain", "quote is not closed"),
    ("cmd:", "write cmd:COMMAND"),
    ("cmd:true " + "x" * 20000, "longer than the limit"),
    ("gnubg", "ARENA_GNUBG"),
    ("remote:someone", "client of arena host"),
], ids=lambda text: text[:20])
def test_what_cannot_work_is_refused_at_once(arena, player, message):
    arena.write("plain", "")
    done = arena("verify", "--game", "backgammon", "--player", player, status=2,
                 env={"ARENA_GNUBG": "absent"})
    assert message in done.stderr


def test_a_child_inherits_nothing_it_should_not(arena):
    arena.write("sub/look.py", """import json, os
files = [n for n in range(256) if os.path.exists(f"/proc/self/fd/{n}")]
json.dump([files, dict(os.environ)], open("seen", "w"))
""")
    player = f"cmd:grep ^Sig /proc/self/status >signals; {PYTHON} look.py"
    job = {"OMPI_X": "1", "PMIX_X": "1", "PMI_X": "1", "SLURM_STEP_ID": "1", "KEPT": "yes"}
    arena("--game", SMALL, "--a", player, "--a-dir", "sub", "--b", "random", "--threads", 1,
          env=job, status=4)
    files, environment = json.loads((arena.folder / "sub/seen").read_text())
    assert files == [0, 1, 2]
    assert [name for name in job if name in environment] == ["KEPT"]
    assert environment["ARENA_GAME"] == SMALL
    masks = dict(line.split() for line in (arena.folder / "sub/signals").read_text().splitlines())
    assert int(masks["SigBlk:"], 16) == int(masks["SigIgn:"], 16) & 0x7FFFFFFF == 0


@pytest.mark.parametrize("how, status", [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_nothing_outlives_arena_and_ctrl_c_is_no_forfeit(arena, how, status):
    with arena.start("--game", SMALL, "--a", unruly("breed"), "--b", "random", "--threads", 1,
                     "--move-time", "1h", start_new_session=True) as process:
        wait_until((arena.folder / "pids").exists)
        pids = json.loads((arena.folder / "pids").read_text())
        assert all(map(is_running, pids))
        os.killpg(process.pid, how)
        process.communicate(timeout=60)
    assert process.returncode == status
    wait_until(lambda: not any(map(is_running, pids)))
    assert forfeits(arena) == []


def test_verify_says_what_a_player_got_wrong(arena):
    words = ["verify", "--game", "backgammon", "--player", "driver:echo '[[24, 19]]'; echo oh >&2"]
    faults = arena.json(*words, status=1)["faults"]
    assert "larger-die=optional" in faults[1]["reason"]
    assert (faults[1]["reply"], faults[1]["legal_moves"]) == ("[[24, 19]]", [[[24, 18]]])
    shown = arena(*words, status=1).stdout
    assert all(part in shown for part in ["FAIL", "X to play 6-5", '{"take-turn":', "[[24,18]]"])


def test_verify_passes_a_good_player(arena):
    trial = arena.json("verify", "--game", "kalah", "--player", python(ROOT / "examples/bot.py"))
    assert (trial["name"], trial["games"], trial["faults"]) == ("example", 20, [])


def test_a_reply_cannot_steer_the_terminal(arena):
    shown = arena("verify", "--game", SMALL, "--player", unruly("garbage"), status=1).stdout
    assert "\x1b" not in shown and "\\x1b[2Jthinking" in shown


@needs_gnubg
def test_gnubg_plays_and_leaves_nothing_behind(arena, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t m p")
    result = arena.match("backgammon", "gnubg:plies=0", "random", 20, env={"TMPDIR": str(scratch)})
    assert result["forfeits_a"] == 0 and result["wins"] >= 19
    assert list(scratch.iterdir()) == []

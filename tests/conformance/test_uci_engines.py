"""Real chess engines, from Debian's packages."""

import os
import signal

import pytest
from engines import installed
from harness import wait_until

STOCKFISH = installed("stockfish")
ETHEREAL = installed("ethereal-chess")
TOGA = installed("toga2")


def test_stockfish_under_nodes_gives_one_digest(arena):
    match = ("--game", "chess", "--a", STOCKFISH, "--b", STOCKFISH, "--a-tc", "nodes=600",
             "--b-tc", "nodes=300", "--option", "Hash=1", "--opening-moves", 4, "--n", 8,
             "--seed", 1)
    one, two = (arena.json(*match, "--threads", threads) for threads in (1, 2))
    assert one["digest"] == two["digest"] and one["forfeit_causes"] == []
    assert one["endings"]["checkmate"] > 0

    with arena.start(*match, "--threads", 1) as process:
        wait_until(lambda: arena.sql("SELECT count(*) FROM games") > [(16,)])
        os.kill(process.pid, signal.SIGKILL)
    assert arena.sql("SELECT count(*) FROM games") < [(24,)]
    assert arena.json("resume", "--threads", 2)["digest"] == one["digest"]


def test_two_engines_agree_with_arena_on_chess960(arena):
    result = arena.match("chess:variant=960", STOCKFISH, ETHEREAL, 12, "--tc", "depth=3",
                         "--option", "Hash=2", "--max-moves", 40, "--threads", 1)
    assert result["games"] == 12 and result["forfeit_causes"] == []


def test_engines_play_on_a_clock(arena):
    result = arena.match("chess", ETHEREAL, TOGA, 2, "--tc", "600+1,depth=2", "--b-option",
                         "OwnBook=off", "--option", "Hash=4", "--threads", 1)
    assert result["forfeit_causes"] == [] and "time" not in result["endings"]
    assert all("score" in ply for ply in arena.json("replay", 1, 0)["plies"][:10])


@pytest.mark.parametrize("engine", [ETHEREAL, TOGA])
def test_an_engine_that_ignores_nodes_is_refused(arena, engine):
    done = arena("--game", "chess", "--a", engine, "--b", "random", "--tc", "nodes=2000",
                 "--move-time", 1, "--a-option", "Hash=4", status=2)
    assert "ignores the limit on nodes" in done.stderr


def test_an_empty_string_reaches_stockfish_as_one(arena):
    arena.match("chess", STOCKFISH, "random", 1, "--tc", "nodes=10", "--max-moves", 1,
                "--a-option", "Debug Log File=", "--a-option", "SyzygyPath=")
    assert not (arena.folder / "<empty>").exists()


def test_a_misspelt_option_gets_the_engines_own_spelling(arena):
    done = arena("--game", "chess", "--a", ETHEREAL, "--b", "random", "--tc", "depth=1",
                 "--a-option", "Move Overhead=10", status=2)
    assert "MoveOverhead" in done.stderr


def test_verify_finds_that_ethereal_ignores_nodes(arena):
    report = arena.json("verify", "--game", "chess", "--player", ETHEREAL, "--n", 1, status=1)
    kept = {manner["title"]: manner["kept"] for manner in report["manners"]}
    assert not kept["keeps to a count of nodes"]
    assert kept["keeps to a depth"] and kept["captures en passant"] and kept["promotes"]

"""UCI engines as players, and arena's players as UCI engines."""

import os
import re
import shlex
import signal
from pathlib import Path

import pytest
from engines import INSTANT, instant, overheard
from harness import wait_until
from outside import ARENA

NODES = ("--tc", "nodes=1000")
SHORT = ("--max-moves", 4, "--threads", 1)


def told(arena):
    return (arena.folder / "told.log").read_text().splitlines()


def refusal(arena, *words, game="chess", player=instant()):
    done = arena("--game", game, "--a", player, "--b", "random", "--n", 2, *words, status=2)
    assert not arena.db.exists() or arena.sql("SELECT count(*) FROM runs") == [(0,)]
    return done.stderr


def test_the_conversation_is_the_usual_one(arena):
    arena.match("chess", overheard("told.log"), "random", 2, *SHORT, "--tc", "40/100+1",
                "--a-option", "hash=1k", "--a-option", "own book=on", "--a-option", "Clear Hash=",
                "--a-option", "Style=all out", "--a-option", "Threads=1")
    lines = told(arena)
    assert lines[:3] == ["uci", "quit", "uci"] and lines[-1] == "quit"
    assert lines[3] == "setoption name Threads value 1"
    assert sorted(lines[4:8]) == [
        "setoption name Clear Hash", "setoption name Hash value 1000",
        "setoption name Own Book value true", "setoption name Style value All Out"]
    assert lines[8:13] == ["isready", "ucinewgame", "isready", "position startpos",
                           "go wtime 101000 btime 101000 winc 1000 binc 1000 movestogo 40"]
    assert re.fullmatch(r"position startpos moves( [a-h][1-8][a-h][1-8]){2}", lines[13])
    assert lines[14].endswith("movestogo 39") and lines.count("ucinewgame") == 2


@pytest.mark.parametrize("control, go", [
    ("nodes=5k", "go nodes 5000"), ("depth=8", "go depth 8"), ("move=20", "go movetime 20000")])
def test_each_limit_reaches_the_engine(arena, control, go):
    arena.match("chess", overheard("told.log"), "random", 1, *SHORT, "--tc", control)
    games = told(arena)[told(arena).index("quit"):]
    assert {line for line in games if line.startswith("go")} == {go}


def test_an_option_is_sent_as_it_was_declared(arena):
    arena.match("chess", overheard("told.log"), "random", 1, *SHORT, "--tc", 100,
                *(f"--a-option={option}"
                  for option in ("Scale=0.81", "Penalty=-1", "Eval File=", "Log File=")))
    assert {line for line in told(arena) if line.startswith("setoption")} == {
        "setoption name Scale value 0.81", "setoption name Penalty value -1",
        "setoption name Eval File value <empty>", "setoption name Log File value"}


@pytest.mark.parametrize("option, words", [
    ("Hsah=16", ['no option "Hsah"', "Hash"]),
    ("Hash=4096", ['"Hash"', "from 1 to 1024"]),
    ("Hash=1.5", ['"Hash"', "whole number"]),
    ("Scale=50", ['"Scale"', "from 0.1 to 2"]),
    ("Penalty=0", ['"Penalty"', "from -100 to -1"]),
    ("Own Book=perhaps", ['"Own Book"', "perhaps"]),
    ("Style=Sold", ['"Style"', "Solid"]),
    ("UCI_Chess960=true", ["chess:variant=960"]),
])
def test_a_wrong_option_is_refused_before_any_game(arena, option, words):
    message = refusal(arena, *NODES, "--a-option", option)
    assert all(word in message for word in words), message


def test_what_cannot_play_is_refused_before_any_game(arena):
    assert "--tc" in refusal(arena)
    assert "no-such-engine" in refusal(arena, *NODES, player="uci:./no-such-engine")
    assert "only chess" in refusal(arena, *NODES, game="nim")
    assert "Chess960" in refusal(arena, *NODES, game="chess:variant=960",
                                 player=instant("orthodox"))
    done = arena("--game", "chess", "--a", "uci:echo usage", "--b", "random", *NODES, status=4)
    assert "did not start" in done.stderr and "uciok" in done.stderr
    assert arena.sql("SELECT count(*) FROM games") == [(0,)]


@pytest.mark.parametrize("habit, control, words", [
    ("hasty", "nodes=2000", "on nodes: asked for 10 and then 350, it stopped at 6 and 6"),
    ("hasty", "100+1,depth=8", "on depth: asked for 1 and then 4, it stopped at 1 and 1"),
    ("overruns", "nodes=2000", "on nodes: asked for 10, it passed 99,000,000 and did not stop")])
def test_an_engine_that_ignores_its_limit_is_refused_before_any_game(arena, habit, control, words):
    patience = 0.5 if habit == "overruns" else 60
    assert f"ignores the limit {words}" in refusal(arena, "--tc", control, "--move-time", patience,
                                                   player=instant(habit))


@pytest.mark.parametrize("habit", ["coarse", "whole-iterations"])
def test_an_engine_that_keeps_roughly_to_its_limit_plays(arena, habit):
    assert arena.match("chess", instant(habit), "random", 2, *NODES, *SHORT)["games"] == 2


@pytest.mark.parametrize("game", ["chess", "chess:variant=960"])
def test_games_repeat_on_any_number_of_threads(arena, game):
    one, two = (arena.match(game, instant(), instant(), 20, *NODES, "--b-option", "Salt=1",
                            "--opening-moves", 2, "--threads", threads) for threads in (1, 2))
    assert one["digest"] == two["digest"] and one["forfeit_causes"] == []


def test_chatter_changes_nothing_and_the_right_score_is_kept(arena):
    plain, noisy = (arena.match("chess", instant(habit), "random", 2, "--tc", 100, *SHORT)
                    for habit in ("", "chatters"))
    assert plain["digest"] == noisy["digest"]
    first = arena.json("replay", 2, 0)["plies"][0]
    assert (first["score"], first["depth"]) == (-31, 7)


REPEATED = "g1f3 g8f6 f3g1 f6g8 " * 2


@pytest.mark.parametrize("pv, flaw", [
    ("e2e4 e7e5", None), ("e2e4 e2e4", "Illegal PV move - move e2e4"),
    ("e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1", None),
    ("e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1h1", "Illegal PV move - move e1h1"),
    ("f2f3 e7e5 g2g4 d8h4 a2a3", "PV continues after checkmate - move a2a3"),
    (REPEATED, None), (REPEATED + "a2a3", "PV continues after threefold repetition - move a2a3")])
def test_bad_principal_variations_are_counted(arena, pv, flaw):
    result = arena.match("chess", instant(f"info depth 1 score cp 0 pv {pv}"), "random", 1, *NODES,
                         "--max-moves", 1, "--log", "log")
    assert (result["bad_pvs_a"], result["bad_pvs_b"], result["draws"]) == (bool(flaw), 0, 1)
    logged = re.findall(r"bad PV: (.*) from", (arena.folder / "log").read_text())
    assert logged == [flaw] * bool(flaw)


def test_bad_principal_variations_show_in_the_summary_and_in_verify(arena):
    text = arena("--game", "chess", "--a", "random", "--b", instant("fickle"), "--n", 2, *NODES,
                 *SHORT).stdout
    assert "with 0 of A's moves and 8 of B's" in text
    text = arena("verify", "--game", "chess", "--player", instant("fickle"), "--n", 1).stdout
    assert "note  gives sound principal variations: no" in text and "move a1h8" in text


def test_an_engine_that_sees_its_own_mate_can_be_made_to_resign(arena):
    result = arena.match("chess", instant("mate -3"), instant(), 2, *NODES,
                         "--resign", "movecount=2,score=600")
    assert result["losses"] == 2 and arena.sql("SELECT moves FROM games") == [(3,), (4,)]


@pytest.mark.parametrize("habit, cause, evidence", [
    ("dies", "crash", "assertion failed"),
    ("hangs", "timeout", "--move-time"),
    ("babbles", "bad reply", "no end of line"),
    ("bestmove", "bad reply", "has no move"),
    ("bestmove (none)", "bad reply", "has no move"),
    ("bestmove Nf3", "bad reply", "e2e4"),
    ("bestmove a1h8", "illegal move", "a1h8"),
])
def test_a_broken_engine_forfeits_and_is_replaced(arena, habit, cause, evidence):
    patience = "0.5" if cause == "timeout" else "60"
    result = arena.match("chess", instant(habit), "random", 2, *NODES, "--threads", 1,
                         "--move-time", patience)
    [group] = result["forfeit_causes"]
    assert (group["cause"], group["count"]) == (cause, 2) and evidence in str(group)
    assert arena.sql("SELECT moves FROM games") == [(2,), (3,)]


def test_a_late_move_loses_on_time_and_stays_out_of_the_next_game(arena):
    result = arena.match("chess", instant("late"), "random", 2, "--tc", "1", "--threads", 1)
    assert result["endings"] == {"time": 2} and result["forfeit_causes"] == []
    assert arena.sql("SELECT moves FROM games") == [(2,), (3,)]


def test_one_pair_over_and_over_gives_no_figures(arena):
    text = arena("--game", "chess", "--a", instant(), "--b", instant(), "--b-option", "Salt=1",
                 "--n", 20, *NODES).stdout
    assert "Every pair was the same two games" in text and "nElo: n/a" in text
    assert not re.search(r"\+/- 0\.00|\binf\b|\bnan\b", text)


@pytest.mark.parametrize("games, most", [(2, 50), (4, 75), (10, 96.88)])
def test_a_few_won_pairs_make_superiority_no_likelier_than_the_sign_test_does(arena, games, most):
    text = arena("--game", "chess", "--a", instant(), "--b", instant("late"), "--tc", "0.3",
                 "--opening-moves", 2, "--n", games, "--seed", 1).stdout
    assert f"Wins: {games}," in text
    assert float(re.search(r"LOS: ([\d.]+)", text)[1]) == pytest.approx(most, abs=0.01)


def test_an_engine_has_only_its_own_pipes_and_time_to_quit(arena):
    player = f"uci:ls /proc/self/fd >>fds.log; {INSTANT}; sleep 0.05; echo >>quit.log"
    arena.match("chess", player, player, 4, *NODES, "--max-moves", 4, "--threads", 2)
    descriptors = (arena.folder / "fds.log").read_text().split()
    assert set(descriptors) == {"0", "1", "2", "3"}  # the last is the folder that ls reads
    assert len((arena.folder / "quit.log").read_text()) == descriptors.count("0")


def test_no_engine_outlives_a_killed_match(arena):
    player = f"uci:echo $$ >>pids.log; {INSTANT} hangs; exec sleep 100"
    pids = arena.write("pids.log", "")
    with arena.start("--game", "chess", "--a", player, "--b", "random", "--tc", 100,
                     "--threads", 1) as process:
        wait_until(lambda: len(pids.read_text().split()) == 2)
        os.kill(process.pid, signal.SIGKILL)
    wait_until(lambda: not any(Path("/proc", pid).exists() for pid in pids.read_text().split()))


def serve(arena, commands, player="minimax:depth=3"):
    return arena("bot", "--protocol", "uci", "--player", player, stdin=commands).stdout


def test_a_built_in_player_answers_as_an_engine(arena):
    mate = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1\n"
    lines = serve(arena, f"uci\r\nfoo\nisready\nucinewgame\n{mate}go infinite\nisready\nstop\n"
                  "position startpos moves e2e5\ngo\nquit\nisready\n").splitlines()
    assert lines[0] == "id name minimax:depth=3"
    lines = [line for line in lines[lines.index("uciok") + 1:] if " score " not in line]
    assert lines[:3] == ["readyok", "readyok", "bestmove a1a8"]
    assert "e2e5" in lines[3] and lines[4:] == ["bestmove 0000"]


def test_words_before_a_command_are_passed_over(arena):
    assert serve(arena, "joho isready\njoho\nregister name go\njoho debug on\n") == "readyok\n"


@pytest.mark.parametrize("player", ["random", "greedy", "minimax:depth=2", "mcts:sims=20",
                                    "greedy:noise=1", f"cmd:{ARENA} bot --player greedy",
                                    instant()], ids=range(7))
def test_a_search_keeps_to_the_moves_that_it_is_given(arena, player):
    moves = re.findall(r"bestmove (\S+)", serve(
        arena, "go searchmoves a2a3\n" + "go searchmoves h2h3 e2e5 b1a3 h2h3 depth 2\n" * 5,
        player))
    assert len(moves) == 6 and moves[0] == "a2a3" and set(moves[1:]) <= {"h2h3", "b1a3"}


@pytest.mark.parametrize("game", ["chess", "chess:variant=960"])
def test_a_served_player_plays_whole_games(arena, game):
    served = f"uci:env -u ARENA_GAME {ARENA} bot --protocol uci --player {shlex.quote('random')}"
    result = arena.match(game, served, instant(), 10, *NODES)
    assert result["games"] == 10 and result["forfeit_causes"] == []


@pytest.mark.parametrize("habit, lapses", [
    ("", []), ("stutters", ["answers each go once"]),
    ("only-queens", ["follows a promotion to a knight"]),
    ("hasty", ["keeps to a depth", "keeps to a count of nodes"])])
def test_verify_tries_an_engines_manners(arena, habit, lapses):
    report = arena.json("verify", "--game", "chess", "--player", instant(habit), "--n", 2,
                        "--seed", 1, status=1 if lapses else 0)
    needed = [manner for manner in report["manners"] if not manner["optional"]]
    assert len(needed) > 5
    assert [manner["title"] for manner in needed if not manner["kept"]] == lapses


def test_a_misspelt_move_is_understood_in_a_match_and_fails_verify(arena):
    arena.write("book", "4k3/8/8/8/8/8/8/4K2R w K -\n8/P7/8/8/8/8/8/k6K w - -\n")
    result = arena.match("chess", instant("misspells"), "random", 4, *NODES, *SHORT,
                         "--openings", "book", "--openings-order", "file")
    assert result["forfeit_causes"] == []
    assert arena.json("replay", 1, 0)["plies"][0]["move"] == "e1g1"
    shown = arena("verify", "--game", "chess", "--player", instant("misspells"), "--n", 1,
                  status=1).stdout
    assert "wrote e1h1 for e1g1" in shown and re.search("wrote a7a8[QRBN] for a7a8[qrbn]", shown)


def test_restart_gives_each_game_a_fresh_process(arena):
    arena.match("chess", overheard("told.log"), "random", 3, "--tc", 100, *SHORT, "--a-restart")
    words = [line for line in told(arena) if line in ("uci", "ucinewgame", "quit")]
    assert words == ["uci", "quit"] + ["uci", "ucinewgame", "quit"] * 3


def test_a_suite_keeps_its_engines_and_they_play_as_in_a_match_of_their_own(arena):
    arena.write("s.ini", "".join(
        f"[match m{seed}]\ngame = chess\nn = 2\nseed = {seed}\ntc = nodes=100\nopening-moves = 0\n"
        f"a = uci:{INSTANT}\nb = random\n" for seed in (2, 1)))
    arena("run", "s.ini", "--threads", 1, "--log", "talk.log")
    trials, players = 2, 1
    assert (arena.folder / "talk.log").read_text().count("uciok") == trials + players
    alone = arena.match("chess", f"uci:{INSTANT}", "random", 2, "--tc", "nodes=100")
    assert arena.sql("SELECT digest FROM runs WHERE id = 2") == [(alone["digest"],)]

"""Many games in flight, players that outlive a match, and trouble that is not the player's."""

import csv
import io
import json
import signal
import subprocess
import sys

import pytest
from harness import ROOT, wait_until
from outside import ARENA, lines, python, values

BOT = ROOT / "tests/support/many_bot.py"
GAME = "tic-tac-toe"


def bot(*words):
    return python(BOT, *words)


def logged(arena, name="log"):
    path = arena.folder / name
    return path.read_text().split() if path.exists() else []


def hashes(arena, run):
    return arena.sql("SELECT hash FROM games WHERE run_id = ? ORDER BY game_index", run)


@pytest.mark.parametrize("b", ["mcts:sims=20,noise=0.2", "minimax:depth=3", bot(), bot("single=1")])
@pytest.mark.parametrize("threads", [1, 3])
def test_one_process_plays_the_games_that_it_would_play_singly(arena, b, threads):
    singly = arena.match(GAME, bot("single=1"), b, 60, "--threads", 1)
    flown = arena.match(GAME, bot("log=log"), b, 60, "--threads", threads)
    assert flown["digest"] == singly["digest"]
    assert logged(arena).count("start") == 1


def test_all_that_is_ready_goes_in_one_line(arena):
    arena.match(GAME, bot("log=log"), "random", 100, "--concurrency", 50, "--threads", 2)
    assert logged(arena)[:2] == ["start", "50"]
    arena.match(GAME, bot("log=own"), "random", 100)
    assert logged(arena, "own")[1] == "16"


@pytest.mark.parametrize("flags", [["--tc", "10+1"], ["--restart"], ["--concurrency", 1]])
def test_it_can_still_play_one_game_at_a_time(arena, flags):
    expected = arena.match(GAME, bot(), "random", 4)["digest"]
    assert arena.match(GAME, bot("log=log"), "random", 4, *flags)["digest"] == expected
    assert set(logged(arena)) <= {"start", "0", "1"}


@pytest.mark.parametrize("game, player", [
    ("backgammon", "bop"), ("backgammon:match=3", "greedy"), ("chess", "random"),
    ("connect-four", "mcts:sims=300,noise=0.1")])
def test_arena_bot_plays_many_as_it_would_directly(arena, game, player):
    flags = ["--opening-moves", "0-3", "--log", "talk.log"]
    served = arena.match(game, f"cmd:{ARENA} bot --player {player}", "random", 6, *flags)
    assert served["digest"] == arena.match(game, player, "random", 6, *flags)["digest"]
    assert '{"id":5,"take-turn"' in (arena.folder / "talk.log").read_text()


@pytest.mark.parametrize("fault, cause", [
    ("crash", "crash"), ("hang", "timeout"), ("wrong", "bad reply"), ("twice", "bad reply"),
    ("illegal", "illegal move")])
def test_only_the_game_at_fault_is_forfeited(arena, fault, cause):
    flags = ["--concurrency", 500, "--move-time", 0.5 if fault == "hang" else 20]
    arena.match(GAME, bot(), "random", 600, "--concurrency", 500)
    done = arena("--game", GAME, "--a", bot(f"fault={fault}", "in=137"), "--b", "random",
                 "--n", 600, "--seed", 1, *flags)
    assert arena.sql("SELECT game_index, role, cause FROM forfeits") == [(137, "a", cause)]
    sound, faulty = hashes(arena, 1), hashes(arena, 2)
    assert [i for i in range(600) if sound[i] != faulty[i]] == [137]
    assert ("played again in smaller groups" in done.stderr) == (fault != "illegal")


def test_the_other_player_loses_nothing_by_it(arena):
    result = arena.match(GAME, bot(), bot("fault=crash", "in=7"), 40)
    assert (result["games"], result["forfeits_a"], result["forfeits_b"]) == (40, 0, 1)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_resumed_run_has_the_unbroken_digest(arena, stop):
    flags = ["--concurrency", 500]
    expected = arena.match(GAME, bot(), "random", 1500, *flags)["digest"]
    with arena.start("--game", GAME, "--a", bot("log=log", "sleep=0.05"), "--b", "random",
                     "--n", 1500, "--seed", 1, *flags) as process:
        wait_until(lambda: len(logged(arena)) > 6)
        process.send_signal(stop)
    assert arena.json("resume")["digest"] == expected


def test_games_that_finished_out_of_order_are_kept(arena):
    player = bot("fault=hang", "in=1", "log=log", "info=1")
    with arena.start("--game", GAME, "--a", player, "--b", "random", "--n", 10, "--seed", 1,
                     "--move-time", 100) as process:
        wait_until(lambda: logged(arena)[-1:] == ["0"])
        process.terminate()
    assert arena.sql("SELECT games FROM runs") == [(1,)]
    assert arena.sql("SELECT game_index FROM early_games") == [(i,) for i in range(2, 10)]
    (arena.folder / "log").unlink()
    arena.sql("UPDATE runs SET spec = json_set(spec, '$.move_time', 0.3)")
    resumed = arena.json("resume")
    assert set(logged(arena)) == {"start", "1"} and arena.sql("SELECT * FROM early_games") == []
    unbroken = arena.match(GAME, player, "random", 10, "--move-time", 0.3)
    assert (resumed["digest"], resumed["info_a"]) == (unbroken["digest"], unbroken["info_a"])
    assert "tokens" in arena("replay", 1, 9).stdout


@pytest.mark.parametrize("kind", [[], ["single=1"]])
def test_an_outage_costs_no_game(arena, kind):
    expected = arena.match(GAME, bot(), "random", 20)["digest"]
    down = arena.write("down", "")
    with arena.start("--game", GAME, "--a", bot("outage=down", "log=log", *kind), "--b", "random",
                     "--n", 20, "--seed", 1, "--a-version", 1, "--json") as process:
        wait_until(lambda: logged(arena).count("unavailable") > 2)
        down.unlink()
        assert json.load(process.stdout)["digest"] == expected


@pytest.mark.parametrize("kind", [[], ["single=1"]])
def test_a_long_outage_stops_the_run_and_blames_nobody(arena, kind):
    down = arena.write("down", "")
    done = arena("--game", GAME, "--a", bot("outage=down", *kind), "--b", "random", "--n", 20,
                 "--seed", 1, "--a-version", 1, "--start-time", 0.6, status=4)
    assert "is unavailable" in done.stderr and "the model is down" in done.stderr
    assert arena.sql("SELECT culprit, forfeits_a FROM runs") == [(None, 0)]
    down.unlink()
    assert arena.json("resume")["digest"] == arena.match(GAME, bot(), "random", 20)["digest"]


def test_a_server_is_reached_and_its_loss_is_no_forfeit(arena):
    with subprocess.Popen([sys.executable, "-S", BOT, "listen=s.sock", "log=log", "sleep=0.005"],
                          cwd=arena.folder) as server:
        try:
            wait_until((arena.folder / "s.sock").exists)
            served = arena.match(GAME, "connect:s.sock", "random", 30)
            assert served["digest"] == arena.match(GAME, bot(), "random", 30)["digest"]
            checked = arena("verify", "--game", GAME, "--player", "connect:./s.sock", "--n", 2)
            assert "ok    plays many games at once" in checked.stdout
            before = len(logged(arena))
            with arena.start("--game", GAME, "--a", "connect:s.sock", "--b", "random",
                             "--n", "1M") as process:
                wait_until(lambda: len(logged(arena)) > before + 3)
                server.kill()
                assert "is unavailable" in process.communicate()[1]
        finally:
            server.kill()
    assert arena.sql("SELECT * FROM forfeits") == []


def test_a_server_that_is_not_there(arena):
    done = arena("--game", GAME, "--a", "connect:none.sock", "--b", "random", status=4)
    assert "cannot connect to" in done.stderr and "none.sock: No such file" in done.stderr


def test_verify_finds_what_breaks_only_with_many_games(arena):
    done = arena("verify", "--game", GAME, "--player", bot("fault=twice", "in=5"), "--n", 2,
                 status=1)
    assert "FAIL  plays many games at once" in done.stdout


@pytest.mark.parametrize("kind, each", [("", 1), ("single=1", 2)])
def test_a_suite_starts_each_program_about_once(arena, kind, each):
    players = "".join(f"[player p{i}]\nspec = {bot('log=log')} number={i} {kind}\n"
                      for i in range(4))
    arena.write("s.ini", f"{players}[round-robin]\ngame = {GAME}\nplayers = p0 p1 p2 p3\nn = 6\n")
    arena("run", "s.ini", "--threads", 2)
    assert arena.sql("SELECT count(*), sum(games) FROM runs") == [(6, 36)]
    assert 4 <= logged(arena).count("start") <= 4 * each + (not kind) * 4


def test_the_next_match_begins_while_a_long_game_lasts(arena):
    arena.write("waits.py", "import os, time, sys\n"
                "while not os.path.exists('log'): time.sleep(.01)\n"
                f"sys.argv[1:] = []\nexec(open({str(BOT)!r}).read())\n")
    arena.write("s.ini", f"[match first]\ngame = {GAME}\nn = 1\nb = random\na-version = 1\n"
                f"a = {python('waits.py')}\n"
                f"[match second]\ngame = {GAME}\nn = 1\nb = random\na = {bot('log=log')}\n")
    arena("run", "s.ini", "--threads", 2)
    assert arena.sql("SELECT status, games FROM runs") == [("done", 1)] * 2


@pytest.mark.parametrize("store", ["games", "summary"])
def test_info_is_summed(arena, store):
    result = arena.match(GAME, "random", bot("info=2"), 2, "--store", store)
    moves = sum(ply["player"] == "b" for game in (0, 1) for ply in plies(arena, game)) \
        if store == "games" else result["info_b"]["tokens"] / 3
    assert result["info_b"] == {"tokens": 3 * moves, "cost": moves / 4} and moves >= 4
    assert result["info_a"] is None
    assert arena.json("runs")[0]["info_b"] == result["info_b"]


def plies(arena, game):
    return arena.json("replay", 1, game)["plies"]


def test_info_is_replayed_and_one_past_the_limit_is_marked(arena):
    arena.match(GAME, bot("info=2"), bot("info=20000"), 1)
    first, second = plies(arena, 0)[:2]
    assert first["info"] == {"tokens": 3, "cost": 0.25, "why": "xx"}
    assert list(second["info"]) == ["omitted_bytes"] and second["info"]["omitted_bytes"] > 20000


def heard(arena, game, wants, *flags):
    arena.write("hear.sh", f"""tee heard | while read -r line; do case $line in
        '"name"') echo '{json.dumps({"name": "x", "wants": wants})}' ;;
        *take-turn*) echo '{{"resign": true}}' ;; *) echo '"okay"' ;; esac; done""")
    arena.match(game, "cmd:sh hear.sh", "random", 1, *flags)
    return values((arena.folder / "heard").read_text())


def test_the_board_and_the_opening_are_told(arena):
    _, start, turn, _ = heard(arena, "connect-four", ["board", "history"], "--opening-moves", 2)
    assert start["shape"] == [6, 7] and sorted(turn["board"]) == [-1] + [0] * 40 + [1]
    columns = [int(step["move"]) - 1 for step in turn["history"]["steps"]]
    assert [turn["board"].index(cell) % 7 for cell in (1, -1)] == columns


def test_an_opening_with_dice_is_in_the_history(arena):
    turn = heard(arena, "backgammon", ["history"], "--opening-moves", 4)[2]
    assert sum("move" in step for step in turn["history"]["steps"]) >= 4
    talk = lines("name", {"start-game": ["black", "x"]}, turn)
    assert "turn" in values(arena("bot", "--player", "bop", stdin=talk).stdout)[-1]


@pytest.mark.parametrize("store", ["games", "summary"])
def test_a_finished_match_is_lengthened(arena, store):
    arena.match(GAME, "random", "greedy", 51, "--store", store)
    longer, whole = arena.json("resume", 1, "--n", 200), arena.match(GAME, "random", "greedy", 200)
    for key in "games", "digest", "distinct_games", "score":
        assert longer[key] == whole[key]
    assert "has 200 games already" in arena("resume", 1, "--n", 200, status=2).stderr


def test_a_test_is_not_lengthened(arena):
    arena.match(GAME, "random", "random", 10, "--sprt", "0,5", status=3)
    assert "sequential test" in arena("resume", 1, "--n", 200, status=2).stderr


def test_each_move_is_exported_as_replay_shows_it(arena):
    summary = arena("--game", GAME, "--a", bot("info=1"), "--b", "greedy", "--n", 3).stdout
    rows = values(arena("export", "moves", "--json").stdout)
    points = [points for points, in arena.sql("SELECT points FROM games ORDER BY game_index")]
    expected = []
    for game in range(3):
        for number, ply in enumerate(plies(arena, game), 1):
            won = points[game] * (1 if ply["player"] == "a" else -1)
            expected.append({"run": 1, "game_index": game, "move_number": number, "points": won,
                             "result": ["draw", "win", "loss"][won],
                             **{key: ply.get(key) for key in (
                                 "player", "position", "move", "seconds", "score", "info")}})
    assert rows == expected
    assert f"tokens {3 * sum(row['player'] == 'a' for row in rows)}, cost" in summary
    table = list(csv.DictReader(io.StringIO(arena("export", "moves").stdout)))
    assert list(table[0]) == list(rows[0]) and json.loads(table[0]["info"]) == rows[0]["info"]
    assert [(row["position"], row["move"], int(row["points"])) for row in table] == [
        (row["position"], row["move"], row["points"]) for row in rows]


def test_the_moves_of_built_in_players_and_of_an_own_game_are_exported(arena):
    own = python(ROOT / "examples/nim.py").replace(" -S", "")
    moves = sum(arena.match(game, "random", "random", 4)["moves"] for game in ("backgammon", own))
    assert len(arena("export", "moves").stdout.splitlines()) == 1 + moves


@pytest.mark.parametrize("a, flags, warns", [
    (bot(), [], False), (bot(), ["--restart"], True), (bot("single=1"), [], True),
    ("greedy", [], True)])
def test_a_concurrency_that_nobody_uses_is_warned_of(arena, a, flags, warns):
    done = arena("--game", GAME, "--a", a, "--b", "random", "--n", 2, "--concurrency", 9, *flags)
    assert ("--concurrency has no effect" in done.stderr) == warns


def test_a_large_last_batch_arrives_whole(arena):
    arena.write("quits.py", """import json, sys, time
ended = 0
for line in sys.stdin:
    messages = json.loads(line)
    if messages == "name":
        print('{"name": "x", "wants": ["many"]}', flush=True)
        continue
    ended += sum("end-game" in each for each in messages)
    turns = [{"id": each["id"], "resign": True} for each in messages if "take-turn" in each]
    if turns:
        print(json.dumps(turns), flush=True)
        time.sleep(0.15)
    else:
        open("ended", "w").write(str(ended))
""")
    arena.match("chess", python("quits.py"), "random", 3000, "--concurrency", 3000, "--threads", 1)
    assert logged(arena, "ended") == ["3000"]


def two_matches(arena, a, first="", second="", n=2):
    arena.write("s.ini", "".join(
        f"[match m{i}]\ngame = {GAME}\nn = {n}\nseed = {i}\na = {a}\nb = random\n{more}\n"
        for i, more in enumerate([first, second])))
    return arena("run", "s.ini", "--threads", 1)


@pytest.mark.parametrize("first, second, starts", [
    ("", "", 1), ("a-version = 1", "", 2), ("", "a-restart = on", 2)])
def test_a_program_is_kept_only_for_a_player_that_is_started_alike(arena, first, second, starts):
    two_matches(arena, bot("log=log"), first, second, n=1)
    assert logged(arena).count("start") == starts
    [(files,)] = arena.sql("SELECT text FROM runs, manifests WHERE id = 2 AND hash = a_manifest")
    assert "many_bot.py" in files


def test_a_kept_program_is_not_taken_for_a_fresh_one(arena):
    two_matches(arena, bot("games=1"), n=1)
    assert arena.sql("SELECT games, forfeits_a FROM runs") == [(1, 0)] * 2


def test_a_run_whose_games_could_not_be_stored_does_not_count_them(arena):
    arena.match(GAME, "random", "random", 1)
    arena.sql("CREATE TRIGGER full BEFORE INSERT ON games BEGIN SELECT raise(ABORT, 'full'); END")
    arena("--game", GAME, "--a", bot("fault=hang", "in=2", "sleep=0.2"), "--b", "random", "--n", 6,
          "--seed", 1, status=4)
    assert arena.sql("SELECT games FROM runs WHERE id = 2") == [(0,)]


def test_the_bot_reads_a_change_of_game_in_any_case(arena):
    talk = lines([{"id": 0, "start-game": ["black", "x"], "Game": "nim"}],
                 [{"id": 1, "start-game": ["black", "x"], "Game": GAME}])
    done = arena("bot", "--game", GAME, "--player", "random", "--extras", stdin=talk, status=2)
    assert "games of two kinds are in flight" in done.stderr


def test_a_dry_run_gives_only_an_upper_bound_for_many_games_at_once(arena):
    for words, bound in ([], "up to"), (["single=1"], "roughly"):
        arena.write("s.ini", f"[match]\ngame = {GAME}\na = {bot(*words)}\nb = random\n")
        assert f"would take {bound}" in arena("run", "s.ini", "--dry-run").stdout


def test_arena_bot_takes_any_spelling_of_the_game_in_flight(arena):
    talk = [{"id": id, "start-game": ["black", "x"], "game": "Tic-Tac-Toe"} for id in (0, 1)] + [
        {"id": id, "take-turn": ["xx./oo./... p1", []]} for id in (0, 1)]
    said = arena("bot", "--player", "greedy", "--extras", stdin=json.dumps(talk) + "\n").stdout
    assert sorted((reply["id"], reply["turn"]) for line in said.splitlines()
                  for reply in json.loads(line)) == [(0, "3"), (1, "3")]

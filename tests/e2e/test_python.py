"""match, gate and rate from Python, with live players and games."""

import asyncio
import functools
import http.server
import json
import os
import pty
import random
import re
import signal
import sys
import threading
import time
import traceback

import arena
import pytest
from harness import ROOT
from package import PYTHON, run_python, start_python

pytestmark = pytest.mark.usefixtures("cli")


def first(position, moves):
    return moves[0]


def whim(position, moves):
    return moves[int(random.gauss(0, 9)) % len(moves)]  # gauss keeps a number for the next call


def greedy(position, moves):
    return max(moves, key=lambda move: (move.points or 0, move.value, random.random()))


class Heap:
    def __init__(self, size=7):
        self.size = size

    def start(self):
        return 0, self.size

    def turn(self, position):
        return position[0]

    def moves(self, position):
        return [1, 2][:position[1]]

    def play(self, position, move):
        return 1 - position[0], position[1] - move

    def result(self, position):
        return None if position[1] else 1 if position[0] else -1

    def board(self, position):
        return [position[1]]


# ---- Commands and results ----

def test_a_match_is_the_command(cli):
    result = arena.match("kalah", "greedy", {"spec": "random", "name": "--chance"}, n=100, seed=5,
                         opening_moves="0-2", sprt=(0, 10), paired_seeds=False, keep_moves=True)
    words = ("kalah", "greedy", "random", 100, "--b-name=--chance", "--opening-moves", "0-2",
             "--sprt", "0,10", "--no-paired-seeds")
    expected = cli.match(*words, seed=5, status=None)
    assert list(result) == list(expected)
    assert (result.digest, result["sprt"], result.b) == (
        expected["digest"], expected["sprt"], "--chance")
    assert str(result).startswith("kalah: greedy (A) against --chance (B)")
    assert str(result) == cli("runs", 1).stdout.strip() == str(arena.load(1))
    assert [row["points"] for row in result.rows("games")] == [
        points for points, in cli.sql("SELECT points FROM games WHERE run_id = 1")]
    assert [run.run for run in arena.runs(game="kalah")] == [1, 2] and not arena.runs(label="none")


def test_a_result_finds_its_database_from_another_folder(cli):
    result = arena.match("nim", "greedy", {"spec": "random", "name": "<b>"}, n=10, db="own.db")
    os.chdir(cli.write("elsewhere/file", "").parent)
    page = result._repr_html_()
    assert page.count("<img") == 1 and "&lt;b&gt;" in page and "<b>" not in page
    assert len(result.rows("games")) == 10


def test_with_no_gnuplot_a_notebook_is_told_so(monkeypatch):
    result = arena.match("nim", "greedy", "random", n=10)
    monkeypatch.setenv("PATH", "/nowhere")
    assert result.digest in result._repr_html_() and "gnuplot" in result._repr_html_()


@pytest.mark.parametrize("mistake, message", [
    (lambda: arena.match("nim", "gredy", first), '^unknown player "gredy".*did you mean "greedy"'),
    (lambda: arena.match("nim", first, first, sed=1), '^there is no keyword "sed".* "seed"'),
    (lambda: arena.match("nim", first, first, opening_move=1), 'mean "opening_moves"'),
    (lambda: arena.match("nim", first, first, how_long=1), "flags in arena match --help$"),
    (lambda: arena.gate("nim", first, whim, n=-1), "^--n"),
    (lambda: arena.rate("nim", ["random", "gredy"]), '^unknown player "gredy"'),
    (lambda: arena.rate("nim", {"a]\n[match": first, "b": whim}), "cannot be a player's name"),
    (lambda: arena.match("nim", None, "random"), "a player is a spec"),
    (lambda: arena.match(first, "random", "random"), "a game is a spec"),
    (lambda: arena.load(7), "arena.db")])
def test_bad_input(mistake, message, capfd):
    with pytest.raises(arena.InputError, match=message):
        mistake()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("choose, message", [
    (lambda position, moves: len(moves) - 1, "the number 6 .*index"),
    (lambda position, moves: arena.Reply(0, score=0), "the number 0 .*index"),
    (lambda positions, moves: [each for each in moves], "@arena.batched")])
def test_an_index_is_not_taken_for_a_move(choose, message):
    with pytest.raises(TypeError, match=message):
        arena.match("connect-four", choose, "random", n=50, seed=1)


def test_a_failed_gate_offers_no_command_that_would_need_its_functions():
    assert "reproduce with" in str(arena.gate("nim", "random", "perfect"))
    summary = str(arena.gate("nim", whim, "perfect"))
    assert "FAIL" in summary and "reproduce with" not in summary


def test_a_match_that_cannot_finish():
    with pytest.raises(arena.Error, match="forfeit") as raised:
        arena.match("nim", lambda position, moves: None, "random", n=100)
    assert not isinstance(raised.value, arena.InputError)


def test_gates():
    assert arena.gate("connect-four", new=whim, old=whim, seed=1).passed
    equal = arena.gate("connect-four", new=whim, old=whim, seed=1, better=True)
    assert not equal.passed and not equal and "Gate: FAIL" in str(equal)
    better = arena.gate("connect-four", new=greedy, old=whim, seed=1, better=True)
    assert better and better.match.score > 0.9 and better.match.a == "greedy"
    assert len(better.rows("games")) == better.match.games
    assert arena.gate("connect-four", new=greedy, old=whim, n=2).verdict == "undecided"


def test_ratings(cli):
    cli.write("bot.py", "import arena\narena.serve_bot(lambda position, moves: moves[-1])")
    players = {"step 1, #2": whim, "it's": greedy, "last": f"{PYTHON} 'bot.py'", "random": "random"}
    ratings = arena.rate("connect-four", players, n=20, seed=1, quiet=True)
    assert set(ratings.players) == set(players) and next(iter(ratings.players)) == "it's"
    assert ratings.players["random"]["elo"] == 0 and "step 1, #2" in str(ratings)
    assert len(ratings.runs) == 6 and len(ratings.rows("games")) == 120
    gauntlet = arena.rate(["nim", "kalah"], [first, first], opponents="random", n=2, quiet=True)
    assert len(gauntlet.runs) == 4 and len(gauntlet.tables) == 2


def test_only_a_function_with_a_version_is_reused():
    def reused(version):
        players = {"known": {"spec": first, "version": version}, "live": whim, "random": "random"}
        return {(run["a"], run["b"]) for run in arena.rate(
            "nim", players, n=2, reuse=True, quiet=True).runs if run["reused"]}

    assert [reused(1), reused(1), reused(2)] == [set(), {("known", "random")}, set()]


def test_only_functions_are_spared_the_limit_on_a_reply(cli):
    cli.write("bot.py", "import arena\narena.serve_bot(lambda position, moves: moves[-1])")
    commands = [arena.match("nim", first, other, n=2, **flags) and arena.runs()[-1].command
                for other, flags in [("mcts:sims=2,noise=0.5", {}), (whim, {"move_time": 7}),
                                     (f"{PYTHON} bot.py", {})]]
    assert [re.findall(r"--move-time (\w+)", command) for command in commands] == [
        ["3600"], ["7"], []]


# ---- Players ----

def test_every_kind_plays_the_same_games_at_any_concurrency(cli):
    async def awaited(position, moves):
        await asyncio.sleep(0.001 * (position.seed % 2))
        return whim(position, moves)

    @arena.batched
    def together(positions, moves):
        sizes.append(len(positions))
        return [legal[int(position.random.gauss(0, 9)) % len(legal)]
                for position, legal in zip(positions, moves)]

    @arena.batched
    async def both(positions, moves):
        return together(positions, moves)

    cli.write("bot.py", "import arena, random\narena.serve_bot("
                        "lambda _, moves: moves[int(random.gauss(0, 9)) % len(moves)])")
    expected = cli.match("connect-four", f"{PYTHON} bot.py", "random", 40)["digest"]
    sizes = []
    random.seed(7)
    for player, flags in [(whim, {}), (whim, {"concurrency": 1}), (whim, {"tc": 60}), (awaited, {}),
                          (lambda *turn: awaited(*turn), {}), (functools.partial(together), {}),
                          (both, {"concurrency": 7})]:
        result = arena.match("connect-four", player, "random", n=40, seed=1, **flags)
        assert result.digest == expected
    assert max(sizes) == 40
    assert random.random() == random.Random(7).random()


def test_random_is_swapped_without_reaching_into_it(monkeypatch):
    expected = arena.match("nim", whim, whim, n=20, seed=1).digest
    monkeypatch.setattr("arena._swapping._memory", None)
    assert arena.match("nim", whim, whim, n=20, seed=1).digest == expected


@pytest.mark.parametrize("game", ["backgammon", "chess", "go:size=4"])
def test_what_a_function_is_told(game):
    def check(position, moves):
        assert threading.current_thread() is caller
        if "at" not in position.memory:
            position.memory.update(at=arena.Game(game).start(), steps=0)
            seeds.add(position.seed)
        for side, step in position.history[position.memory["steps"]:]:
            assert side == (None if position.memory["at"].chances() else position.memory["at"].side)
            position.memory["at"] = position.memory["at"].play(step)
        at, position.memory["steps"] = position.memory["at"], len(position.history)
        assert (position.side, position.board, str(position.state)) == (at.side, at.board, str(at))
        assert [str(position.play(move)) for move in moves] == [
            str(at.play(move)) for move in at.moves()]
        if game == "backgammon":
            assert "{}-{}".format(*position.dice) == position.history[-1][1]
        return random.choice(at.moves())  # in the game's own notation

    caller, seeds = threading.current_thread(), set()
    result = arena.match(game, check, "random", n=4, seed=1, max_moves=30, opening_moves=0)
    assert result.forfeits_a == 0 and len(seeds) == 4


def test_a_reply_says_more():
    def talker(position, moves):
        if not position.memory:
            position.memory["asked"] = True
            raise arena.Unavailable("warming up")
        if position.side:
            return arena.Reply(resign=True)
        return arena.Reply(moves[0], score=35, depth=2, info={"tokens": 370})

    result = arena.match("connect-four", talker, "random", n=2, seed=1)
    assert result.endings == {"rules": 1, "resignation": 1}
    row = result.rows("moves")[0]
    assert (row["move"], row["score"], row["info"]) == ("1", 35, {"tokens": 370})


@pytest.mark.parametrize("kind", ["plain", "async", "batched"])
def test_an_exception_stops_the_match_and_keeps_its_games(cli, kind):
    def fragile(position, moves):
        seeds.add(position.seed)
        if len(seeds) > 30:
            raise KeyError("mine")
        return moves[0]

    async def awaited(position, moves):
        return fragile(position, moves)

    seeds = set()
    player = {"plain": fragile, "async": awaited,
              "batched": arena.batched(lambda *turns: list(map(fragile, *turns)))}[kind]
    with pytest.raises(KeyError, match="mine") as raised:
        arena.match("nim", player, "random", n=1000, concurrency=4)
    assert traceback.extract_tb(raised.tb)[-1].name == "fragile"
    [(status, games, forfeits)] = cli.sql("SELECT status, games, forfeits_a FROM runs")
    assert (status, forfeits) == ("interrupted", 0) and 0 < games <= 30


def test_a_batch_needs_a_move_for_each_position():
    with pytest.raises(ValueError, match="returned 1 moves for 4 positions"):
        arena.match("nim", arena.batched(lambda positions, moves: ["1"]), "random", n=4)


def test_a_slow_function_s_moves_are_sent_one_by_one():
    """Or else the limit on a reply would be for all of the games in flight together."""
    def slow(position, moves):
        time.sleep(0.025)
        return moves[0]

    result = arena.match("subtract-square:start=1", slow, slow, n=6, log="log")
    assert [line.count('"turn"') for line in open("log") if '"turn"' in line] == [1] * 6
    assert (result.a, result.b) == ("slow-a", "slow-b")


def test_async_players_inside_a_loop():
    async def player(position, moves):
        loops.add(asyncio.get_running_loop())
        return moves[0]

    async def stuck(position, moves):
        try:
            asked.set()
            await asyncio.Event().wait()
        finally:
            loops.clear()

    async def main():
        own = asyncio.get_running_loop()
        blocking = arena.match("nim", player, "random", n=4, seed=1)
        assert len(loops) == 1 and loops.pop() is not own
        assert (await arena.match_async("nim", player, "random", n=4, seed=1)).digest == \
            blocking.digest
        assert loops == {own}
        task = asyncio.create_task(arena.gate_async("nim", stuck, "random"))
        await asked.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert not loops and arena.runs()[-1].status == "interrupted"

    loops, asked = set(), asyncio.Event()
    asyncio.run(main())


def test_ctrl_c_on_a_terminal(cli):
    ours, theirs = pty.openpty()
    cli.env["TERM"] = "xterm"
    process = start_python(cli, "-c", """import arena
try:
    arena.match("connect-four", lambda position, moves: moves[0], "random", n=10**6)
except KeyboardInterrupt as interruption:
    print(interruption.result.games)""", stderr=theirs, start_new_session=True)
    os.close(theirs)
    shown = b""
    while b"  score " not in shown:
        shown += os.read(ours, 999)
    os.killpg(process.pid, signal.SIGINT)
    games = int(process.communicate(timeout=60)[0])
    os.close(ours)
    assert shown.startswith(b"\r[---")
    assert cli.sql("SELECT status, games, forfeits_a FROM runs") == [("interrupted", games, 0)]


# ---- A game as a class ----

def test_a_class_plays_as_its_script_does(cli):
    def perfect(position, moves):
        return position.board[0] % 3 or 1

    sys.path.insert(0, str(ROOT / "examples"))
    from pig import Pig
    sys.path.pop(0)
    expected = cli.match(f"{PYTHON} {ROOT}/examples/pig.py:goal=8", "greedy", "random", 10)
    assert arena.match(Pig(8), "greedy", "random", n=10, seed=1).digest == expected["digest"]
    result = arena.match(Heap, perfect, first, n=2)
    assert result.as_first == {"wins": 1, "draws": 0, "losses": 0}
    assert [row["move"] for row in result.rows("moves")[:3]] == ["1", "1", "2"]
    assert "a class in a Python process" in cli("replay", result.run, 0, status=None).stderr


def test_a_class_is_known_by_its_code_and_options():
    class Shorter(Heap):
        def moves(self, position):
            return [1]

    Shorter.name = "heap"
    games = [arena.rate(game, ["greedy", "random"], n=2, quiet=True).tables[0]["game"]
             for game in (Heap(5), Heap(5), Heap(6), Shorter(5))]
    assert games[0] == games[1] and len(set(games)) == 3


def test_an_exception_in_a_class():
    class Broken(Heap):
        def result(self, position):
            return 1 // position[1] and None or None

    with pytest.raises(ZeroDivisionError) as raised:
        arena.match(Broken, "random", first, n=10)
    assert traceback.extract_tb(raised.tb)[-1].name == "result"


# ---- Examples ----

def test_the_agent_behind_http(cli):
    class Service(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with lock:
                statuses.append(429 if len(statuses) == 1 else 200)
                status, rambles = statuses[-1], len(statuses) % 5 == 0
            text = "Let me think." if rambles else asked["messages"][0]["content"][-1]
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}],
                                         "usage": {"total_tokens": 100}}).encode())

        def log_message(self, *words):
            pass

    lock, statuses = threading.Lock(), []
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        output = run_python(cli, ROOT / "examples/http_agent.py",
                            f"http://127.0.0.1:{server.server_port}", "mock", 4)
        server.shutdown()
    assert 429 in statuses and f"\n{100 * statuses.count(200)} tokens" in output
    assert cli.sql("SELECT a, games, forfeits_a FROM runs") == [("mock", 4, 0)]

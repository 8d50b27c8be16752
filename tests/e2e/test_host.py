"""arena host, on loopback ports that the system picks."""

import contextlib
import json
import signal
import socket

import pytest
from harness import ROOT
from outside import ARENA, PYTHON, lines, values


class Event:
    def __init__(self, arena, stack, config, *flags):
        self.arena, self.stack, self.clients, self.processes = arena, stack, 0, []
        self.host = self.start("host", "--seed", 1, *flags)
        self.host.stdin.write(json.dumps({**config, "port": 0}))
        self.host.stdin.flush()
        assert self.host.stdout.readline() == '"started"\n'
        news = self.host.stderr.readline()
        assert "listening on 127.0.0.1" in news
        self.port = int(news.split()[-1])

    def start(self, *words):
        process = self.stack.enter_context(self.arena.start(*words))
        self.stack.callback(process.kill)
        self.processes.append(process)
        return process

    def arrived(self):
        self.clients += 1
        assert any(f"client {self.clients} of" in line for line in self.host.stderr)

    def bot(self, name, player):
        self.start("bot", "--player", player, "--name", name, "--seed", 1, "--connect", self.port)
        self.arrived()

    def scripted(self, *replies):
        """A client whose replies are all sent ahead; after them it is silent."""
        connection = self.stack.enter_context(socket.create_connection(("127.0.0.1", self.port)))
        connection.sendall(lines(*replies).encode())
        self.arrived()

    def result(self):
        output, _ = self.host.communicate(timeout=120)
        assert self.host.returncode == 0
        return json.loads(output)


@pytest.fixture
def host(arena):
    with contextlib.ExitStack() as stack:
        yield lambda config, *flags: Event(arena, stack, config, *flags)


def cheat(name):
    return [{"name": name}, {"name": name}, "okay", {"turn": [[1, 1]]}]


def test_one_game_is_played_stored_and_replayed(arena, host):
    event = host({"local": "Rando"})
    event.bot("Ada", "td")
    assert event.result() == {"winner-name": "Ada"}
    ((moves, forfeit),) = arena.sql("SELECT moves, forfeit FROM games")
    assert moves > 20 and forfeit is None
    shown = arena("replay", 1, 0).stdout
    assert "Ada" in shown and "Lou" in shown


def test_the_log_tells_namesakes_apart(host):
    event = host({"players": 2, "type": "round robin"})
    event.bot("same", "td")
    event.bot("same", "random")
    assert any("same (client 1) beat same (client 2)" in line for line in event.host.stderr)


def test_malnati_plays_on_for_a_cheat(arena, host):
    winners = set()
    for seed in range(8):
        event = host({"local": "Rando"}, "--seed", seed)
        event.scripted(*cheat("Eve")[1:])
        winners.add(event.result()["winner-name"])
    assert winners == {"Lou", "Malnati"}
    assert arena.sql("SELECT cause, count(*) FROM forfeits") == [("illegal move", 8)]


def test_a_round_robin_with_a_cheat_and_a_silent_client(arena, host):
    event = host({"players": 5, "type": "round robin"}, "--move-time", 2)
    event.bot("weak", "random")
    event.scripted(*cheat("cheat"))
    event.bot("strong", "td")
    event.bot("middling", "bop")
    event.scripted()
    assert event.result() == [
        ["strong", 4, 0], ["middling", 3, 1], ["weak", 2, 2], ["cheat", 0, 4], ["client 5", 0, 4]]
    assert arena.sql("SELECT cause, count(*) FROM forfeits GROUP BY 1") == [
        ("illegal move", 3), ("timeout", 3)]
    for (run,) in arena.sql("SELECT run_id FROM games"):
        arena("replay", run, 0)


def test_a_cheats_earlier_win_passes_to_its_victim(arena, host):
    arena.write("one_game.py", f"""import sys
sys.path.insert(0, {str(ROOT / "examples")!r})
import bot, json
for line in sys.stdin:
    print(json.dumps(bot.answer(json.loads(line))), flush=True)
    if "end-game" in line:
        break
""")
    event = host({"Players": "3", "type": " Round Robin "})
    event.bot("quitter", f"cmd:{PYTHON} -B one_game.py")
    event.bot("victim", "random")
    event.bot("strong", "td")
    assert event.result() == [["strong", 2, 0], ["victim", 1, 1], ["quitter", 0, 2]]
    assert "quitter" in arena("replay", 1, 0).stdout.splitlines()[-1]


def test_a_cheats_opponent_is_told_that_it_won(arena, host):
    event = host({"players": 2, "type": "single elimination"})
    event.scripted(*cheat("one"))
    event.bot("two", f"cmd:tee heard | {ARENA} bot --player random")
    assert event.result() == "two"
    event.processes[-1].wait(60)
    assert values((arena.folder / "heard").read_text())[-1][-1]["end-game"][1] is True


def test_a_knock_out_is_padded_with_fillers(arena, host):
    event = host({"players": 3, "type": "single elimination"})
    event.bot("weak", "random")
    event.bot("strong", "td")
    event.scripted(*cheat("cheat"))
    assert event.result() == "strong"
    assert arena.sql("SELECT count(*) FROM games") == [(3,)]


def test_a_filler_can_win(host):
    event = host({"players": 3, "type": "single elimination"})
    for _ in range(3):
        event.scripted("no name")
    assert event.result() is False


def test_it_does_not_wait_for_ever(arena, host):
    config = {"players": 2, "type": "round robin", "port": 0}
    assert "0 of 2 clients" in arena("host", "--wait", 0.05, stdin=lines(config), status=4).stderr
    event = host(config)
    event.host.send_signal(signal.SIGINT)
    assert event.host.wait(60) == 130


def test_a_port_in_use_is_an_error(arena):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = arena("host", stdin=lines({"local": "Bopsy", "port": taken.getsockname()[1]}),
                     status=4)
    assert done.stdout == "" and "in use" in done.stderr


@pytest.mark.parametrize("text, message", [
    ("", "the input is empty"),
    ('{"port": 0}', '{"local", "port"} or'),
    ('{"local": "Lou", "port": 0}', '"Rando" or "Bopsy"'),
    ('{"local": "Rando", "port": 65536}', "from 0 to 65535"),
    ('{"players": 257, "port": 0, "type": "round robin"}', "from 1 to 256"),
    ('{"players": 2, "port": 0, "type": "swiss"}', 'not "swiss"'),
])
def test_a_bad_configuration_is_refused(arena, text, message):
    assert message in arena("host", stdin=text, status=2).stderr
    assert not arena.db.exists()

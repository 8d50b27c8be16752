"""--log, and the last exchanges that a forfeit keeps."""

import json
import re

import pytest

# It keeps its own diary of the talk, to hold the log against.
BOT = r'''
import json, os, sys
diary = open(f"diary{os.getpid()}.log", "w", buffering=1)
def write(sign, stream, text):
    print(sign, text, file=diary)
    os.write(stream.fileno(), text.encode() + b"\n")
for line in sys.stdin:
    print(">", line.strip(), file=diary)
    message, reply = json.loads(line), "okay"
    if message == "name":
        reply = {"name": "bot", "wants": ["moves"]}
    elif "take-turn" in message:
        position = int(message["take-turn"][0].split()[0])
        write("!", sys.stderr, "thinking about " + str(position))
        reply = {"turn": message["moves"][0]["move"]}
        MISCHIEF
    write("<", sys.stdout, json.dumps(reply))
write("!", sys.stderr, "goodbye")
'''
GAME = "subtract-square:start=20"


def bot(arena, mischief="pass"):
    arena.write("bot.py", BOT.replace("MISCHIEF", mischief))
    return "cmd:python3 bot.py"


def lines_of(arena):
    """(game, move, role, sign, text) for each line of a game."""
    text = (arena.folder / "talk.log").read_text()
    return [(int(game), int(move), *rest) for game, move, *rest in
            re.findall(r"^[\d.]+ game (\d+) move (\d+) ([AB]) (.) (.*)$", text, re.M)]


def test_the_log_is_what_the_bot_saw_in_its_order(arena):
    arena.match(GAME, "random", bot(arena), 4, "--log", "talk.log", "--threads", 1)
    [diary] = arena.folder.glob("diary*.log")
    said = [f"{sign} {text}" for *_, sign, text in lines_of(arena) if sign != "#"]
    assert said == diary.read_text().splitlines()


def test_lines_are_marked_by_game_and_move_on_any_thread(arena):
    player = bot(arena)
    logged = arena.match(GAME, player, player, 6, "--log", "talk.log", "--threads", 3)
    assert logged["digest"] == arena.match(GAME, player, player, 6)["digest"]
    for game in range(6):
        assert [(move, role, text) for at, move, role, _, text in lines_of(arena)
                if at == game and text.startswith("thinking")] == [
            (number, ply["player"].upper(), "thinking about " + ply["position"].split()[0])
            for number, ply in enumerate(arena.json("replay", 1, game)["plies"], 1)]


def test_a_newline_that_comes_late_makes_no_line(arena):
    late = "os.write(1, b'\\r\\n' + json.dumps(reply).encode()); continue"
    player = bot(arena, late)
    arena.write("bot.py", (arena.folder / "bot.py").read_text().replace(
        'write("<", sys.stdout, json.dumps(reply))', late.split(";")[0]))
    arena.match(GAME, player, "random", 1, "--log", "talk.log")
    assert [text for *_, sign, text in lines_of(arena) if sign == "<"].count("") == 1


def test_a_log_grows_and_says_where_each_run_begins(arena):
    for _ in range(2):
        arena.match(GAME, bot(arena), "random", 1, "--log", "logs/talk.log")
    assert re.findall(r"# run (\d)", (arena.folder / "logs/talk.log").read_text()) == ["1", "2"]


def test_a_flood_on_stderr_blocks_nobody_and_steers_no_terminal(arena):
    flood = r"os.write(2, b'\x1b[2J\xff\0\r\n' + b'x' * 200000 + b'\n')"
    result = arena.match("subtract-square:start=1", bot(arena, flood), "random", 1,
                         "--log", "talk.log")
    texts = [text for *_, sign, text in lines_of(arena) if sign == "!"]
    assert result["forfeit_causes"] == [] and texts[1] == r"\x1b[2J\xff "
    assert "".join(texts[2:-1]) == "x" * 200000


@pytest.mark.parametrize("flags", [[], ["--log", "talk.log"]])
def test_a_forfeit_keeps_the_last_exchanges_and_stderr(arena, flags):
    player = bot(arena, "if position < 16: reply = {'turn': '3'}")
    [forfeit] = arena.match(GAME, player, "perfect", 1,
                            *flags)["forfeit_causes"]
    [diary] = arena.folder.glob("diary*.log")
    lines = diary.read_text().splitlines()
    assert forfeit["exchanges"].splitlines() == [line for line in lines if line[0] != "!"][-6:]
    assert forfeit["stderr"].splitlines() == [line[2:] for line in lines if line[0] == "!"]
    assert '  < {"turn": "3"}\n' in arena("replay", 1, 0).stdout
    if flags:
        assert lines_of(arena)[-1][3:] == ("#", "illegal move: " + forfeit["reason"])


def test_a_long_exchange_keeps_its_two_ends(arena):
    player = bot(arena, "reply = {'first': 'x ' * 2500, 'turn': 'last'}")
    [forfeit] = arena.match(GAME, player, "random", 1)["forfeit_causes"]
    reply = json.dumps({"first": "x " * 2500, "turn": "last"})
    assert forfeit["exchanges"].splitlines()[-1] == (
        f"< {reply[:149]} [{len(reply) - 149 - 149} more bytes] {reply[-149:]}")


def test_a_driver_is_logged_and_remembered_across_its_runs(arena):
    arena.write("driver.sh", 'read x; echo "got $x" >&2; case $x in *\\"7*) printf \'"1"\';; '
                             '*) printf \'"9"\';; esac')
    [forfeit] = arena.match("subtract-square:start=7", "driver:sh driver.sh", "perfect", 1,
                            "--log", "talk.log")["forfeit_causes"]
    assert forfeit["exchanges"].splitlines()[-3::2] == ['< "1"', '< "9"']
    assert [(move, sign) for _, move, _, sign, _ in lines_of(arena) if move and sign != "#"] == [
        (move, sign) for move in (1, 3) for sign in ">!<"]


def test_a_log_that_cannot_be_written(arena):
    player = bot(arena)
    match = ["--game", GAME, "--a", player, "--b", "random", "--n", 1, "--log"]
    assert "cannot write ." in arena(*match, ".", status=2).stderr
    assert "this command reads" in arena(*match, arena.db, status=2).stderr
    assert "is cut short: No space" in arena(*match, "/dev/full").stderr


def test_a_secret_is_in_no_log_and_no_half_of_it_in_the_evidence(arena):
    player = bot(arena, 'sys.exit("key " + os.environ["API_KEY"] + " " + "." * 1010)')
    arena.match(GAME, player.replace(":", ":API_KEY=made-up-4242-xyzzy "), "random", 1,
                "--log", "talk.log")
    log = (arena.folder / "talk.log").read_text()
    assert "key ******" in log and "xyzzy" not in log + str(arena.sql("SELECT * FROM forfeits"))


def test_nan_in_a_reply_is_named(arena):
    arena.match(GAME, bot(arena, 'reply["score"] = -float("inf")'), "random", 1)
    arena.match(GAME, bot(arena, 'reply["score"] = float("nan")'), "random", 1)
    assert [reason.endswith("no NaN or Infinity, so send null")
            for reason, in arena.sql("SELECT reason FROM forfeits")] == [True, True]

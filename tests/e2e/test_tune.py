"""arena tune, and the options of JSON bots."""

import json
import math
import re
import resource
import signal
import sqlite3
import subprocess

import pytest
from engines import gtp_mock, overheard
from harness import ROOT, wait_until
from outside import PYTHON

# It plays as greedy does, but slips more often the further its five options are from the best.
PLUGIN = """#include <arena/plugin.h>
#include <stdlib.h>
static const double best[] = {3, -4, 0, 6, -2};
typedef struct { const ArenaGame *game; double values[5]; unsigned seed; } Self;
static void *create(const ArenaGame *game) {
    Self *self = calloc(1, sizeof *self);
    self->game = game;
    return self;
}
static bool set_option(void *self, const char *name, const char *value) {
    if (*name >= 'a' && *name <= 'e' && !name[1])
        ((Self *)self)->values[*name - 'a'] = atof(value);
    return strcmp(name, "wrong") != 0;
}
static void start_game(void *self, int side, uint64_t seed) { ((Self *)self)->seed = seed; }
static ArenaMove turn(void *player, const ArenaState *state) {
    Self *self = player;
    ArenaMove moves[8], choice = 0;
    size_t count = self->game->generate(self->game, state, moves);
    double slips = 0;
    for (int i = 0; i < 5; i++)
        slips += (self->values[i] - best[i]) * (self->values[i] - best[i]) / 500;
    if (rand_r(&self->seed) < slips * RAND_MAX)
        return moves[rand_r(&self->seed) % count];
    for (int i = 0, most = -1000000; i < count; i++) {
        ArenaState after = *state;
        self->game->apply(self->game, &after, moves[i]);
        int value = after.phase == ARENA_OVER
                        ? 20000 * self->game->points(self->game, &after, state->side)
                        : self->game->value(self->game, &after, state->side);
        if (value > most)
            most = value, choice = moves[i];
    }
    return choice;
}
const ArenaPlugin arena_plugin = {ARENA_PLUGIN_VERSION, .create = create, .destroy = free,
    .start_game = start_game, .turn = turn, .set_option = set_option};
"""
BEST = {"a": 3, "b": -4, "c": 0, "d": 6, "e": -2}
SPOILED = {"a": -5, "b": 5, "c": 8, "d": -3, "e": 6}

# It notes what it is given, and takes the first move.
LISTENER = r'''
import json, sys
for line in sys.stdin:
    message, reply = json.loads(line), "okay"
    if message == "name":
        reply = {"name": "bot", "wants": ["moves", "options"]}
    elif "start-game" in message:
        options = {**message["options"], "words": sys.argv[1:]}
        with open("heard.log", "a") as log:
            log.write(json.dumps(options) + "\n")
    elif "take-turn" in message:
        reply = {"turn": message["moves"][0]["move"] if options.get("x", 0) < 100 else "?"}
        reply["resign"] = reply["turn"] == "?" and "resigns" in sys.argv
    print(json.dumps(reply), flush=True)
'''
NOISY = ["--game", "connect-four", "--player", "greedy:noise={x}", "--seed", 1]


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    library = tmp_path_factory.mktemp("plugin") / "p.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "include", "-xc", "-", "-o", library],
                   input=PLUGIN, text=True, check=True)
    return f"plugin:{library}"


def write_tuning(arena, player, starts, n):
    arena.write("tune.ini", f"[tune]\ngame = connect-four\nplayer = {player}\nn = {n}\n"
                "[parameters]\n" + "".join(f"{k} = {v}, -10, 10\n" for k, v in starts.items()))
    return "tune.ini"


def values_of(result):
    return {each["name"]: each["value"] for each in result["parameters"]}


def listener(arena, words=""):
    arena.write("bot.py", LISTENER)
    return f"cmd:{PYTHON} bot.py {words}"


def heard(arena):
    return [json.loads(line) for line in (arena.folder / "heard.log").read_text().splitlines()]


def test_spoiled_weights_regain_most_of_their_loss(arena, plugin):
    result = arena.json("tune", write_tuning(arena, plugin, SPOILED, 10000), "--seed", 1)
    assert result["gain"] and result["test"]["elo_low"] > 0 and result["test"]["seed"] != 1

    def elo(values):
        flags = [word for side, of in (("a", values), ("b", BEST)) for name, value in of.items()
                 for word in (f"--{side}-option", f"{name}={value}")]
        return arena.match("connect-four", plugin, plugin, 4000, "--opening-moves", 4, *flags,
                           seed=2)["elo"]

    lost = elo(SPOILED)
    assert lost < -200 and elo(values_of(result)) > 0.2 * lost


def test_parameters_that_do_nothing_show_no_gain(arena, plugin):
    tuning = write_tuning(arena, plugin, {"idle": 0, "vain": 5}, 200)
    runs = [arena("tune", tuning, "--seed", seed, status=None) for seed in range(8)]
    assert sum(done.returncode == 0 for done in runs) <= 1
    assert all(("no gain" in done.stdout) == (done.returncode != 0) for done in runs)


def test_only_the_test_is_a_run_and_each_parameter_is_plotted(arena, plugin):
    tuning = write_tuning(arena, plugin, {"a": -9, "<b>`x`": 1}, 400)
    result = arena.json("tune", tuning, "--seed", 1, status=None)
    assert arena.sql("SELECT id, games FROM runs") == [(result["test"]["run"], 200)]
    arena("merge", arena.db, "--db", "other.db")
    arena("report", "--db", "other.db", "--out", "page")
    page = (arena.folder / "page/index.html").read_text()
    assert "Tuning 1" in page and "&lt;b&gt;`x`" in page and "<b>`x`" not in page
    last = (arena.folder / "page/plots/tuning-1-1.dat").read_text().strip().splitlines()[-1].split()
    assert (float(last[0]), float(last[1])) == pytest.approx((400, values_of(result)["a"]), abs=.01)


def test_the_steps_are_fishtest_s(arena):
    # The player with the larger x resigns both games, so each step is known.
    arena.write("p.txt", "x, float, 100, 0, 200, 50, 0.002\n")
    arena("tune", "p.txt", "--game", "nim", "--player", listener(arena, "resigns"), "--n", 12,
          "--round", 2, "--opening-moves", 0, "--threads", 1, "--test-games", 2, "--seed", 1,
          status=None)
    points = arena.sql("SELECT point FROM tuning_points ORDER BY games")
    x, tried = 100, [each["x"] for each in heard(arena)]
    for k, (point,) in enumerate(points, 1):
        c = 50 * (6 / k) ** 0.101
        assert sorted(tried[4 * k - 4:4 * k - 2]) == pytest.approx([x - c, x + c], abs=0.006)
        x -= 2 * 0.002 * 50 ** 2 * (6.6 / (0.6 + k)) ** 0.602 / c
        assert json.loads(point) == pytest.approx([x])
    assert len(points) == 6


def stored_points(arena):
    try:
        return arena.db.exists() and arena.sql("SELECT count(*) FROM tuning_points")[0][0]
    except sqlite3.OperationalError:
        return 0


def test_neither_threads_nor_a_kill_change_the_values(arena, plugin):
    tuning = write_tuning(arena, plugin, SPOILED, 16000)
    for words, stop in [(["--seed", 1], signal.SIGKILL), (["--resume"], signal.SIGINT)]:
        before = stored_points(arena)
        process = arena.start("tune", tuning, *words, "--threads", 3)
        wait_until(lambda: stored_points(arena) > before)
        process.send_signal(stop)
        errors = process.communicate()[1]
    assert process.returncode == 130 and "--resume" in errors
    assert "nothing to resume" in arena("tune", tuning, "--resume", "--n", 4, status=2).stderr
    resumed = arena.json("tune", tuning, "--resume", "--threads", 2)
    whole = arena.json("tune", tuning, "--seed", 1, "--threads", 1)
    assert (resumed["tuning"], resumed["parameters"]) == (1, whole["parameters"])
    assert resumed["test"]["digest"] == whole["test"]["digest"]
    assert "nothing to resume" in arena("tune", tuning, "--resume", status=2).stderr


def test_values_reach_a_bot_by_message_and_by_command_line(arena):
    arena.write("p.txt", "x = 0.5, 0, 1\nDepth = int, 3, 1, 4\n")
    arena("tune", "p.txt", "--game", "nim", "--player", listener(arena, "-d {depth} ${depth}"),
          "--option", "style=all out", "--n", 8, "--test-games", 2, "--seed", 1, status=None)
    told = heard(arena)
    assert all(each.keys() == {"x", "style", "words"} and 0 <= each["x"] <= 1 for each in told)
    assert len({each["x"] for each in told}) > 4 and told[0]["style"] == "all out"
    assert {" ".join(each["words"]) for each in told} in [
        {"-d 2", "-d 3", "-d 4"}, {"-d 2", "-d 3"}, {"-d 3", "-d 4"}]


def test_a_uci_engine_gets_whole_numbers_before_each_game(arena):
    arena.write("p.txt", "hash,16,1,64,4,0.002\n")
    words = ["tune", "p.txt", "--game", "chess", "--player", overheard("told.log"), "--n", 4,
             "--tc", 100, "--max-moves", 2, "--test-games", 2, "--threads", 1]
    arena(*words, status=3)
    sent = re.findall(r"setoption name Hash value (\d+)\n", (arena.folder / "told.log").read_text())
    assert sum(value != "16" for value in sent) == 8
    for line, message in [("Hash = 16, -5, 64", "at the end of a range"),
                          ("Hash = float, 16, 1, 64", "write int"), ("Hsah = 1, 1, 2", "Hash")]:
        arena.write("p.txt", line)
        assert message in arena(*words, status=2).stderr


def test_a_gtp_engine_gets_commands(arena):
    arena.write("p.txt", "level, int, 5, 0, 10, 2, 0.002\n")
    arena("tune", "p.txt", "--game", "go:size=5", "--player", gtp_mock("level=="), "--n", 2,
          "--test-games", 2, "--threads", 1, "--seed", 1, status=3)
    assert {"level 3", "level 7"} <= set((arena.folder / "gtp.log").read_text().splitlines())


def test_forfeits_are_losses_unless_most_games_end_so(arena):
    words = ["tune", "p.txt", "--game", "nim", "--player", listener(arena), "--opening-moves", 0,
             "--test-games", 2, "--seed", 1, "--n"]
    arena.write("p.txt", "x = 99, 0, 200\n")
    done = arena(*words, 4, "--json", status=None)
    assert "a forfeit" in done.stderr and values_of(json.loads(done.stdout))["x"] < 99
    arena.write("p.txt", "x = 190, 0, 200\n")
    assert re.search("being forfeited.* x=", arena(*words, 100, status=4).stderr)


def test_a_bot_that_does_not_ask_for_options_is_not_tuned_in_vain(arena):
    bot = f"cmd:{PYTHON} {ROOT}/examples/bot.py"
    assert '"wants"' in arena("tune", write_tuning(arena, bot, {"x": 0}, 4), status=4).stderr
    assert '"wants"' in arena("--game", "nim", "--a", bot, "--b", "random", "--a-option", "x=1",
                              status=4).stderr


def test_options_of_a_match_are_numbers_or_strings(arena):
    arena.match("nim", listener(arena), "random", 1, *(
        word for option in ["x=-0.1", "n=12", "code=007", 'say="hi"', "on=true"]
        for word in ("--a-option", option)))
    assert heard(arena) == [
        {"x": -0.1, "n": 12, "code": "007", "say": '"hi"', "on": "true", "words": []}]


@pytest.mark.parametrize("text", [
    "\ufeff[Tune]\r\nN = 1k ; games\r\n\r\n[PARAMETERS]\r\n  X = Float , .5,0 , 1  ",
    "n: 1000\n[parameters]\nx, float, 0.5, 0.0, 1.0,\n".encode("utf-16")], ids=["bom", "utf-16"])
def test_a_file_as_people_save_it(arena, text):
    arena.write("clean.ini", "[tune]\nn = 1000\n[parameters]\nx = 0.5, 0, 1\n")
    arena.write("saved.ini", text)
    clean, saved = (arena.json("tune", name, *NOISY)["parameters"][0]["value"]
                    for name in ("clean.ini", "saved.ini"))
    assert clean == saved and not math.isclose(clean, 0.5)


@pytest.mark.parametrize("text, message", [
    ("", "has no [parameters]"),
    ("x = 0, 1", "start, min, max"),
    ("x = 0, 1, 0.5", "max must be above"),
    ("x = 2, 0, 1", "outside its range"),
    ("x = 0, 0, 1, 500", "larger than its whole range"),
    ("x = 0, 0, 1,500", "ambiguous"),
    ("x = 0, 0, one", "p.txt:1: \"x\": max: "),
    ("x = int, 0.5, 0, 1", "whole numbers"),
    ("x = 0, 0, 1\nX = 0, 0, 1", "p.txt:2: \"X\": it is listed twice"),
    ("x = 0, 0, 2", "at the end of a range"),
    ("x = 0, 0, 1\ny = 0, 0, 1", "write {y}"),
    ("n = 10\nx = 0, 0, 1", "settings go under [tune]"),
    ("[tune]\ntest-gmes = 4\n[parameters]\nx = 0, 0, 1", "test-games"),
    ("[match]\nn = 4", "not [match]"),
    pytest.param("".join(f"x{i} = 0, 0, 1\n" for i in range(501)), "limit of 500", id="many")])
def test_a_bad_file_is_refused(arena, text, message):
    arena.write("p.txt", text)
    assert message in arena("tune", "p.txt", *NOISY, status=2).stderr
    assert not arena.db.exists()


def test_a_decimal_comma_is_refused(arena):
    words = "tune", "t.txt", "--game", "nim", "--player", "greedy:noise={x}", "--n", 16
    arena.write("t.txt", "x = 0, 0,1, 0,5")
    assert "ambiguous" in arena(*words, status=2).stderr
    arena.write("t.txt", "x, float, 0.5,0,1")
    assert arena.json(*words, status=None)["parameters"][0]["max"] == 1


def test_a_full_disk_in_the_test_is_mended_by_the_tunings_own_resume(arena):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20))

    arena.write("t.txt", "x = 0.5, 0, 1")
    words = ("tune", "t.txt", "--game", "tic-tac-toe", "--player", "greedy:noise={x}", "--n", 16,
             "--test-games", "150k")
    said = arena.start(*words, preexec_fn=limit_file_size).communicate()[1]
    assert "free some disk space; then the same command with --resume plays the rest" in said
    assert arena.json(*words, "--resume", status=None)["test"]["games"] == 150000

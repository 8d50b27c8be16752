"""What counts as evidence: books, short matches, and runs that hold the same games."""

import itertools
import shlex
import subprocess

import pytest
from harness import ROOT

NIM = "nim:heaps=9-9-9-9"
SEARCHER = """#include <arena/plugin.h>
#include <stdlib.h>
static int search(const ArenaGame *game, const ArenaState *state, int depth, ArenaMove *best) {
    ArenaMove moves[16], reply;
    int most = -1000000;
    for (size_t i = 0, count = game->generate(game, state, moves); i < count; i++) {
        ArenaState next = *state;
        game->apply(game, &next, moves[i]);
        const int value = next.phase == ARENA_OVER ? 20000 * game->points(game, &next, state->side)
                          : depth == 1             ? game->value(game, &next, state->side)
                                                   : -search(game, &next, depth - 1, &reply);
        if (value > most)
            most = value, *best = moves[i];
    }
    return most;
}
static void *create(const ArenaGame *game) { return (void *)game; }
static ArenaMove turn(void *game, const ArenaState *state) {
    ArenaMove best = 0;
    search(game, state, DEPTH, &best);
    return best;
}
const ArenaPlugin arena_plugin = {ARENA_PLUGIN_VERSION, .create = create, .turn = turn};
"""
FIXED = ["connect-four", "plugin:2.so", "plugin:3.so"]


@pytest.fixture
def sorted_book(arena):
    heaps = itertools.product("123456789", repeat=4)
    return ["--openings", arena.write("sorted.txt", "\n".join(map("-".join, heaps)))]


@pytest.fixture
def short_book(arena):
    """Ten lines, and two players that use no randomness."""
    arena.write("searcher.c", SEARCHER)
    for depth in 2, 3:
        subprocess.run(["cc", "-O1", "-shared", "-fPIC", "-I", ROOT / "include", f"-DDEPTH={depth}",
                        "searcher.c", "-o", f"{depth}.so"], cwd=arena.folder, check=True)
    lines = (ROOT / "tests/release/fixtures/1.0.0/connect-four.txt").read_text().splitlines()
    return ["--openings", arena.write("short.txt", "\n".join(lines[:10]))]


def interval(result):
    return [result["score_low"], result["score"], result["score_high"]]


def test_a_gate_samples_the_whole_of_a_sorted_book(arena, sorted_book):
    gate = ["gate", "--game", NIM, "--new", "minimax:depth=2", "--old", "perfect", *sorted_book]
    check, = arena.json(*gate, "--seed", 1, status=1)["checks"]
    assert check["match"]["book"]["order"] == "random"
    assert arena.json(*shlex.split(check["command"])[1:], status=1)["digest"] == (
        check["match"]["digest"])
    told = arena(*gate, "--seed", 1, "--openings-order", "file", status=None)
    assert "covers only lines 1 to" in told.stdout


def test_a_match_in_the_order_of_the_file_says_so(arena, sorted_book):
    words = ["--game", NIM, "--a", "perfect", "--b", "random", "--n", 200, "--seed", 1,
             *sorted_book, "--openings-order", "file"]
    out = arena(*words).stdout
    assert "only lines 1 to 100 of the book's 6,561" in out and "--openings-order random" in out
    assert "is stronger on those lines" in out
    assert arena.json("replay", 1, 4)["plies"][0]["position"].startswith("1-1-1-3")
    digests = {arena.json(*words, "--openings-order", "Random", "--threads", threads)["digest"]
               for threads in (1, 3)}
    assert len(digests) == 1 and arena.json(*words)["digest"] not in digests
    assert "neither file nor random" in arena(*words, "--openings-order", "x", status=2).stderr


def test_a_replayed_line_is_no_new_evidence(arena, short_book):
    once = arena.match(*FIXED, 20, *short_book)
    often = arena.match(*FIXED, 2000, *short_book)
    assert interval(often) == pytest.approx(interval(once))
    assert often["book"]["effective_games"] == pytest.approx(20)
    assert interval(arena.json("runs")[1]) == pytest.approx(interval(once))


def test_a_gate_says_that_the_book_ran_out(arena, short_book):
    out = arena("gate", "--game", FIXED[0], "--new", FIXED[1], "--old", FIXED[2], *short_book,
                "--opening-moves", 0, "--junit", "gate.xml", "--markdown", "gate.md", status=3)
    files = [(arena.folder / name).read_text() for name in ("gate.xml", "gate.md")]
    for text in out.stdout, *files:
        assert "the book ran out" in text and "count as 20" in text


def test_a_short_book_still_settles_a_wide_gap(arena, short_book):
    gate = ["gate", "--game", "connect-four", *short_book, "--seed", 1]
    arena(*gate, "--new", "minimax:depth=4", "--old", "random")
    arena(*gate, "--new", "random", "--old", "minimax:depth=4", status=1)


def test_players_with_randomness_do_gain_from_another_round(arena):
    book = ROOT / "tests/release/fixtures/1.0.0/connect-four.txt"
    result = arena.match("connect-four", "random", "random", 24000, "--openings", book)
    assert result["book"]["effective_games"] > 12000


@pytest.mark.parametrize("order", ["file", "random"])
def test_runs_of_the_same_lines_are_pooled_as_one(arena, short_book, order):
    sections = "".join(f"[match]\nseed = {seed}\nn = {20 + 20 * (seed % 3)}\n" for seed in range(9))
    suite = arena.write("many.ini", f"game = {FIXED[0]}\na = {FIXED[1]}\nb = {FIXED[2]}\n"
                        f"openings = short.txt\nopenings-order = {order}\n{sections}")
    one = arena.write("one.ini", suite.read_text().split("[match]")[0] + "[match]\nn = 20\n")

    def ratings(path):
        return [player["elo_low"] for player in arena.json("run", path)["tables"][0]["players"]
                if not player["anchor"]]

    assert ratings(suite) == pytest.approx(ratings(one))


def test_a_baseline_keeps_the_order_that_it_was_recorded_in(arena, sorted_book):
    arena.write("gate.ini", f"[baseline]\ngame = {NIM}\na = greedy\nb = random\nmargin = 10%\n"
                "openings = sorted.txt\nbaseline-games = 2000\n")
    for flags, order in ([], "random"), (["--openings-order", "file"], "file"):
        arena("gate", "gate.ini", "--update-baseline", *flags)
        check, = arena.json("gate", "gate.ini")["checks"]
        assert check["note"] == "plays exactly as before"
        assert check["match"]["book"]["order"] == order


def test_a_gate_says_which_moves_it_does_not_test(arena):
    gate = ["gate", "--game", "tic-tac-toe", "--new", "greedy", "--old", "perfect", "--seed", 1]
    out = arena(*gate, "--opening-moves", 4, "--markdown", "gate.md", status=None).stdout
    for text in out, (arena.folder / "gate.md").read_text():
        assert "first 4 moves of each game are random, so they are not tested" in text
    assert "not tested" not in arena(*gate, status=1).stdout


def test_five_pairs_are_too_few_even_if_all_are_won(arena):
    words = ["--game", "connect-four", "--a", "minimax", "--b", "random", "--seed", 1]
    out = arena(*words, "--n", 10).stdout
    assert "10 wins" in out and "is stronger" not in out and "Too few decisive pairs" in out
    assert arena.json(*words, "--n", 12)["stronger"] == "a"


def test_the_repeat_command_has_every_setting(arena, sorted_book):
    arena.match(NIM, "greedy", "random", 10, *sorted_book, "--openings-order", "random",
                "--a-version", "1 'b'", "--b-name", "r", "--keep-moves", "--label", "a b",
                "--opening-moves", 1, "--move-time", 2, "--sprt", "0,5", "--beta", 0.1, status=3)
    arena(*shlex.split(arena.json("runs")[0]["command"])[1:], status=3)
    first, second = arena.sql("SELECT spec, a_fingerprint, digest FROM runs")
    assert first == second


def test_a_name_past_the_limit_is_refused(arena):
    words = ["--game", "nim", "--a", "random", "--b", "random", "--a-name"]
    assert "limit of 255 bytes" in arena(*words, "x" * 256, status=2).stderr
    assert arena.json(*words, "x" * 255)["a"] == "x" * 255


def test_every_move_reaches_the_checker(arena):
    """A player that is legal for k moves, and then is not, forfeits at just that move."""
    for legal in range(4):
        replies = ['{"name": "late"}', '"okay"', *['{"turn": "1"}'] * legal, '{"turn": "2"}']
        arena.write("replies", "\n".join(replies) + "\n")
        result = arena.match("subtract-square:start=999", "cmd:cat replies; cat >/dev/null",
                             "greedy", 1)
        assert (result["forfeits_a"], result["moves_checked"]) == (1, 2 * legal)

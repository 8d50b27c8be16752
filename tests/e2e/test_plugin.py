"""Players in shared libraries."""

import subprocess

import pytest
from harness import ROOT
from outside import ARENA

SMALL = "subtract-square:start=20"
SKELETON = """#include <arena/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void *create(const ArenaGame *game) { return %s; }
static ArenaMove turn(void *self, const ArenaState *state) { const ArenaGame *game = self; %s }
const ArenaPlugin arena_plugin = {%s, .create = create, .turn = turn};
"""


def compile_plugin(source, library):
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "include", source, "-o", library],
                   check=True)


def build(arena, turn="return 1;", fields="ARENA_PLUGIN_VERSION", create="(void *)game"):
    compile_plugin(arena.write("p.c", SKELETON % (create, turn, fields)), arena.folder / "p.so")
    return "plugin:p.so"


def test_the_example_plays_the_games_of_greedy(arena):
    compile_plugin(ROOT / "examples/plugin.c", arena.folder / "example.so")
    for game in arena.json("list")["games"]:
        plugin = arena.match(game["name"], "plugin:example.so", "random", 20, "--threads", 2)
        assert plugin["digest"] == arena.match(game["name"], "greedy", "random", 20)["digest"]


def test_the_rules_are_at_its_service(arena):
    player = build(arena, """
        ArenaMove move, moves[4000];
        ArenaRoll rolls[ARENA_ROLLS_MAX];
        ArenaState next = *state;
        char text[ARENA_TEXT_SIZE], position[ARENA_TEXT_SIZE];
        if (!game->parse_move(game, state, "8/5 6/5", &move) || game->check(game, state, move))
            abort();
        game->apply(game, &next, move);
        size_t count = game->rolls(game, &next, rolls);
        game->roll(game, &next, (ArenaRoll){6, 5, 2});
        game->format_move(game, state, move, text);
        game->format_state(game, &next, position);
        printf("%s|%s|%zu|%d|%zu|%s", text, position, count, game->checkers(game, &next, 0)[5],
               game->generate(game, state, moves), game->check(game, state, 0));
        return move;""")
    start = ('[{"black":[6,6,6,6,6,8,8,8,13,13,13,13,13,24,24],'
             '"white":[1,1,12,12,12,12,12,17,17,17,19,19,19,19,19]},"black",[3,1]]')
    done = arena("turn", "--player", player, stdin=start)
    assert done.stdout == "[[8,5],[6,5]]\n"
    assert done.stderr.startswith("8/5 6/5|sGfwATDgc/ABMA 6-5|21|2|16|a turn may be passed only")


def test_its_illegal_move_forfeits_even_if_it_rewrites_the_position(arena):
    player = build(arena, "memset((char *)state + 2, 1, 20); return 25;")
    assert arena.match(SMALL, player, "random", 4)["forfeits_a"] == 4


def test_a_bot_isolates_its_crash(arena):
    player = f"cmd:{ARENA} bot --player " + build(arena, "_Exit(9);")
    assert arena.match(SMALL, player, "random", 2)["forfeits_a"] == 2
    assert arena.sql("SELECT DISTINCT cause FROM forfeits") == [("crash",)]


def test_a_failed_create_ends_the_match(arena):
    done = arena("--game", SMALL, "--a", build(arena, create="NULL"), "--b", "random", status=4)
    assert "create returned NULL" in done.stderr


@pytest.mark.parametrize("fields, message", [
    ("99", "version 99"), ('ARENA_PLUGIN_VERSION, "kalah"', "plays only kalah")])
def test_an_unfit_plugin_is_refused(arena, fields, message):
    done = arena("--game", SMALL, "--a", build(arena, fields=fields), "--b", "random", status=2)
    assert message in done.stderr


def test_what_is_no_plugin_is_refused(arena):
    compile_plugin(arena.write("empty.c", "int nothing;"), arena.folder / "empty.so")
    for path, message in [("absent.so", "no plugin file"), ("empty.c", "cannot load"),
                          ("empty.so", "does not define arena_plugin")]:
        done = arena("--game", SMALL, "--a", f"plugin:{path}", "--b", "random", status=2)
        assert message in done.stderr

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
        spec = "go:size=7" if game["name"] == "go" else game["name"]
        plugin = arena.match(spec, "plugin:example.so", "random", 20, "--threads", 2)
        assert plugin["digest"] == arena.match(spec, "greedy", "random", 20)["digest"]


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


THINKER = """#include <arena/plugin.h>
#include <stdlib.h>
typedef struct { const ArenaGame *game; size_t patience; ArenaMove moves[4000]; } Self;
static void *create(const ArenaGame *game) {
    Self *self = calloc(1, sizeof *self);
    self->game = game;
    return self;
}
static bool set_option(void *self, const char *name, const char *value) {
    return strcmp(name, "patience") == 0 && (((Self *)self)->patience = atoi(value)) > 0;
}
static void think(void *player, const ArenaRequest *request, ArenaReply *reply) {
    Self *self = player;
    const ArenaGame *game = self->game;
    ArenaState state = *request->start;
    size_t moves = 0;
    const ArenaStep *end = request->steps + request->step_count;
    for (const ArenaStep *step = request->steps; step < end; step++)
        step->is_roll ? game->roll(game, &state, step->roll)
                      : (moves++, game->apply(game, &state, step->move));
    if (memcmp(&state, request->state, game->state_size) != 0)
        abort();
    game->generate(game, &state, self->moves);
    *reply = (ArenaReply){self->moves[0], moves, request->own.depth, true, moves >= self->patience};
}
const ArenaPlugin arena_plugin = {ARENA_PLUGIN_VERSION, .create = create, .destroy = free,
                                  .think = think, .set_option = set_option};
"""


@pytest.mark.parametrize("game", ["backgammon", "go:size=9"])
def test_one_that_thinks_has_the_history_its_limits_and_its_options(arena, game):
    compile_plugin(arena.write("p.c", THINKER), arena.folder / "p.so")
    match = arena.match(game, "plugin:p.so", "random", 4, "--a-option", "patience=6",
                        "--a-tc", "depth=7")
    assert (match["losses"], match["endings"]) == (4, {"resignation": 4})
    plies = arena.json("replay", 1, 0)["plies"]
    notes = [(i, ply["score"], ply["depth"]) for i, ply in enumerate(plies) if ply["player"] == "a"]
    assert len(notes) == 3 and all(note == (note[0], note[0], 7) for note in notes)
    refused = arena("--game", game, "--a", "plugin:p.so", "--b", "random", "--a-option", "x=1",
                    status=2)
    assert "refuses the option x=1" in refused.stderr


def test_one_that_does_not_think_is_kept_from_repeating_a_position(arena):
    player = build(arena, """ArenaMove moves[8];
                             size_t count = game->generate(game, state, moves);
                             return moves[rand() % count];""")
    assert arena.match("go:size=2", player, "random", 400, "--threads", 1)["forfeits_a"] == 0

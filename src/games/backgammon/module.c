#include "engine/game/registry.h"

#include "arena/plugin.h"
#include "games/backgammon/json.h"
#include "games/backgammon/parts.h"
#include "games/backgammon/rules/cube.h"

EMBED_TEXT(backgammon_script, "src/games/backgammon/board.js");

static const char traps[] = "8N4ZAAbg/xMAIA 6-2 # only one way to play both dice\n"
                            "/H8AAwD/PwAAIA 6-5 # either die, but not both\n"
                            "YAAAEAEAAAAAAA 4-2 # bearing off, in either order\n"
                            "4P8DADBEAAAAAA 5-5 # no move\n"
                            "YAAAOAAAAAAAAA 1-1 # over after three steps\n";

static const uint8_t *checkers(const ArenaGame *shown, const ArenaState *state, int side) {
    return backgammon((const State *)state)->checkers[side];
}

_Static_assert(CUBE_ROLL == (int)ARENA_NO_DOUBLE && CUBE_DOUBLE == (int)ARENA_DOUBLE &&
                   CUBE_TAKE == (int)ARENA_TAKE && CUBE_DROP == (int)ARENA_DROP,
               "plugins name these moves");

static ArenaCube describe_cube(const ArenaGame *shown, const ArenaState *state) {
    const Cubeful *position = cubeful((const State *)state);
    const Stakes *stakes = &position->stakes;
    return (ArenaCube){.value = 1 << stakes->level,
                       .limit = 1 << stakes->limit,
                       .owner = stakes->owner == CUBE_CENTRE ? -1 : stakes->owner,
                       .match_length = stakes->length,
                       .score = {stakes->score[0], stakes->score[1]},
                       .jacoby = stakes->jacoby,
                       .crawford = stakes->crawford,
                       .may_double = cube_is_in_question(position) && !position->offered,
                       .offered = position->offered};
}

static void show_to_plugin(const Game *game, ArenaGame *shown) {
    shown->checkers = checkers;
    shown->cube = game->unstaked ? describe_cube : NULL;
}

static bool plugin_knows_cube(const ArenaPlugin *plugin) {
    return plugin->knows_cube;
}

#define SHARED                                                                                     \
    .record_format = &mat_format, .script = backgammon_script, .rank = cube_rank, .traps = traps,  \
    .show_to_plugin = show_to_plugin, .plugin_knows_stakes = plugin_knows_cube

#define WITH_CUBE                                                                                  \
    SHARED, .json_format = &cube_json_format, .luck_meter = &cube_luck_meter, .judge = "td2",      \
            .stakes_name = "cube", .play_name = "checkers", .analyser = &cube_analyser,            \
            .expert = "td2"

static const Accessories backgammon_accessories = {
    SHARED,
    .game = &backgammon_game,
    .json_format = &class_format,
    .read_games = mat_read,
    .luck_meter = &td_luck_meter,
    .judge = "td",
    .clear_lead = 100,
    .analyser = &td_analyser,
    .double_win = "gammon",
    .triple_win = "backgammon",
    .expert = "td",
    .trained = true,
};

static const Accessories backgammon_money_accessories = {WITH_CUBE, .game = &backgammon_money_game};

static const Accessories backgammon_match_accessories = {WITH_CUBE, .game = &backgammon_match_game};

const Module backgammon_module = {
    .game = &backgammon_accessories,
    .variants = {&backgammon_money_accessories, &backgammon_match_accessories},
    .strategies = {&td_strategy, &td2_strategy, &bop_strategy, &gnubg_strategy},
    .commands = {&train_command},
    .report_section = training_section,
};

#include "engine/game/verify.h"
#include "base/number.h"
#include "cli/command.h"
#include "cli/flags/player_flags.h"
#include "cli/output.h"
#include "cli/views/verify_own_game.h"
#include "cli/views/verify_player.h"
#include "engine/game/registry.h"

#include <inttypes.h>

enum { POSITIONS_DEFAULT = 20000 };

static json_t *verification_json(const Rules *rules, uint64_t seed, const Verification *result) {
    json_t *flaws = json_array();
    for (uint64_t i = 0; i < result->flaw_count && i < FLAWS_KEPT; i++) {
        const Flaw *flaw = &result->flaws[i];
        char position[STATE_TEXT_SIZE];
        char move[MOVE_TEXT_SIZE];
        game_format_state(rules->game, &flaw->state, position);
        game_format_move(rules->game, &flaw->state, flaw->move, move);
        json_array_append_new(flaws, json_pack("{ss ss ss}", "kind", verify_flaw_name(flaw->kind),
                                               "move", move, "position", position));
    }
    return json_pack("{ss so so so so so}", "game", rules->spec, "seed", json_from_count(seed),
                     "positions", json_from_count(result->positions), "moves",
                     json_from_count(result->moves), "flaw_count",
                     json_from_count(result->flaw_count), "flaws", flaws);
}

static void print_verification(const json_t *result) {
    const uint64_t flaw_count = json_count_at(result, "flaw_count");
    output_styled(flaw_count ? STYLE_BAD : STYLE_GOOD,
                  "%s  %s: %s moves in %s positions, %s flaws (seed %" PRIu64 ")",
                  flaw_count ? "FAIL" : "ok  ", json_text_at(result, "game"),
                  number_count(json_count_at(result, "moves")).text,
                  number_count(json_count_at(result, "positions")).text,
                  number_count(flaw_count).text, json_count_at(result, "seed"));
    const json_t *flaws = json_object_get(result, "flaws");
    for (size_t i = 0; i < json_array_size(flaws); i++) {
        const json_t *flaw = json_array_get(flaws, i);
        output_line("      %s move \"%s\" in position \"%s\"", json_text_at(flaw, "kind"),
                    json_text_at(flaw, "move"), json_text_at(flaw, "position"));
    }
}

static Status verify_generators(const Args *args, Error *error) {
    uint64_t seed = 0;
    uint64_t positions = POSITIONS_DEFAULT;
    if (!args_seed(args, &seed, error) || !args_count(args, "n", 1, INT32_MAX, &positions, error))
        return status_of(error);
    const char *only = args_text(args, "game");
    json_t *results = json_array();
    Status status = STATUS_DONE;
    for (size_t i = 0; only ? i == 0 : game_registry[i] != NULL; i++) {
        Rules rules;
        if (!args_rules(args, only ? only : game_registry[i]->name, &rules, error)) {
            json_decref(results);
            return status_of(error);
        }
        const Verification result = verify_game(&rules, seed, positions);
        if (result.flaw_count > 0)
            status = STATUS_FAILED;
        json_array_append_new(results, verification_json(&rules, seed, &result));
        if (!args_has(args, "json"))
            print_verification(json_array_get(results, i));
    }
    if (args_has(args, "json"))
        output_json(json_incref(results));
    json_decref(results);
    return status;
}

static Status verify_run(const Args *args, Error *error) {
    if (args_has(args, "player")) {
        const Status status = verify_player(args, error);
        return game_loader_all_sound(args->loader, error) ? status : STATUS_FAULT;
    }
    const bool is_own = args_has(args, "game") && game_loader_is_source(args_text(args, "game"));
    return (is_own ? verify_own_game : verify_generators)(args, error);
}

static const Flag verify_flags[] = {
    {"game", "GAME", "the game to check (default: all)"},
    {"player", "PLAYER", "try this player at the game instead, and say what it gets wrong"},
    {"n", "N",
     "positions for each game (default: 20,000; 2,000 of a program), or games for a player (20)"},
    FLAG_MOVE_TIME,
    FLAG_LOG,
    FLAG_START_TIME,
    FLAG_OPTION,
    FLAG_SEED,
    FLAG_JSON,
    {0},
};

const Command verify_command = {
    .name = "verify",
    .summary = "check the move generators or a game of your own, or try out a player",
    .example = "arena verify --game connect-four --player 'cmd:python3 examples/bot.py'",
    .flags = {verify_flags},
    .seats_players = true,
    .survives_games = true,
    .run = verify_run,
};

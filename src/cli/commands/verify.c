#include "engine/game/verify.h"
#include "cli/command.h"
#include "cli/print.h"
#include "cli/views/views.h"
#include "engine/game/registry.h"
#include "engine/loaded/loaded.h"

#include <inttypes.h>

enum { POSITIONS_DEFAULT = 20000, POSITIONS_OF_PROGRAM = 2000 };

/* A user's own game is followed only to its first flaw, which is its failure. */
static json_t *verification_json(const Rules *rules, uint64_t seed, const Verification *result) {
    static const char *const kinds[] = {"missing", "extra", "duplicate"};
    const Game *game = rules->game;
    const char *fault = game_failure(game);
    json_t *flaws = fault ? json_pack("[{ss so}]", "kind", "rules", "reason", json_from_text(fault))
                          : json_array();
    for (uint64_t i = 0; !fault && i < result->flaw_count && i < FLAWS_KEPT; i++) {
        const Flaw *flaw = &result->flaws[i];
        json_array_append_new(flaws, json_pack("{ss ss ss}", "kind", kinds[flaw->kind], "move",
                                               move_text(game, &flaw->state, flaw->move).text,
                                               "position", state_text(game, &flaw->state).text));
    }
    json_t *json = json_pack("{so so so so}", "game", json_from_text(rules->spec), "seed",
                             json_from_count(seed), "positions", json_from_count(result->positions),
                             "moves", json_from_count(result->moves));
    if (rules->source)
        json_put(json, "has_checker", json_boolean(loaded_of(game)->has_checker));
    json_put(json, "flaw_count", json_from_count(fault ? 1 : result->flaw_count));
    json_put(json, "flaws", flaws);
    return json;
}

static void print_verification(const json_t *json) {
    const json_t *flaws = json_object_get(json, "flaws");
    const char *fault = json_text_at(json_array_get(flaws, 0), "reason");
    const uint64_t count = json_count_at(json, "flaw_count");
    print_styled(count ? STYLE_BAD : STYLE_GOOD,
                 "%s  %s: %s moves in %s positions, %s%s (seed %" PRIu64 ")",
                 count ? "FAIL" : "ok  ", json_text_at(json, "game"),
                 number_count(json_count_at(json, "moves")).text,
                 number_count(json_count_at(json, "positions")).text,
                 fault ? "up to the first" : number_count(count).text, fault ? " flaw" : " flaws",
                 json_count_at(json, "seed"));
    for (size_t i = 0; !fault && i < json_array_size(flaws); i++) {
        const json_t *flaw = json_array_get(flaws, i);
        print_line("      %s move \"%s\" in position \"%s\"", json_text_at(flaw, "kind"),
                   json_text_at(flaw, "move"), json_text_at(flaw, "position"));
    }
    if (fault)
        print_line("      %s", fault);
    else if (json_is_false(json_object_get(json, "has_checker")))
        print_line("      It has no checker, so moves are held to its own list, and nothing "
                   "would notice one that the list leaves out.");
}

/* A flaw in the first position of a user's own game is a finding, though loading it fails. */
static Status verify_one(const Args *args, const char *game, uint64_t seed, json_t *results,
                         Error *error) {
    Rules rules = {0};
    if ((!args_rules(args, game, &rules, error) && !rules.source) || !rules.game)
        return status_of(error);
    const LoadedGame *own = rules.source ? loaded_of(rules.game) : NULL;
    uint64_t positions = own && own->slow ? POSITIONS_OF_PROGRAM : POSITIONS_DEFAULT;
    if (!args_count(args, "n", 1, INT32_MAX, &positions, error))
        return status_of(error);
    const Verification result = (own ? examine_game : verify_game)(&rules, seed, positions);
    if (own && own->fault == FAULT_BREAKDOWN && !rules_are_sound(&rules, error))
        return status_of(error);
    error->kind = ERROR_NONE;
    json_t *json = verification_json(&rules, seed, &result);
    json_array_append_new(results, json);
    if (!args_has(args, "json"))
        print_verification(json);
    return json_count_at(json, "flaw_count") > 0 ? STATUS_FAILED : STATUS_DONE;
}

static Status verify_run(const Args *args, Error *error) {
    if (args_has(args, "player")) {
        const Status status = verify_player(args, error);
        return game_loader_all_sound(args->runner->loader, error) ? status : STATUS_FAULT;
    }
    uint64_t seed = 0;
    if (!args_seed(args, &seed, error))
        return status_of(error);
    const char *only = args_text(args, "game");
    json_auto_t *results = json_array();
    Status worst = STATUS_DONE;
    for (size_t i = 0; error->kind == ERROR_NONE && (only ? i == 0 : !!game_registry[i]); i++) {
        const Status status =
            verify_one(args, only ? only : game_registry[i]->name, seed, results, error);
        worst = status > worst ? status : worst;
    }
    if (error->kind == ERROR_NONE && args_has(args, "json"))
        print_json(json_incref(results));
    return worst;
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
    .group = TO_TRY,
    .summary = "check the move generators or a game of your own, or try out a player",
    .example = "arena verify --game connect-four --player 'cmd:python3 examples/bot.py'",
    .flags = {verify_flags},
    .seats_players = true,
    .survives_games = true,
    .run = verify_run,
};

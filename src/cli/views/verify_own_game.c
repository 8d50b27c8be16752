#include "cli/views/verify_own_game.h"

#include "base/number.h"
#include "cli/output.h"
#include "engine/games/loaded/examine.h"
#include "engine/games/loaded/loaded.h"

#include <inttypes.h>

enum { POSITIONS_OF_LIBRARY = 20000, POSITIONS_OF_PROGRAM = 2000 };

static json_t *examination_json(const Rules *rules, uint64_t seed, const Verification *result) {
    const char *fault = game_failure(rules->game);
    json_t *flaws = json_array();
    if (fault)
        json_array_append_new(
            flaws, json_pack("{ss so}", "kind", "rules", "reason", json_from_text(fault)));
    return json_pack("[{so so so so sb so so}]", "game", json_from_text(rules->spec), "seed",
                     json_from_count(seed), "positions", json_from_count(result->positions),
                     "moves", json_from_count(result->moves), "has_checker",
                     loaded_of(rules->game)->has_checker, "flaw_count",
                     json_from_count(fault != NULL), "flaws", flaws);
}

static void print_examination(const Rules *rules, uint64_t seed, const Verification *result) {
    const char *fault = game_failure(rules->game);
    output_styled(
        fault ? STYLE_BAD : STYLE_GOOD, "%s  %s: %s moves in %s positions, %s (seed %" PRIu64 ")",
        fault ? "FAIL" : "ok  ", rules->spec, number_count(result->moves).text,
        number_count(result->positions).text, fault ? "up to the first flaw" : "0 flaws", seed);
    if (fault)
        output_line("      %s", fault);
    else if (!loaded_of(rules->game)->has_checker)
        output_line("      It has no checker, so moves are held to its own list, and nothing "
                    "would notice one that the list leaves out.");
}

static bool has_broken_down(const Rules *rules) {
    return loaded_of(rules->game)->fault == FAULT_BREAKDOWN;
}

Status verify_own_game(const Args *args, Error *error) {
    uint64_t seed = 0;
    Rules rules = {0};
    if (!args_seed(args, &seed, error) ||
        (!args_rules(args, args_text(args, "game"), &rules, error) && !rules.game))
        return status_of(error);
    uint64_t positions = loaded_of(rules.game)->slow ? POSITIONS_OF_PROGRAM : POSITIONS_OF_LIBRARY;
    if (!args_count(args, "n", 1, INT32_MAX, &positions, error))
        return status_of(error);
    const Verification result = examine_game(&rules, seed, positions);
    if (has_broken_down(&rules) && !rules_are_sound(&rules, error))
        return status_of(error);
    error->kind = ERROR_NONE;
    if (args_has(args, "json"))
        output_json(examination_json(&rules, seed, &result));
    else
        print_examination(&rules, seed, &result);
    return game_failure(rules.game) ? STATUS_FAILED : STATUS_DONE;
}

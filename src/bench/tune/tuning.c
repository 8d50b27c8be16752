#include "bench/tune/tuning.h"

#include "bench/runner/match.h"

enum { ROUNDS = 250, ROUND_GAMES_LEAST = 16, TEST_GAMES_LEAST = 200 };

Tuning tuning_new(void) {
    Tuning tuning = {.plan = plan_new()};
    tuning.plan.games = TUNING_GAMES_DEFAULT;
    return tuning;
}

void tuning_free(Tuning *tuning) {
    for (size_t i = 0; i < tuning->count; i++)
        free(tuning->parameters[i].name);
    free(tuning->parameters);
    free(tuning->player);
    free(tuning->manifest);
    free(tuning->values);
    plan_free(&tuning->plan);
}

/* The parameter's first {name} in `spec`, or NULL. ${name} is the shell's. */
static const char *find_place(const char *spec, const Parameter *parameter) {
    AUTO_FREE char *place = str_format("{%s}", parameter->name);
    const char *at = strcasestr(spec, place);
    while (at && at > spec && at[-1] == '$')
        at = strcasestr(at + 1, place);
    return at;
}

bool tuning_is_in_spec(const Tuning *tuning, const Parameter *parameter) {
    return find_place(tuning->player, parameter) != NULL;
}

char *tuning_spec(const Tuning *tuning, const double *values) {
    char *spec = str_copy(tuning->player);
    for (size_t i = 0; i < tuning->count; i++) {
        for (const char *at = NULL; (at = find_place(spec, &tuning->parameters[i]));) {
            AUTO_FREE char *before = spec;
            spec = str_format("%.*s%s%s", (int)(at - before), before, number_exact(values[i]).text,
                              at + strlen(tuning->parameters[i].name) + strlen("{}"));
        }
    }
    return spec;
}

char *tuning_options(const Tuning *tuning, const double *values) {
    Text lines = {0};
    for (size_t i = 0; i < tuning->count; i++)
        if (!tuning_is_in_spec(tuning, &tuning->parameters[i]))
            text_format(&lines, "%s%s=%s", lines.bytes ? "\n" : "", tuning->parameters[i].name,
                        number_exact(values[i]).text);
    return lines.bytes;
}

double *tuning_column(const Tuning *tuning, size_t offset) {
    double *values = memory_new(tuning->count, sizeof *values);
    for (size_t i = 0; i < tuning->count; i++)
        memcpy(&values[i], (const char *)&tuning->parameters[i] + offset, sizeof *values);
    return values;
}

double *tuning_result(const Tuning *tuning) {
    double *values = memory_new(tuning->count, sizeof *values);
    for (size_t i = 0; i < tuning->count; i++)
        values[i] = parameter_round(&tuning->parameters[i], tuning->values[i]);
    return values;
}

Plan tuning_match(const Tuning *tuning, const double *a, const double *b, TuningStream stream) {
    Plan plan = plan_copy(&tuning->plan);
    PLAN_GIVE(&plan, seed, rng_derive(tuning->plan.seed, stream) % SEED_SHORT);
    PLAN_GIVE(&plan, paired_seeds, tuning->plan.paired_seeds);
    PLAN_GIVE(&plan, openings_order, tuning->plan.openings_order);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const double *values = role == ROLE_A ? a : b;
        PlayerPlan player = {.spec = tuning_spec(tuning, values),
                             .options = tuning_options(tuning, values)};
        player_plan_inherit(&player, &plan.players[role]);
        player_plan_free(&plan.players[role]);
        plan.players[role] = player;
    }
    return plan;
}

json_t *tuning_parameters_json(const Tuning *tuning) {
    json_t *list = json_array();
    for (const Parameter *at = tuning->parameters; at < tuning->parameters + tuning->count; at++)
        json_array_append_new(
            list, json_pack("{so ss sf sf sf sf sf}", "name", json_from_text(at->name), "type",
                            at->whole ? "int" : "float", "start", at->start, "min", at->low, "max",
                            at->high, "c_end", at->c_end, "r_end", at->r_end));
    return list;
}

static void settle(Tuning *tuning) {
    Plan *plan = &tuning->plan;
    PLAN_DEFAULT(plan, seed, rng_fresh_seed() % SEED_SHORT);

    PLAN_DEFAULT(plan, opening_moves, plan->book ? (CountRange){0} : VARIED_OPENINGS);
    PLAN_DEFAULT(plan, paired_seeds, true);
    PLAN_DEFAULT(plan, openings_order, ORDER_RANDOM);
    uint64_t *const counts[] = {&plan->games, &tuning->round_games, &tuning->test_games};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        *counts[i] += *counts[i] % 2;
    const uint64_t pairs = plan->games / 2;
    if (tuning->round_games == 0)
        tuning->round_games = (uint64_t)fmin(
            ROUND_GAMES_MOST, fmax(ROUND_GAMES_LEAST, 2 * floor((double)pairs / ROUNDS)));
    if (tuning->test_games == 0)
        tuning->test_games = (uint64_t)fmax(TEST_GAMES_LEAST, 2 * floor((double)pairs / 10));
    for (size_t i = 0; i < tuning->count; i++)
        parameter_settle(&tuning->parameters[i], pairs);
    tuning->values = tuning_column(tuning, offsetof(Parameter, start));
    origin_new_uuid(tuning->uuid);
}

static bool check_reach(const Tuning *tuning, Error *error) {
    const Strategy *strategy = strategy_of_spec(tuning->player);
    for (const Parameter *at = tuning->parameters; at < tuning->parameters + tuning->count; at++)
        if (strategy && !strategy->takes_options && !tuning_is_in_spec(tuning, at))
            return FAIL_INPUT(error,
                              "player \"%.200s\" has no way to get \"%.60s\"; write {%.60s} in it "
                              "where the value goes",
                              tuning->player, at->name, at->name);
    return true;
}

static uint64_t hash_plan(const Tuning *tuning, const Plan *start) {
    json_t *settings = plan_to_stored_json(start);
    json_object_del(settings, "seed");
    json_object_del(settings, "label");
    AUTO_FREE char *plan = json_to_line(
        json_pack("[o o o o]", settings, tuning_parameters_json(tuning),
                  json_from_count(tuning->round_games), json_from_count(tuning->test_games)));
    return hash_string(start->players[ROLE_A].fingerprint, plan);
}

bool tuning_plan(const Runner *runner, Tuning *tuning, Error *error) {
    Plan *plan = &tuning->plan;
    if (!plan->game || !tuning->player)
        return FAIL_INPUT(error, "the %s is missing; give it under [tune] in the file, or as --%s",
                          plan->game ? "player" : "game", plan->game ? "player" : "game");
    settle(tuning);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        plan->players[role].spec = tuning_spec(tuning, tuning->values);
    if (!check_reach(tuning, error) || !builder_prepare_match(runner->builder, plan, error))
        return false;
    AUTO(Plan) start = tuning_match(tuning, tuning->values, tuning->values, STREAM_GAMES);
    if (!match_settle(runner, &start, NULL, error))
        return false;
    tuning->plan_hash = hash_plan(tuning, &start);
    str_replace(&plan->game, start.game);
    str_replace(&plan->game_source, start.game_source);
    str_replace(&plan->directory, start.directory);
    return true;
}

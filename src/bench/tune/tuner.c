#include "bench/tune/tuner.h"

#include "bench/runner/match.h"
#include "bench/runner/replay.h"
#include "bench/runner/run_play.h"
#include "bench/store/experiments.h"

#include <inttypes.h>

static json_t *row_of(const Runner *runner, const Tuning *tuning) {
    const Plan *plan = &tuning->plan;
    json_t *row =
        json_pack("{ss so ss so so so so so so}", "uuid", tuning->uuid, "label",
                  json_from_text(plan->label), "status", "running", "game",
                  json_from_text(plan->game), "player", json_from_text(tuning->player), "seed",
                  json_from_count(plan->seed), "n", json_from_count(plan->games), "parameters",
                  tuning_parameters_json(tuning), "plan", json_from_hash(tuning->plan_hash));
    origin_put(&runner->origin, row);
    return row;
}

/* What a stored tuning brings with it. One that has no point yet has nulls for the last three. */
static const JsonField stored_fields[] = {
    {"id", FIELD(Tuning, INTEGER, id)},          {"uuid", FIELD(Tuning, BUFFER, uuid)},
    {"seed", FIELD(Tuning, INTEGER, plan.seed)}, {"revision", FIELD(Tuning, STRING, manifest)},
    {"games", FIELD(Tuning, INTEGER, games)},    {"forfeits", FIELD(Tuning, INTEGER, forfeits)},
    {"seconds", FIELD(Tuning, REAL, seconds)},   {0},
};

static bool take_up(Tuning *tuning, const json_t *row, Error *error) {
    if (json_is_null(row))
        return FAIL_INPUT(error, "nothing to resume: no unfinished tuning has these settings, "
                                 "these parameters and this version of the player");
    Plan *plan = &tuning->plan;
    fields_read(stored_fields, tuning, row);
    tuning->seconds = fmax(0, tuning->seconds);
    if (json_hash_at(row, "plan") != tuning->plan_hash) { /* it has the defaults of 2.0.0 */
        PLAN_DEFAULT(plan, opening_moves, plan->book ? (CountRange){0} : ((CountRange){4, 4}));
        plan->paired_seeds = false;
    }
    const json_t *point = json_object_get(row, "point");
    bool sound = tuning->games % 2 == 0 && tuning->games <= plan->games;
    for (size_t i = 0; json_is_array(point) && i < tuning->count; i++) {
        const double value = tuning->values[i] = json_to_real(json_array_get(point, i));
        sound &= parameter_clip(&tuning->parameters[i], value) == value;
    }
    return sound || FAIL_SYSTEM(error, "tuning %" PRId64 " is damaged", tuning->id);
}

static bool begin(const Runner *runner, Tuning *tuning, bool resume, Error *error) {
    Store *store = runner->store;
    if (!resume)
        return store_add_tuning(store, row_of(runner, tuning), &tuning->id, error) &&
               store_claim_tuning(store, tuning->id, error);
    json_auto_t *row =
        store_find_tuning(store, row_of(runner, tuning), PLAN_GIVEN(&tuning->plan, seed), error);
    return row && take_up(tuning, row, error) && store_claim_tuning(store, tuning->id, error) &&
           store_set_tuning(store, tuning->id, "status", "running", error);
}

/* The result against the start, on a seed of its own, as a run with the tuning's UUID. If that is
 * stored already, what is run still comes from the user's file. */
static bool play_test(const Runner *runner, const Tuning *tuning, Run **test, Error *error) {
    AUTO_FREE double *result = tuning_result(tuning);
    AUTO_FREE double *start = tuning_column(tuning, offsetof(Parameter, start));
    AUTO(Plan) plan = tuning_match(tuning, result, start, STREAM_TEST);
    plan.games = tuning->test_games;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        PlayerPlan *player = &plan.players[role];
        char name[PLAYER_NAME_SIZE - sizeof " (tuned)"];
        str_fit(name, sizeof name, player->name ? player->name : tuning->player);
        free(player->name);
        player->name = str_format("%s (%s)", name, role == ROLE_A ? "tuned" : "start");
    }
    if (!store_load_tuning_test(runner->store, tuning->uuid, test, error) ||
        !match_settle(runner, &plan, NULL, error))
        return false;
    if (*test) {
        plan_free(&(*test)->plan);
        (*test)->plan = plan_copy(&plan);
        resume_recall(runner, *test);
    } else {
        *test = run_new(&plan);
        memcpy((*test)->uuid, tuning->uuid, UUID_SIZE);
    }
    return run_is_over(*test) || run_play(runner, *test, error);
}

Run *tuner_run(const Runner *runner, Tuning *tuning, bool resume, Error *error) {
    if (!begin(runner, tuning, resume, error))
        return NULL;
    AUTO(Run) *test = NULL;
    if (tuner_play_rounds(runner, tuning, error) && play_test(runner, tuning, &test, error))
        return store_set_tuning(runner->store, tuning->id, "status", "done", error) ? TAKE(test)
                                                                                    : NULL;
    const bool interrupted = error->kind == ERROR_INTERRUPTED;
    if (interrupted)
        error_set(error, ERROR_INTERRUPTED, "interrupted; ");
    if (interrupted || error_cut(error, "arena resume plays"))
        error_append(error, "the same command with --resume plays the rest");
    store_set_tuning(runner->store, tuning->id, "status", interrupted ? "interrupted" : "failed",
                     &(Error){0});
    return NULL;
}

/* Values that came back to the start cannot be better, whatever their luck. */
Verdict tuner_verdict(const Run *test) {
    const Role leader = run_leader(test);
    if (test->status != RUN_DONE || leader == ROLE_NONE ||
        test->plan.players[ROLE_A].fingerprint == test->plan.players[ROLE_B].fingerprint)
        return VERDICT_UNDECIDED;
    return leader == ROLE_A ? VERDICT_PASS : VERDICT_FAIL;
}

Phrase tuner_phrase(const Run *test) {
    static const char *const words[] = {[VERDICT_PASS] = "a gain",
                                        [VERDICT_UNDECIDED] = "no gain shown",
                                        [VERDICT_FAIL] = "no gain, but a loss"};
    if (test->status != RUN_DONE)
        return (Phrase){"the test is not finished"};
    if (test->plan.players[ROLE_A].fingerprint == test->plan.players[ROLE_B].fingerprint)
        return (Phrase){"no gain: the values are those of the start"};
    const Evidence evidence = run_evidence(test);
    const Finding finding = finding_of(&evidence);
    const bool in_points = !evidence.by_wins || (finding.lead && !finding.lead_in_wins);
    const Estimate gain = in_points ? evidence.points : estimate_as_elo(tally_score(&test->tally));
    const Verdict verdict = tuner_verdict(test);
    const char *doubt = finding.kind == FOUND_NEARLY ? ", from too few decisive pairs" : "";
    return in_points ? phrase_format("%s: %s points a game%s", words[verdict],
                                     phrase_points(gain).text, doubt)
                     : phrase_format("%s: Elo %s%s", words[verdict], phrase_elo(gain).text, doubt);
}

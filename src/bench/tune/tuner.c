#include "bench/tune/tuner.h"

#include "bench/runner/run_play.h"
#include "bench/store/experiments.h"

#include "bench/runner/replay.h"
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

static bool take_up(Tuning *tuning, const json_t *row, Error *error) {
    if (json_is_null(row))
        return FAIL_INPUT(error, "nothing to resume: no unfinished tuning has these settings, "
                                 "these parameters and this version of the player");
    tuning->id = (int64_t)json_count_at(row, "id");
    tuning->plan.seed = json_count_at(row, "seed");
    json_fit_at(row, "uuid", tuning->uuid, sizeof tuning->uuid);
    tuning->manifest = str_copy(json_text_at(row, "revision"));
    if (json_hash_at(row, "plan") != tuning->plan_hash) { /* it has the defaults of 2.0.0 */
        Plan *plan = &tuning->plan;
        PLAN_DEFAULT(plan, opening_moves, plan->book ? (CountRange){0} : ((CountRange){4, 4}));
        plan->paired_seeds = false;
    }
    return true;
}

static bool take_point(Tuning *tuning, const json_t *row, Error *error) {
    const json_t *point = json_object_get(row, "point");
    if (!json_is_array(point))
        return true;
    tuning->games = json_count_at(row, "games");
    tuning->forfeits = json_count_at(row, "forfeits");
    tuning->seconds = json_real_at(row, "seconds");
    bool sound = tuning->games % 2 == 0 && tuning->games <= tuning->plan.games;
    for (size_t i = 0; i < tuning->count; i++) {
        const double value = tuning->values[i] = json_to_real(json_array_get(point, i));
        sound &= parameter_clip(&tuning->parameters[i], value) == value;
    }
    return sound || FAIL_SYSTEM(error, "tuning %" PRId64 " is damaged", tuning->id);
}

bool tuner_begin(const Runner *runner, Tuning *tuning, bool resume, Error *error) {
    Store *store = runner->store;
    if (!resume)
        return store_add_tuning(store, row_of(runner, tuning), &tuning->id, error) &&
               store_claim_tuning(store, tuning->id, error);
    json_auto_t *row =
        store_find_tuning(store, row_of(runner, tuning), PLAN_GIVEN(&tuning->plan, seed), error);
    return row && take_up(tuning, row, error) && store_claim_tuning(store, tuning->id, error) &&
           take_point(tuning, row, error) &&
           store_set_tuning_status(store, tuning->id, "running", error);
}

/* Takes over `stored`, which may be NULL. What is run comes from the user's file, never from there.
 */
static Run *ready_test(const Runner *runner, const Tuning *tuning, Run *stored, Error *error) {
    AUTO(Run) *test = stored;
    AUTO(Run) *planned = tuning_plan_test(runner, tuning, error);
    if (!planned || !test)
        return TAKE(planned);
    const Plan plan = test->plan;
    test->plan = planned->plan;
    planned->plan = plan;
    resume_recall(runner, test);
    return TAKE(test);
}

Run *tuner_finish(const Runner *runner, Tuning *tuning, Error *error) {
    AUTO(Run) *test = NULL;
    bool ok = tuner_play_rounds(runner, tuning, error) &&
              store_load_tuning_test(runner->store, tuning->uuid, &test, error) &&
              (test = ready_test(runner, tuning, test, error)) &&
              (run_is_over(test) || run_play(runner, test, error));
    const bool interrupted = !ok && error->kind == ERROR_INTERRUPTED;
    if (interrupted)
        error_set(error, ERROR_INTERRUPTED,
                  "interrupted; the same command with --resume plays the rest");
    const char *status = ok ? "done" : interrupted ? "interrupted" : "failed";
    ok = store_set_tuning_status(runner->store, tuning->id, status, ok ? error : &(Error){0}) && ok;
    return ok ? TAKE(test) : NULL;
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

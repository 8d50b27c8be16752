/* Takes finished games into a run, in index order, and decides when it ends. */
#include "base/secret.h"
#include "bench/run/run.h"

#include <inttypes.h>

void run_add_game(Run *run, const GameResult *result, double luck) {
    const SequentialTest *test = &run->plan.test;
    tally_add(&run->tally, result, luck);
    const uint64_t games = run->tally.games;
    if (test->active && games % 2 == 0 && run->test.verdict == VERDICT_NONE)
        run->test = test_judge(test, &run->tally, run->plan.most_points);
    if (test->active && run->test.verdict == VERDICT_NONE && games == run->plan.games)
        run->test.verdict = VERDICT_UNDECIDED;
    if (test->no_forfeits && result->forfeiter != ROLE_NONE)
        run->test.verdict = result->forfeiter == ROLE_A ? VERDICT_FAIL : VERDICT_NONE;

    const uint64_t traced = run->trace_count ? run->trace[run->trace_count - 1].games : 0;
    if (games > traced + traced / 12 && games % 2 == 0 && run->trace_count < TRACE_POINTS_MAX)
        run->trace[run->trace_count++] = run_trace_point(run);
}

static void add_slowness(Run *run, double slowness) {
    const SequentialTest *test = &run->plan.test;
    const uint64_t games = run->tally.games;
    slowdown_add(&run->slowdown, games - 1, slowness, test->speed_margin, test->alpha, test->beta);
    if (run->slowdown.verdict == VERDICT_NONE &&
        (games == run->plan.games || run->tally.forfeits[ROLE_A] > 0))
        run->slowdown.verdict = VERDICT_UNDECIDED;
}

/* Those of its numbers that are past the first INFO_SUMS_MAX names go under "others". */
static void add_info(Run *run, Role role, const char *info) {
    json_auto_t *given = json_loads(info, 0, NULL);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (given, key, value) {
        if (!json_is_number(value))
            continue;
        json_t *sums = run->info[role] = run->info[role] ? run->info[role] : json_object();
        const char *name =
            json_object_get(sums, key) || json_object_size(sums) < INFO_SUMS_MAX ? key : "others";
        json_put(sums, name,
                 json_from_real(json_number_value(json_object_get(sums, name)) +
                                json_number_value(value)));
    }
}

void run_fail(Run *run, Role culprit, Error *error) {
    run->status = RUN_FAILED;
    run->culprit = culprit;
    run->test.verdict = VERDICT_NONE;
    secret_scrub(error->message);
    str_replace(&run->failure, error->message);
}

static void end_on_failure(Run *run, const Forfeit *failure, Error *error) {
    const Cause cause = failure->violation.cause;
    if (cause == CAUSE_CANCELLED) {
        run->status = RUN_INTERRUPTED;
        return;
    }
    const char *name = failure->role == ROLE_NONE ? "arena" : run_player_name(run, failure->role);
    if (cause == CAUSE_NO_START) {
        error_set(error, ERROR_SYSTEM, "player \"%s\" did not start", name);
        violation_describe(&failure->violation, error);
    } else if (cause == CAUSE_RULES_DIFFER) {
        violation_to_error(&failure->violation, name, error);
        error_prefix(error, "game %" PRIu64 " has no result, and neither player is to blame: ",
                     failure->game);
        error_append(error, "; make its flags and the options of %s agree", run->plan.game);
    } else if (cause == CAUSE_GAME_FAILED) {
        error_set(error, ERROR_SYSTEM, "game %" PRIu64 " has no result: %s", failure->game,
                  failure->violation.reason);
    } else if (cause == CAUSE_UNAVAILABLE) {
        error_set(
            error, ERROR_SYSTEM,
            "player \"%s\" is unavailable: %s; no game is lost, and arena resume plays the rest",
            name, failure->violation.reason);
    } else if (cause == CAUSE_SHORTAGE) {
        if (failure->role == ROLE_NONE)
            error_set(error, ERROR_SYSTEM, "%s", failure->violation.reason);
        else
            violation_to_error(&failure->violation, name, error);
        error_append(error, "; try fewer --threads; arena resume plays the rest");
    } else {
        AUTO(Text) command = {0};
        plan_write_command(&run->plan, failure->game + 1, &command);
        error_set(error, ERROR_SYSTEM, "internal fault in game %" PRIu64 ", with \"%s\" to move",
                  failure->game, name);
        violation_describe(&failure->violation, error);
        error_append(error, "; this is a bug in arena; reproduce it with: %s", command.bytes);
    }
    run_fail(run, cause == CAUSE_NO_START ? failure->role : ROLE_NONE, error);
}

static void judge_forfeit(Run *run, const Forfeit *forfeit, Error *error) {
    const char *name = run_player_name(run, forfeit->role);
    if (run->plan.test.no_forfeits && forfeit->role == ROLE_B)
        error_set(error, ERROR_SYSTEM, "the opponent \"%s\" forfeited game %" PRIu64 " (%s)", name,
                  forfeit->game, cause_name(forfeit->violation.cause));
    else if (run->outlasts_forfeits || !run_is_spoilt_by(run, forfeit->role))
        return;
    else if (tally_both_forfeit(&run->tally))
        error_set(error, ERROR_SYSTEM,
                  "both players forfeit, and no game has been played out (the last: %s by \"%s\")",
                  cause_name(forfeit->violation.cause), name);
    else
        error_set(error, ERROR_SYSTEM, "player \"%s\" forfeited %d games running (the last: %s)",
                  name, FORFEIT_STREAK_LIMIT, cause_name(forfeit->violation.cause));
    violation_describe(&forfeit->violation, error);
    run_fail(run, forfeit->role, error);
}

void run_add_block(Run *run, Block *block, Distinct *distinct, Error *error) {
    size_t games = 0;
    size_t forfeits = 0;
    const char *blobs = text_string(&block->moves);
    while (games < block->count && run->status == RUN_RUNNING) {
        const PlayedGame *record = &block->games[games++];
        run_add_game(run, &record->result, record->luck);
        blobs += played_game_bytes(record);
        for (const char *info = blobs - record->info_size; info < blobs;
             info += strlen(info + 1) + 2)
            add_info(run, *info ? ROLE_B : ROLE_A, info + 1);
        if (run->plan.test.speed_margin > 0)
            add_slowness(run, record->slowness);
        /* Paired seeds are meant to give one game from both seats, which is no repeat. */
        const bool mirror = run->plan.paired_seeds && run->tally.games % 2 == 0;
        distinct_add(distinct, mirror ? hash_mix(record->result.hash) : record->result.hash);
        if (run_is_complete(run))
            run->status = RUN_DONE;
        if (record->result.forfeiter != ROLE_NONE)
            judge_forfeit(run, &block->forfeits.items[forfeits++], error);
    }
    if (block->broken_off && run->status == RUN_RUNNING)
        end_on_failure(run, vector_last(&block->forfeits), error);
    block->count = games;
    block->forfeits.count = forfeits;
    vector_for (sample, &block->samples)
        timing_add(&run->timing, *sample);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        run->timing.players[role].count += block->player_times[role].count;
        run->timing.players[role].nanoseconds += block->player_times[role].nanoseconds;
    }
}

#include "bench/runner/collector.h"

#include "base/clock.h"
#include "base/secret.h"

#include <inttypes.h>
#include <math.h>

/* A kill loses at most a batch, and the games that are waiting on an earlier one. */
static const double batch_seconds = 0.5;
static const double progress_seconds = 0.1;
enum { BATCH_GAMES = 131072 };
enum { PAUSE_PER_LOOK = 50 }; /* so that looking at the players' files takes 2% of a core */

typedef struct {
    Collection of;
    Block *batch; /* tallied, but not yet stored */
    Block **batch_end;
    uint64_t stored_games;
    double clock_zero; /* when the run would have started, had it never been broken off */
    double last_commit, last_progress;
} Collector;

/* Ends the run with the error that has just been set. */
static void fail_run(const Collector *collector, Role culprit) {
    Run *run = collector->of.run;
    run->status = RUN_FAILED;
    run->culprit = culprit;
    run->test.verdict = VERDICT_NONE;
    secret_scrub(collector->of.error->message);
    str_replace(&run->failure, collector->of.error->message);
}

static void end_on_failure(const Collector *collector, const Forfeit *failure) {
    Run *run = collector->of.run;
    Error *error = collector->of.error;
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
    fail_run(collector, cause == CAUSE_NO_START ? failure->role : ROLE_NONE);
}

static void judge_forfeit(const Collector *collector, const Forfeit *forfeit) {
    const Run *run = collector->of.run;
    Error *error = collector->of.error;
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
    fail_run(collector, forfeit->role);
}

static void add_times(Timing *timing, const Block *block) {
    for (size_t i = 0; i < block->samples.count; i++)
        timing_add(timing, block->samples.items[i]);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        timing->players[role].count += block->player_times[role].count;
        timing->players[role].nanoseconds += block->player_times[role].nanoseconds;
    }
}

/* Tallies a block, and cuts off any games that come after the end of the run. */
static void absorb(const Collector *collector, Block *block) {
    Run *run = collector->of.run;
    size_t games = 0;
    size_t forfeits = 0;
    while (games < block->count && run->status == RUN_RUNNING) {
        const PlayedGame *record = &block->games[games++];
        run_add_game(run, &record->result, record->luck);
        if (run->plan.test.speed_margin > 0)
            run_add_slowness(run, record->slowness);
        /* Paired seeds are meant to give one game from both seats, which is no repeat. */
        const bool mirror = run->plan.paired_seeds && run->tally.games % 2 == 0;
        distinct_add(collector->of.distinct,
                     mirror ? hash_mix(record->result.hash) : record->result.hash);
        if (run_is_complete(run))
            run->status = RUN_DONE;
        if (record->result.forfeiter != ROLE_NONE)
            judge_forfeit(collector, &block->forfeits.items[forfeits++]);
    }
    block->count = games;
    block->forfeits.count = forfeits;
    add_times(&run->timing, block);
    if (run->slowdown.verdict != VERDICT_NONE)
        collector->of.match->tests_speed = false;
    if (block->broken_off && run->status == RUN_RUNNING)
        end_on_failure(collector, &block->failure);
}

static void add_to_batch(Collector *collector, Block *blocks) {
    for (*collector->batch_end = blocks; blocks; blocks = blocks->next) {
        absorb(collector, blocks);
        collector->batch_end = &blocks->next;
    }
}

/* Drops the blocks, and ends the run, if a player has changed. Returns how long it took to see. */
static double vet(const Collector *collector, Block **blocks) {
    const double start = clock_seconds();
    if (!match_is_unchanged(collector->of.match, collector->of.error)) {
        block_free(TAKE(*blocks));
        fail_run(collector, ROLE_NONE);
    }
    return clock_seconds() - start;
}

static bool commit(Collector *collector) {
    Run *run = collector->of.run;
    Store *store = collector->of.store;
    const uint64_t distinct = distinct_count(collector->of.distinct);
    run->distinct_games = distinct < run->tally.games ? distinct : run->tally.games;
    collector->last_commit = clock_seconds();
    run->seconds = collector->last_commit - collector->clock_zero;
    if (run->tally.games > collector->stored_games)
        match_note_manifests(collector->of.match, run);
    const Batch batch = {collector->batch, match_keeps_moves(collector->of.match),
                         collector->of.distinct};
    const bool stored = !store || store_commit(store, run, &batch, collector->of.error);
    block_free(collector->batch);
    collector->batch = NULL;
    collector->batch_end = &collector->batch;
    collector->stored_games = run->tally.games;
    return stored;
}

/* The run's time includes the writing of its last games. */
static bool commit_last(Collector *collector) {
    Run *run = collector->of.run;
    Store *store = collector->of.store;
    if (!commit(collector))
        return false;
    run->seconds = clock_seconds() - collector->clock_zero;
    return !store || store_save_run(store, run, collector->of.error);
}

static bool commit_is_due(const Collector *collector, double now) {
    const Run *run = collector->of.run;
    const uint64_t waiting = run->tally.games - collector->stored_games;
    return waiting >= BATCH_GAMES || (waiting && now - collector->last_commit >= batch_seconds);
}

static void report_progress(Collector *collector, double now) {
    const Collection *of = &collector->of;
    if (now - collector->last_progress < progress_seconds)
        return;
    collector->last_progress = now;
    of->run->seconds = now - collector->clock_zero;
    sink_tell(of->sink, (Event){EVENT_PROGRESS, .run = of->run});
}

void collector_run(const Collection *collection) {
    Run *run = collection->run;
    const double start = clock_seconds();
    Collector collector = {
        .of = *collection,
        .batch_end = &collector.batch,
        .stored_games = run->tally.games,
        .clock_zero = start - run->seconds,
        .last_commit = start,
        .last_progress = start,
    };
    bool stored = true;
    run->status = run_is_complete(run) ? RUN_DONE : RUN_RUNNING;
    while (stored && run->status == RUN_RUNNING) {
        Block *blocks = NULL;
        if (!schedule_collect(collection->schedule, progress_seconds / 2, &blocks))
            run->status = RUN_INTERRUPTED;
        const double looking = blocks && collection->match->witness ? vet(&collector, &blocks) : 0;
        add_to_batch(&collector, blocks);
        if (interrupt_requested()) { /* other machines hear of it only this way */
            collection->match->stop = true;
            schedule_close(collection->schedule);
        }
        const double now = clock_seconds();
        if (run->status == RUN_RUNNING && commit_is_due(&collector, now))
            stored = commit(&collector);
        report_progress(&collector, now);
        if (looking > 0 && run->status == RUN_RUNNING)
            clock_sleep(fmin(progress_seconds, PAUSE_PER_LOOK * looking));
    }
    collection->match->stop = true;
    schedule_close(collection->schedule);
    if (stored && commit_last(&collector))
        return;
    error_append(collection->error, "; then arena resume plays the rest");
    fail_run(&collector, ROLE_NONE);
}

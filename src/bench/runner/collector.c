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

/* Ends the run with the error that has just been set. */
static void fail_run(Collector *collector, Role culprit) {
    Run *run = collector->run;
    run->status = RUN_FAILED;
    run->culprit = culprit;
    run->test.verdict = VERDICT_NONE;
    secret_scrub(collector->error.message);
    str_replace(&run->failure, collector->error.message);
}

static void end_on_failure(Collector *collector, const Forfeit *failure) {
    Run *run = collector->run;
    Error *error = &collector->error;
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
    fail_run(collector, cause == CAUSE_NO_START ? failure->role : ROLE_NONE);
}

static void judge_forfeit(Collector *collector, const Forfeit *forfeit) {
    const Run *run = collector->run;
    Error *error = &collector->error;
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
static void absorb(Collector *collector, Block *block) {
    Run *run = collector->run;
    size_t games = 0;
    size_t forfeits = 0;
    const size_t failure = block->forfeits.count - 1;
    const char *blobs = text_string(&block->moves);
    while (games < block->count && run->status == RUN_RUNNING) {
        const PlayedGame *record = &block->games[games++];
        run_add_game(run, &record->result, record->luck);
        blobs += played_game_bytes(record);
        for (const char *info = blobs - record->info_size; info < blobs;
             info += strlen(info + 1) + 2)
            run_add_info(run, *info ? ROLE_B : ROLE_A, info + 1);
        if (run->plan.test.speed_margin > 0)
            run_add_slowness(run, record->slowness);
        /* Paired seeds are meant to give one game from both seats, which is no repeat. */
        const bool mirror = run->plan.paired_seeds && run->tally.games % 2 == 0;
        distinct_add(&collector->distinct,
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
        collector->match->tests_speed = false;
    if (block->broken_off && run->status == RUN_RUNNING)
        end_on_failure(collector, &block->forfeits.items[failure]);
}

static void add_to_batch(Collector *collector, Block *blocks) {
    for (*collector->batch_end = blocks; blocks; blocks = blocks->next) {
        absorb(collector, blocks);
        collector->batch_end = &blocks->next;
    }
}

/* Drops the blocks, and ends the run, if a player has changed. Returns how long it took to see. */
static double vet(Collector *collector, Block **blocks) {
    const double start = clock_seconds();
    if (!match_is_unchanged(collector->match, &collector->error)) {
        block_free(TAKE(*blocks));
        fail_run(collector, ROLE_NONE);
    }
    return clock_seconds() - start;
}

static bool commit(Collector *collector) {
    Run *run = collector->run;
    Store *store = collector->store;
    const uint64_t distinct = distinct_count(&collector->distinct);
    run->distinct_games = distinct < run->tally.games ? distinct : run->tally.games;
    collector->last_commit = clock_seconds();
    run->seconds = collector->last_commit - collector->clock_zero;
    if (run->tally.games > collector->stored_games)
        match_note_manifests(collector->match, run);
    const Batch batch = {collector->batch, match_keeps_moves(collector->match),
                         &collector->distinct};
    const bool stored = !store || store_commit(store, run, &batch, &collector->error);
    block_free(collector->batch);
    collector->batch = NULL;
    collector->batch_end = &collector->batch;
    collector->stored_games = run->tally.games;
    return stored;
}

/* The run's time includes the writing of its last games. */
static bool commit_last(Collector *collector) {
    Run *run = collector->run;
    Store *store = collector->store;
    if (!commit(collector))
        return false;
    run->seconds = clock_seconds() - collector->clock_zero;
    return !store || store_save_run(store, run, &collector->error);
}

static bool commit_is_due(const Collector *collector, double now) {
    const Run *run = collector->run;
    const uint64_t waiting = run->tally.games - collector->stored_games;
    return waiting >= BATCH_GAMES || (waiting && now - collector->last_commit >= batch_seconds);
}

static void report_progress(Collector *collector, double now, const Sink *sink) {
    AUTO_FREE char *warning = sink ? flight_take_warning(collector->flight) : NULL;
    if (warning)
        sink_say(sink, EVENT_WARNING, "%s", warning);
    if (now - collector->last_progress < progress_seconds)
        return;
    collector->last_progress = now;
    collector->run->seconds = now - collector->clock_zero;
    sink_tell(sink, (Event){EVENT_PROGRESS, .run = collector->run,
                            .in_flight = flight_games(collector->flight)});
}

static void stop_play(const Collector *collector) {
    collector->match->stop = true;
    schedule_close(collector->schedule);
}

void collector_begin(Collector *collector) {
    collector->batch_end = &collector->batch;
    collector->stored_games = collector->run->tally.games;
    collector->last_commit = collector->last_progress = clock_seconds();
    collector->clock_zero = collector->last_commit - collector->run->seconds;
}

bool collector_step(Collector *collector, double seconds, const Sink *sink) {
    Run *run = collector->run;
    Block *blocks = NULL;
    const bool more = schedule_collect(collector->schedule, seconds, &blocks);
    if (run->status != RUN_RUNNING) {
        block_free(blocks);
        return more;
    }
    if (!more || run_is_complete(run))
        run->status = run_is_complete(run) ? RUN_DONE : RUN_INTERRUPTED;
    const double looking = blocks && collector->match->witness ? vet(collector, &blocks) : 0;
    add_to_batch(collector, blocks);
    if (interrupt_requested() ||
        run->status != RUN_RUNNING) /* other machines hear of it only this way */
        stop_play(collector);
    const double now = clock_seconds();
    report_progress(collector, now, sink);
    if (run->status == RUN_RUNNING ? commit_is_due(collector, now) && !commit(collector)
                                   : !commit_last(collector)) {
        error_append(&collector->error, "; then arena resume plays the rest");
        fail_run(collector, ROLE_NONE);
        stop_play(collector);
    }
    if (looking > 0 && run->status == RUN_RUNNING)
        clock_sleep(fmin(seconds, PAUSE_PER_LOOK * looking));
    return more;
}

/* Games that follow from the seed are not worth keeping if they take a moment to play again. */
void collector_keep_early_games(Collector *collector) {
    const Run *run = collector->run;
    const Match *match = collector->match;
    Block *early = schedule_take_rest(collector->schedule);
    double games = 0;
    for (const Block *block = early; block; block = block->next)
        games += (double)block->count;
    const bool keeps = games > 0 && run->status != RUN_DONE &&
                       (match->witness ? match_is_unchanged(match, &(Error){0})
                                       : games * run->seconds > (double)run->tally.games);
    if (keeps)
        match_note_manifests(match, collector->run);
    if (collector->store &&
        (keeps || collector->had_early_games)) /* if this fails, they are played again */
        store_save_early_games(collector->store, collector->run, keeps ? early : NULL, &(Error){0});
    block_free(early);
}

#include "bench/runner/run_play.h"

#include "base/clock.h"
#include "bench/runner/cluster.h"
#include "process/log.h"

#include <inttypes.h>
#include <pthread.h>

static const double range_seconds = 0.02;
static const double progress_seconds = 0.1;

/* A kill loses at most a batch, and the games that are waiting on an earlier one. */
static const double batch_seconds = 0.5;
enum { BATCH_GAMES = 131072 };
enum { PAUSE_PER_LOOK = 50 }; /* so that looking at the players' files takes 2% of a core */

struct Playing {
    const Runner *runner;
    Run *run;
    Match *match;
    Distinct distinct;
    Schedule *schedule;
    WorkSource source;
    pthread_t feeder; /* of the cluster */
    bool has_feeder;

    Error error;  /* if the run ends as RUN_FAILED */
    Block *batch; /* tallied, but not yet stored */
    Block **batch_end;
    uint64_t stored_games;
    bool is_unstored;  /* a commit has failed, so the run is ahead of its rows */
    double clock_zero; /* when the run would have started, had it never been broken off */
    double last_commit, last_progress;
};

static void playing_free(Playing *playing) {
    if (playing->runner->store)
        store_release_run(playing->runner->store, playing->run->id);
    if (playing->schedule)
        schedule_free(playing->schedule);
    free(playing->source.flight);
    distinct_free(&playing->distinct);
    match_close(playing->match);
    free(playing);
}
CLEANUP_POINTER(Playing, playing_free);

static void stop_play(const Playing *playing) {
    playing->match->stop = true;
    schedule_close(playing->schedule);
}

/* ---- Starting ---- */

static Range claim_here(void *schedule, uint64_t wanted, bool waits) {
    return schedule_claim(schedule, wanted, waits);
}

static void hand_in_here(void *schedule, Block *block) {
    schedule_hand_in(schedule, block);
}

static void *feed_cluster(void *context) {
    const Playing *playing = context;
    cluster_feed(playing->runner->cluster, playing->match, playing->schedule);
    schedule_count_workers(playing->schedule, -1);
    return NULL;
}

/* If the other machines are not to play, they are told so, and the run fails. */
static void start_feeder(Playing *playing, bool are_ready) {
    schedule_count_workers(playing->schedule, 1);
    const int cause = are_ready ? pthread_create(&playing->feeder, NULL, feed_cluster, playing) : 0;
    if ((playing->has_feeder = are_ready && cause == 0))
        return;
    if (cause)
        error_set(&playing->error, ERROR_SYSTEM, "cannot start a thread: %s", strerror(cause));
    run_fail(playing->run, ROLE_NONE, &playing->error);
    stop_play(playing);
    feed_cluster(playing);
}

static void start_workers(Playing *playing, Block *early) {
    const Runner *runner = playing->runner;
    Run *run = playing->run;
    const uint64_t left = run->plan.games - run->tally.games;
    const int wanted = left > 0 && left < (uint64_t)runner->threads ? (int)left : runner->threads;
    run->threads = match_fit_threads(playing->match, wanted);
    log_file_add(spawner_log(runner->spawner), "# run %" PRId64 ": %s, A is %s, B is %s", run->id,
                 run->plan.game, run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    const bool are_ready =
        runner->cluster && cluster_open_match(runner->cluster, run, &run->threads, &playing->error);
    playing->schedule =
        schedule_new(run->tally.games, run->plan.games, run->threads, run->plan.summary_only);
    for (Block *next = NULL; early; early = next) {
        next = early->next;
        schedule_hand_in(playing->schedule, early);
    }
    if (runner->cluster)
        start_feeder(playing, are_ready);
    playing->source = (WorkSource){playing->match,    claim_here,    hand_in_here,
                                   playing->schedule, range_seconds, flight_new()};
    playing->batch_end = &playing->batch;
    playing->stored_games = run->tally.games;
    playing->last_commit = playing->last_progress = clock_seconds();
    playing->clock_zero = playing->last_commit - run->seconds;
    crew_add(runner->crew, &playing->source, playing->match->threads);
}

Playing *run_start(const Runner *runner, Run *run, Error *error) {
    AUTO(Match) *match = match_open(runner, &run->plan, &run->culprit, error);
    if (!match && error->kind == ERROR_SYSTEM) /* such as no memory for a player's table */
        run->culprit = ROLE_NONE;
    if (!match || !match_watch(runner, match, error))
        return NULL;
    const bool is_new = run->status == RUN_PLANNED;
    if (is_new) {
        run->origin = runner->origin;
        origin_set_time(&run->origin);
    }
    run->status = RUN_RUNNING;
    run->culprit = ROLE_NONE;
    str_replace(&run->failure, NULL);
    AUTO(Playing) *playing = memory_copy(
        &(Playing){runner, run, TAKE(match), .distinct = distinct_new()}, sizeof *playing);
    Block *early = NULL;
    if (runner->store && !(store_begin_run(runner->store, run, &playing->distinct, error) &&
                           (is_new || store_load_early_games(runner->store, run, &early, error))))
        return NULL;
    start_workers(playing, early);
    return TAKE(playing);
}

/* ---- Collecting ---- */

static void fail_to_store(Playing *playing) {
    error_append(&playing->error, "; then arena resume plays the rest");
    run_fail(playing->run, ROLE_NONE, &playing->error);
    playing->is_unstored = true;
    stop_play(playing);
}

/* The run's time includes the writing of its games. */
static void commit(Playing *playing) {
    Run *run = playing->run;
    Store *store = playing->runner->store;
    const uint64_t distinct = distinct_count(&playing->distinct);
    run->distinct_games = distinct < run->tally.games ? distinct : run->tally.games;
    playing->last_commit = clock_seconds();
    if (run->tally.games > playing->stored_games)
        witness_note(playing->match->witness, run);
    const Batch batch = {playing->batch, match_keeps_moves(playing->match), &playing->distinct};
    if (store && !store_commit(store, run, &batch, &playing->error))
        fail_to_store(playing);
    run->seconds = clock_seconds() - playing->clock_zero;
    block_free(TAKE(playing->batch));
    playing->batch_end = &playing->batch;
    playing->stored_games = run->tally.games;
}

bool run_step(Playing *playing, double seconds) {
    Run *run = playing->run;
    Block *blocks = NULL;
    const bool more = schedule_collect(playing->schedule, seconds, &blocks);
    if (run->status != RUN_RUNNING) {
        block_free(blocks);
        return more;
    }
    if (!more || run_is_complete(run))
        run->status = run_is_complete(run) ? RUN_DONE : RUN_INTERRUPTED;
    const double start = clock_seconds();
    const bool looks = blocks && playing->match->witness;
    if (looks && !match_is_unchanged(playing->match, &playing->error)) {
        block_free(TAKE(blocks));
        run_fail(run, ROLE_NONE, &playing->error);
    }
    const double looking = looks ? clock_seconds() - start : 0;
    for (*playing->batch_end = blocks; blocks; blocks = blocks->next) {
        run_add_block(run, blocks, &playing->distinct, &playing->error);
        playing->batch_end = &blocks->next;
    }
    if (run->slowdown.verdict != VERDICT_NONE)
        playing->match->tests_speed = false;
    if (interrupt_requested() || run->status != RUN_RUNNING)
        stop_play(playing); /* other machines hear of it only this way */
    const double now = clock_seconds();
    run->seconds = now - playing->clock_zero;
    if (seconds > 0 && now - playing->last_progress >= progress_seconds) {
        playing->last_progress = now;
        sink_tell(
            &playing->runner->sink,
            (Event){EVENT_PROGRESS, .run = run, .in_flight = flight_games(playing->source.flight)});
    }
    const uint64_t waiting = run->tally.games - playing->stored_games;
    if (run->status != RUN_RUNNING || waiting >= BATCH_GAMES ||
        (waiting > 0 && now - playing->last_commit >= batch_seconds))
        commit(playing);
    if (looking > 0 && run->status == RUN_RUNNING)
        clock_sleep(fmin(seconds, PAUSE_PER_LOOK * looking));
    return more;
}

/* Saves the run, and for a resume the games that finished while an earlier one had not, unless they
 * follow from the seed and take a moment to play again. A program may write as it ends. */
static void save_last(Playing *playing) {
    Run *run = playing->run;
    Store *store = playing->runner->store;
    const Match *match = playing->match;
    Block *early = schedule_take_rest(playing->schedule);
    double games = 0;
    for (const Block *block = early; block; block = block->next)
        games += (double)block->count;
    const bool keeps = games > 0 && run->status != RUN_DONE &&
                       (match->witness ? match_is_unchanged(match, &(Error){0})
                                       : games * run->seconds > (double)run->tally.games);
    if (keeps || run->status == RUN_DONE)
        witness_note(match->witness, run);
    if (store && !playing->is_unstored &&
        !store_save_early_games(store, run, keeps ? early : NULL, &playing->error))
        fail_to_store(playing);
    block_free(early);
}

bool run_finish(Playing *playing, Error *error) {
    AUTO(Playing) *own = playing;
    const Run *run = own->run;
    own->match->stop = true;
    while (run_step(own, RUN_STEP_SECONDS))
        continue;
    if (own->has_feeder)
        pthread_join(own->feeder, NULL);
    match_end_watch(own->match);
    save_last(own);
    sink_tell(&own->runner->sink, (Event){.kind = EVENT_PLAY_ENDS});
    if (run->status == RUN_FAILED)
        *error = own->error;
    return run->status == RUN_INTERRUPTED ? runner_interrupted(error) : run->status == RUN_DONE;
}

static bool direct(Runner *runner, void *run, Error *error) {
    Playing *playing = run_start(runner, run, error);
    while (playing && run_step(playing, RUN_STEP_SECONDS))
        continue;
    return playing && run_finish(playing, error);
}

bool run_play(const Runner *runner, Run *run, Error *error) {
    return crew_direct(runner, direct, run, error);
}

bool runner_interrupted(Error *error) {
    error_set(error, ERROR_INTERRUPTED,
              "interrupted; the finished games are stored, and arena resume plays the rest");
    return false;
}

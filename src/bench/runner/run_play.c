#include "bench/runner/run_play.h"

#include "bench/runner/cluster.h"
#include "bench/runner/collector.h"
#include "bench/runner/workers.h"
#include "process/log.h"
#include "process/spawner.h"

#include <inttypes.h>
#include <pthread.h>

static const double range_seconds = 0.02;

static Range claim_here(void *schedule, uint64_t wanted) {
    return schedule_claim(schedule, wanted);
}

static void hand_in_here(void *schedule, Block *block) {
    schedule_hand_in(schedule, block);
}

static void *collect(void *collection) {
    collector_run(collection);
    return NULL;
}

typedef struct {
    Cluster *cluster;
    Match *match;
    Schedule *schedule;
} Feed;

static void *feed_cluster(void *context) {
    const Feed *feed = context;
    cluster_feed(feed->cluster, feed->match, feed->schedule);
    return NULL;
}

static bool start_thread(pthread_t *thread, void *(*body)(void *), void *context, Error *error) {
    const int cause = pthread_create(thread, NULL, body, context);
    return cause == 0 || FAIL_SYSTEM(error, "cannot start a thread: %s", strerror(cause));
}

/* Does the collector's last duty when there is no collector. */
static void fail_unplayed(const Runner *runner, Run *run, const Error *error) {
    run->status = RUN_FAILED;
    str_replace(&run->failure, error->message);
    if (runner->store)
        store_save_run(runner->store, run, &(Error){0});
}

static bool play(const Runner *runner, Run *run, Match *match, Distinct *distinct, Error *error) {
    const uint64_t left = run->plan.games - run->tally.games;
    const int wanted = left > 0 && left < (uint64_t)runner->threads ? (int)left : runner->threads;
    const int threads = match_fit_threads(runner, match, wanted);
    run->threads = threads;
    log_file_add(spawner_log(runner->spawner), "# run %" PRId64 ": %s, A is %s, B is %s", run->id,
                 run->plan.game, run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    bool ok = !runner->cluster || cluster_open_match(runner->cluster, run, &run->threads, error);
    Schedule *schedule =
        schedule_new(run->tally.games, run->plan.games, run->threads, run->plan.summary_only);
    Collection collection = {run, match, schedule, distinct, error, runner->store, &runner->sink};
    Feed feed = {runner->cluster, match, schedule};
    pthread_t feeder;
    pthread_t collector;
    const bool feeding = ok && runner->cluster && start_thread(&feeder, feed_cluster, &feed, error);
    ok = ok && (feeding || !runner->cluster) &&
         start_thread(&collector, collect, &collection, error);
    if (ok) {
        workers_play((WorkSource){match, claim_here, hand_in_here, schedule, range_seconds},
                     threads);
    } else {
        match->stop = true;
        schedule_close(schedule);
    }
    if (feeding)
        pthread_join(feeder, NULL);
    else if (runner->cluster)
        feed_cluster(&feed);
    schedule_finish(schedule);
    if (ok)
        pthread_join(collector, NULL);
    else
        fail_unplayed(runner, run, error);
    schedule_free(schedule);
    match_end_watch(match);
    if (run->status == RUN_DONE && match->witness) { /* a program may write as it ends */
        match_note_manifests(match, run);
        if (runner->store && !store_save_run(runner->store, run, error))
            run->status = RUN_FAILED;
    }
    sink_tell(&runner->sink, (Event){.kind = EVENT_PLAY_ENDS});
    return run->status == RUN_INTERRUPTED ? runner_interrupted(error) : run->status == RUN_DONE;
}

static void begin(const Runner *runner, Run *run) {
    if (run->status == RUN_PLANNED) {
        run->origin = runner->origin;
        origin_set_time(&run->origin);
    }
    run->status = RUN_RUNNING;
    run->culprit = ROLE_NONE;
    str_replace(&run->failure, NULL);
}

bool run_play(const Runner *runner, Run *run, Error *error) {

    Match *match = match_open(runner, &run->plan, &run->culprit, error);
    if (!match) {
        if (error->kind == ERROR_SYSTEM) /* such as no memory for a player's table */
            run->culprit = ROLE_NONE;
        return false;
    }
    if (!match_watch(runner, match, error)) {
        match_close(match);
        return false;
    }
    Distinct distinct = distinct_new();
    begin(runner, run);

    const bool done = (!runner->store || store_begin_run(runner->store, run, &distinct, error)) &&
                      play(runner, run, match, &distinct, error);
    if (runner->store)
        store_release_run(runner->store, run->id);
    distinct_free(&distinct);
    match_close(match);
    return done;
}

bool runner_interrupted(Error *error) {
    error_set(error, ERROR_INTERRUPTED,
              "interrupted; the finished games are stored, and arena resume plays the rest");
    return false;
}

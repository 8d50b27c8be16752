#include "bench/runner/runner.h"

#include "base/str.h"
#include "bench/cluster/cluster.h"
#include "bench/runner/collector.h"
#include "bench/runner/cores.h"
#include "bench/runner/workers.h"
#include "engine/remote/link.h"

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

static void *feed_cluster(void *context) {
    const Collection *collection = context;
    cluster_feed(collection->runner->cluster, collection->match, collection->schedule);
    return NULL;
}

static bool start_thread(pthread_t *thread, void *(*body)(void *), Collection *collection) {
    const int cause = pthread_create(thread, NULL, body, collection);
    return cause == 0 ||
           FAIL_SYSTEM(collection->error, "cannot start a thread: %s", strerror(cause));
}

/* A worker's two players take turns, so between them they need one core. */
static void check_crowding(const Runner *runner, const Match *match, int threads) {
    if (!runner->on_crowding ||
        !(link_is_needed(match->entrants[ROLE_A]) || link_is_needed(match->entrants[ROLE_B])))
        return;
    const int cores = cores_present();
    if (threads > cores)
        runner->on_crowding(runner->context, threads, cores);
}

/* Does the collector's last duty when there is no collector. */
static void fail_unplayed(const Runner *runner, Run *run, const Error *error) {
    run->status = RUN_FAILED;
    str_replace(&run->failure, error->message);
    if (runner->store)
        store_save_run(runner->store, run, &(Error){0});
}

static bool play(const Runner *runner, Run *run, Match *match, Distinct *distinct, Error *error) {
    const uint64_t left = run->spec.games - run->tally.games;
    const int threads = left > 0 && left < (uint64_t)runner->threads ? (int)left : runner->threads;
    run->threads = threads;
    check_crowding(runner, match, threads);
    bool ok = !runner->cluster || cluster_open_match(runner->cluster, run, &run->threads, error);
    Schedule *schedule =
        schedule_new(run->tally.games, run->spec.games, run->threads, run->spec.summary_only);
    Collection collection = {runner, run, match, schedule, distinct, error};
    pthread_t feeder;
    pthread_t collector;
    const bool feeding = ok && runner->cluster && start_thread(&feeder, feed_cluster, &collection);
    ok = ok && (feeding || !runner->cluster) && start_thread(&collector, collect, &collection);
    if (ok) {
        workers_play(match, threads,
                     &(WorkSource){claim_here, hand_in_here, schedule, range_seconds});
    } else {
        match->stop = true;
        schedule_close(schedule);
    }
    if (feeding)
        pthread_join(feeder, NULL);
    else if (runner->cluster)
        feed_cluster(&collection);
    schedule_finish(schedule);
    if (ok)
        pthread_join(collector, NULL);
    else
        fail_unplayed(runner, run, error);
    schedule_free(schedule);
    return run->status == RUN_DONE;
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

bool runner_play(const Runner *runner, Run *run, Error *error) {
    Match *match = match_open(&run->spec, runner->spawner, &run->culprit, error);
    if (!match) {
        if (error->kind == ERROR_SYSTEM) /* such as no memory for a player's table */
            run->culprit = ROLE_NONE;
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

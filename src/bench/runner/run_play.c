#include "bench/runner/run_play.h"

#include "base/str.h"
#include "bench/runner/cluster.h"
#include "bench/runner/collector.h"
#include "bench/runner/runner.h"
#include "bench/runner/workers.h"
#include "engine/loaded/loaded.h"
#include "process/cores.h"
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

static int fit_threads(const Runner *runner, const Match *match, int wanted) {
    const int programs = match->entrants[ROLE_A]->strategy->separate +
                         match->entrants[ROLE_B]->strategy->separate +
                         (match->rules.source && loaded_of(match->rules.game)->slow);
    if (programs == 0)
        return wanted;
    const int threads = threads_with_programs(wanted, programs);
    const int cores = cores_present();
    const int each = match_cores(match);
    const bool crowded = threads > cores || (int64_t)threads * each > cores;
    AUTO(Text) warning = {0};
    if (threads < wanted)
        text_format(&warning,
                    "using %d thread%s, not %d: the limit on processes (ulimit -u) leaves no room "
                    "for more outside players%s",
                    threads, threads == 1 ? "" : "s", wanted, crowded ? "; " : "");
    if (crowded && each > 1)
        text_format(&warning,
                    "%d game%s at once, with an engine of %d threads, will need more than the %d "
                    "core%s, and players may run out of time; lower %s",
                    threads, threads == 1 ? "" : "s", each, cores, cores == 1 ? "" : "s",
                    each > cores ? "the engine's threads" : "--threads");
    else if (crowded)
        text_format(&warning,
                    "%d outside players will think at once on %d core%s, and may run out of time; "
                    "--threads %d gives each a core",
                    threads, cores, cores == 1 ? "" : "s", cores);
    if (warning.bytes && runner->on_warning)
        runner->on_warning(runner->context, warning.bytes);
    return threads;
}

int runner_fit_threads(const Runner *runner, Match *match, int wanted) {
    Phrase warning = {""};
    const int threads = match_pin(match, wanted, &warning);
    if (*warning.text && runner->on_warning)
        runner->on_warning(runner->context, warning.text);
    return fit_threads(runner, match, threads);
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
    const int threads = runner_fit_threads(runner, match, wanted);
    run->threads = threads;
    log_file_add(spawner_log(runner->spawner), "# run %" PRId64 ": %s, A is %s, B is %s", run->id,
                 run->plan.game, run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    bool ok = !runner->cluster || cluster_open_match(runner->cluster, run, &run->threads, error);
    Schedule *schedule =
        schedule_new(run->tally.games, run->plan.games, run->threads, run->plan.summary_only);
    Collection collection = {
        run, match, schedule, distinct, error, runner->store, runner->on_progress, runner->context};
    Feed feed = {runner->cluster, match, schedule};
    pthread_t feeder;
    pthread_t collector;
    const bool feeding = ok && runner->cluster && start_thread(&feeder, feed_cluster, &feed, error);
    ok = ok && (feeding || !runner->cluster) &&
         start_thread(&collector, collect, &collection, error);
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
        feed_cluster(&feed);
    schedule_finish(schedule);
    if (ok)
        pthread_join(collector, NULL);
    else
        fail_unplayed(runner, run, error);
    schedule_free(schedule);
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
    run->plan.loader = run->plan.game_source ? runner->loader : NULL;
    Match *match = match_open(&run->plan, runner->spawner, &run->culprit, error);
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

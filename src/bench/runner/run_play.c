#include "bench/runner/run_play.h"

#include "bench/runner/cluster.h"
#include "bench/runner/collector.h"
#include "bench/runner/workers.h"
#include "process/log.h"

#include <inttypes.h>
#include <pthread.h>

static const double range_seconds = 0.02;

struct Playing {
    const Runner *runner;
    Collector collector;
    WorkSource source;
    pthread_t feeder; /* of the cluster */
};

static Range claim_here(void *schedule, uint64_t wanted, bool waits) {
    return schedule_claim(schedule, wanted, waits);
}

static void hand_in_here(void *schedule, Block *block) {
    schedule_hand_in(schedule, block);
}

static void work(void *context, int place) {
    Playing *playing = context;
    match_work_at(playing->collector.match, place, worker_play, &playing->source);
    schedule_count_workers(playing->collector.schedule, -1);
}

static void *feed_cluster(void *context) {
    const Playing *playing = context;
    cluster_feed(playing->runner->cluster, playing->collector.match, playing->collector.schedule);
    schedule_count_workers(playing->collector.schedule, -1);
    return NULL;
}

/* If the other machines are not to play, they are told so. */
static bool start_feeder(Playing *playing, bool ok, Error *error) {
    schedule_count_workers(playing->collector.schedule, 1);
    const int cause = ok ? pthread_create(&playing->feeder, NULL, feed_cluster, playing) : 0;
    if (ok && cause == 0)
        return true;
    playing->collector.match->stop = true;
    schedule_close(playing->collector.schedule);
    feed_cluster(playing);
    return ok && FAIL_SYSTEM(error, "cannot start a thread: %s", strerror(cause));
}

static bool start_workers(Playing *playing, Crew *crew, Block *early, Error *error) {
    const Runner *runner = playing->runner;
    Collector *collector = &playing->collector;
    Run *run = collector->run;
    const uint64_t left = run->plan.games - run->tally.games;
    const int wanted = left > 0 && left < (uint64_t)runner->threads ? (int)left : runner->threads;
    const int threads = run->threads = match_fit_threads(runner, collector->match, wanted);
    log_file_add(spawner_log(runner->spawner), "# run %" PRId64 ": %s, A is %s, B is %s", run->id,
                 run->plan.game, run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    const bool ok =
        !runner->cluster || cluster_open_match(runner->cluster, run, &run->threads, error);
    collector->schedule =
        schedule_new(run->tally.games, run->plan.games, run->threads, run->plan.summary_only);
    collector->flight = flight_new(collector->match);
    collector->had_early_games = early != NULL;
    for (Block *next = NULL; early; early = next) {
        next = early->next;
        schedule_hand_in(collector->schedule, early);
    }
    if (runner->cluster && !start_feeder(playing, ok, error)) {
        run->status = RUN_FAILED;
        str_replace(&run->failure, error->message);
        if (runner->store)
            store_save_run(runner->store, run, &(Error){0});
        return false;
    }
    playing->source = (WorkSource){collector->match,    claim_here,    hand_in_here,
                                   collector->schedule, range_seconds, collector->flight};
    collector_begin(collector);
    schedule_count_workers(collector->schedule, threads);
    crew_add(crew, work, playing, threads);
    return true;
}

static void playing_free(Playing *playing) {
    Collector *collector = &playing->collector;
    if (collector->store)
        store_release_run(collector->store, collector->run->id);
    if (collector->schedule)
        schedule_free(collector->schedule);
    flight_free(collector->flight);
    distinct_free(&collector->distinct);
    match_close(collector->match);
    free(playing);
}
CLEANUP_POINTER(Playing, playing_free);

Playing *run_start(const Runner *runner, Crew *crew, Run *run, Error *error) {
    AUTO(Match) *match = match_open(runner, &run->plan, &run->culprit, error);
    if (!match && error->kind == ERROR_SYSTEM) /* such as no memory for a player's table */
        run->culprit = ROLE_NONE;
    if (!match || !match_watch(runner, match, error))
        return NULL;
    if (run->status == RUN_PLANNED) {
        run->origin = runner->origin;
        origin_set_time(&run->origin);
    }
    const bool is_resumed = run->status != RUN_PLANNED;
    run->status = RUN_RUNNING;
    run->culprit = ROLE_NONE;
    str_replace(&run->failure, NULL);
    AUTO(Playing) *playing = memory_new(1, sizeof *playing);
    playing->runner = runner;
    playing->collector =
        (Collector){run, TAKE(match), .store = runner->store, .distinct = distinct_new()};
    Block *early = NULL;
    const bool ok = !runner->store ||
                    (store_begin_run(runner->store, run, &playing->collector.distinct, error) &&
                     (!is_resumed || store_load_early_games(runner->store, run, &early, error)));
    return ok && start_workers(playing, crew, early, error) ? TAKE(playing) : NULL;
}

bool run_step(Playing *playing, double seconds) {
    return collector_step(&playing->collector, seconds,
                          seconds > 0 ? &playing->runner->sink : NULL);
}

bool run_finish(Playing *playing, Error *error) {
    AUTO(Playing) *own = playing;
    Collector *collector = &own->collector;
    Run *run = collector->run;
    collector->match->stop = true;
    while (collector_step(collector, RUN_STEP_SECONDS, NULL))
        continue;
    if (own->runner->cluster)
        pthread_join(own->feeder, NULL);
    match_end_watch(collector->match);
    collector_keep_early_games(collector);
    if (run->status == RUN_DONE && collector->match->witness) { /* a program may write as it ends */
        match_note_manifests(collector->match, run);
        if (collector->store && !store_save_run(collector->store, run, &collector->error))
            run->status = RUN_FAILED;
    }
    sink_tell(&own->runner->sink, (Event){.kind = EVENT_PLAY_ENDS});
    if (run->status == RUN_FAILED)
        *error = collector->error;
    return run->status == RUN_INTERRUPTED ? runner_interrupted(error) : run->status == RUN_DONE;
}

typedef struct {
    const Runner *runner;
    Run *run;
} LoneRun;

static bool direct(Crew *crew, void *context, Error *error) {
    const LoneRun *lone = context;
    Playing *playing = run_start(lone->runner, crew, lone->run, error);
    while (playing && run_step(playing, RUN_STEP_SECONDS))
        continue;
    return playing && run_finish(playing, error);
}

bool run_play(const Runner *runner, Run *run, Error *error) {
    return crew_direct(runner->threads, direct, &(LoneRun){runner, run}, error);
}

bool runner_interrupted(Error *error) {
    error_set(error, ERROR_INTERRUPTED,
              "interrupted; the finished games are stored, and arena resume plays the rest");
    return false;
}

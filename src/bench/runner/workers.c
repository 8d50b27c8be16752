#include "bench/runner/workers.h"

#include "base/clock.h"
#include "base/lock.h"

#include <omp.h>

/* A range that turns out slow is handed in piece by piece. */
static const double piece_seconds = 0.1;

static bool worth_a_look_at_the_clock(const Block *block) {
    return block->count % 64 == 0 || block->forfeits.count > 0;
}

static bool play_range(const WorkSource *source, Slot *slot, Range range) {
    const uint64_t end = range.first + range.count;
    bool ok = true;
    for (uint64_t next = range.first; ok && next < end;) {
        const Block *block = slot->block = block_new(next, end - next);
        const double deadline = clock_seconds() + piece_seconds;
        do
            ok = slot_play(slot, end - next - block->count);
        while (ok && next + block->count < end &&
               !(worth_a_look_at_the_clock(block) && clock_seconds() > deadline));
        next += block->count;
        source->hand_in(source->context, slot_take_block(slot));
    }
    return ok;
}

/* As worker number `place`, on its own cores if the match has claimed any. */
static void work(const WorkSource *source, int place) {
    cpu_set_t before;
    const bool pinned = pinning_enter(&source->match->pinning, place, &before);
    AUTO(Worker) worker = worker_new(source->match);
    AUTO(Slot) *slot = slot_new(source->match);
    slot->worker = &worker;
    for (Range range = flight_join(source, slot); range.count > 0;) {
        const double start = clock_seconds();
        if (!play_range(source, slot, range))
            break;
        const double growth = fmin(4, source->range_seconds / (clock_seconds() - start));
        range =
            source->claim(source->context, (uint64_t)fmax(1, (double)range.count * growth), true);
    }
    if (pinned)
        pinning_leave(&before);
}

void workers_play(WorkSource source, int threads) {
    source.flight = flight_new();
#pragma omp parallel num_threads(threads)
    work(&source, omp_get_thread_num());
    free(source.flight);
}

/* ---- A crew ---- */

typedef struct {
    const WorkSource *source;
    int place;
} Job;

struct Crew {
    pthread_mutex_t lock;
    pthread_cond_t change;
    VECTOR(Job) jobs;
    size_t taken, idle;
    bool is_dismissed;

    Runner runner;
    Director *direct;
    void *context;
    Error *error;
    bool ok;
};

void crew_add(Crew *crew, const WorkSource *source, int threads) {
    schedule_count_workers(source->context, threads);
    AUTO_LOCK(&crew->lock);
    for (int place = 0; place < threads; place++)
        vector_add(&crew->jobs, (Job){source, place});
    pthread_cond_broadcast(&crew->change);
}

bool crew_has_idle(Crew *crew) {
    AUTO_LOCK(&crew->lock);
    return crew->idle > crew->jobs.count - crew->taken;
}

/* It has no source once the crew is dismissed. */
static Job await_job(Crew *crew) {
    AUTO_LOCK(&crew->lock);
    for (crew->idle++; !crew->is_dismissed && crew->taken == crew->jobs.count;) {
        crew->taken = crew->jobs.count = 0;
        pthread_cond_wait(&crew->change, &crew->lock);
    }
    crew->idle--;
    return crew->is_dismissed ? (Job){0} : crew->jobs.items[crew->taken++];
}

static void *direct_and_dismiss(void *context) {
    Crew *crew = context;
    crew->ok = crew->direct(&crew->runner, crew->context, crew->error);
    AUTO_LOCK(&crew->lock);
    crew->is_dismissed = true;
    pthread_cond_broadcast(&crew->change);
    return NULL;
}

bool crew_direct(const Runner *runner, Director *direct, void *context, Error *error) {
    Crew crew = {PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 .runner = *runner,
                 direct,
                 context,
                 error};
    crew.runner.crew = &crew;
    pthread_t director;
    const int cause = pthread_create(&director, NULL, direct_and_dismiss, &crew);
    if (cause)
        return FAIL_SYSTEM(error, "cannot start a thread: %s", strerror(cause));
#pragma omp parallel num_threads(runner->threads)
    for (Job job; (job = await_job(&crew)).source;) {
        work(job.source, job.place);
        schedule_count_workers(job.source->context, -1);
    }
    pthread_join(director, NULL);
    vector_free(&crew.jobs);
    return crew.ok;
}

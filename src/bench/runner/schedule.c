#include "bench/runner/schedule.h"

#include "base/clock.h"

#include <pthread.h>

enum {
    RANGE_MAX = 8192,
    WINDOW_PER_WORKER = 65536,
    WINDOW_MAX = 1 << 19,
    LIGHT_WINDOW_MAX = 1 << 23
};

struct Schedule {
    pthread_mutex_t lock;
    pthread_cond_t room;    /* the window has moved, or the schedule has closed */
    pthread_cond_t arrival; /* the next block in order is there, or the last has been */
    uint64_t collected;     /* the first game that has not been given back */
    uint64_t claimed;       /* the first game that has not been handed out */
    uint64_t end;
    uint64_t window;
    uint64_t workers;
    Block *waiting; /* in index order, with gaps */
    bool finished;
};

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

Schedule *schedule_new(uint64_t first, uint64_t end, int workers, bool light) {
    Schedule *schedule = memory_new(1, sizeof *schedule);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_mutex_init(&schedule->lock, NULL);
    pthread_cond_init(&schedule->room, NULL);
    pthread_cond_init(&schedule->arrival, &monotonic);
    pthread_condattr_destroy(&monotonic);
    schedule->collected = schedule->claimed = first;
    schedule->end = end;
    schedule->workers = (uint64_t)workers;
    schedule->window =
        least((schedule->workers + 1) * WINDOW_PER_WORKER, light ? LIGHT_WINDOW_MAX : WINDOW_MAX);
    return schedule;
}

void schedule_free(Schedule *schedule) {
    block_free(schedule->waiting);
    pthread_mutex_destroy(&schedule->lock);
    pthread_cond_destroy(&schedule->room);
    pthread_cond_destroy(&schedule->arrival);
    free(schedule);
}

static bool is_full(const Schedule *schedule) {
    return schedule->claimed < schedule->end &&
           schedule->claimed - schedule->collected >= schedule->window;
}

/* Ranges shrink towards the end, so that the workers finish together. */
static Range take_range(Schedule *schedule, uint64_t wanted) {
    const uint64_t left = schedule->end - schedule->claimed;
    const uint64_t share = least(left, schedule->window / 2) / (2 * schedule->workers) + 1;
    const Range range = {schedule->claimed, least(least(wanted, RANGE_MAX), least(share, left))};
    schedule->claimed += range.count;
    return range;
}

Range schedule_claim(Schedule *schedule, uint64_t wanted) {
    pthread_mutex_lock(&schedule->lock);
    while (is_full(schedule))
        pthread_cond_wait(&schedule->room, &schedule->lock);
    const Range range = take_range(schedule, wanted);
    pthread_mutex_unlock(&schedule->lock);
    return range;
}

bool schedule_try_claim(Schedule *schedule, uint64_t wanted, Range *range) {
    pthread_mutex_lock(&schedule->lock);
    const bool has_room = !is_full(schedule);
    if (has_room)
        *range = take_range(schedule, wanted);
    pthread_mutex_unlock(&schedule->lock);
    return has_room;
}

static bool has_next(const Schedule *schedule) {
    return schedule->waiting && schedule->waiting->first == schedule->collected;
}

void schedule_hand_in(Schedule *schedule, Block *block) {
    const bool broken_off = block->broken_off;
    pthread_mutex_lock(&schedule->lock);
    Block **place = &schedule->waiting;
    while (*place && (*place)->first <= block->first)
        place = &(*place)->next;
    block->next = *place;
    *place = block;
    if (has_next(schedule))
        pthread_cond_signal(&schedule->arrival);
    pthread_mutex_unlock(&schedule->lock);
    if (broken_off)
        schedule_close(schedule);
}

void schedule_close(Schedule *schedule) {
    pthread_mutex_lock(&schedule->lock);
    schedule->end = schedule->claimed;
    pthread_cond_broadcast(&schedule->room);
    pthread_mutex_unlock(&schedule->lock);
}

void schedule_finish(Schedule *schedule) {
    pthread_mutex_lock(&schedule->lock);
    schedule->finished = true;
    pthread_cond_signal(&schedule->arrival);
    pthread_mutex_unlock(&schedule->lock);
}

bool schedule_collect(Schedule *schedule, double seconds, Block **blocks) {
    const uint64_t until = clock_nanoseconds() + (uint64_t)(seconds * 1e9);
    const struct timespec deadline = {(time_t)(until / 1000000000), (long)(until % 1000000000)};
    pthread_mutex_lock(&schedule->lock);
    for (int late = 0; !late && !has_next(schedule) && !schedule->finished;)
        late = pthread_cond_timedwait(&schedule->arrival, &schedule->lock, &deadline);
    Block **last = blocks;
    for (; has_next(schedule); last = &(*last)->next) {
        *last = schedule->waiting;
        schedule->waiting = (*last)->next;
        schedule->collected += (*last)->count;
    }
    *last = NULL;
    const bool more = *blocks || !schedule->finished;
    pthread_cond_broadcast(&schedule->room);
    pthread_mutex_unlock(&schedule->lock);
    return more;
}

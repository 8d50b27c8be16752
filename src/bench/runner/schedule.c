#include "bench/runner/schedule.h"

#include "base/clock.h"
#include "base/lock.h"

#include <search.h>
#include <sys/param.h>

enum { RANGE_MAX = 8192, WINDOW_PER_WORKER = 65536 };
enum { WINDOW_MAX = 1 << 19, LIGHT_WINDOW_MAX = 1 << 23 };

struct Schedule {
    pthread_mutex_t lock;
    pthread_cond_t room;    /* the window has moved, or the schedule has closed */
    pthread_cond_t arrival; /* the next block in order is there, or the last has been */
    uint64_t collected;     /* the first game that has not been given back */
    uint64_t claimed;       /* the first game that has not been handed out */
    uint64_t end;
    uint64_t window;
    uint64_t workers;
    void *waiting;      /* a tree of blocks, for tsearch */
    uint64_t handed_in; /* the game after the last that has been */
    int working;
};

static int by_first(const void *a, const void *b) {
    const uint64_t first = ((const Block *)a)->first;
    return (first > ((const Block *)b)->first) - (first < ((const Block *)b)->first);
}

static Block *find(const Schedule *schedule, uint64_t first) {
    Block *const *found = tfind(&(Block){.first = first}, &schedule->waiting, by_first);
    return found ? *found : NULL;
}

Block *schedule_take_rest(Schedule *schedule) {
    Block *rest = NULL;
    while (schedule->waiting) {
        Block *block = *(Block **)schedule->waiting;
        tdelete(block, &schedule->waiting, by_first);
        block->next = rest;
        rest = block;
    }
    return rest;
}

Schedule *schedule_new(uint64_t first, uint64_t end, int workers, bool light) {
    const uint64_t window =
        MIN(((uint64_t)workers + 1) * WINDOW_PER_WORKER, light ? LIGHT_WINDOW_MAX : WINDOW_MAX);
    const Schedule schedule = {PTHREAD_MUTEX_INITIALIZER,
                               PTHREAD_COND_INITIALIZER,
                               PTHREAD_COND_INITIALIZER,
                               first,
                               first,
                               end,
                               window,
                               .workers = (uint64_t)workers};
    return memory_copy(&schedule, sizeof schedule);
}

void schedule_free(Schedule *schedule) {
    block_free(schedule_take_rest(schedule));

    free(schedule);
}

static bool is_full(const Schedule *schedule) {
    return schedule->claimed < schedule->end &&
           schedule->claimed - schedule->collected >= schedule->window;
}

/* Ranges shrink towards the end, so that the workers finish together. */
static Range take_range(Schedule *schedule, uint64_t wanted) {
    while (schedule->claimed < MIN(schedule->handed_in, schedule->end) &&
           find(schedule, schedule->claimed))
        schedule->claimed++;
    const uint64_t left = schedule->end - schedule->claimed;
    const uint64_t share = MIN(left, schedule->window / 2) / (2 * schedule->workers) + 1;
    const uint64_t most = schedule->claimed < schedule->handed_in ? 1 : RANGE_MAX;
    const Range range = {schedule->claimed, MIN(MIN(wanted, most), MIN(share, left)), false};
    schedule->claimed += range.count;
    return range;
}

Range schedule_claim(Schedule *schedule, uint64_t wanted, bool waits) {
    AUTO_LOCK(&schedule->lock);
    while (waits && is_full(schedule))
        pthread_cond_wait(&schedule->room, &schedule->lock);
    return is_full(schedule) ? (Range){.is_deferred = true} : take_range(schedule, wanted);
}

void schedule_hand_in(Schedule *schedule, Block *block) {
    const bool broken_off = block->broken_off;
    pthread_mutex_lock(&schedule->lock);
    tsearch(block, &schedule->waiting, by_first);
    schedule->handed_in = MAX(schedule->handed_in, block->first + block->count);
    if (block->first == schedule->collected)
        pthread_cond_signal(&schedule->arrival);
    pthread_mutex_unlock(&schedule->lock);
    if (broken_off)
        schedule_close(schedule);
}

void schedule_close(Schedule *schedule) {
    AUTO_LOCK(&schedule->lock);
    schedule->end = MIN(schedule->end, schedule->claimed);
    pthread_cond_broadcast(&schedule->room);
}

void schedule_count_workers(Schedule *schedule, int change) {
    AUTO_LOCK(&schedule->lock);
    schedule->working += change;
    pthread_cond_signal(&schedule->arrival);
}

bool schedule_collect(Schedule *schedule, double seconds, Block **blocks) {
    const uint64_t until = clock_nanoseconds() + (uint64_t)(seconds * 1e9);
    const struct timespec deadline = {(time_t)(until / 1000000000), (long)(until % 1000000000)};
    AUTO_LOCK(&schedule->lock);
    for (int late = 0; !late && !find(schedule, schedule->collected) && schedule->working > 0;)
        late =
            pthread_cond_clockwait(&schedule->arrival, &schedule->lock, CLOCK_MONOTONIC, &deadline);
    Block **last = blocks;
    for (; (*last = find(schedule, schedule->collected)); last = &(*last)->next) {
        tdelete(*last, &schedule->waiting, by_first);
        schedule->collected += (*last)->count;
    }
    schedule->claimed = MAX(schedule->claimed, MIN(schedule->collected, schedule->end));
    pthread_cond_broadcast(&schedule->room);
    return *blocks || schedule->working > 0;
}

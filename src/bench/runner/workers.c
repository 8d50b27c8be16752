#include "bench/runner/workers.h"

#include "base/clock.h"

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
            ok = slot_play(slot);
        while (ok && next + block->count < end &&
               !(worth_a_look_at_the_clock(block) && clock_seconds() > deadline));
        next += block->count;
        source->hand_in(source->context, slot_take_block(slot));
    }
    return ok;
}

void worker_play(void *source) {
    const WorkSource *from = source;
    AUTO(Worker) worker = worker_new(from->match);
    AUTO(Slot) *slot = slot_new(from->match);
    slot->worker = &worker;
    for (Range range = flight_join(from, slot); range.count > 0;) {
        const double start = clock_seconds();
        if (!play_range(from, slot, range))
            break;
        const double growth = fmin(4, from->range_seconds / (clock_seconds() - start));
        range = from->claim(from->context, (uint64_t)fmax(1, (double)range.count * growth), true);
    }
}

void workers_play(WorkSource source, int threads) {
    match_on_workers(source.match, threads, worker_play, &source);
}

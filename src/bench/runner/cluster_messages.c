#include "bench/runner/cluster_messages.h"

#include "base/clock.h"

#include <math.h>

void message_pause(double idle_seconds) {
    clock_sleep(fmin(0.001, 0.00002 + idle_seconds / 8));
}

void message_wait(Wire *wire, int tag, Message *message) {
    const double start = clock_seconds();
    while (!wire_poll(wire, tag, message))
        message_pause(clock_seconds() - start);
}

/* The struct itself, whose pointers then mean nothing, followed by what they point to. */
void message_pack_block(const Block *block, Text *bytes) {
    text_add_bytes(bytes, block, sizeof *block);
    text_add_bytes(bytes, block->games, block->count * sizeof *block->games);
    text_add_bytes(bytes, block->forfeits, block->forfeit_count * sizeof *block->forfeits);
    text_add_bytes(bytes, block->samples, block->sample_count * sizeof *block->samples);
    text_add_bytes(bytes, block->moves.bytes, block->moves.length);
}

static void *take(const char **at, size_t size) {
    *at += size;
    return memory_copy(*at - size, size);
}

Block *message_unpack_block(const Text *bytes) {
    const char *at = bytes->bytes;
    Block *block = take(&at, sizeof *block);
    block->next = NULL;
    block->games = take(&at, block->count * sizeof *block->games);
    block->capacity = block->count;
    block->forfeits = take(&at, block->forfeit_count * sizeof *block->forfeits);
    block->forfeit_capacity = block->forfeit_count;
    block->samples = take(&at, block->sample_count * sizeof *block->samples);
    block->sample_capacity = block->sample_count;
    const size_t move_bytes = block->moves.length;
    block->moves = (Text){0};
    text_add_bytes(&block->moves, at, move_bytes);
    return block;
}

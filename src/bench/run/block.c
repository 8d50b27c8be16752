#include "bench/run/block.h"

#include <stdlib.h>

Block *block_new(uint64_t first, size_t expected) {
    Block *block = memory_new(1, sizeof *block);
    block->first = first;
    block->games = memory_reserve(NULL, &block->capacity, expected, sizeof *block->games);
    return block;
}

void block_free(Block *block) {
    for (Block *next = NULL; block; block = next) {
        next = block->next;
        free(block->games);
        text_free(&block->moves);
        free(block->forfeits);
        free(block->samples);
        free(block);
    }
}

void block_add_forfeit(Block *block, Role role, const Violation *violation) {
    block->forfeits = memory_reserve(block->forfeits, &block->forfeit_capacity,
                                     block->forfeit_count + 1, sizeof(Forfeit));
    block->forfeits[block->forfeit_count++] =
        (Forfeit){block->first + block->count, role, *violation};
}

void block_add_sample(Block *block, GeneratorSample sample) {
    block->samples = memory_reserve(block->samples, &block->sample_capacity,
                                    block->sample_count + 1, sizeof sample);
    block->samples[block->sample_count++] = sample;
}

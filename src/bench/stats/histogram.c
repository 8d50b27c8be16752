#include "bench/stats/histogram.h"

#include <math.h>

uint64_t histogram_floor(size_t bucket) {
    const size_t shift = bucket < 2 * HISTOGRAM_STEPS ? 0 : bucket / HISTOGRAM_STEPS - 1;
    return (uint64_t)(bucket - shift * HISTOGRAM_STEPS) << shift;
}

double histogram_quantile(const Histogram *histogram, double fraction) {
    uint64_t total = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        total += histogram->counts[i];
    uint64_t seen = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        seen += histogram->counts[i];
        if (seen > 0 && (double)seen >= fraction * (double)total)
            return (double)(histogram_floor(i) + histogram_floor(i + 1) - 1) / 2;
    }
    return NAN;
}

/* ---- Large results ---- */

/* The place of `points`, or else the first free one. */
static size_t place_of(const LargeResults *large, int points) {
    size_t place = 0;
    while (place < large->count && large->points[place] != points)
        place++;
    return place;
}

void large_results_add(LargeResults *large, int16_t points, uint64_t games) {
    const size_t place = place_of(large, points);
    if (place == large->count && place < LARGE_RESULTS_MAX)
        large->points[large->count++] = points;
    *(place < large->count ? &large->games[place] : &large->others) += games;
}

uint64_t large_results_at(const LargeResults *large, int points) {
    const size_t place = place_of(large, points);
    return place < large->count ? large->games[place] : 0;
}

/* ---- Different hashes ---- */

enum { SLOTS = 2 * DISTINCT_EXACT, LEVEL_MAX = 40 };

Distinct distinct_new(void) {
    return (Distinct){.slots = memory_new(SLOTS, sizeof(uint64_t))};
}

void distinct_free(Distinct *distinct) {
    free(distinct->slots);
    *distinct = (Distinct){0};
}

static void keep_half(Distinct *distinct) {
    Distinct half = distinct_new();
    half.level = distinct->level + 1;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (distinct->slots[slot])
            distinct_add(&half, distinct->slots[slot]);
    free(distinct->slots);
    *distinct = half;
}

void distinct_add(Distinct *distinct, uint64_t hash) {
    if (hash > UINT64_MAX >> distinct->level)
        return;
    hash += hash == 0;
    size_t slot = hash % SLOTS;
    for (; distinct->slots[slot]; slot = (slot + 1) % SLOTS)
        if (distinct->slots[slot] == hash)
            return;
    distinct->slots[slot] = hash;
    if (++distinct->count > DISTINCT_EXACT)
        keep_half(distinct);
}

uint64_t distinct_count(const Distinct *distinct) {
    const uint64_t count = (uint64_t)distinct->count << distinct->level;
    return distinct->level > 0 && count <= DISTINCT_EXACT ? DISTINCT_EXACT + 1 : count;
}

/* The level, then the hashes, as little-endian words. */
void distinct_save(const Distinct *distinct, Text *bytes) {
    AUTO_FREE uint64_t *words = memory_new(distinct->count + 2, sizeof *words);
    size_t count = 0;
    words[count++] = distinct->level;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        words[count] = distinct->slots[slot];
        count += distinct->slots[slot] != 0;
    }
    text_add_bytes(bytes, words, count * sizeof *words);
}

bool distinct_load(Distinct *distinct, const void *bytes, size_t size) {
    uint64_t word = 0;
    if (size == 0 || size % sizeof word || size > (DISTINCT_EXACT + 1) * sizeof word)
        return false;
    memcpy(&word, bytes, sizeof word);
    if (word > LEVEL_MAX)
        return false;
    distinct->level = (unsigned)word;
    for (size_t at = sizeof word; at < size; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        distinct_add(distinct, word);
    }
    return true;
}

/* Each loop keeps a tile of sums in registers while rows stream past it. */
#include "games/backgammon/td/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

enum { LANES = 16, SCREEN_VECTORS = SCREEN_WIDTH / LANES, TILE_VECTORS = 8 };

#define HELPER static ALWAYS_INLINE CPU_MODERN

HELPER __m256i load(const int16_t *from, size_t vector) {
    return _mm256_loadu_si256((const __m256i *)from + vector);
}

CPU_MODERN static void add_rows(const int16_t *table, size_t width,
                                const uint8_t rows[BOARD_CHECKERS], int16_t *sums) {
    for (size_t at = 0; at < width; at += SCREEN_WIDTH) {
        __m256i tile[SCREEN_VECTORS];
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            tile[v] = load(sums + at, v);
        for (size_t i = 0; i < BOARD_CHECKERS; i++)
            UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
                tile[v] = _mm256_add_epi16(tile[v], load(table + rows[i] * width + at, v));
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            _mm256_storeu_si256((__m256i *)(sums + at) + v, tile[v]);
    }
}

HELPER void swap_row(__m256i *tile, size_t vectors, const int16_t *off, const int16_t *on) {
    UNROLLED (size_t v = 0; v < vectors; v++)
        tile[v] = _mm256_add_epi16(tile[v], _mm256_sub_epi16(load(on, v), load(off, v)));
}

HELPER int32_t add_lanes(__m256i lanes) {
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xB1)));
}

CPU_MODERN static void screen_moves(const Screen *screen, const int16_t *sums, const Board *board,
                                    const Move *moves, size_t count, int32_t *scores) {
    for (size_t i = 0; i < count; i++) {
        Board after = *board;
        RowChanges changes;
        board_play(&after, moves[i], &changes);
        __m256i tile[SCREEN_VECTORS];
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            tile[v] = load(sums, v);
        for (size_t k = 0; k < changes.count; k++)
            swap_row(tile, SCREEN_VECTORS, screen->board[changes.off[k]],
                     screen->board[changes.on[k]]);
        __m256i total = _mm256_setzero_si256();
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++) {
            const __m256i units = _mm256_max_epi16(tile[v], _mm256_setzero_si256());
            total = _mm256_add_epi32(total, _mm256_madd_epi16(units, load(screen->output, v)));
        }
        scores[i] = add_lanes(total);
    }
}

/* Bit i is set if feature i is not zero. */
HELPER uint32_t features_present(const Features *features) {
    const __m256i bytes = _mm256_packs_epi16(load(features->values, 0), load(features->values, 1));
    const __m256i in_order = _mm256_permute4x64_epi64(bytes, 0xD8);
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(in_order, _mm256_setzero_si256()));
}

HELPER void first_layer(const Net *net, const int16_t *sums, const RowChanges *changes,
                        const Features *features, __m256i *units) {
    const uint32_t present = features_present(features);
    const size_t width = net->width;
    for (size_t at = 0; at < width; at += TILE_VECTORS * LANES) {
        __m256i tile[TILE_VECTORS];
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            tile[v] = load(sums + at, v);
        for (size_t k = 0; k < changes->count; k++)
            swap_row(tile, TILE_VECTORS, net->board + changes->off[k] * width + at,
                     net->board + changes->on[k] * width + at);
        for (uint32_t left = present; left; left &= left - 1) {
            const __m256i value = _mm256_set1_epi16(features->values[bits_lowest(left)]);
            const int16_t *row = net->features + bits_lowest(left) * width + at;
            UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
                tile[v] = _mm256_add_epi16(tile[v], _mm256_mulhrs_epi16(value, load(row, v)));
        }
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            units[at / LANES + v] = _mm256_max_epi16(tile[v], _mm256_setzero_si256());
    }
}

/* Lists the pairs of units that are not both zero, and returns their number. It writes up to four
 * entries more. */
HELPER size_t list_active_pairs(const __m256i *units, size_t width, uint16_t *pairs) {
    /* The places of the bits of 0 to 15, in 16 bits each. */
    static const uint64_t places[16] = {
        0, 0,       1,       0x10000,     2,       0x20000,     0x20001,     0x200010000,
        3, 0x30000, 0x30001, 0x300010000, 0x30002, 0x300020000, 0x300020001, 0x3000200010000};
    size_t count = 0;
    uint64_t first = 0;
    for (size_t v = 0; v < width / LANES; v++) {
        const __m256i silent = _mm256_cmpeq_epi32(units[v], _mm256_setzero_si256());
        const unsigned active = ~(unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(silent));
        UNROLLED (unsigned shift = 0; shift < 8; shift += 4) {
            const uint64_t four = first + places[active >> shift & 15];
            memcpy(pairs + count, &four, sizeof four);
            count += bits_count(active >> shift & 15);
            first += 0x4000400040004;
        }
    }
    return count;
}

/* Works out eight units for each of `vectors`, from number `at` on. */
HELPER void later_units(const Layer *layer, const __m256i *inputs, const uint16_t *pairs,
                        size_t count, size_t at, size_t vectors, __m256i *units) {
    __m256i totals[TILE_VECTORS];
    UNROLLED (size_t v = 0; v < vectors; v++)
        totals[v] = _mm256_setzero_si256();
    for (size_t i = 0; i < count; i++) {
        const __m256i both = _mm256_set1_epi32(((const int32_t *)inputs)[pairs[i]]);
        const int16_t *row = layer->factors + 2 * (pairs[i] * layer->width + at);
        UNROLLED (size_t v = 0; v < vectors; v++)
            totals[v] = _mm256_add_epi32(totals[v], _mm256_madd_epi16(both, load(row, v)));
    }
    UNROLLED (size_t v = 0; v < vectors; v++) {
        const __m128i bias = _mm_loadu_si128((const __m128i *)(layer->bias + at) + v);
        const __m256i sums = _mm256_add_epi32(_mm256_srai_epi32(totals[v], FACTOR_BITS),
                                              _mm256_cvtepi16_epi32(bias));
        totals[v] = _mm256_max_epi32(sums, _mm256_srai_epi32(sums, NET_LEAK_SHIFT));
    }
    UNROLLED (size_t v = 0; v < vectors / 2; v++)
        units[at / LANES + v] =
            _mm256_permute4x64_epi64(_mm256_packs_epi32(totals[2 * v], totals[2 * v + 1]), 0xD8);
}

HELPER void later_layers(const Net *net, int16_t units[LAYERS_MAX][WIDTH_MAX],
                         int32_t logits[OUTPUTS]) {
    for (size_t i = 0; i < net->later_count; i++) {
        const Layer *layer = &net->later[i];
        const __m256i *inputs = (const __m256i *)units[i];
        uint16_t pairs[WIDTH_MAX / 2 + 4];
        const size_t count = list_active_pairs(inputs, layer->inputs, pairs);
        size_t at = 0;
        for (; at + 2 * WIDTH_STEP <= layer->width; at += 2 * WIDTH_STEP)
            later_units(layer, inputs, pairs, count, at, 8, (__m256i *)units[i + 1]);
        if (at < layer->width)
            later_units(layer, inputs, pairs, count, at, 4, (__m256i *)units[i + 1]);
    }
    const Layer *last = &net->output;
    UNROLLED (size_t i = 0; i < OUTPUTS; i++) {
        const int16_t *row = last->factors + i * last->inputs;
        __m256i total = _mm256_setzero_si256();
        for (size_t v = 0; v < last->inputs / LANES; v++)
            total = _mm256_add_epi32(
                total, _mm256_madd_epi16(load(units[net->later_count], v), load(row, v)));
        logits[i] = add_lanes(total);
    }
}

CPU_MODERN static void forward(const Net *net, const int16_t *sums, const RowChanges *changes,
                               const Features *features, int32_t logits[OUTPUTS]) {
    alignas(32) int16_t units[LAYERS_MAX][WIDTH_MAX];
    first_layer(net, sums, changes, features, (__m256i *)units[0]);
    later_layers(net, units, logits);
}

#endif

const Kernels *kernels_avx2(void) {
#ifdef __x86_64__
    static const Kernels kernels = {features_modern, add_rows, screen_moves, forward};
    if (cpu_is_modern())
        return &kernels;
#endif
    return NULL;
}

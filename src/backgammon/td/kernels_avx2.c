/* Each loop keeps a tile of sums in registers while rows stream past it. */
#include "backgammon/td/kernels.h"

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
    for (size_t at = 0; at < NET_WIDTH; at += TILE_VECTORS * LANES) {
        __m256i tile[TILE_VECTORS];
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            tile[v] = load(sums + at, v);
        for (size_t k = 0; k < changes->count; k++)
            swap_row(tile, TILE_VECTORS, net->board[changes->off[k]] + at,
                     net->board[changes->on[k]] + at);
        for (uint32_t left = present; left; left &= left - 1) {
            const __m256i value = _mm256_set1_epi16(features->values[bits_lowest(left)]);
            const int16_t *row = net->features[bits_lowest(left)] + at;
            UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
                tile[v] = _mm256_add_epi16(tile[v], _mm256_mulhrs_epi16(value, load(row, v)));
        }
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            units[at / LANES + v] = _mm256_max_epi16(tile[v], _mm256_setzero_si256());
    }
}

/* Bit i is set if either of units 2i and 2i + 1 is active, for 128 units. */
HELPER uint64_t active_pairs(const __m256i *units) {
    uint64_t active = 0;
    UNROLLED (size_t v = 0; v < 8; v++) {
        const __m256i pairs = _mm256_cmpgt_epi32(units[v], _mm256_setzero_si256());
        active |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(pairs)) << 8 * v;
    }
    return active;
}

HELPER void middle_layer(const Net *net, const __m256i *first, __m256i middle[2]) {
    _Static_assert(NET_MIDDLE == 2 * LANES, "four vectors of totals become two of units");
    __m256i totals[4] = {0};
    for (size_t at = 0; at < NET_WIDTH / 2; at += 64)
        for (uint64_t left = active_pairs(first + at / 8); left; left &= left - 1) {
            const size_t pair = at + bits_lowest(left);
            const __m256i both = _mm256_set1_epi32(((const int32_t *)first)[pair]);
            const int16_t *row = (const int16_t *)net->middle[pair];
            UNROLLED (size_t v = 0; v < 4; v++)
                totals[v] = _mm256_add_epi32(totals[v], _mm256_madd_epi16(both, load(row, v)));
        }
    UNROLLED (size_t v = 0; v < 4; v++) {
        const __m128i bias = _mm_loadu_si128((const __m128i *)net->middle_bias + v);
        const __m256i sums = _mm256_add_epi32(_mm256_srai_epi32(totals[v], FACTOR_BITS),
                                              _mm256_cvtepi16_epi32(bias));
        totals[v] = _mm256_max_epi32(sums, _mm256_srai_epi32(sums, NET_LEAK_SHIFT));
    }
    UNROLLED (size_t v = 0; v < 2; v++)
        middle[v] =
            _mm256_permute4x64_epi64(_mm256_packs_epi32(totals[2 * v], totals[2 * v + 1]), 0xD8);
}

CPU_MODERN static void forward(const Net *net, const int16_t *sums, const RowChanges *changes,
                               const Features *features, int32_t logits[OUTPUTS]) {
    __m256i first[NET_WIDTH / LANES];
    __m256i middle[2];
    first_layer(net, sums, changes, features, first);
    middle_layer(net, first, middle);
    UNROLLED (size_t output = 0; output < OUTPUTS; output++)
        logits[output] =
            add_lanes(_mm256_add_epi32(_mm256_madd_epi16(middle[0], load(net->output[output], 0)),
                                       _mm256_madd_epi16(middle[1], load(net->output[output], 1))));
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

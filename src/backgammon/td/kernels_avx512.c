/* A whole layer fits in registers here, so each row is read in one pass. */
#include "backgammon/td/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

enum { LANES = 32, SCREEN_VECTORS = SCREEN_WIDTH / LANES, NET_VECTORS = NET_WIDTH / LANES };

_Static_assert(FEATURES == (int)LANES && NET_MIDDLE == (int)LANES, "each is one vector");

#define HELPER static ALWAYS_INLINE CPU_WIDE

HELPER __m512i load(const int16_t *from, size_t vector) {
    return _mm512_loadu_si512(from + vector * LANES);
}

CPU_WIDE static void add_rows(const int16_t *table, size_t width,
                              const uint8_t rows[BOARD_CHECKERS], int16_t *sums) {
    for (size_t at = 0; at < width; at += SCREEN_WIDTH) {
        __m512i tile[SCREEN_VECTORS];
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            tile[v] = load(sums + at, v);
        for (size_t i = 0; i < BOARD_CHECKERS; i++)
            UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
                tile[v] = _mm512_add_epi16(tile[v], load(table + rows[i] * width + at, v));
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            _mm512_storeu_si512(sums + at + v * LANES, tile[v]);
    }
}

/* The sums after a move, from those before it. A row of `table` is `vectors` long. */
HELPER void change_rows(const int16_t *table, size_t vectors, const int16_t *sums,
                        const RowChanges *changes, __m512i *units) {
    UNROLLED (size_t v = 0; v < vectors; v++)
        units[v] = load(sums, v);
    for (size_t k = 0; k < changes->count; k++) {
        const int16_t *off = table + changes->off[k] * vectors * LANES;
        const int16_t *on = table + changes->on[k] * vectors * LANES;
        UNROLLED (size_t v = 0; v < vectors; v++)
            units[v] = _mm512_add_epi16(units[v], _mm512_sub_epi16(load(on, v), load(off, v)));
    }
}

HELPER __m512i rectify(__m512i sums) {
    return _mm512_max_epi16(sums, _mm512_setzero_si512());
}

/* gcc's _mm512_reduce_add_epi32 adds the last two lanes as ints, which must not overflow. */
HELPER int32_t add_lanes(__m512i lanes) {
    lanes = _mm512_add_epi32(lanes, _mm512_shuffle_i32x4(lanes, lanes, 0x4E));
    lanes = _mm512_add_epi32(lanes, _mm512_shuffle_i32x4(lanes, lanes, 0xB1));
    __m128i sum = _mm512_castsi512_si128(lanes);
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xB1)));
}

CPU_WIDE static void screen_moves(const Screen *screen, const int16_t *sums, const Board *board,
                                  const Move *moves, size_t count, int32_t *scores) {
    for (size_t i = 0; i < count; i++) {
        Board after = *board;
        RowChanges changes;
        board_play(&after, moves[i], &changes);
        __m512i units[SCREEN_VECTORS];
        change_rows((const int16_t *)screen->board, SCREEN_VECTORS, sums, &changes, units);
        __m512i total = _mm512_setzero_si512();
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            total = _mm512_add_epi32(total,
                                     _mm512_madd_epi16(rectify(units[v]), load(screen->output, v)));
        scores[i] = add_lanes(total);
    }
}

typedef struct {
    __m512i units[NET_VECTORS];
    uint64_t active_pairs[NET_WIDTH / 128]; /* bit i: either of units 2i and 2i + 1 is active */
} FirstLayer;

HELPER void first_layer(const Net *net, const int16_t *sums, const RowChanges *changes,
                        const Features *features, FirstLayer *layer) {
    __m512i units[NET_VECTORS];
    change_rows((const int16_t *)net->board, NET_VECTORS, sums, changes, units);
    const __m512i values = load(features->values, 0);
    for (uint32_t left = _mm512_test_epi16_mask(values, values); left; left &= left - 1) {
        const __m512i value = _mm512_set1_epi16(features->values[bits_lowest(left)]);
        const int16_t *row = net->features[bits_lowest(left)];
        UNROLLED (size_t v = 0; v < NET_VECTORS; v++)
            units[v] = _mm512_add_epi16(units[v], _mm512_mulhrs_epi16(value, load(row, v)));
    }
    memset(layer->active_pairs, 0, sizeof layer->active_pairs);
    UNROLLED (size_t v = 0; v < NET_VECTORS; v++) {
        layer->units[v] = rectify(units[v]);
        const uint64_t active = _mm512_test_epi32_mask(layer->units[v], layer->units[v]);
        layer->active_pairs[v / 4] |= active << 16 * (v % 4);
    }
}

HELPER __m512i middle_layer(const Net *net, const FirstLayer *first) {
    __m512i totals[2] = {0};
    for (size_t word = 0; word < COUNT_OF(first->active_pairs); word++)
        for (uint64_t left = first->active_pairs[word]; left; left &= left - 1) {
            const size_t pair = 64 * word + bits_lowest(left);
            const __m512i both = _mm512_set1_epi32(((const int32_t *)first->units)[pair]);
            const int16_t *row = (const int16_t *)net->middle[pair];
            UNROLLED (size_t v = 0; v < 2; v++)
                totals[v] = _mm512_add_epi32(totals[v], _mm512_madd_epi16(both, load(row, v)));
        }
    __m256i halves[2];
    UNROLLED (size_t v = 0; v < 2; v++) {
        const __m256i bias = _mm256_loadu_si256((const __m256i *)net->middle_bias + v);
        const __m512i sums = _mm512_add_epi32(_mm512_srai_epi32(totals[v], FACTOR_BITS),
                                              _mm512_cvtepi16_epi32(bias));
        halves[v] =
            _mm512_cvtsepi32_epi16(_mm512_max_epi32(sums, _mm512_srai_epi32(sums, NET_LEAK_SHIFT)));
    }
    return _mm512_inserti64x4(_mm512_castsi256_si512(halves[0]), halves[1], 1);
}

CPU_WIDE static void forward(const Net *net, const int16_t *sums, const RowChanges *changes,
                             const Features *features, int32_t logits[OUTPUTS]) {
    FirstLayer first;
    first_layer(net, sums, changes, features, &first);
    const __m512i middle = middle_layer(net, &first);
    UNROLLED (size_t output = 0; output < OUTPUTS; output++)
        logits[output] = add_lanes(_mm512_madd_epi16(middle, load(net->output[output], 0)));
}

#endif

const Kernels *kernels_avx512(void) {
#ifdef __x86_64__
    static const Kernels kernels = {features_modern, add_rows, screen_moves, forward};
    if (cpu_is_wide())
        return &kernels;
#endif
    return NULL;
}

/* As kernels_avx2.c, with vectors twice as long. */
#include "games/backgammon/td/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

enum { LANES = 32, SCREEN_VECTORS = SCREEN_WIDTH / LANES, TILE_VECTORS = FIRST_WIDTH_STEP / LANES };

_Static_assert(FEATURES == (int)LANES, "the features are one vector");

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

/* So many vectors of the sums after a move, from those before it. */
HELPER void change_rows(const int16_t *table, size_t width, size_t vectors, const int16_t *sums,
                        const RowChanges *changes, __m512i *units) {
    UNROLLED (size_t v = 0; v < vectors; v++)
        units[v] = load(sums, v);
    for (size_t k = 0; k < changes->count; k++) {
        const int16_t *off = table + changes->off[k] * width;
        const int16_t *on = table + changes->on[k] * width;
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
        change_rows((const int16_t *)screen->board, SCREEN_WIDTH, SCREEN_VECTORS, sums, &changes,
                    units);
        __m512i total = _mm512_setzero_si512();
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            total = _mm512_add_epi32(total,
                                     _mm512_madd_epi16(rectify(units[v]), load(screen->output, v)));
        scores[i] = add_lanes(total);
    }
}

/* The pairs of units that are not both zero, and where their rows of factors begin. */
typedef struct {
    size_t count;
    int32_t values[WIDTH_MAX / 2], rows[WIDTH_MAX / 2];
} Active;

HELPER void list_active(const Layer *layer, const int16_t *inputs, Active *active) {
    const __m512i row_size = _mm512_set1_epi32(2 * (int)layer->width);
    __m512i rows = _mm512_mullo_epi32(
        row_size, _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    size_t count = 0;
    for (size_t v = 0; v < layer->inputs / LANES; v++) {
        const __m512i pairs = load(inputs, v);
        const __mmask16 mask = _mm512_test_epi32_mask(pairs, pairs);
        _mm512_storeu_si512(active->values + count, _mm512_maskz_compress_epi32(mask, pairs));
        _mm512_storeu_si512(active->rows + count, _mm512_maskz_compress_epi32(mask, rows));
        count += bits_count(mask);
        rows = _mm512_add_epi32(rows, _mm512_slli_epi32(row_size, 4));
    }
    active->count = count;
}

/* Works out sixteen units for each of `vectors`, from number `at` on. */
HELPER void later_units(const Layer *layer, const Active *active, size_t at, size_t vectors,
                        int16_t *units) {
    __m512i totals[8];
    UNROLLED (size_t v = 0; v < vectors; v++)
        totals[v] = _mm512_setzero_si512();
    for (size_t i = 0; i < active->count; i++) {
        const __m512i both = _mm512_set1_epi32(active->values[i]);
        const int16_t *row = layer->factors + 2 * at + active->rows[i];
        UNROLLED (size_t v = 0; v < vectors; v++)
            totals[v] = _mm512_add_epi32(totals[v], _mm512_madd_epi16(both, load(row, v)));
    }
    UNROLLED (size_t v = 0; v < vectors; v++) {
        const __m256i bias = _mm256_loadu_si256((const __m256i *)(layer->bias + at) + v);
        const __m512i sums = _mm512_add_epi32(_mm512_srai_epi32(totals[v], FACTOR_BITS),
                                              _mm512_cvtepi16_epi32(bias));
        const __m512i leaked = _mm512_max_epi32(sums, _mm512_srai_epi32(sums, NET_LEAK_SHIFT));
        _mm256_storeu_si256((__m256i *)(units + at) + v, _mm512_cvtsepi32_epi16(leaked));
    }
}

HELPER void later_layer(const Layer *layer, const int16_t *inputs, int16_t *units) {
    Active active;
    list_active(layer, inputs, &active);
    size_t at = 0;
    for (; at + 4 * WIDTH_STEP <= layer->width; at += 4 * WIDTH_STEP)
        later_units(layer, &active, at, 8, units);
    for (; at < layer->width; at += WIDTH_STEP)
        later_units(layer, &active, at, 2, units);
}

CPU_WIDE static void forward(const Net *net, const int16_t *sums, const RowChanges *changes,
                             const Features *features, int32_t logits[OUTPUTS]) {
    alignas(64) int16_t units[LAYERS_MAX][WIDTH_MAX];
    const __m512i values = load(features->values, 0);
    const uint32_t present = _mm512_test_epi16_mask(values, values);
    const size_t width = net->width;
    for (size_t at = 0; at < width; at += FIRST_WIDTH_STEP) {
        __m512i tile[TILE_VECTORS];
        change_rows(net->board + at, width, TILE_VECTORS, sums + at, changes, tile);
        for (uint32_t left = present; left; left &= left - 1) {
            const __m512i value = _mm512_set1_epi16(features->values[bits_lowest(left)]);
            const int16_t *row = net->features + bits_lowest(left) * width + at;
            UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
                tile[v] = _mm512_add_epi16(tile[v], _mm512_mulhrs_epi16(value, load(row, v)));
        }
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            _mm512_storeu_si512(units[0] + at + v * LANES, rectify(tile[v]));
    }
    for (size_t i = 0; i < net->later_count; i++)
        later_layer(&net->later[i], units[i], units[i + 1]);
    const Layer *last = &net->output;
    UNROLLED (size_t i = 0; i < OUTPUTS; i++) {
        const int16_t *row = last->factors + i * last->inputs;
        __m512i total = _mm512_setzero_si512();
        for (size_t v = 0; v < last->inputs / LANES; v++)
            total = _mm512_add_epi32(
                total, _mm512_madd_epi16(load(units[net->later_count], v), load(row, v)));
        logits[i] = add_lanes(total);
    }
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

#include "engine/td/kernels.h"

static void add_rows(const int16_t *restrict table, size_t width,
                     const uint8_t rows[BOARD_CHECKERS], int16_t *restrict sums) {
    for (size_t i = 0; i < BOARD_CHECKERS; i++)
        for (size_t unit = 0; unit < width / 64 * 64; unit++)
            sums[unit] = (int16_t)(sums[unit] + table[rows[i] * width + unit]);
}

static ALWAYS_INLINE void change_rows(const int16_t *restrict table, size_t width,
                                      const RowChanges *changes, int16_t *restrict sums) {
    for (size_t i = 0; i < changes->count; i++) {
        const int16_t *off = table + changes->off[i] * width;
        const int16_t *on = table + changes->on[i] * width;
        for (size_t unit = 0; unit < width; unit++)
            sums[unit] = (int16_t)(sums[unit] - off[unit] + on[unit]);
    }
}

static ALWAYS_INLINE void rectify(int16_t *sums, size_t width) {
    for (size_t unit = 0; unit < width; unit++)
        sums[unit] = (int16_t)(sums[unit] > 0 ? sums[unit] : 0);
}

static ALWAYS_INLINE int32_t dot(const int16_t *a, const int16_t *b, size_t width) {
    uint32_t total = 0;
    for (size_t unit = 0; unit < width; unit++)
        total += (uint32_t)(a[unit] * b[unit]);
    return (int32_t)total;
}

static void screen_moves(const Screen *screen, const int16_t *sums, const Board *board,
                         const Move *moves, size_t count, int32_t *scores) {
    for (size_t i = 0; i < count; i++) {
        Board after = *board;
        RowChanges changes;
        int16_t units[SCREEN_WIDTH];
        board_play(&after, moves[i], &changes);
        memcpy(units, sums, sizeof units);
        change_rows((const int16_t *)screen->board, SCREEN_WIDTH, &changes, units);
        rectify(units, SCREEN_WIDTH);
        scores[i] = dot(units, screen->output, SCREEN_WIDTH);
    }
}

_Static_assert(FEATURE_ONE << FACTOR_BITS >> 15 == 1 << SUM_BITS, "a rounded product is a sum");

static void forward(const Net *net, const int16_t *sums, const RowChanges *changes,
                    const Features *features, int32_t middle[NET_MIDDLE]) {
    int16_t units[NET_WIDTH];
    memcpy(units, sums, sizeof units);
    change_rows((const int16_t *)net->board, NET_WIDTH, changes, units);
    for (size_t i = 0; i < FEATURES; i++) {
        const int16_t value = features->values[i];
        if (value == 0)
            continue;
        for (size_t unit = 0; unit < NET_WIDTH; unit++)
            units[unit] =
                (int16_t)(units[unit] + (((net->features[i][unit] * value >> 14) + 1) >> 1));
    }
    rectify(units, NET_WIDTH);
    for (size_t i = 0; i < NET_MIDDLE; i++)
        middle[i] = dot(units, net->middle[i], NET_WIDTH);
}

const Kernels kernels_portable = {features_portable, add_rows, screen_moves, forward};

#include "games/backgammon/td/kernels.h"

static void add_rows(const int16_t *restrict table, size_t width,
                     const uint8_t rows[BOARD_CHECKERS], int16_t *restrict sums) {
    for (size_t at = 0; at < width; at += SCREEN_WIDTH)
        for (size_t i = 0; i < BOARD_CHECKERS; i++) {
            const int16_t *row = table + rows[i] * width + at;
            for (size_t unit = 0; unit < SCREEN_WIDTH; unit++)
                sums[at + unit] = (int16_t)(sums[at + unit] + row[unit]);
        }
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

static void first_layer(const Net *net, const RowChanges *changes, const Features *features,
                        int16_t *restrict units) {
    const size_t width = net->width / FIRST_WIDTH_STEP * FIRST_WIDTH_STEP; /* for the vectoriser */
    change_rows(net->board, width, changes, units);
    for (size_t i = 0; i < FEATURES; i++) {
        const int16_t value = features->values[i];
        if (value == 0)
            continue;
        const int16_t *row = net->features + i * width;
        for (size_t unit = 0; unit < width; unit++)
            units[unit] = (int16_t)(units[unit] + (((row[unit] * value >> 14) + 1) >> 1));
    }
    rectify(units, width);
}

/* Works out WIDTH_STEP units, from number `at` on. */
static void later_units(const Layer *layer, const int16_t *inputs, size_t at, int16_t *units) {
    uint32_t totals[WIDTH_STEP] = {0};
    for (size_t pair = 0; pair < layer->inputs / 2; pair++) {
        const int16_t even = inputs[2 * pair];
        const int16_t odd = inputs[2 * pair + 1];
        if (even == 0 && odd == 0)
            continue;
        const int16_t *row = layer->factors + 2 * (pair * layer->width + at);
        for (size_t i = 0; i < WIDTH_STEP; i++)
            totals[i] += (uint32_t)(even * row[2 * i]) + (uint32_t)(odd * row[2 * i + 1]);
    }
    for (size_t i = 0; i < WIDTH_STEP; i++) {
        const int32_t sum = ((int32_t)totals[i] >> FACTOR_BITS) + layer->bias[at + i];
        const int32_t unit = sum > 0 ? sum : sum >> NET_LEAK_SHIFT;
        units[at + i] = (int16_t)(unit > INT16_MAX   ? INT16_MAX
                                  : unit < INT16_MIN ? INT16_MIN
                                                     : unit);
    }
}

static void forward(const Net *net, const int16_t *sums, const RowChanges *changes,
                    const Features *features, int32_t logits[OUTPUTS]) {
    int16_t units[LAYERS_MAX][WIDTH_MAX];
    memcpy(units[0], sums, net->width * sizeof *sums);
    first_layer(net, changes, features, units[0]);
    for (size_t i = 0; i < net->later_count; i++)
        for (size_t at = 0; at < net->later[i].width; at += WIDTH_STEP)
            later_units(&net->later[i], units[i], at, units[i + 1]);
    const Layer *last = &net->output;
    for (size_t i = 0; i < OUTPUTS; i++)
        logits[i] = dot(units[net->later_count], last->factors + i * last->inputs, last->inputs);
}

const Kernels kernels_portable = {features_portable, add_rows, screen_moves, forward};

const Kernels *kernels_best(void) {
#ifdef __x86_64__
    if (cpu_is_modern())
        return cpu_is_wide() ? &kernels_avx512 : &kernels_avx2;
#endif
    return &kernels_portable;
}

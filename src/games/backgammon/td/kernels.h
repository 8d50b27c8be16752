/* The inner loops of inference, in plain C, for AVX2 and for AVX-512. Sums wrap around instead of
 * saturating, so that their order does not matter and all give the same bits for any weights. */
#pragma once

#include "games/backgammon/td/weights.h"

typedef struct {
    void (*describe)(const Blockades *blockades, const Board *board, Features *features);

    /* Adds a board's rows of `table` to `width` sums, a multiple of SCREEN_WIDTH. */
    void (*add_rows)(const int16_t *table, size_t width, const uint8_t rows[BOARD_CHECKERS],
                     int16_t *sums);

    /* Scores each move from `board`, whose sums are `sums`, in SUM_BITS + FACTOR_BITS places. */
    void (*screen)(const Screen *screen, const int16_t *sums, const Board *board, const Move *moves,
                   size_t count, int32_t *scores);

    /* The outputs before their bias and sigmoid, in as many places. */
    void (*forward)(const Net *net, const int16_t *sums, const RowChanges *changes,
                    const Features *features, int32_t logits[OUTPUTS]);
} Kernels;

/* The second is only where cpu_is_modern(), and the third where cpu_is_wide(). */
extern const Kernels kernels_portable, kernels_avx2, kernels_avx512;

/* The fastest that this CPU can run. */
const Kernels *kernels_best(void);

/* The kernels for any length of vector. Each loop keeps a tile of sums in registers while rows
 * stream past it. The file that includes this one has defined:
 *
 *     KERNELS, TARGET    the name of the table, and the CPU that it is for
 *     Vector, Half       a register, and half of one
 *     V(name)            the intrinsic of that name for a Vector
 *
 * and the functions that the instruction sets do in different ways. */
#pragma once

enum {
    LANES = sizeof(Vector) / sizeof(int16_t),
    SCREEN_VECTORS = SCREEN_WIDTH / LANES,
    FIRST_VECTORS = FIRST_WIDTH_STEP / LANES,
    LATER_VECTORS = 8, /* of totals, which are twice as wide as units */
};

HELPER Vector load(const int16_t *from, size_t vector) {
    return ((const Vector *)from)[vector];
}

TARGET static void add_rows(const int16_t *table, size_t width, const uint8_t rows[BOARD_CHECKERS],
                            int16_t *sums) {
    for (size_t at = 0; at < width; at += SCREEN_WIDTH) {
        Vector tile[SCREEN_VECTORS];
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            tile[v] = load(sums + at, v);
        for (size_t i = 0; i < BOARD_CHECKERS; i++)
            UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
                tile[v] = V(add_epi16)(tile[v], load(table + rows[i] * width + at, v));
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            ((Vector *)(sums + at))[v] = tile[v];
    }
}

/* So many vectors of the sums after a move, from those before it. */
HELPER void change_rows(const int16_t *table, size_t width, size_t vectors, const int16_t *sums,
                        const RowChanges *changes, Vector *tile) {
    UNROLLED (size_t v = 0; v < vectors; v++)
        tile[v] = load(sums, v);
    for (size_t k = 0; k < changes->count; k++) {
        const int16_t *off = table + changes->off[k] * width;
        const int16_t *on = table + changes->on[k] * width;
        UNROLLED (size_t v = 0; v < vectors; v++)
            tile[v] = V(add_epi16)(tile[v], V(sub_epi16)(load(on, v), load(off, v)));
    }
}

/* Adds the products of `a` and `b`, in pairs, to `totals`. */
HELPER Vector add_products(Vector totals, Vector a, Vector b) {
    return V(add_epi32)(totals, V(madd_epi16)(a, b));
}

HELPER int32_t add_lanes(Vector lanes) {
    const __m256i eight = fold(lanes);
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xB1)));
}

TARGET static void screen_moves(const Screen *screen, const int16_t *sums, const Board *board,
                                const Move *moves, size_t count, int32_t *scores) {
    for (size_t i = 0; i < count; i++) {
        Board after = *board;
        RowChanges changes;
        board_play(&after, moves[i], &changes);
        Vector tile[SCREEN_VECTORS];
        change_rows((const int16_t *)screen->board, SCREEN_WIDTH, SCREEN_VECTORS, sums, &changes,
                    tile);
        Vector total = {0};
        UNROLLED (size_t v = 0; v < SCREEN_VECTORS; v++)
            total =
                add_products(total, V(max_epi16)(tile[v], (Vector){0}), load(screen->output, v));
        scores[i] = add_lanes(total);
    }
}

/* Works out half a vector of units for each of `vectors`, from number `at` on. */
HELPER void later_units(const Layer *layer, const Active *active, size_t at, size_t vectors,
                        int16_t *units) {
    Vector totals[LATER_VECTORS];
    UNROLLED (size_t v = 0; v < vectors; v++)
        totals[v] = (Vector){0};
    for (size_t i = 0; i < active->count; i++) {
        const Vector both = V(set1_epi32)(active_values(active, i));
        const int16_t *row = layer->factors + 2 * at + active_row(active, i, layer->width);
        UNROLLED (size_t v = 0; v < vectors; v++)
            totals[v] = add_products(totals[v], both, load(row, v));
    }
    UNROLLED (size_t v = 0; v < vectors; v++) {
        const Vector bias = V(cvtepi16_epi32)(((const Half *)(layer->bias + at))[v]);
        const Vector sums = V(add_epi32)(V(srai_epi32)(totals[v], FACTOR_BITS), bias);
        totals[v] = V(max_epi32)(sums, V(srai_epi32)(sums, NET_LEAK_SHIFT));
    }
    UNROLLED (size_t v = 0; v < vectors / 2; v++)
        ((Vector *)(units + at))[v] = in_order(V(packs_epi32)(totals[2 * v], totals[2 * v + 1]));
}

TARGET static void forward(const Net *net, const int16_t *sums, const RowChanges *changes,
                           const Features *features, int32_t logits[OUTPUTS]) {
    alignas(64) int16_t units[LAYERS_MAX][WIDTH_MAX];
    const uint32_t present = features_present((const Vector *)features->values);
    const size_t width = net->width;
    for (size_t at = 0; at < width; at += FIRST_WIDTH_STEP) {
        Vector tile[FIRST_VECTORS];
        change_rows(net->board + at, width, FIRST_VECTORS, sums + at, changes, tile);
        for (uint32_t left = present; left; left &= left - 1) {
            const Vector value = V(set1_epi16)(features->values[bits_lowest(left)]);
            const int16_t *row = net->features + bits_lowest(left) * width + at;
            UNROLLED (size_t v = 0; v < FIRST_VECTORS; v++)
                tile[v] = V(add_epi16)(tile[v], V(mulhrs_epi16)(value, load(row, v)));
        }
        UNROLLED (size_t v = 0; v < FIRST_VECTORS; v++)
            ((Vector *)(units[0] + at))[v] = V(max_epi16)(tile[v], (Vector){0});
    }
    for (size_t i = 0; i < net->later_count; i++) {
        const Layer *layer = &net->later[i];
        Active active;
        list_active(layer, (const Vector *)units[i], &active);
        size_t at = 0;
        for (; at + LATER_VECTORS * LANES / 2 <= layer->width; at += LATER_VECTORS * LANES / 2)
            later_units(layer, &active, at, LATER_VECTORS, units[i + 1]);
        for (; at < layer->width; at += WIDTH_STEP)
            later_units(layer, &active, at, 2 * WIDTH_STEP / LANES, units[i + 1]);
    }
    const Layer *last = &net->output;
    UNROLLED (size_t i = 0; i < OUTPUTS; i++) {
        const int16_t *row = last->factors + i * last->inputs;
        Vector total = {0};
        for (size_t v = 0; v < last->inputs / LANES; v++)
            total = add_products(total, load(units[net->later_count], v), load(row, v));
        logits[i] = add_lanes(total);
    }
}

const Kernels KERNELS = {features_modern, add_rows, screen_moves, forward};

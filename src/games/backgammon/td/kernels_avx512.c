/* As kernels_avx2.c, with vectors twice as long. */
#include "games/backgammon/td/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNELS kernels_avx512
#define TARGET CPU_WIDE
#define HELPER static ALWAYS_INLINE TARGET
#define V(name) _mm512_##name
typedef __m512i_u Vector;
typedef __m256i_u Half;

HELPER __m256i fold(Vector totals) {
    return _mm256_add_epi32(_mm512_castsi512_si256(totals), _mm512_extracti64x4_epi64(totals, 1));
}

HELPER Vector in_order(Vector packed) {
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
}

HELPER uint32_t features_present(const Vector *values) {
    _Static_assert(sizeof(Features) == sizeof(Vector), "the features are one vector");
    return _mm512_test_epi16_mask(*values, *values);
}

typedef struct {
    size_t count;
    int32_t values[WIDTH_MAX / 2], rows[WIDTH_MAX / 2];
} Active;

HELPER void list_active(const Layer *layer, const Vector *inputs, Active *active) {
    const Vector row_size = _mm512_set1_epi32(2 * (int)layer->width);
    Vector rows = _mm512_mullo_epi32(
        row_size, _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    size_t count = 0;
    for (size_t v = 0; v < layer->inputs / 32; v++) {
        const __mmask16 mask = _mm512_test_epi32_mask(inputs[v], inputs[v]);
        _mm512_storeu_si512(active->values + count, _mm512_maskz_compress_epi32(mask, inputs[v]));
        _mm512_storeu_si512(active->rows + count, _mm512_maskz_compress_epi32(mask, rows));
        count += bits_count(mask);
        rows = _mm512_add_epi32(rows, _mm512_slli_epi32(row_size, 4));
    }
    active->count = count;
}

#define active_values(active, i) (active)->values[i]
#define active_row(active, i, width) (active)->rows[i]

#include "games/backgammon/td/kernels_vector.h"
#endif

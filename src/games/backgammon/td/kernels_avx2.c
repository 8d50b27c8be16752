#include "games/backgammon/td/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNELS kernels_avx2
#define TARGET CPU_MODERN
#define HELPER static ALWAYS_INLINE TARGET
#define V(name) _mm256_##name
typedef __m256i_u Vector;
typedef __m128i_u Half;

/* Eight totals with the same sum. */
HELPER __m256i fold(Vector totals) {
    return totals;
}

/* Packing interleaves its two vectors. */
HELPER Vector in_order(Vector packed) {
    return _mm256_permute4x64_epi64(packed, 0xD8);
}

/* Bit i is set if feature i is not zero. */
HELPER uint32_t features_present(const Vector *values) {
    const Vector bytes = in_order(_mm256_packs_epi16(values[0], values[1]));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, (Vector){0}));
}

/* The pairs of a layer's inputs that are not both zero. */
typedef struct {
    size_t count;
    const int32_t *inputs;
    uint16_t pairs[WIDTH_MAX / 2 + 4];
} Active;

HELPER void list_active(const Layer *layer, const Vector *inputs, Active *active) {
    /* The places of the bits of 0 to 15, in 16 bits each. */
    static const uint64_t places[16] = {
        0, 0,       1,       0x10000,     2,       0x20000,     0x20001,     0x200010000,
        3, 0x30000, 0x30001, 0x300010000, 0x30002, 0x300020000, 0x300020001, 0x3000200010000};
    size_t count = 0;
    uint64_t first = 0;
    for (size_t v = 0; v < layer->inputs / 16; v++) {
        const Vector silent = _mm256_cmpeq_epi32(inputs[v], (Vector){0});
        const unsigned mask = ~(unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(silent));
        UNROLLED (unsigned shift = 0; shift < 8; shift += 4) {
            const uint64_t four = first + places[mask >> shift & 15];
            memcpy(active->pairs + count, &four, sizeof four);
            count += bits_count(mask >> shift & 15);
            first += 0x4000400040004;
        }
    }
    active->count = count;
    active->inputs = (const int32_t *)inputs;
}

/* The two inputs of such a pair, and where their row of factors begins. */
#define active_values(active, i) (active)->inputs[(active)->pairs[i]]
#define active_row(active, i, width) (2 * (width) * (active)->pairs[i])

#include "games/backgammon/td/kernels_vector.h"
#endif

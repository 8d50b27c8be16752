#include "report/plot/palette.h"

#include <math.h>

Colour palette_hue(size_t index) {
    static const Colour hues[PALETTE_HUES] = {0xE69F00, 0x0072B2, 0x009E73, 0xCC79A7, 0x56B4E9,
                                              0xD55E00, 0x332288, 0x999933, 0x882255};
    return hues[index % PALETTE_HUES];
}

Colour palette_blend(Colour from, Colour to, double share) {
    Colour blend = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        blend |= (Colour)lround((from >> shift & 0xFF) * (1 - share) + (to >> shift & 0xFF) * share)
                 << shift;
    return blend;
}

Colour palette_score(double score) {
    return palette_blend(0xF5F4F0, score < 0.5 ? 0xC4500A : 0x0A64A0,
                         pow(fabs(2 * score - 1), 1.2));
}

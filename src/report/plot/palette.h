/* The report's colours. The hues are from Okabe and Ito's and Paul Tol's sets, which people with
 * any common colour blindness can tell apart. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef uint32_t Colour; /* 0xRRGGBB */

enum {
    COLOUR_INK = 0x1F2933,
    COLOUR_MUTED = 0x616E7C,
    COLOUR_NEUTRAL = 0x9AA5B1, /* draws, guides and axes */
    COLOUR_GRID = 0xE6E9ED,
    COLOUR_PAPER = 0xFFFFFF,
    COLOUR_FIGURE = 0x52708F, /* data that is no one player's */
};

enum { PALETTE_HUES = 9 };

/* The hues in turn, and then round again. */
Colour palette_hue(size_t index);

/* `share` of the way from one colour to the other. */
Colour palette_blend(Colour from, Colour to, double share);

/* Vermilion at 0, nearly white at one half, blue at 1. */
Colour palette_score(double score);

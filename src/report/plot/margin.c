#include "report/plot/margin.h"

#include <math.h>
#include <stdlib.h>

enum { NAME_WIDTH_MAX = 280, LEADER_WIDTH = 16 };

static double height_of(const MarginNote *note) {
    return PLOT_LINE * (double)note->lettering.count + 1;
}

void margin_add(Margin *margin, const char *name, Colour colour, double x, double y) {
    margin->notes =
        memory_reserve(margin->notes, &margin->capacity, margin->count + 1, sizeof *margin->notes);
    MarginNote *note = &margin->notes[margin->count++];
    *note = (MarginNote){lettering_fit(name, PLOT_FONT, NAME_WIDTH_MAX, 2), colour, x, y, 0};
    margin->width = fmax(margin->width, LEADER_WIDTH + note->lettering.width);
    margin->height += height_of(note);
}

static int highest_first(const void *left, const void *right) {
    const MarginNote *a = left;
    const MarginNote *b = right;
    return (a->y < b->y) - (a->y > b->y);
}

static double level_of(const MarginNote *note, Box frame) {
    return frame.bottom - note->y * (frame.bottom - frame.top);
}

/* Pushes the notes down until none overlaps, and then back up from the bottom of the frame. */
static void spread(Margin *margin, Box frame) {
    double edge = frame.top - PLOT_LINE / 2.0;
    for (MarginNote *note = margin->notes; note < margin->notes + margin->count; note++) {
        note->place = fmax(level_of(note, frame), edge + height_of(note) / 2);
        edge = note->place + height_of(note) / 2;
    }
    edge = frame.bottom + PLOT_LINE / 2.0;
    for (size_t i = margin->count; i-- > 0;) {
        MarginNote *note = &margin->notes[i];
        note->place = fmin(note->place, edge - height_of(note) / 2);
        edge = note->place - height_of(note) / 2;
    }
}

void margin_draw(Margin *margin, Plot *plot, Box frame) {
    if (margin->count == 0)
        return;
    qsort(margin->notes, margin->count, sizeof *margin->notes, highest_first);
    spread(margin, frame);
    for (const MarginNote *note = margin->notes; note < margin->notes + margin->count; note++) {
        const double x = frame.left + note->x * (frame.right - frame.left);
        const double y = level_of(note, frame);
        plot_rule(plot, (Box){x, y, frame.right, y}, palette_blend(note->colour, COLOUR_PAPER, 0.7),
                  false);
        plot_rule(plot, (Box){frame.right, y, frame.right + LEADER_WIDTH - 4, note->place},
                  note->colour, false);
        plot_lettering(plot, frame.right + LEADER_WIDTH, note->place,
                       (Pen){.colour = palette_blend(note->colour, COLOUR_INK, 0.4)},
                       &note->lettering);
    }
    free(margin->notes);
}

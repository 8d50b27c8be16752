#include "report/plot/charts.h"

enum { NAME_WIDTH_MAX = 210, NUMBER_WIDTH = 24, CELL_MIN = 25, CELL_HEIGHT_MAX = 34 };

static Lettering name_of(const HeatMap *map, size_t index) {
    return lettering_fit(map->names[index], PLOT_FONT, NAME_WIDTH_MAX, 2);
}

/* Vermilion at 0, nearly white at one half, blue at 1. */
static Colour colour_of(double score) {
    return palette_blend(0xF5F4F0, score < 0.5 ? 0xC4500A : 0x0A64A0,
                         pow(fabs(2 * score - 1), 1.2));
}

/* `width` and `height` are a cell's. */
static void draw_cells(Plot *plot, size_t size, double width, double height) {
    const int decimals = width >= 44 ? 1 : 0;
    script_add(&plot->commands,
               "set xrange [0.5:%zu.5]; set yrange [%zu.5:0.5]\n"
               "half_width = %.3f; half_height = %.3f\n"
               "# Only a clean sweep reads as 0 or 100.\n"
               "least = %.1f\n"
               "shown(p) = p == 0 || p == 100 ? sprintf('%%.0f', p) : \\\n"
               "    sprintf('%%.%df', p < least ? least : p > 100 - least ? 100 - least : p)\n"
               "ink(score) = abs(score - 0.5) > 0.37 ? 0x%06X : 0x%06X\n"
               "plot data using 2:1:(half_width):(half_height):7 with boxxyerror \\\n"
               "    fillstyle solid noborder linecolor rgb variable, \\\n"
               "    data using 2:1:(shown(100 * $3)):(ink($3)) with labels font 'Arial,%d' \\\n"
               "    textcolor rgb variable\n",
               size, size, 0.5 - 0.75 / width, 0.5 - 0.75 / height, decimals ? 0.1 : 1.0, decimals,
               COLOUR_PAPER, COLOUR_INK, PLOT_FONT);
}

static void tabulate(const HeatMap *map, Plot *plot) {
    plot->table = table_new("player|opponent|>games|>score");
    plot_name_columns(plot, (const char *[]){"row", "column", "score", "low", "high", "games",
                                             "colour", "pairing", NULL});
    for (const HeatCell *cell = map->cells; cell < map->cells + map->cell_count; cell++) {
        const char *player = map->names[cell->row];
        const char *opponent = map->names[cell->column];
        const Estimate score = cell->score;
        AUTO_FREE char *pairing = str_format("%s against %s", player, opponent);
        plot_add_data(plot,
                      (double[]){(double)cell->row + 1, (double)cell->column + 1, score.value,
                                 score.low, score.high, (double)cell->games,
                                 colour_of(score.value)},
                      7, pairing);
        if (cell->row > cell->column)
            continue;
        table_cell(&plot->table, "%s", player);
        table_cell(&plot->table, "%s", opponent);
        table_cell(&plot->table, "%s", number_count(cell->games).text);
        table_cell(&plot->table, "%s", phrase_score(score).text);
    }
}

/* Columns are headed by their names where those fit, and otherwise by their rows' numbers. */
Plot heat_map_plot(const HeatMap *map) {
    const double size = (double)map->size;
    double names = 0;
    size_t lines = 1;
    for (size_t i = 0; i < map->size; i++) {
        const Lettering name = name_of(map, i);
        names = fmax(names, name.width);
        lines = name.count > lines ? name.count : lines;
    }
    const bool numbered = (names + 8) * (size + 1) > PLOT_WIDTH - 2 * PLOT_MARGIN;
    const double indent = PLOT_MARGIN + (numbered ? NUMBER_WIDTH : 0);
    const double left = indent + names + 8;
    const double least = map->size > 12 ? CELL_MIN : 28;
    Plot plot = plot_new(&map->heading, left + least * size + PLOT_MARGIN);
    const double width = (plot.width - PLOT_MARGIN - left) / size;
    const double height = fmax(fmin(width, CELL_HEIGHT_MAX), PLOT_LINE * (double)lines + 2);
    const Box frame = {left, plot.height + 34, left + width * size,
                       plot.height + 34 + height * size};
    const Pen ink = {.colour = COLOUR_INK};
    const Pen centred = {.alignment = ALIGN_CENTRE, .colour = COLOUR_MUTED};
    plot_text(&plot, PLOT_MARGIN, frame.top - 10, (Pen){.colour = COLOUR_MUTED}, "player");
    plot_text(&plot, (frame.left + frame.right) / 2, frame.top - 28, centred, "opponent");
    for (size_t i = 0; i < map->size; i++) {
        const Lettering name = name_of(map, i);
        const NumberText number = number_count(i + 1);
        const double y = frame.top + height * ((double)i + 0.5);
        plot_lettering(&plot, indent, y, ink, &name);
        plot_text(&plot, left + width * ((double)i + 0.5), frame.top - 10,
                  (Pen){.alignment = ALIGN_CENTRE, .colour = COLOUR_INK},
                  numbered ? number.text : name.lines[0]);
        if (map->cell_count < map->size * (map->size - 1)) /* to lead the eye across the gaps */
            plot_rule(&plot, (Box){frame.left, y, frame.right, y}, COLOUR_GRID, false);
        /* Nobody plays itself, which a gap would not say. */
        const double x = left + width * (double)i;
        plot_rule(&plot, (Box){x, y - height / 2, x + width, y + height / 2}, COLOUR_MUTED, false);
        if (numbered)
            plot_text(&plot, indent - 8, y, (Pen){.alignment = ALIGN_RIGHT, .colour = COLOUR_MUTED},
                      number.text);
    }
    plot_frame(&plot, frame);
    plot.height = frame.bottom + PLOT_MARGIN;
    plot.has_small_print = plot.width > PLOT_WIDTH;
    draw_cells(&plot, map->size, width, height);
    tabulate(map, &plot);
    return plot;
}

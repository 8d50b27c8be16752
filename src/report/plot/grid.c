#include "report/plot/charts.h"

enum { NAME_WIDTH_MAX = 210, NUMBER_WIDTH = 24, CELL_HEIGHT_MAX = 34, SLANT = 50 };

static const GridCell *cell_at(const Grid *grid, size_t row, size_t column) {
    return &grid->cells.items[row * grid->columns.count + column];
}

/* A square one has each pairing on a row of its own, from the side of the earlier player. */
Table grid_table(Grid *grid) {
    Table table = table_new(grid->is_square ? "player|opponent|>games|>score" : grid->subject);
    for (size_t column = 0; !grid->is_square && column < grid->columns.count; column++)
        table_add_column(&table, TABLE_NUMBER, grid->columns.items[column]);
    for (size_t row = 0; row < grid->rows.count; row++) {
        if (!grid->is_square)
            table_cells(&table, grid->rows.items[row]);
        for (size_t column = 0; column < grid->columns.count; column++) {
            const GridCell *cell = cell_at(grid, row, column);
            const double value = cell->value.value;
            if (!grid->is_square)
                table_cells(&table, isnan(value) ? "" : unit_phrase(grid->unit, value).text);
            else if (row < column && !isnan(value))
                table_cells(&table, grid->rows.items[row], grid->columns.items[column],
                            number_count(cell->games).text, phrase_score(cell->value).text);
        }
    }
    vector_free(&grid->rows);
    vector_free(&grid->columns);
    vector_free(&grid->cells);
    return table;
}

/* A score is vermilion at 0, nearly white at one half and blue at 1. A time deepens from a
 * nanosecond to a second. */
static Colour colour_of(Unit unit, double value) {
    if (unit != UNIT_SCORE)
        return palette_blend(0xF5F4F0, 0xA58FD0, fmin(1, log10(fmax(value, 1)) / 9));
    return palette_blend(0xF5F4F0, value < 0.5 ? 0xC4500A : 0x0A64A0,
                         pow(fabs(2 * value - 1), 1.2));
}

/* As much as a cell of that width holds. Only a clean sweep reads as 0 or 100. */
static Phrase label_of(Unit unit, double value, double width) {
    if (unit != UNIT_SCORE)
        return unit_phrase(unit, value);
    const int decimals = width >= 44 && value > 0 && value < 1;
    const double least = value == 0 || value == 1 ? 0 : decimals ? 0.1 : 1;
    return phrase_format("%.*f", decimals, fmax(least, fmin(100 - least, percent_of(value))));
}

/* `cell` is the first one's place. */
static void draw_cells(const Grid *grid, size_t rows, size_t columns, Box cell, Plot *plot) {
    const double width = cell.right - cell.left;
    const double height = cell.bottom - cell.top;
    plot_name_columns(plot, (const char *[]){"row", "column",
                                             grid->unit == UNIT_SCORE ? "score" : "nanoseconds",
                                             "low", "high", "games", "colour", "name", NULL});
    for (size_t i = 0; i < rows * columns; i++) {
        const size_t row = i / columns;
        const size_t column = i % columns;
        const GridCell *at = cell_at(grid, row, column);
        if (isnan(at->value.value))
            continue;
        const bool is_deep = grid->unit == UNIT_SCORE && fabs(at->value.value - 0.5) > 0.34;
        const Colour colour = colour_of(grid->unit, at->value.value);
        AUTO_FREE char *name =
            str_format("%s%s%s", grid->rows.items[row], grid->is_square ? " against " : ", ",
                       grid->columns.items[column]);
        plot_add_data(plot,
                      (double[]){(double)row + 1, (double)column + 1, at->value.value,
                                 at->value.low, at->value.high, (double)at->games, colour},
                      7, name);
        const Pen pen = {ALIGN_CENTRE, is_deep ? COLOUR_PAPER : COLOUR_INK,
                         .size = grid->unit == UNIT_SCORE || width > 56 ? 0 : 11};
        plot_text(plot, cell.left + width * ((double)column + 0.5),
                  cell.top + height * ((double)row + 0.5), pen,
                  label_of(grid->unit, at->value.value, width).text);
    }
    script_add(&plot->commands,
               "set xrange [0.5:%zu.5]; set yrange [%zu.5:0.5]\n"
               "plot data using 2:1:(%.3f):(%.3f):7 with boxxyerror \\\n"
               "    fillstyle solid noborder linecolor rgb variable\n",
               columns, rows, 0.5 - 0.75 / width, 0.5 - 0.75 / height);
}

/* The most room that any of the names takes. */
static Lettering largest_of(const char *const *names, size_t count, size_t lines) {
    Lettering largest = {0};
    for (size_t i = 0; i < count; i++) {
        const Lettering name = lettering_fit(names[i], PLOT_FONT, NAME_WIDTH_MAX, lines);
        largest.width = fmax(largest.width, name.width);
        largest.count = name.count > largest.count ? name.count : largest.count;
    }
    return largest;
}

/* Columns are headed by their names where those fit. Otherwise the names slant, or in a square grid
 * give way to their rows' numbers. */
static Plot lay_out(const Grid *grid, size_t rows, size_t columns) {
    const Lettering names = largest_of(grid->rows.items, rows, 2);
    const double heads = largest_of(grid->columns.items, columns, 1).width;
    const bool crowded =
        names.width + 8 + (heads + 8) * (double)columns > PLOT_WIDTH - 2 * PLOT_MARGIN;
    const bool numbered = crowded && grid->is_square;
    const double slant = crowded && !numbered ? SLANT * M_PI / 180 : 0;
    const double indent = PLOT_MARGIN + (numbered ? NUMBER_WIDTH : 0);
    const double left = indent + names.width + 8;
    const double right = PLOT_MARGIN + (slant > 0 ? fmax(0, heads * cos(slant) - 20) : 0);
    const double least = grid->unit != UNIT_SCORE ? 46 : columns > 10 ? 25 : 28;
    Plot plot = plot_new(&grid->heading, left + least * (double)columns + right);
    const double width = (plot.width - right - left) / (double)columns;
    const double height = fmax(fmin(width, grid->is_square ? CELL_HEIGHT_MAX : 22),
                               PLOT_LINE * (double)names.count + 2);
    const double top = plot.height + (grid->is_square ? 34 : 16) + heads * sin(slant);
    const Box frame = {left, top, plot.width - right, top + height * (double)rows};
    plot_text(&plot, PLOT_MARGIN, top - 10, (Pen){.colour = COLOUR_MUTED}, grid->subject);
    if (grid->is_square)
        plot_text(&plot, (left + frame.right) / 2, top - 28,
                  (Pen){ALIGN_CENTRE, .colour = COLOUR_MUTED}, "opponent");
    for (size_t i = 0; i < columns; i++) {
        const Lettering head =
            lettering_fit(numbered ? number_count(i + 1).text : grid->columns.items[i], PLOT_FONT,
                          NAME_WIDTH_MAX, 1);
        const Pen pen = {slant > 0 ? ALIGN_LEFT : ALIGN_CENTRE, COLOUR_INK,
                         .angle = slant > 0 ? SLANT : 0};
        plot_lettering(&plot, left + width * ((double)i + 0.5), top - 10, pen, &head);
    }
    for (size_t i = 0; i < rows; i++) {
        const Lettering name = lettering_fit(grid->rows.items[i], PLOT_FONT, NAME_WIDTH_MAX, 2);
        const double x = left + width * (double)i;
        const double y = top + height * ((double)i + 0.5);
        plot_lettering(&plot, indent, y, (Pen){.colour = COLOUR_INK}, &name);
        plot_rule(&plot, (Box){left, y, frame.right, y}, COLOUR_GRID, false); /* across any gaps */
        if (grid->is_square) /* nobody plays itself, which a gap would not say */
            plot_rule(&plot, (Box){x, y - height / 2, x + width, y + height / 2}, COLOUR_MUTED,
                      false);
        if (numbered)
            plot_text(&plot, indent - 8, y, (Pen){ALIGN_RIGHT, .colour = COLOUR_MUTED},
                      number_count(i + 1).text);
    }
    plot_frame(&plot, frame);
    plot.height = frame.bottom + PLOT_MARGIN;
    draw_cells(grid, rows, columns, (Box){left, top, left + width, top + height}, &plot);
    return plot;
}

Plot grid_plot(Grid *grid) {
    const size_t rows = (size_t)fmin(GRID_SIZE_DRAWN, (double)grid->rows.count);
    const size_t columns = (size_t)fmin(GRID_SIZE_DRAWN, (double)grid->columns.count);
    AUTO_FREE char *subtitle =
        str_format("%s%s", grid->heading.subtitle,
                   rows * columns < grid->cells.count ? "; its table has the rest" : "");
    grid->heading.subtitle = subtitle;
    Plot plot = lay_out(grid, rows, columns);
    plot.table = grid_table(grid);
    return plot;
}

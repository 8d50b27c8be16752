#include "report/plot/charts.h"

enum { NAME_WIDTH_MAX = 210, CAPTION_WIDTH_MAX = 300, FRAME_WIDTH_MIN = 180, GAP = 12 };

Row *rows_add(Rows *rows, Colour colour, Estimate value, const char *format, ...) {
    if (!axis_can_show(&rows->axis, value.value))
        return NULL;
    Text name = {0};
    PASS_FORMAT(format, text_format_list, &name);
    return vector_add(rows, (Row){text_take(&name), colour, value, value});
}

void rows_add_caption(Rows *rows, const char *format, ...) {
    Text name = {0};
    PASS_FORMAT(format, text_format_list, &name);
    vector_add(rows, (Row){text_take(&name), COLOUR_INK, {NAN, NAN, NAN}, {NAN, NAN, NAN}});
}

static bool is_caption(const Row *row) {
    return isnan(row->value.value);
}

static Lettering name_of(const Row *row) {
    return is_caption(row) ? lettering_fit(row->name, 1.1 * PLOT_FONT, CAPTION_WIDTH_MAX, 2)
                           : lettering_fit(row->name, PLOT_FONT, NAME_WIDTH_MAX, 2);
}

static Phrase note_of(const Rows *rows, const Row *row) {
    return rows->total > 0                 ? unit_phrase(UNIT_SHARE, row->value.value / rows->total)
           : rows->axis.unit == UNIT_SCORE ? phrase_score(row->value)
                                           : unit_phrase(rows->axis.unit, row->value.value);
}

static Plot lay_out(Rows *rows) {
    double names = 0;
    double notes = 0;
    double pitch = rows->count > 12 ? 20 : rows->count > 6 ? 23 : 28;
    vector_for (row, rows) {
        const Lettering name = name_of(row);
        names = fmax(names, name.width);
        pitch = fmax(pitch, PLOT_LINE * (double)name.count + 4);
        if (!is_caption(row))
            notes = fmax(notes, lettering_width(note_of(rows, row).text, PLOT_FONT));
    }
    const double left = PLOT_MARGIN + names + GAP;
    const double right = GAP + notes + PLOT_MARGIN;
    Plot plot = plot_new(&rows->heading, left + fmax(FRAME_WIDTH_MIN, 1.1 * names) + right);
    const Box frame = {left, plot.height, plot.width - right,
                       plot.height + pitch * (double)rows->count};
    const bool of_scores = rows->axis.unit == UNIT_SCORE;
    axis_include(&rows->axis, of_scores ? 0.5 : NAN);
    axis_settle(&rows->axis, (frame.right - frame.left) / 55);
    const double even = frame.left + axis_share(&rows->axis, 0.5) * (frame.right - frame.left);
    if (of_scores)
        plot_rule(&plot, (Box){even, frame.top, even, frame.bottom}, COLOUR_MUTED, true);
    plot_frame(&plot, frame);
    plot_axis(&plot, 'x', &rows->axis, true);
    script_add(&plot.commands, "set yrange [%zu.5:0.5]\n", rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        const Row *row = &rows->items[i];
        const double y = frame.top + pitch * ((double)i + 0.5);
        const Lettering name = name_of(row);
        plot_lettering(&plot, PLOT_MARGIN, y, (Pen){.colour = COLOUR_INK, .bold = is_caption(row)},
                       &name);
        if (is_caption(row))
            continue;
        plot_text(&plot, plot.width - PLOT_MARGIN, y,
                  (Pen){.alignment = ALIGN_RIGHT, .colour = COLOUR_INK}, note_of(rows, row).text);
        if (!rows->axis.from_zero)
            plot_rule(&plot, (Box){frame.left, y, frame.right, y}, COLOUR_GRID, false);
    }
    plot_text(&plot, (frame.left + frame.right) / 2, frame.bottom + 37,
              (Pen){.alignment = ALIGN_CENTRE, .colour = COLOUR_INK}, rows->axis.label);
    plot.height = frame.bottom + 51;
    return plot;
}

static void draw(const Rows *rows, Script *script) {
    bool has_interval = false;
    vector_for (row, rows)
        has_interval |= isfinite(row->bar.low);
    script_add(script, "set style fill solid noborder\nplot data using ");
    if (has_interval)
        script_add(script, "6:1:($7 - $6):(0):5 with vectors nohead linewidth 2.5 \\\n"
                           "    linecolor rgb variable, \\\n    data using ");
    script_add(script, rows->axis.from_zero ? "2:1:(0):2:($1 - 0.32):($1 + 0.32):5 with boxxyerror"
                                            : "2:1:5 with points pointtype 7 pointsize 0.95");
    script_add(script, " linecolor rgb variable\n");
}

static void tabulate(const Rows *rows, Plot *plot) {
    table_add_column(&plot->table, TABLE_WORDS, rows->subject);
    table_add_column(&plot->table, TABLE_NUMBER, rows->axis.label);
    if (rows->total > 0)
        table_add_column(&plot->table, TABLE_NUMBER, "share");
    plot_name_columns(plot, (const char *[]){"row", rows->axis.label, "low", "high", "colour",
                                             "bar from", "bar to", "name", NULL});
    const char *caption = NULL;
    for (size_t i = 0; i < rows->count; i++) {
        const Row *row = &rows->items[i];
        if (is_caption(row)) {
            caption = row->name;
            continue;
        }
        AUTO_FREE char *name =
            caption ? str_format("%s: %s", caption, row->name) : str_copy(row->name);
        const Estimate value = row->value;
        plot_add_data(plot,
                      (double[]){(double)i + 1, value.value, value.low, value.high, row->colour,
                                 row->bar.low, row->bar.high},
                      7, name);
        table_cells(&plot->table, name, unit_phrase_estimate(rows->axis.unit, value).text);
        if (rows->total > 0)
            table_cell(&plot->table, "%s", note_of(rows, row).text);
    }
}

Plot rows_plot(Rows *rows) {
    Plot plot = {0};
    vector_for (row, rows)
        axis_include_estimate(&rows->axis, row->bar);
    if (rows->axis.has_values) {
        plot = lay_out(rows);
        draw(rows, &plot.commands);
        tabulate(rows, &plot);
    }
    vector_for (row, rows)
        free(row->name);
    vector_free(rows);
    return plot;
}

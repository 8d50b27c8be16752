#include "report/plot/plot.h"

#include "base/str.h"
#include "base/utf8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TITLE_FONT = 14 };

void plot_text(Plot *plot, double x, double y, Pen pen, const char *text) {
    Script *script = &plot->commands;
    script_add(script, "set label %s at screen X(%.1f), Y(%.1f) front textcolor rgb '#%06X'", text,
               x, y, pen.colour);
    if (pen.alignment != ALIGN_LEFT)
        script_add(script, pen.alignment == ALIGN_CENTRE ? " center" : " right");
    if (pen.bold || pen.size)
        script_add(script, pen.bold ? " font 'Arial Bold,%d'" : " font 'Arial,%d'",
                   pen.size ? pen.size : PLOT_FONT);
    if (pen.angle)
        script_add(script, " rotate by %d", pen.angle);
    script_add(script, "\n");
}

void plot_lettering(Plot *plot, double x, double y, Pen pen, const Lettering *lettering) {
    for (size_t i = 0; i < lettering->count; i++)
        plot_text(plot, x, y + PLOT_LINE * ((double)i - (double)(lettering->count - 1) / 2), pen,
                  lettering->lines[i]);
}

void plot_rule(Plot *plot, Box from_to, Colour colour, bool dashed) {
    script_add(&plot->commands,
               "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) nohead back"
               " linecolor rgb '#%06X'",
               from_to.left, from_to.top, from_to.right, from_to.bottom, colour);
    script_add(&plot->commands, dashed ? " dashtype (4, 6)\n" : "\n");
}

Plot plot_new(const Heading *heading, double least_width) {
    const double width =
        ceil(fmax(least_width, least_width > PLOT_COLUMN_MAX ? PLOT_TWO_COLUMNS : PLOT_WIDTH));
    Plot plot = {.name = str_copy(heading->name),
                 .title = str_format("%s: %s", heading->title, heading->subtitle),
                 .width = width};
    plot_text(&plot, PLOT_MARGIN, 16, (Pen){.colour = COLOUR_INK, .bold = true, .size = TITLE_FONT},
              heading->title);
    const Lettering subtitle =
        lettering_fit(heading->subtitle, PLOT_FONT, width - 2 * PLOT_MARGIN, LETTERING_LINES_MAX);
    const double height = PLOT_LINE * (double)subtitle.count;
    plot_lettering(&plot, PLOT_MARGIN, 27 + height / 2, (Pen){.colour = COLOUR_MUTED}, &subtitle);
    plot.height = 37 + height;
    return plot;
}

void plot_free(Plot *plot) {
    free(plot->name);
    free(plot->title);
    script_free(&plot->commands);
    text_free(&plot->data);
    text_free(&plot->table);
}

void plot_frame(Plot *plot, Box frame) {
    script_add(&plot->commands,
               "set lmargin at screen X(%.1f); set rmargin at screen X(%.1f)\n"
               "set tmargin at screen Y(%.1f); set bmargin at screen Y(%.1f)\n",
               frame.left, frame.right, frame.top, frame.bottom);
}

void plot_axis(Plot *plot, char letter, const Axis *axis, bool with_grid) {
    Script *script = &plot->commands;
    script_add(script, "set %crange [%.12g:%.12g]\n", letter, axis->low, axis->high);
    if (axis->logarithmic)
        script_add(script, "set logscale %c\n", letter);
    if (axis->tick_count == 0)
        return;
    script_add(script, "set %ctics scale 0 nomirror textcolor rgb '#%06X' (", letter, COLOUR_MUTED);
    for (size_t i = 0; i < axis->tick_count; i++) {
        const NumberText text = axis_tick_text(axis, axis->ticks[i]);
        /* A tick's text is a format, in which the % at its end must be doubled. */
        char *format = str_format("%s%s", text.text, strchr(text.text, '%') ? "%" : "");
        script_add(script, i ? ", %s %.12g" : "%s %.12g", format, axis->ticks[i]);
        free(format);
    }
    script_add(script, ")\n");
    if (with_grid)
        script_add(script, "set grid %ctics back linetype 1 linecolor rgb '#%06X'\n", letter,
                   COLOUR_GRID);
}

void plot_name_columns(Plot *plot, const char *const *names) {
    for (size_t i = 0; names[i]; i++) {
        text_add(&plot->data, i ? "\t" : "# ");
        utf8_add_printable(&plot->data, names[i]);
    }
    text_add_char(&plot->data, '\n');
}

void plot_add_data(Plot *plot, const double *numbers, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++) {
        if (isfinite(numbers[i]))
            text_format(&plot->data, "%.13g\t", numbers[i]);
        else
            text_add(&plot->data, "NaN\t");
    }
    utf8_add_printable(&plot->data, text ? text : "");
    text_add_char(&plot->data, '\n');
}

void plot_script(const Plot *plot, Script *script) {
    char *file = str_format("%s.gp", plot->name);
    script_add(
        script,
        PLOT_SIGNATURE " To redraw it, run in this folder:\n"
                       "#   gnuplot %s\n#   gnuplot -e png=1 %s\n"
                       "reset; set encoding utf8\n"
                       "name = %s; W = %.0f; H = %.0f; X(x) = x / W; Y(y) = 1 - y / H\n"
                       "if (exists('png')) {\n"
                       "    set terminal pngcairo size 2 * W, 2 * H noenhanced font 'Arial,%d' \\\n"
                       "        fontscale 1.5 linewidth 2 pointscale 2 rounded background 'white'\n"
                       "    set output name.'.png'\n"
                       "} else {\n"
                       "    set terminal svg size W, H dynamic noenhanced font 'Arial,%d' \\\n"
                       "        rounded background 'white'\n"
                       "    set output name.'.svg'\n"
                       "}\n"
                       "data = name.'.dat'; set datafile separator tab\n"
                       "unset key; unset tics; set border 0 linecolor rgb '#%06X'\n",
        file, file, plot->name, plot->width, ceil(plot->height), PLOT_FONT, PLOT_FONT, COLOUR_GRID);
    script_add_script(script, &plot->commands);
    script_add(script, "unset output\n");
    free(file);
}

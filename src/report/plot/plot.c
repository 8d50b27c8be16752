#include "report/plot/plot.h"

#include "base/str.h"
#include "base/utf8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TITLE_FONT = 14 };

/* gnuplot's single quotes mangle a leading quote, so this uses double ones, and spells in octal all
 * that is special there or in the passes before: `commands`, @macros and comments. An escape that
 * starts with 0 takes four digits. */
static void add_quoted(Text *script, const char *text) {
    text_add_char(script, '"');
    for (const char *at = text; *at; at++) {
        /* gnuplot leaves '>' as it is, and XML forbids "]]>"; the word joiner cannot be seen. */
        if (*at == '>' && at > text && at[-1] == ']')
            text_add(script, "\u2060");
        if (strchr("\"'\\`@#", *at))
            text_format(script, "\\%04o", (unsigned)*at);
        else
            text_add_char(script, *at);
    }
    text_add_char(script, '"');
}

void plot_text(Plot *plot, double x, double y, Pen pen, const char *text) {
    static const char *const alignments[] = {"left", "center", "right"};
    Text *script = &plot->commands;
    text_add(script, "set label ");
    add_quoted(script, text);
    text_format(script, " at screen X(%.1f), Y(%.1f) %s front textcolor rgb '#%06X'", x, y,
                alignments[pen.alignment], pen.colour);
    if (pen.bold || pen.size)
        text_format(script, " font 'Arial%s,%d'", pen.bold ? " Bold" : "",
                    pen.size ? pen.size : PLOT_FONT);
    if (pen.angle)
        text_format(script, " rotate by %d", pen.angle);
    text_add_char(script, '\n');
}

void plot_lettering(Plot *plot, double x, double y, Pen pen, const Lettering *lettering) {
    for (size_t i = 0; i < lettering->count; i++)
        plot_text(plot, x, y + PLOT_LINE * ((double)i - (double)(lettering->count - 1) / 2), pen,
                  lettering->lines[i]);
}

void plot_rule(Plot *plot, Box from_to, Colour colour, bool dashed) {
    text_format(&plot->commands,
                "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) nohead back"
                " linecolor rgb '#%06X'%s\n",
                from_to.left, from_to.top, from_to.right, from_to.bottom, colour,
                dashed ? " dashtype (4, 6)" : "");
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
    text_free(&plot->commands);
    text_free(&plot->data);
    text_free(&plot->table);
}

void plot_frame(Plot *plot, Box frame) {
    text_format(&plot->commands,
                "set lmargin at screen X(%.1f); set rmargin at screen X(%.1f)\n"
                "set tmargin at screen Y(%.1f); set bmargin at screen Y(%.1f)\n",
                frame.left, frame.right, frame.top, frame.bottom);
}

void plot_axis(Plot *plot, char letter, const Axis *axis, bool with_grid) {
    Text *script = &plot->commands;
    text_format(script, "set %crange [%.12g:%.12g]\n", letter, axis->low, axis->high);
    if (axis->logarithmic)
        text_format(script, "set logscale %c\n", letter);
    if (axis->tick_count == 0)
        return;
    text_format(script, "set %ctics scale 0 nomirror textcolor rgb '#%06X' (", letter,
                COLOUR_MUTED);
    for (size_t i = 0; i < axis->tick_count; i++) {
        const NumberText text = axis_tick_text(axis, axis->ticks[i]);
        /* A tick's text is a format, in which the % at its end must be doubled. */
        text_format(script, "%s'%s%s' %.12g", i ? ", " : "", text.text,
                    strchr(text.text, '%') ? "%" : "", axis->ticks[i]);
    }
    text_add(script, ")\n");
    if (with_grid)
        text_format(script, "set grid %ctics back linetype 1 linecolor rgb '#%06X'\n", letter,
                    COLOUR_GRID);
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

void plot_script(const Plot *plot, Text *script) {
    const char *name = plot->name;
    text_format(script,
                PLOT_SIGNATURE
                " To redraw it, run in this folder:\n"
                "#   gnuplot %s.gp\n#   gnuplot -e png=1 %s.gp\n"
                "reset; set encoding utf8\n"
                "W = %.0f; H = %.0f; X(x) = x / W; Y(y) = 1 - y / H\n"
                "if (exists('png')) {\n"
                "    set terminal pngcairo size 2 * W, 2 * H noenhanced font 'Arial,%d' \\\n"
                "        fontscale 1.5 linewidth 2 pointscale 2 rounded background 'white'\n"
                "    set output '%s.png'\n"
                "} else {\n"
                "    set terminal svg size W, H dynamic noenhanced font 'Arial,%d' \\\n"
                "        rounded background 'white'\n"
                "    set output '%s.svg'\n"
                "}\n"
                "data = '%s.dat'; set datafile separator tab\n"
                "unset key; unset tics; set border 0 linecolor rgb '#%06X'\n"
                "%sunset output\n",
                name, name, plot->width, ceil(plot->height), PLOT_FONT, name, PLOT_FONT, name, name,
                COLOUR_GRID, text_string(&plot->commands));
}

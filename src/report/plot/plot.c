#include "report/plot/plot.h"

#include "base/utf8.h"

#include <ctype.h>

/* ---- Colours ---- */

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

/* ---- Lettering ---- */

#define ELLIPSIS "…"

static bool continues(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* In ems. A character's whole width goes to its first byte. */
static double advance(char byte) {
    const unsigned char code = (unsigned char)byte;
    if (code >= 0x80)
        return continues(byte) ? 0 : code >= 0xF0 ? 1.3 : code >= 0xE0 ? 1.05 : 0.72;
    if (strchr("fijlrtI !'(),-./:;[\\]`{|}", code))
        return 0.32;
    if (strchr("mMW@%", code))
        return 0.95;
    return (code >= 'A' && code <= 'Z') || strchr("w&", code) ? 0.74 : 0.57;
}

double lettering_width(const char *text, double size) {
    AUTO(Text) printable = {0};
    utf8_add_printable(&printable, text);
    double ems = 0;
    for (const char *at = text_string(&printable); *at; at++)
        ems += advance(*at);
    return ems * size;
}

/* How many bytes from the start of `text` fit in `ems`, and in `room` bytes. */
static size_t head_length(const char *text, double ems, size_t room) {
    size_t length = 0;
    while (text[length] && length < room && (ems -= advance(text[length])) >= 0)
        length++;
    while (length > 0 && continues(text[length]))
        length--;
    return length;
}

/* The longest end of `text` that fits likewise. */
static const char *tail_of(const char *text, double ems, size_t room) {
    const char *tail = text + strlen(text);
    while (tail > text && room-- > 0 && (ems -= advance(tail[-1])) >= 0)
        tail--;
    while (continues(*tail))
        tail++;
    return tail;
}

/* Shortens a full line so that it ends between words, if that leaves most of it. */
static size_t break_length(const char *text, size_t length) {
    for (size_t at = length; text[length] && at > length / 2; at--)
        if (strchr(" ,:/-_", text[at - 1]))
            return at;
    return length;
}

Lettering lettering_fit(const char *text, double size, double width, size_t lines) {
    enum { ROOM = LETTERING_LINE_SIZE / 2 - sizeof ELLIPSIS };
    const double ems = width / size;
    AUTO(Text) printable = {0};
    utf8_add_printable(&printable, text);
    Lettering result = {0};
    for (const char *rest = text_string(&printable); *rest && result.count < lines;) {
        char *line = result.lines[result.count++];
        size_t length = head_length(rest, ems, ROOM);
        if (rest[length] && result.count == lines) {
            const double head = lines == 1 ? ems / 2 : 0;
            snprintf(line, LETTERING_LINE_SIZE, "%.*s" ELLIPSIS "%s",
                     (int)head_length(rest, head, ROOM), rest, tail_of(rest, ems - head - 1, ROOM));
        } else {
            length = break_length(rest, length);
            memcpy(line, rest, length);
        }
        rest += length;
        result.width = fmax(result.width, lettering_width(line, size));
    }
    return result;
}

/* ---- Scripts ---- */

/* Whether `at` is the second character of something that no quoting protects. The SVG terminal
 * leaves "]>" and "&#x" for XML to misread, and gnuplot 6 draws \U+221E as that character. */
static bool needs_parting(const char *start, const char *at) {
    static const char *const marks[] = {"]>", "&#x", "\\U+"};
    for (size_t i = 0; at > start && i < COUNT_OF(marks); i++)
        if (strncmp(at - 1, marks[i], strlen(marks[i])) == 0)
            return true;
    return false;
}

/* gnuplot's single quotes mangle a leading quote, so this uses double ones, and spells in octal all
 * that is special there or in the passes before: `commands`, @macros and comments. Some versions
 * read a fourth digit into an escape, so a digit after one starts a new string: "A\047"."7". */
static void add_string(Text *out, const char *text) {
    AUTO(Text) printable = {0};
    utf8_add_printable(&printable, text);
    const char *start = text_string(&printable);
    text_add_char(out, '"');
    for (const char *at = start; *at; at++) {
        if (needs_parting(start, at))
            text_add(out, "\u2060"); /* the word joiner, which cannot be seen */
        if (strchr("\"'\\`@#", *at))
            text_format(out, "\\%03o%s", (unsigned)*at,
                        isdigit((unsigned char)at[1]) ? "\".\"" : "");
        else
            text_add_char(out, *at);
    }
    text_add_char(out, '"');
}

void script_add(Script *script, const char *code, ...) {
    PASS_FORMAT(code, text_format_quoted, &script->private_text, add_string);
}

/* ---- Plots ---- */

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
    Plot plot = {.name = heading->name,
                 .title = str_format("%s: %s", heading->title, heading->subtitle),
                 .width = width};
    plot_text(&plot, PLOT_MARGIN, 16, (Pen){.colour = COLOUR_INK, .bold = true, .size = TITLE_FONT},
              heading->title);
    /* It fills its lines, so it leaves room for a font that is wider than Arial. */
    const Lettering subtitle = lettering_fit(heading->subtitle, 1.12 * PLOT_FONT,
                                             width - 2 * PLOT_MARGIN, LETTERING_LINES_MAX);
    const double height = PLOT_LINE * (double)subtitle.count;
    plot_lettering(&plot, PLOT_MARGIN, 27 + height / 2, (Pen){.colour = COLOUR_MUTED}, &subtitle);
    plot.height = 37 + height;
    return plot;
}

void plots_free(Plots *plots) {
    vector_for (plot, plots) {
        free(plot->title);
        text_free(&plot->commands.private_text);
        text_free(&plot->data);
        table_free(&plot->table);
    }
    vector_free(plots);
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
        const Phrase text = axis_tick_text(axis, axis->ticks[i]);
        /* A tick's text is a format, in which the % at its end must be doubled. */
        AUTO_FREE char *format = str_format("%s%s", text.text, strchr(text.text, '%') ? "%" : "");
        script_add(script, i ? ", %s %.12g" : "%s %.12g", format, axis->ticks[i]);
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
    utf8_add_printable(&plot->data, text);
    text_add_char(&plot->data, '\n');
}

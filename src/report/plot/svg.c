#include "report/plot/svg.h"

#include "base/file.h"
#include "base/str.h"
#include "report/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SVG_SIZE_MAX = 256 << 20 };

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The length of the needless text at `at`, inside a tag. */
static size_t needless_length(const char *at) {
    static const char *const needless[] = {
        " font-family=\"Arial\"",     " font-size=\"12.00\"",   " stroke-linecap=\"round\"",
        " stroke-linejoin=\"round\"", " id=\"gnuplot_canvas\"",
    };
    if (*at != ' ')
        return 0;
    for (size_t i = 0; i < COUNT_OF(needless); i++)
        if (starts_with(at, needless[i]))
            return strlen(needless[i]);
    if (starts_with(at, " id=\"gnuplot_plot_"))
        return (size_t)(strchr(at + sizeof " id=", '"') + 1 - at);
    return at[1] == ' ' || at[1] == '=' || at[-1] == '=' || at[-1] == ',';
}

/* Copies the tag at `at`, and returns its end. */
static const char *add_tag(Text *html, const char *at) {
    while (*at && *at != '>') {
        const size_t skipped = needless_length(at);
        if (!skipped)
            text_add_bytes(html, *at == '\n' || *at == '\t' ? " " : at, 1);
        at += skipped ? skipped : 1;
    }
    text_add_char(html, '>');
    return *at ? at + 1 : at;
}

static const char *past(const char *at, const char *end) {
    const char *found = strstr(at, end);
    return found ? found + strlen(end) : at + strlen(at);
}

/* gnuplot escapes '<' in text, and puts no text in attributes, so every '<' starts a tag. Titles
 * go because they would show gnuplot's commands as tooltips; most of its groups are empty. */
static void add_lean(Text *html, const char *at, bool with_symbols) {
    size_t open_group = SIZE_MAX; /* where the last thing added starts, if it opened a group */
    while (*(at += strspn(at, "\t\n"))) {
        const size_t start = html->length;
        if (starts_with(at, "<title>")) {
            at = past(at, "</title>");
        } else if (starts_with(at, "<defs>") && !with_symbols) {
            at = past(at, "</defs>");
        } else if (starts_with(at, "</g>") && open_group != SIZE_MAX) {
            text_truncate(html, open_group);
            open_group = SIZE_MAX;
            at += strlen("</g>");
        } else if (*at == '<') {
            open_group = starts_with(at, "<g ") ? start : SIZE_MAX;
            at = add_tag(html, at);
        } else {
            text_add_bytes(html, at, strcspn(at, "<"));
            at += html->length - start;
        }
    }
}

bool svg_embed(Text *html, const Plot *plot, const char *folder, bool with_symbols, Error *error) {
    char *path = str_format("%s/%s.svg", folder, plot->name);
    Text svg = {0};
    bool ok = file_read(path, SVG_SIZE_MAX, &svg, error);
    const char *body = strstr(text_string(&svg), "<g id=\"gnuplot_canvas\"");
    if (!body || !strstr(body, "</svg>"))
        ok = FAIL_SYSTEM(error, "gnuplot did not finish %s; is the disk full?", path);
    if (ok) {
        text_format(html, "<svg viewBox='0 0 %.0f %.0f' style='--width:%.0fpx'", plot->width,
                    ceil(plot->height), plot->width);
        html_add(html, " role=img aria-label='%s'>", plot->title);
        add_lean(html, body, with_symbols);
    }
    text_free(&svg);
    free(path);
    return ok;
}

#include "report/plot/gnuplot.h"

#include "base/output.h"
#include "base/utf8.h"
#include "process/command.h"

#include <dirent.h>
#include <errno.h>

/* --default-settings keeps the user's ~/.gnuplot out of the plots. */
#define GNUPLOT "gnuplot", "--default-settings"

static bool run(const char *const *arguments, const char *folder, Error *error) {
    AUTO(Text) output = {0};
    const int status = capture_run(&(Invocation){arguments, folder, true}, &output);
    if (status < 0)
        return FAIL_SYSTEM(
            error,
            "cannot run gnuplot, which draws the report: %s; install it with make deps, or "
            "apt install gnuplot-nox",
            strerror(errno));
    AUTO_FREE char *said = text_take(&output);
    return status == 0 ||
           FAIL_SYSTEM(error, "gnuplot failed with status %d: %s", status, str_trim(said));
}

bool gnuplot_check(bool png, Error *error) {
    if (!run((const char *[]){GNUPLOT, "-e", "set terminal svg", NULL}, NULL, error))
        return false;
    return !png ||
           run((const char *[]){GNUPLOT, "-e", "set terminal pngcairo", NULL}, NULL, error) ||
           FAIL_SYSTEM(error, "this gnuplot has no pngcairo terminal; leave out --png, or install "
                              "one that has, such as gnuplot-nox");
}

static bool is_our_script(const char *path) {
    char start[sizeof PLOT_SIGNATURE] = "";
    AUTO(FILE) *file = fopen(path, "re");
    return file && fgets(start, sizeof start, file) && str_equal(start, PLOT_SIGNATURE);
}

static void remove_earlier_plots(const char *folder) {
    static const char *const endings[] = {"svg", "png", "dat", "gp"};
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        AUTO_FREE char *script = file_path_in(folder, entry->d_name);
        if (!str_equal(strrchr(entry->d_name, '.'), ".gp") || !is_our_script(script))
            continue;
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            AUTO_FREE char *path =
                str_format("%.*s%s", (int)strlen(script) - 2, script, endings[i]);
            unlink(path);
        }
    }
    closedir(listing);
}

static bool save(const char *folder, const char *name, const char *ending, const Text *contents,
                 Error *error) {
    AUTO_FREE char *path = str_format("%s/%s.%s", folder, name, ending);
    return output_write(path, &output_own, contents->bytes, contents->length, error);
}

/* Starting gnuplot costs more than a plot does, so one process draws them all. */
static bool draw_all(const Plots *plots, const char *folder, bool png, Error *error) {
    const char *const start[] = {GNUPLOT, "-e", png ? "png = 1" : "undefine png"};
    AUTO(Strings) arguments = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vector_add(&arguments, str_copy(start[i]));
    vector_for (plot, plots)
        vector_add(&arguments, str_format("./%s.gp", plot->name));
    vector_add(&arguments, NULL);
    return run((const char *const *)arguments.items, folder, error);
}

bool gnuplot_draw(const Plots *plots, const char *folder, bool png, Error *error) {
    remove_earlier_plots(folder);
    vector_for (plot, plots) {
        AUTO(Text) script = plot_script(plot);
        if (!save(folder, plot->name, "gp", &script, error) ||
            !save(folder, plot->name, "dat", &plot->data, error))
            return false;
    }
    return plots->count == 0 || (draw_all(plots, folder, false, error) &&
                                 (!png || draw_all(plots, folder, true, error)));
}

/* ---- A drawing inside a page ---- */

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

bool gnuplot_embed(Text *html, const Plot *plot, const char *folder, bool with_symbols,
                   Error *error) {
    AUTO_FREE char *path = str_format("%s/%s.svg", folder, plot->name);
    AUTO(Text) svg = {0};
    const bool was_read = file_read(path, SVG_SIZE_MAX, &svg, error);
    const char *body = strstr(text_string(&svg), "<g id=\"gnuplot_canvas\"");
    if (!was_read || !body || !strstr(body, "</svg>"))
        return FAIL_SYSTEM(error, "gnuplot did not finish %s; is the disk full?", path);
    text_format(html, "<svg viewBox='0 0 %.0f %.0f' style='--width:%.0fpx' role=img aria-label='",
                plot->width, ceil(plot->height), plot->width);
    xml_add_text(html, plot->title);
    text_add(html, "'>");
    add_lean(html, body, with_symbols);
    return true;
}

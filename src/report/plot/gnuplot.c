#include "base/output.h"
#include "base/utf8.h"
#include "process/command.h"
#include "report/plot/plot.h"

#include <dirent.h>
#include <errno.h>

/* --default-settings keeps the user's ~/.gnuplot out of the plots. */
#define GNUPLOT "gnuplot", "--default-settings", "-e"
#define SIGNATURE "# A plot from arena report."

const char *const plot_endings[PLOT_FORMATS] = {"svg", "png", "pdf"};

static bool run(const char *const *arguments, const char *folder, Error *error) {
    AUTO(Text) output = {0};
    const int status = capture_run(&(Invocation){arguments, folder, true}, &output);
    if (status < 0)
        return FAIL_SYSTEM(error,
                           "cannot run gnuplot, which draws the report: %s; install it with make "
                           "deps, or apt install gnuplot-nox",
                           strerror(errno));
    AUTO_FREE char *said = text_take(&output);
    return status == 0 ||
           FAIL_SYSTEM(error, "gnuplot failed with status %d: %s", status, str_trim(said));
}

bool gnuplot_check(unsigned formats, Error *error) {
    if (!run((const char *[]){GNUPLOT, "set terminal svg", NULL}, NULL, error))
        return false;
    for (size_t i = 1; i < PLOT_FORMATS; i++) {
        const Phrase command = phrase_format("set terminal %scairo", plot_endings[i]);
        if (plot_is_drawn_as(formats, i) &&
            !run((const char *[]){GNUPLOT, command.text, NULL}, NULL, error))
            return FAIL_SYSTEM(error,
                               "this gnuplot has no %scairo terminal; leave out --%s, or install "
                               "one that has, such as gnuplot-nox",
                               plot_endings[i], plot_endings[i]);
    }
    return true;
}

static void remove_if_ours(const char *script) {
    static const char *const endings[] = {"svg", "png", "pdf", "dat", "gp"};
    char start[sizeof SIGNATURE] = "";
    AUTO(FILE) *file = str_equal(strrchr(script, '.'), ".gp") ? fopen(script, "re") : NULL;
    if (!file || !fgets(start, sizeof start, file) || !str_equal(start, SIGNATURE))
        return;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        AUTO_FREE char *path = str_format("%.*s%s", (int)strlen(script) - 2, script, endings[i]);
        unlink(path);
    }
}

static bool save(const Plot *plot, const char *folder, Error *error) {
    const Phrase file = phrase_format("%s.gp", plot->name.text);
    Script script = {0};
    script_add(&script,
               SIGNATURE
               " To redraw it, run in this folder:\n"
               "#   gnuplot %s\n#   gnuplot -e png=1 %s, or likewise with pdf=1\n"
               "reset; set encoding utf8\n"
               "name = %s; W = %.0f; H = %.0f; X(x) = x / W; Y(y) = 1 - y / H\n"
               "if (exists('png')) { set output name.'.png'\n"
               "    set terminal pngcairo size 2 * W, 2 * H noenhanced font 'Arial,12' \\\n"
               "        fontscale 1.5 linewidth 2 pointscale 2 rounded background 'white'\n"
               "} else { if (exists('pdf')) { set output name.'.pdf'\n"
               "    set terminal pdfcairo size W / 96.0, H / 96.0 noenhanced font 'Arial,12' \\\n"
               "        fontscale 0.52 linewidth 1.3 pointscale 0.75 rounded background 'white'\n"
               "} else { set output name.'.svg'\n"
               "    set terminal svg size W, H dynamic noenhanced font 'Arial,12' \\\n"
               "        rounded background 'white'\n"
               "} }\n"
               "data = name.'.dat'; set datafile separator tab\n"
               "unset key; unset tics; set border 0 linecolor rgb '#%06X'\n",
               file.text, file.text, plot->name.text, plot->width, ceil(plot->height), COLOUR_GRID);
    AUTO(Text) whole = script.private_text;
    text_format(&whole, "%sunset output\n", text_string(&plot->commands.private_text));
    AUTO_FREE char *script_path = file_path_in(folder, file.text);
    AUTO_FREE char *data_path = str_format("%s/%s.dat", folder, plot->name.text);
    return output_write(script_path, &output_own, whole.bytes, whole.length, error) &&
           output_write(data_path, &output_own, plot->data.bytes, plot->data.length, error);
}

/* Starting gnuplot costs more than a plot does, so one process draws them all. */
static bool draw_all(const Plots *plots, const char *folder, const char *ending, Error *error) {
    const Phrase choice = phrase_format("%s = 1", ending);
    const char *const start[] = {GNUPLOT, choice.text};
    AUTO(Strings) arguments = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vector_add(&arguments, str_copy(start[i]));
    vector_for (plot, plots)
        vector_add(&arguments, str_format("./%s.gp", plot->name.text));
    vector_add(&arguments, NULL);
    return run((const char *const *)arguments.items, folder, error);
}

bool gnuplot_draw(const Plots *plots, const char *folder, unsigned formats, Error *error) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        AUTO_FREE char *path = file_path_in(folder, entry->d_name);
        remove_if_ours(path);
    }
    if (listing)
        closedir(listing);
    vector_for (plot, plots)
        if (!save(plot, folder, error))
            return false;
    for (size_t i = 0; plots->count > 0 && i < PLOT_FORMATS; i++)
        if (plot_is_drawn_as(formats, i) && !draw_all(plots, folder, plot_endings[i], error))
            return false;
    return true;
}

/* ---- A drawing inside a page ---- */

enum { SVG_SIZE_MAX = 256 << 20 };

/* The length of the markup at `at` that a page does without. Titles would show gnuplot's commands
 * as tooltips, and ids would come more than once. */
static size_t needless_length(const char *at, bool with_symbols) {
    static const char *const spans[][2] = {{"<defs>", "</defs>"},
                                           {"<title>", "</title>"},
                                           {" id=\"gnuplot_", "\""},
                                           {" font-family=\"Arial\"", ""},
                                           {" font-size=\"12.00\"", ""},
                                           {" stroke-linecap=\"round\"", ""},
                                           {" stroke-linejoin=\"round\"", ""}};
    for (size_t i = with_symbols; (*at == ' ' || *at == '<') && i < COUNT_OF(spans); i++) {
        const size_t length = strlen(spans[i][0]);
        const char *end =
            strncmp(at, spans[i][0], length) ? NULL : strstr(at + length, spans[i][1]);
        if (end)
            return (size_t)(end - at) + strlen(spans[i][1]);
    }
    return *at == '\t';
}

bool gnuplot_embed(Text *html, const Plot *plot, const char *folder, bool with_symbols,
                   Error *error) {
    AUTO_FREE char *path = str_format("%s/%s.svg", folder, plot->name.text);
    AUTO(Text) svg = {0};
    const bool was_read = file_read(path, SVG_SIZE_MAX, &svg, error);
    const char *at = strstr(text_string(&svg), "<g id=\"gnuplot_canvas\"");
    if (!was_read || !at || !strstr(at, "</svg>"))
        return FAIL_SYSTEM(error, "gnuplot did not finish %s; is the disk full?", path);
    text_format(html, "<svg viewBox='0 0 %.0f %.0f' style='--width:%.0fpx' role=img aria-label='",
                plot->width, ceil(plot->height), plot->width);
    xml_add_text(html, plot->title);
    text_add(html, "'>");
    /* gnuplot escapes '<' in text, and puts no text in attributes, so every '<' starts a tag. */
    for (bool in_tag = false; *at;) {
        in_tag = *at == '<' || (in_tag && at[-1] != '>');
        const size_t skipped = in_tag || *at == '\t' ? needless_length(at, with_symbols) : 0;
        if (!skipped)
            text_add_char(html, *at);
        at += skipped ? skipped : 1;
    }
    return true;
}

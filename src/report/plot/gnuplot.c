#include "report/plot/gnuplot.h"

#include "base/output.h"
#include "base/str.h"
#include "process/command.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* --default-settings keeps the user's ~/.gnuplot out of the plots. */
#define GNUPLOT "gnuplot", "--default-settings"

static bool run(const char *const *arguments, const char *folder, Error *error) {
    Text output = {0};
    const int status = capture_run(&(Invocation){arguments, folder, true}, &output);
    const int cause = errno;
    char *said = text_take(&output);
    if (status < 0)
        error_set(error, ERROR_SYSTEM,
                  "cannot run gnuplot, which draws the report: %s; install it with make deps, or "
                  "apt install gnuplot-nox",
                  strerror(cause));
    else if (status > 0)
        error_set(error, ERROR_SYSTEM, "gnuplot failed with status %d: %s", status, str_trim(said));
    free(said);
    return status == 0;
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
    FILE *file = fopen(path, "r");
    const bool ours = file && fgets(start, sizeof start, file) && str_equal(start, PLOT_SIGNATURE);
    if (file)
        fclose(file);
    return ours;
}

static void remove_plot(const char *folder, const char *script) {
    static const char *const endings[] = {"svg", "png", "dat", "gp"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char *path = str_format("%s/%.*s%s", folder, (int)strlen(script) - 2, script, endings[i]);
        unlink(path);
        free(path);
    }
}

static void remove_earlier_plots(const char *folder) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        char *path = file_path_in(folder, entry->d_name);
        if (str_equal(strrchr(entry->d_name, '.'), ".gp") && is_our_script(path))
            remove_plot(folder, entry->d_name);
        free(path);
    }
    if (listing)
        closedir(listing);
}

static bool save(const char *folder, const char *name, const char *ending, const Text *contents,
                 Error *error) {
    char *path = str_format("%s/%s.%s", folder, name, ending);
    const bool ok = output_write(path, &output_own, contents->bytes, contents->length, error);
    free(path);
    return ok;
}

/* Starting gnuplot costs more than a plot does, so one process draws them all. */
static bool draw_all(const Plot *plots, size_t count, const char *folder, bool png, Error *error) {
    const char *const start[] = {GNUPLOT, "-e", png ? "png = 1" : "undefine png"};
    const char **arguments = memory_new(COUNT_OF(start) + count + 1, sizeof *arguments);
    char **scripts = memory_new(count + 1, sizeof *scripts);
    memcpy(arguments, start, sizeof start);
    for (size_t i = 0; i < count; i++)
        arguments[COUNT_OF(start) + i] = scripts[i] = str_format("./%s.gp", plots[i].name);
    const bool ok = run(arguments, folder, error);
    for (size_t i = 0; i < count; i++)
        free(scripts[i]);
    free(scripts);
    free(arguments);
    return ok;
}

bool gnuplot_draw(const Plot *plots, size_t count, const char *folder, bool png, Error *error) {
    remove_earlier_plots(folder);
    bool ok = true;
    for (const Plot *plot = plots; ok && plot < plots + count; plot++) {
        Script script = {0};
        plot_script(plot, &script);
        ok = save(folder, plot->name, "gp", script_text(&script), error) &&
             save(folder, plot->name, "dat", &plot->data, error);
        script_free(&script);
    }
    return ok && (count == 0 || (draw_all(plots, count, folder, false, error) &&
                                 (!png || draw_all(plots, count, folder, true, error))));
}

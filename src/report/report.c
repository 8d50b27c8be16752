#include "report/report.h"

#include "base/file.h"
#include "engine/game/registry.h"
#include "report/plot/gnuplot.h"
#include "report/sections/sections.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bool compose(Page *page, const ReportData *data, Error *error) {
    if (!overview_section(page, data, error))
        return false;
    strength_section(page, data);
    if (!matches_section(page, data, error))
        return false;
    performance_section(page, data);
    history_section(page, data);
    for (const Module *const *module = modules; *module; module++)
        if ((*module)->report_section)
            (*module)->report_section(page, data);
    if (!tuning_section(page, data, error) || !forfeits_section(page, data, error))
        return false;
    runs_section(page, data);
    return true;
}

/* Reports into one folder take turns, or each would remove the plots that another is drawing. Where
 * the file system has no locks, a report is still better than none. */
static bool publish(const Page *page, const char *folder, const char *path, Error *error) {
    char *plots = file_path_in(folder, PAGE_PLOTS_FOLDER);
    bool ok = file_make_parents(path, error);
    const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    ok = ok && gnuplot_draw(page->plots, page->plot_count, plots, page->png, error) &&
         page_write(page, path, plots, error);
    if (lock >= 0)
        close(lock);
    free(plots);
    return ok;
}

bool report_write(const ReportRequest *request, ReportResult *result, Error *error) {
    ReportData data = {0};
    Page page = {.png = request->png};
    char *path = file_path_in(request->folder, "index.html");
    const bool ok = report_data_open(&data, request, error) && gnuplot_check(request->png, error) &&
                    compose(&page, &data, error) && publish(&page, request->folder, path, error);
    if (ok)
        *result = (ReportResult){path, data.entry_count, page.plot_count, data.games_played};
    else
        free(path);
    page_free(&page);
    report_data_close(&data);
    return ok;
}

#include "report/report.h"

#include "base/file.h"
#include "report/plot/gnuplot.h"
#include "report/sections/sections.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bool compose(Page *page, const Survey *survey, Error *error) {
    if (!overview_section(page, survey, error))
        return false;
    strength_section(page, survey);
    if (!matches_section(page, survey, error))
        return false;
    performance_section(page, survey);
    history_section(page, survey);
    training_section(page, survey);
    if (!forfeits_section(page, survey, error))
        return false;
    runs_section(page, survey);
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
    Survey survey = {0};
    Page page = {.png = request->png};
    char *path = file_path_in(request->folder, "index.html");
    const bool ok = survey_open(&survey, request, error) && gnuplot_check(request->png, error) &&
                    compose(&page, &survey, error) && publish(&page, request->folder, path, error);
    if (ok)
        *result = (ReportResult){path, survey.entry_count, page.plot_count, survey.games_played};
    else
        free(path);
    page_free(&page);
    survey_close(&survey);
    return ok;
}

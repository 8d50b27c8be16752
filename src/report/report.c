#include "report/report.h"

#include "base/file.h"
#include "report/plot/gnuplot.h"
#include "report/sections/sections.h"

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

bool report_write(const ReportRequest *request, ReportResult *result, Error *error) {
    Survey survey = {0};
    Page page = {.png = request->png};
    char *plots = file_path_in(request->folder, PAGE_PLOTS_FOLDER);
    char *path = file_path_in(request->folder, "index.html");
    const bool ok = survey_open(&survey, request, error) && gnuplot_check(request->png, error) &&
                    compose(&page, &survey, error) &&
                    gnuplot_draw(page.plots, page.plot_count, plots, request->png, error) &&
                    page_write(&page, path, plots, error);
    if (ok)
        *result = (ReportResult){path, survey.entry_count, page.plot_count, survey.games_played};
    else
        free(path);
    free(plots);
    page_free(&page);
    survey_close(&survey);
    return ok;
}

#include "report/sections/sections.h"

#include "engine/game/registry.h"
#include "report/plot/gnuplot.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>

enum { SOURCES_SHOWN_MAX = 3, RUNS_UNFOLDED = 5 };

/* ---- Where the numbers come from ---- */

Phrase source_commit(const char *commit, bool dirty) {
    return commit && *commit ? phrase_format("%.7s%s", commit, dirty ? "+" : "") : (Phrase){""};
}

static Phrase time_of(const Origin *origin) {
    return phrase_format("%.10s %.5s", origin->started_at, origin->started_at + 11);
}

Phrase source_origin(const Origin *origin) {
    return phrase_format("%s%s%s", time_of(origin).text, *origin->commit ? ", commit " : "",
                         source_commit(origin->commit, origin->dirty).text);
}

void source_add_run(Text *html, const ReportRun *entry) {
    text_format(html, "<p class=note>Run %" PRId64 ", seed %" PRIu64 ":</p>", entry->id,
                entry->seed);
    html_add(html, "<pre>%s</pre>", entry->command);
}

void source_add_game(Text *html, const ReportData *data, const ReportGame *game) {
    if (game->entry_count > SOURCES_SHOWN_MAX) {
        html_add(html,
                 "<p class=note>See <a href='#runs-%s'>the seeds and commands of the %s</a>.</p>",
                 game->key.text, phrase_count(game->entry_count, "run").text);
        return;
    }
    vector_for (entry, &data->entries)
        if (&data->games.items[entry->game] == game)
            source_add_run(html, entry);
}

void source_add_benchmark(Text *html, const json_t *figure) {
    const Phrase start =
        phrase_format("<p class=note>Benchmark %" PRIu64 ",", json_count_at(figure, "benchmark"));
    if (strstr(text_string(html), start.text))
        return;
    text_add(html, start.text);
    html_add(html, " on %s, built by %s: <code>arena bench --seed %s</code></p>",
             json_text_at(figure, "cpu"), json_text_at(figure, "compiler"),
             phrase_format("%" PRIu64, json_count_at(figure, "seed")).text);
}

/* ---- Groups of runs ---- */

static int oldest_first(const void *left, const void *right) {
    const ReportRun *a = *(const ReportRun *const *)left;
    const ReportRun *b = *(const ReportRun *const *)right;
    const int order = strcmp(a->origin.started_at, b->origin.started_at);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

RunGroups run_groups(const ReportData *data, uint64_t (*key_of)(const ReportRun *entry)) {
    RunGroups groups = {0};
    vector_for (entry, &data->entries) {
        RunGroup *group = map_at(&groups, number_hex(key_of(entry)).text, RunGroup);
        vector_add(group, entry);
    }
    vector_for (each, &groups) {
        const RunGroup *group = each->value;
        qsort(group->items, group->count, sizeof(const ReportRun *), oldest_first);
    }
    return groups;
}

void run_groups_free(RunGroups *groups) {
    vector_for (each, groups)
        vector_free((RunGroup *)each->value);
    map_free(groups);
}

/* ---- The last section: every run behind the page ---- */

/* Only of its own players does arena know that nothing but the seed decides their moves. */
static bool follows_from_seed(const ReportRun *entry) {
    return spec_is_built_in(entry->players[ROLE_A]->spec) &&
           spec_is_built_in(entry->players[ROLE_B]->spec);
}

static void add_run_row(Table *table, const ReportRun *entry) {
    table_cell(table, "%" PRId64, entry->id);
    table_cell(table, "%s", time_of(&entry->origin).text)->style = "word";
    table_cell(table, "%s%s", number_count(entry->games).text, entry->repeat ? "*" : "");
    table_cell(table, "%s", unit_phrase(UNIT_SCORE, entry->score.value).text);
    Text html = {0};
    html_add(&html, "<code>%s</code>%s", entry->command, follows_from_seed(entry) ? "" : " †");
    if (entry->label)
        html_add(&html, " <small class=name>%s</small>", entry->label);
    table_mark_up(table_cell(table, "%s", ""), "command", &html);
}

static void add_runs_of(Text *html, const ReportData *data, const ReportGame *game) {
    html_add(html,
             "<details class=card%s><summary><h4>%s</h4><span class=note>%s</span></summary>"
             "<div id='runs-%s'>",
             data->entries.count <= RUNS_UNFOLDED ? " open" : "", game->spec,
             phrase_count(game->entry_count, "run").text, game->key.text);
    AUTO(Table) table = table_new(">run|started (UTC)|>games|>A's score|seed and command");
    bool repeats = false;
    bool may_differ = false;
    vector_for (entry, &data->entries) {
        if (&data->games.items[entry->game] == game) {
            add_run_row(&table, entry);
            repeats |= entry->repeat;
            may_differ |= !follows_from_seed(entry);
        }
    }
    table_write_html(&table, html);
    if (repeats)
        text_add(html, "<p class=note>* Another run holds the same games, so these are not counted "
                       "again.</p>");
    if (may_differ)
        text_add(html,
                 "<p class=note>† The command gives the same dice and openings, but an outside "
                 "player may move differently, as one that searches by the clock does.</p>");
    text_add(html, "</div></details>\n");
}

static void runs_section(Page *page, const ReportData *data) {
    bool certain = false;
    vector_for (entry, &data->entries)
        certain |= follows_from_seed(entry);
    AUTO_FREE char *introduction = str_format(
        "Every match behind this page, with its command.%s",
        certain ? " Between built-in players, the command plays the same games again." : "");
    const Part section = page_open_section(page, "runs", "Runs", introduction);
    vector_for (game, &data->games)
        add_runs_of(&page->body, data, game);
    page_close(page, section);
}

/* ---- The whole ---- */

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
    if (!file_make_parents(path, error))
        return false;
    AUTO_CLOSE const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    AUTO_FREE char *plots = file_path_in(folder, PAGE_PLOTS_FOLDER);
    return gnuplot_draw(&page->plots, plots, page->png, error) &&
           page_write(page, path, plots, error);
}

bool report_write(const ReportRequest *request, ReportResult *result, Error *error) {
    AUTO(ReportData) data = {0};
    AUTO(Page) page = {.png = request->png};
    AUTO_FREE char *path = file_path_in(request->folder, "index.html");
    if (!report_data_open(&data, request, error) || !gnuplot_check(request->png, error) ||
        !compose(&page, &data, error) || !publish(&page, request->folder, path, error))
        return false;
    *result = (ReportResult){TAKE(path), data.entries.count, page.plots.count, data.games_played};
    return true;
}

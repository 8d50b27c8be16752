#include "report/sections/sections.h"

#include "engine/game/registry.h"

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

Phrase source_run(const ReportData *data, int64_t id) {
    return phrase_format("run %" PRId64 ", %s", id,
                         source_origin(&report_data_run(data, id)->origin).text);
}

void source_add_run(Text *html, const ReportRun *entry) {
    html_add(html, "<p class=note>Run %" PRId64 ", seed %" PRIu64 ":</p><pre>%s</pre>", entry->id,
             entry->seed, entry->command);
}

Text source_of_game(const ReportData *data, const ReportGame *game) {
    const size_t count = game ? game->entry_count : data->entries.count;
    Text html = {0};
    if (count > SOURCES_SHOWN_MAX)
        html_note(&html, "See <a href='#runs%s%s'>the seeds and commands of the %s</a>.",
                  game ? "-" : "", game ? game->key.text : "", phrase_count(count, "run").text);
    vector_for (entry, &data->entries)
        if (count <= SOURCES_SHOWN_MAX && (!game || entry->game == game->spec))
            source_add_run(&html, entry);
    return html;
}

void source_add_benchmark(Text *html, const json_t *figure) {
    const Phrase name = phrase_format("Benchmark %" PRIu64 ",", json_count_at(figure, "benchmark"));
    if (!strstr(text_string(html), name.text))
        html_note(html, "%s on %s, built by %s: <code>arena bench --seed %" PRIu64 "</code>",
                  name.text, json_text_at(figure, "cpu"), json_text_at(figure, "compiler"),
                  json_count_at(figure, "seed"));
}

char *source_command(const ReportData *data, const char *format, ...) {
    Text command = {0};
    text_add(&command, "arena ");
    PASS_FORMAT(format, text_format_list, &command);
    if (!str_equal(data->request->database, "results/arena.db")) {
        text_add(&command, " --db ");
        text_add_shell_word(&command, data->request->database);
    }
    return text_take(&command);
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
    size_t certain = 0;
    vector_for (entry, &data->entries) {
        if (entry->game == game->spec) {
            add_run_row(&table, entry);
            repeats |= entry->repeat;
            certain += follows_from_seed(entry);
        }
    }
    table_write_html(&table, html);
    if (certain > 0)
        html_note(html, "Between built-in players, the command plays the same games again.");
    if (repeats)
        html_note(html, "* Another run holds the same games, so these are not counted again.");
    if (certain < game->entry_count)
        html_note(html, "† The command gives the same dice and openings, but an outside player may "
                        "move differently, as one that searches by the clock does.");
    text_add(html, "</div></details>\n");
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
    page_section(page, "runs", "Runs", "Every match behind this page, with its command.");
    vector_for (game, &data->games)
        add_runs_of(&page->body, data, game);
    return true;
}

json_t *report_write(const ReportRequest *request, Error *error) {
    AUTO(ReportData) data = {0};
    AUTO(Page) page = {.formats = request->formats};
    AUTO_FREE char *path = file_path_in(request->folder, "index.html");
    AUTO_FREE char *plots = file_path_in(request->folder, PAGE_PLOTS_FOLDER);
    if (!report_data_open(&data, request, error) || !gnuplot_check(request->formats, error) ||
        !file_make_parents(path, error))
        return NULL;
    /* Reports into one folder take turns, or each would remove the plots that another is drawing.
     * Where the file system has no locks, a report is still better than none. */
    AUTO_CLOSE const int lock = open(request->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    if (!compose(&page, &data, error) || !gnuplot_draw(&page.plots, plots, page.formats, error) ||
        !page_write(&page, path, plots, error))
        return NULL;
    return json_pack(
        "{so so so so}", "page", json_from_text(path), "runs", json_from_count(data.entries.count),
        "games", json_from_count(data.games_played), "plots", json_from_count(page.plots.count));
}

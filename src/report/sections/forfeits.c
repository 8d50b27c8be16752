/* Forfeits by player and cause, each with an example. */
#include "report/plot/charts.h"
#include "report/sections/sections.h"

#include <inttypes.h>

enum { KINDS_SHOWN = 100, UNFOLDED = 3 };

/* The forfeits of one version of a player, in one game, for one cause. */
typedef struct {
    const char *game;
    const Version *player;
    Cause cause;
    uint64_t count;
} Kind;

typedef VECTOR(Kind) Kinds;

static int most_first(const void *left, const void *right) {
    const Kind *a = left;
    const Kind *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->player->name, b->player->name);
}

/* A page for one player leaves out the faults, and the stderr, of its opponents. */
static Kinds gather(const ReportData *data) {
    Kinds kinds = {0};
    vector_for (game, &data->games) {
        vector_for (entry, &game->own.versions) {
            const Version *player = entry->value;
            for (Cause cause = 0; cause_forfeits(cause); cause++)
                if (player->faults[cause].count > 0 && report_data_is_about(data, player))
                    vector_add(&kinds,
                               (Kind){game->spec, player, cause, player->faults[cause].count});
        }
    }
    if (kinds.count > 0)
        qsort(kinds.items, kinds.count, sizeof(Kind), most_first);
    return kinds;
}

static Plot plot_counts(const ReportData *data, const Kinds *kinds) {
    const Heading heading = {{"forfeit-counts"}, "Games forfeited", "by player and cause"};
    Rows rows = {heading, "player and cause", .axis = {"games", UNIT_COUNT, .from_zero = true}};
    const bool name_game = data->games.count > 1;
    vector_for (kind, kinds)
        rows_add(&rows, report_data_colour(data, kind->player->name),
                 estimate_exactly((double)kind->count), "%s: %s%s%s", kind->player->title,
                 cause_name(kind->cause), name_game ? " in " : "", name_game ? kind->game : "");
    return rows_plot(&rows);
}

static bool add_example(Text *html, const ReportData *data, const Kind *kind, bool unfolded,
                        Error *error) {
    const FaultCount *fault = &kind->player->faults[kind->cause];
    Violation violation;
    if (!ranking_find_fault(data->store, kind->player, kind->cause, &violation, error))
        return false;
    html_add(html, "<details class=card%s><summary><h4>", unfolded ? " open" : "");
    html_player(html, report_data_colour(data, kind->player->name), kind->player->title);
    html_add(html,
             "</h4><span class='verdict fail'>%s</span><span class=note>%s; last in %s</span>"
             "<span class=result>%s</span></summary>",
             cause_name(kind->cause), kind->game, source_run(data, fault->run).text,
             phrase_count(kind->count, "game").text);
    AUTO_FREE char *command =
        source_command(data, "replay %" PRId64 " %" PRIu64, fault->run, fault->game);
    html_evidence(html, kind->game, &violation, command);
    text_add(html, "</details>\n");
    return true;
}

static void add_withdrawals(Text *html, const ReportData *data) {
    AUTO(Table) table = table_new("player|game|reason");
    vector_for (each, &data->withdrawals) {
        table_cells(&table, each->player, each->game, each->reason);
        html_cell_player(table_last_row(&table, 0), report_data_colour(data, each->player),
                         each->player);
        if (strchr(each->reason, '\n')) {
            Text lines = {0};
            html_add_lines(&lines, "quoted", each->reason);
            table_mark_up(table_last_row(&table, 2), "name", &lines);
        }
    }
    html_card(html, "Withdrawn, and left out of the ratings", &table);
}

bool forfeits_section(Page *page, const ReportData *data, Error *error) {
    AUTO_VECTOR Kinds kinds = gather(data);
    page_section(page, "forfeits", "Forfeits",
                 "A player that breaks a rule, sends nonsense, stops answering or crashes loses "
                 "that game by the most that it allows. Each cause comes with one example.");
    add_withdrawals(&page->body, data);
    const size_t all = kinds.count;
    kinds.count = all < KINDS_SHOWN ? all : KINDS_SHOWN;
    AUTO(Text) source = source_of_game(data, NULL);
    page_group(page, (Phrase){"forfeits-counted"}, NULL);
    if (all > 1)
        page_add_figure(page, plot_counts(data, &kinds), &source);
    page_close(page, 1);
    for (size_t i = 0; i < kinds.count; i++)
        if (!add_example(&page->body, data, &kinds.items[i], i < UNFOLDED, error))
            return false;
    if (all > kinds.count)
        html_note(&page->body,
                  "These are the commonest %zu of %s; <code>arena report --player</code> "
                  "shows all of one player's.",
                  kinds.count, number_count(all).text);
    return true;
}

/* Forfeits by player and cause, each with an example. */
#include "report/plot/charts.h"
#include "report/sections/sections.h"

#include <inttypes.h>

enum { KINDS_SHOWN = 100, UNFOLDED = 3 };

/* The forfeits of one version of a player, in one game, for one cause. */
typedef struct {
    const ReportRun *entry; /* the latest that has any */
    const Version *player;
    ForfeitGroup group; /* counted over all the entries; the example is from `entry` */
} Kind;

typedef VECTOR(Kind) Kinds;

static void tally_group(Kinds *kinds, const ReportRun *entry, const ForfeitGroup *group) {
    const Version *player = entry->players[group->example.role];
    vector_for (kind, kinds) {
        if (kind->player == player &&
            kind->group.example.violation.cause == group->example.violation.cause) {
            kind->group.count += group->count;
            return;
        }
    }
    vector_add(kinds, (Kind){entry, player, *group});
}

static int most_first(const void *left, const void *right) {
    const Kind *a = left;
    const Kind *b = right;
    if (a->group.count != b->group.count)
        return a->group.count > b->group.count ? -1 : 1;
    return strcmp(a->player->name, b->player->name);
}

/* A page for one player leaves out the faults, and the stderr, of its opponents. */
static bool gather(const ReportData *data, Kinds *kinds, Error *error) {
    for (size_t i = data->entries.count; i-- > 0;) {
        const ReportRun *entry = &data->entries.items[i];
        ForfeitSummary summary;
        if (entry->faults[ROLE_A] + entry->faults[ROLE_B] == 0 || entry->repeat)
            continue;
        if (!store_summarise_forfeits(data->store, entry->id, &summary, error))
            return false;
        for (size_t j = 0; j < summary.count; j++) {
            const Version *player = entry->players[summary.groups[j].example.role];
            if (report_data_is_about(data, player))
                tally_group(kinds, entry, &summary.groups[j]);
        }
    }
    if (kinds->count > 0)
        qsort(kinds->items, kinds->count, sizeof(Kind), most_first);
    return true;
}

static Plot plot_counts(const ReportData *data, const Kinds *kinds) {
    Rows rows = {
        .heading = {{"forfeit-counts"}, "Games forfeited", "by player and cause"},
        .subject = "player and cause",
        .axis = {.label = "games", .unit = UNIT_COUNT, .from_zero = true},
    };
    vector_for (kind, kinds) {
        const bool name_game = data->games.count > 1;
        rows_add(&rows, report_data_colour(data, kind->player->name),
                 estimate_exactly((double)kind->group.count), "%s: %s%s%s", kind->player->title,
                 cause_name(kind->group.example.violation.cause), name_game ? " in " : "",
                 name_game ? kind->entry->game : "");
    }
    return rows_plot(&rows);
}

static void add_example(Text *html, const ReportData *data, const Kind *kind, bool unfolded) {
    const Forfeit *example = &kind->group.example;
    const ReportRun *entry = kind->entry;
    html_add(html, "<details class=card%s><summary><h4>", unfolded ? " open" : "");
    html_player(html, report_data_colour(data, kind->player->name), kind->player->title);
    html_add(html,
             "</h4><span class='verdict fail'>%s</span><span class=note>%s; last in run %" PRId64
             ", %s</span><span class=result>%s</span></summary>",
             cause_name(example->violation.cause), entry->game, entry->id,
             source_origin(&entry->origin).text, phrase_count(kind->group.count, "game").text);
    AUTO_FREE char *command =
        source_command(data, "replay %" PRId64 " %" PRIu64, entry->id, example->game);
    html_evidence(html, entry->game, &example->violation, command);
    text_add(html, "</details>\n");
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
    AUTO_VECTOR Kinds kinds = {0};
    if (!gather(data, &kinds, error))
        return false;
    page_section(
        page, "forfeits", "Forfeits",
        "A player that breaks a rule, sends nonsense, stops answering or crashes loses that "
        "game by the most that it allows. Each cause comes with one example.");
    add_withdrawals(&page->body, data);
    const size_t all = kinds.count;
    kinds.count = all < KINDS_SHOWN ? all : KINDS_SHOWN;
    AUTO(Text) source = source_of_game(data, NULL);
    page_group(page, (Phrase){"forfeits-counted"}, NULL);
    if (all > 1)
        page_add_figure(page, plot_counts(data, &kinds), &source);
    page_close(page, 1);
    for (size_t i = 0; i < kinds.count; i++)
        add_example(&page->body, data, &kinds.items[i], i < UNFOLDED);
    if (all > kinds.count)
        html_note(&page->body,
                  "These are the commonest %zu of %s; <code>arena report --player</code> "
                  "shows all of one player's.",
                  kinds.count, number_count(all).text);
    return true;
}

/* Every run behind the page, with its command. */
#include "base/str.h"
#include "report/sections/sections.h"

#include <inttypes.h>

/* Only of its own players does arena know that nothing but the seed decides their moves. */
static bool follows_from_seed(const ReportRun *entry) {
    return spec_is_built_in(entry->players[ROLE_A].spec) &&
           spec_is_built_in(entry->players[ROLE_B].spec);
}

static void add_row(Text *html, const ReportRun *entry) {
    text_format(html, "<tr><td class=n>%" PRId64, entry->id);
    html_add(html, "<td class=word>%s<td class=n>%s%s<td class=n>%s",
             name_time(entry->origin.started_at).text, number_count(entry->games).text,
             entry->repeat ? "*" : "", unit_phrase(UNIT_SCORE, entry->score.value).text);
    html_add(html, "<td class=command><code>%s</code>%s", entry->command,
             follows_from_seed(entry) ? "" : " †");
    if (entry->label)
        html_add(html, " <small class=name>%s</small>", entry->label);
    text_add_char(html, '\n');
}

static void add_game(Text *html, const ReportData *data, size_t index) {
    const ReportGame *game = &data->games[index];
    html_add(html,
             "<details class=card%s><summary><h4>%s</h4><span class=note>%s</span></summary>"
             "<div id='runs-%s'>",
             data->entry_count <= 5 ? " open" : "", game->spec,
             phrase_count(game->entry_count, "run").text, game->key.text);
    html_begin_table(html, ">run|started (UTC)|>games|>A's score|seed and command");
    bool repeats = false;
    bool may_differ = false;
    for (size_t i = 0; i < data->entry_count; i++) {
        const ReportRun *entry = &data->entries[i];
        if (entry->game == index) {
            add_row(html, entry);
            repeats |= entry->repeat;
            may_differ |= !follows_from_seed(entry);
        }
    }
    html_end_table(html);
    if (repeats)
        text_add(html, "<p class=note>* Another run holds the same games, so these are not counted "
                       "again.</p>");
    if (may_differ)
        text_add(html,
                 "<p class=note>† The command gives the same dice and openings, but an outside "
                 "player may move differently, as one that searches by the clock does.</p>");
    text_add(html, "</div></details>\n");
}

void runs_section(Page *page, const ReportData *data) {
    bool certain = false;
    for (size_t i = 0; i < data->entry_count; i++)
        certain |= follows_from_seed(&data->entries[i]);
    char *introduction = str_format(
        "Every match behind this page, with its command.%s",
        certain ? " Between built-in players, the command plays the same games again." : "");
    const Part section = page_open_section(page, "runs", "Runs", introduction);
    free(introduction);
    for (size_t i = 0; i < data->game_count; i++)
        add_game(&page->body, data, i);
    page_close(page, section);
}

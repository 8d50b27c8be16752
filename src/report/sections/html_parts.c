#include "report/sections/html_parts.h"

#include "report/html.h"

#include <inttypes.h>

enum { SOURCES_SHOWN_MAX = 3 };

void html_part_player(Text *html, Colour colour, const char *name) {
    text_format(html, "<i class=dot style='background:#%06x'></i>", colour);
    html_add(html, "%s", name);
}

void html_part_verdict(Text *html, const char *word) {
    html_add(html, "<span class='verdict %s'>%s</span>", word, word);
}

void html_part_fact(Text *html, const char *term, const char *value) {
    html_add(html, "<div><dt>%s</dt><dd>%s</dd></div>", term, value);
}

void html_part_record(Text *html, Scoreline record) {
    html_part_fact(html, "wins, draws, losses",
                   phrase_format("%s – %s – %s", number_count(record.wins).text,
                                 number_count(record.draws).text, number_count(record.losses).text)
                       .text);
}

void html_part_estimate(Text *html, Phrase phrase) {
    char *interval = strstr(phrase.text, " (");
    if (interval)
        *interval = '\0';
    html_add(html, "%s", phrase.text);
    if (interval)
        html_add(html, " <small>%s</small>", interval + 1);
}

void html_part_run_source(Text *html, const ReportRun *entry) {
    text_format(html, "<p class=note>Run %" PRId64 ", seed %" PRIu64 ":</p>", entry->id,
                entry->seed);
    html_add(html, "<pre>%s</pre>", entry->command);
}

void html_part_game_source(Text *html, const ReportData *data, const ReportGame *game) {
    if (game->entry_count > SOURCES_SHOWN_MAX) {
        html_add(html,
                 "<p class=note>See <a href='#runs-%s'>the seeds and commands of the %s</a>.</p>",
                 game->key.text, phrase_count(game->entry_count, "run").text);
        return;
    }
    for (size_t i = 0; i < data->entry_count; i++)
        if (&data->games[data->entries[i].game] == game)
            html_part_run_source(html, &data->entries[i]);
}

void html_part_standing(Text *html, const Standings *standings, const Standing *player,
                        const char *rank_term) {
    html_part_fact(html, rank_term,
                   phrase_format("%zu%s of %zu", player->rank, player->tied ? "=" : "",
                                 standings->player_count)
                       .text);
    html_part_fact(html, "score",
                   phrase_format("%.1f%%", 100 * scoreline_score(player->record)).text);
    html_part_record(html, player->record);
}

/* Adds nothing if there is no position, or this build cannot read it. */
static void add_board(Text *html, const char *game, const char *position) {
    Rules rules;
    State state;
    Error ignored = {0};
    if (!*position || !rules_parse(game, &rules, &ignored) ||
        !rules_parse_state(&rules, position, &state, &ignored))
        return;
    Text picture = {0};
    rules.game->draw(rules.game, &state, &picture);
    html_add_lines(html, "board", text_string(&picture));
    text_free(&picture);
}

static void add_quotation(Text *html, const char *term, const char *lines) {
    if (!*lines)
        return;
    html_add(html, "<div><dt>%s</dt><dd>", term);
    html_add_lines(html, "quoted", lines);
    text_add(html, "</dd></div>");
}

void html_part_evidence(Text *html, const char *game, const Violation *violation,
                        const char *command) {
    text_add(html, "<div class=evidence>");
    add_board(html, game, violation->position);
    text_add(html, "<dl class=facts>");
    html_part_fact(html, "what went wrong", violation->reason);
    add_quotation(html, "the position", violation->position);
    add_quotation(html, "its reply", violation->reply);
    add_quotation(html, "the end of its stderr", violation->log);
    add_quotation(html, "the last lines to it (>) and from it (<)", violation->exchanges);
    add_quotation(html, "to see the whole game", command);
    text_add(html, "</dl></div>");
}

/* The latest matches, each on a card that folds. */
#include "engine/game/registry.h"
#include "report/sections/html_parts.h"
#include "report/sections/sections.h"

#include <inttypes.h>

enum { LATEST_SHOWN = 20, PICKED_SHOWN = 60, UNFOLDED = 2 };

static void add_summary(Text *html, const Run *run, const Colour colours[2]) {
    text_add(html, "<summary><h4>");
    html_part_player(html, colours[ROLE_A], run_player_name(run, ROLE_A));
    text_add(html, " <small>against</small> ");
    html_part_player(html, colours[ROLE_B], run_player_name(run, ROLE_B));
    html_add(html, "</h4><span class='note name'>%s, %s%s%s</span>", run->spec.game,
             phrase_count(run->tally.games, "game").text, run->spec.label ? ", " : "",
             run->spec.label ? run->spec.label : "");
    if (run->test.verdict != VERDICT_NONE)
        html_part_verdict(html, verdict_names[run->test.verdict]);
    else if (run->status != RUN_DONE)
        html_part_verdict(html, "unfinished");
    text_add(html, "<span class=result>");
    html_part_estimate(html, phrase_score(tally_score(&run->tally)));
    text_add(html, "</span></summary>");
}

static void add_facts(Text *html, const Run *run) {
    const Tally *tally = &run->tally;
    text_add(html, "<dl class=facts>");
    html_part_record(html, tally_record(tally, BOTH_SIDES));
    html_part_fact(html, "Elo", phrase_elo(estimate_as_elo(tally_score(tally))).text);
    if (run->spec.test.model == ELO_NORMALIZED ||
        game_accessories_by_spec(run->spec.game)->pasted_results)
        html_part_fact(html, "nElo", phrase_elo(tally_normalized_elo(tally)).text);
    if (run->most_points > 1)
        html_part_fact(html, "points a game",
                       phrase_points(tally_points(tally, run->most_points)).text);
    if (run->spec.luck_adjust && tally_pairs(tally) > 0)
        html_part_fact(html, "with the luck taken out",
                       phrase_points(tally_mean(tally, tally->adjusted)).text);
    const SequentialTest *test = &run->spec.test;
    if (test->active) {
        html_part_fact(html, "passes at", phrase_bound(test, true).text);
        html_part_fact(html, "fails at", phrase_bound(test, false).text);
    }
    if (test->active && test->metric == METRIC_SCORE)
        html_part_fact(html, "Elo model", elo_model_names[test->model]);
    if (tally->largest_stake > 0)
        html_part_fact(html, game_stakes_name(run->spec.game), phrase_stakes(tally).text);
    html_part_fact(html, "games/s", phrase_rate((double)tally->games / run->seconds).text);
    html_part_fact(html, "run", phrase_format("%" PRId64, run->id).text);
    text_add(html, "</dl>");
}

static void add_cautions(Text *html, const Run *run) {
    if (run->failure)
        html_add(html, "<p class=note>It stopped early: %s</p>", run->failure);
    AUTO(Text) finding = {0};
    if (run->tally.games > 0) {
        run_write_finding(run, &finding);
        html_add(html, "<p>%s</p>", finding.bytes);
    }
    if (tally_repeats_one_pair(&run->tally))
        text_add(html, "<p class=note><code>--opening-moves</code> varies the games.</p>");
    else if (run_mostly_repeats(run))
        html_add(html, "<p class=note>Most games are repeats: only %s differ.</p>",
                 number_count(run->distinct_games).text);
    const Caveat caveat = run_caveat(run);
    if (*caveat.text)
        html_add(html, "<p class=note>Note: %s.</p>", caveat.text);
    if (run->test.verdict == VERDICT_PASS || run->test.verdict == VERDICT_FAIL)
        text_add(html, "<p class=note>The test stopped once the evidence decided, which biases "
                       "the score towards its verdict.</p>");
}

/* A suite's last matches are of no more interest than its others. */
static bool is_unfolded(const ReportData *data, const ReportRun *entry, const Run *run) {
    return data->entries + data->entry_count - entry <= UNFOLDED &&
           (!run->suite_id || data->entry_count <= UNFOLDED || data->request->range_count > 0);
}

static void add_match(Page *page, const ReportData *data, const ReportRun *entry, const Run *run) {
    Colour colours[2] = {report_data_colour(data, entry->players[ROLE_A].name),
                         report_data_colour(data, entry->players[ROLE_B].name)};
    if (colours[ROLE_A] == colours[ROLE_B])
        colours[ROLE_B] = palette_blend(colours[ROLE_B], COLOUR_INK, 0.55);
    Text *html = &page->body;
    text_format(html, "<details class=card id=run-%" PRId64 "%s>", run->id,
                is_unfolded(data, entry, run) ? " open" : "");
    add_summary(html, run, colours);
    text_add(html, "<div class=figures><div>");
    add_facts(html, run);
    add_cautions(html, run);
    text_add(html, "</div>");
    Text source = {0};
    html_part_run_source(&source, entry);
    match_plots_add(page, run, colours, &source);
    text_free(&source);
    text_add(html, "</div></details>\n");
}

bool matches_section(Page *page, const ReportData *data, Error *error) {
    const size_t most = data->request->range_count ? PICKED_SHOWN : LATEST_SHOWN;
    const Part section = page_open_section(
        page, "matches", "Matches",
        "Newest first, and counted from the side of the player named first. Games come in pairs "
        "that share their dice and opening, with the seats swapped.");
    for (size_t i = 0; i < data->entry_count && i < most; i++) {
        const ReportRun *entry = &data->entries[data->entry_count - 1 - i];
        Run *run = NULL;
        if (!store_try_run(data->store, entry->id, &run, error))
            return false;
        if (run)
            add_match(page, data, entry, run);
        run_free(run);
    }
    if (data->entry_count > most)
        html_add(&page->body,
                 "<p class=note>These are the latest %s of %s; <code>arena report --run</code> "
                 "picks others.</p>",
                 number_count(most).text, number_count(data->entry_count).text);
    page_close(page, section);
    return true;
}

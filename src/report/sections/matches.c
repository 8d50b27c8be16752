/* The latest matches, each with its plots on a card that folds. */
#include "engine/game/registry.h"
#include "report/plot/charts.h"
#include "report/sections/sections.h"

#include <inttypes.h>

/* ---- The plots of one match ---- */

enum {
    SHORT_NAME_WIDTH = 80,
    TRACE_SPAN = 300, /* the first games' wide interval would flatten the rest of a longer curve */
    LENGTH_BARS_MAX = 48,
};

typedef struct {
    const Run *run;
    const Colour *colours;
    const char *names[2]; /* the players' own if they are short and differ, or else A and B */
    const char *subtitle;
    Phrase file; /* of the plot in hand */
} Subject;

static Heading heading_for(Subject *subject, const char *kind, const char *title) {
    subject->file = phrase_format("run-%" PRId64 "-%s", subject->run->id, kind);
    return (Heading){subject->file.text, title, subject->subtitle};
}

/* How many points of the trace come before the run as it stands. */
static size_t earlier_points(const Run *run) {
    size_t count = 0;
    while (count < run->trace_count && run->trace[count].games < run->tally.games)
        count++;
    return count;
}

static Plot plot_score(Subject *subject) {
    const Run *run = subject->run;
    AUTO_FREE char *label =
        str_format("%s's score (wins and half of draws)", subject->names[ROLE_A]);
    Curves curves = {
        .heading = heading_for(subject, "score", "The score settles, inside its 95% band"),
        .x = {.label = "games played", .unit = UNIT_COUNT, .logarithmic = true},
        .y = {.label = label, .unit = UNIT_SCORE},
        .guides = {{"even", 0.5, false}},
    };
    curves_add_series(&curves, NULL, subject->colours[ROLE_A], STROKE_LINE);
    const size_t count = earlier_points(run);
    for (const TracePoint *point = run->trace; point < run->trace + count; point++)
        if (point->games * TRACE_SPAN >= run->tally.games)
            curves_add_point(&curves, (double)point->games,
                             (Estimate){point->score, point->low, point->high});
    if (count > 0) /* the trace is too coarse to give the last digit of the result */
        curves_add_point(&curves, (double)run->tally.games, tally_score(&run->tally));
    return curves_plot(&curves);
}

static Plot plot_test(Subject *subject) {
    const Run *run = subject->run;
    const SprtBounds bounds = sprt_bounds(run->plan.test.alpha, run->plan.test.beta);
    Curves curves = {
        .heading = heading_for(subject, "test", "The sequential test, between its bounds"),
        .x = {.label = "games played", .unit = UNIT_COUNT, .from_zero = true},
        .y = {.label = "log-likelihood ratio", .unit = UNIT_SIGNED},
        .guides = {{"pass", bounds.upper, true}, {"fail", bounds.lower, true}},
    };
    curves_add_series(&curves, NULL, subject->colours[ROLE_A], STROKE_LINE);
    const size_t count = earlier_points(run);
    for (size_t i = 0; count > 0 && i <= count; i++) {
        const TracePoint point = i < count ? run->trace[i] : run_trace_point(run);
        curves_add_point(&curves, (double)point.games, estimate_exactly(point.ratio));
    }
    return curves_plot(&curves);
}

static Rows games_rows(Heading heading) {
    return (Rows){
        .heading = heading,
        .subject = "outcome",
        .axis = {.label = "games", .unit = UNIT_COUNT, .from_zero = true},
    };
}

static void add_wins(Rows *rows, const Subject *subject, Role role, int points) {
    const Run *run = subject->run;
    const Accessories *accessories = game_accessories_by_spec(run->plan.game);
    const char *name = points == 2   ? accessories->double_win
                       : points == 3 ? accessories->triple_win
                                     : NULL;
    const Phrase kind = name         ? phrase_format(" a %s", name)
                        : points > 1 ? phrase_format(" %d points", points)
                                     : (Phrase){""};
    const Scoreline all = tally_record(&run->tally, BOTH_SIDES);
    const bool together = run->plan.most_points > POINTS_MAX; /* too many for a row each */
    const uint64_t forfeits =
        together || points == run->plan.most_points ? run->tally.forfeits[!role] : 0;
    const uint64_t wins = role == ROLE_A ? all.wins : all.losses;
    const uint64_t games =
        together ? wins : tally_games_at(&run->tally, role == ROLE_A ? points : -points);
    rows_add(rows, subject->colours[role], estimate_exactly((double)(games - forfeits)),
             "%s wins%s", subject->names[role], kind.text);
}

static void add_forfeits(Rows *rows, const Subject *subject, Role role) {
    const uint64_t count = subject->run->tally.forfeits[role];
    if (count > 0)
        rows_add(rows, palette_blend(subject->colours[!role], COLOUR_PAPER, 0.5),
                 estimate_exactly((double)count), "%s forfeits", subject->names[role]);
}

static Plot plot_outcomes(Subject *subject) {
    const Run *run = subject->run;
    Rows rows = games_rows(heading_for(subject, "outcomes", "How the games ended"));
    rows.total = (double)run->tally.games;
    const int most = run->plan.most_points <= POINTS_MAX ? run->plan.most_points : 1;
    const uint64_t draws = tally_games_at(&run->tally, 0);
    add_forfeits(&rows, subject, ROLE_B);
    for (int points = most; points > 0; points--)
        add_wins(&rows, subject, ROLE_A, points);
    if (draws > 0 || most == 1)
        rows_add(&rows, COLOUR_NEUTRAL, estimate_exactly((double)draws), "drawn");
    for (int points = 1; points <= most; points++)
        add_wins(&rows, subject, ROLE_B, points);
    add_forfeits(&rows, subject, ROLE_A);
    return rows_plot(&rows);
}

static Plot plot_seats(Subject *subject) {
    const Tally *tally = &subject->run->tally;
    Rows rows = games_rows(heading_for(subject, "seats", "Games won, by seat"));
    for (Role first = ROLE_A; first <= ROLE_B && first < tally->games; first++) {
        const Scoreline record = tally_record(tally, (int)first);
        rows_add_caption(&rows, "%s moves first", subject->names[first]);
        rows_add(&rows, subject->colours[ROLE_A], estimate_exactly((double)record.wins), "%s wins",
                 subject->names[ROLE_A]);
        if (tally_games_at(tally, 0) > 0)
            rows_add(&rows, COLOUR_NEUTRAL, estimate_exactly((double)record.draws), "drawn");
        rows_add(&rows, subject->colours[ROLE_B], estimate_exactly((double)record.losses),
                 "%s wins", subject->names[ROLE_B]);
    }
    return rows_plot(&rows);
}

/* Bars are a power of two wide, and no narrower than a bucket, so no bucket straddles two. */
static Plot plot_lengths(Subject *subject) {
    const Tally *tally = &subject->run->tally;
    Curves curves = {
        .heading = heading_for(subject, "lengths", "Game lengths"),
        .x = {.label = "moves in a game", .unit = UNIT_COUNT},
        .y = {.label = "games", .unit = UNIT_COUNT, .from_zero = true},
    };
    curves_add_series(&curves, NULL, COLOUR_FIGURE, STROKE_BARS);
    const size_t last = histogram_bucket(tally->longest);
    const double spread = tally->longest - histogram_quantile(&tally->lengths, 0);
    uint64_t width = histogram_floor(last + 1) - histogram_floor(last);
    while (spread > (double)(width * LENGTH_BARS_MAX))
        width *= 2;
    uint64_t games = 0;
    for (size_t bucket = 0; bucket <= last; bucket++) {
        games += tally->lengths.counts[bucket];
        if (games == 0 || (bucket < last && histogram_floor(bucket + 1) % width != 0))
            continue;
        const uint64_t start = histogram_floor(bucket) / width * width;
        curves_add_bar(&curves, (double)start, (double)(start + width - 1), (double)games);
        games = 0;
    }
    return curves_plot(&curves);
}

/* `colours` are the players', by Role. */
static void add_plots(Page *page, const Run *run, const Colour colours[2], const Text *source) {
    const char *a = run_player_name(run, ROLE_A);
    const char *b = run_player_name(run, ROLE_B);
    const bool brief = !str_equal(a, b) && lettering_width(a, PLOT_FONT) <= SHORT_NAME_WIDTH &&
                       lettering_width(b, PLOT_FONT) <= SHORT_NAME_WIDTH;
    AUTO_FREE char *subtitle = str_format("%s%s against %s%s, %s", a, brief ? "" : " (A)", b,
                                          brief ? "" : " (B)", run->plan.game);
    Subject subject = {run, colours, {brief ? a : "A", brief ? b : "B"}, .subtitle = subtitle};
    page_add_figure(page, plot_score(&subject), source);
    if (run->plan.test.active && !tally_repeats_one_pair(&run->tally))
        page_add_figure(page, plot_test(&subject), source);
    page_add_figure(page, plot_outcomes(&subject), source);
    page_add_figure(page, plot_seats(&subject), source);
    page_add_figure(page, plot_lengths(&subject), source);
}

/* ---- Its card ---- */

enum { LATEST_SHOWN = 20, PICKED_SHOWN = 60, UNFOLDED = 2 };

static void add_summary(Text *html, const Run *run, const Colour colours[2]) {
    text_add(html, "<summary><h4>");
    html_part_player(html, colours[ROLE_A], run_player_name(run, ROLE_A));
    text_add(html, " <small>against</small> ");
    html_part_player(html, colours[ROLE_B], run_player_name(run, ROLE_B));
    html_add(html, "</h4><span class='note name'>%s, %s%s%s</span>", run->plan.game,
             phrase_count(run->tally.games, "game").text, run->plan.label ? ", " : "",
             run->plan.label ? run->plan.label : "");
    if (run->test.verdict != VERDICT_NONE)
        html_part_verdict(html, verdict_names[run->test.verdict]);
    else if (run->status != RUN_DONE)
        html_part_verdict(html, "unfinished");
    const Evidence evidence = run_evidence(run);
    const Finding finding = finding_of(&evidence);
    if (finding.made_by_faults || finding.kind >= FOUND_DISPUTED)
        html_part_verdict(html, finding.made_by_faults ? "by forfeits" : "no verdict");
    text_add(html, "<span class=result>");
    table_write_estimate(phrase_score(evidence.score).text, html);
    text_add(html, "</span></summary>");
}

static void add_facts(Text *html, const Run *run) {
    const Tally *tally = &run->tally;
    text_add(html, "<dl class=facts>");
    html_part_record(html, tally_record(tally, BOTH_SIDES));
    html_part_fact(html, "Elo", phrase_elo(estimate_as_elo(tally_score(tally))).text);
    if (run->plan.test.model == ELO_NORMALIZED ||
        game_accessories_by_spec(run->plan.game)->pasted_results)
        html_part_fact(html, "nElo", phrase_elo(tally_normalized_elo(tally)).text);
    if (run->plan.most_points > 1)
        html_part_fact(html, "points a game",
                       phrase_points(tally_points(tally, run->plan.most_points)).text);
    if (run->plan.luck_adjust && tally_pairs(tally) > 0)
        html_part_fact(html, "with the luck taken out",
                       phrase_points(tally_mean(tally, tally->adjusted)).text);
    const SequentialTest *test = &run->plan.test;
    if (test->active) {
        html_part_fact(html, "passes at", phrase_bound(test, true).text);
        html_part_fact(html, "fails at", phrase_bound(test, false).text);
    }
    if (test->active && test->metric == METRIC_SCORE)
        html_part_fact(html, "Elo model", elo_model_names[test->model]);
    if (tally->largest_stake > 0)
        html_part_fact(html, game_stakes_name(run->plan.game), phrase_stakes(tally).text);
    html_part_fact(html, "games/s", phrase_rate((double)tally->games / run->seconds).text);
    html_part_fact(html, "run", phrase_format("%" PRId64, run->id).text);
    text_add(html, "</dl>");
}

static void add_cautions(Text *html, const Run *run) {
    if (run->failure)
        html_add(html, "<p class=note>It stopped early: %s</p>", run->failure);
    AUTO(Text) finding = {0};
    run_write_finding(run, &finding);
    if (!run_test_has_last_word(run))
        html_add(html, "<p>%s</p>", finding.bytes);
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
    return vector_last(&data->entries) - entry < UNFOLDED &&
           (!run->suite_id || data->entries.count <= UNFOLDED || data->request->by_number);
}

static void add_match(Page *page, const ReportData *data, const ReportRun *entry, const Run *run) {
    Colour colours[2] = {report_data_colour(data, entry->players[ROLE_A]->name),
                         report_data_colour(data, entry->players[ROLE_B]->name)};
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
    AUTO(Text) source = {0};
    source_add_run(&source, entry);
    add_plots(page, run, colours, &source);
    text_add(html, "</div></details>\n");
}

bool matches_section(Page *page, const ReportData *data, Error *error) {
    const size_t most = data->request->by_number ? PICKED_SHOWN : LATEST_SHOWN;
    const Part section = page_open_section(
        page, "matches", "Matches",
        "Newest first, and counted from the side of the player named first. Games come in pairs "
        "that share their dice and opening, with the seats swapped.");
    for (size_t i = 0; i < data->entries.count && i < most; i++) {
        const ReportRun *entry = &data->entries.items[data->entries.count - 1 - i];
        AUTO(Run) *run = NULL;
        if (!store_try_run(data->store, entry->id, &run, error))
            return false;
        if (run)
            add_match(page, data, entry, run);
    }
    if (data->entries.count > most)
        html_add(&page->body,
                 "<p class=note>These are the latest %s of %s; <code>arena report --run</code> "
                 "picks others.</p>",
                 number_count(most).text, number_count(data->entries.count).text);
    page_close(page, section);
    return true;
}

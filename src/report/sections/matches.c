/* The latest matches, each with its plots on a card that folds. */
#include "engine/game/registry.h"
#include "report/plot/charts.h"
#include "report/sections/sections.h"
#include "report/summary.h"
#include "report/viewer/viewer.h"

#include <inttypes.h>

/* ---- The plots of one match ---- */

enum { SHORT_NAME_WIDTH = 80, TRACE_SPAN = 300 };

typedef struct {
    const Run *run;
    const Colour *colours;
    const char *names[2]; /* the players' own if they are short and differ, or else A and B */
    const char *subtitle;
} Subject;

static Heading heading_for(const Subject *subject, const char *kind, const char *title) {
    return (Heading){phrase_format("run-%" PRId64 "-%s", subject->run->id, kind), title,
                     subject->subtitle};
}

static Plot plot_score(const Subject *subject) {
    AUTO_FREE char *label =
        str_format("%s's score (wins and half of draws)", subject->names[ROLE_A]);
    Curves curves = curves_of_run(subject->run, true, subject->colours[ROLE_A], TRACE_SPAN);
    curves.heading = heading_for(subject, "score", "The score settles, inside its 95% band");
    curves.x.logarithmic = true;
    curves.y.label = label;
    curves.guides[0] = (Guide){"even", 0.5, false};
    return curves_plot(&curves);
}

static Plot plot_test(const Subject *subject) {
    Curves curves = curves_of_run(subject->run, false, subject->colours[ROLE_A], GAMES_MAX);
    curves.heading = heading_for(subject, "test", "The sequential test, between its bounds");
    return curves_plot(&curves);
}

static Rows games_rows(Heading heading) {
    return (Rows){heading, "outcome", .axis = {"games", UNIT_COUNT, .from_zero = true}};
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

static Plot plot_outcomes(const Subject *subject) {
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

static Plot plot_seats(const Subject *subject) {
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

static Plot plot_lengths(const Subject *subject) {
    Curves curves = {heading_for(subject, "lengths", "Game lengths"),
                     .x = {.label = "moves in a game", .unit = UNIT_COUNT},
                     .y = {.label = "games", .unit = UNIT_COUNT, .from_zero = true}};
    curves_add_histogram(&curves, &subject->run->tally.lengths, 1);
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
    const Subject subject = {
        run, colours, {brief ? a : "A", brief ? b : "B"}, .subtitle = subtitle};
    page_add_figure(page, plot_score(&subject), source);
    if (run->plan.test.active && !tally_repeats_one_pair(&run->tally))
        page_add_figure(page, plot_test(&subject), source);
    page_add_figure(page, plot_outcomes(&subject), source);
    page_add_figure(page, plot_seats(&subject), source);
    page_add_figure(page, plot_lengths(&subject), source);
}

/* ---- Its card ---- */

enum { LATEST_SHOWN = 20, PICKED_SHOWN = 60, UNFOLDED = 2, LINKED = 4, GAMES_SEARCHED = 10000 };

static void add_summary(Text *html, const Run *run, const Colour colours[2]) {
    text_add(html, "<summary><h4>");
    html_player(html, colours[ROLE_A], run_player_name(run, ROLE_A));
    text_add(html, " <small>against</small> ");
    html_player(html, colours[ROLE_B], run_player_name(run, ROLE_B));
    html_add(html, "</h4><span class='note name'>%s, %s%s%s</span>", run->plan.game,
             phrase_count(run->tally.games, "game").text, run->plan.label ? ", " : "",
             run->plan.label ? run->plan.label : "");
    if (run->test.verdict != VERDICT_NONE)
        html_verdict(html, verdict_names[run->test.verdict]);
    else if (run->status != RUN_DONE)
        html_verdict(html, "unfinished");
    const Evidence evidence = run_evidence(run);
    const Finding finding = finding_of(&evidence);
    if (finding.made_by_faults || finding.kind >= FOUND_DISPUTED)
        html_verdict(html, finding.made_by_faults ? "by forfeits" : "no verdict");
    text_add(html, "<span class=result>");
    table_write_estimate(phrase_score(evidence.score).text, html);
    text_add(html, "</span></summary>");
}

/* ---- From a result to a game ---- */

static bool note_index(void *index, const StoredGame *game, Error *error) {
    *(uint64_t *)index = game->index;
    return true;
}

/* `age` is 0 for the latest match. */
static Phrase game_page(size_t age, bool is_loss) {
    return phrase_format("games/latest-%zu-%s.html", age + 1, is_loss ? "loss" : "win");
}

/* No game of the user's own is loaded, and none is played again that takes over a second. */
static bool link_game(Text *html, const ReportData *data, const Run *run, uint64_t index,
                      size_t age, bool is_loss, Error *error) {
    const PlayerPlan *players = run->plan.players;
    const bool is_replayed = !run->plan.keep_moves && spec_is_built_in(players[ROLE_A].spec) &&
                             spec_is_built_in(players[ROLE_B].spec);
    const Phrase title = phrase_format("Run %" PRId64 ", game %" PRIu64, run->id, index);
    const ViewedGame viewed = {title.text, .names = {player_plan_name(&players[ROLE_A]),
                                                     player_plan_name(&players[ROLE_B])}};
    const GameFilter filter = {.first = index};
    AUTO(Page) page = {.kind = PAGE_GAME};
    if ((is_replayed && run->seconds * run->threads > (double)run->tally.games) ||
        !viewer_add_stored(&page, viewed, NULL, run, data->store, filter, &(Error){0}))
        return true;
    html_add(html, "<a class=game href='%s'>Step through a %s</a>", game_page(age, is_loss).text,
             is_loss ? "loss" : "win");
    AUTO_FREE char *path = file_path_in(data->request->folder, game_page(age, is_loss).text);
    return page_write(&page, path, NULL, error);
}

/* Wins and losses are A's, unless the page is about B. Only the run's last games are searched for
 * one, so that a longer run costs no more. */
static bool add_games(Text *html, const ReportData *data, const ReportRun *entry, const Run *run,
                      Error *error) {
    const size_t age = (size_t)(vector_last(&data->entries) - entry);
    const bool is_a = report_data_is_about(data, entry->players[ROLE_A]);
    const uint64_t first = entry->games > GAMES_SEARCHED ? entry->games - GAMES_SEARCHED : 0;
    uint64_t index = UINT64_MAX;
    for (int is_loss = 0; is_loss < 2; is_loss++) {
        const GameFilter filter = {run->id, is_a == is_loss ? GAMES_LOST : GAMES_WON, first,
                                   .limit = 1};
        index = UINT64_MAX;
        if (!store_each_game(data->store, &filter, note_index, &index, error) ||
            (index != UINT64_MAX && age < LINKED &&
             !link_game(html, data, run, index, age, is_loss, error)))
            return false;
    }
    const Scoreline record = tally_record(&run->tally, BOTH_SIDES);
    const Phrase loss = index == UINT64_MAX ? (Phrase){"GAME"} : phrase_format("%" PRIu64, index);
    AUTO_FREE char *list =
        source_command(data, "games %" PRId64 " --%s", run->id, is_a ? "lost" : "won");
    AUTO_FREE char *replay = source_command(data, "replay %" PRId64 " %s", run->id, loss.text);
    if ((is_a ? record.losses : record.wins) > 0 && !run->plan.summary_only)
        html_add(html, "<p class=note>To list the losses of %s, and see one:</p><pre>%s\n%s</pre>",
                 entry->players[!is_a]->name, list, replay);
    return true;
}

/* ---- The section ---- */

static bool add_match(Page *page, const ReportData *data, const ReportRun *entry, const Run *run,
                      Error *error) {
    Colour colours[2] = {report_data_colour(data, entry->players[ROLE_A]->name),
                         report_data_colour(data, entry->players[ROLE_B]->name)};
    if (colours[ROLE_A] == colours[ROLE_B])
        colours[ROLE_B] = palette_blend(colours[ROLE_B], COLOUR_INK, 0.55);
    /* A suite's last matches are of no more interest than its others. */
    const bool unfolded =
        vector_last(&data->entries) - entry < UNFOLDED &&
        (!run->suite_id || data->entries.count <= UNFOLDED || data->request->by_number);
    Text *html = &page->body;
    html_add(html, "<details class=card id=run-%" PRId64 "%s>", run->id, unfolded ? " open" : "");
    add_summary(html, run, colours);
    text_add(html, "<div class=figures><aside>");
    AUTO(Table) conclusion = summary_conclusion(run);
    AUTO(Table) facts = summary_facts(run);
    table_write_html(&conclusion, html);
    table_write_html(&facts, html);
    html_note(html, "Run %" PRId64 "%s%s", run->id, run->failure ? " stopped early: " : "",
              run->failure ? run->failure : "");
    if (!add_games(html, data, entry, run, error))
        return false;
    text_add(html, "</aside>");
    AUTO(Text) source = {0};
    source_add_run(&source, entry);
    add_plots(page, run, colours, &source);
    text_add(html, "</div></details>\n");
    return true;
}

bool matches_section(Page *page, const ReportData *data, Error *error) {
    const size_t most = data->request->by_number ? PICKED_SHOWN : LATEST_SHOWN;
    page_section(page, "matches", "Matches",
                 "Newest first, and counted from the side of the player named first. Games come "
                 "in pairs that share their dice and opening, with the seats swapped.");
    for (size_t i = 0; i < 2 * (size_t)LINKED; i++) { /* those of an earlier report */
        AUTO_FREE char *path = file_path_in(data->request->folder, game_page(i / 2, i % 2).text);
        unlink(path);
    }
    for (size_t i = 0; i < data->entries.count && i < most; i++) {
        const ReportRun *entry = vector_last(&data->entries) - i;
        AUTO(Run) *run = NULL;
        if (!store_try_run(data->store, entry->id, &run, error) ||
            (run && !add_match(page, data, entry, run, error)))
            return false;
    }
    if (data->entries.count > most)
        html_note(&page->body,
                  "These are the latest %zu of %s; <code>arena report --run</code> picks others.",
                  most, number_count(data->entries.count).text);
    return true;
}

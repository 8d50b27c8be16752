/* The plots of one match. */
#include "base/str.h"
#include "engine/game/registry.h"
#include "report/plot/curves.h"
#include "report/plot/rows.h"
#include "report/sections/sections.h"

#include <inttypes.h>
#include <math.h>

enum {
    SHORT_NAME_WIDTH = 80,
    TRACE_SPAN = 300, /* the first games' wide interval would flatten the rest of a longer curve */
    LENGTH_BARS_MAX = 48,
};

typedef struct {
    const Run *run;
    const Colour *colours;
    const char *names[2]; /* the players' own if they are short and differ, or else A and B */
    char *subtitle;
    Phrase file; /* of the plot in hand */
} Subject;

static Heading heading_for(Subject *subject, const char *kind, const char *title) {
    subject->file = phrase_format("run-%" PRId64 "-%s", subject->run->id, kind);
    return (Heading){subject->file.text, title, subject->subtitle};
}

/* The trace, ending with the run as it stands. Returns the number of points. */
static size_t full_trace(const Run *run, TracePoint trace[TRACE_POINTS_MAX + 1]) {
    size_t count = 0;
    for (; count < run->trace_count && run->trace[count].games < run->tally.games; count++)
        trace[count] = run->trace[count];
    trace[count] = run_trace_point(run);
    return count + 1;
}

static Plot plot_score(Subject *subject) {
    const Run *run = subject->run;
    char *label = str_format("%s's score (wins and half of draws)", subject->names[ROLE_A]);
    Curves curves = {
        .heading = heading_for(subject, "score", "The score settles, inside its 95% band"),
        .x = {.label = "games played", .unit = UNIT_COUNT, .logarithmic = true},
        .y = {.label = label, .unit = UNIT_SCORE},
        .guides = {{"even", 0.5, false}},
    };
    curves_add_series(&curves, NULL, subject->colours[ROLE_A], STROKE_LINE);
    TracePoint trace[TRACE_POINTS_MAX + 1];
    const size_t count = full_trace(run, trace);
    for (const TracePoint *point = trace; count > 1 && point < trace + count; point++)
        if (point->games * TRACE_SPAN >= run->tally.games)
            curves_add_point(&curves, (double)point->games,
                             (Estimate){point->score, point->low, point->high});
    const Plot plot = curves_plot(&curves);
    free(label);
    return plot;
}

static Plot plot_test(Subject *subject) {
    const Run *run = subject->run;
    const SprtBounds bounds = sprt_bounds(run->spec.test.alpha, run->spec.test.beta);
    Curves curves = {
        .heading = heading_for(subject, "test", "The sequential test, between its bounds"),
        .x = {.label = "games played", .unit = UNIT_COUNT, .from_zero = true},
        .y = {.label = "log-likelihood ratio", .unit = UNIT_SIGNED},
        .guides = {{"pass", bounds.upper, true}, {"fail", bounds.lower, true}},
    };
    curves_add_series(&curves, NULL, subject->colours[ROLE_A], STROKE_LINE);
    TracePoint trace[TRACE_POINTS_MAX + 1];
    const size_t count = full_trace(run, trace);
    for (const TracePoint *point = trace; count > 1 && point < trace + count; point++)
        curves_add_point(&curves, (double)point->games, estimate_exactly(point->ratio));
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
    const Accessories *accessories = game_accessories_by_spec(run->spec.game);
    const char *name = points == 2   ? accessories->double_win
                       : points == 3 ? accessories->triple_win
                                     : NULL;
    char kind[64] = "";
    if (name)
        snprintf(kind, sizeof kind, " a %s", name);
    else if (points > 1)
        snprintf(kind, sizeof kind, " %d points", points);
    const Scoreline all = tally_record(&run->tally, BOTH_SIDES);
    const bool together = run->most_points > POINTS_MAX; /* too many kinds of win for a row each */
    const uint64_t forfeits =
        together || points == run->most_points ? run->tally.forfeits[!role] : 0;
    const uint64_t wins = role == ROLE_A ? all.wins : all.losses;
    const uint64_t games =
        together ? wins : tally_games_at(&run->tally, role == ROLE_A ? points : -points);
    rows_add(rows, subject->colours[role], estimate_exactly((double)(games - forfeits)),
             "%s wins%s", subject->names[role], kind);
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
    const int most = run->most_points <= POINTS_MAX ? run->most_points : 1;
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

void match_plots_add(Page *page, const Run *run, const Colour colours[2], const Text *source) {
    const char *a = run_player_name(run, ROLE_A);
    const char *b = run_player_name(run, ROLE_B);
    const bool brief = !str_equal(a, b) && lettering_width(a, PLOT_FONT) <= SHORT_NAME_WIDTH &&
                       lettering_width(b, PLOT_FONT) <= SHORT_NAME_WIDTH;
    Subject subject = {
        .run = run,
        .colours = colours,
        .names = {brief ? a : "A", brief ? b : "B"},
        .subtitle = str_format("%s%s against %s%s, %s", a, brief ? "" : " (A)", b,
                               brief ? "" : " (B)", run->spec.game),
    };
    page_add_figure(page, plot_score(&subject), source);
    if (run->spec.test.active && !tally_repeats_one_pair(&run->tally))
        page_add_figure(page, plot_test(&subject), source);
    page_add_figure(page, plot_outcomes(&subject), source);
    page_add_figure(page, plot_seats(&subject), source);
    page_add_figure(page, plot_lengths(&subject), source);
    free(subject.subtitle);
}

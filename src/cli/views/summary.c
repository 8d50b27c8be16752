#include "bench/export/exporter.h"
#include "bench/stats/phrases.h"
#include "cli/print.h"
#include "cli/views/views.h"
#include "engine/game/registry.h"

#include <inttypes.h>

#define LABEL "  %-10s"
#define INDENT "            "
#define COUNT(count) number_count(count).text

/* ---- The lines that programmers paste ---- */

/* To two places, and never -0.00. */
static double rounded(double value) {
    return round(100 * value) / 100 + 0.0;
}

static Phrase figure(double value, const char *unit) {
    return isfinite(value) ? phrase_format("%.2f%s", rounded(value), unit) : (Phrase){"n/a"};
}

static Phrase with_margin(double value, double margin) {
    return isfinite(value) && isfinite(margin)
               ? phrase_format("%.2f +/- %.2f", rounded(value), fmax(margin, 0.01))
               : (Phrase){"n/a"};
}

static double elo_margin(double low, double high) {
    return low > 0 && high < 1 ? (elo_from_score(high) - elo_from_score(low)) / 2 : NAN;
}

/* The error is the usual one, unless arena's own interval is wider, as it is where that fails. */
static void print_pasted_strength(const Tally *tally) {
    const Sample sample = tally_score_sample(tally);
    const Moments pairs = sample_moments(&sample);
    const Estimate score = tally_score(tally);
    const double usual = Z_95 * sqrt(pairs.variance / pairs.count);
    const double reach = isnan(score.low) ? NAN : fmax(usual, (score.high - score.low) / 2);
    const double margin = fmax(elo_margin(score.value - reach, score.value + reach),
                               elo_margin(score.low, score.high));
    const Estimate elo = estimate_as_elo(score);
    const Estimate normalized = tally_normalized_elo(tally);
    print_line("Elo: %s, nElo: %s",
               isinf(elo.value) && isfinite(reach) ? phrase_elo(elo).text
                                                   : with_margin(elo.value, margin).text,
               with_margin(normalized.value, normalized.high - normalized.value).text);
    const double *counts = sample.counts;
    const double chance = erfc(Z_95 * (0.5 - score.value) / reach / M_SQRT2) / 2;
    /* Equal players give a clean sweep of the decisive pairs this often. */
    const double sweep = fmin(0.5, exp2(counts[2] - pairs.count));
    print_line("LOS: %s, DrawRatio: %s, PairsRatio: %s",
               figure(isnan(chance) ? NAN : 100 * fmax(sweep, fmin(chance, 1 - sweep)), " %").text,
               figure(100 * counts[2] / pairs.count, " %").text,
               figure((counts[3] + counts[4]) / (counts[0] + counts[1]), "").text);
}

static void print_pasted_counts(const Tally *tally) {
    const Scoreline record = tally_record(tally, BOTH_SIDES);
    print_line("Games: %" PRIu64 ", Wins: %" PRIu64 ", Losses: %" PRIu64 ", Draws: %" PRIu64
               ", Points: %.1f (%s)",
               tally->games, record.wins, record.losses, record.draws,
               (double)record.wins + (double)record.draws / 2,
               figure(100 * scoreline_score(record), " %").text);
    const uint64_t *pairs = tally->score_pairs;
    const uint64_t both_drawn = (record.draws - pairs[1] - pairs[3]) / 2;
    print_line("Ptnml(0-2): [%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64
               "], WL/DD Ratio: %s",
               pairs[0], pairs[1], pairs[2], pairs[3], pairs[4],
               figure((double)(pairs[2] - both_drawn) / (double)both_drawn, "").text);
}

static void print_pasted_test(const SequentialTest *test, double ratio) {
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const double share = ratio / (ratio < 0 ? -bounds.lower : bounds.upper);
    print_line("LLR: %.2f (%.1f%%) (%.2f, %.2f) [%.2f, %.2f]%s", rounded(ratio),
               round(1000 * share) / 10 + 0.0, bounds.lower, bounds.upper,
               rounded(test_elo(test, false)), rounded(test_elo(test, true)),
               phrase_model(test).text);
}

void summary_print_pasted(const Run *run) {
    const SequentialTest *test = &run->plan.test;
    print_pasted_strength(&run->tally);
    print_pasted_counts(&run->tally);
    if (test->active && test->metric == METRIC_SCORE && !tally_repeats_one_pair(&run->tally))
        print_pasted_test(test, run->test.ratio);
}

/* ---- The summary ---- */

static void print_finding(const Run *run) {
    const Evidence evidence = run_evidence(run);
    const Finding finding = finding_of(&evidence);
    if (run_test_has_last_word(run))
        return;
    AUTO(Text) words = {0};
    run_write_finding(run, &words);
    print_styled(finding.lead && !finding.made_by_faults ? STYLE_GOOD : STYLE_DOUBT, "%s",
                 words.bytes);
}

static void print_large_wins(const Run *run) {
    const Accessories *accessories = game_accessories_by_spec(run->plan.game);
    if (run->plan.most_points != 3 || !accessories->double_win || !accessories->triple_win)
        return;
    const Tally *tally = &run->tally;
    if (tally->endings[ENDING_RESIGNATION] > 0 || tally->endings[ENDING_TIME] > 0)
        return; /* those games lie among the largest wins */
    char label[32];
    snprintf(label, sizeof label, "%ss", accessories->double_win);
    print_line(LABEL "A won %s and %s %ss; B won %s and %s", label, COUNT(tally_games_at(tally, 2)),
               COUNT(tally_games_at(tally, 3) - tally->forfeits[ROLE_B]), accessories->triple_win,
               COUNT(tally_games_at(tally, -2)),
               COUNT(tally_games_at(tally, -3) - tally->forfeits[ROLE_A]));
}

static void print_strength(const Run *run, Estimate score) {
    const Tally *tally = &run->tally;
    const Scoreline record = tally_record(tally, BOTH_SIDES);
    print_line(LABEL "%s, %s, %s", "A's games", phrase_count(record.wins, "win").text,
               phrase_count(record.draws, "draw").text, phrase_count(record.losses, "loss").text);
    print_line(LABEL "%s", "score", phrase_score(score).text);
    const bool stopped = run->test.verdict == VERDICT_PASS || run->test.verdict == VERDICT_FAIL;
    print_line(LABEL "%s%s", "Elo", phrase_elo(estimate_as_elo(score)).text,
               stopped ? ", biased by the early stop" : "");
    if (run->plan.test.model == ELO_NORMALIZED)
        print_line(LABEL "%s", "nElo", phrase_elo(tally_normalized_elo(tally)).text);
    print_line(LABEL "%s a game", "points",
               phrase_points(tally_points(tally, run->plan.most_points)).text);
    if (run->plan.luck_adjust && tally_pairs(tally) > 0) {
        print_line(LABEL "%s a game, with the luck taken out", "adjusted",
                   phrase_points(tally_mean(tally, tally->adjusted)).text);
        print_line(LABEL "%s a game", "A's luck",
                   phrase_points(tally_mean(tally, tally->luck)).text);
    }
    print_large_wins(run);
    if (tally->largest_stake > 0)
        print_line(LABEL "%s", game_stakes_name(run->plan.game), phrase_stakes(tally).text);
    const Scoreline first = tally_record(tally, 0);
    const Scoreline second = tally_record(tally, 1);
    print_line(LABEL "A first %s-%s-%s; A second %s-%s-%s", "by seat", COUNT(first.wins),
               COUNT(first.draws), COUNT(first.losses), COUNT(second.wins), COUNT(second.draws),
               COUNT(second.losses));
}

static void print_endings(const Run *run) {
    const Tally *tally = &run->tally;
    if (tally->endings[ENDING_RULES] + tally->endings[ENDING_FORFEIT] == tally->games)
        return;
    const char *names[ENDINGS];
    run_name_endings(run, names);
    AUTO(Text) list = {0};
    for (Ending ending = ENDING_RULES; ending != ENDINGS; ending++)
        if (tally->endings[ending] > 0)
            text_format(&list, "%s%s by %s", list.length ? ", " : "", COUNT(tally->endings[ending]),
                        names[ending]);
    print_line(LABEL "%s", "endings", text_string(&list));
}

static void print_controls(const Run *run) {
    const PlayerPlan *players = run->plan.players;
    if (!plan_has_controls(&run->plan))
        return;
    print_line(LABEL "A %s, B %s%s", "control",
               players[ROLE_A].time_control ? players[ROLE_A].time_control : "none",
               players[ROLE_B].time_control ? players[ROLE_B].time_control : "none",
               plan_is_timed(&run->plan) ? "; games on a clock need not repeat" : "");
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const double margin = player_plan_margin(&players[role]);
        if (run->tally.time_losses[role] > 0 && players[role].time_control)
            print_styled(STYLE_DOUBT, LABEL "%s lost %s; it had %s, with %s%s", "on time",
                         role == ROLE_A ? "A" : "B",
                         phrase_count(run->tally.time_losses[role], "game").text,
                         players[role].time_control, margin > 0 ? "a margin of " : "no margin",
                         margin > 0 ? number_duration(margin).text : "");
    }
}

static void print_games(const Run *run) {
    const Tally *tally = &run->tally;
    print_line(LABEL "%.1f moves a game, the longest %s", "length",
               (double)tally->moves / (double)tally->games, COUNT(tally->longest));
    const bool estimated = run->distinct_games > DISTINCT_EXACT;
    print_line(LABEL "%s%s of %s games", "distinct", estimated ? "about " : "",
               COUNT(run->distinct_games), COUNT(tally->games));
    if (run->plan.paired_seeds && tally->mirrored > 0)
        print_line(LABEL "in %s of %s the players never chose differently", "mirrored",
                   COUNT(tally->mirrored), phrase_count(tally_pairs(tally), "pair").text);
    if (run_mostly_repeats(run))
        print_styled(STYLE_DOUBT,
                     INDENT "most games are repeats; --opening-moves or %s varies them",
                     run->plan.book ? "a longer book" : "--openings");
    if (tally->bad_pvs[ROLE_A] + tally->bad_pvs[ROLE_B] > 0)
        print_line(LABEL "with %s of A's moves and %s of B's; --log shows them", "bad PVs",
                   COUNT(tally->bad_pvs[ROLE_A]), COUNT(tally->bad_pvs[ROLE_B]));
    const Caveat caveat = run_caveat(run);
    if (*caveat.text)
        print_styled(STYLE_DOUBT, LABEL "%s", "note", caveat.text);
    print_line(LABEL "%s moves%s", "checked", COUNT(tally->moves),
               run->plan.held_to_list ? ", only against the game's own list" : "");
}

static void print_info(const Run *run, Role role) {
    AUTO(Text) sums = {0};
    const char *name = NULL;
    json_t *sum = NULL;
    json_object_foreach (run->info[role], name, sum)
        text_format(&sums, "%s%s %.10g", sums.length ? ", " : "", name, json_number_value(sum));
    if (sums.length > 0)
        print_line(LABEL "%s, in all", role == ROLE_A ? "A's info" : "B's info", sums.bytes);
}

static NumberText time_of(double nanoseconds) {
    return isnan(nanoseconds) ? (NumberText){"not timed"} : number_duration(nanoseconds * 1e-9);
}

static void print_speed(const Run *run) {
    print_line(LABEL "%s games/s on %d thread%s, %s in all", "speed",
               phrase_rate((double)run->tally.games / run->seconds).text, run->threads,
               run->threads == 1 ? "" : "s", number_duration(run->seconds).text);
    print_line(LABEL "A %s, B %s", "a move", time_of(timing_player(&run->timing, ROLE_A)).text,
               time_of(timing_player(&run->timing, ROLE_B)).text);
    const GeneratorTime time = timing_generator(&run->timing);
    if (time.samples > 0)
        print_line(LABEL "mean %s, median %s, 99%% %s; %s moves a call", "generator",
                   time_of(time.mean).text, time_of(time.median).text, time_of(time.p99).text,
                   phrase_rate(time.moves).text);
}

static void print_lines(const char *indent, const char *label, const char *lines) {
    AUTO_FREE char *copy = str_copy(lines);
    for (char *rest = str_trim(copy); rest && *rest;)
        print_line("%s%s%s", indent, label, strsep(&rest, "\n"));
}

void summary_print_evidence(const Violation *violation, const char *indent) {
    if (violation->position[0])
        print_line("%sposition: %s", indent, violation->position);
    if (violation->reply[0])
        print_line("%sreply: %s", indent, violation->reply);
    if (violation->exchanges[0])
        print_line("%sthe last lines to it (>) and from it (<):", indent);
    print_lines(indent, "  ", violation->exchanges);
    print_lines(indent, "stderr: ", violation->log);
}

void summary_print_violation(const Violation *violation, const char *indent) {
    print_line("%s%s", indent, violation->reason);
    summary_print_evidence(violation, indent);
}

static void print_forfeits(const ForfeitSummary *forfeits) {
    for (size_t i = 0; i < forfeits->count; i++) {
        const Forfeit *example = &forfeits->groups[i].example;
        print_styled(STYLE_BAD, LABEL "%s by %s: %s, first in game %" PRIu64, "forfeits",
                     COUNT(forfeits->groups[i].count), example->role == ROLE_A ? "A" : "B",
                     cause_name(example->violation.cause), example->game);
        summary_print_violation(&example->violation, INDENT);
    }
}

static void print_test(const Run *run) {
    const SequentialTest *test = &run->plan.test;
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const Phrase low = phrase_bound(test, false);
    const Phrase high = phrase_bound(test, true);
    if (!tally_repeats_one_pair(&run->tally))
        print_line("SPRT of %s against %s: LLR %+.2f, bounds %.2f and %.2f%s", high.text, low.text,
                   run->test.ratio, bounds.lower, bounds.upper, phrase_model(test).text);
    const uint64_t needed = test_games_needed(test, &run->tally, run->plan.most_points);
    if (run->test.verdict == VERDICT_PASS)
        print_styled(STYLE_GOOD, "PASS: A is nearer %s, or above it.", high.text);
    else if (run->test.verdict == VERDICT_FAIL)
        print_styled(STYLE_BAD, "FAIL: A is nearer %s, or below it.", low.text);
    else if (test_is_disputed(test, &run->tally))
        print_styled(STYLE_DOUBT, "UNDECIDED: the disputed games could change it.");
    else if (test_book_ran_out(test, &run->tally, run->plan.most_points))
        print_styled(STYLE_DOUBT, "UNDECIDED: the book ran out; the test needs a longer one.");
    else if (needed)
        print_styled(STYLE_DOUBT, "UNDECIDED: it needs about %s more games.", COUNT(needed));
    else
        print_styled(STYLE_DOUBT, "UNDECIDED: these games cannot settle the test.");
}

bool summary_print(Store *store, const Run *run, const char *database, Error *error) {
    ForfeitSummary forfeits;
    if (!store_summarise_forfeits(store, run->id, &forfeits, error))
        return false;
    const Estimate score = tally_score(&run->tally);
    print_styled(STYLE_BOLD, "%s: %s (A) against %s (B), %s%s", run->plan.game,
                 run_player_name(run, ROLE_A), run_player_name(run, ROLE_B),
                 phrase_count(run->tally.games, "game").text,
                 run->status == RUN_DONE ? "" : ", unfinished");
    print_strength(run, score);
    print_endings(run);
    print_controls(run);
    print_forfeits(&forfeits);
    print_games(run);
    print_info(run, ROLE_A);
    print_info(run, ROLE_B);
    print_speed(run);
    print_line(LABEL "%" PRId64 " in %s; seed %" PRIu64 ", digest %s", "run", run->id, database,
               run->plan.seed, number_hex(run->tally.digest).text);
    if (game_accessories_by_spec(run->plan.game)->pasted_results)
        summary_print_pasted(run);
    print_finding(run);
    if (run->plan.test.active)
        print_test(run);
    return true;
}

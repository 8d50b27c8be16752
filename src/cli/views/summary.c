#include "report/summary.h"
#include "cli/print.h"
#include "cli/views/views.h"
#include "engine/game/registry.h"

#include <inttypes.h>

#define LABEL "  %-10s"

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

static void print_cell(const char *label, const TableCell *cell) {
    const Phrase start = *label ? phrase_format(LABEL, label) : (Phrase){""};
    if (!cell->style)
        print_line("%s%s", start.text, cell->text);
    for (Verdict tone = VERDICT_PASS; tone <= VERDICT_FAIL; tone++)
        if (str_equal(cell->style, verdict_names[tone]))
            print_styled(style_of_verdict(tone), "%s%s", start.text, cell->text);
}

bool summary_print(Store *store, const Run *run, const char *database, Error *error) {
    ForfeitSummary forfeits;
    if (!store_summarise_forfeits(store, run->id, &forfeits, error))
        return false;
    print_styled(STYLE_BOLD, "%s: %s (A) against %s (B), %s%s", run->plan.game,
                 run_player_name(run, ROLE_A), run_player_name(run, ROLE_B),
                 phrase_count(run->tally.games, "game").text,
                 run->status == RUN_DONE ? "" : ", unfinished");
    AUTO(Table) facts = summary_facts(run);
    for (size_t i = 0; i < facts.cells.count; i += 2)
        print_cell(facts.cells.items[i].text, &facts.cells.items[i + 1]);
    for (size_t i = 0; i < forfeits.count; i++) {
        const Forfeit *example = &forfeits.groups[i].example;
        print_styled(STYLE_BAD, LABEL "%s by %c: %s, first in game %" PRIu64, "forfeits",
                     number_count(forfeits.groups[i].count).text, "AB"[example->role],
                     cause_name(example->violation.cause), example -> game);
        summary_print_violation(&example->violation, "            ");
    }
    print_line(LABEL "%" PRId64 " in %s; seed %" PRIu64 ", digest %s", "run", run->id, database,
               run->plan.seed, number_hex(run->tally.digest).text);
    if (game_accessories_by_spec(run->plan.game)->pasted_results)
        summary_print_pasted(run);
    AUTO(Table) conclusion = summary_conclusion(run);
    vector_for (sentence, &conclusion.cells)
        print_cell("", sentence);
    return true;
}

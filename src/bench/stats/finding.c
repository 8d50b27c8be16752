#include "bench/stats/finding.h"

#include "bench/stats/phrases.h"

enum { POINTS_PAIRS_LEAST = 20 }; /* points are too wild for fewer to be trusted */

Evidence evidence_of(const Tally *tally, int most_points, bool for_points, bool adjusted) {
    Evidence evidence = {
        .by_wins = !for_points,
        .by_points = most_points > 1 || adjusted,
        .adjusted = adjusted,
        .record = tally_record(tally, BOTH_SIDES),
        .pairs = tally_score_sample(tally),
        .score = tally_score(tally),
        .points = adjusted ? tally_mean(tally, tally->adjusted) : tally_points(tally, most_points),
        .one_pair = tally_repeats_one_pair(tally),
        .both_forfeit = tally_both_forfeit(tally),
        .late = tally->time_losses[ROLE_A] + tally->time_losses[ROLE_B],
        .fault_points = (int)fmin(most_points, fmax(POINTS_MAX, tally->largest)),
    };
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        evidence.faults[role] = tally->forfeits[role] + tally->time_losses[role];
        evidence.disputed[role] = tally->disputed_for[role];
    }
    return evidence;
}

double evidence_sound_score(const Evidence *evidence) {
    Scoreline record = evidence->record;
    record.wins -= evidence->faults[ROLE_B];
    record.losses -= evidence->faults[ROLE_A];
    return scoreline_score(record);
}

/* The same doubt, `scale` times as wide, about another value. */
static Estimate moved(Estimate estimate, double value, double scale) {
    return (Estimate){value, value - scale * (estimate.value - estimate.low),
                      value + scale * (estimate.high - estimate.value)};
}

static int side_of(Estimate estimate, double even) {
    return (estimate.low > even) - (estimate.high < even);
}

static bool has_points(const Evidence *evidence) {
    return evidence->by_points && scoreline_games(evidence->record) / 2 >= POINTS_PAIRS_LEAST;
}

/* What the games would show if the score and the points had these values. */
static Finding leads_at(const Evidence *evidence, double score, double points, double scale) {
    const double games = 1 + (double)evidence->other_games;
    scale *= estimate_widening(games * (evidence->by_wins && has_points(evidence) ? 2 : 1));
    const Estimate wins = moved(evidence->score, score, scale);
    Finding finding = {0};
    if (evidence->by_wins)
        finding.lead_in_wins = score == evidence->score.value
                                   ? leader_of(&evidence->pairs, wins, games)
                                   : side_of(wins, 0.5);
    if (has_points(evidence))
        finding.lead_in_points = side_of(moved(evidence->points, points, scale), 0);
    finding.lead = finding_combine(finding.lead_in_wins, finding.lead_in_points);
    return finding;
}

static int lead_without_faults(const Evidence *evidence) {
    const double games = (double)scoreline_games(evidence->record);
    const double sound = games - (double)(evidence->faults[ROLE_A] + evidence->faults[ROLE_B]);
    const double gained = (double)evidence->faults[ROLE_B] - (double)evidence->faults[ROLE_A];
    return leads_at(evidence, evidence_sound_score(evidence),
                    (evidence->points.value * games - gained * evidence->fault_points) / sound,
                    sqrt(games / sound))
        .lead;
}

static bool disputes_matter(const Evidence *evidence, int lead) {
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const double shift = (role == ROLE_A ? 1 : -1) * (double)evidence->disputed[role] /
                             (double)scoreline_games(evidence->record);
        if (evidence->disputed[role] > 0 &&
            leads_at(evidence, evidence->score.value + shift,
                     evidence->points.value + 2 * shift * evidence->fault_points, 1)
                    .lead != lead)
            return true;
    }
    return false;
}

Finding finding_of(const Evidence *evidence) {
    if (evidence->both_forfeit)
        return (Finding){.kind = FOUND_NOTHING};
    if (evidence->one_pair)
        return (Finding){.kind = FOUND_ONE_PAIR};
    if (isnan(evidence->score.low) || !(evidence->by_wins || has_points(evidence)))
        return (Finding){.kind = FOUND_TOO_FEW};
    Finding finding = leads_at(evidence, evidence->score.value, evidence->points.value, 1);
    if (disputes_matter(evidence, finding.lead))
        return (Finding){.kind = FOUND_DISPUTED};
    const bool nearly = (evidence->by_wins && side_of(evidence->score, 0.5)) ||
                        (evidence->by_points && side_of(evidence->points, 0));
    finding.kind = finding.lead           ? FOUND_STRONGER
                   : finding.lead_in_wins ? FOUND_SPLIT
                   : nearly               ? FOUND_NEARLY
                                          : FOUND_LEVEL;
    if (evidence->faults[ROLE_A] + evidence->faults[ROLE_B] > 0) {
        const int sound = lead_without_faults(evidence);
        /* An even match may just have failed the exact test, which the other lead was spared. */
        finding.made_by_faults = sound != finding.lead && !(nearly && !finding.lead &&
                                                            sound == side_of(evidence->score, 0.5));
    }
    return finding;
}

static void add_player(const char *const names[2], int lead, Text *text) {
    text_format(text, "%s (%c)", names[lead < 0], "AB"[lead < 0]);
}

static const char *measure_of(const Evidence *evidence, Finding finding) {
    if (!finding.lead_in_wins)
        return evidence->adjusted ? " in points, with the luck taken out" : " in points";
    return has_points(evidence) && !finding.lead_in_points ? " in games won" : "";
}

void finding_write(const Evidence *evidence, const char *const names[2], Text *text) {
    static const char *const sentences[] = {
        [FOUND_LEVEL] = "These games do not separate the players",
        [FOUND_NEARLY] = "Too few decisive pairs to separate the players; play more games",
        [FOUND_TOO_FEW] = "Too few games to compare the players",
        [FOUND_ONE_PAIR] = "Every pair was the same two games: one sample, so no interval",
        [FOUND_DISPUTED] = "No verdict: the disputed games could change it",
        [FOUND_NOTHING] = "No verdict: every game was forfeited, by one player or the other",
    };
    const uint64_t games = scoreline_games(evidence->record);
    const uint64_t *faults = evidence->faults;
    const Finding finding = finding_of(evidence);
    const char *how = evidence->late == 0 ? "by a forfeit"
                      : evidence->late == faults[ROLE_A] + faults[ROLE_B]
                          ? "on time"
                          : "by a forfeit or on time";
    if (faults[ROLE_A] == games || faults[ROLE_B] == games) {
        add_player(names, faults[ROLE_A] == games ? 1 : -1, text);
        text_format(text, evidence->late ? " lost every game %s" : " forfeited every game", how);
        return;
    }
    if (finding.kind == FOUND_STRONGER) {
        add_player(names, finding.lead, text);
        text_format(text, " is stronger%s", measure_of(evidence, finding));
    } else if (finding.kind == FOUND_SPLIT) {
        add_player(names, finding.lead_in_wins, text);
        text_add(text, " wins more games, but ");
        add_player(names, finding.lead_in_points, text);
        text_add(text, " wins more points");
    } else {
        text_add(text, sentences[finding.kind]);
    }
    if (!finding.made_by_faults)
        return;
    text_format(text, ", but only because of %s lost %s",
                phrase_count(faults[ROLE_A] + faults[ROLE_B], "game").text, how);
    if (faults[ROLE_A] + faults[ROLE_B] < games)
        text_format(text, "; in the other %s, A scores %s",
                    phrase_count(games - faults[ROLE_A] - faults[ROLE_B], "game").text,
                    phrase_score(estimate_exactly(evidence_sound_score(evidence))).text);
}

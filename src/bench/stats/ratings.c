#include "bench/stats/ratings.h"

static const double elo_per_logit = 400 / M_LN10;

typedef struct {
    size_t players;
    const Encounter *encounters;
    size_t count;
    const size_t *anchors;
    double *strengths; /* in logits */
    Cholesky *information;
    bool in_points;
} Fit;

static void find_anchors(const Fit *fit, size_t anchor, size_t *anchors) {
    for (size_t i = 0; i < fit->players; i++)
        anchors[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (const Encounter *at = fit->encounters; at < fit->encounters + fit->count; at++) {
            const size_t a = anchors[at->a];
            const size_t b = anchors[at->b];
            changed |= a != b;
            anchors[at->a] = anchors[at->b] = a == anchor || (b != anchor && a < b) ? a : b;
        }
    }
}

static double expected_score(const Fit *fit, const Encounter *encounter) {
    return 1 / (1 + exp(fit->strengths[encounter->b] - fit->strengths[encounter->a]));
}

static double padded_score(const Encounter *encounter) {
    return (encounter->games * encounter->score + 0.5) / (encounter->games + 1);
}

static bool is_free(const Fit *fit, size_t player) {
    return fit->anchors[player] != player;
}

static void plan_information(const Fit *fit) {
    for (const Encounter *at = fit->encounters; at < fit->encounters + fit->count; at++)
        if (is_free(fit, at->a) && is_free(fit, at->b))
            cholesky_allow(fit->information, at->a, at->b);
    cholesky_plan(fit->information);
}

/* An anchor has no entries off the diagonal, so nothing that is done to the others moves it. */
static void factor_information(const Fit *fit) {
    cholesky_clear(fit->information);
    for (const Encounter *at = fit->encounters; at < fit->encounters + fit->count; at++) {
        const double expected = expected_score(fit, at);
        const double weight =
            fit->in_points ? at->games : (at->games + 1) * expected * (1 - expected) + 1e-9;
        cholesky_add(fit->information, at->a, at->a, weight);
        cholesky_add(fit->information, at->b, at->b, weight);
        if (is_free(fit, at->a) && is_free(fit, at->b))
            cholesky_add(fit->information, at->a, at->b, -weight);
    }
    cholesky_factor(fit->information);
}

/* One damped step of Newton's method. Returns its size. */
static double improve(const Fit *fit) {
    AUTO_FREE double *step = memory_new(fit->players, sizeof *step);
    for (const Encounter *at = fit->encounters; at < fit->encounters + fit->count; at++) {
        const double surplus =
            fit->in_points
                ? at->games * (at->points - fit->strengths[at->a] + fit->strengths[at->b])
                : (at->games + 1) * (padded_score(at) - expected_score(fit, at));
        step[at->a] += surplus;
        step[at->b] -= surplus;
    }
    for (size_t i = 0; i < fit->players; i++)
        step[fit->anchors[i]] = 0;
    factor_information(fit);
    cholesky_solve(fit->information, step);
    double largest = 0;
    for (size_t i = 0; i < fit->players; i++)
        largest = fmax(largest, fabs(step[i]));
    for (size_t i = 0; i < fit->players; i++)
        fit->strengths[i] += step[i] / (fit->in_points ? 1 : fmax(1, largest));
    return largest;
}

/* Taken from the encounter's pairs, and not from the model. */
static Spread spread_of(const Fit *fit, const Encounter *encounter) {
    if (fit->in_points)
        return (Spread){encounter->a, encounter->b,
                        encounter->games * encounter->games * encounter->points_variance};
    const double seen = padded_score(encounter);
    const double expected = expected_score(fit, encounter);
    return (Spread){encounter->a, encounter->b,
                    fmax(seen * (1 - seen), expected * (1 - expected)) * encounter->games *
                        (encounter->games + 1) / encounter->effective_size};
}

/* One step of Newton's method, from the fit without the extra games to the fit with them. */
static void measure_pull(const Fit *fit, double *pull) {
    for (const Encounter *at = fit->encounters; at < fit->encounters + fit->count; at++) {
        pull[at->a] += elo_per_logit * (0.5 - expected_score(fit, at));
        pull[at->b] -= elo_per_logit * (0.5 - expected_score(fit, at));
    }
    for (size_t i = 0; i < fit->players; i++)
        pull[fit->anchors[i]] = 0;
    cholesky_solve(fit->information, pull);
}

Ratings ratings_fit(size_t players, const Encounter *encounters, size_t count, size_t anchor,
                    bool in_points) {
    const Ratings ratings = {
        .players = players,
        .in_points = in_points,
        .elo = memory_new(players, sizeof(double)),
        .pull = memory_new(players, sizeof(double)),
        .anchors = memory_new(players, sizeof(size_t)),
        .information = cholesky_new(players),
        .spreads = memory_new(count + 1, sizeof(Spread)),
        .spread_count = count,
    };
    const Fit fit = {players,     encounters,          count,    ratings.anchors,
                     ratings.elo, ratings.information, in_points};
    find_anchors(&fit, anchor, ratings.anchors);
    plan_information(&fit);
    for (int step = 0; step < 500 && improve(&fit) > 1e-8;)
        step++;
    if (!in_points)
        measure_pull(&fit, ratings.pull);
    for (size_t i = 0; i < count; i++)
        ratings.spreads[i] = spread_of(&fit, &encounters[i]);
    for (size_t i = 0; !in_points && i < players; i++)
        ratings.elo[i] *= elo_per_logit;
    return ratings;
}

void ratings_free(Ratings *ratings) {
    free(ratings->elo);
    free(ratings->pull);
    free(ratings->anchors);
    cholesky_free(ratings->information);
    free(ratings->spreads);
    *ratings = (Ratings){0};
}

/* The sandwich estimate. A point more for one player of an encounter, and so one less for the
 * other, would move the difference by the gap between their `influences`. */
double ratings_error(const Ratings *ratings, size_t a, size_t b) {
    AUTO_FREE double *influences = memory_new(ratings->players, sizeof *influences);
    influences[a] += ratings->anchors[a] != a;
    influences[b] -= ratings->anchors[b] != b;
    cholesky_solve(ratings->information, influences);
    double variance = 0;
    for (const Spread *at = ratings->spreads; at < ratings->spreads + ratings->spread_count; at++) {
        const double gap = influences[at->a] - influences[at->b];
        variance += gap * gap * at->variance;
    }
    return (ratings->in_points ? 1 : elo_per_logit) * sqrt(variance);
}

Estimate ratings_difference(const Ratings *ratings, size_t a, size_t b) {
    const double lead = ratings->elo[a] - ratings->elo[b];
    const double unpulled = lead - ratings->pull[a] + ratings->pull[b];
    const double reach = Z_95 * ratings_error(ratings, a, b);
    return (Estimate){lead, fmin(lead, unpulled) - reach, fmax(lead, unpulled) + reach};
}

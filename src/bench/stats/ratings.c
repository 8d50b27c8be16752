#include "bench/stats/ratings.h"

static const double elo_per_logit = 400 / M_LN10; /* until it is fitted, `elo` is in logits */

static void find_anchors(const Ratings *fit, size_t anchor, size_t *anchors) {
    for (size_t i = 0; i < fit->players; i++)
        anchors[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        vector_for (at, &fit->encounters) {
            const size_t a = anchors[at->a];
            const size_t b = anchors[at->b];
            changed |= a != b;
            anchors[at->a] = anchors[at->b] = a == anchor || (b != anchor && a < b) ? a : b;
        }
    }
}

static double expected_score(const Ratings *fit, const Encounter *encounter) {
    return 1 / (1 + exp(fit->elo[encounter->b] - fit->elo[encounter->a]));
}

static double padded_score(const Encounter *encounter) {
    return (encounter->games * encounter->score + 0.5) / (encounter->games + 1);
}

static bool is_free(const Ratings *fit, size_t player) {
    return fit->anchors[player] != player;
}

/* An anchor has no entries off the diagonal, so nothing that is done to the others moves it. */
static void factor_information(const Ratings *fit) {
    cholesky_clear(fit->information);
    vector_for (at, &fit->encounters) {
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
static double improve(const Ratings *fit) {
    AUTO_FREE double *step = memory_new(fit->players, sizeof *step);
    vector_for (at, &fit->encounters) {
        const double surplus = fit->in_points
                                   ? at->games * (at->points - fit->elo[at->a] + fit->elo[at->b])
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
        fit->elo[i] += step[i] / (fit->in_points ? 1 : fmax(1, largest));
    return largest;
}

/* Taken from the encounter's pairs, and not from the model. */
static double spread_of(const Ratings *fit, const Encounter *encounter) {
    if (fit->in_points)
        return encounter->games * encounter->games * encounter->points_variance;
    const double seen = padded_score(encounter);
    const double expected = expected_score(fit, encounter);
    return fmax(seen * (1 - seen), expected * (1 - expected)) * encounter->games *
           (encounter->games + 1) / encounter->effective_size;
}

/* One step of Newton's method, from the fit without the extra games to the fit with them. */
static void measure_pull(const Ratings *fit, double *pull) {
    vector_for (at, &fit->encounters) {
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
        .encounters = {memory_copy(encounters, count * sizeof *encounters), count, count},
        .spreads = memory_new(count, sizeof(double)),
    };
    find_anchors(&ratings, anchor, ratings.anchors);
    vector_for (at, &ratings.encounters)
        if (is_free(&ratings, at->a) && is_free(&ratings, at->b))
            cholesky_allow(ratings.information, at->a, at->b);
    cholesky_plan(ratings.information);
    for (int step = 0; step < 500 && improve(&ratings) > 1e-8;)
        step++;
    if (!in_points)
        measure_pull(&ratings, ratings.pull);
    for (size_t i = 0; i < count; i++)
        ratings.spreads[i] = spread_of(&ratings, &encounters[i]);
    for (size_t i = 0; !in_points && i < players; i++)
        ratings.elo[i] *= elo_per_logit;
    return ratings;
}

void ratings_free(Ratings *ratings) {
    free(ratings->elo);
    free(ratings->pull);
    free(ratings->anchors);
    cholesky_free(ratings->information);
    free(ratings->encounters.items);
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
    vector_for (at, &ratings->encounters) {
        const double gap = influences[at->a] - influences[at->b];
        variance += gap * gap * ratings->spreads[at - ratings->encounters.items];
    }
    return (ratings->in_points ? 1 : elo_per_logit) * sqrt(variance);
}

Estimate ratings_difference(const Ratings *ratings, size_t a, size_t b) {
    const double lead = ratings->elo[a] - ratings->elo[b];
    const double unpulled = lead - ratings->pull[a] + ratings->pull[b];
    const double reach = Z_95 * ratings_error(ratings, a, b);
    return (Estimate){lead, fmin(lead, unpulled) - reach, fmax(lead, unpulled) + reach};
}

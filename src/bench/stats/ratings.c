#include "bench/stats/ratings.h"

#include "base/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const double elo_per_logit = 400 / M_LN10;

typedef struct {
    size_t players;
    const Encounter *encounters;
    size_t count;
    const size_t *anchors;
    double *strengths; /* in logits */
    double *factor;    /* the Cholesky factor of the information matrix, in its lower half */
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

/* An anchor's row and column are those of the identity, which holds its strength still. */
static void factor_information(const Fit *fit) {
    const size_t size = fit->players;
    double *matrix = memset(fit->factor, 0, size * size * sizeof(double));
    for (const Encounter *at = fit->encounters; at < fit->encounters + fit->count; at++) {
        const double expected = expected_score(fit, at);
        const double weight = (at->games + 1) * expected * (1 - expected) + 1e-9;
        matrix[at->a * size + at->a] += weight;
        matrix[at->b * size + at->b] += weight;
        if (is_free(fit, at->a) && is_free(fit, at->b))
            matrix[at->a > at->b ? at->a * size + at->b : at->b * size + at->a] -= weight;
    }
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++) {
            double rest = i == j && !is_free(fit, i) ? 1 : matrix[i * size + j];
            for (size_t k = 0; k < j; k++)
                rest -= matrix[i * size + k] * matrix[j * size + k];
            matrix[i * size + j] = i == j ? sqrt(fmax(rest, 1e-12)) : rest / matrix[j * size + j];
        }
    }
}

/* Multiplies `vector` by the inverse of the information matrix, with the anchors left at 0. */
static void solve(const Fit *fit, double *vector) {
    const size_t size = fit->players;
    for (size_t i = 0; i < size; i++) {
        vector[i] = is_free(fit, i) ? vector[i] : 0;
        for (size_t k = 0; k < i; k++)
            vector[i] -= fit->factor[i * size + k] * vector[k];
        vector[i] /= fit->factor[i * size + i];
    }
    for (size_t i = size; i-- > 0;) {
        for (size_t k = i + 1; k < size; k++)
            vector[i] -= fit->factor[k * size + i] * vector[k];
        vector[i] /= fit->factor[i * size + i];
    }
}

/* One damped step of Newton's method. Returns its size. */
static double improve(const Fit *fit) {
    double *step = memory_new(fit->players, sizeof *step);
    for (const Encounter *at = fit->encounters; at < fit->encounters + fit->count; at++) {
        const double surplus = (at->games + 1) * (padded_score(at) - expected_score(fit, at));
        step[at->a] += surplus;
        step[at->b] -= surplus;
    }
    factor_information(fit);
    solve(fit, step);
    double largest = 0;
    for (size_t i = 0; i < fit->players; i++)
        largest = fmax(largest, fabs(step[i]));
    for (size_t i = 0; i < fit->players; i++)
        fit->strengths[i] += step[i] / fmax(1, largest);
    free(step);
    return largest;
}

/* The sandwich estimate, inverse x spread x inverse, which takes each encounter's spread from its
 * pairs and not from the model. */
static void estimate_covariance(const Fit *fit, double *covariance) {
    const size_t size = fit->players;
    for (const Encounter *at = fit->encounters; at < fit->encounters + fit->count; at++) {
        const double seen = padded_score(at);
        const double expected = expected_score(fit, at);
        const double spread = fmax(seen * (1 - seen), expected * (1 - expected)) * at->games *
                              (at->games + 1) / at->effective_size * elo_per_logit * elo_per_logit;
        covariance[at->a * size + at->a] += spread;
        covariance[at->b * size + at->b] += spread;
        covariance[at->a * size + at->b] -= spread;
        covariance[at->b * size + at->a] -= spread;
    }
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < size; i++)
            solve(fit, covariance + i * size);
        for (size_t i = 0; i < size; i++) {
            for (size_t j = 0; j < i; j++) {
                const double below = covariance[i * size + j];
                covariance[i * size + j] = covariance[j * size + i];
                covariance[j * size + i] = below;
            }
        }
    }
}

Ratings ratings_fit(size_t players, const Encounter *encounters, size_t count, size_t anchor) {
    const Ratings ratings = {
        .players = players,
        .elo = memory_new(players, sizeof(double)),
        .covariance = memory_new(players * players, sizeof(double)),
        .anchors = memory_new(players, sizeof(size_t)),
    };
    const Fit fit = {players,         encounters,  count,
                     ratings.anchors, ratings.elo, memory_new(players * players, sizeof(double))};
    find_anchors(&fit, anchor, ratings.anchors);
    for (int step = 0; step < 500 && improve(&fit) > 1e-8;)
        step++;
    estimate_covariance(&fit, ratings.covariance);
    for (size_t i = 0; i < players; i++)
        ratings.elo[i] *= elo_per_logit;
    free(fit.factor);
    return ratings;
}

void ratings_free(Ratings *ratings) {
    free(ratings->elo);
    free(ratings->covariance);
    free(ratings->anchors);
    *ratings = (Ratings){0};
}

double ratings_error(const Ratings *ratings, size_t a, size_t b) {
    const double *covariance = ratings->covariance;
    const size_t size = ratings->players;
    return sqrt(fmax(0, covariance[a * size + a] + covariance[b * size + b] -
                            2 * covariance[a * size + b]));
}

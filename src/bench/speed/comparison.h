/* Two builds of arena, timed turn about on the same work. Every measurement is a fresh process, of
 * this build as of the other, and the ratio is taken within each pair of them, so that what slows
 * the machine for a while slows both sides of it. */
#pragma once

#include "bench/speed/benchmark.h"
#include "bench/stats/verdict.h"

enum {
    COMPARISON_RETRY_FACTOR = 4,
    COMPARISON_ROUNDS_MAX = MEDIAN_VALUES_MAX / COMPARISON_RETRY_FACTOR,
};

/* Whether the interval of the figure's ratio lies above `min_ratio`, across it or below it. */
Verdict comparison_verdict(const Figure *figure, double min_ratio);

/* Checks that `other` is a program that can take part. */
bool comparison_probe(const Benchmark *benchmark, const char *other, Error *error);

/* Fills in the calibrated figures. Those that `min_ratio` leaves undecided are measured once more,
 * afresh and with four times the rounds; 0 decides all. */
bool comparison_run(Benchmark *benchmark, const char *other, double min_ratio, Error *error);

/* What `arena bench --trial` prints, for the build that asked. */
json_t *comparison_measurement_json(const Measurement *measurement);

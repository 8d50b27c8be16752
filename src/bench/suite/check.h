/* What a gate's runs say. Each is a sequential test (bench/stats/sequential_test.h) whose `mean1`
 * is the threshold, and whose `mean0` lies a margin below it. */
#pragma once

#include "bench/match/suite.h"

typedef struct {
    Verdict verdict;
    Metric metric;
    Estimate measured;
    double threshold, margin;
    uint64_t games;
    uint64_t games_needed; /* if undecided: about how many more, or 0 if no number would do */
    char note[512];        /* what else there is to say, or "" */
    char caveat[512];      /* what the check does not cover, or "" */
} CheckResult;

CheckResult check_result(const Run *run);
Verdict check_gate_verdict(const Suite *gate);

/* "55%, margin 2%", or "+0 points, margin 0.05" */
void check_write_threshold(const CheckResult *result, Text *text);

/* Adds the command that plays the check's games again. */
void check_write_command(const Run *run, Text *command);

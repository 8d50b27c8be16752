/* What a gate's runs say. Each is a sequential test (bench/stats/sequential_test.h) whose `mean1`
 * is the threshold, and whose `mean0` lies a margin below it. A run that also tests speed is two
 * checks. */
#pragma once

#include "bench/run/suite.h"
#include "bench/stats/phrases.h"

/* The checks of a gate that has no file. */
#define CHECK_NOT_WEAKER "new is not weaker than old"
#define CHECK_BETTER "new is better than old"

typedef struct {
    char *name;
    char *command; /* that plays its games again */
    const Run *run;
    Verdict verdict;
    bool of_speed; /* it measures how much longer a move takes, and not `metric` */
    Metric metric;
    Estimate measured;
    double threshold, margin;
    uint64_t games;
    uint64_t games_needed;  /* if undecided: about how many more, or 0 if no number would do */
    Phrase measure, demand; /* `measured` in words; and "55%, margin 2%" */
    char *note;             /* what else there is to say, or "" */
    char *caveat;           /* what the check does not cover, or "" */
} CheckResult;

typedef struct {
    CheckResult *items; /* a vector */
    size_t count, capacity, passed;
    Verdict worst;
} CheckList;

/* Whether the result that it must not pass is an even match. */
static inline bool check_asks_better(const SequentialTest *test) {
    return test->mean0 == (test->metric == METRIC_SCORE ? 0.5 : 0) && test->reference.games == 0;
}

/* The checks of `count` entries of a gate, whose runs it borrows. */
CheckList check_list(const SuiteEntry *entries, size_t count);
void check_list_free(CheckList *checks);
CLEANUP_VALUE(CheckList, check_list_free);

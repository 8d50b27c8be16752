/* How a test came out: a match's, a gate's check, or a comparison of speed. */
#pragma once

/* From the best to the worst; several tests have the verdict of their worst. */
typedef enum {
    VERDICT_NONE, /* there is no test, or it goes on */
    VERDICT_PASS,
    VERDICT_UNDECIDED,
    VERDICT_ERROR, /* it could not be finished */
    VERDICT_FAIL,
} Verdict;

/* As stored and shown: NULL, "pass", "undecided", "error", "fail". */
extern const char *const verdict_names[5];

/* Finds the name that a user probably meant. Offer every right name, then fail with the hint:
 *
 *     Suggestion suggestion = {.typed = name};
 *     for (...) suggest_offer(&suggestion, known[i]);
 *     return FAIL_SUGGESTING(&suggestion, error, "unknown ...");
 */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *nearest;
    size_t distance;
    char offered[640];
} Suggestion;

/* `name` must outlive the suggestion. */
void suggest_offer(Suggestion *suggestion, const char *name);

/* Appends `; did you mean "x"?` or, when no name is near, the names to choose from. */
void suggest_hint(const Suggestion *suggestion, Error *error);

/* FAIL_INPUT, with the hint after the message. */
#define FAIL_SUGGESTING(suggestion, error, ...)                                                    \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), suggest_hint(suggestion, error), false)

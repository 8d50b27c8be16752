#include "base/error.h"

#include <ctype.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    error->kind = kind;
    PASS_FORMAT(format, vsnprintf, error->message, sizeof error->message);
}

void error_prefix(Error *error, const char *format, ...) {
    const Error inner = *error;
    PASS_FORMAT(format, vsnprintf, error->message, sizeof error->message);
    error_append(error, "%s", inner.message);
}

void error_append(Error *error, const char *format, ...) {
    const size_t used = strlen(error->message);
    PASS_FORMAT(format, vsnprintf, error->message + used, sizeof error->message - used);
}

bool error_cut(Error *error, const char *advice) {
    char *start = strstr(error->message, advice);
    if (start)
        *start = '\0';
    return start != NULL;
}

/* ---- Suggestions ---- */

enum { LONGEST = 40 };

static bool same(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b) ||
           (strchr("-_ ", a) && strchr("-_ ", b));
}

/* Edits that turn `a` into `b`, a swap of neighbours counting as one. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strnlen(a, LONGEST);
    const size_t columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= LONGEST; i++)
        cost[i][0] = cost[0][i] = i;
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

bool suggest_offer(Suggestion *suggestion, const char *name) {
    const size_t typed_length = strlen(suggestion->typed);
    size_t distance = edit_distance(suggestion->typed, name);
    if (typed_length >= 3 && strncasecmp(suggestion->typed, name, typed_length) == 0)
        distance = MIN(distance, 1);
    if (!*suggestion->nearest || distance < suggestion->distance) {
        snprintf(suggestion->nearest, sizeof suggestion->nearest, "%s", name);
        suggestion->distance = distance;
    }
    const size_t used = strlen(suggestion->offered);
    snprintf(suggestion->offered + used, sizeof suggestion->offered - used, "%s%s",
             used ? ", " : "", name);
    return distance == 0 && typed_length == strlen(name);
}

void suggest_hint(const Suggestion *suggestion, Error *error) {
    if (!*suggestion->nearest)
        return;
    const size_t letters = strlen(suggestion->typed) - strspn(suggestion->typed, "-");
    if (suggestion->distance <= (letters + 1) / 3)
        error_append(error, "; did you mean \"%s\"?", suggestion->nearest);
    else
        error_append(error, "; choose from: %s%s", suggestion->offered,
                     suggestion->offered[sizeof suggestion->offered - 2] ? " ..." : "");
}

/* ---- Interruption ---- */

static atomic_bool requested;

static void on_signal(int number) {
    requested = true;
}

void interrupt_catch(void) {
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    struct sigaction hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as by nohup */
        sigaction(SIGHUP, &action, NULL);
}

void interrupt_request(void) {
    requested = true;
}

bool interrupt_requested(void) {
    return atomic_load_explicit(&requested, memory_order_relaxed);
}

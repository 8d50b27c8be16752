/* How library code reports failure: it fills an Error and returns false or NULL.
 * A message names the thing, the cause and, where there is one, the cure. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* In such a function: calls one like vprintf with the arguments given here, and then `format` and
 * all that came after it. */
#define PASS_FORMAT(format, function, ...)                                                         \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        function(__VA_ARGS__, format, arguments);                                                  \
        va_end(arguments);                                                                         \
    } while (false)

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,       /* the user asked for something wrong */
    ERROR_SYSTEM,      /* the work could not be finished: disk, database, player, a bug */
    ERROR_INTERRUPTED, /* the user pressed Ctrl-C */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[2048];
} Error;

/* A message is one line, but may end by quoting a program's output. This begins each such line. */
#define ERROR_QUOTE "\n    | "

PRINTF_LIKE(3) void error_set(Error *error, ErrorKind kind, const char *format, ...);

/* Puts context, such as "file:line: ", before the message. */
PRINTF_LIKE(2) void error_prefix(Error *error, const char *format, ...);
PRINTF_LIKE(2) void error_append(Error *error, const char *format, ...);

/* Ends the message before `advice` that does not apply. Returns whether it was there. */
bool error_cut(Error *error, const char *advice);

/* Each of these is false, for `return FAIL_INPUT(error, "...")`. */
#define FAIL_INPUT(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define FAIL_SYSTEM(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), false)
#define FAIL_INTERRUPTED(error) (error_set(error, ERROR_INTERRUPTED, "interrupted"), false)
#define FAIL_WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), false)

/* ---- Suggestions ---- */

/* Finds the name that a user probably meant. Offer every right name, then fail with the hint:
 *
 *     Suggestion suggestion = {.typed = name};
 *     for (...) if (suggest_offer(&suggestion, known[i])) return true;
 *     return FAIL_SUGGESTING(&suggestion, error, "unknown ...");
 */

typedef struct {
    const char *typed;
    size_t distance;
    char nearest[128], offered[640];
} Suggestion;

/* Returns whether it is the one that was typed, as by str_same_name. */
bool suggest_offer(Suggestion *suggestion, const char *name);

/* Appends `; did you mean "x"?` or, when no name is near, the names to choose from. */
void suggest_hint(const Suggestion *suggestion, Error *error);

/* FAIL_INPUT, with the hint after the message. */
#define FAIL_SUGGESTING(suggestion, error, ...)                                                    \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), suggest_hint(suggestion, error), false)

/* ---- Interruption ---- */

/* Ctrl-C as a request to stop at the next safe place. */

/* From now on SIGINT, SIGTERM and SIGHUP set the flag instead of ending the process. */
void interrupt_catch(void);
bool interrupt_requested(void);

/* Stops play as Ctrl-C would. Any thread may call it. */
void interrupt_request(void);

/* How library code reports failure: it fills an Error and returns false or NULL.
 * A message names the thing, the cause and, where there is one, the cure. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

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

/* Each of these is false, for `return FAIL_INPUT(error, "...")`. */
#define FAIL_INPUT(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define FAIL_SYSTEM(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), false)
#define FAIL_INTERRUPTED(error) (error_set(error, ERROR_INTERRUPTED, "interrupted"), false)
#define FAIL_WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), false)

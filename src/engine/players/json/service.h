/* The loop of every command that answers a stream of JSON values, or of lines, each at once. */
#pragma once

#include "process/stream.h"

/* Adds the answer to `request`, without a line end, to `answer`. */
typedef bool Responder(void *context, const json_t *request, Text *answer, Error *error);

/* Reads `input` and writes `output`, which are blocking descriptors. It ends well when the input
 * ends between values or the reader goes away, and badly at the first value with no answer. */
bool service_run(int input, int output, Responder *respond, void *context, Error *error);

typedef enum { LINE_ANSWERED, LINE_LAST, LINE_FAILED } LineOutcome;

/* Adds any number of whole lines to `answer`. `line` is without its end. */
typedef LineOutcome LineResponder(void *context, const char *line, Text *answer, Error *error);

/* service_run for a protocol of plain lines, which also ends well after LINE_LAST. */
bool service_run_lines(int input, int output, LineResponder *respond, void *context, Error *error);

/* Reads one value, without waiting for the input to end. NULL on failure; `shape` says in the
 * error what an empty input should have held. */
json_t *service_read_one(int input, const char *shape, Error *error);

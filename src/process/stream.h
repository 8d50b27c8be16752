/* Cuts bytes into JSON values, however they are laid out and however they arrive. A value is
 * handed over as soon as its last byte is in. The bytes may be UTF-8 or UTF-16, with or without a
 * BOM. `Stream stream = {0}` is ready. */
#pragma once

#include "base/json.h"
#include "base/utf8.h"

enum { STREAM_VALUE_LIMIT = 1 << 20, STREAM_DEPTH_LIMIT = 32, STREAM_CHUNK = 65536 };

typedef enum {
    STREAM_READY, /* here is the next one */
    STREAM_MORE,  /* feed it */
    STREAM_END,
    STREAM_BAD, /* nothing more can be read */
} StreamStatus;

typedef struct {
    size_t lines, columns; /* that come before it */
} Place;

typedef struct {
    bool by_lines; /* a value may not run over a line's end */
    bool batched;  /* a list is not a value, but each of its items is */

    Decoder decoder;
    Text text; /* UTF-8 */
    bool ended;
    bool malformed; /* it went bad because of something that is not meant as JSON */

    size_t start;   /* in `text`: where the latest value starts, */
    size_t scanned; /* and how far it has been looked at */
    Place place;    /* of `start` */
    bool in_value, in_string, escaped;
    unsigned depth;
    uint64_t objects; /* a bit for each open bracket, the innermost lowest: set for '{' */
} Stream;

void stream_free(Stream *stream);
CLEANUP_VALUE(Stream, stream_free);

/* A `size` of 0 marks the end of the input. */
void stream_feed(Stream *stream, const void *bytes, size_t size);

/* The caller owns `*value`. An error says where the fault is. */
StreamStatus stream_next(Stream *stream, json_t **value, Error *error);

/* For input that is not JSON. `*line` has no line end, and lasts until the next call. */
StreamStatus stream_next_line(Stream *stream, const char **line, Error *error);

/* A value, or if `value` is NULL a line, of which the last needs no end. Never STREAM_MORE, for the
 * descriptor blocks. */
StreamStatus stream_read(Stream *stream, int descriptor, json_t **value, const char **line,
                         Error *error);

/* Writes all of `text` to a descriptor that blocks. STREAM_END if the reader has gone away. */
StreamStatus stream_write(int descriptor, const Text *text, Error *error);

/* Copies the input from the start of the latest value, finished or not, to show to a person. */
void stream_quote(const Stream *stream, char *buffer, size_t size);

/* ---- The loop of every command that answers a stream of values, or of lines, each at once ---- */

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

#include "process/stream.h"

#include <errno.h>
#include <unistr.h>

#define TOO_LONG " is longer than the limit of 1 MiB"
#define SPACES " \n\r\t"

static const char bom[] = BYTE_ORDER_MARK;

void stream_free(Stream *stream) {
    decoder_free(&stream->decoder);
    text_free(&stream->text);
    *stream = (Stream){0};
}

void stream_feed(Stream *stream, const void *bytes, size_t size) {
    text_drop_front(&stream->text, stream->start);
    stream->scanned -= stream->start;
    stream->start = 0;
    stream->ended = size == 0;
    decoder_feed(&stream->decoder, bytes, size, stream->ended, &stream->text);
}

/* Moves `start` up to `scanned`. */
static void pass_scanned(Stream *stream) {
    Place place = stream->place;
    for (size_t at = stream->start; !stream->by_lines && at < stream->scanned; at++) {
        const char byte = stream->text.bytes[at];
        place = byte == '\n' ? (Place){place.lines + 1, 0}
                             : (Place){place.lines, place.columns + ((byte & 0xC0) != 0x80)};
    }
    stream->place = place;
    stream->start = stream->scanned;
}

/* Passes the last value, white space and BOMs. Returns whether the next value has begun. */
static bool find_value(Stream *stream) {
    while (stream->text.bytes) {
        stream->scanned +=
            strspn(stream->text.bytes + stream->scanned, stream->batched ? SPACES ",[]" : SPACES);
        pass_scanned(stream);
        const size_t left = stream->text.length - stream->scanned;
        if (left == 0)
            return false;
        if (memcmp(stream->text.bytes + stream->scanned, bom, left < 3 ? left : 3) != 0)
            return true;
        if (left < 3)
            return stream->ended;
        stream->start = stream->scanned += 3;
    }
    return false;
}

/* Takes the byte before `scanned`, and returns whether the value ends with it. A value that can no
 * longer be right ends at once, for Jansson to say why. */
static bool scan_byte(Stream *stream, char byte) {
    if (byte == '\n' && (stream->in_string || stream->by_lines))
        return true;
    if (stream->in_string) {
        stream->in_string = stream->escaped || byte != '"';
        stream->escaped = !stream->escaped && byte == '\\';
        return !stream->in_string && stream->depth == 0;
    }
    switch (byte) {
    case '"':
        stream->in_string = true;
        return false;
    case '[':
    case '{':
        stream->objects = stream->objects << 1 | (byte == '{');
        return ++stream->depth > STREAM_DEPTH_LIMIT;
    case ']':
    case '}':
        if (stream->depth == 0 || (stream->objects & 1) != (byte == '}'))
            return true;
        stream->objects >>= 1;
        return --stream->depth == 0;
    default:
        return stream->depth == 0 && byte && strchr(SPACES, byte);
    }
}

static StreamStatus refuse(const Stream *stream, const char *fault, Error *error) {
    error_set(error, ERROR_INPUT, "%s", fault);
    if (!stream->by_lines)
        error_prefix(error, "line %zu: ", stream->place.lines + 1);
    return STREAM_BAD;
}

static StreamStatus explain(Stream *stream, const char *bytes, const json_error_t *fault,
                            Error *error) {
    const size_t lines = fault->line > 1 ? (size_t)fault->line - 1 : 0;
    const size_t column = (lines ? 0 : stream->place.columns) + (size_t)abs(fault->column);
    const char *end = bytes + fault->position;
    error_set(error, ERROR_INPUT, "malformed JSON: %s", fault->text);
    /* A no-break space or a curly quote looks like what it should have been. */
    ucs4_t code = 0;
    if (json_error_code(fault) == json_error_invalid_syntax &&
        u8_prev(&code, (const uint8_t *)end, (const uint8_t *)bytes) && code >= 0x80)
        error_append(error, ", which is U+%04X%s; use plain spaces and quotes", code,
                     code == 0xA0 ? ", a no-break space" : "");
    stream->malformed = !strstr(fault->text, "near 'NaN'") &&
                        !strstr(fault->text, "near 'Infinity'") &&
                        !(strstr(fault->text, "near '-'") && strncmp(end, "Inf", 3) == 0);
    if (!stream->malformed)
        error_append(error, "; JSON has no NaN or Infinity, so send null");
    if (!stream->by_lines)
        error_prefix(error, "line %zu, column %zu: ", stream->place.lines + 1 + lines, column);
    return STREAM_BAD;
}

static StreamStatus parse(Stream *stream, json_t **value, Error *error) {
    if (stream->depth > STREAM_DEPTH_LIMIT)
        return refuse(stream, "the JSON is nested more than 32 deep", error);
    stream->in_value = false;
    json_error_t fault;
    const char *bytes = stream->text.bytes + stream->start;
    const size_t size = stream->scanned - stream->start;
    const size_t flags = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
    *value = json_loadb(bytes, size, flags, &fault);
    /* A number that Jansson cannot hold as an integer, such as a 64-bit hash, is still JSON. */
    if (!*value && json_error_code(&fault) == json_error_numeric_overflow)
        *value = json_loadb(bytes, size, flags | JSON_DECODE_INT_AS_REAL, &fault);
    return *value ? STREAM_READY : explain(stream, bytes, &fault, error);
}

static StreamStatus starved(const Stream *stream, Error *error) {
    if (stream->decoder.encoding == ENCODING_BROKEN)
        return refuse(stream, "the text is neither UTF-8 nor UTF-16", error);
    return stream->ended ? STREAM_END : STREAM_MORE;
}

StreamStatus stream_next(Stream *stream, json_t **value, Error *error) {
    *value = NULL;
    if (!stream->in_value && !(stream->in_value = find_value(stream)))
        return starved(stream, error);
    bool whole = false;
    while (!whole && stream->scanned < stream->text.length) {
        whole = scan_byte(stream, stream->text.bytes[stream->scanned++]);
        if (!whole && stream->in_string && !stream->escaped)
            stream->scanned += strcspn(stream->text.bytes + stream->scanned, "\"\\\n");
    }
    if (stream->scanned - stream->start > STREAM_VALUE_LIMIT)
        return refuse(stream, stream->by_lines ? "the line" TOO_LONG : "the value" TOO_LONG, error);
    return whole || stream->ended ? parse(stream, value, error) : starved(stream, error);
}

StreamStatus stream_next_line(Stream *stream, const char **line, Error *error) {
    pass_scanned(stream);
    const size_t left = stream->text.length - stream->start;
    char *end = left ? memchr(stream->text.bytes + stream->start, '\n', left) : NULL;
    if (!end)
        return left > STREAM_VALUE_LIMIT ? refuse(stream, "the line" TOO_LONG, error)
                                         : starved(stream, error);
    *end = '\0';
    *line = stream->text.bytes + stream->start;
    stream->scanned = (size_t)(end + 1 - stream->text.bytes);
    return STREAM_READY;
}

StreamStatus stream_read(Stream *stream, int descriptor, json_t **value, const char **line,
                         Error *error) {
    StreamStatus status = STREAM_MORE;
    while ((status = value ? stream_next(stream, value, error)
                           : stream_next_line(stream, line, error)) == STREAM_MORE) {
        char chunk[STREAM_CHUNK];
        const ssize_t got = read(descriptor, chunk, sizeof chunk);
        if (got >= 0 || errno == ECONNRESET) {
            stream_feed(stream, chunk, got > 0 ? (size_t)got : 0);
        } else if (errno != EINTR) {
            error_set(error, ERROR_INPUT, "cannot read the input: %s", strerror(errno));
            return STREAM_BAD;
        }
    }
    if (value || status != STREAM_END || stream->start == stream->text.length)
        return status;
    text_add_char(&stream->text, '\n');
    return stream_next_line(stream, line, error);
}

void stream_quote(const Stream *stream, char *buffer, size_t size) {
    str_fit(buffer, size, text_string(&stream->text) + stream->start);
    str_trim(buffer);
}

StreamStatus stream_write(int descriptor, const Text *text, Error *error) {
    for (size_t sent = 0; sent < text->length;) {
        const ssize_t count = write(descriptor, text->bytes + sent, text->length - sent);
        if (count < 0 && (errno == EPIPE || errno == ECONNRESET))
            return STREAM_END;
        if (count < 0 && errno != EINTR) {
            error_set(error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
            return STREAM_BAD;
        }
        sent += count > 0 ? (size_t)count : 0;
    }
    return STREAM_READY;
}

/* ---- Answering ---- */

bool service_run(int input, int output, Responder *respond, void *context, Error *error) {
    AUTO(Stream) stream = {0};
    AUTO(Text) answer = {0};
    StreamStatus status = STREAM_READY;
    while (status == STREAM_READY) {
        json_auto_t *request = NULL;
        if ((status = stream_read(&stream, input, &request, NULL, error)) != STREAM_READY)
            break;
        text_clear(&answer);
        if (!respond(context, request, &answer, error))
            return error->kind == ERROR_INPUT &&
                   FAIL_WITHIN(error, "line %zu: ", stream.place.lines + 1);
        text_add_char(&answer, '\n');
        status = stream_write(output, &answer, error);
    }
    return status == STREAM_END;
}

bool service_run_lines(int input, int output, LineResponder *respond, void *context, Error *error) {
    AUTO(Stream) stream = {.by_lines = true};
    AUTO(Text) answer = {0};
    const char *line = NULL;
    StreamStatus status = STREAM_READY;
    LineOutcome outcome = LINE_ANSWERED;
    while (outcome == LINE_ANSWERED && status == STREAM_READY &&
           (status = stream_read(&stream, input, NULL, &line, error)) == STREAM_READY) {
        text_clear(&answer);
        outcome = respond(context, line, &answer, error);
        status = outcome == LINE_FAILED ? STREAM_BAD : stream_write(output, &answer, error);
    }
    return status != STREAM_BAD;
}

json_t *service_read_one(int input, const char *shape, Error *error) {
    AUTO(Stream) stream = {0};
    json_t *value = NULL;
    if (stream_read(&stream, input, &value, NULL, error) == STREAM_END)
        error_set(error, ERROR_INPUT, "the input is empty; expected %s", shape);
    return value;
}

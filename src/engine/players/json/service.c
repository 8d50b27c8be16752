#include "engine/players/json/service.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool write_all(int output, const Text *text) {
    for (size_t sent = 0; sent < text->length;) {
        const ssize_t count = write(output, text->bytes + sent, text->length - sent);
        if (count < 0 && errno != EINTR)
            return false;
        sent += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static StreamStatus deliver(int output, const Text *answer, Error *error) {
    if (write_all(output, answer))
        return STREAM_READY;
    if (errno == EPIPE || errno == ECONNRESET)
        return STREAM_END;
    error_set(error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
    return STREAM_BAD;
}

bool service_run(int input, int output, Responder *respond, void *context, Error *error) {
    Stream stream = {0};
    Text answer = {0};
    json_t *request = NULL;
    StreamStatus status = STREAM_READY;
    while (status == STREAM_READY &&
           (status = stream_read(&stream, input, &request, error)) == STREAM_READY) {
        text_clear(&answer);
        const bool answered = respond(context, request, &answer, error);
        json_decref(request);
        text_add_char(&answer, '\n');
        if (!answered) {
            status = STREAM_BAD;
            if (error->kind == ERROR_INPUT)
                error_prefix(error, "line %zu: ", stream_line(&stream));
        } else {
            status = deliver(output, &answer, error);
        }
    }
    text_free(&answer);
    stream_free(&stream);
    return status == STREAM_END;
}

bool service_run_lines(int input, int output, LineResponder *respond, void *context, Error *error) {
    Stream stream = {.by_lines = true};
    Text answer = {0};
    const char *line = NULL;
    StreamStatus status = STREAM_READY;
    LineOutcome outcome = LINE_ANSWERED;
    while (outcome == LINE_ANSWERED && status == STREAM_READY &&
           (status = stream_read_line(&stream, input, &line, error)) == STREAM_READY) {
        text_clear(&answer);
        outcome = respond(context, line, &answer, error);
        status = outcome == LINE_FAILED ? STREAM_BAD : deliver(output, &answer, error);
    }
    text_free(&answer);
    stream_free(&stream);
    return status != STREAM_BAD;
}

json_t *service_read_one(int input, const char *shape, Error *error) {
    Stream stream = {0};
    json_t *value = NULL;
    if (stream_read(&stream, input, &value, error) == STREAM_END)
        error_set(error, ERROR_INPUT, "the input is empty; expected %s", shape);
    stream_free(&stream);
    return value;
}

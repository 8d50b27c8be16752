#include "engine/protocols/json/service.h"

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
        } else if (!write_all(output, &answer)) {
            status = errno == EPIPE || errno == ECONNRESET ? STREAM_END : STREAM_BAD;
            if (status == STREAM_BAD)
                error_set(error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
        }
    }
    text_free(&answer);
    stream_free(&stream);
    return status == STREAM_END;
}

json_t *service_read_one(int input, const char *shape, Error *error) {
    Stream stream = {0};
    json_t *value = NULL;
    if (stream_read(&stream, input, &value, error) == STREAM_END)
        error_set(error, ERROR_INPUT, "the input is empty; expected %s", shape);
    stream_free(&stream);
    return value;
}

#include "engine/loaded/conversation.h"

#include "base/error.h"
#include "base/str.h"
#include "process/deadline.h"
#include "process/shell.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <unistd.h>

/* Seconds. */
#define START_TIME 30.0
#define ANSWER_TIME 5.0
#define EXIT_GRACE 0.5

enum { LOG_SHOWN = 300 };

static void stop(Conversation *conversation, double grace, ChildEnd *end) {
    if (conversation->started)
        child_stop(&conversation->child, grace, end);
    stream_free(&conversation->stream);
    *conversation = (Conversation){0};
}

void conversation_end(Conversation *conversation) {
    stop(conversation, interrupt_requested() ? 0 : EXIT_GRACE, &(ChildEnd){0});
}

static bool start(Conversation *conversation, const LoadedSource *source, Error *error) {
    char *script = shell_script(source->argument);
    const Launch launch = {.command = script, .directory = source->directory, .game = ""};
    conversation->started = spawner_launch(source->spawner, &launch, &conversation->child, error);
    conversation->stream.by_lines = true;
    free(script);
    return conversation->started;
}

/* An interrupt waits a moment for the answer, since a game that is left without one has failed. */
static bool await(int descriptor, short event, Deadline *deadline, Error *error) {
    struct pollfd wanted = {descriptor, event, 0};
    while (poll(&wanted, 1, (int)ceil(deadline_pause(deadline) * 1000)) <= 0) {
        if (interrupt_requested() && deadline->watch.seconds > EXIT_GRACE)
            return FAIL_INTERRUPTED(error);
        if (deadline_give_up(deadline))
            return FAIL_SYSTEM(error, "it did not answer within %g s", deadline->limit);
    }
    return true;
}

/* A program that has closed its input shows why when its output is read. */
static bool send_all(const Child *child, const Text *question, Deadline *deadline, Error *error) {
    for (size_t sent = 0; sent < question->length;) {
        const ssize_t count = write(child->input, question->bytes + sent, question->length - sent);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            break;
        if (count < 0 && !await(child->input, POLLOUT, deadline, error))
            return false;
        sent += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* STREAM_MORE is for an answer that did not come. */
static StreamStatus receive(Conversation *conversation, Deadline *deadline, json_t **answer,
                            Error *error) {
    StreamStatus status = STREAM_MORE;
    while ((status = stream_next(&conversation->stream, answer, error)) == STREAM_MORE &&
           await(conversation->child.output, POLLIN, deadline, error)) {
        char chunk[16384];
        const ssize_t got = read(conversation->child.output, chunk, sizeof chunk);
        if (got >= 0 || (errno != EAGAIN && errno != EINTR))
            stream_feed(&conversation->stream, chunk, got > 0 ? (size_t)got : 0);
        if (deadline->watch.seconds > 2 * deadline->limit && deadline_give_up(deadline)) {
            error_set(error, ERROR_SYSTEM, "it did not finish its answer");
            break;
        }
    }
    return status;
}

static void explain(Conversation *conversation, StreamStatus status, Error *error) {
    char said[128];
    stream_quote(&conversation->stream, said, sizeof said);
    if (status == STREAM_READY || conversation->stream.malformed)
        error_set(error, ERROR_SYSTEM,
                  "it said \"%s\", which is not one JSON object on a line (print all else on "
                  "stderr)",
                  said);
    if (status == STREAM_MORE && !conversation->has_answered)
        error_append(error, "; does it flush its output?");
    if (status == STREAM_END)
        poll(&(struct pollfd){conversation->child.control, POLLIN, 0}, 1, (int)(EXIT_GRACE * 1000));
    ChildEnd end = {0};
    stop(conversation, 0, &end);
    if (status == STREAM_END)
        error_set(error, ERROR_SYSTEM, "it %s", child_fate(&end, "closed its output").text);
    const char *log = str_trim(end.tail.text);
    if (status == STREAM_END && !conversation->has_answered && !*log)
        error_append(error, " without a word (in Python, call arena.serve_game)");
    if (*log)
        error_append(error, "; its stderr ends \"%s\"",
                     log + (strlen(log) > LOG_SHOWN ? strlen(log) - LOG_SHOWN : 0));
}

json_t *conversation_ask(Conversation *conversation, const LoadedSource *source,
                         const Text *question, Error *error) {
    if (!conversation->started && !start(conversation, source, error))
        return NULL;
    Deadline deadline = deadline_start(conversation->has_answered ? ANSWER_TIME : START_TIME,
                                       conversation->child.group);
    json_t *answer = NULL;
    const StreamStatus status = send_all(&conversation->child, question, &deadline, error)
                                    ? receive(conversation, &deadline, &answer, error)
                                    : STREAM_MORE;
    if (status == STREAM_READY && json_is_object(answer)) {
        conversation->has_answered = true;
        return answer;
    }
    json_decref(answer);
    explain(conversation, status, error);
    return NULL;
}

#include "engine/remote/link.h"

#include "base/clock.h"
#include "base/str.h"
#include "engine/remote/net.h"
#include "engine/remote/shell.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GLANCE_MILLISECONDS = 20 }; /* between looks at the clock and at entrant_cancelled */

#define EXIT_GRACE 0.5
#define SUSPENSION 0.5 /* a longer gap between two looks means that arena was not running */

void link_init(Link *link, const Entrant *entrant) {
    *link =
        (Link){.entrant = entrant, .child = CHILD_NONE, .socket = -1, .stream = {.by_lines = true}};
}

static void hang_up(Link *link, double grace) {
    if (grace == 0) /* first, or the log would fill with its complaints about the hang-up */
        child_stop(&link->child, 0, &link->end);
    net_close(&link->socket);
    child_stop(&link->child, grace, &link->end);
}

void link_free(Link *link) {
    hang_up(link, interrupt_requested() ? 0 : EXIT_GRACE);
    stream_free(&link->stream);
}

bool link_launch(Link *link, Launch launch, Error *error) {
    const EntrantSettings *settings = &link->entrant->settings;
    launch.game = link->entrant->rules->spec;
    if (!launch.directory)
        launch.directory = settings->directory;
    char *script = shell_script(launch.command);
    launch.command = script;
    const bool launched = spawner_launch(settings->spawner, &launch, &link->child, error);
    free(script);
    return launched;
}

void link_begin(Link *link, const char *task) {
    link->task = task;
    link->limit = link->alive ? link->entrant->settings.move_time : link_start_time(link->entrant);
    link->looked = clock_seconds();
    link->deadline = link->looked + link->limit;
}

/* Whatever stops arena, such as a batch system's SIGTERM, may reach the program too. So a
 * cancellation outranks any other cause. Returns false. */
static bool fail(const Link *link, Cause cause, const char *what, Violation *violation) {
    if (entrant_cancelled(link->entrant))
        return FAIL_VIOLATION(violation, CAUSE_CANCELLED, "cancelled");
    return FAIL_VIOLATION(violation, link->alive ? cause : CAUSE_NO_START, "it did not %s%s",
                          link->task, what);
}

static bool fail_gone(Link *link, Violation *violation) {
    const char *closed = link->deaf ? "closed its input" : "closed its output";
    char what[128];
    snprintf(what, sizeof what, ": it %s", link->socket >= 0 ? "hung up" : closed);
    /* Its input stays open for now, or it might exit for that reason instead. */
    if (link->child.control >= 0 && !entrant_cancelled(link->entrant))
        poll(&(struct pollfd){link->child.control, POLLIN, 0}, 1, (int)(EXIT_GRACE * 1000));
    hang_up(link, 0);
    const int status = link->end.status;
    if (link->end.by_itself && WIFSIGNALED(status))
        snprintf(what, sizeof what, ": it was killed by signal %d (%s)", WTERMSIG(status),
                 sigdescr_np(WTERMSIG(status)) ? sigdescr_np(WTERMSIG(status)) : "real-time");
    else if (link->end.by_itself)
        snprintf(what, sizeof what, ": it exited with status %d", WEXITSTATUS(status));
    return fail(link, CAUSE_CRASH, what, violation);
}

static bool fail_late(Link *link, Violation *violation) {
    if (link->deaf)
        return fail_gone(link, violation);
    char what[128];
    snprintf(what, sizeof what, " within %g s%s", link->limit,
             link->alive ? "" : "; does it flush its output?");
    return fail(link, CAUSE_TIMEOUT, what, violation);
}

/* Time for which the job was suspended is not held against a player. */
static double seconds_left(Link *link) {
    const double now = clock_seconds();
    if (now - link->looked > SUSPENSION)
        link->deadline += now - link->looked;
    link->looked = now;
    return link->deadline - now;
}

static bool out_of_time(Link *link) {
    return seconds_left(link) <= 0 || entrant_cancelled(link->entrant);
}

static bool is_ready(int descriptor, short event, int milliseconds) {
    return poll(&(struct pollfd){descriptor, event, 0}, 1, milliseconds) > 0;
}

/* The descriptor is asked once more at the deadline. */
static bool await(Link *link, int descriptor, short event, Violation *violation) {
    for (;;) {
        const double left = seconds_left(link) * 1000;
        const int wait = left < GLANCE_MILLISECONDS ? (int)left + 1 : GLANCE_MILLISECONDS;
        if (is_ready(descriptor, event, left > 0 ? wait : 0))
            return true;
        if (left <= 0 || entrant_cancelled(link->entrant))
            return fail_late(link, violation);
    }
}

bool link_connect(Link *link, int (*try_connect)(const void *context), const void *context,
                  int watched, Violation *violation) {
    link_begin(link, "connect");
    for (bool late = false; (link->socket = try_connect(context)) < 0; late = out_of_time(link)) {
        if (is_ready(link->child.control, POLLIN, 0))
            return fail_gone(link, violation);
        if (late) {
            char what[64];
            snprintf(what, sizeof what, " within %g s", link->limit);
            return fail(link, CAUSE_TIMEOUT, what, violation);
        }
        is_ready(watched, POLLIN, GLANCE_MILLISECONDS / 4);
    }
    return true;
}

bool link_send(Link *link, const Text *message, Violation *violation) {
    if (entrant_cancelled(link->entrant))
        return fail_late(link, violation);
    const int descriptor = link->socket >= 0 ? link->socket : link->child.input;
    for (size_t sent = 0; sent < message->length && !link->deaf;) {
        const ssize_t count = write(descriptor, message->bytes + sent, message->length - sent);
        if (count >= 0) {
            sent += (size_t)count;
        } else if (errno != EAGAIN && errno != EINTR) {
            /* What it wrote before that may explain more, so the failure is left to the read. */
            link->deaf = true;
            link->deadline = clock_seconds() + EXIT_GRACE;
        } else if (!await(link, descriptor, POLLOUT, violation)) {
            return false;
        }
    }
    return true;
}

/* Deals with a stream that has nothing ready. Returns true if it is worth asking again. */
static bool refill(Link *link, StreamStatus status, const Error *error, bool *late,
                   Violation *violation) {
    if (status == STREAM_END || (status == STREAM_BAD && entrant_cancelled(link->entrant)))
        return fail_gone(link, violation);
    if (status == STREAM_BAD)
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "it did not %s: %.400s", link->task,
                              error->message);
    const int descriptor = link->socket >= 0 ? link->socket : link->child.output;
    if (*late) /* it talks without ever finishing */
        return fail_late(link, violation);
    if (!await(link, descriptor, POLLIN, violation))
        return false;
    *late = out_of_time(link);
    char chunk[16384];
    const ssize_t got = read(descriptor, chunk, sizeof chunk);
    if (got >= 0 || (errno != EAGAIN && errno != EINTR))
        stream_feed(&link->stream, chunk, got > 0 ? (size_t)got : 0);
    return true;
}

json_t *link_receive(Link *link, Violation *violation) {
    Error error;
    json_t *value = NULL;
    StreamStatus status = STREAM_MORE;
    for (bool late = false; (status = stream_next(&link->stream, &value, &error)) != STREAM_READY;)
        if (!refill(link, status, &error, &late, violation))
            return NULL;
    link->alive = true;
    return value;
}

const char *link_receive_line(Link *link, Violation *violation) {
    Error error;
    const char *line = NULL;
    StreamStatus status = STREAM_MORE;
    for (bool late = false;
         (status = stream_next_line(&link->stream, &line, &error)) != STREAM_READY;)
        if (!refill(link, status, &error, &late, violation))
            return NULL;
    link->alive = true;
    return line;
}

void link_add_evidence(Link *link, Violation *violation) {
    hang_up(link, 0);
    stream_quote(&link->stream, violation->reply, sizeof violation->reply);
    str_fit(violation->log, sizeof violation->log, str_trim(link->end.log));
}

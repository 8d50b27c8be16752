#include "engine/players/link.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/str.h"
#include "engine/players/shell.h"
#include "process/net.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#define EXIT_GRACE 0.5
#define CONNECT_PAUSE 0.005

void link_init(Link *link, const Entrant *entrant, const Whereabouts *whereabouts) {
    *link = (Link){.entrant = entrant,
                   .child = CHILD_NONE,
                   .socket = -1,
                   .stream = {.by_lines = true},
                   .whereabouts = whereabouts,
                   .log = {.file = spawner_log(entrant->settings.spawner),
                           .name = entrant->name,
                           .errors = -1}};
}

/* Waits for the program to exit, reading its stderr, and returns the seconds that are left. */
static double await_exit(Link *link, double seconds) {
    const double until = clock_seconds() + seconds;
    while (link->child.control >= 0 && seconds > 0 &&
           !link_log_wait(&link->log, link->child.control, POLLIN, seconds))
        seconds = fmax(0, until - clock_seconds());
    return seconds;
}

static void hang_up(Link *link, double grace) {
    if (grace == 0) /* first, or the log would fill with its complaints about the hang-up */
        child_stop(&link->child, 0, &link->end);
    net_close(&link->socket);
    net_close(&link->child.input);
    child_stop(&link->child, link->log.file ? await_exit(link, grace) : grace, &link->end);
    link_log_finish(&link->log, &link->end);
}

void link_free(Link *link) {
    hang_up(link, interrupt_requested() ? 0 : EXIT_GRACE);
    stream_free(&link->stream);
}

void link_renew(Link *link) {
    link_free(link);
    const Link old = *link;
    link_init(link, old.entrant, old.whereabouts);
    link->alive = old.alive;
    link->exchanges = old.exchanges;
    link->game_effort = old.game_effort;
    link->spent = old.spent;
}

bool link_launch(Link *link, Launch launch, Error *error) {
    const EntrantSettings *settings = &link->entrant->settings;
    launch.shares_cores = true;
    launch.game_directory = link->entrant->rules->directory;
    launch.confinement = settings->confinement;
    launch.confinement.sandbox &= link->entrant->argument != NULL; /* else the command is arena's */
    launch.game = launch.confinement.sandbox ? link->entrant->rules->spec
                                             : rules_source(link->entrant->rules);
    if (!launch.directory)
        launch.directory = settings->directory;
    link_log_begin(&link->log, *link->whereabouts);
    if (!link_log_launch(&link->log, &launch, error))
        return false;
    char *script = shell_script(launch.command);
    launch.command = script;
    const bool launched = spawner_launch(settings->spawner, &launch, &link->child, error);
    free(script);
    if (launch.errors)
        close(launch.errors);
    return launched;
}

void link_begin(Link *link, const char *task) {
    link_log_begin(&link->log, *link->whereabouts);
    link->task = task;
    link->in_turn = link->on_clock = false;
    link->heard_at = 0;
    link->deadline = deadline_start(
        (link->alive ? entrant_move_time : entrant_start_time)(link->entrant), link->child.group);
}

void link_begin_turn(Link *link, const char *task, const Request *request) {
    const atomic_bool *tests_speed = link->entrant->settings.tests_speed;
    link->metered = tests_speed && *tests_speed;
    if (link->metered)
        link->effort = effort_begin(link->child.group);
    const Clock *clock = request->clocks ? &request->clocks->of[request->state->turn.side] : NULL;
    if (clock && clock->control.base > 0 && clock_is_untouched(clock)) {
        link->game_effort = effort_begin(link->child.group);
        link->spent = 0;
    }
    link_begin(link, task);
    link->in_turn = true;
    if (!clock)
        return;
    const double allowance = clock_allowance(clock);
    const double move_time = link->entrant->settings.move_time;
    link->on_clock = move_time > 0 ? allowance <= move_time : isfinite(allowance);
    if (link->on_clock)
        link->deadline.limit = allowance;
    if (link->on_clock && clock->control.base > 0) {
        link->deadline.game = &link->game_effort;
        link->deadline.spent = link->spent;
    }
}

/* An answer that met its deadline was in time, however late arena came to read it. */
uint64_t link_turn_nanoseconds(Link *link) {
    link->spent += link->heard_at;
    const double seconds =
        link->metered ? effort_end(&link->effort, link->heard_at) : link->heard_at;
    return (uint64_t)fmax(1, fmin(seconds * 1e9, link->deadline.limit * 1e9 - 1));
}

/* Whatever stops arena, such as a batch system's SIGTERM, may reach the program too. So a
 * cancellation outranks any other cause. Returns false. */
static bool fail(const Link *link, Cause cause, const char *what, Violation *violation) {
    if (entrant_cancelled(link->entrant))
        return FAIL_VIOLATION(violation, CAUSE_CANCELLED, "cancelled");
    return FAIL_VIOLATION(violation, link->alive || !cause_forfeits(cause) ? cause : CAUSE_NO_START,
                          "it did not %s%s", link->task, what);
}

static bool fail_gone(Link *link, Violation *violation) {
    const char *closed = link->deaf ? "closed its input" : "closed its output";
    const char *gone = link->socket >= 0 ? "hung up" : closed;
    /* Its input stays open for now, or it might exit for that reason instead. */
    if (!entrant_cancelled(link->entrant))
        await_exit(link, EXIT_GRACE);
    hang_up(link, 0);
    char what[128];
    snprintf(what, sizeof what, ": it %s", child_fate(&link->end, gone).text);
    if (child_ran_out_of_memory(&link->end))
        return fail(link, CAUSE_MEMORY, what, violation);
    if (!link->end.short_of_processes)
        return fail(link, CAUSE_CRASH, what, violation);
    fail(link, CAUSE_SHORTAGE, what, violation);
    violation_append(violation, ", when no more processes could be started (see ulimit -u)");
    return false;
}

static bool fail_late(Link *link, Violation *violation) {
    if (link->deaf || entrant_cancelled(link->entrant))
        return fail_gone(link, violation);
    Deadline *deadline = &link->deadline;
    const bool starved = deadline_starved(deadline);
    char what[64];
    snprintf(what, sizeof what, " within %g s", deadline->limit);
    const Cause lateness = link->on_clock ? CAUSE_OUT_OF_TIME : CAUSE_TIMEOUT;
    fail(link, starved ? CAUSE_SHORTAGE : lateness, what, violation);
    if (deadline->used.known)
        violation_append(
            violation, " (in the last %s it got %s of CPU time, and waited %s for a core)",
            number_duration(deadline->observed_to - deadline->observed_from).text,
            number_duration(deadline->used.ran).text, number_duration(deadline->used.waited).text);
    if (starved && deadline->owed > 0)
        violation_append(violation, "; earlier waits had taken %s off its clock",
                         number_duration(deadline->owed).text);
    if (starved)
        violation_append(violation, "; look for other work on the machine, or an opponent that "
                                    "thinks out of turn");
    else if (!link->alive)
        violation_append(
            violation,
            "; does it flush its output? If it is only slow to start, raise --start-time");
    return false;
}

/* For when what was awaited has not come. */
static bool may_wait(Link *link, Violation *violation) {
    return !(entrant_cancelled(link->entrant) || deadline_give_up(&link->deadline)) ||
           fail_late(link, violation);
}

/* For when it has. */
static bool came_in_time(Link *link, Violation *violation) {
    return !link->deadline.missed || fail_late(link, violation);
}

bool link_connect(Link *link, int (*try_connect)(const void *context), const void *context,
                  int watched, Violation *violation) {
    link_begin(link, "connect");
    while ((link->socket = try_connect(context)) < 0) {
        if (net_ran_short())
            return FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "cannot connect: %s", strerror(errno));
        if (link_log_wait(&link->log, link->child.control, POLLIN, 0))
            return fail_gone(link, violation);
        if (!may_wait(link, violation))
            return false;
        link_log_wait(&link->log, watched, POLLIN,
                      fmin(CONNECT_PAUSE, deadline_pause(&link->deadline)));
    }
    return came_in_time(link, violation);
}

bool link_send(Link *link, const Text *message, Violation *violation) {
    if (entrant_cancelled(link->entrant))
        return fail_late(link, violation);
    exchanges_add_sent(&link->exchanges, text_string(message), message->length);
    link_log_add(&link->log, CHANNEL_SENT, message->bytes, message->length);
    const int descriptor = link->socket >= 0 ? link->socket : link->child.input;
    for (size_t sent = 0; sent < message->length && !link->deaf;) {
        /* Read before the write, which may hand arena's core straight to the program. */
        const Stopwatch fresh = stopwatch_start();
        const ssize_t count = write(descriptor, message->bytes + sent, message->length - sent);
        if (count >= 0) {
            sent += (size_t)count;
            if (link->in_turn && sent == message->length && !link->deadline.missed)
                deadline_restart(&link->deadline, fresh);
        } else if (errno != EAGAIN && errno != EINTR) {
            /* What it wrote before that may explain more, so the failure is left to the read. */
            link->deaf = true;
            link->deadline = deadline_start(EXIT_GRACE, 0);
        } else if (may_wait(link, violation)) {
            link_log_wait(&link->log, descriptor, POLLOUT, deadline_pause(&link->deadline));
        } else {
            return false;
        }
    }
    return true;
}

/* Deals with a stream that has nothing ready. Returns true if it is worth asking again. */
static bool refill(Link *link, StreamStatus status, const Error *error, Violation *violation) {
    if (status == STREAM_END || (status == STREAM_BAD && entrant_cancelled(link->entrant)))
        return fail_gone(link, violation);
    if (status == STREAM_BAD)
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "it did not %s: %.400s", link->task,
                              error->message);
    const int descriptor = link->socket >= 0 ? link->socket : link->child.output;
    if (!may_wait(link, violation))
        return false;
    if (!link_log_wait(&link->log, descriptor, POLLIN, deadline_pause(&link->deadline)))
        return true;
    Stopwatch watch = link->deadline.watch; /* a copy: the deadline goes by its own readings */
    link->heard_at = stopwatch_read(&watch);
    char chunk[16384];
    const ssize_t got = read(descriptor, chunk, sizeof chunk);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return true;
    const size_t size = got > 0 ? (size_t)got : 0;
    exchanges_add_heard(&link->exchanges, chunk, size);
    link_log_add(&link->log, CHANNEL_HEARD, chunk, size);
    stream_feed(&link->stream, chunk, size);
    return true;
}

json_t *link_receive(Link *link, Violation *violation) {
    Error error;
    json_t *value = NULL;
    StreamStatus status = STREAM_MORE;
    while ((status = stream_next(&link->stream, &value, &error)) != STREAM_READY)
        if (!refill(link, status, &error, violation))
            return NULL;
    if (!came_in_time(link, violation)) {
        json_decref(value);
        return NULL;
    }
    link->alive = true;
    return value;
}

const char *link_receive_line(Link *link, Violation *violation) {
    Error error;
    const char *line = NULL;
    StreamStatus status = STREAM_MORE;
    while ((status = stream_next_line(&link->stream, &line, &error)) != STREAM_READY)
        if (!refill(link, status, &error, violation))
            return NULL;
    if (!came_in_time(link, violation))
        return NULL;
    link->alive = true;
    return line;
}

/* Every reply that must fit on a line is an object or a string. */
static bool looks_like_chatter(const Link *link, const Violation *violation) {
    return violation->cause == CAUSE_BAD_REPLY &&
           (link->stream.malformed ||
            (link->stream.by_lines && !strchr("{\"", violation->reply[0])));
}

void link_add_evidence(Link *link, Violation *violation) {
    const bool replies_on_stdout = link->child.output >= 0;
    hang_up(link, 0);
    stream_quote(&link->stream, violation->reply, sizeof violation->reply);
    if (replies_on_stdout && looks_like_chatter(link, violation))
        violation_append(violation, "; stdout is for replies alone, so print the rest on stderr");
    str_fit(violation->log, sizeof violation->log, str_trim(link->end.tail.text));
    exchanges_quote(&link->exchanges, violation->exchanges, sizeof violation->exchanges);
    link_log_note(&link->log, cause_name(violation->cause), violation->reason);
}

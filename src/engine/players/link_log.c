#include "engine/players/link_log.h"

#include "base/str.h"
#include "process/net.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

/* A longer line is broken. One read of this size empties a pipe. */
enum { CHUNK_SIZE = 65536 };

static void write_line(const LinkLog *log, char sign, const char *line) {
    const Whereabouts *at = &log->whereabouts;
    if (at->role)
        log_file_add(log->file, "game %" PRIu64 " move %" PRIu32 " %c %c %s", at->game, at->move,
                     at->role, sign, line);
    else
        log_file_add(log->file, "%s %c %s", log->name, sign, line);
}

static void end_line(LinkLog *log, Channel channel) {
    Text *line = &log->unfinished[channel];
    if (line->length > 0 && line->bytes[line->length - 1] == '\r')
        text_truncate(line, line->length - 1);
    str_blank_zeros(line->bytes, line->length);
    write_line(log, "><!"[channel], text_string(line));
    text_clear(line);
}

static void add_lines(LinkLog *log, Channel channel, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        const bool owed = log->owes_newline[channel] && (bytes[i] == '\r' || bytes[i] == '\n');
        log->owes_newline[channel] = owed && bytes[i] == '\r';
        if (owed)
            continue;
        if (bytes[i] != '\n')
            text_add_char(&log->unfinished[channel], bytes[i]);
        if (bytes[i] == '\n' || log->unfinished[channel].length == CHUNK_SIZE)
            end_line(log, channel);
    }
}

static void read_stderr(LinkLog *log) {
    if (log->errors < 0)
        return;
    char chunk[CHUNK_SIZE];
    const ssize_t got = read(log->errors, chunk, sizeof chunk);
    if (got == 0)
        net_close(&log->errors);
    if (got <= 0)
        return;
    stderr_tail_add(&log->tail, chunk, (size_t)got);
    add_lines(log, CHANNEL_STDERR, chunk, (size_t)got);
}

static void catch_up(LinkLog *log) {
    read_stderr(log);
    for (Channel channel = CHANNELS; channel-- > 0;) {
        if (log->unfinished[channel].length == 0)
            continue;
        end_line(log, channel);
        log->owes_newline[channel] = true;
    }
}

bool link_log_launch(LinkLog *log, Launch *launch, Error *error) {
    if (!log->file)
        return true;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL_SYSTEM(error, "cannot start a process: %s (see ulimit -n)", strerror(errno));
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    log->errors = ends[0];
    log->tail = (StderrTail){0};
    launch->errors = ends[1];
    link_log_note(log, "starting", launch->command);
    return true;
}

void link_log_begin(LinkLog *log, Whereabouts whereabouts) {
    if (!log->file)
        return;
    catch_up(log);
    log->whereabouts = whereabouts;
}

void link_log_add(LinkLog *log, Channel channel, const char *bytes, size_t size) {
    if (!log->file)
        return;
    read_stderr(log);
    add_lines(log, channel, bytes, size);
}

void link_log_note(LinkLog *log, const char *what, const char *detail) {
    if (!log->file)
        return;
    catch_up(log);
    char *note = str_format("%s: %s", what, detail);
    write_line(log, '#', note);
    free(note);
}

bool link_log_wait(LinkLog *log, int descriptor, short event, double seconds) {
    struct pollfd events[] = {{descriptor, event, 0}, {log->errors, POLLIN, 0}};
    poll(events, log->errors < 0 ? 1 : 2, (int)ceil(seconds * 1000));
    if (events[1].revents && !events[0].revents)
        read_stderr(log);
    return events[0].revents != 0;
}

void link_log_finish(LinkLog *log, ChildEnd *end) {
    if (!log->file)
        return;
    catch_up(log);
    net_close(&log->errors);
    end->tail = log->tail;
    for (Channel channel = 0; channel < CHANNELS; channel++)
        text_free(&log->unfinished[channel]);
}

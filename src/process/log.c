#include "process/log.h"

#include "base/clock.h"
#include "base/output.h"
#include "base/secret.h"
#include "base/utf8.h"
#include "process/net.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>

struct LogFile {
    const char *path;
    int descriptor;
    double opened_at;
    pthread_mutex_t lock; /* a pipe would mix long lines */
    int failure;          /* the errno of the write that failed */
};

LogFile *log_file_open(const char *path, Error *error) {
    static const FileKind kind = {"a log", .start = "+([0-9]).[0-9][0-9][0-9][0-9][0-9][0-9] "};
    const int descriptor = output_append(path, &kind, error);
    if (descriptor < 0)
        return NULL;
    return memory_copy(&(LogFile){path, descriptor, clock_seconds(), PTHREAD_MUTEX_INITIALIZER, 0},
                       sizeof(LogFile));
}

bool log_file_close(LogFile *log, Error *error) {
    if (!log)
        return true;
    const int failure = close(log->descriptor) != 0 ? errno : log->failure;
    if (failure)
        error_set(error, ERROR_SYSTEM, "the log %s is cut short: %s", log->path, strerror(failure));
    free(log);
    return !failure;
}

void log_file_add(LogFile *log, const char *format, ...) {
    if (!log)
        return;
    AUTO(Text) words = {0};
    PASS_FORMAT(format, text_format_list, &words);
    if (words.bytes)
        secret_scrub(words.bytes);
    AUTO(Text) line = {0};
    text_format(&line, "%.6f ", clock_seconds() - log->opened_at);
    utf8_add_printable(&line, text_string(&words));
    text_add_char(&line, '\n');
    pthread_mutex_lock(&log->lock);
    for (size_t done = 0; done < line.length && !log->failure;) {
        const ssize_t count = write(log->descriptor, line.bytes + done, line.length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            log->failure = errno;
    }
    pthread_mutex_unlock(&log->lock);
}

/* ---- One program's lines ---- */

/* A longer line is broken. One read of this size empties a pipe. */
enum { CHUNK_SIZE = 65536 };

static void end_line(Talk *talk, TalkKind kind) {
    Text *line = &talk->unfinished[kind];
    if (line->length > 0 && line->bytes[line->length - 1] == '\r')
        text_truncate(line, line->length - 1);
    str_blank_zeros(line->bytes, line->length);
    log_file_add(talk->file, "%s %c %s", talk->mark, "><!"[kind], text_string(line));
    text_clear(line);
}

static void add_lines(Talk *talk, TalkKind kind, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        const bool owed = talk->owes_newline[kind] && (bytes[i] == '\r' || bytes[i] == '\n');
        talk->owes_newline[kind] = owed && bytes[i] == '\r';
        if (owed)
            continue;
        if (bytes[i] != '\n')
            text_add_char(&talk->unfinished[kind], bytes[i]);
        if (bytes[i] == '\n' || talk->unfinished[kind].length == CHUNK_SIZE)
            end_line(talk, kind);
    }
}

static void read_stderr(Talk *talk) {
    if (talk->errors < 0)
        return;
    char chunk[CHUNK_SIZE];
    const ssize_t got = read(talk->errors, chunk, sizeof chunk);
    if (got == 0)
        net_close(&talk->errors);
    if (got <= 0)
        return;
    stderr_tail_add(&talk->tail, chunk, (size_t)got);
    add_lines(talk, TALK_STDERR, chunk, (size_t)got);
}

static void catch_up(Talk *talk) {
    read_stderr(talk);
    for (TalkKind kind = TALK_KINDS; kind-- > 0;) {
        if (talk->unfinished[kind].length == 0)
            continue;
        end_line(talk, kind);
        talk->owes_newline[kind] = true;
    }
}

bool talk_launch(Talk *talk, Launch *launch, Error *error) {
    if (!talk->file)
        return true;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL_SYSTEM(error, "cannot start a process: %s (see ulimit -n)", strerror(errno));
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    talk->errors = ends[0];
    talk->tail = (StderrTail){0};
    launch->errors = ends[1];
    talk_note(talk, "starting", launch->command);
    return true;
}

void talk_mark(Talk *talk, const char *format, ...) {
    if (!talk->file)
        return;
    catch_up(talk);
    PASS_FORMAT(format, vsnprintf, talk->mark, sizeof talk->mark);
}

void talk_note(Talk *talk, const char *what, const char *detail) {
    catch_up(talk);
    log_file_add(talk->file, "%s # %s: %s", talk->mark, what, detail);
}

bool talk_wait(Talk *talk, int descriptor, short event, double seconds) {
    struct pollfd events[] = {{descriptor, event, 0}, {talk->errors, POLLIN, 0}};
    poll(events, talk->errors < 0 ? 1 : 2, (int)ceil(seconds * 1000));
    if (events[1].revents && !events[0].revents)
        read_stderr(talk);
    return events[0].revents != 0;
}

void talk_finish(Talk *talk, ChildEnd *end) {
    if (!talk->file)
        return;
    catch_up(talk);
    net_close(&talk->errors);
    end->tail = talk->tail;
    for (TalkKind kind = 0; kind < TALK_KINDS; kind++)
        text_free(&talk->unfinished[kind]);
}

/* ---- Its last exchanges ---- */

#define WORD_ENDS " \n\","

static size_t at_most_an_end(size_t size) {
    return size < EXCERPT_END_SIZE ? size : EXCERPT_END_SIZE;
}

/* The tail ends at the end of its buffer. */
static void add_to_excerpt(Excerpt *excerpt, const char *bytes, size_t size) {
    const size_t in_head = at_most_an_end(excerpt->length);
    memcpy(excerpt->head + in_head, bytes, at_most_an_end(in_head + size) - in_head);
    excerpt->length += size;
    if (excerpt->length <= EXCERPT_END_SIZE)
        return;
    const size_t fresh = at_most_an_end(size);
    memmove(excerpt->tail, excerpt->tail + fresh, EXCERPT_END_SIZE - fresh);
    memcpy(excerpt->tail + EXCERPT_END_SIZE - fresh, bytes + size - fresh, fresh);
}

void talk_add(Talk *talk, TalkKind kind, const char *bytes, size_t size) {
    if (kind == TALK_SENT && talk->exchanges[talk->latest][TALK_HEARD].length > 0) {
        Excerpt *next = talk->exchanges[talk->latest = (talk->latest + 1) % EXCHANGES_KEPT];
        next[TALK_SENT].length = next[TALK_HEARD].length = 0;
    }
    add_to_excerpt(&talk->exchanges[talk->latest][kind], bytes, size);
    if (!talk->file)
        return;
    read_stderr(talk);
    add_lines(talk, kind, bytes, size);
}

static void quote_excerpt(Text *lines, char sign, const Excerpt *excerpt) {
    size_t in_head = at_most_an_end(excerpt->length);
    size_t in_tail = at_most_an_end(excerpt->length - in_head);
    if (in_head + in_tail < excerpt->length) { /* half of a secret would not be known for one */
        while (in_head > 1 && !strchr(WORD_ENDS, excerpt->head[in_head - 1]))
            in_head--;
        while (in_tail > 1 && !strchr(WORD_ENDS, excerpt->tail[EXCERPT_END_SIZE - in_tail]))
            in_tail--;
    }
    AUTO(Text) whole = {0};
    text_add_bytes(&whole, excerpt->head, in_head);
    if (in_head + in_tail < excerpt->length)
        text_format(&whole, " [%zu more bytes] ", excerpt->length - in_head - in_tail);
    text_add_bytes(&whole, excerpt->tail + EXCERPT_END_SIZE - in_tail, in_tail);
    str_blank_zeros(whole.bytes, whole.length);
    for (char *rest = whole.bytes; rest;) {
        const char *line = strsep(&rest, "\r\n");
        if (*line)
            text_format(lines, "%s%c %s", lines->length ? "\n" : "", sign, line);
    }
}

void talk_quote(const Talk *talk, char *buffer, size_t size) {
    AUTO(Text) lines = {0};
    for (size_t i = 1; i <= EXCHANGES_KEPT; i++)
        for (TalkKind kind = TALK_SENT; kind <= TALK_HEARD; kind++)
            quote_excerpt(&lines, "><"[kind],
                          &talk -> exchanges[(talk->latest + i) % EXCHANGES_KEPT][kind]);
    const char *kept = text_string(&lines);
    while (strlen(kept) >= size && strchr(kept, '\n'))
        kept = strchr(kept, '\n') + 1;
    str_fit(buffer, size, kept);
}

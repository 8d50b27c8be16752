#include "process/log_file.h"

#include "base/clock.h"
#include "base/output.h"
#include "base/utf8.h"

#include "base/secret.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&words, format, arguments);
    va_end(arguments);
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

#include "process/build.h"

#include "base/interrupt.h"
#include "base/number.h"
#include "base/output.h"
#include "base/stopwatch.h"
#include "base/str.h"
#include "process/net.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUTPUT_MAX = 1 << 20, QUOTED_LINES = 25, QUOTED_BYTES = 1500 };

/* Returns whether there was any. */
static bool read_output(Child *child, Text *output) {
    char chunk[16384];
    const ssize_t got = child->output < 0 ? 0 : read(child->output, chunk, sizeof chunk);
    if (got == 0)
        net_close(&child->output);
    if (got <= 0)
        return false;
    text_add_bytes(output, chunk, (size_t)got);
    if (output->length > 2 * (size_t)OUTPUT_MAX)
        text_drop_front(output, output->length - OUTPUT_MAX);
    return true;
}

/* Returns false if the time ran out. */
static bool await_end(Child *child, double seconds, Text *output) {
    Stopwatch watch = stopwatch_start();
    for (bool ended = false; !ended && !interrupt_requested();) {
        if (stopwatch_read(&watch) > seconds)
            return false;
        struct pollfd events[] = {{child->control, POLLIN, 0}, {child->output, POLLIN, 0}};
        poll(events, COUNT_OF(events), 100);
        ended = !read_output(child, output) && events[0].revents;
    }
    return true;
}

static void quote_line(const char *line, const char *folder, Error *error) {
    error_append(error, ERROR_QUOTE);
    for (const char *at = NULL; folder[1] && (at = strstr(line, folder));
         line = at + strlen(folder))
        error_append(error, "%.*s.", (int)(at - line), line);
    error_append(error, "%s", line);
}

static void quote_end(Text *output, const char *folder, Error *error) {
    size_t end = output->length;
    while (end > 0 && output->bytes[end - 1] == '\n')
        end--;
    error_append(error, end == 0 ? ", and printed nothing" : "; its output ends:");
    if (end == 0)
        return;
    size_t start = end;
    for (size_t lines = 0; start > 0 && end - start + lines * strlen(ERROR_QUOTE) < QUOTED_BYTES;
         start--) {
        char *byte = &output->bytes[start - 1];
        if (*byte == '\n' && ++lines == QUOTED_LINES)
            break;
        if (strchr("\t\r", *byte)) /* or a NUL */
            *byte = ' ';
    }
    text_truncate(output, end);
    char *rest = output->bytes + start;
    if (start > 0 && rest[-1] != '\n' && strchr(rest, '\n'))
        strsep(&rest, "\n"); /* a part of a line */
    while (rest)
        quote_line(strsep(&rest, "\n"), folder, error);
}

BuildEnd build_run(const Spawner *spawner, Launch launch, double seconds, const char *log,
                   Error *error) {
    Text script = {0};
    text_add(&script, "exec 2>&1 </dev/null; eval ");
    text_add_shell_word(&script, launch.command);
    launch.command = script.bytes;
    Child child;
    const bool launched = spawner_launch(spawner, &launch, &child, error);
    text_free(&script);
    if (!launched)
        return BUILD_UNFINISHED;
    Text output = {0};
    ChildEnd end = {0};
    const bool in_time = await_end(&child, seconds, &output);
    child_stop(&child, 0, &end);
    text_add(&output, end.log); /* why the shell could not be started */
    const bool ran =
        (!interrupt_requested() || FAIL_INTERRUPTED(error)) &&
        (end.by_itself || end.excess || !in_time || FAIL_SYSTEM(error, "lost its supervisor")) &&
        output_write(log, &output_own, text_string(&output), output.length, error);
    const bool failed = !end.by_itself || end.status != 0;
    if (ran && failed) {
        char *late =
            str_format("was stopped after %s (see build-time)", number_duration(seconds).text);
        error_set(error, ERROR_SYSTEM, "%s", child_fate(&end, late).text);
        quote_end(&output, launch.directory, error);
        free(late);
    }
    text_free(&output);
    if (!ran || (failed && end.short_of_processes))
        return BUILD_UNFINISHED;
    return failed ? BUILD_FAILED : BUILD_DONE;
}

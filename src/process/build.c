#include "process/build.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/output.h"
#include "base/secret.h"
#include "process/net.h"

#include <errno.h>
#include <poll.h>

enum { OUTPUT_MAX = 1 << 20, QUOTED_LINES = 25, QUOTED_BYTES = 1500 };

/* Returns false if the time ran out. */
static bool await_end(Child *child, double seconds, Text *output) {
    Stopwatch watch = stopwatch_start();
    for (bool ended = false; !ended && !interrupt_requested();) {
        if (stopwatch_read(&watch) > seconds)
            return false;
        struct pollfd events[] = {{child->control, POLLIN, 0}, {child->output, POLLIN, 0}};
        poll(events, COUNT_OF(events), 100);
        char chunk[16384];
        const ssize_t got = read(child->output, chunk, sizeof chunk);
        if (got == 0)
            net_close(&child->output);
        text_add_bytes(output, chunk, got > 0 ? (size_t)got : 0);
        if (output->length > 2 * (size_t)OUTPUT_MAX)
            text_drop_front(output, output->length - OUTPUT_MAX);
        ended = got <= 0 && events[0].revents;
    }
    return true;
}

static void quote_end(Text *output, const char *folder, Error *error) {
    AUTO(Text) renamed = {0};
    sandbox_rename_folder(&renamed, text_string(output), folder, ".");
    size_t end = renamed.length;
    while (end > 0 && renamed.bytes[end - 1] == '\n')
        end--;
    error_append(error, end == 0 ? ", and printed nothing" : "; its output ends:");
    size_t start = end;
    for (size_t lines = 0; start > 0 && end - start + lines * strlen(ERROR_QUOTE) < QUOTED_BYTES;
         start--) {
        char *byte = &renamed.bytes[start - 1];
        if (*byte == '\n' && ++lines == QUOTED_LINES)
            break;
        if (*byte == '\t' || *byte == '\r')
            *byte = ' ';
    }
    text_truncate(&renamed, end);
    const char *mark = start > 0 && renamed.bytes[start - 1] != '\n' ? CUT_MARK : "";
    for (char *rest = end ? renamed.bytes + start : NULL; rest; mark = "")
        error_append(error, ERROR_QUOTE "%s%s", mark, strsep(&rest, "\n"));
}

static BuildEnd judge_end(const ChildEnd *end, double seconds, Text *output, const char *folder,
                          Error *error) {
    if (end->unkept && !end->excess) {
        error_set(error, ERROR_SYSTEM, "made files that cannot be kept: %s", strerror(end->unkept));
        return end->unkept == ENOSPC || end->unkept == EDQUOT ? BUILD_UNFINISHED : BUILD_FAILED;
    }
    if (end->by_itself && end->status == 0 && !end->excess)
        return BUILD_DONE;
    const Phrase late =
        phrase_format("was stopped after %s (see build-time)", number_duration(seconds).text);
    error_set(error, ERROR_SYSTEM, "%s", child_fate(end, late.text).text);
    quote_end(output, folder, error);
    return end->short_of_processes ? BUILD_UNFINISHED : BUILD_FAILED;
}

BuildEnd build_run(const Spawner *spawner, Launch launch, double seconds, const char *log,
                   Error *error) {
    AUTO(Text) script = {0};
    text_add(&script, "exec 2>&1 </dev/null; eval ");
    text_add_shell_word(&script, launch.command);
    launch.command = script.bytes;
    Child child;
    if (!spawner_launch(spawner, &launch, &child, error))
        return BUILD_UNFINISHED;
    AUTO(Text) output = {0};
    ChildEnd end = {0};
    const bool in_time = await_end(&child, seconds, &output);
    child_stop(&child, 0, &end);
    text_add(&output, end.tail.text); /* why the shell could not be started */
    str_blank_zeros(output.bytes, output.length);
    secret_scrub(output.bytes);
    if (interrupt_requested())
        error_set(error, ERROR_INTERRUPTED, "interrupted");
    else if (in_time && !end.by_itself && !end.excess)
        error_set(error, ERROR_SYSTEM, "lost its supervisor");
    else if (output_write(log, &output_own, text_string(&output), output.length, error))
        return judge_end(&end, seconds, &output, launch.directory, error);
    return BUILD_UNFINISHED;
}

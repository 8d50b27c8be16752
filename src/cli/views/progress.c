#include "cli/views/progress.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/str.h"
#include "cli/print.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, LOG_SECONDS = 60 };

#define REDRAW_SECONDS 0.1

static void add_bar(Text *line, double share) {
    const size_t filled = (size_t)(fmin(1, fmax(0, share)) * BAR_WIDTH);
    text_add_char(line, '[');
    text_repeat(line, "#", filled);
    text_repeat(line, "-", BAR_WIDTH - filled);
    text_add(line, "] ");
}

/* The bar is where the ratio stands between its bounds. */
static void describe_test(Text *line, const Run *run) {
    const SprtBounds bounds = sprt_bounds(run->plan.test.alpha, run->plan.test.beta);
    add_bar(line, (run->test.ratio - bounds.lower) / (bounds.upper - bounds.lower));
    text_format(line, "LLR %+.2f (%.2f, %.2f)", run->test.ratio, bounds.lower, bounds.upper);
}

static void describe_match(Text *line, const Run *run) {
    const double share = (double)run->tally.games / (double)run->plan.games;
    add_bar(line, share);
    text_format(line, "%2.0f%%", floor(100 * share));
    if (share > 0)
        text_format(line, "  ETA %s",
                    number_duration(ceil(run->seconds / share - run->seconds)).text);
}

static Text describe(const Progress *progress, const Run *run) {
    Text line = {0};
    text_add(&line, progress->title);
    (run->plan.test.active ? describe_test : describe_match)(&line, run);
    text_format(&line, "  %s games", number_count(run->tally.games).text);
    if (run->tally.games > 0)
        text_format(&line, "  score %.1f%%", 100 * tally_score(&run->tally).value);
    return line;
}

void progress_show(void *context, const Run *run) {
    Progress *progress = context;
    Text line = describe(progress, run);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line.bytes);
    progress->shown = true;
    text_free(&line);
}

void progress_log(void *context, const Run *run) {
    Progress *progress = context;
    const double now = clock_seconds();
    if (now - progress->logged_at < LOG_SECONDS)
        return;
    progress->logged_at = now;
    Text line = describe(progress, run);
    print_note("%s", line.bytes);
    text_free(&line);
}

void progress_count(void *context, uint64_t done, uint64_t games) {
    Progress *progress = context;
    const bool on_terminal = print_is_terminal(stderr);
    const double now = clock_seconds();
    if (now - progress->logged_at < (on_terminal ? REDRAW_SECONDS : LOG_SECONDS))
        return;
    progress->logged_at = now;
    progress->shown = on_terminal;
    Text line = {0};
    add_bar(&line, (double)done / (double)games);
    text_format(&line, "%s of %s games", number_count(done).text, number_count(games).text);
    fprintf(stderr, on_terminal ? "\r%s\033[K" : "%s\n", line.bytes);
    text_free(&line);
}

void progress_warn(void *context, const char *warning) {
    Progress *progress = context;
    if (str_equal(progress->warning, warning))
        return;
    str_fit(progress->warning, sizeof progress->warning, warning);
    progress_clear(progress);
    print_warning("%s", warning);
}

void progress_clear(Progress *progress) {
    if (progress->shown)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}

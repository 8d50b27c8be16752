#include "cli/console.h"

#include "base/clock.h"
#include "bench/stats/phrases.h"
#include "cli/print.h"
#include "cli/views/views.h"

#include <sys/ioctl.h>

enum { BAR_WIDTH = 20, LOG_SECONDS = 60 };

#define REDRAW_SECONDS 0.05

static void add_bar(Text *line, double share) {
    const size_t filled = (size_t)(fmin(1, fmax(0, share)) * BAR_WIDTH);
    text_add_char(line, '[');
    text_repeat(line, "#", filled);
    text_repeat(line, "-", BAR_WIDTH - filled);
    text_add(line, "] ");
}

static void describe(Text *line, const Event *event) {
    const Run *run = event->run;
    if (!run) {
        add_bar(line, (double)event->done / (double)event->games);
        text_format(line, "%s of %s games", number_count(event->done).text,
                    number_count(event->games).text);
        return;
    }
    const double share = (double)run->tally.games / (double)run->plan.games;
    if (run->plan.test.active) { /* the bar is where the ratio stands between its bounds */
        const SprtBounds bounds = sprt_bounds(run->plan.test.alpha, run->plan.test.beta);
        add_bar(line, (run->test.ratio - bounds.lower) / (bounds.upper - bounds.lower));
        text_format(line, "LLR %+.2f (%.2f, %.2f)", run->test.ratio, bounds.lower, bounds.upper);
    } else {
        add_bar(line, share);
        text_format(line, "%2.0f%%", floor(100 * share));
    }
    if (!run->plan.test.active && share > 0)
        text_format(line, "  ETA %s", number_duration(ceil(run->seconds * (1 / share - 1))).text);
    text_format(line, "  %s games", number_count(run->tally.games).text);
    if (event->in_flight > 0)
        text_format(line, ", %s in flight", number_count(event->in_flight).text);
    if (run->tally.games > 0)
        text_format(line, "  score %.1f%%", 100 * tally_score(&run->tally).value);
}

static void show_progress(Console *console, const Event *event) {
    const bool on_terminal = print_is_terminal(stderr);
    const double now = clock_seconds();
    if (now - console->shown_at < (on_terminal ? REDRAW_SECONDS : LOG_SECONDS))
        return;
    console->shown_at = now;
    console->shows_bar = on_terminal;
    AUTO(Text) line = {0};
    text_add(&line, console->title);
    describe(&line, event);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    if (on_terminal)
        fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line.bytes);
    else
        print_note("%s", line.bytes);
}

static void clear_bar(Console *console) {
    if (console->shows_bar)
        fputs("\r\033[K", stderr);
    console->shows_bar = false;
}

/* How far a suite has come is progress, so it goes to stderr. */
static void report_match(const Console *console, const SuiteEntry *entry) {
    const Run *run = entry->run;
    const uint64_t forfeits = tally_forfeits(&run->tally);
    AUTO(Text) line = {0};
    text_format(&line, "%s%s: %s against %s: ", console->title, run->plan.game,
                run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    if (run->status == RUN_WITHDRAWN)
        text_format(&line, "%s is withdrawn", run_player_name(run, run->culprit));
    else if (run->status == RUN_FAILED)
        text_add(&line, "set aside");
    else
        text_format(&line, "%s in %s games%s", phrase_score(tally_score(&run->tally)).text,
                    number_count(run->tally.games).text, entry->reused ? ", played before" : "");
    if (forfeits > 0)
        text_format(&line, ", %s forfeited", number_count(forfeits).text);
    print_note("%s", line.bytes);
}

void console_hear(void *context, const Event *event) {
    Console *console = context;
    const Args *args = console->args;
    const bool quiet = args_has(args, "quiet");
    if (event->kind == EVENT_PROGRESS || event->kind == EVENT_COUNT) {
        if (!quiet)
            show_progress(console, event);
        return;
    }
    clear_bar(console);
    if (event->suite)
        snprintf(console->title, sizeof console->title, "%td/%zu ",
                 event->entry - event->suite->entries.items + 1,
                 suite_expected_count(event->suite));
    const bool of_gate = event->suite && event->suite->kind == SUITE_GATE;
    if (event->kind == EVENT_NOTE && !quiet)
        print_note("%s", event->text);
    else if (event->kind == EVENT_WARNING && map_add(&console->warnings, event->text))
        print_warning("%s", event->text);
    else if (event->kind == EVENT_ENTRY_ENDS && of_gate &&
             (!args_has(args, "json") || args_has(args, "summary")))
        gate_view_check(args->runner->store, event->suite, event->entry);
    else if (event->kind == EVENT_ENTRY_ENDS && !of_gate && !quiet)
        report_match(console, event->entry);
}

void console_close(Console *console) {
    clear_bar(console);
    map_free(&console->warnings);
}

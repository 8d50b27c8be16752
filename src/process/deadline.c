#include "process/deadline.h"

#include <math.h>

/* Seconds. */
#define PAUSE_MOST 0.02
#define PAUSE_OVERTIME 0.01
#define PAUSE_SLACK 0.002 /* by which a pause may overrun on an idle machine */

/* Shares of the limit. */
#define UNOBSERVED 0.1
#define NEGLIGIBLE 0.1 /* a shorter wait for a core is no excuse */

Deadline deadline_start(double limit, pid_t group) {
    return (Deadline){.limit = limit, .group = group, .watch = stopwatch_start()};
}

void deadline_restart(Deadline *deadline, Stopwatch watch) {
    deadline->watch = watch;
    deadline->observed_from = 0;
}

static double find_owed(const Deadline *deadline, double now) {
    if (!deadline->game || deadline->spent == 0)
        return 0;
    const double spent = deadline->spent + now;
    const double waited = spent - effort_end(deadline->game, spent);
    return waited > NEGLIGIBLE * (deadline->spent + deadline->limit) ? waited : 0;
}

double deadline_pause(Deadline *deadline) {
    const double now = stopwatch_read(&deadline->watch);
    const double unobserved = UNOBSERVED * deadline->limit;
    if (now < unobserved)
        return fmin(PAUSE_MOST, unobserved - now);
    if (deadline->observed_from == 0) {
        deadline->owed = find_owed(deadline, now);
        deadline->before = usage_of_group(deadline->group);
        deadline->observed_from = deadline->observed_to = now;
    }
    return deadline->missed ? PAUSE_OVERTIME : fmax(0, fmin(PAUSE_MOST, deadline->limit - now));
}

/* A thread that ends takes its times out of the sums, so the highest are kept. */
static void observe(Deadline *deadline) {
    const Usage now = usage_of_group(deadline->group);
    Usage *used = &deadline->used;
    used->ran = fmax(used->ran, now.ran - deadline->before.ran);
    used->waited = fmax(used->waited, now.waited - deadline->before.waited);
    used->runnable = now.runnable;
    used->known |= now.known && deadline->before.known;
    deadline->observed_to = deadline->watch.seconds;
}

/* If arena itself came late to observe, the cores were taken then too. */
static bool was_held_up(const Deadline *deadline) {
    const double lateness =
        fmax(0, deadline->observed_from - UNOBSERVED * deadline->limit - PAUSE_SLACK);
    return deadline->owed > 0 || (deadline->used.known && deadline->used.waited > 0 &&
                                  deadline->used.waited + lateness > NEGLIGIBLE * deadline->limit);
}

/* A wait that is still going on is not yet in the kernel's figures. They are complete up to now if
 * the program is asleep, and up to the previous look if it has run since. */
static bool proves_too_slow(Deadline *deadline) {
    const Deadline previous = *deadline;
    observe(deadline);
    const Usage *used = &deadline->used;
    const double due = deadline->limit + deadline->owed;
    if (!used->known || used->ran >= due)
        return true;
    if (used->runnable && !(previous.missed && used->ran > previous.used.ran))
        return false;
    const double complete_to = used->runnable ? previous.observed_to : deadline->observed_to;
    return !was_held_up(deadline) || complete_to - deadline->observed_from - used->waited >= due;
}

/* It goes by the time before the pause, as arena may itself have been held up since. */
bool deadline_give_up(Deadline *deadline) {
    if (deadline->watch.seconds < deadline->limit)
        return false;
    deadline->too_slow = proves_too_slow(deadline);
    deadline->missed = true;
    const double longest_overtime = 10 + 20 * (deadline->limit + deadline->owed);
    return deadline->too_slow || deadline->watch.seconds > longest_overtime;
}

bool deadline_starved(Deadline *deadline) {
    if (deadline->too_slow)
        return false;
    observe(deadline);
    return was_held_up(deadline) && deadline->used.ran < deadline->limit + deadline->owed;
}

#include "engine/referee/clock.h"

#include "base/number.h"

#include <inttypes.h>
#include <math.h>

#define SECONDS_LEAST 0.001
#define SECONDS_MOST 864000.0
#define NODES_MOST INT64_C(1000000000000000)

/* [MOVES/][MINUTES:]SECONDS[+INCREMENT] */
static bool parse_clock(char *text, TimeControl *control, Error *error) {
    int64_t period = 0;
    if (strchr(text, '/') && !number_parse_integer(strsep(&text, "/"), 1, 10000, &period, error))
        return false;
    control->period = (uint32_t)period;
    char *base = strsep(&text, "+");
    int64_t minutes = 0;
    if (strchr(base, ':') && !number_parse_integer(strsep(&base, ":"), 0, 14400, &minutes, error))
        return false;
    const bool ok =
        number_parse_seconds(base, minutes ? 0 : SECONDS_LEAST, SECONDS_MOST, &control->base,
                             error) &&
        (!text || number_parse_seconds(text, 0, SECONDS_MOST, &control->increment, error));
    control->base += 60 * (double)minutes;
    return ok &&
           (control->base <= SECONDS_MOST || FAIL_INPUT(error, "a clock holds 10 days at most"));
}

static bool parse_part(char *part, TimeControl *control, Error *error) {
    char *value = part;
    char *key = str_trim(strsep(&value, "="));
    if ((!value || str_same_name(key, "move")) && time_control_is_timed(control))
        return FAIL_INPUT(error, "there can be only one clock, or one time a move");
    if (!value)
        return parse_clock(key, control, error);
    if (str_same_name(key, "move"))
        return number_parse_seconds(value, SECONDS_LEAST, SECONDS_MOST, &control->move_time, error);
    const bool is_depth = str_same_name(key, "depth");
    if (!is_depth && !str_same_name(key, "nodes"))
        return FAIL_INPUT(error, "\"%.60s\" is none of move, nodes and depth", key);
    if (is_depth ? control->depth : control->nodes)
        return FAIL_INPUT(error, "%s is given twice", key);
    int64_t limit = 0;
    if (!number_parse_integer(value, 1, is_depth ? 1000 : NODES_MOST, &limit, error))
        return false;
    if (is_depth)
        control->depth = (uint32_t)limit;
    else
        control->nodes = (uint64_t)limit;
    return true;
}

/* A comma parts two limits, unless three digits alone follow it, as in nodes=5,000. */
static char *cut_part(char **rest) {
    char *part = *rest;
    char *comma = strchr(part, ',');
    while (comma && strspn(comma + 1, "0123456789") == 3 && strcspn(comma + 1, ", ") == 3)
        comma = strchr(comma + 1, ',');
    if (comma)
        *comma = '\0';
    *rest = comma ? comma + 1 : NULL;
    return part;
}

bool time_control_parse(const char *text, TimeControl *control, Error *error) {
    *control = (TimeControl){0};
    AUTO_FREE char *copy = str_copy(text);
    bool ok = true;
    for (char *rest = copy; ok && rest;)
        ok = parse_part(cut_part(&rest), control, error);
    if (!ok)
        error_append(error,
                     "; a time control is like 10+0.1, 40/60, move=200ms, nodes=5000 or depth=8");
    return ok;
}

void time_control_write(const TimeControl *control, Text *text) {
    const size_t start = text->length;
    if (control->period > 0)
        text_format(text, "%" PRIu32 "/", control->period);
    if (control->base > 0)
        text_add(text, number_exact(control->base).text);
    if (control->increment > 0)
        text_format(text, "+%s", number_exact(control->increment).text);
    if (control->move_time > 0)
        text_format(text, "move=%s", number_exact(control->move_time).text);
    if (control->nodes > 0)
        text_format(text, "%snodes=%" PRIu64, text->length > start ? "," : "", control->nodes);
    if (control->depth > 0)
        text_format(text, "%sdepth=%" PRIu32, text->length > start ? "," : "", control->depth);
}

/* The first move has its increment too, as under the other runners. */
Clock clock_start(const TimeControl *control, double margin) {
    return (Clock){*control, margin, control->base + control->increment, control->period};
}

double clock_allowance(const Clock *clock) {
    if (!time_control_is_timed(&clock->control))
        return INFINITY;
    return clock->margin + (clock->control.base > 0 ? clock->left : clock->control.move_time);
}

bool clock_charge(Clock *clock, double seconds) {
    if (seconds > clock_allowance(clock))
        return false;
    clock->left = fmax(0, clock->left - seconds) + clock->control.increment;
    if (clock->control.period > 0 && --clock->moves_to_go == 0) {
        clock->left += clock->control.base;
        clock->moves_to_go = clock->control.period;
    }
    return true;
}

#include "engine/referee/player.h"

#include <stdio.h>
#include <strings.h>

void violation_set(Violation *violation, Cause cause, const char *format, ...) {
    *violation = (Violation){.cause = cause};
    PASS_FORMAT(format, vsnprintf, violation->reason, sizeof violation->reason);
}

void violation_append(Violation *violation, const char *format, ...) {
    const size_t used = strlen(violation->reason);
    PASS_FORMAT(format, vsnprintf, violation->reason + used, sizeof violation->reason - used);
}

void violation_describe(const Violation *violation, Error *error) {
    error_append(error, ": %s", violation->reason);
    if (violation->position[0])
        error_append(error, "; position \"%s\"", violation->position);
    if (violation->reply[0])
        error_append(error, "; reply \"%.200s\"", violation->reply);
    const size_t logged = strlen(violation->log);
    if (logged)
        error_append(error, VIOLATION_STDERR "%s\"",
                     violation->log +
                         (logged > VIOLATION_STDERR_SHOWN ? logged - VIOLATION_STDERR_SHOWN : 0));
}

const char *cause_name(Cause cause) {
    static const char *const names[] = {
        [CAUSE_ILLEGAL_MOVE] = "illegal move",
        [CAUSE_BAD_REPLY] = "bad reply",
        [CAUSE_TIMEOUT] = "timeout",
        [CAUSE_CRASH] = "crash",
        [CAUSE_MEMORY] = "memory",
        [CAUSE_NAME_CHANGED] = "name changed",
        [CAUSE_NO_START] = "no start",
        [CAUSE_SEQUENCE] = "out of sequence",
        [CAUSE_INTERNAL] = "internal fault",
        [CAUSE_OUT_OF_TIME] = "out of time",
        [CAUSE_GAME_FAILED] = "the game failed",
        [CAUSE_CANCELLED] = "cancelled",
        [CAUSE_SHORTAGE] = "shortage",
        [CAUSE_UNAVAILABLE] = "unavailable",
        [CAUSE_RULES_DIFFER] = "the rules differ",
    };
    return names[cause];
}

bool violation_to_error(const Violation *violation, const char *name, Error *error) {
    if (violation->cause == CAUSE_CANCELLED)
        return FAIL_INTERRUPTED(error);
    if (violation->cause == CAUSE_SEQUENCE)
        return FAIL_INPUT(error, "%s", violation->reason);
    if (violation->cause == CAUSE_GAME_FAILED)
        return FAIL_SYSTEM(error, "%s", violation->reason);
    if (violation->cause == CAUSE_SHORTAGE)
        error_set(error, ERROR_SYSTEM, "the machine ran short, through no fault of \"%s\"", name);
    else if (violation->cause == CAUSE_RULES_DIFFER)
        error_set(error, ERROR_SYSTEM, "\"%s\" does not play by the referee's rules", name);
    else
        error_set(error, ERROR_SYSTEM, "player \"%s\": %s", name, cause_name(violation->cause));
    violation_describe(violation, error);
    return false;
}

/* ---- Options ---- */

bool player_options_parse(const char *lines, PlayerOptions *options, Error *error) {
    AUTO_FREE char *copy = str_copy(lines);
    for (char *rest = copy, *line = NULL; (line = strsep(&rest, "\n"));) {
        if (!strchr(line, '=') || line[strspn(line, " \t\v\f\r")] == '=')
            return FAIL_INPUT(error, "\"%.60s\" is not NAME=VALUE", line);
        const char *name = str_trim(strsep(&line, "="));
        size_t at = 0;
        while (at < options->count && strcasecmp(options->items[at].name, name) != 0)
            at++;
        if (at == options->count)
            vector_add(options, (PlayerOption){.name = str_copy(name)});
        str_replace(&options->items[at].value, str_trim(line));
    }
    return true;
}

void player_options_free(PlayerOptions *options) {
    vector_for (option, options) {
        free(option->name);
        free(option->value);
    }
    vector_free(options);
}

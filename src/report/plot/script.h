/* gnuplot's commands, written so that users' text cannot become one. gnuplot can run any shell
 * command, so a Script is a type of its own, and script_add is the only way to add to it. */
#pragma once

#include "base/str.h"

/* `Script script = {0}` is empty and ready. */
typedef struct {
    Text private_text;
} Script;

/* Adds `code`, a literal. Each %s takes any bytes, and becomes an expression whose value is that
 * text as utf8_add_printable spells it. The other conversions are %d, %zu, %c and %%; %f and %g,
 * with a precision; and %06X, for a colour. */
PRINTF_LIKE(2) void script_add(Script *script, const char *code, ...);

void script_add_script(Script *script, const Script *more);

static inline const Text *script_text(const Script *script) {
    return &script->private_text;
}

void script_free(Script *script);
CLEANUP_VALUE(Script, script_free);

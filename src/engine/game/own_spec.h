/* A user's own game may have any name, even a built-in's. What marks its standard spelling is a
 * last option that no built-in game has. */
#pragma once

#include <stdbool.h>
#include <string.h>

#define OWN_SPEC_KEY "files"

static inline bool own_spec_is(const char *spec) {
    return strstr(spec, ":" OWN_SPEC_KEY "=") || strstr(spec, "," OWN_SPEC_KEY "=");
}

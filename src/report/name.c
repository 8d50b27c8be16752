#include "report/name.h"

#include "base/hash.h"
#include "base/number.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

Name name_format(const char *format, ...) {
    Name name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

Name name_count(uint64_t count, const char *noun) {
    return name_format("%s %s%s", number_count(count).text, noun, count == 1 ? "" : "s");
}

Name name_time(const char *started_at) {
    Name name = name_format("%.16s", started_at);
    char *separator = strchr(name.text, 'T');
    if (separator)
        *separator = ' ';
    return name;
}

Name name_commit(const char *commit, bool dirty) {
    return commit && *commit ? name_format("%.7s%s", commit, dirty ? "+" : "") : (Name){""};
}

Name name_game(const char *spec) {
    enum { LENGTH_MAX = 32 };
    const size_t length = strcspn(spec, ":");
    Name name = spec[length] || length > LENGTH_MAX
                    ? name_format("%.*s-%08x", length < LENGTH_MAX ? (int)length : LENGTH_MAX, spec,
                                  (unsigned)hash_string(0, spec))
                    : name_format("%s", spec);
    for (char *at = name.text; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '-';
    return name;
}

#include "report/name.h"

#include "base/hash.h"

#include <ctype.h>

Phrase name_time(const char *started_at) {
    Phrase name = phrase_format("%.16s", started_at);
    char *separator = strchr(name.text, 'T');
    if (separator)
        *separator = ' ';
    return name;
}

Phrase name_commit(const char *commit, bool dirty) {
    return commit && *commit ? phrase_format("%.7s%s", commit, dirty ? "+" : "") : (Phrase){""};
}

Phrase name_game(const char *spec) {
    enum { LENGTH_MAX = 32 };
    const size_t length = strcspn(spec, ":");
    Phrase name = spec[length] || length > LENGTH_MAX
                      ? phrase_format("%.*s-%08x", length < LENGTH_MAX ? (int)length : LENGTH_MAX,
                                      spec, (unsigned)hash_string(0, spec))
                      : phrase_format("%s", spec);
    for (char *at = name.text; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '-';
    return name;
}

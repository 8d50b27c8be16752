#include "base/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { LONGEST = 64 };

typedef struct {
    const char *suffix;
    int power; /* of ten */
    double factor;
} Unit;

/* Takes the thousands separators out of `text`. One that does not stand before exactly three
 * digits stays, and is refused later: "0,5" and "0,050" may be decimal fractions. */
static void drop_separators(char *text) {
    char *plain = text;
    const bool may_group = text[strspn(text, "+-")] != '0';
    for (const char *at = text; *at; at++) {
        const bool groups = may_group && strchr(",_ ", *at) && at > text &&
                            isdigit((unsigned char)at[-1]) && strspn(at + 1, "0123456789") == 3;
        if (!groups)
            *plain++ = *at;
    }
    *plain = '\0';
}

/* Reads a decimal number and one of `units`. A power of ten goes through strtold as an exponent,
 * so that 55% and 0.55 are the same number to the last bit. */
static bool parse_with_unit(const char *given, bool grouped, const Unit *units,
                            long double *value) {
    given += strspn(given, " \t");
    char buffer[LONGEST];
    str_fit(buffer, LONGEST, strlen(given) < LONGEST ? given : "");
    char *text = str_trim(buffer);
    if (grouped)
        drop_separators(text);
    char *rest = NULL;
    *value = strtold(text, &rest);
    const int length = (int)(rest - text);
    if (length == 0 || strspn(text, "0123456789+-.eE") < (size_t)length)
        return false;
    rest += strspn(rest, " ");
    for (const Unit *unit = units; unit->suffix; unit++) {
        if (!str_same_name(rest, unit->suffix))
            continue;
        char scaled[LONGEST + 8];
        snprintf(scaled, sizeof scaled, "%.*se%d", length, text, unit->power);
        *value = strtold(scaled, &rest) * unit->factor;
        return !*rest || unit->power == 0;
    }
    return !*rest;
}

bool number_parse_integer(const char *text, int64_t low, int64_t high, int64_t *value,
                          Error *error) {
    static const Unit units[] = {{"k", 3, 1}, {"m", 6, 1}, {"g", 9, 1}, {0}};
    long double number = 0;
    /* "10.000" is ten to some people and ten thousand to others. */
    const bool bare_fraction = strchr(text, '.') && !strpbrk(text, "eEkKmMgG");
    if (!parse_with_unit(text, true, units, &number) || bare_fraction || number != floorl(number))
        return FAIL_INPUT(error, "\"%.60s\" is not a whole number; write it like 10000 or 10k",
                          text);
    if (number < (long double)low || number > (long double)high)
        return FAIL_INPUT(error, "%s is out of range; it must be from %" PRId64 " to %s", text, low,
                          number_count((uint64_t)high).text);
    *value = (int64_t)number;
    return true;
}

static bool parse_real(const char *text, const Unit *units, double low, double high, double *value,
                       Error *error) {
    long double number = 0;
    if (!parse_with_unit(text, false, units, &number))
        return FAIL_INPUT(error, "\"%.60s\" is not a number%s", text,
                          strchr(text, ',') ? "; write a decimal point, not a comma" : "");
    if (fabsl(number) > 1e300L || (double)number < low || (double)number > high)
        return FAIL_INPUT(error, "%s is out of range; it must be from %g to %g", text, low, high);
    *value = (double)number;
    return true;
}

bool number_parse_real(const char *text, double low, double high, double *value, Error *error) {
    static const Unit units[] = {{"%", -2, 1}, {0}};
    return parse_real(text, units, low, high, value, error);
}

bool number_parse_seconds(const char *text, double low, double high, double *value, Error *error) {
    static const Unit units[] = {{"ms", -3, 1},  {"s", 0, 1},    {"m", 0, 60},
                                 {"min", 0, 60}, {"h", 0, 3600}, {0}};
    return parse_real(text, units, low, high, value, error);
}

bool number_parse_size(const char *text, uint64_t low, uint64_t high, int64_t *value,
                       Error *error) {
    static const Unit units[] = {{"k", 0, 0x1p10},   {"kb", 0, 0x1p10},
                                 {"kib", 0, 0x1p10}, {"m", 0, 0x1p20},
                                 {"mb", 0, 0x1p20},  {"mib", 0, 0x1p20},
                                 {"g", 0, 0x1p30},   {"gb", 0, 0x1p30},
                                 {"gib", 0, 0x1p30}, {0}};
    long double number = 0;
    if (!parse_with_unit(text, true, units, &number) || number < (long double)low ||
        number > (long double)high)
        return FAIL_INPUT(error, "\"%.60s\" is not a size from %s to %s; write it like 512M or 2G",
                          text, number_size(low).text, number_size(high).text);
    *value = (int64_t)number;
    return true;
}

bool number_parse_switch(const char *text, bool *value, Error *error) {
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (str_same_name(text, words[i])) {
            *value = i % 2;
            return true;
        }
    }
    return FAIL_INPUT(error, "\"%.60s\" is neither on nor off", text);
}

bool number_parse_range(const char *text, int high, CountRange *range, Error *error) {
    const char *dash = *text ? strchr(text + 1, '-') : NULL;
    AUTO_FREE char *first = str_format("%.*s", dash ? (int)(dash - text) : -1, text);
    int64_t least = 0;
    int64_t most = 0;
    if (!number_parse_integer(first, 0, high, &least, error) ||
        !number_parse_integer(dash ? dash + 1 : first, least, high, &most, error))
        return false;
    *range = (CountRange){(int)least, (int)most};
    return true;
}

Phrase number_count(uint64_t count) {
    return count < 1000
               ? phrase_format("%d", (int)count)
               : phrase_format("%s,%03d", number_count(count / 1000).text, (int)(count % 1000));
}

Phrase number_size(uint64_t bytes) {
    return bytes >= 1 << 30 ? phrase_format("%.4g GB", (double)bytes / 0x1p30)
                            : phrase_format("%.4g MB", (double)bytes / 0x1p20);
}

Phrase number_duration(double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    if (seconds >= 3600)
        return phrase_format("%.0fh %02.0fm", floor(seconds / 3600),
                             floor(fmod(seconds, 3600) / 60));
    if (seconds >= 60)
        return phrase_format("%.0fm %02.0fs", floor(seconds / 60), floor(fmod(seconds, 60)));
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && seconds < 0.9995; unit++)
        seconds *= 1000;
    return phrase_format("%.3g %s", seconds, units[unit]);
}

/* Other programs round once as they read it, and number_parse_real twice. */
Phrase number_exact(double value) {
    for (int precision = 15;; precision++) {
        const Phrase number = phrase_format("%.*g", precision, value);
        if (precision == 17 ||
            (strtod(number.text, NULL) == value && (double)strtold(number.text, NULL) == value))
            return number;
    }
}

Phrase number_hex(uint64_t value) {
    return phrase_format("%016" PRIx64, value);
}

Phrase number_range(CountRange range) {
    return phrase_format(range.least < range.most ? "%d-%d" : "%d", range.least, range.most);
}

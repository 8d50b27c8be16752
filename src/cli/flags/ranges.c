#include "cli/flags/ranges.h"

#include "base/number.h"
#include "base/str.h"

static bool parse_range(char *text, IdRange *range, Error *error) {
    const char *first = strsep(&text, "-");
    return number_parse_integer(first, 1, INT64_MAX, &range->first, error) &&
           number_parse_integer(text ? text : first, range->first, INT64_MAX, &range->last, error);
}

bool ranges_add(Ranges *ranges, const char *name, const char *list, Error *error) {
    char *copy = str_copy(list);
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        ranges->items =
            memory_reserve(ranges->items, &ranges->capacity, ranges->count + 1, sizeof(IdRange));
        ok = parse_range(strsep(&rest, ","), &ranges->items[ranges->count++], error);
    }
    free(copy);
    if (!ok)
        error_append(error, "; write it as 7, or 3,5,10-12");
    return ok || FAIL_WITHIN(error, "%s: ", name);
}

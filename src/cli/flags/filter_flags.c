#include "cli/flags/filter_flags.h"

#include "base/number.h"
#include "base/str.h"

#include <time.h>

const Flag filter_flags[] = {
    {"game", "GAME", "only runs of this game: with any options, unless it gives some"},
    {"player", "PLAYER", "only runs with this player, by name or spec"},
    {"label", "TEXT", "only runs with this label"},
    {"since", "DATE", "only runs from this UTC time on: 2026-01-31, 2026-01-31T18:00, 7d or 12h"},
    {0},
};

static bool parse_time(const char *text, time_t *when) {
    static const char *const forms[] = {"%F", "%FT%R", "%FT%T", "%FT%TZ", "%F %R", "%F %T"};
    char *unit = NULL;
    const long ago = strtol(text, &unit, 10);
    if (unit > text && ago >= 0 && ago < 100000 && *unit && strchr("dh", *unit) && !unit[1]) {
        *when = time(NULL) - ago * (*unit == 'd' ? 86400 : 3600);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm utc = {0};
        const char *rest = strptime(text, forms[i], &utc);
        *when = timegm(&utc);
        if (rest && !*rest && utc.tm_year >= 70)
            return true;
    }
    return false;
}

static bool has_runs(const Args *args, const RunFilter *filter) {
    Error ignored;
    RunIds runs = {0};
    AUTO(Store) *store = args_open_store(args, STORE_READ, &ignored);
    const bool found = store && store_find_runs(store, filter, &runs, &ignored) && runs.count > 0;
    free(runs.items);
    return found;
}

/* A user's own game also goes by the name that its runs are stored under, which needs no files. */
static bool choose_game(const Args *args, const char *game, FilterFlags *filter, Error *error) {
    /* The standard spelling leaves out an option that is at its default. */
    char name[SPEC_NAME_SIZE];
    RunFilter *runs = &filter->run_filter;
    runs->exact_game = *option_split_spec(game, name);
    Error unknown;
    const bool known = args_rules(args, game, &filter->rules, &unknown);
    runs->game = known ? filter->rules.spec : game;
    if (known || has_runs(args, &(RunFilter){.game = game, .exact_game = runs->exact_game}))
        return true;
    *error = unknown;
    return false;
}

bool filter_from_args(const Args *args, FilterFlags *filter, Error *error) {
    RunFilter *runs = &filter->run_filter;
    *runs = (RunFilter){.player = args_text(args, "player"), .label = args_text(args, "label")};
    const char *game = args_text(args, "game");
    if (game && !choose_game(args, game, filter, error))
        return false;
    const char *since = args_text(args, "since");
    time_t when = 0;
    if (!since)
        return true;
    if (!parse_time(since, &when))
        return FAIL_INPUT(error, "--since: \"%.60s\" is not a time; write 2026-01-31 or 7d", since);
    struct tm utc;
    strftime(filter->since, sizeof filter->since, "%FT%TZ", gmtime_r(&when, &utc));
    runs->since = filter->since;
    return true;
}

static bool parse_range(char *text, IdRange *range, Error *error) {
    const char *first = strsep(&text, "-");
    return number_parse_integer(first, 1, INT64_MAX, &range->first, error) &&
           number_parse_integer(text ? text : first, range->first, INT64_MAX, &range->last, error);
}

bool ranges_add(Ranges *ranges, const char *name, const char *list, Error *error) {
    AUTO_FREE char *copy = str_copy(list);
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        ranges->items =
            memory_reserve(ranges->items, &ranges->capacity, ranges->count + 1, sizeof(IdRange));
        ok = parse_range(strsep(&rest, ","), &ranges->items[ranges->count++], error);
    }
    if (!ok)
        error_append(error, "; write it as 7, or 3,5,10-12");
    return ok || FAIL_WITHIN(error, "%s: ", name);
}

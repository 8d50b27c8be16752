#include "report/selection.h"

#include "base/error.h"
#include "bench/suite/ranking.h"

#include <inttypes.h>

static bool in_ranges(const ReportRequest *request, int64_t id) {
    for (size_t i = 0; i < request->range_count; i++)
        if (id >= request->ranges[i].first && id <= request->ranges[i].last)
            return true;
    return request->range_count == 0;
}

bool selection_find_runs(const ReportRequest *request, RunIds *found, Error *error) {
    Store *store = request->store;
    for (size_t i = 0; i < request->range_count; i++) {
        if (request->ranges[i].first != request->ranges[i].last)
            continue;
        Run *run = store_load_run(store, request->ranges[i].first, error);
        if (!run)
            return false;
        run_free(run);
    }
    int64_t suite = request->filter.suite;
    if ((suite && !ranking_find_suite(store, suite, NULL, &suite, error)) ||
        !store_find_runs(store, &request->filter, found, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (in_ranges(request, found->ids[i]))
            found->ids[kept++] = found->ids[i];
    found->count = kept;
    return true;
}

static void add_condition(Text *words, const char *name, const char *value) {
    if (value)
        text_format(words, "%s%s %s", words->length ? ", " : "", name, value);
}

void selection_describe(const ReportRequest *request, Text *words) {
    if (request->filter.suite)
        text_format(words, "suite %" PRId64, request->filter.suite);
    add_condition(words, "game", request->filter.game);
    add_condition(words, "player", request->filter.player);
    add_condition(words, "label", request->filter.label);
    add_condition(words, "since", request->filter.since);
    for (size_t i = 0; i < request->range_count; i++) {
        const IdRange range = request->ranges[i];
        text_format(words, "%s%s%" PRId64, words->length ? ", " : "", i ? "" : "run ", range.first);
        if (range.last > range.first)
            text_format(words, "-%" PRId64, range.last);
    }
}

bool selection_refuse(const ReportRequest *request, json_t *players, Error *error) {
    Text conditions = {0};
    selection_describe(request, &conditions);
    const char *player = request->filter.player;
    if (conditions.length == 0 || json_object_size(players) == 0) {
        error_set(error, ERROR_INPUT,
                  "%s has no games to report; play some first, as in: "
                  "arena --game connect-four --a random --b greedy",
                  request->database);
    } else if (player && !json_object_get(players, player)) {
        error_set(error, ERROR_INPUT, "no games in %s match %s", request->database,
                  text_string(&conditions));
        Suggestion suggestion = {.typed = player};
        for (void *at = json_object_iter(players); at; at = json_object_iter_next(players, at))
            suggest_offer(&suggestion, json_object_iter_key(at));
        suggest_hint(&suggestion, error);
    } else {
        error_set(error, ERROR_INPUT, "no games in %s match %s; arena runs lists what there is",
                  request->database, text_string(&conditions));
    }
    text_free(&conditions);
    return false;
}

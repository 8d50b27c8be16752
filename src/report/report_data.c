#include "report/report_data.h"

#include "bench/store/experiments.h"
#include "bench/store/suites.h"

#include <ctype.h>
#include <inttypes.h>

enum { TUNINGS_SHOWN = 3 };

/* A copy that lasts as long as the report; NULL for NULL. */
static const char *keep(ReportData *data, const char *string) {
    return *vector_add(&data->strings, str_copy(string));
}

/* ---- What is asked for ---- */

/* Says why the request found nothing. */
static bool refuse(const ReportData *data, Error *error) {
    const ReportRequest *request = data->request;
    if (!*request->conditions || data->hues.count == 0)
        return FAIL_INPUT(error,
                          "%s has no games to report; play some first, as in: "
                          "arena --game connect-four --a random --b greedy",
                          request->database);
    Suggestion suggestion = {.typed = request->filter.player};
    if (!suggestion.typed || map_find(&data->hues, suggestion.typed))
        return FAIL_INPUT(error, "no games in %s match %s; arena runs lists what there is",
                          request->database, request->conditions);
    vector_for (player, &data->hues)
        suggest_offer(&suggestion, player->key);
    return FAIL_SUGGESTING(&suggestion, error, "no games in %s match %s", request->database,
                           request->conditions);
}

bool report_data_is_about(const ReportData *data, const char *name, const char *spec) {
    const char *wanted = data->request->filter.player;
    return !wanted || str_equal(wanted, name) || str_equal(wanted, spec);
}

bool run_ids_include(const RunIds *ids, int64_t id) {
    for (size_t i = ids->count; i-- > 0;)
        if (ids->items[i] == id)
            return true;
    return false;
}

/* ---- Players ---- */

const Version *report_data_version(const ReportGame *game, const char *name, uint64_t identity) {
    AUTO_FREE char *key = str_format("%" PRIx64 " %s", identity, name);
    return map_find(&game->versions, key);
}

static size_t count_versions(const ReportGame *game, const char *name) {
    return *(const size_t *)map_find(&game->version_counts, name);
}

static const Version *enter_version(ReportData *data, ReportGame *game, const Run *run, Role role) {
    const char *name = run_player_name(run, role);
    AUTO_FREE char *changes = NULL;
    const uint64_t identity = standings_identify(&game->standings, run, role, &changes);
    AUTO_FREE char *key = str_format("%" PRIx64 " %s", identity, name);
    Version *version = map_at(&game->versions, key, Version);
    if (!version->name)
        *version = (Version){
            keep(data, name),         keep(data, run->plan.players[role].spec),       identity,
            game->versions.count - 1, ++*map_at(&game->version_counts, name, size_t), NULL,
            keep(data, changes)};
    return version;
}

static void title_versions(ReportData *data, const ReportGame *game) {
    vector_for (entry, &game->versions) {
        Version *version = entry->value;
        AUTO_FREE char *numbered = str_format("%s (v%zu)", version->name, version->number);
        version->title =
            count_versions(game, version->name) > 1 ? keep(data, numbered) : version->name;
    }
}

const char *report_data_title(const ReportGame *game, const Standing *player) {
    const Version *version = report_data_version(game, player->name, player->fingerprint);
    return version ? version->title : player->name;
}

bool report_data_is_recent_subject(const ReportData *data, const ReportGame *game,
                                   const Standing *player) {
    const Version *version = report_data_version(game, player->name, player->fingerprint);
    return data->request->filter.player && report_data_is_about(data, player->name, player->spec) &&
           version && version->number + REPORT_VERSIONS_SHOWN > count_versions(game, player->name);
}

/* In turn, each player takes the hue that is least used in its games. */
static bool assign_hues(ReportData *data, Error *error) {
    typedef size_t Uses[PALETTE_HUES];
    AUTO(Map) uses = {0}; /* by game */
    json_auto_t *players = store_load_players(data->store, error);
    const char *name = NULL;
    json_t *games = NULL;
    json_object_foreach (players, name, games) {
        Uses totals = {0};
        for (size_t i = 0; i < json_array_size(games); i++)
            for (size_t hue = 0; hue < PALETTE_HUES; hue++)
                totals[hue] +=
                    (*map_at(&uses, json_string_value(json_array_get(games, i)), Uses))[hue];
        size_t *least = map_at(&data->hues, name, size_t);
        for (size_t hue = 1; hue < PALETTE_HUES; hue++)
            *least = totals[hue] < totals[*least] ? hue : *least;
        for (size_t i = 0; i < json_array_size(games); i++)
            (*map_at(&uses, json_string_value(json_array_get(games, i)), Uses))[*least]++;
    }
    return players != NULL;
}

Colour report_data_colour(const ReportData *data, const char *player) {
    const size_t *hue = map_find(&data->hues, player);
    return palette_hue(hue ? *hue : 0);
}

/* ---- Withdrawals ---- */

/* A player that was withdrawn before it played has no runs to be found by, so its own page has the
 * withdrawal unless a run says otherwise. */
static bool load_withdrawals(ReportData *data, Error *error) {
    json_auto_t *rows = store_load_withdrawals(data->store, error);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *player = json_text_at(row, "player");
        vector_add(&data->withdrawals,
                   (ReportWithdrawal){(int64_t)json_count_at(row, "suite_id"),
                                      keep(data, json_text_at(row, "game")), keep(data, player),
                                      keep(data, json_text_at(row, "reason")),
                                      str_equal(data->request->filter.player, player)});
    }
    return rows != NULL;
}

/* Returns whether either player was withdrawn from the run's suite. */
static bool note_withdrawals(const ReportData *data, const Run *run) {
    bool withdrawn = false;
    vector_for (each, &data->withdrawals) {
        if (!str_equal(each->game, run->plan.game) ||
            (run->suite_id && run->suite_id < each->suite))
            continue;
        const char *spec = NULL; /* if it is in this run */
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            if (str_equal(each->player, run_player_name(run, role)))
                spec = run->plan.players[role].spec;
        const bool here = each->suite == run->suite_id;
        withdrawn |= here && spec;
        if (here || spec)
            each->stands = here && report_data_is_about(data, each->player, spec);
    }
    return withdrawn;
}

/* What the suite says of its players outweighs what came before it. */
static void take_withdrawals(const ReportData *data, const ReportGame *game) {
    vector_for (each, &data->withdrawals) {
        if (!str_equal(each->game, game->spec))
            continue;
        if (each->suite == game->ranking->suite->id)
            each->stands |= report_data_is_about(data, each->player, NULL);
        else
            each->stands &= game->pools_more;
    }
}

/* Only a player's latest is kept. */
static void keep_standing_withdrawals(ReportData *data) {
    AUTO(Map) later = {0};
    for (size_t i = data->withdrawals.count; i-- > 0;) {
        ReportWithdrawal *each = &data->withdrawals.items[i];
        AUTO_FREE char *key = str_format("%s %s", each->game, each->player);
        if (!each->stands || !map_add(&later, key))
            memmove(each, each + 1, (--data->withdrawals.count - i) * sizeof *each);
    }
}

/* ---- Games and their runs ---- */

Phrase report_key(const char *spec) {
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

/* Its index. A new game moves the later ones along. */
static size_t enter_game(ReportData *data, const char *spec) {
    size_t index = 0;
    while (index < data->games.count && strcmp(data->games.items[index].spec, spec) < 0)
        index++;
    if (index < data->games.count && str_equal(data->games.items[index].spec, spec))
        return index;
    vector_reserve(&data->games, data->games.count + 1);
    ReportGame *game = &data->games.items[index];
    memmove(game + 1, game, (data->games.count++ - index) * sizeof *game);
    *game = (ReportGame){.spec = keep(data, spec), .key = report_key(spec)};
    vector_for (entry, &data->entries)
        entry->game += entry->game >= index;
    return index;
}

bool report_data_is_plotted(const ReportData *data, const ReportGame *game) {
    size_t later = 0;
    vector_for (other, &data->games)
        later += other->latest > game->latest;
    return later < REPORT_GAMES_PLOTTED;
}

static void pool_generator(Timing *pool, const Timing *timing) {
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        pool->generator.counts[i] += timing->generator.counts[i];
    for (size_t i = 0; i < TIMING_SIZE_CLASSES; i++) {
        pool->by_size[i].count += timing->by_size[i].count;
        pool->by_size[i].nanoseconds += timing->by_size[i].nanoseconds;
        pool->by_size[i].moves += timing->by_size[i].moves;
    }
}

static bool timed_alike(const Origin *a, const Origin *b) {
    return str_equal(a->cpu, b->cpu) && str_equal(a->version, b->version);
}

static void add_run(ReportData *data, const Run *run, bool is_rated) {
    const size_t index = enter_game(data, run->plan.game);
    ReportGame *game = &data->games.items[index];
    AUTO(Text) command = {0};
    plan_write_command(&run->plan, run->tally.games, &command);
    ReportRun entry = {
        .id = run->id,
        .game = index,
        .conditions = plan_conditions(&run->plan),
        .seed = run->plan.seed,
        .games = run->tally.games,
        .score = tally_score(&run->tally),
        .verdict = run_verdict(run),
        .games_per_second = (double)run->tally.games / run->seconds,
        .threads = run->threads,
        .origin = run->origin,
        .label = keep(data, run->plan.label),
        .command = keep(data, text_string(&command)),
    };
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        entry.players[role] = enter_version(data, game, run, role);
        entry.faults[role] = run->tally.forfeits[role] + run->tally.time_losses[role];
    }
    data->games_played += entry.games;
    if (game->entry_count++ > 0 && !timed_alike(&entry.origin, &game->latest->origin))
        game->timing = (Timing){0};
    game->latest = vector_add(&data->entries, entry);
    pool_generator(&game->timing, &run->timing);
    pooling_add(&game->all_runs, run,
                (size_t[]){entry.players[ROLE_A]->index, entry.players[ROLE_B]->index});
    if (is_rated)
        standings_add(&game->standings, run);
}

static void note_suite(RunIds *suites, int64_t id) {
    if (id && !run_ids_include(suites, id))
        vector_add(suites, id);
}

static bool add_runs(ReportData *data, Error *error) {
    vector_reserve(&data->entries, data->request->runs.count); /* so that they never move */
    for (size_t i = 0; i < data->request->runs.count; i++) {
        AUTO(Run) *run = NULL;
        if (!store_try_run(data->store, data->request->runs.items[i], &run, error))
            return false;
        if (!run)
            continue;
        note_suite(&data->suites, run->suite_id);
        if (run->status != RUN_DONE || run_verdict(run) != VERDICT_PASS)
            note_suite(&data->unpassed, run->suite_id);
        const bool withdrawn = note_withdrawals(data, run);
        if (run->tally.games > 0)
            add_run(data, run, !withdrawn);
    }
    return true;
}

static bool holds_same_runs(const Pool *a, const Pool *b) {
    bool same = a->run_count == b->run_count;
    for (size_t i = 0; same && i < a->run_count; i++)
        same = a->runs[i].run == b->runs[i].run;
    return same;
}

/* A request for some runs, by number or by time, is not for any suite's result. */
static bool find_ranking(ReportData *data, ReportGame *game, Error *error) {
    const RunFilter *filter = &data->request->filter;
    int64_t suite = 0;
    if (!data->request->by_number && !filter->since && report_data_is_plotted(data, game) &&
        !store_find_suite(data->store, filter->suite, game->latest->id, filter->label, &suite,
                          error))
        return false;
    if (suite == 0)
        return true;
    Ranking *ranking = map_at(&data->rankings, number_count((uint64_t)suite).text, Ranking);
    if (!ranking->suite && !ranking_open(ranking, data->store, suite, error))
        return false;
    game->ranking = ranking;
    game->table = ranking_table(ranking, game->spec);
    if (!game->table)
        return true;
    game->pools_more =
        filter->player ||
        (!filter->suite && !holds_same_runs(&game->standings.pool, &game->table->standings.pool));
    if (!game->pools_more) {
        const Standings *own =
            &game->table->standings; /* which has told the versions apart by itself */
        for (Standing *player = own->players; player < own->players + own->player_count; player++) {
            const size_t index = standings_find_name(&game->standings, player->name);
            if (index < game->standings.player_count)
                player->fingerprint = game->standings.players[index].fingerprint;
        }
        standings_free(&game->standings);
        game->standings = game->table->standings;
    }
    take_withdrawals(data, game);
    return true;
}

bool report_data_open(ReportData *data, const ReportRequest *request, Error *error) {
    Store *store = request->store;
    *data = (ReportData){.request = request, .store = store};
    if (!load_withdrawals(data, error) || !add_runs(data, error) || !assign_hues(data, error))
        return false;
    vector_for (game, &data->games) {
        pooling_pool(&game->all_runs);
        title_versions(data, game);
        standings_rate(&game->standings);
        if (!find_ranking(data, game, error))
            return false;
    }
    vector_for (entry, &data->entries)
        entry->repeat = !pooling_counts(&data->games.items[entry->game].all_runs, entry->id);
    keep_standing_withdrawals(data);
    const RunFilter *filter = &request->filter;
    if (!request->by_number && !filter->suite) { /* which would ask only for runs */
        data->benchmarks = store_load_benchmarks(store, filter, error);
        data->trainings = store_load_trainings(store, filter, error);
        data->tunings = store_load_tunings(store, filter, TUNINGS_SHOWN, error);
        if (!data->benchmarks || !data->trainings || !data->tunings)
            return false;
    }
    return data->entries.count > 0 || data->withdrawals.count > 0 ||
           json_array_size(data->benchmarks) > 0 || json_array_size(data->trainings) > 0 ||
           json_array_size(data->tunings) > 0 || refuse(data, error);
}

void report_data_close(ReportData *data) {
    vector_for (game, &data->games) {
        map_free(&game->versions);
        map_free(&game->version_counts);
        if (!game->table || game->pools_more)
            standings_free(&game->standings);
        pooling_free(&game->all_runs);
    }
    vector_for (ranking, &data->rankings)
        ranking_close(ranking->value);
    strings_free(&data->strings);
    vector_free(&data->entries);
    vector_free(&data->games);
    vector_free(&data->withdrawals);
    map_free(&data->rankings);
    map_free(&data->hues);
    vector_free(&data->suites);
    vector_free(&data->unpassed);
    json_decref(data->benchmarks);
    json_decref(data->trainings);
    json_decref(data->tunings);
}

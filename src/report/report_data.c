#include "report/report_data.h"

#include "base/str.h"
#include "bench/store/benchmarks.h"
#include "bench/store/suites.h"
#include "bench/store/trainings.h"
#include "bench/store/tunings.h"
#include "report/hues.h"

#include <inttypes.h>

enum { TUNINGS_SHOWN = 3 };

static ReportRun entry_from(const Run *run) {
    Text command = {0};
    spec_write_command(&run->spec, run->tally.games, &command);
    ReportRun entry = {
        .id = run->id,
        .conditions = run_conditions(run),
        .seed = run->spec.seed,
        .games = run->tally.games,
        .forfeits = tally_forfeits(&run->tally),
        .score = tally_score(&run->tally),
        .games_per_second = (double)run->tally.games / run->seconds,
        .threads = run->threads,
        .origin = run->origin,
        .label = str_copy(run->spec.label),
        .command = text_take(&command),
    };
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        entry.players[role] =
            (ReportPlayer){str_copy(run_player_name(run, role)),
                           str_copy(run->spec.players[role].spec), run_player_identity(run, role)};
    return entry;
}

/* Makes room for a new game at `index`, which moves the later ones along. */
static void insert_game(ReportData *data, size_t index, const char *spec, size_t *capacity) {
    data->games = memory_reserve(data->games, capacity, data->game_count + 1, sizeof *data->games);
    ReportGame *game = &data->games[index];
    memmove(game + 1, game, (data->game_count++ - index) * sizeof *game);
    *game = (ReportGame){
        .spec = str_copy(spec), .key = name_game(spec), .version_places = json_object()};
    for (size_t i = 0; i < data->entry_count; i++)
        data->entries[i].game += data->entries[i].game >= index;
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

static Phrase version_key(uint64_t identity) {
    return phrase_format("%" PRIx64, identity);
}

static Version *find_version(const ReportGame *game, const char *name, uint64_t identity) {
    const json_t *place =
        json_object_get(json_object_get(game->version_places, name), version_key(identity).text);
    return place ? &game->versions[json_integer_value(place)] : NULL;
}

static size_t count_versions(const ReportGame *game, const char *name) {
    return json_object_size(json_object_get(game->version_places, name));
}

/* Returns its index, and adds it if it is new. */
static size_t enter_version(ReportGame *game, const ReportPlayer *player) {
    const Version *known = find_version(game, player->name, player->identity);
    if (known)
        return (size_t)(known - game->versions);
    if (count_versions(game, player->name) == 0)
        json_put(game->version_places, player->name, json_object());
    json_put(json_object_get(game->version_places, player->name),
             version_key(player->identity).text, json_from_count(game->version_count));
    game->versions = memory_reserve(game->versions, &game->version_capacity,
                                    game->version_count + 1, sizeof(Version));
    game->versions[game->version_count] =
        (Version){player, count_versions(game, player->name), NULL};
    return game->version_count++;
}

static void title_versions(const ReportGame *game) {
    for (Version *at = game->versions; at < game->versions + game->version_count; at++) {
        const char *name = at->player->name;
        at->title = count_versions(game, name) > 1 ? str_format("%s (v%zu)", name, at->number)
                                                   : str_copy(name);
    }
}

static void add_run(ReportData *data, const Run *run, bool is_rated, size_t *game_capacity) {
    size_t index = 0;
    while (index < data->game_count && strcmp(data->games[index].spec, run->spec.game) < 0)
        index++;
    if (index == data->game_count || !str_equal(data->games[index].spec, run->spec.game))
        insert_game(data, index, run->spec.game, game_capacity);
    ReportRun *entry = &data->entries[data->entry_count++];
    *entry = entry_from(run);
    entry->game = index;
    data->games_played += entry->games;

    ReportGame *game = &data->games[index];
    if (game->entry_count++ > 0 && !timed_alike(&entry->origin, &game->latest->origin))
        game->timing = (Timing){0};
    game->latest = entry;
    pool_generator(&game->timing, &run->timing);
    size_t versions[2];
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        versions[role] = enter_version(game, &entry->players[role]);
    pooling_add(&game->all_runs, run, versions);
    if (is_rated)
        standings_add(&game->standings, run);
}

static void mark_repeats(ReportData *data) {
    for (size_t i = 0; i < data->game_count; i++)
        pooling_pool(&data->games[i].all_runs);
    for (ReportRun *entry = data->entries; entry < data->entries + data->entry_count; entry++)
        entry->repeat = !pooling_counts(&data->games[entry->game].all_runs, entry->id);
}

/* Returns whether either player was withdrawn from the run's suite. A withdrawal stands, which its
 * member "stands" says, from that suite on until the player is seen in a later run of the game. */
static bool note_withdrawals(const ReportData *data, const Run *run) {
    bool withdrawn = false;
    for (size_t i = 0; i < json_array_size(data->withdrawals); i++) {
        json_t *row = json_array_get(data->withdrawals, i);
        const int64_t suite = (int64_t)json_count_at(row, "suite_id");
        const char *name = json_text_at(row, "player");
        if (!str_equal(json_text_at(row, "game"), run->spec.game) ||
            (run->suite_id && run->suite_id < suite))
            continue;
        const char *spec = NULL; /* if it is in this run */
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            spec =
                str_equal(name, run_player_name(run, role)) ? run->spec.players[role].spec : spec;
        const bool here = suite == run->suite_id;
        withdrawn |= here && spec;
        if (here || spec)
            json_put(row, "stands", json_boolean(here && report_data_is_about(data, name, spec)));
    }
    return withdrawn;
}

/* A player that was withdrawn before it played has no runs to be found by, so its own page has the
 * withdrawal unless a run says otherwise. Only a player's latest is kept. */
static void keep_standing_withdrawals(const ReportData *data) {
    json_t *later = json_object();
    for (size_t i = json_array_size(data->withdrawals); i-- > 0;) {
        const json_t *row = json_array_get(data->withdrawals, i);
        const char *player = json_text_at(row, "player");
        char *key = str_format("%s %s", json_text_at(row, "game"), player);
        const bool stands = json_object_get(row, "stands")
                                ? json_flag_at(row, "stands")
                                : str_equal(data->request->filter.player, player);
        if (stands && !json_object_get(later, key))
            json_put(later, key, json_true());
        else
            json_array_remove(data->withdrawals, i);
        free(key);
    }
    json_decref(later);
}

static bool add_runs(ReportData *data, Error *error) {
    RunIds *suites = &data->suites;
    data->entries = memory_new(data->runs.count + 1, sizeof *data->entries);
    suites->ids = memory_new(data->runs.count + 1, sizeof *suites->ids);
    size_t game_capacity = 0;
    for (size_t i = 0; i < data->runs.count; i++) {
        Run *run = NULL;
        if (!store_try_run(data->store, data->runs.ids[i], &run, error))
            return false;
        if (!run)
            continue;
        if (run->suite_id && !run_ids_include(suites, run->suite_id))
            suites->ids[suites->count++] = run->suite_id;
        const bool withdrawn = note_withdrawals(data, run);
        if (run->tally.games > 0)
            add_run(data, run, !withdrawn, &game_capacity);
        run_free(run);
    }
    return true;
}

static bool holds_same_runs(const Pool *a, const Pool *b) {
    bool same = a->run_count == b->run_count;
    for (size_t i = 0; same && i < a->run_count; i++)
        same = a->runs[i].run == b->runs[i].run;
    return same;
}

/* What the suite says of its players outweighs what came before it. */
static void take_withdrawals(const ReportData *data, const ReportGame *game) {
    for (size_t i = 0; i < json_array_size(data->withdrawals); i++) {
        json_t *row = json_array_get(data->withdrawals, i);
        const int64_t suite = (int64_t)json_count_at(row, "suite_id");
        if (!str_equal(json_text_at(row, "game"), game->spec))
            continue;
        if (suite == game->ranking->suite->id)
            json_put(row, "stands",
                     json_boolean(json_flag_at(row, "stands") ||
                                  report_data_is_about(data, json_text_at(row, "player"), NULL)));
        else if (!game->pools_more)
            json_put(row, "stands", json_false());
    }
}

/* A request for some runs, by number or by time, is not for any suite's result. */
static bool find_ranking(ReportData *data, ReportGame *game, Error *error) {
    const RunFilter *filter = &data->request->filter;
    int64_t suite = 0;
    if (data->request->range_count == 0 && !filter->since && report_data_is_plotted(data, game) &&
        !store_find_suite(data->store, filter->suite, game->latest->id, filter->label, &suite,
                          error))
        return false;
    if (suite == 0)
        return true;
    Ranking *ranking = data->rankings;
    while (ranking < data->rankings + data->ranking_count && ranking->suite->id != suite)
        ranking++;
    if (ranking == data->rankings + data->ranking_count) {
        data->ranking_count++;
        if (!ranking_open(ranking, data->store, suite, error))
            return false;
    }
    game->ranking = ranking;
    game->table = ranking_table(ranking, game->spec);
    if (!game->table)
        return true;
    game->pools_more =
        filter->player ||
        (!filter->suite && !holds_same_runs(&game->standings.pool, &game->table->standings.pool));
    if (!game->pools_more) {
        standings_free(&game->standings);
        game->standings = game->table->standings;
    }
    take_withdrawals(data, game);
    return true;
}

bool report_data_open(ReportData *data, const ReportRequest *request, Error *error) {
    Store *store = request->store;
    *data = (ReportData){.request = request, .store = store};
    data->withdrawals = store_load_withdrawals(store, error);
    if (!data->withdrawals || !selection_find_runs(request, &data->runs, error) ||
        !add_runs(data, error))
        return false;
    mark_repeats(data);
    data->rankings = memory_new(data->game_count, sizeof *data->rankings);
    for (size_t i = 0; i < data->game_count; i++) {
        title_versions(&data->games[i]);
        standings_rate(&data->games[i].standings);
        if (!find_ranking(data, &data->games[i], error))
            return false;
    }
    keep_standing_withdrawals(data);
    data->hues = hues_assign(store_load_players(store, error));
    const bool only_runs = request->range_count > 0 || request->filter.suite;
    const RunFilter *filter = &request->filter;
    data->benchmarks = only_runs ? json_array() : store_load_benchmarks(store, filter, error);
    data->trainings = only_runs ? json_array() : store_load_trainings(store, filter, error);
    data->tunings =
        only_runs ? json_array() : store_load_tunings(store, filter, TUNINGS_SHOWN, error);
    if (!data->hues || !data->benchmarks || !data->trainings || !data->tunings)
        return false;
    return data->entry_count > 0 || json_array_size(data->benchmarks) > 0 ||
           json_array_size(data->trainings) > 0 || json_array_size(data->tunings) > 0 ||
           json_array_size(data->withdrawals) > 0 || selection_refuse(request, data->hues, error);
}

void report_data_close(ReportData *data) {
    for (ReportRun *entry = data->entries; entry && entry < data->entries + data->entry_count;
         entry++) {
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            free(entry->players[role].name);
            free(entry->players[role].spec);
        }
        free(entry->label);
        free(entry->command);
    }
    for (size_t i = 0; i < data->game_count; i++) {
        ReportGame *game = &data->games[i];
        for (size_t j = 0; j < game->version_count; j++)
            free(game->versions[j].title);
        free(game->versions);
        json_decref(game->version_places);
        free(game->spec);
        if (!game->table || game->pools_more)
            standings_free(&game->standings);
        pooling_free(&game->all_runs);
    }
    for (size_t i = 0; i < data->ranking_count; i++)
        ranking_close(&data->rankings[i]);
    free(data->rankings);
    free(data->entries);
    free(data->games);
    free(data->runs.ids);
    free(data->suites.ids);
    json_decref(data->withdrawals);
    json_decref(data->hues);
    json_decref(data->benchmarks);
    json_decref(data->trainings);
    json_decref(data->tunings);
}

bool report_data_is_plotted(const ReportData *data, const ReportGame *game) {
    size_t later = 0;
    for (size_t i = 0; i < data->game_count; i++)
        later += data->games[i].latest > game->latest;
    return later < REPORT_GAMES_PLOTTED;
}

Colour report_data_colour(const ReportData *data, const char *player) {
    return palette_hue((size_t)json_count_at(data->hues, player));
}

bool report_data_is_about(const ReportData *data, const char *name, const char *spec) {
    const char *wanted = data->request->filter.player;
    return !wanted || str_equal(wanted, name) || str_equal(wanted, spec);
}

bool report_data_is_recent_subject(const ReportData *data, const ReportGame *game,
                                   const Standing *player) {
    const Version *version = find_version(game, player->name, player->fingerprint);
    return data->request->filter.player && report_data_is_about(data, player->name, player->spec) &&
           version && version->number + REPORT_VERSIONS_SHOWN > count_versions(game, player->name);
}

const char *report_data_title(const ReportGame *game, const char *name, uint64_t identity) {
    const Version *version = find_version(game, name, identity);
    return version ? version->title : name;
}

bool run_ids_include(const RunIds *ids, int64_t id) {
    for (size_t i = ids->count; i-- > 0;)
        if (ids->ids[i] == id)
            return true;
    return false;
}

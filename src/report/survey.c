#include "report/survey.h"

#include "base/str.h"
#include "bench/store/players.h"
#include "report/hues.h"
#include "report/repeats.h"
#include "report/selection.h"

#include <inttypes.h>

static Entry entry_from(const Run *run) {
    Text command = {0};
    spec_write_command(&run->spec, run->tally.games, &command);
    Entry entry = {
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
            (EntryPlayer){str_copy(run_player_name(run, role)),
                          str_copy(run->spec.players[role].spec), run_player_identity(run, role)};
    return entry;
}

/* Makes room for a new game at `index`, which moves the later ones along. */
static void insert_game(Survey *survey, size_t index, const char *spec, size_t *capacity) {
    survey->games =
        memory_reserve(survey->games, capacity, survey->game_count + 1, sizeof *survey->games);
    SurveyGame *game = &survey->games[index];
    memmove(game + 1, game, (survey->game_count++ - index) * sizeof *game);
    *game = (SurveyGame){
        .spec = str_copy(spec), .key = name_game(spec), .version_places = json_object()};
    for (size_t i = 0; i < survey->entry_count; i++)
        survey->entries[i].game += survey->entries[i].game >= index;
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

static Version *find_version(const SurveyGame *game, const char *name, uint64_t identity) {
    const json_t *place =
        json_object_get(json_object_get(game->version_places, name), version_key(identity).text);
    return place ? &game->versions[json_integer_value(place)] : NULL;
}

static size_t count_versions(const SurveyGame *game, const char *name) {
    return json_object_size(json_object_get(game->version_places, name));
}

/* Returns its index, and adds it if it is new. */
static size_t enter_version(SurveyGame *game, const EntryPlayer *player) {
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

static void title_versions(const SurveyGame *game) {
    for (Version *at = game->versions; at < game->versions + game->version_count; at++) {
        const char *name = at->player->name;
        at->title = count_versions(game, name) > 1 ? str_format("%s (v%zu)", name, at->number)
                                                   : str_copy(name);
    }
}

static void add_run(Survey *survey, const Run *run, bool is_rated, size_t *game_capacity) {
    size_t index = 0;
    while (index < survey->game_count && strcmp(survey->games[index].spec, run->spec.game) < 0)
        index++;
    if (index == survey->game_count || !str_equal(survey->games[index].spec, run->spec.game))
        insert_game(survey, index, run->spec.game, game_capacity);
    Entry *entry = &survey->entries[survey->entry_count++];
    *entry = entry_from(run);
    entry->game = index;
    survey->games_played += entry->games;

    SurveyGame *game = &survey->games[index];
    if (game->entry_count++ > 0 && !timed_alike(&entry->origin, &game->latest->origin))
        game->timing = (Timing){0};
    game->latest = entry;
    pool_generator(&game->timing, &run->timing);
    size_t versions[2];
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        versions[role] = enter_version(game, &entry->players[role]);
    repeats_add(game, run, versions);
    if (is_rated)
        standings_add(&game->standings, run);
}

/* Returns whether either player was withdrawn from the run's suite. A withdrawal stands, which its
 * member "stands" says, from that suite on until the player is seen in a later run of the game. */
static bool note_withdrawals(const Survey *survey, const Run *run) {
    bool withdrawn = false;
    for (size_t i = 0; i < json_array_size(survey->withdrawals); i++) {
        json_t *row = json_array_get(survey->withdrawals, i);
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
            json_put(row, "stands", json_boolean(here && survey_is_about(survey, name, spec)));
    }
    return withdrawn;
}

/* A player that was withdrawn before it played has no runs to be found by, so its own page has the
 * withdrawal unless a run says otherwise. Only a player's latest is kept. */
static void keep_standing_withdrawals(const Survey *survey) {
    json_t *later = json_object();
    for (size_t i = json_array_size(survey->withdrawals); i-- > 0;) {
        const json_t *row = json_array_get(survey->withdrawals, i);
        const char *player = json_text_at(row, "player");
        char *key = str_format("%s %s", json_text_at(row, "game"), player);
        const bool stands = json_object_get(row, "stands")
                                ? json_flag_at(row, "stands")
                                : str_equal(survey->request->filter.player, player);
        if (stands && !json_object_get(later, key))
            json_put(later, key, json_true());
        else
            json_array_remove(survey->withdrawals, i);
        free(key);
    }
    json_decref(later);
}

static bool add_runs(Survey *survey, Error *error) {
    RunIds *suites = &survey->suites;
    survey->entries = memory_new(survey->runs.count + 1, sizeof *survey->entries);
    suites->ids = memory_new(survey->runs.count + 1, sizeof *suites->ids);
    size_t game_capacity = 0;
    for (size_t i = 0; i < survey->runs.count; i++) {
        Run *run = NULL;
        if (!store_try_run(survey->store, survey->runs.ids[i], &run, error))
            return false;
        if (!run)
            continue;
        if (run->suite_id && !run_ids_include(suites, run->suite_id))
            suites->ids[suites->count++] = run->suite_id;
        const bool withdrawn = note_withdrawals(survey, run);
        if (run->tally.games > 0)
            add_run(survey, run, !withdrawn, &game_capacity);
        run_free(run);
    }
    keep_standing_withdrawals(survey);
    return true;
}

bool survey_open(Survey *survey, const ReportRequest *request, Error *error) {
    *survey = (Survey){.request = request};
    Store *store = survey->store = store_open(request->database, STORE_READ, error);
    if (!store)
        return false;
    store_warn_with(store, request->warn);
    survey->withdrawals = store_load_withdrawals(store, error);
    if (!survey->withdrawals || !selection_find_runs(store, request, &survey->runs, error) ||
        !add_runs(survey, error))
        return false;
    repeats_mark(survey);
    for (size_t i = 0; i < survey->game_count; i++) {
        title_versions(&survey->games[i]);
        standings_rate(&survey->games[i].standings);
    }
    survey->hues = hues_assign(store_load_players(store, error));
    survey->benchmarks = selection_load_benchmarks(store, request, error);
    survey->trainings = selection_load_trainings(store, request, error);
    if (!survey->hues || !survey->benchmarks || !survey->trainings)
        return false;
    return survey->entry_count > 0 || json_array_size(survey->benchmarks) > 0 ||
           json_array_size(survey->trainings) > 0 || json_array_size(survey->withdrawals) > 0 ||
           selection_refuse(request, survey->hues, error);
}

void survey_close(Survey *survey) {
    for (Entry *entry = survey->entries; entry && entry < survey->entries + survey->entry_count;
         entry++) {
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            free(entry->players[role].name);
            free(entry->players[role].spec);
        }
        free(entry->label);
        free(entry->command);
    }
    for (size_t i = 0; i < survey->game_count; i++) {
        SurveyGame *game = &survey->games[i];
        for (size_t j = 0; j < game->version_count; j++)
            free(game->versions[j].title);
        free(game->versions);
        json_decref(game->version_places);
        free(game->spec);
        standings_free(&game->standings);
        standings_free(&game->all_runs);
    }
    free(survey->entries);
    free(survey->games);
    free(survey->runs.ids);
    free(survey->suites.ids);
    json_decref(survey->withdrawals);
    json_decref(survey->hues);
    json_decref(survey->benchmarks);
    json_decref(survey->trainings);
    store_close(survey->store);
}

bool survey_is_plotted(const Survey *survey, const SurveyGame *game) {
    size_t later = 0;
    for (size_t i = 0; i < survey->game_count; i++)
        later += survey->games[i].latest > game->latest;
    return later < SURVEY_GAMES_PLOTTED;
}

Colour survey_colour(const Survey *survey, const char *player) {
    return palette_hue((size_t)json_count_at(survey->hues, player));
}

bool survey_is_about(const Survey *survey, const char *name, const char *spec) {
    const char *wanted = survey->request->filter.player;
    return !wanted || str_equal(wanted, name) || str_equal(wanted, spec);
}

bool survey_is_recent_subject(const Survey *survey, const SurveyGame *game,
                              const Standing *player) {
    const Version *version = find_version(game, player->name, player->fingerprint);
    return survey->request->filter.player && survey_is_about(survey, player->name, player->spec) &&
           version && version->number + SURVEY_VERSIONS_SHOWN > count_versions(game, player->name);
}

const char *survey_title(const SurveyGame *game, const char *name, uint64_t identity) {
    const Version *version = find_version(game, name, identity);
    return version ? version->title : name;
}

bool run_ids_include(const RunIds *ids, int64_t id) {
    for (size_t i = ids->count; i-- > 0;)
        if (ids->ids[i] == id)
            return true;
    return false;
}

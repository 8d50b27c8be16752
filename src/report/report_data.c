#include "report/report_data.h"

#include "bench/store/experiments.h"
#include "bench/store/suites.h"

#include <ctype.h>

enum { TUNINGS_SHOWN = 3 };

/* A copy that lasts as long as the report; NULL for NULL. */
static const char *keep(ReportData *data, const char *string) {
    return *vector_add(&data->strings, str_copy(string));
}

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

/* ---- Players ---- */

static bool is_about(const ReportData *data, const char *name, const char *spec) {
    const char *wanted = data->request->filter.player;
    return !wanted || str_equal(wanted, name) || str_equal(wanted, spec);
}

bool report_data_is_about(const ReportData *data, const Version *player) {
    return is_about(data, player->name, player->spec);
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
            each->stands = here && is_about(data, each->player, spec);
    }
    return withdrawn;
}

/* What the suite says of its players outweighs what came before it. */
static void take_withdrawals(const ReportData *data, const ReportGame *game) {
    vector_for (each, &data->withdrawals) {
        if (!str_equal(each->game, game->spec))
            continue;
        if (each->suite == game->ranking->suite->id)
            each->stands |= is_about(data, each->player, NULL);
        else
            each->stands &= game->pooled != game->ranked;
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

static ReportGame *enter_game(ReportData *data, const char *spec) {
    vector_for (game, &data->games)
        if (str_equal(game->spec, spec))
            return game;
    char *copy = str_copy(spec);
    return vector_add(&data->games, (ReportGame){copy, report_key(spec), .own = {.game = copy}});
}

static void add_run(ReportData *data, const Run *run, bool is_rated) {
    ReportGame *game = enter_game(data, run->plan.game);
    const uint64_t *late = run->tally.time_losses;
    AUTO(Text) command = {0};
    plan_write_command(&run->plan, run->tally.games, &command);
    ReportRun entry = {
        .id = run->id,
        .suite = run->suite_id,
        .game = game->spec,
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
        .faults = tally_forfeits(&run->tally) + late[ROLE_A] + late[ROLE_B],
    };
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        entry.players[role] = standings_version(&game->own, run, role);
    data->games_played += entry.games;
    game->entry_count++;
    game->latest = vector_add(&data->entries, entry);
    pooling_add(&game->all_runs, run,
                (size_t[]){entry.players[ROLE_A]->index, entry.players[ROLE_B]->index});
    standings_add(&game->own, run, is_rated);
}

static bool add_runs(ReportData *data, Error *error) {
    vector_reserve(&data->entries, data->request->runs.count); /* so that they never move */
    vector_for (id, &data->request->runs) {
        AUTO(Run) *run = NULL;
        if (!store_try_run(data->store, *id, &run, error))
            return false;
        if (!run)
            continue;
        *map_at(&data->suites, number_hex((uint64_t)run->suite_id).text, bool) |=
            run->status != RUN_DONE || run_verdict(run) != VERDICT_PASS;
        const bool withdrawn = note_withdrawals(data, run);
        if (run->tally.games > 0)
            add_run(data, run, !withdrawn);
    }
    return true;
}

const ReportRun *report_data_run(const ReportData *data, int64_t id) {
    vector_for (entry, &data->entries)
        if (entry->id == id)
            return entry;
    return NULL;
}

static bool holds_same_runs(const Pool *a, const Pool *b) {
    bool same = a->runs.count == b->runs.count;
    for (size_t i = 0; same && i < a->runs.count; i++)
        same = a->runs.items[i].run == b->runs.items[i].run;
    return same;
}

/* A request for some runs, by number or by time, is not for any suite's result. */
static bool find_ranking(ReportData *data, ReportGame *game, Error *error) {
    const RunFilter *filter = &data->request->filter;
    int64_t suite = 0;
    if (!data->request->by_number && !filter->since && game->is_plotted &&
        !store_find_suite(data->store, filter->suite, game->latest->id, filter->label, &suite,
                          error))
        return false;
    if (suite == 0)
        return true;
    Ranking *ranking = map_at(&data->rankings, number_hex((uint64_t)suite).text, Ranking);
    if (!ranking->suite && !ranking_open(ranking, data->store, suite, NULL, error))
        return false;
    if (!ranking_table(ranking, game->spec))
        return true;
    game->ranking = ranking;
    game->ranked = ranking_table(ranking, game->spec);
    if (!filter->player && (filter->suite || holds_same_runs(&game->own.pool, &game->ranked->pool)))
        game->pooled = game->ranked;
    take_withdrawals(data, game);
    return true;
}

static bool settle_game(ReportData *data, ReportGame *game, Error *error) {
    pooling_pool(&game->all_runs);
    standings_rate(&game->own);
    game->ranked = game->pooled = &game->own;
    for (size_t i = data->entries.count; i-- > 0;) { /* so that a fault's example is its latest */
        ReportRun *entry = &data->entries.items[i];
        if (entry->game != game->spec)
            continue;
        entry->repeat = !pooling_counts(&game->all_runs, entry->id);
        AUTO(Run) *run = NULL;
        if (entry->faults > 0 && !entry->repeat &&
            (!store_try_run(data->store, entry->id, &run, error) ||
             (run && !ranking_count_faults(&game->own, data->store, run, NULL, error))))
            return false;
    }
    size_t later = 0;
    vector_for (other, &data->games)
        later += other->latest > game->latest;
    game->is_plotted = later < REPORT_GAMES_PLOTTED;
    return find_ranking(data, game, error);
}

bool report_data_open(ReportData *data, const ReportRequest *request, Error *error) {
    Store *store = request->store;
    *data = (ReportData){.request = request, .store = store};
    if (!load_withdrawals(data, error) || !add_runs(data, error) || !assign_hues(data, error))
        return false;
    vector_for (game, &data->games)
        if (!settle_game(data, game, error))
            return false;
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
        standings_free(&game->own);
        pooling_free(&game->all_runs);
    }
    vector_for (ranking, &data->rankings)
        ranking_free(ranking->value);
    strings_free(&data->strings);
    vector_free(&data->entries);
    vector_free(&data->games);
    vector_free(&data->withdrawals);
    map_free(&data->rankings);
    map_free(&data->hues);
    map_free(&data->suites);
    json_decref(data->benchmarks);
    json_decref(data->trainings);
    json_decref(data->tunings);
}

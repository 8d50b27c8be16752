#include "bench/suite/ranking.h"

#include "base/number.h"
#include "base/str.h"
#include "bench/stats/tally_json.h"
#include "bench/store/entries.h"
#include "bench/store/suites.h"

#include <inttypes.h>
#include <stdlib.h>

const GameTable *ranking_table(const Ranking *ranking, const char *game) {
    for (size_t i = 0; i < ranking->count; i++)
        if (str_equal(ranking->tables[i].game, game))
            return &ranking->tables[i];
    return NULL;
}

static GameTable *enter_table(Ranking *ranking, const char *game) {
    const GameTable *known = ranking_table(ranking, game);
    if (known)
        return &ranking->tables[known - ranking->tables];
    ranking->tables =
        memory_reserve(ranking->tables, &ranking->capacity, ranking->count + 1, sizeof(GameTable));
    ranking->tables[ranking->count] = (GameTable){.game = game, .faults = json_object()};
    return &ranking->tables[ranking->count++];
}

static void count_fault(GameTable *table, const Run *run, Role role, Cause cause, uint64_t count,
                        uint64_t game) {
    const char *player = run_player_name(run, role);
    if (!json_object_get(table->faults, player))
        json_object_set_new_nocheck(table->faults, player, json_object());
    json_t *causes = json_object_get(table->faults, player);
    if (!json_object_get(causes, cause_name(cause)))
        json_put(causes, cause_name(cause),
                 json_pack("{so so}", "run", json_integer(run->id), "game", json_from_count(game)));
    json_t *fault = json_object_get(causes, cause_name(cause));
    json_put(fault, "count", json_from_count(json_count_at(fault, "count") + count));
}

static bool counts_for(const Withdrawal *withdrawal, const Run *run, Role role) {
    return !withdrawal || str_equal(withdrawal->player, run_player_name(run, role));
}

bool ranking_add(Ranking *ranking, Store *store, const SuiteEntry *entry, Error *error) {
    const Run *run = entry->run;
    GameTable *table = enter_table(ranking, suite_entry_game(entry));
    const Withdrawal *withdrawal = suite_withdrawal_of(ranking->suite, entry);
    if (!withdrawal)
        standings_add(&table->standings, run);
    ranking->unfinished += !run_is_over(run);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (run->tally.time_losses[role] > 0 && counts_for(withdrawal, run, role))
            count_fault(table, run, role, CAUSE_OUT_OF_TIME, run->tally.time_losses[role], 0);
    if (tally_forfeits(&run->tally) == 0)
        return true;
    ForfeitSummary summary;
    const bool ok = store_summarise_forfeits(store, run->id, &summary, error);
    for (size_t i = 0; ok && i < summary.count; i++) {
        const Forfeit *first = &summary.groups[i].example;
        if (counts_for(withdrawal, run, first->role))
            count_fault(table, run, first->role, first->violation.cause, summary.groups[i].count,
                        first->game);
    }
    return ok;
}

void ranking_rate(Ranking *ranking) {
    ranking->unfinished += suite_expected_count(ranking->suite) - ranking->suite->count;
    for (size_t i = 0; i < ranking->suite->withdrawal_count; i++)
        enter_table(ranking, ranking->suite->withdrawals[i].game);
    for (size_t i = 0; i < ranking->count; i++)
        standings_rate(&ranking->tables[i].standings);
}

void ranking_free(Ranking *ranking) {
    for (size_t i = 0; i < ranking->count; i++) {
        standings_free(&ranking->tables[i].standings);
        json_decref(ranking->tables[i].faults);
    }
    free(ranking->tables);
    *ranking = (Ranking){0};
}

bool ranking_open(Ranking *ranking, Store *store, int64_t suite, Error *error) {
    *ranking = (Ranking){.suite = store_load_entries(store, suite, error)};
    bool ok = ranking->suite != NULL;
    for (size_t i = 0; ok && i < ranking->suite->count; i++) {
        SuiteEntry *entry = &ranking->suite->entries[i];
        ok = store_open_entry(store, entry, error) &&
             (!entry->run || ranking_add(ranking, store, entry, error));
        suite_close_entry(entry);
    }
    if (ok)
        ranking_rate(ranking);
    return ok;
}

void ranking_close(Ranking *ranking) {
    suite_free(ranking->suite);
    ranking_free(ranking);
}

bool ranking_find_suite(Store *store, int64_t id, const char *label, int64_t *found, Error *error) {
    if (!store_find_suite(store, id, 0, label, found, error))
        return false;
    if (*found)
        return true;
    error_set(error, ERROR_INPUT, "there is no suite of matches");
    if (id)
        error_append(error, " numbered %" PRId64, id);
    if (label)
        error_append(error, " with the label \"%.200s\"", label);
    error_append(error, "; %s",
                 id || label ? "arena runs shows each run's suite" : "arena run FILE plays one");
    return false;
}

void ranking_write_faults(const GameTable *table, const char *player, Text *text) {
    const char *separator = "";
    const char *cause = NULL;
    json_t *fault = NULL;
    json_object_foreach (json_object_get(table->faults, player), cause, fault) {
        text_format(text, "%s%s: %s", separator, cause,
                    number_count(json_count_at(fault, "count")).text);
        separator = ", ";
    }
}

/* The faults' columns are their causes' names, with '_' for a space. */
const char *const ranking_columns[] = {"suite",
                                       "game",
                                       "rank",
                                       "tied",
                                       "player",
                                       "elo",
                                       "elo_low",
                                       "elo_high",
                                       "score",
                                       "expected_score",
                                       "games",
                                       "wins",
                                       "draws",
                                       "losses",
                                       "forfeits",
                                       "illegal_move",
                                       "bad_reply",
                                       "timeout",
                                       "crash",
                                       "memory",
                                       "name_changed",
                                       "out_of_time",
                                       "group",
                                       "withdrawn",
                                       "points_per_game",
                                       "rated_points",
                                       "rated_points_low",
                                       "rated_points_high",
                                       "score_without_faults",
                                       "disputed",
                                       NULL};

static json_t *new_row(const Ranking *ranking, const GameTable *table, const char *player) {
    json_t *row = json_object();
    uint64_t forfeits = 0;
    for (const char *const *column = ranking_columns; *column; column++) {
        json_put(row, *column, json_null());
        for (Cause cause = 0; cause <= CAUSE_OUT_OF_TIME; cause++) {
            if (!str_same_name(*column, cause_name(cause)))
                continue;
            const uint64_t count = json_count_at(
                json_object_get(json_object_get(table->faults, player), cause_name(cause)),
                "count");
            json_put(row, *column, json_from_count(count));
            forfeits += cause_forfeits(cause) ? count : 0;
        }
    }
    json_put(row, "forfeits", json_from_count(forfeits));
    json_put(row, "suite", json_integer(ranking->suite->id));
    json_put(row, "game", json_from_text(table->game));
    json_put(row, "player", json_from_text(player));
    return row;
}

static void put_standing(json_t *row, const Standing *player) {
    const Scoreline record = player->record;
    json_put(row, "rank", json_from_count(player->rank));
    json_put(row, "tied", json_boolean(player->tied));
    estimate_put(row, "elo", "elo", player->elo);
    json_put(row, "score", json_from_real(scoreline_score(record)));
    json_put(row, "expected_score", json_from_real(player->expected_score));
    json_put(row, "games", json_from_count(scoreline_games(record)));
    scoreline_put(row, record);
    json_put(row, "group", json_from_count(player->group));
    json_put(row, "points_per_game",
             json_from_real((double)player->points / (double)scoreline_games(record)));
    estimate_put(row, "rated_points", "rated_points", player->rated_points);
    json_put(row, "score_without_faults", json_from_real(standing_sound_score(player)));
    json_put(row, "disputed", json_from_count(player->disputed));
}

json_t *ranking_rows(const Ranking *ranking, const GameTable *table) {
    json_t *rows = json_array();
    for (size_t i = 0; i < table->standings.player_count; i++) {
        json_t *row = new_row(ranking, table, table->standings.players[i].name);
        put_standing(row, &table->standings.players[i]);
        json_array_append_new(rows, row);
    }
    for (size_t i = 0; i < ranking->suite->withdrawal_count; i++) {
        const Withdrawal *withdrawal = &ranking->suite->withdrawals[i];
        if (!str_equal(withdrawal->game, table->game))
            continue;
        json_t *row = new_row(ranking, table, withdrawal->player);
        json_put(row, "withdrawn", json_from_text(withdrawal->reason));
        json_array_append_new(rows, row);
    }
    return rows;
}

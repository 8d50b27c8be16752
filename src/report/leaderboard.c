#include "report/leaderboard.h"

enum { PAIRINGS_REMARKED = 6 };

/* ---- Figures ---- */

static const char *const titles[] = {"~Elo (95% interval)", "~points a game", ">games", ">score",
                                     ">against all"}; /* by bit */

static bool is_shown(const Standings *standings, unsigned figures, unsigned figure) {
    return figures & figure && (figure != LEADERBOARD_POINTS || standings->has_points) &&
           (figure != LEADERBOARD_AGAINST_ALL || !standings->balanced);
}

Phrase leaderboard_figure(const Standing *player, LeaderboardFigure figure) {
    switch (figure) {
    case LEADERBOARD_ELO:
        return player->is_anchor ? (Phrase){"0 (anchor)"} : phrase_elo(player->elo);
    case LEADERBOARD_POINTS:
        return player->is_anchor ? (Phrase){"0 (anchor)"} : phrase_points(player->rated_points);
    case LEADERBOARD_GAMES:
        return phrase_format("%s", number_count(scoreline_games(player->record)).text);
    case LEADERBOARD_SCORE:
        return phrase_score(estimate_exactly(scoreline_score(player->record)));
    default:
        return phrase_score(estimate_exactly(player->expected_score));
    }
}

Table leaderboard_new(const Standings *standings, unsigned figures) {
    Table table = table_new(">rank|player");
    for (unsigned bit = 0; bit < COUNT_OF(titles); bit++)
        if (is_shown(standings, figures, 1U << bit))
            table_add_columns(&table, titles[bit]);
    return table;
}

void leaderboard_add(Table *table, const Standings *standings, unsigned figures,
                     const Standing *player) {
    table_cell(table, "%zu%s", player->rank, player->tied ? "=" : " ")->style = "rank";
    table_cell(table, "%s", player->name);
    for (unsigned bit = 0; bit < COUNT_OF(titles); bit++)
        if (is_shown(standings, figures, 1U << bit))
            table_cell(table, "%s", leaderboard_figure(player, 1U << bit).text);
}

/* ---- Remarks ---- */

void leaderboard_write_faults(const GameTable *game, const char *player, Text *text) {
    const Faults *faults = ranking_faults(game, player);
    for (size_t i = 0; faults && i < faults->count; i++)
        text_format(text, "%s%s: %s", i ? ", " : "", cause_name(faults->items[i].cause),
                    number_count(faults->items[i].count).text);
}

Phrase leaderboard_sound_score(const Standing *player) {
    const double score = standing_sound_score(player);
    return isnan(score) ? (Phrase){""}
                        : phrase_format("; where nobody did, it scored %s",
                                        phrase_score(estimate_exactly(score)).text);
}

static bool needs_remark(Finding finding) {
    return finding.made_by_faults || finding.kind == FOUND_DISPUTED || finding.kind == FOUND_SPLIT;
}

static char *pairing_remark(const Standings *standings, Pairing pairing) {
    const char *const names[] = {standings->players[pairing.players[0]].name,
                                 standings->players[pairing.players[1]].name};
    Text remark = {0};
    text_format(&remark, "%s (A) against %s (B): ", names[0], names[1]);
    finding_write(&pairing.evidence, names, &remark);
    text_add_char(&remark, '.');
    return text_take(&remark);
}

Strings leaderboard_remarks(const Standings *standings) {
    Strings remarks = {0};
    size_t doubtful = 0;
    size_t adjusted = 0;
    for (size_t i = 0; i < standings->pool.pairing_count; i++) {
        const Pairing *pairing = &standings->pool.pairings[i];
        adjusted += pairing->evidence.adjusted;
        if (needs_remark(pairing->finding) && doubtful++ < PAIRINGS_REMARKED)
            vector_add(&remarks, pairing_remark(standings, pooling_turn(*pairing)));
    }
    if (doubtful > PAIRINGS_REMARKED)
        vector_add(&remarks,
                   str_format("The like is true of %s.",
                              phrase_count(doubtful - PAIRINGS_REMARKED, "other pairing").text));
    if (standings->has_points)
        vector_add(&remarks, str_format("Ranks go by %sthe points a game against the anchor%s.",
                                        standings->for_points ? "" : "the games won and by ",
                                        adjusted == 0 ? ""
                                        : adjusted == standings->pool.pairing_count
                                            ? ", with the luck taken out"
                                            : ", with any measured luck taken out"));
    return remarks;
}

/* ---- For programs ---- */

static json_t *player_json(const Standing *player) {
    const uint64_t games = scoreline_games(player->record);
    json_t *json = scoreline_put(json_object(), player->record);
    json_put(json, "name", json_from_text(player->name));
    json_put(json, "rank", json_from_count(player->rank));
    json_put(json, "tied", json_boolean(player->tied));
    json_put(json, "group", json_from_count(player->group));
    json_put(json, "anchor", json_boolean(player->is_anchor));
    estimate_put(json, "elo", "elo", player->elo);
    json_put(json, "score", json_from_real(scoreline_score(player->record)));
    json_put(json, "expected_score", json_from_real(player->expected_score));
    json_put(json, "games", json_from_count(games));
    json_put(json, "forfeits", json_from_count(player->forfeits));
    json_put(json, "points_per_game", json_from_real((double)player->points / (double)games));
    estimate_put(json, "rated_points", "rated_points", player->rated_points);
    json_put(json, "score_without_faults", json_from_real(standing_sound_score(player)));
    json_put(json, "disputed", json_from_count(player->disputed));
    return json;
}

/* Takes over `row`. The faults' columns are their causes' names, with '_' for a space. */
static void add_row(Table *table, const Ranking *ranking, const GameTable *game, const char *player,
                    json_t *row) {
    const Faults *faults = ranking_faults(game, player);
    uint64_t forfeits = 0;
    for (Cause cause = 0; cause <= CAUSE_OUT_OF_TIME; cause++) {
        uint64_t count = 0;
        for (size_t i = 0; faults && i < faults->count; i++)
            count += faults->items[i].cause == cause ? faults->items[i].count : 0;
        forfeits += cause_forfeits(cause) ? count : 0;
        vector_for (column, &table->columns)
            if (str_same_name(column->title, cause_name(cause)))
                json_put(row, column->title, json_from_count(count));
    }
    json_put(row, "forfeits", json_from_count(forfeits));
    json_put(row, "suite", json_integer(ranking->suite->id));
    json_put(row, "game", json_from_text(game->game));
    json_put(row, "player", json_from_text(player));
    table_add_object(table, row);
    json_decref(row);
}

Table leaderboard_rows(const Ranking *ranking) {
    Table table = table_new(
        "suite|game|rank|tied|player|elo|elo_low|elo_high|score|expected_score|games|wins|draws|"
        "losses|forfeits|illegal_move|bad_reply|timeout|crash|memory|name_changed|out_of_time|"
        "group|withdrawn|points_per_game|rated_points|rated_points_low|rated_points_high|"
        "score_without_faults|disputed");
    for (const GameTable *game = ranking->tables; game < ranking->tables + ranking->count; game++) {
        for (size_t i = 0; i < game->standings.player_count; i++) {
            const Standing *player = &game->standings.players[i];
            add_row(&table, ranking, game, player->name, player_json(player));
        }
        vector_for (withdrawal, &ranking->suite->withdrawals)
            if (str_equal(withdrawal->game, game->game))
                add_row(&table, ranking, game, withdrawal->player,
                        json_pack("{so}", "withdrawn", json_from_text(withdrawal->reason)));
    }
    return table;
}

json_t *leaderboard_json(const GameTable *game) {
    const Standings *standings = &game->standings;
    json_t *players = json_array();
    for (size_t i = 0; i < standings->player_count; i++) {
        json_t *scores = json_array();
        for (size_t j = 0; j < standings->player_count; j++)
            json_array_append_new(
                scores, json_from_real(standings_pairing(standings, i, j).evidence.score.value));
        json_t *player = player_json(&standings->players[i]);
        json_put(player, "scores", scores);
        json_array_append_new(players, player);
    }
    return json_pack("{so so}", "game", json_from_text(game->game), "players", players);
}

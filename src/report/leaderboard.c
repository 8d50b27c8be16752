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
    table_cells(table, player->version->title);
    for (unsigned bit = 0; bit < COUNT_OF(titles); bit++)
        if (is_shown(standings, figures, 1U << bit))
            table_cell(table, "%s", leaderboard_figure(player, 1U << bit).text);
}

/* ---- Remarks ---- */

void leaderboard_write_faults(const GameTable *game, const Standing *player, Text *text) {
    const FaultCount *faults = game ? ranking_faults(game, player->version->name) : NULL;
    AUTO(Text) causes = {0};
    for (size_t cause = 0; faults && cause < FAULT_CAUSES; cause++)
        if (faults[cause].count > 0)
            text_format(&causes, "%s%s: %s", causes.length ? ", " : " (", cause_name((Cause)cause),
                        number_count(faults[cause].count).text);
    text_format(text, "lost %s by a forfeit or on time%s%s",
                phrase_count(player->faults[0], "game").text, text_string(&causes),
                causes.length ? ")" : "");
    const Estimate sound = estimate_exactly(standing_sound_score(player));
    if (!isnan(sound.value))
        text_add_clause(text, "where nobody did, it scored %s", phrase_score(sound).text);
}

static char *pairing_remark(const Standings *standings, Pairing pairing) {
    const char *const names[] = {standings->players.items[pairing.players[0]].version->title,
                                 standings->players.items[pairing.players[1]].version->title};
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
    vector_for (pairing, &standings->pool.pairings) {
        const Finding finding = pairing->finding;
        adjusted += pairing->evidence.adjusted;
        if ((finding.made_by_faults || finding.kind == FOUND_DISPUTED ||
             finding.kind == FOUND_SPLIT) &&
            doubtful++ < PAIRINGS_REMARKED)
            vector_add(&remarks, pairing_remark(standings, pooling_turn(*pairing)));
    }
    if (doubtful > PAIRINGS_REMARKED)
        vector_add(&remarks,
                   str_format("The like is true of %s.",
                              phrase_count(doubtful - PAIRINGS_REMARKED, "other pairing").text));
    const char *luck = adjusted == 0 ? ""
                       : adjusted == standings->pool.pairings.count
                           ? ", with the luck taken out"
                           : ", with any measured luck taken out";
    if (standings->has_points)
        vector_add(&remarks,
                   str_format("Ranks go by %sthe points a game against the anchor%s.",
                              standings->for_points ? "" : "the games won and by ", luck));
    if (vector_last(&standings->players)->group > 0)
        vector_add(
            &remarks,
            str_copy(
                "No games link some of these players; each group has its own anchor and ranks."));
    if (!standings->balanced)
        vector_add(&remarks, str_copy("They did not all meet equally often, so \"against all\" is "
                                      "the score that their ratings predict in a round robin."));
    return remarks;
}

/* ---- For programs ---- */

static json_t *player_json(const Standing *player) {
    const uint64_t games = scoreline_games(player->record);
    json_t *json = scoreline_put(json_object(), player->record);
    json_put(json, "name", json_from_text(player->version->name));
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
    const FaultCount *faults = ranking_faults(game, player);
    uint64_t forfeits = 0;
    for (Cause cause = 0; cause <= CAUSE_OUT_OF_TIME; cause++) {
        forfeits += cause_forfeits(cause) ? faults[cause].count : 0;
        vector_for (column, &table->columns)
            if (str_same_name(column->title, cause_name(cause)))
                json_put(row, column->title, json_from_count(faults[cause].count));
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
    vector_for (game, &ranking->tables) {
        vector_for (player, &game->standings.players)
            add_row(&table, ranking, game, player->version->name, player_json(player));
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
    vector_for (player, &standings->players) {
        json_t *scores = json_array();
        vector_for (other, &standings->players)
            json_array_append_new(
                scores,
                json_from_real(standings_pairing(standings, player, other).evidence.score.value));
        json_t *json = player_json(player);
        json_put(json, "scores", scores);
        json_array_append_new(players, json);
    }
    return json_pack("{so so}", "game", json_from_text(game->game), "players", players);
}

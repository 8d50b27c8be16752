#include "report/leaderboard.h"
#include "report/page.h"

enum { PAIRINGS_REMARKED = 6 };

/* ---- Figures ---- */

static const char *const titles[] = {"~Elo (95% interval)", "~points a game", ">games", ">score",
                                     ">against all"}; /* by bit */

static bool is_shown(const Standings *standings, unsigned figures, unsigned figure) {
    return figures & figure && (figure != LEADERBOARD_POINTS || standings->has_points) &&
           (figure != LEADERBOARD_AGAINST_ALL || !standings->balanced);
}

static Phrase figure_of(const Standing *player, LeaderboardFigure figure) {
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
            table_cell(table, "%s", figure_of(player, 1U << bit).text);
}

Phrase leaderboard_record(Scoreline record) {
    return phrase_format("%s – %s – %s", number_count(record.wins).text,
                         number_count(record.draws).text, number_count(record.losses).text);
}

void leaderboard_write_player(Text *html, const Standings *standings, const Standing *player,
                              const char *rank_term) {
    html_add(html, "<dl class='facts large'><div><dt>%s</dt><dd>%zu%s of %zu</dd></div>", rank_term,
             player->rank, player->tied ? "=" : "", standings->players.count);
    html_fact(html, "score", figure_of(player, LEADERBOARD_SCORE).text);
    html_fact(html, "wins, draws, losses", leaderboard_record(player->record).text);
    for (unsigned bit = 0; bit < COUNT_OF(titles); bit++)
        if (is_shown(standings, ~(unsigned)(LEADERBOARD_GAMES | LEADERBOARD_SCORE), 1U << bit))
            html_fact(html, titles[bit] + 1, figure_of(player, 1U << bit).text);
    text_add(html, "</dl>");
}

/* ---- Remarks ---- */

void leaderboard_write_faults(const Standing *player, Text *text) {
    const FaultCount *faults = player->version->faults;
    text_format(text, "lost %s by a forfeit or on time",
                phrase_count(player->faults[0], "game").text);
    size_t listed = 0;
    for (Cause cause = 0; cause <= CAUSE_OUT_OF_TIME; cause++)
        if (faults[cause].count > 0)
            text_format(text, "%s%s: %s", listed++ ? ", " : " (", cause_name(cause),
                        number_count(faults[cause].count).text);
    text_add(text, listed ? ")" : "");
    const Estimate sound = estimate_exactly(standing_sound_score(player));
    if (!isnan(sound.value))
        text_add_clause(text, "where nobody did, it scored %s", phrase_score(sound).text);
}

static void add_remark(Table *remarks, const Standings *standings, const Pairing *pairing) {
    const char *names[2] = {0};
    vector_for (player, &standings->players)
        if (player->index == pairing->players[0] || player->index == pairing->players[1])
            names[player->index == pairing->players[1]] = player->version->title;
    AUTO(Text) finding = {0};
    finding_write(&pairing->evidence, names, &finding);
    table_cell(remarks, "%s (A) against %s (B): %s.", names[0], names[1], finding.bytes);
}

Table leaderboard_remarks(const Standings *standings) {
    Table remarks = table_new("");
    size_t doubtful = 0;
    size_t adjusted = 0;
    vector_for (pairing, &standings->pool.pairings) {
        const FindingKind kind = pairing->finding.kind;
        const bool is_open = kind == FOUND_DISPUTED || kind == FOUND_SPLIT;
        adjusted += pairing->evidence.adjusted;
        if ((is_open || pairing->finding.made_by_faults) && doubtful++ < PAIRINGS_REMARKED)
            add_remark(&remarks, standings, pairing);
    }
    if (doubtful > PAIRINGS_REMARKED)
        table_cell(&remarks, "The like is true of %s.",
                   phrase_count(doubtful - PAIRINGS_REMARKED, "other pairing").text);
    const char *luck = adjusted == standings->pool.pairings.count
                           ? ", with the luck taken out"
                           : ", with any measured luck taken out";
    if (standings->has_points)
        table_cell(&remarks, "Ranks go by %sthe points a game against the anchor%s.",
                   standings->for_points ? "" : "the games won and by ", adjusted ? luck : "");
    if (vector_last(&standings->players)->group > 0)
        table_cell(&remarks,
                   "No games link some of them; each group has its own anchor and ranks.");
    if (!standings->balanced)
        table_cell(&remarks,
                   "They did not all meet equally often, so \"against all\" is the score that "
                   "their ratings predict in a round robin.");
    return remarks;
}

/* ---- For programs ---- */

static uint64_t forfeits_of(const Version *player) {
    uint64_t forfeits = 0;
    for (Cause cause = 0; cause_forfeits(cause); cause++)
        forfeits += player->faults[cause].count;
    return forfeits;
}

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
    json_put(json, "forfeits", json_from_count(forfeits_of(player->version)));
    json_put(json, "points_per_game", json_from_real((double)player->points / (double)games));
    estimate_put(json, "rated_points", "rated_points", player->rated_points);
    json_put(json, "score_without_faults", json_from_real(standing_sound_score(player)));
    json_put(json, "disputed", json_from_count(player->disputed));
    return json;
}

/* Takes over `row`. The faults' columns are their causes' names, with '_' for a space. */
static void add_row(Table *table, const Suite *suite, const char *game, const char *player,
                    const Version *version, json_t *row) {
    vector_for (column, &table->columns)
        for (Cause cause = 0; cause <= CAUSE_OUT_OF_TIME; cause++)
            if (str_same_name(column->title, cause_name(cause)))
                json_put(row, column->title, json_from_count(version->faults[cause].count));
    json_put(row, "forfeits", json_from_count(forfeits_of(version)));
    json_put(row, "suite", json_integer(suite->id));
    json_put(row, "game", json_from_text(game));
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
    const Suite *suite = ranking->suite;
    vector_for (game, &ranking->tables) {
        vector_for (player, &game->players)
            add_row(&table, suite, game->game, player->version->name, player->version,
                    player_json(player));
        vector_for (out, &suite->withdrawals)
            if (str_equal(out->game, game->game))
                add_row(&table, suite, out->game, out->player,
                        standings_find_version(game, out->player),
                        json_pack("{so}", "withdrawn", json_from_text(out->reason)));
    }
    return table;
}

json_t *leaderboard_json(const Standings *standings) {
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
    return json_pack("{so so}", "game", json_from_text(standings->game), "players", players);
}

#include "report/overall.h"

#define GENERATOR "(listing moves)"

const char *const verdict_outcomes[] = {NULL, "passed", "is undecided", "had an error", "failed"};

static double score_of(const Standings *game, const Standing *player) {
    return game->balanced ? scoreline_score(player->record) : player->expected_score;
}

static OverallPlayer *enter_player(Overall *overall, const char *name) {
    vector_for (player, &overall->players)
        if (str_equal(player->name, name))
            return player;
    return vector_add(&overall->players, (OverallPlayer){.name = name});
}

void overall_add(Overall *overall, const Standings *standings) {
    if (standings->players.count > 0)
        vector_add(&overall->games, (OverallGame){.standings = standings});
    vector_for (player, &standings->players) {
        OverallPlayer *own = enter_player(overall, player->version->name);
        own->score += (score_of(standings, player) - own->score) / ++own->games;
    }
}

void overall_free(Overall *overall) {
    vector_free(&overall->games);
    vector_free(&overall->players);
    text_free(&overall->sentence);
}

/* ---- Who is stronger ---- */

static Finding finding_in(const Standings *game, size_t games) {
    const Standing *best = game->players.items;
    Evidence evidence = standings_pairing(game, best, best + 1).evidence;
    evidence.other_games = games - 1;
    if (game->players.count == 2)
        return finding_of(&evidence);
    const double doubt = (best->lead.value - best->lead.low) * estimate_widening((double)games);
    const bool is_alone = !best->tied && vector_last(&game->players)->group == 0;
    return (Finding){.lead = is_alone && best->lead.value >= doubt};
}

static void write_leads(const Overall *overall, Text *text) {
    const char *how = overall->duel[ROLE_A] ? "stronger" : "the strongest";
    const OverallPlayer *best = overall->players.items;
    if (best->leads == 0)
        text_format(text, "In none of the %zu games is one player clearly %s", overall->games.count,
                    how);
    else
        text_format(text, "%s is %s in %zu of the %zu games", best->name, how, best->leads,
                    overall->games.count);
    vector_for (player, &overall->players) {
        const bool is_last = player == vector_last(&overall->players) || player[1].leads == 0;
        if (player > best && (player->leads || (overall->duel[ROLE_A] && best->leads)))
            text_format(text, ", %s%s in %s", is_last ? "and " : "", player->name,
                        player->leads ? number_count(player->leads).text : "none");
    }
    text_add(text, ", at 95% confidence over all of them");
}

static void write_field(const Standings *game, Text *text) {
    const Standing *best = game->players.items;
    size_t linked = 0;
    size_t level = 0;
    vector_for (player, &game->players) {
        linked += player->group == 0;
        level += player->group == 0 && player->rank == 1 && player > best + 1;
    }
    text_format(text, "Of %zu players, %s is %s", linked, best->version->title,
                best->tied ? "rated best, but is not clearly stronger than "
                           : "the strongest, and leads ");
    text_add(text, best[1].version->title);
    if (best->tied && level > 0)
        text_format(text, " and %s", phrase_count(level, "other").text);
    else if (!best->tied && best->lead.value <= 0)
        text_add(text, " in points");
    else if (!best->tied && game->for_points)
        text_format(text, " by %s points a game", phrase_points(best->lead).text);
    else if (!best->tied)
        text_format(text, " by %s Elo", phrase_elo(best->lead).text);
    if (linked < game->players.count)
        text_format(text, "; no games link them to the other %zu", game->players.count - linked);
}

/* A test stops once it has a verdict, which biases its score, so it has the last word. */
static void write_sentence(const Overall *overall, Text *text) {
    const size_t games = overall->games.count;
    const OverallGame *only = overall->games.items;
    const char *const *duel = overall->duel;
    size_t counts[VERDICT_FAIL + 1] = {0};
    vector_for (game, &overall->games)
        counts[game->verdict]++;
    const bool tested = duel[ROLE_A] && counts[VERDICT_NONE] == 0;
    if (tested)
        text_format(text, "The test of %s against %s ", duel[ROLE_A], duel[ROLE_B]);
    if (tested && games > 1)
        text_format(text, "passed in %zu of the %zu games, and failed in %zu", counts[VERDICT_PASS],
                    games, counts[VERDICT_FAIL]);
    else if (tested)
        text_add(text, verdict_outcomes[only->verdict]);
    else if (games > 1)
        write_leads(overall, text);
    else if (duel[ROLE_A])
        finding_write(&only->duel.evidence, duel, text);
    else
        write_field(only->standings, text);
    const Estimate score = only->duel.evidence.score;
    if (games == 1 && duel[ROLE_A])
        text_format(text, ". %s scores %s in %s%s", duel[ROLE_A], phrase_score(score).text,
                    phrase_count(only->duel.games, "game").text,
                    tested || isnan(score.low) ? "" : ", at 95% confidence");
    text_add_char(text, '.');
}

static int best_first(const void *left, const void *right) {
    const OverallPlayer *a = left;
    const OverallPlayer *b = right;
    const double lead =
        a->leads != b->leads ? (double)a->leads - (double)b->leads : a->score - b->score;
    return lead != 0 ? (lead < 0) - (lead > 0) : strcmp(a->name, b->name);
}

/* A duel's A is that of its latest run. */
void overall_settle(Overall *overall) {
    bool is_duel = overall->players.count == 2;
    vector_for (game, &overall->games) {
        const Standings *standings = game->standings;
        const Standing *best = standings->players.items;
        game->finding = finding_in(standings, overall->games.count);
        game->strongest = game->finding.lead ? best[game->finding.lead < 0].version->name : NULL;
        if (game->strongest)
            enter_player(overall, game->strongest)->leads++;
        game->verdict = vector_last(&standings->pool.runs)->verdict;
        const size_t latest_a = vector_last(&standings->pool.runs)->players[ROLE_A];
        is_duel &=
            standings->players.count == 2 && !str_equal(best->version->name, best[1].version->name);
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            overall->duel[role] =
                is_duel ? best[(best->index != latest_a) ^ role].version->name : NULL;
    }
    vector_for (game, &overall->games) {
        const Standing *best = game->standings->players.items;
        const bool is_a = str_equal(best->version->name, overall->duel[ROLE_A]);
        game->duel = standings_pairing(game->standings, &best[!is_a], &best[is_a]);
    }
    if (overall->games.count == 0)
        return;
    qsort(overall->players.items, overall->players.count, sizeof(OverallPlayer), best_first);
    write_sentence(overall, &overall->sentence);
}

json_t *overall_json(const Overall *overall) {
    if (overall->games.count == 0)
        return json_null();
    json_t *games = json_array();
    vector_for (game, &overall->games)
        json_array_append_new(games,
                              json_pack("{so so}", "game", json_from_text(game->standings->game),
                                        "stronger", json_from_text(game->strongest)));
    const OverallPlayer *best = overall->players.items;
    const bool is_sole = best->leads > 0 && (overall->players.count == 1 || best[1].leads == 0);
    return json_pack("{so so so}", "finding", json_from_text(overall->sentence.bytes), "stronger",
                     json_from_text(is_sole ? best->name : NULL), "games", games);
}

/* ---- Strategy by game ---- */

Table overall_duel_table(const Overall *overall) {
    Table table = table_new("game|>games|~A's score|~Elo|stronger");
    vector_for (game, &overall->games) {
        const Estimate score = game->duel.evidence.score;
        const char *unclear = game->finding.kind == FOUND_DISPUTED ? "disputed" : "not clear";
        table_cells(&table, game->standings->game, number_count(game->duel.games).text,
                    phrase_score(score).text, phrase_elo(estimate_as_elo(score)).text);
        if (game->verdict != VERDICT_NONE)
            table_cell(&table, "the test %s", verdict_outcomes[game->verdict]);
        else
            table_cell(&table, "%s%s", game->strongest ? game->strongest : unclear,
                       game->finding.made_by_faults ? ", by forfeits" : "");
    }
    return table;
}

static GridCell cell_of(const Standings *game, const char *name, Unit unit) {
    const Standing *player = standings_find_name(game, name);
    const double listing = str_equal(name, GENERATOR) ? timing_generator(&game->timing).mean : NAN;
    if (!player)
        return (GridCell){estimate_exactly(listing), 0};
    const double value = unit == UNIT_SCORE ? score_of(game, player) : standing_move_time(player);
    return (GridCell){estimate_exactly(value), scoreline_games(player->record)};
}

/* The longer list goes down the side. */
Grid overall_grid(const Overall *overall, Unit unit) {
    const bool turned = overall->players.count < overall->games.count;
    Grid grid = {.unit = unit, .subject = turned ? "game" : "player"};
    GridNames *players = turned ? &grid.columns : &grid.rows;
    if (unit == UNIT_NANOSECONDS)
        vector_add(players, GENERATOR);
    vector_for (player, &overall->players)
        vector_add(players, player->name);
    vector_for (game, &overall->games)
        vector_add(turned ? &grid.rows : &grid.columns, game->standings->game);
    for (size_t row = 0; row < grid.rows.count; row++)
        for (size_t column = 0; column < grid.columns.count; column++)
            vector_add(&grid.cells, cell_of(overall->games.items[turned ? row : column].standings,
                                            players->items[turned ? column : row], unit));
    return grid;
}

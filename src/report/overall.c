#include "report/overall.h"

#define GENERATOR "(listing moves)"

static const Contribution *latest_run(const Standings *game) {
    return vector_last(&game->pool.runs);
}

void overall_add(Overall *overall, const Standings *standings) {
    if (standings->players.count == 0)
        return;
    const bool was_duel = overall->games.count == 0 || overall->duel[ROLE_A];
    vector_add(&overall->games, standings);
    vector_for (player, &standings->players)
        *map_at(&overall->names, player->version->name, const char *) = player->version->name;
    const bool is_duel = was_duel && standings->players.count == 2 && overall->names.count == 2 &&
                         !str_equal(standings->players.items[0].version->name,
                                    standings->players.items[1].version->name);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        overall->duel[role] =
            is_duel ? standings->players.items[latest_run(standings)->players[role]].version->name
                    : NULL;
}

void overall_free(Overall *overall) {
    vector_free(&overall->games);
    map_free(&overall->names);
}

Pairing overall_duel(const Overall *overall, const Standings *game) {
    return standings_pairing(game, standings_find_name(game, overall->duel[ROLE_A]),
                             standings_find_name(game, overall->duel[ROLE_B]));
}

/* ---- Who is stronger ---- */

/* Bonferroni's interval, which is wrong only in 5% divided by the number of games. */
static Estimate widened(const Overall *overall, Estimate estimate) {
    double z = Z_95;
    while (overall->games.count > 1 && erfc(z / M_SQRT2) * (double)overall->games.count > 0.05)
        z += 0.001;
    const double more = z / Z_95 - 1;
    return (Estimate){estimate.value, estimate.low - more * (estimate.value - estimate.low),
                      estimate.high + more * (estimate.high - estimate.value)};
}

/* Of the best two, from the side of the first. */
static Finding finding_in(const Overall *overall, const Standings *game) {
    const Standing *best = game->players.items;
    if (game->players.count > 2) {
        const bool is_clear = !best->tied && vector_last(&game->players)->group == 0 &&
                              widened(overall, best->lead).low >= 0;
        return (Finding){is_clear ? FOUND_STRONGER : FOUND_LEVEL, .lead = is_clear};
    }
    Evidence evidence = standings_pairing(game, best, best + 1).evidence;
    evidence.score = widened(overall, evidence.score);
    evidence.points = widened(overall, evidence.points);
    return finding_of(&evidence);
}

/* NULL if nobody is clearly the strongest. */
static const char *strongest_in(const Overall *overall, const Standings *game) {
    const int lead = finding_in(overall, game).lead;
    return lead ? game->players.items[lead < 0].version->name : NULL;
}

static int largest_first(const void *left, const void *right) {
    const double a = *(const double *)((const MapEntry *)left)->value;
    const double b = *(const double *)((const MapEntry *)right)->value;
    return a != b ? (a < b) - (a > b)
                  : strcmp(((const MapEntry *)left)->key, ((const MapEntry *)right)->key);
}

/* The entries of a map of doubles, as a sorted array to be freed. */
static MapEntry *sorted(const Map *map) {
    MapEntry *entries = memory_copy(map->items, map->count * sizeof *entries);
    qsort(entries, map->count, sizeof *entries, largest_first);
    return entries;
}

/* In how many games each is the strongest, for those that are in any. */
static Map count_leads(const Overall *overall) {
    Map leads = {0};
    vector_for (game, &overall->games)
        if (strongest_in(overall, *game))
            ++*map_at(&leads, strongest_in(overall, *game), double);
    return leads;
}

static void write_leads(const Overall *overall, Text *text) {
    const size_t games = overall->games.count;
    const bool is_duel = overall->duel[ROLE_A];
    AUTO(Map) leads = count_leads(overall);
    if (leads.count == 0) {
        text_format(text, "In none of the %zu games is one player clearly %s", games,
                    is_duel ? "stronger" : "the strongest");
        return;
    }
    AUTO_FREE MapEntry *order = sorted(&leads);
    text_format(text, "%s is %s in %.0f of the %zu games", order->key,
                is_duel ? "stronger" : "the strongest", *(double *)order->value, games);
    for (size_t i = 1; i < leads.count; i++)
        text_format(text, ", %s%s in %.0f", i + 1 == leads.count ? "and " : "", order[i].key,
                    *(double *)order[i].value);
    if (is_duel && leads.count == 1)
        text_format(text, ", and %s in none",
                    overall->duel[str_equal(order->key, overall->duel[ROLE_A])]);
}

static void write_field(const Standings *game, Text *text) {
    const Standing *best = game->players.items;
    size_t linked = 0;
    size_t level = 0;
    vector_for (player, &game->players) {
        linked += player->group == 0;
        level += player->group == 0 && player->rank == 1 && player > best + 1;
    }
    if (best->tied)
        text_format(text,
                    "Of %zu players, %s is rated best, but is not clearly stronger than %s%s%s",
                    linked, best->version->title, best[1].version->title, level ? " and " : "",
                    level ? phrase_count(level, "other").text : "");
    else if (best->lead.value <= 0)
        text_format(text, "Of %zu players, %s is the strongest, in points", linked,
                    best->version->title);
    else
        text_format(text, "Of %zu players, %s is the strongest, and leads %s by %s %s", linked,
                    best->version->title, best[1].version->title,
                    (game->for_points ? phrase_points : phrase_elo)(best->lead).text,
                    game->for_points ? "points a game" : "Elo");
    if (linked < game->players.count)
        text_format(text, "; no games link them to the other %zu", game->players.count - linked);
}

/* A test stops once it has a verdict, which biases its score, so it has the last word. Returns
 * whether the latest run of every game is one. */
static bool write_tests(const Overall *overall, Text *text) {
    size_t counts[VERDICT_FAIL + 1] = {0};
    vector_for (game, &overall->games)
        counts[latest_run(*game)->verdict]++;
    if (counts[VERDICT_NONE] > 0)
        return false;
    text_format(text, "The test of %s against %s ", overall->duel[ROLE_A], overall->duel[ROLE_B]);
    if (overall->games.count == 1)
        text_add(text, counts[VERDICT_PASS]   ? "passed"
                       : counts[VERDICT_FAIL] ? "failed"
                                              : "is undecided");
    else
        text_format(text, "passed in %zu of the %zu games, and failed in %zu", counts[VERDICT_PASS],
                    overall->games.count, counts[VERDICT_FAIL]);
    return true;
}

char *overall_sentence(const Overall *overall) {
    const Standings *first = overall->games.items[0];
    Text text = {0};
    const bool tested = overall->duel[ROLE_A] && write_tests(overall, &text);
    if (overall->games.count > 1 && !tested) {
        write_leads(overall, &text);
        text_add(&text, ", at 95% confidence over all of them");
    } else if (overall->games.count == 1 && overall->duel[ROLE_A]) {
        const Pairing duel = overall_duel(overall, first);
        if (!tested)
            finding_write(&duel.evidence, overall->duel, &text);
        text_format(&text, ". %s scores %s in %s%s", overall->duel[ROLE_A],
                    phrase_score(duel.evidence.score).text, phrase_count(duel.games, "game").text,
                    tested || isnan(duel.evidence.score.low) ? "" : ", at 95% confidence");
    } else if (!tested) {
        write_field(first, &text);
    }
    text_add_char(&text, '.');
    return text_take(&text);
}

json_t *overall_json(const Overall *overall) {
    json_t *games = json_array();
    vector_for (game, &overall->games)
        json_array_append_new(games,
                              json_pack("{so so}", "game", json_from_text((*game)->game),
                                        "stronger", json_from_text(strongest_in(overall, *game))));
    AUTO(Map) leads = count_leads(overall);
    AUTO_FREE char *sentence = overall_sentence(overall);
    return json_pack("{so so so}", "finding", json_from_text(sentence), "stronger",
                     json_from_text(leads.count == 1 ? leads.items->key : NULL), "games", games);
}

/* ---- Strategy by game ---- */

Table overall_duel_table(const Overall *overall) {
    Table table = table_new("game|>games|~A's score|~Elo|stronger");
    vector_for (game, &overall->games) {
        const Pairing duel = overall_duel(overall, *game);
        const Finding finding = finding_in(overall, *game);
        const Verdict verdict = latest_run(*game)->verdict;
        table_cells(&table, (*game)->game, number_count(duel.games).text,
                    phrase_score(duel.evidence.score).text,
                    phrase_elo(estimate_as_elo(duel.evidence.score)).text);
        if (verdict != VERDICT_NONE)
            table_cell(&table, "test: %s", verdict_names[verdict]);
        else
            table_cell(&table, "%s%s",
                       finding.lead                     ? strongest_in(overall, *game)
                       : finding.kind == FOUND_DISPUTED ? "disputed"
                                                        : "not clear",
                       finding.made_by_faults ? ", by forfeits" : "");
    }
    return table;
}

static GridCell cell_of(const Standings *game, const char *name, Unit unit) {
    const Standing *player = standings_find_name(game, name);
    if (!player)
        return (GridCell){estimate_exactly(str_equal(name, GENERATOR)
                                               ? timing_generator(&game->timing).mean
                                               : NAN),
                          0};
    const double score = game->balanced ? scoreline_score(player->record) : player->expected_score;
    const double time =
        player->time.count ? fmax(0, player->time.nanoseconds / (double)player->time.count) : NAN;
    return (GridCell){estimate_exactly(unit == UNIT_SCORE ? score : time),
                      scoreline_games(player->record)};
}

/* The players are in order of their mean score, and the longer list goes down the side. */
Grid overall_grid(const Overall *overall, Unit unit) {
    AUTO(Map) means = {0};
    vector_for (name, &overall->names) {
        double *mean = map_at(&means, name->key, double);
        double games = 0;
        vector_for (game, &overall->games)
            if (standings_find_name(*game, name->key))
                *mean += (cell_of(*game, name->key, UNIT_SCORE).value.value - *mean) / ++games;
    }
    AUTO_FREE MapEntry *order = sorted(&means);
    const bool turned = means.count < overall->games.count;
    Grid grid = {.unit = unit,
                 .subjects = {turned ? "game" : "player", turned ? "player" : "game"}};
    __typeof__(grid.rows) *players = turned ? &grid.columns : &grid.rows;
    if (unit == UNIT_NANOSECONDS)
        vector_add(players, GENERATOR);
    for (size_t i = 0; i < means.count; i++)
        vector_add(players, *(const char **)map_find(&overall->names, order[i].key));
    vector_for (game, &overall->games)
        vector_add(turned ? &grid.rows : &grid.columns, (*game)->game);
    for (size_t row = 0; row < grid.rows.count; row++)
        for (size_t column = 0; column < grid.columns.count; column++)
            vector_add(&grid.cells, cell_of(overall->games.items[turned ? row : column],
                                            players->items[turned ? column : row], unit));
    return grid;
}

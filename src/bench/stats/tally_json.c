#include "bench/stats/phrases.h"
#include "bench/stats/tally.h"

void estimate_put(json_t *object, const char *key, const char *stem, Estimate estimate) {
    json_put(object, key, json_from_real(estimate.value));
    json_put(object, phrase_format("%s_low", stem).text, json_from_real(estimate.low));
    json_put(object, phrase_format("%s_high", stem).text, json_from_real(estimate.high));
}

Estimate estimate_at(const json_t *object, const char *key, const char *stem) {
    return (Estimate){json_real_at(object, key),
                      json_real_at(object, phrase_format("%s_low", stem).text),
                      json_real_at(object, phrase_format("%s_high", stem).text)};
}

json_t *scoreline_put(json_t *object, Scoreline record) {
    json_put(object, "wins", json_from_count(record.wins));
    json_put(object, "draws", json_from_count(record.draws));
    json_put(object, "losses", json_from_count(record.losses));
    return object;
}

json_t *histogram_to_json(const Histogram *histogram) {
    json_t *json = json_array();
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        if (histogram->counts[i])
            json_array_append_new(
                json, json_from_counts((uint64_t[]){histogram_floor(i), histogram->counts[i]}, 2));
    return json;
}

void histogram_from_json(const json_t *json, Histogram *histogram) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        uint64_t entry[2];
        json_to_counts(json_array_get(json, i), entry, 2);
        histogram->counts[histogram_bucket((uint32_t)entry[0])] = entry[1];
    }
}

/* {"visits": [by line], "measures": [[sum, squares, within, sum by line...], ...]} */
static json_t *rounds_to_json(const Rounds *rounds) {
    size_t lines = WATCHED_LINES;
    while (lines > 0 && rounds->visits[lines - 1] == 0)
        lines--;
    json_t *measures = json_array();
    for (const LineSums *measure = rounds->measures; measure < rounds->measures + ROUNDS_MEASURES;
         measure++) {
        json_t *sums = json_pack("[f f f]", measure->sum, measure->squares, measure->within);
        for (size_t line = 0; line < lines; line++)
            json_array_append_new(sums, json_real(measure->by_line[line]));
        json_array_append_new(measures, sums);
    }
    return json_pack("{so so}", "visits", json_from_counts(rounds->visits, lines), "measures",
                     measures);
}

static void rounds_from_json(const json_t *json, Rounds *rounds) {
    json_to_counts(json_object_get(json, "visits"), rounds->visits, WATCHED_LINES);
    for (size_t line = 0; line < WATCHED_LINES; line++) {
        rounds->pairs += rounds->visits[line];
        rounds->replays += rounds->visits[line] - (rounds->visits[line] > 0);
    }
    for (size_t i = 0; json && i < ROUNDS_MEASURES; i++) {
        const json_t *sums = json_array_get(json_object_get(json, "measures"), i);
        LineSums *measure = &rounds->measures[i];
        measure->sum = json_number_value(json_array_get(sums, 0));
        measure->squares = json_number_value(json_array_get(sums, 1));
        measure->within = json_number_value(json_array_get(sums, 2));
        for (size_t line = 0; line < WATCHED_LINES; line++)
            measure->by_line[line] = json_number_value(json_array_get(sums, 3 + line));
    }
}

/* {"games": [[points, games], ...], and the totals} */
static json_t *large_to_json(const Tally *tally) {
    json_t *games = json_array();
    for (size_t i = 0; i < tally->large.count; i++)
        json_array_append_new(games, json_pack("[i o]", tally->large.points[i],
                                               json_from_count(tally->large.games[i])));
    return json_pack("{so so so so si}", "games", games, "others",
                     json_from_count(tally->large.others), "beyond",
                     json_from_counts(tally->beyond, 2), "excess", json_integer(tally->excess),
                     "largest", tally->largest);
}

static void large_from_json(const json_t *json, Tally *tally) {
    const json_t *games = json_object_get(json, "games");
    for (size_t i = 0; i < json_array_size(games); i++) {
        uint64_t entry[2];
        json_to_counts(json_array_get(games, i), entry, 2);
        large_results_add(&tally->large, (int16_t)entry[0], entry[1]);
    }
    tally->large.others = json_count_at(json, "others");
    json_to_counts(json_object_get(json, "beyond"), tally->beyond, 2);
    tally->excess = (int64_t)json_count_at(json, "excess");
    tally->largest = (int16_t)json_count_at(json, "largest");
}

/* What version 1.0.0 did not store follows from what it did. */
static void complete_released(Tally *tally) {
    for (int cell = 0; cell < CELLS_MAX; cell++) {
        const double points = (cell - 2 * POINTS_MAX) / 2.0;
        tally->points.sum += points * (double)tally->point_pairs[cell];
        tally->points.squares += points * points * (double)tally->point_pairs[cell];
    }
    tally->endings[ENDING_FORFEIT] = tally_forfeits(tally);
    tally->endings[ENDING_RULES] = tally->games - tally_forfeits(tally);
}

json_t *tally_to_json(const Tally *tally) {
    json_t *json = json_object();
    json_put(json, "as_first", json_from_counts(tally->outcomes[0], COUNT_OF(*tally->outcomes)));
    json_put(json, "as_second", json_from_counts(tally->outcomes[1], COUNT_OF(*tally->outcomes)));
    json_put(json, "score_pairs", json_from_counts(tally->score_pairs, SCORE_CELLS));
    json_put(json, "point_pairs", json_from_counts(tally->point_pairs, CELLS_MAX));
    json_put(json, "lengths", histogram_to_json(&tally->lengths));
    json_put(json, "longest", json_integer(tally->longest));
    json_put(json, "endings", json_from_counts(tally->endings, ENDINGS));
    json_put(json, "time_losses", json_from_counts(tally->time_losses, 2));
    json_put(json, "mirrored", json_from_count(tally->mirrored));
    if (tally->disputed > 0) {
        json_put(json, "disputed", json_from_count(tally->disputed));
        json_put(json, "disputed_for", json_from_counts(tally->disputed_for, 2));
    }
    if (tally->unconfirmed > 0)
        json_put(json, "unconfirmed", json_from_count(tally->unconfirmed));
    if (tally->bad_pvs[ROLE_A] + tally->bad_pvs[ROLE_B] > 0)
        json_put(json, "bad_pvs", json_from_counts(tally->bad_pvs, 2));
    if (tally->largest_stake > 0)
        json_put(json, "cube",
                 json_pack("{si sb sb}", "largest", tally->largest_stake, "ignored_by_a",
                           tally->ignored_stakes[ROLE_A], "ignored_by_b",
                           tally->ignored_stakes[ROLE_B]));
    if (tally->largest > 0)
        json_put(json, "large", large_to_json(tally));
    json_put(json, "points_sum", json_real(tally->points.sum));
    json_put(json, "points_squares", json_real(tally->points.squares));
    json_put(json, "luck_sum", json_real(tally->luck.sum));
    json_put(json, "luck_squares", json_real(tally->luck.squares));
    json_put(json, "adjusted_sum", json_real(tally->adjusted.sum));
    json_put(json, "adjusted_squares", json_real(tally->adjusted.squares));
    json_put(json, "pairs_differ", json_boolean(tally->pairs_differ));
    json_put(json, "first_pair", json_from_hash(tally->first_pair));
    json_put(json, "forfeit_streak", json_from_counts(tally->forfeit_streak, 2));
    json_put(json, "last_points", json_integer(tally->last_points));
    json_put(json, "last_luck", json_real(tally->last_luck));
    json_t *recent = json_array();
    for (size_t i = 0; i < RECENT_GAMES; i++)
        json_array_append_new(recent, json_from_hash(tally->recent[i]));
    json_put(json, "recent", recent);
    if (tally->rounds.pairs > 0)
        json_put(json, "rounds", rounds_to_json(&tally->rounds));
    return json;
}

void tally_from_json(const json_t *json, Tally *tally) {
    json_to_counts(json_object_get(json, "as_first"), tally->outcomes[0], 2 * POINTS_MAX + 1);
    json_to_counts(json_object_get(json, "as_second"), tally->outcomes[1], 2 * POINTS_MAX + 1);
    json_to_counts(json_object_get(json, "score_pairs"), tally->score_pairs, SCORE_CELLS);
    json_to_counts(json_object_get(json, "point_pairs"), tally->point_pairs, CELLS_MAX);
    histogram_from_json(json_object_get(json, "lengths"), &tally->lengths);
    rounds_from_json(json_object_get(json, "rounds"), &tally->rounds);
    tally->longest = (uint32_t)json_count_at(json, "longest");
    json_to_counts(json_object_get(json, "endings"), tally->endings, ENDINGS);
    json_to_counts(json_object_get(json, "time_losses"), tally->time_losses, 2);
    tally->mirrored = json_count_at(json, "mirrored");
    tally->disputed = tally->disputed_for[ROLE_A] = tally->disputed_for[ROLE_B] =
        json_count_at(json, "disputed");
    if (json_object_get(json, "disputed_for"))
        json_to_counts(json_object_get(json, "disputed_for"), tally->disputed_for, 2);
    tally->unconfirmed = json_count_at(json, "unconfirmed");
    json_to_counts(json_object_get(json, "bad_pvs"), tally->bad_pvs, 2);
    large_from_json(json_object_get(json, "large"), tally);
    const json_t *stakes = json_object_get(json, "cube");
    tally->largest_stake = (uint16_t)json_count_at(stakes, "largest");
    tally->ignored_stakes[ROLE_A] = json_flag_at(stakes, "ignored_by_a");
    tally->ignored_stakes[ROLE_B] = json_flag_at(stakes, "ignored_by_b");
    if (json_object_get(json, "points_sum"))
        tally->points =
            (Sums){json_real_at(json, "points_sum"), json_real_at(json, "points_squares")};
    else
        complete_released(tally);
    tally->luck = (Sums){json_real_at(json, "luck_sum"), json_real_at(json, "luck_squares")};
    tally->adjusted =
        (Sums){json_real_at(json, "adjusted_sum"), json_real_at(json, "adjusted_squares")};
    tally->pairs_differ = json_flag_at(json, "pairs_differ");
    tally->first_pair = json_hash_at(json, "first_pair");
    json_to_counts(json_object_get(json, "forfeit_streak"), tally->forfeit_streak, 2);
    tally->last_points = (int)json_integer_value(json_object_get(json, "last_points"));
    tally->last_luck = json_real_at(json, "last_luck");
    for (size_t i = 0; i < RECENT_GAMES; i++)
        tally->recent[i] = json_to_hash(json_array_get(json_object_get(json, "recent"), i));
}

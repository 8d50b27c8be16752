#include "base/field.h"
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

json_t *histogram_to_json(const void *member) {
    const Histogram *histogram = member;
    json_t *json = json_array();
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        if (histogram->counts[i])
            json_array_append_new(
                json, json_from_counts((uint64_t[]){histogram_floor(i), histogram->counts[i]}, 2));
    return json;
}

void histogram_from_json(void *member, const json_t *json) {
    Histogram *histogram = member;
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

#define TALLY(kind, member) FIELD(Tally, kind, member)
#define COUNTS(member) FIELD_ARRAY(Tally, INTEGER, member)

static const JsonField fields[] = {
    {"as_first", COUNTS(outcomes[0])},
    {"as_second", COUNTS(outcomes[1])},
    {"score_pairs", COUNTS(score_pairs)},
    {"point_pairs", COUNTS(point_pairs)},
    {"lengths", TALLY(OTHER, lengths), FIELD_BY(histogram_to_json, histogram_from_json)},
    {"longest", TALLY(INTEGER, longest)},
    {"endings", COUNTS(endings)},
    {"time_losses", COUNTS(time_losses)},
    {"mirrored", TALLY(INTEGER, mirrored)},
    {"disputed", TALLY(INTEGER, disputed), FIELD_OPTIONAL},
    {"disputed_for", COUNTS(disputed_for), FIELD_OPTIONAL},
    {"unconfirmed", TALLY(INTEGER, unconfirmed), FIELD_OPTIONAL},
    {"bad_pvs", COUNTS(bad_pvs), FIELD_OPTIONAL},
    {"points_sum", TALLY(REAL, points.sum)},
    {"points_squares", TALLY(REAL, points.squares)},
    {"luck_sum", TALLY(REAL, luck.sum)},
    {"luck_squares", TALLY(REAL, luck.squares)},
    {"adjusted_sum", TALLY(REAL, adjusted.sum)},
    {"adjusted_squares", TALLY(REAL, adjusted.squares)},
    {"pairs_differ", TALLY(SWITCH, pairs_differ)},
    {"first_pair", TALLY(HASH, first_pair)},
    {"forfeit_streak", COUNTS(forfeit_streak)},
    {"last_points", TALLY(INTEGER, last_points)},
    {"last_luck", TALLY(REAL, last_luck)},
    {"recent", FIELD_ARRAY(Tally, HASH, recent)},
    {0},
};

static const JsonField stake_fields[] = {
    {"largest", TALLY(INTEGER, largest_stake)},
    {"ignored_by_a", TALLY(SWITCH, ignored_stakes[ROLE_A])},
    {"ignored_by_b", TALLY(SWITCH, ignored_stakes[ROLE_B])},
    {0},
};

json_t *tally_to_json(const void *member) {
    const Tally *tally = member;
    json_t *json = fields_write(fields, tally, json_object());
    if (tally->largest_stake > 0)
        json_put(json, "cube", fields_write(stake_fields, tally, json_object()));
    if (tally->largest > 0)
        json_put(json, "large", large_to_json(tally));
    if (tally->rounds.pairs > 0)
        json_put(json, "rounds", rounds_to_json(&tally->rounds));
    return json;
}

void tally_from_json(void *member, const json_t *json) {
    Tally *tally = member;
    /* Version 2 did not store whom they favour. */
    tally->disputed_for[ROLE_A] = tally->disputed_for[ROLE_B] = json_count_at(json, "disputed");
    fields_read(fields, tally, json);
    fields_read(stake_fields, tally, json_object_get(json, "cube"));
    large_from_json(json_object_get(json, "large"), tally);
    rounds_from_json(json_object_get(json, "rounds"), &tally->rounds);
    if (!json_object_get(json, "points_sum"))
        complete_released(tally);
}

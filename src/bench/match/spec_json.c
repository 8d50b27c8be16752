/* A match spec as JSON: the `spec` column of a run. */
#include "base/str.h"
#include "bench/match/spec.h"

static json_t *player_to_json(const PlayerSpec *player) {
    return json_pack("{so so so so so}", "spec", json_from_text(player->spec), "name",
                     json_from_text(player->name), "version", json_from_text(player->version),
                     "directory", json_from_text(player->directory), "revision",
                     json_from_text(player->revision));
}

static json_t *test_to_json(const SequentialTest *test) {
    if (!test->active)
        return json_null();
    const Reference *reference = &test->reference;
    return json_pack("{ss sf sf sf sf sb so so sf}", "metric", metric_names[test->metric], "mean0",
                     test->mean0, "mean1", test->mean1, "alpha", test->alpha, "beta", test->beta,
                     "no_forfeits", test->no_forfeits, "reference_games",
                     json_from_count(reference->games), "reference_digest",
                     json_from_hash(reference->digest), "reference_variance", reference->variance);
}

json_t *spec_to_stored_json(const MatchSpec *spec) {
    json_t *json = json_object();
    json_put(json, "game", json_from_text(spec->game));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        json_put(json, role_names[role], player_to_json(&spec->players[role]));
    json_put(json, "n", json_from_count(spec->games));
    json_put(json, "seed", json_from_count(spec->seed));
    json_put(json, "opening_moves", json_integer(spec->opening_moves));
    json_put(json, "openings_path", json_from_text(spec->openings_path));
    json_put(json, "book", spec->book ? json_from_hash(book_hash(spec->book)) : json_null());
    json_put(json, "openings_order", json_from_text(order_names[spec->openings_order]));
    json_put(json, "move_time", json_real(spec->move_time));
    json_put(json, "luck_adjust", json_boolean(spec->luck_adjust));
    json_put(json, "test", test_to_json(&spec->test));
    json_put(json, "keep_moves", json_boolean(spec->keep_moves));
    json_put(json, "store", json_string(spec->summary_only ? "summary" : "games"));
    json_put(json, "label", json_from_text(spec->label));
    json_put(json, "directory", json_from_text(spec->directory));
    return json;
}

json_t *spec_to_json(const MatchSpec *spec) {
    json_t *json = spec_to_stored_json(spec);
    json_put(json, "openings", json_from_text(spec->book ? book_text(spec->book) : NULL));
    return json;
}

static char *copy_at(const json_t *json, const char *key) {
    return str_copy(json_text_at(json, key));
}

static SequentialTest test_from_json(const json_t *json) {
    if (!json_is_object(json))
        return spec_new().test;
    return (SequentialTest){
        .active = true,
        .metric = (Metric)json_choice_at(json, "metric", metric_names, COUNT_OF(metric_names)),
        .mean0 = json_real_at(json, "mean0"),
        .mean1 = json_real_at(json, "mean1"),
        .alpha = json_real_at(json, "alpha"),
        .beta = json_real_at(json, "beta"),
        .no_forfeits = json_flag_at(json, "no_forfeits"),
        .reference = {json_count_at(json, "reference_games"),
                      json_hash_at(json, "reference_digest"),
                      json_real_at(json, "reference_variance")},
    };
}

bool spec_from_json(const json_t *json, MatchSpec *spec) {
    *spec = (MatchSpec){
        .game = copy_at(json, "game"),
        .games = json_count_at(json, "n"),
        .seed = json_count_at(json, "seed"),
        .seed_given = true,
        .opening_moves = (int)json_count_at(json, "opening_moves"),
        .openings_path = copy_at(json, "openings_path"),
        .book = json_text_at(json, "openings") ? book_new(copy_at(json, "openings")) : NULL,
        .openings_order =
            str_equal(json_text_at(json, "openings_order"), "random") ? ORDER_RANDOM : ORDER_FILE,
        .move_time = json_real_at(json, "move_time"),
        .luck_adjust = json_flag_at(json, "luck_adjust"),
        .test = test_from_json(json_object_get(json, "test")),
        .keep_moves = json_flag_at(json, "keep_moves"),
        .summary_only = str_equal(json_text_at(json, "store"), "summary"),
        .label = copy_at(json, "label"),
        .directory = copy_at(json, "directory"),
    };
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const json_t *player = json_object_get(json, role_names[role]);
        spec->players[role] = (PlayerSpec){copy_at(player, "spec"), copy_at(player, "name"),
                                           copy_at(player, "version"), copy_at(player, "directory"),
                                           copy_at(player, "revision")};
    }
    return spec->game && spec->players[ROLE_A].spec && spec->players[ROLE_B].spec;
}

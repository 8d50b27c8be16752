/* A run's result as JSON. The keys are a contract: add to them, never change them. */
#include "bench/run/run.h"

static json_t *test_json(const Run *run) {
    const SequentialTest *test = &run->plan.test;
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const bool has_means = test->model == ELO_LOGISTIC;
    const bool has_elos = test->metric == METRIC_SCORE;
    json_t *json = json_pack(
        "{ss? so sf sf ss so so sf sf}", "verdict", verdict_names[run->test.verdict], "llr",
        json_from_real(run->test.ratio), "lower", bounds.lower, "upper", bounds.upper, "metric",
        metric_names[test->metric], "mean0", json_from_real(has_means ? test->mean0 : NAN), "mean1",
        json_from_real(has_means ? test->mean1 : NAN), "alpha", test->alpha, "beta", test->beta);
    json_put(json, "elo_model", json_from_text(has_elos ? elo_model_names[test->model] : NULL));
    json_put(json, "elo0",
             json_from_real(has_elos ? round(test_elo(test, false) * 1e6) / 1e6 : NAN));
    json_put(json, "elo1",
             json_from_real(has_elos ? round(test_elo(test, true) * 1e6) / 1e6 : NAN));
    return json;
}

/* Every result that the game allows, or where those are many, every one that came. */
static json_t *by_points_json(const Run *run) {
    const Tally *tally = &run->tally;
    const bool few = run->plan.most_points <= POINTS_MAX;
    const int most = few ? run->plan.most_points : tally->largest + POINTS_MAX;
    json_t *json = json_object();
    for (int points = -most; points <= most; points++)
        if (few || tally_games_at(tally, points) > 0)
            json_put(json, phrase_format("%d", points).text,
                     json_from_count(tally_games_at(tally, points)));
    if (tally->large.others > 0)
        json_put(json, "others", json_from_count(tally->large.others));
    return json;
}

static json_t *book_json(const Run *run) {
    const Tally *tally = &run->tally;
    const uint64_t lines = tally->rounds.lines;
    const uint64_t pairs = (tally->games + 1) / 2;
    return json_pack("{so ss so so}", "lines", json_from_count(lines), "order",
                     order_names[run->plan.openings_order], "lines_played",
                     json_from_count(pairs < lines ? pairs : lines), "effective_games",
                     json_from_real((double)tally->games / tally_inflation(tally, METRIC_SCORE)));
}

static void put_finding(json_t *json, const Run *run) {
    static const char *const leaders[] = {"b", NULL, "a"};
    const Evidence evidence = run_evidence(run);
    const Finding finding = finding_of(&evidence);
    json_put(json, "stronger", json_from_text(leaders[finding.lead + 1]));
    json_put(json, "stronger_in_wins", json_from_text(leaders[finding.lead_in_wins + 1]));
    json_put(json, "stronger_in_points", json_from_text(leaders[finding.lead_in_points + 1]));
    json_put(json, "made_by_faults", json_boolean(finding.made_by_faults));
    json_put(json, "score_without_faults", json_from_real(evidence_sound_score(&evidence)));
    AUTO(Text) words = {0};
    if (run->tally.games > 0)
        run_write_finding(run, &words);
    json_put(json, "finding", json_from_text(words.bytes));
}

static json_t *endings_json(const Run *run) {
    const char *names[ENDINGS];
    run_name_endings(run, names);
    json_t *json = json_object();
    for (Ending ending = ENDING_RULES; ending != ENDINGS; ending++)
        if (run->tally.endings[ending] > 0)
            json_put(
                json, names[ending],
                json_from_count(json_count_at(json, names[ending]) + run->tally.endings[ending]));
    return json;
}

#define COUNT(member) FIELD(Run, INTEGER, tally.member)

static const JsonField counts[] = {
    {"forfeits_a", COUNT(forfeits[ROLE_A])},
    {"forfeits_b", COUNT(forfeits[ROLE_B])},
    {"time_losses_a", COUNT(time_losses[ROLE_A])},
    {"time_losses_b", COUNT(time_losses[ROLE_B])},
    {"tc_a", FIELD(Run, STRING, plan.players[ROLE_A].time_control)},
    {"tc_b", FIELD(Run, STRING, plan.players[ROLE_B].time_control)},
    {"bad_pvs_a", COUNT(bad_pvs[ROLE_A])},
    {"bad_pvs_b", COUNT(bad_pvs[ROLE_B])},
    {"disputed_games", COUNT(disputed)},
    {"unconfirmed_games", COUNT(unconfirmed)},
    {"pairs", FIELD_ARRAY(Run, INTEGER, tally.score_pairs)},
    {"mirrored_pairs", COUNT(mirrored)},
    {"moves", COUNT(moves)},
    {"moves_checked", COUNT(moves)}, /* the guard lets no other be played */
    {"longest_game", COUNT(longest)},
    {"distinct_games", FIELD(Run, INTEGER, distinct_games)},
    {"digest", FIELD(Run, HASH, tally.digest)},
    {"seconds", FIELD(Run, REAL, seconds)},
    {"threads", FIELD(Run, INTEGER, threads)},
    {0},
};

static void put_results(json_t *json, const Run *run) {
    const Tally *tally = &run->tally;
    json_put(json, "games", json_from_count(tally->games));
    scoreline_put(json, tally_record(tally, BOTH_SIDES));
    fields_write(counts, run, json);
    json_put(json, "endings", endings_json(run));
    const Estimate score = tally_score(tally);
    estimate_put(json, "score", "score", score);
    estimate_put(json, "points_per_game", "points", tally_points(tally, run->plan.most_points));
    estimate_put(json, "elo", "elo", estimate_as_elo(score));
    estimate_put(json, "nelo", "nelo", tally_normalized_elo(tally));
    if (run->plan.luck_adjust) {
        estimate_put(json, "adjusted_per_game", "adjusted", tally_mean(tally, tally->adjusted));
        estimate_put(json, "luck_per_game", "luck", tally_mean(tally, tally->luck));
    }
    if (run->plan.test.active)
        json_put(json, "sprt", test_json(run));
    json_put(json, "by_points", by_points_json(run));
    if (tally->largest_stake > 0) {
        json_put(json, "largest_cube", json_integer(tally->largest_stake));
        json_put(json, "ignores_cube_a", json_boolean(tally->ignored_stakes[ROLE_A]));
        json_put(json, "ignores_cube_b", json_boolean(tally->ignored_stakes[ROLE_B]));
    }
    json_put(json, "as_first", scoreline_put(json_object(), tally_record(tally, 0)));
    json_put(json, "as_second", scoreline_put(json_object(), tally_record(tally, 1)));
    json_put(json, "one_pair_repeated", json_boolean(tally_repeats_one_pair(tally)));
    put_finding(json, run);
    json_put(json, "book", run->plan.book ? book_json(run) : json_null());
    const Caveat caveat = run_caveat(run);
    json_put(json, "caveat", json_from_text(*caveat.text ? caveat.text : NULL));
}

json_t *run_summary_json(const Run *run) {
    json_t *json = json_object();
    json_put(json, "run", json_integer(run->id));
    json_put(json, "uuid", json_from_text(run->uuid));
    json_put(json, "status", json_string(run_status_names[run->status]));
    json_put(json, "label", json_from_text(run->plan.label));
    json_put(json, "game", json_from_text(run->plan.game));
    json_put(json, "a", json_from_text(run_player_name(run, ROLE_A)));
    json_put(json, "b", json_from_text(run_player_name(run, ROLE_B)));
    json_put(json, "seed", json_from_count(run->plan.seed));
    put_results(json, run);
    if (run->plan.game_source) {
        json_put(json, "game_source", json_from_text(run->plan.game_source));
        json_put(json, "has_checker", json_boolean(!run->plan.held_to_list));
    }
    json_put(json, "distinct_estimated", json_boolean(run->distinct_games > DISTINCT_EXACT));
    json_put(json, "info_a", run->info[ROLE_A] ? json_copy(run->info[ROLE_A]) : json_null());
    json_put(json, "info_b", run->info[ROLE_B] ? json_copy(run->info[ROLE_B]) : json_null());
    const GeneratorTime generator = timing_generator(&run->timing);
    json_put(json, "games_per_second", json_from_real((double)run->tally.games / run->seconds));
    json_put(json, "move_ns_a", json_from_real(timing_player(&run->timing, ROLE_A)));
    json_put(json, "move_ns_b", json_from_real(timing_player(&run->timing, ROLE_B)));
    json_put(json, "generate_samples", json_from_count(generator.samples));
    json_put(json, "generate_ns_mean", json_from_real(generator.mean));
    json_put(json, "generate_ns_median", json_from_real(generator.median));
    json_put(json, "generate_ns_p99", json_from_real(generator.p99));
    json_put(json, "generate_moves", json_from_real(generator.moves));
    return json;
}

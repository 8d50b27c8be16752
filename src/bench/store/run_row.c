#include "bench/store/run_row.h"

#include "base/str.h"
#include "bench/stats/tally_json.h"
#include "bench/store/sql.h"

#include <math.h>

const char runs_schema[] =
    "CREATE TABLE runs ("
    "  id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, suite_id INTEGER, label TEXT,"
    "  game TEXT NOT NULL, a TEXT NOT NULL, b TEXT NOT NULL, a_spec TEXT NOT NULL,"
    "  b_spec TEXT NOT NULL, a_fingerprint TEXT NOT NULL, b_fingerprint TEXT NOT NULL,"
    "  conditions TEXT NOT NULL, seed INTEGER NOT NULL, planned_games INTEGER NOT NULL,"
    "  most_points INTEGER NOT NULL," SQL_ORIGIN_COLUMNS ","
    "  status TEXT NOT NULL, failure TEXT, culprit TEXT, threads INTEGER NOT NULL,"
    "  seconds REAL NOT NULL, games INTEGER NOT NULL, wins INTEGER NOT NULL,"
    "  draws INTEGER NOT NULL, losses INTEGER NOT NULL, forfeits_a INTEGER NOT NULL,"
    "  forfeits_b INTEGER NOT NULL, points INTEGER NOT NULL, moves INTEGER NOT NULL,"
    "  distinct_games INTEGER NOT NULL, digest TEXT NOT NULL, score REAL, score_low REAL,"
    "  score_high REAL, elo REAL, points_low REAL, points_high REAL, adjusted_per_game REAL,"
    "  adjusted_low REAL, adjusted_high REAL, verdict TEXT, llr REAL, move_ns_a REAL,"
    "  move_ns_b REAL, generate_ns_mean REAL, generate_ns_median REAL, generate_ns_p99 REAL,"
    "  generate_moves REAL, tally TEXT NOT NULL, timing TEXT NOT NULL, trace TEXT NOT NULL,"
    "  spec TEXT NOT NULL, book TEXT);"
    "CREATE INDEX runs_by_pairing ON runs (a_fingerprint, b_fingerprint);"
    "CREATE TABLE checkpoints ("
    "  run_id INTEGER PRIMARY KEY REFERENCES runs, distinct_hashes BLOB NOT NULL);";

json_t *run_row_plan(const Run *run) {
    const MatchSpec *spec = &run->spec;
    json_t *row = json_object();
    json_put(row, "uuid", json_from_text(run->uuid));
    json_put(row, "suite_id", run->suite_id ? json_integer(run->suite_id) : json_null());
    json_put(row, "label", json_from_text(spec->label));
    json_put(row, "game", json_from_text(spec->game));
    json_put(row, "a", json_from_text(run_player_name(run, ROLE_A)));
    json_put(row, "b", json_from_text(run_player_name(run, ROLE_B)));
    json_put(row, "a_spec", json_from_text(spec->players[ROLE_A].spec));
    json_put(row, "b_spec", json_from_text(spec->players[ROLE_B].spec));
    json_put(row, "a_fingerprint", json_from_hash(run->fingerprints[ROLE_A]));
    json_put(row, "b_fingerprint", json_from_hash(run->fingerprints[ROLE_B]));
    json_put(row, "conditions", json_from_hash(run_conditions(run)));
    json_put(row, "seed", json_from_count(spec->seed));
    json_put(row, "planned_games", json_from_count(spec->games));
    json_put(row, "most_points", json_integer(run->most_points));
    json_put(row, "spec", spec_to_stored_json(spec));
    json_put(row, "book", spec->book ? json_from_hash(book_hash(spec->book)) : json_null());
    origin_put(&run->origin, row);
    return row;
}

/* [[count, nanoseconds, moves], ...] */
static json_t *sums_json(const TimeSum *sums, size_t count) {
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json, json_pack("[o f f]", json_from_count(sums[i].count),
                                              sums[i].nanoseconds, sums[i].moves));
    return json;
}

static void read_sums(const json_t *json, TimeSum *sums, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const json_t *entry = json_array_get(json, i);
        json_to_counts(entry, &sums[i].count, 1);
        sums[i].nanoseconds = json_number_value(json_array_get(entry, 1));
        sums[i].moves = json_number_value(json_array_get(entry, 2));
    }
}

static json_t *timing_json(const Timing *timing) {
    return json_pack("{so so so}", "generator", histogram_to_json(&timing->generator), "by_size",
                     sums_json(timing->by_size, TIMING_SIZE_CLASSES), "players",
                     sums_json(timing->players, 2));
}

static void read_timing(const json_t *json, Timing *timing) {
    histogram_from_json(json_object_get(json, "generator"), &timing->generator);
    read_sums(json_object_get(json, "by_size"), timing->by_size, TIMING_SIZE_CLASSES);
    read_sums(json_object_get(json, "players"), timing->players, 2);
}

/* [[games, score, low, high, ratio], ...], as text with a float's digits. */
static json_t *trace_json(const Run *run) {
    json_t *points = json_array();
    for (const TracePoint *point = run->trace; point < run->trace + run->trace_count; point++)
        json_array_append_new(points,
                              json_pack("[o o o o o]", json_from_count(point->games),
                                        json_from_real(point->score), json_from_real(point->low),
                                        json_from_real(point->high), json_from_real(point->ratio)));
    char *text = json_dumps(points, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_t *json = json_from_text(text);
    free(text);
    json_decref(points);
    return json;
}

static void read_trace(const json_t *json, Run *run) {
    for (size_t i = 0; i < json_array_size(json) && i < TRACE_POINTS_MAX; i++) {
        const json_t *entry = json_array_get(json, i);
        TracePoint *point = &run->trace[run->trace_count++];
        json_to_counts(entry, &point->games, 1);
        float *const fields[] = {&point->score, &point->low, &point->high, &point->ratio};
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            *fields[field] = (float)json_to_real(json_array_get(entry, field + 1));
    }
}

json_t *run_row_progress(const Run *run) {
    /* These columns have the names and the values that --json gives. */
    static const char *const shared[] = {"status",
                                         "threads",
                                         "seconds",
                                         "games",
                                         "wins",
                                         "draws",
                                         "losses",
                                         "forfeits_a",
                                         "forfeits_b",
                                         "moves",
                                         "distinct_games",
                                         "digest",
                                         "score",
                                         "score_low",
                                         "score_high",
                                         "elo",
                                         "points_low",
                                         "points_high",
                                         "adjusted_per_game",
                                         "adjusted_low",
                                         "adjusted_high",
                                         "move_ns_a",
                                         "move_ns_b",
                                         "generate_ns_mean",
                                         "generate_ns_median",
                                         "generate_ns_p99",
                                         "generate_moves"};
    json_t *summary = run_summary_json(run);
    json_t *row = json_object();
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (json_object_get(summary, shared[i]))
            json_object_set(row, shared[i], json_object_get(summary, shared[i]));
    json_decref(summary);
    json_put(row, "failure", json_from_text(run->failure));
    json_put(row, "culprit", json_from_text(role_names[run->culprit]));
    json_put(row, "points", json_integer(tally_total_points(&run->tally)));
    json_put(row, "verdict", json_from_text(verdict_names[run->test.verdict]));
    json_put(row, "llr", json_from_real(run->spec.test.active ? run->test.ratio : NAN));
    json_put(row, "tally", tally_to_json(&run->tally));
    json_put(row, "timing", timing_json(&run->timing));
    json_put(row, "trace", trace_json(run));
    return row;
}

static void read_columns(const json_t *row, Run *run) {
    run->id = (int64_t)json_count_at(row, "id");
    json_fit_at(row, "uuid", run->uuid, sizeof run->uuid);
    run->suite_id = (int64_t)json_count_at(row, "suite_id");
    run->fingerprints[ROLE_A] = json_hash_at(row, "a_fingerprint");
    run->fingerprints[ROLE_B] = json_hash_at(row, "b_fingerprint");
    run->most_points = (int)json_count_at(row, "most_points");
    run->origin = origin_from_json(row);
    run->status =
        (RunStatus)json_choice_at(row, "status", run_status_names, COUNT_OF(run_status_names));
    run->failure = str_copy(json_text_at(row, "failure"));
    run->culprit = (Role)json_choice_at(row, "culprit", role_names, COUNT_OF(role_names));
    run->threads = (int)json_count_at(row, "threads");
    run->seconds = json_real_at(row, "seconds");
    run->distinct_games = json_count_at(row, "distinct_games");
    run->test.ratio = json_real_at(row, "llr");
    run->test.verdict =
        (Verdict)json_choice_at(row, "verdict", verdict_names, COUNT_OF(verdict_names));
    run->tally.games = json_count_at(row, "games");
    run->tally.moves = json_count_at(row, "moves");
    run->tally.digest = json_hash_at(row, "digest");
    run->tally.forfeits[ROLE_A] = json_count_at(row, "forfeits_a");
    run->tally.forfeits[ROLE_B] = json_count_at(row, "forfeits_b");
}

Run *run_row_read(const json_t *row) {
    enum { SPEC, TALLY, TIMING, TRACE, DOCUMENTS };
    static const char *const columns[DOCUMENTS] = {"spec", "tally", "timing", "trace"};
    json_t *documents[DOCUMENTS];
    bool ok = true;
    for (size_t i = 0; i < DOCUMENTS; i++) {
        documents[i] = json_loads(json_text_at(row, columns[i]), 0, NULL);
        ok = ok && documents[i];
    }
    Run *run = memory_new(1, sizeof *run);
    read_columns(row, run);
    tally_from_json(documents[TALLY], &run->tally);
    read_timing(documents[TIMING], &run->timing);
    read_trace(documents[TRACE], run);
    ok = spec_from_json(documents[SPEC], &run->spec) && ok && run->most_points >= 1 &&
         run->most_points <= POINTS_MAX && abs(run->tally.last_points) <= POINTS_MAX &&
         run->tally.games <= run->spec.games &&
         (run->spec.book ||
          str_equal(json_text_at(documents[SPEC], "book"), json_text_at(row, "book")));
    for (size_t i = 0; i < DOCUMENTS; i++)
        json_decref(documents[i]);
    if (ok)
        return run;
    run_free(run);
    return NULL;
}

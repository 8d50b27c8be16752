#include "bench/store/rows.h"

json_t *columns_write(const ColumnTable *table, const void *from, const json_t *known,
                      json_t *row) {
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        if (!column->type)
            continue;
        json_t *value =
            field_is_empty(&column->field, from) ? json_null() : field_get(&column->field, from);
        value = value ? value : json_incref(json_object_get(known, column->name));
        json_put(row, column->name, value ? value : json_null());
    }
    return row;
}

bool columns_read(const ColumnTable *table, const json_t *row, void *to) {
    bool ok = true;
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        const json_t *value = json_object_get(row, column->name);
        json_auto_t *document =
            column->document ? json_loads(json_string_value(value), 0, NULL) : NULL;
        ok = ok && (document || !column->document || !strstr(column->type, "NOT NULL"));
        if (!column->copy)
            field_set(&column->field, to, column->document ? document : value);
    }
    return ok;
}

void columns_export(const ColumnTable *table, const void *from, json_t *json) {
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        if (column->place == UNEXPORTED ||
            (column->field.type == FIELD_OTHER && !column->field.get))
            continue;
        const bool has_value = column->blank || !field_is_empty(&column->field, from);
        json_put(json, column->name, has_value ? field_get(&column->field, from) : json_null());
    }
}

void columns_head(const ColumnTable *table, const char *headings[COLUMNS_MAX]) {
    for (const Column *column = table->columns; column < table->columns + table->count; column++)
        if (column->place > 0)
            headings[column->place - 1] = column->name;
}

/* ---- Runs ---- */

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

static json_t *timing_json(const void *run) {
    const Timing *timing = &((const Run *)run)->timing;
    return json_pack("{so so so}", "generator", histogram_to_json(&timing->generator), "by_size",
                     sums_json(timing->by_size, TIMING_SIZE_CLASSES), "players",
                     sums_json(timing->players, 2));
}

static void read_timing(void *run, const json_t *json) {
    Timing *timing = &((Run *)run)->timing;
    histogram_from_json(&timing->generator, json_object_get(json, "generator"));
    read_sums(json_object_get(json, "by_size"), timing->by_size, TIMING_SIZE_CLASSES);
    read_sums(json_object_get(json, "players"), timing->players, 2);
}

/* [[games, score, low, high, ratio], ...], as text with a float's digits. */
static json_t *trace_json(const void *from) {
    const Run *run = from;
    json_auto_t *points = json_array();
    for (const TracePoint *point = run->trace; point < run->trace + run->trace_count; point++)
        json_array_append_new(points,
                              json_pack("[o o o o o]", json_from_count(point->games),
                                        json_from_real(point->score), json_from_real(point->low),
                                        json_from_real(point->high), json_from_real(point->ratio)));
    AUTO_FREE char *text = json_dumps(points, JSON_COMPACT | JSON_REAL_PRECISION(9));
    return json_from_text(text);
}

static void read_trace(void *to, const json_t *json) {
    Run *run = to;
    for (size_t i = 0; i < json_array_size(json) && i < TRACE_POINTS_MAX; i++) {
        const json_t *entry = json_array_get(json, i);
        TracePoint *point = &run->trace[run->trace_count++];
        json_to_counts(entry, &point->games, 1);
        float *const fields[] = {&point->score, &point->low, &point->high, &point->ratio};
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            *fields[field] = (float)json_to_real(json_array_get(entry, field + 1));
    }
}

/* [pairs, sum, squares, first] */
static json_t *slowdown_json(const void *from) {
    const Run *run = from;
    const Slowdown *slowdown = &run->slowdown;
    return run->plan.test.speed_margin > 0
               ? json_pack("[f f f o]", slowdown->pairs, slowdown->sum, slowdown->squares,
                           json_from_real(slowdown->first))
               : json_null();
}

static void read_slowdown(void *run, const json_t *json) {
    Slowdown *slowdown = &((Run *)run)->slowdown;
    double *const fields[] = {&slowdown->pairs, &slowdown->sum, &slowdown->squares,
                              &slowdown->first};
    for (size_t i = 0; i < COUNT_OF(fields) && i < json_array_size(json); i++)
        *fields[i] = json_to_real(json_array_get(json, i));
}

static void read_info(void *member, const json_t *json) {
    *(json_t **)member = json_is_object(json) ? json_deep_copy(json) : NULL;
}

#define RUN(how, member) FIELD(Run, how, member)
#define TEXT "TEXT NOT NULL"
#define COUNT "INTEGER NOT NULL"

/* One without a member has the value of that name in run_summary_json, or in run_row_write. */
static const Column columns[] = {
    {"run", NULL, .place = 1},
    {"uuid", TEXT " UNIQUE", 46, RUN(BUFFER, uuid)},
    {"suite_id", "INTEGER", UNEXPORTED, RUN(INTEGER, suite_id), FIELD_OPTIONAL},
    {"label", "TEXT", .place = 3},
    {"game", TEXT, .place = 4},
    {"a", TEXT, .place = 5},
    {"b", TEXT, .place = 6},
    {"a_spec", TEXT, JSON_ONLY, RUN(STRING, plan.players[0].spec), .copy = true},
    {"b_spec", TEXT, JSON_ONLY, RUN(STRING, plan.players[1].spec), .copy = true},
    {"a_fingerprint", TEXT, 39, RUN(HASH, plan.players[ROLE_A].fingerprint)},
    {"b_fingerprint", TEXT, 40, RUN(HASH, plan.players[ROLE_B].fingerprint)},
    {"conditions", TEXT, .place = UNEXPORTED},
    {"seed", COUNT, .place = 8},
    {"planned_games", COUNT, UNEXPORTED, RUN(INTEGER, plan.games), .copy = true},
    {"most_points", COUNT, UNEXPORTED, RUN(INTEGER, plan.most_points)},
    {"started_at", TEXT, .place = 2},
    {"arena_version", TEXT, .place = 41},
    {"git_commit", "TEXT", .place = 42},
    {"git_dirty", "INTEGER", .place = 43},
    {"host", TEXT, .place = 44},
    {"cpu", TEXT, .place = 45},
    {"status", TEXT, 7, RUN(CHOICE, status), FIELD_CHOICES(run_status_names)},
    {"failure", "TEXT", 47, RUN(STRING, failure)},
    {"culprit", "TEXT", UNEXPORTED, RUN(CHOICE, culprit), FIELD_CHOICES(role_names)},
    {"threads", COUNT, 31, RUN(INTEGER, threads)},
    {"seconds", "REAL NOT NULL", 30, RUN(REAL, seconds)},
    {"games", COUNT, 9, RUN(INTEGER, tally.games)},
    {"wins", COUNT, .place = 10},
    {"draws", COUNT, .place = 11},
    {"losses", COUNT, .place = 12},
    {"forfeits_a", COUNT, 13, RUN(INTEGER, tally.forfeits[ROLE_A])},
    {"forfeits_b", COUNT, 14, RUN(INTEGER, tally.forfeits[ROLE_B])},
    {"points", COUNT, .place = UNEXPORTED},
    {"moves", COUNT, 27, RUN(INTEGER, tally.moves)},
    {"distinct_games", COUNT, 28, RUN(INTEGER, distinct_games)},
    {"digest", TEXT, 29, RUN(HASH, tally.digest)},
    {"score", "REAL", .place = 15},
    {"score_low", "REAL", .place = 16},
    {"score_high", "REAL", .place = 17},
    {"elo", "REAL", .place = 18},
    {"elo_low", NULL, .place = 19},
    {"elo_high", NULL, .place = 20},
    {"points_per_game", NULL, .place = 21},
    {"points_low", "REAL", .place = 22},
    {"points_high", "REAL", .place = 23},
    {"adjusted_per_game", "REAL", .place = 24},
    {"adjusted_low", "REAL", .place = 25},
    {"adjusted_high", "REAL", .place = 26},
    {"verdict", "TEXT", UNEXPORTED, RUN(CHOICE, test.verdict), FIELD_CHOICES(verdict_names)},
    {"llr", "REAL", UNEXPORTED, RUN(REAL, test.ratio)},
    {"games_per_second", NULL, .place = 32},
    {"move_ns_a", "REAL", .place = 33},
    {"move_ns_b", "REAL", .place = 34},
    {"generate_ns_mean", "REAL", .place = 35},
    {"generate_ns_median", "REAL", .place = 36},
    {"generate_ns_p99", "REAL", .place = 37},
    {"generate_moves", "REAL", .place = 38},
    {"tally", TEXT, RUN(OTHER, tally), FIELD_BY(tally_to_json, tally_from_json), .document = true},
    {"timing", TEXT, FIELD_BY(timing_json, read_timing), .document = true},
    {"trace", TEXT, FIELD_BY(trace_json, read_trace), .document = true},
    {"spec", TEXT, .place = UNEXPORTED},
    {"book", "TEXT", .place = UNEXPORTED},
    {"speed_verdict", "TEXT", UNEXPORTED, RUN(CHOICE, slowdown.verdict),
     FIELD_CHOICES(verdict_names)},
    {"slowdown", "TEXT", FIELD_BY(slowdown_json, read_slowdown), .document = true},
    {"signature", "TEXT", UNEXPORTED, RUN(BUFFER, signature), FIELD_OPTIONAL},
    {"a_manifest", "TEXT", .place = UNEXPORTED},
    {"b_manifest", "TEXT", .place = UNEXPORTED},
    {"info_a", "TEXT", RUN(OTHER, info[ROLE_A]), FIELD_BY(NULL, read_info), .document = true},
    {"info_b", "TEXT", RUN(OTHER, info[ROLE_B]), FIELD_BY(NULL, read_info), .document = true},
    {"command", NULL, .place = 48},
};

const ColumnTable runs_table = {"runs (id INTEGER PRIMARY KEY", ")", columns, COUNT_OF(columns)};

#define DROP_MANIFESTS                                                                             \
    " BEGIN DELETE FROM manifests WHERE hash IN (old.a_manifest, old.b_manifest)"                  \
    "  AND NOT EXISTS (SELECT 1 FROM runs WHERE a_manifest = hash OR b_manifest = hash); END;"

const char runs_schema[] =
    "CREATE INDEX runs_by_pairing ON runs (a, b);"
    "CREATE TABLE manifests (hash TEXT PRIMARY KEY, text TEXT NOT NULL);"
    "CREATE INDEX runs_by_a_manifest ON runs (a_manifest) WHERE a_manifest IS NOT NULL;"
    "CREATE INDEX runs_by_b_manifest ON runs (b_manifest) WHERE b_manifest IS NOT NULL;"
    "CREATE TRIGGER run_takes_manifests AFTER DELETE ON runs" DROP_MANIFESTS
    "CREATE TRIGGER run_leaves_manifests AFTER UPDATE OF a_manifest, b_manifest ON "
    "runs" DROP_MANIFESTS "CREATE TABLE checkpoints ("
    "  run_id INTEGER PRIMARY KEY REFERENCES runs, distinct_hashes BLOB NOT NULL);";

json_t *run_row_write(const Run *run) {
    const Book *book = run->plan.book;
    json_auto_t *known = run_summary_json(run);
    origin_put(&run->origin, known);
    json_put(known, "conditions", json_from_hash(plan_conditions(&run->plan)));
    json_put(known, "points", json_integer(tally_total_points(&run->tally)));
    json_put(known, "spec", plan_to_stored_json(&run->plan));
    json_put(known, "book", book ? json_from_hash(book->hash) : json_null());
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (run->manifests[role])
            json_put(known, role == ROLE_A ? "a_manifest" : "b_manifest",
                     json_from_hash(hash_string(0, run->manifests[role])));
    return columns_write(&runs_table, run, known, json_object());
}

Run *run_row_read(const json_t *row) {
    AUTO(Run) *run = memory_new(1, sizeof *run);
    run->id = (int64_t)json_count_at(row, "id");
    run->origin = origin_from_json(row);
    json_auto_t *spec = json_loads(json_text_at(row, "spec"), 0, NULL);
    const bool ok =
        plan_from_json(spec, &run->plan) && columns_read(&runs_table, row, run) &&
        run->plan.most_points >= 1 && run->plan.most_points <= POINTS_LIMIT &&
        abs(run->tally.last_points) <= POINTS_LIMIT && run->tally.games <= run->plan.games &&
        (run->plan.book || str_equal(json_text_at(spec, "book"), json_text_at(row, "book")));
    run->manifests[ROLE_A] = str_copy(json_text_at(row, "a_files"));
    run->manifests[ROLE_B] = str_copy(json_text_at(row, "b_files"));
    run->plan.game_is_guessed = str_equal(json_text_at(row, "arena_version"), "2.0.0");
    return ok ? TAKE(run) : NULL;
}

json_t *store_run_json(Store *store, const Run *run, Error *error) {
    ForfeitSummary forfeits = {0};
    if (tally_forfeits(&run->tally) > 0 &&
        !store_summarise_forfeits(store, run->id, &forfeits, error))
        return NULL;
    json_t *causes = json_array();
    for (size_t i = 0; i < forfeits.count; i++) {
        const Forfeit *example = &forfeits.groups[i].example;
        json_t *cause = json_pack("{ss so so}", "role", role_names[example->role], "count",
                                  json_from_count(forfeits.groups[i].count), "game",
                                  json_from_count(example->game));
        columns_export(&forfeits_table, &example->violation, cause);
        json_array_append_new(causes, cause);
    }
    json_t *json = run_summary_json(run);
    json_put(json, "forfeit_causes", causes);
    columns_export(&runs_table, run, json);
    origin_put(&run->origin, json);
    AUTO(Text) command = {0};
    plan_write_command(&run->plan, run->plan.games, &command);
    json_put(json, "command", json_from_text(command.bytes));
    json_put(json, "suite", run->suite_id ? json_integer(run->suite_id) : json_null());
    return json;
}

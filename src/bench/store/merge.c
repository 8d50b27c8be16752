#include "bench/store/sql.h"
#include "bench/store/upkeep.h"

/* A table whose rows have a UUID, and the tables whose rows belong to one of them. */
typedef struct {
    const char *table;
    const char *key;      /* what other tables call its id */
    const char *progress; /* grows as it is worked on, so that a later copy replaces an earlier */
    const char *children[4];
} Family;

enum { SUITES, RUNS, BENCHMARKS, TRAININGS, TUNINGS, FAMILIES };

static const Family families[FAMILIES] = {
    [SUITES] = {"suites",
                "suite_id",
                "(SELECT count(*) FROM withdrawals WHERE suite_id = id) +"
                "(SELECT count(*) FROM suite_runs WHERE suite_id = id)",
                {"suite_runs", "withdrawals"}},
    [RUNS] = {"runs",
              "run_id",
              "2 * games + (status IN ('done', 'withdrawn'))",
              {"games", "forfeits", "checkpoints", "early_games"}},
    [BENCHMARKS] = {"benchmarks", "benchmark_id", "0", {"benchmark_figures"}},
    [TRAININGS] = {"trainings",
                   "training_id",
                   "(SELECT count(*) FROM training_points WHERE training_id = id)",
                   {"training_points"}},
    [TUNINGS] = {"tunings",
                 "tuning_id",
                 "(SELECT count(*) FROM tuning_points WHERE tuning_id = id) + (status = 'done')",
                 {"tuning_points"}},
};

typedef struct {
    int64_t from, to; /* its id there and here */
    bool wanted;
} Mapping;

typedef struct {
    Store *source, *target;
    Map mappings[FAMILIES]; /* by `from`, and in its order */
} Merge;

/* The mappings of the ids that a column holds, or NULL. */
static const Map *mappings_of(const Merge *merge, const char *table, const char *column) {
    for (size_t i = 0; i < FAMILIES; i++)
        if (str_equal(column, str_equal(table, families[i].table) ? "id" : families[i].key))
            return &merge->mappings[i];
    return NULL;
}

/* Copies the rows that `select` gives for `id`. Columns go by name, since an upgraded file has them
 * in another order. REPLACE sets off no trigger, so what hangs on a replaced row stays. */
static bool copy_rows(const Merge *merge, const char *table, const char *select, int64_t id,
                      Error *error) {
    sqlite3_stmt *query = sql_prepare(merge->source, select, sql_id(id), error);
    const int columns = sqlite3_column_count(query);
    AUTO_FREE const Map **holds = memory_new((size_t)columns, sizeof(Map *));
    AUTO(Text) sql = {0};
    text_format(&sql, "REPLACE INTO %s (", table);
    for (int column = 0; column < columns; column++) {
        const char *name = sqlite3_column_name(query, column);
        char *quoted = sqlite3_mprintf("%s\"%w\"", column ? ", " : "", name);
        holds[column] = mappings_of(merge, table, name);
        text_add(&sql, quoted);
        sqlite3_free(quoted);
    }
    for (int column = 0; column < columns; column++)
        text_format(&sql, "%s?%s", column ? ", " : ") VALUES (", column + 1 < columns ? "" : ")");
    AUTO(sqlite3_stmt) *insert = query ? sql_prepare(merge->target, sql.bytes, NULL, error) : NULL;
    bool ok = insert != NULL;
    while (sql_next(merge->source, query, &ok, error)) {
        for (int column = 0; column < columns; column++) {
            sqlite3_bind_value(insert, column + 1, sqlite3_column_value(query, column));
            if (!holds[column] || !sqlite3_column_int64(query, column))
                continue;
            /* The number of one that was deleted there means something else here. */
            const Mapping *mapping = map_find(holds[column], sql_text(query, column));
            sqlite3_bind_int64(insert, column + 1, mapping ? mapping->to : 0);
        }
        ok = sql_step(merge->target, insert, error);
    }
    return ok;
}

/* Gives each member of the source's family its id here, and says which are wanted. */
static bool map_family(Merge *merge, size_t index, MergeCounts *counts, Error *error) {
    const Family *family = &families[index];
    AUTO_FREE char *members =
        str_format("SELECT id, uuid, %s AS progress FROM %s", family->progress, family->table);
    AUTO_FREE char *in_order = str_format("%s ORDER BY id", members);
    AUTO_FREE char *by_uuid = str_format("%s WHERE uuid = ?", members);
    sqlite3_stmt *theirs = sql_prepare(merge->source, in_order, NULL, error);
    bool ok = true;
    while (sql_next(merge->source, theirs, &ok, error)) {
        json_auto_t *ours =
            sql_query(merge->target, by_uuid, json_pack("[o]", sql_value(theirs, 1)), error);
        const json_t *known = json_array_get(ours, 0);
        Mapping *mapping = map_at(&merge->mappings[index], sql_text(theirs, 0), Mapping);
        *mapping =
            (Mapping){sqlite3_column_int64(theirs, 0), .to = (int64_t)json_count_at(known, "id")};
        ok = known ||
             (ours && transaction_take_id(merge->target, family->table, &mapping->to, error));
        mapping->wanted =
            !known || (sqlite3_column_double(theirs, 2) > json_real_at(known, "progress") &&
                       !(index == RUNS && store_run_is_live(merge->target, mapping->to)));
        if (index != RUNS)
            counts->others += !known;
        else
            ++*(!known ? &counts->added : mapping->wanted ? &counts->extended : &counts->known);
    }
    return ok;
}

/* For a run that has just been copied. Its book is in the source's table, or else in its spec. */
static bool copy_book(const Merge *merge, int64_t run, Error *error) {
    json_auto_t *rows =
        sql_query(merge->target, "SELECT book FROM runs WHERE id = ?", sql_id(run), error);
    const json_t *hash = json_object_get(json_array_get(rows, 0), "book");
    AUTO(Book) *book = NULL;
    if (!json_is_string(hash))
        return rows && books_take_from_spec(merge->target, run, error);
    return books_load(merge->source, json_to_hash(hash), &book, error) &&
           (!book || books_save(merge->target, book, error));
}

static bool copy_member(const Merge *merge, size_t index, const Mapping *mapping, Error *error) {
    static const char manifests[] = "SELECT hash, text FROM runs JOIN manifests"
                                    "  ON hash IN (a_manifest, b_manifest) WHERE id = ?";
    const Family *family = &families[index];
    const Phrase own = phrase_format("SELECT * FROM %s WHERE id = ?", family->table);
    bool ok = copy_rows(merge, family->table, own.text, mapping->from, error);
    for (size_t i = 0; ok && i < COUNT_OF(family->children) && family->children[i]; i++) {
        const Phrase rows = phrase_format("FROM %s WHERE %s = ?", family->children[i], family->key);
        ok = sql_run(merge->target, phrase_format("DELETE %s", rows.text).text, sql_id(mapping->to),
                     error) &&
             copy_rows(merge, family->children[i], phrase_format("SELECT * %s", rows.text).text,
                       mapping->from, error);
    }
    return ok &&
           (index != RUNS || (copy_book(merge, mapping->to, error) &&
                              copy_rows(merge, "manifests", manifests, mapping->from, error)));
}

static bool merge_one(Store *target, const char *path, MergeCounts *counts, Error *error) {
    Merge merge = {.source = store_open(path, STORE_READ, NULL, error), .target = target};
    /* One snapshot of the source, which another process may be adding to. */
    bool ok = merge.source && sql_script(merge.source, "BEGIN", error);
    for (size_t family = 0; ok && family < FAMILIES; family++)
        ok = map_family(&merge, family, counts, error);
    for (size_t family = 0; family < FAMILIES; family++) {
        vector_for (entry, &merge.mappings[family]) {
            const Mapping *mapping = entry->value;
            ok = ok && (!mapping->wanted || copy_member(&merge, family, mapping, error));
        }
    }
    ok = ok && schema_mend_merged(target, merge.source, error);
    for (size_t family = 0; family < FAMILIES; family++)
        map_free(&merge.mappings[family]);
    store_close(merge.source);
    return ok;
}

bool store_merge(Store *store, char *const *paths, size_t count, MergeCounts *counts,
                 Error *error) {
    *counts = (MergeCounts){0};
    bool ok = transaction_begin(store, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = merge_one(store, paths[i], counts, error);
    return transaction_end(store, ok, error) || FAIL_WITHIN(error, "nothing was merged: ");
}

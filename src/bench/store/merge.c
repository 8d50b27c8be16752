#include "bench/store/sql.h"
#include "bench/store/upkeep.h"

/* A table whose rows have a UUID, and the tables whose rows belong to one of them. */
typedef struct {
    const char *table;
    const char *key;      /* what other tables call its id */
    const char *progress; /* grows as it is worked on, so that a later copy replaces an earlier */
    const char *children[3];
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
              {"games", "forfeits", "checkpoints"}},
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
    VECTOR(Mapping) mappings[FAMILIES]; /* in the order of `from` */
} Merge;

static int by_source_id(const void *id, const void *mapping) {
    const int64_t difference = *(const int64_t *)id - ((const Mapping *)mapping)->from;
    return (difference > 0) - (difference < 0);
}

/* The family whose ids a column holds, or FAMILIES. */
static size_t family_in(const char *table, const char *column) {
    size_t family = 0;
    while (family < FAMILIES && !str_equal(column, families[family].key) &&
           !(str_equal(column, "id") && str_equal(table, families[family].table)))
        family++;
    return family;
}

static void bind_column(const Merge *merge, size_t family, sqlite3_stmt *query, int column,
                        sqlite3_stmt *insert) {
    const int64_t id = family < FAMILIES ? sqlite3_column_int64(query, column) : 0;
    const Mapping *mapping =
        id ? bsearch(&id, merge->mappings[family].items, merge->mappings[family].count,
                     sizeof *mapping, by_source_id)
           : NULL;
    if (mapping)
        sqlite3_bind_int64(insert, column + 1, mapping->to);
    else if (id) /* it was deleted there, and its number means something else here */
        sqlite3_bind_int64(insert, column + 1, 0);
    else
        sqlite3_bind_value(insert, column + 1, sqlite3_column_value(query, column));
}

/* Columns go by name, since an upgraded file has them in another order. REPLACE sets off no
 * trigger, so what hangs on the row that it replaces stays. */
static bool pump(const Merge *merge, const char *table, sqlite3_stmt *query, Error *error) {
    const int columns = sqlite3_column_count(query);
    AUTO_FREE size_t *holds = memory_new((size_t)columns, sizeof *holds);
    AUTO(Text) sql = {0};
    text_format(&sql, "REPLACE INTO %s (", table);
    for (int column = 0; column < columns; column++) {
        const char *name = sqlite3_column_name(query, column);
        char *quoted = sqlite3_mprintf("%s\"%w\"", column ? ", " : "", name);
        holds[column] = family_in(table, name);
        text_add(&sql, quoted);
        sqlite3_free(quoted);
    }
    text_add(&sql, ") VALUES (?");
    text_repeat(&sql, ", ?", (size_t)columns - 1);
    text_add_char(&sql, ')');
    AUTO(sqlite3_stmt) *insert = sql_prepare(merge->target, sql.bytes, NULL, error);
    bool ok = insert != NULL;
    while (sql_next(merge->source, query, &ok, error)) {
        for (int column = 0; column < columns; column++)
            bind_column(merge, holds[column], query, column, insert);
        ok = sql_step(merge->target, insert, error);
    }
    return ok;
}

/* Replaces the rows of `table` whose `column` is the member's id. */
static bool copy_rows(const Merge *merge, const char *table, const char *column,
                      const Mapping *mapping, Error *error) {
    AUTO_FREE char *clear = str_format("DELETE FROM %s WHERE %s = ?", table, column);
    AUTO_FREE char *select = str_format("SELECT * FROM %s WHERE %s = ?", table, column);
    const bool cleared =
        str_equal(column, "id") || sql_run(merge->target, clear, sql_id(mapping->to), error);
    sqlite3_stmt *query =
        cleared ? sql_prepare(merge->source, select, sql_id(mapping->from), error) : NULL;
    return query && pump(merge, table, query, error);
}

static json_t *list_members(Store *store, const Family *family, Error *error) {
    AUTO_FREE char *sql = str_format("SELECT id, uuid, %s AS progress FROM %s ORDER BY id",
                                     family->progress, family->table);
    return sql_query(store, sql, NULL, error);
}

/* Gives each member of the source's family its id here, and says which are wanted. */
static bool map_members(Merge *merge, size_t family, const json_t *theirs, json_t *ours,
                        MergeCounts *counts, Error *error) {
    AUTO(Map) by_uuid = {0};
    for (size_t i = 0; i < json_array_size(ours); i++)
        *map_at(&by_uuid, json_text_at(json_array_get(ours, i), "uuid"), size_t) = i;
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(theirs); i++) {
        const json_t *row = json_array_get(theirs, i);
        const size_t *place = map_find(&by_uuid, json_text_at(row, "uuid"));
        const json_t *known = place ? json_array_get(ours, *place) : NULL;
        Mapping *mapping = vector_add(&merge->mappings[family],
                                      (Mapping){.from = (int64_t)json_count_at(row, "id"),
                                                .to = (int64_t)json_count_at(known, "id")});
        ok = known ||
             transaction_take_id(merge->target, families[family].table, &mapping->to, error);
        mapping->wanted =
            !known || (json_count_at(row, "progress") > json_count_at(known, "progress") &&
                       !(family == RUNS && store_run_is_live(merge->target, mapping->to)));
        if (family != RUNS)
            counts->others += !known;
        else if (known)
            ++*(mapping->wanted ? &counts->extended : &counts->known);
        else
            counts->added++;
    }
    return ok;
}

static bool map_family(Merge *merge, size_t family, MergeCounts *counts, Error *error) {
    json_auto_t *theirs = list_members(merge->source, &families[family], error);
    json_auto_t *ours = theirs ? list_members(merge->target, &families[family], error) : NULL;
    return ours && map_members(merge, family, theirs, ours, counts, error);
}

static bool copy_manifests(const Merge *merge, int64_t run, Error *error) {
    sqlite3_stmt *query =
        sql_prepare(merge->source,
                    "SELECT hash, text FROM runs JOIN manifests ON hash IN (a_manifest, b_manifest)"
                    "  WHERE id = ?",
                    sql_id(run), error);
    return query && pump(merge, "manifests", query, error);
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
    const Family *family = &families[index];
    bool ok = copy_rows(merge, family->table, "id", mapping, error);
    for (size_t i = 0; ok && i < COUNT_OF(family->children) && family->children[i]; i++)
        ok = copy_rows(merge, family->children[i], family->key, mapping, error);
    return ok && (index != RUNS || (copy_book(merge, mapping->to, error) &&
                                    copy_manifests(merge, mapping->from, error)));
}

static bool merge_one(Store *target, const char *path, MergeCounts *counts, Error *error) {
    Merge merge = {.source = store_open(path, STORE_READ, NULL, error), .target = target};
    /* One snapshot of the source, which another process may be adding to. */
    bool ok = merge.source && sql_script(merge.source, "BEGIN", error);
    for (size_t family = 0; ok && family < FAMILIES; family++)
        ok = map_family(&merge, family, counts, error);
    for (size_t family = 0; family < FAMILIES; family++)
        vector_for (mapping, &merge.mappings[family])
            ok = ok && (!mapping->wanted || copy_member(&merge, family, mapping, error));
    ok = ok && schema_mend_merged(target, merge.source, error);
    for (size_t family = 0; family < FAMILIES; family++)
        vector_free(&merge.mappings[family]);
    store_close(merge.source);
    return ok;
}

bool store_merge(Store *store, char *const *paths, size_t count, MergeCounts *counts,
                 Error *error) {
    *counts = (MergeCounts){0};
    if (!transaction_begin(store, error))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = merge_one(store, paths[i], counts, error);
    return transaction_end(store, ok, error) || FAIL_WITHIN(error, "nothing was merged: ");
}

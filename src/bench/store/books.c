#include "bench/store/sql.h"

const char books_schema[] =
    "CREATE TABLE books (hash TEXT PRIMARY KEY, text TEXT, path TEXT, lines INTEGER);"
    "CREATE INDEX runs_by_book ON runs (book) WHERE book IS NOT NULL;"
    "CREATE TRIGGER run_takes_book AFTER DELETE ON runs WHEN old.book IS NOT NULL BEGIN"
    "  DELETE FROM books WHERE hash = old.book"
    "    AND NOT EXISTS (SELECT 1 FROM runs WHERE book = old.book); END;";

static json_t *key(uint64_t hash) {
    return json_pack("[o]", json_from_hash(hash));
}

/* A book that has just been read in a new place is found there by its older runs too. */
static bool save_place(Store *store, const Book *book, Error *error) {
    return sql_run(store,
                   "INSERT INTO books (hash, path, lines) VALUES (?1, ?2, ?3)"
                   "  ON CONFLICT (hash) DO UPDATE SET path = ?2 WHERE ?4",
                   json_pack("[o o o i]", json_from_hash(book->hash), json_from_text(book->path),
                             json_from_count(book->lines), book->text != NULL),
                   error);
}

bool books_save(Store *store, const Book *book, Error *error) {
    if (book->path)
        return save_place(store, book, error);
    int64_t present = 0;
    if (!sql_integer(store, "SELECT count(*) FROM books WHERE hash = ?", key(book->hash), &present,
                     error) ||
        present)
        return present > 0;
    AUTO(sqlite3_stmt) *insert =
        sql_prepare(store, "INSERT INTO books (hash, text) VALUES (?, ?)", key(book->hash), error);
    if (insert)
        sqlite3_bind_text(insert, 2, book->text, -1, SQLITE_STATIC);
    return insert && sql_step(store, insert, error);
}

bool books_load(Store *store, uint64_t hash, Book **book, Error *error) {
    *book = NULL;
    for (size_t i = 0; i < BOOKS_KEPT && store->books[i]; i++) {
        if (store->books[i]->hash == hash) {
            *book = book_share(store->books[i]);
            return true;
        }
    }
    sqlite3_stmt *query =
        sql_prepare(store, "SELECT text, path, lines FROM books WHERE hash = ?", key(hash), error);
    bool ok = true;
    while (sql_next(store, query, &ok, error)) {
        Book *found =
            sqlite3_column_type(query, 1) == SQLITE_NULL
                ? book_new(str_copy(sql_text(query, 0)))
                : book_in_file(sql_text(query, 1), hash, (size_t)sqlite3_column_int64(query, 2));
        *book = found->hash == hash ? book_share(found) : NULL;
        book_release(found);
    }
    if (*book) {
        book_release(store->books[BOOKS_KEPT - 1]);
        for (size_t i = BOOKS_KEPT - 1; i > 0; i--)
            store->books[i] = store->books[i - 1];
        store->books[0] = book_share(*book);
    }
    return ok;
}

void books_forget(Store *store) {
    for (size_t i = 0; i < BOOKS_KEPT; i++) {
        book_release(store->books[i]);
        store->books[i] = NULL;
    }
}

/* A spec that makes no sense is left as it is. */
bool books_take_from_spec(Store *store, int64_t run, Error *error) {
    json_auto_t *rows = sql_query(store,
                                  "SELECT spec FROM runs WHERE id = ? AND book IS NULL"
                                  "  AND NOT instr(spec, '\"openings\":null')",
                                  sql_id(run), error);
    json_auto_t *json = json_loads(json_text_at(json_array_get(rows, 0), "spec"), 0, NULL);
    AUTO(Plan) plan = {0};
    if (!plan_from_json(json, &plan) || !plan.book)
        return rows != NULL;
    return books_save(store, plan.book, error) &&
           sql_update(store, "runs", run,
                      json_pack("{so so}", "spec", plan_to_stored_json(&plan), "book",
                                json_from_hash(plan.book->hash)),
                      error);
}

#include "bench/store/sql.h"

const char books_schema[] =
    "CREATE TABLE books (hash TEXT PRIMARY KEY, text TEXT, path TEXT, lines INTEGER);"
    "CREATE INDEX runs_by_book ON runs (book) WHERE book IS NOT NULL;"
    "CREATE TRIGGER run_takes_book AFTER DELETE ON runs WHEN old.book IS NOT NULL BEGIN"
    "  DELETE FROM books WHERE hash = old.book"
    "    AND NOT EXISTS (SELECT 1 FROM runs WHERE book = old.book); END;";

enum { BOOKS_KEPT = 4 };

/* A book that has just been read in a new place is found there by its older runs too. */
bool books_save(Store *store, const Book *book, Error *error) {
    AUTO(sqlite3_stmt) *insert = sql_prepare(
        store,
        "INSERT INTO books (hash, path, lines, text) VALUES (?1, ?2, nullif(?3, 0), ?5)"
        "  ON CONFLICT (hash) DO UPDATE SET path = ?2 WHERE ?4",
        json_pack("[o o o b]", json_from_hash(book->hash), json_from_text(book->path),
                  json_from_count(book->path ? book->lines : 0), book->path && book->text),
        error);
    if (insert && !book->path)
        sqlite3_bind_text(insert, 5, book->text, -1, SQLITE_STATIC);
    return insert && sql_step(store, insert, error);
}

static bool read_book(Store *store, uint64_t hash, Book **book, Error *error) {
    sqlite3_stmt *query = sql_prepare(store, "SELECT text, path, lines FROM books WHERE hash = ?",
                                      json_pack("[o]", json_from_hash(hash)), error);
    bool ok = true;
    while (sql_next(store, query, &ok, error))
        *book =
            sqlite3_column_type(query, 1) == SQLITE_NULL
                ? book_new(str_copy(sql_text(query, 0)))
                : book_in_file(sql_text(query, 1), hash, (size_t)sqlite3_column_int64(query, 2));
    return ok;
}

bool books_load(Store *store, uint64_t hash, Book **book, Error *error) {
    if (store->books.count >= BOOKS_KEPT && !map_find(&store->books, number_hex(hash).text))
        books_forget(store);
    Book **kept = map_at(&store->books, number_hex(hash).text, Book *);
    const bool ok = *kept || read_book(store, hash, kept, error);
    *book = *kept && (*kept)->hash == hash ? book_share(*kept) : NULL;
    return ok;
}

void books_forget(Store *store) {
    vector_for (kept, &store->books)
        book_release(*(Book **)kept->value);
    map_free(&store->books);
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

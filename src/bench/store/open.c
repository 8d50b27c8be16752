/* Opening a database: recognising it, creating it, and sharing it with other processes. */
#include "bench/store/sql.h"

#include <errno.h>
#include <sys/stat.h>

enum { CHECKPOINT_PAGES = 1000 };

static bool refuse_foreign(const char *path, Error *error) {
    return FAIL_INPUT(error, "%s is not an arena database", path);
}

/* Looks at the file before SQLite does, which would take a short one for an empty database. */
static bool check_file(const char *path, StoreMode mode, Error *error) {
    if (!*path)
        return FAIL_INPUT(error, "the name of the database is empty");
    if (access(path, F_OK) != 0 && mode == STORE_CREATE)
        return file_make_parents(path, error);
    if (access(path, F_OK) != 0)
        return FAIL_INPUT(
            error, "there is no database at %s; play a match first, or name one with --db", path);
    const DatabaseHeader header = database_files_header(path);
    if (header == HEADER_UNREADABLE)
        return FAIL_SYSTEM(error, "cannot open the database %s: %s", path, strerror(errno));
    const bool is_side_file = header == HEADER_EMPTY && database_files_include(path);
    return (header != HEADER_OTHER && !is_side_file) || refuse_foreign(path, error);
}

/* Through a URI, with the path escaped, so that no file name means anything special to SQLite. */
static bool connect(Store *store, int flags, const char *parameters, Error *error) {
    AUTO(Text) uri = {0};
    text_add(&uri, store->path[0] == '/' ? "file://" : "file:./");
    for (const char *at = store->path; *at; at++)
        text_format(&uri, strchr("%?#", *at) ? "%%%02X" : "%c", *at);
    text_add(&uri, parameters);
    sqlite3_close(store->db);
    flags |= SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri.bytes, &store->db, flags, NULL) != SQLITE_OK)
        return sql_fail(store, error);
    sqlite3_busy_handler(store->db, sql_wait, store);
    str_replace(&store->real_path, sqlite3_db_filename(store->db, "main"));
    return true;
}

/* Refuses anything but an arena database that this version knows, or an empty one. */
static bool recognise(Store *store, bool *empty, Error *error) {
    json_auto_t *rows = sql_query(store,
                                  "SELECT *, (SELECT count(*) FROM sqlite_master) AS objects"
                                  "  FROM pragma_application_id, pragma_user_version",
                                  NULL, error);
    if (!rows)
        return false;
    const json_t *row = json_array_get(rows, 0);
    const uint64_t application = json_count_at(row, "application_id");
    const uint64_t version = json_count_at(row, "user_version");
    *empty = application == 0 && version == 0 && json_count_at(row, "objects") == 0;
    if (!*empty && application != DATABASE_APPLICATION_ID)
        return refuse_foreign(store->path, error);
    return version <= SCHEMA_VERSION ||
           FAIL_INPUT(error,
                      "%s was written by a newer arena (format %d; this one knows %d); "
                      "upgrade arena",
                      store->path, (int)version, SCHEMA_VERSION);
}

/* The write-ahead log lets readers and a writer work at once. The switch to it is one of the few
 * places where SQLite reports a lock without calling the busy handler. */
static bool use_write_ahead_log(Store *store, Error *error) {
    for (int attempts = 0;; attempts++) {
        const int code = sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
        if (code != SQLITE_BUSY || !sql_wait(store, attempts))
            return code == SQLITE_OK || sql_fail(store, error);
    }
}

/* In the place of SQLite's own rule. It is called from a commit, and so under the writing claim:
 * SQLite up to 3.51.2 can lose pages if one process checkpoints while another writes. */
static int checkpoint_if_due(void *store, sqlite3 *db, const char *name, int pages) {
    if (pages >= CHECKPOINT_PAGES && !claims_is_frozen(store))
        sqlite3_wal_checkpoint(db, name);
    return SQLITE_OK;
}

/* Before the log is turned on, so that the file's own header shows whose it is. Large pages make a
 * game's row cheaper to write. */
static bool create(Store *store, Error *error) {
    bool empty = false;
    return sql_script(store, "PRAGMA page_size = 16384; BEGIN IMMEDIATE", error) &&
           sql_end(store,
                   recognise(store, &empty, error) && (!empty || schema_complete(store, error)),
                   error);
}

static bool may_not_write(const char *path) {
    return access(path, W_OK) != 0 && errno != ENOENT;
}

/* A program that read the database while it was write-protected may have left its side files so. */
static bool unprotect_side_file(const Store *store, const char *ending, Error *error) {
    AUTO_FREE char *path = str_format("%s%s", store->real_path, ending);
    struct stat database;
    if (may_not_write(path) && stat(store->real_path, &database) == 0)
        chmod(path, database.st_mode & 0666);
    return !may_not_write(path) ||
           FAIL_SYSTEM(error,
                       "cannot write %s: %s; if another user's program left it, have "
                       "them make it writable",
                       path, strerror(errno));
}

static bool open_for_writing(Store *store, Error *error) {
    if (may_not_write(store->path))
        return FAIL_SYSTEM(error,
                           "database %s: %s; check that you may write to the file and its folder, "
                           "or use another --db",
                           store->path, strerror(errno));
    bool empty = false;
    const bool ok = connect(store, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, "", error) &&
                    unprotect_side_file(store, "-wal", error) &&
                    unprotect_side_file(store, "-shm", error) && recognise(store, &empty, error) &&
                    (!empty || create(store, error)) && use_write_ahead_log(store, error) &&
                    sql_script(store, "PRAGMA synchronous = NORMAL", error) &&
                    schema_stand_in(store, error);
    if (ok)
        sqlite3_wal_hook(store->db, checkpoint_if_due, store);
    return ok;
}

static bool has_side_file(const Store *store, const char *ending) {
    AUTO_FREE char *path = str_format("%s%s", store->real_path, ending);
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

/* SQLite would make a log and its index even to read, and could not remove them again. */
static bool connect_leaving_nothing(Store *store, Error *error) {
    if (!connect(store, SQLITE_OPEN_READONLY, "", error))
        return false;
    claims_freeze(store);
    if (!has_side_file(store, "-wal"))
        return connect(store, SQLITE_OPEN_READONLY, "?immutable=1", error);
    if (has_side_file(store, "-shm"))
        return true;
    /* A log that was copied without its index, which this mode builds in memory. */
    return connect(store, SQLITE_OPEN_READONLY, "?vfs=unix-none", error) &&
           sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL) == SQLITE_OK &&
           sql_script(store, "PRAGMA locking_mode = EXCLUSIVE", error);
}

/* As in a read-only folder, or on a full disk. */
static bool could_not_make_side_files(const Store *store) {
    const int code = sqlite3_errcode(store->db) & 0xFF;
    return code == SQLITE_READONLY || code == SQLITE_CANTOPEN || code == SQLITE_IOERR;
}

static bool open_for_reading(Store *store, Error *error) {
    bool empty = false;
    /* Read-write where allowed, because only such a connection removes the side files again. */
    const bool writable = !may_not_write(store->path);
    bool ok = writable && connect(store, SQLITE_OPEN_READWRITE, "", error) &&
              recognise(store, &empty, error);
    if (!ok && (!writable || could_not_make_side_files(store))) {
        *error = (Error){ERROR_NONE, ""};
        ok = connect_leaving_nothing(store, error) && recognise(store, &empty, error);
    }
    if (ok && empty)
        return FAIL_INPUT(error, "the database %s is empty; play a match first", store->path);
    return ok && schema_stand_in(store, error) &&
           sql_script(store, "PRAGMA query_only = ON", error);
}

Store *store_open(const char *path, StoreMode mode, const Sink *sink, Error *error) {
    if (!check_file(path, mode, error))
        return NULL;
    AUTO(Store) *store = memory_new(1, sizeof *store);
    *store = (Store){.path = str_copy(path), .claims = -1, .sink = sink};
    const bool ok = (mode == STORE_READ ? open_for_reading : open_for_writing)(store, error);
    return ok ? TAKE(store) : NULL;
}

void store_close(Store *store) {
    if (!store)
        return;
    /* The last to close checkpoints, under a lock of SQLite's that keeps every writer out. */
    if (store->db && store->real_path && claims_is_frozen(store))
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_close(store->db);
    books_forget(store);
    if (store->claims >= 0)
        close(store->claims);
    free(store->real_path);
    free(store->path);
    free(store);
}

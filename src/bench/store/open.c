/* Opening a database: recognising it, creating it, and sharing it with other processes. */
#include "base/clock.h"
#include "base/file.h"
#include "base/number.h"
#include "base/str.h"
#include "bench/store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char sqlite_magic[16] = "SQLite format 3";

static double lock_patience(void) {
    const char *text = getenv("ARENA_LOCK_WAIT");
    double seconds = 20;
    if (text)
        number_parse_seconds(text, 0, 86400, &seconds, &(Error){0});
    return seconds;
}

/* SQLite's own handler backs off to a tenth of a second, and would rarely find the short gaps
 * between the batches of another arena that is writing flat out. */
static int wait_for_lock(void *context, int attempts) {
    Store *store = context;
    if (attempts == 0)
        store->busy_since = clock_seconds();
    clock_sleep(0.0005);
    return clock_seconds() - store->busy_since < lock_patience();
}

static bool refuse_foreign(const char *path, Error *error) {
    return FAIL_INPUT(error, "%s is not an arena database", path);
}

/* Looks at the file before SQLite does, which would take a short one for an empty database. */
static bool check_file(const char *path, StoreMode mode, Error *error) {
    struct stat status;
    if (!*path)
        return FAIL_INPUT(error, "the name of the database is empty");
    if (stat(path, &status) != 0)
        return mode == STORE_CREATE
                   ? file_make_parents(path, error)
                   : FAIL_INPUT(error,
                                "there is no database at %s; play a match first, or name "
                                "one with --db",
                                path);
    if (!S_ISREG(status.st_mode))
        return refuse_foreign(path, error);
    char magic[sizeof sqlite_magic] = "";
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return FAIL_SYSTEM(error, "cannot open the database %s: %s", path, strerror(errno));
    const ssize_t got = read(file, magic, sizeof magic);
    close(file);
    return got == 0 || memcmp(magic, sqlite_magic, sizeof magic) == 0 ||
           refuse_foreign(path, error);
}

/* Through a URI, with the path escaped, so that no file name means anything special to SQLite. */
static bool connect(Store *store, int flags, const char *parameters, Error *error) {
    Text uri = {0};
    text_add(&uri, store->path[0] == '/' ? "file://" : "file:./");
    for (const char *at = store->path; *at; at++)
        text_format(&uri, strchr("%?#", *at) ? "%%%02X" : "%c", *at);
    text_add(&uri, parameters);
    sqlite3_close(store->db);
    const int code =
        sqlite3_open_v2(uri.bytes, &store->db, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    text_free(&uri);
    if (code != SQLITE_OK)
        return sql_fail(store, error);
    sqlite3_busy_handler(store->db, wait_for_lock, store);
    return true;
}

/* Refuses anything but an arena database that this version knows, or an empty one. */
static bool recognise(Store *store, bool *empty, Error *error) {
    json_t *rows = sql_query(store,
                             "SELECT *, (SELECT count(*) FROM sqlite_master) AS objects"
                             "  FROM pragma_application_id, pragma_user_version",
                             NULL, error);
    if (!rows)
        return false;
    const json_t *row = json_array_get(rows, 0);
    const uint64_t application = json_count_at(row, "application_id");
    const uint64_t version = json_count_at(row, "user_version");
    *empty = application == 0 && version == 0 && json_count_at(row, "objects") == 0;
    json_decref(rows);
    if (!*empty && application != SCHEMA_APPLICATION_ID)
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
        if (code != SQLITE_BUSY || !wait_for_lock(store, attempts))
            return code == SQLITE_OK || sql_fail(store, error);
    }
}

static bool create_if_still_empty(Store *store, Error *error) {
    bool empty = false;
    return sql_begin(store, error) &&
           sql_end(store,
                   recognise(store, &empty, error) && (!empty || schema_create(store, error)),
                   error);
}

/* Large pages make a game's row cheaper to write. The size takes effect only in a new file. */
static bool open_for_writing(Store *store, Error *error) {
    bool empty = false;
    return connect(store, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, "", error) &&
           recognise(store, &empty, error) &&
           sql_script(store, "PRAGMA page_size = 16384", error) &&
           use_write_ahead_log(store, error) &&
           sql_script(store, "PRAGMA synchronous = NORMAL", error) &&
           (!empty || create_if_still_empty(store, error));
}

/* Even a reader makes files beside the database. Where it cannot (a read-only folder, a full
 * disk) and no log is waiting to be read, the file alone is the whole truth. */
static bool needs_no_log(const Store *store) {
    const int code = sqlite3_errcode(store->db) & 0xFF;
    char *log = str_format("%s-wal", store->path);
    struct stat status;
    const bool no_log = stat(log, &status) != 0 || status.st_size == 0;
    free(log);
    return no_log && (code == SQLITE_READONLY || code == SQLITE_CANTOPEN || code == SQLITE_IOERR);
}

static bool open_for_reading(Store *store, Error *error) {
    bool empty = false;
    /* Read-write where allowed, because only such a connection removes those files again. */
    bool ok = connect(store, SQLITE_OPEN_READWRITE, "", error) && recognise(store, &empty, error);
    if (!ok && needs_no_log(store)) {
        *error = (Error){ERROR_NONE, ""};
        ok = connect(store, SQLITE_OPEN_READONLY, "?immutable=1", error) &&
             recognise(store, &empty, error);
    }
    if (ok && empty)
        return FAIL_INPUT(error, "the database %s is empty; play a match first", store->path);
    return ok && sql_script(store, "PRAGMA query_only = ON", error);
}

Store *store_open(const char *path, StoreMode mode, Error *error) {
    if (!check_file(path, mode, error))
        return NULL;
    Store *store = memory_new(1, sizeof *store);
    store->path = str_copy(path);
    store->claims = -1;
    store->warnings = json_object();
    if (mode == STORE_READ ? open_for_reading(store, error) : open_for_writing(store, error))
        return store;
    store_close(store);
    return NULL;
}

void store_warn_with(Store *store, StoreWarner *warn) {
    store->warn = warn;
}

void store_close(Store *store) {
    if (!store)
        return;
    sqlite3_close(store->db);
    if (store->claims >= 0)
        close(store->claims);
    json_decref(store->warnings);
    free(store->path);
    free(store);
}

#include "support/faulty_disk.h"

#include "support/scratch.h"
#include "support/support.h"

#include <sqlite3.h>

/* ---- The disk: SQLite's own VFS, with a count before each call that can fail ---- */

typedef enum { FAULT_NONE, FAULT_ONCE, FAULT_LASTING } Fault;

static struct {
    Fault fault;
    int calls_left; /* the one that takes this to 0 fails */
    int open_files;
    bool read_failed;
    sqlite3_vfs *real;
} disk;

/* Comes after the real VFS's part of each file. */
typedef struct {
    const sqlite3_io_methods *real;
    sqlite3_io_methods own;
} Methods;

static Methods *methods_of(sqlite3_file *file) {
    return (Methods *)((char *)file + disk.real->szOsFile);
}

static bool fails(void) {
    return disk.fault == FAULT_ONCE ? --disk.calls_left == 0
                                    : disk.fault == FAULT_LASTING && --disk.calls_left <= 0;
}

static int read_file(sqlite3_file *file, void *bytes, int size, sqlite3_int64 at) {
    if (disk.fault != FAULT_ONCE || !fails())
        return methods_of(file)->real->xRead(file, bytes, size, at);
    disk.read_failed = true;
    return SQLITE_IOERR_READ;
}

/* A write that fails is torn: its first half reaches the file. */
static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 at) {
    if (!fails())
        return methods_of(file)->real->xWrite(file, bytes, size, at);
    if (disk.calls_left == 0)
        methods_of(file)->real->xWrite(file, bytes, size / 2, at);
    return disk.fault == FAULT_ONCE ? SQLITE_IOERR_WRITE : SQLITE_FULL;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size) {
    return fails() ? SQLITE_IOERR_TRUNCATE : methods_of(file)->real->xTruncate(file, size);
}

/* The power stays on, so there is no need to wait for the real one. */
static int sync_file(sqlite3_file *file, int flags) {
    return fails() ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static int map_index(sqlite3_file *file, int page, int size, int grow, void volatile **memory) {
    *memory = NULL;
    return fails() ? SQLITE_IOERR_SHMSIZE
                   : methods_of(file)->real->xShmMap(file, page, size, grow, memory);
}

static int close_file(sqlite3_file *file) {
    disk.open_files--;
    return methods_of(file)->real->xClose(file);
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *got) {
    file->pMethods = NULL;
    const int code =
        fails() ? SQLITE_CANTOPEN : disk.real->xOpen(disk.real, name, file, flags, got);
    if (!file->pMethods)
        return code;
    Methods *methods = methods_of(file);
    *methods = (Methods){file->pMethods, *file->pMethods};
    methods->own.xRead = read_file;
    methods->own.xWrite = write_file;
    methods->own.xTruncate = truncate_file;
    methods->own.xSync = sync_file;
    methods->own.xShmMap = methods->real->xShmMap ? map_index : NULL;
    methods->own.xClose = close_file;
    file->pMethods = &methods->own;
    disk.open_files++;
    return code;
}

static int delete_file(sqlite3_vfs *vfs, const char *name, int sync) {
    return fails() ? SQLITE_IOERR_DELETE : disk.real->xDelete(disk.real, name, false);
}

static void install_disk(void) {
    static sqlite3_vfs vfs;
    if (disk.real)
        return;
    disk.real = sqlite3_vfs_find(NULL);
    vfs = *disk.real;
    vfs.zName = "faulty";
    vfs.szOsFile += (int)sizeof(Methods);
    vfs.xOpen = open_file;
    vfs.xDelete = delete_file;
    assert_int_equal(sqlite3_vfs_register(&vfs, true), SQLITE_OK);
}

/* ---- Looking at a database, without the store ---- */

static sqlite3 *connect(const char *path) {
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, NULL), SQLITE_OK);
    return db;
}

static void add_rows(sqlite3 *db, const char *sql, Text *rows) {
    for (sqlite3_stmt *query = NULL; *sql;) {
        if (sqlite3_prepare_v2(db, sql, -1, &query, &sql) != SQLITE_OK)
            fail_msg("%s", sqlite3_errmsg(db));
        const int columns = sqlite3_column_count(query);
        while (sqlite3_step(query) == SQLITE_ROW) {
            for (int i = 0; i < columns; i++) {
                const void *bytes = sqlite3_column_blob(query, i);
                text_add_bytes(rows, bytes ? bytes : "", (size_t)sqlite3_column_bytes(query, i));
                text_add_char(rows, i + 1 < columns ? '|' : '\n');
            }
        }
        assert_int_equal(sqlite3_finalize(query), SQLITE_OK);
    }
}

void assert_rows(const char *database, const char *sql, const char *expected) {
    sqlite3 *db = connect(database);
    AUTO(Text) rows = {0};
    add_rows(db, sql, &rows);
    sqlite3_close(db);
    assert_string_equal(text_string(&rows), expected);
}

/* The rows of `sql`, or if that is NULL all that there is. The file must be sound. */
static Text contents(const char *path, const char *sql) {
    sqlite3 *db = connect(path);
    AUTO(Text) everything = {0};
    Text rows = {0};
    add_rows(db, "PRAGMA integrity_check", &rows);
    assert_string_equal(text_string(&rows), "ok\n");
    add_rows(db, "SELECT 'SELECT * FROM ' || name || ';' FROM sqlite_master WHERE type = 'table'",
             &everything);
    text_add(&everything, "PRAGMA user_version; SELECT sql FROM sqlite_master ORDER BY name");
    add_rows(db, sql ? sql : everything.bytes, &rows);
    sqlite3_close(db);
    return rows;
}

static bool same(const Text *a, const Text *b) {
    return a->length == b->length && memcmp(text_string(a), text_string(b), a->length) == 0;
}

const char *copy_database(const char *from, const char *name) {
    const char *path = scratch_path(name);
    unlink(path);
    AUTO(FILE) *source = fopen(from, "rb");
    FILE *copy = fopen(path, "wb");
    assert_true(source && copy);
    char bytes[1 << 16];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, source)) > 0;)
        assert_int_equal(fwrite(bytes, 1, size, copy), size);
    assert_int_equal(fclose(copy), 0);
    return path;
}

/* ---- The trials ---- */

typedef struct {
    const Scenario *scenario;
    const char *path;
    Text before, after; /* the work, when nothing fails */
    int points, failures;
} Trials;

static void start_afresh(const Trials *trials) {
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        AUTO_FREE char *path = str_format("%s%s", trials->path, endings[i]);
        unlink(path);
    }
    if (trials->scenario->start)
        copy_database(trials->scenario->start, "trial.db");
}

static Store *must_open(const char *path) {
    Error error;
    Store *store = store_open(path, STORE_CREATE, NULL, &error);
    if (!store)
        fail_msg("%s", error.message);
    return store;
}

static void must_work(const Scenario *scenario, Store *store) {
    Error error;
    if (!scenario->work(store, &error))
        fail_msg("%s", error.message);
}

static void assert_names_cause(const Error *error) {
    const char *message = error->message;
    if (error->kind != ERROR_SYSTEM || !strstr(message, ".db: ") ||
        !(strstr(message, "disk I/O error") || strstr(message, "disk is full") ||
          strstr(message, "unable to open")))
        fail_msg("\"%s\" does not name the database and the cause", message);
    if (disk.read_failed && strstr(message, "disk space"))
        fail_msg("\"%s\" blames a full disk for a failed read", message);
}

/* Returns false if the work has fewer calls than `point`. */
static bool try_point(Trials *trials, Fault fault, int point) {
    const Scenario *scenario = trials->scenario;
    start_afresh(trials);
    disk.fault = fault;
    disk.calls_left = point;
    disk.read_failed = false;
    Error error = {ERROR_NONE, ""};
    Store *store = store_open(trials->path, STORE_CREATE, NULL, &error);
    const bool ok = store && scenario->work(store, &error);
    /* After a passing fault, the same connection has to be fit to go on. */
    if (ok || fault == FAULT_LASTING)
        store_close(TAKE(store));
    disk.fault = FAULT_NONE;
    if (!ok)
        assert_names_cause(&error);

    store = store ? store : must_open(trials->path);
    AUTO(Text) left = contents(trials->path, scenario->outcome);
    if (!same(&left, &trials->after)) {
        if (ok || !(scenario->outcome || same(&left, &trials->before)))
            fail_msg("fault %d at call %d: only a part is stored (%s)", fault, point,
                     error.message);
        must_work(scenario, store);
        AUTO(Text) mended = contents(trials->path, scenario->outcome);
        if (!same(&mended, &trials->after))
            fail_msg("fault %d at call %d: going on gives another result", fault, point);
    }
    store_close(store);
    assert_int_equal(disk.open_files, 0);
    trials->failures += !ok;
    return disk.calls_left <= 0;
}

const char *assert_survives_faults(const Scenario *scenario) {
    install_disk();
    Trials trials = {scenario, scratch_path("trial.db")};
    start_afresh(&trials);
    Store *store = must_open(trials.path);
    trials.before = contents(trials.path, scenario->outcome);
    must_work(scenario, store);
    store_close(store);
    trials.after = contents(trials.path, scenario->outcome);
    assert_false(same(&trials.before, &trials.after));

    const int stride = getenv("ARENA_EVERY_FAULT") ? 1 : scenario->stride;
    for (Fault fault = FAULT_ONCE; fault <= FAULT_LASTING; fault++)
        for (int point = fault == FAULT_ONCE ? 1 + stride / 2 : stride;
             try_point(&trials, fault, point); point += stride)
            trials.points++;
    print_message("%d faults, of which %d stopped the work\n", trials.points, trials.failures);
    assert_true(trials.failures > 0);
    text_free(&trials.before);
    text_free(&trials.after);
    return trials.path;
}

/* The claims of processes that share a database, among them that of the one which is writing. */
#include "bench/store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

/* Run N has byte N, suite N the byte N past SUITE_BYTES, and a tuning likewise. */
#define SUITE_BYTES (INT64_C(1) << 40)
#define TUNING_BYTES (3 * SUITE_BYTES)
#define WRITING_BYTE (2 * SUITE_BYTES)
#define QUEUE_BYTE (WRITING_BYTE + 1)
#define FROZEN_BYTE (WRITING_BYTE + 2)

/* Makes the file, or mends it, so that whoever may write to the database may write to it too. Only
 * its owner can change its mode or group, and only root its owner. */
static void match_database(const Store *store, const char *path) {
    struct stat database;
    AUTO_CLOSE const int file = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (file >= 0 && stat(store->real_path, &database) == 0 &&
        fchmod(file, database.st_mode & 0666) == 0) {
        const int refused =
            fchown(file, geteuid() == 0 ? database.st_uid : (uid_t)-1, database.st_gid);
        (void)refused;
    }
}

static bool open_claims(Store *store, bool to_claim) {
    if (store->claims < 0 || (to_claim && (fcntl(store->claims, F_GETFL) & O_RDWR) == 0)) {
        AUTO_FREE char *path = str_format("%s-lock", store->real_path);
        if (store->claims >= 0)
            close(store->claims);
        if (to_claim)
            match_database(store, path);
        store->claims = open(path, (to_claim ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    }
    return store->claims >= 0;
}

static bool set(Store *store, int64_t byte, short type) {
    struct flock lock = {.l_type = type, .l_start = byte, .l_len = 1};
    return open_claims(store, type == F_WRLCK) && fcntl(store->claims, F_OFD_SETLK, &lock) == 0;
}

/* Why `set` has just failed. */
static bool was_taken(const Store *store) {
    return store->claims >= 0 && (errno == EAGAIN || errno == EACCES);
}

static bool is_taken(Store *store, int64_t byte) {
    struct flock lock = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    return open_claims(store, false) && fcntl(store->claims, F_OFD_GETLK, &lock) == 0 &&
           lock.l_type != F_UNLCK;
}

static bool cannot_lock(const Store *store, Error *error) {
    return FAIL_SYSTEM(error,
                       "cannot lock %s-lock: %s; check that you may write to it and its folder",
                       store->real_path, strerror(errno));
}

static bool take(Store *store, const char *what, int64_t id, int64_t byte, Error *error) {
    if (set(store, byte, F_WRLCK))
        return true;
    return was_taken(store)
               ? FAIL_INPUT(error, "%s %" PRId64 " is still going in another process", what, id)
               : cannot_lock(store, error);
}

bool claims_take(Store *store, int64_t id, Error *error) {
    return take(store, "run", id, id, error);
}

bool store_claim_suite(Store *store, int64_t id, Error *error) {
    return take(store, "suite", id, SUITE_BYTES + id, error);
}

bool store_claim_tuning(Store *store, int64_t id, Error *error) {
    return take(store, "tuning", id, TUNING_BYTES + id, error);
}

void store_release_run(Store *store, int64_t id) {
    set(store, id, F_UNLCK);
}

bool store_run_is_live(Store *store, int64_t id) {
    return is_taken(store, id);
}

bool claims_suite_is_live(Store *store, int64_t id) {
    return is_taken(store, SUITE_BYTES + id);
}

static bool wait_for(Store *store, int64_t byte, Error *error) {
    for (int attempts = 0; !set(store, byte, F_WRLCK); attempts++) {
        if (!was_taken(store))
            return cannot_lock(store, error);
        if (!sql_wait(store, attempts))
            return FAIL_SYSTEM(error,
                               "database %s: another arena keeps it locked; let that one finish, "
                               "or use another --db",
                               store->path);
    }
    return true;
}

/* The writer alone writes and checkpoints. Whoever is next holds the queue's byte, so a process
 * that writes flat out cannot push in. */
bool transaction_begin(Store *store, Error *error) {
    if (store->depth++ > 0)
        return true;
    const bool has_turn =
        wait_for(store, QUEUE_BYTE, error) && wait_for(store, WRITING_BYTE, error);
    set(store, QUEUE_BYTE, F_UNLCK);
    return (has_turn && sql_script(store, "BEGIN IMMEDIATE", error) &&
            (store->current || schema_upgrade(store, error))) ||
           transaction_end(store, false, error);
}

bool transaction_end(Store *store, bool ok, Error *error) {
    if (store->depth == 0 || --store->depth > 0)
        return ok;
    const bool committed = sql_end(store, ok, error);
    store->current |= committed;
    set(store, WRITING_BYTE, F_UNLCK);
    return committed;
}

void claims_freeze(Store *store) {
    set(store, FROZEN_BYTE, F_RDLCK);
}

bool claims_is_frozen(Store *store) {
    return is_taken(store, FROZEN_BYTE);
}

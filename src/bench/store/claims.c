#include "bench/store/claims.h"

#include "base/str.h"
#include "bench/store/suites.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

/* Where the bytes of the suites begin. */
#define SUITE_BYTES (INT64_C(1) << 40)

static bool open_claims(Store *store, int flags) {
    if (store->claims < 0) {
        char *path = str_format("%s-lock", sqlite3_db_filename(store->db, "main"));
        const bool writer = !sqlite3_db_readonly(store->db, "main");
        store->claims = open(path, (writer ? O_RDWR : O_RDONLY) | O_CLOEXEC | flags, 0666);
        free(path);
    }
    return store->claims >= 0;
}

static struct flock lock_on(int64_t id, short type) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = id, .l_len = 1};
}

static bool take(Store *store, const char *what, int64_t id, int64_t byte, Error *error) {
    struct flock lock = lock_on(byte, F_WRLCK);
    if (open_claims(store, O_CREAT) && fcntl(store->claims, F_OFD_SETLK, &lock) == 0)
        return true;
    if (store->claims >= 0 && (errno == EAGAIN || errno == EACCES))
        return FAIL_INPUT(error, "%s %" PRId64 " is still going in another process", what, id);
    return FAIL_SYSTEM(error, "cannot lock %s-lock: %s", store->path, strerror(errno));
}

bool claims_take(Store *store, int64_t id, Error *error) {
    return take(store, "run", id, id, error);
}

bool store_claim_suite(Store *store, int64_t id, Error *error) {
    return take(store, "suite", id, SUITE_BYTES + id, error);
}

void store_release_run(Store *store, int64_t id) {
    struct flock lock = lock_on(id, F_UNLCK);
    if (store->claims >= 0)
        fcntl(store->claims, F_OFD_SETLK, &lock);
}

bool store_run_is_live(Store *store, int64_t id) {
    struct flock lock = lock_on(id, F_RDLCK);
    return open_claims(store, 0) && fcntl(store->claims, F_OFD_GETLK, &lock) == 0 &&
           lock.l_type != F_UNLCK;
}

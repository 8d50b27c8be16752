#include "bench/build/build_cache.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/output.h"
#include "bench/identity/reading.h"
#include "process/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

enum { KEPT_SECONDS = 14 * 24 * 3600, KEY_DIGITS = 16 };

char *build_cache_entry(uint64_t key, Error *error) {
    static const char *const places[][2] = {
        {"ARENA_CACHE", ""}, {"XDG_CACHE_HOME", "/arena"}, {"HOME", "/.cache/arena"}};
    AUTO_FREE char *folder = NULL;
    for (size_t i = 0; !folder && i < COUNT_OF(places); i++) {
        const char *value = getenv(places[i][0]);
        folder = value && *value ? str_format("%s%s/builds", value, places[i][1]) : NULL;
    }
    /* Some CI systems keep only caches that are inside the working tree. */
    AUTO_FREE char *ignore = file_path_in(folder, ".gitignore");
    if (folder ? access(ignore, F_OK) == 0 || output_write(ignore, &output_own, "*\n", 2, error)
               : FAIL_SYSTEM(error, "there is no home folder")) {
        AUTO_FREE char *absolute = file_real_path(folder);
        return file_path_in(absolute, number_hex(key).text);
    }
    error_append(error, "; set ARENA_CACHE to a folder for builds");
    return NULL;
}

static Phrase stamp_tree(const char *entry) {
    AUTO_FREE char *tree = file_path_in(entry, "tree");
    uint64_t sum = 0;
    AUTO(FTS) *walk = scratch_walk(tree);
    for (FTSENT *each = NULL; walk && (each = fts_read(walk));)
        if (str_equal(each->fts_name, ".git") || str_equal(each->fts_name, "__pycache__"))
            fts_set(walk, each, FTS_SKIP);
        else if (each->fts_info == FTS_F)
            sum += hash_bytes(hash_string((uint64_t)each->fts_statp->st_size, each->fts_name),
                              &each->fts_statp->st_mtim, sizeof(struct timespec));
    return number_hex(sum);
}

bool build_cache_exists(const char *entry) {
    AUTO_FREE char *lock = file_path_in(entry, "lock");
    AUTO_FREE char *ready = file_path_in(entry, "ready");
    utimensat(AT_FDCWD, lock, NULL, 0);
    return access(ready, F_OK) == 0;
}

bool build_cache_is_ready(const char *entry) {
    AUTO_FREE char *stamp = proc_read("%s/ready", entry);
    return build_cache_exists(entry) && str_equal(stamp, stamp_tree(entry).text);
}

bool build_cache_mark_ready(const char *entry, Error *error) {
    AUTO_FREE char *ready = file_path_in(entry, "ready");
    return output_write(ready, &output_own, stamp_tree(entry).text, KEY_DIGITS, error);
}

int build_cache_lock(const char *entry, Error *error) {
    AUTO_FREE char *path = file_path_in(entry, "lock");
    bool ok = file_make_parents(path, error);
    const int lock = ok ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    while (ok && (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) != 0)) {
        ok = errno == EWOULDBLOCK
                 ? !interrupt_requested() || FAIL_INTERRUPTED(error)
                 : FAIL_SYSTEM(error, "cannot lock %s: %s; set ARENA_CACHE to another folder", path,
                               strerror(errno));
        clock_sleep(0.02);
    }
    if (!ok && lock >= 0)
        close(lock);
    return ok ? lock : -1;
}

void build_cache_list_sources(const char *folder, bool built, Map *files) {
    AUTO_FREE char *real = file_real_path(folder);
    AUTO_FREE char *entry = built ? build_cache_entry(hash_string(0, real), &(Error){0}) : NULL;
    AUTO_FREE char *noted = entry ? proc_read("%s/products", entry) : NULL;
    AUTO(Map) products = {0};
    AUTO(Map) all = {0};
    manifest_read(noted, &products);
    manifest_add_folder(&all, folder);
    vector_for (file, &all) {
        const uint64_t *made = map_find(&products, file->key);
        if (!made || *made != *(uint64_t *)file->value)
            *map_at(files, file->key, uint64_t) = *(uint64_t *)file->value;
    }
}

bool build_cache_note_products(const char *entry, const char *folder, const Map *sources,
                               Error *error) {
    AUTO_FREE char *path = file_path_in(entry, "products");
    AUTO(Map) all = {0};
    AUTO(Text) text = {0};
    manifest_add_folder(&all, folder);
    vector_for (file, &all)
        if (!map_find(sources, file->key))
            manifest_add_line(&text, file->key, *(uint64_t *)file->value);
    return output_write(path, &output_own, text_string(&text), text.length, error);
}

void build_cache_prune(const char *entry) {
    AUTO_FREE char *folder = str_format("%.*s", (int)(basename(entry) - entry), entry);
    AUTO(FTS) *walk = scratch_walk(folder);
    for (FTSENT *each = NULL; walk && (each = fts_read(walk));) {
        if (each->fts_level != 1 || each->fts_info != FTS_D)
            continue;
        fts_set(walk, each, FTS_SKIP);
        AUTO_CLOSE const int inside = open(each->fts_path, O_PATH | O_CLOEXEC);
        AUTO_CLOSE const int lock = openat(inside, "lock", O_RDWR | O_CLOEXEC);
        struct stat status;
        if (strspn(each->fts_name, "0123456789abcdef") == KEY_DIGITS &&
            !each->fts_name[KEY_DIGITS] && faccessat(inside, "products", F_OK, 0) != 0 &&
            flock(lock, LOCK_EX | LOCK_NB) == 0 && fstat(lock, &status) == 0 &&
            time(NULL) - status.st_mtime > KEPT_SECONDS) {
            unlinkat(inside, "ready", 0); /* first, in case this is cut short */
            scratch_remove(each->fts_path);
        }
    }
}

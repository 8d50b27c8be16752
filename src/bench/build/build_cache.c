#include "bench/build/build_cache.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/output.h"
#include "process/scratch.h"

#include "base/hash.h"
#include "bench/identity/reading.h"
#include "process/usage.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

enum { KEPT_SECONDS = 14 * 24 * 3600, KEY_DIGITS = 16 };

static char *builds_folder(void) {
    static const char *const places[][2] = {
        {"ARENA_CACHE", ""}, {"XDG_CACHE_HOME", "/arena"}, {"HOME", "/.cache/arena"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *value = getenv(places[i][0]);
        if (value && *value)
            return str_format("%s%s/builds", value, places[i][1]);
    }
    return NULL;
}

char *build_cache_entry(uint64_t key, Error *error) {
    AUTO_FREE char *folder = builds_folder();
    /* Some CI systems keep only caches that are inside the working tree. */
    AUTO_FREE char *ignore = file_path_in(folder, ".gitignore");
    const bool ok =
        folder ? access(ignore, F_OK) == 0 || output_write(ignore, &output_own, "*\n", 2, error)
               : FAIL_SYSTEM(error, "there is no home folder");
    AUTO_FREE char *absolute = ok ? realpath(folder, NULL) : NULL;
    char *entry = ok ? file_path_in(absolute, number_hex(key).text) : NULL;
    if (!ok)
        error_append(error, "; set ARENA_CACHE to a folder for builds");
    return entry;
}

bool build_cache_has_key(const char *entry, uint64_t key) {
    return str_equal(basename(entry), number_hex(key).text);
}

static NumberText stamp_tree(const char *entry) {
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
    AUTO_FREE char *ready = file_path_in(entry, "ready");
    AUTO_FREE char *stamp = proc_read("%s", ready);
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

static void remove_if_old(const char *entry) {
    AUTO_FREE char *path = file_path_in(entry, "lock");
    AUTO_FREE char *ready = file_path_in(entry, "ready");
    AUTO_FREE char *products = file_path_in(entry, "products");
    const int lock = access(products, F_OK) == 0 ? -1 : open(path, O_RDWR | O_CLOEXEC);
    struct stat status;
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0 && fstat(lock, &status) == 0 &&
        time(NULL) - status.st_mtime > KEPT_SECONDS) {
        unlink(ready); /* first, in case this is cut short */
        scratch_remove(entry);
    }
    if (lock >= 0)
        close(lock);
}

void build_cache_prune(const char *entry) {
    AUTO_FREE char *folder = str_format("%.*s", (int)(basename(entry) - entry), entry);
    DIR *listing = opendir(folder);
    for (const struct dirent *each = NULL; listing && (each = readdir(listing));) {
        AUTO_FREE char *path = file_path_in(folder, each->d_name);
        if (strspn(each->d_name, "0123456789abcdef") == KEY_DIGITS && !each->d_name[KEY_DIGITS])
            remove_if_old(path);
    }
    if (listing)
        closedir(listing);
}

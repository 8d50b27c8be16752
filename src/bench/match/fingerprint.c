#include "bench/match/fingerprint.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/number.h"
#include "base/str.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { READ_SIZE_MAX = 1 << 20 };

static const char prefix[] = "folder:";

int folder_matters(const struct dirent *entry) {
    static const char *const litter[] = {".*", "__pycache__", "*.log", "*.tmp", "*.pyc", "*.out"};
    for (size_t i = 0; i < COUNT_OF(litter); i++)
        if (fnmatch(litter[i], entry->d_name, 0) == 0)
            return str_equal(entry->d_name, "a.out");
    return true;
}

static void hash_tree(const char *path, Map *folders, uint64_t *hash) {
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    AUTO_FREE char *real = S_ISDIR(status.st_mode) ? realpath(path, NULL) : NULL;
    if (real &&
        (!map_add(folders, real) || !file_is_within(real, folders->items[0].key))) /* by a link */
        return;
    if (S_ISREG(status.st_mode) && status.st_size > READ_SIZE_MAX)
        *hash = hash_add(hash_add(*hash, (uint64_t)status.st_size), (uint64_t)status.st_mtime);
    else
        file_hash(path, hash);
    struct dirent **entries = NULL;
    const int count =
        S_ISDIR(status.st_mode) ? scandir(path, &entries, folder_matters, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        char *inner = file_path_in(path, entries[i]->d_name);
        if (!database_files_include(inner)) {
            *hash = hash_string(*hash, entries[i]->d_name);
            hash_tree(inner, folders, hash);
        }
        free(inner);
        free(entries[i]);
    }
    free(entries);
}

uint64_t folder_hash(const char *folder) {
    uint64_t hash = 0;
    AUTO(Map) folders = {0};
    hash_tree(folder, &folders, &hash);
    return hash;
}

char *folder_version(uint64_t hash) {
    return str_format("%s%s", prefix, number_hex(hash).text);
}

bool folder_is_version(const char *version) {
    return version && strncmp(version, prefix, strlen(prefix)) == 0;
}

#include "bench/match/fingerprint.h"

#include "base/database_files.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/str.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { DEPTH_MAX = 6, FILES_MAX = 5000, READ_SIZE_MAX = 1 << 20 };

static const char prefix[] = "folder:";

int folder_matters(const struct dirent *entry) {
    static const char *const litter[] = {".*", "__pycache__", "*.log", "*.tmp", "*.pyc", "*.out"};
    for (size_t i = 0; i < COUNT_OF(litter); i++)
        if (fnmatch(litter[i], entry->d_name, 0) == 0)
            return str_equal(entry->d_name, "a.out");
    return true;
}

static void hash_tree(const char *path, int depth, int *files, uint64_t *hash) {
    struct stat status;
    if (depth > DEPTH_MAX || ++*files > FILES_MAX || stat(path, &status) != 0)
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
            hash_tree(inner, depth + 1, files, hash);
        }
        free(inner);
        free(entries[i]);
    }
    free(entries);
}

uint64_t folder_hash(const char *folder) {
    uint64_t hash = 0;
    int files = 0;
    hash_tree(folder, 0, &files, &hash);
    return hash;
}

char *folder_version(uint64_t hash) {
    return str_format("%s%s", prefix, number_hex(hash).text);
}

bool folder_is_version(const char *version) {
    return version && strncmp(version, prefix, strlen(prefix)) == 0;
}

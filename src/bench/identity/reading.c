#include "bench/identity/reading.h"

#include "base/file.h"
#include "base/hash.h"
#include "process/scratch.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <sys/stat.h>

/* ---- The disk ---- */

static const char *last_part(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool has_ending(const char *name, const char *ending) {
    return strlen(name) >= strlen(ending) && str_equal(strchr(name, '\0') - strlen(ending), ending);
}

static uint64_t hash_names(char *pattern) {
    const char *ending = last_part(pattern) + 1;
    AUTO_FREE char *folder = str_format("%.*s", (int)(ending - 1 - pattern), pattern);
    uint64_t sum = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *each = NULL; listing && (each = readdir(listing));)
        if (has_ending(each->d_name, ending) &&
            fnmatch("@(__pycache__|*-@(wal|shm|journal|lock))", each->d_name, FNM_EXTMATCH) != 0)
            sum += hash_string(0, each->d_name);
    if (listing)
        closedir(listing);
    return sum;
}

static uint64_t hash_now(const char *folder, const char *name) {
    AUTO_FREE char *path = file_path_in(folder, name);
    uint64_t hash = 0;
    struct stat status;
    if (stat(path, &status) != 0)
        return *last_part(name) == '*' ? hash_names(path) : MANIFEST_MISSING;
    return S_ISREG(status.st_mode) && file_hash(path, &hash) ? hash : MANIFEST_FOLDER;
}

static bool has_changed(const MapEntry *file, const char *folder) {
    return strncmp(file->key, "//", 2) != 0 &&
           hash_now(folder, file->key) != *(uint64_t *)file->value;
}

void manifest_find_changes(const Map *manifest, const char *folder, Map *paths) {
    vector_for (file, manifest)
        if (has_changed(file, folder))
            map_add(paths, file->key);
}

void manifest_add_folder(Map *files, const char *folder) {
    AUTO_FREE char *top = file_real_path(folder);
    AUTO(FTS) *walk = scratch_walk(top);
    for (FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
        const char *name = entry->fts_path + strlen(top) + (entry->fts_level > 0);
        AUTO_FREE char *link = str_format("//the link %s", name);
        char target[PATH_MAX] = "";
        uint64_t hash = 0;
        if (str_equal(entry->fts_name, ".git"))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && file_hash(entry->fts_path, &hash))
            *map_at(files, name, uint64_t) = hash;
        else if (entry->fts_info == FTS_SL && readlink(entry->fts_path, target, PATH_MAX - 1) > 0)
            *map_at(files, link, uint64_t) = hash_string(0, target);
    }
}

void manifest_read_own(const char *text, Map *files) {
    static const char installed[] =
        "@(/*|?(*/)@(.[!.]*/*|lib/python[0-9]*/*|arena|arena.py|python/arena/*))";
    AUTO(Map) all = {0};
    manifest_read(text, &all);
    vector_for (file, &all)
        if (*(uint64_t *)file->value > MANIFEST_FOLDER &&
            fnmatch(installed, file->key, FNM_EXTMATCH) != 0)
            *map_at(files, file->key, uint64_t) = *(uint64_t *)file->value;
}

/* ---- Following a trail ---- */

Reading reading_new(const char *folder) {
    Reading reading = {.folder = file_real_path(folder)};
    AUTO_FREE char *above = str_copy(reading.folder);
    for (char *at = above; !reading.project && at[1]; at = dirname(at)) {
        AUTO_FREE char *marker = file_path_in(at, ".git");
        reading.project = access(marker, F_OK) == 0 ? str_copy(at) : NULL;
    }
    const int length = (int)(last_part(reading.folder) - 1 - reading.folder);
    if (!reading.project)
        reading.project = str_format("%.*s", length > 0 ? length : PATH_MAX, reading.folder);
    return reading;
}

void reading_free(Reading *reading) {
    free(reading->folder);
    free(reading->project);
    trail_close(&reading->trail);
    Map *const maps[] = {&reading->files,    &reading->ignored, &reading->written,
                         &reading->writable, &reading->listed,  &reading->searched};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
}

/* To be freed. With `as_folder` it ends in a slash, or is empty for the program's own. */
static char *name_of(const Reading *reading, const char *path, bool as_folder) {
    Text name = {0};
    AUTO_FREE char *base = str_copy(reading->folder);
    if (file_is_within(path, reading->project)) {
        for (; !file_is_within(path, base); dirname(base))
            text_add(&name, "../");
        path += strlen(base) + (path[strlen(base)] == '/');
    }
    text_format(&name, "%s%s", *path || as_folder ? path : ".",
                as_folder && *path && !has_ending(path, "/") ? "/" : "");
    return text_take(&name);
}

static void take_use(Reading *reading, const Use *use) {
    const bool is_listing = use->kind == USE_LIST || use->kind == USE_SEARCH;
    AUTO_FREE char *name = use->kind == USE_UNSEEN ? str_format(MANIFEST_UNSEEN "%s", use->path)
                                                   : name_of(reading, use->path, is_listing);
    if (is_listing)
        map_add(use->kind == USE_LIST ? &reading->listed : &reading->searched, name);
    if (use->kind == USE_WRITE || use->kind == USE_UPDATE)
        map_add(use->kind == USE_WRITE ? &reading->written : &reading->writable, name);
    if (is_listing || map_find(&reading->written, name) || map_find(&reading->files, name))
        return;
    uint64_t *hash = map_at(&reading->files, name, uint64_t);
    if (use->kind == USE_UNSEEN)
        return;
    *hash = hash_now(reading->folder, name);
    /* It has changed already, so what was read is unlike anything. */
    if (*hash != MANIFEST_FOLDER && file_stamp(use->path) != use->stamp)
        *hash = hash_mix(use->stamp) | 2;
    if (use->kind == USE_UPDATE && !use->stamp)
        map_add(&reading->written, name);
}

/* The rest of `name` if it lies under `folder`, both as from name_of; or else NULL. */
static const char *within(const char *name, const char *folder) {
    return strncmp(name, folder, strlen(folder)) == 0 ? name + strlen(folder) : NULL;
}

/* The names in a folder that the program writes to are of its own making. */
static void take_pattern(Reading *reading, const char *folder, const char *ending, bool counts) {
    AUTO_FREE char *pattern = str_format("%s*%s", folder, ending);
    vector_for (file, &reading->written) {
        const char *rest = within(file->key, folder);
        counts = counts && !(rest && !strchr(rest, '/') && has_ending(rest, ending));
    }
    if (!counts)
        map_add(&reading->ignored, pattern);
    else if (!map_find(&reading->files, pattern))
        *map_at(&reading->files, pattern, uint64_t) = hash_now(reading->folder, pattern);
}

static bool holds_modules(const Reading *reading, const char *folder) {
    vector_for (file, &reading->files)
        if (within(file->key, folder) && has_ending(file->key, ".py"))
            return true;
    return has_ending(folder, "-packages/");
}

/* A folder that is listed counts by its names. But much that is not the program's comes and goes
 * among modules, and in the folder where it runs: there only the kinds of data that it read do. */
static void take_listings(Reading *reading) {
    vector_for (folder, &reading->searched)
        if (*folder->key && !map_find(&reading->listed, folder->key))
            take_pattern(reading, folder->key, "", !holds_modules(reading, folder->key));
    vector_for (folder, &reading->listed)
        if (*folder->key)
            take_pattern(reading, folder->key, "", true);
    for (size_t i = 0; map_find(&reading->listed, "") && i < reading->files.count; i++) {
        const MapEntry file = reading->files.items[i];
        if (*(uint64_t *)file.value > MANIFEST_FOLDER && !strchr(file.key, '/') &&
            strchr(file.key, '.') && !has_ending(file.key, ".py"))
            take_pattern(reading, "", strrchr(file.key, '.'), true);
    }
}

static void reading_follow(Reading *reading) {
    const off_t before = reading->trail.taken;
    for (Use use; trail_next(&reading->trail, &use);)
        take_use(reading, &use);
    if (reading->trail.taken > before)
        take_listings(reading);
}

void reading_close_trail(Reading *reading) {
    reading_follow(reading);
    trail_close(&reading->trail);
}

static bool counts(const Reading *reading, const char *name) {
    return !map_find(&reading->ignored, name) && !map_find(&reading->written, name);
}

/* The trail is read once more after the disk, so it tells of any change that the program made. */
void reading_find_changes(Reading *reading, Map *paths) {
    AUTO(Map) changed = {0};
    reading_follow(reading);
    vector_for (file, &reading->files)
        if (counts(reading, file->key) && has_changed(file, reading->folder))
            map_add(&changed, file->key);
    if (changed.count == 0)
        return;
    reading_follow(reading);
    vector_for (file, &changed)
        if (map_find(&reading->writable, file->key))
            map_add(&reading->written, file->key);
    take_listings(reading);
    vector_for (file, &changed)
        if (counts(reading, file->key))
            map_add(paths, file->key);
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const MapEntry *)a)->key, ((const MapEntry *)b)->key);
}

char *reading_manifest(const Reading *reading) {
    AUTO_VECTOR VECTOR(MapEntry) files = {0};
    vector_for (file, &reading->files)
        if (counts(reading, file->key))
            vector_add(&files, *file);
    if (files.count > 0)
        qsort(files.items, files.count, sizeof *files.items, by_key);
    Text text = {0};
    vector_for (file, &files)
        manifest_add_line(&text, file->key, *(uint64_t *)file->value);
    return text_take(&text);
}

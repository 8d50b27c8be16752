#include "bench/identity/files.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/number.h"
#include "process/command.h"

#include <ctype.h>
#include <elf.h>
#include <fnmatch.h>
#include <sys/stat.h>

enum {
    FILES_MAX = 2000,
    DEPTH_MAX = 8,
    READ_SIZE_MAX = 8 << 20,  /* a larger file is not searched for names, */
    HASH_SIZE_MAX = 64 << 20, /* and one larger than this is judged by its size and time */
};

/* Endings of what is loaded by its bare name, and of what is only compiled. */
static const char modules[] = " py pyw js mjs cjs ts rb lua pl pm php r jl sh bash rkt scm ss lisp"
                              " clj ex exs tcl hs ml java kt scala class jar dll so wasm ";
static const char sources[] = " c h cc cpp cxx hpp rs go zig ";

/* What a folder is loaded through. */
static const char entry_points[] = " __init__.py __main__.py index.js init.lua ";

typedef struct {
    char *home;     /* the player's directory, without links */
    json_t *files;  /* the result */
    json_t *seen;   /* a set of paths without links */
    json_t *bases;  /* the set of `home` and the folders of the spec's files */
    char **waiting; /* files to be searched for names */
    size_t count, capacity;
    char *directory; /* where the command ends up */
    Text words;      /* those of the command that are no files */
} Search;

/* The names in one file. */
typedef struct {
    const char *text;
    bool compiled;
    json_t *taken; /* the set of names that a nearer place has had */
    json_t *found; /* the same, with those of the present place */
} Mentions;

static bool is_listed(const char *word, const char *list) {
    AUTO_FREE char *padded = str_format(" %s ", word);
    return strcasestr(list, padded) != NULL;
}

static bool has_ending(const char *name, const char *endings) {
    const char *dot = strrchr(name, '.');
    return dot && is_listed(dot + 1, endings);
}

bool imports_is_code(const char *path) {
    return has_ending(path, modules) || has_ending(path, sources);
}

static bool is_in_name(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool mentions_name(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)]))
            return true;
    return false;
}

/* Returns whether it is new to the set. */
static bool set_add(json_t *set, const char *member) {
    return !json_object_get(set, member) &&
           json_object_set_new_nocheck(set, member, json_null()) == 0;
}

/* Makes `folder`, an absolute path, its parent. Returns false at the top. */
static bool go_up(char *folder) {
    char *slash = strrchr(folder, '/');
    if (slash && slash > folder)
        *slash = '\0';
    return slash && slash > folder;
}

/* So that a copy of the player elsewhere is the same player. */
static char *path_from(const char *home, const char *path) {
    size_t shared = 0;
    for (size_t i = 0; path[i] == home[i] || (path[i] == '/' && !home[i]); i++) {
        shared = path[i] == '/' ? i : shared;
        if (!home[i])
            break;
    }
    Text relative = {0};
    for (const char *at = home + shared; *at; at++)
        text_add(&relative, *at == '/' && at[1] ? "../" : "");
    text_add(&relative, path + shared + 1);
    return text_take(&relative);
}

static void record(Search *search, const char *path, const struct stat *status) {
    uint64_t hash = 0;
    if (status->st_size > HASH_SIZE_MAX)
        hash = hash_add((uint64_t)status->st_size, (uint64_t)status->st_mtime);
    else if (!file_hash(path, &hash))
        return;
    AUTO_FREE char *relative = path_from(search->home, path);
    json_auto_t *key = json_from_text(relative);
    json_put(search->files, json_string_value(key), json_from_hash(hash));
}

/* What the spec names is in the fingerprint already, and is only searched. */
static void take_file(Search *search, const char *name, bool in_spec) {
    AUTO_FREE char *path = realpath(name, NULL);
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        json_object_size(search->seen) < FILES_MAX && set_add(search->seen, path)) {
        if (!in_spec)
            record(search, path, &status);
        if (imports_is_code(path) || access(path, X_OK) == 0 || in_spec) {
            search->waiting = memory_reserve(search->waiting, &search->capacity, search->count + 1,
                                             sizeof(char *));
            search->waiting[search->count++] = str_copy(path);
        }
        if (in_spec && go_up(path))
            set_add(search->bases, path);
    }
}

/* A compiled program mentions its sources and countless words, but loads only by whole names. */
static bool is_mentioned(Mentions *mentions, const char *name, bool is_folder, int depth) {
    if (mentions->compiled && !is_folder && (!strchr(name, '.') || has_ending(name, sources)))
        return false;
    const bool is_module = !is_folder && !mentions->compiled && has_ending(name, modules);
    if (is_module && depth > 0 && is_listed(name, entry_points))
        return true;
    AUTO_FREE char *word =
        str_format("%.*s", (int)(is_module ? strcspn(name, ".") : strlen(name)), name);
    const bool mentioned =
        !json_object_get(mentions->taken, name) && mentions_name(mentions->text, word);
    if (mentioned)
        set_add(mentions->found, name);
    return mentioned;
}

static void search_folder(Search *search, Mentions *mentions, const char *folder, int depth) {
    struct dirent **entries = NULL;
    const int count = depth > DEPTH_MAX ? 0 : scandir(folder, &entries, folder_matters, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_FREE char *path = file_path_in(folder, entries[i]->d_name);
        struct stat status;
        const bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
        const bool mentioned = is_mentioned(mentions, entries[i]->d_name, is_folder, depth);
        if (mentioned && is_folder)
            search_folder(search, mentions, path, depth + 1);
        else if (mentioned)
            take_file(search, path, false);
        free(entries[i]);
    }
    free(entries);
}

static void search_place(Search *search, Mentions *mentions, const char *folder) {
    search_folder(search, mentions, folder, 0);
    json_object_update(mentions->taken, mentions->found);
}

/* How many levels above `folder` the player's files may lie: up to the top of its checkout, or else
 * to the outermost base. */
static int levels_above(const Search *search, const char *folder) {
    AUTO_FREE char *at = str_copy(folder);
    int levels = 0;
    bool is_top = false;
    for (int level = 0; !is_top && (level == 0 || go_up(at)); level++) {
        AUTO_FREE char *marker = file_path_in(at, ".git");
        is_top = access(marker, F_OK) == 0;
        levels = is_top || json_object_get(search->bases, at) ? level : levels;
    }
    return levels;
}

static bool mentions_parent(const char *text) {
    return strstr(text, "../") || strstr(text, "\"..\"") || strstr(text, "'..'") ||
           strstr(text, "from ..") || strstr(text, ".parent.parent");
}

static void search_places(Search *search, const char *text, bool compiled, const char *folder) {
    Mentions mentions = {text, compiled, json_object(), json_object()};
    search_place(search, &mentions, folder);
    int levels = compiled ? 0 : levels_above(search, folder);
    levels += levels == 0 && !compiled && mentions_parent(text);
    AUTO_FREE char *above = str_copy(folder);
    while (levels-- > 0 && go_up(above))
        search_place(search, &mentions, above);
    search_place(search, &mentions, search->directory);
    json_decref(mentions.taken);
    json_decref(mentions.found);
}

/* Leaves one string. Of a compiled program it keeps only the text that could be a file's name. */
static void keep_text(Text *bytes, bool compiled) {
    size_t kept = 0;
    for (size_t at = 0, end = 0; at < bytes->length; at = end + 1) {
        for (end = at; end < bytes->length && (unsigned char)bytes->bytes[end] >= ' ';)
            end++;
        if (compiled && (end - at < 3 || !memchr(bytes->bytes + at, '.', end - at)))
            continue;
        memmove(bytes->bytes + kept, bytes->bytes + at, end - at);
        kept += end - at;
        if (kept < bytes->length)
            bytes->bytes[kept++] = '\n';
    }
    text_truncate(bytes, kept);
}

static void search_file(Search *search, char *path) {
    AUTO(Text) bytes = {0};
    if (file_read(path, READ_SIZE_MAX, &bytes, &(Error){0}) && bytes.length > 0 && go_up(path)) {
        const bool compiled = strncmp(bytes.bytes, ELFMAG, SELFMAG) == 0;
        keep_text(&bytes, compiled);
        search_places(search, text_string(&bytes), compiled, path);
    }
}

static void visit_file(void *context, const char *directory, const char *path, bool installed) {
    Search *search = context;
    str_replace(&search->directory, directory);
    if (!installed)
        take_file(search, path, true);
}

static void visit_word(void *context, const char *directory, const char *word) {
    Search *search = context;
    str_replace(&search->directory, directory);
    text_format(&search->words, "%s\n", word);
}

json_t *imports_find(const char *argument, bool is_command, const char *directory) {
    Search search = {.home = realpath(directory, NULL), .files = json_object()};
    if (!search.home)
        return search.files;
    search.seen = json_object();
    search.bases = json_object();
    set_add(search.bases, search.home);
    search.directory = str_copy(search.home);
    if (is_command) {
        shell_visit(argument, directory, &(ShellVisitor){visit_file, visit_word, &search},
                    &(Error){0});
        search_places(&search, text_string(&search.words), false, search.home);
    } else {
        AUTO_FREE char *path = file_path_in(directory, argument);
        take_file(&search, path, true);
    }
    for (size_t i = 0; i < search.count; i++) {
        search_file(&search, search.waiting[i]);
        free(search.waiting[i]);
    }
    free(search.waiting);
    free(search.home);
    free(search.directory);
    text_free(&search.words);
    json_decref(search.seen);
    json_decref(search.bases);
    return search.files;
}

/* ---- Whole folders ---- */

enum { FOLDER_READ_SIZE_MAX = 1 << 20 };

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
    if (S_ISREG(status.st_mode) && status.st_size > FOLDER_READ_SIZE_MAX)
        *hash = hash_add(hash_add(*hash, (uint64_t)status.st_size), (uint64_t)status.st_mtime);
    else
        file_hash(path, hash);
    struct dirent **entries = NULL;
    const int count =
        S_ISDIR(status.st_mode) ? scandir(path, &entries, folder_matters, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        AUTO_FREE char *inner = file_path_in(path, entries[i]->d_name);
        if (!database_files_include(inner)) {
            *hash = hash_string(*hash, entries[i]->d_name);
            hash_tree(inner, folders, hash);
        }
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

#include "bench/build/repository.h"

#include "base/hash.h"
#include "base/output.h"
#include "process/command.h"
#include "process/scratch.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

static const char prelude[] = REPOSITORY_FORGET
    "export GIT_OPTIONAL_LOCKS=0 GIT_TERMINAL_PROMPT=0\n"
    "git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false \"$@\"; }\n"
    "script=$1; shift; eval \"$script\"";

/* A script and its arguments. Users' words reach it only as $1, $2 and so on. */
#define SCRIPT(...) ((const char *const[]){"/bin/sh", "-ec", prelude, "sh", __VA_ARGS__, NULL})

/* Each says what it takes. */
EMBED_TEXT(check_out_script, "scripts/git/check-out");
EMBED_TEXT(submodule_name_script, "scripts/git/submodule-name");
EMBED_TEXT(submodule_source_script, "scripts/git/submodule-source");

/* What the script prints, less the last line break, to be freed; NULL if it fails. */
static char *ask(const char *folder, const char *const *script) {
    AUTO(Text) output = {0};
    if (capture_run(&(Invocation){script, folder, false}, &output) != 0 || output.length == 0)
        return NULL;
    text_truncate(&output, output.length - 1);
    return text_take(&output);
}

static bool run(const char *folder, const char *const *script, Error *error) {
    AUTO(Text) output = {0};
    const int status = capture_run(&(Invocation){script, folder, true}, &output);
    text_add(&output, status < 0 ? strerror(errno) : "");
    return status == 0 || FAIL_SYSTEM(error, "%.1000s", str_trim(output.bytes));
}

/* For a script that ends each item with a NUL. */
static bool list(const char *folder, const char *const *script, Text *items, Error *error) {
    return capture_run(&(Invocation){script, folder, false}, items) == 0 ||
           FAIL_SYSTEM(error, "git cannot list the files in %s; see git status", folder);
}

bool repository_find(const char *folder, Repository *repository, Error *error) {
    const char *const *show_top = SCRIPT("git rev-parse --show-toplevel");
    *repository =
        (Repository){ask(folder, show_top), ask(folder, SCRIPT("git rev-parse --show-prefix"))};
    if (repository->top && repository->prefix)
        return true;
    Error why = {ERROR_NONE, ""};
    run(folder, show_top, &why);
    return FAIL_INPUT(error, "%s is not in a git working tree: %.1000s", folder, why.message);
}

void repository_free(Repository *repository) {
    free(repository->top);
    free(repository->prefix);
    *repository = (Repository){0};
}

bool repository_tracks_folder(const Repository *repository) {
    return run(repository->top, SCRIPT("git cat-file -e \"HEAD:$1\"", repository->prefix),
               &(Error){0});
}

static const char *cure_for_missing(const char *top) {
    AUTO_FREE char *shallow = ask(top, SCRIPT("git rev-parse --is-shallow-repository"));
    return str_equal(shallow, "true")
               ? "; this clone is shallow, so fetch every branch with its history "
                 "(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)"
               : "";
}

static char *find_commit(const char *top, const char *rev, Error *error) {
    /* In two steps, since a suffix would become part of a search such as :/text. */
    static const char script[] = "name=$(git rev-parse -q --verify --end-of-options \"$1\")\n"
                                 "git rev-parse -q --verify \"${name#^}^{commit}\"";
    AUTO_FREE char *commit = ask(top, SCRIPT(script, *rev ? rev : "HEAD"));
    if (commit && *rev != '^')
        return TAKE(commit);
    error_set(error, ERROR_INPUT, "the repository %s has no commit \"%.200s\"%s", top, rev,
              cure_for_missing(top));
    return NULL;
}

char *repository_resolve(const Repository *repository, const char *rev, Error *error) {
    const char *top = repository->top;
    const char *dots = strstr(rev, "...");
    if (!dots)
        return find_commit(top, rev, error);
    AUTO_FREE char *left = str_format("%.*s", (int)(dots - rev), rev);
    AUTO_FREE char *one = find_commit(top, left, error);
    AUTO_FREE char *other = one ? find_commit(top, dots + 3, error) : NULL;
    char *base = other ? ask(top, SCRIPT("git merge-base \"$1\" \"$2\"", one, other)) : NULL;
    if (other && !base)
        error_set(error, ERROR_INPUT, "\"%.200s\" has no merge base in %s%s", rev, top,
                  cure_for_missing(top));
    return base;
}

static bool check_out(const char *git_folder, const char *top, const char *commit, const char *copy,
                      Error *error);

/* It comes from the user's clone if that has the commit, and else from where .gitmodules says. */
static bool check_out_submodule(const char *git_folder, const char *top, const char *commit,
                                const char *copy, const char *path, Error *error) {
    AUTO_FREE char *name = ask(copy, SCRIPT(submodule_name_script, path));
    AUTO_FREE char *inner_top = file_path_in(top, path);
    AUTO_FREE char *inner_copy = file_path_in(copy, path);
    AUTO_FREE char *source = ask(
        copy, SCRIPT(submodule_source_script, commit, inner_top, git_folder, name ? name : path));
    const char *const *fetch = SCRIPT("git submodule -q update --init --recursive -- \"$1\"", path);
    const bool ok = source ? check_out(source, inner_top, commit, inner_copy, error)
                           : !name || run(copy, fetch, error);
    return ok || FAIL_WITHIN(error, "submodule %s: ", path);
}

static bool check_out(const char *git_folder, const char *top, const char *commit, const char *copy,
                      Error *error) {
    static const char link[] = "160000 "; /* then "COMMIT 0", a tab, and the path */
    AUTO(Text) files = {0};
    bool ok = run(NULL, SCRIPT(check_out_script, git_folder, commit, copy), error) &&
              list(copy, SCRIPT("git ls-files -z --stage"), &files, error);
    for (size_t at = 0; ok && at < files.length; at += strlen(files.bytes + at) + 1) {
        const char *line = files.bytes + at;
        if (strncmp(line, link, strlen(link)) != 0)
            continue;
        line += strlen(link);
        AUTO_FREE char *inner = str_format("%.*s", (int)strcspn(line, " "), line);
        ok = check_out_submodule(git_folder, top, inner, copy, strchr(line, '\t') + 1, error);
    }
    return ok;
}

/* What differs between a working tree and its HEAD. */
typedef struct {
    const char *top;
    const char *copy; /* or NULL, to find only the hash */
    uint64_t *hash;
    Text edited, untracked; /* paths to be copied, each ending in a NUL */
} Changes;

/* `line` is two letters of git status, a space, and a path. */
static bool take_change(Changes *changes, const char *line, Error *error) {
    const char *path = line + 3;
    AUTO_FREE char *file = file_path_in(changes->top, path);
    AUTO_FREE char *own_git = file_path_in(file, ".git");
    AUTO_FREE char *copy = changes->copy ? file_path_in(changes->copy, path) : NULL;
    struct stat status;
    const bool there = line[0] != 'D' && line[1] != 'D' && lstat(file, &status) == 0;
    const bool is_results = there && database_files_include(file);
    if (copy)
        scratch_remove(copy);
    if (!is_results)
        *changes->hash = hash_add(hash_string(*changes->hash, path), there ? status.st_mode : 0);
    if (there && S_ISDIR(status.st_mode))
        return access(own_git, F_OK) != 0 ||
               repository_take(file, NULL, copy, changes->hash, error);
    if (there && !is_results) {
        char target[PATH_MAX] = "";
        if (readlink(file, target, sizeof target - 1) > 0)
            *changes->hash = hash_string(*changes->hash, target);
        file_hash(file, changes->hash);
        text_add_bytes(*line == '?' ? &changes->untracked : &changes->edited, path,
                       strlen(path) + 1);
    }
    return true;
}

static bool copy_files(const Changes *changes, const Text *paths, const char *keep, Error *error) {
    AUTO_FREE char *listing = file_path_in(changes->copy, ".git/changes");
    return paths->length == 0 ||
           (output_write(listing, &output_own, paths->bytes, paths->length, error) &&
            run(changes->top,
                SCRIPT("xargs -0 cp -P --parents --preserve=\"$1\" -t \"$2\" -- <\"$3\"", keep,
                       changes->copy, listing),
                error));
}

/* git status passes over a file that is marked assume-unchanged or skip-worktree. */
static const char changes_script[] =
    "git status --porcelain -z -uall --no-renames --ignore-submodules=none\n"
    "git ls-files -z -v | sed -zn 's/^[a-zS] //p' | xargs -0r sh -c 'for file; do\n"
    "    [ ! -f \"$file\" ] || [ \"$(git hash-object -- \"$file\")\" = \\\n"
    "        \"$(git rev-parse \":0:$file\")\" ] || printf \" M %s\\\\0\" \"$file\"; done' sh";

/* Untracked files keep their times, so that make finds any left by an earlier build out of date. */
bool repository_take(const char *top, const char *commit, const char *copy, uint64_t *hash,
                     Error *error) {
    AUTO_FREE char *base = commit ? str_copy(commit) : find_commit(top, "HEAD", error);
    AUTO_FREE char *git_folder = file_path_in(top, ".git");
    AUTO(Text) lines = {0};
    if (!base || (copy && !check_out(git_folder, top, base, copy, error)) ||
        (!commit && !list(top, SCRIPT(changes_script), &lines, error)))
        return false;
    *hash = hash_string(*hash, base);
    Changes changes = {top, copy, .hash = hash};
    bool ok = true;
    for (size_t at = 0; ok && at < lines.length; at += strlen(lines.bytes + at) + 1)
        ok = take_change(&changes, lines.bytes + at, error);
    ok = ok && (!copy || (copy_files(&changes, &changes.edited, "mode", error) &&
                          copy_files(&changes, &changes.untracked, "mode,timestamps", error)));
    text_free(&changes.edited);
    text_free(&changes.untracked);
    return ok;
}

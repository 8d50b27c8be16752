/* Reads a user's git repository, and makes copies of it elsewhere. Nothing is written to it: no
 * index, no refs, no worktree. A copy is a repository of its own, with the tags and the history,
 * so that git works in it, and it has its submodules. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Starts a shell script. Git sets these for its hooks and for `bisect run`, and with them any git
 * command in a copy would work on the user's repository instead. */
#define REPOSITORY_FORGET                                                                          \
    "unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX; "

typedef struct {
    char *top;    /* of the working tree */
    char *prefix; /* from there to the folder that was asked about: "" or "bots/mine/" */
} Repository;

bool repository_find(const char *folder, Repository *repository, Error *error);
void repository_free(Repository *repository);

/* Whether HEAD has any file in that folder. */
bool repository_tracks_folder(const Repository *repository);

/* The full name of the commit, to be freed; or NULL. `A...B` is the merge base of the two. */
char *repository_resolve(const Repository *repository, const char *rev, Error *error);

/* Takes a commit of the repository at `top` into `*hash`, and makes a `copy` of it unless that is
 * NULL. The copy must not exist. A NULL `commit` is the working tree as it stands, less the files
 * that git ignores; while that has no changes, its hash is HEAD's. */
bool repository_take(const char *top, const char *commit, const char *copy, uint64_t *hash,
                     Error *error);

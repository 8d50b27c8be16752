/* When, where and by what a stored result was made. */
#pragma once

#include "base/json.h"

enum { UUID_SIZE = 37 };

typedef struct {
    char started_at[24]; /* UTC, as 2026-01-31T18:00:00Z */
    char version[32];    /* arena's */
    char commit[72];     /* of the working directory; empty outside a git checkout */
    bool dirty;          /* that checkout had uncommitted changes */
    char host[256];
    char cpu[128];
} Origin;

/* Here and now. It runs git, so ask once. */
Origin origin_current(void);
void origin_set_time(Origin *origin);

/* As the members started_at, arena_version, git_commit, git_dirty, host and cpu of `object`. */
void origin_put(const Origin *origin, json_t *object);
Origin origin_from_json(const json_t *object);

/* A random UUID, which names a result in whichever database it is merged into. */
void origin_new_uuid(char uuid[UUID_SIZE]);

/* Notes the files that a program and its children use.
 *
 * A seccomp filter holds each system call that names a file until the program's supervisor has
 * added it to a trail, which is a file in memory. So a use is in the trail before anything can come
 * of it, and the program never waits for arena, which reads the trail when it likes. */
#pragma once

#include "base/map.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdint.h>

typedef enum {
    USE_READ,   /* or run, or looked for */
    USE_UPDATE, /* opened so that it may be written too, as SQLite does to read */
    USE_WRITE,  /* or made, moved or removed */
    USE_LIST,
    USE_SEARCH, /* listed straight after a stat, as Python does to find modules */
    USE_UNSEEN, /* there is more than can be watched, and the "path" says why */
} UseKind;

typedef struct {
    UseKind kind;
    uint64_t stamp;      /* the file's file_stamp just before */
    char path[PATH_MAX]; /* absolute, with no "." or ".." */
} Use;

/* A zeroed one is closed. */
typedef struct {
    int file;
    off_t taken;
    atomic_int launches; /* how many more programs are to be watched */
    atomic_int users;    /* the matches, and the programs between matches, that need it open */
} Trail;

/* Has so many more of the programs that are launched with it watched. */
bool trail_open(Trail *trail, int launches);
void trail_close(Trail *trail);

/* Returns false if there is no more for now. */
bool trail_next(Trail *trail, Use *use);

/* ---- In a supervisor ---- */

/* The first three members are the supervisor's to fill. */
typedef struct {
    int trail;
    uint16_t port;       /* at which arena awaits the program, or 0 */
    const char *scratch; /* a folder that is thrown away afterwards, or NULL */
    int listener;        /* readable when watcher_serve is due; or -1 */
    Map noted, addresses;
    uint64_t looked_at[64]; /* by thread: the stamp of what it has just done a stat of */
} Watcher;

/* In the process that is to become the program, and in its supervisor, at the ends of a socket. If
 * it cannot be watched, the trail says so and it runs all the same. */
void watcher_submit(int socket);
void watcher_begin(Watcher *watcher, int socket);

void watcher_serve(Watcher *watcher);

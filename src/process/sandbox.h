/* Confines a program with bubblewrap. It sees the system's programs and settings, read-only, and a
 * copy of its own folder in memory, at /player. It has no network, sees no other process, and gets
 * few of the user's variables.
 *
 * Nothing in the sandbox names the real folder, as a mount of it would. So bubblewrap starts a
 * shell that waits, and the supervisor fills the copy from outside, through /proc. */
#pragma once

#include "base/map.h"
#include "process/usage.h"

enum { SANDBOX_SHOWN_SIZE = 4096, SANDBOX_LINE = 3 };

/* What a program is to be held to. */
typedef struct {
    uint64_t memory; /* bytes, or 0 for the default: a cap only in a sandbox */
    bool sandbox;
    bool builds;       /* it is a build, so what it writes in its folder is kept */
    uint64_t disk;     /* bytes that each place in the sandbox holds; 0 for the default */
    const char *shown; /* more for the sandbox to show, an absolute path on each line; or NULL */
} Confinement;

Limits sandbox_limits(const Confinement *confinement);

/* Fails, with the cause and the cure, if bubblewrap cannot make a sandbox here. */
bool sandbox_check(Error *error);

/* Whether that has found a bubblewrap before 0.8, for which a supervisor has more to do. */
bool sandbox_is_old(void);

/* Whether a program in `folder`, which may be NULL, could read `path`, which need not exist yet. */
bool sandbox_reveals(const Confinement *confinement, const char *folder, const char *path);

/* Adds `words`, with `stand_in` wherever they have the path `folder`. */
void sandbox_rename_folder(Text *text, const char *words, const char *folder, const char *stand_in);

/* A supervisor's hold on one. The first three members are its to fill. */
typedef struct {
    const Confinement *confinement;
    const char *folder; /* the real one */
    bool is_old;
    char copy[32]; /* a path to the copy that outlasts the sandbox; empty until that is filled */
    Map copied;
} Sandbox;

/* Replaces this process with bubblewrap, whose shell calls in on the socket SANDBOX_LINE and then
 * waits to run `command`. Returns on failure. */
void sandbox_exec(const Sandbox *sandbox, const char *command);

/* Takes that call on `line`, which has SO_PASSCRED, fills the copy, and lets the command run. A
 * folder that cannot be copied is the program's own failure; false means no sandbox. */
bool sandbox_open(Sandbox *sandbox, int line);

/* For a build of which no process is left: makes its changes in the real folder. Returns 0, EFBIG
 * if they are over the limit and none is made, or the errno of a failure. */
int sandbox_keep_changes(Sandbox *sandbox);

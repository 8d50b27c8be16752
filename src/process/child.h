/* An outside program: how it is to be started, arena's hold on it, and how it ended. */
#pragma once

#include "process/limits.h"

enum { COMMAND_SIZE = 16384, GAME_SPEC_SIZE = 4096, CHILD_LOG_SIZE = 1024 };

/* What the user has asked a program to be held to; see process/limits.h and process/sandbox.h. */
typedef struct {
    uint64_t memory; /* bytes, or 0 for no cap */
    bool sandbox;
    bool builds;       /* it is a build, so what it writes in its folder is kept */
    uint64_t disk;     /* bytes that each place in the sandbox holds; 0 for the default */
    const char *shown; /* more for the sandbox to show, an absolute path on each line; or NULL */
} Confinement;

typedef struct {
    const char *command;        /* for /bin/sh */
    const char *directory;      /* NULL for the current one */
    const char *game;           /* the value of $ARENA_GAME */
    const char *game_directory; /* that of $ARENA_GAME_DIR, or NULL */
    bool owns_directory;        /* it is removed, with all in it, when the program ends */
    bool logs_output;           /* stdout joins stderr, and the child has no `output` */
    int errors; /* unless 0, a descriptor for its stderr, which the supervisor then never sees */
    bool shares_cores; /* it runs only where the thread that starts it may */
    Confinement confinement;
} Launch;

/* `input` and `output` are non-blocking. A descriptor is -1 once closed. */
typedef struct {
    int input;   /* its stdin */
    int output;  /* its stdout */
    int control; /* becomes readable when it has ended */
    pid_t group; /* its process group, or 0 */
} Child;

#define CHILD_NONE ((Child){-1, -1, -1, 0})

typedef struct {
    bool by_itself;           /* it was not killed by its supervisor */
    int status;               /* if so, as from waitpid */
    bool short_of_processes;  /* it complained when hardly any more could be started */
    Excess excess;            /* what it was ended for having too much of, */
    uint64_t limit;           /* and how much it was allowed */
    char log[CHILD_LOG_SIZE]; /* the end of its stderr */
} ChildEnd;

/* Adds to the string `log`, which keeps only its end. */
void child_log_add(char log[CHILD_LOG_SIZE], const char *bytes, size_t size);

typedef struct {
    char text[96];
} ChildFate;

/* Such as "exited with status 1"; `otherwise` for one that did not end by itself. */
ChildFate child_fate(const ChildEnd *end, const char *otherwise);

/* A page for each entrant of a suite, to hand back. */
#pragma once

#include "bench/suite/ranking.h"
#include "report/handouts/redaction.h"
#include "report/selection.h"

typedef struct {
    ReportRequest report; /* its filter may name the suite, a label and one player */
    bool anonymous;       /* classmates go by numbers */
    GameLoader *loader;
    bool trusts;       /* a game that this user has not played here may be loaded */
    StoreWarner *warn; /* is told of a game that cannot be shown */
} HandoutsRequest;

/* Where an entrant has a game of some kind: of all such runs, that against the nearest rank. */
typedef struct {
    int64_t run; /* or 0 */
    size_t distance;
} Exhibit;

typedef enum { EXHIBIT_LOSS, EXHIBIT_WIN, EXHIBIT_DRAW, EXHIBIT_KINDS } ExhibitKind;

typedef struct {
    const char *name;
    char *alias;     /* what others' pages call it */
    char *directory; /* or NULL */
    bool is_built_in;
    Exhibit (*exhibits)[EXHIBIT_KINDS]; /* parallel to the ranking's tables */
} Student;

typedef struct {
    const HandoutsRequest *request;
    Store *store;
    Ranking ranking;
    Student *students;
    size_t count, capacity;
    Redaction redaction;
    Origin latest; /* of its runs */
} Class;

/* NULL if nobody has that name. */
Student *class_student(const Class *class, const char *name);

bool handout_write(Class *class, const Student *student, const char *path, Error *error);

/* All the pages. Returns an array of {"player", "page"}, or NULL. */
json_t *handouts_write(const HandoutsRequest *request, Error *error);

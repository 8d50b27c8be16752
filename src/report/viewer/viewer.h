/* Games in a web page, to be stepped through by buttons and keys. */
#pragma once

#include "bench/runner/replay.h"
#include "engine/game/accessories.h"
#include "report/page.h"

/* All the texts are plain. The page names the players only as `names` does. */
typedef struct {
    const char *title;
    const char *names[2]; /* by Role */
    const Game *game;
    const StoredGame *stored;
    const Transcript *transcript;
    bool with_evidence;        /* of a forfeit, which quotes what the player wrote */
    bool hides_notes[2];       /* by Role: its scores, which are its output too */
    const MoveReview *reviews; /* optional: one for each ply, */
    const char *judge;         /* and then a sentence that says whose they are */
} ViewedGame;

/* Adds the first of the run's games that `filter` finds, if any. `viewed` needs only its texts and
 * switches, and `runner` is as for replay_open. */
bool viewer_add_stored(Page *page, ViewedGame viewed, const Runner *runner, const Run *run,
                       Store *store, GameFilter filter, Error *error);

/* Writes a whole page for one game. */
bool viewer_write_page(const ViewedGame *viewed, const char *path, Error *error);

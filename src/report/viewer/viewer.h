/* Games in a web page, to be stepped through by buttons and keys. A page may hold any number:
 *
 *     Viewer viewer = {0};
 *     viewer_add_game(&viewer, &html, &game);    wherever each one belongs
 *     viewer_finish(&viewer, &html);             once, after the last
 */
#pragma once

#include "bench/runner/replay.h"
#include "engine/game/accessories.h"

/* All the texts are plain. The page names the players only as `names` does. */
typedef struct {
    const char *title;
    const char *names[2]; /* by Role */
    const Game *game;
    const StoredGame *stored;
    const Transcript *transcript;
    bool with_evidence;        /* of a forfeit, which quotes what the player wrote */
    const MoveReview *reviews; /* optional: one for each ply, */
    const char *judge;         /* and then a sentence that says whose they are */
} ViewedGame;

typedef struct {
    Text boards; /* the scripts that draw the games so far */
    bool used;
} Viewer;

void viewer_add_game(Viewer *viewer, Text *html, const ViewedGame *viewed);

/* Adds the style and the script, if there was a game, and frees the viewer. */
void viewer_finish(Viewer *viewer, Text *html);

/* Writes a whole page for one game. */
bool viewer_write_page(const ViewedGame *viewed, const char *path, Error *error);

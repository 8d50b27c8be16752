/* A judge says what each move of a game cost, against the best that it can find. Any player can be
 * one. Where it would have played otherwise, it values the positions after both moves, by its own
 * opinion of them or else by playing on against itself, so a move as good as its own costs nothing.
 * A game's accessories may bring an analyser, which then stands in for the game's usual judge. */
#pragma once

#include "bench/runner/replay.h"
#include "engine/game/accessories.h"
#include "engine/referee/guard.h"

#define JUDGE_CLEAR_LEAD_DEFAULT 300.0 /* three pawns, as engines count them */

/* What all threads share. */
typedef struct {
    Entrant *entrant;
    const Analyser *analyser; /* or NULL */
    double clear_lead;        /* for the scores of an outside player; see points_of_lead */
    /* By Role: whether that player is the judge itself, which would find no fault with its own
     * moves. Those are not judged, unless the judge is exact. */
    bool plays[2];
} Judge;

/* `spec` is NULL for the game's usual judge, and `run` for games that arena did not play. `rules`
 * must outlive the judge, which needs judge_close whether or not this succeeds. */
bool judge_open(Judge *judge, const char *spec, const Rules *rules, const Run *run,
                EntrantSettings settings, Error *error);
void judge_close(Judge *judge); /* accepts a zeroed one */
CLEANUP_VALUE(Judge, judge_close);

/* Says what the judge is, and what its verdicts are worth. To be freed. */
char *judge_describe(const Judge *judge);

/* A judge at work on one thread. Start it as {.judge = judge}. */
typedef struct {
    const Judge *judge;
    void *analyser;
    LonePlayer seat;   /* which borrows the judge's entrant */
    GameRecord record; /* at the move in question, or in what might follow it */
    Move *moves;
} Reviewer;

/* A review for each ply, to be freed; NULL on failure. They depend only on the transcript, unless
 * the judge is on a clock or does not follow its seed. */
MoveReview *reviewer_review(Reviewer *reviewer, const Transcript *transcript, Error *error);
void reviewer_free(Reviewer *reviewer);
CLEANUP_VALUE(Reviewer, reviewer_free);

/* Reads what a game's program answers; docs/your-game.md describes it. */
#pragma once

#include "base/json.h"
#include "engine/loaded/loaded.h"

typedef struct Description Description;

/* A move, or an outcome of chance. */
typedef struct {
    uint32_t text_at;        /* in `texts` */
    Chance chance;           /* if it is an outcome */
    const Description *lead; /* where it is known to lead, or NULL */
} Choice;

/* All that a program says of a position. */
struct Description {
    Text texts; /* the position, and then each choice, with their NULs */
    Turn turn;
    int score; /* the result, or else the value */
    /* In the order of their texts, so that a program may list them in any. */
    VECTOR(Choice) choices;
    VECTOR(Move) moves;
};

static inline const char *description_position(const Description *description) {
    return description->texts.bytes;
}

static inline const char *description_choice(const Description *description, size_t index) {
    return description->texts.bytes + description->choices.items[index].text_at;
}

void description_free(Description *description);
CLEANUP_VALUE(Description, description_free);

/* Fills a zeroed one. An ERROR_INPUT is a fault in the rules, and any other a breakdown. */
bool answers_read_description(const json_t *answer, const Game *game, Description *description,
                              Error *error);

/* Fills in what the answer to "about" says. The options' strings stay in `answer`. */
bool answers_read_about(const json_t *answer, LoadedGame *loaded, Error *error);

/* The shape has no cells if the answer to "board" will not do. */
BoardShape answers_read_board(const json_t *answer, int8_t cells[BOARD_SIZE_MAX]);

/* A move is its text if that has at most 7 bytes, and else the text's hash with the top bit set.
 * So it is the same in any position and any process. Stored games hold these. */
Move answers_encode_move(const char *text);

/* Returns false for a hashed move. */
bool answers_decode_move(Move move, char text[MOVE_TEXT_SIZE]);

/* A State holds its Turn and its text. */
enum { PROGRAM_TEXT_AT = sizeof(Turn) };

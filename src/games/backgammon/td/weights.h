/* The evaluator's nets, in fixed point, and the file that holds them.
 *
 *     30 board rows + 32 features -> (ReLU) -> 1 to 3 layers (leaky ReLU) -> 5 (sigmoid)   a Net
 *     30 board rows               -> 128 (ReLU) -> 1                                  the Screen
 *
 * There is one Net for positions with contact and one for races. The Screen only ranks the moves of
 * one turn, so that a Net need look at few of them. */
#pragma once

#include "games/backgammon/td/features.h"

/* For one side. A gammon counts also as a win, and a backgammon also as a gammon. */
typedef enum {
    OUTPUT_WIN,
    OUTPUT_WIN_GAMMON,
    OUTPUT_WIN_BACKGAMMON,
    OUTPUT_LOSE_GAMMON,
    OUTPUT_LOSE_BACKGAMMON,
    OUTPUTS,
} Output;

typedef enum { STAGE_CONTACT, STAGE_RACE, STAGES } Stage;

enum {
    LAYERS_MAX = 4, /* before the outputs */
    WIDTH_MAX = 1024,
    FIRST_WIDTH_STEP = 128, /* widths are multiples of these */
    WIDTH_STEP = 32,
    NET_LEAK_SHIFT = 3, /* below zero the later layers pass on an eighth */
    SCREEN_WIDTH = 128,
    SUM_BITS = 10,    /* binary places of sums, biases and board rows */
    FACTOR_BITS = 12, /* binary places of the weights that multiply something */
};

/* Plain bytes, which a weights file holds. */
typedef struct {
    uint16_t widths[STAGES][LAYERS_MAX]; /* zero after the last layer */
    uint16_t has_bearoff;                /* 1 if bear-offs are left to the table */
} Shape;

extern const Shape shape_of_version_1;

size_t shape_depth(const Shape *shape, Stage stage);
bool shape_is_valid(const Shape *shape);

typedef struct {
    size_t inputs, width;
    int16_t *factors, *bias;
} Layer;

typedef struct {
    size_t width; /* of the first layer, and of each row of the next three */
    int16_t *board, *features, *bias;
    size_t later_count;
    Layer later[LAYERS_MAX - 1]; /* [inputs / 2][width][2], so that silent pairs can be skipped */
    Layer output;                /* [width][inputs] */
} Net;

typedef struct {
    alignas(32) int16_t board[BOARD_ROWS][SCREEN_WIDTH];
    int16_t output[SCREEN_WIDTH];
} Screen;

/* A view of `numbers`. */
typedef struct {
    Shape shape;
    Net nets[STAGES];
    Screen *screen;
    int16_t *numbers;
    size_t count;
} Weights;

/* `numbers` starts on a vector, and has weights_size bytes. */
Weights weights_at(const Shape *shape, int16_t *numbers);
size_t weights_size(const Shape *shape);

typedef enum { NET_TD, NET_TD2 } BuiltInNet;

/* After the name of a weights file, this names the checkpoint of its training. */
#define CHECKPOINT_SUFFIX ".checkpoint"

/* Both are to be given to free, and NULL on failure. A damaged file is refused. */
Weights *weights_read(const char *path, Error *error);
Weights *weights_built_in(BuiltInNet net, Error *error);

bool weights_save(const char *path, const Weights *weights, Error *error);

/* Continues `hash` over all that decides how the weights play. */
uint64_t weights_hash(uint64_t hash, const Weights *weights);

/* Binary files that say what they are and show when they are damaged:
 *
 *     8 bytes of magic | version (4) | size of the contents (4) | checksum (8) | contents
 *
 * Numbers are little-endian, and the checksum is hash_bytes of the contents. */

/* What is left to read of a file whose checksum is right. */
typedef struct {
    uint32_t version;
    const char *bytes;
    size_t size;
} Contents;

typedef struct {
    const char *name;  /* for errors: "weights file" */
    const char *magic; /* 8 characters */
    uint32_t version;  /* the one written; all from 1 to it are read */
    size_t most_size;  /* of a file */

    /* Takes all of the contents and returns what they hold, or NULL if they make no sense. */
    void *(*parse)(Contents *contents);
} CheckedFormat;

/* Copies out the next `size` bytes, if there are so many. With NULL it passes over them. */
bool contents_take(Contents *contents, void *into, size_t size);

/* What `parse` makes of the file. NULL on failure. */
void *checked_file_read(const CheckedFormat *format, const char *path, Error *error);

typedef struct {
    void *bytes;
    size_t size;
} Piece;

/* Replaces the file all at once. Its contents are the pieces, one after another. */
bool checked_file_write(const CheckedFormat *format, const char *path, const Piece *pieces,
                        size_t count, Error *error);

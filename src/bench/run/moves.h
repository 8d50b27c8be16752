/* A game's moves as they are stored: each Move in LEB128, seven bits a byte, the lowest first. The
 * opening and the dice are not among them; they follow from the seed. */
#pragma once

#include "engine/game/game.h"
#include "engine/referee/player.h"

enum { MOVE_BYTES_MAX = 10 };

static inline void move_list_add(Text *list, Move move) {
    if (list->length + MOVE_BYTES_MAX >= list->capacity)
        list->bytes =
            memory_reserve(list->bytes, &list->capacity, list->length + MOVE_BYTES_MAX + 1, 1);
    char *end = list->bytes + list->length;
    for (; move >= 0x80; move >>= 7)
        *end++ = (char)(move | 0x80);
    *end++ = (char)move;
    *end = '\0';
    list->length = (size_t)(end - list->bytes);
}

/* Reads the move at `*at` and steps past it. Returns false at the end of the list. */
static inline bool move_list_next(const Text *list, size_t *at, Move *move) {
    *move = 0;
    for (unsigned shift = 0; *at < list->length && shift < 64; shift += 7) {
        const unsigned char byte = (unsigned char)list->bytes[(*at)++];
        *move |= (Move)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* ---- Notes ----
 * What is kept of each move besides the move itself, as it is stored: numbers as above.
 * A move with no note is a 0. Any other is its microseconds plus 1; its depth, or 0; and its score
 * in zigzag form (0, -1, 1, -2, ... as 0, 1, 2, 3, ...) plus 1, or 0. If the player
 * told more of its search, NOTE_OF_SEARCH is added to the depth, and its nodes and its selective
 * depth follow the score. Then come the lines of a Reply with NOTE_OF_LINES, and its info with
 * NOTE_OF_INFO, each with a zero byte. */

enum { NOTE_OF_SEARCH = 1 << 16, NOTE_OF_LINES = 1 << 17, NOTE_OF_INFO = 1 << 18 };

typedef struct {
    bool present, scored;
    int16_t depth, selective_depth; /* or 0 */
    uint64_t nodes;                 /* or 0 */
    int32_t score;
    double seconds;
    const char *lines, *info; /* as in a Reply; they point into the notes */
} MoveNote;

/* `reply` is NULL for a move with no note. */
static inline void move_notes_add(Text *notes, const Reply *reply) {
    move_list_add(notes, reply ? reply->nanoseconds / 1000 + 1 : 0);
    if (!reply)
        return;
    const int64_t score = reply->score;
    const bool of_search = reply->nodes || reply->selective_depth;
    move_list_add(notes, (uint16_t)reply->depth + (of_search ? NOTE_OF_SEARCH : 0U) +
                             (reply->lines ? NOTE_OF_LINES : 0U) +
                             (reply->info ? NOTE_OF_INFO : 0U));
    move_list_add(notes, reply->scored ? (uint64_t)(score < 0 ? -2 * score : 2 * score + 1) : 0);
    if (of_search) {
        move_list_add(notes, reply->nodes);
        move_list_add(notes, (uint16_t)reply->selective_depth);
    }
    if (reply->lines)
        text_add_bytes(notes, reply->lines, strlen(reply->lines) + 1);
    if (reply->info)
        text_add_bytes(notes, reply->info, strlen(reply->info) + 1);
}

/* These read the part of a note at `*at`, and step past it. */
static inline uint64_t move_notes_number(const Text *notes, size_t *at) {
    uint64_t number = 0;
    return move_list_next(notes, at, &number) ? number : 0;
}

static inline const char *move_notes_string(const Text *notes, size_t *at) {
    const char *string = *at < notes->length ? notes->bytes + *at : NULL;
    *at += string ? strlen(string) + 1 : 0;
    return string;
}

/* The same for a whole note. At the end of the notes it is not present. */
static inline MoveNote move_notes_next(const Text *notes, size_t *at) {
    const uint64_t time = move_notes_number(notes, at);
    if (time == 0)
        return (MoveNote){0};
    const uint64_t depth = move_notes_number(notes, at);
    const uint64_t score = move_notes_number(notes, at);
    MoveNote note = {true, score > 0, (int16_t)depth, .seconds = (double)(time - 1) / 1e6};
    note.score = (int32_t)(score % 2 ? score / 2 : -(score / 2));
    note.nodes = depth & NOTE_OF_SEARCH ? move_notes_number(notes, at) : 0;
    note.selective_depth = (int16_t)(depth & NOTE_OF_SEARCH ? move_notes_number(notes, at) : 0);
    note.lines = depth & NOTE_OF_LINES ? move_notes_string(notes, at) : NULL;
    note.info = depth & NOTE_OF_INFO ? move_notes_string(notes, at) : NULL;
    return note;
}

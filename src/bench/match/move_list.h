/* A game's moves as they are stored: each Move in LEB128, seven bits a byte, the lowest first. The
 * opening and the dice are not among them; they follow from the seed. */
#pragma once

#include "engine/game/game.h"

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

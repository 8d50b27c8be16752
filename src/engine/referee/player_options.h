/* The options that --option gives to an outside program, for its protocol to pass on. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *name, *value; /* with no space round either */
} PlayerOption;

typedef struct {
    PlayerOption *items; /* in the order given; no two names differ only in case */
    size_t count, capacity;
} PlayerOptions;

/* Adds a NAME=VALUE from each of `lines`, which may be NULL. A later value of a name replaces the
 * earlier. Needs player_options_free whether or not it succeeds. */
bool player_options_parse(const char *lines, PlayerOptions *options, Error *error);
void player_options_free(PlayerOptions *options);

/* Takes the options into `hash`, whatever their order and the case of their names. */
uint64_t player_options_hash(const PlayerOptions *options, uint64_t hash);

/* The same for the files that their values name, as seen from `directory`, which may be NULL. */
uint64_t player_options_hash_files(const PlayerOptions *options, const char *directory,
                                   uint64_t hash);

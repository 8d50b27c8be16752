/* What is done with a whole MatchSpec or PlayerSpec, setting by setting. */
#pragma once

#include "base/json.h"
#include "bench/match/setting.h"
#include "bench/match/spec_types.h"

MatchSpec spec_copy(const MatchSpec *spec);
void spec_free(MatchSpec *spec);

void player_spec_assign(PlayerSpec *to, const PlayerSpec *from);
/* Takes from `defaults` what the player does not set itself. */
void player_spec_inherit(PlayerSpec *player, const PlayerSpec *defaults);
void player_spec_free(PlayerSpec *player);
json_t *player_spec_to_json(const PlayerSpec *player);
/* Whether its folder matters to it, as it does not to most built-in players. */
bool player_spec_has_files(const PlayerSpec *player);
bool player_spec_is_commit(const PlayerSpec *player); /* and has that as its version */

/* The name that the user gave it, or else its spec. */
static inline const char *player_spec_name(const PlayerSpec *player) {
    return player->name ? player->name : player->spec;
}

/* Whether `spec` names one of arena's own players. */
bool spec_is_built_in(const char *spec);

/* Where the player runs. */
const char *spec_folder_of(const MatchSpec *spec, const PlayerSpec *player);

/* Names the game in its standard spelling. */
void spec_set_game(MatchSpec *spec, const Rules *rules);

static inline uint64_t spec_skipped_lines(const MatchSpec *spec) {
    return spec->openings_start ? spec->openings_start - 1 : 0;
}

/* `key` is a flag of a match, without its dashes. An empty `value` turns a switch on. */
bool spec_set(MatchSpec *spec, const char *key, const char *value, Error *error);

/* The form that is sent to other machines, with book_to_json of its book as "openings". */
json_t *spec_to_json(const MatchSpec *spec);
/* The form that is stored, with only its hash, as "book". */
json_t *spec_to_stored_json(const MatchSpec *spec);
/* Reads either. After the second, the store finds the book, and calls run_set_book. */
bool spec_from_json(const json_t *json, MatchSpec *spec);

/* Adds the command line that plays the first `games` games of the match again. */
void spec_write_command(const MatchSpec *spec, uint64_t games, Text *command);

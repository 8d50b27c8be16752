#include "engine/game/rules.h"

#include "base/shuffle.h"
#include "base/str.h"
#include "engine/game/registry.h"

#include <stdlib.h>

enum { OPENING_ATTEMPTS = 16 };

bool rules_parse(const char *spec, Rules *rules, Error *error) {
    char name[SPEC_NAME_SIZE];
    const char *options = option_split_spec(spec, name);
    const Game *game = game_find(name, error);
    *rules = (Rules){.game = game, .initial = {.bytes = {0}}};
    OptionValue values[OPTIONS_MAX];
    if (!game || !option_parse(game->options, game->name, options, values, error) ||
        !game->setup(game, values, &rules->initial, error))
        return false;
    Text standard = {0};
    option_write_spec(game->options, game->name, values, &standard);
    str_fit(rules->spec, sizeof rules->spec, text_string(&standard));
    text_free(&standard);
    return true;
}

bool rules_are_sound(const Rules *rules, Error *error) {
    const char *failure = game_failure(rules->game);
    return !failure ||
           FAIL_SYSTEM(error, "the game \"%.300s\" failed: %s", rules_source(rules), failure);
}

bool rules_parse_state(const Rules *rules, const char *text, State *state, Error *error) {
    char *copy = str_copy(text);
    const char *position = str_trim(copy);
    game_copy(rules->game, state, &rules->initial);
    const bool ok = rules->game->parse_state(rules->game, position, state, error) ||
                    FAIL_WITHIN(error, "bad %s position \"%.80s\": ", rules->game->name, position);
    free(copy);
    return ok;
}

static bool read_opening(const Rules *rules, const Book *book, size_t index, State *state,
                         Error *error) {
    char *text = book_position(book, index);
    const bool ok = rules_parse_state(rules, text, state, error) &&
                    (state->turn.phase != PHASE_OVER ||
                     FAIL_INPUT(error, "the game is already over in \"%s\"", text));
    free(text);
    return ok;
}

bool rules_use_book(Rules *rules, Book *book, const char *source, Error *error) {
    if (book_lines(book) == 0)
        return FAIL_INPUT(error, "%s lists no position; write one a line", source);
    State state;
    const size_t unchecked = book_is_checked(book, rules->spec) ? 0 : book_lines(book);
    for (size_t index = 0; index < unchecked; index++)
        if (!read_opening(rules, book, index, &state, error))
            return FAIL_WITHIN(error, "%s:%zu: ", source, book_line_number(book, index));
    book_mark_checked(book, rules->spec);
    rules->book = book;
    return true;
}

size_t rules_root_count(const Rules *rules) {
    return rules->book ? book_lines(rules->book) : 1;
}

void rules_root(const Rules *rules, size_t index, State *state) {
    Error checked_before;
    if (rules->book)
        read_opening(rules, rules->book, index, state, &checked_before);
    else
        game_copy(rules->game, state, &rules->initial);
}

/* `keys` has those of the `played` positions before this one, and room for one more. */
static bool draw_move(const Game *game, const State *state, uint64_t *keys, size_t played,
                      Move *moves, Rng *rng, Move *move) {
    if (!game->opening_move) {
        *move = game_random_move(game, state, moves, rng);
        return true;
    }
    size_t barred = 0;
    if (game->repetition == REPETITION_FORBIDDEN) {
        keys[played] = game->key(game, state);
        barred = game->barred(game, state, keys, played + 1, moves);
    }
    return game->opening_move(game, state, moves, barred, rng, move);
}

/* Plays the random opening moves. If none is fit, or one would end the game, stops before it and
 * returns false. */
static bool play_opening(const Rules *rules, Rng *rng, Move *moves, State *state) {
    const Game *game = rules->game;
    uint64_t keys[OPENING_MOVES_MAX];
    for (int i = 0; i < rules->opening_moves && state->turn.phase != PHASE_OVER; i++) {
        State next;
        Move move = 0;
        game_copy(game, &next, state);
        if (game_roll_if_due(game, &next, rng)) {
            if (!draw_move(game, &next, keys, (size_t)i, moves, rng, &move))
                return false;
            game_apply(game, &next, move);
        }
        if (next.turn.phase == PHASE_OVER)
            return false;
        game_copy(game, state, &next);
    }
    return true;
}

static size_t line_of(const Rules *rules, uint64_t pair) {
    const size_t lines = book_lines(rules->book);
    return rules->shuffled ? shuffle_at(rules->shuffle_seed, lines, pair % lines) : pair % lines;
}

void rules_start(const Rules *rules, uint64_t pair, Rng *rng, Move *moves, State *state) {
    for (int attempt = 0; attempt < OPENING_ATTEMPTS; attempt++) {
        rules_root(rules, rules->book ? line_of(rules, pair) : 0, state);
        if (!rules->book && rules->game->deal)
            rules->game->deal(rules->game, state, rng);
        if (play_opening(rules, rng, moves, state))
            return;
    }
}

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
        !game->setup(values, &rules->initial, error))
        return false;
    Text standard = {0};
    option_write_spec(game->options, game->name, values, &standard);
    str_fit(rules->spec, sizeof rules->spec, text_string(&standard));
    text_free(&standard);
    return true;
}

void rules_free(Rules *rules) {
    if (rules->owns_openings)
        free(rules->openings);
    rules->openings = NULL;
    rules->opening_count = 0;
}

bool rules_parse_state(const Rules *rules, const char *text, State *state, Error *error) {
    char *copy = str_copy(text);
    const char *position = str_trim(copy);
    *state = rules->initial;
    const bool ok = rules->game->parse_state(position, state, error) ||
                    FAIL_WITHIN(error, "bad %s position \"%.80s\": ", rules->game->name, position);
    free(copy);
    return ok;
}

static bool add_opening(Rules *rules, const char *text, size_t *capacity, Error *error) {
    State state;
    if (!rules_parse_state(rules, text, &state, error))
        return false;
    if (state.turn.phase == PHASE_OVER)
        return FAIL_INPUT(error, "the game is already over in \"%s\"", text);
    rules->openings =
        memory_reserve(rules->openings, capacity, rules->opening_count + 1, sizeof state);
    rules->openings[rules->opening_count++] = state;
    return true;
}

bool rules_set_openings(Rules *rules, const char *text, const char *source, Error *error) {
    rules_free(rules);
    rules->owns_openings = true;
    char *copy = str_copy(text);
    size_t capacity = 0;
    bool ok = true;
    char *rest = copy;
    for (size_t number = 1; ok && rest; number++) {
        char *line = strsep(&rest, "\n");
        line = str_trim(strsep(&line, "#"));
        const size_t length = strlen(line);
        if (length >= 2 && line[0] == '"' && line[length - 1] == '"') {
            line[length - 1] = '\0';
            line++;
        }
        ok = !*line || add_opening(rules, line, &capacity, error) ||
             FAIL_WITHIN(error, "%s:%zu: ", source, number);
    }
    free(copy);
    if (ok && rules->opening_count == 0)
        ok = FAIL_INPUT(error, "%s lists no position; write one a line", source);
    if (!ok)
        rules_free(rules);
    return ok;
}

/* Plays the random opening moves. If one would end the game, stops before it and returns false. */
static bool play_opening(const Rules *rules, Rng *rng, Move *moves, State *state) {
    const Game *game = rules->game;
    for (int i = 0; i < rules->opening_moves && state->turn.phase != PHASE_OVER; i++) {
        State next = *state;
        game_roll_if_due(game, &next, rng);
        game->apply(&next, game_random_move(game, &next, moves, rng));
        if (next.turn.phase == PHASE_OVER)
            return false;
        *state = next;
    }
    return true;
}

static const State *opening_of(const Rules *rules, uint64_t pair) {
    const uint64_t place = pair % rules->opening_count;
    return &rules->openings[rules->shuffled
                                ? shuffle_at(rules->shuffle_seed, rules->opening_count, place)
                                : place];
}

void rules_start(const Rules *rules, uint64_t pair, Rng *rng, Move *moves, State *state) {
    for (int attempt = 0; attempt < OPENING_ATTEMPTS; attempt++) {
        *state = rules->openings ? *opening_of(rules, pair) : rules->initial;
        if (!rules->openings && rules->game->deal)
            rules->game->deal(state, rng);
        if (play_opening(rules, rng, moves, state))
            return;
    }
}

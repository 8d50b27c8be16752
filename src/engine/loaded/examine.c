/* `arena verify` for a user's own game. It plays random games to their ends, which tries all that a
 * match would, and in each position also asks what a match would take on trust. */
#include "engine/loaded/loaded.h"

/* A program's checker is shown only some of the wrong moves in each position. */
enum { SAMPLES_MAX = 256, SLOW_TRIES = 24, QUICK_TRIES = 1024, STRANGERS_MAX = 4096 };

/* A step of a game, with hashes of what the game said about the position and of where it led. */
typedef struct {
    State state;
    Move step; /* a move or a roll */
    uint64_t answers, sequel;
} Sample;

typedef struct {
    const Rules *rules;
    const Game *game;
    LoadedGame *loaded;
    Rng rng;
    const State *state; /* that is being examined, */
    Move *moves;        /* and its moves */
    size_t count;

    Map strangers;      /* the set of moves of all positions so far, as text */
    uint32_t offered;   /* wrong moves in the last position, or so far in this */
    uint32_t chance_in; /* one in so many is tried */
    Sample samples[SAMPLES_MAX];
    size_t sample_count;
} Examination;

static void take_step(const Game *game, State *state, Move step) {
    if (state->turn.phase == PHASE_ROLL)
        game->roll(game, state, (Roll)step);
    else if (state->turn.phase == PHASE_MOVE)
        game_apply(game, state, step);
}

static uint64_t hash_answers(const Examination *self, const State *state) {
    const Game *game = self->game;
    if (state->turn.phase == PHASE_OVER)
        return (uint64_t)game->points(game, state);
    Chance chances[CHANCES_MAX];
    uint64_t value = (uint64_t)game_value_for(game, state, 0);
    if (state->turn.phase == PHASE_ROLL)
        return hash_bytes(value, chances, game->chances(game, state, chances) * sizeof(Chance));
    int8_t cells[BOARD_SIZE_MAX];
    if (game->board)
        value = hash_bytes(value, cells, board_size(game->board(game, state, cells)));
    return hash_bytes(value, self->moves, game_generate(game, state, self->moves) * sizeof(Move));
}

static uint64_t hash_sequel(const Game *game, const Sample *sample) {
    State after = sample->state;
    take_step(game, &after, sample->step);
    return game_hash_state(game, &after);
}

static void forget(const Examination *self, bool process) {
    if (self->loaded->forget)
        self->loaded->forget(self->game, process);
}

static void ask_again(const Examination *self, const Sample *sample) {
    if (hash_answers(self, &sample->state) != sample->answers ||
        hash_sequel(self->game, sample) != sample->sequel)
        loaded_fail_at(self->game, &sample->state, LOADED_CHANGING);
}

static void examine_position_text(const Examination *self) {
    const Game *game = self->game;
    State read = self->rules->initial;
    Error error;
    if (!game->parse_state(game, state_text(game, self->state).text, &read, &error))
        loaded_fail_at(game, self->state, "it cannot read back a position that it wrote: %.300s",
                       error.message);
    else if (!game_same_state(game, self->state, &read))
        loaded_fail_at(game, self->state,
                       "a position does not survive being written and read back; it comes back as "
                       "\"%.300s\", or differs in something that its text leaves out",
                       state_text(game, &read).text);
}

static void examine_move(Examination *self, size_t index) {
    const Game *game = self->game;
    const Move move = self->moves[index];
    char text[MOVE_TEXT_SIZE];
    game_format_move(game, self->state, move, text);
    Move read = 0;
    Error error;
    if (!loaded_check_listed(self->moves, index, move))
        loaded_fail_at(game, self->state, LOADED_TWICE, text);
    else if (!game_parse_move(game, self->state, text, &read, &error) || read != move)
        loaded_fail_at(game, self->state,
                       "the move \"%s\" does not survive being written and read back", text);
    game_check(game, self->state, move);
    if (self->strangers.count < STRANGERS_MAX)
        map_add(&self->strangers, text);
}

static void try_wrong_move(void *context, Move move) {
    Examination *self = context;
    if (!loaded_check_listed(self->moves, self->count, move))
        return;
    self->offered++;
    if (rng_below(&self->rng, self->chance_in) || game_check(self->game, self->state, move))
        return;
    loaded_fail_at(self->game, self->state, LOADED_ALLOWS_UNLISTED,
                   move_text(self->game, self->state, move).text);
}

static void examine_checker(Examination *self) {
    self->chance_in = 1 + self->offered / (self->loaded->slow ? SLOW_TRIES : QUICK_TRIES);
    self->offered = 0;
    self->game->candidates(self->game, self->state, try_wrong_move, self);
    vector_for (stranger, &self->strangers) {
        Move move = 0;
        if (game_parse_move(self->game, self->state, stranger->key, &move, &(Error){0}))
            try_wrong_move(self, move);
    }
}

static Move examine_moves(Examination *self, Verification *result) {
    self->count = game_generate(self->game, self->state, self->moves);
    for (size_t i = 0; i < self->count; i++)
        examine_move(self, i);
    if (self->loaded->has_checker)
        examine_checker(self);
    result->moves += self->count;
    return self->moves[rng_below(&self->rng, (uint32_t)self->count)];
}

static Roll examine_chances(Examination *self) {
    Chance chances[CHANCES_MAX];
    const size_t count = self->game->chances(self->game, self->state, chances);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (chances[i].roll == chances[j].roll)
                loaded_fail_at(self->game, self->state, "it lists the outcome %u twice",
                               chances[i].roll);
    return game_draw_roll(self->game, self->state, &self->rng);
}

/* Returns the step to take from there. */
static Move examine_position(Examination *self, const State *state, Verification *result) {
    self->state = state;
    Sample sample = {.state = *state};
    if (state->turn.phase != PHASE_OVER)
        sample.step =
            state->turn.phase == PHASE_MOVE ? examine_moves(self, result) : examine_chances(self);
    sample.answers = hash_answers(self, state);
    forget(self, false);
    examine_position_text(self);
    sample.sequel = hash_sequel(self->game, &sample);
    forget(self, false);
    ask_again(self, &sample);
    if (self->sample_count < SAMPLES_MAX) {
        self->samples[self->sample_count++] = sample;
        AUTO(Text) picture = {0};
        self->game->draw(self->game, state, &picture);
    }
    result->positions++;
    return sample.step;
}

/* The last game goes on unexamined, to show that it ends. */
static void examine_one_game(Examination *self, uint64_t positions, Verification *result) {
    const Game *game = self->game;
    State state = self->rules->initial;
    for (bool over = false; !over && result->positions < positions && !game_failure(game);) {
        over = state.turn.phase == PHASE_OVER;
        take_step(game, &state, examine_position(self, &state, result));
    }
    game_play_out(game, &state, self->moves, &self->rng);
}

Verification examine_game(const Rules *rules, uint64_t seed, uint64_t positions) {
    const Game *game = rules->game;
    AUTO_FREE Examination *self = memory_new_aligned(sizeof *self);
    AUTO_FREE Move *moves = game_new_moves(game);
    *self = (Examination){rules, game, loaded_of(game), rng_seeded(seed), .moves = moves};

    Verification result = {0};
    while (result.positions < positions && !game_failure(game))
        examine_one_game(self, positions, &result);
    /* A program may depend on something that is fixed only for the life of its process. */
    forget(self, true);
    for (size_t i = self->sample_count; i-- > 0;)
        ask_again(self, &self->samples[i]);
    map_free(&self->strangers);
    return result;
}

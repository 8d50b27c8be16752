#include "engine/referee/record.h"

GameRecord record_new(const Game *game) {
    const bool bars = game->repetition == REPETITION_FORBIDDEN;
    return (GameRecord){.game = game, .barred = bars ? game_new_moves(game) : NULL};
}

void record_free(GameRecord *record) {
    free(record->history.steps);
    free(record->keys);
    free(record->barred);
    *record = (GameRecord){0};
}

static size_t occurrences(const uint64_t *keys, size_t count, uint64_t key) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += keys[i] == key;
    return found;
}

static size_t positions_so_far(const GameRecord *record) {
    return record->earlier_moves + record->moves + 1;
}

/* False if the key is surely new to this game. From now on it is not. */
static bool may_be_known(GameRecord *record, uint64_t key) {
    if (positions_so_far(record) == 1)
        memset(record->key_filter, 0, sizeof record->key_filter);
    uint64_t *word = &record->key_filter[key / 64 % COUNT_OF(record->key_filter)];
    const uint64_t before = *word;
    *word |= UINT64_C(1) << key % 64;
    return *word == before;
}

/* Where chance speaks first, there are no moves to bar until it has. */
static void bar_moves(GameRecord *record) {
    const Game *game = record->game;
    if (game->repetition == REPETITION_FORBIDDEN && record->state.turn.phase == PHASE_MOVE)
        record->barred_count = game->barred(game, &record->state, record->keys,
                                            positions_so_far(record), record->barred);
}

void record_judge_repetition(GameRecord *record) {
    const Game *game = record->game;
    record->barred_count = 0;
    if (game->repetition == REPETITION_FREE || record->state.turn.phase == PHASE_OVER)
        return;
    const size_t count = positions_so_far(record);
    record->keys = memory_reserve(record->keys, &record->key_capacity, count, sizeof *record->keys);
    const uint64_t key = record->keys[count - 1] = game->key(game, &record->state);
    bar_moves(record);
    if (game->repetition == REPETITION_THIRD_DRAWS && may_be_known(record, key) &&
        occurrences(record->keys, count, key) >= 3)
        record->ending = ENDING_REPETITION;
}

void record_start(GameRecord *record, const State *start, Rng dice) {
    game_copy(record->game, &record->history.start, start);
    record->start_dice = dice;
    record->start_hash = game_hash_state(record->game, start);
    record->history.opening = record->earlier_moves = 0;
    record_restart(record);
}

void record_end_opening(GameRecord *record) {
    game_copy(record->game, &record->opened, &record->state);
    record->history.opening = record->history.count;
    record->earlier_moves = record->moves;
    record->start_dice = record->dice;
    record->start_hash = record->hash;
    record->moves = 0;
}

const char *barred_check(const Move *barred, size_t barred_count, Move move) {
    return occurrences(barred, barred_count, move) ? "it would repeat an earlier position" : NULL;
}

size_t barred_remove(const Move *barred, size_t barred_count, Move *moves, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!occurrences(barred, barred_count, moves[i]))
            moves[kept++] = moves[i];
    return kept;
}

const char *record_check(const GameRecord *record, Move move) {
    const char *rule = game_check(record->game, &record->state, move);
    return rule ? rule : barred_check(record->barred, record->barred_count, move);
}

size_t record_legal_moves(const GameRecord *record, Move *moves) {
    return barred_remove(record->barred, record->barred_count, moves,
                         game_generate(record->game, &record->state, moves));
}

static void remember(GameRecord *record, Step step) {
    History *history = &record->history;
    if (history->count == history->capacity)
        history->steps =
            memory_reserve(history->steps, &history->capacity, history->count + 1, sizeof step);
    step.side = record->state.turn.side;
    history->steps[history->count++] = step;
}

void record_roll(GameRecord *record, Roll roll) {
    remember(record, (Step){.roll = roll, .is_roll = true});
    record_advance_by_roll(record, record->game, roll);
    bar_moves(record);
}

bool record_roll_if_due(GameRecord *record) {
    while (record->state.turn.phase == PHASE_ROLL && !record_is_over(record))
        record_roll(record, game_draw_roll(record->game, &record->state, &record->dice));
    return !record_is_over(record);
}

void record_play(GameRecord *record, Move move) {
    remember(record, (Step){.move = move});
    record_advance(record, record->game, move);
    record_judge_repetition(record);
}

/* The steps are written over with themselves. */
void record_rewind(GameRecord *record, uint32_t moves) {
    record_restart(record);
    while (record->moves < moves && record_roll_if_due(record))
        record_play(record, record->history.steps[record->history.count].move);
}

void history_without_stakes(const Game *game, const History *history, History *seen) {
    const Game *plain = game->unstaked;
    State state = history->start;
    for (Move passive = 0; game_stake_decision(game, &state, &passive);)
        game_apply(game, &state, passive);
    State followed = seen->start = state;
    state = history->start;
    seen->count = 0;
    seen->steps = memory_reserve(seen->steps, &seen->capacity, history->count, sizeof(Step));
    for (size_t i = 0; i < history->count; i++) {
        const Step step = history->steps[i];
        if (!game_stake_decision(game, &state, &(Move){0})) {
            seen->steps[seen->count++] = step;
            step.is_roll ? plain->roll(plain, &followed, step.roll)
                         : game_apply(plain, &followed, step.move);
        }
        step.is_roll ? game->roll(game, &state, step.roll) : game_apply(game, &state, step.move);
        if (step.is_roll && !game_same_state(plain, &followed, &state)) {
            followed = seen->start = state;
            seen->count = 0;
        }
    }
}

/* ---- Endings ---- */

const char *ending_name(const Game *game, Ending ending) {
    static const char *const names[ENDING_OWN] = {
        [ENDING_RULES] = "rules",
        [ENDING_FORFEIT] = "forfeit",
        [ENDING_REPETITION] = "repetition",
        [ENDING_RESIGNATION] = "resignation",
        [ENDING_TIME] = "time",
        [ENDING_ADJUDICATED_LOSS] = "adjudicated loss",
        [ENDING_ADJUDICATED_DRAW] = "adjudicated draw",
        [ENDING_LENGTH] = "move limit",
    };
    if (ending < ENDING_OWN)
        return names[ending];
    const char *const *own = game ? game->endings : NULL;
    for (unsigned skipped = ENDING_OWN; own && *own && skipped < ending; skipped++)
        own++;
    return own ? *own : NULL;
}

Ending ending_named(const Game *game, const char *name) {
    for (unsigned ending = ENDING_RULES; name && ending < ENDINGS; ending++)
        if (str_equal(ending_name(game, (Ending)ending), name))
            return (Ending)ending;
    return ENDING_RULES;
}

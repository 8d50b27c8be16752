#include "engine/referee/opening.h"

enum { ATTEMPTS = 16, MAPPED_LINES_CHECKED = 1000 };

static bool follow_line(const Opening *opening, GameRecord *record, Error *error) {
    record_start(record, &opening->start, (Rng){0});
    for (size_t i = 0; i < opening->count && !record_is_over(record); i++) {
        const char *rule = record_check(record, opening->moves[i]);
        if (rule)
            return FAIL_INPUT(error, "move %zu of this opening is illegal: %s", i + 1, rule);
        record_play(record, opening->moves[i]);
    }
    if (!record_is_over(record))
        return true;
    const Ending ending = record_ending(record);
    error_set(error, ERROR_INPUT, "this opening leaves nothing to play: the game is over");
    if (ending != ENDING_RULES)
        error_append(error, " by %s", ending_name(record->game, ending));
    if (record->moves > 1)
        error_append(error, "; remove it, or set --openings-plies below %u", record->moves);
    return false;
}

static bool start_from_line(const Rules *rules, size_t index, GameRecord *record, Error *error) {
    BookEntry entry = {.most_moves = rules->book_moves ? (size_t)rules->book_moves : SIZE_MAX};
    if (!book_entry(rules->book, index, &entry.text, &entry.length, error))
        return false;
    Opening opening = {.start = rules->initial};
    const bool ok = rules->book->format->read_entry(rules, &entry, &opening, error) &&
                    follow_line(&opening, record, error);
    free(opening.moves);
    return ok || FAIL_WITHIN(error, "%s:%zu: ", rules->book_source,
                             book_line_number(rules->book, index) + entry.lines_before);
}

bool opening_use_book(Rules *rules, Book *book, const char *source, Error *error) {
    if (!book_open(book, error))
        return false;
    book_cut_for(book, rules->spec);
    if (book->lines == 0)
        return FAIL_INPUT(error, "%s lists no position; write one a line", source);
    rules->book = book;
    rules->book_source = source;
    AUTO_FREE char *use = str_format("%d %s", rules->book_moves, rules->spec);
    if (map_find(&book->checked, use))
        return true;
    const size_t count =
        book->path && book->lines > MAPPED_LINES_CHECKED ? MAPPED_LINES_CHECKED : book->lines;
    AUTO(GameRecord) record = record_new(rules->game);
    for (size_t index = 0; index < count; index++)
        if (!start_from_line(rules, index, &record, error))
            return false;
    map_add(&book->checked, use);
    return true;
}

size_t opening_root_count(const Rules *rules) {
    return rules->book ? rules->book->lines : 1;
}

bool opening_root(const Rules *rules, size_t index, State *state, Error *error) {
    AUTO(GameRecord) record = record_new(rules->game);
    const bool ok = !rules->book || start_from_line(rules, index, &record, error);
    game_copy(rules->game, state, rules->book ? &record.state : &rules->initial);
    return ok;
}

/* Returns false if no move is fit. */
static bool play_random_move(GameRecord *record, Move *moves) {
    const Game *game = record->game;
    Move move = 0;
    while (game_stake_decision(game, &record->state, &move))
        record_play(record, move);
    if (!record_roll_if_due(record))
        return false;
    if (!game->opening_move)
        move = moves[rng_below(&record->dice, (uint32_t)record_legal_moves(record, moves))];
    else if (!game->opening_move(game, &record->state, record->barred, record->barred_count,
                                 &record->dice, &move))
        return false;
    record_play(record, move);
    return true;
}

/* If no move is fit, or one would end the game, stops before it and returns false. With dice, or
 * where nothing depends on the way there, the game's hash and its count of moves begin anew at each
 * position that is reached, as stored games have it. */
static bool play_random_moves(int count, Move *moves, GameRecord *record) {
    const Game *game = record->game;
    const bool begins_anew =
        game->roll || (game->repetition == REPETITION_FREE && record->moves == 0);
    for (int i = 0; i < count && !record_is_over(record); i++) {
        State before;
        game_copy(game, &before, &record->state);
        const uint64_t hash = record->hash;
        const uint32_t moves_before = record->moves;
        const size_t steps = record->history.count;
        if (!play_random_move(record, moves) || record_is_over(record)) {
            game_copy(game, &record->state, &before);
            record->hash = hash;
            record->moves = moves_before;
            record->history.count = steps;
            record->ending = ENDING_RULES;
            record_judge_repetition(record);
            return false;
        }
        if (begins_anew) {
            record->hash = game_hash_state(game, &record->state);
            record->moves = 0;
        }
    }
    return true;
}

/* Each count comes once, in a random order, before any comes again. So every pair is a fair draw,
 * and yet the game's own start is sure to be among the first. */
static int random_moves_of(const Rules *rules, uint64_t pair) {
    const CountRange range = rules->opening_moves;
    const uint64_t counts = (uint64_t)(range.most - range.least) + 1;
    if (counts == 1)
        return range.least;
    const uint64_t seed = rng_derive(rules->seed, pair / counts * PAIR_STREAMS + STREAM_COUNTS);
    return range.least + (int)shuffle_at(seed, counts, pair % counts);
}

bool opening_varies(const Rules *rules) {
    enum { DEALS = 16 };
    Rng rng = rng_seeded(0);
    State first;
    rules_deal(rules, &rng, &first);
    for (int i = 0; i < DEALS; i++) {
        State start;
        rules_deal(rules, &rng, &start);
        if (!game_same_state(rules->game, &start, &first))
            return true;
    }
    return rules->game->roll != NULL;
}

bool opening_deal(const Rules *rules, uint64_t pair, Rng rng, Move *moves, GameRecord *record,
                  Error *error) {
    const size_t lines = opening_root_count(rules);
    const size_t place = rules->book ? (rules->skipped_lines + pair) % lines : 0;
    const size_t line =
        rules->book && rules->shuffled ? shuffle_at(rules->seed, lines, place) : place;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!rules->book) {
            State start;
            rules_deal(rules, &rng, &start);
            record_start(record, &start, rng);
        } else if (!start_from_line(rules, line, record, error)) {
            return false;
        }
        record->dice = rng;
        if (play_random_moves(random_moves_of(rules, pair), moves, record))
            break;
        rng = record->dice;
    }
    record_end_opening(record);
    return true;
}

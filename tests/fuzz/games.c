/* Targets for the games' own text. The first line of each input is a game's spec. */
#include "base/file.h"
#include "base/str.h"
#include "engine/game/book.h"
#include "engine/referee/opening.h"
#include "fuzz/fuzz.h"

enum { TURNS_PLAYED = 4 };

static void require_same_text(const Rules *rules, const State *state) {
    char text[STATE_TEXT_SIZE];
    char same_text[STATE_TEXT_SIZE];
    State same;
    game_format_state(rules->game, state, text);
    REQUIRE(rules_parse_state(rules, text, &same, &(Error){0}));
    game_format_state(rules->game, &same, same_text);
    REQUIRE(str_equal(text, same_text));
}

/* Whatever position was accepted, the game must be able to go on from it. */
static void play_on(const Rules *rules, State state, Rng *rng) {
    const Game *game = rules->game;
    Move *moves = game_new_moves(game);
    for (int turn = 0; turn < TURNS_PLAYED && state.turn.phase != PHASE_OVER; turn++) {
        REQUIRE(!game->value || abs(game->value(game, &state)) < VALUE_LIMIT);
        game_roll_if_due(game, &state, rng);
        const size_t count = game_generate(game, &state, moves);
        REQUIRE(count >= 1 && count <= game->most_moves);
        const Move move = moves[rng_below(rng, (uint32_t)count)];
        REQUIRE(!game_check(game, &state, move));
        game_apply(game, &state, move);
        require_same_text(rules, &state);
    }
    REQUIRE(state.turn.phase != PHASE_OVER || abs(game->points(game, &state)) <= game->most_points);
    free(moves);
}

/* The rest is a position; for backgammon, a Position ID. */
void fuzz_positions(char *input, size_t size) {
    Error error;
    Rules rules;
    State state;
    if (!rules_parse(fuzz_take_line(&input), &rules, &error) ||
        !rules_parse_state(&rules, input, &state, &error))
        return;
    require_same_text(&rules, &state);
    Text picture = {0};
    rules.game->draw(rules.game, &state, &picture);
    text_free(&picture);
    Rng rng = rng_seeded(size);
    play_on(&rules, state, &rng);
}

static bool is_generated(const Game *game, const State *state, Move move) {
    State after;
    game_after(game, &after, state, move);
    Move *moves = game_new_moves(game);
    bool found = false;
    for (size_t i = game_generate(game, state, moves); !found && i-- > 0;) {
        State other;
        game_after(game, &other, state, moves[i]);
        found = game_same_state(game, &after, &other);
    }
    free(moves);
    return found;
}

/* Then a position, or an empty line for the start, and moves, a line each. */
void fuzz_moves(char *input, size_t size) {
    Error error;
    Rules rules;
    if (!rules_parse(fuzz_take_line(&input), &rules, &error))
        return;
    const Game *game = rules.game;
    State state = rules.initial;
    const char *position = fuzz_take_line(&input);
    if (*position && !rules_parse_state(&rules, position, &state, &error))
        return;
    Rng rng = rng_seeded(1);
    while (*input && state.turn.phase != PHASE_OVER) {
        game_roll_if_due(game, &state, &rng);
        Move move = 0;
        char text[MOVE_TEXT_SIZE];
        if (!game_parse_move(game, &state, fuzz_take_line(&input), &move, &error))
            continue;
        game_format_move(game, &state, move, text);
        if (game_check(game, &state, move))
            continue;
        REQUIRE(is_generated(game, &state, move));
        REQUIRE(game_parse_move(game, &state, text, &move, &error) &&
                !game_check(game, &state, move));
        game_apply(game, &state, move);
    }
}

static void play_from_book(Rules *rules, Book *book, size_t size) {
    Error error;
    rules->opening_moves = (CountRange){0, (int)(size % 3)};
    rules->book_moves = (int)(size % 5);
    if (!opening_use_book(rules, book, "openings.txt", &error))
        return;
    Rng rng = rng_seeded(size);
    Move *moves = game_new_moves(rules->game);
    GameRecord record = record_new(rules->game);
    REQUIRE(opening_deal(rules, size, rng, moves, &record, &error) && !record_is_over(&record));
    play_on(rules, record.state, &rng);
    record_free(&record);
    free(moves);
}

/* The rest is a book in any of the game's formats, and in any encoding. */
void fuzz_openings(char *input, size_t size) {
    const char *end = input + size;
    Error error;
    Rules rules;
    if (!rules_parse(fuzz_take_line(&input), &rules, &error))
        return;
    char *text = file_decode_text(input, (size_t)(end - input), &error);
    Book *book = text ? book_new(text) : NULL;
    if (book)
        play_from_book(&rules, book, size);
    book_release(book);
}

/* The rest is a book as it is mapped: bytes that nothing has decoded, with no NUL after them. */
void fuzz_mapped_books(char *input, size_t size) {
    const char *end = input + size;
    Error error;
    Rules rules;
    if (!rules_parse(fuzz_take_line(&input), &rules, &error) || input == end)
        return;
    const size_t length = (size_t)(end - input);
    char *text = memcpy(memory_new(length, 1), input, length);
    const BookFormat *format = book_format_for(rules.spec, text, length);
    for (size_t start = 0, stop = 0, before = 0; format->next_entry(text, length, &start, &stop);
         before = stop) {
        REQUIRE(before <= start && start < stop && stop <= length);
        BookEntry entry = {.text = text + start, .length = stop - start, .most_moves = SIZE_MAX};
        Opening opening = {.start = rules.initial};
        Rng rng = rng_seeded(size);
        if (format->read_entry(&rules, &entry, &opening, &error))
            play_on(&rules, opening.start, &rng);
        free(opening.moves);
    }
    free(text);
}

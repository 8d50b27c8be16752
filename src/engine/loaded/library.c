/* A game in a shared library. */
#include "arena/game.h"
#include "base/file.h"
#include "base/utf8.h"
#include "engine/loaded/loaded.h"
#include "process/watchdog.h"

#include <ctype.h>
#include <dlfcn.h>
#include <inttypes.h>

enum { POSITION_AT = 16, HEXADECIMAL_SIZE_MAX = 240 };

_Static_assert(POSITION_AT + ARENA_POSITION_SIZE_MAX + 2 * sizeof(Odometer) <= STATE_SIZE_MAX &&
                   (int)ARENA_MOVES_MAX == LOADED_MOVES_MAX &&
                   (int)ARENA_CHANCES_MAX == CHANCES_MAX && (int)ARENA_OPTIONS_MAX == OPTIONS_MAX &&
                   (int)ARENA_POSITION_TEXT_SIZE == LOADED_TEXT_MAX + 1 &&
                   (int)ARENA_MOVE_TEXT_SIZE == MOVE_TEXT_SIZE &&
                   (int)ARENA_BOARD_SIZE_MAX == BOARD_SIZE_MAX,
               "the header states arena's limits");

/* clang-format off */
#define EACH_FUNCTION(F) \
    F(start) F(moves) F(play) F(result) F(chances) F(value) F(check) F(format_move) F(parse_move) \
    F(format_position) F(parse_position) F(draw) F(board)
/* clang-format on */

#define DECLARE(function) WatchedCall function;

typedef struct {
    LoadedGame base;
    ArenaRules rules;
    __typeof__(arena_board) *board;
    struct {
        EACH_FUNCTION(DECLARE)
    } calls;
    void *handle;
    Text title;
} Library;

static const Library *library_of(const Game *game) {
    return (const Library *)game;
}

static const ArenaRules *own(const Game *game) {
    return &library_of(game)->rules;
}

#define POSITION(state) ((state)->bytes + POSITION_AT)

/* Makes `statement`, which calls the library's `function`, under the watchdog. */
#define WATCHED(function, statement)                                                               \
    (watchdog_enter(&library_of(game)->calls.function), (statement), watchdog_leave())

/* The same for a function that is not on the path of every move, and so can see to the thread. */
#define ENLISTED(function, statement) (watchdog_enlist(), WATCHED(function, statement))

static const char *const turn_names[] = {"0", "1", "chance", "over"};

static void end_game(const Game *game, State *state, ArenaTurn turn) {
    state->turn = (Turn){0, PHASE_OVER};
    if (turn == ARENA_CHANCE)
        loaded_fail_at(game, state, "it gave the turn to chance, but has no function chances");
    else if (turn != ARENA_FINISHED)
        loaded_fail_at(game, state, "it gave the turn to %d, which is no ArenaTurn", (int)turn);
}

static inline void set_turn(const Game *game, State *state, ArenaTurn turn) {
    if ((unsigned)turn <= ARENA_SIDE_1)
        state->turn = (Turn){(uint8_t)turn, PHASE_MOVE};
    else if (turn == ARENA_CHANCE && game->roll)
        state->turn = (Turn){0, PHASE_ROLL};
    else
        end_game(game, state, turn);
}

static bool library_setup(const Game *game, const OptionValue *options, State *state,
                          Error *error) {
    int64_t values[OPTIONS_MAX];
    for (size_t i = 0; i < OPTIONS_MAX; i++)
        values[i] = options[i].integer;
    ArenaTurn turn;
    ENLISTED(start, turn = own(game)->start(POSITION(state), values));
    set_turn(game, state, turn);
    return true;
}

static size_t library_generate(const Game *game, const State *state, Move *moves) {
    size_t count = 0;
    if (!loaded_has_failed(loaded_of(game)))
        ENLISTED(moves, count = own(game)->moves(POSITION(state), moves));
    if (count - 1 < LOADED_MOVES_MAX)
        return count;
    if (count == 0)
        loaded_fail_at(game, state, LOADED_NO_MOVE);
    else
        loaded_fail_at(game, state, LOADED_TOO_MANY, count);
    moves[0] = MOVE_NONE;
    return 1;
}

static const char *library_check_listed(const Game *game, const State *state, Move move) {
    Move moves[LOADED_MOVES_MAX];
    return loaded_check_listed(moves, library_generate(game, state, moves), move);
}

RARELY_CALLED static const char *confirm_refusal(const Game *game, const State *state, Move move,
                                                 const char *rule) {
    if (!library_check_listed(game, state, move))
        loaded_fail_at(game, state, LOADED_REFUSES_LISTED, move_text(game, state, move).text, rule);
    return rule;
}

static const char *library_check(const Game *game, const State *state, Move move) {
    const char *rule = NULL;
    if (!loaded_has_failed(loaded_of(game)))
        ENLISTED(check, rule = own(game)->check(POSITION(state), move));
    return rule ? confirm_refusal(game, state, move, rule) : NULL;
}

static void library_candidates(const Game *game, const State *state, MoveVisitor *visit,
                               void *context) {
    for (Move move = 0; move < own(game)->candidates; move++)
        visit(context, move);
}

static inline void advance(const Game *game, State *state, Move move, bool is_roll) {
    ArenaTurn turn = ARENA_FINISHED;
    if (!loaded_has_failed(loaded_of(game)))
        WATCHED(play, turn = own(game)->play(POSITION(state), move));
    set_turn(game, state, turn);
    loaded_count_step(game, state, is_roll);
}

static void library_apply(const Game *game, State *state, Move move) {
    advance(game, state, move, false);
}

static void library_roll(const Game *game, State *state, Roll roll) {
    advance(game, state, roll, true);
}

static size_t library_chances(const Game *game, const State *state, Chance chances[CHANCES_MAX]) {
    ArenaChance listed[ARENA_CHANCES_MAX];
    size_t count = 0;
    if (!loaded_has_failed(loaded_of(game)))
        ENLISTED(chances, count = own(game)->chances(POSITION(state), listed));
    bool sound = count - 1 < CHANCES_MAX;
    for (size_t i = 0; sound && i < count; i++) {
        chances[i] = (Chance){listed[i].outcome, listed[i].weight};
        sound = listed[i].weight > 0;
    }
    if (sound)
        return count;
    loaded_fail_at(game, state, "chance needs 1 to %d outcomes, each with a weight above 0",
                   CHANCES_MAX);
    chances[0] = (Chance){0, 1};
    return 1;
}

static int library_points(const Game *game, const State *state) {
    int points = 0;
    if (!loaded_has_failed(loaded_of(game)))
        WATCHED(result, points = own(game)->result(POSITION(state)));
    if (points >= -game->most_points && points <= game->most_points)
        return points;
    loaded_fail_at(game, state, "its result is %d, but its most_points is %d", points,
                   game->most_points);
    return 0;
}

/* game_play_out, with one call a step in place of two. */
__attribute__((flatten)) static int library_playout(const Game *game, const State *from, Rng *rng) {
    Move moves[LOADED_MOVES_MAX];
    State state;
    game_copy(game, &state, from);
    while (state.turn.phase == PHASE_MOVE || game_roll_if_due(game, &state, rng)) {
        const size_t count = library_generate(game, &state, moves);
        library_apply(game, &state, moves[rng_below(rng, (uint32_t)count)]);
    }
    return library_points(game, &state);
}

static int library_value(const Game *game, const State *state) {
    int value = 0;
    if (!loaded_has_failed(loaded_of(game)))
        WATCHED(value, value = own(game)->value(POSITION(state)));
    if (value > -VALUE_LIMIT && value < VALUE_LIMIT)
        return value;
    loaded_fail_at(game, state, "its value is %d, which is not from -9,999 to 9,999", value);
    return 0;
}

/* Text that will not do fails the game, and is replaced by some that is safe to pass on. */
static void judge_text(const Game *game, const char *what, char *text, size_t most) {
    text[most + 1] = '\0';
    const char *flaw = loaded_judge_text(text, most);
    if (!flaw)
        return;
    loaded_fail(loaded_of(game), FAULT_RULES, NULL, "the %s \"%.100s\" %s", what, text, flaw);
    str_fit(text, most, "?");
}

static void library_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    memset(text, 0, STATE_TEXT_SIZE);
    ENLISTED(format_position, own(game)->format_position(POSITION(state), text));
    judge_text(game, "position", text, LOADED_TEXT_MAX);
}

static bool library_parse_state(const Game *game, const char *text, State *state, Error *error) {
    ArenaTurn turn = ARENA_FINISHED;
    bool ok = false;
    ENLISTED(parse_position, ok = own(game)->parse_position(POSITION(state), text, &turn));
    if (ok)
        set_turn(game, state, turn);
    return ok || FAIL_INPUT(error, "the game cannot read it");
}

static void format_hexadecimal(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    const size_t size = own(game)->position_size;
    for (size_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", state->bytes[POSITION_AT + i]);
    const Turn turn = state->turn;
    snprintf(text + 2 * size, STATE_TEXT_SIZE - 2 * size, " %s",
             turn_names[turn.phase == PHASE_MOVE ? turn.side : turn.phase + 1]);
}

static bool parse_hexadecimal(const Game *game, const char *text, State *state, Error *error) {
    const size_t size = own(game)->position_size;
    const bool has_digits = strspn(text, "0123456789abcdefABCDEF") == 2 * size;
    for (ArenaTurn turn = 0; has_digits && text[2 * size] && turn <= ARENA_FINISHED; turn++) {
        if (!str_same_name(text + 2 * size + 1, turn_names[turn]) ||
            (turn == ARENA_CHANCE && !game->roll))
            continue;
        for (size_t i = 0; i < size; i++)
            state->bytes[POSITION_AT + i] =
                (unsigned char)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
        set_turn(game, state, turn);
        return true;
    }
    return FAIL_INPUT(
        error, "write %zu hexadecimal digits and whose turn it is, as arena moves does", 2 * size);
}

static void library_format_move(const Game *game, const State *state, Move move,
                                char text[MOVE_TEXT_SIZE]) {
    if (!own(game)->format_move || move == MOVE_NONE) {
        snprintf(text, MOVE_TEXT_SIZE, "%" PRIu64, move);
        return;
    }
    char written[MOVE_TEXT_SIZE + 1] = "";
    ENLISTED(format_move, own(game)->format_move(POSITION(state), move, written));
    judge_text(game, "move", written, MOVE_TEXT_SIZE - 1);
    str_fit(text, MOVE_TEXT_SIZE, written);
}

static bool library_parse_move(const Game *game, const State *state, const char *text, Move *move,
                               Error *error) {
    AUTO_FREE char *copy = str_copy(text);
    const char *trimmed = str_trim(copy);
    bool ok = false;
    if (own(game)->parse_move) {
        ENLISTED(parse_move, ok = own(game)->parse_move(POSITION(state), trimmed, move));
    } else {
        char *end = NULL;
        *move = strtoull(trimmed, &end, 10);
        ok = isdigit((unsigned char)*trimmed) && !*end;
    }

    return ok || FAIL_INPUT(error, "\"%.60s\" is not a move of %s", text, game->name);
}

static void library_draw(const Game *game, const State *state, Text *picture) {
    char drawing[ARENA_DRAWING_SIZE + 1] = "";
    if (own(game)->draw)
        ENLISTED(draw, own(game)->draw(POSITION(state), drawing));
    loaded_add_drawing(game, state, *drawing ? drawing : NULL, picture);
}

static BoardShape library_board(const Game *game, const State *state,
                                int8_t cells[BOARD_SIZE_MAX]) {
    ArenaShape given;
    memset(cells, 0, BOARD_SIZE_MAX);
    ENLISTED(board, given = library_of(game)->board(POSITION(state), cells));
    const BoardShape shape = {{given.sizes[0], given.sizes[1], given.sizes[2]}};
    return loaded_judge_board(game, state, shape, cells);
}

static void library_close(LoadedGame *loaded) {
    Library *library = (Library *)loaded;
    if (library->handle)
        dlclose(library->handle);
    text_free(&library->title);
}

static bool check_rules(const ArenaRules *rules, Error *error) {
    if (!rules)
        return FAIL_INPUT(error, "it does not define arena_rules; see arena/game.h");
    if (rules->version != ARENA_GAME_VERSION)
        return FAIL_INPUT(error,
                          "it is for version %u of the game interface, and this arena has version "
                          "%d; build it again",
                          rules->version, ARENA_GAME_VERSION);
    if (!rules->start || !rules->moves || !rules->play || !rules->result)
        return FAIL_INPUT(error, "its arena_rules needs start, moves, play and result");
    if (!rules->format_move != !rules->parse_move ||
        !rules->format_position != !rules->parse_position)
        return FAIL_INPUT(error, "each of its format functions needs its parse function");
    const size_t most = rules->format_position ? ARENA_POSITION_SIZE_MAX : HEXADECIMAL_SIZE_MAX;
    return rules->position_size - 1 < most ||
           FAIL_INPUT(error, "its position_size is %zu, and must be from 1 to %zu%s",
                      rules->position_size, most,
                      rules->format_position ? "" : " unless it has format_position");
}

static bool adopt(Library *library, const ArenaRules *rules, Error *error) {
    library->rules = *rules;
    *(void **)&library->board = dlsym(library->handle, "arena_board");
    library->base.has_checker = rules->check != NULL;
    library->base.game = (Game){
        .setup = library_setup,
        .chances = rules->chances ? library_chances : NULL,
        .roll = rules->chances ? library_roll : NULL,
        .generate = library_generate,
        .check = rules->check ? library_check : library_check_listed,
        .candidates = library_candidates,
        .apply = library_apply,
        .points = library_points,
        .playout = library_playout,
        .value = rules->value ? library_value : NULL,
        .format_state = rules->format_position ? library_format_state : format_hexadecimal,
        .parse_state = rules->format_position ? library_parse_state : parse_hexadecimal,
        .format_move = library_format_move,
        .parse_move = library_parse_move,
        .draw = library_draw,
        .board = library->board ? library_board : NULL,
    };
    text_add(&library->title, "the game \"");
    utf8_add_printable(&library->title, library->base.source->spec);
    text_add_char(&library->title, '"');
#define NAME(function) library->calls.function = (WatchedCall){library->title.bytes, #function};
    EACH_FUNCTION(NAME)
    bool ok = loaded_introduce(&library->base, rules->name, rules->instructions, rules->most_points,
                               POSITION_AT + rules->position_size, error);
    for (const ArenaOption *its = rules->options; ok && its && its->key; its++) {
        const Option option = {its->key, OPTION_INTEGER, .help = its->help, its->low, its->high};
        ok = loaded_add_option(&library->base, option, its->usual, error);
    }
    return ok;
}

LoadedGame *library_open(const LoadedSource *source, Error *error) {
    Library *library = memory_new(1, sizeof *library);
    AUTO(LoadedGame) *loaded = &library->base;
    *loaded = (LoadedGame){.source = source, .close = library_close};
    AUTO_FREE char *path = file_path_in(source->directory, source->argument);
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const ArenaRules *rules = library->handle ? dlsym(library->handle, "arena_rules") : NULL;
    const bool ok = (library->handle || FAIL_INPUT(error, "cannot load it: %s", dlerror())) &&
                    check_rules(rules, error) && adopt(library, rules, error);
    return ok ? TAKE(loaded) : NULL;
}

/* A game whose rules are a program that answers questions about positions.
 *
 * Each thread that uses the game gets an oracle of its own, which lasts until the game is closed.
 * One answer tells all about the position after a move, so a move costs one exchange, and none if a
 * search has been there lately. */
#include "engine/loaded/loaded.h"
#include "engine/loaded/oracle.h"

#include <pthread.h>
#include <strings.h>

/* What one thread has to itself. It passes to another when that thread ends. */
typedef struct ThreadState ThreadState;
struct ThreadState {
    Oracle *oracle;

    char stray[MOVE_TEXT_SIZE]; /* the latest move that was read, which may be in no list */
    char rule[256];             /* that the latest refused move breaks */
    atomic_bool taken;
    ThreadState *next;
};

typedef struct {
    LoadedGame base;
    json_t *about;
    json_t *options; /* NULL if it has none */
    const char **choices[OPTIONS_MAX];
    pthread_key_t own_state;
    pthread_mutex_t lock;
    ThreadState *states;
} Program;

static Program *program_of(const Game *game) {
    return (Program *)loaded_of(game);
}

static void release_state(void *own) {
    ((ThreadState *)own)->taken = false;
}

static ThreadState *thread_state(const Game *game) {
    Program *program = program_of(game);
    ThreadState *own = pthread_getspecific(program->own_state);
    if (own)
        return own;
    pthread_mutex_lock(&program->lock);
    for (own = program->states; own && own->taken;)
        own = own->next;
    if (!own) {
        own = memory_new(1, sizeof *own);
        own->oracle = oracle_new(&program->base);
        oracle_set_options(own->oracle, program->options);
        own->next = program->states;
        program->states = own;
    }
    own->taken = true;
    pthread_mutex_unlock(&program->lock);
    pthread_setspecific(program->own_state, own);
    return own;
}

static Oracle *oracle_of(const Game *game) {
    return thread_state(game)->oracle;
}

static const char *text_of(const State *state) {
    return (const char *)state->bytes + PROGRAM_TEXT_AT;
}

/* NULL, for a failed game, leaves the text and ends the game. */
static void set_state(State *state, const Description *description) {
    state->turn = description ? description->turn : (Turn){0, PHASE_OVER};
    if (description)
        strncpy((char *)state->bytes + PROGRAM_TEXT_AT, description_position(description),
                LOADED_TEXT_MAX);
}

/* NULL if the game has failed. */
static const Description *look(const Game *game, const State *state) {
    const Description *description =
        oracle_describe(oracle_of(game), (Question){"look", text_of(state), NULL}, NULL);
    if (!description || memcmp(&description->turn, &state->turn, sizeof(Turn)) == 0)
        return description;
    loaded_fail_at(game, state, LOADED_CHANGING);
    return NULL;
}

static json_t *ask(const Game *game, const char *what, const State *state, const char *move) {
    return oracle_ask(oracle_of(game), (Question){what, text_of(state), move}, NULL);
}

static void advance(const Game *game, State *state, const char *move) {
    const Question question = {"play", text_of(state), move};
    set_state(state, oracle_describe(oracle_of(game), question, NULL));
}

static json_t *option_json(const Option *option, const OptionValue *value) {
    if (option->type == OPTION_INTEGER)
        return json_integer(value->integer);
    return option->type == OPTION_SWITCH ? json_boolean(value->integer)
                                         : json_from_text(value->text);
}

static bool program_setup(const Game *game, const OptionValue *options, State *state,
                          Error *error) {
    Program *program = program_of(game);
    const Option *declared = program->base.options;
    program->options = declared->key ? json_object() : NULL;
    bool any_given = false;
    for (size_t i = 0; declared[i].key; i++) {
        json_put(program->options, declared[i].key, option_json(&declared[i], &options[i]));
        any_given |= !str_equal(options[i].text, declared[i].fallback);
    }
    oracle_set_options(oracle_of(game), program->options);
    const Description *start =
        oracle_describe(oracle_of(game), (Question){"start", NULL, NULL}, any_given ? error : NULL);
    set_state(state, start);
    return start || loaded_has_failed(&program->base);
}

static size_t program_generate(const Game *game, const State *state, Move *moves) {
    const Description *description = look(game, state);
    if (!description || description->moves.count == 0) {
        moves[0] = MOVE_NONE;
        return 1;
    }
    memcpy(moves, description->moves.items, description->moves.count * sizeof *moves);
    return description->moves.count;
}

static void program_regenerate(const Game *game, const State *state) {
    json_decref(ask(game, "look", state, NULL));
}

static void program_format_move(const Game *game, const State *state, Move move,
                                char text[MOVE_TEXT_SIZE]) {
    if (answers_decode_move(move, text))
        return;
    const char *stray = thread_state(game)->stray;
    const char *found = answers_encode_move(stray) == move ? stray : "?";
    const Description *description = look(game, state);
    for (size_t i = 0; description && i < description->moves.count; i++)
        if (description->moves.items[i] == move)
            found = description_choice(description, i);
    str_fit(text, MOVE_TEXT_SIZE, found);
}

/* Letter case matters only where it tells two legal moves apart. */
static const char *as_listed(const Description *description, const char *text) {
    const char *found = text;
    size_t matches = 0;
    for (size_t i = 0; description && i < description->moves.count; i++) {
        if (strcasecmp(text, description_choice(description, i)) == 0) {
            found = description_choice(description, i);
            matches++;
        }
    }
    return matches == 1 ? found : text;
}

static bool program_parse_move(const Game *game, const State *state, const char *text, Move *move,
                               Error *error) {
    AUTO_FREE char *copy = str_copy(text);
    const char *trimmed = str_trim(copy);
    const char *flaw = loaded_judge_text(trimmed, MOVE_TEXT_SIZE - 1);
    if (flaw)
        return FAIL_INPUT(error, "the move \"%.60s\" %s", text, flaw);
    ThreadState *own = thread_state(game);
    str_fit(own->stray, sizeof own->stray, as_listed(look(game, state), trimmed));
    *move = answers_encode_move(own->stray);
    return true;
}

static const char *ask_checker(const Game *game, const State *state, const char *move) {
    ThreadState *own = thread_state(game);
    json_auto_t *answer = ask(game, "check", state, move);
    const json_t *verdict = json_object_get(answer, "illegal");
    if (answer && !json_is_string(verdict) && !json_is_null(verdict))
        loaded_fail(loaded_of(game), FAULT_BREAKDOWN, text_of(state),
                    "asked \"check\": its \"illegal\" must be null or a string");
    json_fit_at(answer, "illegal", own->rule, sizeof own->rule);
    return json_is_string(verdict) ? own->rule : NULL;
}

static const char *program_check(const Game *game, const State *state, Move move) {
    const Description *description = look(game, state);
    if (!description)
        return NULL;
    const char *unlisted =
        loaded_check_listed(description->moves.items, description->moves.count, move);
    char text[MOVE_TEXT_SIZE];
    program_format_move(game, state, move, text);
    if (!loaded_of(game)->has_checker || loaded_judge_text(text, MOVE_TEXT_SIZE - 1))
        return unlisted;
    const char *rule = ask_checker(game, state, text);
    if (rule && !unlisted)
        loaded_fail_at(game, state, LOADED_REFUSES_LISTED, text, rule);
    if (!rule && unlisted)
        loaded_fail_at(game, state, LOADED_ALLOWS_UNLISTED, text);
    return rule;
}

static void program_candidates(const Game *game, const State *state, MoveVisitor *visit,
                               void *context) {
    const json_t *list = json_object_get(program_of(game)->about, "candidates");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        Move move = 0;
        if (text && program_parse_move(game, state, text, &move, &(Error){0}))
            visit(context, move);
    }
}

static void program_apply(const Game *game, State *state, Move move) {
    char text[MOVE_TEXT_SIZE];
    program_format_move(game, state, move, text);
    advance(game, state, text);
    loaded_count_move(game, state);
}

static size_t program_chances(const Game *game, const State *state, Chance chances[CHANCES_MAX]) {
    const Description *description = look(game, state);
    if (!description || description->turn.phase != PHASE_ROLL) {
        chances[0] = (Chance){0, 1};
        return 1;
    }
    for (size_t i = 0; i < description->moves.count; i++)
        chances[i] = description->choices.items[i].chance;
    return description->moves.count;
}

static void program_roll(const Game *game, State *state, Roll roll) {
    advance(game, state, roll_text(game, roll).text);
    loaded_count_roll(game, state);
}

static int program_score(const Game *game, const State *state) {
    const Description *description = look(game, state);
    return description ? description->score : 0;
}

static void program_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    str_fit(text, STATE_TEXT_SIZE, text_of(state));
}

static bool program_parse_state(const Game *game, const char *text, State *state, Error *error) {
    const char *flaw = loaded_judge_text(text, LOADED_TEXT_MAX);
    if (flaw)
        return FAIL_INPUT(error, "it %s", flaw);
    const Description *description =
        oracle_describe(oracle_of(game), (Question){"look", text, NULL}, error);
    set_state(state, description);
    return game_failure(game) ? FAIL_SYSTEM(error, "%s", game_failure(game)) : description != NULL;
}

static void program_draw(const Game *game, const State *state, Text *picture) {
    json_auto_t *answer =
        json_flag_at(program_of(game)->about, "draw") ? ask(game, "draw", state, NULL) : NULL;
    if (answer && !json_text_at(answer, "drawing"))
        loaded_fail(loaded_of(game), FAULT_BREAKDOWN, text_of(state),
                    "asked \"draw\": its \"drawing\" must be a string");
    loaded_add_drawing(game, state, json_text_at(answer, "drawing"), picture);
}

static BoardShape program_board(const Game *game, const State *state,
                                int8_t cells[BOARD_SIZE_MAX]) {
    json_auto_t *answer = ask(game, "board", state, NULL);
    return loaded_judge_board(game, state, answers_read_board(answer, cells), cells);
}

static void program_forget(const LoadedGame *loaded, bool process) {
    oracle_forget(oracle_of(&loaded->game), process);
}

static void program_close(LoadedGame *loaded) {
    Program *program = (Program *)loaded;
    pthread_key_delete(program->own_state);
    while (program->states) {
        ThreadState *own = program->states;
        program->states = own->next;
        oracle_free(own->oracle);
        free(own);
    }
    for (size_t i = 0; i < OPTIONS_MAX; i++)
        free(program->choices[i]);
    json_decref(program->about);
    json_decref(program->options);
    pthread_mutex_destroy(&program->lock);
}

static Game table_for(const json_t *about) {
    const bool has_chance = json_flag_at(about, "chance");
    return (Game){
        .setup = program_setup,
        .chances = has_chance ? program_chances : NULL,
        .roll = has_chance ? program_roll : NULL,
        .generate = program_generate,
        .regenerate = program_regenerate,
        .check = program_check,
        .candidates = program_candidates,
        .apply = program_apply,
        .points = program_score,
        .value = program_score,
        .format_state = program_format_state,
        .parse_state = program_parse_state,
        .format_move = program_format_move,
        .parse_move = program_parse_move,
        .draw = program_draw,
        .board = json_flag_at(about, "board") ? program_board : NULL,
    };
}

LoadedGame *program_open(const LoadedSource *source, Error *error) {
    Program *program = memory_new(1, sizeof *program);
    if (pthread_key_create(&program->own_state, release_state) != 0) {
        free(program);
        error_set(error, ERROR_SYSTEM, "too many games are loaded");
        return NULL;
    }
    pthread_mutex_init(&program->lock, NULL);
    LoadedGame *loaded = &program->base;
    loaded->source = source;
    loaded->slow = true;
    loaded->forget = program_forget;
    loaded->close = program_close;
    program->about = oracle_ask(oracle_of(&loaded->game), (Question){.ask = "about"}, NULL);
    loaded->game = table_for(program->about);
    if (!program->about)
        error_set(error, ERROR_SYSTEM, "%s", loaded->failure);
    else if (answers_read_about(program->about, loaded, program->choices, error))
        return loaded;
    error->kind = ERROR_SYSTEM;
    loaded_close(loaded);
    return NULL;
}

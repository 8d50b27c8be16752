#include "engine/loaded/program.h"

#include "base/str.h"
#include "engine/loaded/oracle.h"

#include <pthread.h>
#include <strings.h>

/* What one thread has to itself. It passes to another when that thread ends. */
typedef struct Desk Desk;
struct Desk {
    Oracle *oracle;
    json_t *options;            /* a copy, since Jansson marks an object while it writes it */
    char stray[MOVE_TEXT_SIZE]; /* the latest move that was read, which may be in no list */
    char rule[256];             /* that the latest refused move breaks */
    atomic_bool taken;
    Desk *next;
};

typedef struct {
    LoadedGame base;
    json_t *about;
    json_t *options; /* NULL if it has none */
    const char **choices[OPTIONS_MAX];
    pthread_key_t own_desk;
    pthread_mutex_t lock;
    Desk *desks;
} Program;

static Program *program_of(const Game *game) {
    return (Program *)loaded_of(game);
}

static void leave_desk(void *desk) {
    ((Desk *)desk)->taken = false;
}

static Desk *desk_of(const Game *game) {
    Program *program = program_of(game);
    Desk *desk = pthread_getspecific(program->own_desk);
    if (desk)
        return desk;
    pthread_mutex_lock(&program->lock);
    for (desk = program->desks; desk && desk->taken;)
        desk = desk->next;
    if (!desk) {
        desk = memory_new(1, sizeof *desk);
        desk->oracle = oracle_new(&program->base);
        desk->options = json_deep_copy(program->options);
        desk->next = program->desks;
        program->desks = desk;
    }
    desk->taken = true;
    pthread_mutex_unlock(&program->lock);
    pthread_setspecific(program->own_desk, desk);
    return desk;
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
    const Desk *desk = desk_of(game);
    const Description *description = oracle_describe(
        desk->oracle, &(Question){"look", desk->options, text_of(state), NULL}, NULL);
    if (!description || memcmp(&description->turn, &state->turn, sizeof(Turn)) == 0)
        return description;
    loaded_fail_at(game, state, LOADED_CHANGING);
    return NULL;
}

static void advance(const Game *game, State *state, const char *move) {
    const Desk *desk = desk_of(game);
    const Question question = {"play", desk->options, text_of(state), move};
    set_state(state, oracle_describe(desk->oracle, &question, NULL));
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
    for (size_t i = 0; declared[i].key; i++)
        json_put(program->options, declared[i].key, option_json(&declared[i], &options[i]));
    Desk *desk = desk_of(game);
    desk->options = json_deep_copy(program->options);
    bool any_given = false;
    for (size_t i = 0; declared[i].key; i++)
        any_given |= !str_equal(options[i].text, declared[i].fallback);
    const Description *start = oracle_describe(
        desk->oracle, &(Question){"start", desk->options, NULL, NULL}, any_given ? error : NULL);
    set_state(state, start);
    return start || loaded_has_failed(&program->base);
}

static size_t program_generate(const Game *game, const State *state, Move *moves) {
    const Description *description = look(game, state);
    if (!description || description->count == 0) {
        moves[0] = MOVE_NONE;
        return 1;
    }
    memcpy(moves, description->moves, description->count * sizeof *moves);
    return description->count;
}

static void program_regenerate(const Game *game, const State *state) {
    const Desk *desk = desk_of(game);
    json_decref(oracle_ask(desk->oracle, &(Question){"look", desk->options, text_of(state), NULL}));
}

static void program_format_move(const Game *game, const State *state, Move move,
                                char text[MOVE_TEXT_SIZE]) {
    if (answers_decode_move(move, text))
        return;
    const char *stray = desk_of(game)->stray;
    const char *found = answers_encode_move(stray) == move ? stray : "?";
    const Description *description = look(game, state);
    for (size_t i = 0; description && i < description->count; i++)
        if (description->moves[i] == move)
            found = description_choice(description, i);
    str_fit(text, MOVE_TEXT_SIZE, found);
}

/* Letter case matters only where it tells two legal moves apart. */
static const char *as_listed(const Description *description, const char *text) {
    const char *found = text;
    size_t matches = 0;
    for (size_t i = 0; description && i < description->count; i++) {
        if (strcasecmp(text, description_choice(description, i)) == 0) {
            found = description_choice(description, i);
            matches++;
        }
    }
    return matches == 1 ? found : text;
}

static bool program_parse_move(const Game *game, const State *state, const char *text, Move *move,
                               Error *error) {
    char *copy = str_copy(text);
    const char *trimmed = str_trim(copy);
    const char *flaw = loaded_judge_text(trimmed, MOVE_TEXT_SIZE - 1);
    if (!flaw) {
        Desk *desk = desk_of(game);
        str_fit(desk->stray, sizeof desk->stray, as_listed(look(game, state), trimmed));
        *move = answers_encode_move(desk->stray);
    }
    free(copy);
    return !flaw || FAIL_INPUT(error, "the move \"%.60s\" %s", text, flaw);
}

static const char *ask_checker(const Game *game, const State *state, const char *move) {
    Desk *desk = desk_of(game);
    json_t *answer =
        oracle_ask(desk->oracle, &(Question){"check", desk->options, text_of(state), move});
    const json_t *verdict = json_object_get(answer, "illegal");
    if (answer && !json_is_string(verdict) && !json_is_null(verdict))
        loaded_fail(loaded_of(game), FAULT_BREAKDOWN, text_of(state),
                    "asked \"check\": its \"illegal\" must be null or a string");
    json_fit_at(answer, "illegal", desk->rule, sizeof desk->rule);
    const bool refused = json_is_string(verdict);
    json_decref(answer);
    return refused ? desk->rule : NULL;
}

static const char *program_check(const Game *game, const State *state, Move move) {
    const Description *description = look(game, state);
    if (!description)
        return NULL;
    const char *unlisted = loaded_check_listed(description->moves, description->count, move);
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
    for (size_t i = 0; i < description->count; i++)
        chances[i] = description->choices[i].chance;
    return description->count;
}

static void program_roll(const Game *game, State *state, Roll roll) {
    char text[MOVE_TEXT_SIZE];
    game->format_roll(game, roll, text);
    advance(game, state, text);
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
    const Desk *desk = desk_of(game);
    const Description *description =
        oracle_describe(desk->oracle, &(Question){"look", desk->options, text, NULL}, error);
    set_state(state, description);
    return game_failure(game) ? FAIL_SYSTEM(error, "%s", game_failure(game)) : description != NULL;
}

static void program_draw(const Game *game, const State *state, Text *picture) {
    const Desk *desk = desk_of(game);
    json_t *answer =
        json_flag_at(program_of(game)->about, "draw")
            ? oracle_ask(desk->oracle, &(Question){"draw", desk->options, text_of(state), NULL})
            : NULL;
    if (answer && !json_text_at(answer, "drawing"))
        loaded_fail(loaded_of(game), FAULT_BREAKDOWN, text_of(state),
                    "asked \"draw\": its \"drawing\" must be a string");
    loaded_add_drawing(game, state, json_text_at(answer, "drawing"), picture);
    json_decref(answer);
}

static void program_forget(const LoadedGame *loaded, bool process) {
    oracle_forget(desk_of(&loaded->game)->oracle, process);
}

static void program_close(LoadedGame *loaded) {
    Program *program = (Program *)loaded;
    pthread_key_delete(program->own_desk);
    while (program->desks) {
        Desk *desk = program->desks;
        program->desks = desk->next;
        oracle_free(desk->oracle);
        json_decref(desk->options);
        free(desk);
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
    };
}

LoadedGame *program_open(const LoadedSource *source, Error *error) {
    Program *program = memory_new(1, sizeof *program);
    if (pthread_key_create(&program->own_desk, leave_desk) != 0) {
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
    program->about = oracle_ask(desk_of(&loaded->game)->oracle, &(Question){.ask = "about"});
    loaded->game = table_for(program->about);
    if (!program->about)
        error_set(error, ERROR_SYSTEM, "%s", loaded->failure);
    else if (answers_read_about(program->about, loaded, program->choices, error))
        return loaded;
    error->kind = ERROR_SYSTEM;
    loaded_close(loaded);
    return NULL;
}

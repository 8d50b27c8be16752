/* A game whose rules are a program that answers questions about positions.
 *
 * One answer tells all about the position after a move, so a move costs one exchange, and none if a
 * search has been there lately. */
#include "engine/loaded/oracle.h"

#include <strings.h>

static _Thread_local char stray[MOVE_TEXT_SIZE]; /* the latest move read, which may be in no list */
static _Thread_local char broken_rule[256];      /* of the latest move that was refused */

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
        oracle_describe(game, (Question){"look", text_of(state), NULL}, NULL);
    if (!description || memcmp(&description->turn, &state->turn, sizeof(Turn)) == 0)
        return description;
    loaded_fail_at(game, state, LOADED_CHANGING);
    return NULL;
}

static json_t *ask(const Game *game, const char *what, const State *state, const char *move) {
    return oracle_ask(game, (Question){what, text_of(state), move}, NULL);
}

static bool program_setup(const Game *game, const OptionValue *options, State *state,
                          Error *error) {
    Program *program = program_of(game);
    const Option *declared = program->base.options;
    program->options = declared->key ? json_object() : NULL;
    bool any_given = false;
    for (size_t i = 0; declared[i].key; i++) {
        json_put(program->options, declared[i].key,
                 declared[i].type == OPTION_INTEGER  ? json_integer(options[i].integer)
                 : declared[i].type == OPTION_SWITCH ? json_boolean(options[i].integer)
                                                     : json_from_text(options[i].text));
        any_given |= !str_equal(options[i].text, declared[i].fallback);
    }

    const Description *start =
        oracle_describe(game, (Question){"start", NULL, NULL}, any_given ? error : NULL);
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

    const char *found = answers_encode_move(stray) == move ? stray : "?";
    const Description *description = look(game, state);
    for (size_t i = 0; description && i < description->moves.count; i++)
        if (description->moves.items[i] == move)
            found = description_choice(description, i);
    str_fit(text, MOVE_TEXT_SIZE, found);
}

static bool program_parse_move(const Game *game, const State *state, const char *text, Move *move,
                               Error *error) {
    AUTO_FREE char *copy = str_copy(text);
    const char *trimmed = str_trim(copy);
    const char *flaw = loaded_judge_text(trimmed, MOVE_TEXT_SIZE - 1);
    if (flaw)
        return FAIL_INPUT(error, "the move \"%.60s\" %s", text, flaw);
    /* Letter case matters only where it tells two legal moves apart. */
    const Description *description = look(game, state);
    const char *listed = NULL;
    for (size_t i = 0; description && i < description->moves.count; i++)
        if (strcasecmp(trimmed, description_choice(description, i)) == 0)
            listed = listed ? trimmed : description_choice(description, i);
    str_fit(stray, sizeof stray, listed ? listed : trimmed);
    *move = answers_encode_move(stray);
    return true;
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
    json_auto_t *answer = ask(game, "check", state, text);
    const json_t *verdict = json_object_get(answer, "illegal");
    if (answer && !json_is_string(verdict) && !json_is_null(verdict))
        loaded_fail(loaded_of(game), FAULT_BREAKDOWN, text_of(state),
                    "asked \"check\": its \"illegal\" must be null or a string");
    json_fit_at(answer, "illegal", broken_rule, sizeof broken_rule);
    const char *rule = json_is_string(verdict) ? broken_rule : NULL;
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

static void advance(const Game *game, State *state, MoveText step, bool is_roll) {
    set_state(state, oracle_describe(game, (Question){"play", text_of(state), step.text}, NULL));
    loaded_count_step(game, state, is_roll);
}

static void program_apply(const Game *game, State *state, Move move) {
    advance(game, state, move_text(game, state, move), false);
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
    advance(game, state, roll_text(game, roll), true);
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
    const Description *description = oracle_describe(game, (Question){"look", text, NULL}, error);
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

static void program_close(LoadedGame *loaded) {
    Program *program = (Program *)loaded;
    oracles_close(program);
    json_decref(program->about);
    json_decref(program->options);
}

LoadedGame *program_open(const LoadedSource *source, Error *error) {
    AUTO_FREE Program *program = memory_new(1, sizeof *program);
    *program = (Program){
        .base = {.slow = true, .source = source, .forget = oracle_forget, .close = program_close}};
    if (!oracles_open(program, error))
        return NULL;
    const json_t *about = program->about =
        oracle_ask(&program->base.game, (Question){.ask = "about"}, NULL);
    AUTO(LoadedGame) *loaded = &TAKE(program)->base;
    loaded->game = (Game){
        .setup = program_setup,
        .chances = json_flag_at(about, "chance") ? program_chances : NULL,
        .roll = json_flag_at(about, "chance") ? program_roll : NULL,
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
    if (about ? answers_read_about(about, loaded, error)
              : FAIL_SYSTEM(error, "%s", loaded->failure))
        return TAKE(loaded);
    error->kind = ERROR_SYSTEM;
    return NULL;
}

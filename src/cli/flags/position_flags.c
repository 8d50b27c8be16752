#include "cli/flags/position_flags.h"

#include "base/str.h"

#define MOVE_BREAKS " \t\n,;"

const Flag position_flags[] = {
    {"game", "GAME", "the game, as name[:key=value,...], cmd:COMMAND or plugin:PATH"},
    FLAGS_OF_POSITION,
    {0},
};

static bool roll_dice(GameRecord *record, const char *text, Error *error) {
    const Game *game = record->game;
    Roll roll;
    if (!game->roll)
        return FAIL_INPUT(error, "%s has no dice", game->name);
    if (!game->parse_roll(game, &record->state, text, &roll, error))
        return false;
    Move passive = 0;
    if (game_stake_decision(game, &record->state, &passive))
        record_play(record, passive);
    if (!record_is_over(record))
        record_roll(record, roll);
    return true;
}

static bool play_move(GameRecord *record, char *text, Error *error) {
    const Game *game = record->game;
    const State *state = &record->state;
    if (game->roll && strchr(text, ':') && !roll_dice(record, strsep(&text, ":"), error))
        return false;
    text = str_trim(text);
    if (record_is_over(record))
        return FAIL_INPUT(error, "the game is over before \"%s\"", text);
    if (state->turn.phase == PHASE_ROLL)
        return FAIL_INPUT(error, "\"%s\" needs its roll, as in \"3-1: 8/5 6/5\"", text);
    Move move = 0;
    if (!game_parse_move(game, state, text, &move, error))
        return false;
    const char *rule = record_check(record, move);
    if (rule)
        return FAIL_INPUT(error, "\"%s\" is illegal: %s", text, rule);
    record_play(record, move);
    return true;
}

/* The length of the first move in `text`: the longest legal one that it starts with, since a move
 * may hold spaces and commas; or else one word. */
static size_t first_move_length(const GameRecord *record, const char *text) {
    size_t length = strcspn(text, MOVE_BREAKS);
    AUTO_FREE Move *moves = game_new_moves(record->game);
    for (size_t i = record_is_over(record) ? 0 : record_legal_moves(record, moves); i-- > 0;) {
        char move[MOVE_TEXT_SIZE];
        game_format_move(record->game, &record->state, moves[i], move);
        const size_t size = strlen(move);
        if (size > length && strncasecmp(text, move, size) == 0 && strchr(MOVE_BREAKS, text[size]))
            length = size;
    }
    return length;
}

/* With dice, only semicolons part the moves; in a user's own game, only they do if there are any.
 */
static bool play_moves(GameRecord *record, const char *moves, Error *error) {
    const bool by_semicolons = record->game->roll || (record->game->failure && strchr(moves, ';'));
    const char *breaks = by_semicolons ? "; \t\n" : MOVE_BREAKS;
    for (const char *at = moves; *(at += strspn(at, breaks));) {
        const size_t length = by_semicolons ? strcspn(at, ";") : first_move_length(record, at);
        AUTO_FREE char *move = str_format("%.*s", (int)length, at);
        if (!play_move(record, move, error))
            return FAIL_WITHIN(error, "--after: ");
        at += length;
    }
    return true;
}

bool position_from_args(const Args *args, Rules *rules, GameRecord *record, Error *error) {
    const char *spec = args_required(args, "game", error);
    return spec && args_rules(args, spec, rules, error) &&
           position_in_rules(args, rules, record, error);
}

bool position_in_rules(const Args *args, const Rules *rules, GameRecord *record, Error *error) {
    /* The start is read as text too, which frees it from any rule for the first roll alone. */
    const char *position = args_text(args, "position");
    const char *after = args_text(args, "after");
    const char *dice = args_text(args, "dice");
    State state;
    if (!rules_parse_state(rules,
                           position ? position : state_text(rules->game, &rules->initial).text,
                           &state, error))
        return false;
    record_init(record, rules->game);
    record_start(record, &state, (Rng){0});
    return (!after || play_moves(record, after, error)) &&
           (!dice || roll_dice(record, dice, error) || FAIL_WITHIN(error, "--dice: "));
}

void position_print(const Game *game, const State *state) {
    AUTO(Text) picture = {0};
    game->draw(game, state, &picture);
    fputs(text_string(&picture), stdout);
}

#include "cli/flags/position_flags.h"

#include "base/str.h"

#include <stdio.h>
#include <stdlib.h>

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
    Move no_double = 0;
    if (game_stake_decision(game, &record->state, &no_double))
        record_play(record, no_double);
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

/* The moves of a user's own game may hold spaces and commas, and then semicolons part them. */
static bool play_moves(GameRecord *record, const char *moves, Error *error) {
    const bool has_spaces = record->game->roll || (record->game->failure && strchr(moves, ';'));
    char *copy = str_copy(moves);
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        char *move = str_trim(strsep(&rest, has_spaces ? ";" : " \t\n,;"));
        ok = !*move || play_move(record, move, error) || FAIL_WITHIN(error, "--after: ");
    }
    free(copy);
    return ok;
}

bool position_from_args(const Args *args, Rules *rules, GameRecord *record, Error *error) {
    const char *spec = args_required(args, "game", error);
    return spec && args_rules(args, spec, rules, error) &&
           position_in_rules(args, rules, record, error);
}

bool position_in_rules(const Args *args, const Rules *rules, GameRecord *record, Error *error) {
    /* The start is read as text too, which frees it from the opening roll's ban on doubles. */
    char start[STATE_TEXT_SIZE];
    game_format_state(rules->game, &rules->initial, start);
    const char *position = args_text(args, "position");
    const char *after = args_text(args, "after");
    const char *dice = args_text(args, "dice");
    State state;
    if (!rules_parse_state(rules, position ? position : start, &state, error))
        return false;
    record_init(record, rules->game);
    record_start(record, &state, (Rng){0});
    const bool ok = (!after || play_moves(record, after, error)) &&
                    (!dice || roll_dice(record, dice, error) || FAIL_WITHIN(error, "--dice: "));
    if (!ok)
        record_free(record);
    return ok;
}

void position_print(const Game *game, const State *state) {
    Text picture = {0};
    game->draw(game, state, &picture);
    fputs(text_string(&picture), stdout);
    text_free(&picture);
}

/* The options of backgammon, which also choose among its three tables. */
#include "games/backgammon/rules/cube.h"

enum { LARGER_DIE, MATCH, CUBE, CUBE_LIMIT, JACOBY };
enum { USUAL_LIMIT = 64 };

static double usual_cube(const OptionValue *options) {
    return options[MATCH].integer > 0;
}

const Option backgammon_options[] = {
    [LARGER_DIE] = {.key = "larger-die",
                    .type = OPTION_CHOICE,
                    .fallback = "required",
                    .choices = (const char *const[]){"required", "optional", NULL},
                    .help = "when only one die can be played, whether it must be the larger"},
    [MATCH] = {.key = "match",
               .type = OPTION_INTEGER,
               .fallback = "0",
               .high = MATCH_LENGTH_MAX,
               .of_stakes = true,
               .help = "play a match to so many points, with the cube and the Crawford rule"},
    [CUBE] = {.key = "cube",
              .type = OPTION_SWITCH,
              .usual = usual_cube,
              .of_stakes = true,
              .help = "play for money, with the doubling cube"},
    [CUBE_LIMIT] = {.key = "cube-limit",
                    .type = OPTION_INTEGER,
                    .fallback = "64",
                    .low = 2,
                    .high = 1 << CUBE_LEVEL_MAX,
                    .of_stakes = true,
                    .help = "for money: the cube goes no higher"},
    [JACOBY] = {.key = "jacoby",
                .type = OPTION_SWITCH,
                .fallback = "off",
                .of_stakes = true,
                .help = "for money: gammons count single until a double has been taken"},
    {0},
};

const Game *backgammon_variant(const OptionValue *options) {
    if (options[MATCH].integer > 0)
        return &backgammon_match_game;
    return options[CUBE].integer ? &backgammon_money_game : &backgammon_game;
}

static bool check_options(const OptionValue *options, Error *error) {
    const int64_t limit = options[CUBE_LIMIT].integer;
    if (options[MATCH].integer > 0 && !options[CUBE].integer)
        return FAIL_INPUT(error, "a backgammon match is played with the cube; leave out cube=off");
    if (limit & (limit - 1))
        return FAIL_INPUT(error, "the cube never shows %d; give a cube-limit such as 8 or 64",
                          (int)limit);
    if (backgammon_variant(options) == &backgammon_money_game ||
        (limit == USUAL_LIMIT && !options[JACOBY].integer))
        return true;
    return FAIL_INPUT(error, "%s is for money play; %s",
                      backgammon_options[limit == USUAL_LIMIT ? JACOBY : CUBE_LIMIT].key,
                      options[MATCH].integer > 0 ? "leave it out of a match" : "add cube=on");
}

bool backgammon_setup(const Game *game, const OptionValue *options, State *state, Error *error) {
    Backgammon *position = (Backgammon *)state;
    backgammon_start(position);
    position->smaller_die_allowed = options[LARGER_DIE].integer == 1;
    return check_options(options, error);
}

bool cube_setup(const Game *game, const OptionValue *options, State *state, Error *error) {
    ((Cubeful *)state)->stakes =
        (Stakes){.owner = CUBE_CENTRE,
                 .limit = (uint8_t)__builtin_ctzll((uint64_t)options[CUBE_LIMIT].integer),
                 .jacoby = options[JACOBY].integer,
                 .length = (uint8_t)options[MATCH].integer};
    return backgammon_setup(game, options, state, error);
}

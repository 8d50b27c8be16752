#include "games/go/rules/options.h"

enum { SIZE, HANDICAP, KOMI, KO, SUICIDE, MOVE_LIMIT };

enum { MOVE_LIMIT_LEAST_USUAL = 100 };

static const char *const ko_names[] = {[GO_KO_SIMPLE] = "simple",
                                       [GO_KO_POSITIONAL] = "positional",
                                       [GO_KO_SITUATIONAL] = "situational",
                                       NULL};

static double usual_komi(const OptionValue *values) {
    return values[HANDICAP].integer ? 0.5 : 7.5;
}

uint16_t go_usual_move_limit(uint8_t size) {
    return (uint16_t)(3 * size * size > MOVE_LIMIT_LEAST_USUAL ? 3 * size * size
                                                               : MOVE_LIMIT_LEAST_USUAL);
}

static double usual_move_limit(const OptionValue *values) {
    return go_usual_move_limit((uint8_t)values[SIZE].integer);
}

const Option go_options[] = {
    [SIZE] = {.key = "size",
              .type = OPTION_INTEGER,
              .fallback = "19",
              .low = GO_SIZE_MIN,
              .high = GO_SIZE_MAX,
              .help = "lines of the board, 2 to 19"},
    [HANDICAP] = {.key = "handicap",
                  .type = OPTION_INTEGER,
                  .fallback = "0",
                  .high = GO_HANDICAP_MAX,
                  .help = "2 to 9 black stones to begin with; White gets a point for each"},
    [KOMI] = {.key = "komi",
              .type = OPTION_REAL,
              .usual = usual_komi,
              .low = -GO_POINTS_MAX,
              .high = GO_POINTS_MAX,
              .help = "points added to White's score, in halves; else 7.5, or 0.5 with a handicap"},
    [KO] = {.key = "ko",
            .type = OPTION_CHOICE,
            .fallback = "positional",
            .choices = ko_names,
            .help = "the rule against repetition: simple ko, or positional or situational superko"},
    [SUICIDE] = {.key = "suicide",
                 .type = OPTION_SWITCH,
                 .fallback = "off",
                 .help = "allow the suicide of two stones or more"},
    [MOVE_LIMIT] = {.key = "move-limit",
                    .type = OPTION_INTEGER,
                    .usual = usual_move_limit,
                    .low = 1,
                    .high = GO_LENGTH_MAX,
                    .help = "count the board after this many moves; else 3 a point, at least 100"},
    {0},
};

const char *go_ko_name(GoKo ko) {
    return ko_names[ko];
}

static bool check_handicap(GoRules rules, Error *error) {
    const unsigned most = go_most_handicap(rules.size);
    if (rules.handicap == 1)
        return FAIL_INPUT(error, "one stone is just Black's first move; write komi=0.5 instead");
    if (rules.handicap > 0 && most == 0)
        return FAIL_INPUT(error, "it needs a board of size 7 or more");
    return rules.handicap <= most ||
           FAIL_INPUT(error, "a board of size %d takes at most %u stones", rules.size, most);
}

bool go_start(const OptionValue *values, Go *start, Error *error) {
    const GoRules rules = {
        .size = (uint8_t)values[SIZE].integer,
        .handicap = (uint8_t)values[HANDICAP].integer,
        .ko = (GoKo)values[KO].integer,
        .suicide = values[SUICIDE].integer,
        .komi = (int16_t)(2 * values[KOMI].real),
        .move_limit = (uint16_t)values[MOVE_LIMIT].integer,
    };
    if (rules.komi != 2 * values[KOMI].real)
        return FAIL_INPUT(
            error, "option \"komi\" of go: %.60s is not in whole or half points, such as 7 or 7.5",
            values[KOMI].text);
    if (!check_handicap(rules, error))
        return FAIL_WITHIN(error, "option \"handicap\" of go: ");
    *start = go_empty(rules);
    if (rules.handicap)
        go_put_handicap(start, rules.handicap);
    return true;
}

#include "engine/games/go/options.h"

#include "base/number.h"

enum { SIZE, KOMI, HANDICAP, KO, SUICIDE, MOVE_LIMIT };

enum { KOMI_USUAL = 15, KOMI_WITH_HANDICAP = 1, MOVE_LIMIT_LEAST_USUAL = 100 };

static const char *const ko_names[] = {[GO_KO_SIMPLE] = "simple",
                                       [GO_KO_POSITIONAL] = "positional",
                                       [GO_KO_SITUATIONAL] = "situational",
                                       NULL};

const Option go_options[] = {
    [SIZE] = {.key = "size",
              .type = OPTION_INTEGER,
              .fallback = "19",
              .low = GO_SIZE_MIN,
              .high = GO_SIZE_MAX,
              .help = "lines of the board, 2 to 19"},
    [KOMI] = {.key = "komi",
              .type = OPTION_TEXT,
              .help = "points added to White's score, in halves; else 7.5, or 0.5 with a handicap"},
    [HANDICAP] = {.key = "handicap",
                  .type = OPTION_INTEGER,
                  .fallback = "0",
                  .high = GO_HANDICAP_MAX,
                  .help = "2 to 9 black stones to begin with; White gets a point for each"},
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
                    .low = 1,
                    .high = GO_LENGTH_MAX,
                    .help = "count the board after this many moves; else 3 a point, at least 100"},
    {0},
};

const char *go_ko_name(GoKo ko) {
    return ko_names[ko];
}

static bool parse_komi(const char *text, int16_t *komi, Error *error) {
    double points = 0;
    if (!number_parse_real(text, -GO_POINTS_MAX, GO_POINTS_MAX, &points, error))
        return false;
    *komi = (int16_t)(2 * points);
    return *komi == 2 * points ||
           FAIL_INPUT(error, "%.60s is not in whole or half points, such as 7 or 7.5", text);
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

static int64_t usual_move_limit(int64_t size) {
    return 3 * size * size > MOVE_LIMIT_LEAST_USUAL ? 3 * size * size : MOVE_LIMIT_LEAST_USUAL;
}

bool go_start(const OptionValue *values, Go *start, Error *error) {
    GoRules rules = {
        .size = (uint8_t)values[SIZE].integer,
        .handicap = (uint8_t)values[HANDICAP].integer,
        .ko = (GoKo)values[KO].integer,
        .suicide = values[SUICIDE].integer,
        .komi = values[HANDICAP].integer ? KOMI_WITH_HANDICAP : KOMI_USUAL,
        .move_limit =
            (uint16_t)(values[MOVE_LIMIT].present ? values[MOVE_LIMIT].integer
                                                  : usual_move_limit(values[SIZE].integer)),
    };
    if (values[KOMI].present && !parse_komi(values[KOMI].text, &rules.komi, error))
        return FAIL_WITHIN(error, "option \"komi\" of go: ");
    if (!check_handicap(rules, error))
        return FAIL_WITHIN(error, "option \"handicap\" of go: ");
    *start = go_empty(rules);
    if (rules.handicap)
        go_put_handicap(start, rules.handicap);
    return true;
}

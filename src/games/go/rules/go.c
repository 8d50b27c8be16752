/* Go as a Game, with its options. The rules themselves are behind position.h. */
#include "games/common/table.h"
#include "games/go/rules/notation.h"

enum { SIZE, HANDICAP, KOMI, KO, SUICIDE, MOVE_LIMIT };

enum { MOVE_LIMIT_LEAST_USUAL = 100 };

const char *const go_ko_names[] = {[GO_KO_SIMPLE] = "simple",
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

static const Option go_options[] = {
    [SIZE] = {"size", OPTION_INTEGER, "19", .low = GO_SIZE_MIN, .high = GO_SIZE_MAX,
              .help = "lines of the board, 2 to 19"},
    [HANDICAP] = {"handicap", OPTION_INTEGER, "0", .high = GO_HANDICAP_MAX,
                  .help = "2 to 9 black stones to begin with; White gets a point for each"},
    [KOMI] = {"komi", OPTION_REAL, .usual = usual_komi, .low = -GO_POINTS_MAX,
              .high = GO_POINTS_MAX,
              .help = "points added to White's score, in halves; else 7.5, or 0.5 with a handicap"},
    [KO] = {"ko", OPTION_CHOICE, "positional", .choices = go_ko_names,
            .help = "the rule against repetition: simple ko, or positional or situational superko"},
    [SUICIDE] = {"suicide", OPTION_SWITCH, "off",
                 .help = "allow the suicide of two stones or more"},
    [MOVE_LIMIT] = {"move-limit", OPTION_INTEGER, .usual = usual_move_limit, .low = 1,
                    .high = GO_LENGTH_MAX,
                    .help = "count the board after this many moves; else 3 a point, at least 100"},
    {0},
};

static bool check_handicap(GoRules rules, Error *error) {
    const unsigned most = go_most_handicap(rules.size);
    if (rules.handicap == 1)
        return FAIL_INPUT(error, "one stone is just Black's first move; write komi=0.5 instead");
    if (rules.handicap > 0 && most == 0)
        return FAIL_INPUT(error, "it needs a board of size 7 or more");
    return rules.handicap <= most ||
           FAIL_INPUT(error, "a board of size %d takes at most %u stones", rules.size, most);
}

static bool go_game_setup(const Game *game, const OptionValue *values, State *state, Error *error) {
    Go *start = (Go *)state;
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

static const char *go_game_check(const Game *game, const State *state, Move move) {
    return go_check(go_of(state), move);
}

static void go_game_apply(const Game *game, State *state, Move move) {
    go_apply((Go *)state, move);
}

static int go_game_points(const Game *game, const State *state) {
    return go_points_from(go_margin(go_of(state)));
}

static double margin(const Game *game, const State *state) {
    return go_margin(go_of(state)) / 2.0;
}

/* Either way the board is counted as it stands. */
static const char *const endings[] = {"two passes", "a count at the move limit", NULL};

static unsigned ending(const Game *game, const State *state) {
    return go_of(state)->passes >= 2 ? 0 : 1;
}

static uint64_t key(const Game *game, const State *state) {
    return go_key(go_of(state));
}

/* Few moves repeat a position, so most are cleared by a small table, with no look at every key. */
static size_t barred(const Game *game, const State *state, const uint64_t *keys, size_t key_count,
                     Move *moves) {
    bool seen[4096] = {0};
    for (size_t i = 0; i < key_count; i++)
        seen[keys[i] % sizeof seen] = true;
    uint64_t next[GO_MOVES_MAX];
    const size_t count = go_next_keys(go_of(state), moves, next);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = seen[next[i] % sizeof seen] ? key_count : 0;
        while (at > 0 && keys[at - 1] != next[i])
            at--;
        if (at > 0)
            moves[kept++] = moves[i];
    }
    return kept;
}

static bool opening_move(const Game *game, const State *state, const Move *barred_moves,
                         size_t barred_count, Rng *rng, Move *move) {
    *move = go_random_move(go_of(state), barred_moves, barred_count, rng);
    return *move != GO_PASS;
}

static int playout(const Game *game, const State *state, Rng *rng) {
    return go_points_from(go_playout(go_of(state), rng));
}

static void go_game_format_move(const Game *game, const State *state, Move move,
                                char text[MOVE_TEXT_SIZE]) {
    str_fit(text, MOVE_TEXT_SIZE, go_move_text(go_of(state), move).text);
}

static bool go_game_parse_move(const Game *game, const State *state, const char *text, Move *move,
                               Error *error) {
    return go_parse_move(go_of(state), text, move, error);
}

static BoardShape go_game_board(const Game *game, const State *state,
                                int8_t cells[BOARD_SIZE_MAX]) {
    const Go *position = go_of(state);
    const unsigned side = state->turn.side;
    const uint16_t size = position->rules.size;
    const size_t points = (size_t)size * size;
    for (size_t i = 0; i < points; i++) {
        const unsigned cell = go_cell_at(size - 1U - (unsigned)(i / size), (unsigned)(i % size));
        cells[i] = (int8_t)(cells_has(&position->cells[side], cell) -
                            cells_has(&position->cells[!side], cell));
        cells[points + i] = (int8_t)(go_move_of(position, cell) == position->ko);
    }
    memset(cells + 2 * points, position->passes, points);
    memset(cells + 3 * points, side == GO_BLACK ? 1 : -1, points);
    return (BoardShape){{4, size, size}};
}

const Game go_game = {
    .name = "go",
    .summary = "surround more of the board, from 2x2 to 19x19, with area scoring",
    .instructions =
        "Take turns to put a stone on an empty point, or to pass; Black is X and White is O. A\n"
        "chain of stones with no empty point next to it is captured. By the usual options you\n"
        "may not leave your own chain like that, nor bring back an earlier board. Two passes in\n"
        "a row end the game. You score your stones and the empty regions that only they touch,\n"
        "and White adds the komi. Every stone counts, so capture dead ones before you pass.\n"
        "Write a move as its column and row, such as D4, or as pass.\n",
    .options = go_options,
    .state_size = sizeof(Go),
    .most_moves = GO_MOVES_MAX,
    .most_points = 1,
    .large = true,
    REQUIRED_ENTRIES(go_game),
    .margin = margin,
    .ending = ending,
    .endings = endings,
    .repetition = REPETITION_FORBIDDEN,
    .key = key,
    .barred = barred,
    .sensible_moves = go_game_sensible_moves,
    .opening_move = opening_move,
    .playout = playout,
    .value = go_game_value,
};

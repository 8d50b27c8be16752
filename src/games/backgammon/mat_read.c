/*      ; [Jacoby "On"]
 *      7 point match
 *      Game 1
 *      north : 0                  south : 0
 *      10) 61: 9/8 13/7            Doubles => 2
 *      11)  Takes                 64: 13/7 7/3
 *
 * The columns are not fixed, so a row is cut into cells at the words that can start one. Only a
 * cell that is alone in its row is placed by where it stands. */
#include "games/backgammon/parts.h"

#include "bench/stats/phrases.h"
#include "games/backgammon/rules/cube.h"

#include <ctype.h>

enum { RIGHT_COLUMN = 20, TAB_WIDTH = 8, NUMBER_MAX = 100000000 };

/* Backgammon Galaxy gives a game for money, with the Jacoby rule, as a match of this length. */
enum { GALAXY_MONEY_LENGTH = 16 };

typedef enum {
    CELL_NONE,
    CELL_ROLL,
    CELL_DOUBLES,
    CELL_TAKES,
    CELL_DROPS,
    CELL_BEAVERS,
    CELL_WINS,
    CELL_REMARK, /* about a resignation, whose outcome another cell gives */
} CellKind;

typedef struct {
    CellKind kind;
    char *text;
    size_t column;
} Cell;

typedef struct {
    RecordedGames *games;
    const char *game_spec;
    size_t line;
    bool jacoby, without_crawford, from_galaxy; /* from the heading */
    long limit, length;
    bool crawford_seen, double_seen;
    enum { BEFORE_MATCH, BETWEEN_GAMES, BEFORE_SCORE, PLAYING, SKIPPING } stage;
    /* Of the present game, which is stepped by the rules for money so that it does end. */
    State state;
    bool swapped;        /* A is in the right column */
    bool rolled_in_vain; /* a roll had no play, as when its player resigns */
    bool beavered;       /* so a take may follow, and means nothing */
} Reader;

static const Game *const stepper = &backgammon_money_game;

static bool starts_with(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0;
}

static Transcript *present_game(const Reader *reader) {
    return vector_last(&reader->games->games);
}

PRINTF_LIKE(2) static void warn(Reader *reader, const char *format, ...) {
    char warning[512];
    PASS_FORMAT(format, vsnprintf, warning, sizeof warning);
    text_format(&reader->games->warnings, "line %zu: %s\n", reader->line, warning);
}

/* Later games start from their own scores, so only this one is lost. */
static bool skip_game(Reader *reader, const char *reason) {
    warn(reader, "%s; the rest of game %zu is left out", reason, reader->games->games.count);
    reader->stage = SKIPPING;
    return true;
}

static void award(Reader *reader, Role winner, long points) {
    if (present_game(reader)->result.points != 0)
        return;
    present_game(reader)->result.points = (int16_t)(winner == ROLE_A ? points : -points);
    reader->games->points[winner] += (uint64_t)points;
}

static void play(Reader *reader, Move move, bool judged) {
    State *state = &reader->state;
    Transcript *game = present_game(reader);
    if (judged) {
        game->plies = memory_reserve(game->plies, &game->capacity, game->count + 1, sizeof(Ply));
        game->plies[game->count++] = (Ply){.before = *state,
                                           .role = state->turn.side,
                                           .move = move,
                                           .line = (uint32_t)reader->line};
    }
    game_apply(stepper, state, move);
    game->end = *state;
    if (state->turn.phase == PHASE_OVER) {
        const int points = stepper->points(stepper, state);
        award(reader, points > 0 ? ROLE_A : ROLE_B, abs(points));
    }
}

static bool read_turn(Reader *reader, const char *text, Error *error) {
    State *state = &reader->state;
    if (cubeful(state)->offered)
        return skip_game(reader, "the double has no answer");
    if (cube_is_in_question(cubeful(state)))
        play(reader, CUBE_ROLL, true);
    Roll roll = 0;
    if (!backgammon_parse_roll(stepper, state, (char[]){text[0], text[1], '\0'}, &roll, error))
        return false;
    if (backgammon(state)->opening && text[0] == text[1])
        ((Backgammon *)state)->opening = false;
    backgammon_game.roll(&backgammon_game, state, roll);
    text += 3 + strspn(text + 3, " \t");
    if (starts_with(text, "illegal play"))
        return skip_game(reader, "the file marks a play as illegal");
    const bool blank = !*text || *text == '?';
    Move move = 0;
    if (!blank && !starts_with(text, "cannot move") && !starts_with(text, "can't move") &&
        !backgammon_parse_move(&backgammon_game, state, text, &move, error))
        return false;
    const char *rule = backgammon_check(&backgammon_game, state, move);
    reader->rolled_in_vain = rule && blank;
    if (!rule)
        play(reader, move, true);
    else if (!blank)
        skip_game(reader, phrase_format("an illegal play (%s)", rule).text);
    return true;
}

/* Sites let a side double for whom the cube is dead. That is followed, but not judged. */
static bool read_double(Reader *reader, Error *error) {
    Cubeful *position = (Cubeful *)&reader->state;
    const Stakes *stakes = &position->stakes;
    if (!reader->games->rules.game->unstaked)
        return FAIL_INPUT(error, "there is a double, but the game that was given has no cube");
    if (position->offered || position->board.opening || stakes->crawford ||
        stakes->owner == !position->board.turn.side || stakes->level == CUBE_LEVEL_MAX)
        return skip_game(reader, "a double that the rules do not allow");
    reader->double_seen = true;
    const bool asked = cube_is_in_question(position);
    position->board.turn.phase = PHASE_MOVE;
    play(reader, CUBE_DOUBLE, asked);
    return true;
}

/* A beaver takes and doubles again, keeping the cube, and a raccoon does that to a beaver. */
static bool read_answer(Reader *reader, CellKind kind) {
    Cubeful *position = (Cubeful *)&reader->state;
    if (!position->offered && !(reader->beavered && kind != CELL_DROPS))
        return skip_game(reader, "there is no double to answer");
    if (position->offered)
        play(reader, kind == CELL_DROPS ? CUBE_DROP : CUBE_TAKE,
             stakes_allow_double(&position->stakes, cube_roller(position)));
    if (kind == CELL_BEAVERS && position->stakes.level == CUBE_LEVEL_MAX)
        return skip_game(reader, "the cube goes too high");
    reader->beavered = kind == CELL_BEAVERS;
    position->stakes.level += reader->beavered;
    return true;
}

/* Whether the rules can give so many points here. A game that is not played out was resigned, for
 * any of the three kinds of win; and a match's last game may be cut to the points needed, or to the
 * heading's. */
static bool can_give(const Reader *reader, Role winner, long points, long needed) {
    const int won = present_game(reader)->result.points * (winner == ROLE_A ? 1 : -1);
    const long stake = 1L << cubeful(&reader->state)->stakes.level;
    const bool cut = points == needed || (points == reader->length && points >= needed);
    if (won != 0)
        return points == won || (cut && won > points);
    return cut || (points % stake == 0 && points <= 3 * stake);
}

static bool read_result(Reader *reader, const char *text, Role winner, Error *error) {
    const long points = strtol(text + strlen("wins"), NULL, 10);
    if (points < 1 || points > POINTS_LIMIT)
        return FAIL_INPUT(error, "\"%.40s\" does not say how many points", text);
    const Stakes *stakes = &cubeful(&reader->state)->stakes;
    const long needed = stakes->length - stakes->score[winner];
    const bool fits = reader->stage != PLAYING || can_give(reader, winner, points, needed);
    if (!fits)
        warn(reader, "the rules of %s cannot give %s here; if it had others, give them as --game",
             reader->games->rules.spec, phrase_count((uint64_t)points, "point").text);
    award(reader, winner, !fits && needed > 0 && points > needed ? needed : points);
    reader->stage = BETWEEN_GAMES;
    return true;
}

static bool read_cell(Reader *reader, const Cell *cell, unsigned side, Error *error) {
    Turn *turn = &reader->state.turn;
    if (cell->kind == CELL_WINS)
        return read_result(reader, cell->text, side, error);
    if (cell->kind == CELL_REMARK || reader->stage != PLAYING)
        return true;
    if (backgammon(&reader->state)->opening && !reader->rolled_in_vain)
        turn->side = (uint8_t)side;
    if (turn->phase == PHASE_OVER || reader->rolled_in_vain)
        return skip_game(reader, reader->rolled_in_vain ? "the roll before this one has no play"
                                                        : "the game is over");
    const bool answers = cell->kind != CELL_ROLL && cell->kind != CELL_DOUBLES;
    if (side != turn->side && !(answers && reader->beavered))
        return skip_game(reader, "it is the other player's turn");
    if (answers)
        return read_answer(reader, cell->kind);
    reader->beavered = false;
    return cell->kind == CELL_ROLL ? read_turn(reader, cell->text, error)
                                   : read_double(reader, error);
}

static CellKind kind_of(const char *word) {
    static const struct {
        const char *word;
        CellKind kind;
    } words[] = {{"double", CELL_DOUBLES}, {"take", CELL_TAKES},     {"drop", CELL_DROPS},
                 {"passes", CELL_DROPS},   {"beaver", CELL_BEAVERS}, {"raccoon", CELL_BEAVERS},
                 {"wins", CELL_WINS},      {"los", CELL_REMARK},     {"resign", CELL_REMARK},
                 {"accepts", CELL_REMARK}, {"rejects", CELL_REMARK}};
    if (isdigit((unsigned char)word[0]) && isdigit((unsigned char)word[1]) && word[2] == ':')
        return CELL_ROLL;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (starts_with(word, words[i].word))
            return words[i].kind;
    return CELL_NONE;
}

/* The length of a row's number, such as "24)", at `text`; or 0. */
static size_t row_number_length(const char *text) {
    const size_t digits = strspn(text, "0123456789");
    return text[digits] == ')' ? digits + 1 : 0;
}

/* A second number starts another row on the same line, which is then left in `*next`. */
static bool read_row(Reader *reader, char *line, char **next, Error *error) {
    char *at = line + strspn(line, " \t");
    const char *const start = at + row_number_length(at);
    *next = NULL;
    Cell cells[2];
    size_t count = 0;
    size_t column = 0;
    bool bracketed = false;
    for (at = line; *at; column = *at == '\t' ? (column | (TAB_WIDTH - 1)) + 1 : column + 1, at++) {
        bracketed = *at == '(' || (bracketed && *at != ')');
        if (at < start || bracketed || isspace((unsigned char)*at) ||
            (at > start && !isspace((unsigned char)at[-1])))
            continue;
        if (count > 0 && row_number_length(at) > 1) {
            at[-1] = '\0';
            *next = at;
            break;
        }
        const CellKind kind = kind_of(at);
        if (kind == CELL_NONE ? count == 0 : count == COUNT_OF(cells))
            return FAIL_INPUT(error, "\"%.40s\" is not %s", at,
                              count ? "one of its row's two turns"
                                    : "a roll with its play, a cube action or a result");
        if (kind == CELL_NONE)
            continue;
        if (count > 0)
            at[-1] = '\0';
        cells[count++] = (Cell){kind, at, column};
    }
    for (size_t i = 0; i < count; i++) {
        const bool right = count == 2 ? i == 1 : cells[i].column >= RIGHT_COLUMN;
        if (!read_cell(reader, &cells[i], right != reader->swapped, error))
            return false;
    }
    return true;
}

/* Reads "NAME : SCORE" and steps past it. A rating may follow the name, after a comma. */
static bool read_player(char **text, char **name, long *score) {
    char *colon = **text == ':' ? NULL : strstr(*text, " :");
    colon = colon ? colon + 1 : strchr(*text, ':');
    if (!colon)
        return false;
    *colon = '\0';
    char *comma = strrchr(*text, ',');
    if (comma && !comma[1 + strspn(comma + 1, "0123456789. ")])
        *comma = '\0';
    *name = str_trim(*text);
    *score = strtol(colon + 1, text, 10);
    return *text != colon + 1 && *score >= 0 && *score <= NUMBER_MAX;
}

/* A is whoever is on the left in the first game. */
static void place_players(Reader *reader, char *const names[2]) {
    char **known = reader->games->names;
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        known[role] = known[role] ? known[role] : str_copy(names[role]);
    const int kept = str_equal(names[0], known[ROLE_A]) + str_equal(names[1], known[ROLE_B]);
    const int moved = str_equal(names[0], known[ROLE_B]) + str_equal(names[1], known[ROLE_A]);
    reader->swapped = moved > kept;
    if (kept < 2 && moved < 2)
        warn(reader, "the names are not the first game's; the left player counts as %c",
             "AB"[reader->swapped]);
}

static bool begin_game(Reader *reader, char *line, Error *error) {
    RecordedGames *games = reader->games;
    char *names[2];
    long scores[2];
    if (!read_player(&line, &names[0], &scores[0]) || !read_player(&line, &names[1], &scores[1]))
        return FAIL_INPUT(error, "the names and scores must follow the game's number, as in "
                                 "\"north : 0   south : 0\"");
    place_players(reader, names);
    reader->state = games->rules.initial;
    Stakes *stakes = &((Cubeful *)&reader->state)->stakes;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const long score = scores[role != reader->swapped];
        if (stakes->length > 0 && score >= stakes->length)
            return FAIL_INPUT(error, "a score of %ld is too high for a match to %d", score,
                              stakes->length);
        games->points[role] = (uint64_t)score;
        stakes->score[role] = stakes->length > 0 ? (uint8_t)score : 0;
    }
    const bool one_needs_one =
        (stakes->score[0] + 1 == stakes->length) != (stakes->score[1] + 1 == stakes->length);
    stakes->crawford = one_needs_one && !reader->crawford_seen && !reader->without_crawford;
    reader->crawford_seen |= one_needs_one;
    vector_add(&games->games, (Transcript){.end = reader->state});
    reader->rolled_in_vain = reader->beavered = false;
    reader->stage = PLAYING;
    return true;
}

/* The value of a comment of the form [Key "value"], or "". */
static const char *value_of(const char *comment, const char *key) {
    const char *quote = strchr(comment, '"');
    return quote && starts_with(comment, key) ? quote + 1 : "";
}

static bool read_comment(Reader *reader, const char *comment, Error *error) {
    comment += strspn(comment, ";# \t[");
    const char *variation = value_of(comment, "Variation ");
    if (*variation && !starts_with(variation, "backgammon"))
        return FAIL_INPUT(error, "it is of \"%.40s, and arena knows only standard backgammon",
                          variation);
    if (starts_with(comment, "set pos") && reader->stage >= BEFORE_SCORE)
        return reader->stage == BEFORE_SCORE
                   ? FAIL_INPUT(error, "the game starts from a position that was set up")
                   : reader->stage == SKIPPING || skip_game(reader, "the position is set up anew");
    reader->from_galaxy |= starts_with(value_of(comment, "Site "), "BackgammonGalaxy");
    reader->jacoby |= starts_with(value_of(comment, "Jacoby "), "on");
    reader->without_crawford |= starts_with(value_of(comment, "Crawford "), "off");
    const long limit = strtol(value_of(comment, "CubeLimit "), NULL, 10);
    if (limit > 1 && limit < 1 << CUBE_LEVEL_MAX)
        reader->limit = limit;
    return true;
}

static bool begin_match(Reader *reader, long length, Error *error) {
    if (reader->stage != BEFORE_MATCH)
        return FAIL_INPUT(error, "a second match starts here; give each a file of its own");
    Rules *rules = &reader->games->rules;
    const Phrase own = length ? phrase_format("backgammon:match=%ld", length)
                              : phrase_format("backgammon:cube=on,cube-limit=%ld,jacoby=%s",
                                              reader->limit, reader->jacoby ? "on" : "off");
    reader->stage = BETWEEN_GAMES;
    reader->length = length;
    if (!rules_parse(reader->game_spec ? reader->game_spec : own.text, rules, error))
        return false;
    return str_equal(rules->game->name, backgammon_game.name) ||
           FAIL_INPUT(error, "the file is of backgammon, not of %.200s", rules->spec);
}

static bool read_line(Reader *reader, char *line, Error *error) {
    char *text = line + strspn(line, " \t");
    if (!*text)
        return true;
    if (*text == ';' || *text == '#')
        return read_comment(reader, text, error);
    char *rest = NULL;
    const long number = strtol(text, &rest, 10);
    if (rest > text && starts_with(rest + strspn(rest, " \t"), "point match"))
        return begin_match(reader, number, error);
    if (reader->stage == BEFORE_MATCH)
        return FAIL_INPUT(error, "a .mat file starts with a line such as \"7 point match\"");
    if (reader->stage == BEFORE_SCORE)
        return begin_game(reader, text, error);
    if (starts_with(text, "game") && strtol(text + strlen("game"), NULL, 10) > 0) {
        reader->stage = BEFORE_SCORE;
        return true;
    }
    if (reader->games->games.count == 0)
        return FAIL_INPUT(error, "a game starts with a line such as \"Game 1\"");
    const bool ended = reader->stage == BETWEEN_GAMES;
    const char *colon = strchr(text, ':');
    if (ended && colon && colon >= text + 2 && kind_of(colon - 2) == CELL_ROLL)
        return FAIL_INPUT(error,
                          "play goes on after the game's result; is a \"Game\" line missing?");
    while (line)
        if (!read_row(reader, line, &line, error))
            return false;
    return true;
}

bool mat_read(const char *text, const char *game_spec, RecordedGames *games, Error *error) {
    Reader reader = {.games = games, .game_spec = game_spec, .limit = 1 << CUBE_LEVEL_MAX};
    AUTO_FREE char *copy = str_copy(text);
    for (char *rest = copy; rest;) {
        reader.line++;
        if (!read_line(&reader, strsep(&rest, "\n"), error))
            return FAIL_WITHIN(error, "line %zu: ", reader.line);
    }
    if (games->games.count == 0)
        return FAIL_INPUT(error, "it has no game");
    if (!game_spec && reader.from_galaxy && reader.length == GALAXY_MONEY_LENGTH &&
        games->games.count == 1) {
        recorded_games_free(games);
        text_add(&games->warnings,
                 "Backgammon Galaxy's \"16 point match\" of one game is judged as money play with "
                 "the Jacoby rule; --game can say otherwise\n");
        return mat_read(text, "backgammon:cube=on,cube-limit=1024,jacoby=on", games, error);
    }
    if (!reader.double_seen && !game_spec && games->rules.game == &backgammon_money_game)
        text_add(&games->warnings,
                 "nobody doubles; if it was played without a cube, add --game backgammon\n");
    if (present_game(&reader)->result.points == 0)
        text_format(&games->warnings, "its last game, number %zu, is unfinished\n",
                    games->games.count);
    return true;
}

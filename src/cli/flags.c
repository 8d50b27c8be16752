#include "cli/flags.h"

#include "bench/suite/ranking.h"
#include "engine/game/registry.h"

#include <fcntl.h>

/* ---- A player ---- */

const Flag player_flags[] = {
    {"player", "PLAYER", "who chooses the moves"},
    {"game", "GAME", "the game (default: $ARENA_GAME, else the first in arena list)"},
    FLAG_SEED,
    FLAG_MOVE_TIME,
    FLAG_START_TIME,
    FLAG_OPTION,
    FLAG_LOG,
    {0},
};

const char *player_flags_game_spec(const Args *args) {
    const char *game = args_text_or(args, "game", getenv("ARENA_GAME"));
    return game && *game ? game : game_default_name();
}

bool player_flags_settings(const Args *args, EntrantSettings *settings, Error *error) {
    *settings = (EntrantSettings){.name = args_text(args, "name"),
                                  .options = args->options.bytes,
                                  .spawner = args->runner->spawner};
    return args_seconds(args, "move-time", MOVE_TIME_LEAST, MOVE_TIME_MOST, &settings->move_time,
                        error) &&
           args_seconds(args, "start-time", MOVE_TIME_LEAST, MOVE_TIME_MOST, &settings->start_time,
                        error);
}

int player_flags_reserve_stdout(void) {
    const int reserved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return reserved;
}

/* ---- A position ---- */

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
        const MoveText move = move_text(record->game, &record->state, moves[i]);
        const size_t size = strlen(move.text);
        if (size > length && strncasecmp(text, move.text, size) == 0 &&
            strchr(MOVE_BREAKS, text[size]))
            length = size;
    }
    return length;
}

/* Only semicolons part the moves with dice, and in a user's own game if there are any. */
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
    const char *after = args_text(args, "after");
    const char *dice = args_text(args, "dice");
    State state;
    /* The start is read as text too, which frees it from any rule for the first roll alone. */
    const StateText start = state_text(rules->game, &rules->initial);
    if (!rules_parse_state(rules, args_text_or(args, "position", start.text), &state, error))
        return false;
    *record = record_new(rules->game);
    record_start(record, &state, (Rng){0});
    return (!after || play_moves(record, after, error)) &&
           (!dice || roll_dice(record, dice, error) || FAIL_WITHIN(error, "--dice: "));
}

void position_print(const Game *game, const State *state) {
    AUTO(Text) picture = {0};
    game->draw(game, state, &picture);
    fputs(text_string(&picture), stdout);
}

/* ---- Stored runs ---- */

const Flag filter_flags[] = {
    {"game", "GAME", "only runs of this game: with any options, unless it gives some"},
    {"player", "PLAYER", "only runs with this player, by name or spec"},
    {"label", "TEXT", "only runs with this label"},
    {"since", "DATE", "only runs from this UTC time on: 2026-01-31, 2026-01-31T18:00, 7d or 12h"},
    {0},
};

static bool parse_time(const char *text, time_t *when) {
    static const char *const forms[] = {"%F", "%FT%R", "%FT%T", "%FT%TZ", "%F %R", "%F %T"};
    char *unit = NULL;
    const long ago = strtol(text, &unit, 10);
    if (unit > text && ago >= 0 && ago < 100000 && *unit && strchr("dh", *unit) && !unit[1]) {
        *when = time(NULL) - ago * (*unit == 'd' ? 86400 : 3600);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm utc = {0};
        const char *rest = strptime(text, forms[i], &utc);
        *when = timegm(&utc);
        if (rest && !*rest && utc.tm_year >= 70)
            return true;
    }
    return false;
}

/* A user's own game also goes by the name that its runs are stored under, which needs no files. */
static bool choose_game(const Args *args, const char *game, FilterFlags *filter, Error *error) {
    /* The standard spelling leaves out an option that is at its default. */
    char name[SPEC_NAME_SIZE];
    RunFilter *runs = &filter->run_filter;
    runs->exact_game = *option_split_spec(game, name);
    Error unknown;
    const bool known = args_rules(args, game, &filter->rules, &unknown);
    runs->game = known ? filter->rules.spec : game;
    AUTO_VECTOR RunIds stored = {0};
    AUTO(Store) *store = known ? NULL : args_open_store(args, STORE_READ, &(Error){0});
    if (store)
        store_find_runs(store, &(RunFilter){.game = game, .exact_game = runs->exact_game}, &stored,
                        &(Error){0});
    if (!known && stored.count == 0)
        *error = unknown;
    return known || stored.count > 0;
}

bool filter_from_args(const Args *args, FilterFlags *filter, Error *error) {
    RunFilter *runs = &filter->run_filter;
    *runs = (RunFilter){.player = args_text(args, "player"), .label = args_text(args, "label")};
    const char *game = args_text(args, "game");
    if (game && !choose_game(args, game, filter, error))
        return false;
    const char *since = args_text(args, "since");
    time_t when = 0;
    if (!since)
        return true;
    if (!parse_time(since, &when))
        return FAIL_INPUT(error, "--since: \"%.60s\" is not a time; write 2026-01-31 or 7d", since);
    struct tm utc;
    strftime(filter->since, sizeof filter->since, "%FT%TZ", gmtime_r(&when, &utc));
    runs->since = filter->since;
    return true;
}

bool ranges_add(Ranges *ranges, const char *name, const char *list, Error *error) {
    AUTO_FREE char *copy = str_copy(list);
    for (char *rest = copy; rest;) {
        char *last = strsep(&rest, ",");
        const char *first = strsep(&last, "-");
        IdRange *range = vector_add(ranges, (IdRange){0});
        if (!number_parse_integer(first, 1, INT64_MAX, &range->first, error) ||
            !number_parse_integer(last ? last : first, range->first, INT64_MAX, &range->last,
                                  error)) {
            error_append(error, "; write it as 7, or 3,5,10-12");
            return FAIL_WITHIN(error, "%s: ", name);
        }
    }
    return true;
}

const Flag choice_flags[] = {
    {"run", "LIST", "only these runs: 7, or 3,5,10-12"},
    {"suite", "N", "only the matches of this suite, those that it reused among them"},
    {0},
};

bool filter_choose_runs(const Args *args, Store *store, FilterFlags *filter, RunIds *found,
                        Error *error) {
    RunFilter *runs = &filter->run_filter;
    AUTO_VECTOR Ranges ranges = {0};
    if (!filter_from_args(args, filter, error) ||
        !ranges_add(&ranges, "--run", args_text(args, "run"), error) ||
        !args_integer(args, "suite", 1, INT64_MAX, &runs->suite, error) ||
        (runs->suite && !ranking_find_suite(store, runs->suite, NULL, &runs->suite, error)))
        return false;
    vector_for (range, &ranges) {
        const bool is_one = range->first == range->last;
        AUTO(Run) *run = is_one ? store_load_run(store, range->first, error) : NULL;
        if (is_one && !run)
            return false;
    }
    runs->with_reused = true;
    AUTO_VECTOR RunIds all = {0};
    if (!store_find_runs(store, runs, &all, error))
        return false;
    vector_for (id, &all) {
        bool wanted = ranges.count == 0;
        vector_for (range, &ranges)
            wanted |= *id >= range->first && *id <= range->last;
        if (wanted)
            vector_add(found, *id);
    }
    return true;
}

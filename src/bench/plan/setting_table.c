/* Every setting of a match. */
#include "base/utf8.h"
#include "bench/plan/plan.h"
#include "engine/referee/adjudication.h"

enum { ELO_LIMIT = 2000, LABEL_LIMIT = 1000, BUILD_LIMIT = 4000 };

const char *const role_names[3] = {"a", "b", NULL};
const char *const order_names[2] = {"file", "random"};

static bool drop_empty_label(Plan *plan, const char *text, Error *error) {
    str_replace(&plan->label, *text ? text : NULL);
    return true;
}

static bool check_option(Plan *plan, const char *text, Error *error) {
    PlayerOptions options = {0};
    const bool ok = player_options_parse(text, &options, error);
    player_options_free(&options);
    return ok;
}

static bool complete_last_path(Plan *plan, const char *text, Error *error) {
    AUTO_FREE char *here = realpath(plan->directory ? plan->directory : ".", NULL);
    AUTO_FREE char *path = file_path_in(here, text);
    AUTO_FREE char *lines = plan->sandbox_read;
    plan->sandbox_read = str_format("%.*s%s", (int)(strlen(lines) - strlen(text)), lines, path);
    return true;
}

static bool respell_resign(Plan *plan, const char *text, Error *error) {
    AUTO(Text) standard = {0};
    const bool ok = adjudication_parse_resign(text, &(Adjudication){0}, &standard, error);
    str_replace(&plan->resign, standard.bytes);
    return ok;
}

static bool respell_draw(Plan *plan, const char *text, Error *error) {
    AUTO(Text) standard = {0};
    const bool ok = adjudication_parse_draw(text, &(Adjudication){0}, &standard, error);
    str_replace(&plan->draw, standard.bytes);
    return ok;
}

static bool spell_controls(Plan *plan, const char *text, Error *error) {
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        char **written = &plan->players[role].time_control;
        TimeControl control;
        if (!*written)
            continue;
        if (!time_control_parse(*written, &control, error))
            return false;
        Text spelling = {0};
        time_control_write(&control, &spelling);
        free(*written);
        *written = text_take(&spelling);
    }
    return true;
}

/* Reads "LOW,HIGH", with or without brackets. */
static bool set_bounds(SequentialTest *test, const char *value, double limit, Error *error) {
    AUTO_FREE char *copy = str_copy(value + strspn(value, "[ "));
    copy[strcspn(copy, "]")] = '\0';
    char *second = copy;
    const char *first = strsep(&second, ",");
    test->active = second ? number_parse_real(first, -limit, limit, &test->mean0, error) &&
                                number_parse_real(second, -limit, limit, &test->mean1, error)
                          : FAIL_INPUT(error, "\"%.60s\" is not two bounds, LOW,HIGH", value);
    return test->active;
}

static bool set_sprt(Plan *plan, const char *value, Error *error) {
    SequentialTest *test = &plan->test;
    if (!set_bounds(test, value, ELO_LIMIT, error))
        return false;
    test->metric = METRIC_SCORE;
    test->elo0 = test->mean0;
    test->elo1 = test->mean1;
    test->mean0 = score_from_elo(test->elo0);
    test->mean1 = score_from_elo(test->elo1);
    return true;
}

static bool set_sprt_points(Plan *plan, const char *value, Error *error) {
    plan->test.metric = METRIC_POINTS;
    return set_bounds(&plan->test, value, POINTS_LIMIT, error);
}

static json_t *get_book(const void *member) {
    const Book *book = *(Book *const *)member;
    return book ? json_from_hash(book->hash) : json_null();
}

/* A path, or a command with one, may be any bytes, and must name the same file after a resume. */
static json_t *get_path(const void *member) {
    const char *path = *(char *const *)member;
    AUTO_FREE char *kept = path ? utf8_keep_bytes(path) : NULL;
    return json_from_text(kept);
}

static void set_path(void *member, const json_t *json) {
    free(*(char **)member);
    *(char **)member = json_is_string(json) ? utf8_restore_bytes(json_string_value(json)) : NULL;
}

#define PATH FIELD_BY(get_path, set_path)
#define TEST(kind, member) FIELD(SequentialTest, kind, member)

static const JsonField test_fields[] = {
    {"metric", TEST(CHOICE, metric), FIELD_CHOICES(metric_names)},
    {"mean0", TEST(REAL, mean0)},
    {"mean1", TEST(REAL, mean1)},
    {"alpha", TEST(REAL, alpha)},
    {"beta", TEST(REAL, beta)},
    {"no_forfeits", TEST(SWITCH, no_forfeits)},
    {"reference_games", TEST(INTEGER, reference.games)},
    {"reference_digest", TEST(HASH, reference.digest)},
    {"reference_variance", TEST(REAL, reference.variance)},
    {"elo_model", TEST(CHOICE, model), FIELD_CHOICES(elo_model_names), FIELD_OPTIONAL},
    {"elo0", TEST(REAL, elo0), FIELD_OPTIONAL},
    {"elo1", TEST(REAL, elo1), FIELD_OPTIONAL},
    {"points_margin", TEST(REAL, points_margin), FIELD_OPTIONAL},
    {"points_mean", TEST(REAL, points_mean), FIELD_OPTIONAL},
    {"reference_points_variance", TEST(REAL, reference.points_variance), FIELD_OPTIONAL},
    {"same_commit", TEST(SWITCH, same_commit), FIELD_OPTIONAL},
    {"speed_margin", TEST(REAL, speed_margin), FIELD_OPTIONAL},
    {0},
};

static json_t *get_test(const void *member) {
    SequentialTest test = *(const SequentialTest *)member;
    if (test.model == ELO_LOGISTIC)
        test.elo0 = test.elo1 = 0;
    return test.active ? fields_write(test_fields, &test, json_object()) : json_null();
}

static void set_test(void *test, const json_t *json) {
    ((SequentialTest *)test)->active = json_is_object(json);
    fields_read(test_fields, test, json);
}

#define OF_MATCH(kind, member) FIELD(Plan, kind, member)
#define OF_PLAYER(kind, member) FIELD(PlayerPlan, kind, member), .by_player = true
/* Fingerprints and manifests, not these, tell whether a player has changed. */
#define IDENTITY .group = GROUP_ONE_PLAYER, .personal = true, .reuse = REUSE_ANY

static const char *const store_names[] = {"games", "summary"};

const Setting setting_table[] = {
    {.key = "game", OF_MATCH(STRING, game), .reuse = REUSE_ANY},
    {.key = "game_source", OF_MATCH(STRING, game_source), PATH, .reuse = REUSE_ANY},
    {.key = "held_to_list", OF_MATCH(SWITCH, held_to_list), .reuse = REUSE_ANY},
    {.key = "spec", OF_PLAYER(STRING, spec), PATH, IDENTITY},
    {"name", "TEXT", "what to call the player", .key = "name", OF_PLAYER(STRING, name), IDENTITY,
     .not_in = IN_PLAYER},
    {"version", "TEXT", "identifies the player, in place of the files that it reads",
     .key = "version", OF_PLAYER(STRING, version), IDENTITY},
    {"dir", "DIR", "the folder that the player runs in", .key = "directory",
     OF_PLAYER(STRING, directory), PATH, .is_path = true, IDENTITY},
    {"rev", "REV", "take the player from this git revision; A...B is the merge base", .key = "rev",
     OF_PLAYER(STRING, rev), .group = GROUP_PLAYERS},
    {"build", "COMMAND", "build the player first, in its folder or in a copy of it", .key = "build",
     OF_PLAYER(STRING, build), FIELD_FROM(0, BUILD_LIMIT), .group = GROUP_PLAYERS},
    {"build-time", "TIME", "how long that may take (default: 30 minutes)", .key = "build_time",
     OF_PLAYER(SECONDS, build_time), FIELD_FROM(MOVE_TIME_LEAST, MOVE_TIME_MOST),
     .group = GROUP_PLAYERS, .reuse = REUSE_ANY},
    {.key = "source", OF_PLAYER(STRING, source), PATH, IDENTITY},
    {.key = "cache_entry", OF_PLAYER(STRING, cache_entry), PATH, IDENTITY},
    {"option", "NAME=VALUE", OPTION_HELP, .key = "options", OF_PLAYER(STRING, options),
     .repeats = true, .then = check_option, .group = GROUP_PLAYERS, .reuse = REUSE_ANY},
    {.key = "revision", OF_PLAYER(STRING, revision), IDENTITY},
    /* Which n and seed will do for reuse depends on the rest of the suite. */
    {"n", "N", "games in a match (default: 1,000); for a test, the most (default: no limit)",
     "the most games for a check (default: 100,000)", .key = "n", OF_MATCH(INTEGER, games),
     FIELD_FROM(1, GAMES_MAX), .reuse = REUSE_ANY, .always = true, .not_in = IN_TUNE},
    {"seed", "N", "the seed (default: a fresh one)", .key = "seed", OF_MATCH(INTEGER, seed),
     FIELD_FROM(0, SEED_MAX), .reuse = REUSE_ANY, .always = true},
    {"paired-seeds", NULL, "give a seat one seed in both games of a pair (default: in a test)",
     "give a seat one seed in both games of a pair (the default)", .key = "paired_seeds",
     OF_MATCH(SWITCH, paired_seeds), .group = GROUP_GAMES},
    {"opening-moves", "N",
     "start each pair after N random moves; with 0-4, each pair draws how many",
     "start each pair after N random moves (default: 0-4, so that each pair draws)",
     .key = "opening_moves", OF_MATCH(RANGE, opening_moves), FIELD_FROM(0, OPENING_MOVES_MAX),
     .group = GROUP_OPENINGS},
    {"openings", "FILE",
     "start the pairs from this book: a position a line, or the game's own format",
     .key = "openings_path", OF_MATCH(STRING, openings_path), PATH, .is_path = true,
     .reuse = REUSE_ANY},
    {.key = "book",
     OF_MATCH(OTHER, book),
     FIELD_BY(get_book, NULL),
     .difference = "the book has changed"},
    {"openings-order", "file|random",
     "take the book's lines in file order, or at random (the default)", .key = "openings_order",
     OF_MATCH(CHOICE, openings_order), FIELD_CHOICES(order_names), .group = GROUP_OPENINGS},
    {"openings-start", "N", "begin with the Nth of them in that order (default: 1)",
     .key = "openings_start", OF_MATCH(INTEGER, openings_start), FIELD_FROM(1, GAMES_MAX),
     .group = GROUP_OPENINGS},
    {"openings-plies", "N", "play only the first N moves of each, counting both sides'",
     .key = "openings_plies", OF_MATCH(INTEGER, openings_plies), FIELD_FROM(1, OPENING_MOVES_MAX),
     .group = GROUP_OPENINGS},
    {"own-openings", NULL, "give each game an opening of its own, and not each pair",
     .key = "own_openings", OF_MATCH(SWITCH, own_openings), .group = GROUP_OPENINGS,
     .not_in = IN_GATE | IN_TUNE},
    {"resign", "RULE", "a player loses on its own scores, as in movecount=3,score=600",
     .key = "resign", OF_MATCH(STRING, resign), .then = respell_resign, .group = GROUP_GAMES},
    {"draw", "RULE", "level scores draw, as in movenumber=34,movecount=8,score=20", .key = "draw",
     OF_MATCH(STRING, draw), .then = respell_draw, .group = GROUP_GAMES},
    {"max-moves", "N", "draw a game once each player has made N moves", .key = "max_moves",
     OF_MATCH(INTEGER, max_moves), FIELD_FROM(1, ADJUDICATION_MOVES_MAX), .group = GROUP_GAMES},
    {"move-time", "TIME", MOVE_TIME_HELP, .key = "move_time", OF_MATCH(SECONDS, move_time),
     FIELD_FROM(MOVE_TIME_LEAST, MOVE_TIME_MOST), .group = GROUP_GAMES},
    {"tc", "CONTROL",
     "an outside player's clock or limit: 10+0.1, 40/60, move=200ms, nodes=5000, depth=8",
     .key = "tc", OF_PLAYER(STRING, time_control), .then = spell_controls},
    {"time-margin", "TIME", "by how much it may overstep --tc (default: none; 100ms for move=)",
     .key = "time_margin", OF_PLAYER(SECONDS, time_margin), FIELD_FROM(0, MOVE_TIME_MOST),
     .group = GROUP_PLAYERS},
    {"start-time", "TIME", START_TIME_HELP, .key = "start_time", OF_PLAYER(SECONDS, start_time),
     FIELD_FROM(MOVE_TIME_LEAST, MOVE_TIME_MOST), .group = GROUP_PLAYERS, .reuse = REUSE_ANY},
    {"restart", NULL, "start the player afresh for each game", .key = "restart",
     OF_PLAYER(SWITCH, restarts), .group = GROUP_PLAYERS},
    {"strict", NULL, "an engine forfeits by a move that arena understands but its protocol forbids",
     .key = "strict", OF_PLAYER(SWITCH, strict), .group = GROUP_PLAYERS},
    {"keep-line", "REGEX",
     "store with each move an engine's last such line; score is that of its score",
     .key = "kept_lines", OF_PLAYER(STRING, kept_lines), .repeats = true, .group = GROUP_STORAGE,
     .not_in = IN_TUNE},
    {"concurrency", "N",
     "games in flight, for a player that wants many (default: as many as it says)",
     .key = "concurrency", OF_MATCH(INTEGER, concurrency), FIELD_FROM(1, CONCURRENCY_MAX),
     FIELD_OPTIONAL, .group = GROUP_GAMES, .reuse = REUSE_ANY, .not_in = IN_TUNE},
    {"pin", NULL, "give each worker and its players a core of their own", .key = "pin",
     OF_MATCH(SWITCH, pin), .group = GROUP_GAMES, .reuse = REUSE_ANY},
    {"memory", "SIZE", "the most that each outside player may use, with its children, as in 512M",
     .key = "memory", OF_MATCH(SIZE, memory), FIELD_FROM(0x1p24, 0x1p44), .group = GROUP_PLAYERS},
    {"sandbox", NULL,
     "confine an outside player and its build to its folder (default: if a pattern found it)",
     .key = "sandbox", OF_PLAYER(SWITCH, sandbox), .group = GROUP_PLAYERS},
    {.key = "blind", OF_PLAYER(SWITCH, blind), .reuse = REUSE_ANY},
    {"sandbox-read", "PATH", "let them read this too; give it once for each", .key = "sandbox_read",
     OF_MATCH(STRING, sandbox_read), PATH, .repeats = true, .then = complete_last_path,
     .group = GROUP_PLAYERS},
    {"disk", "SIZE", "how much each folder that they can write may hold (default: 256M)",
     .key = "disk", OF_MATCH(SIZE, disk), FIELD_FROM(0x1p20, 0x1p44), .group = GROUP_PLAYERS},
    {"luck-adjust", NULL, "with dice: also give, and test, the points with the luck taken out",
     .key = "luck_adjust", OF_MATCH(SWITCH, luck_adjust), .group = GROUP_GAMES,
     .reuse = REUSE_AT_LEAST, .difference = "luck was not measured", .not_in = IN_TUNE},
    {.key = "test",
     OF_MATCH(OTHER, test),
     FIELD_BY(get_test, set_test),
     .difference = "the test has changed"},
    {"sprt", "ELO0,ELO1", "stop once it is clear whether A is ELO1 ahead (exit 0) or ELO0 (exit 1)",
     OF_MATCH(OTHER, test), .then = set_sprt, .not_in = IN_GATE | IN_TUNE},
    {"elo-model", "logistic|normalized",
     "how --sprt's bounds are read: logistic (the default), or normalized",
     OF_MATCH(CHOICE, test.model), FIELD_CHOICES(elo_model_names), .group = GROUP_TEST,
     .not_in = IN_GATE | IN_TUNE},
    {"sprt-points", "LOW,HIGH", "a test like --sprt, of points a game", OF_MATCH(OTHER, test),
     .then = set_sprt_points, .group = GROUP_TEST, .not_in = IN_GATE | IN_TUNE},
    {"alpha", "P", "the test's chance of passing at the low bound (default: 0.05)",
     "the chance that the gate fails good players (default: 0.05)", OF_MATCH(REAL, test.alpha),
     FIELD_FROM(1e-12, 0.99), .group = GROUP_TEST, .not_in = IN_TUNE},
    {"beta", "P", "its chance of failing at the high bound (default: 0.05)",
     "the chance that a check passes one a margin too weak (default: 0.05)",
     OF_MATCH(REAL, test.beta), FIELD_FROM(1e-12, 0.99), .group = GROUP_TEST, .not_in = IN_TUNE},
    {"keep-moves", NULL, "store every move, as is always done for outside players",
     .key = "keep_moves", OF_MATCH(SWITCH, keep_moves), .group = GROUP_STORAGE,
     .reuse = REUSE_AT_LEAST, .difference = "the moves were not kept"},
    {"store", "games|summary", "games, a row for each (the default), or summary, totals only",
     .key = "store", OF_MATCH(CHOICE, summary_only), FIELD_CHOICES(store_names),
     .group = GROUP_STORAGE, .reuse = REUSE_AT_MOST, .difference = "only a summary was stored"},
    {"label", "TEXT", "a note to find runs by", .key = "label", OF_MATCH(STRING, label),
     FIELD_FROM(0, LABEL_LIMIT), .then = drop_empty_label, .group = GROUP_STORAGE,
     .reuse = REUSE_ANY},
    {.key = "directory", OF_MATCH(STRING, directory), PATH, .reuse = REUSE_ANY},
    {0},
};
_Static_assert(COUNT_OF(setting_table) <= 64, "each has a bit in `given`");

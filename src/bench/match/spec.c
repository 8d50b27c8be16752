#include "bench/match/spec.h"

#include "base/file.h"
#include "base/number.h"
#include "base/str.h"
#include "engine/referee/strategy_registry.h"

#include <inttypes.h>

enum { ELO_LIMIT = 2000, LABEL_LIMIT = 1000 };

const char *const role_names[3] = {"a", "b", NULL};
const char *const order_names[3] = {NULL, "file", "random"};

MatchSpec spec_new(void) {
    return (MatchSpec){.test = {.alpha = 0.05, .beta = 0.05}};
}

void player_spec_assign(PlayerSpec *to, const PlayerSpec *from) {
    str_replace(&to->spec, from->spec);
    str_replace(&to->name, from->name);
    str_replace(&to->version, from->version);
    str_replace(&to->directory, from->directory);
    str_replace(&to->revision, from->revision);
}

void player_spec_free(PlayerSpec *player) {
    player_spec_assign(player, &(PlayerSpec){0});
}

MatchSpec spec_copy(const MatchSpec *spec) {
    MatchSpec copy = *spec;
    copy.game = str_copy(spec->game);
    copy.openings_path = str_copy(spec->openings_path);
    copy.book = book_share(spec->book);
    copy.label = str_copy(spec->label);
    copy.directory = str_copy(spec->directory);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        copy.players[role] = (PlayerSpec){0};
        player_spec_assign(&copy.players[role], &spec->players[role]);
    }
    return copy;
}

void spec_free(MatchSpec *spec) {
    free(spec->game);
    free(spec->openings_path);
    book_release(spec->book);
    free(spec->label);
    free(spec->directory);
    player_spec_free(&spec->players[ROLE_A]);
    player_spec_free(&spec->players[ROLE_B]);
    *spec = spec_new();
}

static bool set_games(MatchSpec *spec, const char *value, Error *error) {
    int64_t games = 0;
    const bool ok = number_parse_integer(value, 1, GAMES_MAX, &games, error);
    spec->games = (uint64_t)games;
    return ok;
}

static bool set_seed(MatchSpec *spec, const char *value, Error *error) {
    int64_t seed = 0;
    spec->seed_given = number_parse_integer(value, 0, SEED_MAX, &seed, error);
    spec->seed = (uint64_t)seed;
    return spec->seed_given;
}

static bool set_opening_moves(MatchSpec *spec, const char *value, Error *error) {
    int64_t moves = 0;
    const bool ok = number_parse_integer(value, 0, OPENING_MOVES_MAX, &moves, error);
    spec->opening_moves = (int)moves;
    return ok;
}

static bool set_openings(MatchSpec *spec, const char *value, Error *error) {
    free(spec->openings_path);
    book_release(spec->book);
    spec->openings_path = file_path_in(spec->directory, value);
    spec->book = book_read(spec->openings_path, error);
    return spec->book != NULL;
}

static bool set_openings_order(MatchSpec *spec, const char *value, Error *error) {
    spec->openings_order = str_same_name(value, "random") ? ORDER_RANDOM : ORDER_FILE;
    return str_same_name(value, order_names[spec->openings_order]) ||
           FAIL_INPUT(error, "\"%.60s\" is neither file nor random", value);
}

static bool set_move_time(MatchSpec *spec, const char *value, Error *error) {
    return number_parse_seconds(value, MOVE_TIME_LEAST, MOVE_TIME_MOST, &spec->move_time, error);
}

static bool set_luck_adjust(MatchSpec *spec, const char *value, Error *error) {
    return number_parse_switch(*value ? value : "on", &spec->luck_adjust, error);
}

static bool set_keep_moves(MatchSpec *spec, const char *value, Error *error) {
    return number_parse_switch(*value ? value : "on", &spec->keep_moves, error);
}

static bool set_store(MatchSpec *spec, const char *value, Error *error) {
    spec->summary_only = str_same_name(value, "summary");
    return spec->summary_only || str_same_name(value, "games") ||
           FAIL_INPUT(error, "\"%.60s\" is neither games nor summary", value);
}

static bool set_label(MatchSpec *spec, const char *value, Error *error) {
    str_replace(&spec->label, *value ? value : NULL);
    return strlen(value) <= LABEL_LIMIT || FAIL_INPUT(error, "it is over %d bytes", LABEL_LIMIT);
}

/* Reads "LOW,HIGH", with or without brackets. */
static bool set_bounds(SequentialTest *test, const char *value, double limit, Error *error) {
    char *copy = str_copy(value + strspn(value, "[ "));
    copy[strcspn(copy, "]")] = '\0';
    char *second = copy;
    const char *first = strsep(&second, ",");
    test->active = second ? number_parse_real(first, -limit, limit, &test->mean0, error) &&
                                number_parse_real(second, -limit, limit, &test->mean1, error)
                          : FAIL_INPUT(error, "\"%.60s\" is not two bounds, LOW,HIGH", value);
    free(copy);
    return test->active;
}

static bool set_sprt(MatchSpec *spec, const char *value, Error *error) {
    SequentialTest *test = &spec->test;
    if (!set_bounds(test, value, ELO_LIMIT, error))
        return false;
    test->metric = METRIC_SCORE;
    test->mean0 = score_from_elo(test->mean0);
    test->mean1 = score_from_elo(test->mean1);
    return true;
}

static bool set_sprt_points(MatchSpec *spec, const char *value, Error *error) {
    spec->test.metric = METRIC_POINTS;
    return set_bounds(&spec->test, value, POINTS_MAX, error);
}

static bool set_alpha(MatchSpec *spec, const char *value, Error *error) {
    return number_parse_real(value, 1e-12, 0.99, &spec->test.alpha, error);
}

static bool set_beta(MatchSpec *spec, const char *value, Error *error) {
    return number_parse_real(value, 1e-12, 0.99, &spec->test.beta, error);
}

static const struct {
    const char *name;
    bool (*set)(MatchSpec *spec, const char *value, Error *error);
} settings[] = {
    {"n", set_games},
    {"seed", set_seed},
    {"opening-moves", set_opening_moves},
    {"openings", set_openings},
    {"openings-order", set_openings_order},
    {"move-time", set_move_time},
    {"luck-adjust", set_luck_adjust},
    {"keep-moves", set_keep_moves},
    {"store", set_store},
    {"label", set_label},
    {"sprt", set_sprt},
    {"sprt-points", set_sprt_points},
    {"alpha", set_alpha},
    {"beta", set_beta},
};

const char *spec_setting_name(size_t index) {
    return index < COUNT_OF(settings) ? settings[index].name : NULL;
}

bool spec_set(MatchSpec *spec, const char *key, const char *value, Error *error) {
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (str_same_name(key, settings[i].name))
            return settings[i].set(spec, value, error);
    return FAIL_INPUT(error, "there is no such setting");
}

static void write_flag(Text *command, const char *prefix, const char *flag, const char *value) {
    if (!value)
        return;
    text_format(command, " --%s%s ", prefix, flag);
    text_add_shell_word(command, value);
}

static void write_test(const SequentialTest *test, Text *command) {
    if (test->metric == METRIC_SCORE)
        text_format(command, " --sprt %.12g,%.12g", elo_from_score(test->mean0),
                    elo_from_score(test->mean1));
    else
        text_format(command, " --sprt-points %.12g,%.12g", test->mean0, test->mean1);
    const SequentialTest usual = spec_new().test;
    if (test->alpha != usual.alpha || test->beta != usual.beta)
        text_format(command, " --alpha %.12g --beta %.12g", test->alpha, test->beta);
}

/* A player with files needs the match's folder, unless the command is run there anyway. */
static const char *directory_to_name(const MatchSpec *spec, const PlayerSpec *player) {
    const Strategy *strategy = strategy_of_spec(player->spec);
    const bool has_files = (strategy && strategy->argument) || strstr(player->spec, "weights=");
    if (player->directory || !has_files || !spec->directory || file_is_same(spec->directory, "."))
        return player->directory;
    return spec->directory;
}

void spec_write_command(const MatchSpec *spec, uint64_t games, Text *command) {
    text_add(command, "arena");
    write_flag(command, "", "game", spec->game);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const PlayerSpec *player = &spec->players[role];
        const char *letter = role_names[role];
        write_flag(command, letter, "", player->spec);
        write_flag(command, letter, "-name", player->name);
        write_flag(command, letter, "-version", player->version);
        write_flag(command, letter, "-dir", directory_to_name(spec, player));
    }
    text_format(command, " --n %" PRIu64 " --seed %" PRIu64, games, spec->seed);
    if (spec->opening_moves)
        text_format(command, " --opening-moves %d", spec->opening_moves);
    write_flag(command, "", "openings", spec->openings_path);
    write_flag(command, "", "openings-order",
               spec->book ? order_names[spec->openings_order] : NULL);
    if (spec->move_time > 0)
        text_format(command, " --move-time %g", spec->move_time);
    if (spec->luck_adjust)
        text_add(command, " --luck-adjust");
    if (spec->keep_moves)
        text_add(command, " --keep-moves");
    write_flag(command, "", "store", spec->summary_only ? "summary" : NULL);
    write_flag(command, "", "label", spec->label);
    if (spec->test.active && spec->test.reference.games == 0)
        write_test(&spec->test, command);
}

#include "bench/match/match.h"

#include "bench/match/confinement.h"
#include "bench/match/controls.h"
#include "engine/game/registry.h"
#include "engine/referee/adjudication.h"
#include "engine/referee/opening.h"

static bool measures_luck(const Accessories *accessories) {
    return accessories->luck_meter != NULL;
}

static bool check_settings(const MatchSpec *spec, const Game *game, Error *error) {
    if (spec->luck_adjust && !measures_luck(game_accessories(game)))
        return FAIL_INPUT(error, "luck adjustment is for %s; %s has no %s",
                          game_names_with(measures_luck).text, game->name,
                          game->chances ? "measure of luck" : "dice");
    if ((spec->openings_start || spec->openings_plies) && !spec->book)
        return FAIL_INPUT(error, "openings-%s is for a book; name one with --openings",
                          spec->openings_start ? "start" : "plies");
    if (spec->keep_moves && spec->summary_only)
        return FAIL_INPUT(error, "keep-moves needs a row for each game, which a summary has not");
    if (spec->test.active && spec->test.metric == METRIC_SCORE && game_is_for_points(game))
        return FAIL_INPUT(error, "money play is about points, and not games won; test it with "
                                 "sprt-points, or in a gate with metric = points");
    return !spec->test.active || test_validate(&spec->test, game->most_points, error);
}

bool match_rules(const MatchSpec *spec, Rules *rules, Error *error) {
    if (spec->game_source
            ? !game_loader_rules_again(spec->loader, spec->game_source, spec->directory, spec->game,
                                       rules, error)
            : !game_loader_rules(spec->loader, spec->game, spec->directory, rules, error))
        return false;
    rules->opening_moves = spec->opening_moves;
    rules->shuffled = spec->openings_order == ORDER_RANDOM;
    rules->seed = spec->seed;
    rules->paired_seeds = spec->paired_seeds;
    rules->own_openings = spec->own_openings;
    rules->skipped_lines = spec_skipped_lines(spec);
    rules->book_moves = spec->openings_plies;
    Adjudication *adjudication = &rules->adjudication;
    adjudication->most_moves = spec->max_moves;
    const char *source = spec->openings_path ? spec->openings_path : "the openings";
    return check_settings(spec, rules->game, error) &&
           (!spec->resign || adjudication_parse_resign(spec->resign, adjudication, NULL, error)) &&
           (!spec->draw || adjudication_parse_draw(spec->draw, adjudication, NULL, error)) &&
           (!spec->book || opening_use_book(rules, spec->book, source, error));
}

static Match *make_match(const MatchSpec *spec, Spawner *spawner, EntrantMaker *make_entrant,
                         Role *culprit, Error *error) {
    Match *match = memory_new(1, sizeof *match);
    match->spec = spec;
    match->tests_speed = spec->test.speed_margin > 0;
    Role at_fault = ROLE_NONE;
    bool ok = match_rules(spec, &match->rules, error) &&
              confinement_check_player(spec, &spec->players[ROLE_A], NULL, error) &&
              confinement_check_player(spec, &spec->players[ROLE_B], NULL, error);
    for (Role role = ROLE_A; ok && role <= ROLE_B; role++) {
        const PlayerSpec *player = &spec->players[role];
        const EntrantSettings settings = {
            .name = player->name,
            .version = player->version,
            .directory = player->directory ? player->directory : spec->directory,
            .options = player->options,
            .control = controls_of(player),
            .time_margin = controls_margin(player),
            .move_time = spec->move_time,
            .start_time = player->start_time,
            .restarts = player->restarts,
            .strict = player->strict,
            .kept_lines = player->kept_lines,
            .confinement = confinement_of(spec, player),
            .spawner = spawner,
            .stop = &match->stop,
            .tests_speed = &match->tests_speed,
        };
        match->entrants[role] = make_entrant(player->spec, &match->rules, &settings, error);
        at_fault = match->entrants[role] ? ROLE_NONE : role;
        ok = match->entrants[role] && controls_check(match->entrants[role], error);
    }
    if (culprit)
        *culprit = at_fault;
    if (ok)
        return match;
    match_close(match);
    return NULL;
}

Match *match_inspect(const MatchSpec *spec, Role *culprit, Error *error) {
    return make_match(spec, NULL, entrant_inspect, culprit, error);
}

Match *match_open(const MatchSpec *spec, Spawner *spawner, Role *culprit, Error *error) {
    return make_match(spec, spawner, entrant_open, culprit, error);
}

void match_close(Match *match) {
    if (!match)
        return;
    entrant_close(match->entrants[ROLE_A]);
    entrant_close(match->entrants[ROLE_B]);
    pinning_release(&match->pinning);
    free(match);
}

bool match_has_outside_player(const Match *match) {
    return match->entrants[ROLE_A]->strategy->outside || match->entrants[ROLE_B]->strategy->outside;
}

bool match_keeps_moves(const Match *match) {
    return !match->spec->summary_only &&
           (match->spec->keep_moves || match_has_outside_player(match));
}

int match_cores(const Match *match) {
    const int of_a = match->entrants[ROLE_A]->threads;
    const int of_b = match->entrants[ROLE_B]->threads;
    const int most = of_a > of_b ? of_a : of_b;
    return most > 1 ? most : 1;
}

/* A worker with no core of its own would disturb those that have one, so it is left out. */
int match_pin(Match *match, int wanted, Phrase *warning) {
    if (!match->spec->pin)
        return wanted;
    pinning_claim(&match->pinning, wanted, match_cores(match));
    const int pinned = match->pinning.groups;
    if (pinned == 0)
        *warning =
            (Phrase){"playing without --pin: the cores are too few, or another arena has them"};
    else if (pinned < wanted)
        *warning = phrase_format("using %s, not %d: --pin has no more free cores",
                                 phrase_count((uint64_t)pinned, "thread").text, wanted);
    return pinned ? pinned : wanted;
}

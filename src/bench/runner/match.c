#include "bench/runner/match.h"

#include "bench/build/confinement.h"
#include "bench/plan/plan.h"
#include "engine/game/registry.h"
#include "engine/referee/adjudication.h"
#include "engine/referee/opening.h"

static bool measures_luck(const Accessories *accessories) {
    return accessories->luck_meter != NULL;
}

static bool check_settings(const Plan *plan, const Game *game, Error *error) {
    if (plan->luck_adjust && !measures_luck(game_accessories(game)))
        return FAIL_INPUT(error, "luck adjustment is for %s; %s has no %s",
                          game_names_with(measures_luck).text, game->name,
                          game->chances ? "measure of luck" : "dice");
    if ((plan->openings_start || plan->openings_plies) && !plan->book)
        return FAIL_INPUT(error, "openings-%s is for a book; name one with --openings",
                          plan->openings_start ? "start" : "plies");
    if (plan->keep_moves && plan->summary_only)
        return FAIL_INPUT(error, "keep-moves needs a row for each game, which a summary has not");
    if (plan->test.active && plan->test.metric == METRIC_SCORE && game_is_for_points(game))
        return FAIL_INPUT(error, "money play is about points, and not games won; test it with "
                                 "sprt-points, or in a gate with metric = points");
    return !plan->test.active || test_validate(&plan->test, game->most_points, error);
}

bool match_rules(const Plan *plan, Rules *rules, Error *error) {
    if (plan->game_source
            ? !game_loader_rules_again(plan->loader, plan->game_source, plan->directory, plan->game,
                                       rules, error)
            : !game_loader_rules(plan->loader, plan->game, plan->directory, rules, error))
        return false;
    rules->opening_moves = plan->opening_moves;
    rules->shuffled = plan->openings_order == ORDER_RANDOM;
    rules->seed = plan->seed;
    rules->paired_seeds = plan->paired_seeds;
    rules->own_openings = plan->own_openings;
    rules->skipped_lines = plan_skipped_lines(plan);
    rules->book_moves = plan->openings_plies;
    Adjudication *adjudication = &rules->adjudication;
    adjudication->most_moves = plan->max_moves;
    const char *source = plan->openings_path ? plan->openings_path : "the openings";
    return check_settings(plan, rules->game, error) &&
           (!plan->resign || adjudication_parse_resign(plan->resign, adjudication, NULL, error)) &&
           (!plan->draw || adjudication_parse_draw(plan->draw, adjudication, NULL, error)) &&
           (!plan->book || opening_use_book(rules, plan->book, source, error));
}

static Match *make_match(const Plan *plan, Spawner *spawner, EntrantMaker *make_entrant,
                         Role *culprit, Error *error) {
    Match *match = memory_new(1, sizeof *match);
    match->plan = plan;
    match->tests_speed = plan->test.speed_margin > 0;
    Role at_fault = ROLE_NONE;
    bool ok = match_rules(plan, &match->rules, error) &&
              confinement_check_player(plan, &plan->players[ROLE_A], NULL, error) &&
              confinement_check_player(plan, &plan->players[ROLE_B], NULL, error);
    for (Role role = ROLE_A; ok && role <= ROLE_B; role++) {
        const PlayerPlan *player = &plan->players[role];
        const EntrantSettings settings = {
            .name = player->name,
            .version = player->version,
            .directory = player->directory ? player->directory : plan->directory,
            .options = player->options,
            .control = player_plan_control(player),
            .time_margin = player_plan_margin(player),
            .move_time = plan->move_time,
            .start_time = player->start_time,
            .restarts = player->restarts,
            .strict = player->strict,
            .kept_lines = player->kept_lines,
            .confinement = confinement_of(plan, player),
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

Match *match_inspect(const Plan *plan, Role *culprit, Error *error) {
    return make_match(plan, NULL, entrant_inspect, culprit, error);
}

Match *match_open(const Plan *plan, Spawner *spawner, Role *culprit, Error *error) {
    return make_match(plan, spawner, entrant_open, culprit, error);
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
    return !match->plan->summary_only &&
           (match->plan->keep_moves || match_has_outside_player(match));
}

int match_cores(const Match *match) {
    const int of_a = match->entrants[ROLE_A]->threads;
    const int of_b = match->entrants[ROLE_B]->threads;
    const int most = of_a > of_b ? of_a : of_b;
    return most > 1 ? most : 1;
}

/* A worker with no core of its own would disturb those that have one, so it is left out. */
int match_pin(Match *match, int wanted, Phrase *warning) {
    if (!match->plan->pin)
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

#include "bench/runner/match.h"

#include "bench/build/confinement.h"
#include "engine/game/registry.h"
#include "engine/loaded/loaded.h"
#include <sys/param.h>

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

/* Without a source nothing is loaded: in a stored run, a command where the name belongs would pass
 * for what a user wrote. */
bool match_rules(const Runner *runner, const Plan *plan, Rules *rules, Error *error) {
    if (!plan->game_source && game_loader_is_source(plan->game))
        return FAIL_INPUT(error, "a command stands for the game's name, and is not run: %.300s",
                          plan->game);
    if (plan->game_source
            ? !game_loader_rules_again(runner->loader, plan->game_source, plan->directory,
                                       plan->game, plan->game_is_guessed, rules, error)
            : !rules_parse(plan->game, rules, error))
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

static Match *make_match(const Runner *runner, const Plan *plan, EntrantMaker *make_entrant,
                         Role *culprit, Error *error) {
    Match *match = memory_new(1, sizeof *match);
    match->plan = plan;
    match->sink = &runner->sink;
    match->tests_speed = plan->test.speed_margin > 0;
    Role at_fault = ROLE_NONE;
    bool ok = match_rules(runner, plan, &match->rules, error) &&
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
            .pinned = plan->pin,
            .strict = player->strict,
            .blind = player->blind || player->sandbox,
            .kept_lines = player->kept_lines,
            .confinement = confinement_of(plan, player),
            .spawner = make_entrant == entrant_open ? runner->spawner : NULL,
            .reserve = plan->pin || plan->test.speed_margin > 0 ? NULL : runner->reserve,
            .stop = &match->stop,
            .tests_speed = &match->tests_speed,
        };
        const Entrant *entrant = match->entrants[role] =
            make_entrant(player->spec, &match->rules, &settings, error);
        at_fault = entrant ? ROLE_NONE : role;
        ok = entrant &&
             (!entrant->strategy->needs_control || time_control_is_set(&settings.control) ||
              FAIL_INPUT(error,
                         "player \"%.200s\" needs a clock or a limit, such as --tc 10+0.1 or "
                         "--tc nodes=5000",
                         entrant->name));
    }
    if (culprit)
        *culprit = at_fault;
    if (ok)
        return match;
    match_close(match);
    return NULL;
}

Match *match_inspect(const Runner *runner, const Plan *plan, Role *culprit, Error *error) {
    return make_match(runner, plan, entrant_inspect, culprit, error);
}

Match *match_open(const Runner *runner, const Plan *plan, Role *culprit, Error *error) {
    return make_match(runner, plan, entrant_open, culprit, error);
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

/* ---- Watching the players ---- */

/* What is loaded into arena is read once for a match, and its fingerprint tells of that. */
bool match_watch(const Runner *runner, Match *match, Error *error) {
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        Entrant *entrant = match->entrants[role];
        const uint64_t planned = match->plan->players[role].fingerprint;
        if (!entrant->strategy->separate && planned && entrant->fingerprint != planned)
            return FAIL_INPUT(error, "player \"%s\" has changed, in a file that its spec names",
                              entrant->name);
        if (!witness_check(runner->witness, match->plan, role, error))
            return false;
    }
    match->witness = match_has_outside_player(match) ? runner->witness : NULL;
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        match->entrants[role]->settings.trail =
            witness_begin(runner->witness, match->plan, role, runner->threads);
    return true;
}

bool match_is_unchanged(const Match *match, Error *error) {
    return witness_check(match->witness, match->plan, ROLE_A, error) &&
           witness_check(match->witness, match->plan, ROLE_B, error);
}

void match_end_watch(const Match *match) {
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (match->entrants[role]->settings.trail)
            match->entrants[role]->settings.trail->users--;
    if (match->witness)
        witness_close_trails(match->witness);
}

/* ---- Workers ---- */

/* The cores that one game needs: its players take turns, so those of the greedier. */
static int match_cores(const Match *match) {
    return MAX(1, MAX(match->entrants[ROLE_A]->threads, match->entrants[ROLE_B]->threads));
}

static int count_programs(const Match *match) {
    return match->entrants[ROLE_A]->strategy->separate +
           match->entrants[ROLE_B]->strategy->separate +
           (match->rules.source && loaded_of(match->rules.game)->slow);
}

static void use_fewer(Match *match, int threads, const char *why) {
    if (threads < match->threads)
        sink_say(match->sink, EVENT_WARNING, "using %s, not %d: %s",
                 phrase_count((uint64_t)threads, "thread").text, match->threads, why);
    match->threads = threads;
}

/* A worker with no core of its own would disturb those that have one, so it is left out. */
int match_fit_threads(Match *match, int wanted) {
    match->threads = wanted;
    if (match->plan->pin)
        pinning_claim(&match->pinning, wanted, match_cores(match));
    if (match->pinning.groups > 0)
        use_fewer(match, match->pinning.groups, "--pin has no more free cores");
    else if (match->plan->pin)
        sink_say(match->sink, EVENT_WARNING,
                 "playing without --pin: the cores are too few, or another arena has them");
    if (count_programs(match) > 0)
        use_fewer(match, runner_threads_with_programs(match->threads, count_programs(match)),
                  "the limit on processes (ulimit -u) leaves no room for more outside players");
    return match->threads;
}

void match_warn_if_crowded(const Match *match) {
    const int cores = count_programs(match) > 0 ? cores_present() : INT_MAX;
    const int each = match_cores(match);
    if ((int64_t)match->threads * each <= cores)
        return;
    const Phrase present = phrase_count((uint64_t)cores, "core");
    if (each > 1)
        sink_say(match->sink, EVENT_WARNING,
                 "%s at once, with an engine of %d threads, will need more than the %s, and "
                 "players may run out of time; lower %s",
                 phrase_count((uint64_t)match->threads, "game").text, each, present.text,
                 each > cores ? "the engine's threads" : "--threads");
    else
        sink_say(match->sink, EVENT_WARNING,
                 "%d outside players will think at once on %s, and may run out of time; "
                 "--threads %d gives each a core",
                 match->threads, present.text, cores);
}

/* ---- Settling a plan ---- */

static void give_defaults(Plan *plan) {
    PLAN_DEFAULT(plan, seed, rng_fresh_seed() % SEED_SHORT);
    PLAN_DEFAULT(plan, paired_seeds, plan->test.active);
    if (plan->games == 0)
        plan->games = plan->test.active ? GAMES_MAX : GAMES_DEFAULT;
    if (plan->luck_adjust && plan->test.metric == METRIC_POINTS)
        plan->test.metric = METRIC_ADJUSTED;
    /* Whoever names a line to start at means the file's own order, which may be sorted. */
    PLAN_DEFAULT(plan, openings_order,
                 plan->openings_start && !plan->test.active ? ORDER_FILE : ORDER_RANDOM);
    if (!plan->book)
        plan->openings_order = ORDER_FILE;
    if (!plan->directory)
        plan->directory = getcwd(NULL, 0);
}

bool match_name_game(const Runner *runner, Plan *plan, Rules *rules, Error *error) {
    if (!game_loader_rules(runner->loader, plan->game_source ? plan->game_source : plan->game,
                           plan->directory, rules, error))
        return false;
    plan_set_game(plan, rules);
    return true;
}

bool match_settle(const Runner *runner, Plan *plan, Role *culprit, Error *error) {
    Rules rules;
    if (!match_name_game(runner, plan, &rules, error))
        return false;
    AUTO(Match) *match = match_inspect(runner, plan, culprit, error);
    if (!match)
        return false;
    give_defaults(plan);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        PlayerPlan *player = &plan->players[role];
        if (player->name && strlen(player->name) >= PLAYER_NAME_SIZE)
            return FAIL_INPUT(error, "the name \"%.40s...\" is longer than the limit of %d bytes",
                              player->name, PLAYER_NAME_SIZE - 1);
        str_replace(&player->spec, match->entrants[role]->spec);
        player->fingerprint = match->entrants[role]->fingerprint;
    }
    return !plan_drop_idle_controls(plan) || plan_has_controls(plan) ||
           plan_refuse_idle_controls(error);
}

#include "bench/runner/match.h"

#include "bench/build/confinement.h"
#include "engine/game/registry.h"
#include "engine/loaded/loaded.h"
#include "engine/referee/opening.h"

#include <omp.h>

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

static bool check_control(const Entrant *entrant, Error *error) {
    return !entrant->strategy->needs_control || time_control_is_set(&entrant->settings.control) ||
           FAIL_INPUT(error,
                      "player \"%.200s\" needs a clock or a limit, such as --tc 10+0.1 or --tc "
                      "nodes=5000",
                      entrant->name);
}

static Match *make_match(const Runner *runner, const Plan *plan, EntrantMaker *make_entrant,
                         Role *culprit, Error *error) {
    Match *match = memory_new(1, sizeof *match);
    match->plan = plan;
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
        match->entrants[role] = make_entrant(player->spec, &match->rules, &settings, error);
        at_fault = match->entrants[role] ? ROLE_NONE : role;
        ok = match->entrants[role] && check_control(match->entrants[role], error);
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

void match_note_manifests(const Match *match, Run *run) {
    if (match->witness)
        witness_note(match->witness, run);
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
    const int of_a = match->entrants[ROLE_A]->threads;
    const int of_b = match->entrants[ROLE_B]->threads;
    const int most = of_a > of_b ? of_a : of_b;
    return most > 1 ? most : 1;
}

/* A worker with no core of its own would disturb those that have one, so it is left out. */
static int pin(const Runner *runner, Match *match, int wanted) {
    pinning_claim(&match->pinning, wanted, match_cores(match));
    const int pinned = match->pinning.groups;
    if (pinned == 0)
        sink_say(&runner->sink, EVENT_WARNING,
                 "playing without --pin: the cores are too few, or another arena has them");
    else if (pinned < wanted)
        sink_say(&runner->sink, EVENT_WARNING, "using %s, not %d: --pin has no more free cores",
                 phrase_count((uint64_t)pinned, "thread").text, wanted);
    return pinned ? pinned : wanted;
}

static int fit_threads(const Runner *runner, const Match *match, int wanted) {
    const int programs = match->entrants[ROLE_A]->strategy->separate +
                         match->entrants[ROLE_B]->strategy->separate +
                         (match->rules.source && loaded_of(match->rules.game)->slow);
    if (programs == 0)
        return wanted;
    const int threads = runner_threads_with_programs(wanted, programs);
    const int cores = cores_present();
    const int each = match_cores(match);
    const bool crowded = threads > cores || (int64_t)threads * each > cores;
    AUTO(Text) warning = {0};
    if (threads < wanted)
        text_format(&warning,
                    "using %d thread%s, not %d: the limit on processes (ulimit -u) leaves no room "
                    "for more outside players%s",
                    threads, threads == 1 ? "" : "s", wanted, crowded ? "; " : "");
    if (crowded && each > 1)
        text_format(&warning,
                    "%d game%s at once, with an engine of %d threads, will need more than the %d "
                    "core%s, and players may run out of time; lower %s",
                    threads, threads == 1 ? "" : "s", each, cores, cores == 1 ? "" : "s",
                    each > cores ? "the engine's threads" : "--threads");
    else if (crowded)
        text_format(&warning,
                    "%d outside players will think at once on %d core%s, and may run out of time; "
                    "--threads %d gives each a core",
                    threads, cores, cores == 1 ? "" : "s", cores);
    if (warning.bytes)
        sink_say(&runner->sink, EVENT_WARNING, "%s", warning.bytes);
    return threads;
}

int match_fit_threads(const Runner *runner, Match *match, int wanted) {
    return fit_threads(runner, match, match->plan->pin ? pin(runner, match, wanted) : wanted);
}

void match_work_at(const Match *match, int place, void (*work)(void *context), void *context) {
    cpu_set_t before;
    const bool pinned = pinning_enter(&match->pinning, place, &before);
    work(context);
    if (pinned)
        pinning_leave(&before);
}

void match_on_workers(const Match *match, int threads, void (*work)(void *context), void *context) {
#pragma omp parallel num_threads(threads)
    match_work_at(match, omp_get_thread_num(), work, context);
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

static bool check_names(const Plan *plan, Error *error) {
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const char *name = plan->players[role].name;
        if (name && strlen(name) >= PLAYER_NAME_SIZE)
            return FAIL_INPUT(error, "the name \"%.40s...\" is longer than the limit of %d bytes",
                              name, PLAYER_NAME_SIZE - 1);
    }
    return true;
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
    if (!match || !check_names(plan, error))
        return false;
    give_defaults(plan);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        PlayerPlan *player = &plan->players[role];
        str_replace(&player->spec, match->entrants[role]->spec);
        player->fingerprint = match->entrants[role]->fingerprint;
    }
    return !plan_drop_idle_controls(plan) || plan_has_controls(plan) ||
           plan_refuse_idle_controls(error);
}

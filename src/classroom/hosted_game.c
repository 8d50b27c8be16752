#include "base/clock.h"
#include "bench/run/moves.h"
#include "bench/runner/match.h"
#include "classroom/classroom.h"
#include "cli/print.h"

typedef struct {
    char text[PLAYER_NAME_SIZE + 32];
} Mention;

/* A contestant's name for the log, with a client's number if another has the same name. */
static Mention host_mention(const Host *host, const Contestant *contestant) {
    const size_t number = (size_t)(contestant - host->contestants) + 1;
    size_t bearers = 0;
    for (size_t i = 0; i < host->count; i++)
        bearers += str_equal(host->contestants[i].name, contestant->name);
    Mention mention;
    if (bearers > 1 && number <= host->config.clients)
        snprintf(mention.text, sizeof mention.text, "%s (client %zu)", contestant->name, number);
    else
        str_fit(mention.text, sizeof mention.text, contestant->name);
    return mention;
}

Contestant *host_add(Host *host, EntrantMaker *make, const char *spec, const char *name,
                     Error *error) {
    Contestant *contestant = &host->contestants[host->count];
    str_fit(contestant->name, sizeof contestant->name, name);
    EntrantSettings settings = host->settings;
    settings.name = contestant->name;
    contestant->entrant = make(spec, &host->rules, &settings, error);
    host->count += contestant->entrant != NULL;
    return contestant->entrant ? contestant : NULL;
}

void host_note_conduct(const Host *host, Contestant *contestant) {
    const Guard *guard = &contestant->guard;
    if (guard->named)
        str_fit(contestant->name, sizeof contestant->name, guard->name);
    if (contestant->cheated || guard->phase != GUARD_BROKEN ||
        !cause_forfeits(guard->violation.cause))
        return;
    contestant->cheated = true;
    contestant->offence = guard->violation;
    if (!host->quiet)
        print_warning("%s is out (%s): %s", host_mention(host, contestant).text,
                      cause_name(guard->violation.cause), guard->violation.reason);
}

/* Takes the seat of a known cheat, and forfeits as soon as it is asked its name. */
typedef struct {
    Player player;
    const Violation *offence;
} Disqualified;

static const char *disqualified_name(Player *player, Violation *violation) {
    const Violation *offence = ((const Disqualified *)player)->offence;
    violation_set(violation, offence->cause, "it was already out: %.450s", offence->reason);
    return NULL;
}

static void disqualified_destroy(Player *player) {
    free(player);
}

static void seat_disqualified(const Host *host, Contestant *cheat) {
    static const PlayerMethods methods = {.name = disqualified_name,
                                          .destroy = disqualified_destroy};
    const Disqualified disqualified = {{.methods = &methods}, &cheat->offence};
    guard_free(&cheat->guard);
    guard_init(&cheat->guard, memory_copy(&disqualified, sizeof disqualified), host->rules.game);
}

static void keep_move(void *moves, const State *state, Role role, const Reply *reply) {
    move_list_add(moves, reply->move);
}

/* Plays game 0 of `seed`, in which A is black, and adds it to `block`. The referee has the
 * contestants' guards on loan. */
static bool referee_game(Host *host, const Rules *rules, uint64_t seed, HostedGame *game,
                         Block *block, Error *error) {
    Referee referee;
    referee_init(&referee, game->sides[ROLE_A]->entrant, game->sides[ROLE_B]->entrant, seed);
    referee_use_rules(&referee, rules);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        if (game->sides[role]->cheated)
            seat_disqualified(host, game->sides[role]);
        referee.guards[role] = game->sides[role]->guard;
    }
    PlayedGame record = {0};
    const Observer observer = {.on_move = keep_move, .context = &block->moves};
    const bool ok =
        referee_play(&referee, 0, &observer, &record.result) ||
        violation_to_error(&referee.violation, game->sides[referee.culprit]->name, error);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        game->sides[role]->guard = referee.guards[role];
        referee.guards[role] = (Guard){0};
        host_note_conduct(host, game->sides[role]);
    }
    record.move_size = (uint32_t)block->moves.length;
    *block_next_game(block) = record;
    block_add_game(block, &referee.violation);
    game->winner = game->sides[record.result.points > 0 ? ROLE_A : ROLE_B];
    game->state = referee.record.state;
    referee_free(&referee);
    return ok;
}

/* Nothing is known of a client but its name, so it has the event for a version: its games are
 * pooled within the event, and with no others. */
static Run *plan_run(const Host *host, const HostedGame *game, uint64_t seed, Error *error) {
    AUTO(Plan) plan = plan_copy(&host->plan);
    PLAN_GIVE(&plan, seed, seed);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const Contestant *contestant = game->sides[role];
        plan.players[role] = (PlayerPlan){
            .spec = str_copy(contestant->entrant->spec),
            .name = str_copy(*contestant->name ? contestant->name : NULL),
            .version = str_copy(contestant->entrant->strategy->outside ? host->uuid : NULL),
        };
    }
    return match_settle(&(Runner){0}, &plan, NULL, error) ? run_new(&plan) : NULL;
}

/* The run is written only once its game is over, so that none is ever left to resume. */
static bool store_game(Host *host, Run *run, const Block *block, Error *error) {
    run->origin = host->origin;
    run->threads = 1;
    run->status = RUN_DONE;
    if (!store_save_run(host->store, run, error))
        return false;
    run_add_game(run, &block->games[0].result, 0);
    run->distinct_games = 1;
    return store_commit(host->store, run, &(Batch){.blocks = block, .with_moves = true}, error);
}

bool hosted_game_play(Host *host, Contestant *one, Contestant *other, HostedGame *game,
                      Error *error) {
    const bool swapped = rng_below(&host->rng, 2);
    const uint64_t seed = rng_next(&host->rng) & SEED_MAX;
    *game = (HostedGame){.sides = {swapped ? other : one, swapped ? one : other}, .winner = one};
    if (one->cheated && other->cheated)
        return true;
    origin_set_time(&host->origin);
    const double start = clock_seconds();
    Block *block = block_new(0, 1);
    AUTO(Run) *run = referee_game(host, &host->rules, seed, game, block, error)
                         ? plan_run(host, game, seed, error)
                         : NULL;
    if (run)
        run->seconds = clock_seconds() - start;
    const bool ok = run && store_game(host, run, block, error);
    if (ok && !host->quiet)
        print_warning("%s beat %s (run %lld)", host_mention(host, game->winner).text,
                      host_mention(host, game->winner == one ? other : one).text,
                      (long long)run->id);
    block_free(block);
    return ok;
}

bool hosted_game_play_on(Host *host, HostedGame *game, Contestant *stand_in, Error *error) {
    game->sides[game->sides[ROLE_A]->cheated ? ROLE_A : ROLE_B] = stand_in;
    Rules rules = host->rules;
    rules.initial = game->state;
    Block *block = block_new(0, 1);
    const bool ok = referee_game(host, &rules, rng_next(&host->rng) & SEED_MAX, game, block, error);
    block_free(block);
    return ok;
}

#include "bench/speed/workload.h"

#include "base/clock.h"
#include "bench/runner/match.h"
#include "bench/runner/run_play.h"
#include "engine/loaded/loaded.h"
#include "process/scratch.h"

enum {
    POSITION_BYTES = 4 << 20, /* too many positions for a branch predictor to learn */
    POSITION_STRIDE = 1237,
    PERFT_LEAVES_MAX = 4000000,
    SLOW_SHARE = 100, /* a program gets one in so many positions, leaves and simulations */
    MCTS_SIMULATIONS = 1000,
};

static bool is_slow(const Workload *workload) {
    return workload->rules.source && loaded_of(workload->rules.game)->slow;
}

static State *state_at(const Workload *workload, size_t index) {
    return (State *)(workload->states + index * workload->state_room);
}

static uint64_t leaves_at(const Workload *workload, int depth) {
    uint64_t nodes[PERFT_DEPTH_MAX] = {0};
    perft_count(workload->rules.game, &workload->rules.initial, depth, nodes);
    return nodes[depth - 1];
}

/* Deepens while the tree still widens, and while the next level promises to be small enough. */
static int choose_perft_depth(const Workload *workload) {
    const uint64_t most = is_slow(workload) ? PERFT_LEAVES_MAX / SLOW_SHARE : PERFT_LEAVES_MAX;
    uint64_t before = 1;
    for (int depth = 1; depth < PERFT_DEPTH_MAX; depth++) {
        const uint64_t leaves = leaves_at(workload, depth);
        if (leaves < before)
            return depth - 1;
        if (leaves * leaves > most * before)
            return depth;
        before = leaves;
    }
    return PERFT_DEPTH_MAX;
}

/* Does unit number `unit` of a task's work, and returns how many operations that was. */
static uint64_t run_unit(Workload *workload, Task task, uint64_t unit, Rng *rng) {
    const Game *game = workload->rules.game;
    const State *searched = state_at(workload, unit * POSITION_STRIDE % workload->positions);
    uint64_t accepted = 0;
    State state;
    switch (task) {
    case TASK_GENERATE:
        for (size_t i = 0; i < workload->positions; i++)
            game_generate(game, state_at(workload, i), workload->moves);
        return workload->positions;
    case TASK_CHECK:
        for (size_t i = 0; i < workload->positions; i++)
            accepted += !game_check(game, state_at(workload, i), workload->played[i]);
        return accepted;
    case TASK_APPLY:
        for (size_t i = 0; i < workload->positions; i++)
            game_after(game, &state, state_at(workload, i), workload->played[i]);
        return workload->positions;
    case TASK_PLAYOUT:
        rules_deal(&workload->rules, rng, &state);
        game_playout(game, &state, workload->moves, rng);
        return 1;
    case TASK_PERFT:
        return leaves_at(workload, workload->perft_depth);
    default:
        return mcts_search(workload->tree, &(Request){.state = searched}, rng);
    }
}

const TaskKind task_kinds[TASK_COUNT] = {
    {"generate", "calls"}, {"check", "calls"},      {"apply", "calls"}, {"playout", "games"},
    {"perft", "leaves"},   {"mcts", "simulations"}, {"match", "games"},
};

bool task_find(const char *name, Task *task, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (*task = 0; *task < TASK_COUNT; ++*task)
        if (suggest_offer(&suggestion, task_kinds[*task].name))
            return true;
    return FAIL_SUGGESTING(&suggestion, error, "unknown task \"%.60s\"", name);
}

static void play_positions(Workload *workload) {
    const Game *game = workload->rules.game;
    Rng rng = rng_seeded(workload->seed);
    State state = {.turn.phase = PHASE_OVER};
    for (size_t i = 0; i < workload->positions; i++) {
        while (!game_roll_if_due(game, &state, &rng) && !game_failure(game))
            rules_deal(&workload->rules, &rng, &state);
        game_copy(game, state_at(workload, i), &state);
        workload->played[i] = game_random_move(game, &state, workload->moves, &rng);
        workload->digest = hash_add(workload->digest, workload->played[i]);
        game_apply(game, &state, workload->played[i]);
    }
}

bool workload_open(Workload *workload, const char *game, Error *error) {
    if (!game_loader_rules(workload->runner->loader, game, NULL, &workload->rules, error))
        return false;
    if (workload->rules.initial.turn.phase == PHASE_OVER)
        return FAIL_INPUT(error, "%s is over before it starts, so there is nothing to time",
                          workload->rules.spec);
    workload->state_room = game_state_room(workload->rules.game);
    workload->positions =
        POSITION_BYTES / workload->state_room / (is_slow(workload) ? SLOW_SHARE : 1);
    workload->states = memory_new(workload->positions, workload->state_room);
    workload->played = memory_new(workload->positions, sizeof(Move));
    workload->moves = game_new_moves(workload->rules.game);
    play_positions(workload);
    const Phrase spec =
        phrase_format("mcts:sims=%d", MCTS_SIMULATIONS / (is_slow(workload) ? SLOW_SHARE : 1));
    return rules_are_sound(&workload->rules, error) &&
           (workload->searcher = entrant_open(spec.text, &workload->rules, NULL, error)) &&
           (workload->tree = entrant_create_player(workload->searcher, error));
}

void workload_close(Workload *workload) {
    if (workload->tree)
        workload->tree->methods->destroy(workload->tree);
    entrant_close(workload->searcher);
    free(workload->states);
    free(workload->played);
    free(workload->moves);
}

static bool time_units(Workload *workload, Task task, uint64_t work, Measurement *measurement,
                       Error *error) {
    Rng rng = rng_seeded(workload->seed);
    if (task == TASK_PERFT && workload->perft_depth == 0)
        workload->perft_depth = choose_perft_depth(workload);
    run_unit(workload, task, 0, &rng); /* warms the caches */
    uint64_t operations = 0;
    const double start = clock_seconds();
    for (uint64_t unit = 0; unit < work && !interrupt_requested(); unit++)
        operations += run_unit(workload, task, unit, &rng);
    *measurement = (Measurement){.operations = operations, .seconds = clock_seconds() - start};
    return !interrupt_requested() || FAIL_INTERRUPTED(error);
}

/* Random against random, as `arena match` would play it, into a database that is then removed. */
static bool time_match(const Workload *workload, int threads, uint64_t games,
                       Measurement *measurement, Error *error) {
    Runner runner = {.loader = workload->runner->loader, .threads = threads};
    AUTO(Plan) plan = plan_new();
    plan.game = str_copy(rules_source(&workload->rules));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        plan.players[role].spec = str_copy("random");
    plan.games = games;
    PLAN_GIVE(&plan, seed, workload->seed);
    AUTO_FREE char *folder =
        match_settle(&runner, &plan, NULL, error) ? scratch_make("bench", error) : NULL;
    if (!folder)
        return false;
    AUTO(Run) *run = run_new(&plan);
    AUTO_FREE char *path = file_path_in(folder, "scratch.db");
    const bool ok = (runner.store = store_open(path, STORE_CREATE, NULL, error)) &&
                    run_play(&runner, run, error);
    store_close(runner.store);
    scratch_remove(folder);
    *measurement = (Measurement){.operations = games, .seconds = run->seconds};
    if (ok || error->kind == ERROR_INTERRUPTED) /* there is nothing to resume */
        return ok || FAIL_INTERRUPTED(error);
    error_cut(error, "; then arena resume");
    return FAIL_WITHIN(error, "timing a match under $TMPDIR: ");
}

bool workload_run(Workload *workload, Task task, int threads, uint64_t work,
                  Measurement *measurement, Error *error) {
    const bool ok = task == TASK_MATCH ? time_match(workload, threads, work, measurement, error)
                                       : time_units(workload, task, work, measurement, error);
    measurement->digest = hash_mix(hash_add(workload->digest, measurement->operations));
    return ok && rules_are_sound(&workload->rules, error);
}

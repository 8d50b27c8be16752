/* The test of speed keeps its error rates, and its interval its coverage, on simulated machines. */
#include "base/rng.h"
#include "bench/stats/sequential_test.h"
#include "support/support.h"

#include <math.h>

enum { TRIALS = 2000, MOVES = 8 };

static const double margin = 0.2;

typedef struct {
    double moves;     /* the spread of the logarithm of a move's work */
    double processes; /* and of a process's speed, which lasts for a pair */
    double stalls;    /* the chance that a move takes twenty times as long */
    double drift;     /* how far the whole machine's speed wanders from game to game */
} Machine;

static double uniform(Rng *rng) {
    return (rng_below(rng, 1U << 30) + 0.5) / (1U << 30);
}

/* Its standard deviation is 1. */
static double noise(Rng *rng) {
    return sqrt(6) * (uniform(rng) + uniform(rng) - 1);
}

static double game_time(const Machine *machine, double pace, Rng *rng) {
    double time = 0;
    for (int i = 0; i < MOVES; i++)
        time += exp(machine->moves * noise(rng)) * (uniform(rng) < machine->stalls ? 20 : 1);
    return pace * time;
}

static Slowdown simulate(const Machine *machine, double slower, Rng *rng) {
    Slowdown slowdown = {0};
    double load = 0;
    for (uint64_t game = 0; slowdown.verdict == VERDICT_NONE;) {
        const double a = (1 + slower) * exp(machine->processes * noise(rng));
        const double b = exp(machine->processes * noise(rng));
        for (int seat = 0; seat < 2; seat++) { /* whoever moves first has twice the work */
            load = 0.9 * load + machine->drift * noise(rng);
            const double ratio = game_time(machine, a * exp(load) * (2 - seat), rng) /
                                 game_time(machine, b * exp(load) * (1 + seat), rng);
            slowdown_add(&slowdown, game++, log(ratio), margin, 0.05, 0.05);
        }
    }
    return slowdown;
}

static void the_error_rates_hold(void **unused) {
    static const Machine machines[] = {
        {0.1, 0.02, 0, 0}, {1, 0.05, 0.01, 0.3}, {0.3, 0.1, 0.1, 0.5}, {0.05, 0.3, 0.002, 0.5}};
    Rng rng = rng_seeded(1);
    for (const Machine *machine = machines; machine < machines + COUNT_OF(machines); machine++) {
        int false_alarms = 0;
        int misses = 0;
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            const Slowdown unchanged = simulate(machine, 0, &rng);
            const Estimate estimate = slowdown_estimate(&unchanged);
            false_alarms += unchanged.verdict == VERDICT_FAIL;
            covered += estimate.low <= 0 && estimate.high >= 0;
            misses += simulate(machine, margin, &rng).verdict == VERDICT_PASS;
        }
        print_message("of %d: %d false alarms, %d misses, %d covered\n", TRIALS, false_alarms,
                      misses, covered);
        assert_in_range(false_alarms, 0, TRIALS / 20);
        assert_in_range(misses, 0, TRIALS / 20);
        assert_in_range(covered, TRIALS * 92 / 100, TRIALS * 98 / 100);
    }
}

static void a_pair_in_which_a_player_never_moved_is_left_out(void **unused) {
    static const double games[] = {NAN, 5, 5, NAN, 0.1, 0.3};
    Slowdown slowdown = {0};
    for (size_t i = 0; i < COUNT_OF(games); i++)
        slowdown_add(&slowdown, i, games[i], margin, 0.05, 0.05);
    assert_true(fabs(slowdown_estimate(&slowdown).value - 0.2214028) < 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_error_rates_hold),
        cmocka_unit_test(a_pair_in_which_a_player_never_moved_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

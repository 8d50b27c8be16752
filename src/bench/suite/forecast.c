#include "bench/suite/forecast.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/rng.h"
#include "bench/runner/match.h"

/* Seconds. */
#define STORING 0.004     /* a match, beside its games */
#define TRIAL_LEAST 0.003 /* quick games are played for this long */

typedef struct {
    Spawner *spawner;
    int threads;
    double deadline;
    json_t *costs; /* by address, of a contender or a heat: [seconds, trials] */
    Match *match;
    bool cut_short;
} Survey;

static void watch_the_time(void *context, const State *state, Role role, const Reply *reply) {
    const Survey *survey = context;
    if (clock_seconds() > survey->deadline)
        survey->match->stop = true;
}

/* The first game pays for starting the players. If one of them is broken, so that the match will
 * soon end, that is all. */
static double time_games(Survey *survey, const SuiteEntry *entry) {
    const Match *match = survey->match;
    const Observer observer = {.on_move = watch_the_time, .context = survey};
    Referee referee;
    referee_init(&referee, match->entrants[ROLE_A], match->entrants[ROLE_B], entry->seed);
    const double start = clock_seconds();
    double first = 0; /* when it ended */
    double last = 0;
    uint64_t games = 0;
    for (GameResult result; games < entry->games && (games < 3 || last - first < TRIAL_LEAST) &&
                            referee_play(&referee, games, &observer, &result);) {
        last = clock_seconds();
        first = games++ ? first : last;
    }
    const double taken = clock_seconds() - start;
    referee_free(&referee);
    const double turns = ceil((double)entry->games / survey->threads);
    if (games == 0 && !match->stop)
        return taken;
    if (games == 0 && taken < FORECAST_SECONDS / 2.0) /* it was only begun late */
        return NAN;
    survey->cut_short |= games == 0;
    if (games < 2)
        return turns * (games ? first - start : taken);
    return first - start + (turns - 1) * (last - first) / (double)(games - 1);
}

/* NAN if it shows nothing. If it cannot be opened, the real run will say why. */
static double try_entry(Survey *survey, const SuiteEntry *entry) {
    AUTO(Run) *run = suite_make_run(entry);
    const double start = clock_seconds();
    survey->match = match_open(&run->plan, survey->spawner, NULL, &(Error){0});
    const double opening = clock_seconds() - start;
    const double seconds = survey->match ? STORING + opening + time_games(survey, entry) : NAN;
    match_close(survey->match);
    return seconds;
}

static void add_cost(Survey *survey, const void *owner, double seconds) {
    const NumberText key = number_hex((uintptr_t)owner);
    const json_t *sum = json_object_get(survey->costs, key.text);
    json_put(survey->costs, key.text,
             json_pack("{sf sf}", "seconds", seconds + (sum ? json_real_at(sum, "seconds") : 0),
                       "trials", 1 + (sum ? json_real_at(sum, "trials") : 0)));
}

static double mean_cost(const Survey *survey, const void *owner, double otherwise) {
    const json_t *sum = json_object_get(survey->costs, number_hex((uintptr_t)owner).text);
    return sum ? json_real_at(sum, "seconds") / json_real_at(sum, "trials") : otherwise;
}

/* One slow player may take most of the time, so the aim is to see each player once. */
static void run_trials(Survey *survey, const Suite *suite) {
    for (int unseen = 2; unseen > 0; unseen--) {
        for (size_t i = 0; i < suite->count && clock_seconds() < survey->deadline; i++) {
            const SuiteEntry *entry = &suite->entries[shuffle_at(1, suite->count, i)];
            const void *owners[] = {entry->contenders[ROLE_A], entry->contenders[ROLE_B],
                                    entry->heat, suite};
            const int new_players = (mean_cost(survey, owners[ROLE_A], -1) < 0) +
                                    (mean_cost(survey, owners[ROLE_B], -1) < 0);
            const double seconds =
                entry->reused || new_players < unseen ? NAN : try_entry(survey, entry);
            for (size_t j = 0; !isnan(seconds) && j < COUNT_OF(owners); j++)
                add_cost(survey, owners[j], seconds);
        }
    }
}

Forecast forecast_suite(const Suite *suite, Spawner *spawner, int threads) {
    Survey survey = {.spawner = spawner,
                     .threads = threads,
                     .deadline = clock_seconds() + FORECAST_SECONDS,
                     .costs = json_object()};
    run_trials(&survey, suite);
    Forecast forecast = {.at_least = survey.cut_short};
    for (const SuiteEntry *entry = suite->entries; entry < suite->entries + suite->count; entry++) {
        if (entry->reused)
            continue;
        const double usual = mean_cost(&survey, entry->heat, mean_cost(&survey, suite, NAN));
        const int rounds = 1 + (entry->field ? suite->fields[entry->field - 1].rounds_left : 0);
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            forecast.seconds += rounds * mean_cost(&survey, entry->contenders[role], usual) / 2;
        forecast.at_most |= entry->heat->model->plan.test.active;
        if (entry->games == GAMES_MAX)
            forecast.seconds = NAN;
    }
    if (forecast.at_least && forecast.at_most)
        forecast.seconds = NAN;
    json_decref(survey.costs);
    return forecast;
}

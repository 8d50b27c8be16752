#include "bench/suite/planner.h"

#include "base/clock.h"
#include "bench/runner/match.h"
#include "engine/players/json/shared_player.h"

/* Seconds. */
#define STORING 0.004     /* a match, beside its games */
#define TRIAL_LEAST 0.003 /* quick games are played for this long */

typedef struct {
    double seconds, trials;
} Cost;

typedef struct {
    const Runner *runner;
    int threads;
    double deadline;
    Map costs; /* see cost_of */
    Match *match;
    bool cut_short;
    bool has_many; /* a player will have many games at once, and here has one */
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
    referee_init(&referee, match->entrants[ROLE_A], match->entrants[ROLE_B], entry->plan.seed);
    const double start = clock_seconds();
    double first = 0; /* when it ended */
    double last = 0;
    uint64_t games = 0;
    for (GameResult result; games < entry->plan.games &&
                            (games < 3 || last - first < TRIAL_LEAST) &&
                            referee_play(&referee, games, &observer, &result);) {
        last = clock_seconds();
        first = games++ ? first : last;
    }
    const double taken = clock_seconds() - start;
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        survey->has_many |= guard_wants_many(&referee.guards[role], match->entrants[role]);
    referee_free(&referee);
    const double turns = ceil((double)entry->plan.games / survey->threads);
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
    const double start = clock_seconds();
    survey->match = match_open(survey->runner, &entry->plan, NULL, &(Error){0});
    const double opening = clock_seconds() - start;
    const double seconds = survey->match ? STORING + opening + time_games(survey, entry) : NAN;
    match_close(survey->match);
    return seconds;
}

/* Of a player, or for ROLE_NONE of the entry's series. */
static Cost *cost_of(Survey *survey, const SuiteEntry *entry, Role role) {
    AUTO_FREE char *key = str_format("%zu %zu %s", entry->series, entry->swiss,
                                     role == ROLE_NONE ? "" : suite_entry_player(entry, role));
    return map_at(&survey->costs, key, Cost);
}

static double mean_cost(const Cost *cost, double otherwise) {
    return cost->trials > 0 ? cost->seconds / cost->trials : otherwise;
}

/* One slow player may take most of the time, so the aim is to see each player once. */
static void run_trials(Survey *survey, const Suite *suite, Cost *overall) {
    const size_t count = suite->entries.count;
    for (int unseen = 2; unseen > 0; unseen--) {
        for (size_t i = 0; i < count && clock_seconds() < survey->deadline; i++) {
            const SuiteEntry *entry = &suite->entries.items[shuffle_at(1, count, i)];
            Cost *costs[] = {cost_of(survey, entry, ROLE_A), cost_of(survey, entry, ROLE_B),
                             cost_of(survey, entry, ROLE_NONE), overall};
            const int new_players = (costs[ROLE_A]->trials == 0) + (costs[ROLE_B]->trials == 0);
            const double seconds =
                entry->reused || new_players < unseen ? NAN : try_entry(survey, entry);
            for (size_t j = 0; !isnan(seconds) && j < COUNT_OF(costs); j++)
                *costs[j] = (Cost){costs[j]->seconds + seconds, costs[j]->trials + 1};
        }
    }
}

Forecast forecast_suite(const Runner *runner, const Suite *suite, int threads) {
    Survey survey = {
        .runner = runner, .threads = threads, .deadline = clock_seconds() + FORECAST_SECONDS};
    Cost overall = {0};
    run_trials(&survey, suite, &overall);
    Forecast forecast = {.at_least = survey.cut_short, .at_most = survey.has_many};
    vector_for (entry, &suite->entries) {
        if (entry->reused)
            continue;
        const double usual =
            mean_cost(cost_of(&survey, entry, ROLE_NONE), mean_cost(&overall, NAN));
        const int rounds =
            1 + (entry->swiss ? suite->swisses.items[entry->swiss - 1].rounds_left : 0);
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            forecast.seconds += rounds * mean_cost(cost_of(&survey, entry, role), usual) / 2;
        forecast.at_most |= entry->plan.test.active;
        if (entry->plan.games == GAMES_MAX)
            forecast.seconds = NAN;
    }
    if (forecast.at_least && forecast.at_most)
        forecast.seconds = NAN;
    map_free(&survey.costs);
    return forecast;
}

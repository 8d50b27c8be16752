#include "base/clock.h"
#include "bench/runner/match.h"
#include "bench/store/experiments.h"
#include "bench/tune/tuner.h"

#include <inttypes.h>
#include <omp.h>

/* So many forfeits must be seen before they can end a tuning. */
enum { FORFEITS_TOLERATED = 8 };

enum { MONEY_POINTS_MOST = 8 };

typedef struct {
    Tuning *tuning;
    const Runner *runner;
    Match *match;
    double began;
    bool in_spec;  /* some parameter is, so that each pair needs players of its own */
    double *leads; /* in each pair of the round: A's wins less its losses; see worth_of */
    uint64_t forfeits, first_forfeit; /* in the round, */
    Error forfeit;                    /* and the story of that game */
    bool has_warned;
    atomic_bool failed;
    Error *error;
} Work;

/* Fills in A's values, B's, and the steps, one after another. */
static void draw_trials(const Tuning *tuning, uint64_t pair, double *drawn) {
    Rng rng = rng_seeded(rng_derive(rng_derive(tuning->plan.seed, STREAM_TRIALS), pair));
    const Gains gains = spsa_gains(pair, tuning->plan.games / 2);
    for (size_t i = 0; i < tuning->count; i++) {
        const Trial trial = spsa_trial(&tuning->parameters[i], tuning->values[i], gains, &rng);
        drawn[i] = trial.tried[ROLE_A];
        drawn[tuning->count + i] = trial.tried[ROLE_B];
        drawn[2 * tuning->count + i] = trial.step;
    }
}

static bool can_open(const Tuning *tuning, const double *a, const double *b, const Runner *runner,
                     Error *error) {
    AUTO(Plan) plan = tuning_match(tuning, a, b, STREAM_GAMES);
    AUTO(Match) *match = match_open(runner, &plan, NULL, error);
    return match != NULL;
}

bool tuner_check(const Runner *runner, const Tuning *tuning, Error *error) {
    AUTO_FREE double *low = tuning_column(tuning, offsetof(Parameter, low));
    AUTO_FREE double *high = tuning_column(tuning, offsetof(Parameter, high));
    if (!can_open(tuning, low, high, runner, error))
        return FAIL_WITHIN(error, "at the end of a range: ");
    for (size_t i = 0; i < tuning->count; i++)
        high[i] = parameter_round(&tuning->parameters[i], low[i] + 0.6181 * (high[i] - low[i]));
    const bool ok = can_open(tuning, low, high, runner, error);
    if (!ok)
        error_append(error, "; write int before the start of a parameter that must be whole");
    return ok;
}

static bool explain(const Work *work, const Referee *referee, uint64_t game, const double *drawn,
                    Error *error) {
    const Tuning *tuning = work->tuning;
    const Role role = referee->culprit;
    violation_to_error(&referee->violation, role == ROLE_NONE ? "arena" : tuning->player, error);
    AUTO(Text) values = {0};
    for (size_t i = 0; role != ROLE_NONE && i < tuning->count; i++)
        text_format(&values, "%s%s=%s", i ? ", " : ", with ", tuning->parameters[i].name,
                    number_exact(drawn[role * tuning->count + i]).text);
    if (error->kind != ERROR_INTERRUPTED)
        error_prefix(error, "in game %" PRIu64 "%.200s: ", game, text_string(&values));
    return false;
}

/* For money the points count, of which a usual game is worth two. A freak of the stakes must not
 * throw the values across their range. */
static double worth_of(const Game *game, int points) {
    if (game_is_for_points(game))
        return fmax(-MONEY_POINTS_MOST, fmin(MONEY_POINTS_MOST, points)) / 2;
    return (points > 0) - (points < 0);
}

static bool play_games(Work *work, Referee *referee, uint64_t pair, const double *drawn,
                       Error *error) {
    const Tuning *tuning = work->tuning;
    PlayerOptions tuned[2] = {{0}};
    bool ok = true;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        AUTO_FREE char *lines = tuning_options(tuning, &drawn[role * tuning->count]);
        ok = ok && player_options_parse(lines, &tuned[role], error);
        referee->tuned[role] = &tuned[role];
    }
    for (uint64_t index = 2 * pair; ok && index < 2 * pair + 2; index++) {
        GameResult game = {.forfeiter = ROLE_NONE};
        ok = entrant_cancelled(referee->entrants[ROLE_A])
                 ? FAIL_INTERRUPTED(error)
                 : referee_play(referee, index, NULL, &game) ||
                       explain(work, referee, index, drawn, error);
        work->leads[pair - tuning->games / 2] += worth_of(referee->rules->game, game.points);
#pragma omp critical(tuning)
        if (ok && game.forfeiter != ROLE_NONE &&
            (work->forfeits++ == 0 || index < work->first_forfeit))
            explain(work, referee, work->first_forfeit = index, drawn, &work->forfeit);
    }
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        referee->tuned[role] = NULL;
        player_options_free(&tuned[role]);
    }
    return ok;
}

static Entrant *open_tuned(const Work *work, Role role, const double *drawn, Error *error) {
    AUTO_FREE char *spec = tuning_spec(work->tuning, &drawn[role * work->tuning->count]);
    return entrant_open(spec, &work->match->rules, &work->match->entrants[role]->settings, error);
}

/* With the players of `kept`, unless the pair needs its own. */
static bool play_pair(Work *work, Referee *kept, uint64_t pair, double *drawn, Error *error) {
    draw_trials(work->tuning, pair, drawn);
    if (!work->in_spec)
        return play_games(work, kept, pair, drawn, error);
    AUTO(Entrant) *a = open_tuned(work, ROLE_A, drawn, error);
    AUTO(Entrant) *b = a ? open_tuned(work, ROLE_B, drawn, error) : NULL;
    if (!b)
        return false;
    Referee referee;
    referee_init(&referee, a, b, work->match->plan->seed);
    const bool ok = play_games(work, &referee, pair, drawn, error);
    referee_free(&referee);
    return ok;
}

/* A forfeit is a loss, which steers the values away from its cause, unless most games end so. */
static bool judge_forfeits(Work *work, uint64_t games) {
    Tuning *tuning = work->tuning;
    const uint64_t fresh = work->forfeits;
    work->forfeits = 0;
    tuning->forfeits += fresh;
    if (fresh > 0 && tuning->forfeits >= FORFEITS_TOLERATED &&
        (fresh == games || 4 * tuning->forfeits > 3 * (tuning->games + games)))
        return FAIL_SYSTEM(work->error, "most games are being forfeited; %s",
                           work->forfeit.message);
    if (fresh > 0 && !work->has_warned)
        sink_say(&work->runner->sink, EVENT_WARNING, "a forfeit, which counts as a loss, %s",
                 work->forfeit.message);
    work->has_warned |= fresh > 0;
    return true;
}

static bool store_manifest(const Work *work) {
    Tuning *tuning = work->tuning;
    AUTO_FREE char *before = tuning->manifest;
    tuning->manifest = witness_manifest(work->runner->witness, work->match->plan, ROLE_A);
    return str_equal(before, tuning->manifest) ||
           store_set_tuning(work->runner->store, tuning->id, "revision", tuning->manifest,
                            work->error);
}

/* Moves the values by the round's results, and stores them. */
static bool take_round(Work *work, uint64_t pairs, double *drawn) {
    Tuning *tuning = work->tuning;
    const double *steps = &drawn[2 * tuning->count];
    for (uint64_t pair = 0; pair < pairs; pair++) {
        draw_trials(tuning, tuning->games / 2 + pair, drawn);
        for (size_t i = 0; i < tuning->count; i++)
            tuning->values[i] += work->leads[pair] * steps[i];
        work->leads[pair] = 0;
    }
    json_t *point = json_array();
    for (size_t i = 0; i < tuning->count; i++) {
        tuning->values[i] = parameter_clip(&tuning->parameters[i], tuning->values[i]);
        json_array_append_new(point, json_real(tuning->values[i]));
    }
    tuning->games += 2 * pairs;
    tuning->seconds = clock_seconds() - work->began;
    sink_tell(&work->runner->sink,
              (Event){EVENT_COUNT, .done = tuning->games, .games = tuning->plan.games});
    json_t *row =
        json_pack("{so so so sf so}", "tuning_id", json_integer(tuning->id), "games",
                  json_from_count(tuning->games), "forfeits", json_from_count(tuning->forfeits),
                  "seconds", tuning->seconds, "point", point);
    return store_add_tuning_point(work->runner->store, row, work->error);
}

/* On every thread. A thread keeps its players from the first round to the last. */
static void play_rounds(Work *work) {
    const Tuning *tuning = work->tuning;
    Match *match = work->match;
    cpu_set_t before;
    const bool pinned = pinning_enter(&match->pinning, omp_get_thread_num(), &before);
    AUTO_FREE double *drawn = memory_new(3 * tuning->count, sizeof *drawn);
    Referee referee;
    referee_init(&referee, match->entrants[ROLE_A], match->entrants[ROLE_B], match->plan->seed);
    for (bool going = tuning->games < tuning->plan.games; going;) {
        const uint64_t left = tuning->plan.games - tuning->games;
        const uint64_t pairs = (left < tuning->round_games ? left : tuning->round_games) / 2;
#pragma omp for schedule(dynamic)
        for (uint64_t i = 0; i < pairs; i++) {
            Error error;
            if (work->failed || play_pair(work, &referee, tuning->games / 2 + i, drawn, &error))
                continue;
            if (!atomic_exchange(&work->failed, true))
                *work->error = error;
            match->stop = true;
        }
#pragma omp single copyprivate(going)
        {
            work->failed = work->failed || !match_is_unchanged(match, work->error) ||
                           !judge_forfeits(work, 2 * pairs) || !store_manifest(work) ||
                           !take_round(work, pairs, drawn);
            going = !work->failed && tuning->games < tuning->plan.games;
        }
    }
    referee_free(&referee);
    if (pinned)
        pinning_leave(&before);
}

bool tuner_play_rounds(const Runner *runner, Tuning *tuning, Error *error) {
    AUTO_FREE double *start = tuning_column(tuning, offsetof(Parameter, start));
    AUTO_FREE double *leads = memory_new(tuning->round_games / 2, sizeof *leads);
    AUTO(Plan) plan = tuning_match(tuning, start, start, STREAM_GAMES);
    AUTO(Match) *match = match_open(runner, &plan, NULL, error);
    witness_recall(runner->witness, &plan, ROLE_A, tuning->manifest);
    if (!match || !match_watch(runner, match, error))
        return false;
    Work work = {tuning,         runner,        match, clock_seconds() - tuning->seconds,
                 .leads = leads, .error = error};
    for (size_t i = 0; i < tuning->count; i++)
        work.in_spec |= tuning_is_in_spec(tuning, &tuning->parameters[i]);
    const int pairs = (int)(tuning->round_games / 2);
    const int wanted = pairs < runner->threads ? pairs : runner->threads;
    match_fit_threads(match, wanted);
    match_warn_if_crowded(match);
#pragma omp parallel num_threads(match->threads)
    play_rounds(&work);
    match_end_watch(match);
    sink_tell(&runner->sink, (Event){.kind = EVENT_PLAY_ENDS});
    return !work.failed;
}

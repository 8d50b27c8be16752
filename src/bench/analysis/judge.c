#include "bench/analysis/judge.h"

#include "engine/game/registry.h"

#include <inttypes.h>

/* A judge with no opinions plays on from both moves so often, or fewer if the played one does no
 * worse. A difference counts if it is of so many standard errors. */
enum { TRIALS_LEAST = 4, TRIALS_MOST = 16, STANDARD_ERRORS = 3 };

enum { ENGINE_DEPTH = 12 }; /* for a judge that needs a limit, and is given none */

/* A search's first option is how far it goes. A judge that stopped short of a player of its own
 * kind would take that player's best moves for mistakes, so it goes as far. */
static char *match_players(const char *search, const Rules *rules, const Run *run) {
    AUTO(Entrant) *judge = entrant_inspect(search, rules, NULL, &(Error){0});
    if (!judge || !run)
        return str_copy(search);
    int64_t reach = judge->options[0].integer;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const char *spec = run->plan.players[role].spec;
        if (strategy_of_spec(spec) != judge->strategy)
            continue;
        AUTO(Entrant) *player = entrant_inspect(spec, rules, NULL, &(Error){0});
        if (player && player->options[0].integer > reach)
            reach = player->options[0].integer;
    }
    return str_format("%s:%s=%" PRId64, judge->strategy->name, judge->strategy->options[0].key,
                      reach);
}

/* To be freed; NULL if the game has none. */
static char *usual_judge(const Rules *rules, const Run *run) {
    const Accessories *accessories = game_accessories(rules->game);
    AUTO(Entrant) *solver = entrant_inspect("perfect", rules, NULL, &(Error){0});
    if (solver)
        return str_copy("perfect");
    if (accessories->analyser || rules->game->large)
        return str_copy(accessories->judge);
    return match_players(accessories->judge ? accessories->judge : "mcts:sims=2000", rules, run);
}

static bool is_exact(const Judge *judge) {
    return str_equal(judge->entrant->spec, "perfect");
}

/* A spec without the folder of its program. */
static const char *last_part(const char *spec) {
    const char *slash = strrchr(spec, '/');
    return slash && !strchr(spec, ' ') ? slash + 1 : spec + strcspn(spec, ":") + 1;
}

static bool exceeds(double limit, double other) {
    return other > 0 && limit > other;
}

/* An engine that searches further than it did as a player is not the same one. */
static bool is_player(const Judge *judge, const PlayerPlan *player) {
    const Entrant *entrant = judge->entrant;
    if (!entrant->argument)
        return str_equal(judge->analyser ? judge->analyser->player : entrant->spec, player->spec);
    const bool same_program = entrant->strategy->needs_control
                                  ? strategy_of_spec(player->spec) == entrant->strategy &&
                                        str_equal(last_part(entrant->spec), last_part(player->spec))
                                  : str_equal(entrant->spec, player->spec);
    if (!same_program || player->rev || player->source)
        return false;
    const TimeControl *own = &entrant->settings.control;
    const TimeControl its = player_plan_control(player);
    return !(exceeds(own->depth, its.depth) || exceeds((double)own->nodes, (double)its.nodes) ||
             exceeds(own->move_time, its.move_time) || exceeds(own->base, its.base));
}

bool judge_open(Judge *judge, const char *spec, const Rules *rules, const Run *run,
                EntrantSettings settings, Error *error) {
    *judge = (Judge){.clear_lead = JUDGE_CLEAR_LEAD_DEFAULT};
    const Accessories *accessories = game_accessories(rules->game);
    AUTO_FREE char *chosen = spec ? str_copy(spec) : usual_judge(rules, run);
    if (!chosen)
        return FAIL_INPUT(
            error, "no built-in player is strong enough to judge %s; give an engine as --judge",
            rules->game->name);
    const Strategy *strategy = strategy_of_spec(chosen);
    if (strategy && strategy->needs_control && !time_control_is_set(&settings.control))
        settings.control.depth = ENGINE_DEPTH;
    judge->entrant = entrant_open(chosen, rules, &settings, error);
    if (!judge->entrant && !spec && strategy && strategy->outside)
        error_append(error, "; install it, or give another engine as --judge");
    if (!judge->entrant)
        return FAIL_WITHIN(error, "the judge: ");
    if (str_equal(judge->entrant->spec, accessories->judge))
        judge->analyser = accessories->analyser;
    if (rules->game->unstaked && !judge->analyser)
        return FAIL_INPUT(error, "only the usual judge can weigh the %s; leave out --judge",
                          accessories->stakes_name);
    if (judge->entrant->noise != 0)
        return FAIL_INPUT(error, "a judge cannot have noise, which would make its verdicts random");
    for (Role role = ROLE_A; run && role <= ROLE_B; role++)
        judge->plays[role] = !is_exact(judge) && is_player(judge, &run->plan.players[role]);
    return !(judge->plays[ROLE_A] && judge->plays[ROLE_B]) ||
           FAIL_INPUT(error,
                      "both players are the judge, %s, which cannot judge itself; give a stronger "
                      "--judge, or an engine a greater --tc",
                      judge->entrant->name);
}

char *judge_describe(const Judge *judge) {
    const Entrant *entrant = judge->entrant;
    Text words = {0};
    text_format(&words, "The judge is %s", entrant->name);
    if (time_control_is_set(&entrant->settings.control)) {
        text_add(&words, " at ");
        time_control_write(&entrant->settings.control, &words);
    }
    text_add(&words, is_exact(judge)
                         ? ", which has solved the game: an error throws away a win or a draw."
                         : ". The verdicts are only as good as its play.");
    if (time_control_is_timed(&entrant->settings.control))
        text_add(&words, " On a clock it may judge otherwise the next time.");
    if (judge->plays[ROLE_A] || judge->plays[ROLE_B])
        text_format(&words, " It is player %c, whose moves only a stronger --judge can judge.",
                    "AB"[judge->plays[ROLE_B]]);
    return text_take(&words);
}

void judge_close(Judge *judge) {
    entrant_close(judge->entrant);
    *judge = (Judge){0};
}

void reviewer_free(Reviewer *reviewer) {
    if (reviewer->analyser)
        reviewer->judge->analyser->close(reviewer->analyser);
    guard_free(&reviewer->seat.guard);
    record_free(&reviewer->record);
    free(reviewer->moves);
    *reviewer = (Reviewer){0};
}

static bool blame_judge(Error *error) {
    return error->kind != ERROR_INTERRUPTED && FAIL_WITHIN(error, "the judge failed: ");
}

static bool start(Reviewer *reviewer, Error *error) {
    const Judge *judge = reviewer->judge;
    if (judge->analyser)
        return (reviewer->analyser = judge->analyser->open(error)) != NULL;
    const Game *game = judge->entrant->rules->game;
    reviewer->seat.entrant = judge->entrant;
    reviewer->record = record_new(game);
    reviewer->moves = game_new_moves(game);
    return guard_open(&reviewer->seat.guard, judge->entrant, error) || blame_judge(error);
}

/* The judge's reply in the record's position, and what it expects there for the side to move, or
 * NAN. Each question is a game of its own, so that no answer depends on those before it. */
static bool consult(Reviewer *reviewer, Rng *rng, Reply *reply, double *opinion, Error *error) {
    const Entrant *entrant = reviewer->judge->entrant;
    const State *state = &reviewer->record.state;
    const Clock clock = clock_start(&entrant->settings.control, INFINITY);
    const Clocks clocks = {{clock, clock}};
    Request request = request_of_record(&reviewer->record);
    request.clocks = time_control_is_set(&clock.control) ? &clocks : NULL;
    if (!lone_player_ask(&reviewer->seat, &request, rng_next(rng) & SEED_MAX, reply, error))
        return blame_judge(error);
    if (entrant->strategy->appraise)
        *opinion = entrant->strategy->appraise(reviewer->seat.guard.player, state, reply->move);
    else if (reply->scored)
        *opinion = points_of_lead(reply->score, reviewer->judge->clear_lead);
    else
        *opinion = reply->resigns ? -1 : NAN;
    return true;
}

/* A move of a game, and how far the record had come before it. */
typedef struct {
    const Ply *ply;
    uint64_t seed;
    uint64_t hash;
    uint32_t moves;
} Question;

/* Takes back what was played since the question, without going through the game again. Plies do
 * not hold their rolls, so with chance the history starts at the position itself. */
static void set_up(GameRecord *record, const Question *question, uint64_t trial) {
    const State *before = &question->ply->before;
    if (record->game->roll || question->moves == 0) {
        record_start(record, before, rng_seeded(rng_derive(question->seed, 2 * trial)));
        return;
    }
    game_copy(record->game, &record->state, before);
    record->hash = question->hash;
    record->history.count = record->moves = question->moves;
    record->ending = ENDING_RULES;
    record_judge_repetition(record);
}

/* What `move` is worth to its player, from -1 to 1. After it, and `roll` if that is given, the
 * judge plays on until it has an opinion or the game is over. */
static bool follow(Reviewer *reviewer, const Question *question, Move move, const Roll *roll,
                   uint64_t trial, double *worth, Error *error) {
    GameRecord *record = &reviewer->record;
    const unsigned side = question->ply->before.turn.side;
    set_up(record, question, trial);
    record_play(record, move);
    if (roll)
        record_roll(record, *roll);
    Rng rng = rng_seeded(rng_derive(question->seed, 2 * trial + 1));
    while (record_roll_if_due(record)) {
        Reply reply = {0};
        if (!consult(reviewer, &rng, &reply, worth, error))
            return false;
        if (!isnan(*worth)) {
            *worth *= record->state.turn.side == side ? 1 : -1;
            return true;
        }
        record_play(record, reply.move);
    }
    const int points = side ? -record_points(record) : record_points(record);
    *worth = (points > 0) - (points < 0);
    return true;
}

/* The judge's opinion after `move`, as a mean over the roll that follows if one does. */
static bool weigh(Reviewer *reviewer, const Question *question, Move move, double *worth,
                  Error *error) {
    const Game *game = reviewer->record.game;
    State after;
    game_after(game, &after, &question->ply->before, move);
    if (after.turn.phase != PHASE_ROLL)
        return follow(reviewer, question, move, NULL, 0, worth, error);
    Chance chances[CHANCES_MAX];
    double sum = 0;
    double weight = 0;
    for (size_t i = game->chances(game, &after, chances); i-- > 0;) {
        if (!follow(reviewer, question, move, &chances[i].roll, i, worth, error))
            return false;
        sum += chances[i].weight * *worth;
        weight += chances[i].weight;
    }
    *worth = sum / weight;
    return true;
}

static bool compare_by_play(Reviewer *reviewer, const Question *question, MoveReview *review,
                            Error *error) {
    double sum = 0;
    double squares = 0;
    for (uint64_t trial = 0; trial < TRIALS_MOST; trial++) {
        double best = 0;
        double played = 0;
        if (trial >= TRIALS_LEAST && sum <= 0)
            return true;
        if (!follow(reviewer, question, review->best, NULL, trial, &best, error) ||
            !follow(reviewer, question, question->ply->move, NULL, trial, &played, error))
            return false;
        sum += best - played;
        squares += (best - played) * (best - played);
    }
    const double mean = sum / TRIALS_MOST;
    const double variance = fmax(0, squares / TRIALS_MOST - mean * mean);
    review->cost = mean > STANDARD_ERRORS * sqrt(variance / (TRIALS_MOST - 1)) ? mean : 0;
    return true;
}

static bool review_move(Reviewer *reviewer, const Question *question, MoveReview *review,
                        Error *error) {
    const Ply *ply = question->ply;
    set_up(&reviewer->record, question, 0);
    *review = (MoveReview){.forced = record_legal_moves(&reviewer->record, reviewer->moves) == 1,
                           .equity = NAN,
                           .best = ply->move};
    if (review->forced || reviewer->judge->plays[ply->role])
        return true;
    Reply reply = {0};
    if (!consult(reviewer, &(Rng){question->seed}, &reply, &review->equity, error))
        return false;
    if (reply.resigns ||
        game_same_result(reviewer->record.game, &ply->before, reply.move, ply->move))
        return true;
    review->best = reply.move;
    const bool has_opinions = !isnan(review->equity);
    double best = 0;
    if (!(has_opinions ? weigh(reviewer, question, review->best, &best, error) &&
                             weigh(reviewer, question, ply->move, &review->equity, error)
                       : compare_by_play(reviewer, question, review, error)))
        return false;
    const double cost = review->cost = fmax(0, has_opinions ? best - review->equity : review->cost);
    review->best = cost > 0 ? review->best : ply->move;
    review->verdict = verdict_of_cost(cost, 0.1, 0.2, 0.3);
    return true;
}

MoveReview *reviewer_review(Reviewer *reviewer, const Transcript *transcript, Error *error) {
    const Judge *judge = reviewer->judge;
    const Game *game = judge->entrant->rules->game;
    GameRecord *record = &reviewer->record;
    if (!reviewer->analyser && !reviewer->moves && !start(reviewer, error))
        return NULL;
    AUTO_FREE MoveReview *reviews = memory_new(transcript->count, sizeof *reviews);
    for (uint32_t i = 0; i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        if (entrant_cancelled(judge->entrant)) {
            error_set(error, ERROR_INTERRUPTED, "interrupted");
            return NULL;
        }
        if (judge->analyser) {
            reviews[i] = judge->analyser->review(reviewer->analyser, &ply->before, ply->move);
            reviews[i].verdict = judge->plays[ply->role] ? NULL : reviews[i].verdict;
            continue;
        }
        const Question question = {ply, game_hash_state(game, &ply->before), record->hash, i};
        if (!review_move(reviewer, &question, &reviews[i], error))
            return NULL;
        set_up(record, &question, 0);
        record_play(record, ply->move);
    }
    return rules_are_sound(judge->entrant->rules, error) ? TAKE(reviews) : NULL;
}

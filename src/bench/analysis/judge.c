#include "bench/analysis/judge.h"

#include "base/str.h"
#include "engine/game/registry.h"
#include "engine/referee/lone_player.h"

#include <math.h>

/* A judge with no opinions plays on from both moves so often, or fewer if the played one does no
 * worse. A difference counts if it is of so many standard errors. */
enum { TRIALS_LEAST = 4, TRIALS_MOST = 16, STANDARD_ERRORS = 3 };

static const char *usual_judge(const Rules *rules) {
    Entrant *solver = entrant_inspect("perfect", rules, NULL, &(Error){0});
    const bool solvable = solver != NULL;
    entrant_close(solver);
    const char *named = game_accessories(rules->game)->judge;
    return solvable ? "perfect" : named ? named : "mcts:sims=2000";
}

bool judge_open(Judge *judge, const char *spec, const Rules *rules, const EntrantSettings *settings,
                Error *error) {
    *judge =
        (Judge){.entrant = entrant_open(spec ? spec : usual_judge(rules), rules, settings, error),
                .clear_lead = JUDGE_CLEAR_LEAD_DEFAULT};
    if (!judge->entrant)
        return FAIL_WITHIN(error, "the judge: ");
    const Accessories *accessories = game_accessories(rules->game);
    if (str_equal(judge->entrant->spec, accessories->judge))
        judge->analyser = accessories->analyser;
    if (rules->game->unstaked && !judge->analyser)
        return FAIL_INPUT(error,
                          "only the usual judge can weigh a doubling cube; leave out --judge");
    return judge->entrant->noise == 0 ||
           FAIL_INPUT(error, "a judge cannot have noise, which would make its verdicts random");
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
    Player *player = entrant_create_player(judge->entrant, error);
    if (!player)
        return false;
    Guard *guard = &reviewer->seat.guard;
    reviewer->seat.entrant = judge->entrant;
    guard_init(guard, player, game);
    record_init(&reviewer->record, game);
    reviewer->moves = game_new_moves(game);
    return guard_name(guard) ||
           violation_to_error(&guard->violation, judge->entrant->name, error) || blame_judge(error);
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

/* A move of a game, and the way to it. */
typedef struct {
    const Ply *first, *ply;
    uint64_t seed;
} Question;

/* Plies do not hold their rolls, so with chance the history starts at the position itself. */
static void set_up(GameRecord *record, const Question *question, uint64_t trial) {
    const Ply *ply = record->game->roll ? question->ply : question->first;
    record_start(record, &ply->before, rng_seeded(rng_derive(question->seed, 2 * trial)));
    for (; ply < question->ply; ply++)
        record_play(record, ply->move);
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

static bool compare_by_opinion(Reviewer *reviewer, const Question *question, MoveReview *review,
                               Error *error) {
    double best = 0;
    const bool ok = weigh(reviewer, question, review->best, &best, error) &&
                    weigh(reviewer, question, question->ply->move, &review->equity, error);
    review->cost = best - review->equity;
    return ok;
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

static bool lead_to_one_position(const Game *game, const State *state, Move a, Move b) {
    State after[2];
    game_after(game, &after[0], state, a);
    game_after(game, &after[1], state, b);
    return game_same_state(game, &after[0], &after[1]);
}

static bool review_move(Reviewer *reviewer, const Question *question, MoveReview *review,
                        Error *error) {
    const Ply *ply = question->ply;
    set_up(&reviewer->record, question, 0);
    *review = (MoveReview){.forced = record_legal_moves(&reviewer->record, reviewer->moves) == 1,
                           .equity = NAN,
                           .best = ply->move};
    if (review->forced)
        return true;
    Reply reply = {0};
    if (!consult(reviewer, &(Rng){question->seed}, &reply, &review->equity, error))
        return false;
    if (reply.resigns ||
        lead_to_one_position(reviewer->record.game, &ply->before, reply.move, ply->move))
        return true;
    review->best = reply.move;
    if (!(isnan(review->equity) ? compare_by_play : compare_by_opinion)(reviewer, question, review,
                                                                        error))
        return false;
    const double cost = review->cost = fmax(0, review->cost);
    review->best = cost > 0 ? review->best : ply->move;
    review->verdict = cost >= 0.3   ? "blunder"
                      : cost >= 0.2 ? "error"
                      : cost >= 0.1 ? "doubtful"
                                    : NULL;
    return true;
}

MoveReview *reviewer_review(Reviewer *reviewer, const Transcript *transcript, Error *error) {
    const Judge *judge = reviewer->judge;
    const Game *game = judge->entrant->rules->game;
    MoveReview *reviews = memory_new(transcript->count, sizeof *reviews);
    bool ok = reviewer->analyser || reviewer->moves || start(reviewer, error);
    for (size_t i = 0; ok && i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        const Question question = {transcript->plies, ply, game_hash_state(game, &ply->before)};
        if (entrant_cancelled(judge->entrant))
            ok = FAIL_INTERRUPTED(error);
        else if (judge->analyser)
            reviews[i] = judge->analyser->review(reviewer->analyser, &ply->before, ply->move);
        else
            ok = review_move(reviewer, &question, &reviews[i], error);
    }
    if (ok && game_failure(game))
        ok = FAIL_SYSTEM(error, "%s", game_failure(game));
    if (ok)
        return reviews;
    free(reviews);
    return NULL;
}

bool review_is_error(const MoveReview *review) {
    return review->verdict && !str_equal(review->verdict, "doubtful");
}

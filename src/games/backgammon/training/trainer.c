/* Self-play, and the rounds that learn from it. */
#include "games/backgammon/training/trainer.h"

#include "base/clock.h"

#include <math.h>

/* TD(lambda) with the dice averaged out. A position's target is the mean over all 21 rolls of the
 * value after the best reply, plus lambda times the error found in the position that really
 * followed. So what happens later in the game flows back, but the luck of the rolls does not. */

#define LAMBDA 0.6

/* Narrower than in play: more targets teach more than slightly better ones. */
#define FILTER_TARGET ((MoveFilter){3, ODDS_ONE / 28})

enum {
    EXPLORE_ONE_IN = 10, /* turns play the rival, since the nets must judge poor moves too */
    WILD_ONE_IN = 4,     /* rivals are any legal move, and the others come from the shortlist */
    SIBLING_MARGIN = ODDS_ONE / 12,
};

/* A turn: the best move, and perhaps another. */
typedef struct {
    size_t count;
    Example *examples;
    Odds judged;      /* the best move, by the net */
    Odds expected[2]; /* one roll later */
    bool explored;    /* the other move was played */
} Visit;

/* Another move than the best, if one turns up; else the best. */
static Candidate draw_rival(Lookahead *lookahead, const State *rolled, const Shortlist *list,
                            Rng *rng) {
    if (list->count > 1 && rng_below(rng, WILD_ONE_IN) > 0)
        return list->moves[1 + rng_below(rng, (uint32_t)list->count - 1)];
    const Move move = game_random_move(&backgammon_game, rolled, lookahead->moves, rng);
    return lookahead_judge(lookahead, rolled, move, 0);
}

/* A move that might really be the best, each half as likely as the one before; else the best. */
static Candidate draw_sibling(const Shortlist *list, Rng *rng) {
    size_t at = 0;
    while (at + 1 < list->count &&
           list->moves[at + 1].equity >= list->moves[0].equity - SIBLING_MARGIN &&
           (at == 0 || rng_below(rng, 2)))
        at++;
    return list->moves[at];
}

static Board board_after(const Basis *basis, Move move) {
    Board board = basis->board;
    RowChanges changes;
    board_play(&board, move, &changes);
    return board;
}

static Example example_of(const Basis *basis, const Candidate *move, const Candidate *rival) {
    const Evaluator *evaluator = basis->evaluator;
    const Board board = board_after(basis, move->move);
    const Board rival_board = board_after(basis, rival->move);
    Example example = {
        .lead = (float)odds_real(move->equity - rival->equity),
        .has_rival = move->move != rival->move,
        .stage = board_is_race(&board) ? STAGE_RACE : STAGE_CONTACT,
    };
    Features features;
    evaluator->kernels->describe(&evaluator->blockades, &board, &features);
    memcpy(example.features, features.values, sizeof example.features);
    board_rows(&board, example.rows);
    board_rows(&rival_board, example.rival_rows);
    return example;
}

/* Siblings get the same correction, which leaves their difference free of its noise. */
static void set_targets(const Visit *visits, size_t turns) {
    Odds carried = {0}; /* from the next position, already turned to this one's side */
    for (const Visit *visit = visits + turns; visit-- > visits;) {
        Odds best = visit->expected[0];
        for (size_t i = 0; i < OUTPUTS; i++) {
            for (size_t k = 0; k < visit->count; k++)
                visit->examples[k].targets[i] =
                    (float)odds_real(visit->expected[k].of[i] + carried.of[i]);
            best.of[i] += visit->explored ? 0 : carried.of[i];
        }
        const Odds found = odds_reversed(best);
        const Odds thought = odds_reversed(visit->judged);
        for (size_t i = 0; i < OUTPUTS; i++)
            carried.of[i] = (int32_t)(LAMBDA * (found.of[i] - thought.of[i]));
    }
}

/* Whether the nets have no say in the position after `move`. */
static bool is_settled(const Basis *basis, Move move) {
    const Board board = board_after(basis, move);
    return board.checkers[MOVER][OFF] == CHECKERS ||
           (basis->evaluator->bearoff && bearoff_covers(&board));
}

/* Plays a turn and describes it, unless the rest of the game has nothing to teach. */
static bool visit_turn(Lookahead *lookahead, State *state, Rng *rng, Visit *visit) {
    game_roll_if_due(&backgammon_game, state, rng);
    Basis basis;
    basis_init(&basis, lookahead->evaluator, state);
    Shortlist list;
    lookahead_shortlist(lookahead, &basis, state, FILTER_PLAY, &list);
    const Candidate best = list.moves[0];
    if (is_settled(&basis, best.move))
        return false;
    const Candidate rival = draw_rival(lookahead, state, &list, rng);
    const bool explores = rng_below(rng, EXPLORE_ONE_IN) == 0;
    const Candidate moves[2] = {best, explores ? rival : draw_sibling(&list, rng)};
    visit->count = moves[1].move == best.move || is_settled(&basis, moves[1].move) ? 1 : 2;
    visit->judged = best.odds;
    visit->explored = explores && visit->count == 2;
    for (size_t k = 0; k < visit->count; k++) {
        State after;
        game_after(&backgammon_game, &after, state, moves[k].move);
        visit->expected[k] = odds_reversed(lookahead_expect(lookahead, &after, 0));
        visit->examples[k] = example_of(&basis, &moves[k], k == 0 ? &rival : &best);
        visit->examples[k].is_sibling = k > 0 && visit->examples[k].stage == visit->examples->stage;
    }
    game_apply(&backgammon_game, state, moves[visit->explored].move);
    return true;
}

void selfplay_game(Lookahead *lookahead, const State *start, uint64_t seed, Episode *episode) {
    Lookahead quick = *lookahead;
    quick.replies = FILTER_TARGET;
    Rng rng = rng_seeded(seed);
    State state;
    game_copy(&backgammon_game, &state, start);
    Visit visits[EPISODE_TURNS_MAX];
    size_t turns = 0;
    for (episode->count = 0; turns < EPISODE_TURNS_MAX; episode->count += visits[turns++].count) {
        visits[turns].examples = episode->examples + episode->count;
        if (!visit_turn(&quick, &state, &rng, &visits[turns]))
            break;
    }
    set_targets(visits, turns);
}

/* The learning rate holds for the first part of a training, and then falls in a line. */
#define RATE_HIGH 3e-4
#define RATE_LOW 2e-6
#define RATE_HELD 0.3

enum { STREAM_MODEL, STREAM_GAMES, STREAM_LESSONS };

Trainer *trainer_new(uint64_t seed, const Shape *shape, const Weights *from) {
    Trainer *trainer = memory_new(1, sizeof *trainer);
    origin_new_uuid(trainer->uuid);
    trainer->seed = seed;
    trainer->learner = learner_new(shape);
    Model *model = &trainer->learner.model;
    if (from)
        model_grow(model, from, rng_derive(seed, STREAM_MODEL));
    else
        model_randomise(model, rng_derive(seed, STREAM_MODEL));
    memcpy(trainer->learner.average.numbers, model->numbers, model->count * sizeof(float));
    return trainer;
}

void trainer_free(Trainer *trainer) {
    if (trainer)
        learner_free(&trainer->learner);
    free(trainer);
}

double training_progress(TrainingLimits limits, uint64_t games, double seconds) {
    return fmax(limits.games ? (double)games / (double)limits.games : 0,
                limits.seconds > 0 ? seconds / limits.seconds : 0);
}

static double learning_rate(double progress) {
    return RATE_LOW + (RATE_HIGH - RATE_LOW) * fmin(1, (1 - progress) / (1 - RATE_HELD));
}

void trainer_round(Trainer *trainer, Evaluator *evaluator, int threads) {
    const double began = clock_seconds();
    const uint64_t left = trainer->limits.games - trainer->games;
    const size_t games = trainer->limits.games && left < ROUND_GAMES ? left : ROUND_GAMES;
    const uint64_t games_seed = rng_derive(trainer->seed, STREAM_GAMES);
    const Lesson lesson = {
        .ring = &trainer->ring,
        .fresh = trainer->fresh,
        .rate = learning_rate(trainer_progress(trainer)),
        .seed = rng_derive(rng_derive(trainer->seed, STREAM_LESSONS), trainer->games),
    };
    State start = {.bytes = {0}};
    backgammon_start((Backgammon *)&start);
    AUTO_FREE Episode *episodes = memory_new(games, sizeof *episodes);

#pragma omp parallel num_threads(threads)
    {
        Lookahead lookahead = lookahead_new(evaluator);
#pragma omp for schedule(dynamic) nowait
        for (int part = 0; part < PARTS; part++)
            learner_study(&trainer->learner, (ModelPart)part, &lesson);
#pragma omp for schedule(dynamic) nowait
        for (size_t game = 0; game < games; game++)
            selfplay_game(&lookahead, &start, rng_derive(games_seed, trainer->games + game),
                          &episodes[game]);
        lookahead_free(&lookahead);
    }

    trainer->fresh = 0;
    for (const Episode *episode = episodes; episode < episodes + games; episode++) {
        for (size_t i = 0; i < episode->count; i++)
            ring_add(&trainer->ring, &episode->examples[i]);
        trainer->fresh += episode->count;
    }
    model_quantise(&trainer->learner.average, &evaluator->weights);
    trainer->games += games;
    trainer->seconds += clock_seconds() - began;
}

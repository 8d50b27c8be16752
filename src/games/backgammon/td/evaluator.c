#include "games/backgammon/td/evaluator.h"

#include "base/exact_math.h"

#include <math.h>
#include <stdlib.h>

Evaluator *evaluator_new(const Shape *shape) {
    const size_t table_size = shape->has_bearoff ? sizeof(Bearoff) : 0;
    struct {
        Evaluator evaluator;
        alignas(64) char rest[];
    } *block = memory_new_aligned(sizeof *block + table_size + weights_size(shape));
    Evaluator *evaluator = &block->evaluator;
    evaluator->weights = weights_at(shape, (int16_t *)(block->rest + table_size));
    if (shape->has_bearoff) {
        bearoff_compute((Bearoff *)block->rest);
        evaluator->bearoff = (Bearoff *)block->rest;
    }
    features_count_blockades(&evaluator->blockades);
    for (int step = 0; step <= SIGMOID_STEPS; step++) {
        const double logit = (double)step / (1 << SIGMOID_STEP_BITS) - SIGMOID_LIMIT;
        evaluator->sigmoid[step] = (int32_t)(ODDS_ONE / (1 + exact_exp(-logit)));
    }
    evaluator->kernels = kernels_best();
    return evaluator;
}

Evaluator *evaluator_of(Weights *weights) {
    if (!weights)
        return NULL;
    Evaluator *evaluator = evaluator_new(&weights->shape);
    memcpy(evaluator->weights.numbers, weights->numbers, weights_size(&weights->shape));
    free(weights);
    return evaluator;
}

void basis_init(Basis *basis, const Evaluator *evaluator, const State *state) {
    basis->evaluator = evaluator;
    basis->board = board_of(backgammon(state), state->turn.side);
    board_rows(&basis->board, basis->rows);
    basis->screen_ready = false;
    basis->net_ready[STAGE_CONTACT] = basis->net_ready[STAGE_RACE] = false;
}

void basis_screen(Basis *basis, const Move *moves, size_t count, int32_t *scores) {
    const Kernels *kernels = basis->evaluator->kernels;
    const Screen *screen = basis->evaluator->weights.screen;
    if (!basis->screen_ready) {
        memset(basis->screen_sums, 0, sizeof basis->screen_sums);
        kernels->add_rows((const int16_t *)screen->board, SCREEN_WIDTH, basis->rows,
                          basis->screen_sums);
        basis->screen_ready = true;
    }
    kernels->screen(screen, basis->screen_sums, &basis->board, moves, count, scores);
    for (size_t i = 0; i < count; i++)
        scores[i] /= (1 << (SUM_BITS + FACTOR_BITS)) / ODDS_ONE;
}

static const int16_t *net_sums(Basis *basis, Stage stage) {
    const Net *net = &basis->evaluator->weights.nets[stage];
    int16_t *sums = basis->net_sums[stage];
    if (!basis->net_ready[stage]) {
        memcpy(sums, net->bias, net->width * sizeof *sums);
        basis->evaluator->kernels->add_rows(net->board, net->width, basis->rows, sums);
        basis->net_ready[stage] = true;
    }
    return sums;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

/* Leaves room to add any bias to any logit. */
enum { SPARE_BITS = 1, LOGIT_BITS = SUM_BITS + FACTOR_BITS - SPARE_BITS };

static int32_t sigmoid(const Evaluator *evaluator, int32_t logit) {
    enum { LIMIT = SIGMOID_LIMIT << LOGIT_BITS, BETWEEN_BITS = LOGIT_BITS - SIGMOID_STEP_BITS };
    const int32_t place = clamp(logit, -LIMIT, LIMIT - 1) + LIMIT;
    const int32_t *step = &evaluator->sigmoid[place >> BETWEEN_BITS];
    return step[0] + ((step[1] - step[0]) * (place & ((1 << BETWEEN_BITS) - 1)) >> BETWEEN_BITS);
}

/* Holds the chances that `side` loses a gammon and a backgammon to what the rules allow. */
static void limit_losses(const Board *board, unsigned side, bool race, int32_t loses,
                         int32_t *gammon, int32_t *backgammon) {
    const bool escaped = race && board_rear(board, side) < BAR - HOME_END;
    *gammon = clamp(*gammon, 0, board->checkers[side][OFF] ? 0 : loses);
    *backgammon = clamp(*backgammon, 0, escaped ? 0 : *gammon);
}

static int32_t odds_fixed(float chance) {
    return (int32_t)lrintf(chance * ODDS_ONE);
}

Odds basis_judge(Basis *basis, Move move) {
    const Evaluator *evaluator = basis->evaluator;
    Board board = basis->board;
    RowChanges changes;
    board_play(&board, move, &changes);
    const bool won = board.checkers[MOVER][OFF] == CHECKERS;
    const bool race = won || board_is_race(&board);
    Odds odds = {{ODDS_ONE, ODDS_ONE, ODDS_ONE, 0, 0}}; /* which the limits make exact */
    if (!won && race && evaluator->bearoff && bearoff_covers(&board)) {
        const BearoffChances exact = bearoff_chances(evaluator->bearoff, &board);
        odds = (Odds){{[OUTPUT_WIN] = odds_fixed(exact.win),
                       [OUTPUT_WIN_GAMMON] = odds_fixed(exact.win_gammon),
                       [OUTPUT_LOSE_GAMMON] = odds_fixed(exact.lose_gammon)}};
    } else if (!won) {
        const Stage stage = race ? STAGE_RACE : STAGE_CONTACT;
        const Net *net = &evaluator->weights.nets[stage];
        Features features;
        int32_t logits[OUTPUTS];
        evaluator->kernels->describe(&evaluator->blockades, &board, &features);
        evaluator->kernels->forward(net, net_sums(basis, stage), &changes, &features, logits);
        for (size_t i = 0; i < OUTPUTS; i++)
            odds.of[i] =
                sigmoid(evaluator, logits[i] / (1 << SPARE_BITS) +
                                       net->output.bias[i] * (1 << (FACTOR_BITS - SPARE_BITS)));
    }
    int32_t *of = odds.of;
    limit_losses(&board, WAITER, race, of[OUTPUT_WIN], &of[OUTPUT_WIN_GAMMON],
                 &of[OUTPUT_WIN_BACKGAMMON]);
    limit_losses(&board, MOVER, race, ODDS_ONE - of[OUTPUT_WIN], &of[OUTPUT_LOSE_GAMMON],
                 &of[OUTPUT_LOSE_BACKGAMMON]);
    return odds;
}

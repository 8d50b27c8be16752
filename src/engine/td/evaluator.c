#include "engine/td/evaluator.h"

#include "base/exact_math.h"

#include <stdlib.h>

Evaluator *evaluator_new(void) {
    Evaluator *evaluator = memory_new_aligned(sizeof *evaluator);
    features_count_blockades(&evaluator->blockades);
    for (int step = 0; step <= SIGMOID_STEPS; step++) {
        const double logit = (double)step / (1 << SIGMOID_STEP_BITS) - SIGMOID_LIMIT;
        evaluator->sigmoid[step] = (int32_t)(ODDS_ONE / (1 + exact_exp(-logit)));
    }
    evaluator->kernels = kernels_best();
    return evaluator;
}

Evaluator *evaluator_load(const char *path, Error *error) {
    Evaluator *evaluator = evaluator_new();
    if (weights_load(path, &evaluator->weights, error))
        return evaluator;
    free(evaluator);
    return NULL;
}

void origin_init(Origin *origin, const Evaluator *evaluator, const State *state) {
    origin->evaluator = evaluator;
    origin->board = board_of(backgammon(state), state->turn.side);
    board_rows(&origin->board, origin->rows);
    origin->screen_ready = false;
    origin->net_ready[STAGE_CONTACT] = origin->net_ready[STAGE_RACE] = false;
}

void origin_screen(Origin *origin, const Move *moves, size_t count, int32_t *scores) {
    const Kernels *kernels = origin->evaluator->kernels;
    const Screen *screen = &origin->evaluator->weights.screen;
    if (!origin->screen_ready) {
        memset(origin->screen_sums, 0, sizeof origin->screen_sums);
        kernels->add_rows((const int16_t *)screen->board, SCREEN_WIDTH, origin->rows,
                          origin->screen_sums);
        origin->screen_ready = true;
    }
    kernels->screen(screen, origin->screen_sums, &origin->board, moves, count, scores);
    for (size_t i = 0; i < count; i++)
        scores[i] /= (1 << (SUM_BITS + FACTOR_BITS)) / ODDS_ONE;
}

static const int16_t *net_sums(Origin *origin, Stage stage) {
    const Net *net = &origin->evaluator->weights.nets[stage];
    int16_t *sums = origin->net_sums[stage];
    if (!origin->net_ready[stage]) {
        memcpy(sums, net->bias, sizeof net->bias);
        origin->evaluator->kernels->add_rows((const int16_t *)net->board, NET_WIDTH, origin->rows,
                                             sums);
        origin->net_ready[stage] = true;
    }
    return sums;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

/* `logit` has SUM_BITS + FACTOR_BITS binary places. */
static int32_t sigmoid(const Evaluator *evaluator, int32_t logit) {
    enum { LIMIT = SIGMOID_LIMIT << (SUM_BITS + FACTOR_BITS) };
    enum { BETWEEN_BITS = SUM_BITS + FACTOR_BITS - SIGMOID_STEP_BITS };
    const int32_t place = clamp(logit, -LIMIT, LIMIT - 1) + LIMIT;
    const int32_t *step = &evaluator->sigmoid[place >> BETWEEN_BITS];
    return step[0] + ((step[1] - step[0]) * (place & ((1 << BETWEEN_BITS) - 1)) >> BETWEEN_BITS);
}

static Odds last_layer(const Evaluator *evaluator, const Net *net, const int32_t *middle) {
    int16_t units[NET_MIDDLE];
    for (size_t i = 0; i < NET_MIDDLE; i++) {
        const int32_t sum = (middle[i] >> FACTOR_BITS) + net->middle_bias[i];
        units[i] = (int16_t)clamp(sum > 0 ? sum : sum >> NET_LEAK_SHIFT, INT16_MIN, INT16_MAX);
    }
    Odds odds;
    for (size_t output = 0; output < OUTPUTS; output++) {
        uint32_t logit = (uint32_t)net->output_bias[output] << FACTOR_BITS;
        for (size_t i = 0; i < NET_MIDDLE; i++)
            logit += (uint32_t)(units[i] * net->output[output][i]);
        odds.of[output] = sigmoid(evaluator, (int32_t)logit);
    }
    return odds;
}

/* Holds the chances that `side` loses a gammon and a backgammon to what the rules allow. */
static void limit_losses(const Board *board, unsigned side, bool race, int32_t loses,
                         int32_t *gammon, int32_t *backgammon) {
    const bool escaped = race && board_rear(board, side) < BAR - HOME_END;
    *gammon = clamp(*gammon, 0, board->checkers[side][OFF] ? 0 : loses);
    *backgammon = clamp(*backgammon, 0, escaped ? 0 : *gammon);
}

Odds origin_judge(Origin *origin, Move move) {
    const Evaluator *evaluator = origin->evaluator;
    Board board = origin->board;
    RowChanges changes;
    board_play(&board, move, &changes);
    const bool won = board.checkers[MOVER][OFF] == CHECKERS;
    const bool race = won || board_is_race(&board);
    Odds odds = {{ODDS_ONE, ODDS_ONE, ODDS_ONE, 0, 0}}; /* which the limits make exact */
    if (!won) {
        const Stage stage = race ? STAGE_RACE : STAGE_CONTACT;
        const Net *net = &evaluator->weights.nets[stage];
        Features features;
        int32_t middle[NET_MIDDLE];
        evaluator->kernels->describe(&evaluator->blockades, &board, &features);
        evaluator->kernels->forward(net, net_sums(origin, stage), &changes, &features, middle);
        odds = last_layer(evaluator, net, middle);
    }
    int32_t *of = odds.of;
    limit_losses(&board, WAITER, race, of[OUTPUT_WIN], &of[OUTPUT_WIN_GAMMON],
                 &of[OUTPUT_WIN_BACKGAMMON]);
    limit_losses(&board, MOVER, race, ODDS_ONE - of[OUTPUT_WIN], &of[OUTPUT_LOSE_GAMMON],
                 &of[OUTPUT_LOSE_BACKGAMMON]);
    return odds;
}

#include "games/backgammon/td/evaluator.h"

#include "base/exact_math.h"

#include <math.h>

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

Lookahead lookahead_new(const Evaluator *evaluator) {
    return (Lookahead){evaluator, game_new_moves(&backgammon_game),
                       memory_new(backgammon_game.most_moves, sizeof(int32_t)), FILTER_REPLY};
}

void lookahead_free(Lookahead *lookahead) {
    free(lookahead->moves);
    free(lookahead->scores);
}

/* Keeps the best `most`. Among equals the earlier stays ahead. */
static void insert(Shortlist *list, size_t most, Candidate candidate) {
    if (list->count == most && candidate.equity <= list->moves[most - 1].equity)
        return;
    size_t at = list->count < most ? list->count++ : most - 1;
    for (; at > 0 && list->moves[at - 1].equity < candidate.equity; at--)
        list->moves[at] = list->moves[at - 1];
    list->moves[at] = candidate;
}

static Candidate candidate_of(Move move, Odds odds) {
    return (Candidate){move, odds, odds_equity(odds)};
}

/* Moves those of `count` moves that pass the filter to the front, and returns their number. */
static size_t screen(Lookahead *lookahead, Basis *basis, size_t count, MoveFilter filter) {
    if (count <= 2)
        return count;
    Move *moves = lookahead->moves;
    int32_t *scores = lookahead->scores;
    basis_screen(basis, moves, count, scores);
    int32_t best = INT32_MIN;
    for (size_t i = 0; i < count; i++)
        best = scores[i] > best ? scores[i] : best;
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        moves[near] = moves[i];
        scores[near] = scores[i];
        near += scores[i] >= best - filter.margin;
    }
    if (near <= filter.most)
        return near;
    for (size_t kept = 0; kept < filter.most; kept++) {
        size_t top = kept;
        for (size_t i = kept + 1; i < near; i++)
            top = scores[i] > scores[top] ? i : top;
        const Move move = moves[top];
        moves[top] = moves[kept];
        scores[top] = scores[kept];
        moves[kept] = move;
    }
    return filter.most;
}

static void judge_all(const Lookahead *lookahead, Basis *basis, size_t count, Shortlist *list) {
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        const Move move = lookahead->moves[i];
        insert(list, SHORTLIST_MAX, candidate_of(move, basis_judge(basis, move)));
    }
}

void lookahead_shortlist(Lookahead *lookahead, Basis *basis, const State *rolled, MoveFilter filter,
                         Shortlist *list) {
    const size_t count = backgammon_generate(&backgammon_game, rolled, lookahead->moves);
    judge_all(lookahead, basis, screen(lookahead, basis, count, filter), list);
}

Odds lookahead_expect(Lookahead *lookahead, const State *unrolled, int plies) {
    Basis basis;
    basis_init(&basis, lookahead->evaluator, unrolled);
    Chance chances[CHANCES_MAX];
    const size_t count = backgammon_game.chances(&backgammon_game, unrolled, chances);
    Odds mean = {0};
    int32_t ways = 0;
    for (size_t i = 0; i < count; i++) {
        State rolled;
        game_after_roll(&backgammon_game, &rolled, unrolled, chances[i].roll);
        Shortlist list;
        lookahead_shortlist(lookahead, &basis, &rolled, lookahead->replies, &list);
        Candidate best = list.moves[0];
        if (plies > 0)
            best = lookahead_judge(lookahead, &rolled, best.move, plies);
        for (size_t output = 0; output < OUTPUTS; output++)
            mean.of[output] += chances[i].weight * best.odds.of[output];
        ways += chances[i].weight;
    }
    for (size_t output = 0; ways > 0 && output < OUTPUTS; output++)
        mean.of[output] /= ways;
    return mean;
}

Candidate lookahead_judge(Lookahead *lookahead, const State *rolled, Move move, int plies) {
    State after;
    game_after(&backgammon_game, &after, rolled, move);
    if (plies > 0 && after.turn.phase != PHASE_OVER)
        return candidate_of(move, odds_reversed(lookahead_expect(lookahead, &after, plies - 1)));
    Basis basis;
    basis_init(&basis, lookahead->evaluator, rolled);
    return candidate_of(move, basis_judge(&basis, move));
}

Move lookahead_choose(Lookahead *lookahead, const State *rolled, int plies) {
    static const MoveFilter deeper[PLIES_MAX] = {{6, ODDS_ONE / 10}, {3, ODDS_ONE / 25}};
    const size_t legal = backgammon_generate(&backgammon_game, rolled, lookahead->moves);
    if (legal == 1)
        return lookahead->moves[0];
    Basis basis;
    basis_init(&basis, lookahead->evaluator, rolled);
    const size_t screened = screen(lookahead, &basis, legal, FILTER_PLAY);
    if (screened == 1)
        return lookahead->moves[0];
    Shortlist list = {0};
    judge_all(lookahead, &basis, screened, &list);
    for (int ply = 1; ply <= plies; ply++) {
        const MoveFilter filter = deeper[ply - 1];
        size_t count = 1;
        while (count < list.count && count < filter.most &&
               list.moves[count].equity >= list.moves[0].equity - filter.margin)
            count++;
        if (count == 1)
            break;
        /* The new list grows over the part of the old one that has been read. */
        list.count = 0;
        for (size_t i = 0; i < count; i++)
            insert(&list, count, lookahead_judge(lookahead, rolled, list.moves[i].move, ply));
    }
    return list.moves[0].move;
}

#include "games/backgammon/td/lookahead.h"

#include <stdlib.h>

Lookahead lookahead_new(const Evaluator *evaluator) {
    return (Lookahead){evaluator, game_new_moves(&backgammon_game),
                       memory_new(backgammon_game.most_moves, sizeof(int32_t)), FILTER_REPLY};
}

typedef struct {
    Lookahead lookahead;
    Evaluator *evaluator;
} OwningLookahead;

void *lookahead_open_net(BuiltInNet net, Error *error) {
    Evaluator *evaluator = evaluator_of(weights_built_in(net, error));
    if (!evaluator)
        return NULL;
    OwningLookahead *owner = memory_new(1, sizeof *owner);
    *owner = (OwningLookahead){lookahead_new(evaluator), evaluator};
    return owner;
}

void *lookahead_open(Error *error) {
    return lookahead_open_net(NET_TD, error);
}

void lookahead_close(void *opened) {
    OwningLookahead *owner = opened;
    lookahead_free(&owner->lookahead);
    free(owner->evaluator);
    free(owner);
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

static size_t count_passing(const Shortlist *list, MoveFilter filter) {
    size_t count = 1;
    while (count < list->count && count < filter.most &&
           list->moves[count].equity >= list->moves[0].equity - filter.margin)
        count++;
    return count;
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
        const size_t count = count_passing(&list, deeper[ply - 1]);
        if (count == 1)
            break;
        /* The new list grows over the part of the old one that has been read. */
        list.count = 0;
        for (size_t i = 0; i < count; i++)
            insert(&list, count, lookahead_judge(lookahead, rolled, list.moves[i].move, ply));
    }
    return list.moves[0].move;
}

#include "backgammon/td/luck.h"

#include "backgammon/td/lookahead.h"

#include <stdlib.h>

struct Luck {
    Evaluator *evaluator;
    Lookahead lookahead;
};

Luck *luck_new(Error *error) {
    Evaluator *evaluator = evaluator_load(NULL, error);
    if (!evaluator)
        return NULL;
    Luck *luck = memory_new(1, sizeof *luck);
    *luck = (Luck){evaluator, lookahead_new(evaluator)};
    return luck;
}

void luck_free(Luck *luck) {
    if (!luck)
        return;
    lookahead_free(&luck->lookahead);
    free(luck->evaluator);
    free(luck);
}

double luck_of_roll(Luck *luck, const State *rolled) {
    const Roll thrown = dice_as_roll(backgammon(rolled)->dice);
    Basis basis;
    basis_init(&basis, luck->evaluator, rolled);
    Chance chances[CHANCES_MAX];
    const size_t count = backgammon_game.chances(&backgammon_game, rolled, chances);
    int64_t actual = 0;
    int64_t total = 0;
    int64_t ways = 0;
    for (size_t i = 0; i < count; i++) {
        const Roll roll = chances[i].roll;
        State other;
        game_after_roll(&backgammon_game, &other, rolled, roll);
        Shortlist list;
        lookahead_shortlist(&luck->lookahead, &basis, &other, FILTER_REPLY, &list);
        if (roll == thrown)
            actual = list.moves[0].equity;
        total += chances[i].weight * (int64_t)list.moves[0].equity;
        ways += chances[i].weight;
    }
    return (double)(actual * ways - total) / (double)(ways * ODDS_ONE);
}

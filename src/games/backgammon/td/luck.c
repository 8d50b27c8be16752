#include "games/backgammon/td/luck.h"

#include "games/backgammon/td/lookahead.h"

static double luck_of_roll(void *meter, const State *rolled) {
    Lookahead *lookahead = meter;
    const Roll thrown = dice_as_roll(backgammon(rolled)->dice);
    Basis basis;
    basis_init(&basis, lookahead->evaluator, rolled);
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
        lookahead_shortlist(lookahead, &basis, &other, FILTER_REPLY, &list);
        if (roll == thrown)
            actual = list.moves[0].equity;
        total += chances[i].weight * (int64_t)list.moves[0].equity;
        ways += chances[i].weight;
    }
    return (double)(actual * ways - total) / (double)(ways * ODDS_ONE);
}

const LuckMeter td_luck_meter = {lookahead_open, lookahead_close, luck_of_roll};

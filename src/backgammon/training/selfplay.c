/* TD(lambda) with the dice averaged out. A position's target is the mean over all 21 rolls of the
 * value after the best reply, plus lambda times the error found in the position that really
 * followed. So what happens later in the game flows back, but the luck of the rolls does not. */
#include "backgammon/training/selfplay.h"

#define LAMBDA 0.7

enum {
    EXPLORE_ONE_IN = 10, /* turns play the rival, since the nets must judge poor moves too */
    WILD_ONE_IN = 4,     /* rivals are any legal move, and the others come from the shortlist */
};

typedef struct {
    Odds judged;   /* by the net */
    Odds expected; /* one roll later */
    bool explored; /* the move that led here was not the best */
} Visit;

/* Another move than the best, if one turns up; else the best. */
static Candidate draw_rival(Lookahead *lookahead, const State *rolled, const Shortlist *list,
                            Rng *rng) {
    if (list->count > 1 && rng_below(rng, WILD_ONE_IN) > 0)
        return list->moves[1 + rng_below(rng, (uint32_t)list->count - 1)];
    const Move move = game_random_move(&backgammon_game, rolled, lookahead->moves, rng);
    return lookahead_judge(lookahead, rolled, move, 0);
}

static Board board_after(const Basis *basis, Move move) {
    Board board = basis->board;
    RowChanges changes;
    board_play(&board, move, &changes);
    return board;
}

static Example example_of(const Basis *basis, const Candidate *played, const Candidate *rival) {
    const Evaluator *evaluator = basis->evaluator;
    const Board board = board_after(basis, played->move);
    const Board rival_board = board_after(basis, rival->move);
    Example example = {
        .lead = (float)odds_real(played->equity - rival->equity),
        .has_rival = played->move != rival->move,
        .stage = board_is_race(&board) ? STAGE_RACE : STAGE_CONTACT,
    };
    Features features;
    evaluator->kernels->describe(&evaluator->blockades, &board, &features);
    memcpy(example.features, features.values, sizeof example.features);
    board_rows(&board, example.rows);
    board_rows(&rival_board, example.rival_rows);
    return example;
}

static void set_targets(const Visit *visits, Episode *episode) {
    Odds carried = {0}; /* from the next position, already turned to this one's side */
    for (size_t turn = episode->count; turn-- > 0;) {
        const Visit *visit = &visits[turn];
        Odds target;
        for (size_t i = 0; i < OUTPUTS; i++) {
            target.of[i] = visit->expected.of[i] + carried.of[i];
            episode->examples[turn].targets[i] = (float)odds_real(target.of[i]);
        }
        const Odds found = odds_reversed(target);
        const Odds thought = odds_reversed(visit->judged);
        for (size_t i = 0; i < OUTPUTS; i++)
            carried.of[i] = visit->explored ? 0 : (int32_t)(LAMBDA * (found.of[i] - thought.of[i]));
    }
}

void selfplay_game(Lookahead *lookahead, const State *start, uint64_t seed, Episode *episode) {
    Rng rng = rng_seeded(seed);
    State state;
    game_copy(&backgammon_game, &state, start);
    Visit visits[EPISODE_TURNS_MAX];
    for (episode->count = 0; episode->count < EPISODE_TURNS_MAX; episode->count++) {
        game_roll_if_due(&backgammon_game, &state, &rng);
        Basis basis;
        basis_init(&basis, lookahead->evaluator, &state);
        Shortlist list;
        lookahead_shortlist(lookahead, &basis, &state, FILTER_PLAY, &list);
        const Candidate *best = &list.moves[0];
        const Candidate rival = draw_rival(lookahead, &state, &list, &rng);
        const bool explores = rng_below(&rng, EXPLORE_ONE_IN) == 0 && rival.move != best->move;
        const Candidate *played = explores ? &rival : best;
        game_apply(&backgammon_game, &state, played->move);
        if (state.turn.phase == PHASE_OVER)
            break;
        episode->examples[episode->count] = example_of(&basis, played, explores ? best : &rival);
        visits[episode->count] = (Visit){
            .judged = played->odds,
            .expected = odds_reversed(lookahead_expect(lookahead, &state, 0)),
            .explored = explores,
        };
    }
    set_targets(visits, episode);
}

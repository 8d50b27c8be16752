#include "games/go/rules/sense.h"

static bool has_sound_diagonals(const Go *position, unsigned cell, unsigned side) {
    const unsigned size = position->rules.size;
    unsigned enemies = 0;
    bool on_edge = false;
    for (unsigned corner = 0; corner < 4; corner++) {
        const unsigned row = cell / CELLS_STRIDE + corner / 2 * 2 - 1;
        const unsigned column = cell % CELLS_STRIDE + corner % 2 * 2 - 1;
        if (row < size && column < size)
            enemies += cells_has(&position->cells[!side], go_cell_at(row, column));
        else
            on_edge = true;
    }
    return enemies + on_edge < 2;
}

static Cells eyes_of(const Go *position, unsigned side) {
    const Cells empty = position->cells[GO_EMPTY];
    Cells eyes = cells_without(empty, cells_beside(cells_or(empty, position->cells[!side]), empty));
    Cells rest = eyes;
    for (unsigned cell = 0; cells_take(&rest, &cell);)
        if (!has_sound_diagonals(position, cell, side))
            cells_flip(&eyes, cell);
    return eyes;
}

static size_t list_sensible(const Go *position, const Move *barred, size_t barred_count,
                            Move *moves) {
    Cells shunned = eyes_of(position, position->turn.side);
    for (size_t i = 0; i < barred_count; i++)
        shunned = cells_or(shunned, cells_only(go_cell_of(position, barred[i])));
    return go_list(position, cells_without(go_playable(position, false), shunned), moves);
}

Move go_random_move(const Go *position, const Move *barred, size_t barred_count, Rng *rng) {
    Move moves[GO_MOVES_MAX];
    const size_t count = list_sensible(position, barred, barred_count, moves);
    return count ? moves[rng_below(rng, (uint32_t)count)] : GO_PASS;
}

/* Whether a move captures nothing and leaves its own chain with one liberty. */
static bool goes_into_atari(const Go *position, Move move) {
    const unsigned side = position->turn.side;
    const Cells stone = cells_only(go_cell_of(position, move));
    if (cells_several(cells_beside(stone, position->cells[GO_EMPTY])))
        return false;
    Go after = *position;
    go_apply(&after, move);
    return !cells_any(cells_without(position->cells[!side], after.cells[!side])) &&
           !cells_several(
               cells_beside(cells_flood(stone, after.cells[side]), after.cells[GO_EMPTY]));
}

static bool may_rest(const Go *position, const Move *moves, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!goes_into_atari(position, moves[i]))
            return false;
    return count == 0 || go_margin(position) * (1 - 2 * position->turn.side) >= 0;
}

size_t go_search_moves(const Go *position, const Move *barred, size_t barred_count,
                       Move moves[GO_MOVES_MAX]) {
    const size_t count = list_sensible(position, barred, barred_count, moves);
    moves[count] = GO_PASS;
    return count + may_rest(position, moves, count);
}

/* An eye is worth more than a stone, so that nobody fills one; other empty points are worth less,
 * so that play goes on until the dead stones are off the board. */
enum { WORTH_EYE = 8, WORTH_STONE = 6, WORTH_NEXT = 3, WORTH_NEAR = 1 };

/* What a stone in atari costs its owner, who can often save it if it is their turn. */
enum { COST_THREATENED = 4, COST_DOOMED = 14 };

static int side_value(const Go *position, unsigned side, Cells ataris) {
    const Cells own = position->cells[side];
    const Cells empty = position->cells[GO_EMPTY];
    const Cells next = cells_beside(own, empty);
    const Cells distant =
        cells_without(empty, cells_beside(cells_or(own, position->cells[!side]), empty));
    const int cost = side == position->turn.side ? COST_THREATENED : COST_DOOMED;
    return WORTH_STONE * cells_count(own) + WORTH_NEXT * cells_count(next) +
           WORTH_NEAR * cells_count(cells_beside(next, distant)) +
           (WORTH_EYE - WORTH_NEXT) * cells_count(eyes_of(position, side)) -
           cost * cells_count(cells_and(own, ataris));
}

int go_value(const Go *position) {
    const Cells ataris = go_in_atari(position);
    return side_value(position, GO_BLACK, ataris) - side_value(position, GO_WHITE, ataris) +
           WORTH_STONE / 2 * go_margin_from(position->rules, 0);
}

/* Sensible moves, the value of a position, and whole games of sensible moves. */
#include "games/go/rules/position.h"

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

size_t go_game_sensible_moves(const Game *game, const State *state, const Move *barred,
                              size_t barred_count, Move *moves) {
    const Go *position = go_of(state);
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

int go_game_value(const Game *game, const State *state) {
    const Go *position = go_of(state);
    const Cells ataris = go_in_atari(position);
    return side_value(position, GO_BLACK, ataris) - side_value(position, GO_WHITE, ataris) +
           WORTH_STONE / 2 * go_margin_from(position->rules, 0);
}

/* ---- Playouts ----
 * A Go is small, to be copied; this board is large, to be changed quickly. It keeps each chain as a
 * ring of stones, and counts a liberty once for every stone that it touches. Such a count is cheap
 * to keep, and is zero just when the true one is.
 *
 * Mispredicted branches are most of the cost, so a move asks its four neighbours at once, by masks
 * with a bit for each direction. */

/* A spot is a cell moved up and right, so that the board has a rim all round. */
enum { FIRST_SPOT = CELLS_STRIDE + 1, SPOTS = CELLS_STRIDE * (GO_SIZE_MAX + 2) + 2 };

enum { SOUTH = 1, WEST = 2, EAST = 4, NORTH = 8, ALL_WAYS = 15, BOTH_COLOURS = 0x11 };

typedef struct {
    uint16_t head;      /* the spot that stands for its chain; itself, if it has no stone */
    uint16_t next;      /* in the ring */
    uint16_t liberties; /* of the chain, at its head; without a stone, its empty neighbours */
    uint8_t around;     /* the ways to black stones, and 4 bits higher to white; the rim is both */
    uint8_t size;       /* of the chain, at its head; it may wrap, since it only saves time */
} Spot;

typedef struct {
    Spot spots[SPOTS];
    uint16_t empties[GO_POINTS_MAX];
    size_t empty_count;
    int stone_count[2];
    size_t ko; /* the spot that is barred, or 0 */
} Board;

/* The step in the lowest direction of a set, and none for the empty set. */
static const int8_t first_step[16] = {
    0,  -CELLS_STRIDE, -1,           -CELLS_STRIDE, 1,  -CELLS_STRIDE,
    -1, -CELLS_STRIDE, CELLS_STRIDE, -CELLS_STRIDE, -1, -CELLS_STRIDE,
    1,  -CELLS_STRIDE, -1,           -CELLS_STRIDE,
};

static ALWAYS_INLINE size_t head_toward(const Board *board, size_t at, unsigned ways) {
    return board->spots[at + (size_t)first_step[ways]].head;
}

/* The ways from a spot to stones of `side` or to the rim. */
static ALWAYS_INLINE unsigned ways_to(const Spot *spot, unsigned side) {
    return spot->around >> 4 * side & ALL_WAYS;
}

static ALWAYS_INLINE unsigned ways_to_stones(const Spot *spot, unsigned side) {
    return ways_to(spot, side) & ~ways_to(spot, !side);
}

/* Tells the neighbours that a stone has come or gone. `colours` is 1 for Black, 0x10 for White. */
static ALWAYS_INLINE void flip_around(Spot *spot, unsigned colours) {
    spot[-CELLS_STRIDE].around ^= (uint8_t)(NORTH * colours);
    spot[-1].around ^= (uint8_t)(EAST * colours);
    spot[1].around ^= (uint8_t)(WEST * colours);
    spot[CELLS_STRIDE].around ^= (uint8_t)(SOUTH * colours);
}

static ALWAYS_INLINE void add_liberties_around(Board *board, size_t at, int change) {
    UNROLLED (unsigned way = SOUTH; way <= NORTH; way *= 2)
        board->spots[head_toward(board, at, way)].liberties += (uint16_t)change;
}

static ALWAYS_INLINE unsigned ways_to_breathless(const Board *board, size_t at) {
    unsigned ways = 0;
    UNROLLED (unsigned way = SOUTH; way <= NORTH; way *= 2)
        ways += way * (board->spots[head_toward(board, at, way)].liberties == 0);
    return ways;
}

static ALWAYS_INLINE unsigned ways_to_chain(const Board *board, size_t at, size_t head) {
    unsigned ways = 0;
    UNROLLED (unsigned way = SOUTH; way <= NORTH; way *= 2)
        ways += way * (head_toward(board, at, way) == head);
    return ways;
}

static ALWAYS_INLINE void splice_rings(Spot *a, Spot *b) {
    const uint16_t next = a->next;
    a->next = b->next;
    b->next = next;
}

/* Makes two chains one, under the head of the larger, which it returns. */
static ALWAYS_INLINE size_t merge(Board *board, size_t a, size_t b) {
    Spot *spots = board->spots;
    const size_t kept = spots[a].size >= spots[b].size ? a : b;
    const size_t lost = a ^ b ^ kept;
    size_t at = lost;
    do {
        spots[at].head = (uint16_t)kept;
        at = spots[at].next;
    } while (at != lost);
    spots[kept].liberties += spots[lost].liberties;
    spots[kept].size += spots[lost].size;
    splice_rings(&spots[kept], &spots[lost]);
    return kept;
}

/* Adds a stone whose neighbours have already lost it as a liberty. With no friend beside it, it
 * joins itself, which changes nothing and saves a branch. */
static ALWAYS_INLINE void add_stone(Board *board, size_t at, unsigned side) {
    Spot *spot = &board->spots[at];
    unsigned friends = ways_to_stones(spot, side);
    size_t head = head_toward(board, at, friends);
    const uint16_t liberties = spot->liberties;
    flip_around(spot, 1U << 4 * side);
    spot->liberties = 0;
    spot->head = (uint16_t)head;
    board->spots[head].liberties += liberties;
    board->spots[head].size++;
    splice_rings(spot, &board->spots[head]);
    board->stone_count[side]++;
    while ((friends &= ~ways_to_chain(board, at, head)))
        head = merge(board, head, head_toward(board, at, friends));
}

/* The head goes last, because until then the others may still credit it with liberties. */
static ALWAYS_INLINE void remove_chain(Board *board, size_t head, unsigned side) {
    static const uint8_t empty_neighbours[16] = {4, 3, 3, 2, 3, 2, 2, 1, 3, 2, 2, 1, 2, 1, 1, 0};
    size_t at = 0;
    size_t next = board->spots[head].next;
    do {
        at = next;
        Spot *spot = &board->spots[at];
        next = spot->next;
        spot->head = spot->next = (uint16_t)at;
        spot->size = 0;
        add_liberties_around(board, at, 1);
        spot->liberties = empty_neighbours[ways_to(spot, GO_BLACK) | ways_to(spot, GO_WHITE)];
        flip_around(spot, 1U << 4 * side);
        board->empties[board->empty_count++] = (uint16_t)at;
        board->stone_count[side]--;
    } while (at != head);
}

/* The diagonals are what lies east and west of the neighbours to the north and south. */
static ALWAYS_INLINE bool is_eye(const Spot *spot, unsigned side) {
    const unsigned enemies = (ways_to_stones(spot + CELLS_STRIDE, !side) & (WEST | EAST)) |
                             (ways_to_stones(spot - CELLS_STRIDE, !side) & (WEST | EAST)) << 4;
    const unsigned flaws = enemies | (ways_to(spot, !side) != 0);
    return (ways_to(spot, side) == ALL_WAYS) & !(flaws & (flaws - 1));
}

/* Plays on the empty point in `slot` of the list, if that is sensible. */
static ALWAYS_INLINE bool try_stone(Board *board, size_t slot, unsigned side) {
    const size_t at = board->empties[slot];
    const Spot *spot = &board->spots[at];
    if (ways_to(spot, side) == ALL_WAYS && is_eye(spot, side))
        return false;
    add_liberties_around(board, at, -1);
    const unsigned breathless = ways_to_breathless(board, at);
    const unsigned friends = ways_to_stones(spot, side);
    unsigned prey = ways_to_stones(spot, !side) & breathless;
    if (!(spot->liberties | prey | (friends & ~breathless)) | (at == board->ko)) {
        add_liberties_around(board, at, 1);
        return false;
    }
    const bool alone = !(spot->liberties | friends);
    const size_t empty_before = board->empty_count;
    board->empties[slot] = board->empties[--board->empty_count];
    board->ko = 0;
    add_stone(board, at, side);
    for (; prey; prey &= ways_to_stones(spot, !side)) {
        const size_t head = head_toward(board, at, prey);
        remove_chain(board, head, !side);
        board->ko = alone && board->empty_count == empty_before ? head : 0;
    }
    return true;
}

/* The high half of a linear congruential generator, with Knuth's constants. Its next number is
 * ready beforehand, where an Rng would keep the work after each mispredicted branch waiting. */
static ALWAYS_INLINE size_t draw_below(uint64_t *draws, size_t count) {
    const size_t drawn = (size_t)((*draws >> 32) * count >> 32);
    *draws = *draws * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return drawn;
}

/* Draws empty points until one will do. Those that will not go to the end of the list. */
static ALWAYS_INLINE bool play_random_stone(Board *board, unsigned side, uint64_t *draws) {
    for (size_t untried = board->empty_count; untried > 0; untried--) {
        const size_t slot = draw_below(draws, untried);
        if (try_stone(board, slot, side))
            return true;
        const uint16_t refused = board->empties[slot];
        board->empties[slot] = board->empties[untried - 1];
        board->empties[untried - 1] = refused;
    }
    board->ko = 0;
    return false;
}

/* Lays out an empty board. The liberties of the rim mean nothing. */
static ALWAYS_INLINE void clear(Board *board, size_t size) {
    for (size_t row = 0; row <= size + 1; row++) {
        const unsigned rims = SOUTH * (row == 1) | NORTH * (row == size);
        const uint16_t liberties = rims ? 3 : 4;
        Spot *spots = &board->spots[CELLS_STRIDE * row];
        for (size_t column = 0; column <= size + 1; column++) {
            const uint16_t at = (uint16_t)(CELLS_STRIDE * row + column);
            spots[column] = (Spot){at, at, liberties, (uint8_t)(rims * BOTH_COLOURS), 0};
        }
        spots[1].around |= WEST * BOTH_COLOURS;
        spots[1].liberties--;
        spots[size].around |= EAST * BOTH_COLOURS;
        spots[size].liberties--;
    }
}

static ALWAYS_INLINE void set_up(Board *board, const Go *position) {
    clear(board, position->rules.size);
    board->ko = position->ko ? FIRST_SPOT + go_cell_of(position, position->ko) : 0;
    board->empty_count = 0;
    board->stone_count[GO_BLACK] = board->stone_count[GO_WHITE] = 0;
    for (size_t i = 0; i < CELLS_WORDS; i++) {
        const size_t first = FIRST_SPOT + 64 * i;
        for (uint64_t rest = position->cells[GO_EMPTY].words[i]; rest; rest &= rest - 1)
            board->empties[board->empty_count++] = (uint16_t)(first + bits_lowest(rest));
        UNROLLED (unsigned side = GO_BLACK; side <= GO_WHITE; side++)
            for (uint64_t rest = position->cells[side].words[i]; rest; rest &= rest - 1) {
                add_liberties_around(board, first + bits_lowest(rest), -1);
                add_stone(board, first + bits_lowest(rest), side);
            }
    }
}

static int area_of(const Board *board, unsigned side) {
    Cells empty = {0};
    Cells touched = {0};
    for (size_t slot = 0; slot < board->empty_count; slot++) {
        const unsigned cell = board->empties[slot] - (unsigned)FIRST_SPOT;
        const bool touches = ways_to_stones(&board->spots[board->empties[slot]], side) != 0;
        cells_flip(&empty, cell);
        touched.words[cell / 64] |= (uint64_t)touches << cell % 64;
    }
    return board->stone_count[side] + cells_count(cells_flood(touched, empty));
}

int go_playout(const Go *position, Rng *rng) {
    const GoRules rules = position->rules;
    const int allowed = rules.move_limit - position->played;
    const int enough = 3 * rules.size * rules.size;
    Board board;
    set_up(&board, position);
    uint64_t draws = rng_next(rng);
    unsigned side = position->turn.side;
    unsigned passes = position->passes;
    for (int left = allowed < enough ? allowed : enough; left > 0 && passes < 2; left--) {
        /* Inlined for each colour, which makes its shifts constant. */
        const bool placed = side == GO_BLACK ? play_random_stone(&board, GO_BLACK, &draws)
                                             : play_random_stone(&board, GO_WHITE, &draws);
        passes = placed ? 0 : passes + 1;
        side ^= 1;
    }
    return go_margin_from(rules, area_of(&board, GO_BLACK) - area_of(&board, GO_WHITE));
}

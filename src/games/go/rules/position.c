#include "games/go/rules/position.h"

_Static_assert(sizeof(Go) == 168, "stored games depend on the layout");

/* A board's key is the exclusive or of its stones' keys. */
static uint64_t key_of(unsigned cell, unsigned colour) {
    return colour == GO_EMPTY ? 0 : hash_mix((2 * cell + colour + 1) * HASH_GOLDEN);
}

static uint64_t key_of_mover(GoRules rules, unsigned side) {
    return rules.ko == GO_KO_SITUATIONAL && side == GO_WHITE ? HASH_GOLDEN : 0;
}

Go go_empty(GoRules rules) {
    Go position = {.rules = rules};
    for (unsigned row = 0; row < rules.size; row++)
        for (unsigned column = 0; column < rules.size; column++)
            cells_flip(&position.cells[GO_EMPTY], go_cell_at(row, column));
    return position;
}

static inline void recolour(Go *position, unsigned cell, unsigned from, unsigned to) {
    cells_flip(&position->cells[from], cell);
    cells_flip(&position->cells[to], cell);
    position->board_key ^= key_of(cell, from) ^ key_of(cell, to);
}

void go_put(Go *position, unsigned cell, unsigned colour) {
    recolour(position, cell, go_colour_on(position, cell), colour);
}

unsigned go_most_handicap(unsigned size) {
    if (size < 7)
        return 0;
    return size == 7 || size % 2 == 0 ? 4 : GO_HANDICAP_MAX;
}

void go_put_handicap(Go *position, unsigned stones) {
    static const struct {
        uint8_t row, column;
    } stars[] = {{0, 0}, {2, 2}, {2, 0}, {0, 2}, {1, 0}, {1, 2}, {0, 1}, {2, 1}};
    const unsigned size = position->rules.size;
    const unsigned inset = size < 13 ? 2 : 3;
    const unsigned lines[] = {inset, size / 2, size - 1 - inset};
    const bool centre = stones >= 5 && stones % 2 == 1;
    for (unsigned i = 0; i < stones - centre; i++)
        go_put(position, go_cell_at(lines[stars[i].row], lines[stars[i].column]), GO_BLACK);
    if (centre)
        go_put(position, go_cell_at(lines[1], lines[1]), GO_BLACK);
    position->turn.side = GO_WHITE;
}

void go_settle(Go *position) {
    const bool over = position->passes >= 2 || position->played >= position->rules.move_limit;
    position->turn.phase = over ? PHASE_OVER : PHASE_MOVE;
}

/* Grows `*chain` through `stones` until it is whole, and then is true, unless it first shows more
 * than `most` liberties, which is 0 or 1. */
static ALWAYS_INLINE bool is_short_of_liberties(Cells *chain, Cells stones, Cells empty,
                                                unsigned most) {
    for (Cells fresh = *chain; cells_any(fresh); *chain = cells_or(*chain, fresh)) {
        const Cells around = cells_beside(*chain, cells_or(stones, empty));
        const Cells liberties = cells_and(around, empty);
        if (most == 0 ? cells_any(liberties) : cells_several(liberties))
            return false;
        fresh = cells_without(cells_and(around, stones), *chain);
    }
    return true;
}

/* Those of `suspects` whose chain is in atari, with the rest of that chain. */
static Cells ataris_among(const Go *position, Cells suspects) {
    Cells ataris = {0};
    for (unsigned cell = 0; cells_take(&suspects, &cell);) {
        Cells chain = cells_only(cell);
        if (is_short_of_liberties(&chain, position->cells[go_colour_on(position, cell)],
                                  position->cells[GO_EMPTY], 1))
            ataris = cells_or(ataris, chain);
        suspects = cells_without(suspects, chain);
    }
    return ataris;
}

static Cells stones_beside(const Go *position, Cells cells) {
    return cells_beside(cells, cells_or(position->cells[GO_BLACK], position->cells[GO_WHITE]));
}

Cells go_in_atari(const Go *position) {
    return ataris_among(position, stones_beside(position, position->cells[GO_EMPTY]));
}

/* Only a point with no empty neighbour needs a look at the chains around it. */
Cells go_playable(const Go *position, bool suicide) {
    const Cells own = position->cells[position->turn.side];
    const Cells enemies = position->cells[!position->turn.side];
    const Cells empty = position->cells[GO_EMPTY];
    const Cells open = cells_beside(empty, empty);
    Cells enclosed = cells_without(empty, open);
    if (position->ko)
        cells_flip(&enclosed, go_cell_of(position, position->ko));
    const Cells ataris = ataris_among(position, stones_beside(position, enclosed));
    const Cells helpers = suicide ? own : cells_without(own, ataris);
    return cells_or(open, cells_beside(cells_or(helpers, cells_and(enemies, ataris)), enclosed));
}

size_t go_list(const Go *position, Cells cells, Move *moves) {
    size_t count = 0;
    for (unsigned i = 0; i < CELLS_WORDS; i++)
        for (uint64_t rest = cells.words[i]; rest; rest &= rest - 1)
            moves[count++] = go_move_of(position, 64 * i + bits_lowest(rest));
    return count;
}

size_t go_game_generate(const Game *game, const State *state, Move *moves) {
    const Go *position = go_of(state);
    const size_t count = go_list(position, go_playable(position, position->rules.suicide), moves);
    moves[count] = GO_PASS;
    return count + 1;
}

/* Takes the chain on `cell` off the board if it has no liberty, and returns how many went. */
static unsigned remove_if_dead(Go *position, unsigned cell, unsigned colour) {
    Cells chain = cells_only(cell);
    unsigned removed = 0;
    if (is_short_of_liberties(&chain, position->cells[colour], position->cells[GO_EMPTY], 0))
        for (; cells_take(&chain, &cell); removed++)
            recolour(position, cell, colour, GO_EMPTY);
    return removed;
}

/* Returns the move that would retake a ko, or 0. */
static Move play_stone(Go *position, unsigned cell) {
    static const int steps[] = {-CELLS_STRIDE, -1, 1, CELLS_STRIDE};
    const unsigned side = position->turn.side;
    recolour(position, cell, GO_EMPTY, side);
    unsigned captured = 0;
    unsigned last_capture = 0;
    bool breathes = false;
    bool joins = false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const unsigned next = cell + (unsigned)steps[i];
        if (next >= 64 * CELLS_WORDS)
            continue;
        breathes |= cells_has(&position->cells[GO_EMPTY], next);
        joins |= cells_has(&position->cells[side], next);
        if (cells_has(&position->cells[!side], next)) {
            const unsigned removed = remove_if_dead(position, next, !side);
            captured += removed;
            last_capture = removed ? next : last_capture;
        }
    }
    if (position->rules.suicide && !breathes && !captured)
        remove_if_dead(position, cell, side);
    return captured == 1 && !breathes && !joins ? go_move_of(position, last_capture) : 0;
}

void go_apply(Go *position, Move move) {
    const bool passes = move == GO_PASS;
    position->ko = passes ? 0 : (uint16_t)play_stone(position, go_cell_of(position, move));
    position->passes = passes ? position->passes + 1 : 0;
    position->played++;
    position->turn.side ^= 1;
    go_settle(position);
}

uint64_t go_key(const Go *position) {
    return position->board_key ^ key_of_mover(position->rules, position->turn.side);
}

/* Only a move on the last liberty of a chain can remove stones, and so needs to be played out. */
size_t go_next_keys(const Go *position, Move moves[GO_MOVES_MAX], uint64_t keys[GO_MOVES_MAX]) {
    if (position->rules.ko == GO_KO_SIMPLE)
        return 0;
    const unsigned side = position->turn.side;
    const uint64_t unchanged = position->board_key ^ key_of_mover(position->rules, !side);
    const Cells last_liberties = cells_beside(go_in_atari(position), position->cells[GO_EMPTY]);
    Cells playable = go_playable(position, position->rules.suicide);
    size_t count = 0;
    for (unsigned cell = 0; cells_take(&playable, &cell); count++) {
        moves[count] = go_move_of(position, cell);
        keys[count] = unchanged ^ key_of(cell, side);
        if (cells_has(&last_liberties, cell)) {
            Go after = *position;
            go_apply(&after, moves[count]);
            keys[count] = go_key(&after);
        }
    }
    return count;
}

/* Empty points that both colours reach cancel out. */
int go_area(const Go *position) {
    const Cells empty = position->cells[GO_EMPTY];
    return cells_count(cells_flood(position->cells[GO_BLACK], empty)) -
           cells_count(cells_flood(position->cells[GO_WHITE], empty));
}

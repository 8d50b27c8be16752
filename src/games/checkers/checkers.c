/* The course of a game of checkers: generating moves, playing them, and the score. */
#include "games/checkers/checkers.h"

#include "engine/game/registry.h"
#include "games/common/marks.h"
#include "games/common/table.h"

enum { BATCH = 4 };

/* The mover's pieces that may go towards higher bits, and towards lower ones. */
typedef struct {
    uint64_t rising, falling, enemies, empty;
} Movers;

static inline Movers movers_of(const Checkers *position) {
    const unsigned side = position->turn.side;
    const uint64_t own = position->pieces[side];
    const uint64_t enemies = position->pieces[!side];
    const uint64_t if_white = -(uint64_t)side;
    return (Movers){own & (position->kings | ~if_white), own & (position->kings | if_white),
                    enemies, CHECKERS_BOARD & ~(own | enemies)};
}

static inline uint64_t jumpers_of(Movers movers) {
    const uint64_t enemies = movers.enemies;
    const uint64_t empty = movers.empty;
    return (movers.rising & ((enemies >> 4 & empty >> 8) | (enemies >> 5 & empty >> 10))) |
           (movers.falling & ((enemies << 4 & empty << 8) | (enemies << 5 & empty << 10)));
}

/* The diagonal steps between a square of `lower` and one of `upper`. Each is known by its lower
 * square, which is below bit 32, plus 32 if it spans 5 bits and not 4. */
static inline uint64_t steps_between(uint64_t lower, uint64_t upper) {
    return (lower & upper >> 4) | (lower & upper >> 5) << 32;
}

/* The move of each step, when rising and when falling. */
#define STEP(step, shift) ((step) % 32 * (1 + (1 << PATH_BITS)) + ((4 + (step) / 32) << (shift)))
#define RISING(step) STEP(step, PATH_BITS)
#define FALLING(step) STEP(step, 0)
static const uint16_t step_moves[2][64] = {{BITS_TABLE_64(RISING, 0)}, {BITS_TABLE_64(FALLING, 0)}};

/* Writes whole batches and keeps what it needs, because the end of a loop is mispredicted. */
static inline Move *add_steps(Move *moves, uint64_t steps, const uint16_t *move_of) {
    while (steps) {
#pragma GCC unroll 4
        for (int i = 0; i < BATCH; i++) {
            *moves = move_of[bits_lowest(steps | UINT64_C(1) << 63)];
            moves += steps != 0;
            steps &= steps - 1;
        }
    }
    return moves;
}

/* A piece on its way through a capture. */
typedef struct {
    uint64_t if_rising, if_falling; /* all bits if it may go that way; a man has no way back */
    uint64_t empty;
} Jumper;

static inline uint64_t landings_from(const Jumper *piece, unsigned from, uint64_t enemies) {
    const uint64_t rising = piece->if_rising & UINT64_C(1) << from;
    const uint64_t falling = piece->if_falling & UINT64_C(1) << from;
    return piece->empty & ((rising << 4 & enemies) << 4 | (rising << 5 & enemies) << 5 |
                           (falling >> 4 & enemies) >> 4 | (falling >> 5 & enemies) >> 5);
}

static Move *add_later_jumps(Move *moves, const Jumper *piece, uint64_t enemies, Move path,
                             unsigned shift);

/* Lists every way to finish `path`, whose last square is at `shift` and has a jump from it. */
static ALWAYS_INLINE Move *add_jumps(Move *moves, const Jumper *piece, uint64_t enemies, Move path,
                                     unsigned shift) {
    const unsigned from = (unsigned)(path >> shift);
    uint64_t landings = landings_from(piece, from, enemies);
    do {
        const unsigned to = bits_lowest(landings);
        const uint64_t left = enemies ^ UINT64_C(1) << (from + to) / 2;
        const Move longer = path | (Move)to << (shift + PATH_BITS);
        if (landings_from(piece, to, left))
            moves = add_later_jumps(moves, piece, left, longer, shift + PATH_BITS);
        else
            *moves++ = longer;
        landings &= landings - 1;
    } while (landings);
    return moves;
}

/* Most captures are a single jump, and so never pay for this call. */
static Move *add_later_jumps(Move *moves, const Jumper *piece, uint64_t enemies, Move path,
                             unsigned shift) {
    return add_jumps(moves, piece, enemies, path, shift);
}

static NEVER_INLINE size_t generate_jumps(const Checkers *position, uint64_t jumpers, Move *moves) {
    const Movers all = movers_of(position);
    Move *end = moves;
    for (; jumpers; jumpers &= jumpers - 1) {
        const unsigned from = bits_lowest(jumpers);
        const Jumper piece = {-(all.rising >> from & 1), -(all.falling >> from & 1),
                              all.empty | UINT64_C(1) << from};
        end = add_jumps(end, &piece, all.enemies, from, 0);
    }
    return (size_t)(end - moves);
}

static size_t checkers_generate(const Game *game, const State *state, Move *moves) {
    const Movers movers = movers_of(checkers(state));
    const uint64_t jumpers = jumpers_of(movers);
    if (jumpers)
        return generate_jumps(checkers(state), jumpers, moves);
    Move *end = add_steps(moves, steps_between(movers.rising, movers.empty), step_moves[0]);
    end = add_steps(end, steps_between(movers.empty, movers.falling), step_moves[1]);
    return (size_t)(end - moves);
}

static Move checkers_random_move(const Game *game, const State *state, Move *moves, Rng *rng) {
    const Movers movers = movers_of(checkers(state));
    const uint64_t jumpers = jumpers_of(movers);
    if (jumpers)
        return moves[rng_below(rng, (uint32_t)generate_jumps(checkers(state), jumpers, moves))];
    const uint64_t steps[2] = {steps_between(movers.rising, movers.empty),
                               steps_between(movers.empty, movers.falling)};
    const unsigned rising = bits_count(steps[0]);
    const unsigned rank = rng_below(rng, rising + bits_count(steps[1]));
    const bool falls = rank >= rising;
    const uint64_t chosen = falls ? steps[1] : steps[0];
    const unsigned within = rank - falls * rising;
    return step_moves[falls]
                     [ranks_are_quick ? ranks_select(chosen, within) : bits_select(chosen, within)];
}

static bool can_move(const Checkers *position) {
    const Movers movers = movers_of(position);
    return steps_between(movers.rising, movers.empty) ||
           steps_between(movers.empty, movers.falling) || jumpers_of(movers);
}

/* Sets the phase from the pieces, the side to move and the quiet moves. */
static NEVER_INLINE void checkers_settle(Checkers *position) {
    const bool goes_on = can_move(position) && position->quiet < QUIET_LIMIT;
    position->turn.phase = goes_on ? PHASE_MOVE : PHASE_OVER;
}

static bool checkers_setup(const Game *game, const OptionValue *options, State *state,
                           Error *error) {
    Checkers *position = (Checkers *)state;
    position->pieces[0] = CHECKERS_BOARD & ((UINT64_C(1) << checkers_bit_of(13)) - 1);
    position->pieces[1] = CHECKERS_BOARD & -(UINT64_C(1) << checkers_bit_of(21));
    return true;
}

static void checkers_apply(const Game *game, State *state, Move move) {
    Checkers *position = (Checkers *)state;
    const unsigned side = position->turn.side;
    const unsigned from = checkers_path_head(move);
    unsigned to = checkers_path_head(move >> PATH_BITS);
    const uint64_t jumped = to - from + 5 > 10;
    uint64_t captured = jumped << (from + to) / 2;
    for (move >>= 2 * PATH_BITS; move; move >>= PATH_BITS) {
        captured |= UINT64_C(1) << (to + checkers_path_head(move)) / 2;
        to = checkers_path_head(move);
    }
    const uint64_t start = UINT64_C(1) << from;
    const uint64_t end = UINT64_C(1) << to;
    const uint64_t was_king = position->kings >> from & 1;
    position->pieces[side] ^= start ^ end;
    position->pieces[!side] ^= captured;
    position->kings =
        (position->kings & ~(start | captured)) | (end & (-was_king | checkers_crown_row(side)));
    position->quiet = (uint8_t)((position->quiet + 1U) * (was_king & ~jumped));
    position->turn.side = !side;

    /* One step forward along one diagonal nearly always shows that the game goes on. */
    const uint64_t next = position->pieces[!side];
    const uint64_t empty = CHECKERS_BOARD & ~(next | position->pieces[side]);
    if (!((side ? next << 4 : next >> 4) & empty) || position->quiet >= QUIET_LIMIT)
        checkers_settle(position);
}

static int checkers_points(const Game *game, const State *state) {
    if (can_move(checkers(state)))
        return 0;
    return state->turn.side == 0 ? -1 : 1;
}

/* Material, the centre, men that guard the home row, and men in the far half. */
static int side_value(const Checkers *position, unsigned side) {
    const uint64_t centre = UINT64_C(0x3319800); /* 10, 11, 14, 15, 18, 19, 22 and 23 */
    const uint64_t black_half = (UINT64_C(1) << checkers_bit_of(17)) - 1;
    const uint64_t own = position->pieces[side];
    const uint64_t men = own & ~position->kings;
    return (int)(100 * bits_count(men) + 140 * bits_count(own ^ men) +
                 4 * bits_count(own & centre) + 6 * bits_count(men & checkers_crown_row(!side)) +
                 5 * bits_count(men & (side ? black_half : ~black_half)));
}

/* A lead counts for more as the board empties, so whoever is ahead trades pieces. A capture that
 * the mover is about to make counts for half of a man, since it may be answered. */
static int checkers_value(const Game *game, const State *state) {
    const int black = side_value(checkers(state), 0);
    const int white = side_value(checkers(state), 1);
    const int capture = jumpers_of(movers_of(checkers(state))) ? 50 : 0;
    return black - white + 400 * (black - white) / (black + white + 1) +
           (state->turn.side ? -capture : capture);
}

/* Checkers' positions, moves and board as text. */

static const char colours[] = "BW";

static void checkers_format_state(const Game *game, const State *state,
                                  char text[STATE_TEXT_SIZE]) {
    const Checkers *position = checkers(state);
    size_t length = 0;
    text[length++] = colours[state->turn.side];
    for (int side = 1; side >= 0; side--) {
        length += (size_t)snprintf(text + length, STATE_TEXT_SIZE - length, ":%c", colours[side]);
        for (uint64_t rest = position->pieces[side]; rest; rest &= rest - 1)
            length += (size_t)snprintf(text + length, STATE_TEXT_SIZE - length, "%s%u%s",
                                       position->kings & rest & -rest ? "K" : "",
                                       checkers_square_of(bits_lowest(rest)),
                                       rest & (rest - 1) ? "," : "");
    }
    if (position->quiet)
        snprintf(text + length, STATE_TEXT_SIZE - length, ":H%d", position->quiet);
}

static bool scan_colour(const char **at, uint8_t *side) {
    *side = scan_word(at, "W");
    return *side || scan_word(at, "B");
}

static bool place(Checkers *position, unsigned side, unsigned square, bool king, Error *error) {
    const uint64_t piece = UINT64_C(1) << checkers_bit_of(square);
    if ((position->pieces[0] | position->pieces[1]) & piece)
        return FAIL_INPUT(error, "square %u is given twice", square);
    if (!king && piece & checkers_crown_row(side))
        return FAIL_INPUT(error, "a man on %u would have been crowned; write K%u", square, square);
    position->pieces[side] |= piece;
    position->kings |= king ? piece : 0;
    return bits_count(position->pieces[side]) <= PIECES_MAX ||
           FAIL_INPUT(error, "%s has more than %d pieces", side ? "White" : "Black", PIECES_MAX);
}

/* Reads a list such as "1-4,K10,12", which may be empty. */
static bool scan_pieces(const char **at, Checkers *position, unsigned side, Error *error) {
    for (const char *ahead = *at; scan_any(&ahead, "K0123456789"); ahead = *at) {
        const bool king = scan_word(at, "K");
        unsigned first = 0;
        const bool ok = scan_number(at, 1, SQUARES, &first);
        unsigned last = first;
        if (!ok || (scan_word(at, "-") && !scan_number(at, first, SQUARES, &last)))
            return FAIL_INPUT(error, "the squares are 1 to 32");
        for (unsigned square = first; square <= last; square++)
            if (!place(position, side, square, king, error))
                return false;
        scan_word(at, ",");
    }
    return true;
}

static bool checkers_parse_state(const Game *game, const char *text, State *state, Error *error) {
    Checkers *position = (Checkers *)state;
    position->pieces[0] = position->pieces[1] = 0;
    const bool tagged = scan_word(&text, "[FEN") && scan_word(&text, "\"");
    bool ok = scan_colour(&text, &position->turn.side);
    unsigned given = 0;
    for (int list = 0; ok && list < 2; list++) {
        uint8_t side = 0;
        ok = scan_word(&text, ":") && scan_colour(&text, &side);
        if (ok && !scan_pieces(&text, position, side, error))
            return false;
        given |= 1U << side;
    }
    unsigned quiet = 0;
    if (ok && scan_word(&text, ":") &&
        !(scan_word(&text, "H") && scan_number(&text, 0, QUIET_LIMIT, &quiet)))
        return FAIL_INPUT(error, "only the quiet moves, :H0 to :H80, may follow the pieces");
    scan_word(&text, ".");
    if (!ok || given != 3 || (tagged && !scan_word(&text, "\"]")) || !scan_end(text))
        return FAIL_INPUT(error, "write the side to move and each colour's squares, with K for a "
                                 "king, as B:W21-32:B1-11,K15");
    position->quiet = (uint8_t)quiet;
    checkers_settle(position);
    return true;
}

static void checkers_format_move(const Game *game, const State *state, Move move,
                                 char text[MOVE_TEXT_SIZE]) {
    size_t length = 0;
    do {
        length += (size_t)snprintf(text + length, MOVE_TEXT_SIZE - length, "%u",
                                   checkers_square_of(checkers_path_head(move)));
        const int from = (int)checkers_path_head(move);
        if (move >>= PATH_BITS)
            text[length++] = abs(from - (int)checkers_path_head(move)) > 5 ? 'x' : '-';
    } while (move);
}

static bool checkers_parse_move(const Game *game, const State *state, const char *text, Move *move,
                                Error *error) {
    const char *at = text;
    unsigned length = 0;
    unsigned square = 0;
    *move = 0;
    while (length < PATH_MAX_SQUARES) {
        const char *next = at;
        if (length > 0)
            scan_any(&next, "-x:");
        if (!scan_number(&next, 1, SQUARES, &square))
            break;
        *move |= (Move)checkers_bit_of(square) << PATH_BITS * length++;
        at = next;
    }
    if (length < 2 || !scan_end(at))
        return FAIL_INPUT(error,
                          "\"%.60s\" is not a move; write squares from 1 to 32, as 11-15 or "
                          "9x18x27",
                          text);
    if (length > 2 || !checkers_check(game, state, *move))
        return true;
    /* Game records often give only the ends of a multiple jump: 9x27 for 9x18x27. */
    Move moves[CHECKERS_MOVES_MAX];
    const Move ends = *move;
    unsigned matches = 0;
    for (size_t i = checkers_generate(game, state, moves); i-- > 0;) {
        const Move last = moves[i] >> bits_highest(moves[i]) / PATH_BITS * PATH_BITS;
        if ((checkers_path_head(moves[i]) | last << PATH_BITS) == ends) {
            *move = moves[i];
            matches++;
        }
    }
    return matches < 2 || FAIL_INPUT(error, "\"%.60s\" can be played in %u ways; give every square",
                                     text, matches);
}

/* The board, and its square numbers beside it. */
static void checkers_draw(const Game *game, const State *state, Text *picture) {
    for (unsigned row = 0; row < 8; row++) {
        const int indent = row % 2 ? 0 : 2;
        text_format(picture, "| %*s", indent, "");
        for (unsigned square = 4 * row + 1; square <= 4 * row + 4; square++) {
            const unsigned bit = checkers_bit_of(square);
            const char *symbols = checkers(state)->kings >> bit & 1 ? colours : "bw";
            text_format(picture, "%c%s", marks_symbol(checkers(state)->pieces, bit, symbols, '.'),
                        square % 4 ? "   " : "");
        }
        text_format(picture, "%*s |  %*s", 2 - indent, "", indent, "");
        for (unsigned square = 4 * row + 1; square <= 4 * row + 4; square++)
            text_format(picture, "%4u", square);
        text_add_char(picture, '\n');
    }
}

static BoardShape checkers_board(const Game *game, const State *state,
                                 int8_t cells[BOARD_SIZE_MAX]) {
    const Checkers *position = checkers(state);
    const unsigned side = state->turn.side;
    memset(cells, 0, 64);
    memset(cells + 64, position->quiet, 64);
    for (unsigned i = 0; i < SQUARES; i++) {
        const unsigned bit = checkers_bit_of(side ? i + 1 : SQUARES - i);
        cells[2 * i + (i / 4 % 2 == 0)] = (int8_t)(marks_seen(position->pieces, bit, side) *
                                                   (position->kings >> bit & 1 ? 2 : 1));
    }
    return (BoardShape){{2, 8, 8}};
}

GAME_LOOPS(checkers_game)

const Game checkers_game = {
    .name = "checkers",
    .summary = "English draughts: forced captures, and kings that step one square",
    .instructions =
        "Leave your opponent without a move. Black (b) moves first. A man steps diagonally\n"
        "forward, or jumps over an enemy piece to capture it. You must capture if you can, and\n"
        "go on jumping with that piece while it can. A man that reaches the far row stops and\n"
        "becomes a king (B or W), which also goes backward. After 40 moves by each side with\n"
        "no capture and no move of a man, the game is a draw.\n"
        "Write a move by its squares: 11-15, or 9x18x27 for jumps.\n",
    .state_size = sizeof(Checkers),
    .most_moves = CHECKERS_MOVES_MAX,
    .most_points = 1,
    REQUIRED_ENTRIES(checkers),
    .random_move = checkers_random_move,
    .candidates = checkers_candidates,
    .value = checkers_value,
    .loops = checkers_game_loops,
};

GAME_MODULE(checkers, .judge = "minimax:depth=8", .clear_lead = 150);

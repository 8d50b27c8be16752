/* The heuristic: material, where the pieces stand, and the capture that the mover has in hand. */
#include "games/chess/rules/attacks.h"

enum { FULL_FORCE = 62, VALUE_CAP = 9000 };

static const int worths[] = {
    [PAWN] = 100, [KNIGHT] = 310, [BISHOP] = 325, [ROOK] = 505, [QUEEN] = 950};

/* One side's pieces, by kind. */
typedef struct {
    uint64_t pieces[KING + 1];
    uint64_t all;
} Army;

/* What a side has, and the squares that each kind of its pieces attacks. */
typedef struct {
    int material, placement;
    uint64_t attacks[KING + 1];
} Assets;

static ALWAYS_INLINE int count_of(uint64_t set) {
    return (int)bits_count(set);
}

static ALWAYS_INLINE uint64_t seen_by(unsigned side, uint64_t squares) {
    return side == WHITE ? squares : __builtin_bswap64(squares);
}

static ALWAYS_INLINE Army army_of(const Chess *position, unsigned side) {
    const uint64_t own = position->sides[side];
    const uint64_t queens = position->diagonals & position->straights;
    return (Army){{own & position->pawns, own & position->knights,
                   own & position->diagonals & ~queens, own & position->straights & ~queens,
                   own & queens, own & chess_kings(position)},
                  own};
}

/* From 0 in a corner to 6 on the four middle squares. */
static ALWAYS_INLINE int centrality(unsigned square) {
    return 7 - (abs(2 * (int)(square % 8) - 7) + abs(2 * (int)(square / 8) - 7)) / 2;
}

/* Every square lower down the board than one of `squares`, on its file. */
static ALWAYS_INLINE uint64_t beneath(uint64_t squares) {
    squares = squares >> 8 | squares >> 16;
    squares |= squares >> 16;
    return squares | squares >> 32;
}

/* Both sets are as the owner of `pawns` sees the board. `force` is what the enemy has left. */
static ALWAYS_INLINE int pawn_placement(uint64_t pawns, uint64_t enemy_pawns, int force) {
    const uint64_t centre = UINT64_C(0x0000001818000000);
    const uint64_t near_centre = UINT64_C(0x00003C3C3C180000);
    int value = 14 * count_of(pawns & centre) + 8 * count_of(pawns & near_centre) -
                14 * count_of(pawns & beneath(pawns));
    const uint64_t stopped =
        beneath(enemy_pawns) | beneath(attack_by_pawns(BLACK, enemy_pawns) << 8);
    for (; pawns; pawns &= pawns - 1) {
        const int rank = (int)bits_lowest(pawns) / 8;
        const int urge = pawns & -pawns & stopped ? 5 * rank : 4 * rank * rank;
        value += urge * (FULL_FORCE + 16 - force) / (FULL_FORCE + 16);
    }
    return value;
}

/* A king hides behind pawns on a wing while the enemy has force, and then heads for the middle. */
static ALWAYS_INLINE int king_placement(unsigned king, uint64_t pawns, int force) {
    const uint64_t wings = 0xC7;
    const int shelter = 25 * (int)(wings >> king & 1) - 18 * (int)(king / 8) +
                        9 * count_of(attack_reach(king)->king & pawns);
    return (shelter * force + 9 * centrality(king) * (FULL_FORCE - force)) / FULL_FORCE;
}

/* The pieces other than pawns, in halves of a pawn, and at most what a game starts with. */
static ALWAYS_INLINE int force_of(const Army *army) {
    const int force = 6 * count_of(army->pieces[KNIGHT] | army->pieces[BISHOP]) +
                      10 * count_of(army->pieces[ROOK]) + 18 * count_of(army->pieces[QUEEN]);
    return force < FULL_FORCE ? force : FULL_FORCE;
}

static ALWAYS_INLINE uint64_t attacks_of(Piece piece, unsigned square, uint64_t occupied) {
    if (piece == KNIGHT)
        return attack_reach(square)->knight;
    return (piece == ROOK ? 0 : attack_diagonally(square, occupied)) |
           (piece == BISHOP ? 0 : attack_straight(square, occupied));
}

static ALWAYS_INLINE Assets assets_of(unsigned side, const Army *own, const Army *enemy) {
    static const int per_move[] = {[KNIGHT] = 3, [BISHOP] = 3, [ROOK] = 2, [QUEEN] = 1};
    static const int per_centrality[] = {[KNIGHT] = 6, [BISHOP] = 3, [ROOK] = 1, [QUEEN] = 0};
    const uint64_t pawns = seen_by(side, own->pieces[PAWN]);
    const int force = force_of(enemy);
    Assets assets = {
        .material = worths[PAWN] * count_of(pawns) + 30 * (count_of(own->pieces[BISHOP]) > 1),
        .placement = pawn_placement(pawns, seen_by(side, enemy->pieces[PAWN]), force) +
                     king_placement(bits_lowest(seen_by(side, own->pieces[KING])), pawns, force),
        .attacks = {[PAWN] = attack_by_pawns(side, own->pieces[PAWN]),
                    [KING] = attack_reach(bits_lowest(own->pieces[KING]))->king},
    };
    UNROLLED (Piece piece = KNIGHT; piece <= QUEEN; piece++)
        for (uint64_t rest = own->pieces[piece]; rest; rest &= rest - 1) {
            const unsigned square = bits_lowest(rest);
            const uint64_t attacks = attacks_of(piece, square, own->all | enemy->all);
            assets.attacks[piece] |= attacks;
            assets.material += worths[piece];
            assets.placement += per_move[piece] * count_of(attacks & ~own->all) +
                                per_centrality[piece] * centrality(square);
        }
    return assets;
}

/* The most that one capture gains, if a defended piece costs the cheapest of its attackers. Without
 * this a search of fixed depth ends each line by grabbing something that is defended. */
static ALWAYS_INLINE int best_capture(const Assets *mover, const Assets *waiter, const Army *prey) {
    uint64_t attacked = 0;
    uint64_t defended = 0;
    UNROLLED (Piece piece = PAWN; piece <= KING; piece++) {
        attacked |= mover->attacks[piece];
        defended |= waiter->attacks[piece];
    }
    int best = 0;
    for (Piece victim = PAWN; victim <= QUEEN; victim++) {
        if (prey->pieces[victim] & attacked & ~defended)
            best = worths[victim];
        for (Piece attacker = PAWN; attacker < victim; attacker++)
            if (prey->pieces[victim] & mover->attacks[attacker] &&
                worths[victim] - worths[attacker] > best)
                best = worths[victim] - worths[attacker];
    }
    return best;
}

/* To mate a king that has little help, drive it to the edge and bring one's own king up. */
static ALWAYS_INLINE int hunt(const Army *hunter, const Army *hunted) {
    if (force_of(hunted) > 6 || force_of(hunter) < force_of(hunted) + 10)
        return 0;
    const int king = (int)bits_lowest(hunter->pieces[KING]);
    const int quarry = (int)bits_lowest(hunted->pieces[KING]);
    const int distance = abs(king % 8 - quarry % 8) + abs(king / 8 - quarry / 8);
    return 14 * (14 - distance) + 16 * (6 - centrality((unsigned)quarry));
}

static ALWAYS_INLINE int value_of(const Chess *position) {
    const Army white = army_of(position, WHITE);
    const Army black = army_of(position, BLACK);
    const Assets whites = assets_of(WHITE, &white, &black);
    const Assets blacks = assets_of(BLACK, &black, &white);
    const int capture = position->turn.side == WHITE ? best_capture(&whites, &blacks, &black)
                                                     : -best_capture(&blacks, &whites, &white);
    /* A capture counts for a little less than its worth, so that making it is progress. */
    const int value = whites.material + whites.placement + hunt(&white, &black) -
                      (blacks.material + blacks.placement + hunt(&black, &white)) +
                      capture * (chess_in_check(position) ? 4 : 7) / 8;
    /* A lead fades as the draw by fifty moves comes nearer. */
    const int faded = value * (3 * CHESS_QUIET_LIMIT - position->quiet) / (3 * CHESS_QUIET_LIMIT);
    return faded > VALUE_CAP ? VALUE_CAP : faded < -VALUE_CAP ? -VALUE_CAP : faded;
}

CPU_MODERN static int value_modern(const Chess *position) {
    return value_of(position);
}

int chess_game_value(const Game *game, const State *state) {
    return cpu_is_modern() ? value_modern(chess(state)) : value_of(chess(state));
}

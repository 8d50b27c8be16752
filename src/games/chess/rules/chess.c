/* Chess as a Game. The rules themselves are behind position.h. */
#include "games/chess/rules/notation.h"
#include "games/common/marks.h"
#include "games/common/table.h"

#include <assert.h>

static_assert(sizeof(Chess) == 64 && sizeof(Chess) <= STATE_SIZE_MAX, "a position has no padding");
static_assert(+FEN_SIZE <= STATE_TEXT_SIZE && +NOTATION_SIZE <= MOVE_TEXT_SIZE, "the texts fit");

static const Option chess_options[] = {
    {"variant", OPTION_CHOICE, "standard",
     .choices = (const char *const[]){"standard", "960", NULL},
     .help = "960 shuffles the back rank for each pair of games"},
    {0},
};

static bool chess_game_setup(const Game *game, const OptionValue *options, State *state,
                             Error *error) {
    *(Chess *)state = chess_start(CHESS_USUAL_START, options[0].integer == 1);
    return true;
}

static void deal(const Game *game, State *state, Rng *rng) {
    if (chess(state)->is_960)
        *(Chess *)state = chess_start(rng_below(rng, CHESS_STARTS), true);
}

static size_t chess_game_generate(const Game *game, const State *state, Move *moves) {
    return chess_generate(chess(state), moves);
}

static const char *chess_game_check(const Game *game, const State *state, Move move) {
    return chess_check(chess(state), move);
}

static void chess_game_apply(const Game *game, State *state, Move move) {
    chess_apply((Chess *)state, move);
}

static int chess_game_points(const Game *game, const State *state) {
    if (chess_ending(chess(state)) != CHESS_CHECKMATE)
        return 0;
    return state->turn.side == WHITE ? -1 : 1;
}

static unsigned ending(const Game *game, const State *state) {
    return chess_ending(chess(state)) - CHESS_CHECKMATE;
}

/* A bare king only draws when the other side's flag falls. */
static bool can_win(const Game *game, const State *state, unsigned side) {
    return (chess(state)->sides[side] & ~chess_kings(chess(state))) != 0;
}

static unsigned moves_made(const Game *game, const State *state) {
    return chess(state)->move_number - 1U;
}

static bool made_progress(const Game *game, const State *state) {
    return chess(state)->quiet == 0;
}

static uint64_t key(const Game *game, const State *state) {
    return chess_repetition_key(chess(state));
}

static void chess_game_format_state(const Game *game, const State *state,
                                    char text[STATE_TEXT_SIZE]) {
    fen_format(chess(state), FEN_SHREDDER, text);
}

static bool chess_game_parse_state(const Game *game, const char *text, State *state, Error *error) {
    return fen_parse(text, chess(state)->is_960, (Chess *)state, error);
}

static void chess_game_format_move(const Game *game, const State *state, Move move,
                                   char text[MOVE_TEXT_SIZE]) {
    notation_format_uci(chess(state), move, text);
}

static bool chess_game_parse_move(const Game *game, const State *state, const char *text,
                                  Move *move, Error *error) {
    return notation_parse(chess(state), text, move, error);
}

static BoardShape chess_game_board(const Game *game, const State *state,
                                   int8_t cells[BOARD_SIZE_MAX]) {
    const Chess *position = chess(state);
    const unsigned side = state->turn.side;
    for (unsigned cell = 0; cell < 64; cell++) {
        const unsigned square = side == WHITE ? cell ^ 56 : cell;
        const unsigned owner = position->sides[BLACK] >> square & 1;
        const int8_t sign = marks_seen(position->sides, square, side);
        const bool castles = square / 8 == 7 * owner && position->castling[owner] >> square % 8 & 1;
        cells[cell] = (int8_t)(sign * (int)(chess_piece_on(position, square) + 1));
        cells[64 + cell] = (int8_t)(sign * castles);
        cells[128 + cell] = (int8_t)(square > 0 && square == position->en_passant);
        cells[192 + cell] = (int8_t)(position->quiet < INT8_MAX ? position->quiet : INT8_MAX);
    }
    return (BoardShape){{4, 8, 8}};
}

GAME_LOOPS(chess_game)

const Game chess_game = {
    .name = "chess",
    .summary = "chess and Chess960, with every draw applied at once",
    .instructions =
        "Checkmate the enemy king. White (KQRBNP) moves first, against Black (kqrbnp). The game\n"
        "is drawn at once by stalemate, by the third occurrence of a position, by 50 moves of\n"
        "each side with no capture and no pawn's move, or when neither side has enough to mate.\n"
        "Write a move by its squares, as e2e4 or e7e8q, or as in a book: Nf3, exd5, e8=Q.\n"
        "Castle with O-O or O-O-O, or by squares: e1g1, but in Chess960 the king's square and\n"
        "then the rook's.\n",
    .options = chess_options,
    .state_size = sizeof(Chess),
    .most_moves = CHESS_MOVES_MAX,
    .most_points = 1,
    .large = true,
    .moves_past_draws = true,
    REQUIRED_ENTRIES(chess_game),
    .deal = deal,
    .candidates = chess_game_candidates,
    .ending = ending,
    .endings = chess_ending_names + CHESS_CHECKMATE,
    .can_win = can_win,
    .moves_made = moves_made,
    .made_progress = made_progress,
    .count = chess_game_count,
    .repetition = REPETITION_THIRD_DRAWS,
    .key = key,
    .value = chess_game_value,
    .winning_value = 1000,
    .loops = chess_game_loops,
};

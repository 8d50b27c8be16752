#include "engine/game/registry.h"

#include "cli/command.h"
#include "engine/referee/strategy.h"
#include "games/chess/pgn.h"
#include "games/chess/rules/position.h"

EMBED_TEXT(chess_script, "src/games/chess/board.js");

static const char traps[] =
    "4r1k1/8/8/8/8/8/3b4/R3K2R w KQ - 0 1 # a double check, so no castling\n"
    "8/8/8/K2pP2r/8/8/8/7k w - d6 0 2 # a pawn that may not capture en passant\n"
    "8/8/2k5/3pP3/4K3/8/8/8 w - d6 0 2 # en passant as a way out of check\n"
    "1n5k/P7/8/8/8/1q6/8/K7 w - - 0 1 # every move is a promotion\n";

static const Accessories chess_accessories = {
    .game = &chess_game,
    .record_format = &pgn_format,
    .book_format = chess_book_format,
    .traps = traps,
    .expert = "minimax",
    .pasted_results = true,
    .script = chess_script,
    .judge = "uci:stockfish",
    .clear_lead = 300,
};

extern const Strategy uci_strategy;
extern const Command fastchess_command;

const Module chess_module = {
    .game = &chess_accessories, .strategies = {&uci_strategy}, .commands = {&fastchess_command}};

#include "engine/game/accessories.h"

#include "backgammon/mat.h"
#include "backgammon/td/analysis.h"
#include "backgammon/td/luck.h"
#include "base/embed.h"
#include "classroom/class_format.h"

EMBED_TEXT(backgammon_board, "src/backgammon/board.js");

static const char traps[] = "8N4ZAAbg/xMAIA 6-2 # only one way to play both dice\n"
                            "/H8AAwD/PwAAIA 6-5 # either die, but not both\n"
                            "YAAAEAEAAAAAAA 4-2 # bearing off, in either order\n"
                            "4P8DADBEAAAAAA 5-5 # no move\n"
                            "YAAAOAAAAAAAAA 1-1 # over after three steps\n";

static const uint8_t *checkers(const State *state, int side) {
    return backgammon(state)->checkers[side];
}

const Accessories backgammon_accessories = {
    .game = &backgammon_game,
    .json_format = &class_format,
    .record_format = &mat_format,
    .luck_meter = &td_luck_meter,
    .board = backgammon_board,
    .judge = "td",
    .clear_lead = 100,
    .analyser = &td_analyser,
    .double_win = "gammon",
    .triple_win = "backgammon",
    .traps = traps,
    .expert = "td",
    .checkers = checkers,
    .trained = true,
};

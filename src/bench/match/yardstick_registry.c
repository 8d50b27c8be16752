
#include "bench/match/yardstick.h"

/* A player is listed when it is released, and its line never changes. The first line that fits
 * counts. */
const Yardstick yardstick_registry[] = {
    {"random", "connect-four", EVERY_GAME, 200, 0x380F81AB69D9CC79},
    {"mcts:sims=50", "go:size=5", THIS_GAME, 60, 0xA1A3B2803A9ACFCD},
    {"mcts:sims=200", "tic-tac-toe", EVERY_GAME, 20, 0x997840DC7F86C849},
    {"perfect", "nim", EVERY_GAME, 200, 0xA8BDC932383EF297},
    {"bop", "backgammon", THIS_GAME, 200, 0x74CE631BDEFBC41D},
    {"td", "backgammon", THIS_GAME, 60, 0xED9F1DDEFBA117FF},
    {"greedy", "backgammon", THIS_GAME, 200, 0x60040A2C958ECD05},
    {"greedy", "checkers", THIS_GAME, 200, 0x944CCB403CC9AB64},
    {"greedy", "chopsticks", THIS_GAME, 200, 0x28BB8F45700F59BB},
    {"greedy", "connect-four", THIS_GAME, 200, 0x3E27658A94D0E700},
    {"greedy", "go:size=7", THIS_GAME, 200, 0x368370922B111F35},
    {"greedy", "kalah", THIS_GAME, 200, 0x951D4CF0CEB841B7},
    {"greedy", "nim", THIS_GAME, 200, 0x647A7970526F743E},
    {"greedy", "stonehenge", THIS_GAME, 200, 0x32129BF072B5A172},
    {"greedy", "subtract-square", THIS_GAME, 200, 0x1E64E33133A2ADDD},
    {"greedy", "tic-tac-toe", THIS_GAME, 200, 0xC8E3F7ADDF16A61F},
    {"minimax:depth=1", "backgammon", THIS_GAME, 60, 0x1171BD39C66526E1},
    {"minimax:depth=3", "checkers", THIS_GAME, 60, 0x1097C3CF77DF8DE2},
    {"minimax:depth=3", "chopsticks", THIS_GAME, 60, 0x89F24BBA43ACDBB4},
    {"minimax:depth=3", "connect-four", THIS_GAME, 60, 0xDA5E14184FEA6FE0},
    {"minimax:depth=2", "go:size=5", THIS_GAME, 60, 0x48B634737475169B},
    {"minimax:depth=3", "kalah", THIS_GAME, 60, 0x39249EB6B6EF60EF},
    {"minimax:depth=3", "nim", THIS_GAME, 60, 0x4AD2E04D9AEB53EC},
    {"minimax:depth=3", "stonehenge", THIS_GAME, 60, 0xE053E42BBA6E3BBD},
    {"minimax:depth=3", "subtract-square", THIS_GAME, 60, 0x9ADFF5A99FCE33B1},
    {"minimax:depth=3", "tic-tac-toe", THIS_GAME, 60, 0xFF050CCE38A8A275},
    {0},
};

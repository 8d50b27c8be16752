/* `uci:COMMAND`: a chess engine. */
#include "engine/players/shell.h"
#include "games/chess/uci/engine.h"
#include "games/chess/uci/manners.h"
#include "games/chess/uci/server.h"

const Strategy uci_strategy = {
    .name = "uci",
    .serve = uci_serve,
    .summary = "a chess engine that speaks UCI; see --tc and --option",
    .game = "chess",
    .argument = "COMMAND",
    .outside = true,
    .separate = true,
    .takes_options = true,
    .whole_options = true,
    .needs_control = true,
    .inspect = shell_inspect,
    .prepare = uci_engine_prepare,
    .release = uci_engine_release,
    .create = uci_engine_create,
    .try_manners = uci_try_manners,
};

#include "engine/protocols/json/bot.h"
#include "cli/flags/player_flags.h"
#include "engine/protocols/json/service.h"
#include "process/net.h"

#include <unistd.h>

/* The address is an operand, so that --connect can also stand alone. */
static bool serve(const Args *args, Bot *bot, int output, Error *error) {
    if (!args_has(args, "connect"))
        return service_run(STDIN_FILENO, output, bot_answer, bot, error);
    int socket = bot_connect(args->operand_count ? args->operands[0] : "-", STDIN_FILENO, error);
    const bool ok = socket >= 0 && service_run(socket, socket, bot_answer, bot, error);
    net_close(&socket);
    return ok;
}

static Status bot_run(const Args *args, Error *error) {
    Bot bot = {.player = args_required(args, "player", error)};
    uint64_t seed = 0;
    if (!bot.player || !args_seed(args, &seed, error) ||
        !player_flags_settings(args, &bot.settings, error))
        return status_of(error);
    if (args->operand_count && !args_has(args, "connect")) {
        error_set(error, ERROR_INPUT, "bot does not expect \"%.60s\" without --connect",
                  args->operands[0]);
        return status_of(error);
    }
    bot.seeds = rng_seeded(seed);
    /* A referee of the class may refuse a name reply with a second key. */
    if (args_has(args, "extras") || getenv("ARENA_GAME"))
        bot.wants = WANTS_GAME | WANTS_POINTS | (args_has(args, "seed") ? 0 : WANTS_SEED);
    const int output = player_flags_reserve_stdout();
    const bool ok =
        bot_open(&bot, player_flags_game_spec(args), error) && serve(args, &bot, output, error);
    bot_close(&bot);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag bot_flags[] = {
    {"name", "TEXT", "the name that it gives (default: the player's)"},
    {"connect", NULL, "play over TCP, at HOST:PORT or else at the {\"host\", \"port\"} on stdin"},
    {"extras", NULL, "ask the caller for the game and its seeds (default: if arena started it)"},
    {0},
};

const Command bot_command = {
    .name = "bot",
    .operands = "[HOST:PORT]",
    .most_operands = 1,
    .summary = "let any player speak the JSON protocol, on stdin and stdout or over TCP",
    .example = "arena bot --player greedy --connect localhost:8000",
    .flags = {player_flags, bot_flags},
    .seats_players = true,
    .run = bot_run,
};

#include "bench/runner/bot_server.h"
#include "cli/flags.h"
#include "engine/game/registry.h"
#include "engine/players/json/format.h"
#include "process/net.h"
#include "process/stream.h"

/* The kind of player that speaks it. */
static const Strategy *find_protocol(const Args *args, Error *error) {
    static const Strategy json = {.name = "json", .serve = bot_serve};
    const char *name = args_text_or(args, "protocol", json.name);
    const Strategy *speaker = str_same_name(name, json.name) ? &json : strategy_of_spec(name);
    if (speaker && speaker->serve)
        return speaker;
    Suggestion suggestion = {.typed = name};
    suggest_offer(&suggestion, json.name);
    for (const Strategy *const *strategy = strategy_registry; *strategy; strategy++)
        if ((*strategy)->serve)
            suggest_offer(&suggestion, (*strategy)->name);
    error_set(error, ERROR_INPUT, "unknown protocol \"%.60s\"", name);
    suggest_hint(&suggestion, error);
    return NULL;
}

/* A protocol that is made for one game needs no --game, and takes no other. */
static bool open_bot(const Args *args, const Strategy *protocol, Bot *bot, Error *error) {
    const char *only = protocol->game;
    const bool told = args_has(args, "game") || getenv("ARENA_GAME");
    Rules rules;
    return args_rules(args, only && !told ? only : player_flags_game_spec(args), &rules, error) &&
           bot_open(bot, &rules, error) &&
           (!only || game_is_built_in(rules.game, only) ||
            FAIL_INPUT(error, "the protocol %s is for %s, not %s", protocol->name, only,
                       bot->rules.game->name));
}

/* On stdin. */
static int connect_as_told(Error *error) {
    static const char shape[] = "{\"host\": string, \"port\": number}";
    json_auto_t *config = service_read_one(STDIN_FILENO, shape, error);
    const char *host = json_string_value(lenient_member(config, "host"));
    uint16_t port = 0;
    const bool ok = config && (host || lenient_expected(shape, config, error)) &&
                    lenient_read_setting(config, "port", 1, UINT16_MAX, &port, error);
    return ok ? net_connect(host, port, NET_PATIENCE, error) : -1;
}

/* The address is an operand, so that --connect can also stand alone. */
static bool serve(const Args *args, const Strategy *protocol, Bot *bot, int output, Error *error) {
    if (!args_has(args, "connect"))
        return protocol->serve(bot, STDIN_FILENO, output, error);
    AUTO_CLOSE const int socket = args->operand_count && !str_equal(args->operands[0], "-")
                                      ? net_connect_to(args->operands[0], NULL, NET_PATIENCE, error)
                                      : connect_as_told(error);
    return socket >= 0 && protocol->serve(bot, socket, socket, error);
}

static Status bot_run(const Args *args, Error *error) {
    Bot bot = {.player = args_required(args, "player", error)};
    uint64_t seed = 0;
    const Strategy *protocol = bot.player ? find_protocol(args, error) : NULL;
    if (!protocol || !args_seed(args, &seed, error) ||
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
        open_bot(args, protocol, &bot, error) && serve(args, protocol, &bot, output, error);
    bot_close(&bot);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag bot_flags[] = {
    {"name", "TEXT", "the name that it gives (default: the player's)"},
    {"protocol", "json|uci|gtp", "what it speaks (default: json)"},
    {"connect", NULL, "play over TCP, at HOST:PORT or else at the {\"host\", \"port\"} on stdin"},
    {"extras", NULL, "ask the caller for the game and its seeds (default: if arena started it)"},
    {0},
};

const Command bot_command = {
    .name = "bot",
    .group = TO_SERVE,
    .operands = "[HOST:PORT]",
    .summary = "let any player speak a protocol, on stdin and stdout or over TCP",
    .example = "arena bot --player greedy --connect localhost:8000",
    .flags = {player_flags, bot_flags},
    .seats_players = true,
    .run = bot_run,
};

/* `arena turn`: one player's move in a position that the flags give, or in each one on stdin. */
#include "cli/flags.h"
#include "engine/players/json/format.h"
#include "engine/players/json/protocol.h"
#include "engine/referee/guard.h"
#include "process/stream.h"

#include <errno.h>

typedef struct {
    LonePlayer *seat;
    Rng seeds;
} TurnDriver;

static bool answer_request(void *context, const json_t *request, Text *answer, Error *error) {
    TurnDriver *driver = context;
    const Rules *rules = driver->seat->entrant->rules;
    Message situation;
    unsigned side = 0;
    Move move = 0;
    if (json_array_size(request) != 3)
        return lenient_expected("[board, color, dice]", request, error);
    if (!format_read_color(json_array_get(request, 1), &side, error) ||
        !protocol_read_position(json_array_get(request, 0), json_array_get(request, 2), rules, side,
                                &situation, error))
        return false;
    if (protocol_add_move_after_end(rules->game, &situation, answer))
        return true;
    if (!lone_player_advise(driver->seat, &(Request){.state = &situation.state},
                            rng_next(&driver->seeds) & SEED_MAX, &move, error))
        return false;
    format_of(rules->game)->add_move(rules->game, &situation.state, move, answer);
    return true;
}

static bool answer_flags(const Args *args, TurnDriver *driver, int output, Error *error) {
    AUTO(GameRecord) record = {0};
    if (!position_in_rules(args, driver->seat->entrant->rules, &record, error))
        return false;
    if (record_is_over(&record))
        return FAIL_INPUT(error, "the game is over in that position, so there is no move to make");
    if (record.state.turn.phase != PHASE_MOVE)
        return FAIL_INPUT(error, "the move depends on the roll; add --dice");
    const Request request = request_of_record(&record);
    Reply reply;
    if (!lone_player_ask(driver->seat, &request, rng_next(&driver->seeds) & SEED_MAX, &reply,
                         error))
        return false;
    const MoveText move =
        reply.resigns ? (MoveText){"resign"} : move_text(record.game, &record.state, reply.move);
    AUTO_FREE char *json = json_to_line(
        json_pack("{so so so}", "move", json_from_text(reply.resigns ? NULL : move.text), "score",
                  reply.scored ? json_integer(reply.score) : json_null(), "depth",
                  reply.depth > 0 ? json_integer(reply.depth) : json_null()));
    return dprintf(output, "%s\n", args_has(args, "json") ? json : move.text) >= 0 ||
           FAIL_SYSTEM(error, "cannot write the output: %s", strerror(errno));
}

static Status turn_run(const Args *args, Error *error) {
    const char *player = args_required(args, "player", error);
    const int output = player_flags_reserve_stdout();
    EntrantSettings settings;
    Rules rules;
    uint64_t seed = 0;
    if (!player || !args_seed(args, &seed, error) ||
        !player_flags_settings(args, &settings, error) ||
        !args_rules(args, player_flags_game_spec(args), &rules, error))
        return status_of(error);
    AUTO(LonePlayer) seat = {0};
    TurnDriver driver = {&seat, rng_seeded(seed)};
    const bool by_flags =
        args_has(args, "position") || args_has(args, "after") || args_has(args, "dice");
    const bool ok = lone_player_open(&seat, player, &rules, &settings, error) &&
                    (by_flags ? answer_flags(args, &driver, output, error)
                              : service_run(STDIN_FILENO, output, answer_request, &driver, error));
    return ok ? STATUS_DONE : status_of(error);
}

const Command turn_command = {
    .name = "turn",
    .group = TO_SERVE,
    .summary = "print a player's turn for a position, or for each [board, color, dice] on stdin",
    .example = "arena turn --player greedy < input1.json",
    .flags = {player_flags, (const Flag[]){FLAGS_OF_POSITION, FLAG_JSON, {0}}},
    .seats_players = true,
    .run = turn_run,
};

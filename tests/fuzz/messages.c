/* The target for JSON from outside: the protocol in both directions, and the class's formats. The
 * first line is a game's spec, and the rest a stream of values. */
#include "base/str.h"
#include "classroom/classroom.h"
#include "engine/players/json/protocol.h"
#include "fuzz/fuzz.h"
#include "process/stream.h"

static void read_as_reply(const json_t *value, const Game *game, const State *state) {
    Violation violation;
    Reply reply = {0};
    Greeting greeting = {0};
    AUTO(Text) info = {0};
    protocol_read_name(value, game, &greeting, &violation);
    free(greeting.name);
    protocol_read_id(value, &(uint64_t){0}, &violation);
    protocol_read_unavailable(value);
    protocol_read_okay(value, "start-game", &violation);
    if (protocol_read_turn(value, game, state, &reply, &info, &violation) &&
        !game_check(game, state, reply.move))
        game_after(game, &(State){0}, state, reply.move);
}

/* A turn that is asked for is the one that later replies answer. */
static void read_as_request(const json_t *value, const Rules *rules, State *state) {
    Message request;
    if (!protocol_read_message(value, rules, state->turn.side, &request, &(Error){0}) ||
        request.kind != MESSAGE_TURN)
        return;
    Text line = {0};
    if (!protocol_add_move_after_end(rules->game, &request, &line) &&
        request.state.turn.phase == PHASE_MOVE) {
        *state = request.state;
        Move *moves = game_new_moves(rules->game);
        GameRecord record = record_new(rules->game);
        Clocks clocks;
        Request turn = {.state = state};
        if (extras_read_history(request.history, rules, state, &record, &(Error){0}))
            turn = request_of_record(&record);
        if (extras_read_clocks(request.clocks, state->turn.side, &clocks, &(Error){0}))
            turn.clocks = &clocks;
        protocol_write_turn(
            rules->game, &turn, moves,
            (Address){&line, WANTS_CLOCKS | WANTS_HISTORY | WANTS_BOARD | WANTS_MANY, 7});
        record_free(&record);
        free(moves);
    }
    text_free(&line);
}

static void read_every_way(const json_t *value, Rules *rules, State *state) {
    Error error;
    read_as_reply(value, rules->game, state);
    read_as_request(value, rules, state);
    host_read_config(value, &(HostConfig){0}, &error);
    Text answer = {0};
    if (str_equal(rules->game->name, "backgammon"))
        class_answer_referee(rules, value, &answer, &error);
    text_free(&answer);
}

/* The values that come out when the bytes arrive `step` at a time, then whether all was well. */
static json_t *cut_values(const char *bytes, size_t size, size_t step) {
    json_t *values = json_array();
    Stream stream = {.by_lines = size % 2, .batched = size % 3 == 0};
    for (StreamStatus status = STREAM_MORE; status == STREAM_MORE || status == STREAM_READY;) {
        json_t *value = NULL;
        status = stream_next(&stream, &value, &(Error){0});
        if (status == STREAM_MORE) {
            const size_t fed = size < step ? size : step;
            stream_feed(&stream, bytes, fed);
            bytes += fed;
            size -= fed;
        } else {
            json_array_append_new(values, value ? value : json_boolean(status == STREAM_END));
        }
    }
    char quote[40];
    stream_quote(&stream, quote, sizeof quote);
    stream_free(&stream);
    return values;
}

void fuzz_messages(char *input, size_t size) {
    const char *end = input + size;
    Rules rules;
    if (!rules_parse(fuzz_take_line(&input), &rules, &(Error){0}))
        return;
    json_t *values = cut_values(input, (size_t)(end - input), SIZE_MAX);
    json_t *trickled = cut_values(input, (size_t)(end - input), 1 + size % 7);
    REQUIRE(json_equal(values, trickled));
    State state = rules.initial;
    Rng rng = rng_seeded(1);
    game_roll_if_due(rules.game, &state, &rng);
    for (size_t i = 0; state.turn.phase == PHASE_MOVE && i < json_array_size(values); i++)
        read_every_way(json_array_get(values, i), &rules, &state);
    json_decref(values);
    json_decref(trickled);
}

#include "engine/players/json/protocol.h"
#include "process/stream.h"
#include "support/support.h"

/* Feeds `bytes` in pieces of 1..`most`, and lists the values found, then any error. */
static char *read_all(const char *bytes, size_t size, uint32_t most, Rng *rng) {
    Stream stream = {0};
    Text found = {0};
    Error error;
    StreamStatus status = STREAM_MORE;
    while (status == STREAM_MORE || status == STREAM_READY) {
        json_t *value = NULL;
        status = stream_next(&stream, &value, &error);
        if (status == STREAM_READY) {
            char *line = json_to_line(value);
            text_format(&found, "%s|", line);
            free(line);
        } else if (status == STREAM_MORE) {
            const size_t wanted = 1 + rng_below(rng, most);
            const size_t piece = wanted < size ? wanted : size;
            stream_feed(&stream, bytes, piece);
            bytes += piece;
            size -= piece;
        }
    }
    text_add(&found, status == STREAM_BAD ? error.message : "end");
    stream_free(&stream);
    return text_take(&found);
}

static void check_reading(const char *bytes, size_t size, const char *expected) {
    Rng rng = rng_seeded(1);
    for (uint32_t most = 1; most < 100; most += 3) {
        char *found = read_all(bytes, size, most, &rng);
        assert_contains(found, expected);
        free(found);
    }
}

#define CHECK_READING(literal, expected) check_reading(literal, sizeof(literal) - 1, expected)

static void values_are_found_however_the_bytes_arrive(void **unused) {
    CHECK_READING("\xEF\xBB\xBF[1,\r\n 2]{\"a]\":\"\\\"}\\\\\"}\"name\" true\n\xEF\xBB\xBF 12",
                  "[1,2]|{\"a]\":\"\\\"}\\\\\"}|\"name\"|true|12|end");
    CHECK_READING("\xFF\xFE\"\0\xEB\0\x3C\xD8\xB2\xDF\"\0", "\"\xC3\xAB\xF0\x9F\x8E\xB2\"|end");
    CHECK_READING("\0[\0]\0\n", "[]|end");
    CHECK_READING("7", "7|end");
    CHECK_READING("", "end");
}

static void faults_are_placed(void **unused) {
    CHECK_READING("[]\n  [1}", "[]|line 2, column 5: malformed JSON");
    CHECK_READING("[]\n[\n\n x]", "[]|line 4, column 2: malformed JSON");
    CHECK_READING("{\"a\":1,\"a\":2}", "duplicate");
    CHECK_READING("\xFF\xFE[\0]\0\0\xDCx\0", "[]|line 1: the text is neither");
}

static void read_as_every_message(const json_t *value, const Rules *rules, size_t *accepted) {
    Message request;
    Error error;
    Violation violation;
    State start = rules->initial;
    game_roll_if_due(rules->game, &start, &(Rng){0});
    Reply reply = {0};
    AUTO(Text) info = {0};
    if (protocol_read_turn(value, rules->game, &start, &reply, &info, &violation))
        game_check(rules->game, &start, reply.move);
    if (!protocol_read_message(value, rules, 0, &request, &error) || request.kind != MESSAGE_TURN ||
        request.state.turn.phase != PHASE_MOVE)
        return;
    Move *moves = game_new_moves(rules->game);
    assert_true(game_generate(rules->game, &request.state, moves) > 0);
    assert_null(game_check(rules->game, &request.state, moves[0]));
    free(moves);
    ++*accepted;
}

/* Whatever is accepted from a damaged message is a position that can be played. */
static void damaged_messages_are_refused_or_sound(void **unused) {
    static const char noise[] = "0123456789[]{},:\"-. e\\\n\xFF";
    const Rules rules = must_parse_rules("backgammon");
    State state = must_parse_state(&rules, "sGfwASLgufAAWA 4-2");
    Rng rng = rng_seeded(2);
    size_t accepted = 0;
    for (int round = 0; round < 20000; round++) {
        Text line = {0};
        if (round % 4)
            protocol_write_turn(rules.game, &(Request){.state = &state}, NULL, (Address){&line});
        else
            text_add(&line, "{\"turn\":[[\"bar\",23],[13,9],[2,\"home\"]]}");
        for (uint32_t edits = 1 + rng_below(&rng, 3); edits > 0; edits--)
            line.bytes[rng_below(&rng, (uint32_t)line.length)] =
                noise[rng_below(&rng, sizeof noise)];
        Stream stream = {0};
        stream_feed(&stream, line.bytes, line.length);
        Error error;
        for (json_t *value = NULL; stream_next(&stream, &value, &error) == STREAM_READY;
             json_decref(value))
            read_as_every_message(value, &rules, &accepted);
        stream_free(&stream);
        text_free(&line);
    }
    assert_in_range(accepted, 100, 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_found_however_the_bytes_arrive),
        cmocka_unit_test(faults_are_placed),
        cmocka_unit_test(damaged_messages_are_refused_or_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "classroom/classroom.h"
#include "cli/print.h"
#include "engine/players/json/protocol.h"
#include "games/backgammon/json.h"
#include "process/stream.h"

static bool read_placement(const json_t *item, size_t points, unsigned *side, unsigned *point,
                           Error *error) {
    if (json_array_size(item) != 1 + points)
        return lenient_expected(
            points == 1 ? "a query, [color, cpos]" : "a move, [color, from, to]", item, error);
    if (!format_read_color(json_array_get(item, 0), side, error))
        return false;
    for (size_t i = 0; i < points; i++)
        if (!class_read_point(json_array_get(item, 1 + i), *side, &point[i], error))
            return false;
    return true;
}

static bool answer_board(const json_t *list, bool queries, Text *answer, Error *error) {
    const size_t count = json_array_size(list);
    if (count < 1U + queries)
        return lenient_expected(queries ? "[board, move, ..., query]" : "[board, move, ...]", list,
                                error);
    Backgammon position;
    if (!class_read_checkers(json_array_get(list, 0), &position, error))
        return false;
    unsigned side = 0;
    unsigned points[2] = {0};
    for (size_t i = 1; i < count - queries; i++) {
        const json_t *item = json_array_get(list, i);
        if (!read_placement(item, 2, &side, points, error) ||
            !(position.checkers[side][points[0]] ||
              lenient_expected("a move from a place where that colour has a checker", item, error)))
            return FAIL_WITHIN(error, "move %zu: ", i);
        position.checkers[side][points[0]]--;
        position.checkers[side][points[1]]++;
    }
    if (!queries)
        class_write_board(&position, answer);
    else if (read_placement(json_array_get(list, count - 1), 1, &side, points, error))
        text_format(answer, "%d", position.checkers[side][points[0]]);
    else
        return FAIL_WITHIN(error, "query: ");
    return true;
}

static bool answer_check(const Rules *rules, const json_t *list, Text *answer, Error *error) {
    Message request;
    Move move = 0;
    const char *rule = NULL;
    unsigned side = 0;
    if (!format_read_color(json_array_get(list, 1), &side, error) ||
        !protocol_read_position(json_array_get(list, 0), json_array_get(list, 2), rules, side,
                                &request, error) ||
        !class_read_turn(rules->game, &request.state, json_array_get(list, 3), &move, &rule, error))
        return false;
    State state; /* a finished board takes the dice too */
    game_after_roll(rules->game, &state, &request.state, request.roll);
    rule = rule ? rule : game_check(rules->game, &state, move);
    if (rule) {
        error_set(error, ERROR_NONE, "%s", rule);
        text_add(answer, "false");
    } else {
        game_apply(rules->game, &state, move);
        class_write_board(backgammon(&state), answer);
    }
    return true;
}

bool class_answer_referee(void *rules, const json_t *request, Text *answer, Error *error) {
    const json_t *board = lenient_member(request, "ends-with-board");
    const json_t *query = lenient_member(request, "ends-with-query");
    if (!board != !query)
        return answer_board(query ? query : board, query != NULL, answer, error);
    if (json_array_size(request) == 4)
        return answer_check(rules, request, answer, error);
    return lenient_expected("[board, color, dice, turn], ends-with-board or ends-with-query",
                            request, error);
}

static bool answer_and_explain(void *rules, const json_t *request, Text *answer, Error *error) {
    error->message[0] = '\0';
    const bool answered = class_answer_referee(rules, request, answer, error);
    if (answered && error->message[0])
        print_note("illegal turn: %s", error->message);
    return answered;
}

static Status referee_run(const Args *args, Error *error) {
    Rules rules;
    const bool ok = rules_parse(args_text_or(args, "game", backgammon_game.name), &rules, error) &&
                    (rules.game == &backgammon_game ||
                     FAIL_INPUT(error, "referee judges only backgammon; for %s, see arena moves",
                                rules.game->name)) &&
                    service_run(STDIN_FILENO, STDOUT_FILENO, answer_and_explain, &rules, error);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag referee_flags[] = {
    {"game", "GAME", "backgammon, or backgammon:larger-die=optional for the class's rule"},
    {0},
};

const Command referee_command = {
    .name = "referee",
    .group = TO_SERVE,
    .summary = "judge backgammon turns and move checkers, from JSON on stdin",
    .example = "arena referee --game backgammon:larger-die=optional < turns.json",
    .flags = {referee_flags},
    .run = referee_run,
};

#include "classroom/class_drivers.h"
#include "cli/command.h"
#include "cli/print.h"
#include "engine/players/json/service.h"
#include "games/backgammon/rules/backgammon.h"

#include <unistd.h>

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
    .example = "arena referee --game backgammon:larger-die=optional < input1.json",
    .flags = {referee_flags},
    .run = referee_run,
};

#include "support/support.h"

#include <math.h>

void check_near(double value, double expected, double tolerance, int line) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("line %d: %.12g is not within %g of %.12g", line, value, tolerance, expected);
}

void assert_contains(const char *text, const char *part) {
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" does not contain \"%s\"", text ? text : "(null)", part);
}

Rules must_parse_rules(const char *spec) {
    Rules rules;
    Error error;
    if (!rules_parse(spec, &rules, &error))
        fail_msg("%s", error.message);
    return rules;
}

State must_parse_state(const Rules *rules, const char *text) {
    State state;
    Error error;
    if (!rules_parse_state(rules, text, &state, &error))
        fail_msg("%s", error.message);
    return state;
}

Move must_parse_move(const Rules *rules, const State *state, const char *text) {
    Move move = 0;
    Error error;
    if (!game_parse_move(rules->game, state, text, &move, &error))
        fail_msg("%s", error.message);
    return move;
}

Entrant *must_open_entrant(const char *spec, const Rules *rules) {
    Error error;
    Entrant *entrant = entrant_open(spec, rules, NULL, &error);
    if (!entrant)
        fail_msg("%s", error.message);
    return entrant;
}

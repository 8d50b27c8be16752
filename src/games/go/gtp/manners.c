/* What `arena verify --player` asks of a GTP engine, besides whole games. */
#include "engine/referee/player_check.h"
#include "games/go/gtp/gtp.h"
#include "games/go/rules/text.h"

enum { SIZE_LEAST = 7 }; /* on which both sides of the settled board are plainly alive */

static const struct {
    const char *command, *title, *stake;
    const char *substitute; /* another command that does as well, or NULL */
} extras[] = {
    {"time_left", "can be told its time", "it may lose on time under --tc", NULL},
    {"set_random_seed", "takes a seed", "its games may differ with the number of threads", NULL},
    {"final_score", "gives its own count", "nothing will confirm the games that it loses", NULL},
    {GTP_CLEANUP, "can be asked to capture dead stones",
     "it needs a flag for that, or they will count as alive", "kata-set-rules"},
};

/* Each side has half of the board, filled but for rows of eyes. Black has the more stones by far,
 * so that a count of territory gives another lead. */
static Go settled_board(GoRules rules) {
    rules.handicap = 0;
    Go board = go_empty(rules);
    const unsigned last = rules.size - 1U;
    for (unsigned row = 0; row <= last; row++)
        for (unsigned column = 0; column <= last; column++)
            if (row % 2 == 0 || (column > 0 && column < last))
                go_put(&board, go_cell_at(row, column), column > last / 2 ? GO_WHITE : GO_BLACK);
    return board;
}

static bool counts_by_area(Guard *guard, GoRules rules) {
    State state = {.bytes = {0}};
    *(Go *)&state = settled_board(rules);
    const int expected = go_margin(go_of(&state));
    double margin = NAN;
    return guard_start_game(guard, &(GameStart){.opponent = "arena"}) &&
           guard_count(guard, &(Request){.state = &state}, &margin) &&
           (2 * margin == expected ||
            FAIL_VIOLATION(&guard->violation, CAUSE_BAD_REPLY,
                           "to \"final_score\" on a board that is %s, it answered \"%.60s\"",
                           go_margin_text(expected).text, gtp_answer((GtpEngine *)guard->player)));
}

/* A match can be played without any of these. */
bool gtp_try_manners(const Entrant *entrant, Manners *manners, Error *error) {
    Guard guard;
    guard_init(&guard, entrant->strategy->create(entrant, error), entrant->rules->game);
    const GtpEngine *engine = (GtpEngine *)guard.player;
    bool ok = guard_name(&guard);
    for (size_t i = 0; ok && i < COUNT_OF(extras); i++) {
        Manner *manner = &manners->items[manners->count++];
        *manner = (Manner){.title = extras[i].title, .stake = extras[i].stake, .optional = true};
        manner->kept = gtp_knows(engine, extras[i].command) ||
                       (extras[i].substitute && gtp_knows(engine, extras[i].substitute)) ||
                       FAIL_VIOLATION(&manner->violation, CAUSE_BAD_REPLY,
                                      "\"list_commands\" does not have %s", extras[i].command);
    }
    const GoRules rules = go_of(&entrant->rules->initial)->rules;
    if (ok && rules.size >= SIZE_LEAST && gtp_knows(engine, "final_score")) {
        const bool kept = counts_by_area(&guard, rules);
        manners->items[manners->count++] =
            (Manner){"counts by area",
                     "its count cannot confirm who won; look for a flag such as "
                     "--chinese-rules",
                     true, kept, guard.violation};
        ok = kept || cause_forfeits(guard.violation.cause);
    }
    if (!ok)
        violation_to_error(&guard.violation, entrant->name, error);
    guard_free(&guard);
    return ok;
}

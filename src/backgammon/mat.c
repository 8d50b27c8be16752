#include "backgammon/mat.h"

#include "bench/runner/replay.h"
#include "engine/games/backgammon/backgammon.h"

#include <ctype.h>
#include <inttypes.h>

enum { NAME_SIZE = 25, COLUMN_WIDTH = 34 };

typedef struct {
    Replay replay;
    FILE *out;
    char names[2][NAME_SIZE]; /* by Role */
    uint64_t scores[2];
    uint64_t games;
} Session;

bool mat_accepts(const Run *run, Error *error) {
    char game[SPEC_NAME_SIZE];
    option_split_spec(run->spec.game, game);
    if (strcmp(game, backgammon_game.name) != 0)
        return FAIL_INPUT(error, "run %" PRId64 " is of %s; a .mat file holds backgammon", run->id,
                          game);
    if (run->spec.opening_moves > 0 || run->spec.book)
        return FAIL_INPUT(error,
                          "run %" PRId64 " has varied openings, and a .mat game must begin at "
                          "the usual start",
                          run->id);
    return true;
}

/* The format has no quoting, so a name keeps only what cannot be mistaken for a score or a move.
 * The letter keeps two players with the same name apart. */
static void write_name(const Run *run, Role role, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "%c_%s", role == ROLE_A ? 'A' : 'B', run_player_name(run, role));
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
}

static void format_turn(const Ply *ply, Text *text) {
    const Backgammon *position = backgammon(&ply->before);
    uint32_t hit = 0;
    text_format(text, "%d%d:", position->dice.high, position->dice.low);
    for (Move move = ply->move; move; move >>= 16) {
        const unsigned to = step_to(move, 0);
        const bool hits =
            to != OFF && position->checkers[!position->turn.side][BAR - to] && !(hit >> to & 1);
        hit |= 1U << to;
        text_format(text, " %u/%u%s", step_from(move, 0), to, hits ? "*" : "");
    }
}

static void write_rows(const Transcript *transcript, FILE *out) {
    for (size_t at = 0, row = 1; at < transcript->count; row++) {
        Text turns[2] = {{0}};
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            if (at < transcript->count && transcript->plies[at].role == role)
                format_turn(&transcript->plies[at++], &turns[role]);
        fprintf(out, "%3zu) %-*s%s\n", row, turns[ROLE_B].length ? COLUMN_WIDTH : 0,
                text_string(&turns[ROLE_A]), text_string(&turns[ROLE_B]));
        text_free(&turns[ROLE_A]);
        text_free(&turns[ROLE_B]);
    }
}

static bool write_game(void *context, const StoredGame *game, Error *error) {
    Session *session = context;
    if (!replay_stored_game(&session->replay, game, error))
        return false;
    char left[64];
    snprintf(left, sizeof left, "%s : %" PRIu64, session->names[ROLE_A], session->scores[ROLE_A]);
    fprintf(session->out, "\n Game %" PRIu64 "\n %-*s %s : %" PRIu64 "\n", ++session->games,
            COLUMN_WIDTH + 3, left, session->names[ROLE_B], session->scores[ROLE_B]);
    write_rows(&session->replay.transcript, session->out);
    const int points = abs(game->record.result.points);
    const Role winner = game->record.result.points > 0 ? ROLE_A : ROLE_B;
    fprintf(session->out, "%*sWins %d point%s\n", winner == ROLE_A ? 6 : 6 + COLUMN_WIDTH, "",
            points, points == 1 ? "" : "s");
    session->scores[winner] += (uint64_t)points;
    return true;
}

bool mat_write(Store *store, const Run *run, const GameFilter *filter, FILE *out, Error *error) {
    Session session = {.out = out};
    write_name(run, ROLE_A, session.names[ROLE_A]);
    write_name(run, ROLE_B, session.names[ROLE_B]);
    fputs(" 0 point match\n", out);
    const bool ok = replay_open(&session.replay, run, error) &&
                    store_each_game(store, filter, write_game, &session, error);
    replay_close(&session.replay);
    return ok;
}

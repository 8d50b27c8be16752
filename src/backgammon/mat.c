#include "backgammon/mat.h"

#include "engine/games/backgammon/backgammon.h"

#include <ctype.h>
#include <inttypes.h>

enum { NAME_SIZE = 25, COLUMN_WIDTH = 34 };

static bool accepts(const Run *run, Error *error) {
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

static void write_heading(const Run *run, FILE *out) {
    fputs(" 0 point match\n", out);
}

static void write_game(const RecordFile *file, const Replay *replay, const StoredGame *game) {
    char names[2][NAME_SIZE];
    write_name(replay->run, ROLE_A, names[ROLE_A]);
    write_name(replay->run, ROLE_B, names[ROLE_B]);
    char left[64];
    snprintf(left, sizeof left, "%s : %" PRIu64, names[ROLE_A], file->points[ROLE_A]);
    fprintf(file->out, "\n Game %" PRIu64 "\n %-*s %s : %" PRIu64 "\n", file->games + 1,
            COLUMN_WIDTH + 3, left, names[ROLE_B], file->points[ROLE_B]);
    write_rows(&replay->transcript, file->out);
    const int points = game->record.result.points;
    fprintf(file->out, "%*sWins %d point%s\n", points > 0 ? 6 : 6 + COLUMN_WIDTH, "", abs(points),
            abs(points) == 1 ? "" : "s");
}

const RecordFormat mat_format = {
    .name = "mat",
    .one_run = true,
    .accepts = accepts,
    .write_heading = write_heading,
    .write_game = write_game,
};

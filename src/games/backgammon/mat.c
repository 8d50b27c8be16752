#include "games/backgammon/parts.h"

#include "engine/game/registry.h"
#include "games/backgammon/rules/cube.h"

#include <ctype.h>
#include <inttypes.h>

enum { NAME_SIZE = 25, COLUMN_WIDTH = 34 };

static bool accepts(const Run *run, Error *error) {
    return !(run->plan.opening_moves.most > 0 || run->plan.book) ||
           FAIL_INPUT(error,
                      "run %" PRId64 " has varied openings, and a .mat game must begin at "
                      "the usual start",
                      run->id);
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
    if (position->dice.high == 0) {
        if (ply->move == CUBE_DOUBLE)
            text_format(text, " Doubles => %d", 2 << cubeful(&ply->before)->stakes.level);
        else
            text_add(text, ply->move == CUBE_TAKE ? " Takes" : " Drops");
        return;
    }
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

/* A choice not to double is not written. */
static const Ply *next_written(const Ply *ply, const Ply *end) {
    return ply < end && ply->move == CUBE_ROLL ? ply + 1 : ply;
}

/* A lone left cell is padded too: GNU Backgammon ends a short row with part of the row before. */
static void write_rows(const Ply *ply, const Ply *end, FILE *out) {
    for (size_t row = 1; next_written(ply, end) < end; row++) {
        fprintf(out, "%3zu) ", row);
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            AUTO(Text) turn = {0};
            ply = next_written(ply, end);
            if (ply < end && ply->role == role)
                format_turn(ply++, &turn);
            fprintf(out, "%-*s", role == ROLE_A ? COLUMN_WIDTH : 0, text_string(&turn));
        }
        fputc('\n', out);
    }
}

static void write_heading(const Run *run, FILE *out) {
    Rules rules;
    const bool cube = rules_parse(run->plan.game, &rules, &(Error){0}) && rules.game->unstaked;
    const Stakes *stakes = &cubeful(&rules.initial)->stakes;
    if (cube && stakes->length == 0)
        fprintf(out, "; [Jacoby \"%s\"]\n; [CubeLimit \"%d\"]\n\n", stakes->jacoby ? "On" : "Off",
                1 << stakes->limit);
    fprintf(out, " %d point match\n", cube ? stakes->length : 0);
}

/* `file` is as it stands before the game, and `points` are A's. */
static void write_one_game(const RecordFile *file, const Run *run, const Ply *first, const Ply *end,
                           int points) {
    char names[2][NAME_SIZE];
    write_name(run, ROLE_A, names[ROLE_A]);
    write_name(run, ROLE_B, names[ROLE_B]);
    char left[64];
    snprintf(left, sizeof left, "%s : %" PRIu64, names[ROLE_A], file->points[ROLE_A]);
    fprintf(file->out, "\n Game %" PRIu64 "\n %-*s %s : %" PRIu64 "\n", file->games + 1,
            COLUMN_WIDTH + 3, left, names[ROLE_B], file->points[ROLE_B]);
    write_rows(first, end, file->out);
    fprintf(file->out, "%*sWins %d point%s\n", points > 0 ? 6 : 6 + COLUMN_WIDTH, "", abs(points),
            abs(points) == 1 ? "" : "s");
}

static bool is_match(const Run *run) {
    return game_of_spec(run->plan.game) == &backgammon_match_game;
}

/* A match that ends early has a last game that is resigned for all the points still needed. */
static void write_game(const RecordFile *before, const Replay *replay, const StoredGame *game) {
    RecordFile file = *before;
    const bool of_match = is_match(replay->run);
    const Ply *first = replay->transcript.plies;
    const Ply *end = first + replay->transcript.count;
    for (const Ply *ply = first; of_match && ply < end; ply++) {
        const int won = cube_points_of_move(&ply->before, ply->move);
        if (won == 0)
            continue;
        const Role winner = referee_role(game->index, won < 0);
        write_one_game(&file, replay->run, first, ply + 1, winner == ROLE_A ? abs(won) : -abs(won));
        file.points[winner] += (uint64_t)abs(won);
        file.games++;
        first = ply + 1;
    }
    int points = game->record.result.points;
    if (of_match)
        points *= cubeful(&replay->rules.initial)->stakes.length -
                  (int)file.points[points > 0 ? ROLE_A : ROLE_B];
    if (!of_match || replay->transcript.end.turn.phase != PHASE_OVER)
        write_one_game(&file, replay->run, first, end, points);
}

const RecordFormat mat_format = {
    .name = "mat",
    .file = {"a match file", .start = "*+([0-9]) point match"},
    .one_run = true,
    .one_game = is_match,
    .accepts = accepts,
    .write_heading = write_heading,
    .write_game = write_game,
};

#include "cli/views/annotation.h"

#include "cli/output.h"
#include "cli/table.h"

#include <stdlib.h>

enum { COSTLIEST_SHOWN = 5 };

Review *annotation_make(const Replay *replay, Error *error) {
    if (replay->rules.game != &backgammon_game) {
        error_set(error, ERROR_INPUT, "--analyse is for backgammon, and this is a game of %s",
                  replay->rules.game->name);
        return NULL;
    }
    Evaluator *evaluator = evaluator_load(NULL, error);
    if (!evaluator)
        return NULL;
    const Transcript *transcript = &replay->transcript;
    Lookahead lookahead = lookahead_new(evaluator);
    Review *reviews = memory_new(transcript->count, sizeof *reviews);
    for (size_t i = 0; i < transcript->count; i++)
        reviews[i] =
            analysis_review(&lookahead, &transcript->plies[i].before, transcript->plies[i].move);
    lookahead_free(&lookahead);
    free(evaluator);
    return reviews;
}

typedef struct {
    char text[MOVE_TEXT_SIZE];
} MoveText;

static MoveText text_of(const Ply *ply, Move move) {
    MoveText written;
    backgammon_format_move(&backgammon_game, &ply->before, move, written.text);
    return written;
}

void annotation_print_ply(const Ply *ply, const Review *review) {
    const char *verdict = analysis_verdict(review->cost);
    if (verdict)
        output_styled(STYLE_BAD, "   %s: %s is better by %.3f points (wins %.1f%% against %.1f%%)",
                      verdict, text_of(ply, review->best.move).text, review->cost,
                      100 * odds_real(review->best.odds.of[OUTPUT_WIN]),
                      100 * odds_real(review->played.odds.of[OUTPUT_WIN]));
}

static int costlier_first(const void *a, const void *b) {
    const Review *one = *(const Review *const *)a;
    const Review *other = *(const Review *const *)b;
    if (one->cost != other->cost)
        return one->cost > other->cost ? -1 : 1;
    return (one > other) - (one < other);
}

static void print_costliest(const Transcript *transcript, const Review *reviews) {
    const Review **poor = memory_new(transcript->count, sizeof(Review *));
    size_t count = 0;
    for (size_t i = 0; i < transcript->count; i++)
        if (analysis_verdict(reviews[i].cost))
            poor[count++] = &reviews[i];
    qsort(poor, count, sizeof(Review *), costlier_first);
    output_styled(STYLE_BOLD, count ? "The costliest moves:" : "No move was even doubtful.");
    Table table = table_new("rlllllr", "  ");
    if (count > 0)
        table_heading(&table, "move|by|roll|played|better|verdict|cost");
    for (size_t rank = 0; rank < count && rank < COSTLIEST_SHOWN; rank++) {
        const size_t index = (size_t)(poor[rank] - reviews);
        const Ply *ply = &transcript->plies[index];
        const Dice dice = backgammon(&ply->before)->dice;
        table_cell(&table, "%zu", index + 1);
        table_cell(&table, "%s", ply->role == ROLE_A ? "A" : "B");
        table_cell(&table, "%d-%d", dice.high, dice.low);
        table_cell(&table, "%s", text_of(ply, ply->move).text);
        table_cell(&table, "%s", text_of(ply, poor[rank]->best.move).text);
        table_cell(&table, "%s", analysis_verdict(poor[rank]->cost));
        table_cell(&table, "%.3f", poor[rank]->cost);
    }
    table_print(&table);
    free(poor);
}

void annotation_print_summary(const Replay *replay, const Review *reviews) {
    const Transcript *transcript = &replay->transcript;
    putchar('\n');
    print_costliest(transcript, reviews);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        size_t choices = 0;
        double cost = 0;
        for (size_t i = 0; i < transcript->count; i++)
            if (transcript->plies[i].role == role) {
                choices += !reviews[i].forced;
                cost += reviews[i].cost;
            }
        output_line("%s (%s) gave up %.3f points in %zu unforced move%s.",
                    run_player_name(replay->run, (Role)role), role == ROLE_A ? "A" : "B", cost,
                    choices, choices == 1 ? "" : "s");
    }
}

void annotation_put(const Ply *ply, const Review *review, json_t *object) {
    static const char *const names[OUTPUTS] = {"win", "win_gammon", "win_backgammon", "lose_gammon",
                                               "lose_backgammon"};
    json_t *chances = json_object();
    for (size_t i = 0; i < OUTPUTS; i++)
        json_put(chances, names[i], json_real(odds_real(review->played.odds.of[i])));
    json_put(object, "chances", chances);
    json_put(object, "equity", json_real(odds_real(review->played.equity)));
    json_put(object, "forced", json_boolean(review->forced));
    json_put(object, "best", json_string(text_of(ply, review->best.move).text));
    json_put(object, "cost", json_real(review->cost));
    json_put(object, "verdict", json_from_text(analysis_verdict(review->cost)));
}

#include "cli/views/annotation.h"

#include "cli/output.h"
#include "cli/table.h"
#include "engine/game/registry.h"

#include <stdlib.h>

enum { COSTLIEST_SHOWN = 5 };

static bool analyses(const Accessories *accessories) {
    return accessories->analyser != NULL;
}

MoveReview *annotation_make(const Replay *replay, Error *error) {
    const Analyser *analyser = game_accessories(replay->rules.game)->analyser;
    if (!analyser) {
        error_set(error, ERROR_INPUT, "--analyse is for %s, and this is a game of %s",
                  game_names_with(analyses).text, replay->rules.game->name);
        return NULL;
    }
    void *opened = analyser->open(error);
    if (!opened)
        return NULL;
    const Transcript *transcript = &replay->transcript;
    MoveReview *reviews = memory_new(transcript->count, sizeof *reviews);
    for (size_t i = 0; i < transcript->count; i++)
        reviews[i] =
            analyser->review(opened, &transcript->plies[i].before, transcript->plies[i].move);
    analyser->close(opened);
    return reviews;
}

typedef struct {
    char text[MOVE_TEXT_SIZE];
} MoveText;

static MoveText text_of(const Game *game, const Ply *ply, Move move) {
    MoveText written;
    game_format_move(game, &ply->before, move, written.text);
    return written;
}

void annotation_print_ply(const Game *game, const Ply *ply, const MoveReview *review) {
    if (review->verdict)
        output_styled(STYLE_BAD, "   %s: %s is better by %.3f points (wins %.1f%% against %.1f%%)",
                      review->verdict, text_of(game, ply, review->best).text, review->cost,
                      100 * review->best_win_chance, 100 * review->chances[0]);
}

static int costlier_first(const void *a, const void *b) {
    const MoveReview *one = *(const MoveReview *const *)a;
    const MoveReview *other = *(const MoveReview *const *)b;
    if (one->cost != other->cost)
        return one->cost > other->cost ? -1 : 1;
    return (one > other) - (one < other);
}

static void print_costliest(const Game *game, const Transcript *transcript,
                            const MoveReview *reviews) {
    const MoveReview **poor = memory_new(transcript->count, sizeof(MoveReview *));
    size_t count = 0;
    for (size_t i = 0; i < transcript->count; i++)
        if (reviews[i].verdict)
            poor[count++] = &reviews[i];
    qsort(poor, count, sizeof(MoveReview *), costlier_first);
    output_styled(STYLE_BOLD, count ? "The costliest moves:" : "No move was even doubtful.");
    Table table = table_new(game->chances ? "rlllllr" : "rllllr", "  ");
    if (count > 0)
        table_heading(&table, game->chances ? "move|by|roll|played|better|verdict|cost"
                                            : "move|by|played|better|verdict|cost");
    for (size_t rank = 0; rank < count && rank < COSTLIEST_SHOWN; rank++) {
        const size_t index = (size_t)(poor[rank] - reviews);
        const Ply *ply = &transcript->plies[index];
        table_cell(&table, "%zu", index + 1);
        table_cell(&table, "%s", ply->role == ROLE_A ? "A" : "B");
        if (game->chances) {
            char roll[MOVE_TEXT_SIZE];
            game->format_roll(game, poor[rank]->roll, roll);
            table_cell(&table, "%s", roll);
        }
        table_cell(&table, "%s", text_of(game, ply, ply->move).text);
        table_cell(&table, "%s", text_of(game, ply, poor[rank]->best).text);
        table_cell(&table, "%s", poor[rank]->verdict);
        table_cell(&table, "%.3f", poor[rank]->cost);
    }
    table_print(&table);
    free(poor);
}

void annotation_print_summary(const Replay *replay, const MoveReview *reviews) {
    const Transcript *transcript = &replay->transcript;
    putchar('\n');
    print_costliest(replay->rules.game, transcript, reviews);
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

void annotation_put(const Game *game, const Ply *ply, const MoveReview *review, json_t *object) {
    const char *const *outcomes = game_accessories(game)->analyser->outcomes;
    json_t *chances = json_object();
    for (size_t i = 0; i < OUTCOMES_MAX && outcomes[i]; i++)
        json_put(chances, outcomes[i], json_real(review->chances[i]));
    json_put(object, "chances", chances);
    json_put(object, "equity", json_real(review->equity));
    json_put(object, "forced", json_boolean(review->forced));
    json_put(object, "best", json_string(text_of(game, ply, review->best).text));
    json_put(object, "cost", json_real(review->cost));
    json_put(object, "verdict", json_from_text(review->verdict));
}

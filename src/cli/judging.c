#include "cli/judging.h"

#include "base/table.h"
#include "cli/flags.h"
#include "cli/print.h"

const Flag judge_flags[] = {
    {"judge", "PLAYER",
     "who judges the moves (default: perfect, an expert, an engine or a search)"},
    {"tc", "CONTROL", "an outside judge's limit for each position, such as nodes=50k or depth=12"},
    {"clear-lead", "N", "the score at which an outside judge expects 75% (default 300)"},
    FLAG_OPTION,
    FLAG_MOVE_TIME,
    {0},
};

bool judge_from_args(const Args *args, const Rules *rules, const Run *run, Judge *judge,
                     Error *error) {
    *judge = (Judge){0};
    EntrantSettings settings;
    const char *control = args_text(args, "tc");
    if (!player_flags_settings(args, &settings, error))
        return false;
    if (control && !time_control_parse(control, &settings.control, error))
        return FAIL_WITHIN(error, "--tc: ");
    if (!judge_open(judge, args_text(args, "judge"), rules, run, settings, error))
        return false;
    if (!judge->entrant->strategy->outside && (control || args_has(args, "clear-lead")))
        return FAIL_INPUT(error, "--%s is for an outside judge, and %s is built in",
                          control ? "tc" : "clear-lead", judge->entrant->name);
    return args_real(args, "clear-lead", 1e-3, 1e9, &judge->clear_lead, error);
}

enum { COSTLIEST_SHOWN = 5 };

void annotation_print_ply(const Judge *judge, const Ply *ply, const MoveReview *review) {
    if (!review->verdict)
        return;
    const Phrase wins = phrase_format(" (wins %.1f%% against %.1f%%)",
                                      100 * review->best_win_chance, 100 * review->chances[0]);
    print_styled(STYLE_BAD, "   %s: %s is better by %.3f points%s", review->verdict,
                 move_text(judge->entrant->rules->game, &ply->before, review->best).text,
                 review->cost, judge->analyser ? wins.text : "");
}

static int costlier_first(const void *a, const void *b) {
    const MoveReview *one = *(const MoveReview *const *)a;
    const MoveReview *other = *(const MoveReview *const *)b;
    if (one->cost != other->cost)
        return one->cost > other->cost ? -1 : 1;
    return (one > other) - (one < other);
}

static void print_costliest(const Judge *judge, const Transcript *transcript,
                            const MoveReview *reviews) {
    const Game *game = judge->entrant->rules->game;
    const bool rolls = judge->analyser && game->chances;
    AUTO_FREE const MoveReview **poor = memory_new(transcript->count, sizeof(MoveReview *));
    size_t count = 0;
    for (size_t i = 0; i < transcript->count; i++)
        if (reviews[i].verdict)
            poor[count++] = &reviews[i];
    qsort(poor, count, sizeof(MoveReview *), costlier_first);
    print_styled(STYLE_BOLD, count ? "The costliest moves:" : "No move was even doubtful.");
    AUTO(Table) table = table_new(rolls ? ">move|by|roll|played|better|verdict|>cost"
                                        : ">move|by|played|better|verdict|>cost");
    for (size_t rank = 0; rank < count && rank < COSTLIEST_SHOWN; rank++) {
        const size_t index = (size_t)(poor[rank] - reviews);
        const Ply *ply = &transcript->plies[index];
        table_cell(&table, "%zu", index + 1);
        table_cell(&table, "%c", "AB"[ply->role]);
        if (rolls)
            table_cells(&table, poor[rank]->roll ? roll_text(game, poor[rank]->roll).text : "");
        table_cells(&table, move_text(game, &ply->before, ply->move).text,
                    move_text(game, &ply->before, poor[rank]->best).text, poor[rank]->verdict);
        table_cell(&table, "%.3f", poor[rank]->cost);
    }
    table_print(&table, "  ");
}

void annotation_print_summary(const Judge *judge, const Replay *replay, const MoveReview *reviews) {
    const Transcript *transcript = &replay->transcript;
    putchar('\n');
    print_costliest(judge, transcript, reviews);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        size_t choices = 0;
        double cost = 0;
        for (size_t i = 0; i < transcript->count; i++)
            if (transcript->plies[i].role == role) {
                choices += !reviews[i].forced;
                cost += reviews[i].cost;
            }
        if (!judge->plays[role])
            print_line("%s (%c) gave up %.3f points in %s.", run_player_name(replay->run, role),
                       "AB"[role], cost, phrase_count(choices, "unforced move").text);
    }
    AUTO_FREE char *description = judge_describe(judge);
    print_line("%s", description);
}

void annotation_put_ply(const Game *game, const Ply *ply, json_t *object) {
    json_put(object, "position", json_from_text(state_text(game, &ply->before).text));
    json_put(object, "move", json_from_text(move_text(game, &ply->before, ply->move).text));
}

json_t *annotation_chances(const Analyser *analyser, const double *chances) {
    json_t *json = json_object();
    for (size_t i = 0; i < OUTCOMES_MAX && analyser->outcomes[i]; i++)
        json_put(json, analyser->outcomes[i], json_real(chances[i]));
    return json;
}

void annotation_put(const Judge *judge, const Ply *ply, const MoveReview *review, json_t *object) {
    const Game *game = judge->entrant->rules->game;
    if (judge->analyser)
        json_put(object, "chances", annotation_chances(judge->analyser, review->chances));
    json_put(object, "equity", json_from_real(review->equity));
    json_put(object, "forced", json_boolean(review->forced));
    const bool judged = !judge->plays[ply->role];
    json_put(object, "best",
             json_from_text(judged ? move_text(game, &ply->before, review->best).text : NULL));
    json_put(object, "cost", judged ? json_real(review->cost) : json_null());
    json_put(object, "verdict", json_from_text(review->verdict));
}

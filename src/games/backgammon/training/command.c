#include "base/error.h"
#include "base/number.h"
#include "base/str.h"
#include "bench/stats/phrases.h"
#include "cli/flags/runner_flags.h"
#include "cli/print.h"
#include "games/backgammon/training/training.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define WEIGHTS_DEFAULT "results/td.weights"
#define SECONDS_MAX (366 * 24 * 3600.0)

enum { TRAINING_GAMES_DEFAULT = 50000, EXAM_GAMES_DEFAULT = 1000 };

static void erase_progress(void) {
    if (print_is_terminal(stderr))
        fputs("\r\x1b[K", stderr);
}

static void show_round(void *context, const Trainer *trainer) {
    const double done = trainer_progress(trainer);
    if (print_is_terminal(stderr) && done < 1)
        fprintf(stderr, "\r%3.0f%%  %s games, about %s to go\x1b[K", 100 * done,
                number_count(trainer->games).text,
                number_duration(trainer->seconds * (1 - done) / done).text);
}

static void show_exam(void *context, const Trainer *trainer, const CurvePoint *point) {
    erase_progress();
    fprintf(stderr, "%11s games  %8s  wins %5.1f%%  %+.3f points a game\n",
            number_count(point->games).text,
            point->games ? number_duration(point->seconds).text : "", 100 * point->score.value,
            point->points.value);
}

static bool read_limits(const Args *args, TrainingLimits *limits, Error *error) {
    if (!args_has(args, "games") && !args_has(args, "time"))
        return true;
    *limits = (TrainingLimits){0};
    return args_count(args, "games", 1, INT32_MAX, &limits->games, error) &&
           args_seconds(args, "time", 0.001, SECONDS_MAX, &limits->seconds, error);
}

static bool read_layers(const char *text, Shape *shape, Error *error) {
    uint16_t *widths = shape->widths[STAGE_CONTACT];
    memset(widths, 0, LAYERS_MAX * sizeof *widths);
    const char *rest = text;
    for (size_t i = 0; i < LAYERS_MAX; i++) {
        char *end = NULL;
        const long width = strtol(rest, &end, 10);
        if (width < 1 || width > WIDTH_MAX)
            break;
        widths[i] = (uint16_t)width;
        if (!*end && shape_is_valid(shape))
            return true;
        if (*end != ',')
            break;
        rest = end + 1;
    }
    return FAIL_INPUT(error,
                      "--layers needs 2 to %d widths of at most %d, such as 512,128,64, the first "
                      "a multiple of %d and the others of %d; not '%s'",
                      LAYERS_MAX, WIDTH_MAX, FIRST_WIDTH_STEP, WIDTH_STEP, text);
}

static Trainer *new_net(const Args *args, uint64_t seed, Error *error) {
    const char *name = args_text(args, "from");
    Weights *from = NULL;
    if (name && !(from = str_equal(name, "td")    ? weights_built_in(NET_TD, error)
                         : str_equal(name, "td2") ? weights_built_in(NET_TD2, error)
                                                  : weights_read(name, error)))
        return NULL;
    Shape shape = from ? from->shape : shape_of_version_1;
    shape.has_bearoff = true;
    bool ok = !args_has(args, "layers") || read_layers(args_text(args, "layers"), &shape, error);
    if (ok && from && !model_can_grow(&from->shape, &shape)) {
        const uint16_t *widths = from->shape.widths[STAGE_CONTACT];
        ok = FAIL_INPUT(error,
                        "a net can only grow, so --layers needs at least the widths of %s: %d",
                        name, widths[0]);
        for (size_t i = 1; i < shape_depth(&from->shape, STAGE_CONTACT); i++)
            error_append(error, ",%d", widths[i]);
    }
    Trainer *trainer = ok ? trainer_new(seed, &shape, from) : NULL;
    free(from);
    return trainer;
}

static Trainer *start_afresh(const Args *args, const char *weights, const char *checkpoint,
                             Error *error) {
    const char *opponent = args_text_or(args, "opponent", "bop");
    uint64_t seed = 0;
    if (!args_seed(args, &seed, error))
        return NULL;
    if (access(checkpoint, F_OK) == 0)
        error_set(error, ERROR_INPUT,
                  "%s exists; continue it with --resume, or choose another --out", checkpoint);
    else if (access(weights, F_OK) == 0)
        error_set(error, ERROR_INPUT, "%s exists; choose another --out", weights);
    else if (strlen(opponent) >= OPPONENT_SIZE)
        error_set(error, ERROR_INPUT, "--opponent is longer than %d bytes", OPPONENT_SIZE - 1);
    if (error->kind != ERROR_NONE)
        return NULL;
    Trainer *trainer = new_net(args, seed, error);
    if (!trainer)
        return NULL;
    trainer->limits.games = TRAINING_GAMES_DEFAULT;
    trainer->exam_games = EXAM_GAMES_DEFAULT;
    str_fit(trainer->opponent, sizeof trainer->opponent, opponent);
    return trainer;
}

static Trainer *resume(const Args *args, const char *checkpoint, Error *error) {
    if (!args_has(args, "seed") && !args_has(args, "opponent") && !args_has(args, "from") &&
        !args_has(args, "layers"))
        return trainer_load(checkpoint, error);
    error_set(
        error, ERROR_INPUT,
        "--resume keeps the checkpoint's --seed, --opponent, --from and --layers; leave them out");
    return NULL;
}

static bool read_settings(const Args *args, TrainingSettings *settings, Error *error) {
    *settings = (TrainingSettings){
        .weights = args_text_or(args, "out", WEIGHTS_DEFAULT),
        .database = args_database(args),
        .label = args_text(args, "label"),
        .spawner = args->spawner,
    };
    if (!args_has(args, "quiet"))
        settings->watcher = (TrainingWatcher){show_round, show_exam, NULL};
    return runner_flags_threads(args, &settings->threads, error) &&
           args_count(args, "pause-at", 1, INT32_MAX, &settings->pause_at, error) &&
           (*settings->weights || FAIL_INPUT(error, "--out needs the name of a file"));
}

static void print_result(const Args *args, const Trainer *trainer, const char *weights,
                         const TrainingResult *result) {
    const CurvePoint *last = &result->last;
    if (args_has(args, "json")) {
        json_t *object = json_pack("{so so so so}", "training", json_integer(result->id), "weights",
                                   json_from_text(weights), "seed", json_from_count(trainer->seed),
                                   "opponent", json_from_text(trainer->opponent));
        json_object_update_new(object, curve_point_json(last));
        print_json(object);
        return;
    }
    print_line("training %" PRId64 ": %s games of self-play in %s (seed %" PRIu64 ")", result->id,
               number_count(last->games).text, number_duration(last->seconds).text, trainer->seed);
    print_line("in %s games against %s it wins %s, and %s points a game",
               number_count(last->exam_games).text, trainer->opponent,
               phrase_score(last->score).text, phrase_points(last->points).text);
    print_line("play it as td:weights=%s", weights);
}

static Status train(const Args *args, Error *error) {
    TrainingSettings settings;
    if (!read_settings(args, &settings, error))
        return status_of(error);
    char *checkpoint = str_format("%s" CHECKPOINT_SUFFIX, settings.weights);
    Trainer *trainer = args_has(args, "resume")
                           ? resume(args, checkpoint, error)
                           : start_afresh(args, settings.weights, checkpoint, error);
    free(checkpoint);
    if (!trainer)
        return status_of(error);
    interrupt_catch();
    TrainingResult result = {0};
    const bool done = read_limits(args, &trainer->limits, error) &&
                      args_count(args, "exam-games", EXAM_GAMES_MIN, EXAM_GAMES_MAX,
                                 &trainer->exam_games, error) &&
                      training_run(trainer, &settings, &result, error);
    if (settings.watcher.on_round)
        erase_progress();
    if (done)
        print_result(args, trainer, settings.weights, &result);
    else if (result.id && error->kind == ERROR_INTERRUPTED)
        error_append(error, " after %s games; add --resume to continue",
                     number_count(trainer->games).text);
    trainer_free(trainer);
    return done ? STATUS_DONE : status_of(error);
}

static const Flag train_flags[] = {
    {"out", "FILE", "the weights file to write (default: " WEIGHTS_DEFAULT ")"},
    {"from", "td|td2|FILE", "start from this net or weights file, instead of from nothing"},
    {"layers", "N,N...",
     "the widths of the contact net's layers (default: those of --from, or 256,32)"},
    {"games", "N", "games of self-play in all (default: 50,000)"},
    {"time", "TIME", "train for this long in all, such as 2m or 1.5h"},
    {"pause-at", "N", "stop after N games, rounded up to a hundred, to be resumed later"},
    {"resume", NULL, "continue from the checkpoint beside the weights file"},
    FLAG_SEED,
    {"opponent", "PLAYER", "who the net is scored against as it learns (default: bop)"},
    {"exam-games", "N", "games for each such score (default: 1,000)"},
    {"label", "TEXT", "a note to store with the learning curve"},
    {0},
};

const Command train_command = {
    .name = "train",
    .group = TO_IMPROVE,
    .summary = "teach a new net for the backgammon player td, by self-play",
    .example = "arena train --time 2m --out my.weights",
    .flags = {train_flags, runner_flags},
    .seats_players = true,
    .run = train,
};

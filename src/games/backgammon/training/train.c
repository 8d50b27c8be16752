/* `arena train`: rounds of self-play, with exams, checkpoints and the database between them. */
#include "base/clock.h"
#include "bench/runner/workers.h"
#include "bench/stats/phrases.h"
#include "bench/store/experiments.h"
#include "cli/print.h"
#include "games/backgammon/parts.h"
#include "games/backgammon/training/trainer.h"
#include "games/common/scan.h"

#include <inttypes.h>

#define CHECKPOINT_SECONDS 60.0
#define EXAM_GAP_MAX 0.05 /* of the whole training */
#define WEIGHTS_DEFAULT "results/td.weights"
#define SECONDS_MAX (366 * 24 * 3600.0)

enum { TRAINING_GAMES_DEFAULT = 50000, EXAM_GAMES_DEFAULT = 1000 };

typedef struct {
    Trainer *trainer;
    const char *weights; /* the file to write */
    char *checkpoint;
    uint64_t pause_at; /* stop after the round that reaches so many games; 0 for never */
    int threads;
    bool quiet;
    Rules rules;
    Entrant *pupil, *opponent;
    Evaluator *evaluator; /* the pupil's, with the trainer's latest weights */
    Store *store;
    int64_t id;      /* in the database; 0 until it has begun */
    CurvePoint last; /* the latest exam */
    double saved_at;
} Session;

static void session_free(Session *session) {
    store_close(session->store);
    entrant_close(session->pupil);
    entrant_close(session->opponent);
    trainer_free(session->trainer);
    free(session->checkpoint);
}
CLEANUP_VALUE(Session, session_free);

typedef struct {
    Match match;
    GameResult *results;
    _Atomic uint64_t claimed;
    Error *error; /* set by whoever stops the match */
} Exam;

static Range claim(void *context, uint64_t wanted, bool waits) {
    Exam *exam = context;
    const uint64_t game = exam->claimed++;
    return (Range){game, game < exam->match.plan->games && !exam->match.stop, false};
}

static void hand_in(void *context, Block *block) {
    Exam *exam = context;
    const Forfeit *failure = block->forfeits.items;
    if (!block->broken_off)
        exam->results[block->first] = block->games[0].result;
    else if (!atomic_exchange(&exam->match.stop, true))
        violation_to_error(&failure->violation, exam->match.entrants[failure->role == ROLE_B]->name,
                           exam->error);
    block_free(block);
}

/* Plays the first games of the match with the training's seed, and tallies them for the pupil. */
static bool exam_play(const Session *session, Tally *tally, Error *error) {
    const Plan plan = {.games = session->trainer->exam_games,
                       .seed = session->trainer->seed,
                       .summary_only = true};
    AUTO_FREE GameResult *results = memory_new(plan.games, sizeof *results);
    Exam exam = {.match = {.plan = &plan,
                           .rules = session->rules,
                           .entrants = {session->pupil, session->opponent}},
                 .results = results,
                 .error = error};
    workers_play((WorkSource){&exam.match, claim, hand_in, &exam, 0, NULL}, session->threads);
    for (size_t game = 0; game < plan.games; game++)
        tally_add(tally, &results[game], 0);
    return !exam.match.stop && (!interrupt_requested() || FAIL_INTERRUPTED(error));
}

static void erase_progress(void) {
    if (print_is_terminal(stderr))
        fputs("\r\x1b[K", stderr);
}

static bool save(Session *session, Error *error) {
    session->saved_at = clock_seconds();
    return weights_save(session->weights, &session->evaluator->weights, error) &&
           trainer_save(session->trainer, session->checkpoint, error);
}

/* Exams come close together at first, when the net changes fastest. */
static bool exam_due(const Trainer *trainer) {
    const double then =
        training_progress(trainer->limits, trainer->examined_games, trainer->examined_seconds);
    return trainer->games >= 2 * trainer->examined_games ||
           trainer_progress(trainer) >= then + EXAM_GAP_MAX - 1e-9;
}

/* An exam only informs: nothing is learned from it. Each has the same dice, which keeps the curve
 * smoother. */
static bool examine(Session *session, Error *error) {
    Trainer *trainer = session->trainer;
    Tally tally = {0};
    if (!exam_play(session, &tally, error))
        return false;
    CurvePoint *point = &session->last;
    *point = (CurvePoint){
        .games = trainer->games,
        .seconds = trainer->seconds,
        .exam_games = tally.games,
        .score = tally_score(&tally),
        .points = tally_points(&tally, backgammon_game.most_points),
        .error = trainer->learner.progress[PART_CONTACT].error,
    };
    trainer->examined_games = trainer->games;
    trainer->examined_seconds = trainer->seconds;
    if (!store_add_curve_point(session->store, session->id, point, error))
        return false;
    if (session->quiet)
        return true;
    erase_progress();
    fprintf(stderr, "%11s games  %8s  wins %5.1f%%  %+.3f points a game\n",
            number_count(point->games).text,
            point->games ? number_duration(point->seconds).text : "", 100 * point->score.value,
            point->points.value);
    return true;
}

static bool train(Session *session, Error *error) {
    Trainer *trainer = session->trainer;
    const uint64_t pause_at = session->pause_at;
    while (trainer_progress(trainer) < 1 && (!pause_at || trainer->games < pause_at)) {
        if (interrupt_requested())
            return FAIL_INTERRUPTED(error);
        if (exam_due(trainer) && !examine(session, error))
            return false;
        if (clock_seconds() >= session->saved_at + CHECKPOINT_SECONDS && !save(session, error))
            return false;
        trainer_round(trainer, session->evaluator, session->threads);
        const double done = trainer_progress(trainer);
        if (!session->quiet && print_is_terminal(stderr) && done < 1)
            fprintf(stderr, "\r%3.0f%%  %s games, about %s to go\x1b[K", 100 * done,
                    number_count(trainer->games).text,
                    number_duration(trainer->seconds * (1 - done) / done).text);
    }
    return examine(session, error);
}

/* Seats the players, and enters the training in the database. */
static bool begin(Session *session, const Args *args, Error *error) {
    const Trainer *trainer = session->trainer;
    const EntrantSettings settings = {.spawner = args->runner->spawner};
    if (!rules_parse(backgammon_game.name, &session->rules, error) ||
        !(session->opponent = entrant_open(trainer->opponent, &session->rules, &settings, error)) ||
        !(session->pupil = entrant_inspect("td", &session->rules, NULL, error)))
        return false;
    session->pupil->shared = session->evaluator = evaluator_new(&trainer->learner.average.shape);
    model_quantise(&trainer->learner.average, &session->evaluator->weights);
    const TrainingRow row = {.uuid = trainer->uuid,
                             .label = args_text(args, "label"),
                             .seed = trainer->seed,
                             .opponent = session->opponent->spec,
                             .weights = session->weights,
                             .games = trainer->games};
    session->store = args_open_store(args, STORE_CREATE, error);
    return session->store && save(session, error) &&
           store_begin_training(session->store, &row, &session->id, error);
}

/* Keeps the work however the training ended. The first fault is the one to report, but any fault
 * matters more than an interruption. */
static bool finish(Session *session, bool trained, Error *error) {
    if (!session->quiet)
        erase_progress();
    const bool faulted = !trained && error->kind != ERROR_INTERRUPTED;
    const bool complete = trained && trainer_progress(session->trainer) >= 1;
    const char *status = complete ? "done" : faulted ? "failed" : "interrupted";
    if (!trained && !faulted)
        error_append(error, " after %s games; add --resume to continue",
                     number_count(session->trainer->games).text);
    Error *later = faulted ? &(Error){0} : error;
    return save(session, later) && store_end_training(session->store, session->id, status, later) &&
           trained;
}

static bool read_layers(const char *text, Shape *shape, Error *error) {
    uint16_t *widths = shape->widths[STAGE_CONTACT];
    memset(widths, 0, LAYERS_MAX * sizeof *widths);
    const char *at = text;
    unsigned width = 0;
    for (size_t i = 0; i < LAYERS_MAX && (i == 0 || scan_word(&at, ",")) &&
                       scan_number(&at, 1, WIDTH_MAX, &width);
         i++) {
        widths[i] = (uint16_t)width;
        if (!*at && shape_is_valid(shape))
            return true;
    }
    return FAIL_INPUT(error,
                      "--layers needs 2 to %d widths of at most %d, such as 512,128,64, the first "
                      "a multiple of %d and the others of %d; not '%s'",
                      LAYERS_MAX, WIDTH_MAX, FIRST_WIDTH_STEP, WIDTH_STEP, text);
}

static bool start_afresh(Session *session, const Args *args, Error *error) {
    const char *opponent = args_text_or(args, "opponent", "bop");
    const char *name = args_text(args, "from");
    uint64_t seed = 0;
    if (!args_seed(args, &seed, error))
        return false;
    if (access(session->checkpoint, F_OK) == 0)
        return FAIL_INPUT(error, "%s exists; continue it with --resume, or choose another --out",
                          session->checkpoint);
    if (access(session->weights, F_OK) == 0)
        return FAIL_INPUT(error, "%s exists; choose another --out", session->weights);
    if (strlen(opponent) >= OPPONENT_SIZE)
        return FAIL_INPUT(error, "--opponent is longer than %d bytes", OPPONENT_SIZE - 1);
    AUTO_FREE Weights *from = !name                    ? NULL
                              : str_equal(name, "td")  ? weights_built_in(NET_TD, error)
                              : str_equal(name, "td2") ? weights_built_in(NET_TD2, error)
                                                       : weights_read(name, error);
    if (name && !from)
        return false;
    Shape shape = from ? from->shape : shape_of_version_1;
    shape.has_bearoff = true;
    if (args_has(args, "layers") && !read_layers(args_text(args, "layers"), &shape, error))
        return false;
    if (from && !model_can_grow(&from->shape, &shape)) {
        error_set(error, ERROR_INPUT,
                  "a net can only grow, so --layers needs at least the widths of %s: ", name);
        for (size_t i = 0; i < shape_depth(&from->shape, STAGE_CONTACT); i++)
            error_append(error, i ? ",%d" : "%d", from->shape.widths[STAGE_CONTACT][i]);
        return false;
    }
    Trainer *trainer = session->trainer = trainer_new(seed, &shape, from);
    trainer->limits.games = TRAINING_GAMES_DEFAULT;
    trainer->exam_games = EXAM_GAMES_DEFAULT;
    str_fit(trainer->opponent, sizeof trainer->opponent, opponent);
    return true;
}

static bool read_flags(Session *session, const Args *args, Error *error) {
    session->weights = args_text_or(args, "out", WEIGHTS_DEFAULT);
    session->checkpoint = str_format("%s" CHECKPOINT_SUFFIX, session->weights);
    session->quiet = args_has(args, "quiet");
    if (!*session->weights)
        return FAIL_INPUT(error, "--out needs the name of a file");
    const bool resumes = args_has(args, "resume");
    if (resumes && (args_has(args, "seed") || args_has(args, "opponent") ||
                    args_has(args, "from") || args_has(args, "layers")))
        return FAIL_INPUT(error, "--resume keeps the checkpoint's --seed, --opponent, --from and "
                                 "--layers; leave them out");
    if (!args_threads(args, &session->threads, error) ||
        !args_count(args, "pause-at", 1, INT32_MAX, &session->pause_at, error) ||
        (resumes ? !(session->trainer = trainer_load(session->checkpoint, error))
                 : !start_afresh(session, args, error)))
        return false;
    Trainer *trainer = session->trainer;
    if (args_has(args, "games") || args_has(args, "time"))
        trainer->limits = (TrainingLimits){0};
    return args_count(args, "games", 1, INT32_MAX, &trainer->limits.games, error) &&
           args_seconds(args, "time", 0.001, SECONDS_MAX, &trainer->limits.seconds, error) &&
           args_count(args, "exam-games", EXAM_GAMES_MIN, EXAM_GAMES_MAX, &trainer->exam_games,
                      error);
}

static void print_result(const Session *session, const Args *args) {
    const Trainer *trainer = session->trainer;
    const CurvePoint *last = &session->last;
    if (args_has(args, "json")) {
        json_t *object =
            json_pack("{so so so so}", "training", json_integer(session->id), "weights",
                      json_from_text(session->weights), "seed", json_from_count(trainer->seed),
                      "opponent", json_from_text(trainer->opponent));
        json_object_update_new(object, curve_point_json(last));
        print_json(object);
        return;
    }
    print_line("training %" PRId64 ": %s games of self-play in %s (seed %" PRIu64 ")", session->id,
               number_count(last->games).text, number_duration(last->seconds).text, trainer->seed);
    print_line("in %s games against %s it wins %s, and %s points a game",
               number_count(last->exam_games).text, trainer->opponent,
               phrase_score(last->score).text, phrase_points(last->points).text);
    print_line("play it as td:weights=%s", session->weights);
}

static Status train_run(const Args *args, Error *error) {
    AUTO(Session) session = {0};
    if (!read_flags(&session, args, error))
        return status_of(error);
    interrupt_catch();
    if (!begin(&session, args, error) || !finish(&session, train(&session, error), error))
        return status_of(error);
    print_result(&session, args);
    return STATUS_DONE;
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
    .run = train_run,
};

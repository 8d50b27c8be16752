#include "games/backgammon/training/training.h"

#include "base/clock.h"
#include "base/str.h"
#include "games/backgammon/td_player.h"
#include "games/backgammon/training/exam.h"

#include <stdlib.h>

#define CHECKPOINT_SECONDS 60.0
#define EXAM_GAP_MAX 0.05 /* of the whole training */

typedef struct {
    Trainer *trainer;
    const TrainingSettings *settings;
    TrainingResult *result;
    Rules rules;
    Entrant *pupil; /* plays with the trainer's latest weights */
    Entrant *opponent;
    Store *store;
    double saved_at;
} Session;

static bool save(Session *session, Error *error) {
    const char *weights = session->settings->weights;
    char *checkpoint = str_format("%s" CHECKPOINT_SUFFIX, weights);
    const bool saved = weights_save(weights, &td_evaluator(session->pupil)->weights, error) &&
                       trainer_save(session->trainer, checkpoint, error);
    free(checkpoint);
    session->saved_at = clock_seconds();
    return saved;
}

/* Exams come close together at first, when the net changes fastest. */
static bool exam_due(const Trainer *trainer) {
    const double then =
        training_progress(trainer->limits, trainer->examined_games, trainer->examined_seconds);
    return trainer->games >= 2 * trainer->examined_games ||
           trainer_progress(trainer) >= then + EXAM_GAP_MAX - 1e-9;
}

/* Every exam has the same dice, which keeps the curve smoother. */
static bool examine(Session *session, Error *error) {
    Trainer *trainer = session->trainer;
    const TrainingSettings *settings = session->settings;
    Tally tally;
    if (!exam_play(session->pupil, session->opponent, trainer->seed, trainer->exam_games,
                   settings->threads, &tally, error))
        return false;
    CurvePoint *point = &session->result->last;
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
    if (!store_add_curve_point(session->store, session->result->id, point, error))
        return false;
    if (settings->watcher.on_exam)
        settings->watcher.on_exam(settings->watcher.context, trainer, point);
    return true;
}

static bool train(Session *session, Error *error) {
    Trainer *trainer = session->trainer;
    const TrainingWatcher *watcher = &session->settings->watcher;
    const uint64_t pause_at = session->settings->pause_at;
    while (trainer_progress(trainer) < 1 && (!pause_at || trainer->games < pause_at)) {
        if (interrupt_requested())
            return FAIL_INTERRUPTED(error);
        if (exam_due(trainer) && !examine(session, error))
            return false;
        if (clock_seconds() >= session->saved_at + CHECKPOINT_SECONDS && !save(session, error))
            return false;
        trainer_round(trainer, td_evaluator(session->pupil), session->settings->threads);
        if (watcher->on_round)
            watcher->on_round(watcher->context, trainer);
    }
    return examine(session, error);
}

static bool seat_players(Session *session, Error *error) {
    const EntrantSettings settings = {.spawner = session->settings->spawner};
    if (!rules_parse(backgammon_game.name, &session->rules, error) ||
        !(session->opponent =
              entrant_open(session->trainer->opponent, &session->rules, &settings, error)) ||
        !(session->pupil = entrant_open("td", &session->rules, NULL, error)))
        return false;
    const Model *model = &session->trainer->learner.average;
    td_replace_evaluator(session->pupil, evaluator_new(&model->shape));
    model_quantise(model, &td_evaluator(session->pupil)->weights);
    return true;
}

static bool begin(Session *session, Error *error) {
    const TrainingSettings *settings = session->settings;
    const TrainingRow row = {
        .uuid = session->trainer->uuid,
        .label = settings->label,
        .seed = session->trainer->seed,
        .opponent = session->opponent->spec,
        .weights = settings->weights,
        .games = session->trainer->games,
    };
    session->store = store_open(settings->database, STORE_CREATE, error);
    return session->store && save(session, error) &&
           store_begin_training(session->store, &row, &session->result->id, error);
}

/* Keeps the work however the training ended. The first fault is the one to report, but any fault
 * matters more than an interruption. */
static bool finish(Session *session, bool trained, Error *error) {
    const bool faulted = !trained && error->kind != ERROR_INTERRUPTED;
    const bool complete = trained && trainer_progress(session->trainer) >= 1;
    const char *status = complete ? "done" : faulted ? "failed" : "interrupted";
    Error ignored;
    Error *later = faulted ? &ignored : error;
    return save(session, later) &&
           store_end_training(session->store, session->result->id, status, later) && trained;
}

bool training_run(Trainer *trainer, const TrainingSettings *settings, TrainingResult *result,
                  Error *error) {
    Session session = {.trainer = trainer, .settings = settings, .result = result};
    *result = (TrainingResult){0};
    const bool ok = seat_players(&session, error) && begin(&session, error) &&
                    finish(&session, train(&session, error), error);
    store_close(session.store);
    entrant_close(session.pupil);
    entrant_close(session.opponent);
    return ok;
}

/* A Trainer in a file: its shape, its learner's numbers, and then its plain bytes. */
#include "games/backgammon/training/trainer.h"

#include <math.h>

enum { MODELS = 4, ARRAYS = MODELS + PARTS };
enum { PLAIN_SIZE = offsetof(Trainer, ring.examples) - offsetof(Trainer, seed) };

typedef struct {
    float *numbers;
    size_t count;
} Array;

static Array array_of(const Learner *learner, size_t index) {
    const Model *models[MODELS] = {&learner->model, &learner->average, &learner->mean,
                                   &learner->mean_square};
    if (index < MODELS)
        return (Array){models[index]->numbers, models[index]->count};
    index -= MODELS;
    return (Array){learner->moments[index], learner->moment_count[index]};
}

static size_t examples_kept(const Ring *ring) {
    return ring->added < RING_CAPACITY ? ring->added : RING_CAPACITY;
}

static bool take_learner(Contents *contents, Learner *learner) {
    for (size_t i = 0; i < ARRAYS; i++) {
        const Array array = array_of(learner, i);
        if (!contents_take(contents, array.numbers, array.count * sizeof(float)))
            return false;
    }
    return contents_take(contents, learner->progress, sizeof learner->progress);
}

/* Takes `rows` rows of `units` weights each, or with `by_unit` their transpose. */
static bool take_rows(Contents *contents, Matrix *layer, size_t first, size_t rows, size_t units,
                      bool by_unit) {
    bool ok = true;
    for (size_t i = 0; i < rows * units; i++)
        ok &= contents_take(contents,
                            by_unit ? matrix_at(layer, first + i % rows, i / rows)
                                    : matrix_at(layer, first + i / units, i % units),
                            sizeof(float));
    return ok;
}

/* Version 1 has the model, three more arrays as large, and two numbers for each part. All but the
 * model belong to plain AdamW, and are passed over. */
static bool take_learner_of_version_1(Contents *contents, Learner *learner) {
    const size_t size_before = contents->size;
    bool ok = true;
    for (ModelPart part = 0; part < PARTS; part++) {
        RealNet *net = &learner->model.parts[part];
        for (size_t i = 0; i < net->depth; i++) {
            Matrix *layer = &net->layers[i];
            const bool last = i + 1 == net->depth;
            const size_t units = !last ? layer->width : part == PART_SCREEN ? 1 : OUTPUTS;
            ok &= take_rows(contents, layer, 1, layer->rows - 1, units, last) &&
                  (part == PART_SCREEN || take_rows(contents, layer, 0, 1, layer->width, false));
        }
    }
    memcpy(learner->average.numbers, learner->model.numbers, learner->model.count * sizeof(float));
    return ok &&
           contents_take(contents, NULL, 3 * (size_before - contents->size) + PARTS * 16 + 16);
}

static bool example_is_sound(const Example *example) {
    /* The flags are read as bytes, since they may be neither true nor false. */
    bool sound = example->stage < STAGES && *(const uint8_t *)&example->has_rival <= 1 &&
                 *(const uint8_t *)&example->is_sibling <= 1;
    for (size_t i = 0; i < BOARD_CHECKERS; i++)
        sound &= example->rows[i] < BOARD_ROWS && example->rival_rows[i] < BOARD_ROWS &&
                 (i == 0 || (example->rows[i] >= example->rows[i - 1] &&
                             example->rival_rows[i] >= example->rival_rows[i - 1]));
    return sound;
}

static bool is_sound(const Trainer *trainer) {
    const size_t kept = examples_kept(&trainer->ring);
    bool sound = trainer->fresh <= kept && (trainer->limits.games || trainer->limits.seconds > 0) &&
                 trainer->seconds >= 0 && isfinite(trainer->seconds) &&
                 trainer->exam_games >= EXAM_GAMES_MIN && trainer->exam_games <= EXAM_GAMES_MAX &&
                 memchr(trainer->opponent, 0, sizeof trainer->opponent) &&
                 memchr(trainer->uuid, 0, sizeof trainer->uuid);
    for (size_t i = 0; sound && i < kept; i++)
        sound = example_is_sound(&trainer->ring.examples[i]);
    return sound;
}

static void *parse(Contents *contents) {
    Shape shape = shape_of_version_1;
    shape.has_bearoff = true;
    const bool old = contents->version == 1;
    if (!(old || contents_take(contents, &shape, sizeof shape)) || !shape_is_valid(&shape))
        return NULL;
    Trainer *trainer = memory_new(1, sizeof *trainer);
    trainer->learner = learner_new(&shape);
    if ((old ? take_learner_of_version_1 : take_learner)(contents, &trainer->learner) &&
        contents_take(contents, (char *)trainer + offsetof(Trainer, seed), PLAIN_SIZE) &&
        contents->size == examples_kept(&trainer->ring) * sizeof(Example) &&
        contents_take(contents, trainer->ring.examples, contents->size) && is_sound(trainer))
        return trainer;
    trainer_free(trainer);
    return NULL;
}

static const CheckedFormat format = {"checkpoint", "ARENA-CP", 2, 256 << 20, parse};

Trainer *trainer_load(const char *path, Error *error) {
    return checked_file_read(&format, path, error);
}

bool trainer_save(const Trainer *trainer, const char *path, Error *error) {
    const Learner *learner = &trainer->learner;
    Piece pieces[ARRAYS + 3] = {
        {&learner->model.shape, sizeof(Shape)},
        [ARRAYS + 1] = {learner->progress, sizeof learner->progress},
        {(const char *)trainer + offsetof(Trainer, seed),
         PLAIN_SIZE + examples_kept(&trainer->ring) * sizeof(Example)},
    };
    for (size_t i = 0; i < ARRAYS; i++) {
        const Array array = array_of(learner, i);
        pieces[1 + i] = (Piece){array.numbers, array.count * sizeof(float)};
    }
    return checked_file_write(&format, path, pieces, COUNT_OF(pieces), error);
}

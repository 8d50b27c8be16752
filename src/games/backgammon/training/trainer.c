/* Self-play, the rounds that learn from it, and their checkpoints. */
#include "games/backgammon/training/trainer.h"

#include "base/clock.h"

#include <math.h>

/* TD(lambda) with the dice averaged out. A position's target is the mean over all 21 rolls of the
 * value after the best reply, plus lambda times the error found in the position that really
 * followed. So what happens later in the game flows back, but the luck of the rolls does not. */

#define LAMBDA 0.6

/* Narrower than in play: more targets teach more than slightly better ones. */
#define FILTER_TARGET ((MoveFilter){3, ODDS_ONE / 28})

enum {
    EXPLORE_ONE_IN = 10, /* turns play the rival, since the nets must judge poor moves too */
    WILD_ONE_IN = 4,     /* rivals are any legal move, and the others come from the shortlist */
    SIBLING_MARGIN = ODDS_ONE / 12,
};

/* A turn: the best move, and perhaps another. */
typedef struct {
    size_t count;
    Example *examples;
    Odds judged;      /* the best move, by the net */
    Odds expected[2]; /* one roll later */
    bool explored;    /* the other move was played */
} Visit;

/* Another move than the best, if one turns up; else the best. */
static Candidate draw_rival(Lookahead *lookahead, const State *rolled, const Shortlist *list,
                            Rng *rng) {
    if (list->count > 1 && rng_below(rng, WILD_ONE_IN) > 0)
        return list->moves[1 + rng_below(rng, (uint32_t)list->count - 1)];
    const Move move = game_random_move(&backgammon_game, rolled, lookahead->moves, rng);
    return lookahead_judge(lookahead, rolled, move, 0);
}

/* A move that might really be the best, each half as likely as the one before; else the best. */
static Candidate draw_sibling(const Shortlist *list, Rng *rng) {
    size_t at = 0;
    while (at + 1 < list->count &&
           list->moves[at + 1].equity >= list->moves[0].equity - SIBLING_MARGIN &&
           (at == 0 || rng_below(rng, 2)))
        at++;
    return list->moves[at];
}

static Board board_after(const Basis *basis, Move move) {
    Board board = basis->board;
    RowChanges changes;
    board_play(&board, move, &changes);
    return board;
}

static Example example_of(const Basis *basis, const Candidate *move, const Candidate *rival) {
    const Evaluator *evaluator = basis->evaluator;
    const Board board = board_after(basis, move->move);
    const Board rival_board = board_after(basis, rival->move);
    Example example = {
        .lead = (float)odds_real(move->equity - rival->equity),
        .has_rival = move->move != rival->move,
        .stage = board_is_race(&board) ? STAGE_RACE : STAGE_CONTACT,
    };
    Features features;
    evaluator->kernels->describe(&evaluator->blockades, &board, &features);
    memcpy(example.features, features.values, sizeof example.features);
    board_rows(&board, example.rows);
    board_rows(&rival_board, example.rival_rows);
    return example;
}

/* Siblings get the same correction, which leaves their difference free of its noise. */
static void set_targets(const Visit *visits, size_t turns) {
    Odds carried = {0}; /* from the next position, already turned to this one's side */
    for (const Visit *visit = visits + turns; visit-- > visits;) {
        Odds best = visit->expected[0];
        for (size_t i = 0; i < OUTPUTS; i++) {
            for (size_t k = 0; k < visit->count; k++)
                visit->examples[k].targets[i] =
                    (float)odds_real(visit->expected[k].of[i] + carried.of[i]);
            best.of[i] += visit->explored ? 0 : carried.of[i];
        }
        const Odds found = odds_reversed(best);
        const Odds thought = odds_reversed(visit->judged);
        for (size_t i = 0; i < OUTPUTS; i++)
            carried.of[i] = (int32_t)(LAMBDA * (found.of[i] - thought.of[i]));
    }
}

/* Whether the nets have no say in the position after `move`. */
static bool is_settled(const Basis *basis, Move move) {
    const Board board = board_after(basis, move);
    return board.checkers[MOVER][OFF] == CHECKERS ||
           (basis->evaluator->bearoff && bearoff_covers(&board));
}

/* Plays a turn and describes it, unless the rest of the game has nothing to teach. */
static bool visit_turn(Lookahead *lookahead, State *state, Rng *rng, Visit *visit) {
    game_roll_if_due(&backgammon_game, state, rng);
    Basis basis;
    basis_init(&basis, lookahead->evaluator, state);
    Shortlist list;
    lookahead_shortlist(lookahead, &basis, state, FILTER_PLAY, &list);
    const Candidate best = list.moves[0];
    if (is_settled(&basis, best.move))
        return false;
    const Candidate rival = draw_rival(lookahead, state, &list, rng);
    const bool explores = rng_below(rng, EXPLORE_ONE_IN) == 0;
    const Candidate moves[2] = {best, explores ? rival : draw_sibling(&list, rng)};
    visit->count = moves[1].move == best.move || is_settled(&basis, moves[1].move) ? 1 : 2;
    visit->judged = best.odds;
    visit->explored = explores && visit->count == 2;
    for (size_t k = 0; k < visit->count; k++) {
        State after;
        game_after(&backgammon_game, &after, state, moves[k].move);
        visit->expected[k] = odds_reversed(lookahead_expect(lookahead, &after, 0));
        visit->examples[k] = example_of(&basis, &moves[k], k == 0 ? &rival : &best);
        visit->examples[k].is_sibling = k > 0 && visit->examples[k].stage == visit->examples->stage;
    }
    game_apply(&backgammon_game, state, moves[visit->explored].move);
    return true;
}

void selfplay_game(Lookahead *lookahead, const State *start, uint64_t seed, Episode *episode) {
    Lookahead quick = *lookahead;
    quick.replies = FILTER_TARGET;
    Rng rng = rng_seeded(seed);
    State state;
    game_copy(&backgammon_game, &state, start);
    Visit visits[EPISODE_TURNS_MAX];
    size_t turns = 0;
    for (episode->count = 0; turns < EPISODE_TURNS_MAX; episode->count += visits[turns++].count) {
        visits[turns].examples = episode->examples + episode->count;
        if (!visit_turn(&quick, &state, &rng, &visits[turns]))
            break;
    }
    set_targets(visits, turns);
}

/* The learning rate holds for the first part of a training, and then falls in a line. */
#define RATE_HIGH 3e-4
#define RATE_LOW 2e-6
#define RATE_HELD 0.3

enum { STREAM_MODEL, STREAM_GAMES, STREAM_LESSONS };

Trainer *trainer_new(uint64_t seed, const Shape *shape, const Weights *from) {
    Trainer *trainer = memory_new(1, sizeof *trainer);
    origin_new_uuid(trainer->uuid);
    trainer->seed = seed;
    trainer->learner = learner_new(shape);
    Model *model = &trainer->learner.model;
    if (from)
        model_grow(model, from, rng_derive(seed, STREAM_MODEL));
    else
        model_randomise(model, rng_derive(seed, STREAM_MODEL));
    memcpy(trainer->learner.average.numbers, model->numbers, model->count * sizeof(float));
    return trainer;
}

void trainer_free(Trainer *trainer) {
    if (trainer)
        learner_free(&trainer->learner);
    free(trainer);
}

double training_progress(TrainingLimits limits, uint64_t games, double seconds) {
    return fmax(limits.games ? (double)games / (double)limits.games : 0,
                limits.seconds > 0 ? seconds / limits.seconds : 0);
}

static double learning_rate(double progress) {
    return RATE_LOW + (RATE_HIGH - RATE_LOW) * fmin(1, (1 - progress) / (1 - RATE_HELD));
}

void trainer_round(Trainer *trainer, Evaluator *evaluator, int threads) {
    const double began = clock_seconds();
    const uint64_t left = trainer->limits.games - trainer->games;
    const size_t games = trainer->limits.games && left < ROUND_GAMES ? left : ROUND_GAMES;
    const uint64_t games_seed = rng_derive(trainer->seed, STREAM_GAMES);
    const Lesson lesson = {
        .ring = &trainer->ring,
        .fresh = trainer->fresh,
        .rate = learning_rate(trainer_progress(trainer)),
        .seed = rng_derive(rng_derive(trainer->seed, STREAM_LESSONS), trainer->games),
    };
    State start = {.bytes = {0}};
    backgammon_start((Backgammon *)&start);
    AUTO_FREE Episode *episodes = memory_new(games, sizeof *episodes);

#pragma omp parallel num_threads(threads)
    {
        Lookahead lookahead = lookahead_new(evaluator);
#pragma omp for schedule(dynamic) nowait
        for (int part = 0; part < PARTS; part++)
            learner_study(&trainer->learner, (ModelPart)part, &lesson);
#pragma omp for schedule(dynamic) nowait
        for (size_t game = 0; game < games; game++)
            selfplay_game(&lookahead, &start, rng_derive(games_seed, trainer->games + game),
                          &episodes[game]);
        lookahead_free(&lookahead);
    }

    trainer->fresh = 0;
    for (const Episode *episode = episodes; episode < episodes + games; episode++) {
        for (size_t i = 0; i < episode->count; i++)
            ring_add(&trainer->ring, &episode->examples[i]);
        trainer->fresh += episode->count;
    }
    model_quantise(&trainer->learner.average, &evaluator->weights);
    trainer->games += games;
    trainer->seconds += clock_seconds() - began;
}

/* A Trainer in a file: its shape, its learner's numbers, and then its plain bytes. */

enum { LEARNER_PIECES = 4 + PARTS + 1 };
enum { PLAIN_SIZE = offsetof(Trainer, ring.examples) - offsetof(Trainer, seed) };

static void list_pieces(Learner *learner, Piece pieces[LEARNER_PIECES]) {
    const Model *models[] = {&learner->model, &learner->average, &learner->mean,
                             &learner->mean_square};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        *pieces++ = (Piece){models[i]->numbers, models[i]->count * sizeof(float)};
    for (ModelPart part = 0; part < PARTS; part++)
        *pieces++ = (Piece){learner->moments[part], learner->moment_count[part] * sizeof(float)};
    *pieces = (Piece){learner->progress, sizeof learner->progress};
}

static size_t examples_kept(const Ring *ring) {
    return ring->added < RING_CAPACITY ? ring->added : RING_CAPACITY;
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
    AUTO(Trainer) *trainer = memory_new(1, sizeof *trainer);
    trainer->learner = learner_new(&shape);
    Piece pieces[LEARNER_PIECES];
    list_pieces(&trainer->learner, pieces);
    bool ok = !old || take_learner_of_version_1(contents, &trainer->learner);
    for (size_t i = 0; !old && i < LEARNER_PIECES; i++)
        ok &= contents_take(contents, pieces[i].bytes, pieces[i].size);
    if (ok && contents_take(contents, (char *)trainer + offsetof(Trainer, seed), PLAIN_SIZE) &&
        contents->size == examples_kept(&trainer->ring) * sizeof(Example) &&
        contents_take(contents, trainer->ring.examples, contents->size) && is_sound(trainer))
        return TAKE(trainer);
    return NULL;
}

static const CheckedFormat format = {"checkpoint", "ARENA-CP", 2, 256 << 20, parse};

Trainer *trainer_load(const char *path, Error *error) {
    return checked_file_read(&format, path, error);
}

bool trainer_save(Trainer *trainer, const char *path, Error *error) {
    Piece pieces[1 + LEARNER_PIECES + 1] = {{&trainer->learner.model.shape, sizeof(Shape)}};
    list_pieces(&trainer->learner, pieces + 1);
    pieces[1 + LEARNER_PIECES] =
        (Piece){(char *)trainer + offsetof(Trainer, seed),
                PLAIN_SIZE + examples_kept(&trainer->ring) * sizeof(Example)};
    return checked_file_write(&format, path, pieces, COUNT_OF(pieces), error);
}

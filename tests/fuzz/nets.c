/* Targets for backgammon's weights and checkpoints. Each reads the input as a file, and then as
 * changes to a sound file, under a true checksum. */
#include "base/file.h"
#include "engine/game/rules.h"
#include "fuzz/fuzz.h"
#include "fuzz/sandbox.h"
#include "games/backgammon/td/evaluator.h"
#include "games/backgammon/td/weights.h"
#include "games/backgammon/training/trainer.h"

enum { HEADER_SIZE = 24 };

static const Shape small = {.widths = {{128, 32, 32}, {128, 32}}};

/* Each six bytes of input say where a run starts, how long it is, and its two bytes. The first and
 * the last 8 KB, which hold all but the nets, get a quarter of the starts each. */
static void change_file(const char *path, const unsigned char *input, size_t size) {
    Error error;
    Text file = {0};
    REQUIRE(file_read(path, 64 << 20, &file, &error));
    char *contents = file.bytes + HEADER_SIZE;
    const size_t pairs = (file.length - HEADER_SIZE) / 2;
    for (; size >= 6; input += 6, size -= 6) {
        const size_t where = (size_t)(input[0] << 8 | input[1]);
        const size_t first = where < 0x4000   ? where % 4096
                             : where < 0xC000 ? (where - 0x4000) * pairs >> 15
                                              : pairs - 1 - where % 4096;
        const size_t length = (size_t)(input[2] << 8 | input[3]);
        for (size_t i = first; i < first + length && i < pairs; i++)
            memcpy(contents + 2 * i, input + 4, 2);
    }
    const CheckedFormat format = {
        .name = "net", .magic = file.bytes, .version = (uint8_t)file.bytes[8]};
    REQUIRE(checked_file_write(&format, path, &(Piece){contents, 2 * pairs}, 1, &error));
    text_free(&file);
}

static State start(void) {
    Rules rules;
    REQUIRE(rules_parse("backgammon", &rules, &(Error){0}));
    return rules.initial;
}

static void play_with(const Evaluator *evaluator, uint64_t seed) {
    const Game *game = &backgammon_game;
    Lookahead lookahead = lookahead_new(evaluator);
    Rng rng = rng_seeded(seed);
    State state = start();
    for (int turn = 0; turn < 100 && state.turn.phase != PHASE_OVER; turn++) {
        game_roll_if_due(game, &state, &rng);
        const Move move = lookahead_choose(&lookahead, &state, turn == 0);
        REQUIRE(!game_check(game, &state, move));
        game_apply(game, &state, move);
    }
    lookahead_free(&lookahead);
}

void fuzz_weights(char *input, size_t size) {
    Error error;
    char *path = sandbox_write("fuzz.weights", input, size);
    free(weights_read(path, &error));
    Weights *sound = weights_built_in(size % 8 == 7 ? NET_TD2 : NET_TD, &error);
    unlink(path);
    REQUIRE(sound && weights_save(path, sound, &error));
    change_file(path, (const unsigned char *)input, size);
    Evaluator *loaded = evaluator_of(weights_read(path, &error));
    REQUIRE(loaded || error.kind == ERROR_INPUT);
    if (loaded)
        play_with(loaded, size);
    free(loaded);
    free(sound);
    free(path);
}

/* With few enough examples that its plain bytes lie in the last 8 KB. */
static void save_sound_checkpoint(const char *path) {
    Trainer *trainer = trainer_new(1, &small, NULL);
    trainer->limits.games = trainer->exam_games = 2;
    Evaluator *evaluator = evaluator_of(weights_built_in(NET_TD, &(Error){0}));
    Lookahead lookahead = lookahead_new(evaluator);
    Episode *episode = memory_new(1, sizeof *episode);
    const State state = start();
    selfplay_game(&lookahead, &state, 1, episode);
    for (; trainer->fresh < 40; trainer->fresh++)
        ring_add(&trainer->ring, &episode->examples[trainer->fresh % episode->count]);
    unlink(path);
    REQUIRE(trainer_save(trainer, path, &(Error){0}));
    free(episode);
    lookahead_free(&lookahead);
    free(evaluator);
    trainer_free(trainer);
}

void fuzz_checkpoints(char *input, size_t size) {
    Error error;
    char *path = sandbox_write("fuzz.checkpoint", input, size);
    trainer_free(trainer_load(path, &error));
    save_sound_checkpoint(path);
    change_file(path, (const unsigned char *)input, size);
    Trainer *trainer = trainer_load(path, &error);
    REQUIRE(trainer || (error.kind == ERROR_INPUT && size >= 6));
    if (trainer) {
        Evaluator *evaluator = evaluator_new(&trainer->learner.average.shape);
        model_quantise(&trainer->learner.average, &evaluator->weights);
        trainer->limits.games = trainer->games + 1;
        trainer_round(trainer, evaluator, 1);
        free(evaluator);
    }
    trainer_free(trainer);
    free(path);
}

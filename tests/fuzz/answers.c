/* The target for what a game's program answers. The first line is its answer to "about", and each
 * of the others describes a position. */
#include "engine/loaded/answers.h"
#include "base/str.h"
#include "fuzz/fuzz.h"

static void roll_nothing(const Game *game, State *state, Roll roll) {
}

static void require_playable(const Description *description, const Game *game) {
    const Phase phase = description->turn.phase;
    REQUIRE(strlen(description_position(description)) - 1 < LOADED_TEXT_MAX);
    REQUIRE(description->turn.side <= 1 && (phase != PHASE_ROLL || game->roll));
    REQUIRE((description->moves.count == 0) == (phase == PHASE_OVER));
    REQUIRE(description->moves.count <= (phase == PHASE_ROLL ? CHANCES_MAX : game->most_moves));
    REQUIRE(abs(description->score) <= (phase == PHASE_OVER ? game->most_points : VALUE_LIMIT - 1));
    for (size_t i = 0; i < description->moves.count; i++) {
        const char *listed = description_choice(description, i);
        char text[MOVE_TEXT_SIZE];
        REQUIRE(strlen(listed) < sizeof text && description->moves.items[i] != MOVE_NONE);
        REQUIRE(!answers_decode_move(description->moves.items[i], text) || str_equal(text, listed));
        REQUIRE(loaded_check_listed(description->moves.items, i, description->moves.items[i]));
        REQUIRE(phase != PHASE_ROLL || description->choices.items[i].chance.weight > 0);
    }
}

void fuzz_answers(char *input, size_t size) {
    json_t *about = json_loads(fuzz_take_line(&input), 0, NULL);

    LoadedGame loaded = {.game.roll = json_flag_at(about, "chance") ? roll_nothing : NULL};

    Error error;
    const bool introduced = answers_read_about(about, &loaded, &error);
    if (introduced)
        option_parse(loaded.options, loaded.name, "", (OptionValue[OPTIONS_MAX]){0}, &error);
    while (introduced && *input) {
        AUTO(Description) description = {0};
        json_t *answer = json_loads(fuzz_take_line(&input), 0, NULL);
        if (answers_read_description(answer, &loaded.game, &description, &error))
            require_playable(&description, &loaded.game);
        int8_t cells[BOARD_SIZE_MAX];
        REQUIRE(board_size(answers_read_board(answer, cells)) <= BOARD_SIZE_MAX);
        json_decref(answer);
    }

    for (size_t i = 0; i < OPTIONS_MAX; i++)
        free(loaded.choices[i]);
    text_free(&loaded.instructions);
    json_decref(about);
}

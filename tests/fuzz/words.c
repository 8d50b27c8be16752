/* Targets for what is typed on a command line: numbers and specs. */
#include "base/number.h"
#include "base/str.h"
#include "engine/referee/entrant.h"
#include "fuzz/fuzz.h"
#include "fuzz/sandbox.h"
#include "games/backgammon/rules/backgammon.h"

#include <float.h>

/* A standard spelling must read back as itself. */
static void read_as_time_control(const char *input) {
    TimeControl control;
    if (!time_control_parse(input, &control, &(Error){0}))
        return;
    Text spellings[2] = {{0}};
    time_control_write(&control, &spellings[0]);
    REQUIRE(time_control_is_set(&control));
    REQUIRE(time_control_parse(text_string(&spellings[0]), &control, &(Error){0}));
    time_control_write(&control, &spellings[1]);
    REQUIRE(str_equal(spellings[0].bytes, spellings[1].bytes));
    text_free(&spellings[0]);
    text_free(&spellings[1]);
}

void fuzz_numbers(char *input, size_t size) {
    Error error;
    int64_t integer = 0;
    int64_t same_integer = 0;
    if (number_parse_integer(input, INT64_MIN, INT64_MAX, &integer, &error) && integer >= 0) {
        const Phrase shown = number_count((uint64_t)integer);
        REQUIRE(number_parse_integer(shown.text, 0, INT64_MAX, &same_integer, &error));
        REQUIRE(same_integer == integer);
    }
    double real = 0;
    double same_real = 0;
    if (number_parse_real(input, -DBL_MAX, DBL_MAX, &real, &error)) {
        REQUIRE(number_parse_real(number_exact(real).text, -DBL_MAX, DBL_MAX, &same_real, &error));
        REQUIRE(same_real == real);
    }
    if (number_parse_seconds(input, 0, 1e9, &real, &error))
        REQUIRE(real >= 0 && real <= 1e9 && *number_duration(real).text);
    read_as_time_control(input);
    number_parse_switch(input, &(bool){false}, &error);
    Roll roll;
    if (backgammon_parse_roll(&backgammon_game, NULL, input, &roll, &error))
        REQUIRE(dice_of_roll(roll).low >= 1 && dice_of_roll(roll).low <= dice_of_roll(roll).high &&
                dice_of_roll(roll).high <= 6);
}

/* A game's spec, then a player's, a line each. A standard spelling must read back as itself. */
void fuzz_specs(char *input, size_t size) {
    Error error;
    Rules rules;
    Rules same_rules;
    if (!rules_parse(fuzz_take_line(&input), &rules, &error))
        return;
    REQUIRE(rules_parse(rules.spec, &same_rules, &error));
    REQUIRE(str_equal(rules.spec, same_rules.spec));
    REQUIRE(game_same_state(rules.game, &rules.initial, &same_rules.initial));

    const EntrantSettings settings = {.directory = sandbox_folder()};
    Entrant *entrant = entrant_inspect(input, &rules, &settings, &error);
    if (!entrant)
        return;
    Entrant *same = entrant_inspect(entrant->spec, &rules, &settings, &error);
    REQUIRE(same && str_equal(same->spec, entrant->spec));
    REQUIRE(same->fingerprint == entrant->fingerprint);
    entrant_close(entrant);
    entrant_close(same);
}

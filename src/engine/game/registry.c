#include "engine/game/registry.h"

#include "base/str.h"
#include "base/suggest.h"
#include "engine/game/own_spec.h"

/* The first is the default, and so must stay first. One with no accessories is GAME(name). */
/* clang-format off */
#define EACH_GAME(GAME, GAME_WITH_ACCESSORIES) \
    GAME_WITH_ACCESSORIES(backgammon) \
    GAME_WITH_ACCESSORIES(subtract_square) \
    GAME_WITH_ACCESSORIES(chopsticks) \
    GAME_WITH_ACCESSORIES(stonehenge) \
    GAME_WITH_ACCESSORIES(tic_tac_toe) \
    GAME_WITH_ACCESSORIES(nim) \
    GAME_WITH_ACCESSORIES(connect_four) \
    GAME_WITH_ACCESSORIES(kalah) \
    GAME_WITH_ACCESSORIES(checkers) \
    GAME_WITH_ACCESSORIES(chess) \
    GAME_WITH_ACCESSORIES(go)

#define EACH_VARIANT(GAME) \
    GAME(backgammon_money) \
    GAME(backgammon_match)

#define SKIP(name)
#define DECLARE(name) extern const Game name##_game;
#define DECLARE_ACCESSORIES(name) extern const Accessories name##_accessories;
#define LIST(name) &name##_game,
#define LIST_ACCESSORIES(name) &name##_accessories,

EACH_GAME(DECLARE, DECLARE)
EACH_GAME(SKIP, DECLARE_ACCESSORIES)
EACH_VARIANT(DECLARE_ACCESSORIES)

const Game *const game_registry[] = {EACH_GAME(LIST, LIST) NULL};
const Accessories *const accessories_registry[] = {EACH_GAME(SKIP, LIST_ACCESSORIES) NULL};
static const Accessories *const with_variants[] = {
    EACH_GAME(SKIP, LIST_ACCESSORIES) EACH_VARIANT(LIST_ACCESSORIES) NULL};
/* clang-format on */

static const Accessories none = {0};

const Accessories *game_accessories(const Game *game) {
    for (const Accessories *const *entry = with_variants; *entry; entry++)
        if ((*entry)->game == game)
            return *entry;
    return &none;
}

const Game *game_of_spec(const char *spec) {
    char name[SPEC_NAME_SIZE];
    const char *options = option_split_spec(spec, name);
    Error error;
    const Game *game = own_spec_is(spec) ? NULL : game_find(name, &error);
    OptionValue values[OPTIONS_MAX];
    return game && game->variant && option_parse(game->options, name, options, values, &error)
               ? game->variant(values)
               : game;
}

const Accessories *game_accessories_by_spec(const char *spec) {
    return game_accessories(game_of_spec(spec));
}

GameNames game_names_with(bool (*test)(const Accessories *accessories)) {
    Text list = {0};
    for (const Accessories *const *entry = accessories_registry; *entry; entry++)
        if (test(*entry))
            text_format(&list, "%s%s", list.length ? " or " : "", (*entry)->game->name);
    GameNames names;
    str_fit(names.text, sizeof names.text, text_string(&list));
    text_free(&list);
    return names;
}

bool game_is_built_in(const Game *game, const char *name) {
    return !game->failure && str_equal(game->name, name);
}

const Game *game_find(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (const Game *const *game = game_registry; *game; game++) {
        if (str_same_name(name, (*game)->name) ||
            ((*game)->alias && str_same_name(name, (*game)->alias)))
            return *game;
        suggest_offer(&suggestion, (*game)->name);
    }
    error_set(error, ERROR_INPUT, "unknown game \"%s\"", name);
    suggest_hint(&suggestion, error);
    return NULL;
}

#include "engine/game/registry.h"

const Game *game_registry[MODULES_MAX];

__attribute__((constructor)) static void list_games(void) {
    size_t count = 0;
    for (const Module *const *module = modules; *module; module++)
        if ((*module)->game)
            game_registry[count++] = (*module)->game->game;
}

const Accessories *game_accessories(const Game *game) {
    static const Accessories none = {0};
    for (const Module *const *module = modules; *module; module++) {
        if ((*module)->game && (*module)->game->game == game)
            return (*module)->game;
        for (const Accessories *const *variant = (*module)->variants; *variant; variant++)
            if ((*variant)->game == game)
                return *variant;
    }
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

const char *game_stakes_name(const char *spec) {
    const char *name = game_accessories_by_spec(spec)->stakes_name;
    return name ? name : "stakes";
}

GameNames game_names_with(bool (*test)(const Accessories *accessories)) {
    AUTO(Text) list = {0};
    for (const Game *const *game = game_registry; *game; game++)
        if (test(game_accessories(*game)))
            text_format(&list, "%s%s", list.length ? " or " : "", (*game)->name);
    GameNames names;
    str_fit(names.text, sizeof names.text, text_string(&list));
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
    (void)FAIL_SUGGESTING(&suggestion, error, "unknown game \"%s\"", name);
    return NULL;
}

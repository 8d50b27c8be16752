#include "engine/game/rules.h"

#include "engine/game/registry.h"

bool rules_parse(const char *spec, Rules *rules, Error *error) {
    char name[SPEC_NAME_SIZE];
    const char *options = option_split_spec(spec, name);
    const Game *game = game_find(name, error);
    *rules = (Rules){.game = game, .initial = {.bytes = {0}}};
    OptionValue values[OPTIONS_MAX];
    if (!game || !option_parse(game->options, game->name, options, values, error))
        return false;
    rules->game = game = game->variant ? game->variant(values) : game;
    if (!game->setup(game, values, &rules->initial, error))
        return false;
    AUTO(Text) standard = {0};
    option_write_spec(game->options, game->name, values, &standard);
    str_fit(rules->spec, sizeof rules->spec, text_string(&standard));
    return true;
}

Rules rules_without_stakes(const Rules *rules) {
    const Game *game = rules->game;
    Rules without = *rules;
    if (!game->unstaked)
        return without;
    char name[SPEC_NAME_SIZE];
    OptionValue values[OPTIONS_MAX];
    option_parse(game->options, name, option_split_spec(rules->spec, name), values, &(Error){0});
    AUTO(Text) spec = {0};
    text_format(&spec, "%s:", name);
    for (size_t i = 0; game->options[i].key; i++)
        if (values[i].present && !game->options[i].of_stakes)
            text_format(&spec, "%s=%s,", game->options[i].key, values[i].text);
    rules_parse(spec.bytes, &without, &(Error){0});
    return without;
}

bool rules_are_sound(const Rules *rules, Error *error) {
    const char *failure = game_failure(rules->game);
    return !failure ||
           FAIL_SYSTEM(error, "the game \"%.300s\" failed: %s", rules_source(rules), failure);
}

bool rules_parse_state(const Rules *rules, const char *text, State *state, Error *error) {
    AUTO_FREE char *copy = str_copy(text);
    const char *position = str_trim(copy);
    game_copy(rules->game, state, &rules->initial);
    return rules->game->parse_state(rules->game, position, state, error) ||
           FAIL_WITHIN(error, "bad %s position \"%.80s\": ", rules->game->name, position);
}
